resign :- write(‘I resign’).
