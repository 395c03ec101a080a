factorial(0, 1).

:- halt.
