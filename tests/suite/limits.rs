//! The host's limits stop any program, in both tiers, and the sandbox refuses every way out.

use std::assert_matches;
use std::fs;
use std::time::Duration;

use ludolog::{Caller, Engine, Error, Limit, Limits, Native};

use crate::support::answers;

const RUNAWAYS: &str = r"
    stubborn(Goal) :- catch(Goal, _, stubborn(Goal)).
    spin :- spin.
    count(N) :- M is N+1, count(M).
    deepen(N) :- M is N+1, deepen(M), M > 0.
    lengthen(List) :- lengthen([x|List]).
    square(N) :- M is N*N, square(M).
    double(Text) :- string_concat(Text, Text, Longer), double(Longer).
    hoard(N, Atoms) :- atom_concat(a_rather_long_name_, N, Atom), M is N+1, hoard(M, [Atom|Atoms]).
    fib(N, F) :- N < 2 -> F = N ; A is N-1, B is N-2, fib(A, FA), fib(B, FB), F is FA+FB.
    :- dynamic fact/1.
    :- table natural/1.
    natural(0).
    natural(N) :- natural(M), N is M+1.
";

const LOOPS: [&str; 6] = [
    "spin",
    "count(0)",
    "(repeat, fail)",
    "forall(between(1, inf, _), true)",
    "setup_call_cleanup(true, spin, spin)",
    "with_output_to(atom(_), spin)",
];

fn each_tier(mut test: impl FnMut(&mut Engine)) {
    for jit in [false, true] {
        let mut prolog = Engine::builder().jit(jit).build();
        assert!(prolog.consult_str(RUNAWAYS).unwrap().is_empty());
        test(&mut prolog);
    }
}

fn assert_stops(limits: Limits, limit: Limit, goals: &[&str]) {
    for goal in goals {
        each_tier(|prolog| {
            let outcome = prolog.query(&format!("stubborn({goal})")).unwrap().limits(limits).holds();
            assert!(matches!(outcome, Err(Error::Limit(found)) if found == limit), "{goal}: {outcome:?}");
            assert_eq!(answers(prolog, "retractall(fact(_)), fib(15, X)"), ["610"], "after {goal}");
        });
    }
}

#[test]
fn the_time_limit_stops_loops_and_sleep() {
    let limits = Limits::new().time(Duration::from_millis(30));
    assert_stops(limits, Limit::Time, &LOOPS);
    assert_stops(limits, Limit::Time, &["sleep(1000)"]);
}

/// Thousands of rounds would pass between two ordinary polls.
#[test]
fn time_limits_stop_a_loop_of_long_builtins() {
    let rounds = "nb_getval(long, List), between(1, inf, N), nb_setval(rounds, N), \\+ ground(List)";
    each_tier(|prolog| {
        assert_eq!(answers(prolog, "numlist(1, 1000000, _List), nb_setval(long, _List), X = ok"), ["ok"]);
        for (own, outer) in [(0.02, 1000.0), (1000.0, 0.02)] {
            let goal = format!("nb_setval(rounds, 0), call_with_time_limit({own}, ({rounds}))");
            let limits = Limits::new().time(Duration::from_secs_f64(outer));
            assert!(prolog.query(&goal).unwrap().limits(limits).holds().is_err());
            assert_eq!(answers(prolog, "nb_getval(rounds, N), X is N // 1000"), ["0"]);
        }
    });
}

#[test]
fn the_inference_limit_stops_loops() {
    assert_stops(Limits::new().inferences(200_000), Limit::Inferences, &LOOPS);
}

#[test]
fn the_memory_limit_counts_all_that_grows() {
    let growths = [
        "deepen(0)",
        "lengthen([])",
        "square(3)",
        "double(\"x\")",
        "hoard(0, [])",
        "findall(N, between(1, inf, N), _)",
        "forall(between(1, inf, N), assertz(fact(N)))",
        "with_output_to(string(_), (repeat, write(some_text), fail))",
        "(repeat, open_string(\"never closed\", _), fail)",
        "length(_, 100000000)",
        "(between(1, inf, N), atom_concat(flag, N, Name), set_prolog_flag(Name, f(N)), fail)",
        "natural(_)",
        "(between(1, inf, N), flag(N, _, 1), fail)",
    ];
    assert_stops(Limits::new().memory(2 << 20), Limit::Memory, &growths);
}

#[test]
fn limits_cover_loading_and_the_queries_of_natives() {
    let mut prolog = Engine::builder().limits(Limits::new().inferences(100_000)).build();
    assert_matches!(prolog.consult_str(":- repeat, fail."), Err(Error::Limit(Limit::Inferences)));
    let generous = Limits::new().time(Duration::from_secs(1000));
    let nested = move |prolog: &mut Caller| prolog.query("repeat, fail")?.limits(generous).holds();
    prolog.define("nested", Native::test(nested)).unwrap();
    let outcome = prolog.query("catch(nested, _, true)").unwrap().holds();
    assert!(matches!(outcome, Err(Error::Limit(Limit::Inferences))), "{outcome:?}");
}

#[test]
fn another_thread_interrupts() {
    each_tier(|prolog| {
        for goal in LOOPS {
            let interrupter = prolog.interrupter();
            let other = std::thread::spawn(move || {
                std::thread::sleep(Duration::from_millis(20));
                interrupter.interrupt();
            });
            let outcome = prolog.query(&format!("stubborn({goal})")).unwrap().holds();
            assert!(matches!(outcome, Err(Error::Interrupted)), "{goal}: {outcome:?}");
            other.join().unwrap();
            assert_eq!(answers(prolog, "fib(15, X)"), ["610"]);
        }
    });
}

const READS: [&str; 15] = [
    "open(File, read, _)",
    "see(File)",
    "consult(File)",
    "[File]",
    "ensure_loaded(File)",
    "use_module(File)",
    "load_files(File, [])",
    "read_file_to_string(File, _, [])",
    "read_file_to_terms(File, _, [])",
    "exists_file(File)",
    "size_file(File, _)",
    "time_file(File, _)",
    "(file_directory_name(File, Folder), directory_files(Folder, _))",
    "(file_directory_name(File, Folder), working_directory(_, Folder))",
    "absolute_file_name(File, _, [access(read)])",
];

const CHANGES: [&str; 15] = [
    "open(File, write, _)",
    "open(File, append, _)",
    "open(File, update, _)",
    "tell(File)",
    "append(File)",
    "delete_file(File)",
    "rename_file(File, moved)",
    "copy_file(File, copied)",
    "(atom_concat(File, '.d', Folder), make_directory(Folder))",
    "(file_directory_name(File, Folder), delete_directory(Folder))",
    "(atom_concat(File, '.dot', Picture), draw_positions([_, _]>>fail, 0, Picture, []))",
    "(tmp_file(a, _), atom(File))",
    "(getenv('PATH', _), atom(File))",
    "setenv(name, File)",
    "(shell('exit 0'), atom(File))",
];

fn assert_refused(prolog: &mut Engine, goals: &[&str], file: &std::path::Path) {
    for goal in goals {
        let outcome = prolog.query(goal).unwrap().bind("File", file.to_str().unwrap()).holds();
        let is_refusal = |term: &ludolog::Term| term.to_string().starts_with("error(permission_error(");
        assert!(
            matches!(&outcome, Err(Error::Exception { term, .. }) if is_refusal(term)),
            "{goal}: {outcome:?}"
        );
    }
}

#[test]
fn an_engine_reaches_only_what_it_is_granted() {
    let root = tempfile::tempdir().unwrap();
    let (granted, secret) = (root.path().join("granted"), root.path().join("secret.pl"));
    fs::create_dir(&granted).unwrap();
    fs::write(&secret, "secret.").unwrap();
    fs::write(granted.join("open.pl"), "open.").unwrap();

    let mut prolog = Engine::new();
    assert_refused(&mut prolog, &READS, &secret);
    assert_refused(&mut prolog, &CHANGES, &secret);
    let included = prolog.consult_str(&format!(":- include({:?}).", secret.to_str().unwrap())).unwrap();
    assert!(included[0].term.as_ref().unwrap().to_string().starts_with("error(permission_error("));

    let mut prolog = Engine::builder().allow_reading(&granted).build();
    assert_refused(&mut prolog, &READS, &secret);
    assert_refused(&mut prolog, &READS, "../secret.pl".as_ref());
    assert_refused(&mut prolog, &CHANGES, &granted.join("open.pl"));
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(root.path(), granted.join("link")).unwrap();
        assert_refused(&mut prolog, &READS, "link/secret.pl".as_ref());
    }
    assert_eq!(answers(&mut prolog, "consult(open), open, \\+ current_predicate(secret/0), X = ok"), ["ok"]);
    assert_eq!(fs::read_to_string(&secret).unwrap(), "secret.");
}
