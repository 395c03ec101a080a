% Asking about predicates, and listing them.

:- dynamic stock/2, empty/0.

stock(apple, "three").
stock(Fruit, none) :- \+ fresh(Fruit, _).

greet([], _).
greet([Name|Names], Greeting) :-
    (   Name == me
    ->  true
    ;   format("~w ~w~n", [Greeting, Name])
    ),
    greet(Names, Greeting).

:- begin_tests(inspection).

test(arity_of_a_name, all(N == [2])) :- current_predicate(greet/N).
test(declared_without_clauses) :- current_predicate(empty/0).
test(builtins_are_not_the_programs, fail) :- current_predicate(atom_length/_).
test(not_an_indicator, error(type_error(predicate_indicator, 0/0))) :- current_predicate(0/0).
test(head_of_a_name, Head =@= stock(_, _)) :- current_predicate(stock, Head).
test(dynamic) :- predicate_property(stock(_, _), dynamic).
test(static, fail) :- predicate_property(greet(_, _), dynamic).
test(clause_count, N == 2) :- predicate_property(greet(_, _), number_of_clauses(N)).
test(autoloads) :- predicate_property(sumlist(_, _), built_in).
test(unknown, fail) :- predicate_property(no_such_thing, defined).
test(nth_clause, Head == stock(apple, "three")) :-
    nth_clause(stock(_, _), 1, Reference),
    clause(Head, true, Reference).
test(static_code_is_visible, all(Body == [true])) :- clause(greet([], _), Body).

test(listing_dynamic, Text == ":- dynamic stock/2.\n\nstock(apple, \"three\").\n\c
                               stock(Fruit, none) :-\n    \\+ fresh(Fruit, _).\n\n") :-
    with_output_to(string(Text), listing(stock)).
test(listing_keeps_names, Lines == [ "greet([], _).",
                                     "greet([Name|Names], Greeting) :-",
                                     "    (   Name==me",
                                     "    ->  true",
                                     "    ;   format(\"~w ~w~n\", [Greeting, Name])",
                                     "    ),",
                                     "    greet(Names, Greeting).",
                                     "" ]) :-
    with_output_to(string(Text), listing(greet/2)),
    string_lines(Text, Lines).
test(listing_unknown, error(existence_error(procedure, nothing))) :- listing(nothing).
test(portray_clause, Text == "f(A, _, A, 'x y', [1, 2]).\n") :-
    with_output_to(string(Text), portray_clause(f(X, _, X, 'x y', [1, 2]))).

:- end_tests(inspection).
