/*  The 16 matches, in rows of 1, 3, 5 and 7. The moves are those of Nim, but whoever takes the
    last match has lost. Each version of gagne/1 removes one waste from the one before.

        ?- gagne([1,3,5,7]).
        ?- next([1,0,5,7], Suivante).
        ?- comparaison.
        ?- play.
*/

:- module(allumettes,
          [ move/2, gagne1/1, gagne2/1, gagne3/1, gagne/1, gagne_natif/1, next/2,
            comparaison/0, play/0
          ]).

:- use_module(library(games)).
:- use_module(nim, [move/2, affiche_tas/1, prise/3]).

%!  gagne1(+Pos) is nondet.
%   A position wins if one successor loses, and loses if all its successors win. When one of them
%   does not, Prolog backtracks through every other proof for the earlier ones.
gagne1([0,0,0,0]).
gagne1(Pos) :-
    move(Pos, Suivante),
    perd(gagne1, Suivante).

perd(Gagne, Pos) :-
    setof(Suivante, move(Pos, Suivante), Suivantes),
    maplist(Gagne, Suivantes).

%!  gagne2(+Pos) is semidet.
%   With a cut: one winning move is proof enough.
gagne2([0,0,0,0]).
gagne2(Pos) :-
    move(Pos, Suivante),
    perd(gagne2, Suivante),
    !.

%!  gagne3(+Pos) is nondet.
%   With negation: to lose is not to win, so no list of successors is built.
gagne3([0,0,0,0]).
gagne3(Pos) :-
    move(Pos, Suivante),
    \+ gagne3(Suivante).

%!  gagne(+Pos) is nondet.
%   With learning: each win becomes a fact, and is never searched again.
:- dynamic gagne/1.

gagne([0,0,0,0]).
gagne(Pos) :-
    move(Pos, Suivante),
    \+ gagne(Suivante),
    asserta(gagne(Pos)).

%!  gagne_natif(+Pos) is semidet.
%   The native search, which remembers losses as well as wins.
gagne_natif(Pos) :-
    wins(move, Pos, [misere(true)]).

%!  next(+Pos, -Suivante) is semidet.
%   Suivante is a winning move, or else any move, in the hope of a mistake.
next(Pos, Suivante) :-
    (   move(Pos, Coup),
        \+ gagne(Coup)
    ->  Suivante = Coup
    ;   once(move(Pos, Suivante))
    ).

%!  comparaison is det.
%   Times the five versions.
comparaison :-
    Pos = [1,2,4,5],
    timings([gagne1(Pos), gagne2(Pos), gagne3(Pos), gagne(Pos), gagne_natif(Pos)]).

%!  play is det.
%   Plays against the machine. The first player is lost, so try `swap`.
play :-
    format("Type a row, then how many matches to take. Whoever takes the last one loses.~n"),
    play_game(move, [1,3,5,7], [misere(true), show(affiche_tas), name(prise)]).
