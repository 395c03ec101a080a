% The games of prolog/games against their published values, and each plain search against the native one.

:- forall(member(Game, [ soustractif, nim, nim12, allumettes, chomp, carres, morpion, minimax,
                         negamax, taquin, rubik, puissance4, hex ]),
          use_module(library(games/Game), [])).

:- begin_tests(course_games).

test(subtraction, [ forall(member(Wins, [gagne, gagne_malin, gagne_memoire, gagne_natif])),
                    Lost == [0, 4, 8, 12] ]) :-
    findall(N, ( between(0, 14, N), \+ call(soustractif:Wins, N) ), Lost).

test(subtraction_strategy, A-B == 4-7) :-
    soustractif:joue(7, A),
    soustractif:joue(8, B).

test(grundy_is_the_nim_sum, forall(( length(Pos, 3), maplist(between(0, 5), Pos) ))) :-
    nim:somme_nim(Pos, Sum),
    grundy(nim:move, Pos, Sum),
    findall(Next, nim:joue(Pos, Next), Moves),
    findall(Next, winning_move(nim:move, Pos, Next), Moves).

test(nim, forall(member(Wins, [gagne, gagne_malin, gagne_natif]))) :-
    once(call(nim:Wins, [1, 2, 4])),
    \+ call(nim:Wins, [1, 2, 3]).

test(twelve_matches, Strategy == [12-9, 10-9, 8-5, 7-5, 6-5, 4-1, 3-1, 2-1]) :-
    nim12:strategie(12, Strategy).

test(sixteen_matches, forall(member(Wins, [gagne1, gagne2, gagne3, gagne, gagne_natif]))) :-
    \+ call(allumettes:Wins, [0, 0, 2, 2]),
    once(call(allumettes:Wins, [1, 0, 2, 2])).

test(sixteen_matches_are_lost, Next == [1, 0, 5, 4]) :-
    \+ allumettes:gagne([1, 3, 5, 7]),
    allumettes:next([1, 0, 5, 7], Next).

test(chomp, all(Next == [[4, 4, 7, 7, 7, 7]])) :-
    chomp:gagne(6, 7),
    chomp:genere(6, 7, Bar),
    chomp:coup_gagnant(Bar, Next).

test(chomp_in_prolog, all(Next == [[4, 4, 7, 7, 7, 7]])) :-
    chomp:move([7, 7, 7, 7, 7, 7], Next),
    \+ chomp:gagne(Next).

test(semi_magic_squares, Count == 72) :-
    setof(Square, carres:carre_naif(3, Square), Squares),
    setof(Square, carres:carre_magique(3, Square), Squares),
    carres:carre_natif(3, One),
    memberchk(One, Squares),
    length(Squares, Count).

whole_morpion(Options, Value, Stats) :-
    morpion:depart(Pos),
    alphabeta(morpion:move, morpion:h, Pos, 9, _, Value,
              [players(max, min), final(morpion:finale), prune(false), stats(Stats)|Options]).

test(morpion_is_a_draw, Value-Stats == 0-[nodes(549946), positions(5478), depth(9)]) :-
    whole_morpion([], Value, Stats).

test(morpion_up_to_symmetry, Value-Count == 0-765) :-
    whole_morpion([symmetry(morpion:canonique), table(true)], Value, [_, positions(Count), _]).

test(morpion_minimax, forall(( between(0, 4, Depth), morpion:depart(Empty), morpion:move(Empty, max, Pos) ))) :-
    morpion:minimax(min, Pos, Value, Next, Depth),
    morpion:minimax_natif(min, Pos, Value, Next, Depth).

test(beatable_levels, all(Level-First == [1-min, 1-max, 2-min, 3-min, 4-min, 5-min])) :-
    morpion:battable(Level, First, _).

test(game_tree, forall(member(Pos-Value, [[0, 0, 2, 2]-0, [1, 0, 2, 2]-1, [0, 0, 0, 0]-1]))) :-
    minimax:minimax(max, Pos, Value),
    minimax:minimax_natif(max, Pos, Value).

test(search_tree, [forall(member(Search, [minmax, minmax_natif])), Values == [4, 1, 3, 1]]) :-
    minimax:depart(Pos),
    findall(Value, ( between(1, 4, Depth), call(minimax:Search, max, Depth, Pos, Value) ), Values).

test(self_play_is_a_draw) :-
    minimax:partie(2, Positions),
    last(Positions, Last),
    morpion:finale(Last, nul).

test(negamax, [ forall(member(Search, [negamax, negamax_symetries, negamax_alphabeta, negamax_natif])),
                Results == [[[2, 2], 4], [[2, 2], 1], [[2, 2], 3], [[2, 2], 1]] ]) :-
    negamax:situation_initiale(Board),
    findall(Result, ( between(1, 4, Depth), call(negamax:Search, x, Board, 0, Depth, Result) ), Results).

test(symmetry_with_unbound_cells, Count == 765) :-
    negamax:situation_initiale(Board),
    alphabeta(negamax:joue, negamax:heuristique(x), Board, inf, _, 0,
              [ players(x, o), final(negamax:situation_terminale), symmetry(negamax:forme_canonique),
                prune(false), table(true), stats([_, positions(Count), _]) ]).

test(taquin, [forall(member(Solve, [resout, resout_natif])), Actions == [up, up, left, down, right]]) :-
    taquin:initial_state(Start),
    taquin:heuristique1(Start, 4),
    taquin:heuristique2(Start, 5),
    call(taquin:Solve, Start, Actions).

test(hardest_taquin, [forall(member(Search, [aetoile:aetoile, astar, idastar])), Cost == 30]) :-
    call(Search, taquin:rule, taquin:heuristique2, taquin:final_state,
         [[e, f, g], [d, vide, h], [c, b, a]], _, Cost).

test(unsolvable_taquin, Path-Stats == none-[expanded(181440), positions(181440)]) :-
    astar(taquin:rule, taquin:heuristique2, taquin:final_state, [[b, a, c], [h, vide, d], [g, f, e]],
          Path, _, [unreachable(succeed), stats(Stats)]).

test(taquin_4x4, Length == 40) :-
    taquin:exemple_4x4(Start),
    taquin:resout_natif(Start, Actions),
    length(Actions, Length).

test(rubik_moves, Count == 18) :-
    rubik:final_state(Solved),
    setof(Cube, Action^(rubik:rule(Action, 1, Solved, Cube)), Cubes),
    forall(rubik:rule(A, _, Solved, _), rubik:melange([A, A, A, A], Solved)),
    length(Cubes, Count).

test(rubik_faces, Front == [[r, r, r], [f, f, f], [f, f, f]]) :-
    rubik:melange([tour(y, 1, -1)], Cube),
    rubik:faces(Cube, [_, _, Front|_]).

test(rubik, [forall(member(Solve, [resout, resout_natif])), Length == 6]) :-
    rubik:exemple(Cube),
    call(rubik:Solve, Cube, Actions),
    foldl(rubik:applique, Actions, Cube, Solved),
    rubik:final_state(Solved),
    length(Actions, Length).

test(weight_table, Table == [A, B, C, C, B, A]) :-
    A = [3, 4, 5, 7, 5, 4, 3],
    B = [4, 6, 8, 10, 8, 6, 4],
    C = [5, 8, 11, 13, 11, 8, 5],
    puissance4:table_des_poids(7, 6, Table).

test(four_in_a_line, forall(member(Columns, [ [1, 2, 1, 2, 1, 2, 1], [4, 4, 5, 5, 6, 6, 7],
                                              [1, 2, 2, 3, 3, 4, 3, 4, 4, 7, 4],
                                              [7, 6, 6, 5, 5, 4, 5, 4, 4, 1, 4] ]))) :-
    puissance4:depart(7, 6, Empty),
    foldl([Column, Pos, Next]>>( \+ puissance4:finale(Pos), puissance4:joue(Pos, Column, Next) ),
          Columns, Empty, Last),
    puissance4:h(Last, Value),
    Value > 1000.

test(puissance4_minimax, forall(between(1, 5, Depth))) :-
    puissance4:depart(7, 6, Pos),
    puissance4:minimax(Pos, Depth, Value),
    puissance4:minimax_natif(Pos, Depth, Value).

test(small_puissance4_is_a_draw, [forall(member(Columns, [4, 5])), Result == nul]) :-
    puissance4:resultat(Columns, 4, Result).

test(first_player_wins_hex, forall(member(Size, [3, 4]))) :-
    hex:depart(Size, Pos),
    hex:gagne_natif(Pos).

test(hex_openings, [forall(member(Wins, [gagne, gagne_natif])), Cells == [a2, a3, b2, c1, c2]]) :-
    hex:depart(3, Pos),
    setof(Cell, Next^( hex:move(Pos, Next), \+ call(hex:Wins, Next), hex:case(Pos, Next, Cell) ), Cells).

:- end_tests(course_games).
