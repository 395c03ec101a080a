//! Why a query or a load did not end as usual.

use std::fmt;

use super::transfer::export_abridged;
use super::{Diagnostic, Location, Term, limits};
use crate::builtins::describe;
use crate::machine::Machine;
use crate::term::Fault;

/// The result of most of this crate's functions.
pub type Result<T> = std::result::Result<T, Error>;

/// What can go wrong between Rust and Prolog. The engine stays usable after each.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text of a query is not one term.
    #[error("{0}")]
    Syntax(Box<Diagnostic>),
    /// The program raised an error, or threw a term, that it did not catch.
    #[error("{}{message}", location.as_ref().map_or_default(|at| format!("{at}: ")))]
    Exception {
        /// What was thrown, such as `error(type_error(integer, a), _)`.
        term: Term,
        /// The same in words.
        message: String,
        /// The innermost clause of the program that was running, if it is known.
        location: Option<Box<Location>>,
    },
    /// The program called `halt/1` with this status.
    #[error("the program halted with status {0}")]
    Halt(i32),
    /// The program reached one of its [`Limits`](super::Limits).
    #[error("the {0} limit is reached")]
    Limit(Limit),
    /// An [`Interrupter`](super::Interrupter) stopped the program.
    #[error("interrupted")]
    Interrupted,
    /// A term is not of the Rust type that was asked for.
    #[error("expected {expected}, found {found}")]
    Type {
        /// The name of the type in Prolog, such as `integer`.
        expected: &'static str,
        /// The term, or the part of it that does not fit.
        found: Term,
    },
    /// A value does not fit the shape that its type asks of serde.
    #[error("{0}")]
    Conversion(String),
    /// The query has no variable of this name.
    #[error("the query has no variable {0}")]
    UnknownVariable(String),
    /// The variable of this name is bound to a cyclic term, which a [`Term`] cannot hold.
    #[error("{0} is bound to a cyclic term")]
    Cyclic(String),
    /// A prepared goal was given to another engine than the one that read it.
    #[error("the goal was prepared by another engine")]
    OtherEngine,
}

/// One of the [`Limits`](super::Limits).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// [`Limits::time`](super::Limits::time).
    Time,
    /// [`Limits::inferences`](super::Limits::inferences).
    Inferences,
    /// [`Limits::memory`](super::Limits::memory).
    Memory,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["time", "inference", "memory"][*self as usize])
    }
}

impl Error {
    /// The error by which a native throws a term.
    pub fn throw(term: Term) -> Error {
        Error::Exception { message: term.to_string(), term, location: None }
    }

    /// The error by which a native passes on one of Rust's, as `error(native_error(Message), _)`.
    pub fn native(cause: impl fmt::Display) -> Error {
        let formal = Term::compound("native_error", [cause.to_string()]);
        Error::throw(Term::compound("error", [formal, Term::Var(0)]))
    }

    #[cold]
    pub(super) fn of(m: &mut Machine, error: crate::term::Error) -> Error {
        let trace = std::mem::take(&mut m.error_trace);
        let ball = error.to_term(&mut m.heap);
        match error.fault() {
            Fault::Halt(status) => Error::Halt(*status),
            Fault::Stop(_) if let Some(cause) = limits::cause(&m.heap, ball) => cause,
            _ => {
                let mut in_program =
                    trace.iter().filter(|place| !m.db.is_library(m.db[place.predicate].module));
                let origin = in_program.find_map(|place| place.origin);
                let location = origin.and_then(|origin| Location::of_clause(m, origin)).map(Box::new);
                Error::Exception {
                    term: export_abridged(&m.heap, ball),
                    message: describe(m, ball),
                    location,
                }
            }
        }
    }
}

/// Hands control back to the host: the output is sent on, and an error takes its public form.
#[inline]
pub(super) fn conclude<T>(m: &mut Machine, outcome: crate::term::Result<T>) -> Result<T> {
    let flushed = m.streams().flush_console();
    outcome.and_then(|value| Ok(flushed.map(|()| value)?)).map_err(|error| Error::of(m, error))
}
