:- module(plunit,
          [ begin_tests/1, begin_tests/2, end_tests/1, run_tests/0, run_tests/1,
            set_test_options/1, load_test_files/1
          ]).

/** <module> Unit tests

Between begin_tests/1 and end_tests/1, each clause `test(Name)` or `test(Name, Options)` is a test.
Other clauses there belong to the unit alone, and see the predicates of the file around them.

| Option | The test passes if |
|---|---|
| `true(Check)`, or a comparison such as `X == 1` | its body succeeds, and then Check |
| `fail`, `false` | its body fails |
| `throws(Ball)`, `error(Formal)` | its body raises an instance of Ball or `error(Formal, _)` |
| `all(X == List)`, `set(X == List)` | the values of X are List, in order or as a set |

`nondet` allows a choice point to be left. `setup(Goal)` and `cleanup(Goal)` run around the test,
`forall(Generator)` repeats it, and `condition(Goal)`, `blocked(Why)` and `fixme(Why)` leave it out.
*/

:- dynamic
    unit/3,                             % Unit, Module, Options
    open_unit/2,                        % Unit, module of the enclosing file
    test_case/5.                        % Unit, Name, File:Line, Options, Body

%!  begin_tests(+Unit) is det.
%   Starts the tests of Unit.
begin_tests(Unit) :-
    begin_tests(Unit, []).

%!  begin_tests(+Unit, +Options) is det.
%   Starts the tests of Unit, with `setup`, `cleanup`, `condition` or `blocked` for all of them.
begin_tests(Unit, Options) :-
    must_be(atom, Unit),
    must_be(list, Options),
    atom_concat(plunit_, Unit, Module),
    retractall(unit(Unit, _, _)),
    retractall(test_case(Unit, _, _, _, _)),
    assertz(unit(Unit, Module, Options)),
    '$set_source_module'(Outer, Module),
    set_module(Module:base(Outer)),
    asserta(open_unit(Unit, Outer)).

%!  end_tests(+Unit) is det.
%   Ends the tests of Unit.
end_tests(Unit) :-
    (   retract(open_unit(Unit, Outer))
    ->  '$set_source_module'(_, Outer)
    ;   existence_error(open_test_unit, Unit)
    ).

record_test(Clause) :-
    open_unit(Unit, _),
    unit(Unit, Module, _),
    prolog_load_context(module, Module),
    test_clause(Clause, Name, Written, Body),
    !,
    (   is_list(Written)
    ->  Options = Written
    ;   Options = [Written]
    ),
    maplist(check_option, Options),
    source_location(File, Line),
    assertz(test_case(Unit, Name, File:Line, Options, Body)).

test_clause((test(Name) :- Body), Name, [], Body).
test_clause((test(Name, Options) :- Body), Name, Options, Body).
test_clause(test(Name), Name, [], true).
test_clause(test(Name, Options), Name, Options, true).

check_option(Option) :-
    must_be(nonvar, Option),
    (   (   expectation(Option, _)
        ;   memberchk(Option, [ nondet, setup(_), cleanup(_), forall(_), condition(_),
                                blocked(_), fixme(_), sto(_), timeout(_), occurs_check(_) ])
        )
    ->  true
    ;   domain_error(test_option, Option)
    ).

expectation(true, true(true)).
expectation(true(Check), true(Check)).
expectation(A == B, true(A == B)).
expectation(A = B, true(A = B)).
expectation(A =:= B, true(A =:= B)).
expectation(A =@= B, true(A =@= B)).
expectation(fail, fail).
expectation(false, fail).
expectation(throws(Ball), throws(Ball)).
expectation(error(Formal), throws(error(Formal, _))).
expectation(error(Formal, Context), throws(error(Formal, Context))).
expectation(all(Check), answers(=, Check)).
expectation(set(Check), answers(sort, Check)).

%!  set_test_options(+Options) is det.
%   Accepted for programs that call it; no option changes how tests run.
set_test_options(Options) :-
    must_be(list, Options).

%!  load_test_files(+Options) is det.
%   Loads the `.plt` file beside each loaded file that has one.
load_test_files(_) :-
    forall(( source_file(Source),
             file_name_extension(Base, _, Source),
             file_name_extension(Base, plt, Tests),
             exists_file(Tests)
           ),
           ensure_loaded(user:Tests)).

%!  run_tests is semidet.
%   Runs every test, reports on standard error, and fails if one of them does.
run_tests :-
    findall(Unit, unit(Unit, _, _), Units),
    run_tests(Units).

%!  run_tests(+Which) is semidet.
%   As run_tests/0, for a Unit, a Unit:Test or a list of these.
run_tests(Which) :-
    flatten(Which, Selections),
    findall(Verdict,
            ( member(Selection, Selections),
              selection_verdict(Selection, Verdict)
            ),
            Verdicts),
    aggregate_all(count, member(passed, Verdicts), Passed),
    aggregate_all(count, member(failed, Verdicts), Failed),
    aggregate_all(count, member(skipped, Verdicts), Skipped),
    format(user_error, "% Tests: ~d passed, ~d failed, ~d skipped~n", [Passed, Failed, Skipped]),
    Failed =:= 0.

selection_verdict(Selection, Verdict) :-
    (   Selection = Unit:Names
    ->  flatten(Names, Wanted)
    ;   Unit = Selection,
        Wanted = [_]
    ),
    (   unit(Unit, Module, Options)
    ->  true
    ;   existence_error(unit_test, Unit)
    ),
    guarded(Module, Options, Unit, unit_verdicts(Unit, Module, Wanted), Verdicts),
    member(Verdict, Verdicts).

unit_verdicts(Unit, Module, Wanted, Verdicts) :-
    findall(Verdict,
            ( test_case(Unit, Name, Place, Options, Body),
              \+ \+ memberchk(Name, Wanted),
              test_verdict(Module, Options, Body, test(Unit:Name, Place), Verdict)
            ),
            Verdicts).

test_verdict(Module, Options, Body, Test, Verdict) :-
    option(forall(Generator), Options, true),
    catch(Module:Generator, Ball, true),
    (   var(Ball)
    ->  guarded(Module, Options, Test, judge(Module, Options, Body, Test), [Verdict])
    ;   failure(Test, "its generator raised ~q", [Ball], [Verdict])
    ).

% Runs a unit or a test under its condition, setup and cleanup.
guarded(Module, Options, Subject, Run, Verdicts) :-
    option(condition(Condition), Options, true),
    option(setup(Setup), Options, true),
    option(cleanup(Cleanup), Options, true),
    catch((   (   memberchk(blocked(_), Options)
              ;   memberchk(fixme(_), Options)
              ;   \+ Module:Condition
              )
          ->  Verdicts = [skipped]
          ;   setup_call_cleanup(Module:Setup, once(call(Run, Found)), Module:Cleanup)
          ->  Verdicts = Found
          ;   failure(Subject, "its setup failed", [], Verdicts)
          ),
          error(Formal, Context),
          failure(Subject, "raised ~q", [error(Formal, Context)], Verdicts)).

judge(Module, Options, Body, Test, Verdicts) :-
    convlist(expectation, Options, Stated),
    (   Stated == []
    ->  Expectations = [true(true)]
    ;   Expectations = Stated
    ),
    outcome(Expectations, Module:Body, Outcome),
    (   member(Expected, Expectations),
        complaint(Outcome, Expected, Module, Format, Arguments)
    ->  failure(Test, Format, Arguments, Verdicts)
    ;   Outcome == succeeded(nondet),
        \+ memberchk(nondet, Options)
    ->  report('Warning', Test, "succeeded with a choice point", []),
        Verdicts = [passed]
    ;   Verdicts = [passed]
    ).

outcome(Expectations, Goal, Outcome) :-
    catch((   memberchk(answers(_, Check), Expectations)
          ->  arg(1, Check, Template),
              findall(Template, Goal, Answers),
              Outcome = answers(Answers)
          ;   setup_call_cleanup(true, Goal, Exited = true),
              (   Exited == true
              ->  Outcome = succeeded(det)
              ;   Outcome = succeeded(nondet)
              )
          ->  true
          ;   Outcome = failed
          ),
          Ball,
          Outcome = raised(Ball)).

% Outcome is not what was expected, as Format and Arguments say.
complaint(raised(Ball), Expected, _, Format, Arguments) :-
    (   Expected = throws(Wanted)
    ->  \+ subsumes_term(Wanted, Ball),
        Format = "raised ~q, not ~q",
        Arguments = [Ball, Wanted]
    ;   Format = "raised an error: ~w",
        message_to_string(Ball, Text),
        Arguments = [Text]
    ).
complaint(failed, Expected, _, "failed", []) :-
    Expected \== fail.
complaint(succeeded(_), fail, _, "succeeded, but must fail", []).
complaint(succeeded(_), throws(Wanted), _, "succeeded, but must raise ~q", [Wanted]).
complaint(succeeded(_), true(Check), Module, "wrong answer: ~q does not hold", [Check]) :-
    \+ Module:Check.
complaint(answers(Found), answers(Normalise, Check), Module, "answers ~q, not ~q", [Got, Wanted]) :-
    Check =.. [Comparison, _, Listed],
    call(Normalise, Found, Got),
    call(Normalise, Listed, Wanted),
    \+ maplist(Module:Comparison, Got, Wanted).

failure(Subject, Format, Arguments, [failed]) :-
    report('ERROR', Subject, Format, Arguments).

report(Level, Subject, Format, Arguments) :-
    (   Subject = test(Name, File:Line)
    ->  format(user_error, "~w: ~w:~d: test ~q: ", [Level, File, Line, Name])
    ;   format(user_error, "~w: test unit ~q: ", [Level, Subject])
    ),
    format(user_error, Format, Arguments),
    nl(user_error).

:- multifile system:term_expansion/2.
:- dynamic system:term_expansion/2.

system:term_expansion(Clause, []) :-
    nonvar(Clause),
    record_test(Clause).
