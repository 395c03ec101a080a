% Terms, arithmetic, coroutines and control. Each expected value is also SWI-Prolog's.

random_among(List, Member) :- random_member(Member, List).

:- begin_tests(terms).

test(functor, all(X =@= [f(_, _)])) :- functor(X, f, 2).
test(compound_name_arity, all(X == [foo/0])) :- compound_name_arity(foo(), N, A), X = N/A.
test(arg, all(X == [1, 3])) :- arg(X, f(a, b, a), a).
test(term, all(X == [f(1)])) :- X =.. [f, 1].
test(copy_term, all(X =@= [f(VA, VA, _)])) :- copy_term(f(A, A, _), X).
test(term_variables, all(X =@= [[VA, VB]-VA-VB])) :- term_variables(f(A, g(B), A), Vs), X = Vs-A-B.
test(term_singletons, all(X =@= [[VA]-VA])) :- term_singletons(f(A, B, A), Vs), X = Vs-B.
test(varnumbers, all(X =@= [f(VA, _, VA)])) :- varnumbers(f('$VAR'(0), '$VAR'(1), '$VAR'(0)), X).
test(setarg, all(X == [f(b)])) :- X = f(a), setarg(1, X, b).
test(setarg(2), all(X == [f(a)])) :- X = f(a), ( setarg(1, X, b), fail ; true ).
test(nb_setarg, all(X == [f(b)])) :- X = f(a), ( nb_setarg(1, X, b), fail ; true ).
test(nb_setval, all(X == [1])) :-
    nb_setval(counter, 1), ( b_setval(counter, 2), fail ; nb_getval(counter, X) ).
test(nb_getval, error(existence_error(variable, never_set))) :- nb_getval(never_set, _).
test(flag, all(X == [6])) :- flag(hits, _, 5), flag(hits, N, N+1), flag(hits, X, 0).
test(recordz, all(X == [b, a])) :- recordz(key, a), recorda(key, b), recorded(key, X, R), erase(R).
test(gensym, all(X == [fresh_name2])) :- gensym(fresh_name, _), gensym(fresh_name, X).
test(unify_with_occurs_check, fail) :- unify_with_occurs_check(Y, f(Y)).
test(compare, all(X == [=])) :- A = f(A), B = f(f(B)), A = B, A == B, compare(X, A, B).
test(copy_term(2), all(X == [a])) :- A = [a|A], copy_term(A-_, B-_), B = [_, X|_].
test(is_list) :- A = [a|A], \+ is_list(A), cyclic_term(A), ground(A).
test(compare(2), all(X == [>])) :- compare(X, 1, 1.0).
test(succ, all(X == [3])) :- succ(X, 4).
test(succ(2), fail) :- succ(_, 0).
test(succ(3), error(type_error(integer, a))) :- succ(a, _).
test(plus, all(X == [3])) :- plus(2, X, 5).
test(between, all(X == [1, 2, 3])) :- between(1, 3, X).
test(between(2), error(type_error(integer, a))) :- between(1, a, _).
test(divmod, all(X == [-4-1])) :- divmod(-7, 2, Q, R), X = Q-R.
test(arithmetic, all(X == [1r2])) :- X is 1 rdiv 3 + 1r6.
test(arithmetic(2), all(X == [3.5])) :- X is 7/2.
test(arithmetic(3), all(X == [2])) :- X is 4/2.
test(arithmetic(4), all(X == [0.5])) :- X is 2** -1.
test(arithmetic(5), all(X == [1267650600228229401496703205376])) :- X is 2^100.
test(arithmetic(6), all(X == [1.4142135623730951])) :- X is 2** 0.5.
test(arithmetic(7), all(X == [0.5])) :- X is 2.0^(-1).
test(arithmetic(8), all(X == [7])) :- X is -7 // 2 + -7 mod 2 * 10.
test(arithmetic(9), all(X == [1.0])) :- X is max(1, 1.0).
test(arithmetic(10), all(X == [100000000000000000000])) :- X is truncate(1.0e20).
test(arithmetic(11), all(X == [-3])) :- X is round(-2.5).
test(arithmetic(12), all(X == [98])) :- X is "a" + [1].
test(arithmetic(13), all(X == [8])) :- X is gcd(12, 18) + msb(8) + sign(-3).
test(arithmetic(14), all(X == [1r4])) :- X is rationalize(0.25).
test(arithmetic(15), all(X == [3])) :- X is integer(2.5).
test(arithmetic(16), all(X == [1])) :- X is 5 rdiv 10 * 2.
test(arithmetic(17), all(X == [0])) :- X is ceiling(2.1) + floor(-2.1).
test(arithmetic(18), all(X == [100])) :- X is 10 ** 2.
test(arithmetic(19), all(X == [100.0])) :- X is 10.0 ** 2.
test(arithmetic(20), error(evaluation_error(zero_divisor))) :- _ is 1/0.
test(arithmetic(21), error(evaluation_error(zero_divisor))) :- _ is 1/0.0.
test(arithmetic(22), error(evaluation_error(undefined))) :- _ is sqrt(-1).
test(arithmetic(23), error(type_error(evaluable, foo/0))) :- _ is foo+1.
test(arithmetic(24), error(instantiation_error)) :- _ is _+1.
test(dif, all(X == [1-2])) :- dif(A, B), member(A-B, [1-1, 1-2]), X = A-B.
test(dif(2), all(X == [3])) :- dif(f(A, B), f(1, 2)), A = 1, member(B, [2, 3]), X = B.
test(freeze, all(X == [woken])) :- freeze(V, X = woken), V = 1.
test(frozen_goal_keeps_its_variables, X == Y) :- freeze(V, Y = 1), frozen(V, freeze(_, _:(X = 1))).
test(sorting_cyclic_terms_loses_none, forall(between(1, 20, Seed))) :-
    set_random(seed(Seed)),
    findall(f(_, _), between(1, 60, _), Knots),
    term_variables(Knots, Ends),
    maplist(random_among([a, b|Knots]), Ends),
    msort(Knots, Sorted),
    forall(member(Knot, Knots), include(same_term(Knot), Sorted, [_])).
test(sorts_of_any_length_are_stable, forall(member(Length, [9, 23, 500, 40000]))) :-
    findall(k(0, Key)-Place, ( between(1, Length, Place), Key is Place*7919 mod 13 ), Pairs),
    keysort(Pairs, Sorted),
    length(Sorted, Length),
    forall(nextto(Earlier, Later, Sorted), Earlier @< Later).
test(freeze(2), all(X == [freeze])) :- freeze(V, true), frozen(V, G), functor(G, X, _).
test(when, all(X == [3])) :- when(ground(A+B), X is A+B), A = 1, B = 2.
test(when(2), all(X == [woken])) :- when((nonvar(A) ; nonvar(_)), X = woken), A = 1.
test(when(3), all(X == [decided])) :- when(?=(A, B), X = decided), A = 1, B = 2.
test(dif(3), all(X =@= [VA-[dif(VA, a)]])) :- dif(A, a), copy_term(A, B, Gs), X = B-Gs.
test(call_with_time_limit, all(X == [time_limit_exceeded])) :-
    catch(call_with_time_limit(0.01, (repeat, fail)), X, true).
test(call_with_inference_limit, all(X == [inference_limit_exceeded])) :-
    call_with_inference_limit((repeat, fail), 1000, X).
test(setup_call_cleanup, all(X == [1, 2])) :- setup_call_cleanup(true, member(X, [1, 2]), true).
test(setup_call_cleanup(2), all(X == [ball])) :- catch(setup_call_cleanup(true, throw(ball), true), X, true).
test(must_be, error(type_error(positive_integer, 0))) :- must_be(positive_integer, 0).
test(must_be(2), error(instantiation_error)) :- must_be(list, [a|_]).
test(must_be(3), error(type_error(oneof([a]), b))) :- must_be(oneof([a]), b).
test(must_be(4), error(type_error(boolean, 1))) :- must_be(boolean, 1).
test(is_of_type) :- is_of_type(list(integer), [1]).
test(call, error(type_error(callable, 1))) :- call(1).
test(call(2), error(type_error(callable, (fail, 1)))) :- call((fail, 1)).
test(assertz(2), error(type_error(callable, 1))) :- assertz((foo :- 1)).
test(assertz(3), all(X == [1, 2])) :- assertz(fresh(1)), assertz(fresh(2)), retract(fresh(X)).
test(assertz(4), all(X =@= [VA-(VA>1, !)])) :-
    assertz((rule(A) :- A > 1, !)), clause(rule(B), Body), X = B-Body.
test(phrase, all(X == [[a, b], [a, c]])) :- phrase(([a], ([b] ; [c])), X).
test(phrase(2), all(X == [[99]])) :- phrase(("a", \+ "b"), `ac`, X).
test(call_dcg, all(X == [b])) :- call_dcg([a], [a|b], X).
test(dcg_translate_rule, all(X =@= [(a(VA, VB):-b(VA, VC), (!, VD=VC), c, VB=VD)])) :-
    dcg_translate_rule((a --> b, !, {c}), X).
test(set_random, all(X == [1])) :- set_random(seed(1)), random_between(1, 1, X).
test(random_permutation, all(X == [[a, b, c]])) :- random_permutation([a, b, c], P), msort(P, X).
test(random_member, all(X == [only])) :- random_member(X, [only]).
test(randseq, all(X == [[1, 2, 3]])) :- randseq(3, 3, S), msort(S, X).
test(random, all(X == [3])) :- random(3, 4, X).
test(current_op, all(X == [400-yfx])) :- current_op(P, T, mod), X = P-T.
test(apply, all(X == [3])) :- apply(atom_length, [abc, X]).
test(ignore) :- ignore(fail).
test(sub_term, all(X == [f(a, g(b)), a, g(b), b])) :- sub_term(X, f(a, g(b))).
test(mapargs, all(X == [f(2, 3)])) :- mapargs(succ, f(1, 2), X).
test(term_hash, all(X == [same])) :- term_hash(f(a), A), term_hash(f(a), A), X = same.

:- end_tests(terms).
