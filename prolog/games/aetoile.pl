/*  A* in plain Prolog, with the arguments of the native astar/6. It keeps two AVL trees, from
    library(assoc):

      Pf   the frontier, ordered by [F, H, G] and then by state, so its least key is expanded next;
      Pu   each state met so far, with the cost G of the best path to it and that path's last step.

    taquin.pl and rubik.pl put it to work.
*/

:- module(aetoile, [aetoile/6]).

:- use_module(library(assoc)).

:- meta_predicate aetoile(4, 2, 1, +, -, -).

%!  aetoile(:Regle, :Heuristique, :But, +Depart, -Chemin, -Cout) is semidet.
%   Chemin, a list of Action-Etat, is a cheapest way from Depart to a state that passes But.
aetoile(Regle, Heuristique, But, Depart, Chemin, Cout) :-
    empty_assoc(Vide),
    propose(Heuristique, Depart-noeud(0, depart), Vide-Vide, Pf-Pu),
    boucle(probleme(Regle, Heuristique, But), Pf, Pu, Chemin, Cout).

% Fails when the frontier is empty: the goal cannot be reached.
boucle(Probleme, Pf0, Pu0, Chemin, Cout) :-
    Probleme = probleme(Regle, Heuristique, But),
    del_min_assoc(Pf0, [_, _, G]-Etat, _, Pf1),
    (   \+ get_assoc(Etat, Pu0, noeud(G, _))
    ->  boucle(Probleme, Pf1, Pu0, Chemin, Cout)        % a cheaper path has been found since
    ;   call(But, Etat)
    ->  Cout = G,
        remonte(Etat, Pu0, [], Chemin)
    ;   expand(Regle, Etat, G, Successeurs),
        foldl(propose(Heuristique), Successeurs, Pf1-Pu0, Pf-Pu),
        boucle(Probleme, Pf, Pu, Chemin, Cout)
    ).

expand(Regle, Etat, G, Successeurs) :-
    findall(Suivant-noeud(GSuivant, Action-Etat),
            ( call(Regle, Action, Cout, Etat, Suivant),
              GSuivant is G+Cout
            ),
            Successeurs).

% A state joins the frontier if it is new, or if this path to it is cheaper.
propose(Heuristique, Etat-noeud(G, Origine), Pf0-Pu0, Pf-Pu) :-
    (   get_assoc(Etat, Pu0, noeud(Connu, _)),
        Connu =< G
    ->  Pf-Pu = Pf0-Pu0
    ;   once(call(Heuristique, Etat, H)),
        F is G+H,
        put_assoc([F, H, G]-Etat, Pf0, ouvert, Pf),
        put_assoc(Etat, Pu0, noeud(G, Origine), Pu)
    ).

remonte(Etat, Pu, Suite, Chemin) :-
    get_assoc(Etat, Pu, noeud(_, Origine)),
    (   Origine = Action-Pere
    ->  remonte(Pere, Pu, [Action-Etat|Suite], Chemin)
    ;   Chemin = Suite
    ).
