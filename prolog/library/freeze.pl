:- module(freeze, [freeze/2, frozen/2]).

/** <module> Delay a goal until a variable is bound */

:- meta_predicate freeze(?, 0).

%!  freeze(?Variable, :Goal) is nondet.
%   Calls Goal as soon as Variable is bound.
freeze(Variable, Goal) :-
    (   nonvar(Variable)
    ->  call(Goal)
    ;   get_attr(Variable, freeze, Earlier)
    ->  put_attr(Variable, freeze, (Earlier, Goal))
    ;   put_attr(Variable, freeze, Goal)
    ).

%!  frozen(@Term, -Goal) is det.
%   Goal is the conjunction of the goals that wait on the variables of Term, or `true`.
frozen(Term, Goal) :-
    term_attvars(Term, Waiting),
    maplist(get_attrs, Waiting, Attributes),
    term_variables(Waiting-Attributes, Variables),
    copy_term(Variables, Copies, Goals),
    Copies = Variables,
    conjunction(Goals, Goal).

conjunction([], true).
conjunction([First|Rest], Goal) :-
    (   Rest == []
    ->  Goal = First
    ;   Goal = (First, Others),
        conjunction(Rest, Others)
    ).

attr_unify_hook(Goal, Other) :-
    (   nonvar(Other)
    ->  call_each(Goal)
    ;   get_attr(Other, freeze, Earlier)
    ->  put_attr(Other, freeze, (Earlier, Goal))
    ;   put_attr(Other, freeze, Goal)
    ).

% Each goal names its module, so a comma is one of ours.
call_each(Goals) :-
    (   Goals = (Earlier, Later)
    ->  call_each(Earlier),
        call_each(Later)
    ;   call(Goals)
    ).

attribute_goals(Variable) -->
    { get_attr(Variable, freeze, Goal) },
    residual(Goal, Variable).

residual((Earlier, Later), Variable) -->
    !,
    residual(Earlier, Variable),
    residual(Later, Variable).
residual(Goal, Variable) -->
    [freeze(Variable, Goal)].
