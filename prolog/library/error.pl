:- module(error,
          [ must_be/2, is_of_type/2,
            instantiation_error/1, uninstantiation_error/1, type_error/2, domain_error/2,
            existence_error/2, existence_error/3, permission_error/3,
            representation_error/1, resource_error/1, syntax_error/1
          ]).

/** <module> Check arguments and raise the standard errors

A program adds a type of its own with a clause of `error:has_type(Type, Term)`.
*/

:- multifile has_type/2.

%!  must_be(+Type, @Term) is det.
%   Raises the instantiation or type error that fits unless Term is of Type.
must_be(Type, Term) :-
    (   nonvar(Type),
        has_type(Type, Term)
    ->  true
    ;   need_type(Type),
        reject(Type, Term)
    ).

%!  is_of_type(+Type, @Term) is semidet.
%   Term is of Type, such as `integer`, `nonneg`, `list(atom)`, `between(1, 9)` or `oneof([a, b])`.
is_of_type(Type, Term) :-
    (   nonvar(Type),
        has_type(Type, Term)
    ->  true
    ;   need_type(Type),
        fail
    ).

need_type(Type) :-
    (   var(Type)
    ->  instantiation_error(Type)
    ;   \+ \+ clause(has_type(Type, _), _)
    ->  true
    ;   existence_error(type, Type)
    ).

has_type(any, _).
has_type(acyclic, X) :- \+ cyclic_term(X).
has_type(atom, X) :- atom(X).
has_type(atomic, X) :- atomic(X).
has_type(between(Low, High), X) :- in_range(Low, High, X).
has_type(boolean, X) :- has_type(oneof([true, false]), X).
has_type(callable, X) :- callable(X).
has_type(char, X) :- atom(X), atom_length(X, 1).
has_type(chars, X) :- has_type(list(char), X).
has_type(code, X) :- in_range(0, 0x10ffff, X).
has_type(codes, X) :- has_type(list(code), X).
has_type(compound, X) :- compound(X).
has_type(constant, X) :- atomic(X).
has_type(cyclic, X) :- cyclic_term(X).
has_type(float, X) :- float(X).
has_type(ground, X) :- ground(X).
has_type(integer, X) :- integer(X).
has_type(list, X) :- is_list(X).
has_type(list(Type), X) :- is_list(X), maplist(is_of_type(Type), X).
has_type(list_or_partial_list, X) :- list_end(X, End), ( var(End) -> true ; End == [] ).
has_type(negative_integer, X) :- integer(X), X < 0.
has_type(nonneg, X) :- integer(X), X >= 0.
has_type(nonvar, X) :- nonvar(X).
has_type(number, X) :- number(X).
has_type(oneof(Values), X) :- ground(X), memberchk(X, Values).
has_type(pair, X) :- nonvar(X), X = _-_.
has_type(positive_integer, X) :- integer(X), X > 0.
has_type(proper_list, X) :- is_list(X).
has_type(rational, X) :- rational(X).
has_type(string, X) :- string(X).
has_type(symbol, X) :- atom(X).
has_type(text, X) :- ( atom(X) ; string(X) ; has_type(chars, X) ; has_type(codes, X) ), !.
has_type(var, X) :- var(X).

in_range(Low, High, X) :-
    (   integer(Low),
        \+ float(High)
    ->  integer(X)
    ;   number(X)
    ),
    X >= Low,
    (   High == infinite
    ->  true
    ;   X =< High
    ).

% End is what follows the cells of List. A second pointer at half speed catches a cyclic list.
list_end(List, End) :-
    list_end(List, List, 0, End).

list_end(List, Behind, Odd, End) :-
    (   nonvar(List),
        List = [_|Tail]
    ->  (   same_term(Tail, Behind)
        ->  End = List
        ;   Odd =:= 1
        ->  Behind = [_|Next],
            list_end(Tail, Next, 0, End)
        ;   list_end(Tail, Behind, 1, End)
        )
    ;   End = List
    ).

reject(var, Term) :-
    !,
    uninstantiation_error(Term).
reject(Type, Term) :-
    (   var(Term)
    ;   Type == ground
    ),
    !,
    instantiation_error(Term).
reject(Type, Term) :-
    element_type(Type, Element),
    !,
    list_end(Term, End),
    (   End == []
    ->  maplist(must_be(Element), Term)
    ;   var(End)
    ->  instantiation_error(Term)
    ;   Element == any
    ->  type_error(list, Term)
    ;   type_error(Type, Term)
    ).
reject(Type, Term) :-
    type_error(Type, Term).

element_type(list, any).
element_type(proper_list, any).
element_type(list_or_partial_list, any).
element_type(list(Type), Type).
element_type(chars, char).
element_type(codes, code).

%!  instantiation_error(@Term) is det.
%   Raises the error that says that Term is not bound enough.
instantiation_error(_) :-
    throw(error(instantiation_error, _)).

%!  uninstantiation_error(@Term) is det.
%   Raises the error that says that Term should be unbound.
uninstantiation_error(Term) :-
    throw(error(uninstantiation_error(Term), _)).

%!  type_error(+Type, @Term) is det.
%   Raises the error that says that Term is not of Type.
type_error(Type, Term) :-
    throw(error(type_error(Type, Term), _)).

%!  domain_error(+Domain, @Term) is det.
%   Raises the error that says that Term has the right type but is outside Domain.
domain_error(Domain, Term) :-
    throw(error(domain_error(Domain, Term), _)).

%!  existence_error(+Kind, @Name) is det.
%   Raises the error that says that no Kind of thing has that Name.
existence_error(Kind, Name) :-
    throw(error(existence_error(Kind, Name), _)).

%!  existence_error(+Kind, @Name, @Where) is det.
%   Raises the error that says that no Kind of thing has that Name in Where.
existence_error(Kind, Name, Where) :-
    throw(error(existence_error(Kind, Name, Where), _)).

%!  permission_error(+Action, +Kind, @Term) is det.
%   Raises the error that says that Action is not allowed on Term.
permission_error(Action, Kind, Term) :-
    throw(error(permission_error(Action, Kind, Term), _)).

%!  representation_error(+Limit) is det.
%   Raises the error that says that a value is beyond Limit.
representation_error(Limit) :-
    throw(error(representation_error(Limit), _)).

%!  resource_error(+Resource) is det.
%   Raises the error that says that Resource has run out.
resource_error(Resource) :-
    throw(error(resource_error(Resource), _)).

%!  syntax_error(+Cause) is det.
%   Raises the error that says that text is malformed.
syntax_error(Cause) :-
    throw(error(syntax_error(Cause), _)).
