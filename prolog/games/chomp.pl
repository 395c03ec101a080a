/*  Chomp. A move eats one square of a bar of chocolate, with all those above it and to its right.
    The bottom left square is poisoned, and whoever eats it has lost.

    A position lists the lengths of the rows, from the top one down.

        ?- gagne(6,7).
        ?- genere(6, 7, Tablette), coup_gagnant(Tablette, Suivante).
        ?- comparaison.
        ?- play.
*/

:- module(chomp,
          [ genere/3, move/2, all_zero/1, gagne/1, gagne/2, gagne_brut/1, gagne_natif/1,
            coup_gagnant/2, dessine/3, comparaison/0, play/0
          ]).

:- use_module(library(games)).

%!  genere(+Lignes, +Colonnes, -Tablette) is det.
%   Tablette is a whole bar of that size.
genere(Lignes, Colonnes, Tablette) :-
    findall(Colonnes, between(1, Lignes, _), Tablette).

%!  all_zero(+Pos) is semidet.
%   Nothing is left: the opponent has eaten the poison.
all_zero([]).
all_zero([0|Lignes]) :-
    all_zero(Lignes).

%!  move(+Pos, -Suivante) is nondet.
%   One bite shortens a row to Reste squares, and leaves no longer row above it.
move(Pos, Suivante) :-
    append(Dessus, [Longueur|Dessous], Pos),
    Max is Longueur-1,
    between(0, Max, Reste),
    rogne(Dessus, Reste, [Reste|Dessous], Suivante).

rogne([], _, Dessous, Dessous).
rogne([Longueur|Dessus], Reste, Dessous, [Rognee|Suivante]) :-
    Rognee is min(Longueur, Reste),
    rogne(Dessus, Reste, Dessous, Suivante).

%!  gagne(+Pos) is nondet.
%   A position wins if some move leads to one that does not. Each win is kept as a fact.
:- dynamic gagne/1.

gagne(Pos) :-
    all_zero(Pos).
gagne(Pos) :-
    move(Pos, Suivante),
    \+ gagne(Suivante),
    asserta(gagne(Pos)).

%!  gagne(+Lignes, +Colonnes) is semidet.
%   The first player wins on a bar of that size.
gagne(Lignes, Colonnes) :-
    genere(Lignes, Colonnes, Tablette),
    once(gagne(Tablette)).

%!  gagne_brut(+Pos) is nondet.
%   The same search with no facts kept.
gagne_brut(Pos) :-
    all_zero(Pos).
gagne_brut(Pos) :-
    move(Pos, Suivante),
    \+ gagne_brut(Suivante).

%!  gagne_natif(+Pos) is semidet.
%   The native search. Chomp is a misère game: the player who cannot move has won.
gagne_natif(Pos) :-
    wins(move, Pos, [misere(true)]).

%!  coup_gagnant(+Pos, -Suivante) is nondet.
%   Suivante is a move that leaves the opponent lost.
coup_gagnant(Pos, Suivante) :-
    winning_move(move, Pos, Suivante, [misere(true)]).

%!  comparaison is det.
%   Times the three versions on a bar of 4 by 5.
comparaison :-
    genere(4, 5, Tablette),
    timings([gagne_brut(Tablette), gagne(Tablette), gagne_natif(Tablette)]).

%!  dessine(+Lignes, +Colonnes, +Fichier) is det.
%   Draws the won and lost positions of a small bar, as an SVG or DOT file.
dessine(Lignes, Colonnes, Fichier) :-
    genere(Lignes, Colonnes, Tablette),
    draw_positions(move, Tablette, Fichier, [misere(true), label(carres(Colonnes))]).

carres(Colonnes, Pos, Texte) :-
    findall(Ligne,
            ( member(Longueur, Pos),
              Manges is Colonnes-Longueur,
              format(chars(Cases), "~*c~*c", [Longueur, 0'■, Manges, 0'·]),
              atomic_list_concat(Cases, ' ', Ligne)
            ),
            Lignes),
    atomic_list_concat(Lignes, '\n', Texte).

%!  play is det.
%   Plays on a bar of 4 by 7 against the machine.
play :-
    format("Type a row and a column, to eat that square and all above it and to its right.~n"),
    format("Whoever eats the poisoned square X loses.~n"),
    genere(4, 7, Tablette),
    play_game(move, Tablette, [misere(true), show(affiche), name(bouchee)]).

affiche(Pos) :-
    length(Pos, Bas),
    last(Pos, Largeur),
    write(' '),
    forall(between(1, Largeur, Colonne), format(" ~d", [Colonne])),
    nl,
    forall(nth1(Ligne, Pos, Longueur),
           (   write(Ligne),
               forall(between(1, Longueur, Colonne),
                      (   Ligne-Colonne == Bas-1
                      ->  write(' X')
                      ;   write(' #')
                      )),
               nl
           )).

% The square that was bitten is on the lowest row that changed.
bouchee(Pos, Suivante, Nom) :-
    findall(Ligne-Reste, ( nth1(Ligne, Suivante, Reste), \+ nth1(Ligne, Pos, Reste) ), Entamees),
    last(Entamees, Ligne-Reste),
    Colonne is Reste+1,
    format(atom(Nom), "~d ~d", [Ligne, Colonne]).
