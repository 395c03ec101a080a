greet :- write('hello), nl.
