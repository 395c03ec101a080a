//! All that a toplevel does, but for editing lines and driving the terminal.

mod answer;
mod attention;
mod typing;

use std::path::Path;

pub use attention::{Pauser, Progress};
pub use typing::{Lexeme, is_complete, lexemes};

use super::error::conclude;
use super::query::read_goal;
use super::{Diagnostic, Engine, Error, Limits, Location, Result, diagnostic, explain};
use crate::builtins::{Break, Flags, Keyboard, Tracing, take_clause};
use crate::load::{self, Problem};
use crate::machine::{Machine, Query};
use crate::streams::StreamId;
use crate::term::{self, Cell, Fault, Heap, atom};

/// An engine that answers as the `?-` prompt does. Answers go to the engine's output, and messages to the
/// listener of [`Builder::on_diagnostic`](super::Builder::on_diagnostic).
///
/// ```
/// let engine = ludolog::Engine::builder().output(std::io::stdout()).build();
/// ludolog::Toplevel::new(engine).answer("X is 6 * 7.")?; // Prints `X = 42.`
/// # Ok::<(), ludolog::Error>(())
/// ```
pub struct Toplevel {
    engine: Engine,
}

impl Toplevel {
    /// Takes over an engine. Until [`Toplevel::on_key`], a key is a line of input with at most one character.
    pub fn new(mut engine: Engine) -> Toplevel {
        engine.machine.state.get::<Break>().0 = Some(take_break);
        Toplevel { engine }
    }

    /// The engine, for anything else.
    pub fn engine(&mut self) -> &mut Engine {
        &mut self.engine
    }

    /// Says how to wait for one key, after an answer or in the tracer.
    pub fn on_key(&mut self, read: impl FnMut() -> Option<char> + Send + 'static) {
        self.engine.machine.state.get::<Keyboard>().0 = Some(Box::new(read));
    }

    /// Calls `show` several times a second once a query has run for a second.
    pub fn on_progress(&mut self, show: impl FnMut(Progress) + Send + 'static) {
        attention::watch(&mut self.engine.machine, Box::new(show));
    }

    /// A handle by which Ctrl-C pauses the running query, and asks the user what to do.
    pub fn pauser(&mut self) -> Pauser {
        Pauser::of(&mut self.engine.machine)
    }

    /// The prompt, which tells whether the tracer is on.
    pub fn prompt(&mut self) -> &'static str {
        prompt(&mut self.engine.machine)
    }

    /// The next query on the engine's input, which the program reads from too.
    pub fn read_query(&mut self) -> Result<Option<String>> {
        let query = read_query(&mut self.engine.machine);
        conclude(&mut self.engine.machine, query)
    }

    /// Runs a query, and prints its answers for as long as the user asks for more.
    ///
    /// # Errors
    /// Whatever ended the query. The user has been told, so only [`Error::Halt`] calls for action.
    pub fn answer(&mut self, query: &str) -> Result<()> {
        solve(&mut self.engine.machine, self.engine.limits, query, answer::converse)?;
        let spaced = say(&mut self.engine.machine, "\n");
        conclude(&mut self.engine.machine, spaced)
    }

    /// Runs a goal once, and prints no answer. Its failure or its error is reported.
    pub fn prove(&mut self, goal: &str) -> Result<bool> {
        let holds = solve(&mut self.engine.machine, self.engine.limits, goal, Attempt::next)?;
        if !holds {
            let failure = Diagnostic::error("the goal failed").at(Location::of_query(goal));
            diagnostic::deliver(&mut self.engine.machine, failure);
        }
        Ok(holds)
    }

    /// Loads files without running the directives that do more than declare, and reports all that is wrong
    /// in them, unknown predicates included.
    pub fn check(&mut self, files: &[impl AsRef<Path>]) -> Result<()> {
        self.engine.machine.loader().skipped = Some(Vec::new());
        let loaded = files.iter().try_for_each(|file| self.engine.consult_file(file).map(drop));
        let m = &mut *self.engine.machine;
        let skipped = m.loader().skipped.take().unwrap_or_default();
        loaded?;
        let directives = skipped.into_iter().map(|(module, at)| (module, Location::of_load(m, at))).collect();
        explain::check_program(m, directives).into_iter().for_each(|problem| diagnostic::deliver(m, problem));
        Ok(())
    }

    /// Whether a file has declared `initialization(Goal, main)`, which leaves Goal in the flag `main_goal`.
    pub fn has_main(&mut self) -> bool {
        self.engine.machine.state.get::<Flags>().is_stored("main_goal")
    }

    /// Writes out the files that the program left open, for a process that is about to end. The engine's
    /// memory is left to the system, which frees it faster.
    pub fn finish(mut self) -> Result<()> {
        let m = &mut *self.engine.machine;
        let flushed = m.streams().flush_all().map_err(term::Error::from);
        let outcome = conclude(m, flushed);
        std::mem::forget(self);
        outcome
    }

    /// The names of the predicates that a query can call, in order.
    pub fn predicate_names(&mut self) -> Vec<String> {
        let m = &mut *self.engine.machine;
        let known = explain::known_predicates(m).into_iter();
        let names: std::collections::BTreeSet<_> =
            known.map(|functor| m.heap.atoms.text(functor.name())).collect();
        names.into_iter().map(str::to_owned).collect()
    }

    /// The files that `make/0` would load again.
    pub fn changed_files(&mut self) -> Vec<String> {
        let m = &mut *self.engine.machine;
        load::changed_files(m).into_keys().map(|file| m.heap.atoms.text(file).to_owned()).collect()
    }
}

fn read_query(m: &mut Machine) -> term::Result<Option<String>> {
    let (text, _) = take_clause(m.streams(), StreamId::USER_INPUT)?;
    // The rest of the line would pass for a key.
    let input = m.streams().input(StreamId::USER_INPUT)?;
    let rest = input.available().split_inclusive('\n').next().unwrap_or_default();
    input.consume(if typing::is_blank(rest) { rest.len() } else { 0 });
    Ok(Some(text.trim_start().to_owned()).filter(|text| !typing::is_blank(text) && text != "end_of_file."))
}

fn prompt(m: &mut Machine) -> &'static str {
    match m.state.get() {
        Tracing::Off => "?- ",
        Tracing::Leap => "[debug] ?- ",
        Tracing::Creep => "[trace] ?- ",
    }
}

/// How many calls of `break/0` are running.
#[derive(Default)]
struct BreakLevel(usize);

fn take_break(m: &mut Machine) -> term::Result<()> {
    let tracing = std::mem::take(m.state.get::<Tracing>());
    m.state.get::<BreakLevel>().0 += 1;
    let outcome = answer_until_end(m);
    m.state.get::<BreakLevel>().0 -= 1;
    m.set_tracing(tracing);
    attention::start(m);
    outcome
}

fn answer_until_end(m: &mut Machine) -> term::Result<()> {
    let level = m.state.get::<BreakLevel>().0;
    if m.streams().get(StreamId::USER_INPUT).is_some_and(|stream| stream.terminal) {
        end_line(m)?;
        m.streams().write(StreamId::USER_ERROR, "% A break: Ctrl-D goes back to the query\n")?;
    }
    loop {
        let own = format!("[{level}] {}", prompt(m));
        let usual = std::mem::replace(&mut m.streams().prompt, own);
        let query = read_query(m);
        m.streams().prompt = usual;
        let Some(query) = query? else { return Ok(()) };
        match solve(m, Limits::new(), &query, answer::converse) {
            Ok(_) => say(m, "\n")?,
            Err(Error::Halt(status)) => return Err(Fault::Halt(status).into()),
            Err(_) => {}
        }
        // The host's limits and interruptions end the outer query too.
        m.attend()?;
    }
}

fn solve<'a>(
    m: &'a mut Machine,
    limits: Limits,
    text: &str,
    run: fn(&mut Attempt<'a>) -> term::Result<bool>,
) -> Result<bool> {
    let (mark, collections) = (m.heap.mark(), m.collections().0);
    let parsed = match read_goal(m, text) {
        Ok(parsed) => parsed,
        Err(error) => {
            let at = Location::of_query(text).with_span(error.span.range());
            let problem = explain::diagnose(m, Problem::Syntax(error), Some(at));
            diagnostic::deliver(m, problem.clone());
            return Err(Error::Syntax(Box::new(problem)));
        }
    };
    let names = parsed.variables.keys().map(|&name| name.to_owned()).collect();
    let variables: Vec<Cell> = parsed.variables.values().map(|variable| variable.cell).collect();
    let variables = m.heap.list(&variables);
    let variables = m.root(variables);
    let mut goal = m.heap.matches(parsed.term, atom!("?-")).map_or(parsed.term, |[goal]| goal);
    if *m.state.get::<Tracing>() != Tracing::Off || starts_tracer(&mut m.heap, goal) {
        goal = m.heap.term("$debug_query", &[goal]);
    }
    m.error_trace.clear();
    let query = m.open_query(atom!("user"), goal);
    let mut attempt = Attempt { m, query, limits, names, variables };
    let outcome = run(&mut attempt);
    let Attempt { m, query, .. } = attempt;
    let outcome = outcome.map_err(|error| error.settle(&mut m.heap, None));
    let watch = limits.start(m);
    let closed = m.close_query(query);
    let _ = watch.stop(m);
    m.release(variables);
    let ended = closed.and(m.streams().flush_console().map_err(term::Error::from));
    let outcome = outcome.and_then(|holds| ended.map(|()| holds)).inspect_err(|error| report(m, error, text));
    let outcome = conclude(m, outcome);
    if m.collections().0 == collections {
        m.heap.undo_to(mark);
    }
    outcome
}

/// A query under way.
struct Attempt<'a> {
    m: &'a mut Machine,
    query: Query,
    limits: Limits,
    names: Vec<String>,
    /// A list, in the order of `names`.
    variables: crate::machine::Root,
}

impl Attempt<'_> {
    fn next(&mut self) -> term::Result<bool> {
        attention::start(self.m);
        let watch = self.limits.start(self.m);
        let outcome = self.m.next_answer(&mut self.query);
        self.limits = watch.stop(self.m);
        attention::stop(self.m);
        // An interrupted read raises an error of its own, before any poll.
        outcome.map_err(|error| super::limits::take_interruption(self.m).unwrap_or(error))
    }
}

/// Whether one of the query's goals is `trace`. Compiled, those after it would hide their builtins.
fn starts_tracer(heap: &mut Heap, query: Cell) -> bool {
    let trace = heap.atom("trace");
    let rests = std::iter::successors(Some(query), |&rest| Some(heap.matches::<2>(rest, atom!(","))?[1]));
    rests.filter_map(|rest| heap.matches(rest, atom!(","))).any(|[first, _]| first == trace)
}

fn report(m: &mut Machine, error: &term::Error, query: &str) {
    let ball = error.to_term(&mut m.heap);
    let problem = match (error.fault(), super::limits::cause(&m.heap, ball)) {
        (Fault::Halt(_), _) => return,
        (Fault::Stop(_), Some(limit @ Error::Limit(_))) => Diagnostic::error(limit.to_string()),
        (Fault::Stop(_), _) => {
            *m.state.get() = Tracing::Off;
            return drop(m.streams().write(StreamId::USER_ERROR, "% The query is aborted\n\n"));
        }
        _ => explain::uncaught(m, ball, Some(Location::of_query(query))),
    };
    diagnostic::deliver(m, problem);
}

fn say(m: &mut Machine, text: &str) -> term::Result<()> {
    Ok(m.streams().write(StreamId::USER_OUTPUT, text)?)
}

/// Ends the line that the program has started, if there is one.
fn end_line(m: &mut Machine) -> term::Result<()> {
    let is_started = m.streams().output(StreamId::USER_OUTPUT)?.position.column > 0;
    say(m, if is_started { "\n" } else { "" })
}
