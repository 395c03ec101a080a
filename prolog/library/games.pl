:- module(games,
          [ wins/2, wins/3, winning_move/3, winning_move/4, grundy/3, grundy/4,
            alphabeta/7, astar/6, astar/7, idastar/6, idastar/7,
            position_graph/4, game_arena/4, attractor/5
          ]).

/** <module> Native searches that call a game's own predicates

A position is any term, and two positions are the same if they are variants. The searches work on
copies, so they bind nothing in the position that they are given.
*/

:- meta_predicate
    wins(2, +),
    wins(2, +, :),
    winning_move(2, +, -),
    winning_move(2, +, -, :),
    grundy(2, +, -),
    grundy(2, +, -, :),
    alphabeta(:, 2, +, +, -, -, :),
    astar(4, 2, 1, +, -, -),
    astar(4, 2, 1, +, -, -, :),
    idastar(4, 2, 1, +, -, -),
    idastar(4, 2, 1, +, -, -, :),
    position_graph(2, +, -, -),
    game_arena(2, +, -, -).

%!  wins(:Move, +Pos) is semidet.
%   The player to move at Pos can force a win, where call(Move, Pos, Next) gives the moves.
%   @error domain_error(acyclic_game, P) if the search meets a position P that leads to itself.
wins(Move, Pos) :-
    wins(Move, Pos, []).

%!  wins(:Move, +Pos, :Options) is semidet.
%   As wins/2, with the options `misere(Bool)`, `symmetry(Canonical)`, `memory(Bytes)`, `stats(List)`.
wins(Move, Pos, Options) :-
    impartial(false, Move, [Pos], [Value], Options),
    Value > 0.

%!  winning_move(:Move, +Pos, -Next) is nondet.
%   Next is a move from Pos that leaves the opponent lost, in the order that Move gives them.
winning_move(Move, Pos, Next) :-
    winning_move(Move, Pos, Next, []).

%!  winning_move(:Move, +Pos, -Next, :Options) is nondet.
%   As winning_move/3, with the options of wins/3.
winning_move(Move, Pos, Next, Options) :-
    findall(To, call(Move, Pos, To), Successors),
    impartial(false, Move, Successors, Values, Options),
    lost(Values, Successors, Lost),
    member(Next, Lost).

lost([], [], []).
lost([Value|Values], [Pos|Positions], Lost) :-
    (   Value =:= 0
    ->  Lost = [Pos|Rest]
    ;   Lost = Rest
    ),
    lost(Values, Positions, Rest).

%!  grundy(:Move, +Pos, -Number) is det.
%   Number is the least natural number that is not the Grundy number of a move from Pos.
grundy(Move, Pos, Number) :-
    grundy(Move, Pos, Number, []).

%!  grundy(:Move, +Pos, -Number, :Options) is det.
%   As grundy/3, with the options of wins/3; in misère play a position without a move has 1.
grundy(Move, Pos, Number, Options) :-
    impartial(true, Move, [Pos], [Number], Options).

impartial(Grundy, Move, Positions, Values, Qualified) :-
    options(Qualified, [misere(Misere), symmetry(Canonical), memory(Bytes), stats(Stats)]),
    canonical_moves(Canonical, Move, Moves),
    representatives(Positions, Canonical, Roots),
    '$solve_impartial'(Moves, Roots, Misere, Grundy, Bytes, Values, Count),
    Stats = [positions(Count)].

%!  alphabeta(:Move, :Eval, +Pos, +Depth, -Next, -Value, :Options) is det.
%   Value is the minmax value of Pos at Depth, which may be `inf`, and Next the first move that has it.
%   Next is `none` where there is no move to choose. The options are `final(Test)`, `player(Side)`,
%   `players(Max, Min)`, `time(Seconds)`, `symmetry(Canonical)`, `prune(Bool)`, `table(Bool)`,
%   `memory(Bytes)` and `stats(List)`.
alphabeta(Move, Eval, Pos, Depth, Next, Value, Qualified) :-
    search_depth(Depth),
    options(Qualified, [ final(Final), player(Side), players(Max, Min), time(Seconds),
                         symmetry(Canonical), prune(Prune), table(Table), memory(Bytes), stats(Stats)
                       ]),
    (   Table == default
    ->  Tabled = Prune
    ;   Tabled = Table
    ),
    sides(Max, Min, Move, MaxMove, MinMove),
    root_moves(Side, MaxMove, MinMove, Final, Pos, Depth, Successors),
    representatives([Pos|Successors], Canonical, [Root|Roots]),
    canonical_moves(Canonical, MaxMove, MaxMoves),
    canonical_moves(Canonical, MinMove, MinMoves),
    '$alphabeta'(rules(MaxMoves, MinMoves, Eval, Final), search(Depth, Seconds, Prune, Tabled, Bytes),
                 Side, Root, Roots, result(Index, Found, Reached, Nodes, Count)),
    nth0(Index, [none|Successors], Next),
    Value = Found,
    Stats = [nodes(Nodes), positions(Count), depth(Reached)].

search_depth(Depth) :-
    (   Depth == inf
    ->  true
    ;   need(nonneg, Depth)
    ).

% Each side's moves as call(Closure, From, To).
sides(Max, Min, Move, MaxMove, MinMove) :-
    (   Max == Min
    ->  MaxMove = Move,
        MinMove = Move
    ;   MaxMove = games:move_as(Move, Max),
        MinMove = games:move_as(Move, Min)
    ).

move_as(Move, Player, From, To) :-
    call(Move, From, Player, To).

root_moves(Side, MaxMove, MinMove, Final, Pos, Depth, Successors) :-
    (   (   Depth == 0
        ;   Final \== none,
            \+ \+ call(Final, Pos)
        )
    ->  Successors = []
    ;   Side == max
    ->  findall(To, call(MaxMove, Pos, To), Successors)
    ;   findall(To, call(MinMove, Pos, To), Successors)
    ).

canonical_moves(Canonical, Move, Moves) :-
    (   Canonical == none
    ->  Moves = Move
    ;   Moves = games:canonical_move(Move, Canonical)
    ).

canonical_move(Move, Canonical, From, Representative) :-
    call(Move, From, To),
    representative(Canonical, To, Representative).

representatives([], _, []).
representatives([Pos|Positions], Canonical, [Representative|Representatives]) :-
    copy_term(Pos, Copy),
    representative(Canonical, Copy, Representative),
    representatives(Positions, Canonical, Representatives).

representative(Canonical, Pos, Representative) :-
    (   Canonical == none
    ->  Representative = Pos
    ;   call(Canonical, Pos, Representative)
    ->  true
    ;   throw(error(existence_error(canonical_form, Pos),
                    context(_, 'the symmetry predicate fails on this position')))
    ).

%!  astar(:Step, :Estimate, :Goal, +Start, -Path, -Cost) is semidet.
%   Path, a list of Action-State, is a cheapest way from Start to a state that passes Goal.
%   call(Step, Action, Cost, From, To) gives the steps, and call(Estimate, State, H) a lower bound
%   of the cost that is left.
astar(Step, Estimate, Goal, Start, Path, Cost) :-
    astar(Step, Estimate, Goal, Start, Path, Cost, []).

%!  astar(:Step, :Estimate, :Goal, +Start, -Path, -Cost, :Options) is semidet.
%   As astar/6, with the options `memory(Bytes)`, `stats(List)` and `unreachable(succeed)`.
astar(Step, Estimate, Goal, Start, Path, Cost, Options) :-
    cheapest_path(astar, rules(Step, Estimate, Goal), Start, Path, Cost, Options).

%!  idastar(:Step, :Estimate, :Goal, +Start, -Path, -Cost) is semidet.
%   As astar/6, by deepening a bound on the cost, which needs little memory.
idastar(Step, Estimate, Goal, Start, Path, Cost) :-
    idastar(Step, Estimate, Goal, Start, Path, Cost, []).

%!  idastar(:Step, :Estimate, :Goal, +Start, -Path, -Cost, :Options) is semidet.
%   As idastar/6, with the options of astar/7.
idastar(Step, Estimate, Goal, Start, Path, Cost, Options) :-
    cheapest_path(idastar, rules(Step, Estimate, Goal), Start, Path, Cost, Options).

cheapest_path(Algorithm, Rules, Start, Path, Cost, Qualified) :-
    options(Qualified, [memory(Bytes), stats(Stats), unreachable(Unreachable)]),
    '$cheapest_path'(Algorithm, Rules, Start, Bytes, result(Found, Expanded, Count)),
    (   Found == none
    ->  Unreachable == succeed,
        Path = none,
        Cost is inf
    ;   Found = Path-Cost
    ),
    Stats = [expanded(Expanded), positions(Count)].

%!  position_graph(:Move, +Pos, -Positions, -Edges) is det.
%   Positions can be reached from Pos, nearest first, and Edges has each move between them as From-To.
position_graph(Move, Pos, Positions, Edges) :-
    default(memory(Bytes)),
    '$position_graph'(Move, Pos, inf, Bytes, Positions, Numbered),
    Table =.. [positions|Positions],
    maplist(edge_between(Table), Numbered, Edges).

edge_between(Table, FromIndex-ToIndex, From-To) :-
    arg(FromIndex, Table, From),
    arg(ToIndex, Table, To).

%!  game_arena(:Move, +Pos, -Edges, -Eve) is det.
%   Edges join the vertices `eve(P)` and `adam(P)` of the game that Eve starts at Pos; Eve lists hers.
game_arena(Move, Pos, Edges, Eve) :-
    position_graph(turn(Move), eve(Pos), Vertices, Edges),
    include(subsumes_term(eve(_)), Vertices, Eve).

turn(Move, eve(From), adam(To)) :-
    call(Move, From, To).
turn(Move, adam(From), eve(To)) :-
    call(Move, From, To).

%!  attractor(+Edges, +Eve, +Targets, -Ranks, -Strategy) is det.
%   Ranks has Vertex-Rank for each vertex from which Eve, who moves at the vertices of the list Eve,
%   can force the play along Edges to one of Targets; Strategy has her move From-To at each of hers.
attractor(Edges, Eve, Targets, Ranks, Strategy) :-
    default(memory(Bytes)),
    '$attractor'(Edges, Eve, Targets, Bytes, Ranks, Strategy).

% Binds each of Wanted from the given options or to its default. A misspelt option would silently
% change the answer, so any other is an error.
options(Qualified, Wanted) :-
    strip_module(Qualified, Module, Given),
    need(list, Given),
    check_options(Given, Wanted),
    fill_options(Wanted, Given, Module).

check_options([], _).
check_options([Option|Options], Wanted) :-
    (   var(Option)
    ->  instantiation_error(Option)
    ;   \+ memberchk(Option, Wanted)
    ->  domain_error(search_option, Option)
    ;   Option = players(Max, Min),
        Max == Min
    ->  domain_error(different_players, Option)
    ;   check_options(Options, Wanted)
    ).

fill_options([], _, _).
fill_options([Option|Options], Given, Module) :-
    functor(Option, Name, Arity),
    functor(Written, Name, Arity),
    (   memberchk(Written, Given)
    ->  option_value(Written, Module, Option)
    ;   default(Option)
    ),
    fill_options(Options, Given, Module).

option_value(final(Test), Module, final(Module:Test)) :- need(callable, Test).
option_value(symmetry(Canonical), Module, symmetry(Module:Canonical)) :- need(callable, Canonical).
option_value(players(Max, Min), _, players(Max, Min)).
option_value(player(Side), _, player(Side)) :- need(oneof([max, min]), Side).
option_value(misere(Bool), _, misere(Bool)) :- need(boolean, Bool).
option_value(prune(Bool), _, prune(Bool)) :- need(boolean, Bool).
option_value(table(Bool), _, table(Bool)) :- need(boolean, Bool).
option_value(time(Seconds), _, time(Seconds)) :- need(between(0.0, inf), Seconds).
option_value(memory(Size), _, memory(Bytes)) :- Bytes is Size, need(nonneg, Bytes).
option_value(unreachable(Then), _, unreachable(Then)) :- need(oneof([fail, succeed]), Then).
option_value(stats(Stats), _, stats(Stats)).

default(final(none)).
default(symmetry(none)).
default(players(none, none)).
default(player(max)).
default(misere(false)).
default(prune(true)).
default(table(default)).
default(time(inf)).
default(memory(0x40000000)).
default(unreachable(fail)).
default(stats(_)).

% must_be/2, without loading its library for the usual cases.
need(list, Term) :- is_list(Term), !.
need(callable, Term) :- callable(Term), !.
need(nonneg, Term) :- integer(Term), Term >= 0, !.
need(Type, Term) :- must_be(Type, Term).
