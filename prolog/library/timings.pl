:- module(timings, [timings/1, timings/2]).

/** <module> Compare the time that goals take in the interpreter, as native code and with the memo */

:- meta_predicate timings(:), timings(:, +).

%!  timings(:Goals) is det.
%   Runs a goal, or each goal of a list, up to its first answer: interpreted, as native code, and as
%   native code with the memo. Prints a table of the times, and whether the answers agree. Each run starts
%   from the same database and an empty memo, and its output is dropped.
timings(Goals) :-
    timings(Goals, []).

%!  timings(:Goals, +Options) is det.
%   Like timings/1. The options are `limit(Seconds)` for each run, 10 by default; `tiers(List)`, among
%   `interpreted`, `native` and `memo`; and `rows(Rows)`, which prints nothing and gives a list of
%   `row(Goal, Tier, Seconds, Inferences, Outcome)`. Outcome is `true(Values)`, with the values that are
%   compared, `false`, `timeout` or `exception(Ball)`.
timings(Module:Given, Options) :-
    (   is_list(Given)
    ->  Goals = Given
    ;   Goals = [Given]
    ),
    maplist(must_be(callable), Goals),
    option(limit(Limit), Options, 10),
    must_be(number, Limit),
    option(tiers(Tiers), Options, [interpreted, native, memo]),
    must_be(list(oneof([interpreted, native, memo])), Tiers),
    compared(Goals, Jobs),
    findall(row(Goal, Tier, Seconds, Inferences, Outcome),
            ( member(Goal-Values, Jobs),
              member(Tier, Tiers),
              isolated(Tier, measure(Module:Goal, Values, Limit, Seconds, Inferences, Outcome))
            ),
            Rows),
    (   option(rows(Wanted), Options)
    ->  Wanted = Rows
    ;   print_table(Rows, Limit)
    ).

% Pairs each goal with the variables whose values must agree: those that all the goals share, or else
% its own, if all have as many.
compared(Goals, Jobs) :-
    maplist(term_variables, Goals, Owns),
    (   Owns = [First|_],
        include(in_each(Owns), First, Shared),
        (   Shared \== []
        ;   \+ maplist(same_length(First), Owns)
        )
    ->  maplist(paired(Shared), Goals, Jobs)
    ;   pairs_keys_values(Jobs, Goals, Owns)
    ).

in_each(Lists, Variable) :-
    forall(member(List, Lists), ( member(Other, List), Other == Variable )).

paired(Values, Goal, Goal-Values).

measure(Goal, Values, Limit, Seconds, Inferences, Outcome) :-
    findall(spent(Time, Count, Result),
            ( statistics(cputime, Time0),
              statistics(inferences, Count0),
              catch(outcome(Goal, Values, Limit, Result), Ball, thrown(Ball, Result)),
              statistics(inferences, Count1),
              statistics(cputime, Time1),
              Time is Time1-Time0,
              Count is Count1-Count0
            ),
            [spent(Seconds, Inferences, Outcome)]).

outcome(Goal, Values, Limit, Outcome) :-
    (   call_with_time_limit(Limit, Goal)
    ->  Outcome = true(Values)
    ;   Outcome = false
    ).

thrown(time_limit_exceeded, timeout) :-
    !.
thrown(Ball, exception(Ball)).

tier(interpreted, false, false, 'interpreted').
tier(native, true, false, 'native code').
tier(memo, true, true, 'native code, memo').

isolated(Tier, Goal) :-
    tier(Tier, Jit, Memo, _),
    current_prolog_flag(jit, Jit0),
    current_prolog_flag(memo, Memo0),
    current_output(Output),
    stream_property(Console, alias(user_output)),
    findall(Predicate-Clauses, stored(Predicate, Clauses), Database),
    findall(Name-Value, nb_current(Name, Value), Globals),
    findall(Key-Value, ( current_flag(Key), get_flag(Key, Value) ), Flags),
    setup_call_cleanup(( open_null_stream(Null),
                         switch(Jit, Memo, Null, Null),
                         % Loading the library of limits is no part of the run.
                         call_with_time_limit(1, true)
                       ),
                       Goal,
                       ( switch(Jit0, Memo0, Output, Console),
                         close(Null),
                         restore(Database, Globals, Flags)
                       )).

% Setting either flag drops all compiled code, and empties the memo.
switch(Jit, Memo, Output, Console) :-
    set_prolog_flag(jit, Jit),
    set_prolog_flag(memo, Memo),
    abolish_all_tables,
    set_stream(Console, alias(user_output)),
    set_output(Output).

stored(Module:Name/Arity, Clauses) :-
    '$dynamic_predicate'(Module, Name, Arity),
    functor(Head, Name, Arity),
    findall(Reference-(Head :- Body), clause(Module:Head, Body, Reference), Clauses).

restore(Database, Globals, Flags) :-
    forall(stored(Predicate, Now),
           (   memberchk(Predicate-Before, Database)
           ->  restore_clauses(Predicate, Before, Now)
           ;   restore_clauses(Predicate, [], Now)
           )),
    forall(nb_current(Name, Value),
           (   memberchk(Name-_, Globals)
           ->  true
           ;   nb_delete(Name)
           )),
    forall(( member(Name-Value, Globals), \+ ( nb_current(Name, Now), Now =@= Value ) ),
           nb_setval(Name, Value)),
    forall(current_flag(Key), set_flag(Key, 0)),
    forall(member(Key-Value, Flags), set_flag(Key, Value)).

restore_clauses(Module:_, Before, Now) :-
    maplist(references, [Before, Now], [Old, Current]),
    (   ord_subset(Old, Current)
    ->  ord_subtract(Current, Old, Added),
        maplist(erase, Added)
    ;   maplist(erase, Current),
        forall(member(_-Clause, Before), assertz(Module:Clause))
    ).

references(Clauses, References) :-
    pairs_keys(Clauses, Keys),
    sort(Keys, References).

print_table([], _).
print_table([First|Others], Limit) :-
    Rows = [First|Others],
    aggregate_all(max(Seconds), member(row(_, _, Seconds, _, _), Rows), Longest),
    (   member(row(_, _, _, _, Expected), Rows),
        Expected \== timeout
    ->  true
    ;   Expected = timeout
    ),
    format("~N~t~w~32|~t~w~48|~t~w~60|~t~w~88|~n", [time, inferences, 'speed-up', answer]),
    foldl(print_row(scale(First, Longest, Limit), Expected), Rows, none, _),
    print_verdict(Rows, Expected).

print_row(Scale, Expected, row(Goal, Tier, Seconds, Inferences, Outcome), Previous, goal(Goal)) :-
    (   Previous =@= goal(Goal)
    ->  true
    ;   \+ \+ ( numbervars(Goal, 0, _, [singletons(true), attvar(bind)]),
                format("~W~n", [Goal, [quoted(true), numbervars(true), max_depth(20)]])
              )
    ),
    Scale = scale(First, Longest, Limit),
    tier(Tier, _, _, Label),
    time_text(Outcome, Seconds, Limit, Time),
    speed_up_text(First, Outcome, Seconds, SpeedUp),
    Length is max(1, round(20*Seconds/max(Longest, 1.0e-9))),
    answer_text(Outcome, Expected, Answer),
    format("  ~w~t~w~32|~t~D~48|~t~w~60|  ~*c~t~w~88|~n", [Label, Time, Inferences, SpeedUp, Length, 0'█, Answer]).

time_text(Outcome, Seconds, Limit, Text) :-
    (   Outcome == timeout
    ->  format(atom(Text), "> ~w s", [Limit])
    ;   Seconds >= 1
    ->  format(atom(Text), "~2f s", [Seconds])
    ;   format(atom(Text), "~2f ms", [Seconds*1000])
    ).

speed_up_text(row(_, _, Reference, _, First), Outcome, Seconds, Text) :-
    Ratio is Reference/max(Seconds, 1.0e-7),
    (   First == timeout
    ->  Bound = '> '
    ;   Bound = ''
    ),
    (   ( Outcome == timeout ; Outcome = exception(_) ; First = exception(_) )
    ->  Text = ''
    ;   Ratio >= 100
    ->  Whole is round(Ratio),
        format(atom(Text), "~w~Dx", [Bound, Whole])
    ;   format(atom(Text), "~w~1fx", [Bound, Ratio])
    ).

answer_text(timeout, _, '') :-
    !.
answer_text(exception(_), _, error) :-
    !.
answer_text(Outcome, Expected, Text) :-
    (   Outcome =@= Expected
    ->  functor(Outcome, Text, _)
    ;   Text = differs
    ).

print_verdict(Rows, Expected) :-
    findall(Outcome, ( member(row(_, _, _, _, Outcome), Rows), Outcome \== timeout ), Outcomes),
    (   memberchk(exception(Ball), Outcomes)
    ->  format("A run ended with ~W.~n", [Ball, [quoted(true), max_depth(8)]])
    ;   Outcomes == []
    ->  format("No run ended in time.~n")
    ;   maplist(=@=(Expected), Outcomes)
    ->  format("The answers agree.~n")
    ;   format("The answers differ.~n")
    ).
