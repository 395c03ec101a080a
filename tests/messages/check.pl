:- dynamic seen/1.
:- initialization(mian).

main :- maplist(double, [1], _), assertz(later(1)), later(_), seen(_).
double(X, Y, Z) :- Z is X*Y.

gagne(Pos) :- Next is Pos-Taken, between(1, 3, Taken), \+ gagne(Next), asserta(gagne(Pos)).

greeting --> [hello], nmae.
name --> [world].

note(Items) :- maplist([Item]>>assertz(noted(Item)), Items), noted(_).
twice(Items) :- maplist([Item]>>doubled(Item), Items, _), phrase(([a], sentense), Items), phrase(sentense, Items).
