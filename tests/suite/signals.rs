//! A long builtin gives way to Ctrl-C or a time limit, and has the same answer if the query goes on.

use std::io::{self, Write};
use std::sync::{Arc, OnceLock};

use ludolog::{Engine, Pauser, Toplevel};

use crate::support::{Captured, answers, engine_with};

/// How to prepare a goal, and the goal, which leaves its result in `R`.
const LONG_GOALS: [(&str, &str); 19] = [
    ("numlist(1, 600_000, L)", "msort([0|L], R)"),
    ("findall(K-x, between(1, 50, K), L)", "sort(1, @>=, L, R)"),
    ("length(L, 5000)", "copy_term(L-L, R)"),
    ("length(L, 5000), C = f(L, C)", "duplicate_term(C, R)"),
    ("length(L, 5000)", "term_variables(L+L, R)"),
    ("length(R, 5000)", "numbervars(R)"),
    ("length(L, 5000)", "assertz(kept(L)), findall(T, retract(kept(T)), R)"),
    ("numlist(1, 5000, L)", "term_to_atom(L, R)"),
    ("numlist(1, 5000, L)", "format(atom(R), 'list: ~w', [L])"),
    ("true", "term_to_atom(R, 'f(X, Y, X)')"),
    ("true", "atomic_list_concat([a, b], R)"),
    ("true", "split_string('a b', ' ', '', R)"),
    ("true", "string_chars(abc, R)"),
    ("length(L, 5000), maplist(=(0'a), L)", "atom_codes(R, L)"),
    ("true", "f(a, b) =.. R"),
    ("N = 5_000_000", "R is 2**N"),
    ("A is 3**200_000, B is 6**100_000", "R is gcd(A, B)"),
    ("A is 2**1_000_000", "atom_length(A, R)"),
    ("set_random(seed(1)), E = random(1000)+2**5_000_000", "R is E"),
];

/// A screen on which a `!` presses Ctrl-C, so that the very next goal finds the signal raised.
#[derive(Clone, Default)]
struct Nervous {
    screen: Captured,
    pauser: Arc<OnceLock<Pauser>>,
}

impl Write for Nervous {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.contains(&b'!') {
            self.pauser.get().unwrap().pause();
        }
        self.screen.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// What a query shows when each pause is answered with this key.
fn shown(program: &str, query: &str, key: char) -> String {
    let nervous = Nervous::default();
    let mut engine = Engine::builder().error_output(nervous.clone()).build();
    assert!(engine.consult_str(program).unwrap().is_empty());
    let mut toplevel = Toplevel::new(engine);
    nervous.pauser.get_or_init(|| toplevel.pauser());
    toplevel.on_key(move || Some(key));
    assert_eq!(toplevel.prove(query).ok(), (key == 'c').then_some(true), "{program}");
    nervous.screen.take().replace("\nPaused: (a)bort, (c)ontinue, (t)race, (g)oals or (e)xit? ", "")
}

/// A clause with no call between its two marks, and so no poll.
fn marked(setup: &str, goal: &str) -> String {
    format!("run(Mark, R) :- {setup}, write(user_error, Mark), {goal}, write(user_error, done).")
}

#[test]
fn a_paused_builtin_goes_on_to_the_same_answer() {
    for (setup, goal) in LONG_GOALS {
        for tier in ["true", "'$stress'(jit), run('', _), run('', _)"] {
            let query = format!("{tier}, run('', Calm), run(!, Paused), Calm =@= Paused");
            let screen = shown(&marked(setup, goal), &query, 'c');
            assert!(screen.ends_with("done!continue\ndone"), "{goal}: {screen}");
        }
    }
}

#[test]
fn an_aborted_builtin_does_not_finish() {
    for (setup, goal) in LONG_GOALS {
        let screen = shown(&marked(setup, goal), "run(!, _)", 'a');
        assert_eq!(screen, "!abort\n% The query is aborted\n\n", "{goal}");
    }
}

#[test]
fn a_pause_keeps_the_alternatives_and_the_results_so_far() {
    let program = "
        pick(X, L, R) :- write(user_error, !), ( X = a, copy_term(L, [_]) -> R = one ; R = many ).
        copies(L, Copies) :- findall(N-L, (between(1, 3, N), write(user_error, !)), Copies).
    ";
    let query = "length(L, 5000), pick(X, L, many), var(X), copies(L, [1-A, 2-_, 3-C]), A-C =@= L-C";
    assert_eq!(shown(program, query, 'c'), "!continue\n".repeat(4));
}

#[test]
fn a_format_that_has_run_prolog_is_not_run_again() {
    let query = "numlist(1, 5000, L), format(atom(_), '~@~w', [write(user_error, !), L]), true";
    assert_eq!(shown("", query, 'c').matches('!').count(), 1);
}

#[test]
fn a_long_text_is_paused_in_the_middle_and_written_once() {
    let (before, after) = ("a".repeat(20_000), "é".repeat(20_000));
    let program = format!("text('{before}!{after}').");
    for goal in ["write(user_error, T)", "format(user_error, '~w', [T])"] {
        let query = format!("text(T), {goal}");
        let screen = shown(&program, &query, 'c');
        assert_eq!(screen.replacen("continue\n", "", 1), format!("{before}!{after}"));
        assert!(screen.contains("écontinue\né"));
        assert!(shown(&program, &query, 'a').len() < before.len() + after.len());
    }
}

/// This gcd takes a thousand times the limit.
#[test]
fn a_time_limit_stops_one_operation() {
    let mut prolog = engine_with("finish(A, B) :- _ is gcd(A, B), nb_setval(state, finished).");
    let goal = "A is 3**2_000_000, B is 7**1_000_000, nb_setval(state, stopped), \
                catch(call_with_time_limit(0.002, finish(A, B)), time_limit_exceeded, true), nb_getval(state, X)";
    assert_eq!(answers(&mut prolog, goal), ["stopped"]);
}
