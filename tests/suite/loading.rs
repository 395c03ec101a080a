//! Files as students save them, and what loading does with them.

use std::fs;

use ludolog::Engine;
use tempfile::TempDir;

use crate::support::{Captured, answers, engine_with};

/// An engine in a folder of these files, which has loaded the first and met these problems.
fn load(files: &[(&str, &[u8])]) -> (Engine, Vec<String>, TempDir) {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    let mut prolog = Engine::builder().allow_reading(folder.path()).build();
    let diagnostics = prolog.consult_file(folder.path().join(files[0].0)).unwrap();
    (prolog, diagnostics.into_iter().map(|diagnostic| diagnostic.message).collect(), folder)
}

fn load_cleanly(files: &[(&str, &str)]) -> (Engine, TempDir) {
    let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_bytes())).collect();
    let (prolog, problems, folder) = load(&files);
    assert!(problems.is_empty(), "{problems:?}");
    (prolog, folder)
}

#[test]
fn every_form_of_a_file_gives_the_same_program() {
    let clean = "% Un été\nélève(Âge, 'deux\nlignes', \"là\\\n-bas\") :-\n    Âge = 0'é.\n";
    let windows = clean.replace('\n', "\r\n");
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{windows}").encode_utf16().flat_map(to_bytes).collect()
    };
    let forms: [Vec<u8>; 10] = [
        clean.replace('\n', "\r").into(),
        clean.into(),
        format!("\u{feff}{clean}").into(),
        windows.clone().into(),
        clean.trim_end().into(),
        clean.replace("    ", "\u{a0}\u{a0}").into(),
        format!("#!/usr/bin/env ludolog\n{clean}").into(),
        clean.chars().map(|c| c as u8).collect(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for (index, form) in forms.iter().enumerate() {
        let (mut prolog, problems, _folder) = load(&[("mes études/tp 1.pl", form)]);
        assert!(problems.is_empty(), "form {index}: {problems:?}");
        let found = answers(&mut prolog, "élève(A, B, C), X = [A, B, C]");
        assert_eq!(found, [r#"[233,'deux\nlignes',"là-bas"]"#], "form {index}");
    }
}

#[test]
fn a_binary_file_or_a_folder_is_one_error() {
    let (mut prolog, _, folder) =
        load(&[("empty.pl", b""), ("a.out", b"\x7fELF\x02\0\0 . \xff( . \0"), ("tp/a", b"")]);
    for name in ["a.out", "tp", "missing"] {
        let error = prolog.consult_file(folder.path().join(name)).unwrap_err().to_string();
        assert!(error.contains(name) && !error.contains('\n'), "{error}");
        assert_eq!(error.contains("does not exist"), name == "missing", "{error}");
    }
}

#[test]
fn loading_again_replaces_clauses() {
    let (mut prolog, folder) = load_cleanly(&[
        ("main.pl", ":- include(part). :- dynamic seen/1. seen(0). size(1)."),
        ("part.pl", "part(old). gone."),
    ]);
    assert_eq!(answers(&mut prolog, "assertz(seen(1)), [main], (size(X) ; part(X))"), ["1", "old"]);
    let part = folder.path().join("part.pl");
    fs::write(&part, "part(new).").unwrap();
    fs::File::options().write(true).open(part).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    assert_eq!(answers(&mut prolog, "make, \\+ current_predicate(gone/0), part(X)"), ["new"]);
}

#[test]
fn directives_run_in_order_and_initialization_last() {
    let output = Captured::default();
    let mut prolog = Engine::builder().output(output.clone()).build();
    let program = ":- initialization(late). :- write(early). :- fail. :- unknown. late :- write(' late').";
    assert_eq!(prolog.consult_str(program).unwrap().len(), 2);
    assert_eq!(output.take(), "early late");
}

#[test]
fn a_missing_library_is_named_and_loading_goes_on() {
    let (mut prolog, problems, _folder) = load(&[("main.pl", b":- use_module(library(pce)). kept(foo()).")]);
    assert!(matches!(&problems[..], [only] if only.contains("pce")), "{problems:?}");
    assert_eq!(answers(&mut prolog, "kept(X)"), ["foo()"]);
}

#[test]
fn modules_import_each_other_and_keep_their_helpers() {
    let (mut prolog, _folder) = load_cleanly(&[
        ("main.pl", ":- use_module(lib/even). :- use_module(lib/odd, [odd/1 as impair]). helper(user)."),
        (
            "lib/even.pl",
            ":- module(even, [even/1, twice/2, op(200, xfx, of)]). :- use_module(odd).
             :- meta_predicate twice(1, -).
             even(0). even(s(N)) :- odd(N).
             twice(Goal, A of B) :- call(Goal, A), helper(B).
             helper(even).",
        ),
        ("lib/odd.pl", ":- module(odd, [odd/1]). :- use_module(even). odd(s(N)) :- even(N)."),
    ]);
    assert_eq!(
        answers(&mut prolog, "even(s(s(0))), impair(s(0)), twice(helper, A of B), X = A-B"),
        ["user-even"]
    );
    assert_eq!(answers(&mut prolog, "even:helper(X) ; catch(odd(_), error(X, _), true)").len(), 2);
}

#[test]
fn a_module_may_take_the_name_of_a_library() {
    let (mut prolog, _folder) = load_cleanly(&[
        ("main.pl", ":- reverse([], _), between(1, 1, _). :- use_module(lists). :- use_module(control)."),
        ("lists.pl", ":- module(lists, [own/1]). own(1). last(_, mine)."),
        ("control.pl", ":- module(control, [other/1]). other(2)."),
    ]);
    assert_eq!(answers(&mut prolog, "own(X) ; other(X) ; last([3], X)"), ["1", "2", "3"]);
}

#[test]
fn a_program_overrides_the_library_for_itself_alone() {
    let mut prolog = engine_with("append(_, _, mine). between(_, _, mine). succ(_, mine).");
    let goal = "append([], [], X) ; between(1, 2, X) ; succ(1, X) ; append([[1], [2]], X)";
    assert_eq!(answers(&mut prolog, goal), ["mine", "mine", "mine", "[1,2]"]);
    assert_eq!(prolog.consult_str("atom_length(_, mine). length(_, mine).").unwrap().len(), 2);
    assert_eq!(answers(&mut prolog, "length([a], X)"), ["1"]);
}

#[test]
fn multifile_predicates_gather_clauses() {
    let (mut prolog, _folder) = load_cleanly(&[
        ("main.pl", ":- multifile rule/1. :- discontiguous rule/1. rule(1). other. :- [more]. rule(3)."),
        ("more.pl", ":- multifile rule/1. rule(2)."),
    ]);
    assert_eq!(answers(&mut prolog, "rule(X)"), ["1", "2", "3"]);
}

#[test]
fn conditions_and_expansions_rewrite_the_program() {
    let mut prolog = engine_with(
        ":- if(fail). kept(1). :- if(true). kept(2). :- endif. :- elif(true). kept(3). :- else. kept(4). :- endif.
         term_expansion(both(A, B), [made(A), made(B)]).
         goal_expansion(double(X, Y), Y is 2*X).
         both(5, 6).
         use(L) :- findall(Y, (made(X), double(X, Y)), L).
         sign(0, S) => S = zero.
         sign(N, S), var(N) => S = other.",
);
    assert_eq!(
        answers(&mut prolog, "catch(sign(1, s), error(X, _), true)"),
        ["existence_error(matching_rule,sign(1,s))"]
    );
    assert_eq!(answers(&mut prolog, "kept(X) ; use(X) ; sign(_, X)"), ["3", "[10,12]", "other"]);
}

#[test]
fn eclipse_programs_load() {
    let mut prolog = engine_with(
        ":- lib(listut). :- lib(lists).
         total(L, T) :- not L = [], ( foreach(X, L), fromto(0, A, B, T) do B is A+X )./* sum */",
    );
    assert_eq!(
        answers(&mut prolog, "total([1, 2, 3], X) ; append_strings(\"a\", \"b\", X)"),
        ["6", "\"ab\""]
    );
}

#[test]
fn games_read_their_moves_from_the_input() {
    let mut prolog = Engine::builder().input(&b"take(2).\r\nyes\r\n  n\r\nlast."[..]).build();
    let goal = "read(A), read_line_to_string(user_input, _), read_line_to_string(user_input, B), get(C), \
                skip(10), read(D), read(E), X = [A, B, C, D, E]";
    assert_eq!(answers(&mut prolog, goal), [r#"[take(2),"yes",110,last,end_of_file]"#]);
}

const READER: &str = "
    terms(In, Terms) :- read(In, Term), ( Term == end_of_file -> Terms = [] ; Terms = [Term|Rest], terms(In, Rest) ).
    row(N, row(N, 'Un été. Là', \"élève\")).
";

fn long_file() -> String {
    let row = |n| format!("row({n}, /* à. */ 'Un été. Là', \"élève\"). % déjà. \n");
    (1..=20_000).map(row).collect()
}

#[test]
fn a_long_file_is_read_in_pieces_in_any_encoding() {
    let text = long_file();
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.chars().map(|c| c as u8).collect::<Vec<_>>(), utf16, text.into()] {
        let (mut prolog, _, _folder) = load(&[("reader.pl", READER.as_bytes()), ("rows", &bytes)]);
        let goal = "open(rows, read, In), read(In, _), stream_property(In, position(Second)), \
                    \\+ \\+ (terms(In, Terms), numlist(2, 20000, Ns), maplist(row, Ns, Terms)), \
                    set_stream_position(In, Second), read(In, row(X, _, _))";
        assert_eq!(answers(&mut prolog, goal), ["2"]);
    }
}

#[test]
fn a_file_that_is_shortened_while_it_is_read_raises_an_error() {
    let (mut prolog, folder) = load_cleanly(&[("reader.pl", READER), ("rows", &long_file())]);
    assert_eq!(answers(&mut prolog, "open(rows, read, _, [alias(rows)]), read(rows, row(X, _, _))"), ["1"]);
    fs::write(folder.path().join("rows"), "").unwrap();
    let goal = "catch(terms(rows, _), error(Formal, _), functor(Formal, X, _))";
    assert_eq!(answers(&mut prolog, goal), ["io_error"]);
}
