choix_ligne(L, N, L) :- length(L, N).
choix_ligne(L, N, T) :- choix_ligne(L, N, T, 15).

fils(P, Fils) :- setof(member(_, P), Fils).

min(V, P, _, _, V, P).
selection(V, P) :- in(1, a, 2, b, V, P).

partie :- selection(_, _), nl.
tournoi :- partie, nl.

vide :- plateau_vide(_).

:- choix_ligne([], 1, _).
:- fils([a], _).
:- tournoi.
:- vide.
:- lenght([], _).
