:- module(profile, [profile/1]).

/** <module> Where a goal spends its calls and its time */

:- use_module(library(interpreter), []).

:- meta_predicate profile(0).

%!  profile(:Goal) is semidet.
%   Runs Goal as once/1 does, then lists the calls of each predicate and the time spent in its own
%   clauses. Goal runs from its source, with no memo, so the counts are exact and the times relative.
profile(Goal) :-
    '$take_profile'(_),
    call_cleanup(once(interpreter:observe(Goal, profile:visit(user:true))), report).

visit(Caller, Goal) :-
    (   Goal = _:(!)
    ->  true
    ;   '$profile'(Goal, 1),
        (   '$user_goal'(Goal, _, _)
        ->  interpreter:run(Goal, profile:visit(Goal))
        ;   interpreter:run_builtin(Goal, profile:visit(Goal)),
            '$profile'(Caller, 0)
        )
    ).

report :-
    '$profile'(true, 0),
    '$take_profile'(Unsorted),
    sort(0, @>=, Unsorted, Rows),
    aggregate_all(sum(Seconds), member(row(Seconds, _, _), Rows), Total),
    format("~NPredicate~t~32|~tCalls~14+~tSeconds~11+~tTime~9+~n"),
    forall(member(row(Seconds, Calls, Indicator), Rows),
           (   Share is 100*Seconds/max(Total, 1.0e-9),
               format("~q~t~32|~t~D~14+~t~3f~11+~t~1f%~9+~n", [Indicator, Calls, Seconds, Share])
           )).
