//! The memo makes brute force fast, and changes nothing else. `tiers` checks that on generated programs.

use ludolog::Engine;

use crate::support::Captured;

const SEARCHES: &str = "
    wins(N) :- between(1, 3, K), M is N-K, M >= 0, \\+ wins(M).
    fib(0, 0).
    fib(1, 1).
    fib(N, F) :- N > 1, A is N-1, B is N-2, fib(A, X), fib(B, Y), F is X+Y.
    sums(N, Items) :- Items = [Item|Rest], M is N-Item, sums(M, Rest).
    sums(N, [_|Rest]) :- sums(N, Rest).
    sums(0, []).
    paths(0, 1) :- !.
    paths(N, Count) :- M is N-1, maplist(paths, [M, M], Counts), sum_list(Counts, Count).
    step(1).
    step(2).
    walk(0, From, X) :- arg(1, From, Start), step(Step), X is Start+Step.
    walk(N, From, X) :- N > 0, M is N-1, once(walk(M, From, _)), walk(M, From, X).
    twin(0, [X|X]) :- step(_).
    twin(N, T) :- N > 0, M is N-1, \\+ \\+ twin(M, T), twin(M, T).
    counter(0, count(0)) :- step(_).
    counter(N, C) :- N > 0, M is N-1, counter(M, C).
    loop(0) :- !.
    loop(N) :- \\+ wins(4), M is N-1, loop(M).
";

fn holds(goal: &str, stack_limit: usize) -> String {
    let report = Captured::default();
    let mut prolog = Engine::builder().stack_limit(stack_limit).error_output(report.clone()).build();
    prolog.consult_str(SEARCHES).unwrap();
    assert!(prolog.query(goal).unwrap().holds().unwrap(), "{goal}");
    report.take()
}

/// Each of these would take ages with no memo.
#[test]
fn exponential_searches_end() {
    for goal in [
        "wins(100001), \\+ wins(100000)",
        "findall(F, fib(1000, F), [F]), F mod 1000 =:= 875",
        "findall(2, between(1, 60, _), Items), \\+ sums(61, Items)",
        "paths(100, Count), Count =:= 2**100",
    ] {
        holds(goal, 1 << 30);
    }
}

#[test]
fn it_evicts_rather_than_overflows() {
    holds("forall(between(1, 30000, N), (wins(N) ; N mod 4 =:= 0))", 1 << 20);
}

#[test]
fn a_loop_stays_in_constant_space() {
    holds("'$stress'(memo), loop(3), forall(between(1, 300, _), true), loop(200000)", 1 << 20);
}

#[test]
fn a_redo_resumes_a_call_made_before_a_change() {
    // The call's first answer came from the old `step/1`, and so does its second.
    let answers = "findall(X, (walk(60, at(10), X), abolish(step/1), assertz(step(7))), Xs)";
    holds(&format!("once(walk(60, at(10), _)), {answers}, Xs == [11, 12]"), 1 << 30);
}

#[test]
fn assignments_show_no_trace_of_it() {
    for (call, change, expected) in [
        ("From =.. [at, 10], walk(3, From, X)", "nb_setarg(1, From, 50)", "[11, 12]"),
        ("functor(X, '[|]', 2), twin(3, X)", "nb_setarg(1, X, 2)", "[[2|2], [2|2]]"),
        ("counter(3, X)", "arg(1, X, N), M is N+1, nb_setarg(1, X, M)", "[count(1), count(2)]"),
    ] {
        let answers = format!("findall(X, ({call}, {change}), Xs)");
        holds(&format!("'$stress'(memo), forall(between(1, 50, _), ({answers}, Xs == {expected}))"), 1 << 30);
    }
    holds("wins(100001), setarg(1, f(a), b)", 1 << 30);
}

#[test]
fn time_tells_what_the_memo_answered() {
    let report = holds("time(\\+ wins(60))", 1 << 30);
    assert!(
        report.contains("calls to wins/1") && report.contains("set_prolog_flag(memo, false)"),
        "{report}"
    );
    assert!(!holds("set_prolog_flag(memo, false), time(\\+ wins(20))", 1 << 30).contains("memo"));
}
