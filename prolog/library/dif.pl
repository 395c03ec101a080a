:- module(dif, [dif/2]).

/** <module> The constraint that two terms differ

A constraint is `dif(Done, A, B)`. It waits on the variables of one binding that A = B would need,
since the terms cannot become identical before that binding is made. Once woken it is marked Done,
and what is left of it is posted afresh.
*/

%!  dif(?A, ?B) is semidet.
%   A and B are different terms, and any later unification that makes them identical fails.
dif(A, B) :-
    (   unifiable(A, B, Bindings)
    ->  Bindings = [Variable = Value|_],
        sides(Bindings, Lefts, Rights),
        Constraint = dif(_Done, Lefts, Rights),
        watch(Variable, Constraint),
        watch(Value, Constraint)
    ;   true
    ).

sides([], [], []).
sides([Left = Right|Bindings], [Left|Lefts], [Right|Rights]) :-
    sides(Bindings, Lefts, Rights).

watch(Term, Constraint) :-
    (   nonvar(Term)
    ->  true
    ;   get_attr(Term, dif, Constraints)
    ->  put_attr(Term, dif, [Constraint|Constraints])
    ;   put_attr(Term, dif, [Constraint])
    ).

attr_unify_hook(Constraints, _) :-
    post_again(Constraints).

post_again([]).
post_again([dif(Done, A, B)|Constraints]) :-
    (   var(Done)
    ->  Done = true,
        dif(A, B)
    ;   true
    ),
    post_again(Constraints).

attribute_goals(Variable) -->
    { get_attr(Variable, dif, Newest),
      reverse(Newest, Constraints)
    },
    residual(Constraints).

% Marking a constraint keeps its second variable from reporting it again; copy_term/3 undoes it.
residual([]) --> [].
residual([dif(Done, Lefts, Rights)|Constraints]) -->
    (   { var(Done),
          unifiable(Lefts, Rights, Bindings)
        }
    ->  { Done = true,
          sides(Bindings, Variables, Values),
          packed(Variables, A),
          packed(Values, B)
        },
        [dif(A, B)]
    ;   []
    ),
    residual(Constraints).

packed(Terms, Packed) :-
    (   Terms = [Only]
    ->  Packed = Only
    ;   Packed =.. [f|Terms]
    ).
