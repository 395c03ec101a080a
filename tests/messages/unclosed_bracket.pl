move([X, Y], [X, Z) :- Z is Y-1.

wins(Pos) :-
    \+ (move(Pos, Next),
        wins(Next).
