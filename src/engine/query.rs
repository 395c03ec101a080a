//! Queries and their answers.

use std::sync::Arc;

use smallvec::SmallVec;

use super::error::conclude;
use super::transfer::{Exporter, Importer};
use super::{Error, FromTerm, IntoTerm, Limits, Location, Result, Term, explain};
use crate::builtins::Io;
use crate::load::Problem;
use crate::machine::{self, Machine, Root, Signal};
use crate::syntax::{Ending, Lexer, Parsed, Span, SyntaxError, SyntaxErrorKind};
use crate::term::{Attributes, Bits, Cell, Record, atom};

/// A goal that has been read, for the engine that read it.
///
/// ```
/// let mut prolog = ludolog::Engine::new();
/// let square = prolog.prepare("Y is X * X")?;
/// for x in 0..1000 {
///     assert_eq!(prolog.run(&square).bind("X", x).first()?.unwrap().get::<i32>("Y")?, x * x);
/// }
/// # Ok::<(), ludolog::Error>(())
/// ```
#[derive(Clone)]
pub struct Prepared(Arc<Template>);

struct Template {
    /// `'$term'(Goal, Variable…)`.
    term: Record,
    names: Vec<String>,
    /// Tells its engine from any other.
    signal: Arc<Signal>,
}

/// The goals whose atoms must outlive collections.
#[derive(Default)]
struct Templates(Vec<std::sync::Weak<Template>>);

pub(super) fn mark_atoms(m: &mut Machine, marks: &mut Bits) {
    let alive = m.state.get::<Templates>().0.iter().filter_map(std::sync::Weak::upgrade);
    alive.for_each(|template| template.term.mark_atoms(marks));
}

impl Prepared {
    pub(super) fn parse(m: &mut Machine, text: &str) -> Result<Prepared> {
        let mark = m.heap.mark();
        let prepared = read_goal(m, text).map(|Parsed { term, variables, .. }| {
            let parts: Vec<Cell> =
                [term].into_iter().chain(variables.values().map(|found| found.cell)).collect();
            let term = m.heap.compound(atom!("$term"), &parts);
            let names = variables.keys().map(|&name| name.to_owned()).collect();
            Arc::new(Template {
                term: m.heap.record(term, Attributes::Drop),
                names,
                signal: m.signal().clone(),
            })
        });
        m.heap.undo_to(mark);
        let template = prepared.map_err(|error| {
            let location = Location::of_query(text).with_span(error.span.range());
            Error::Syntax(Box::new(explain::diagnose(m, Problem::Syntax(error), Some(location))))
        })?;
        let templates = &mut m.state.get::<Templates>().0;
        if templates.len() == templates.capacity() {
            templates.retain(|template| template.strong_count() > 0);
            templates.reserve(templates.len());
        }
        templates.push(Arc::downgrade(&template));
        Ok(Prepared(template))
    }

    fn position(&self, name: &str) -> Result<usize> {
        self.0
            .names
            .iter()
            .position(|known| known == name)
            .ok_or_else(|| Error::UnknownVariable(name.to_owned()))
    }
}

pub(super) fn read_goal<'a>(m: &mut Machine, text: &'a str) -> std::result::Result<Parsed<'a>, SyntaxError> {
    let mut lexer = Lexer::new(text, 0);
    let parsed = m.state.get::<Io>().syntax.parse(&mut m.heap, &mut lexer, Ending::FullStopOrEndOfText)?;
    let parsed = parsed.ok_or(SyntaxErrorKind::TermExpected.at(Span::default()))?;
    lexer.skip_layout()?;
    if lexer.rest().is_empty() {
        return Ok(parsed);
    }
    Err(SyntaxErrorKind::OperatorExpected { previous: parsed.span }.at(Span::new(lexer.offset(), text.len())))
}

/// A goal about to run. Iterate over it for its answers.
#[must_use = "a query runs only when an answer is asked for"]
pub struct Query<'engine>(Answers<'engine>);

impl<'engine> Query<'engine> {
    #[inline]
    pub(super) fn new(m: &'engine mut Machine, goal: &Prepared, limits: Limits) -> Query<'engine> {
        let is_ours = Arc::ptr_eq(&goal.0.signal, m.signal());
        let start = (m.heap.mark(), m.collections().0);
        let term = if is_ours { m.heap.instantiate(&goal.0.term) } else { Cell::NIL };
        let stage = if is_ours { Stage::Ready } else { Stage::Refused(Box::new(Error::OtherEngine)) };
        Query(Answers { term: m.root(term), machine: m, goal: goal.clone(), limits, start, stage })
    }

    /// Gives a variable of the goal a value. The value stays a term: it is never read as Prolog text.
    ///
    /// If the goal has no such variable, the query gives [`Error::UnknownVariable`].
    #[inline]
    pub fn bind(mut self, variable: &str, value: impl IntoTerm) -> Query<'engine> {
        self.0.bind(variable, &value.into_term());
        self
    }

    /// Replaces the engine's limits for this query.
    pub fn limits(mut self, limits: Limits) -> Query<'engine> {
        self.0.limits = limits;
        self
    }

    /// The first answer, if there is one.
    #[inline]
    pub fn first(mut self) -> Result<Option<Answer>> {
        self.0.next().transpose()
    }

    /// Whether there is an answer.
    #[inline]
    pub fn holds(mut self) -> Result<bool> {
        self.0.advance()
    }
}

impl<'engine> IntoIterator for Query<'engine> {
    type Item = Result<Answer>;
    type IntoIter = Answers<'engine>;

    fn into_iter(self) -> Answers<'engine> {
        self.0
    }
}

enum Stage {
    Ready,
    Refused(Box<Error>),
    Running(machine::Query),
    Over,
}

/// The answers of a query, each found when it is asked for. An error is the last item. Dropping the
/// iterator cuts the query.
pub struct Answers<'engine> {
    machine: &'engine mut Machine,
    goal: Prepared,
    /// An instance of the goal's template.
    term: Root,
    limits: Limits,
    /// The heap before the query, and how many collections there had been.
    start: (crate::term::Mark, u64),
    stage: Stage,
}

impl Answers<'_> {
    /// The goal, or else the variable before this one.
    #[inline]
    fn part(&self, index: usize) -> Cell {
        let heap = &self.machine.heap;
        heap.arg(heap.layout(self.machine.rooted(self.term)), index)
    }

    fn bind(&mut self, name: &str, value: &Term) {
        match (&self.stage, self.goal.position(name)) {
            (Stage::Ready, Ok(index)) => {
                let (variable, heap) = (self.part(1 + index), &mut self.machine.heap);
                let value = Importer::default().import(heap, value);
                if !heap.unify(variable, value) {
                    self.stage = Stage::Over;
                }
            }
            (Stage::Ready, Err(error)) => self.stage = Stage::Refused(Box::new(error)),
            _ => {}
        }
    }

    fn advance(&mut self) -> Result<bool> {
        let mut query = match std::mem::replace(&mut self.stage, Stage::Over) {
            Stage::Ready => self.machine.open_query(atom!("user"), self.part(0)),
            Stage::Running(query) => query,
            Stage::Refused(error) => return Err(*error),
            Stage::Over => return Ok(false),
        };
        let m = &mut *self.machine;
        let watch = self.limits.start(m);
        let outcome = m.next_answer(&mut query);
        self.limits = watch.stop(m);
        self.stage = Stage::Running(query);
        conclude(m, outcome)
    }

    /// Whether the last answer left a choice point. If not, there is no other answer.
    pub fn may_have_more(&self) -> bool {
        match &self.stage {
            Stage::Running(query) => self.machine.may_have_more(query),
            stage => !matches!(stage, Stage::Over),
        }
    }
}

impl Iterator for Answers<'_> {
    type Item = Result<Answer>;

    fn next(&mut self) -> Option<Result<Answer>> {
        let found = self.advance().map(|found| found.then_some(())).transpose()?;
        Some(found.map(|()| {
            let mut exporter = Exporter::default();
            let values = (1..=self.goal.0.names.len())
                .map(|index| exporter.export(&self.machine.heap, self.part(index)));
            Answer { values: values.collect(), goal: self.goal.clone() }
        }))
    }
}

impl Drop for Answers<'_> {
    fn drop(&mut self) {
        let m = &mut *self.machine;
        if let Stage::Running(query) = std::mem::replace(&mut self.stage, Stage::Over) {
            // Cleanup handlers run here, under what is left of the limits. Their errors have no one to go to.
            let watch = self.limits.start(m);
            let closed = m.close_query(query);
            let _ = (watch.stop(m), conclude(m, closed));
        }
        m.release(self.term);
        let (mark, collections) = self.start;
        if m.collections().0 == collections {
            m.heap.undo_to(mark);
        }
    }
}

/// The values of a query's variables. It owns them, so it outlives the query.
#[derive(Clone)]
pub struct Answer {
    goal: Prepared,
    /// A cyclic term has no value.
    values: SmallVec<Option<Term>, 2>,
}

impl Answer {
    /// The value of a variable, as a Rust type or as a [`Term`].
    ///
    /// # Errors
    /// [`Error::UnknownVariable`], [`Error::Type`] or [`Error::Cyclic`].
    pub fn get<T: FromTerm>(&self, variable: &str) -> Result<T> {
        let value = self.values[self.goal.position(variable)?].as_ref();
        T::from_term(value.ok_or_else(|| Error::Cyclic(variable.to_owned()))?)
    }

    /// Each variable with its value, in the order of the query. Cyclic values are left out.
    pub fn bindings(&self) -> impl Iterator<Item = (&str, &Term)> {
        self.goal
            .0
            .names
            .iter()
            .zip(&self.values)
            .filter_map(|(name, value)| Some((name.as_str(), value.as_ref()?)))
    }
}

impl std::fmt::Debug for Answer {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_map().entries(self.bindings()).finish()
    }
}
