:- set_prolog_flag(stack_limit, 8_000_000).

ancestor(X, Z) :- ancestor(X, Y), parent(Y, Z).
parent(ann, bob).

wins(Pos) :- loses(Pos), parent(_, _).
loses(Pos) :- \+ wins(Pos).

grow([]).
grow([X|Xs]) :- grow([X, X|Xs]).

:- ancestor(ann, _).
:- wins(1).
:- grow([a]).
