:- module('$at_halt', [at_halt/1]).

/** <module> Goals to run as the program ends */

:- meta_predicate at_halt(0).
:- dynamic waiting/1.

%!  at_halt(:Goal) is det.
%   Has halt/1 run Goal first.
at_halt(Goal) :-
    assertz(waiting(Goal)).

% halt/1 calls this.
run_waiting :-
    forall(retract(waiting(Goal)), ignore(catch(Goal, Ball, print_message(warning, Ball)))).
