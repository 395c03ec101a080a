/*  The morpion, or tic-tac-toe, by minimax. The player max marks x, and min marks o.

    A position lists the nine cells, row after row, with `l` for a free one:    1 2 3
                                                                                4 5 6
        ?- depart(Pos), minimax(max, Pos, Valeur, Suivante, 9).                 7 8 9
        ?- battable(Niveau, Joueur, Cases).
        ?- comparaison.
        ?- jeu(2, min).
*/

:- module(morpion,
          [ depart/1, move/3, finale/1, finale/2, h/2, minimax/5, minimax_natif/5, canonique/2,
            battable/3, dessine/4, jeu/2, comparaison/0, play/0
          ]).

:- use_module(library(games)).

%!  depart(-Pos) is det.
%   Pos is the empty board.
depart([l,l,l, l,l,l, l,l,l]).

marque(max, x).
marque(min, o).

adversaire(max, min).
adversaire(min, max).

%!  move(+Pos, +Joueur, -Suivante) is nondet.
%   Joueur marks one free cell of Pos.
move(Pos, Joueur, Suivante) :-
    marque(Joueur, Marque),
    select(l, Pos, Marque, Suivante).

alignement([A,B,C, D,E,F, G,H,I], X, Y, Z) :-
    (   X-Y-Z = A-B-C  ;  X-Y-Z = D-E-F  ;  X-Y-Z = G-H-I
    ;   X-Y-Z = A-D-G  ;  X-Y-Z = B-E-H  ;  X-Y-Z = C-F-I
    ;   X-Y-Z = A-E-I  ;  X-Y-Z = C-E-G
    ).

%!  finale(+Pos, -Resultat) is semidet.
%   The game is over, and Resultat is `max`, `min` or `nul`.
finale(Pos, Resultat) :-
    (   marque(Joueur, Marque),
        alignement(Pos, Marque, Marque, Marque)
    ->  Resultat = Joueur
    ;   \+ memberchk(l, Pos),
        Resultat = nul
    ).

%!  finale(+Pos) is semidet.
%   The game is over.
finale(Pos) :-
    finale(Pos, _).

%!  h(+Pos, -Valeur) is det.
%   Valeur is 100, -100 or 0 at the end, and until then max's open lines less those of min.
h(Pos, Valeur) :-
    (   finale(Pos, Resultat)
    ->  gain(Resultat, Valeur)
    ;   lignes_sans(o, Pos, PourMax),
        lignes_sans(x, Pos, PourMin),
        Valeur is PourMax-PourMin
    ).

gain(max, 100).
gain(min, -100).
gain(nul, 0).

lignes_sans(Marque, Pos, Nombre) :-
    findall(X, ( alignement(Pos, X, Y, Z), X \== Marque, Y \== Marque, Z \== Marque ), Lignes),
    length(Lignes, Nombre).

%!  minimax(+Joueur, +Pos, -Valeur, -Suivante, +Profondeur) is det.
%   Suivante is the first of Joueur's best moves, or `none`, looking Profondeur moves ahead.
minimax(Joueur, Pos, Valeur, Suivante, Profondeur) :-
    (   ( Profondeur =:= 0 ; finale(Pos) )
    ->  h(Pos, Valeur),
        Suivante = none
    ;   adversaire(Joueur, Autre),
        Reste is Profondeur-1,
        findall(V-Fille, ( move(Pos, Joueur, Fille), minimax(Autre, Fille, V, _, Reste) ), Filles),
        preference(Joueur, Ordre),
        sort(1, Ordre, Filles, [Valeur-Suivante|_])
    ).

preference(max, @>=).
preference(min, @=<).

%!  minimax_natif(+Joueur, +Pos, -Valeur, -Suivante, +Profondeur) is det.
%   The same value and the same move, from the native search.
minimax_natif(Joueur, Pos, Valeur, Suivante, Profondeur) :-
    alphabeta(move, h, Pos, Profondeur, Suivante, Valeur,
              [players(max, min), player(Joueur), final(finale)]).

%!  canonique(+Pos, -Canonique) is det.
%   Canonique is the least of the eight boards that Pos becomes when turned or flipped.
canonique([A,B,C, D,E,F, G,H,I], Canonique) :-
    msort([ [A,B,C, D,E,F, G,H,I], [G,D,A, H,E,B, I,F,C], [I,H,G, F,E,D, C,B,A],
            [C,F,I, B,E,H, A,D,G], [C,B,A, F,E,D, I,H,G], [A,D,G, B,E,H, C,F,I],
            [G,H,I, D,E,F, A,B,C], [I,F,C, H,E,B, G,D,A]
          ],
          [Canonique|_]).

%!  battable(?Niveau, ?Joueur, -Cases) is nondet.
%   The user wins jeu(Niveau, Joueur) by playing Cases. The machine always gives the same reply, so
%   trying each of the user's moves tries every possible game. Levels 1 to 5 can be beaten by a user
%   who starts, and only level 1 by one who does not.
battable(Niveau, Joueur, Cases) :-
    between(1, 9, Niveau),
    member(Joueur, [min, max]),
    depart(Pos),
    once(victoire(Joueur, Niveau, Pos, Cases)).

victoire(Joueur, Niveau, Pos, Cases) :-
    (   finale(Pos, Resultat)
    ->  Resultat == min,
        Cases = []
    ;   Joueur == max
    ->  minimax_natif(max, Pos, _, Suivante, Niveau),
        victoire(min, Niveau, Suivante, Cases)
    ;   move(Pos, min, Suivante),
        case(Pos, Suivante, Case),
        Cases = [Case|Suite],
        victoire(max, Niveau, Suivante, Suite)
    ).

case(Pos, Suivante, Case) :-
    nth1(Case, Pos, l),
    \+ nth1(Case, Suivante, l),
    !.

%!  comparaison is det.
%   Times the two searches of the whole game.
comparaison :-
    depart(Pos),
    timings([minimax(max, Pos, _, _, 9), minimax_natif(max, Pos, _, _, 9)]).

%!  dessine(+Joueur, +Pos, +Profondeur, +Fichier) is det.
%   Draws the tree that alpha-beta searches from Pos, as an SVG or DOT file.
dessine(Joueur, Pos, Profondeur, Fichier) :-
    draw_minmax(move, h, Pos, Profondeur, Fichier,
                [players(max, min), player(Joueur), final(finale), label(grille)]).

grille(Pos, Texte) :-
    findall(Signe, ( member(Marque, Pos), ( Marque == l -> Signe = '·' ; Signe = Marque ) ), Signes),
    format(atom(Texte), "~w ~w ~w~n~w ~w ~w~n~w ~w ~w", Signes).

%!  jeu(+Niveau, +Joueur) is det.
%   The user, who is min, plays against minimax/5 at depth Niveau. Joueur starts.
jeu(Niveau, Joueur) :-
    must_be(positive_integer, Niveau),
    must_be(oneof([max, min]), Joueur),
    memberchk(Joueur-Premier, [max-machine, min-user]),
    format("Type the number of a free cell. Three in a line win.~n"),
    depart(Pos),
    play_game(move, Pos,
              [ players(max, min), player(Joueur), first(Premier), final(finale), eval(h),
                machine(choix(Niveau)), show(affiche), name(case)
              ]).

choix(Niveau, Joueur, Pos, Suivante) :-
    minimax(Joueur, Pos, _, Suivante, Niveau).

%!  play is det.
%   The user starts against a machine that looks four moves ahead.
play :-
    jeu(4, min).

affiche(Pos) :-
    findall(Signe, ( nth1(Case, Pos, Marque), signe(Marque, Case, Signe) ), Signes),
    format(" ~w | ~w | ~w~n---+---+---~n ~w | ~w | ~w~n---+---+---~n ~w | ~w | ~w~n", Signes).

signe(l, Case, Case).
signe(x, _, 'X').
signe(o, _, 'O').
