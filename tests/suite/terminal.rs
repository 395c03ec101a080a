//! The `ludolog` command, driven through a pseudo-terminal.

use std::fs;
use std::process::Command;
use std::time::{Duration, SystemTime};

use rexpect::session::{Options, PtySession, spawn_with_options};
use tempfile::TempDir;

use crate::command::{LUDOLOG, folder_with};

const PROGRAM: &str = "
spin(N) :- M is N+1, spin(M).
busy :- assertz(kept), writeln(started), spin(0), nl.
grandparent(X, Z) :- parent(X, Y), parent(Y, Z).
parent(ann, bob).
parent(bob, cid).
ask :- write('Move? '), read(Move), format('You played ~w~n', [Move]).
";

/// The line editor turns bracketed paste on once it is ready for keys.
const EDITOR_IS_READY: &str = "\x1b[?2004h";

struct Terminal(PtySession);

impl Terminal {
    fn start(folder: &TempDir, arguments: &[&str]) -> Terminal {
        Terminal::start_with(folder, arguments, ("NO_COLOR", "1"))
    }

    fn start_with(folder: &TempDir, arguments: &[&str], (name, value): (&str, &str)) -> Terminal {
        let mut command = Command::new(LUDOLOG);
        command.current_dir(folder).args(arguments).env("HOME", folder.path()).env_remove("LUDOLOG_HISTORY");
        command.env("TERM", "xterm").env_remove("NO_COLOR").env(name, value);
        Terminal(spawn_with_options(command, Options::new().timeout_ms(Some(30_000))).unwrap())
    }

    /// Waits for a text, and gives what came before it.
    fn sees(&mut self, text: &str) -> String {
        self.0.exp_string(text).unwrap()
    }

    fn presses(&mut self, keys: &str) -> &mut Terminal {
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
        self
    }

    fn types(&mut self, line: &str) -> &mut Terminal {
        self.sees(EDITOR_IS_READY);
        self.presses(line).presses("\r")
    }
}

#[test]
fn more_answers_take_one_key() {
    let folder = folder_with(PROGRAM);
    let mut user = Terminal::start(&folder, &[]);
    user.sees("ludolog ");
    user.types("between(1, 4, X).").sees("X = 1 ");
    user.presses(";").sees("X = 2 ");
    user.presses("a").sees("X = 3 ;\r\nX = 4.");
    user.types("X = [two,\rlines].").sees("X = [two, lines].");
    user.types("halt.").0.exp_eof().unwrap();
}

#[test]
fn history_outlives_a_run() {
    let folder = folder_with(PROGRAM);
    let mut user = Terminal::start(&folder, &[]);
    user.types("X is 6*7.").sees("X = 42.");
    user.sees(EDITOR_IS_READY);
    user.presses("\x04").0.exp_eof().unwrap();
    Terminal::start(&folder, &[]).types("\x1b[A").sees("X = 42.");
}

#[test]
fn files_and_predicates_are_completed() {
    let folder = folder_with(PROGRAM);
    let mut user = Terminal::start(&folder, &[]);
    user.types("[ma\t].").sees("true.");
    user.types("grandp\t(ann, Who).").sees("Who = cid.");
}

#[test]
fn variables_are_coloured_and_brackets_matched() {
    let folder = folder_with("");
    let mut user = Terminal::start_with(&folder, &[], ("CLICOLOR", "1"));
    user.sees(EDITOR_IS_READY);
    user.presses("X = f(a)").sees("\x1b[36mX\x1b[0m = f\x1b[7m(\x1b[0ma)");
}

#[test]
fn a_changed_file_is_pointed_out() {
    let folder = folder_with("version(1).");
    let mut user = Terminal::start(&folder, &["main.pl"]);
    user.types("version(V).").sees("V = 1.");
    let file = folder.path().join("main.pl");
    fs::write(&file, "version(2).").unwrap();
    fs::File::options()
        .write(true)
        .open(file)
        .unwrap()
        .set_modified(SystemTime::now() + Duration::from_secs(5))
        .unwrap();
    user.types("true.").sees("main.pl has changed");
    user.types("make.").sees("true.");
    user.types("version(V).").sees("V = 2.");
}

#[test]
fn ctrl_c_pauses_a_native_loop() {
    let folder = folder_with(PROGRAM);
    let mut user = Terminal::start(&folder, &["main.pl"]);
    user.types("busy.").sees("memo hits");
    user.presses("\x03").sees("Paused");
    user.presses("g").sees("busy/0 calls spin/1");
    user.presses("c").sees("continue");
    user.presses("\x03").sees("Paused");
    user.presses("t").sees("Call: (1) spin(");
    user.presses("a").sees("aborted");
    user.types("busy.").sees("started");
    user.presses("\x03").sees("Paused");
    user.presses("a").sees("aborted");
    user.types("aggregate_all(count, kept, Count).").sees("Count = 2.");
}

#[test]
fn a_break_has_its_own_prompt() {
    let folder = folder_with(PROGRAM);
    let mut user = Terminal::start(&folder, &["main.pl"]);
    user.types("X = 1, break, kept(Y).").sees("[1] ?- ");
    user.types("abort.").sees("aborted");
    user.types("assertz(kept(2)).").sees("true.");
    user.sees(EDITOR_IS_READY);
    user.presses("\x04").sees("X = 1,\r\nY = 2.");
}

#[test]
fn a_program_reads_moves() {
    let folder = folder_with(PROGRAM);
    let mut user = Terminal::start(&folder, &["main.pl"]);
    user.types("ask.").types("b2.").sees("You played b2");
    user.types("ask.").sees(EDITOR_IS_READY);
    user.presses("\x03").sees("aborted");
    user.types("ask.").types("c3.").sees("You played c3");
}

#[test]
fn a_program_reads_one_key() {
    let folder = folder_with("");
    let mut user = Terminal::start(&folder, &[]);
    user.types("write(key), writeln(:), get_single_char(Code).").sees("key:");
    user.presses("x").sees("Code = 120.");
}

#[test]
fn a_game_is_played() {
    let folder = folder_with("");
    let mut user = Terminal::start(&folder, &["--play", "nim12"]);
    user.types("7").sees("not a legal move");
    for _ in 0..2 {
        user.types("3").sees("I play 1.");
    }
    user.types("3").sees("You win!");
}

#[test]
fn the_tracer_takes_keys() {
    let folder = folder_with(PROGRAM);
    let mut user = Terminal::start(&folder, &["main.pl"]);
    user.types("trace.").sees("true.");
    user.types("grandparent(ann, Who).").sees("Call: (1) grandparent(ann, _");
    user.presses(" ").sees("Call: (2) parent(ann, _");
    user.presses("s").sees("Exit: (2) parent(ann, bob)");
    user.presses("n").sees("Who = cid.");
}
