% Infers the types of lambda terms, with polymorphic definitions.

top :- answer(_).

answer(Count) :-
    findall(x, (between(1, 7, Size), term(Size, 0, Term), typed(Term, [], _)), Typed),
    length(Typed, Count).

term(1, Depth, var(Index)) :- between(1, Depth, Index).
term(1, _, zero).
term(Size, Depth, fun(Body)) :- Size > 1, Rest is Size-1, Inner is Depth+1, term(Rest, Inner, Body).
term(Size, Depth, app(F, X)) :- halves(Size, A, B), term(A, Depth, F), term(B, Depth, X).
term(Size, Depth, let(X, Body)) :- halves(Size, A, B), Inner is Depth+1, term(A, Depth, X), term(B, Inner, Body).

halves(Size, A, B) :- Most is Size-1, between(1, Most, A), B is Size-A, B < 5, A < 5.

typed(zero, _, int).
typed(var(Index), Scope, Type) :- nth1(Index, Scope, Scheme), instance_of(Scheme, Type).
typed(fun(Body), Scope, (A->B)) :- typed(Body, [mono(A)|Scope], B).
typed(app(F, X), Scope, B) :- typed(F, Scope, Function), typed(X, Scope, A), unify_with_occurs_check(Function, (A->B)).
typed(let(X, Body), Scope, B) :- typed(X, Scope, A), typed(Body, [poly(Scope, A)|Scope], B).

instance_of(mono(Type), Type).
instance_of(poly(Scope, General), Type) :- copy_term(Scope-General, Scope-Type).
