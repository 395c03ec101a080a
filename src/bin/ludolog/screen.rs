//! The terminal, which the program's output, messages and the live line share.

use std::io::{self, Read, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use console::{Key, Term};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use ludolog::{Interrupter, Progress};
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

/// A longer unfinished line is no prompt.
const MAX_PROMPT: usize = 512;

#[derive(Clone, Default)]
pub struct Screen(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    /// What stands before the cursor.
    line: Vec<u8>,
    live: Option<ProgressBar>,
    interrupter: Option<Interrupter>,
}

impl Screen {
    /// The screen, with the live line taken off it.
    fn cleared(&self) -> MutexGuard<'_, State> {
        let mut state = self.state();
        state.live.take().inspect(ProgressBar::finish_and_clear);
        state
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Says what Ctrl-C stops while the program reads a line.
    pub fn interrupt_with(&self, interrupter: Interrupter) {
        self.state().interrupter = Some(interrupter);
    }

    pub fn output<W: Write>(&self, stream: W) -> Output<W> {
        Output { screen: self.clone(), stream }
    }

    pub fn input(&self) -> Input {
        Input { screen: self.clone(), editor: None, typed: io::Cursor::default() }
    }

    /// Shows the live line, unless the program is in the middle of one of its own.
    pub fn show(&self, progress: Progress) {
        let mut state = self.state();
        if state.line.is_empty() {
            let style = || ProgressStyle::with_template("{wide_msg:.dim}").expect("a valid template");
            state.live.get_or_insert_with(|| ProgressBar::new_spinner().with_style(style())).set_message(
                format!(
                    "{:.1} s, {} inferences, depth {}{}, {} memo hits (Ctrl-C to pause)",
                    progress.elapsed.as_secs_f64(),
                    HumanCount(progress.inferences),
                    HumanCount(progress.depth as u64),
                    if progress.depth == Progress::MAX_DEPTH { "+" } else { "" },
                    HumanCount(progress.memo_hits),
                ),
            );
        }
    }

    pub fn key(&self) -> Option<char> {
        drop(self.cleared());
        match Term::stdout().read_key_raw().ok()? {
            Key::Char(typed) => Some(typed),
            Key::Enter => Some('\n'),
            Key::Tab => Some('\t'),
            Key::Escape => Some('\x1b'),
            Key::Backspace => Some('\x7f'),
            Key::CtrlC => Some('\x03'),
            _ => Some('?'),
        }
    }
}

/// A standard stream that makes room for itself.
pub struct Output<W> {
    screen: Screen,
    stream: W,
}

impl<W: Write> Write for Output<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let line = &mut self.screen.cleared().line;
        let written = &bytes[..self.stream.write(bytes)?];
        let last = written.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        if last.len() < written.len() {
            line.clear();
        }
        line.extend(last.iter().take(MAX_PROMPT.saturating_sub(line.len())));
        Ok(written.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

/// What the program reads: lines that can be edited, where Ctrl-C ends the query.
pub struct Input {
    screen: Screen,
    editor: Option<DefaultEditor>,
    typed: io::Cursor<String>,
}

impl Input {
    fn next_line(&mut self) -> Result<String, ReadlineError> {
        // The editor draws the whole line again, so it needs the program's question.
        let question = std::mem::take(&mut self.screen.cleared().line);
        let editor = match &mut self.editor {
            Some(editor) => editor,
            none => none.insert(DefaultEditor::new()?),
        };
        let line = editor.readline(&*String::from_utf8_lossy(&question))?;
        editor.add_history_entry(&line)?;
        Ok(line + "\n")
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.typed.position() == self.typed.get_ref().len() as u64 {
            self.typed = io::Cursor::new(match self.next_line() {
                Ok(line) => line,
                Err(ReadlineError::Eof) => String::new(),
                Err(error @ ReadlineError::Interrupted) => {
                    self.screen.state().interrupter.as_ref().inspect(|interrupter| interrupter.interrupt());
                    return Err(io::Error::other(error));
                }
                Err(error) => return Err(io::Error::other(error)),
            });
        }
        self.typed.read(buffer)
    }
}
