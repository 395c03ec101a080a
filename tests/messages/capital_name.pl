Wins(1).
Start :- true.
