% An interpreter over clause/2 that measures the proof of a sort.

:- dynamic((ordered/2, placed/3, descending/2)).

top :- answer(_).

answer(Steps) :-
    findall(N, (between(1, 12, _), prove((descending(200, List), ordered(List, _)), 0, N)), Steps).

prove(true, Steps, Steps) :- !.
prove((A, B), Steps0, Steps) :- !, prove(A, Steps0, Steps1), prove(B, Steps1, Steps).
prove(Goal, Steps, Steps) :- primitive(Goal), !, call(Goal).
prove(Goal, Steps0, Steps) :- clause(Goal, Body), Steps1 is Steps0+1, prove(Body, Steps1, Steps).

primitive(_ is _).
primitive(_ > _).
primitive(_ =< _).

descending(0, []).
descending(N, [N|List]) :- N > 0, M is N-1, descending(M, List).

ordered([], []).
ordered([X|Xs], Sorted) :- ordered(Xs, Rest), placed(Rest, X, Sorted).

placed([], X, [X]).
placed([Y|Ys], X, [X, Y|Ys]) :- X =< Y.
placed([Y|Ys], X, [Y|Zs]) :- X > Y, placed(Ys, X, Zs).
