:- module(time, [time/1, statistics/0, call_with_time_limit/2, call_with_inference_limit/3]).

/** <module> Measure and limit what a goal spends */

:- meta_predicate time(0), call_with_time_limit(+, 0), call_with_inference_limit(0, +, -).

%!  time(:Goal) is nondet.
%   Calls Goal, and reports the inferences and the time that each answer, or its failure, took.
time(Goal) :-
    spent(Start),
    Since = since(Start),
    (   catch(call_cleanup(Goal, IsLast = true), Ball, (report(Since), throw(Ball))),
        report(Since),
        (   IsLast == true
        ->  !
        ;   true
        ;   spent(Restart),
            '$nb_assign'(1, Since, Restart),
            fail
        )
    ;   report(Since),
        fail
    ).

spent(spent(Inferences, Cpu, Wall, Hits)) :-
    memo_statistics(Hits),
    get_time(Wall),
    statistics(cputime, Cpu),
    statistics(inferences, Inferences).

% Everything that time/1 prints is printed here.
report(since(spent(Inferences0, Cpu0, Wall0, Hits0))) :-
    spent(spent(Inferences1, Cpu1, Wall1, Hits)),
    Inferences is Inferences1-Inferences0,
    Cpu is Cpu1-Cpu0,
    Wall is Wall1-Wall0,
    Share is min(100, round(100*Cpu/max(Wall, 1.0e-6))),
    Lips is round(Inferences/max(Cpu, 1.0e-6)),
    format(user_error, "~N% ~D inferences, ~3f CPU in ~3f seconds (~d% CPU, ~d Lips)~n",
           [Inferences, Cpu, Wall, Share, Lips]),
    findall(Text, remembered(Hits0, Hits, Text), Texts),
    (   Texts == []
    ->  true
    ;   atomic_list_concat(Texts, ', ', Calls),
        format(user_error, "% The memo answered ~w. To switch it off: set_prolog_flag(memo, false).~n", [Calls])
    ).

remembered(Before, After, Text) :-
    member(Predicate-Total, After),
    (   memberchk(Predicate-Earlier, Before)
    ->  Count is Total-Earlier
    ;   Count = Total
    ),
    Count > 0,
    Predicate = _:Indicator,
    format(atom(Text), "~D calls to ~q", [Count, Indicator]).

%!  statistics is det.
%   Reports the time and the memory that the engine has taken.
statistics :-
    maplist(statistics,
            [cputime, inferences, stack, stack_limit, heapused, atoms, collections, collected_time],
            Values),
    format(user_error,
           "% ~3f seconds of CPU for ~D inferences~n\c
            % Stacks: ~D bytes in use, of at most ~D~n\c
            % Clauses and atoms: ~D bytes, with ~D atoms~n\c
            % ~D garbage collections in ~3f seconds~n",
           Values).

%!  call_with_time_limit(+Seconds, :Goal) is semidet.
%   Runs Goal as once/1 does, and throws `time_limit_exceeded` if it takes longer than Seconds.
call_with_time_limit(Seconds, Goal) :-
    (   Seconds > 0
    ->  setup_call_cleanup('$limit_time'(Seconds, Limit), once(Goal), '$lift_limit'(Limit, _))
    ;   throw(time_limit_exceeded)
    ).

%!  call_with_inference_limit(:Goal, +Count, -Result) is nondet.
%   Calls Goal, and allows each answer Count inferences. Result is `!` for the last answer, `true` for
%   another, or `inference_limit_exceeded`.
call_with_inference_limit(Goal, Count, Result) :-
    '$limit_inferences'(Count, Limit),
    (   catch(within_limit(Goal, Count, Limit, Outcome), Ball, stopped(Ball, Limit, Outcome)),
        (   Outcome == true
        ->  true
        ;   !
        ),
        Result = Outcome
    ;   '$lift_limit'(Limit, _),
        fail
    ).

within_limit(Goal, Count, Limit, Outcome) :-
    call_cleanup(Goal, IsLast = true),
    '$lift_limit'(Limit, _),
    (   IsLast == true
    ->  Outcome = !
    ;   Outcome = true
    ;   '$limit_inferences'(Count, _),
        fail
    ).

stopped(Ball, Limit, Ball) :-
    '$lift_limit'(Limit, WasPassed),
    (   WasPassed == true,
        Ball == inference_limit_exceeded
    ->  true
    ;   throw(Ball)
    ).
