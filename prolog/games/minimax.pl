/*  The two families of minimax. On a game tree the search goes to the end of the game, and a leaf
    is simply won or lost. On a search tree it stops at a given depth, where a heuristic guesses.

        ?- minimax(max, [0,0,2,2], Valeur).
        ?- depart(Pos), minmax(max, 2, Pos, Valeur).
        ?- partie(2, Positions).
        ?- dessine([0,0,2,2], 'minimax.svg').
        ?- comparaison.
*/

:- module(minimax,
          [ minimax/3, minimax_natif/3, depart/1, minmax/4, minmax_natif/4, partie/2, dessine/2,
            comparaison/0
          ]).

:- use_module(library(games)).
:- use_module(nim, [move/2]).
:- use_module(morpion, [depart/1, move/3, finale/1, h/2]).

swap(max, min).
swap(min, max).

meilleure(max, Valeurs, Valeur) :- max_list(Valeurs, Valeur).
meilleure(min, Valeurs, Valeur) :- min_list(Valeurs, Valeur).

%!  minimax(+Joueur, +Pos, -Valeur) is det.
%   On the game tree of the matches, where taking the last one loses: 1 if max wins, 0 if min does.
minimax(Joueur, Pos, Valeur) :-
    (   setof(Fille, move(Pos, Fille), Filles)
    ->  swap(Joueur, Autre),
        maplist(minimax(Autre), Filles, Valeurs),
        meilleure(Joueur, Valeurs, Valeur)
    ;   once(heurist(Joueur-Pos, Valeur))
    ).

% No match is left, so the player to move has won.
heurist(max-_, 1).
heurist(min-_, 0).

%!  minimax_natif(+Joueur, +Pos, -Valeur) is det.
%   The same value from the native search. A leaf's value depends on whose turn it is, so the turn
%   is made part of the position.
minimax_natif(Joueur, Pos, Valeur) :-
    alphabeta(tour, heurist, Joueur-Pos, inf, _, Valeur, [player(Joueur)]).

tour(Joueur-Pos, Autre-Fille) :-
    swap(Joueur, Autre),
    move(Pos, Fille).

%!  minmax(+Joueur, +Profondeur, +Pos, -Valeur) is det.
%   On the search tree of the morpion, cut off after Profondeur moves.
minmax(Joueur, Profondeur, Pos, Valeur) :-
    (   ( Profondeur =:= 0 ; finale(Pos) )
    ->  h(Pos, Valeur)
    ;   setof(Fille, move(Pos, Joueur, Fille), Filles),
        swap(Joueur, Autre),
        Reste is Profondeur-1,
        maplist(minmax(Autre, Reste), Filles, Valeurs),
        meilleure(Joueur, Valeurs, Valeur)
    ).

%!  minmax_natif(+Joueur, +Profondeur, +Pos, -Valeur) is det.
%   The same value from the native search.
minmax_natif(Joueur, Profondeur, Pos, Valeur) :-
    alphabeta(move, h, Pos, Profondeur, _, Valeur,
              [players(max, min), player(Joueur), final(finale)]).

%!  partie(+Profondeur, -Positions) is det.
%   Positions is a game of morpion in which both players follow minmax/4 at that depth.
partie(Profondeur, Positions) :-
    depart(Pos),
    partie(max, Profondeur, Pos, Positions).

partie(Joueur, Profondeur, Pos, [Pos|Suite]) :-
    (   finale(Pos)
    ->  Suite = []
    ;   minmax(Joueur, Profondeur, Pos, Valeur),
        swap(Joueur, Autre),
        Reste is Profondeur-1,
        once(( move(Pos, Joueur, Fille), minmax(Autre, Reste, Fille, Valeur) )),
        partie(Autre, Profondeur, Fille, Suite)
    ).

%!  dessine(+Pos, +Fichier) is det.
%   Draws the game tree of the matches from Pos, as an SVG or DOT file.
dessine(Pos, Fichier) :-
    draw_minmax(tour, heurist, max-Pos, inf, Fichier, [label(tas)]).

tas(_-Pos, Texte) :-
    atomic_list_concat(Pos, ' ', Texte).

%!  comparaison is det.
%   Times each family against the native search.
comparaison :-
    timings([minimax(max, [1,2,3,4], _), minimax_natif(max, [1,2,3,4], _)]),
    depart(Pos),
    timings([minmax(max, 6, Pos, _), minmax_natif(max, 6, Pos, _)]).
