% Cases where one way to run a program once differed from another.

:- dynamic rule/2.

two_ways(X, Y) :-
    ( true ; true ),
    ( Y = f(a, b) -> X > 0 ; true ).

padding(Count, Body) :-
    findall(_ = 1, between(1, Count, _), [First|Goals]),
    foldl([Goal, Rest, (Goal, Rest)]>>true, Goals, First, Body).

late_cut(Size, Answers) :-
    padding(Size, Before),
    padding(100, After),
    findall(X, call((Module = user, Before, member(X, [1, 2]), Module:!, After)), Answers).

:- begin_tests(tiers).

test(cut_of_an_uncompiled_rule_after_a_woken_goal, all(Answers == [[1], [1]])) :-
    forall(between(1, 40, N), ( assertz((rule(N, X) :- X = 1)), once(rule(N, _)) )),
    assertz((rule(a, a) :- !)),
    between(1, 2, _),
    findall(Y, ( freeze(Z, member(Y, [1, 2])), rule(a, Z) ), Answers).
test(cut_in_a_module_that_is_bound_late, Small == Huge) :-
    late_cut(10, Small),
    late_cut(2000, Huge).
test(huge_body_that_is_not_callable, error(type_error(callable, _))) :-
    padding(50_000, Body),
    call((fail, Body, 1)).
test(signed_zeros, Found == [0.0, 0.0, -0.0, -0.0]) :-
    maplist(is, Found, [max(0.0, -0.0), max(-0.0, 0.0), min(0.0, -0.0), min(-0.0, 0.0)]).
test(native_code_that_retries_an_earlier_branch, Count == 120) :-
    '$stress'(jit),
    aggregate_all(count,
                  ( between(1, 20, _), member(X, [0, 1]), member(Y, [f(_, c), f(_, b)]), two_ways(X, Y) ),
                  Count).

:- end_tests(tiers).
