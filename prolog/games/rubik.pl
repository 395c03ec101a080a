/*  Rubik's cube, held still, with its 18 moves: a quarter turn either way, of one of three layers,
    round one of three axes. A move is tour(Axe, Couche, Sens), such as tour(x, 1, -1).

    The 54 places for a sticker are numbered. One sticker of a piece tells where the whole piece is
    and how it is turned, so a state is cube(Coins, Aretes, Centres): three lists with the place of
    one chosen sticker for each of the 8 corners, 12 edges and 6 centres.

        ?- exemple(Cube), affiche(Cube), resout_natif(Cube, Actions).
        ?- melange([tour(x,1,1), tour(y,0,-1)], Cube), resout(Cube, Actions).
        ?- comparaison.
*/

:- module(rubik,
          [ final_state/1, rule/4, heuristique/2, melange/2, exemple/1, resout/2, resout_natif/2,
            faces/2, affiche/1, comparaison/0
          ]).

:- use_module(library(games)).
:- use_module(aetoile).

% The tables below are worked out from the geometry once, on loading.
:- dynamic
    place/3,                            % Numero, position of the piece, direction of the sticker
    permutation_de/2,                   % Action, term whose Nth argument is where place N goes
    distance/2,                         % Origine*64+Place, fewest moves between the two
    final_state/1.

action(tour(Axe, Couche, Sens)) :-
    member(Axe, [x, y, z]),
    between(-1, 1, Couche),
    member(Sens, [1, -1]).

% A quarter turn of a vector, and the layer that it lies in.
tourne(x, Sens, v(X,Y,Z), X, v(X,A,B)) :- A is -Sens*Z, B is Sens*Y.
tourne(y, Sens, v(X,Y,Z), Y, v(A,Y,B)) :- A is Sens*Z, B is -Sens*X.
tourne(z, Sens, v(X,Y,Z), Z, v(A,B,Z)) :- A is -Sens*Y, B is Sens*X.

% The sticker in row L and column C of a face, each from -1 to 1, as seen from outside.
face(u, L, C, v(C,1,L), v(0,1,0)).
face(l, L, C, v(-1,H,C), v(-1,0,0)) :- H is -L.
face(f, L, C, v(C,H,1), v(0,0,1)) :- H is -L.
face(r, L, C, v(1,H,P), v(1,0,0)) :- H is -L, P is -C.
face(b, L, C, v(P,H,-1), v(0,0,-1)) :- H is -L, P is -C.
face(d, L, C, v(C,-1,P), v(0,-1,0)) :- P is -L.

autocollant(Piece, Direction) :-
    member(Face, [u, l, f, r, b, d]),
    between(-1, 1, L),
    between(-1, 1, C),
    face(Face, L, C, Piece, Direction).

image(tour(Axe, Couche, Sens), Place, Image) :-
    place(Place, Piece, Direction),
    (   tourne(Axe, Sens, Piece, Couche, Arrivee)
    ->  tourne(Axe, Sens, Direction, _, Tournee),
        once(place(Image, Arrivee, Tournee))
    ;   Image = Place
    ).

% The first sticker of each piece that has that many.
reperes(Nombre, Places) :-
    findall(Place,
            ( place(Place, v(X,Y,Z), _),
              abs(X)+abs(Y)+abs(Z) =:= Nombre,
              \+ ( place(Autre, v(X,Y,Z), _), Autre < Place )
            ),
            Places).

% Breadth first from Origine: Front has the places that are first reached in D moves.
note_distances(Origine, D, Front) :-
    forall(member(Place, Front), ( Cle is Origine*64+Place, assertz(distance(Cle, D)) )),
    (   setof(Image, nouvelle_place(Origine, Front, Image), Suivant)
    ->  D1 is D+1,
        note_distances(Origine, D1, Suivant)
    ;   true
    ).

nouvelle_place(Origine, Front, Image) :-
    permutation_de(_, Permutation),
    member(Place, Front),
    arg(Place, Permutation, Image),
    Cle is Origine*64+Image,
    \+ distance(Cle, _).

prepare :-
    maplist(retractall, [place(_,_,_), permutation_de(_,_), distance(_,_), final_state(_)]),
    findall(Piece-Direction, autocollant(Piece, Direction), Autocollants),
    forall(nth1(N, Autocollants, Piece-Direction), assertz(place(N, Piece, Direction))),
    forall(action(Action),
           (   findall(Image, image(Action, _, Image), Images),
               Permutation =.. [vers|Images],
               assertz(permutation_de(Action, Permutation))
           )),
    maplist(reperes, [3, 2, 1], [Coins, Aretes, Centres]),
    assertz(final_state(cube(Coins, Aretes, Centres))),
    append([Coins, Aretes, Centres], Origines),
    forall(member(Origine, Origines), note_distances(Origine, 0, [Origine])).

:- prepare.

%!  rule(?Action, -Cout, +Cube, -Suivant) is nondet.
%   The move Action leads from Cube to Suivant, at a cost of 1.
rule(Action, 1, cube(Coins0, Aretes0, Centres0), cube(Coins, Aretes, Centres)) :-
    permutation_de(Action, Permutation),
    deplace(Coins0, Permutation, Coins),
    deplace(Aretes0, Permutation, Aretes),
    deplace(Centres0, Permutation, Centres).

deplace([], _, []).
deplace([Place|Places], Permutation, [Image|Images]) :-
    arg(Place, Permutation, Image),
    deplace(Places, Permutation, Images).

%!  heuristique(+Cube, -H) is det.
%   Solving Cube takes at least H moves. Each move carries four edges, and either four corners or
%   four centres.
heuristique(cube(Coins, Aretes, Centres), H) :-
    final_state(cube(CoinsFin, AretesFin, CentresFin)),
    trajets(Coins, CoinsFin, 0, DCoins),
    trajets(Aretes, AretesFin, 0, DAretes),
    trajets(Centres, CentresFin, 0, DCentres),
    H is max((DAretes+3)//4, (DCoins+3)//4 + (DCentres+3)//4).

trajets([], [], Somme, Somme).
trajets([Place|Places], [Origine|Origines], Somme0, Somme) :-
    Cle is Origine*64+Place,
    distance(Cle, D),
    Somme1 is Somme0+D,
    trajets(Places, Origines, Somme1, Somme).

%!  melange(+Actions, -Cube) is semidet.
%   Cube is the solved cube after Actions.
melange(Actions, Cube) :-
    final_state(Resolu),
    foldl(applique, Actions, Resolu, Cube).

applique(Action, Cube, Suivant) :-
    once(rule(Action, _, Cube, Suivant)).

%!  exemple(-Cube) is det.
%   Cube is six moves from solved.
exemple(Cube) :-
    melange([ tour(x,1,1), tour(y,1,-1), tour(z,0,1), tour(x,-1,1), tour(z,1,-1), tour(y,-1,1) ],
            Cube).

%!  resout(+Cube, -Actions) is det.
%   Actions is a shortest solution, by A* in Prolog.
resout(Cube, Actions) :-
    aetoile(rule, heuristique, final_state, Cube, Chemin, _),
    pairs_keys(Chemin, Actions).

%!  resout_natif(+Cube, -Actions) is det.
%   Actions is a shortest solution, by the native IDA*.
resout_natif(Cube, Actions) :-
    idastar(rule, heuristique, final_state, Cube, Chemin, _),
    pairs_keys(Chemin, Actions).

%!  faces(+Cube, -Faces) is det.
%   Faces has the top, left, front, right, back and bottom faces, each as three rows of colours.
%   A colour is named by the face that it belongs on.
faces(cube(Coins, Aretes, Centres), Faces) :-
    final_state(cube(CoinsFin, AretesFin, CentresFin)),
    append([Coins, Aretes, Centres], Places),
    append([CoinsFin, AretesFin, CentresFin], Origines),
    foldl(couleurs, Origines, Places, Paires, []),
    keysort(Paires, Triees),
    pairs_values(Triees, Couleurs),
    findall([[_,_,_], [_,_,_], [_,_,_]], between(1, 6, _), Faces),
    term_variables(Faces, Couleurs).

% A piece is rigid: going round it from its chosen sticker meets the same colours wherever it is.
couleurs(Origine, Place, Paires, Suite) :-
    tour_de_piece(Origine, Origines),
    tour_de_piece(Place, Places),
    foldl(couleur, Origines, Places, Paires, Suite).

couleur(Origine, Place, [Place-Couleur|Suite], Suite) :-
    Face is (Origine-1)//9,
    nth0(Face, [u, l, f, r, b, d], Couleur).

tour_de_piece(Place, [Place|Autres]) :-
    place(Place, Piece, Direction),
    findall(Autre, ( place(Autre, Piece, _), Autre \== Place ), Voisines),
    (   Voisines = [A, B],
        place(A, _, DirectionA),
        place(B, _, DirectionB),
        \+ produit_vectoriel(Direction, DirectionA, DirectionB)
    ->  Autres = [B, A]
    ;   Autres = Voisines
    ).

produit_vectoriel(v(A,B,C), v(D,E,F), v(X,Y,Z)) :-
    X =:= B*F-C*E,
    Y =:= C*D-A*F,
    Z =:= A*E-B*D.

%!  affiche(+Cube) is det.
%   Draws the cube unfolded.
affiche(Cube) :-
    faces(Cube, [U, L, F, R, B, D]),
    Vide = [[' ',' ',' '], [' ',' ',' '], [' ',' ',' ']],
    maplist(affiche_bande, [[Vide, U], [L, F, R, B], [Vide, D]]).

affiche_bande(Faces) :-
    forall(between(1, 3, N),
           (   forall(( member(Face, Faces), nth1(N, Face, Ligne) ), format(" ~w ~w ~w ", Ligne)),
               nl
           )).

%!  comparaison is det.
%   Times the three searches on a cube that is six moves from solved.
comparaison :-
    timings([cout(aetoile, _), cout(astar, _), cout(idastar, _)]).

cout(Recherche, Cout) :-
    exemple(Cube),
    call(Recherche, rule, heuristique, final_state, Cube, _, Cout).
