% Jobs large enough to take the ways that small ones never do.

:- dynamic rule/2, fact/2.

% Fills rule/2 with rules that have run, so that later ones start without code of their own.
with_many_rules(Rules) :-
    retractall(rule(_, _)),
    forall(between(1, 100, N), assertz((rule(N, X) :- X is N+1))),
    forall(between(1, 100, N), rule(N, _)),
    maplist(assertz, Rules).

% What Goal gives, on each of enough calls to have its rules compiled.
outcomes(Template, Goal, Outcomes) :-
    findall(Outcome,
            ( between(1, 12, _), catch(findall(Template, Goal, Outcome), error(Outcome, _), true) ),
            All),
    sort(All, Outcomes).

euclid(X, 0, X) :- !.
euclid(X, Y, Divisor) :- Rest is X mod Y, euclid(Y, Rest, Divisor).

factor(N) :- member(N, [0, 1, 12, 2**63, 2**64-1, 3**41, 2**128-1, 2**128+1, 6**90, 7**99+2]).

:- begin_tests(asserted_rules).

test(cut, Outcomes == [[1]]) :-
    with_many_rules([(rule(a, X) :- member(X, [1, 2]), !), rule(a, 3)]),
    outcomes(Y, rule(a, Y), Outcomes).
test(cut_in_last_rule, Outcomes == [[0-0, 0-1, 1-0, 1-1]]) :-
    with_many_rules([rule(a, 0), (rule(a, X) :- member(X, [1, 2]), !)]),
    outcomes(Y-Z, (between(0, 1, Y), rule(a, Z)), Outcomes).
test(cut_passed_in, Outcomes == [[1, 2, 1, 2]]) :-
    with_many_rules([(rule(G, X) :- member(X, [1, 2]), G), (rule(H, X) :- member(X, [1, 2]), user:H)]),
    outcomes(Y, rule(!, Y), Outcomes).
test(error, Outcomes == [type_error(evaluable, b/0)]) :-
    with_many_rules([(rule(a, X) :- X > 0)]),
    outcomes(_, rule(a, b), Outcomes).
test(head_wakes_first, Outcomes == [[woken]]) :-
    with_many_rules([(rule(a, f(1, X)) :- nonvar(X))]),
    outcomes(Y, (freeze(Z, Y = woken), rule(a, f(Z, Y))), Outcomes).

:- end_tests(asserted_rules).

:- begin_tests(bulk).

test(erasing_all_under_a_call, Seen-Left == Numbers-[new]) :-
    numlist(1, 100, Numbers),
    forall((member(N, Numbers), member(Key, [a, b, c])), assertz(fact(Key, N))),
    findall(N, (fact(b, N), retractall(fact(_, _)), assertz(fact(b, new))), Seen),
    findall(N, retract(fact(b, N)), Left).
test(findall_larger_than_the_heap) :-
    Older = f(_, "text", 1.5),
    findall(N-g(X, X, Older), between(1, 100_000, N), Pairs, [end]),
    Older = f(bound, _, _),
    garbage_collect,
    append(_, [Last, end], Pairs),
    Last =@= 100_000-g(Y, Y, f(_, "text", 1.5)),
    !.
test(gcd, Wrong == []) :-
    findall(X-Y,
            ( factor(Common), factor(A), factor(B), X is Common*A, Y is Common*B,
              euclid(X, Y, Divisor), gcd(-X, Y) =\= Divisor ),
            Wrong).

:- end_tests(bulk).
