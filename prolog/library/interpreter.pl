:- module(interpreter, ['$observed'/1, call_with_depth_limit/3]).

/** <module> Run the user's clauses from their source, for the tools that watch a program

A tool gives a closure, Visit, which is called as call(Visit, Module:Goal) in place of each goal. It
does its own work, and has run/2 go inside the goal. Where compiled code such as maplist/2 calls back
a user's predicate, the machine hands the call to '$observed'/1, so no call escapes.
*/

:- meta_predicate call_with_depth_limit(0, +, -).

% Calls Goal under the eye of Visit.
observe(Module:Goal, Visit) :-
    with_observer(Visit, solve(Goal, Module, Visit)).

% Calls compiled code, whose calls to the user's predicates go to Visit, unless that is `none`.
with_observer(Visit, Goal) :-
    (   nb_current('$observer', Outer)
    ->  true
    ;   Outer = default
    ),
    b_setval('$observer', Visit),
    '$intercept'(all),
    call_det(Goal, IsLast),
    b_setval('$observer', Outer),
    (   IsLast == true
    ->  true
    ;   true
    ;   '$intercept'(all),
        fail
    ).

% IsLast is `true` for an answer that leaves no choice point.
call_det(Goal, IsLast) :-
    call_cleanup(Goal, IsOver = true),
    (   IsOver == true
    ->  IsLast = true
    ;   IsLast = false
    ).

% Interception outlives a tool that fails or raises, so the next call ends it.
'$observed'(Module:Goal) :-
    (   observer(Visit),
        Visit \== none
    ->  solve(Goal, Module, Visit)
    ;   '$intercept'([]),
        call(Module:Goal)
    ).

observer(Visit) :-
    (   nb_current('$observer', Visit),
        Visit \== default
    ->  true
    ;   \+ '$tracing'(off),
        '$tracer'(Visit)
    ).

% Goes inside a goal: through its clauses if they are the user's, or else through its compiled code.
run(Goal, Visit) :-
    (   '$user_goal'(Goal, Module, Head)
    ->  run_clauses(clause(Module:Head), Module, Visit)
    ;   run_builtin(Goal, Visit)
    ).

run_builtin(Module:Goal, Visit) :-
    (   is_simple(Goal)
    ->  call(Goal)
    ;   '$tabled_goal'(Module:Goal)
    ->  with_observer(none, Module:Goal),
        '$intercept'(all)
    ;   with_goals_observed(Goal, Module, Observed)
    ->  with_observer(Visit, Module:Observed)
    ;   with_observer(Visit, Module:Goal)
    ).

is_simple(!).
is_simple(_ is _).
is_simple(_ < _).
is_simple(_ > _).
is_simple(_ =< _).
is_simple(_ >= _).
is_simple(_ =:= _).
is_simple(_ =\= _).
is_simple(_ == _).
is_simple(_ \== _).

% So that the builtins inside these goals are seen too.
with_goals_observed(\+ G, M, \+ O) :- observed(G, M, O).
with_goals_observed(not(G), M, \+ O) :- observed(G, M, O).
with_goals_observed(once(G), M, once(O)) :- observed(G, M, O).
with_goals_observed(ignore(G), M, ignore(O)) :- observed(G, M, O).
with_goals_observed(forall(G, H), M, forall(O, P)) :- observed(G, M, O), observed(H, M, P).
with_goals_observed(catch(G, B, H), M, catch(O, B, P)) :- observed(G, M, O), observed(H, M, P).
with_goals_observed(findall(T, G, L), M, findall(T, O, L)) :- observed(G, M, O).
with_goals_observed(findall(T, G, L, E), M, findall(T, O, L, E)) :- observed(G, M, O).
with_goals_observed(bagof(T, G, L), M, bagof(T, O, L)) :- observed(G, M, O).
with_goals_observed(setof(T, G, L), M, setof(T, O, L)) :- observed(G, M, O).
with_goals_observed(aggregate_all(T, G, R), M, aggregate_all(T, O, R)) :- observed(G, M, O).

observed(Goal, Module, Observed) :-
    (   nonvar(Goal),
        Goal = Variable^Inner
    ->  Observed = Variable^Rest,
        observed(Inner, Module, Rest)
    ;   Observed = interpreter:'$observed'(Module:Goal)
    ).

% Runs each body that call(Choose, Body) gives, until one of them cuts.
run_clauses(Choose, Module, Visit) :-
    call(Choose, Body),
    step(Body, Module, Visit, [], Stop),
    (   Stop = cut(Rest)
    ->  !,
        call(Visit, Module:(!)),
        run_clauses(conjunction(Rest), Module, Visit)
    ;   Stop = last(Goal)
    ->  call(Visit, Goal)
    ;   true
    ).

solve(Body, Module, Visit) :-
    with_variables_called(Body, Fixed),
    run_clauses(=(Fixed), Module, Visit).

% A goal that is unbound at the start cuts no further than itself, whatever it becomes.
with_variables_called(Body, Fixed) :-
    (   var(Body)
    ->  Fixed = call(Body)
    ;   ( Body = (_, _) ; Body = (_ ; _) ; Body = (_ -> _) ; Body = (_ *-> _) )
    ->  Body =.. [Connective, Left, Right],
        Fixed =.. [Connective, FixedLeft, FixedRight],
        with_variables_called(Left, FixedLeft),
        with_variables_called(Right, FixedRight)
    ;   Fixed = Body
    ).

conjunction([], true).
conjunction([Goal|Goals], (Goal, Rest)) :-
    conjunction(Goals, Rest).

% Runs Goal and then the list Rest, as far as a cut or the last goal, which are the caller's to run.
step(Goal, Module, Visit, Rest, Stop) :-
    (   \+ callable(Goal)
    ->  must_be(callable, Goal)
    ;   Goal = (First, Second)
    ->  (   Second == true
        ->  step(First, Module, Visit, Rest, Stop)
        ;   step(First, Module, Visit, [Module:Second|Rest], Stop)
        )
    ;   Goal == true
    ->  proceed(Rest, Visit, Stop)
    ;   Goal == !
    ->  Stop = cut(Rest)
    ;   Goal = (Either ; Or)
    ->  branch(Either, Or, Module, Visit, Branch),
        step(Branch, Module, Visit, Rest, Stop)
    ;   ( Goal = (_ -> _) ; Goal = (_ *-> _) )
    ->  branch(Goal, '$none', Module, Visit, Branch),
        Branch \== '$none',
        step(Branch, Module, Visit, Rest, Stop)
    ;   Goal = Other:Inner,
        atom(Other)
    ->  step(Inner, Other, Visit, Rest, Stop)
    ;   called(Goal, Module, Home, Inner)
    ->  solve(Inner, Home, Visit),
        proceed(Rest, Visit, Stop)
    ;   Rest == []
    ->  Stop = last(Module:Goal)
    ;   call(Visit, Module:Goal),
        proceed(Rest, Visit, Stop)
    ).

proceed([], _, done).
proceed([Module:Goal|Rest], Visit, Stop) :-
    step(Goal, Module, Visit, Rest, Stop).

branch(Either, Or, Module, Visit, Branch) :-
    (   Either = (If -> Then)
    ->  ( solve(If, Module, Visit) -> Branch = Then ; Branch = Or )
    ;   Either = (If *-> Then)
    ->  ( solve(If, Module, Visit) *-> Branch = Then ; Branch = Or )
    ;   ( Branch = Either ; Branch = Or )
    ).

% The goal that call/N builds.
called(Call, Module, Home, Goal) :-
    compound(Call),
    compound_name_arity(Call, call, _),
    Call =.. [call, Qualified|Extra],
    strip_module(Module:Qualified, Home, Closure),
    callable(Closure),
    Closure =.. Parts,
    append(Parts, Extra, All),
    Goal =.. All.

% The clauses whose heads unify with Head, as Reference-(Head:-Body) with fresh variables.
matching_clauses(Module:Head, Clauses) :-
    copy_term_nat(Head, Pattern),
    findall(Reference-(Own :- Body),
            ( clause(Module:Pattern, _, Reference),
              clause(Module:Own, Body, Reference)
            ),
            Clauses).

% A goal as the user would type it, with its module only where that is needed.
shown(Module:Goal, Shown) :-
    (   '$user_goal'(Module:Goal, Home, _),
        \+ '$user_goal'(user:Goal, Home, _)
    ->  Shown = Home:Goal
    ;   Shown = Goal
    ).

%!  call_with_depth_limit(:Goal, +Limit, -Result) is nondet.
%   Calls Goal, and fails each call that is nested deeper than Limit. Result is the deepest level reached
%   for an answer. After the last one, it is `depth_limit_exceeded` if some call was too deep.
call_with_depth_limit(Goal, Limit, Result) :-
    must_be(integer, Limit),
    duplicate_term(reached(0), Reached),
    (   call_det(observe(Goal, interpreter:descend(1, Limit, Reached)), IsLast),
        arg(1, Reached, Deepest),
        (   IsLast == true
        ->  !
        ;   true
        ),
        Result is max(1, Deepest),
        '$nb_assign'(1, Reached, 0)
    ;   arg(1, Reached, Deepest),
        Deepest > Limit,
        Result = depth_limit_exceeded
    ).

descend(Depth, Limit, Reached, Module:Goal) :-
    (   is_simple(Goal)
    ->  call(Goal)
    ;   (   arg(1, Reached, Deepest),
            Depth > Deepest
        ->  '$nb_assign'(1, Reached, Depth)
        ;   true
        ),
        Depth =< Limit,
        Deeper is Depth+1,
        run(Module:Goal, interpreter:descend(Deeper, Limit, Reached))
    ).
