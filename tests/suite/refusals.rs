//! Under an address-space cap, the command refuses what cannot fit, loses nothing and does not grow.

use std::process::{Command, Output};

use crate::command::{LUDOLOG, folder_with};

const PROGRAM: &str = r#"
    :- dynamic fact/1.

    recursion(N) :- M is N+1, recursion(M), M > 0.
    atoms(Stem, N, Atoms) :- atom_concat(Stem, N, Atom), M is N+1, atoms(Stem, M, [Atom|Atoms]).
    bulk(Atom) :- format(atom(Atom), "~`xt~10000|", []).

    refused(Goal) :-
        catch(Goal, error(Formal, _), true),
        functor(Formal, Name, 1),
        findall(Atom, atom_concat(Atom, _, still_works), Atoms),
        last(Atoms, Last),
        print(Name-Last).

    resident(Kilobytes) :-
        read_file_to_string('/proc/self/status', Status, []),
        split_string(Status, " \t\n", " \t", Words),
        once(nextto("VmRSS:", Text, Words)),
        number_string(Kilobytes, Text).

    steady(Count, Step) :-
        Warm is Count // 10,
        forall(between(1, Warm, N), call(Step, N)),
        resident(Before),
        forall(between(Warm, Count, N), call(Step, N)),
        resident(After),
        ( After < Before+3000 -> print(steady) ; print(grew(Before, After)) ).

    churn(N) :- assertz(fact(f(N))), retract(fact(f(N))).

    reload(N) :- consult(part), ( N mod 20 =:= 0 -> count(20000) ; count(1) ).
"#;

/// Runs a goal through the shell, with a redirection or a pipe after it.
fn run(goal: &str, redirection: &str) -> (String, String, Option<i32>) {
    let folder = folder_with(PROGRAM);
    let part = "count(0) :- !.\ncount(N) :- M is N-1, atom(a), count(M).\n";
    std::fs::write(folder.path().join("part.pl"), part).unwrap();
    let script = format!(r#"ulimit -v 4000000; "$0" -g "$1" -t halt main.pl {redirection}"#);
    let mut shell = Command::new("sh");
    let Output { stdout, stderr, status } =
        shell.args(["-c", &script, LUDOLOG, goal]).current_dir(folder.path()).output().unwrap();
    (String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap(), status.code())
}

fn assert_prints(goal: &str, expected: &str) {
    assert_eq!(run(goal, ""), (expected.to_owned(), String::new(), Some(0)), "{goal}");
}

#[test]
fn endless_growth_is_an_error() {
    for goal in [
        "recursion(0)",
        "numlist(1, 1000, Item), findall(Item, repeat, _)",
        "numlist(1, 1000, Item), repeat, assertz(fact(Item)), fail",
        "atoms(a, 0, [])",
    ] {
        assert_prints(&format!("refused(({goal}))"), "resource_error-still_works");
    }
}

#[test]
fn refused_atoms_make_room_at_once() {
    let goal = "bulk(Stem), catch(atoms(Stem, 0, []), _, true), findall(N, between(1, 3, N), L), print(L)";
    assert_prints(goal, "[1,2,3]");
}

#[test]
fn huge_requests_are_errors() {
    assert_prints("refused(_ is 2**(10**12))", "resource_error-still_works");
    assert_prints("refused(_ is 7**(10**8))", "resource_error-still_works");
    assert_prints("refused(_ is gcd(3**(10**7), 5**(10**7)))", "resource_error-still_works");
    assert_prints("refused(length(_, 10000000000))", "resource_error-still_works");
    assert_prints("refused(functor(_, f, 10000000000))", "representation_error-still_works");
    let doubled = "length(L, 60), foldl([_, T, T+T]>>true, L, é, Huge)";
    assert_prints(&format!("{doubled}, refused(write(Huge))"), "resource_error-still_works");
}

#[test]
fn a_shared_term_is_written_as_a_tree() {
    let doubled = "length(L, 15), foldl([_, T, -T-T]>>true, L, 1, Shared)";
    let rewritten = "term_to_atom(Shared, A), term_to_atom(Tree, A), term_to_atom(Tree, B)";
    assert_prints(&format!("{doubled}, {rewritten}, Tree == Shared, A == B, print(same)"), "same");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let (output, errors, _) = run("repeat, writeln(again), fail", "| head -n 1");
    assert_eq!((&*output, &*errors), ("again\n", ""));
}

#[test]
fn a_full_disk_is_an_error() {
    for (goal, redirection) in [
        ("write(lost)", "> /dev/full"),
        ("open('/dev/full', write, S), write(S, lost), close(S)", ""),
        ("open('/dev/full', write, S), write(S, lost)", ""),
        ("open('/dev/full', write, S), write(S, lost), halt", ""),
    ] {
        let (_, errors, status) = run(goal, redirection);
        assert!(errors.contains("No space left") && status != Some(0), "{goal}: {errors}");
    }
}

#[test]
fn reloading_stays_in_constant_memory() {
    assert_prints("steady(10_000, reload)", "steady");
}

#[test]
fn asserting_and_retracting_stays_in_constant_memory() {
    assert_prints("steady(10_000_000, churn)", "steady");
}
