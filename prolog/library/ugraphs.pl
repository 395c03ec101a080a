:- module(ugraphs,
          [ vertices_edges_to_ugraph/3, vertices/2, edges/2, add_vertices/3, del_vertices/3,
            add_edges/3, del_edges/3, neighbours/3, neighbors/3, transpose_ugraph/2, ugraph_union/3,
            complement/2, compose/3, reachable/3, transitive_closure/2, top_sort/2
          ]).

/** <module> Directed graphs, as sorted lists of `Vertex-Neighbours` */

%!  vertices_edges_to_ugraph(+Vertices, +Edges, -Graph) is det.
%   Graph has these Vertices, and the `From-To` Edges with their ends.
vertices_edges_to_ugraph(Vertices, Edges, Graph) :-
    pairs_keys_values(Edges, Starts, Ends),
    append([Vertices, Starts, Ends], Mentioned),
    sort(Mentioned, All),
    sort(Edges, Sorted),
    group_pairs_by_key(Sorted, Groups),
    foldl(with_neighbours, All, Graph, Groups, _).

with_neighbours(Vertex, Vertex-Neighbours, Groups0, Groups) :-
    (   Groups0 = [From-Ends|Rest],
        From == Vertex
    ->  Neighbours = Ends,
        Groups = Rest
    ;   Neighbours = [],
        Groups = Groups0
    ).

%!  vertices(+Graph, -Vertices) is det.
%   Vertices are those of Graph, in order.
vertices(Graph, Vertices) :-
    pairs_keys(Graph, Vertices).

%!  edges(+Graph, -Edges) is det.
%   Edges are the `From-To` pairs of Graph, in order.
edges(Graph, Edges) :-
    findall(From-To, ( member(From-Neighbours, Graph), member(To, Neighbours) ), Edges).

%!  add_vertices(+Graph0, +Vertices, -Graph) is det.
%   Graph is Graph0 with these Vertices too.
add_vertices(Graph0, Vertices, Graph) :-
    vertices_edges_to_ugraph(Vertices, [], Added),
    ugraph_union(Graph0, Added, Graph).

%!  del_vertices(+Graph0, +Vertices, -Graph) is det.
%   Graph is Graph0 without these Vertices and their edges.
del_vertices(Graph0, Vertices, Graph) :-
    sort(Vertices, Removed),
    findall(Vertex-Kept,
            ( member(Vertex-Neighbours, Graph0),
              \+ ord_memberchk(Vertex, Removed),
              ord_subtract(Neighbours, Removed, Kept)
            ),
            Graph).

%!  add_edges(+Graph0, +Edges, -Graph) is det.
%   Graph is Graph0 with these Edges too.
add_edges(Graph0, Edges, Graph) :-
    vertices_edges_to_ugraph([], Edges, Added),
    ugraph_union(Graph0, Added, Graph).

%!  del_edges(+Graph0, +Edges, -Graph) is det.
%   Graph is Graph0 without these Edges.
del_edges(Graph0, Edges, Graph) :-
    edges(Graph0, All),
    sort(Edges, Removed),
    ord_subtract(All, Removed, Kept),
    with_edges(Graph0, Kept, Graph).

with_edges(Graph0, Edges, Graph) :-
    vertices(Graph0, Vertices),
    vertices_edges_to_ugraph(Vertices, Edges, Graph).

%!  neighbours(+Vertex, +Graph, -Neighbours) is semidet.
%   An edge leads from Vertex to each of Neighbours.
neighbours(Vertex, Graph, Neighbours) :-
    member(Other-Found, Graph),
    Other == Vertex,
    !,
    Neighbours = Found.

%!  neighbors(+Vertex, +Graph, -Neighbours) is semidet.
%   The same as neighbours/3.
neighbors(Vertex, Graph, Neighbours) :-
    neighbours(Vertex, Graph, Neighbours).

%!  transpose_ugraph(+Graph, -Reversed) is det.
%   Reversed has each edge of Graph the other way round.
transpose_ugraph(Graph, Reversed) :-
    edges(Graph, Edges),
    transpose_pairs(Edges, Flipped),
    with_edges(Graph, Flipped, Reversed).

%!  ugraph_union(+Graph1, +Graph2, -Graph) is det.
%   Graph has the vertices and the edges of both.
ugraph_union(Graph1, Graph2, Graph) :-
    append(Graph1, Graph2, Both),
    edges(Both, Edges),
    with_edges(Both, Edges, Graph).

%!  complement(+Graph, -Complement) is det.
%   Complement joins the distinct vertices that Graph does not.
complement(Graph, Complement) :-
    vertices(Graph, All),
    findall(Vertex-Others,
            ( member(Vertex-Neighbours, Graph),
              ord_add_element(Neighbours, Vertex, Near),
              ord_subtract(All, Near, Others)
            ),
            Complement).

%!  compose(+First, +Second, -Graph) is det.
%   An edge of Graph is an edge of First followed by one of Second.
compose(First, Second, Graph) :-
    findall(From-To,
            ( member(From-Middles, First),
              member(Middle, Middles),
              neighbours(Middle, Second, Ends),
              member(To, Ends)
            ),
            Edges),
    append(First, Second, Both),
    with_edges(Both, Edges, Graph).

%!  reachable(+Vertex, +Graph, -Vertices) is semidet.
%   Vertices are Vertex and those that a path from it leads to.
reachable(Vertex, Graph, Vertices) :-
    ord_list_to_assoc(Graph, Unvisited),
    get_assoc(Vertex, Unvisited, _),
    reached_from([Vertex], Unvisited, Vertices).

reached_from(Starts, Unvisited, Vertices) :-
    visit(Starts, Unvisited, Visited),
    sort(Visited, Vertices).

visit([], _, []).
visit([Vertex|Waiting], Unvisited0, Visited) :-
    (   del_assoc(Vertex, Unvisited0, Neighbours, Unvisited)
    ->  Visited = [Vertex|Later],
        append(Neighbours, Waiting, Next),
        visit(Next, Unvisited, Later)
    ;   visit(Waiting, Unvisited0, Visited)
    ).

%!  transitive_closure(+Graph, -Closure) is det.
%   Closure has an edge for each path of Graph.
transitive_closure(Graph, Closure) :-
    ord_list_to_assoc(Graph, Unvisited),
    findall(Vertex-Reached,
            ( member(Vertex-Neighbours, Graph),
              reached_from(Neighbours, Unvisited, Reached)
            ),
            Closure).

%!  top_sort(+Graph, -Sorted) is semidet.
%   Sorted lists the vertices so that each edge leads forward. Fails if Graph has a cycle.
top_sort(Graph, Sorted) :-
    transpose_ugraph(Graph, Reversed),
    findall(Vertex, member(Vertex-[], Reversed), Sources),
    findall(Vertex-Count, ( member(Vertex-Before, Reversed), length(Before, Count) ), Counts),
    ord_list_to_assoc(Counts, Waiting),
    ord_list_to_assoc(Graph, Successors),
    emit(Sources, Successors, Waiting, Order),
    same_length(Order, Graph),
    Sorted = Order.

emit([], _, _, []).
emit([Vertex|Ready0], Successors, Waiting0, [Vertex|Order]) :-
    get_assoc(Vertex, Successors, Neighbours),
    foldl(release, Neighbours, Ready0-Waiting0, Ready-Waiting),
    emit(Ready, Successors, Waiting, Order).

release(Vertex, Ready0-Waiting0, Ready-Waiting) :-
    get_assoc(Vertex, Waiting0, Count0, Waiting, Count),
    Count is Count0-1,
    (   Count =:= 0
    ->  Ready = [Vertex|Ready0]
    ;   Ready = Ready0
    ).
