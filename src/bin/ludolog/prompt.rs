//! The loop at `?-`, for a person or for a pipe.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use ludolog::{Error, Lexeme, Result, Toplevel, lexemes};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Editor};

use crate::editor::Assistant;
use crate::screen::Screen;

/// The exit status of a process that Ctrl-C ends.
pub const INTERRUPTED: u8 = 130;

/// Answers the queries of the standard input, with no editing.
pub fn transcribe(toplevel: &mut Toplevel) -> Result<()> {
    loop {
        if io::stdin().is_terminal() {
            let _ = write!(io::stderr(), "{}", toplevel.prompt());
        }
        let Some(query) = toplevel.read_query()? else { return Ok(()) };
        answer(toplevel, &query)?;
    }
}

pub fn converse(toplevel: &mut Toplevel, screen: &Screen) -> Result<()> {
    let config = Config::builder().completion_type(CompletionType::List).max_history_size(1000);
    let Ok(mut editor) =
        config.and_then(|config| Editor::<Assistant, FileHistory>::with_config(config.build()))
    else {
        return transcribe(toplevel);
    };
    let history = history_file();
    // The toplevel works without its history.
    let _ = history.as_ref().map(|file| editor.load_history(file));
    pause_on_ctrl_c(toplevel);
    let live = screen.clone();
    toplevel.on_progress(move |progress| live.show(progress));
    loop {
        let mut assistant = Assistant::default();
        assistant.names = toplevel.predicate_names();
        editor.set_helper(Some(assistant));
        let typed = match editor.readline(toplevel.prompt()) {
            Ok(typed) => typed,
            Err(ReadlineError::Interrupted) => continue,
            Err(_) => return Ok(()),
        };
        if editor.add_history_entry(typed.trim()).is_ok_and(|is_new| is_new) {
            let _ = history.as_ref().map(|file| editor.append_history(file));
        }
        toplevel.engine().interrupter().withdraw();
        queries(&typed).try_for_each(|query| answer(toplevel, query))?;
    }
}

fn history_file() -> Option<PathBuf> {
    env::var_os("LUDOLOG_HISTORY")
        .map(PathBuf::from)
        .or_else(|| Some(env::home_dir()?.join(".ludolog_history")))
}

fn pause_on_ctrl_c(toplevel: &mut Toplevel) {
    let pauser = toplevel.pauser();
    // Without a handler, Ctrl-C ends the process as it would any other.
    let _ = ctrlc::set_handler(move || match pauser.pause() {
        0 => {}
        1 => drop(writeln!(io::stderr(), "\n% A builtin is still at work. Ctrl-C once more leaves ludolog.")),
        _ => std::process::exit(INTERRUPTED.into()),
    });
}

/// A pasted text may hold several queries.
fn queries(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let ends = lexemes(text).filter(|(lexeme, _)| matches!(lexeme, Lexeme::FullStop | Lexeme::Unclosed));
    ends.map(move |(_, span)| text[std::mem::replace(&mut start, span.end)..span.end].trim_start())
}

fn answer(toplevel: &mut Toplevel, query: &str) -> Result<()> {
    // GNU Prolog's prompt starts with a bar. A bare `?-` reads as an operator.
    let query = query.strip_prefix("| ?-").unwrap_or(query);
    if !query.starts_with("make.") {
        for file in toplevel.changed_files() {
            let _ =
                writeln!(io::stderr(), "% {file} has changed since it was loaded: `make.` loads it again");
        }
    }
    match toplevel.answer(query) {
        Err(halt @ Error::Halt(_)) => Err(halt),
        _ => Ok(()),
    }
}
