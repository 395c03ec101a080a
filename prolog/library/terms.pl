:- module(terms,
          [ mapargs/3, mapsubterms/3, same_functor/2, subsumes_chk/2, variant/2, subsumes/2,
            numbervars/4, var_number/2, varnumbers/2
          ]).

/** <module> Compare and rewrite terms */

:- meta_predicate
    mapargs(2, ?, ?),
    mapsubterms(2, +, -).

%!  mapargs(:Goal, ?Term1, ?Term2) is nondet.
%   The terms have one functor, and call(Goal, A1, A2) holds of their arguments at each place.
mapargs(Goal, Term1, Term2) :-
    same_functor(Term1, Term2),
    Term1 =.. [_|Arguments1],
    Term2 =.. [_|Arguments2],
    maplist(Goal, Arguments1, Arguments2).

%!  mapsubterms(:Goal, +Term0, -Term) is det.
%   Term is Term0 with each outermost subterm Old for which call(Goal, Old, New) holds replaced.
mapsubterms(Goal, Term0, Term) :-
    (   call(Goal, Term0, New)
    ->  Term = New
    ;   compound(Term0)
    ->  mapargs(mapsubterms(Goal), Term0, Term)
    ;   Term = Term0
    ).

%!  same_functor(?Term1, ?Term2) is semidet.
%   The terms have the same name and arity; one of them must be bound.
same_functor(Term1, Term2) :-
    (   nonvar(Term1)
    ->  functor(Term1, Name, Arity),
        functor(Term2, Name, Arity)
    ;   functor(Term2, Name, Arity),
        functor(Term1, Name, Arity)
    ).

%!  subsumes_chk(@General, @Specific) is semidet.
%   The older name of subsumes_term/2.
subsumes_chk(General, Specific) :-
    subsumes_term(General, Specific).

%!  variant(@Term1, @Term2) is semidet.
%   The terms are equal up to the names of their variables.
variant(Term1, Term2) :-
    Term1 =@= Term2.

%!  subsumes(?General, @Specific) is semidet.
%   Binds variables of General alone, so that it becomes Specific.
subsumes(General, Specific) :-
    subsumes_term(General, Specific),
    General = Specific.

%!  numbervars(?Term, +Start, -End, +Options) is det.
%   Like numbervars/3. With `singletons(true)`, a variable that occurs once becomes `'$VAR'('_')`.
numbervars(Term, Start, End, Options) :-
    (   option(singletons(true), Options)
    ->  term_singletons(Term, Singletons),
        maplist(=('$VAR'('_')), Singletons)
    ;   true
    ),
    numbervars(Term, Start, End).

%!  var_number(@Term, -Number) is semidet.
%   numbervars/3 has made Term the variable with this Number.
var_number(Term, Number) :-
    nonvar(Term),
    Term = '$VAR'(Number).

%!  varnumbers(+Term, -Copy) is det.
%   Copy is Term with a fresh variable for each `'$VAR'(N)`.
varnumbers(Term, Copy) :-
    mapsubterms(numbered_variable(_), Term, Copy).

numbered_variable(Table, Term, Variable) :-
    var_number(Term, Number),
    memberchk(Number-Variable, Table).
