% Runs each query of a generated program twice, and prints its first answers.

main(Module) :-
    forall(( between(1, 2, _), Module:query(Shown, Goal) ),
           catch(answers(Shown, Module:Goal), Ball, caught(Ball))),
    forall(Module:fact(Fact), show(Fact)),
    flag(count, Count, 0),
    show(Count).

answers(Shown, Goal) :-
    flag(left, _, 12),
    (   call_cleanup(Goal, IsLast = true),
        show(Shown),
        (   IsLast == true
        ->  writeln('% no choice point')
        ;   true
        ),
        flag(left, Left, Left-1),
        Left =:= 1
    ->  show(enough)
    ;   show(done)
    ).

caught(error(Formal, _)) :-
    !,
    (   cyclic_term(Formal)
    ->  show(type_error(cyclic))
    ;   show(Formal)
    ).
caught(Ball) :-
    show(Ball).

show(Term) :-
    (   cyclic_term(Term)
    ->  writeln(cyclic)
    ;   copy_term_nat(Term, Copy),
        numbervars(Copy, 0, _),
        write_term(Copy, [quoted(true), numbervars(true), max_depth(12), nl(true)])
    ).
