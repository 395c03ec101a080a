:- module(aggregate,
          [ aggregate_all/3, aggregate_all/4, aggregate/3, aggregate/4, foreach/2 ]).

/** <module> Count, sum and compare the solutions of a goal

An aggregate is `count`, `sum(X)`, `max(X)`, `min(X)`, `max(X, Witness)`, `min(X, Witness)`,
`bag(X)`, `set(X)`, or a compound term whose arguments are these.
*/

:- meta_predicate
    aggregate_all(?, 0, -),
    aggregate_all(?, ?, 0, -),
    aggregate(?, ^, -),
    aggregate(?, ?, ^, -),
    foreach(0, 0).

%!  aggregate_all(+Aggregate, :Goal, -Result) is semidet.
%   Result is Aggregate over all solutions of Goal; `max` and `min` fail if there is none.
aggregate_all(Aggregate, Goal, Result) :-
    (   Aggregate == count
    ->  running_sum(1, Goal, Result)
    ;   nonvar(Aggregate),
        Aggregate = sum(Expression)
    ->  running_sum(Expression, Goal, Result)
    ;   nonvar(Aggregate),
        extreme(Aggregate, Choice, Pair, Best, Extreme)
    ->  running_best(Choice, Pair, Goal, Best),
        Result = Extreme
    ;   template(Aggregate, Template),
        findall(Template, Goal, Items),
        reduce(Aggregate, Items, Result)
    ).

% Counts and sums take constant space, however many solutions there are.
running_sum(Expression, Goal, Sum) :-
    duplicate_term(total(0), Total),
    (   call(Goal),
        arg(1, Total, Sum0),
        Sum1 is Sum0+Expression,
        '$nb_assign'(1, Total, Sum1),
        fail
    ;   arg(1, Total, Sum)
    ).

% Aggregate asks for the Value-Witness pair that Choice keeps, and gives it as Extreme.
extreme(max(X), max, X-[], Max-_, Max).
extreme(min(X), min, X-[], Min-_, Min).
extreme(max(X, W), >, X-W, Max-Witness, max(Max, Witness)).
extreme(min(X, W), <, X-W, Min-Witness, min(Min, Witness)).

running_best(Choice, Expression-Witness, Goal, Best) :-
    duplicate_term(best(none), State),
    (   call(Goal),
        Value is Expression,
        arg(1, State, Known),
        (   Known = Old-_
        ->  beats(Choice, Value, Old)
        ;   true
        ),
        '$nb_assign'(1, State, Value-Witness),
        fail
    ;   arg(1, State, Best)
    ).

% Of equal values, the first keeps its witness, but max/2 and min/2 prefer a float.
beats(>, Value, Old) :- Value > Old.
beats(<, Value, Old) :- Value < Old.
beats(max, Value, Old) :- Best is max(Old, Value), Best \== Old.
beats(min, Value, Old) :- Best is min(Old, Value), Best \== Old.

%!  aggregate_all(+Aggregate, +Discriminator, :Goal, -Result) is semidet.
%   As aggregate_all/3, over the solutions that differ in Discriminator or in what is aggregated.
aggregate_all(Aggregate, Discriminator, Goal, Result) :-
    template(Aggregate, Template),
    findall(Discriminator-Template, Goal, Found),
    sort(Found, Pairs),
    pairs_values(Pairs, Items),
    reduce(Aggregate, Items, Result).

%!  aggregate(+Aggregate, :Goal, -Result) is nondet.
%   Result is Aggregate over each group of solutions that bagof/3 makes of Goal.
aggregate(Aggregate, Goal, Result) :-
    template(Aggregate, Template),
    bagof(Template, Goal, Items),
    reduce(Aggregate, Items, Result).

%!  aggregate(+Aggregate, +Discriminator, :Goal, -Result) is nondet.
%   As aggregate/3, with the groups that setof/3 makes for Discriminator.
aggregate(Aggregate, Discriminator, Goal, Result) :-
    template(Aggregate, Template),
    setof(Discriminator-Template, Goal, Pairs),
    pairs_values(Pairs, Items),
    reduce(Aggregate, Items, Result).

% Template is what Aggregate needs of each solution.
template(Aggregate, Template) :-
    (   var(Aggregate)
    ->  instantiation_error(Aggregate)
    ;   simple_template(Aggregate, Simple)
    ->  Template = Simple
    ;   compound(Aggregate)
    ->  Aggregate =.. [_|Parts],
        maplist(template, Parts, Template)
    ;   domain_error(aggregate_template, Aggregate)
    ).

simple_template(count, 1).
simple_template(sum(X), X).
simple_template(max(X), X).
simple_template(min(X), X).
simple_template(max(X, Witness), X-Witness).
simple_template(min(X, Witness), X-Witness).
simple_template(bag(X), X).
simple_template(set(X), X).

reduce(Aggregate, Items, Result) :-
    (   simple_template(Aggregate, _)
    ->  reduce_simple(Aggregate, Items, Reduced)
    ;   Aggregate =.. [Name|Parts],
        reduce_columns(Parts, Items, Results),
        Reduced =.. [Name|Results]
    ),
    Result = Reduced.

reduce_columns([], _, []).
reduce_columns([Part|Parts], Rows, [Result|Results]) :-
    maplist(head_tail, Rows, Column, Rests),
    reduce(Part, Column, Result),
    reduce_columns(Parts, Rests, Results).

head_tail([Head|Tail], Head, Tail).

reduce_simple(count, Items, Count) :-
    length(Items, Count).
reduce_simple(sum(_), Items, Sum) :-
    sum_list(Items, Sum).
reduce_simple(max(_), Items, Max) :-
    aggregate_all(max(X), member(X, Items), Max).
reduce_simple(min(_), Items, Min) :-
    aggregate_all(min(X), member(X, Items), Min).
reduce_simple(max(_, _), Pairs, Max) :-
    aggregate_all(max(X, Witness), member(X-Witness, Pairs), Max).
reduce_simple(min(_, _), Pairs, Min) :-
    aggregate_all(min(X, Witness), member(X-Witness, Pairs), Min).
reduce_simple(bag(_), Items, Items).
reduce_simple(set(_), Items, Set) :-
    sort(Items, Set).

%!  foreach(:Generator, :Goal) is nondet.
%   The conjunction of Goal for each solution of Generator, which keeps Goal's own bindings.
foreach(Generator, Goal) :-
    term_variables(Generator, Generated),
    term_variables(Generated-Goal, All),
    append(Generated, Shared, All),
    findall(Generated, Generator, Solutions),
    maplist(call_instance(Generated-Shared-Goal, Shared), Solutions).

call_instance(Pattern, Shared, Solution) :-
    copy_term_nat(Pattern, Solution-Shared-Goal),
    call(Goal).
