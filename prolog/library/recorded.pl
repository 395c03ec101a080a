:- module('$recorded', [recorda/2, recorda/3, recordz/2, recordz/3, recorded/2, recorded/3, instance/2]).

/** <module> Terms stored under a key, as older programs do */

:- dynamic record/2.

%!  recorda(+Key, @Term) is det.
%   Stores a copy of Term before the others of Key.
recorda(Key, Term) :-
    stored_key(Key, Stored),
    asserta(record(Stored, Term)).

%!  recorda(+Key, @Term, -Reference) is det.
%   Like recorda/2, and gives a reference for erase/1.
recorda(Key, Term, Reference) :-
    stored_key(Key, Stored),
    asserta(record(Stored, Term), Reference).

%!  recordz(+Key, @Term) is det.
%   Stores a copy of Term after the others of Key.
recordz(Key, Term) :-
    stored_key(Key, Stored),
    assertz(record(Stored, Term)).

%!  recordz(+Key, @Term, -Reference) is det.
%   Like recordz/2, and gives a reference for erase/1.
recordz(Key, Term, Reference) :-
    stored_key(Key, Stored),
    assertz(record(Stored, Term), Reference).

%!  recorded(?Key, ?Term) is nondet.
%   Term is stored under Key.
recorded(Key, Term) :-
    key_pattern(Key, Stored),
    record(Stored, Term).

%!  recorded(?Key, ?Term, ?Reference) is nondet.
%   Like recorded/2, with the reference.
recorded(Key, Term, Reference) :-
    key_pattern(Key, Stored),
    clause(record(Stored, Term), true, Reference).

key_pattern(Key, Stored) :-
    (   var(Key)
    ->  Stored = Key
    ;   stored_key(Key, Stored)
    ).

%!  instance(+Reference, -Term) is semidet.
%   Term is the stored term that Reference stands for.
instance(Reference, Term) :-
    recorded(_, Term, Reference).

% Only the name and the arity of a key count.
stored_key(Key, Stored) :-
    (   atomic(Key)
    ->  Stored = Key
    ;   functor(Key, Name, Arity),
        functor(Stored, Name, Arity)
    ).
