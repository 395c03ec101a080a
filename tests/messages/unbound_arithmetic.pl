size([], 0).
size([_|Tail], Size) :- Size is Smaller+1, size(Tail, Smaller).

area(Width, Height, Area) :- Twice is 2*Width, Area is Twice*Height.

positive(Number) :- Number > 0.

:- size([a], _).
:- area(2, _, _).
:- positive(_).
:- _ is n+1.

guarded(A, B) :- catch(_ is A+1, _, true), _ is B+1.
:- guarded(1, _).

bounded(Low, High) --> { Low > 0 }, [], { High > 0 }.
:- bounded(1, _, [], _).
