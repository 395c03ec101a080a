% The libraries written in Prolog. Each expected value is also SWI-Prolog's.

:- use_module(library(dcg/basics)).
:- use_module(library(clpfd), [transpose/2]).

:- begin_tests(lists).

test(member, all(X == [a, b])) :- member(X, [a, b]).
test(last_member_is_det, Det == true) :- call_cleanup(member(b, [a, b]), Det = true).
test(append, all(A-B == [[]-[1], [1]-[]])) :- append(A, B, [1]).
test(append_lists, L == [a, b, c]) :- append([[a], [], [b, c]], L).
test(nth, all(I-X == [1-a, 2-b])) :- nth1(I, [a, b], X).
test(nth_extends, L =@= [_, x|_]) :- nth0(1, L, x).
test(nth_out_of_range, fail) :- nth1(0, [a], _) ; nth0(-1, [a], _) ; nth0(1, [a], _).
test(nth_type, error(type_error(integer, a))) :- nth0(a, [a], _).
test(nth_inserts, L == [a, x, b]) :- nth1(2, L, x, [a, b]).
test(reverse_backwards, all(L == [[b, a]])) :- reverse(L, [a, b]).
test(select_replaces, all(L == [[x, b, a], [a, b, x]])) :- select(a, [a, b, a], x, L).
test(permutation, all(P == [[1,2,3], [1,3,2], [2,1,3], [2,3,1], [3,1,2], [3,2,1]])) :- permutation([1,2,3], P).
test(delete_unifies, L == [b]) :- delete([f(1), b, _], f(_), L).
test(flatten, L == [a, X, b]) :- flatten([[a, [X]], [], b], L).
test(list_to_set, L == [b, X, a, 1, 1.0]) :- list_to_set([b, X, a, b, X, 1, 1.0], L).
test(numbers, S-Max-Min == 6.5-3-1) :- L = [1, 3, 2.5], sum_list(L, S), max_list(L, Max), min_list(L, Min).
test(empty_range, fail) :- numlist(2, 1, _).
test(extreme_members, Max-Min == f(a)-1) :- max_member(Max, [a, f(a), 1]), min_member(Min, [a, f(a), 1]).
test(sets, I-U-D == [b]-[a, b, c]-[a]) :-
    intersection([a, b], [b, c], I),
    union([a, b], [b, c], U),
    subtract([a, b], [b, c], D).
test(clumped, R == [a-2, b-1, a-1]) :- clumped([a, a, b, a], R).

:- end_tests(lists).

:- begin_tests(higher_order).

test(maplist, L == [4, 6]) :- maplist(plus, [1, 2], [3, 4], L).
test(foldl, S == 11) :- foldl([X, Y, A, B]>>(B is A+X*Y), [1, 2], [3, 4], 0, S).
test(partition, I-E == [1, 2]-[a]) :- partition(integer, [1, a, 2], I, E).
test(three_ways, L-E-G == [3]-[2]-[1]) :- partition(compare_with(2), [1, 2, 3], L, E, G).
test(convlist, L == [2]) :- convlist([X, Y]>>(integer(X), succ(X, Y)), [a, 1], L).
test(lambda_copies, true(var(Y))) :- G = [X]>>(Y = X), maplist(G, [1, 2]).
test(lambda_shares, Y == 1) :- G = {Y}/[X]>>(Y = X), maplist(G, [1, 1]).
test(lambda_passes_the_rest, L == [2]) :- maplist([X]>>succ(X), [1], L).
test(predsort_drops_equals, L == [1-a, 2-b]) :-
    predsort([O, A-_, B-_]>>compare(O, A, B), [2-b, 1-a, 2-c], L).

compare_with(Pivot, X, Order) :- compare(Order, Pivot, X).

:- end_tests(higher_order).

:- begin_tests(solutions).

age(ann, 30).
age(bob, 25).
age(cy, 30).

test(count, N == 3) :- aggregate_all(count, age(_, _), N).
test(sum, N == 85) :- aggregate_all(sum(A), age(_, A), N).
test(first_max, M == max(30, ann)) :- aggregate_all(max(A, P), age(P, A), M).
test(max_evaluates, M == 3) :- aggregate_all(max(X), member(X, [2, 1+2]), M).
test(max_of_atoms, error(type_error(evaluable, a/0))) :- aggregate_all(max(X), member(X, [1, a]), _).
test(no_max, fail) :- aggregate_all(max(X), member(X, []), _).
test(several, R == r(3, [25, 30])) :- aggregate_all(r(count, set(A)), age(_, A), R).
test(groups, all(A-N == [25-1, 30-2])) :- aggregate(count, P^age(P, A), N).
test(foreach, all(L == [[1, 2]])) :- L = [_, _], foreach(between(1, 2, I), nth1(I, L, I)).
test(limit, all(X == [3, 4])) :- limit(2, offset(2, between(1, inf, X))).
test(distinct, all(A == [30, 25])) :- distinct(A, age(_, A)).
test(distinct_many, N == 500) :- aggregate_all(count, distinct(X, (between(1, 2000, I), X is I mod 500)), N).
test(order_by, all(P == [cy, ann, bob])) :- order_by([desc(A), desc(P)], age(P, A)).
test(call_nth, P == bob) :- call_nth(age(P, _), 2).

:- end_tests(solutions).

:- begin_tests(containers).

test(pairs, G == [a-[1, 2], b-[3]]) :-
    pairs_keys_values(P, [a, a, b], [1, 2, 3]),
    group_pairs_by_key(P, G).

test(ordsets, forall(between(1, 30, Seed))) :-
    set_random(seed(Seed)),
    randset(6, 12, A),
    randset(6, 12, B),
    intersection(A, B, Common),
    ord_intersection(A, B, Common),
    subtract(A, B, Rest),
    ord_subtract(A, B, Rest),
    append(A, B, Both),
    sort(Both, Union),
    ord_union(A, B, Union),
    ord_subset(A, Union).

toggle(Key, Assoc0-Keys0, Assoc-Keys) :-
    (   del_assoc(Key, Assoc0, Key, Assoc)
    ->  ord_selectchk(Key, Keys0, Keys)
    ;   put_assoc(Key, Assoc0, Key, Assoc),
        ord_add_element(Keys0, Key, Keys)
    ),
    is_assoc(Assoc),
    assoc_to_keys(Assoc, Keys).

test(assoc_stays_balanced, forall(between(1, 10, Seed))) :-
    set_random(seed(Seed)),
    findall(Key, ( between(1, 300, _), random_between(1, 60, Key) ), Keys),
    empty_assoc(Empty),
    once(foldl(toggle, Keys, Empty-[], _)).

test(assoc_duplicate, error(domain_error(unique_key_pairs, _))) :- list_to_assoc([a-1, a-2], _).
test(assoc_order, all(K == [a, b, c])) :- list_to_assoc([c-1, a-2, b-3], A), gen_assoc(K, A, _).

test(heap_sorts, Out == Sorted) :-
    numlist(1, 100, Keys),
    pairs_keys_values(Sorted, Keys, Keys),
    random_permutation(Sorted, Shuffled),
    list_to_heap(Shuffled, Heap),
    heap_to_list(Heap, Out).

test(options, A-B == 1-default) :- option(a(A), [a = 1]), option(b(B), [a(1)], default).
test(transpose, T == [[1, 3], [2, 4]]) :- transpose([[1, 2], [3, 4]], T).
test(ragged, fail) :- transpose([[1], [2, 3]], _).

:- end_tests(containers).

:- begin_tests(checks).

test(unbound, error(instantiation_error)) :- must_be(list, [a|_]).
test(wrong_type, error(type_error(positive_integer, 0))) :- must_be(positive_integer, 0).
test(wrong_element, error(type_error(integer, a))) :- must_be(list(integer), [1, a]).
test(cyclic_list, fail) :- L = [a, b|L], is_of_type(list_or_partial_list, L).
test(unknown_type, error(existence_error(type, colour))) :- must_be(colour, red).
test(gensym, A-B == fresh1-fresh2) :- reset_gensym(fresh), gensym(fresh, A), gensym(fresh, B).
test(random_range, set(X == [1, 2, 3])) :- set_random(seed(1)), between(1, 200, _), random_between(1, 3, X).
test(subterms, N == 2) :- occurrences_of_var(X, f(X, g(X, _)), N).

:- end_tests(checks).

:- begin_tests(dcg_basics).

test(numbers, A-B == -12-150.0) :- phrase((integer(A), blanks, number(B)), `-12  1.5e2`).
test(field, F-R == `a b`-`,c`) :- phrase(string_without(`,`, F), `a b,c`, R).
test(hexadecimal, N == 255) :- phrase(xinteger(N), `fF`).
test(generates, C == `12x`) :- phrase((integer(12), atom(x)), C).

:- end_tests(dcg_basics).

:- begin_tests(coroutines).

test(dif, all(X == [b])) :- dif(X, a), member(X, [a, b]).
test(dif_aliased, fail) :- dif(X, Y), X = Z, Y = Z.
test(dif_in_steps, fail) :- dif(f(X, Y), f(1, 2)), Y = 2, X = 1.
test(dif_settled, Goals == []) :- dif(f(X, Y), f(1, 2)), X = 3, Y = 2, copy_term(X-Y, _, Goals).
test(dif_residual, Copy-Goals =@= (A-B)-[dif(A, B)]) :-
    dif(X, Y),
    copy_term(X-Y, Copy, [dif(P, Q)]),
    msort([P, Q], [First, Second]),
    Goals = [dif(First, Second)].
test(freeze_order, L == [a, b]) :- freeze(X, L = [a|T]), freeze(X, (nonvar(L), T = [b])), X = 1.
test(freeze_merges, A-B == 1-2) :- freeze(X, A = 1), freeze(Y, B = 2), X = Y, var(A), Y = go.
test(frozen, G == true) :- frozen(_, G).
test(when_ground, S == 3) :- when(ground(X+Y), S is X+Y), X = 1, var(S), Y = 2.
test(when_runs_once, all(R == [a, b])) :- when((nonvar(X) ; nonvar(Y)), member(R, [a, b])), X = 1, Y = 2.
test(when_decided, R == yes) :- when(?=(X, Y), R = yes), var(R), X = Y.
test(when_condition, error(domain_error(when_condition, foo))) :- when(foo, true).

:- end_tests(coroutines).

:- begin_tests(long_sorts).

% A stable insertion sort on the first argument.
inserted(Pair, Sorted, Longer) :-
    (   Sorted = [First|Others],
        arg(1, First, Known),
        arg(1, Pair, Key),
        Known @=< Key
    ->  Longer = [First|Rest],
        inserted(Pair, Others, Rest)
    ;   Longer = [Pair|Sorted]
    ).

keys([0, 0.0, -0.0, 1, 1.0, -1, -1.5, 1.0Inf, 9007199254740993, 9007199254740992, 9007199254740992.0]).
keys([1, 2.5, 1r3, 1.5NaN, 100000000000000000000]).
keys(['', a, 'B', é, z, abcdefgh, abcdefghi, abcdefgha]).
keys([a, [], 'A', "a", 1]).
keys(["", "a", "abcdefghij", "abcdefghia"]).
keys([[1, b], [1, a], [0], [2]]).
keys([f(1), f(0, 0), g(0)]).

test(follow_the_standard_order, forall(keys(Keys))) :-
    set_random(seed(1)),
    findall(Key-Place, ( between(1, 100, Place), random_member(Key, Keys) ), Pairs),
    foldl(inserted, Pairs, [], Sorted),
    keysort(Pairs, ByKey),
    msort(Pairs, Whole),
    reverse(Pairs, Backwards),
    sort(1, @>=, Backwards, Descending),
    reverse(Descending, Ascending),
    [ByKey, Whole, Ascending] == [Sorted, Sorted, Sorted].

:- end_tests(long_sorts).

:- begin_tests(many_delays).

test(on_one_variable) :-
    length(Copies, 50000),
    maplist(copy_later(Value), Copies),
    Value = 1,
    maplist(==(1), Copies).

copy_later(Value, Copy) :-
    freeze(Value, Copy = Value).

:- end_tests(many_delays).
