:- module('$bags', [bagof/3, setof/3, (^)/2]).

/** <module> All the answers of a goal, grouped by its free variables */

:- meta_predicate bagof(?, ^, -), setof(?, ^, -), ^(?, 0).

%!  bagof(?Template, :Goal, -Bag) is nondet.
%   Bag lists Template for each answer of Goal, and is not empty. There is one Bag for each binding of
%   the variables of Goal that are neither in Template nor marked by `Variable^Goal`.
bagof(Template, Goal, Bag) :-
    answers(Template, Goal, Bag, Found),
    Bag = Found.

%!  setof(?Template, :Goal, -Set) is nondet.
%   Like bagof/3, with a list that is sorted and has no duplicates.
setof(Template, Goal, Set) :-
    answers(Template, Goal, Set, Found),
    sort(Found, Set).

answers(Template, Quantified, Result, Found) :-
    '$free_variables'(Template, Quantified, Goal, Free, Result),
    (   Free == []
    ->  findall(Template, Goal, Found),
        Found \== []
    ;   Witness =.. [v|Free],
        findall(Witness-Template, Goal, Pairs),
        '$group_answers'(Pairs, Groups),
        '$each'(Witness-Found, Groups)
    ).

%!  ?Variable ^ :Goal is nondet.
%   Calls Goal. In bagof/3 and setof/3, answers are not grouped by Variable.
_^Goal :-
    call(Goal).
