factorial(N, F) :- M is N-1, factorial(M, G), F is N*G.
factorial(0, 1).
