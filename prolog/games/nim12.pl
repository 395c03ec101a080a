/*  Misère Nim with 12 matches. A move takes 1, 2 or 3, and whoever takes the last one has lost.
    Eve starts against Adam, and her strategy comes from the attractor of the game's arena.

        ?- strategie(12, Strategie).
        ?- dessine(12, 'nim12.svg').
        ?- comparaison.
        ?- play.
*/

:- module(nim12,
          [ move/2, gagne/1, arene/4, attracteur/4, attracteur_natif/4, strategie/2, dessine/2,
            comparaison/0, play/0
          ]).

:- use_module(library(games)).

%!  move(+Pos, -Suivante) is nondet.
%   One move leads from Pos to Suivante. Nobody takes the last match by choice, so the game is over
%   when one is left, and lost by the player to move.
move(Pos, Suivante) :-
    between(1, 3, Prise),
    Suivante is Pos-Prise,
    Suivante >= 1.

%!  gagne(+Pos) is nondet.
%   Brute force: a position wins if some move leads to one that does not.
gagne(Pos) :-
    move(Pos, Suivante),
    \+ gagne(Suivante).

%!  arene(+Allumettes, -Arcs, -Eve, -Victoire) is det.
%   The arena has the vertices eve(N) and adam(N), and Eve's aim is to leave Adam one match.
arene(Allumettes, Arcs, Eve, [adam(1)]) :-
    game_arena(move, Allumettes, Arcs, Eve).

%!  attracteur(+Arcs, +Eve, +Victoire, -Rangs) is det.
%   Rangs has Sommet-Rang, in standard order, for each vertex from which Eve can force Victoire.
%   This follows the definition: add the vertices of each rank in turn, until there is none.
attracteur(Arcs, Eve, Victoire, Rangs) :-
    findall(Sommet, ( member(A-B, Arcs), member(Sommet, [A, B]) ), Tous),
    sort(Tous, Sommets),
    sort(Victoire, Depart),
    couches(Depart, 0, [], arene(Sommets, Arcs, Eve), Trouves),
    sort(Trouves, Rangs).

couches(Couche, Rang, Anciens, Arene, Rangs) :-
    (   Couche == [],
        Rang > 0
    ->  Rangs = []
    ;   findall(Sommet-Rang, member(Sommet, Couche), Rangs, Suite),
        ord_union(Anciens, Couche, Attires),
        Arene = arene(Sommets, _, _),
        ord_subtract(Sommets, Attires, Restants),
        include(attire(Arene, Attires), Restants, Suivante),
        RangSuivant is Rang+1,
        couches(Suivante, RangSuivant, Attires, Arene, Suite)
    ).

% Eve needs one edge into the set; Adam must have no edge out of it.
attire(arene(_, Arcs, Eve), Attires, Sommet) :-
    (   memberchk(Sommet, Eve)
    ->  once(( member(Sommet-Cible, Arcs), ord_memberchk(Cible, Attires) ))
    ;   forall(member(Sommet-Cible, Arcs), ord_memberchk(Cible, Attires))
    ).

%!  attracteur_natif(+Arcs, +Eve, +Victoire, -Rangs) is det.
%   The same ranks from the native search, which crosses each edge once.
attracteur_natif(Arcs, Eve, Victoire, Rangs) :-
    attractor(Arcs, Eve, Victoire, Trouves, _),
    sort(Trouves, Rangs).

%!  strategie(+Allumettes, -Strategie) is det.
%   Strategie has N-M where Eve wins by going from N matches to M, largest first.
strategie(Allumettes, Strategie) :-
    arene(Allumettes, Arcs, Eve, Victoire),
    attractor(Arcs, Eve, Victoire, _, Coups),
    findall(N-M, member(eve(N)-adam(M), Coups), Paires),
    sort(0, @>=, Paires, Strategie).

%!  dessine(+Allumettes, +Fichier) is det.
%   Draws the arena with Eve's strategy, as an SVG or DOT file.
dessine(Allumettes, Fichier) :-
    arene(Allumettes, Arcs, Eve, Victoire),
    draw_arena(Arcs, Eve, Victoire, Fichier, [label(arg(1))]).

%!  comparaison is det.
%   Times the two attractors on 150 matches.
comparaison :-
    timings([rangs(attracteur, 150, _), rangs(attracteur_natif, 150, _)]).

rangs(Methode, Allumettes, Rangs) :-
    arene(Allumettes, Arcs, Eve, Victoire),
    call(Methode, Arcs, Eve, Victoire, Rangs).

%!  play is det.
%   Plays from 12 matches against the machine.
play :-
    format("Take 1, 2 or 3 matches. Whoever is left with the last one loses.~n"),
    play_game(move, 12, [show(affiche), name(prise)]).

affiche(Pos) :-
    forall(between(1, Pos, _), write('| ')),
    format("(~d)~n", [Pos]).

prise(Pos, Suivante, Prise) :-
    Prise is Pos-Suivante.
