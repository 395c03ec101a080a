// the sign of a number
zero(0).
sign(X, S) :- if X > 0 then S = 1 else S = 0.
half(.5).
greet :- write('c'est l'heure').
write(X) :- print(X).
