mean(Numbers, Mean) :- sum_list(Numbers, Sum), length(Numbers, Count), Mean is Sum/Count.
report(Numbers) :- mean(Numbers, Mean), print(Mean).
main :- report([]), nl.
resign :- throw(resigned).

:- main.
:- resign.
:- atom_length(_, _).
:- fail.
