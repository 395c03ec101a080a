//! Limits that a program cannot catch, and interruption from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::{Error, Limit};
use crate::machine::{Machine, Signal};
use crate::term::{self, Attributes, Cell, Fault, Heap, atom};

/// What a query may spend over all its answers. Going over ends it with [`Error::Limit`], whatever it
/// catches.
///
/// ```
/// use ludolog::{Engine, Error, Limit, Limits};
///
/// let mut prolog = Engine::new();
/// let endless = prolog.query("catch((repeat, fail), _, true)")?.limits(Limits::new().inferences(10_000));
/// std::assert_matches!(endless.holds(), Err(Error::Limit(Limit::Inferences)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Limits {
    time: Option<Duration>,
    inferences: Option<u64>,
    memory: Option<usize>,
}

impl Limits {
    /// No limit.
    pub fn new() -> Limits {
        Limits::default()
    }

    /// The time on the clock while the engine looks for answers.
    pub fn time(self, time: Duration) -> Limits {
        Limits { time: Some(time), ..self }
    }

    /// The number of calls and retries.
    pub fn inferences(self, count: u64) -> Limits {
        Limits { inferences: Some(count), ..self }
    }

    /// The bytes that the engine holds in stacks, clauses, atoms, `findall/3` results, tables and captured
    /// output together.
    pub fn memory(self, bytes: usize) -> Limits {
        Limits { memory: Some(bytes), ..self }
    }

    /// Puts the limits in force until [`Watch::stop`], within those that are already.
    #[inline]
    pub(super) fn start(self, m: &mut Machine) -> Watch {
        if m.nesting() == 0 {
            m.state.get::<Guard>().is_stopping = false;
        }
        Watch((self != Limits::new()).then(|| self.impose(m)))
    }

    fn impose(self, m: &mut Machine) -> Box<Imposed> {
        let own = Budget {
            deadline: self.time.and_then(|time| Instant::now().checked_add(time)),
            last_inference: self.inferences.map(|count| m.inferences().saturating_add(count)),
            memory: self.memory,
        };
        let in_force = &mut m.state.get::<Guard>().budget;
        let outer = *in_force;
        *in_force = Some(outer.map_or(own, |outer| Budget {
            deadline: least(own.deadline, outer.deadline),
            last_inference: least(own.last_inference, outer.last_inference),
            memory: least(own.memory, outer.memory),
        }));
        let usual = (m.heap.limit, m.settings.data_limit, m.heap.exhaustion_stops);
        self.inferences.inspect(|&count| m.poll_within(count));
        own.deadline.inspect(|&deadline| m.poll_by(deadline));
        if let Some(bytes) = self.memory {
            (m.heap.limit, m.settings.data_limit) = (bytes.min(usual.0), bytes.min(usual.1));
            m.heap.exhaustion_stops = true;
        }
        Box::new(Imposed { own, outer, usual })
    }
}

fn least<T: Ord>(first: Option<T>, second: Option<T>) -> Option<T> {
    first.into_iter().chain(second).min()
}

/// Limits that are in force.
#[must_use]
pub(super) struct Watch(Option<Box<Imposed>>);

struct Imposed {
    own: Budget,
    outer: Option<Budget>,
    /// The stack limit and the data limit to go back to, and whether passing them cannot be caught.
    usual: (usize, usize, bool),
}

impl Watch {
    /// Lifts the limits, and gives what is left of them.
    #[inline]
    pub(super) fn stop(self, m: &mut Machine) -> Limits {
        let Some(&Imposed { own, outer, usual }) = self.0.as_deref() else { return Limits::new() };
        m.state.get::<Guard>().budget = outer;
        if own.memory.is_some() {
            (m.heap.limit, m.settings.data_limit, m.heap.exhaustion_stops) = usual;
        }
        Limits {
            time: own.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now())),
            inferences: own.last_inference.map(|last| last.saturating_sub(m.inferences())),
            memory: own.memory,
        }
    }
}

#[derive(Clone, Copy)]
struct Budget {
    deadline: Option<Instant>,
    last_inference: Option<u64>,
    memory: Option<usize>,
}

#[derive(Default)]
struct Guard {
    /// The running query was interrupted, so its cleanup handlers are stopped too if they take long.
    is_stopping: bool,
    budget: Option<Budget>,
    is_interrupted: Arc<AtomicBool>,
}

/// Stops an engine's query from any thread.
#[derive(Clone)]
pub struct Interrupter {
    is_interrupted: Arc<AtomicBool>,
    signal: Arc<Signal>,
}

impl Interrupter {
    pub(super) fn of(m: &mut Machine) -> Interrupter {
        Interrupter {
            is_interrupted: m.state.get::<Guard>().is_interrupted.clone(),
            signal: m.signal().clone(),
        }
    }

    /// Ends the running query with [`Error::Interrupted`], or the next one if none is running.
    pub fn interrupt(&self) {
        self.is_interrupted.store(true, Ordering::SeqCst);
        self.signal.raise();
    }

    /// Withdraws an interruption that no query has met yet.
    pub fn withdraw(&self) {
        self.is_interrupted.store(false, Ordering::SeqCst);
    }
}

pub(super) fn install(m: &mut Machine) {
    m.hooks.signal.push(enforce);
    m.hooks.poll.push(enforce_memory);
}

/// The error for an interruption that no query has met yet.
pub(super) fn take_interruption(m: &mut Machine) -> Option<term::Error> {
    let guard = m.state.get::<Guard>();
    guard.is_stopping |= guard.is_interrupted.swap(false, Ordering::SeqCst);
    guard.is_stopping.then(|| stop(&mut m.heap, &Error::Interrupted))
}

fn enforce(m: &mut Machine) -> term::Result<()> {
    take_interruption(m).map_or(Ok(()), Err)?;
    let Some(Budget { deadline, last_inference, .. }) = m.state.get::<Guard>().budget else {
        return Ok(());
    };
    let inferences_left = last_inference.map_or(u64::MAX, |last| last.saturating_sub(m.inferences()));
    m.poll_within(inferences_left);
    deadline.inspect(|&deadline| m.poll_by(deadline));
    let limit = match () {
        () if inferences_left == 0 => Limit::Inferences,
        () if deadline.is_some_and(|deadline| Instant::now() >= deadline) => Limit::Time,
        () => return Ok(()),
    };
    Err(stop(&mut m.heap, &Error::Limit(limit)))
}

fn enforce_memory(m: &mut Machine) -> term::Result<()> {
    let Some(bytes) = m.state.get::<Guard>().budget.and_then(|budget| budget.memory) else { return Ok(()) };
    let is_over = |m: &mut Machine| m.stacks_bytes() + m.data_bytes() + m.streams().held() > bytes;
    if is_over(m) {
        m.collect_garbage(true);
    }
    if is_over(m) { Err(stop(&mut m.heap, &Error::Limit(Limit::Memory))) } else { Ok(()) }
}

/// The balls that carry each cause through Prolog.
const CAUSES: [(&str, Error); 4] = [
    ("$interrupted", Error::Interrupted),
    ("$time_limit", Error::Limit(Limit::Time)),
    ("$inference_limit", Error::Limit(Limit::Inferences)),
    ("$memory_limit", Error::Limit(Limit::Memory)),
];

/// The error that no `catch/3` stops, for an interruption or a limit.
pub(super) fn stop(heap: &mut Heap, cause: &Error) -> term::Error {
    let index = if let Error::Limit(limit) = cause { 1 + *limit as usize } else { 0 };
    let ball = heap.atom(CAUSES[index].0);
    Fault::Stop(heap.record(ball, Attributes::Drop)).into()
}

/// The reverse of [`stop`]. The machine's own resource errors stop a program under a memory limit.
pub(super) fn cause(heap: &Heap, ball: Cell) -> Option<Error> {
    if heap.matches::<2>(ball, atom!("error")).is_some() {
        return Some(Error::Limit(Limit::Memory));
    }
    let name = heap.atoms.text(ball.as_atom()?);
    CAUSES.into_iter().find(|(known, _)| *known == name).map(|(_, cause)| cause)
}
