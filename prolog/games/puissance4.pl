/*  Puissance 4, or Connect Four, on a board of any size.

    A position is p4(Colonnes, Lignes, Joueur, Siens, Autres, Score). Joueur is to move. Siens and
    Autres are the discs of that player and of the opponent, as sets of bits: the cell in column C
    and row L, from 0, is bit C*(Lignes+1)+L. The spare bit atop each column keeps a line from
    wrapping round. Score is the weight of max's discs less that of min's.

        ?- table_des_poids(7, 6, Table).
        ?- depart(7, 6, Pos), meilleur_coup(Pos, 10, Colonne, Valeur).
        ?- resultat(5, 4, Resultat).
        ?- comparaison.
        ?- play.
*/

:- module(puissance4,
          [ depart/3, move/2, joue/3, finale/1, h/2, table_des_poids/3, minimax/3, minimax_natif/3,
            meilleur_coup/4, resultat/3, affiche/1, comparaison/0, play/0
          ]).

:- use_module(library(games)).

%!  depart(+Colonnes, +Lignes, -Pos) is det.
%   Pos is an empty board, with max to move.
depart(Colonnes, Lignes, p4(Colonnes, Lignes, max, 0, 0, 0)).

% The opponent, and the sign of the player's gains.
joueur(max, min, 1).
joueur(min, max, -1).

%!  move(+Pos, -Suivante) is nondet.
%   A disc drops in one column. The middle ones come first, as good moves early make for pruning.
move(Pos, Suivante) :-
    Pos = p4(Colonnes, _, _, _, _, _),
    between(1, Colonnes, Rang),
    Colonne is Colonnes//2 + 1 + (Rang//2)*(Rang mod 2*2-1),
    joue(Pos, Colonne, Suivante).

%!  joue(+Pos, +Colonne, -Suivante) is semidet.
%   A disc drops in Colonne, counted from 1; fails if it is full.
joue(p4(Colonnes, Lignes, Joueur, Siens, Autres, Score0), Colonne,
     p4(Colonnes, Lignes, Adversaire, Autres, Nouveaux, Score)) :-
    C is Colonne-1,
    Bas is C*(Lignes+1),
    L is popcount(((Siens \/ Autres) >> Bas) /\ ((1 << Lignes)-1)),
    L < Lignes,
    Nouveaux is Siens \/ (1 << (Bas+L)),
    joueur(Joueur, Adversaire, Signe),
    poids(Colonnes, Lignes, C, L, Poids),
    Score is Score0+Signe*Poids.

% The weight of a cell is the number of lines of four that go through it. In each direction that
% depends on how many cells, up to three, lie on either side.
poids(Colonnes, Lignes, C, L, Poids) :-
    Gauche is min(3, C),
    Droite is min(3, Colonnes-1-C),
    Bas is min(3, L),
    Haut is min(3, Lignes-1-L),
    Poids is max(0, Gauche+Droite-2)
           + max(0, Bas+Haut-2)
           + max(0, min(Gauche, Bas)+min(Droite, Haut)-2)
           + max(0, min(Gauche, Haut)+min(Droite, Bas)-2).

%!  table_des_poids(+Colonnes, +Lignes, -Table) is det.
%   Table has the weights of the cells, row by row. On 7 by 6 they run from 3 to 13.
table_des_poids(Colonnes, Lignes, Table) :-
    findall(Rangee,
            ( between(1, Lignes, Ligne),
              findall(Poids,
                      ( between(1, Colonnes, Colonne),
                        C is Colonne-1,
                        L is Lignes-Ligne,
                        poids(Colonnes, Lignes, C, L, Poids)
                      ),
                      Rangee)
            ),
            Table).

% The player who has just moved has four in a line: up, across, or along a diagonal.
perdue(p4(_, Lignes, _, _, Pions, _)) :-
    (   quatre(Pions, 1)
    ->  true
    ;   quatre(Pions, Lignes)
    ->  true
    ;   Travers is Lignes+1,
        quatre(Pions, Travers)
    ->  true
    ;   Diagonale is Lignes+2,
        quatre(Pions, Diagonale)
    ).

quatre(Pions, Pas) :-
    Paires is Pions /\ (Pions >> Pas),
    Paires /\ (Paires >> (2*Pas)) =\= 0.

cases_libres(p4(Colonnes, Lignes, _, Siens, Autres, _), Libres) :-
    Libres is Colonnes*Lignes-popcount(Siens \/ Autres).

%!  finale(+Pos) is semidet.
%   The game is won, or the board is full.
finale(Pos) :-
    (   perdue(Pos)
    ->  true
    ;   cases_libres(Pos, 0)
    ).

%!  h(+Pos, -Valeur) is det.
%   Valeur is the score by weights, or over 1000 either way for a win: the sooner, the more.
h(Pos, Valeur) :-
    Pos = p4(_, _, Joueur, _, _, Score),
    cases_libres(Pos, Libres),
    (   perdue(Pos)
    ->  joueur(Joueur, _, Signe),
        Valeur is -Signe*(1000+Libres)
    ;   Libres =:= 0
    ->  Valeur = 0
    ;   Valeur = Score
    ).

%!  minimax(+Pos, +Profondeur, -Valeur) is det.
%   Valeur is the minimax value of Pos, by the plain search.
minimax(Pos, Profondeur, Valeur) :-
    (   ( Profondeur =:= 0 ; finale(Pos) )
    ->  h(Pos, Valeur)
    ;   Reste is Profondeur-1,
        findall(V, ( move(Pos, Suivante), minimax(Suivante, Reste, V) ), Valeurs),
        (   arg(3, Pos, max)
        ->  max_list(Valeurs, Valeur)
        ;   min_list(Valeurs, Valeur)
        )
    ).

%!  minimax_natif(+Pos, +Profondeur, -Valeur) is det.
%   The same value from the native search.
minimax_natif(Pos, Profondeur, Valeur) :-
    cherche(Pos, Profondeur, _, Valeur).

cherche(Pos, Profondeur, Suivante, Valeur) :-
    arg(3, Pos, Joueur),
    alphabeta(move, h, Pos, Profondeur, Suivante, Valeur, [player(Joueur), final(finale)]).

%!  meilleur_coup(+Pos, +Profondeur, -Colonne, -Valeur) is semidet.
%   Colonne is the best move when looking Profondeur moves ahead; fails if the game is over.
meilleur_coup(Pos, Profondeur, Colonne, Valeur) :-
    cherche(Pos, Profondeur, Suivante, Valeur),
    colonne(Pos, Suivante, Colonne).

colonne(p4(_, Lignes, _, Avant, _, _), p4(_, _, _, _, Apres, _), Colonne) :-
    Colonne is msb(Apres-Avant)//(Lignes+1)+1.

%!  resultat(+Colonnes, +Lignes, -Resultat) is det.
%   With best play on a small board, Resultat is `max`, `min` or `nul`.
resultat(Colonnes, Lignes, Resultat) :-
    depart(Colonnes, Lignes, Pos),
    cherche(Pos, inf, _, Valeur),
    Signe is sign(Valeur),
    (   joueur(Gagnant, _, Signe)
    ->  Resultat = Gagnant
    ;   Resultat = nul
    ).

%!  comparaison is det.
%   Times the two searches at depth 7.
comparaison :-
    depart(7, 6, Pos),
    timings([minimax(Pos, 7, _), minimax_natif(Pos, 7, _)]).

%!  play is det.
%   Plays against a machine that looks up to ten moves ahead.
play :-
    format("Type a column to drop an X in it. Four in a line win.~n"),
    depart(7, 6, Pos),
    play_game(move, Pos, [eval(h), final(finale), depth(10), time(2), show(affiche), name(colonne)]).

%!  affiche(+Pos) is det.
%   Draws the board, with X for max and O for min.
affiche(Pos) :-
    Pos = p4(Colonnes, Lignes, _, _, _, _),
    forall(between(1, Lignes, Ligne),
           (   write('|'),
               forall(between(1, Colonnes, Colonne),
                      (   Bit is (Colonne-1)*(Lignes+1)+Lignes-Ligne,
                          pion(Pos, Bit, Pion),
                          format(" ~w", [Pion])
                      )),
               format(" |~n")
           )),
    write(' '),
    forall(between(1, Colonnes, Colonne), format(" ~d", [Colonne])),
    nl.

pion(p4(_, _, Joueur, Siens, Autres, _), Bit, Pion) :-
    memberchk(Joueur-Sien-Autre, [max-'X'-'O', min-'O'-'X']),
    (   (Siens >> Bit) /\ 1 =:= 1
    ->  Pion = Sien
    ;   (Autres >> Bit) /\ 1 =:= 1
    ->  Pion = Autre
    ;   Pion = '.'
    ).
