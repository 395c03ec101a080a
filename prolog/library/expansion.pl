:- module('$expansion', [expand_goal/2, compile_aux_clauses/1]).

/** <module> Rewrite the goals of a clause with the program's goal_expansion/2 */

:- meta_predicate expand_goal(:, -).

%!  expand_goal(:Goal, -Expanded) is det.
%   Expanded is Goal once goal_expansion/2 has rewritten it and the goals inside it.
expand_goal(Qualified, Expanded) :-
    strip_module(Qualified, Module, Goal),
    expand(Module, [], Goal, Expanded).

%!  compile_aux_clauses(+Clauses) is det.
%   Adds clauses that an expansion needs to the module being loaded.
compile_aux_clauses(Clauses) :-
    prolog_load_context(module, Module),
    forall(member(Clause, Clauses), assertz(Module:Clause)).

% The loader calls this.
expand_clause(Module, (Head :- Body), (Head :- Expanded)) :-
    expand(Module, [], Body, Expanded).
expand_clause(Module, (:- Goal), (:- Expanded)) :-
    expand(Module, [], Goal, Expanded).

% A goal among Seen is not rewritten again, so an expansion may hold the goal that it replaces.
expand(Module, Seen, Goal, Expanded) :-
    (   var(Goal)
    ->  Expanded = Goal
    ;   \+ ( member(Earlier, Seen), Earlier =@= Goal ),
        current_predicate(Module:goal_expansion/2),
        Module:goal_expansion(Goal, Rewritten)
    ->  expand(Module, [Goal|Seen], Rewritten, Expanded)
    ;   inner_goals(Goal, Inner, Rebuilt, Rewritten)
    ->  maplist(expand(Module, Seen), Inner, Rewritten),
        Expanded = Rebuilt
    ;   Expanded = Goal
    ).

inner_goals((A, B), [A, B], (C, D), [C, D]).
inner_goals((A ; B), [A, B], (C ; D), [C, D]).
inner_goals((A -> B), [A, B], (C -> D), [C, D]).
inner_goals((A *-> B), [A, B], (C *-> D), [C, D]).
inner_goals(\+ A, [A], \+ B, [B]).
inner_goals(not(A), [A], not(B), [B]).
inner_goals(call(A), [A], call(B), [B]).
inner_goals(once(A), [A], once(B), [B]).
inner_goals(ignore(A), [A], ignore(B), [B]).
inner_goals(V^A, [A], V^B, [B]).
inner_goals(forall(A, B), [A, B], forall(C, D), [C, D]).
inner_goals(catch(A, Ball, B), [A, B], catch(C, Ball, D), [C, D]).
inner_goals(findall(T, A, L), [A], findall(T, B, L), [B]).
inner_goals(bagof(T, A, L), [A], bagof(T, B, L), [B]).
inner_goals(setof(T, A, L), [A], setof(T, B, L), [B]).
