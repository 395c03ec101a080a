//! What goes wrong in a source, as values that the host words and shows.

use std::sync::Arc;

use crate::compile::{Origin, PredId};
use crate::machine::Machine;
use crate::syntax::{Span, SyntaxError};
use crate::term::{Atom, Error, Fault, Result};

/// A stretch of a source.
#[derive(Clone)]
pub struct Location {
    pub file: Atom,
    pub text: Arc<str>,
    pub span: Span,
}

/// Loading goes on after each of these.
pub enum Problem {
    Syntax(SyntaxError),
    /// A clause was refused with this error.
    BadClause(Error),
    DirectiveRaised(Error),
    DirectiveFailed,
    /// A directive starts with `?-`, and does more than declare.
    Query,
    /// Named variables that occur once, each with its place.
    Singletons(Vec<(String, Span)>),
    /// The clauses of a predicate are apart.
    Discontiguous(PredId),
    /// A predicate lost the clauses that another source gave it.
    Redefined(PredId, Option<Origin>),
    /// Two modules export one name, and the first keeps it.
    ImportClash {
        kept: PredId,
        refused: PredId,
    },
    MissingLibrary(String),
    /// An `:- if` has no `:- endif`, or the reverse.
    UnbalancedCondition,
}

impl Machine {
    /// Reports a problem with the term being loaded.
    pub(super) fn complain(&mut self, problem: Problem) {
        let location = self.loader().location();
        self.complain_at(problem, location);
    }

    pub(super) fn complain_at(&mut self, problem: Problem, location: Option<Location>) {
        if let Some(reporter) = self.loader().reporter {
            reporter(self, problem, location);
        }
    }
}

/// Gives back an error that loading goes on after, and raises one that ends it.
pub(super) fn survivable(m: &mut Machine, error: Error) -> Result<Error> {
    let error = error.settle(&mut m.heap, None);
    // The library is sound, so an error there comes from outside, such as a time limit.
    let is_fatal = matches!(error.fault(), Fault::Halt(_) | Fault::Stop(_)) || m.loader().is_in_library();
    if is_fatal { Err(error) } else { Ok(error) }
}
