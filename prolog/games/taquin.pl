/*  The taquin, or sliding puzzle, on 3 by 3 and on 4 by 4. A state is a list of rows, and a move
    takes the hole, `vide`, up, down, left or right.

        ?- main.
        ?- resout([[e,f,g], [d,vide,h], [c,b,a]], Actions).
        ?- exemple_4x4(Etat), resout_natif(Etat, Actions).
        ?- comparaison.
*/

:- module(taquin,
          [ initial_state/1, exemple_4x4/1, final_state/1, rule/4, heuristique1/2, heuristique2/2,
            resout/2, resout_natif/2, write_state/1, main/0, comparaison/0
          ]).

:- use_module(library(games)).
:- use_module(aetoile).

initial_state([[b,h,c], [a,f,d], [g,vide,e]]).

%!  exemple_4x4(-Etat) is det.
%   Etat is 40 moves from its goal.
exemple_4x4([[9,3,1,4], [15,vide,7,11], [10,5,12,8], [2,13,6,14]]).

final_state([[a,b,c], [h,vide,d], [g,f,e]]).
final_state([[1,2,3,4], [5,6,7,8], [9,10,11,12], [13,14,15,vide]]).

%!  rule(?Action, -Cout, +Etat, -Suivant) is nondet.
%   Moving the hole in the direction Action leads from Etat to Suivant, at a cost of 1.
rule(Action, 1, Etat, Suivant) :-
    glisse(Etat, Action, Suivant).

glisse([Ligne|Lignes], Action, Suivant) :-
    (   dans_la_ligne(Ligne, Action, Nouvelle),
        Suivant = [Nouvelle|Lignes]
    ;   Lignes = [Dessous|Autres],
        entre_deux_lignes(Ligne, Dessous, Action, Haut, Bas),
        Suivant = [Haut, Bas|Autres]
    ;   glisse(Lignes, Action, Nouvelles),
        Suivant = [Ligne|Nouvelles]
    ).

dans_la_ligne([A, B|Pieces], Action, Nouvelle) :-
    (   A == vide
    ->  Action = right,
        Nouvelle = [B, A|Pieces]
    ;   B == vide,
        Action = left,
        Nouvelle = [B, A|Pieces]
    ;   Nouvelle = [A|Suite],
        dans_la_ligne([B|Pieces], Action, Suite)
    ).

entre_deux_lignes([A|As], [B|Bs], Action, Haut, Bas) :-
    (   A == vide
    ->  Action = down,
        Haut-Bas = [B|As]-[A|Bs]
    ;   B == vide
    ->  Action = up,
        Haut-Bas = [B|As]-[A|Bs]
    ;   Haut-Bas = [A|Hs]-[B|Cs],
        entre_deux_lignes(As, Bs, Action, Hs, Cs)
    ).

% place(Piece, Ligne, Colonne) says where each piece belongs. It is worked out once, on loading.
:- dynamic place/3.

:- retractall(place(_, _, _)),
   forall(( final_state(Etat),
            nth1(Ligne, Etat, Pieces),
            nth1(Colonne, Pieces, Piece),
            Piece \== vide
          ),
          assertz(place(Piece, Ligne, Colonne))).

%!  heuristique1(+Etat, -H) is det.
%   H pieces are out of place. Each needs a move at least.
heuristique1(Etat, H) :-
    somme_des_ecarts(Etat, 1, 1, 0, H).

%!  heuristique2(+Etat, -H) is det.
%   H adds up the Manhattan distance of each piece from its place, which is a closer bound.
heuristique2(Etat, H) :-
    somme_des_ecarts(Etat, 1, 6, 0, H).

% No piece counts for more than Plafond.
somme_des_ecarts([], _, _, H, H).
somme_des_ecarts([Pieces|Lignes], Ligne, Plafond, H0, H) :-
    ecarts(Pieces, Ligne, 1, Plafond, H0, H1),
    Suivante is Ligne+1,
    somme_des_ecarts(Lignes, Suivante, Plafond, H1, H).

ecarts([], _, _, _, H, H).
ecarts([Piece|Pieces], Ligne, Colonne, Plafond, H0, H) :-
    (   place(Piece, L, C)
    ->  H1 is H0+min(Plafond, abs(Ligne-L)+abs(Colonne-C))
    ;   H1 = H0
    ),
    Suivante is Colonne+1,
    ecarts(Pieces, Ligne, Suivante, Plafond, H1, H).

%!  resout(+Etat, -Actions) is semidet.
%   Actions is a shortest solution, by A* in Prolog. Half of all boards have none.
resout(Etat, Actions) :-
    aetoile(rule, heuristique2, final_state, Etat, Chemin, _),
    pairs_keys(Chemin, Actions).

%!  resout_natif(+Etat, -Actions) is semidet.
%   Actions is a shortest solution, by the native A*.
resout_natif(Etat, Actions) :-
    astar(rule, heuristique2, final_state, Etat, Chemin, _),
    pairs_keys(Chemin, Actions).

%!  main is det.
%   Shows each step from initial_state/1 to the goal.
main :-
    initial_state(Depart),
    aetoile(rule, heuristique2, final_state, Depart, Chemin, _),
    write_state(Depart),
    forall(member(Action-Etat, Chemin),
           (   format("~n~w~n", [Action]),
               write_state(Etat)
           )).

%!  write_state(+Etat) is det.
%   Draws the board.
write_state(Etat) :-
    forall(member(Pieces, Etat),
           (   forall(member(Piece, Pieces),
                      (   Piece == vide
                      ->  write('  .')
                      ;   format("~|~t~w~3+", [Piece])
                      )),
               nl
           )).

%!  comparaison is det.
%   Times both searches with both heuristics, on a board that is 30 moves from the goal.
comparaison :-
    timings([ cout(aetoile, heuristique1, _), cout(aetoile, heuristique2, _),
              cout(astar, heuristique1, _), cout(astar, heuristique2, _)
            ]).

cout(Recherche, Heuristique, Cout) :-
    call(Recherche, rule, Heuristique, final_state, [[e,f,g], [d,vide,h], [c,b,a]], _, Cout).
