//! The engine itself: stopping it, what it has spent, and limits on a goal.

use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use cpu_time::ProcessTime;

use crate::machine::{Machine, builtins};
use crate::term::{Atom, Attributes, Cell, Error, Fault, Map, Result, signal};

/// How soon a sleep notices an interrupt or a time limit.
const NAP: Duration = Duration::from_millis(10);

/// When the engine started, and what each key of `statistics/2` last gave.
pub struct Clock {
    started: Instant,
    latest: Map<Atom, u128>,
}

impl Default for Clock {
    fn default() -> Clock {
        Clock { started: Instant::now(), latest: Map::new() }
    }
}

/// What `break/0` runs, in an engine that has a toplevel.
#[derive(Default)]
pub struct Break(pub Option<fn(&mut Machine) -> Result<()>>);

#[derive(Clone, Copy)]
enum Bound {
    Time(Instant),
    Inferences(u64),
    /// It was passed, and its ball is thrown only once.
    Passed,
}

struct Limit {
    bound: Bound,
    /// The memo's setting, if this limit switched it off.
    memo: Option<bool>,
}

/// The limits of the goals that are running, outermost first.
#[derive(Default)]
struct Limits(Vec<Limit>);

builtins! {
    /// halt is det.
    /// Ends the program with status 0.
    impure callback "halt"(m) { halt(m, 0) }

    /// halt(+Status) is det.
    /// Ends the program with this status.
    impure callback "halt"(m, status: i64) { halt(m, status as i32) }

    /// abort is det.
    /// Ends the query, whatever `catch/3` is around. The program and the database stay.
    impure det "abort"(m) { abort(m) }

    /// break is det.
    /// Answers queries at a new prompt until the input ends, as it does with Ctrl-D, and then goes on.
    impure callback "break"(m) {
        let converse = m.state.get::<Break>().0.ok_or_else(|| Error::existence("toplevel", "break"))?;
        converse(m).map(|()| true)
    }

    /// garbage_collect is det.
    /// Frees the terms and atoms that nothing uses, which also happens by itself.
    impure callback "garbage_collect"(m) {
        m.collect_garbage(true);
        Ok(true)
    }

    /// get_time(-Seconds) is det.
    /// Seconds is the time since the start of 1970, as a float.
    impure det "get_time"(m, seconds: Cell) {
        let now = m.heap.float(since_epoch().as_secs_f64());
        Ok(m.heap.unify(seconds, now))
    }

    /// sleep(+Seconds) is det.
    /// Waits for this long.
    impure callback "sleep"(m, seconds: f64) {
        let (started, length) = (Instant::now(), duration(seconds));
        m.streams().flush_console()?;
        while let Some(left) = length.checked_sub(started.elapsed()) {
            std::thread::sleep(left.min(NAP));
            m.attend()?;
        }
        Ok(true)
    }

    /// statistics(+Key, -Value) is det.
    /// Value is what the engine has spent. `inferences` is a count. `cputime` is the seconds of its thread, and
    /// `process_cputime` those of all threads, the one that compiles native code included.
    /// `runtime` and `walltime` give `[Total, SinceLastAsked]` in milliseconds, and `real_time` in seconds.
    /// `stack`, `globalused`, `localused`, `trailused` and `heapused` are in bytes.
    /// `garbage_collection` gives `[Count, BytesFreed, Milliseconds, BytesLeft]`.
    impure det "statistics"(m, key: Atom, value: Cell) {
        let found = statistic(m, key)?;
        Ok(m.heap.unify(value, found))
    }

    /// '$stress'(+Tier) is det.
    /// For tests: `jit`, `memo` or `collector` does its work at every chance.
    impure det "$stress"(m, tier: Atom) {
        match m.heap.atoms.text(tier) {
            "jit" => (m.settings.hot, m.settings.always_compile) = (2, true),
            "memo" => m.settings.always_remember = true,
            "collector" => m.settings.always_collect = true,
            _ => return Err(Error::domain("tier", tier)),
        }
        m.poll_within(0);
        Ok(true)
    }

    /// '$limit_time'(+Seconds, -Limit) is det.
    impure det "$limit_time"(m, seconds: f64, limit: Cell) {
        let deadline = Instant::now().checked_add(duration(seconds)).inspect(|&deadline| m.poll_by(deadline));
        let bound = deadline.map_or(Bound::Inferences(u64::MAX), Bound::Time);
        Ok(impose(m, Limit { bound, memo: None }, limit))
    }

    /// '$limit_inferences'(+Count, ?Limit) is det.
    impure callback "$limit_inferences"(m, count: usize, limit: Cell) {
        m.poll_within(count as u64);
        let memo = Some(std::mem::take(&mut m.settings.memo));
        Ok(impose(m, Limit { bound: Bound::Inferences(m.inferences() + count as u64), memo }, limit))
    }

    /// '$lift_limit'(+Limit, -WasPassed) is det.
    impure det "$lift_limit"(m, limit: usize, was_passed: Cell) {
        let (limits, mut is_passed) = (&mut m.state.get::<Limits>().0, false);
        for lifted in limits.drain(limit.min(limits.len())..).rev() {
            m.settings.memo = lifted.memo.unwrap_or(m.settings.memo);
            is_passed = matches!(lifted.bound, Bound::Passed);
        }
        let answer = m.heap.atom(if is_passed { "true" } else { "false" });
        Ok(m.heap.unify(was_passed, answer))
    }
}

pub(super) fn abort(m: &mut Machine) -> Result<bool> {
    let ball = m.heap.atom("$aborted");
    Err(Fault::Stop(m.heap.record(ball, Attributes::Drop)).into())
}

/// Output that cannot be saved is an error, and then nothing halts.
fn halt(m: &mut Machine, status: i32) -> Result<bool> {
    if let Some(module) = m.heap.atoms.find("$at_halt").filter(|&module| m.db.is_library(module)) {
        let goal = m.heap.atom("run_waiting");
        m.solve_once(module, goal)?;
    }
    m.streams().flush_all()?;
    Err(Fault::Halt(status).into())
}

fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX)
}

fn since_epoch() -> Duration {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
}

fn counts<const N: usize>(m: &mut Machine, counts: [usize; N]) -> Cell {
    m.heap.list(&counts.map(Cell::from))
}

fn statistic(m: &mut Machine, key: Atom) -> Result<Cell> {
    let (elapsed, (collections, collected, collection_time)) =
        (m.state.get::<Clock>().started.elapsed(), m.collections());
    let with_change = |m: &mut Machine, total: u128, at_start: u128| {
        let before = m.state.get::<Clock>().latest.insert(m.heap.atoms.pin(key), total).unwrap_or(at_start);
        m.heap.list(&[total, total.saturating_sub(before)].map(|amount| Cell::int(amount as i64)))
    };
    let free = m.heap.limit.saturating_sub(m.stacks_bytes());
    let epoch = since_epoch().saturating_sub(elapsed);
    Ok(match m.heap.atoms.text(key) {
        "cputime" => m.heap.float(signal::cpu_time().as_secs_f64()),
        "process_cputime" => m.heap.float(ProcessTime::now().as_duration().as_secs_f64()),
        "epoch" | "process_epoch" => m.heap.float(epoch.as_secs_f64()),
        "collected_time" => m.heap.float(collection_time.as_secs_f64()),
        "runtime" => with_change(m, signal::cpu_time().as_millis(), 0),
        "walltime" => with_change(m, elapsed.as_millis(), 0),
        "real_time" => with_change(m, since_epoch().as_secs().into(), epoch.as_secs().into()),
        "inferences" => Cell::int(m.inferences() as i64),
        "collections" => Cell::int(collections as i64),
        "collected" => collected.into(),
        "garbage_collection" => {
            counts(m, [collections as usize, collected, collection_time.as_millis() as usize, free])
        }
        "atoms" => m.heap.atoms.count().into(),
        "stack" => m.stacks_bytes().into(),
        "stack_limit" => m.heap.limit.into(),
        "globalused" => m.heap.top().into(),
        "localused" => m.stack_bytes().into(),
        "trailused" => m.heap.trail_bytes().into(),
        "heapused" => m.data_bytes().into(),
        "stacks" => counts(m, [m.heap.top(), m.stack_bytes()]),
        "global_stack" => counts(m, [m.heap.top(), free]),
        "local_stack" => counts(m, [m.stack_bytes(), free]),
        "memory" | "core" => counts(m, [m.stacks_bytes() + m.data_bytes(), 0]),
        _ => return Err(Error::domain("key", key)),
    })
}

/// Adds a limit, and unifies `handle` with what lifts it.
fn impose(m: &mut Machine, limit: Limit, handle: Cell) -> bool {
    if m.state.peek::<Limits>().is_none() {
        m.hooks.signal.push(check_limits);
    }
    let limits = &mut m.state.get::<Limits>().0;
    limits.push(limit);
    m.heap.unify(handle, (limits.len() - 1).into())
}

fn check_limits(m: &mut Machine) -> Result<()> {
    let mut passed = None;
    for index in 0..m.state.get::<Limits>().0.len() {
        let bound = m.state.get::<Limits>().0[index].bound;
        match bound {
            Bound::Time(deadline) if Instant::now() < deadline => m.poll_by(deadline),
            Bound::Inferences(last) if m.inferences() <= last => m.poll_within(last - m.inferences()),
            Bound::Time(_) => passed = passed.or(Some((index, "time_limit_exceeded"))),
            Bound::Inferences(_) => passed = passed.or(Some((index, "inference_limit_exceeded"))),
            Bound::Passed => {}
        }
    }
    let Some((index, ball)) = passed else { return Ok(()) };
    m.state.get::<Limits>().0[index].bound = Bound::Passed;
    let ball = m.heap.atom(ball);
    Err(Error::ball(&mut m.heap, ball))
}
