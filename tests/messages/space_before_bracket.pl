wins (X) :- X > 0.
