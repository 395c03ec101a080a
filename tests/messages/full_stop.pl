parent(ann, bob)
parent(bob, cid).

grandparent(X, Z) :-
    parent(X, Y)
    parent(Y, Z).

orphan(X) :- \+ parent(_, X),
adult(X) :- parent(X, _).

a.b.
last(clause)
