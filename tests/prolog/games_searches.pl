% The native searches against their definitions, on seeded random games and on bad input.

:- use_module(library(games)).

% A graph is a term whose Nth argument lists the successors of vertex N.
random_graph(Seed, Shape, Size, Graph) :-
    set_random(seed(Seed)),
    findall(Successors,
            ( between(1, Size, Vertex),
              random_between(0, 4, Degree),
              findall(Next, ( between(1, Degree, _), random_successor(Shape, Size, Vertex, Next) ),
                      Successors)
            ),
            Lists),
    Graph =.. [graph|Lists].

random_successor(acyclic, Size, Vertex, Next) :-
    First is Vertex+1,
    Last is min(Size, Vertex+6),
    random_between(First, Last, Next).
random_successor(cyclic, Size, _, Next) :-
    random_between(1, Size, Next).

random_values(Size, Choices, Values) :-
    findall(Value, ( between(1, Size, _), random_member(Value, Choices) ), List),
    Values =.. [values|List].

edge(Graph, From, To) :-
    arg(From, Graph, Successors),
    member(To, Successors).

value(Values, Vertex, Value) :-
    arg(Vertex, Values, Value).

count_down(From, To) :-
    From > 0,
    To is From-1.

count_up(From, To) :-
    To is From+1.

ring(From, To) :-
    To is (From+1) mod 3.

:- begin_tests(impartial_games).

brute_wins(Graph, Misere, Pos) :-
    (   edge(Graph, Pos, _)
    ->  once(( edge(Graph, Pos, Next), \+ brute_wins(Graph, Misere, Next) ))
    ;   Misere == true
    ).

brute_grundy(Graph, Pos, Number) :-
    findall(N, ( edge(Graph, Pos, Next), brute_grundy(Graph, Next, N) ), Taken),
    once(( between(0, inf, Number), \+ memberchk(Number, Taken) )).

test(wins_is_brute_force, forall(( between(1, 60, Seed), member(Misere, [true, false]) ))) :-
    random_graph(Seed, acyclic, 20, Graph),
    findall(P, ( between(1, 20, P), brute_wins(Graph, Misere, P) ), Expected),
    findall(P, ( between(1, 20, P), wins(edge(Graph), P, [misere(Misere)]) ), Expected).

test(winning_moves_in_order, [forall(between(1, 60, Seed)), Found == Expected]) :-
    random_graph(Seed, acyclic, 20, Graph),
    findall(P, ( edge(Graph, 1, P), \+ brute_wins(Graph, false, P) ), Expected),
    findall(P, winning_move(edge(Graph), 1, P), Found).

test(grundy_is_mex, [forall(between(1, 60, Seed)), Found == Expected]) :-
    random_graph(Seed, acyclic, 16, Graph),
    brute_grundy(Graph, 1, Expected),
    grundy(edge(Graph), 1, Found).

fill(Cells, Cells) :-
    member(Cell, Cells),
    var(Cell),
    Cell = x.

test(unbound_cells_stay_unbound, Stats-Board =@= [positions(8)]-[_, _, _]) :-
    length(Board, 3),
    grundy(fill, Board, 1, [stats(Stats)]).

test(shared_variables_differ_from_distinct_ones) :-
    wins(fill, [A, A]),
    \+ wins(fill, [_, _]).

swap_kind(1.5, "text").
swap_kind("text", 100000000000000000000000).
swap_kind(100000000000000000000000, f(-1)).

test(any_term_is_a_position, Next == "text") :-
    winning_move(swap_kind, 1.5, Next).

test(deep_game) :-
    wins(count_down, 300001).

test(cycle, error(domain_error(acyclic_game, 0))) :-
    wins(ring, 0).

test(endless_game, error(resource_error(game_table))) :-
    wins(count_up, 0, [memory(100000)]).

test(endless_moves, error(resource_error(game_table))) :-
    wins([_, 1]>>repeat, 0, [memory(100000)]).

test(time_limit, throws(Ball)) :-
    catch(call_with_time_limit(0.01, ( repeat, fail )), Ball, true),
    call_with_time_limit(0.05, wins(count_up, 0)).

test(user_error, throws(mine)) :-
    wins([_, _]>>throw(mine), 0).

test(cyclic_term, error(type_error(acyclic_term, _))) :-
    Pos = f(Pos),
    wins(count_down, Pos).

test(constrained_position, error(type_error(free_of_attvar, _))) :-
    dif(Cell, x),
    wins(fill, [Cell]).

test(misspelt_option, error(domain_error(search_option, miser(true)))) :-
    wins(count_down, 3, [miser(true)]).

:- end_tests(impartial_games).

:- begin_tests(alphabeta).

is_final(Vertex) :-
    Vertex mod 7 =:= 0.

minmax(Graph, Values, Side, Depth, Pos, Next, Value) :-
    (   Depth > 0,
        \+ is_final(Pos),
        edge(Graph, Pos, _)
    ->  memberchk(Side-Other-Order, [max-min-(@>=), min-max-(@=<)]),
        Below is Depth-1,
        findall(V-To, ( edge(Graph, Pos, To), minmax(Graph, Values, Other, Below, To, _, V) ), Pairs),
        sort(1, Order, Pairs, [Value-Next|_])
    ;   Next = none,
        value(Values, Pos, Value)
    ).

test(is_minmax, [ forall(( between(1, 40, Seed),
                           member(Shape, [acyclic, cyclic]),
                           member(Side, [max, min]) )) ]) :-
    random_graph(Seed, Shape, 30, Graph),
    Won is inf,
    Lost is -inf,
    random_values(30, [Lost, -2, -1, 0, 0.5, 1, 2, 3, Won], Values),
    forall(between(0, 8, Depth),
           (   minmax(Graph, Values, Side, Depth, 1, Next, Value),
               forall(member(Extra, [ [], [prune(false)], [table(false)], [time(60)],
                                      [prune(false), table(true)], [memory(12000)] ]),
                      alphabeta(edge(Graph), value(Values), 1, Depth, Next, Value,
                                [player(Side), final(is_final)|Extra]))
           )).

test(to_the_end, forall(between(1, 40, Seed))) :-
    random_graph(Seed, acyclic, 24, Graph),
    random_values(24, [-1, 0, 1], Values),
    minmax(Graph, Values, max, 24, 1, Next, Value),
    alphabeta(edge(Graph), value(Values), 1, inf, Next, Value, [final(is_final)]).

branch(Children, Child) :-
    is_list(Children),
    member(Child, Children).

leaf(Value, Value) :-
    number(Value).

test(eval_is_needed_on_leaves_only, Value == 3) :-
    alphabeta(branch, leaf, [[[3], [12]], [[2], [4]]], 5, _, Value, []).

test(pruning_is_counted, Pruned-Full == 11-13) :-
    Tree = [[3, 12, 8], [2, 4, 6], [14, 5, 1]],
    alphabeta(branch, leaf, Tree, 2, _, 3, [table(false), stats([nodes(Pruned)|_])]),
    alphabeta(branch, leaf, Tree, 2, _, 3, [prune(false), stats([nodes(Full)|_])]).

test(infinite_value, Value =:= -inf) :-
    alphabeta(count_down, [_, -inf]>>true, 5, 2, _, Value, []).

test(large_values_are_exact, Next == 100000000000000000001) :-
    alphabeta(branch, leaf, [100000000000000000000, 100000000000000000001], 1, Next, _, []).

test(time_stops_an_endless_game, Next == 1) :-
    alphabeta(count_up, =, 0, inf, Next, _, [time(0.02)]).

test(deep_game, Value == 0) :-
    alphabeta(count_down, =, 200000, 200000, _, Value, []).

test(cycle, error(domain_error(acyclic_game, _))) :-
    alphabeta(ring, =, 0, inf, _, _, []).

test(eval_fails, error(existence_error(value, [1]))) :-
    alphabeta(branch, leaf, [[1]], 1, _, _, []).

test(negative_depth, error(type_error(nonneg, -1))) :-
    alphabeta(branch, leaf, [1], -1, _, _, []).

:- end_tests(alphabeta).

:- begin_tests(cheapest_paths).

step(Graph, go(To), 1, From, To) :-
    edge(Graph, From, To).

breadth_first(Graph, Front, Seen, Goal, Distance) :-
    (   memberchk(Goal, Front)
    ->  Distance = 0
    ;   setof(To, From^( member(From, Front), edge(Graph, From, To), \+ memberchk(To, Seen) ), Next),
        ord_union(Seen, Next, Known),
        breadth_first(Graph, Next, Known, Goal, Rest),
        Distance is Rest+1
    ).

% Never too high, but seldom consistent.
random_estimates(Graph, Goal, Estimates) :-
    findall(Estimate,
            ( arg(Vertex, Graph, _),
              (   breadth_first(Graph, [Vertex], [Vertex], Goal, Distance)
              ->  random_between(0, Distance, Estimate)
              ;   Estimate = 1
              )
            ),
            List),
    Estimates =.. [estimates|List].

follow(Graph, go(To)-To, From, To) :-
    once(edge(Graph, From, To)).

test(is_breadth_first, forall(( between(1, 40, Seed), member(Search, [astar, idastar]) ))) :-
    random_graph(Seed, cyclic, 40, Graph),
    random_estimates(Graph, 40, Estimates),
    forall(between(1, 40, Start),
           (   breadth_first(Graph, [Start], [Start], 40, Distance)
           ->  call(Search, step(Graph), value(Estimates), ==(40), Start, Path, Distance),
               length(Path, Distance),
               foldl(follow(Graph), Path, Start, 40)
           ;   \+ call(Search, step(Graph), value(Estimates), ==(40), Start, _, _)
           )).

road(direct, 10, a, c).
road(first, 1.5, a, b).
road(back, 0, b, a).
road(second, 2, b, c).

zero(_, 0).

test(costs, [forall(member(Search, [astar, idastar])), Path-Cost == [first-b, second-c]-3.5]) :-
    call(Search, road, zero, ==(c), a, Path, Cost).

grid(right, 1, X-Y, Next-Y) :- Next is X+1.
grid(up, 1, X-Y, X-Next) :- Next is Y+1.

test(idastar_in_a_small_table, Cost == 14) :-
    idastar(grid, zero, ==(7-7), 0-0, _, Cost, [memory(20000)]).

test(astar_in_a_small_table, error(resource_error(game_table))) :-
    astar(grid, zero, ==(70-70), 0-0, _, _, [memory(12000)]).

test(negative_cost, error(domain_error(not_less_than_zero, -1))) :-
    astar([down, -1, From, To]>>succ(From, To), zero, ==(3), 0, _, _).

:- end_tests(cheapest_paths).

:- begin_tests(arenas).

:- use_module(library(games/nim12), [attracteur/4]).

test(attractor_is_its_definition, [forall(between(1, 80, Seed)), Sorted == Expected]) :-
    random_graph(Seed, cyclic, 25, Graph),
    findall(From-To, edge(Graph, From, To), Edges),
    random_numlist(0.5, 1, 25, Eve),
    random_numlist(0.1, 1, 25, Targets),
    attractor(Edges, Eve, Targets, Ranks, Strategy),
    msort(Ranks, Sorted),
    attracteur(Edges, Eve, Targets, Expected),
    forall(( member(Vertex-Rank, Ranks), Rank > 0, memberchk(Vertex, Eve) ),
           (   memberchk(Vertex-Next, Strategy),
               memberchk(Vertex-Next, Edges),
               memberchk(Next-Lower, Ranks),
               Lower =:= Rank-1
           )).

test(graph_with_a_cycle, Positions-Edges == [0, 1, 2]-[0-1, 1-2, 2-0]) :-
    position_graph(ring, 0, Positions, Edges).

test(bad_edge, error(type_error(pair, edge(a, b)))) :-
    attractor([edge(a, b)], [], [], _, _).

:- end_tests(arenas).
