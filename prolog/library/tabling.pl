:- module(tabling, [(table)/1, untable/1, '$tabled'/1]).

/** <module> Tabled predicates

A tabled predicate finds each answer once, and ends even if it is left recursive or its data has cycles.
*/

:- meta_predicate table(:), untable(:).

% moded(Head, Module, Call, Values, Open, Fresh, Modes): the table of Head is that of Call, which has its
% other arguments. Open is Head with the variables Fresh in place of the Values that Modes aggregate.
:- dynamic moded/7.

%!  table(:Predicates) is det.
%   Tables each `Name/Arity` or `Name//Arity`. A head such as `path(_, _, min)` keeps one answer for each
%   value of the arguments that have no mode. The modes are `min`, `max`, `first`, `last`, `sum`,
%   `lattice(Join/3)` and `po(Precedes/2)`.
table(Predicates) :-
    forall(declared(Predicates, Module:Head), set_tabled(Module:Head, true)).

%!  untable(:Predicates) is det.
%   Makes each `Name/Arity` an ordinary predicate again.
untable(Predicates) :-
    forall(declared(Predicates, Module:Head), set_tabled(Module:Head, false)).

declared(Qualified, Head) :-
    strip_module(Qualified, Module, Spec),
    must_be(nonvar, Spec),
    declared(Spec, Module, Head).

declared((First, Rest), Module, Head) :-
    !,
    declared([First, Rest], Module, Head).
declared(Specs, Module, Head) :-
    is_list(Specs),
    !,
    member(Spec, Specs),
    declared(Module:Spec, Head).
declared(Spec as Option, Module, Head) :-
    !,
    must_be(oneof([variant, subsumptive, shared, private]), Option),
    declared(Module:Spec, Head).
declared(Name//Arity, Module, Head) :-
    !,
    Whole is Arity+2,
    declared(Name/Whole, Module, Head).
declared(Name/Arity, Module, Module:Head) :-
    !,
    must_be(atom, Name),
    functor(Head, Name, Arity).
declared(Head, Module, Module:Head) :-
    must_be(callable, Head).

set_tabled(Module:Spec, IsTabled) :-
    functor(Spec, Name, Arity),
    functor(Head, Name, Arity),
    Spec =.. [_|Specs],
    Head =.. [_|Arguments],
    split(Specs, Arguments, Keys, Values, Opened, Fresh, Modes),
    '$set_tabled'(Module:Head, IsTabled),
    retractall(moded(Head, Module, _, _, _, _, _)),
    (   Modes == []
    ->  true
    ;   Call =.. [Name, Arity|Keys],
        Open =.. [Name|Opened],
        assertz(moded(Head, Module, Call, Values, Open, Fresh, Modes))
    ),
    abolish_all_tables.

split([], [], [], [], [], [], []).
split([Spec|Specs], [Argument|Arguments], Keys, Values, [Open|Opened], Fresh, Modes) :-
    (   ( var(Spec) ; Spec == index ; Spec == (+) )
    ->  Open = Argument,
        Keys = [Argument|Keys1],
        split(Specs, Arguments, Keys1, Values, Opened, Fresh, Modes)
    ;   mode(Spec, Mode)
    ->  Values-Fresh-Modes = [Argument|Values1]-[Open|Fresh1]-[Mode|Modes1],
        split(Specs, Arguments, Keys, Values1, Opened, Fresh1, Modes1)
    ;   domain_error(tabled_mode, Spec)
    ).

mode(-, first).
mode(Mode, Mode) :-
    memberchk(Mode, [min, max, first, last, sum]).
mode(lattice(Join), lattice(Closure)) :-
    closure(Join, Closure).
mode(po(Precedes), po(Closure)) :-
    closure(Precedes, Closure).

closure(Module:Spec, Module:Name) :-
    !,
    closure(Spec, Name).
closure(Name/_, Name) :-
    !.
closure(Head, Name) :-
    functor(Head, Name, _).

%!  '$tabled'(:Goal) is nondet.
%   The machine calls this in place of a tabled predicate.
'$tabled'(Module:Head) :-
    (   moded(Head, Module, Call, Values, Open, Fresh, Modes)
    ->  '$table'(moded(Module, Call), Table, Keys, Status),
        fill(Status, Table, best(Module, Open, Keys, Fresh, Modes)),
        answer(Table, Keys-Values)
    ;   '$table'(Module:Head, Table, Answer, Status),
        fill(Status, Table, all(Module, Head, Answer)),
        answer(Table, Answer)
    ).

answer(Table, Answer) :-
    (   '$is_complete'(Table)
    ->  '$table_answer'(Table, Answer)
    ;   '$consume'(Table, Answer)
    ).

fill(known, _, _).
fill(fresh, Table, Answers) :-
    '$with_cleanup'(tabling:evaluate(Answers, Table), exception(_), system:'$abandon'(Table)).

evaluate(Answers, Table) :-
    (   '$produce'(Answers, Table)
    ;   repeat,
        (   '$has_work'(Table)
        ->  '$resume_consumer'
        ;   !,
            '$complete'(Table)
        )
    ).

% A consumer is the rest of its clause, up to the frame of this predicate.
'$produce'(all(Module, Goal, Answer), Table) :-
    '$untabled'(Module, Goal),
    '$add_answer'(Table, Answer),
    fail.
'$produce'(best(Module, Goal, Keys, Values, Modes), Table) :-
    '$untabled'(Module, Goal),
    (   '$current_answer'(Table, Keys, Keys-Old)
    ->  maplist(better(Module), Modes, Old, Values, Best),
        Best \=@= Old
    ;   Best = Values
    ),
    '$set_answer'(Table, Keys, Keys-Best),
    fail.

better(Module, Mode, Old, New, Best) :-
    aggregated(Mode, Module, Old, New, Best).

aggregated(first, _, Old, _, Old).
aggregated(last, _, _, New, New).
aggregated(sum, _, Old, New, Sum) :-
    Sum is Old+New.
aggregated(min, _, Old, New, Best) :-
    (   New @< Old
    ->  Best = New
    ;   Best = Old
    ).
aggregated(max, _, Old, New, Best) :-
    (   New @> Old
    ->  Best = New
    ;   Best = Old
    ).
aggregated(lattice(Join), Module, Old, New, Best) :-
    once(call(Module:Join, Old, New, Best)).
aggregated(po(Precedes), Module, Old, New, Best) :-
    (   call(Module:Precedes, Old, New)
    ->  Best = Old
    ;   Best = New
    ).
