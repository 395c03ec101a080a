% A breadth-first search whose graph, queue and marks are asserted facts.

:- dynamic((edge/2, waiting/2, seen/1)).

top :- answer(_).

answer(Farthest) :-
    retractall(edge(_, _)),
    ( jump(100, From, To), assertz(edge(From, To)), fail ; true ),
    findall(Distance, (between(0, 9, Start), search(Start, Distance)), Farthest).

jump(Size, From, To) :-
    Last is Size-1,
    between(0, Last, X), between(0, Last, Y),
    member(DX/DY, [1/2, 2/1, -1/2, -2/1, 1/(-2), 2/(-1), -1/(-2), -2/(-1)]),
    U is X+DX, U >= 0, U < Size,
    V is Y+DY, V >= 0, V < Size,
    From is X*Size+Y, To is U*Size+V.

search(Start, Farthest) :-
    retractall(seen(_)),
    visit(Start, 0),
    spread(0, Farthest).

visit(Square, Distance) :- assertz(seen(Square)), assertz(waiting(Square, Distance)).

spread(_, Farthest) :-
    retract(waiting(Square, Distance)),
    !,
    Further is Distance+1,
    ( edge(Square, Next), \+ seen(Next), visit(Next, Further), fail ; true ),
    spread(Distance, Farthest).
spread(Farthest, Farthest).
