//! The errors and warnings of a load, as the host gets them.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::Term;
use super::transfer::export_abridged;
use crate::builtins::{describe, term_text};
use crate::compile::{Origin, PredId};
use crate::load::{self, Problem};
use crate::machine::Machine;
use crate::syntax::{Lexer, WriteOptions};
use crate::term::Part;

/// Something wrong in a program's text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether part of the program was lost.
    pub severity: Severity,
    /// What is wrong, in one sentence.
    pub message: String,
    /// The error term, if one was raised.
    pub term: Option<Term>,
    /// Where it is.
    pub location: Option<Location>,
}

/// How bad a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The program is loaded, but may not mean what its author does.
    Warning,
    /// A clause was left out, or a directive raised an error.
    Error,
}

/// A stretch of a program's text. It displays as `file:line:column`.
#[derive(Clone)]
pub struct Location {
    file: String,
    source: Arc<str>,
    span: Range<usize>,
}

impl Location {
    pub(super) fn new(file: &str, source: Arc<str>, span: Range<usize>) -> Location {
        let [start, end] = [span.start, span.end].map(|offset| source.floor_char_boundary(offset));
        Location { file: file.to_owned(), source, span: start..end }
    }

    pub(super) fn of_clause(m: &mut Machine, origin: Origin) -> Option<Location> {
        let source = m.loader().loaded.get(&origin.file)?.text.clone();
        let start = source.floor_char_boundary(origin.offset as usize);
        let mut lexer = Lexer::new(&source, start);
        lexer.skip_clause();
        let span = start..lexer.offset();
        Some(Location::new(m.heap.atoms.text(origin.file), source, span))
    }

    /// The path of the file, or the name of the text.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The whole text of the file.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The bytes of [`Location::source`] that are meant.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The line where it starts, counted from 1.
    pub fn line(&self) -> usize {
        1 + self.source[..self.span.start].matches('\n').count()
    }

    /// The column where it starts, in characters counted from 1.
    pub fn column(&self) -> usize {
        1 + self.source[..self.span.start].chars().rev().take_while(|&c| c != '\n').count()
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line(), self.column())
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        let severity = if self.severity == Severity::Error { "error" } else { "warning" };
        write!(f, "{severity}: {}", self.message)
    }
}

pub(super) type Listener = Box<dyn FnMut(Diagnostic) + Send>;

/// So that a program that loads a bad file in a loop does not fill the memory.
const MAX_COLLECTED: usize = 10_000;

#[derive(Default)]
struct Inbox {
    listener: Option<Listener>,
    collected: Vec<Diagnostic>,
}

pub(super) fn listen(m: &mut Machine, listener: Option<Listener>) {
    m.state.get::<Inbox>().listener = listener;
}

pub(super) fn take_collected(m: &mut Machine) -> Vec<Diagnostic> {
    std::mem::take(&mut m.state.get::<Inbox>().collected)
}

pub(super) fn report(m: &mut Machine, problem: Problem, at: Option<load::Location>) {
    let location = at.map(|at| Location::new(m.heap.atoms.text(at.file), at.text, at.span.range()));
    let diagnostic = diagnose(m, problem, location);
    // What the program has written comes first. If that fails, so will its next write.
    let _ = m.streams().flush_console();
    match m.state.get::<Inbox>() {
        Inbox { listener: Some(listener), .. } => listener(diagnostic),
        Inbox { collected, .. } if collected.len() < MAX_COLLECTED => collected.push(diagnostic),
        _ => {}
    }
}

fn name(m: &mut Machine, id: PredId) -> String {
    let indicator = Part::Procedure(m.db[id].module, m.db[id].functor).to_term(&mut m.heap);
    term_text(m, indicator, &WriteOptions::writeq())
}

pub(super) fn diagnose(m: &mut Machine, problem: Problem, location: Option<Location>) -> Diagnostic {
    let mut term = None;
    let (severity, message) = match problem {
        Problem::Syntax(error) => (Severity::Error, format!("syntax error: {error}")),
        Problem::BadClause(error) | Problem::DirectiveRaised(error) => {
            let ball = error.to_term(&mut m.heap);
            term = Some(export_abridged(&m.heap, ball));
            (Severity::Error, describe(m, ball))
        }
        Problem::UnbalancedCondition => (Severity::Error, "`:- if` and `:- endif` do not match".to_owned()),
        Problem::ImportClash { kept, refused } => {
            (Severity::Error, format!("{} is not imported, since {} is", name(m, refused), name(m, kept)))
        }
        Problem::DirectiveFailed => (Severity::Warning, "the directive failed".to_owned()),
        Problem::Singletons(variables) => {
            let names: Vec<_> = variables.into_iter().map(|(name, _)| name).collect();
            (Severity::Warning, format!("singleton variables: {}", names.join(", ")))
        }
        Problem::Discontiguous(id) => {
            (Severity::Warning, format!("the clauses of {} are not together", name(m, id)))
        }
        Problem::Redefined(id, earlier) => {
            let earlier = earlier.and_then(|origin| Location::of_clause(m, origin));
            let place = earlier.map(|at| format!(" at {at}")).unwrap_or_default();
            (Severity::Warning, format!("this replaces the definition of {}{place}", name(m, id)))
        }
        Problem::MissingLibrary(library) => (Severity::Warning, format!("there is no library({library})")),
    };
    Diagnostic { severity, message, term, location }
}
