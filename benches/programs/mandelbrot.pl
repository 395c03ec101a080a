% Counts the points of a grid that stay in the Mandelbrot set.

top :- answer(_).

answer(Count) :-
    findall(x, (between(0, 299, I), between(0, 299, J), inside(I, J)), Points),
    length(Points, Count).

inside(I, J) :-
    Re is I/120.0-2.0,
    Im is J/120.0-1.25,
    bounded(80, 0.0, 0.0, Re, Im).

bounded(0, _, _, _, _) :- !.
bounded(N, X, Y, Re, Im) :-
    X*X+Y*Y =< 4.0,
    X1 is X*X-Y*Y+Re,
    Y1 is 2.0*X*Y+Im,
    M is N-1,
    bounded(M, X1, Y1, Re, Im).
