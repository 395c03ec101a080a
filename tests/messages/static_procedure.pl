gagne(0).
gagne(N) :- M is N-1, \+ gagne(M), asserta(gagne(N)).

:- gagne(2).
