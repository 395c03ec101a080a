small(X) :- X <= 3.
large(X) :- X => 3.
differ(X, Y) :- X != Y.
sign(X, S) :- ( X => 0 -> S = 1 ; S = -1 ).
