//! The errors and warnings of a load, as the host gets them.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Term, explain};
use crate::compile::Origin;
use crate::load::{self, Problem};
use crate::machine::Machine;
use crate::syntax::Lexer;

/// What a [`Location`] calls the text of a query.
const QUERY: &str = "query";

/// Something wrong in a program. It displays on one line, and [`Diagnostic::render`] shows all of it.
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
    /// What to say under that place.
    pub label: Option<String>,
    /// Other places that explain it, each with its label.
    pub related: Vec<(Location, String)>,
    /// The predicates whose calls led there, innermost first, each with the place of its call.
    pub callers: Vec<(String, Option<Location>)>,
    /// The cure.
    pub help: Option<String>,
}

impl Diagnostic {
    /// An error that has no place.
    pub fn error(message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Error,
            message: message.into(),
            term: None,
            location: None,
            label: None,
            related: Vec::new(),
            callers: Vec::new(),
            help: None,
        }
    }

    pub(super) fn warning(message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..Diagnostic::error(message) }
    }

    pub(super) fn at(self, location: impl Into<Option<Location>>) -> Diagnostic {
        Diagnostic { location: location.into(), ..self }
    }

    pub(super) fn label(self, label: impl Into<String>) -> Diagnostic {
        Diagnostic { label: Some(label.into()), ..self }
    }

    pub(super) fn also(
        mut self,
        location: impl Into<Option<Location>>,
        label: impl Into<String>,
    ) -> Diagnostic {
        self.related.extend(location.into().map(|location| (location, label.into())));
        self
    }

    pub(super) fn help(self, cure: impl Into<String>) -> Diagnostic {
        Diagnostic { help: Some(cure.into()), ..self }
    }

    /// The message with its source lines, for a terminal. Paths are relative to the working directory.
    pub fn render(&self, in_colour: bool) -> String {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let primary = self.location.iter().map(|at| (at, AnnotationKind::Primary, self.label.as_deref()));
        let others =
            self.related.iter().map(|(at, label)| (at, AnnotationKind::Context, Some(label.as_str())));
        let marks: Vec<_> = primary.chain(others).collect();
        let snippets = marks.chunk_by(|a, b| Arc::ptr_eq(&a.0.source, &b.0.source)).map(|marks| {
            let starts = marks.iter().map(|(at, ..)| *at);
            let first = starts.clone().min_by_key(|at| at.span.start).unwrap_or(marks[0].0);
            // The renderer would go through a whole file for each message.
            let lines = first.lines_up_to(starts.map(|at| at.span.end).max().unwrap_or_default());
            let annotations = marks.iter().map(|(at, kind, label)| {
                kind.span(at.span.start - lines.start..at.span.end - lines.start).label(*label)
            });
            let path = Some(first.short_file()).filter(|&path| path != QUERY);
            Snippet::source(&first.source[lines.clone()])
                .line_start(first.line())
                .path(path)
                .annotations(annotations)
        });
        let callers = self.callers.iter().map(|(name, site)| {
            let site = site.as_ref().map_or_default(|site| format!(" at {}", site.short()));
            Level::NOTE.message(format!("called by {name}{site}"))
        });
        let report = Group::with_title(level.primary_title(&self.message))
            .elements(snippets)
            .elements(callers)
            .elements(self.help.iter().map(|cure| Level::HELP.message(cure)));
        if in_colour { Renderer::styled() } else { Renderer::plain() }.render(&[report])
    }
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
    fn new(file: &str, source: Arc<str>, span: Range<usize>) -> Location {
        let [start, end] = [span.start, span.end].map(|offset| source.floor_char_boundary(offset));
        Location { file: file.to_owned(), source, span: start..end }
    }

    pub(super) fn of_query(text: &str) -> Location {
        Location::new(QUERY, text.into(), 0..text.len())
    }

    pub(super) fn of_load(m: &Machine, at: load::Location) -> Location {
        Location::new(m.heap.atoms.text(at.file), at.text, at.span.range())
    }

    /// Another stretch of the same text.
    pub(super) fn with_span(&self, span: Range<usize>) -> Location {
        Location::new(&self.file, self.source.clone(), span)
    }

    /// The whole lines from its start to another offset.
    fn lines_up_to(&self, end: usize) -> Range<usize> {
        let start = self.source[..self.span.start].rfind('\n').map_or(0, |newline| newline + 1);
        start..self.source[end..].find('\n').map_or(self.source.len(), |length| end + length)
    }

    fn short_file(&self) -> &str {
        let inside = |folder| std::path::Path::new(&self.file).strip_prefix(folder).ok()?.to_str();
        std::env::current_dir().ok().and_then(inside).unwrap_or(&self.file)
    }

    /// As it displays, relative to the working directory.
    pub(super) fn short(&self) -> String {
        format!("{}:{}:{}", self.short_file(), self.line(), self.column())
    }

    pub(super) fn of_clause(m: &mut Machine, origin: Origin) -> Option<Location> {
        let source = m.source_text(origin.file)?;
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
    let location = at.map(|at| Location::of_load(m, at));
    let diagnostic = explain::diagnose(m, problem, location);
    deliver(m, diagnostic);
}

pub(super) fn deliver(m: &mut Machine, diagnostic: Diagnostic) {
    // What the program has written comes first. If that fails, so will its next write.
    let _ = m.streams().flush_console();
    match m.state.get::<Inbox>() {
        Inbox { listener: Some(listener), .. } => listener(diagnostic),
        Inbox { collected, .. } if collected.len() < MAX_COLLECTED => collected.push(diagnostic),
        _ => {}
    }
}
