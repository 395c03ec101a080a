//! What happens while a query runs: reports of its progress, and the pause on Ctrl-C.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use crate::builtins::Tracing;
use crate::engine::{Error, explain, limits};
use crate::machine::{Machine, Signal};
use crate::streams::StreamId;
use crate::term::Result;

const FIRST_REPORT: Duration = Duration::from_secs(1);
const BETWEEN_REPORTS: Duration = Duration::from_millis(200);

/// What a query has spent on its current answer.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The time since it started, or since it last waited for the user.
    pub elapsed: Duration,
    /// Its calls and retries.
    pub inferences: u64,
    /// How many calls wait for another to return, up to [`Progress::MAX_DEPTH`].
    pub depth: usize,
    /// The calls that the memo answered.
    pub memo_hits: u64,
}

impl Progress {
    /// Counting further would slow the query down.
    pub const MAX_DEPTH: usize = 1_000_000;
}

/// Pauses a toplevel's query from any thread.
#[derive(Clone)]
pub struct Pauser {
    requests: Arc<AtomicU32>,
    signal: Arc<Signal>,
}

impl Pauser {
    pub(super) fn of(m: &mut Machine) -> Pauser {
        Pauser { requests: attention(m).requests.clone(), signal: m.signal().clone() }
    }

    /// Asks for a pause, and tells how many earlier requests the query has not met yet.
    pub fn pause(&self) -> u32 {
        let unmet = self.requests.fetch_add(1, Ordering::SeqCst);
        self.signal.raise();
        unmet
    }
}

#[derive(Default)]
struct Attention {
    requests: Arc<AtomicU32>,
    show: Option<Box<dyn FnMut(Progress) + Send>>,
    run: Option<Run>,
}

#[derive(Clone, Copy)]
struct Run {
    started: Instant,
    next_report: Instant,
    inferences: u64,
    memo_hits: u64,
    /// How much of the input had been read.
    input: usize,
}

fn attention(m: &mut Machine) -> &mut Attention {
    if m.state.peek::<Attention>().is_none() {
        m.hooks.signal.push(attend);
    }
    m.state.get()
}

pub(super) fn watch(m: &mut Machine, show: Box<dyn FnMut(Progress) + Send>) {
    attention(m).show = Some(show);
}

fn input_read(m: &mut Machine) -> usize {
    m.streams().input(StreamId::USER_INPUT).map_or(0, |input| input.position().bytes)
}

pub(super) fn start(m: &mut Machine) {
    if m.state.peek::<Attention>().is_some_and(|attention| attention.show.is_some()) {
        let (started, inferences, memo_hits) = (Instant::now(), m.inferences(), m.memo_hits);
        let run =
            Run { started, next_report: started + FIRST_REPORT, inferences, memo_hits, input: input_read(m) };
        attention(m).run = Some(run);
    }
}

pub(super) fn stop(m: &mut Machine) {
    if m.state.peek::<Attention>().is_some() {
        attention(m).run = None;
        attention(m).requests.store(0, Ordering::SeqCst);
    }
}

fn attend(m: &mut Machine) -> Result<()> {
    if attention(m).requests.swap(0, Ordering::SeqCst) > 0 {
        return pause(m);
    }
    let Some(run) = attention(m).run.filter(|run| Instant::now() >= run.next_report) else { return Ok(()) };
    // Time spent waiting for the user is not the query's.
    if input_read(m) != run.input || *m.state.get::<Tracing>() == Tracing::Creep {
        start(m);
        return Ok(());
    }
    let progress = Progress {
        elapsed: run.started.elapsed(),
        inferences: m.inferences() - run.inferences,
        depth: m.backtrace().take(Progress::MAX_DEPTH).count(),
        memo_hits: m.memo_hits - run.memo_hits,
    };
    m.streams().flush_console()?;
    let attention = attention(m);
    attention.run = Some(Run { next_report: Instant::now() + BETWEEN_REPORTS, ..run });
    attention.show.iter_mut().for_each(|show| show(progress));
    Ok(())
}

fn pause(m: &mut Machine) -> Result<()> {
    let tell = |m: &mut Machine, text: &str| m.streams().write(StreamId::USER_ERROR, text);
    tell(m, "\n")?;
    loop {
        tell(m, "Paused: (a)bort, (c)ontinue, (t)race, (g)oals or (e)xit? ")?;
        match m.read_key()? {
            Some('a' | '\x03') | None => {
                tell(m, "abort\n")?;
                return Err(limits::stop(&mut m.heap, &Error::Interrupted));
            }
            Some('c') => return Ok(tell(m, "continue\n")?),
            Some('t') => {
                m.set_tracing(Tracing::Creep);
                return Ok(tell(m, "trace\n")?);
            }
            Some('g') => {
                let goals = explain::running_goals(m);
                tell(m, &format!("goals\n{goals}"))?;
            }
            Some('e' | '\x04') => {
                tell(m, "exit\n")?;
                return Err(crate::term::Fault::Halt(1).into());
            }
            Some(_) => tell(m, "\n")?,
        }
    }
}
