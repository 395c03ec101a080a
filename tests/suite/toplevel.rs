//! Sessions at the prompt. A transcript in `tests/toplevel` holds what a user would see, and may have a
//! program beside it. A query's comment lists the keys to press. `SNAPSHOTS=overwrite` rewrites the answers.

use std::collections::VecDeque;
use std::fs;
use std::io::Write;

use ludolog::{Engine, Toplevel};
use snapbox::{Data, assert_data_eq};

use crate::support::{Captured, files};

fn replay(program: &str, transcript: &str) -> String {
    let mut screen = Captured::default();
    let mut messages = screen.clone();
    let builder = Engine::builder().output(screen.clone()).error_output(screen.clone());
    let mut engine =
        builder.on_diagnostic(move |it| writeln!(messages, "{}\n", it.render(false)).unwrap()).build();
    engine.consult_named("program", program).unwrap();
    let mut toplevel = Toplevel::new(engine);
    for query in transcript.lines().filter_map(|line| line.strip_prefix("?- ")) {
        let mut keys: VecDeque<char> =
            query.split_once("% keys: ").map_or("", |(_, keys)| keys).chars().collect();
        toplevel.on_key(move || keys.pop_front());
        writeln!(screen, "?- {query}").unwrap();
        // An error is on the screen.
        let _ = toplevel.answer(query);
    }
    without_addresses(&screen.take())
}

/// Turns `_123` into `_`.
fn without_addresses(text: &str) -> String {
    text.split('_')
        .map(|part| part.trim_start_matches(|c: char| c.is_ascii_digit()))
        .collect::<Vec<_>>()
        .join("_")
}

#[test]
fn transcripts() {
    for path in files("tests/toplevel", "txt") {
        let program = fs::read_to_string(path.with_extension("pl")).unwrap_or_default();
        let replayed = replay(&program, &fs::read_to_string(&path).unwrap());
        assert_data_eq!(replayed, Data::read_from(&path, None).raw());
    }
}

#[test]
fn a_huge_answer_can_be_seen_whole() {
    let screen = replay("", "?- numlist(1, 5000, Huge). % keys: w");
    assert!(screen.ends_with("4999, 5000].\n\n"), "{screen}");
}

#[test]
fn profile_counts_calls() {
    let screen = replay("down(0).\ndown(N) :- N > 0, M is N-1, down(M).", "?- profile(down(1500)).");
    let counts: Vec<Vec<_>> = screen.lines().map(|line| line.split_whitespace().take(2).collect()).collect();
    assert!(
        counts.contains(&vec!["down/1", "1,501"]) && counts.contains(&vec!["(is)/2", "1,500"]),
        "{screen}"
    );
}

#[test]
fn help_covers_every_predicate() {
    let names = Toplevel::new(Engine::new()).predicate_names();
    let queries = names.iter().map(|name| format!("?- help('{}').\n", name.replace('\\', "\\\\")));
    let screen = replay("", &queries.collect::<String>());
    let entries = screen.split("\n?- help(").map(|answer| answer.split_once('\n').unwrap());
    let is_explained = |entry: &str| !entry.starts_with('\n') && entry.contains("\n    ");
    let lacking = entries.filter(|(_, answer)| !answer.trim_end().split("\n\n").all(is_explained));
    assert_eq!(lacking.map(|(name, _)| name).collect::<Vec<_>>(), [""; 0]);
}
