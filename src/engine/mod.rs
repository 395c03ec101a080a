//! The public API. It shows nothing of the machine.

mod builder;
mod convert;
mod diagnostic;
mod error;
mod explain;
mod limits;
mod native;
mod query;
#[cfg(feature = "serde")]
mod serde;
mod term;
mod toplevel;
mod transfer;

use std::path::Path;

pub use builder::Builder;
pub use convert::{FromTerm, IntoTerm};
pub use diagnostic::{Diagnostic, Location, Severity};
pub use error::{Error, Limit, Result};
pub use limits::{Interrupter, Limits};
pub use native::{Caller, Closure, Native};
pub use query::{Answer, Answers, Prepared, Query};
#[cfg(feature = "serde")]
pub use serde::Serde;
pub use term::{Term, Terms};
pub use toplevel::{Lexeme, Pauser, Progress, Toplevel, is_complete, lexemes};

use crate::load::{self, Source, When};
use crate::machine::Machine;
use crate::term::atom;

/// One Prolog: a program, its state and its streams. Engines share nothing, and can move between threads.
///
/// ```
/// let mut prolog = ludolog::Engine::new();
/// prolog.consult_str("exit(hall, cellar). exit(hall, garden).")?;
/// let first = prolog.query("exit(From, To)")?.bind("From", "hall").first()?.unwrap();
/// assert_eq!(first.get::<String>("To")?, "cellar");
/// # Ok::<(), ludolog::Error>(())
/// ```
pub struct Engine {
    machine: Box<Machine>,
    limits: Limits,
    /// How many texts have been consulted without a name.
    texts: usize,
}

impl Default for Engine {
    fn default() -> Engine {
        Engine::builder().build()
    }
}

impl Engine {
    /// An engine with no input, no output and no access to files, the environment or processes.
    pub fn new() -> Engine {
        Engine::default()
    }

    /// Starts an engine with other settings.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Loads a program from text, and gives its errors and warnings. A clause with an error is left out, and
    /// the rest is loaded.
    ///
    /// # Errors
    /// If a directive halts or reaches a limit.
    pub fn consult_str(&mut self, program: &str) -> Result<Vec<Diagnostic>> {
        self.texts += 1;
        self.consult_named(&format!("text {}", self.texts), program)
    }

    /// Like [`Engine::consult_str`], with a name for diagnostics. It replaces an earlier text of that name.
    pub fn consult_named(&mut self, name: &str, program: &str) -> Result<Vec<Diagnostic>> {
        self.consult(Ok(Source::Text { name: name.to_owned(), text: program.to_owned() }))
    }

    /// Like [`Engine::consult_str`], from a file in any common encoding. `.pl` may be left out.
    ///
    /// The host may name any file. Those that the program loads in turn need [`Builder::allow_reading`].
    pub fn consult_file(&mut self, path: impl AsRef<Path>) -> Result<Vec<Diagnostic>> {
        self.consult(Source::chosen_by_host(path.as_ref()))
    }

    fn consult(&mut self, source: crate::term::Result<Source>) -> Result<Vec<Diagnostic>> {
        let m = &mut *self.machine;
        let watch = self.limits.start(m);
        let outcome = source.and_then(|source| load::consult(m, atom!("user"), source, When::Always, None));
        let _ = watch.stop(m);
        let diagnostics = diagnostic::take_collected(m);
        error::conclude(m, outcome).map(|_| diagnostics)
    }

    /// Reads a goal, whose full stop is optional. Nothing runs until an answer is asked for.
    ///
    /// # Errors
    /// [`Error::Syntax`] if the text is not one term.
    pub fn query(&mut self, goal: &str) -> Result<Query<'_>> {
        let prepared = self.prepare(goal)?;
        Ok(self.run(&prepared))
    }

    /// Reads a goal once, for [`Engine::run`] to use many times.
    pub fn prepare(&mut self, goal: &str) -> Result<Prepared> {
        Prepared::parse(&mut self.machine, goal)
    }

    /// A new query for a prepared goal.
    pub fn run(&mut self, goal: &Prepared) -> Query<'_> {
        Query::new(&mut self.machine, goal, self.limits)
    }

    /// Makes a Rust closure the predicate `name`. It replaces the program's own, and hides the library's.
    ///
    /// # Errors
    /// [`Error::Exception`] for a control construct or a predicate of the ISO core.
    pub fn define(&mut self, name: &str, native: Native) -> Result<()> {
        let outcome = native.define(&mut self.machine, name);
        error::conclude(&mut self.machine, outcome)
    }

    /// Sets the limits of each later query and consult.
    pub fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
    }

    /// A handle by which another thread can stop the running query.
    pub fn interrupter(&mut self) -> Interrupter {
        Interrupter::of(&mut self.machine)
    }
}
