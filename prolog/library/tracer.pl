:- module(tracer,
          [ trace/0, notrace/0, tracing/0, debug/0, nodebug/0, debugging/0,
            spy/1, nospy/1, nospyall/0, leash/1, visible/1, '$debug_query'/1, '$tracer'/1
          ]).

/** <module> The four-port tracer */

:- use_module(library(interpreter), []).

:- meta_predicate spy(:), nospy(:).

:- dynamic spy_point/2, setting/2.

%!  trace is det.
%   Shows each call, exit, redo and failure of the goals that follow, and waits for a key at each.
trace :-
    restart,
    '$set_tracing'(creep).

restart :-
    nb_setval('$skipped', none),
    nb_setval('$leapt', 0).

%!  notrace is det.
%   Stops showing goals, until a spy point is reached.
notrace :-
    (   spy_point(_, _)
    ->  debug
    ;   nodebug
    ).

%!  tracing is semidet.
%   The tracer is showing every goal.
tracing :-
    '$tracing'(creep).

%!  debug is det.
%   Makes the tracer start at the next spy point.
debug :-
    '$set_tracing'(leap).

%!  nodebug is det.
%   Switches the tracer off, at spy points too, so that programs run at full speed.
nodebug :-
    '$set_tracing'(off).

%!  debugging is det.
%   Lists the state of the tracer and the spy points.
debugging :-
    (   '$tracing'(off)
    ->  say("The tracer is off", [])
    ;   say("The tracer is on", [])
    ),
    forall(spy_point(Name, Arity), say("Spy point on ~q", [Name/Arity])).

%!  spy(:Predicates) is det.
%   Makes the tracer start at each call of Predicates: a `Name`, a `Name/Arity` or a list of them.
spy(Predicates) :-
    forall(named(Predicates, Name, Arity),
           (   retractall(spy_point(Name, Arity)),
               assertz(spy_point(Name, Arity)),
               say("Spy point on ~q", [Name/Arity])
           )),
    (   tracing
    ->  true
    ;   debug
    ).

%!  nospy(:Predicates) is det.
%   Takes away the spy points on Predicates.
nospy(Predicates) :-
    forall(( named(Predicates, Name, Arity), retract(spy_point(Name, Arity)) ),
           say("Spy point removed from ~q", [Name/Arity])).

%!  nospyall is det.
%   Takes away every spy point.
nospyall :-
    retractall(spy_point(_, _)).

named(Qualified, Name, Arity) :-
    strip_module(Qualified, Module, Predicates),
    must_be(nonvar, Predicates),
    (   is_list(Predicates)
    ->  member(Predicate, Predicates),
        named(Module:Predicate, Name, Arity)
    ;   (   Predicates = Name/Arity
        ->  true
        ;   Name = Predicates
        ),
        must_be(atom, Name),
        (   current_predicate(Module:Name/Arity)
        *-> true
        ;   integer(Arity),
            functor(Head, Name, Arity),
            predicate_property(Module:Head, defined)
        ->  true
        ;   existence_error(procedure, Predicates)
        )
    ).

%!  leash(+Ports) is det.
%   Says at which ports the tracer waits for a key. `+Port` adds one and `-Port` takes it away, where Port
%   is `call`, `exit`, `redo`, `fail`, `exception` or `all`. A list of bare ports names the only ones.
leash(Ports) :-
    change(leash, Ports).

%!  visible(+Ports) is det.
%   Says which ports the tracer shows, in the notation of leash/1.
visible(Ports) :-
    change(visible, Ports).

% A setting has a fact for each port where it is off.
change(Setting, Changes) :-
    must_be(nonvar, Changes),
    (   \+ is_list(Changes)
    ->  change(Setting, [Changes])
    ;   (   maplist(atom, Changes)
        ->  switch(Setting, -all)
        ;   true
        ),
        maplist(switch(Setting), Changes)
    ).

switch(Setting, Change) :-
    must_be(ground, Change),
    (   ( Change = +Name ; Change = -Name ; Change = Name ),
        ports(Name, Ports)
    ->  forall(member(Port, Ports),
               (   retractall(setting(Setting, Port)),
                   (   Change = -_
                   ->  assertz(setting(Setting, Port))
                   ;   true
                   )
               ))
    ;   domain_error(port, Change)
    ).

ports(all, [call, exit, redo, fail, exception]).
ports(full, Ports) :- ports(all, Ports).
ports(tight, [call, redo, fail, exception]).
ports(half, [call, redo]).
ports(loose, [call]).
ports(none, []).
ports(off, []).
ports(unify, []).
ports(Port, [Port]) :- title(Port, _).

title(call, 'Call').
title(exit, 'Exit').
title(redo, 'Redo').
title(fail, 'Fail').
title(exception, 'Exception').

say(Format, Arguments) :-
    format(user_error, "% ~@~n", [format(Format, Arguments)]).

% How the toplevel runs a query while the tracer is on.
'$debug_query'(Goal) :-
    restart,
    '$intercept'(all),
    interpreter:solve(Goal, user, tracer:visit(1)).

% What observes a program that the tracer joins as it runs.
'$tracer'(tracer:visit(1)).

visit(Depth, Module:Goal) :-
    (   ( is_silent(Goal) ; Module == tracer )
    ->  call(Module:Goal)
    ;   is_watched(Module:Goal)
    ->  catch(box(Depth, Module:Goal), '$retry'(Depth, Again), ( Again == true, visit(Depth, Module:Goal) ))
    ;   findall(Name/Arity, ( '$tracing'(leap), spy_point(Name, Arity) ), Spied),
        '$intercept'(Spied),
        b_setval('$observer', default),
        call(Module:Goal)
    ).

% A leap starts from source, so that the callers of a spy point can be traced once it exits. That is
% slow and keeps every call, so a long leap goes on in compiled code, which stops at spy points alone.
is_watched(_) :-
    tracing.
is_watched(Goal) :-
    '$tracing'(leap),
    \+ \+ spy_point(_, _),
    (   is_spied(Goal)
    ->  true
    ;   ( nb_current('$leapt', Goals) -> true ; Goals = 0 ),
        Goals < 20_000,
        More is Goals+1,
        nb_setval('$leapt', More)
    ).

is_silent(!).
is_silent(trace).
is_silent(notrace).
is_silent(debug).
is_silent(nodebug).
is_silent(debugging).
is_silent(spy(_)).
is_silent(nospy(_)).
is_silent(nospyall).
is_silent(leash(_)).
is_silent(visible(_)).
is_silent(halt).
is_silent(break).

box(Depth, Goal) :-
    port(call, Depth, Goal),
    (   catch(interpreter:call_det(tracer:inside(Depth, Goal), IsLast), Ball, raised(Ball, Depth, Goal)),
        (   IsLast == true
        ->  !
        ;   true
        ),
        port(exit, Depth, Goal)
    ;   port(fail, Depth, Goal),
        fail
    ).

raised(Ball, Depth, Goal) :-
    (   Ball = '$retry'(_, _)
    ->  true
    ;   port(exception, Depth, Goal)
    ),
    throw(Ball).

inside(Depth, Goal) :-
    Deeper is Depth+1,
    (   nb_current('$skipped', Depth)
    ->  with_redo(interpreter:with_observer(none, Goal), Depth, Goal)
    ;   '$user_goal'(Goal, Module, Head)
    ->  interpreter:matching_clauses(Module:Head, Clauses),
        interpreter:run_clauses(tracer:next_clause(Clauses, Head, Depth, Goal), Module, tracer:visit(Deeper))
    ;   with_redo(interpreter:run_builtin(Goal, tracer:visit(Deeper)), Depth, Goal)
    ).

next_clause([_-Clause|Others], Head, Depth, Goal, Body) :-
    Clause = (Own :- Source),
    showing_redo(Source, tracer:port(redo, Depth, Goal), Shown),
    (   Others == []
    ->  Own-Shown = Head-Body
    ;   Own-Shown = Head-Body
    ;   port(redo, Depth, Goal),
        next_clause(Others, Head, Depth, Goal, Body)
    ).

% Backtracking into a `;` comes back to the clause, as it would to another clause.
showing_redo(Body, Redo, Shown) :-
    (   ( Body = (_, _) ; Body = (_ ; _) ; Body = (_ -> _) ; Body = (_ *-> _) )
    ->  Body =.. [Connective, Left, Right],
        showing_redo(Left, Redo, ShownLeft),
        showing_redo(Right, Redo, ShownRight),
        (   Connective == (;),
            Left \= (_ -> _),
            Left \= (_ *-> _)
        ->  Shown = (ShownLeft ; Redo, ShownRight)
        ;   Shown =.. [Connective, ShownLeft, ShownRight]
        )
    ;   Shown = Body
    ).

with_redo(Compiled, Depth, Goal) :-
    (   ground(Goal)
    ->  Called = Goal
    ;   copy_term_nat(Goal, Called)
    ),
    interpreter:call_det(Compiled, IsLast),
    (   IsLast == true
    ->  true
    ;   true
    ;   port(redo, Depth, Called),
        fail
    ).

port(Port, Depth, Goal) :-
    (   is_shown(Port, Depth, Goal)
    ->  trace,
        (   setting(leash, Port)
        ->  show(Port, Depth, Goal),
            nl(user_error)
        ;   ask(Port, Depth, Goal)
        )
    ;   true
    ).

is_shown(Port, Depth, Goal) :-
    \+ setting(visible, Port),
    (   tracing
    ->  \+ ( nb_current('$skipped', Skipped), integer(Skipped), Depth > Skipped )
    ;   '$tracing'(leap),
        is_spied(Goal)
    ).

is_spied(_:Goal) :-
    functor(Goal, Name, Arity),
    spy_point(Name, Arity).

show(Port, Depth, Goal) :-
    title(Port, Title),
    (   is_spied(Goal)
    ->  Mark = (*)
    ;   Mark = ' '
    ),
    interpreter:shown(Goal, Shown),
    format(user_error, "~N ~w ~w: (~d) ~W",
           [Mark, Title, Depth, Shown, [quoted(true), numbervars(true), spacing(next_argument), max_depth(50)]]).

ask(Port, Depth, Goal) :-
    show(Port, Depth, Goal),
    write(user_error, ' ? '),
    (   '$read_key'(Key)
    ->  true
    ;   Key = c
    ),
    (   command(Keys, Command, _),
        memberchk(Key, Keys)
    ->  format(user_error, "~w~n", [Command]),
        obey(Command, Depth)
    ;   nl(user_error),
        forall(command([Letter|_], Command, Meaning),
               format(user_error, "     ~w  ~w~t~17|~w~n", [Letter, Command, Meaning])),
        ask(Port, Depth, Goal)
    ).

command([c, ' ', '\n'], creep, "go to the next port (also space or Enter)").
command([s], skip, "run this goal without showing its inside").
command([u], up, "skip the rest of the goal that called this one").
command([l], leap, "run to the next spy point").
command([r], retry, "undo this goal's bindings and call it again").
command([f], fail, "make this goal fail").
command([n], nodebug, "go on without the tracer").
command([a, '\3\'], abort, "end the query").

obey(creep, _).
obey(skip, Depth) :- nb_setval('$skipped', Depth).
obey(up, Depth) :- Caller is Depth-1, nb_setval('$skipped', Caller).
obey(leap, _) :- debug.
obey(retry, Depth) :- throw('$retry'(Depth, true)).
obey(fail, Depth) :- throw('$retry'(Depth, false)).
obey(nodebug, _) :- nodebug.
obey(abort, _) :- abort.
