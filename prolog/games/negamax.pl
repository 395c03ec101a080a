/*  Tic-tac-toe by negamax, then with symmetries, then with alpha-beta. A value is always seen by
    the player to move, so one rule serves both: my value is the opposite of my opponent's worst.

    A board is a list of rows. A free cell is an unbound variable, and to play is to bind it.

        ?- main(Coup, Valeur, 4).
        ?- situation_initiale(S), negamax_alphabeta(x, S, 0, 9, [Coup, Valeur]).
        ?- comparaison.
*/

:- module(negamax,
          [ situation_initiale/1, joueur_initial/1, adversaire/2, alignement/2, successeur/3,
            successeurs/3, situation_terminale/1, heuristique/3, situation_symetrique/2,
            forme_canonique/2, negamax/5, negamax_symetries/5, negamax_alphabeta/5,
            negamax_natif/5, main/3, comparaison/0
          ]).

:- use_module(library(games)).
:- use_module(library(clpfd), [transpose/2]).

situation_initiale([[_,_,_], [_,_,_], [_,_,_]]).

joueur_initial(x).

adversaire(x, o).
adversaire(o, x).

%!  alignement(-Cases, +Etat) is multi.
%   Cases is a row, a column or a diagonal.
alignement(Cases, [[A,B,C], [D,E,F], [G,H,I]]) :-
    member(Cases, [[A,B,C], [D,E,F], [G,H,I], [A,D,G], [B,E,H], [C,F,I], [A,E,I], [C,E,G]]).

gagnant(Joueur, Etat) :-
    alignement(Cases, Etat),
    Cases == [Joueur, Joueur, Joueur],
    !.

%!  situation_terminale(+Etat) is semidet.
%   The board is full, or a player has three in a line.
situation_terminale(Etat) :-
    once(( ground(Etat) ; gagnant(x, Etat) ; gagnant(o, Etat) )).

%!  successeur(+Joueur, +Etat, ?Coup) is nondet.
%   Joueur takes the free cell at Coup, which is [Ligne, Colonne], by binding it.
successeur(Joueur, Etat, [Ligne, Colonne]) :-
    nth1(Ligne, Etat, Cases),
    nth1(Colonne, Cases, Case),
    var(Case),
    Case = Joueur.

%!  successeurs(+Joueur, +Etat, -Successeurs) is det.
%   Successeurs has [Coup, Suivant] for each move. findall/3 copies each board and undoes the move.
successeurs(Joueur, Etat, Successeurs) :-
    findall([Coup, Etat], successeur(Joueur, Etat, Coup), Successeurs).

%!  heuristique(+Joueur, +Etat, -Valeur) is det.
%   Valeur is 10000 or -10000 for a win or a loss, else Joueur's open lines less the opponent's.
heuristique(Joueur, Etat, Valeur) :-
    adversaire(Joueur, Autre),
    (   gagnant(Joueur, Etat)
    ->  Valeur = 10000
    ;   gagnant(Autre, Etat)
    ->  Valeur = -10000
    ;   possibles(Joueur, Etat, Miens),
        possibles(Autre, Etat, Siens),
        Valeur is Miens-Siens
    ).

% A line is still open if it unifies with three of the player's marks.
possibles(Joueur, Etat, Nombre) :-
    findall(ouvert, alignement([Joueur, Joueur, Joueur], Etat), Ouverts),
    length(Ouverts, Nombre).

feuille(Etat, P, Pmax) :-
    (   P >= Pmax
    ->  true
    ;   situation_terminale(Etat)
    ).

%!  negamax(+Joueur, +Etat, +P, +Pmax, -Resultat) is det.
%   Resultat is [Coup, Valeur], the first best move when searching from depth P down to Pmax.
negamax(Joueur, Etat, P, Pmax, Resultat) :-
    explore(successeurs, Joueur, Etat, P, Pmax, Resultat).

%!  negamax_symetries(+Joueur, +Etat, +P, +Pmax, -Resultat) is det.
%   The same, but of the moves that give symmetric boards only the first is searched.
negamax_symetries(Joueur, Etat, P, Pmax, Resultat) :-
    explore(successeurs_distincts, Joueur, Etat, P, Pmax, Resultat).

explore(Developpe, Joueur, Etat, P, Pmax, [Coup, Valeur]) :-
    (   feuille(Etat, P, Pmax)
    ->  Coup = rien,
        heuristique(Joueur, Etat, Valeur)
    ;   call(Developpe, Joueur, Etat, Successeurs),
        adversaire(Joueur, Autre),
        P1 is P+1,
        findall(V-C,
                ( member([C, Suivant], Successeurs),
                  explore(Developpe, Autre, Suivant, P1, Pmax, [_, V])
                ),
                Couples),
        keysort(Couples, [Pire-Coup|_]),
        Valeur is -Pire
    ).

successeurs_distincts(Joueur, Etat, Distincts) :-
    successeurs(Joueur, Etat, Successeurs),
    findall(Forme-[Coup, Suivant],
            ( member([Coup, Suivant], Successeurs),
              forme(Suivant, Forme)
            ),
            Paires),
    sort(1, @<, Paires, UneParForme),
    pairs_values(UneParForme, Gardes),
    msort(Gardes, Distincts).

%!  situation_symetrique(+Etat, -Image) is multi.
%   Image is one of the eight boards that Etat becomes when turned or flipped.
situation_symetrique(Etat, Image) :-
    ( A = Etat ; transpose(Etat, A) ),
    ( B = A ; reverse(A, B) ),
    ( Image = B ; maplist(reverse, B, Image) ).

% The least image of the board. Variables have no useful order, so free cells are named first.
forme(Etat, Forme) :-
    maplist(maplist(nomme), Etat, Nomme),
    setof(Image, situation_symetrique(Nomme, Image), [Forme|_]).

nomme(Case, Nom) :-
    (   var(Case)
    ->  Nom = libre
    ;   Nom = Case
    ).

libere(Nom, Case) :-
    (   Nom == libre
    ->  true
    ;   Case = Nom
    ).

%!  forme_canonique(+Etat, -Canonique) is det.
%   Canonique is the same board for Etat and for each of its images.
forme_canonique(Etat, Canonique) :-
    forme(Etat, Forme),
    maplist(maplist(libere), Forme, Canonique).

%!  negamax_alphabeta(+Joueur, +Etat, +P, +Pmax, -Resultat) is det.
%   The same result as negamax/5, without the moves that cannot change it.
negamax_alphabeta(Joueur, Etat, P, Pmax, Resultat) :-
    elague(Joueur, Etat, P, Pmax, -10001, 10001, Resultat).

% The player is already sure of Alpha elsewhere, and the opponent can hold them below Beta.
elague(Joueur, Etat, P, Pmax, Alpha, Beta, Resultat) :-
    (   feuille(Etat, P, Pmax)
    ->  heuristique(Joueur, Etat, Valeur),
        Resultat = [rien, Valeur]
    ;   successeurs(Joueur, Etat, Successeurs),
        adversaire(Joueur, Autre),
        P1 is P+1,
        parcourt(Successeurs, Autre, P1, Pmax, Beta, [rien, Alpha], Resultat)
    ).

parcourt([], _, _, _, _, Meilleur, Meilleur).
parcourt([[Coup, Suivant]|Successeurs], Autre, P, Pmax, Beta, [Ancien, Alpha], Resultat) :-
    MoinsBeta is -Beta,
    MoinsAlpha is -Alpha,
    elague(Autre, Suivant, P, Pmax, MoinsBeta, MoinsAlpha, [_, Opposee]),
    Valeur is -Opposee,
    (   Valeur >= Beta
    ->  Resultat = [Coup, Valeur]
    ;   Valeur > Alpha
    ->  parcourt(Successeurs, Autre, P, Pmax, Beta, [Coup, Valeur], Resultat)
    ;   parcourt(Successeurs, Autre, P, Pmax, Beta, [Ancien, Alpha], Resultat)
    ).

%!  negamax_natif(+Joueur, +Etat, +P, +Pmax, -Resultat) is det.
%   The same result from the native search, in which Joueur is the maximiser.
negamax_natif(Joueur, Etat, P, Pmax, [Coup, Valeur]) :-
    adversaire(Joueur, Autre),
    Profondeur is Pmax-P,
    alphabeta(joue, heuristique(Joueur), Etat, Profondeur, Suivant, Valeur,
              [players(Joueur, Autre), final(situation_terminale)]),
    successeurs(Joueur, Etat, Successeurs),
    (   member([Choisi, Candidat], Successeurs),
        Candidat =@= Suivant
    ->  Coup = Choisi
    ;   Coup = rien
    ).

joue(Etat, Joueur, Etat) :-
    successeur(Joueur, Etat, _).

%!  main(-Coup, -Valeur, +Pmax) is det.
%   Coup is the best first move when looking Pmax moves ahead.
main(Coup, Valeur, Pmax) :-
    situation_initiale(Etat),
    joueur_initial(Joueur),
    negamax(Joueur, Etat, 0, Pmax, [Coup, Valeur]).

%!  comparaison is det.
%   Times the four searches at depth 6.
comparaison :-
    situation_initiale(S),
    timings([ negamax(x, S, 0, 6, _), negamax_symetries(x, S, 0, 6, _),
              negamax_alphabeta(x, S, 0, 6, _), negamax_natif(x, S, 0, 6, _)
            ]).
