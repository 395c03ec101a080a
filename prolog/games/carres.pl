/*  Magic squares: the numbers from 1 to N*N, in rows and columns that all have the same sum.
    A square is the list of its numbers, row after row. The diagonals are free, which makes these
    squares semi-magic.

        ?- carre_magique(3, Carre).
        ?- aggregate_all(count, carre_naif(3, _), Nombre).
        ?- comparaison.
*/

:- module(carres,
          [ nombre_magique/2, carre_naif/2, carre_magique/2, carre_natif/2,
            ligne_possible/5, choix_ligne/3, comparaison/0
          ]).

:- use_module(library(games)).

%!  nombre_magique(+Taille, -Somme) is det.
%   Each row and column of a square of that size adds up to Somme.
nombre_magique(Taille, Somme) :-
    Somme is Taille*(Taille*Taille+1)//2.

genere(Taille, Nombres) :-
    Dernier is Taille*Taille,
    numlist(1, Dernier, Nombres).

%!  carre_naif(+Taille, -Carre) is nondet.
%   Generate and test: tries all (Taille*Taille)! orders of the numbers.
carre_naif(Taille, Carre) :-
    nombre_magique(Taille, Somme),
    genere(Taille, Nombres),
    permutation(Nombres, Carre),
    test_lignes(Carre, Taille, Somme),
    test_colonnes(Carre, Taille, Somme).

test_lignes([], _, _).
test_lignes([Nombre|Nombres], Taille, Somme) :-
    premiere_ligne(Taille, [Nombre|Nombres], Ligne, Reste),
    sum_list(Ligne, Somme),
    test_lignes(Reste, Taille, Somme).

premiere_ligne(Taille, Carre, Ligne, Reste) :-
    length(Ligne, Taille),
    append(Ligne, Reste, Carre).

test_colonnes(Carre, Taille, Somme) :-
    sommes_des_colonnes(Carre, Taille, Sommes),
    maplist(==(Somme), Sommes).

sommes_des_colonnes(Carre, Taille, Sommes) :-
    premiere_ligne(Taille, Carre, Ligne, Reste),
    (   Reste == []
    ->  Sommes = Ligne
    ;   sommes_des_colonnes(Reste, Taille, Partielles),
        maplist(plus, Ligne, Partielles, Sommes)
    ).

%!  carre_magique(+Taille, -Carre) is nondet.
%   Generates only squares whose rows are right, so that just the columns are left to test.
carre_magique(Taille, Carre) :-
    nombre_magique(Taille, Somme),
    genere(Taille, Nombres),
    choix_ligne(Nombres, Taille, Carre),
    test_colonnes(Carre, Taille, Somme).

%!  ligne_possible(+Taille, +Somme, +Nombres, -Ligne, -Reste) is nondet.
%   Ligne has Taille of the ascending Nombres, which add up to Somme, and Reste has the others.
ligne_possible(0, 0, Nombres, [], Nombres).
ligne_possible(Taille, Somme, [Nombre|Nombres], Ligne, Reste) :-
    Taille > 0,
    Nombre =< Somme,
    (   Ligne = [Nombre|Suite],
        Places is Taille-1,
        Manque is Somme-Nombre,
        ligne_possible(Places, Manque, Nombres, Suite, Reste)
    ;   Reste = [Nombre|Suite],
        ligne_possible(Taille, Somme, Nombres, Ligne, Suite)
    ).

%!  choix_ligne(+Nombres, +Taille, -Carre) is nondet.
%   Carre lays out Nombres in rows that each have the magic sum.
choix_ligne([], _, []).
choix_ligne([Nombre|Nombres], Taille, Carre) :-
    nombre_magique(Taille, Somme),
    ligne_possible(Taille, Somme, [Nombre|Nombres], Croissante, Reste),
    choix_ligne(Reste, Taille, Suite),
    permutation(Croissante, Ligne),
    append(Ligne, Suite, Carre).

%!  carre_natif(+Taille, -Carre) is semidet.
%   One square, as a path for the native search. A step adds a row, and a state holds the unused
%   numbers and the sums of the columns: two beginnings that agree on these are searched once.
carre_natif(Taille, Carre) :-
    nombre_magique(Taille, Somme),
    genere(Taille, Nombres),
    findall(0, between(1, Taille, _), Zeros),
    idastar(ajoute_ligne(Taille, Somme), sans_estimation, complet, Nombres-Zeros, Chemin, _),
    pairs_keys(Chemin, Lignes),
    append(Lignes, Carre).

ajoute_ligne(Taille, Somme, Ligne, 0, Nombres-Sommes0, Reste-Sommes) :-
    ligne_possible(Taille, Somme, Nombres, Croissante, Reste),
    permutation(Croissante, Ligne),
    maplist(plus, Ligne, Sommes0, Sommes),
    maplist(>=(Somme), Sommes).

sans_estimation(_, 0).

% No column is over the magic sum, so once all the numbers are placed none is under it.
complet([]-_).

%!  comparaison is det.
%   Times the three ways to find a square of size 3.
comparaison :-
    timings([existe(carre_naif, 3), existe(carre_magique, 3), existe(carre_natif, 3)]).

existe(Methode, Taille) :-
    call(Methode, Taille, _).
