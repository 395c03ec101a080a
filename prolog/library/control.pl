:- module('$control',
          [ between/3, repeat/0, length/2, memberchk/2, apply/2, '$each'/2, '$wake'/3,
            call_cleanup/2, setup_call_cleanup/3, setup_call_catcher_cleanup/4, call_dcg/3
          ]).

/** <module> The builtins that are best written in Prolog: loops, cleanup and woken goals */

:- meta_predicate
    apply(:, +),
    call_dcg(//, ?, ?),
    call_cleanup(0, 0),
    setup_call_cleanup(0, 0, 0),
    setup_call_catcher_cleanup(0, 0, ?, 0).

%!  between(+Low, +High, ?N) is nondet.
%   N is an integer from Low to High, which may be `inf`.
between(Low, High, N) :-
    (   var(N), integer(Low), integer(High)
    ->  Low =< High,
        count_up(Low, High, N)
    ;   integer(N), integer(Low), integer(High)
    ->  Low =< N,
        N =< High
    ;   \+ integer(Low)
    ->  not_integer(Low, between/3)
    ;   \+ integer(High), High \== inf, High \== infinite
    ->  not_integer(High, between/3)
    ;   var(N)
    ->  count_from(Low, N)
    ;   integer(N)
    ->  Low =< N
    ;   not_integer(N, between/3)
    ).

count_up(Low, High, N) :-
    (   Low < High
    ->  (   N = Low
        ;   Next is Low+1,
            count_up(Next, High, N)
        )
    ;   N = Low
    ).

count_from(N, N).
count_from(Low, N) :-
    Next is Low+1,
    count_from(Next, N).

not_integer(Term, Culprit) :-
    (   var(Term)
    ->  raise(instantiation_error, Culprit)
    ;   raise(type_error(integer, Term), Culprit)
    ).

raise(Formal, Culprit) :-
    throw(error(Formal, context(system:Culprit, _))).

%!  repeat is multi.
%   Succeeds again each time that backtracking comes back to it.
repeat.
repeat :-
    repeat.

%!  length(?List, ?Length) is nondet.
%   List has Length elements. If neither is known, gives longer and longer lists.
length(List, Length) :-
    '$skip_list'(Known, List, Tail),
    (   Tail == [], var(Length)
    ->  Length = Known
    ;   nonvar(Length), \+ integer(Length)
    ->  not_integer(Length, length/2)
    ;   integer(Length), Length < 0
    ->  raise(domain_error(not_less_than_zero, Length), length/2)
    ;   Tail == []
    ->  Length =:= Known
    ;   nonvar(Tail)
    ->  raise(type_error(list, List), length/2)
    ;   integer(Length)
    ->  Missing is Length-Known,
        Missing >= 0,
        '$fresh_list'(Missing, Tail)
    ;   Tail == Length
    ->  raise(resource_error(stack), length/2)
    ;   lengthen(Tail, Known, Length)
    ).

lengthen([], Length, Length).
lengthen([_|Tail], Known, Length) :-
    Next is Known+1,
    lengthen(Tail, Next, Length).

%!  memberchk(?Element, ?List) is semidet.
%   Unifies Element with the first element of List that it can.
memberchk(Element, List) :-
    '$find_member'(Element, List, Rest),
    (   Rest == []
    ->  true
    ;   Rest = [First|Others],
        (   First = Element
        ->  true
        ;   memberchk(Element, Others)
        )
    ).

%!  apply(:Closure, +Arguments) is nondet.
%   Calls Closure with the elements of a list as more arguments.
apply(Closure, Arguments) :-
    Goal =.. [call, Closure|Arguments],
    call(Goal).

%!  call_cleanup(:Goal, :Cleanup) is nondet.
%   The same as `setup_call_cleanup(true, Goal, Cleanup)`.
call_cleanup(Goal, Cleanup) :-
    setup_call_catcher_cleanup(true, Goal, _, Cleanup).

%!  setup_call_cleanup(:Setup, :Goal, :Cleanup) is nondet.
%   Runs Setup once, then Goal. Runs Cleanup once Goal has no answer left, raises or is cut.
setup_call_cleanup(Setup, Goal, Cleanup) :-
    setup_call_catcher_cleanup(Setup, Goal, _, Cleanup).

%!  setup_call_catcher_cleanup(:Setup, :Goal, ?Catcher, :Cleanup) is nondet.
%   Like setup_call_cleanup/3, but runs Cleanup only if Catcher unifies with how Goal ended: `exit`,
%   `fail`, `!` or `exception(Ball)`.
setup_call_catcher_cleanup(Setup, Goal, Catcher, Cleanup) :-
    once(Setup),
    strip_module(Cleanup, _, Handler),
    (   callable(Handler)
    ->  '$with_cleanup'(Goal, Catcher, Cleanup)
    ;   must_be(callable, Handler)
    ).

% The answers of a builtin, from a list that is not empty.
'$each'(Pattern, [First|Others]) :-
    each(Others, First, Pattern).

each([], Pattern, Pattern).
each([Next|Others], First, Pattern) :-
    (   Pattern = First
    ;   each(Others, Next, Pattern)
    ).

% The machine calls this once variables with attributes are bound. Earlier is for the ones before.
'$wake'(Attributes, Value, Earlier) :-
    (   Earlier = '$wake'(EarlierAttributes, EarlierValue, Earliest)
    ->  '$wake'(EarlierAttributes, EarlierValue, Earliest)
    ;   true
    ),
    run_hooks(Attributes, Value).

run_hooks([], _).
run_hooks(Left \= Right, _) :-
    (   Left = Right
    ->  fail
    ;   true
    ).
run_hooks(att(Module, Attribute, More), Value) :-
    call(Module:attr_unify_hook, Attribute, Value),
    run_hooks(More, Value).

%!  call_dcg(:Grammar, ?State0, ?State) is nondet.
%   Like phrase/3, for states that need not be lists.
call_dcg(Grammar, State0, State) :-
    dcg_translate_rule((whole --> {true}, Grammar), (whole(State0, State) :- Goal)),
    call(Goal).
