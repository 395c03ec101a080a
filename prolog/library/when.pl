:- module(when, [when/2]).

/** <module> Delay a goal until a condition holds

A delayed goal is `delayed(Done, Condition, Goal)`, held by each variable whose binding may settle
the condition. Once woken it is marked Done, and is run or delayed afresh.
*/

:- meta_predicate when(+, 0).

%!  when(+Condition, :Goal) is nondet.
%   Calls Goal once Condition holds: `nonvar(X)`, `ground(X)`, `?=(X, Y)`, or these with `,` and `;`.
when(Condition, Goal) :-
    check_condition(Condition),
    run_or_delay(Condition, Goal).

check_condition(Condition) :-
    (   var(Condition)
    ->  instantiation_error(Condition)
    ;   ( Condition = (A, B) ; Condition = (A ; B) )
    ->  check_condition(A),
        check_condition(B)
    ;   ( Condition = nonvar(_) ; Condition = ground(_) ; Condition = ?=(_, _) )
    ->  true
    ;   domain_error(when_condition, Condition)
    ).

run_or_delay(Condition, Goal) :-
    (   waits(Condition, Left, Terms)
    ->  term_variables(Terms, Variables),
        watch(Variables, delayed(_Done, Left, Goal))
    ;   call(Goal)
    ).

% Condition does not hold yet. Left is what remains of it, and it waits on the variables of Terms.
waits(nonvar(X), nonvar(X), X) :-
    var(X).
waits(ground(Term), ground(Term), First) :-
    term_variables(Term, [First|_]).
waits(?=(X, Y), ?=(X, Y), Bindings) :-
    unifiable(X, Y, Bindings),
    Bindings \== [].
waits((A, B), Left, Terms) :-
    (   waits(A, LeftOfA, Terms)
    ->  Left = (LeftOfA, B)
    ;   waits(B, Left, Terms)
    ).
waits((A ; B), (LeftOfA ; LeftOfB), TermsOfA-TermsOfB) :-
    waits(A, LeftOfA, TermsOfA),
    waits(B, LeftOfB, TermsOfB).

watch([], _).
watch([Variable|Variables], Delayed) :-
    (   get_attr(Variable, when, Earlier)
    ->  put_attr(Variable, when, [Delayed|Earlier])
    ;   put_attr(Variable, when, [Delayed])
    ),
    watch(Variables, Delayed).

attr_unify_hook([], _).
attr_unify_hook([Newest|Earlier], Value) :-
    attr_unify_hook(Earlier, Value),
    wake(Newest).

wake(delayed(Done, Condition, Goal)) :-
    (   var(Done)
    ->  Done = true,
        run_or_delay(Condition, Goal)
    ;   true
    ).

attribute_goals(Variable) -->
    { get_attr(Variable, when, Newest),
      reverse(Newest, Delayed)
    },
    foldl(residual, Delayed).

% Marking a goal keeps its other variables from reporting it again; copy_term/3 undoes it.
residual(delayed(Done, Condition, Goal)) -->
    (   { var(Done) }
    ->  { Done = true },
        [when(Condition, Goal)]
    ;   []
    ).
