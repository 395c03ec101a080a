% Inserts into a red-black tree, and looks keys up.

top :- answer(_).

answer(Found) :-
    findall(Count, (between(1, 8, Seed), fill(15000, Seed, nil, Tree), probe(30000, Tree, 0, Count)), Found).

fill(0, _, Tree, Tree) :- !.
fill(N, Seed, Tree0, Tree) :-
    Next is (Seed*75+74) mod 65537,
    put(Tree0, Next, t(_, L, K, R)),
    M is N-1,
    fill(M, Next, t(black, L, K, R), Tree).

put(nil, Key, t(red, nil, Key, nil)).
put(t(Colour, L, K, R), Key, Tree) :-
    compare(Order, Key, K),
    put(Order, Key, Colour, L, K, R, Tree).

put(=, _, Colour, L, K, R, t(Colour, L, K, R)).
put(<, Key, Colour, L, K, R, Tree) :- put(L, Key, L1), balance(Colour, L1, K, R, Tree).
put(>, Key, Colour, L, K, R, Tree) :- put(R, Key, R1), balance(Colour, L, K, R1, Tree).

balance(black, L, K, R, Tree) :-
    two_reds(L, K, R, A, X, B, Y, C, Z, D),
    !,
    Tree = t(red, t(black, A, X, B), Y, t(black, C, Z, D)).
balance(Colour, L, K, R, t(Colour, L, K, R)).

two_reds(t(red, t(red, A, X, B), Y, C), Z, D, A, X, B, Y, C, Z, D).
two_reds(t(red, A, X, t(red, B, Y, C)), Z, D, A, X, B, Y, C, Z, D).
two_reds(A, X, t(red, t(red, B, Y, C), Z, D), A, X, B, Y, C, Z, D).
two_reds(A, X, t(red, B, Y, t(red, C, Z, D)), A, X, B, Y, C, Z, D).

probe(0, _, Count, Count) :- !.
probe(Key, Tree, Count0, Count) :-
    ( holds(Tree, Key) -> Count1 is Count0+1 ; Count1 = Count0 ),
    Next is Key-1,
    probe(Next, Tree, Count1, Count).

holds(t(_, L, K, R), Key) :-
    ( Key < K -> holds(L, Key) ; Key > K -> holds(R, Key) ; true ).
