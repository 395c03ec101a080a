:- table left/2, right/2, double/2, even/1, odd/1, fib/2, sums//1, guarded/1, risky/1, collects/1, first/1.
:- table cheapest(_, _, min), route(_, _, lattice(shorter/3)), dearest(_, max).

edge(a, b, 1).
edge(b, c, 2).
edge(c, a, 4).
edge(a, c, 5).
edge(c, d, 1).

left(X, Z) :- left(X, Y), edge(Y, Z, _).
left(X, Y) :- edge(X, Y, _).

right(X, Z) :- edge(X, Y, _), right(Y, Z).
right(X, Y) :- edge(X, Y, _).

double(X, Z) :- double(X, Y), double(Y, Z).
double(X, Y) :- edge(X, Y, _).

even(0).
even(N) :- odd(M), M < 9, N is M+1.
odd(N) :- even(M), N is M+1.

fib(0, 0).
fib(1, 1).
fib(N, F) :- N > 1, A is N-1, B is N-2, fib(A, X), fib(B, Y), F is X+Y.

sums(S) --> sums(A), [+], [B], { S is A+B }.
sums(N) --> [N], { number(N) }.

cheapest(X, Y, Cost) :- edge(X, Y, Cost).
cheapest(X, Z, Cost) :- cheapest(X, Y, First), edge(Y, Z, Last), Cost is First+Last.

route(X, Y, [X, Y]) :- edge(X, Y, _).
route(X, Z, [X|Route]) :- edge(X, Y, _), route(Y, Z, Route).

shorter(A, B, Best) :- length(A, M), length(B, N), ( N < M -> Best = B ; Best = A ).

dearest(X, Cost) :- edge(X, _, Cost).

guarded(2).
guarded(N) :- catch(( guarded(M), N is 2//M-1 ), error(evaluation_error(_), _), N = 7).

:- dynamic armed/0.

risky(1).
risky(N) :- risky(M), M < 3, N is M+1, ( armed -> throw(boom) ; true ).

collects(N) :- findall(M, collects(M), Ms), length(Ms, N).

first(0).
first(N) :- first(M), M < 3, member(N, [1, 5]), !.

:- begin_tests(tabling).

test(every_recursion_finds_the_closure, [forall(member(Path, [left, right, double]))]) :-
    findall(X-Y, call(Path, X, Y), Pairs),
    msort(Pairs, Sorted),
    findall(X-Y, ( member(X, [a, b, c]), member(Y, [a, b, c, d]) ), Sorted).
test(bound_call, set(Y == [a, b, c, d])) :- right(b, Y).
test(no_answer, fail) :- left(d, _).
test(mutual, set(N == [1, 3, 5, 7, 9])) :- odd(N).
test(deep) :- fib(20000, F), F mod 1000 =:= 125.
test(grammar, all(S == [6])) :- phrase(sums(S), [1, +, 2, +, 3]).
test(min, set(Y-C == [a-7, b-1, c-3, d-4])) :- cheapest(a, Y, C).
test(max, C == 5) :- dearest(a, C).
test(lattice, R == [a, c, d]) :- route(a, d, R).
test(catch_around_a_consumer, set(N == [-3, -1, 0, 2, 7])) :- guarded(N).
test(cut_in_a_consumer, set(N == [0, 1])) :- first(N).
test(exception_abandons_the_table, Ns == [1, 2, 3]) :-
    assertz(user:armed),
    catch(risky(_), boom, true),
    retract(user:armed),
    setof(N, risky(N), Ns).
test(findall_over_its_own_table, error(permission_error(collect, incomplete_table, _))) :- collects(_).
test(abolished_while_enumerating, Count == 4) :-
    aggregate_all(count, ( left(a, _), abolish_all_tables, garbage_collect ), Count).
test(unknown_mode, error(domain_error(tabled_mode, best))) :- table(nothing(_, best)).

:- end_tests(tabling).
