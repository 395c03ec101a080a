:- module(option,
          [ option/2, option/3, select_option/3, select_option/4, merge_options/3 ]).

/** <module> Lists of options, each written Name(Value) or Name = Value */

%!  option(?Option, +Options) is semidet.
%   Option unifies with the first of Options that has its name.
option(Option, Options) :-
    take_option(Option, Options, Found, _),
    Option = Found.

%!  option(?Option, +Options, +Default) is semidet.
%   As option/2, with Default as the value of an option that is absent.
option(Option, Options, Default) :-
    select_option(Option, Options, _, Default).

%!  select_option(?Option, +Options, -Rest) is semidet.
%   As option/2, and Rest has the other options.
select_option(Option, Options, Rest) :-
    take_option(Option, Options, Found, Others),
    Option = Found,
    Rest = Others.

%!  select_option(?Option, +Options, -Rest, +Default) is semidet.
%   As option/3, and Rest has the other options.
select_option(Option, Options, Rest, Default) :-
    (   take_option(Option, Options, Found, Others)
    ->  Option = Found,
        Rest = Others
    ;   arg(1, Option, Default),
        Rest = Options
    ).

take_option(Option, Options, Found, Rest) :-
    must_be(list, Options),
    functor(Option, Name, Arity),
    functor(Found, Name, Arity),
    select(Written, Options, Rest),
    canonical(Written, Found),
    !.

canonical(Written, Option) :-
    (   Written = (Name = Value)
    ->  Option =.. [Name, Value]
    ;   Option = Written
    ).

%!  merge_options(+New, +Old, -Merged) is det.
%   Merged has the New options, and the Old ones that New does not name, sorted by name.
merge_options(New, Old, Merged) :-
    append(New, Old, Written),
    maplist(named_option, Written, Pairs),
    sort(1, @<, Pairs, Firsts),
    pairs_values(Firsts, Merged).

named_option(Written, Name-Option) :-
    canonical(Written, Option),
    functor(Option, Name, _).
