parent(ann, bob).
parent(bob, cid).
parent(bob, dot).

ancestor(X, Y) :- parent(X, Y).
ancestor(X, Z) :- parent(X, Y), ancestor(Y, Z).

largest(X, Y, X) :- X >= Y, !.
largest(_, Y, Y).

loop :- loop.
