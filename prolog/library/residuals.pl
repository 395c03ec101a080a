:- module('$residuals', [copy_term/3]).

/** <module> The goals that stand for the attributes of variables */

%!  copy_term(+Term, -Copy, -Goals) is det.
%   Copy is a copy of Term without attributes, and calling Goals would put them back.
copy_term(Term, Copy, Goals) :-
    term_attvars(Term, Variables),
    findall(Plain,
            ( foldl(variable_goals, Variables, Found, []),
              copy_term_nat(Term-Found, Plain)
            ),
            [Copy-Goals]).

variable_goals(Variable) -->
    (   { get_attrs(Variable, Attributes) }
    ->  attributes_goals(Attributes, Variable)
    ;   []
    ).

attributes_goals([], _) --> [].
attributes_goals(att(Module, Value, Rest), Variable) -->
    (   { current_predicate(Module:attribute_goals/3) },
        call(Module:attribute_goals, Variable)
    ->  []
    ;   [put_attr(Variable, Module, Value)]
    ),
    attributes_goals(Rest, Variable).
