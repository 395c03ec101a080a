/*  Hex. The players take turns to fill a cell of a rhombus of hexagons. Rouge, who starts, must
    join the top to the bottom, and bleu the left to the right. There is no draw.

    A position is hex(Taille, Joueur, Siens, Autres). Joueur is to move. Siens and Autres are the
    stones of that player and of the opponent, as sets of bits: the cell in row L and column C,
    from 0, is bit L*(Taille+1)+C. The spare bit after each row keeps a chain from wrapping round.

        ?- depart(3, Pos), gagne(Pos).
        ?- depart(4, Pos), gagne_natif(Pos).
        ?- comparaison.
        ?- play.
*/

:- module(hex,
          [ depart/2, move/2, perdue/1, coup_utile/2, gagne/1, gagne_natif/1, h/2, affiche/1,
            comparaison/0, play/0
          ]).

:- use_module(library(games)).

%!  depart(+Taille, -Pos) is det.
%   Pos is an empty board, with rouge to move.
depart(Taille, hex(Taille, rouge, 0, 0)).

adversaire(rouge, bleu).
adversaire(bleu, rouge).

% The first row and the first column, as sets. Their product is the whole board.
bords(Taille, Haut, Gauche) :-
    Haut is (1 << Taille)-1,
    Gauche is ((1 << (Taille*(Taille+1)))-1) // ((1 << (Taille+1))-1).

% The two sides that a player must join.
rives(rouge, Taille, Haut, Bas) :-
    bords(Taille, Haut, _),
    Bas is Haut << ((Taille-1)*(Taille+1)).
rives(bleu, Taille, Gauche, Droite) :-
    bords(Taille, _, Gauche),
    Droite is Gauche << (Taille-1).

libres(hex(Taille, _, Siens, Autres), Libres) :-
    bords(Taille, Haut, Gauche),
    Libres is Haut*Gauche - Siens - Autres.

% Zone is the Rive, with each cell that touches a chain of Pions that starts on it.
portee(Taille, Pions, Rive, Zone) :-
    Chaine is Rive /\ Pions,
    Etendue is Rive \/ (Chaine << 1) \/ (Chaine >> 1)
                    \/ (Chaine << Taille) \/ (Chaine >> Taille)
                    \/ (Chaine << (Taille+1)) \/ (Chaine >> (Taille+1)),
    (   Etendue /\ Pions =:= Chaine
    ->  Zone = Etendue
    ;   portee(Taille, Pions, Etendue, Zone)
    ).

% The cells that are within reach of both of a player's sides.
ponts(Taille, Joueur, Pions, Ponts) :-
    rives(Joueur, Taille, Depart, Arrivee),
    portee(Taille, Pions, Depart, Zone1),
    portee(Taille, Pions, Arrivee, Zone2),
    Ponts is Zone1 /\ Zone2.

%!  perdue(+Pos) is semidet.
%   The player who has just moved has joined their sides.
perdue(hex(Taille, Joueur, _, Autres)) :-
    adversaire(Joueur, Adversaire),
    ponts(Taille, Adversaire, Autres, Ponts),
    Ponts /\ Autres =\= 0.

%!  move(+Pos, -Suivante) is nondet.
%   The player to move fills a free cell, unless the game is over.
move(Pos, Suivante) :-
    \+ perdue(Pos),
    libres(Pos, Libres),
    pose(Pos, Libres, Suivante).

% Fills one of Cases, from the centre outwards, as the strong moves are near it.
pose(hex(Taille, Joueur, Siens, Autres), Cases, hex(Taille, Adversaire, Autres, Nouveaux)) :-
    adversaire(Joueur, Adversaire),
    ordre(Taille, Ordre),
    member(Case, Ordre),
    Case /\ Cases =\= 0,
    Nouveaux is Siens \/ Case.

:- dynamic ordre_connu/2.

ordre(Taille, Ordre) :-
    (   ordre_connu(Taille, Ordre)
    ->  true
    ;   Max is Taille-1,
        setof(Ecart-Case,
              L^C^( between(0, Max, L),
                    between(0, Max, C),
                    Ecart is (2*L-Max)^2 + (2*C-Max)^2 + (2*L-Max)*(2*C-Max),
                    Case is 1 << (L*(Taille+1)+C)
                  ),
              Paires),
        pairs_values(Paires, Ordre),
        assertz(ordre_connu(Taille, Ordre))
    ).

%!  coup_utile(+Pos, -Suivante) is nondet.
%   The moves worth trying: one that wins at once, or else one that blocks such a move, or else any.
coup_utile(Pos, Suivante) :-
    Pos = hex(Taille, Joueur, Siens, Autres),
    adversaire(Joueur, Adversaire),
    ponts(Taille, Adversaire, Autres, Menaces),
    Menaces /\ Autres =:= 0,
    ponts(Taille, Joueur, Siens, Victoires),
    libres(Pos, Libres),
    (   Victoires /\ Libres =\= 0
    ->  once(pose(Pos, Victoires /\ Libres, Suivante))
    ;   Menaces /\ Libres =\= 0
    ->  once(pose(Pos, Menaces /\ Libres, Suivante))
    ;   pose(Pos, Libres, Suivante)
    ).

%!  gagne(+Pos) is nondet.
%   Brute force. The loser is the player left without a move, just as in an impartial game.
gagne(Pos) :-
    move(Pos, Suivante),
    \+ gagne(Suivante).

%!  gagne_natif(+Pos) is semidet.
%   The native search, on the moves worth trying.
gagne_natif(Pos) :-
    wins(coup_utile, Pos).

%!  h(+Pos, -Valeur) is det.
%   Valeur is how many stones bleu still needs, less those that rouge does; over 100 for a win.
h(Pos, Valeur) :-
    Pos = hex(Taille, Joueur, Siens, Autres),
    adversaire(Joueur, Adversaire),
    libres(Pos, Libres),
    manque(Taille, Joueur, Siens, Libres, Miens),
    manque(Taille, Adversaire, Autres, Libres, Leurs),
    (   Leurs =:= 0
    ->  Avance is -100-popcount(Libres)
    ;   Avance is Leurs-Miens
    ),
    (   Joueur == rouge
    ->  Valeur = Avance
    ;   Valeur is -Avance
    ).

manque(Taille, Joueur, Pions, Libres, Nombre) :-
    rives(Joueur, Taille, Depart, Arrivee),
    avance(Taille, Pions, Libres, Depart, Arrivee, 0, Nombre).

% Each step supposes a stone on every free cell within reach.
avance(Taille, Pions, Libres, Depart, Arrivee, Pas, Nombre) :-
    portee(Taille, Pions, Depart, Zone),
    Supposes is Pions \/ (Zone /\ Libres),
    (   ( Zone /\ Pions /\ Arrivee =\= 0 ; Supposes =:= Pions )
    ->  Nombre = Pas
    ;   Suivant is Pas+1,
        avance(Taille, Supposes, Libres, Zone, Arrivee, Suivant, Nombre)
    ).

%!  comparaison is det.
%   Times the two searches on 3 by 3.
comparaison :-
    depart(3, Pos),
    timings([gagne(Pos), gagne_natif(Pos)]).

%!  play is det.
%   Plays rouge on 5 by 5, against a machine that thinks for a second.
play :-
    format("Type a cell, such as c3. R joins the top to the bottom, and B the left to the right.~n"),
    depart(5, Pos),
    play_game(move, Pos, [eval(h), time(1), show(affiche), name(case)]).

case(hex(Taille, _, Avant, _), hex(_, _, _, Apres), Nom) :-
    Bit is msb(Apres-Avant),
    Lettre is 0'a + Bit mod (Taille+1),
    Ligne is Bit//(Taille+1)+1,
    format(atom(Nom), "~c~d", [Lettre, Ligne]).

%!  affiche(+Pos) is det.
%   Draws the board, each row half a cell to the right of the one above.
affiche(Pos) :-
    arg(1, Pos, Taille),
    forall(between(1, Taille, Colonne), ( Lettre is 0'a+Colonne-1, format("   ~c", [Lettre]) )),
    nl,
    forall(between(1, Taille, Ligne),
           (   tab(2*Ligne-2),
               write(Ligne),
               forall(between(1, Taille, Colonne),
                      (   Case is 1 << ((Ligne-1)*(Taille+1)+Colonne-1),
                          pion(Pos, Case, Pion),
                          format("   ~w", [Pion])
                      )),
               nl
           )).

pion(hex(_, Joueur, Siens, Autres), Case, Pion) :-
    memberchk(Joueur-Sien-Autre, [rouge-'R'-'B', bleu-'B'-'R']),
    (   Siens /\ Case =\= 0
    ->  Pion = Sien
    ;   Autres /\ Case =\= 0
    ->  Pion = Autre
    ;   Pion = '.'
    ).
