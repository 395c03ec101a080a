:- module(games_pictures, [draw_positions/4, draw_arena/5, draw_minmax/6]).

/** <module> Pictures of games

Each predicate writes File as SVG or as DOT, whichever its extension says. The option
`label(Label)` takes the text of a position, which may have several lines, from
call(Label, Pos, Text).
*/

:- use_module(library(games), [attractor/5]).

:- meta_predicate
    draw_positions(2, +, +, :),
    draw_arena(+, +, +, +, :),
    draw_minmax(:, 2, +, +, +, :).

most_nodes(200).

%!  draw_positions(:Move, +Pos, +File, :Options) is det.
%   Draws the positions that can be reached from Pos, coloured won or lost, with the winning moves.
%   The options are `label(Label)` and `misere(Bool)`.
draw_positions(Move, Pos, File, Qualified) :-
    picture_options(Qualified, Label, Options),
    most_nodes(Most),
    games:default(memory(Bytes)),
    '$position_graph'(Move, Pos, Most, Bytes, Positions, Moves),
    check_size(Positions),
    games:impartial(false, Move, Positions, Values, Options),
    maplist(position_node(Label), Positions, Values, Nodes),
    maplist(move_edge(Values), Moves, Edges),
    Legend = [node("the player to move wins", "", won, round), node("loses", "", lost, box)],
    save(File, graph, Nodes, Edges, Legend).

position_node(Label, Pos, Value, node(Text, "", Tone, Shape)) :-
    label(Label, Pos, Text),
    (   Value > 0
    ->  Tone-Shape = won-round
    ;   Tone-Shape = lost-box
    ).

move_edge(Values, From-To, edge(From, To, Stroke)) :-
    (   nth1(To, Values, 0)
    ->  Stroke = bold
    ;   Stroke = plain
    ).

%!  draw_arena(+Edges, +Eve, +Targets, +File, :Options) is det.
%   Draws an arena as attractor/5 takes it, with Eve's attractor, its ranks and her strategy.
%   The option is `label(Label)`.
draw_arena(Edges, Eve, Targets, File, Qualified) :-
    picture_options(Qualified, Label, Options),
    games:options(Options, []),
    attractor(Edges, Eve, Targets, Ranks, Strategy),
    most_nodes(Most),
    findall(Vertex, limit(Most+1, distinct(Vertex, vertex(Edges, Eve, Targets, Vertex))), Vertices),
    check_size(Vertices),
    maplist(vertex_node(Label, Eve, Ranks), Vertices, Nodes),
    maplist(arena_edge(Vertices, Strategy), Edges, Drawn),
    sort(Drawn, Distinct),
    Legend = [ node("Eve moves", "", plain, round), node("Adam moves", "", plain, box),
               node("Eve wins", "", won, round), node("Adam escapes", "", lost, round)
             ],
    save(File, graph, Nodes, Distinct, Legend).

vertex(Edges, Eve, Targets, Vertex) :-
    (   member(From-To, Edges),
        member(Vertex, [From, To])
    ;   member(Vertex, Eve)
    ;   member(Vertex, Targets)
    ).

vertex_node(Label, Eve, Ranks, Vertex, node(Text, Note, Tone, Shape)) :-
    label(Label, Vertex, Text),
    (   variant_index(Eve, Vertex, _)
    ->  Shape = round
    ;   Shape = box
    ),
    (   member(Ranked-Rank, Ranks),
        Ranked =@= Vertex
    ->  Tone = won,
        format(string(Note), "rank ~d", [Rank])
    ;   Tone = lost,
        Note = ""
    ).

arena_edge(Vertices, Strategy, From-To, edge(FromIndex, ToIndex, Stroke)) :-
    variant_index(Vertices, From, FromIndex),
    variant_index(Vertices, To, ToIndex),
    (   member(Here-There, Strategy),
        Here =@= From,
        There =@= To
    ->  Stroke = bold
    ;   Stroke = plain
    ).

variant_index(Terms, Term, Index) :-
    nth1(Index, Terms, Found),
    Found =@= Term,
    !.

%!  draw_minmax(:Move, :Eval, +Pos, +Depth, +File, :Options) is det.
%   Draws the tree that alpha-beta searches from left to right, with its values and pruned branches.
%   The options are `label(Label)`, `final(Test)`, `player(Side)`, `players(Max, Min)`, `prune(Bool)`.
draw_minmax(Move, Eval, Pos, Depth, File, Qualified) :-
    games:search_depth(Depth),
    picture_options(Qualified, Label, Options),
    games:options(Options, [final(Final), player(Side), players(Max, Min), prune(Prune)]),
    games:sides(Max, Min, Move, MaxMove, MinMove),
    most_nodes(Most),
    full_tree(rules(MaxMove, MinMove, Final), Side, Depth, Pos, Tree, Most, _),
    Lowest is -inf,
    Highest is inf,
    search(Tree, Eval, Prune, Lowest, Highest, Searched),
    phrase(tree_parts(Searched, Label, bold, 1, _), Parts),
    partition(subsumes_term(node(_, _, _, _)), Parts, Nodes, Edges),
    Legend = [ node("max moves", "", max, round), node("min moves", "", min, box),
               node("pruned", "", pruned, box)
             ],
    save(File, tree, Nodes, Edges, Legend).

% Room counts the nodes that the picture can still take.
full_tree(Rules, Side, Depth, Pos, tree(Pos, Side, unsearched, Children), Room0, Room) :-
    (   Room0 > 0
    ->  Room1 is Room0-1
    ;   too_large
    ),
    Rules = rules(MaxMove, MinMove, Final),
    games:root_moves(Side, MaxMove, MinMove, Final, Pos, Depth, Successors),
    (   Depth == inf
    ->  Below = inf
    ;   Below is Depth-1
    ),
    opponent(Side, Other),
    foldl(full_tree(Rules, Other, Below), Successors, Children, Room1, Room).

opponent(max, min).
opponent(min, max).

search(tree(Pos, Side, _, Children), Eval, Prune, Alpha, Beta, tree(Pos, Side, Result, Searched)) :-
    (   Children == []
    ->  alphabeta(true, Eval, Pos, 0, _, Value, []),
        Result = value(exact, Value),
        Searched = []
    ;   search_children(Children, Side, Eval, Prune, Alpha, Beta, Searched),
        findall(Found, member(tree(_, _, value(_, Found), _), Searched), [First|Values]),
        foldl(better(Side), Values, First, Value),
        bound(Side, Value, Searched, Bound),
        Result = value(Bound, Value)
    ).

search_children([], _, _, _, _, _, []).
search_children([Child|Children], Side, Eval, Prune, Alpha0, Beta0, [Searched|Rest]) :-
    search(Child, Eval, Prune, Alpha0, Beta0, Searched),
    Searched = tree(_, _, value(_, Value), _),
    (   Side == max
    ->  better(max, Value, Alpha0, Alpha),
        Beta = Beta0
    ;   better(min, Value, Beta0, Beta),
        Alpha = Alpha0
    ),
    (   Prune == true,
        Alpha >= Beta
    ->  Rest = Children
    ;   search_children(Children, Side, Eval, Prune, Alpha, Beta, Rest)
    ).

better(max, A, B, Best) :- Best is max(A, B).
better(min, A, B, Best) :- Best is min(A, B).

% A node's value is only a bound if a child that might beat it was not searched to the end, or if
% each child that has this value might really be worse.
bound(Side, Value, Children, Bound) :-
    opponent(Side, Other),
    (   member(tree(_, _, Result, _), Children),
        memberchk(Result, [unsearched, value(Side, _)])
    ->  Bound = Side
    ;   member(tree(_, _, value(exact, Found), _), Children),
        Found =:= Value
    ->  Bound = exact
    ;   Bound = Other
    ).

% The nodes in preorder, numbered from Index, with the line of best play in bold.
tree_parts(tree(Pos, Side, Result, Children), Label, Stroke, Index, Next) -->
    { label(Label, Pos, Text),
      side_shape(Side, Shape),
      result_look(Result, Side, Note, Tone),
      (   Stroke == bold,
          Result = value(_, Value)
      ->  Wanted = Value
      ;   Wanted = none
      ),
      First is Index+1
    },
    [node(Text, Note, Tone, Shape)],
    children_parts(Children, Label, Index, Wanted, First, Next).

children_parts([], _, _, _, Next, Next) --> [].
children_parts([Child|Children], Label, Parent, Wanted, Index, Next) -->
    { Child = tree(_, _, Result, _),
      (   Result == unsearched
      ->  Stroke-StillWanted = pruned-Wanted
      ;   Wanted \== none,
          Result = value(_, Value),
          Value =:= Wanted
      ->  Stroke-StillWanted = bold-none
      ;   Stroke-StillWanted = plain-Wanted
      )
    },
    [edge(Parent, Index, Stroke)],
    tree_parts(Child, Label, Stroke, Index, Sibling),
    children_parts(Children, Label, Parent, StillWanted, Sibling, Next).

side_shape(max, round).
side_shape(min, box).

result_look(unsearched, _, "?", pruned).
result_look(value(Bound, Value), Side, Note, Side) :-
    memberchk(Bound-Sign, [exact-"", max-"≥", min-"≤"]),
    (   Value =:= inf
    ->  Shown = '+∞'
    ;   Value =:= -inf
    ->  Shown = '-∞'
    ;   Shown = Value
    ),
    format(string(Note), "~w~w", [Sign, Shown]).

picture_options(Qualified, Label, Module:Options) :-
    strip_module(Qualified, Module, Given),
    (   select_option(label(Closure), Given, Options)
    ->  Label = Module:Closure
    ;   Label = none,
        Options = Given
    ).

label(Label, Pos, Text) :-
    copy_term_nat(Pos, Copy),
    (   Label \== none,
        call(Label, Copy, Shown)
    ->  format(string(Text), "~w", [Shown])
    ;   term_variables(Copy, Free),
        maplist(=('_'), Free),
        format(string(Text), "~w", [Copy])
    ).

check_size(Nodes) :-
    most_nodes(Most),
    (   length(Nodes, Count),
        Count > Most
    ->  too_large
    ;   true
    ).

too_large :-
    throw(error(representation_error(picture_size),
                context(_, 'a picture holds at most 200 positions and 600 moves'))).

save(File, Kind, Nodes, Edges, Legend) :-
    file_name_extension(_, Extension, File),
    downcase_atom(Extension, Format),
    (   \+ memberchk(Format, [svg, dot])
    ->  domain_error(svg_or_dot_file, File)
    ;   length(Edges, Count),
        Count > 600
    ->  too_large
    ;   '$picture'(Format, Kind, Nodes, Edges, Legend, Text),
        setup_call_cleanup(open(File, write, Stream, [encoding(utf8)]),
                           write(Stream, Text),
                           close(Stream))
    ).
