% Sorting, all solutions, graphs and sets. Each expected value is also SWI-Prolog's.

:- begin_tests(collections).

test(length, all(X =@= [[_, _]])) :- length(X, 2).
test(length(2), all(X =@= [[_, _]])) :- length([a|T], 3), X = T.
test(length(3), error(type_error(list, a))) :- length(a, _).
test(length(4), error(domain_error(not_less_than_zero, -1))) :- length(_, -1).
test(length(5), error(type_error(list, [a|b]))) :- length([a|b], _).
test(msort, all(X == [[z, 1, 2.0, "s", a, b, f(x), [1]]])) :-
    msort([b, 1, "s", a, 2.0, f(x), Z, [1]], X), Z = z.
test(sort, all(X == [[3, 3, 2, 1]])) :- sort(0, @>=, [1, 3, 2, 3], X).
test(sort(2), all(X == [[f(1, b), f(2, a)]])) :- sort(1, @<, [f(2, a), f(1, b), f(2, c)], X).
test(predsort, all(X == [[3, 2, 1]])) :- predsort([O, A, B]>>compare(O, B, A), [1, 3, 2, 3], X).
test(keysort, all(X == [[a-2, b-1, b-0]])) :- keysort([b-1, a-2, b-0], X).
test(map_list_to_pairs, all(X == [[2-ab, 1-c]])) :- map_list_to_pairs(atom_length, [ab, c], X).
test(bagof, all(X == [a-[2], b-[1, 3]])) :- bagof(V, member(K-V, [b-1, a-2, b-3]), Vs), X = K-Vs.
test(setof, all(X == [[a, b]])) :- setof(K, V^member(K-V, [b-1, a-2, b-3]), X).
test(findall, all(X == [[1, tail]])) :- findall(E, member(E, [1]), X, [tail]).
test(findnsols, all(X == [[1, 2], [3, 4], [5]])) :- findnsols(2, E, between(1, 5, E), X).
test(findnsols(2), all(X == [[a, b]])) :- findnsols(2, E, member(E, [a, b]), X).
test(findnsols_binds_only_the_list, L-X =@= [1, 2, 3, 4, 5]-_) :- once(findnsols(5, X, between(1, 9, X), L)).
test(findnsols(3), all(X == [[]])) :- findnsols(2, _, fail, X).
test(vertices_edges_to_ugraph, all(X == [[a-[b, c], b-[c], c-[], z-[]]])) :-
    vertices_edges_to_ugraph([z], [a-b, b-c, a-c], X).
test(transitive_closure, all(X == [[a-[b, c], b-[c], c-[]]])) :- transitive_closure([a-[b], b-[c], c-[]], X).
test(top_sort, all(X == [[b, a, c]])) :- top_sort([a-[c], b-[a], c-[]], X).
test(top_sort(2), fail) :- top_sort([a-[b], b-[a]], _).
test(reachable, all(X == [[b, c]])) :- reachable(b, [a-[b], b-[c], c-[]], X).
test(transpose_ugraph, all(X == [[a-[], b-[a]]])) :- transpose_ugraph([a-[b], b-[]], X).
test(complement, all(X == [[a-[c], b-[a, c], c-[a, b]]])) :- complement([a-[b], b-[], c-[]], X).
test(compose, all(X == [[a-[c], b-[], c-[]]])) :- compose([a-[b], b-[]], [b-[c], c-[]], X).
test(del_vertices, all(X == [[a-[]]])) :- del_vertices([a-[b], b-[a]], [b], X).
test(del_edges, all(X == [[a-[], b-[a]]])) :- del_edges([a-[b], b-[a]], [a-b], X).
test(empty_nb_set, all(X == [20])) :-
    empty_nb_set(S), forall(between(1, 99, N), (M is N mod 20, add_nb_set(M, S))), size_nb_set(S, X).
test(rbtrees, X == [a-1, c-4]) :-
    list_to_rbtree([b-2, a-1], T0),
    rb_insert_new(T0, c, 3, T1),
    rb_update(T1, c, 4, T2),
    rb_delete(T2, b, T3),
    rb_visit(T3, X).

:- end_tests(collections).
