:- module(yall,
          [(>>)/2, (>>)/3, (>>)/4, (>>)/5, (>>)/6, (>>)/7, (>>)/8, (>>)/9, (/)/2, (/)/3, (/)/4, (/)/5]).

/** <module> Lambda expressions

`[X, Y]>>Body` is a closure with the parameters X and Y. Each call works on a fresh copy of the
expression, but for the variables of Free in `{Free}/[X, Y]>>Body`.
*/

:- meta_predicate
    /(?, 0),
    /(?, 1, ?),
    /(?, 2, ?, ?),
    /(?, 3, ?, ?, ?),
    >>(?, 0),
    >>(?, :, ?),
    >>(?, :, ?, ?),
    >>(?, :, ?, ?, ?),
    >>(?, :, ?, ?, ?, ?),
    >>(?, :, ?, ?, ?, ?, ?),
    >>(?, :, ?, ?, ?, ?, ?, ?),
    >>(?, :, ?, ?, ?, ?, ?, ?, ?).

%!  >>(+Parameters, :Body) is nondet.
%   Calls a copy of Body; with more arguments, binds Parameters to them and passes on the rest.
>>(Parameters, Body) :-
    lambda(Parameters, Body, []).

%!  >>(+Parameters, :Body, ?A) is nondet.
%   Calls a lambda expression with 1 argument.
>>(Parameters, Body, A) :-
    lambda(Parameters, Body, [A]).

%!  >>(+Parameters, :Body, ?A, ?B) is nondet.
%   Calls a lambda expression with 2 arguments.
>>(Parameters, Body, A, B) :-
    lambda(Parameters, Body, [A, B]).

%!  >>(+Parameters, :Body, ?A, ?B, ?C) is nondet.
%   Calls a lambda expression with 3 arguments.
>>(Parameters, Body, A, B, C) :-
    lambda(Parameters, Body, [A, B, C]).

%!  >>(+Parameters, :Body, ?A, ?B, ?C, ?D) is nondet.
%   Calls a lambda expression with 4 arguments.
>>(Parameters, Body, A, B, C, D) :-
    lambda(Parameters, Body, [A, B, C, D]).

%!  >>(+Parameters, :Body, ?A, ?B, ?C, ?D, ?E) is nondet.
%   Calls a lambda expression with 5 arguments.
>>(Parameters, Body, A, B, C, D, E) :-
    lambda(Parameters, Body, [A, B, C, D, E]).

%!  >>(+Parameters, :Body, ?A, ?B, ?C, ?D, ?E, ?F) is nondet.
%   Calls a lambda expression with 6 arguments.
>>(Parameters, Body, A, B, C, D, E, F) :-
    lambda(Parameters, Body, [A, B, C, D, E, F]).

%!  >>(+Parameters, :Body, ?A, ?B, ?C, ?D, ?E, ?F, ?G) is nondet.
%   Calls a lambda expression with 7 arguments.
>>(Parameters, Body, A, B, C, D, E, F, G) :-
    lambda(Parameters, Body, [A, B, C, D, E, F, G]).

%!  /(+Free, :Goal) is nondet.
%   Calls a copy of Goal that shares the variables of `{Free}`.
/(Free, Goal) :-
    sharing(Free, Goal, []).

%!  /(+Free, :Closure, ?A) is nondet.
%   Calls a copy of Closure with 1 argument.
/(Free, Closure, A) :-
    sharing(Free, Closure, [A]).

%!  /(+Free, :Closure, ?A, ?B) is nondet.
%   Calls a copy of Closure with 2 arguments.
/(Free, Closure, A, B) :-
    sharing(Free, Closure, [A, B]).

%!  /(+Free, :Closure, ?A, ?B, ?C) is nondet.
%   Calls a copy of Closure with 3 arguments.
/(Free, Closure, A, B, C) :-
    sharing(Free, Closure, [A, B, C]).

sharing(Free, Closure, Arguments) :-
    (   nonvar(Free),
        functor(Free, {}, _)
    ->  lambda(Free/[], Closure, Arguments)
    ;   type_error(lambda_free, Free)
    ).

lambda(Head, Body, Arguments) :-
    (   nonvar(Head),
        Head = Free/Parameters
    ->  copy_term_nat(Free-Parameters-Body, Free-Fresh-Goal)
    ;   copy_term_nat(Head-Body, Fresh-Goal)
    ),
    (   is_list(Fresh)
    ->  bind(Fresh, Arguments, Head>>Body, Extra)
    ;   must_be(list, Fresh)
    ),
    (   Extra == []
    ->  call(Goal)
    ;   Call =.. [call, Goal|Extra],
        call(Call)
    ).

bind([], Extra, _, Extra).
bind([Parameter|Parameters], Arguments, Lambda, Extra) :-
    (   Arguments = [Argument|Rest]
    ->  Parameter = Argument,
        bind(Parameters, Rest, Lambda, Extra)
    ;   domain_error(lambda_parameters, Lambda)
    ).
