factorial(N, F) :- catch(factorial_(N, F), _, factorial(N, F)).

factorial_(_, _) :- repeat, fail.
