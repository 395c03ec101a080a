% Maps, filters and folds with closures.

top :- answer(_).

answer(Total) :-
    range(1, 1000, Numbers),
    rounds(1500, Numbers, 0, Total).

rounds(0, _, Total, Total) :- !.
rounds(N, Numbers, Total0, Total) :-
    map(Numbers, compose(times(N), add(7)), Scaled),
    keep(Scaled, multiple_of(3), Kept),
    fold(Kept, add, 0, Sum),
    Total1 is (Total0+Sum) mod 1000003,
    M is N-1,
    rounds(M, Numbers, Total1, Total).

range(N, N, [N]) :- !.
range(I, N, [I|Is]) :- J is I+1, range(J, N, Is).

map([], _, []).
map([X|Xs], F, [Y|Ys]) :- call(F, X, Y), map(Xs, F, Ys).

keep([], _, []).
keep([X|Xs], Test, Kept) :-
    ( call(Test, X) -> Kept = [X|Rest] ; Kept = Rest ),
    keep(Xs, Test, Rest).

fold([], _, Value, Value).
fold([X|Xs], F, Value0, Value) :- call(F, X, Value0, Value1), fold(Xs, F, Value1, Value).

compose(F, G, X, Z) :- call(F, X, Y), call(G, Y, Z).
add(A, B, C) :- C is A+B.
times(A, B, C) :- C is A*B.
multiple_of(D, N) :- N mod D =:= 0.
