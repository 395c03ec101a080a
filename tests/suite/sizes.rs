//! Large terms and programs work on a test thread's small stack.

use crate::support::{answers, engine_with};

const PROGRAM: &str = r#"
    :- dynamic kept/1, chain/2, fact/2.

    nested(0, Term, Term) :- !.
    nested(N, Inner, Term) :- M is N-1, nested(M, f(Inner, x), Term).

    survives(Term, Step) :- step(Step, Term, Copy), Copy = Term, compare(=, Copy, Term).

    step(read, Term, Copy) :- term_string(Term, Text), term_string(Copy, Text).
    step(copy, Term, Copy) :- duplicate_term(Term, Copy), garbage_collect.
    step(assert, Term, Copy) :- assertz(kept(Term)), retract(kept(Copy)).
    step(throw, Term, Copy) :- catch(throw(Term), Copy, true).

    goals(1, N, N, true) :- !.
    goals(Count, First, Last, (next(First, Next), Goals)) :- Left is Count-1, goals(Left, Next, Last, Goals).
    next(N, M) :- M is N+1.

    branches(0, _, _, fail) :- !.
    branches(N, Key, Value, (Key = N, next(N, M), Value = f(g(M), h(_)) ; Others)) :-
        Left is N-1, branches(Left, Key, Value, Others).

    tests(0, N, N, End, End) :- !.
    tests(Count, First, Last, End, ((First mod 2 =:= 0 -> Next is First+3 ; next(First, Next)), Tests)) :-
        Left is Count-1, tests(Left, Next, Last, End, Tests).
"#;

fn assert_survives(build: &str) {
    let goal = format!("findall(Step, ({build}, survives(Term, Step)), X)");
    assert_eq!(answers(&mut engine_with(PROGRAM), &goal), ["[read,copy,assert,throw]"]);
}

#[test]
fn a_list_of_ten_million_items() {
    assert_survives("numlist(1, 10_000_000, Term)");
}

#[test]
fn a_term_a_million_deep() {
    assert_survives("nested(1_000_000, a, Term)");
    let deep = answers(&mut engine_with(PROGRAM), "nested(1_000_000, a, X)");
    assert_eq!(deep[0].len(), 5_000_001);
}

#[test]
fn a_clause_of_ten_thousand_goals() {
    let goal = "\\+ \\+ (goals(10_000, A, Z, Body), assertz((chain(A, Z) :- Body))), chain(1, X)";
    assert_eq!(answers(&mut engine_with(PROGRAM), goal), ["10000"]);
}

#[test]
fn ten_thousand_branches() {
    for body in ["\\+ \\+ assertz((chain(Key, Value) :- Body)), chain(Key, Value)", "call(Body)"] {
        let goal = format!(
            "branches(10_000, Key, Value, Body), aggregate_all(sum(M), ({body}, Value = f(g(M), _)), X)"
        );
        let goal = format!("findall(X, ({goal}), [X])");
        assert_eq!(answers(&mut engine_with(PROGRAM), &goal), ["50015000"]);
    }
}

#[test]
fn ten_thousand_conditionals_in_a_row() {
    for goal in [
        "tests(10_000, 0, X, true, Body), Body",
        "tests(50_000, 0, Z, !, Body), call((member(_, [a, b]), Body)), X is Z // 5",
        "\\+ \\+ (tests(10_000, A, Z, true, Body), assertz((chain(A, Z) :- Body))), chain(0, X)",
    ] {
        assert_eq!(answers(&mut engine_with(PROGRAM), &format!("findall(X, ({goal}), [X])")), ["20000"]);
    }
}

#[test]
fn a_large_goal_keeps_its_meaning() {
    let large = |rest: &str| {
        let goal = format!("findall(X, (tests(1000, 0, _, End, Body), {rest}), X)");
        answers(&mut engine_with(PROGRAM), &goal).concat()
    };
    assert_eq!(large("End = (member(X, [a, b]), Cut), call((Cut = !, Body))"), "[a,b]");
    assert_eq!(large("End = !, call((member(X, [a, b]), user:Body ; X = c))"), "[a]");
    assert_eq!(large("End = !, call((member(X, [a, b]), (Body -> true ; X = c)))"), "[a,b]");
    assert_eq!(large("End = 1, catch((fail, Body), error(type_error(X, _), _), true)"), "[callable]");
}

#[test]
fn a_predicate_of_a_million_facts() {
    let goal = "forall(between(1, 1_000_000, N), (D is 2*N, assertz(fact(N, D)))), \
                (fact(777_777, X) ; fact(X, 2000) ; aggregate_all(count, fact(_, _), X))";
    assert_eq!(answers(&mut engine_with(PROGRAM), goal), ["1555554", "1000", "1000000"]);
}

#[test]
fn an_arity_of_a_thousand() {
    let list = |item: fn(u32) -> String| (1..=1000).map(item).collect::<Vec<_>>().join(", ");
    let (numbers, variables) = (list(|n| n.to_string()), list(|n| format!("V{n}")));
    let program = format!("wide({numbers}). twice({variables}) :- wide({variables}), wide({variables}).");
    assert_eq!(answers(&mut engine_with(&program), "functor(G, twice, 1000), G, arg(1000, G, X)"), ["1000"]);
}
