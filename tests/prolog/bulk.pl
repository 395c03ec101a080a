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

make_garbage :- numlist(1, 10_000, _).

% A conjunction of 2^Depth goals, which takes few cells.
doubled(0, Goal, Goal) :- !.
doubled(Depth, Goal, Body) :- Less is Depth-1, doubled(Less, (Goal, Goal), Body).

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
test(a_collection_is_counted) :-
    statistics(garbage_collection, [Count, Freed, _, _]),
    make_garbage,
    garbage_collect,
    statistics(garbage_collection, [NewCount, NewFreed, _, _]),
    NewCount > Count,
    NewFreed >= Freed+160_000.
test(gcd, Wrong == []) :-
    findall(X-Y,
            ( factor(Common), factor(A), factor(B), X is Common*A, Y is Common*B,
              euclid(X, Y, Divisor), gcd(-X, Y) =\= Divisor ),
            Wrong).
test(fractions_stay_reduced, Sum == 1) :-
    aggregate_all(sum(1 rdiv N), between(1, 300, N), Harmonic),
    rational(Harmonic, Numerator, Denominator),
    gcd(Numerator, Denominator) =:= 1,
    aggregate_all(sum(-1 rdiv N), between(2, 300, N), Others),
    Sum is Harmonic+Others.
test(a_body_with_shared_parts, Length == 16384) :-
    doubled(14, write(x), Body),
    with_output_to(string(Text), Body),
    string_length(Text, Length).
test(a_body_too_large, error(representation_error(max_clause_size))) :- doubled(40, true, Body), Body.
test(a_rule_too_large, error(representation_error(max_clause_size))) :-
    doubled(40, true, Body),
    assertz((rule(_, _) :- Body)).
test(a_cyclic_body, error(representation_error(acyclic_term))) :- Body = (true, Body), Body.
test(a_cut_after_a_fact, Found == [yes, no, 1, [yes, yes]]) :-
    retractall(fact(_, _)),
    forall((between(1, 2, _), between(1, 20, N)), assertz(fact(N, N))),
    ( fact(7, 7) -> Same = yes ; Same = no ),
    ( fact(7, 8) -> Other = yes ; Other = no ),
    once(fact(First, First)),
    findall(yes, (fact(7, 7) *-> true ; true), Soft),
    retractall(fact(_, _)),
    Found = [Same, Other, First, Soft].

:- end_tests(bulk).
