between(X, Y, X) :- X < Y.
between(X, Y, Z) :- X < Y, T is X+1, between(T, Y, Z).

move([A, B], [A, Fewer]) :- between(0, B, Fewer).
move([A, B], [Fewer, B]) :- between(0, A, Fewer).

gagne([0, 0]).
gagne(Pos) :- move(Pos, Next), move(Next, Later), gagne(Later).

double(X, Y) :- Y is 2*X.

first(X) :- member(X, [a, b]), !.

count(0) :- !.
count(N) :- M is N-1, count(M).

:- table path/2.

path(X, Z) :- path(X, Y), edge(Y, Z).
path(X, Y) :- edge(X, Y).

edge(a, a).

above(Least, X) :- ( X = 1 ; X = 2 ), X > Least.
