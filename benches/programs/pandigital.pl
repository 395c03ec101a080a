% Generates permutations of the digits, and tests for A/BC + D/EF + G/HI = 1.

top :- answer(_).

answer(Solutions) :-
    findall(Digits, (between(1, 3, _), arranged([1, 2, 3, 4, 5, 6, 7, 8, 9], Digits), sums_to_one(Digits)), All),
    sort(All, Solutions).

arranged([], []).
arranged([X|Xs], [Y|Ys]) :- taken(Y, [X|Xs], Rest), arranged(Rest, Ys).

taken(X, [X|Xs], Xs).
taken(X, [Y|Ys], [Y|Zs]) :- taken(X, Ys, Zs).

sums_to_one([A, B, C, D, E, F, G, H, I]) :-
    P is 10*B+C, Q is 10*E+F, R is 10*H+I,
    A*Q*R+D*P*R+G*P*Q =:= P*Q*R.
