factorial(0, 1).
factorial(N, F) :- N > 0, M is N-1, factorial(M, G), F is N+G.
