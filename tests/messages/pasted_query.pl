wins(1).
?- wins(1).
wins(X), write(X).
X is 1+2, print(X).
| ?- wins(2).
write(hello).
