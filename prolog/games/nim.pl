/*  Nim. A position is a list of heaps, a move takes any number of matches from one heap, and the
    player who cannot move has lost.

        ?- gagne([1,3,5,7]).
        ?- joue([3,4,5], Suivante).
        ?- grundy(move, [3,4,5], N), somme_nim([3,4,5], N).
        ?- comparaison.
        ?- play.
*/

:- module(nim,
          [ move/2, gagne/1, somme_nim/2, gagne_malin/1, gagne_natif/1, joue/2,
            affiche_tas/1, prise/3, comparaison/0, play/0
          ]).

:- use_module(library(games)).

%!  move(+Pos, -Suivante) is nondet.
%   One move leads from Pos to Suivante.
move([Tas|Autres], [Reste|Autres]) :-
    Max is Tas-1,
    between(0, Max, Reste).
move([Tas|Autres], [Tas|Suivants]) :-
    move(Autres, Suivants).

%!  gagne(+Pos) is nondet.
%   Brute force: a position wins if some move leads to one that does not.
gagne(Pos) :-
    move(Pos, Suivante),
    \+ gagne(Suivante).

%!  somme_nim(+Pos, -Somme) is det.
%   Somme adds the heaps in binary, without carries.
somme_nim([], 0).
somme_nim([Tas|Autres], Somme) :-
    somme_nim(Autres, Partielle),
    Somme is Tas xor Partielle.

%!  gagne_malin(+Pos) is semidet.
%   Bouton's theorem: a position wins unless its Nim sum is zero.
gagne_malin(Pos) :-
    somme_nim(Pos, Somme),
    Somme > 0.

%!  gagne_natif(+Pos) is semidet.
%   The native search. The order of the heaps does not matter, so it solves them sorted.
gagne_natif(Pos) :-
    wins(move, Pos, [symmetry(msort)]).

%!  joue(+Pos, -Suivante) is nondet.
%   Suivante is a winning move: it cancels the Nim sum, with no search.
joue(Pos, Suivante) :-
    somme_nim(Pos, Somme),
    select(Tas, Pos, Reste, Suivante),
    Reste is Tas xor Somme,
    Reste < Tas.

%!  comparaison is det.
%   Times the three versions.
comparaison :-
    timings([gagne([2,4,5,7]), gagne_natif([2,4,5,7]), gagne_malin([2,4,5,7])]).

%!  play is det.
%   Plays from three heaps against the machine.
play :-
    format("Type a row, then how many matches to take. Whoever takes the last one wins.~n"),
    play_game(move, [3,5,7], [show(affiche_tas), name(prise)]).

%!  affiche_tas(+Pos) is det.
%   Draws each heap as a numbered row of matches.
affiche_tas(Pos) :-
    forall(nth1(Ligne, Pos, Tas),
           (   format("~d:", [Ligne]),
               forall(between(1, Tas, _), write(' |')),
               nl
           )).

%!  prise(+Pos, +Suivante, -Nom) is semidet.
%   Nom gives the row that a move takes from, and how many matches it takes.
prise(Pos, Suivante, Nom) :-
    nth1(Ligne, Pos, Tas),
    nth1(Ligne, Suivante, Reste),
    Prise is Tas-Reste,
    Prise > 0,
    !,
    format(atom(Nom), "~d ~d", [Ligne, Prise]).
