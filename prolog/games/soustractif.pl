/*  The subtraction game. A position is a number, a move takes 1, 2 or 3 from it, and the player
    who cannot move has lost.

        ?- gagne(35).
        ?- joue(7, Suivante).
        ?- comparaison.
        ?- play.
*/

:- module(soustractif,
          [ move/2, joue/2, gagne/1, gagne_malin/1, gagne_memoire/1, gagne_natif/1,
            comparaison/0, play/0
          ]).

:- use_module(library(games)).

%!  move(+Pos, -Suivante) is nondet.
%   One move leads from Pos to Suivante.
move(Pos, Suivante) :-
    between(1, 3, Prise),
    Prise =< Pos,
    Suivante is Pos-Prise.

%!  gagne(+Pos) is nondet.
%   Brute force: a position wins if some move leads to one that does not.
gagne(Pos) :-
    move(Pos, Suivante),
    \+ gagne(Suivante).

%!  gagne_malin(+Pos) is semidet.
%   The closed form. Whatever is taken from a multiple of 4, the opponent can leave another.
gagne_malin(Pos) :-
    Pos mod 4 =\= 0.

%!  gagne_memoire(+Pos) is nondet.
%   Brute force that learns: each win becomes a fact, which is tried before the rule.
:- dynamic gagne_memoire/1.

gagne_memoire(Pos) :-
    move(Pos, Suivante),
    \+ gagne_memoire(Suivante),
    asserta(gagne_memoire(Pos)).

%!  gagne_natif(+Pos) is semidet.
%   The native search, which needs nothing but the rules.
gagne_natif(Pos) :-
    wins(move, Pos).

%!  joue(+Pos, -Suivante) is semidet.
%   Suivante is a winning move if there is one, and otherwise any move.
joue(Pos, Suivante) :-
    (   move(Pos, Coup),
        \+ gagne_malin(Coup)
    ->  Suivante = Coup
    ;   once(move(Pos, Suivante))
    ).

%!  comparaison is det.
%   Times the four versions.
comparaison :-
    timings([gagne(31), gagne_memoire(31), gagne_natif(31), gagne_malin(31)]).

%!  play is det.
%   Plays from 21 against the machine.
play :-
    format("Take 1, 2 or 3 counters. Whoever takes the last one wins.~n"),
    play_game(move, 21, [show(affiche), name(prise)]).

affiche(Pos) :-
    format("~*c (~d)~n", [Pos, 0'o, Pos]).

prise(Pos, Suivante, Prise) :-
    Prise is Pos-Suivante.
