:- dynamic seen/1.

seen(start).

wins(N) :- between(1, 3, K), M is N-K, M >= 0, \+ wins(M).

once_only(N) :- \+ seen(N), assertz(seen(N)), retract(seen(start)), flag(runs, 0, 1), write(noise).

forever :- forever.

:- begin_tests(timings).

test(three_tiers, Tiers-Outcomes == [interpreted, native, memo]-[false, false, false]) :-
    timings(wins(20), [rows(Rows)]),
    findall(Tier, member(row(_, Tier, _, _, _), Rows), Tiers),
    findall(Outcome, member(row(_, _, _, _, Outcome), Rows), Outcomes).
test(the_memo_spares_inferences) :-
    timings(wins(28), [tiers([native, memo]), rows([row(_, _, _, Plain, _), row(_, _, _, Remembered, _)])]),
    Remembered*10 < Plain.
test(runs_leave_no_trace, Output-Seen == ""-[start]) :-
    with_output_to(string(Output), timings(once_only(1), [rows(Rows)])),
    forall(member(Row, Rows), arg(5, Row, true([]))),
    findall(X, seen(X), Seen).
test(limit) :-
    with_output_to(string(Table), timings(forever, [limit(0.05), tiers([native])])),
    once(sub_string(Table, _, _, _, "> 0.05 s")).
test(verdict, [forall(member(Other-Verdict, [(X is 1+1)-"answers agree", (X = 3)-"answers differ"]))]) :-
    with_output_to(string(Table), timings([X = 2, Other])),
    once(sub_string(Table, _, _, _, Verdict)).

:- end_tests(timings).
