:- module(debug, [assertion/1, debug/1, nodebug/1, debugging/1, debug/3]).

/** <module> Assertions, and messages that are switched on by topic */

:- meta_predicate assertion(0).

:- dynamic enabled/1.

%!  assertion(:Goal) is det.
%   Checks that Goal holds, and keeps none of its bindings.
%   @error assertion_error(fail, Goal) if it does not.
assertion(Goal) :-
    (   \+ call(Goal)
    ->  throw(error(assertion_error(fail, Goal), _))
    ;   true
    ).

%!  debug(+Topic) is det.
%   Switches on the messages of Topic.
debug(Topic) :-
    nodebug(Topic),
    assertz(enabled(Topic)).

%!  nodebug(+Topic) is det.
%   Switches off the messages of Topic.
nodebug(Topic) :-
    retractall(enabled(Topic)).

%!  debugging(?Topic) is nondet.
%   The messages of Topic are switched on.
debugging(Topic) :-
    enabled(Topic).

%!  debug(+Topic, +Format, +Arguments) is det.
%   Writes a line to standard error as format/2 would, if Topic is switched on.
debug(Topic, Format, Arguments) :-
    (   \+ enabled(Topic)
    ->  true
    ;   format(string(Line), Format, Arguments),
        format(user_error, "% ~s~n", [Line])
    ).
