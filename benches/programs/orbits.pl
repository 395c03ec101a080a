% Moves five bodies under gravity, with vectors as terms.

top :- answer(_).

answer(Place) :-
    findall(Body, (between(1, 5, N), body(N, Body)), Bodies),
    findall(X, (between(1, 10, _), steps(2500, Bodies, [body(_, v(X, _, _), _)|_])), [X|_]),
    Place is round(X*1000).

body(N, body(Mass, v(X, Y, 0.5), v(U, V, 0.0))) :-
    Mass is 1.0/N, X is N*cos(N), Y is N*sin(N), U is -sin(N)/2, V is cos(N)/2.

steps(0, Bodies, Bodies) :- !.
steps(N, Bodies0, Bodies) :- moved(Bodies0, Bodies0, Bodies1), M is N-1, steps(M, Bodies1, Bodies).

moved([], _, []).
moved([body(Mass, At, Speed0)|Bodies], All, [body(Mass, Next, Speed)|Moved]) :-
    pulled(All, At, Speed0, Speed),
    shifted(At, 0.001, Speed, Next),
    moved(Bodies, All, Moved).

pulled([], _, Speed, Speed).
pulled([body(Mass, Other, _)|Bodies], At, Speed0, Speed) :-
    shifted(Other, -1.0, At, Gap),
    Gap = v(X, Y, Z),
    Square is X*X+Y*Y+Z*Z+0.01,
    Pull is 0.001*Mass/(Square*sqrt(Square)),
    shifted(Speed0, Pull, Gap, Speed1),
    pulled(Bodies, At, Speed1, Speed).

shifted(v(A, B, C), K, v(D, E, F), v(X, Y, Z)) :- X is A+K*D, Y is B+K*E, Z is C+K*F.
