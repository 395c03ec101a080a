//! The code around a remembered predicate.
//!
//! A call that the table cannot settle gets one choice point, with a [`Call`] beside it that says what
//! backtracking to it means. While the call runs for real it also gets a frame, to see its answers.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use smallvec::SmallVec;

use super::policy::{MAX_GAIN, Price};
use super::table::{Cells, Entry, Outcome};
use super::{Memo, answer, key};
use crate::compile::{Code, Kind, Op, Operand, Place, PredId, Role};
use crate::machine::{Address, Era, Level, Machine, Next, UNPOLLED};
use crate::term::{Bits, Cell, Result, Tag, Variables, atom};

/// The places in the wrapper of the sites that are not its entry.
const RETRY: u32 = 4;
const RETURN: u32 = 7;
/// In `a`, marks the return site of a wrapper.
const WRAPPER: Operand = Operand(Cell::atom(atom!("known")));
/// About what an open call takes, on the stack and beside it.
const CALL_BYTES: usize = 256;

/// What a pure stretch of the run leaves unchanged, and when it began.
#[derive(Clone, Copy)]
struct Watch {
    effects: u64,
    version: u64,
    moment: u64,
}

impl Watch {
    fn start(m: &Machine) -> Watch {
        Watch { effects: m.heap.effects(), version: m.program_version, moment: m.reads.now() }
    }

    /// What the stretch has read from the database, if it was pure.
    fn reads(self, m: &Machine) -> Option<u64> {
        (self.effects == m.heap.effects() && self.version == m.program_version)
            .then(|| m.reads.since(self.moment))
    }
}

/// A call that has not yet answered or failed.
struct Open {
    key: Cells,
    hash: u32,
    has_variables: bool,
    watch: Watch,
    /// The inferences made or spared before it.
    work: u64,
}

/// A call that the table answered.
struct Hit {
    entry: Arc<Entry>,
    era: Era,
    version: u64,
}

enum Call {
    Open(Open),
    Hit(Hit),
    /// Running for real up to the answer that the table gave, since this count of inferences.
    Replaying(Hit, u64),
    /// Looking for the second answer.
    Seeking(Hit, Watch),
    /// There is nothing more to learn from it.
    Settled,
}

/// The call of each wrapper's choice point, oldest first. Those that a cut removed linger until a newer
/// one needs their level.
#[derive(Default)]
pub struct Calls {
    calls: Vec<(Level, Call)>,
    open: usize,
}

impl Calls {
    fn drop_from(&mut self, level: Level) {
        while let Some((_, call)) = self.calls.pop_if(|call| call.0 >= level) {
            self.open -= usize::from(matches!(call, Call::Open(_)));
        }
    }

    fn push(&mut self, level: Level, call: Call) {
        self.drop_from(level);
        self.open += usize::from(matches!(call, Call::Open(_)));
        self.calls.push((level, call));
    }

    fn replace(&mut self, level: Level, call: Call) -> Call {
        let is_newest = self.calls.last().is_some_and(|last| last.0 == level);
        let place =
            if is_newest { self.calls.len() - 1 } else { self.calls.partition_point(|call| call.0 < level) };
        let old = std::mem::replace(&mut self.calls[place].1, call);
        self.open -= usize::from(matches!(old, Call::Open(_)));
        old
    }

    pub fn mark_atoms(&self, marks: &mut Bits) {
        for (_, call) in &self.calls {
            match call {
                Call::Open(open) => marks.mark_atoms(&open.key),
                Call::Hit(hit) => marks.mark_atoms(hit.entry.key()),
                _ => {}
            }
        }
    }
}

/// The wrapper of a predicate. Its routines have the predicate in `a`, and its account in `b`.
pub fn code(m: &mut Machine, id: PredId, account: usize) -> Rc<Code> {
    let arity = m.db[id].functor.arity();
    let mut routine = |routine| m.routine(routine).on(Operand(id.to_cell()), Operand(account.into()));
    let in_frame = |op: Op| Op { has_frame: true, ..op };
    let ops = vec![
        Op::site(Role::Entry, arity),
        routine(enter).using(arity).to(RETRY - 2),
        Op::new(Kind::Fail),
        Op::site(Role::Retry, arity).on(Operand::NONE, UNPOLLED),
        routine(retry).using(arity),
        Op::new(Kind::Fail),
        in_frame(Op::site(Role::Return, 0).on(WRAPPER, Operand::NONE)),
        in_frame(routine(exit).with([Place::Slot(0).into()])),
        in_frame(Op::new(Kind::Proceed)),
    ];
    Code::new(ops, None, Vec::new())
}

fn site<'a>(routine: &Op, place: u32) -> &'a Op {
    Address::sibling(routine, place).op()
}

fn account_of(routine: &Op) -> usize {
    routine.b.0.offset() / size_of::<Cell>()
}

fn body(m: &mut Machine, routine: &Op) -> Result<Next> {
    m.body(PredId::from_cell(routine.a.0)).map(Next::Jump)
}

/// Runs the call for real, under a new choice point.
fn run(m: &mut Machine, routine: &Op, call: impl FnOnce(&mut Machine) -> Call) -> Result<Next> {
    m.push_choice(site(routine, RETRY), m.heap.mark());
    let (level, call) = (m.level(), call(m));
    m.state.get::<Memo>().calls.push(level, call);
    m.push_return(site(routine, RETURN));
    body(m, routine)
}

/// Whether this is one more turn of a loop, which must not take a frame.
fn is_looping(m: &Machine, routine: &Op) -> bool {
    let mut wrappers = m.return_sites().take_while(|site| site.a == WRAPPER);
    !m.has_choice_above_frame() && wrappers.any(|waiting| std::ptr::eq(waiting, site(routine, RETURN)))
}

fn enter(m: &mut Machine, op: &Op) -> Result<Next> {
    let (id, is_looping) = (PredId::from_cell(op.a.0), is_looping(m, op));
    m.refund_inference();
    let (args, inferences) = (SmallVec::<Cell, 8>::from(m.regs(op.items.len())), m.inferences());
    let continuation = m.return_sites().next().expect("a running query");
    let is_cut_next = m.is_cut_next();
    let memo = m.state.get::<Memo>();
    let account = &mut memo.accounts[account_of(op)];
    if !account.admits_call() || is_looping || !m.settings.memo {
        if account.has_just_lost() {
            m.poll_within(0);
        }
        return body(m, op);
    }
    let mut variables = Variables::new();
    memo.key.clear();
    let fits = m.heap.copy_tree(&args, &mut memo.key, &mut variables, key::MAX_CELLS);
    account.pay(Price::look_up(memo.key.len()));
    if !fits || variables.iter().any(|variable| variable.tag() == Tag::Attributed) {
        return body(m, op);
    }
    memo.table.follow(m.program_version);
    let hash = memo.table.hash(id, &memo.key);
    let is_usable = |entry: &&Arc<Entry>| {
        // A replay would see the database and the arguments of its own time.
        let needs_no_replay = is_cut_next || entry.outcome != Outcome::FirstAnswer;
        // A longer answer has lost the references between its variables, which `setarg/3` would show.
        let survives_setarg = needs_no_replay && entry.answer().len() <= 1;
        (entry.reads == 0 || needs_no_replay && !m.reads.any_changed_since(entry.reads, entry.ended_at))
            && (survives_setarg || !m.heap.atoms.has_named_setarg())
    };
    let Some(entry) = memo.table.find(hash, id, &memo.key).filter(is_usable) else {
        if memo.calls.open * CALL_BYTES > m.heap.limit / 8 {
            return body(m, op);
        }
        let (key, work) = (Cells::from(&memo.key[..]), inferences + memo.spared);
        let has_variables = !variables.is_empty();
        return run(m, op, |m| Call::Open(Open { key, hash, has_variables, watch: Watch::start(m), work }));
    };
    account.count_hit(entry.cost);
    account.pay(Price::answer(entry.answer().len() + usize::from(entry.has_imports) * entry.key().len() / 2));
    m.memo_hits += 1;
    memo.spared += u64::from(entry.cost);
    m.reads.note_all(entry.reads);
    if entry.outcome == Outcome::Failure {
        return Ok(Next::Fail);
    }
    if entry.has_imports {
        key::locate(&m.heap, &memo.key, args.into_iter(), &mut memo.places);
    }
    if entry.outcome == Outcome::OnlyAnswer || is_cut_next {
        answer::apply(&mut m.heap, entry.answer(), &variables, &memo.places);
    } else {
        let entry = entry.clone();
        let hit = Hit { entry: entry.clone(), era: m.era(), version: m.program_version };
        m.push_alternative(op);
        let (level, memo) = (m.level(), m.state.get::<Memo>());
        memo.calls.push(level, Call::Hit(hit));
        answer::apply(&mut m.heap, entry.answer(), &variables, &memo.places);
    }
    Ok(Next::Jump(Address::after(continuation, 0)))
}

fn exit(m: &mut Machine, op: &Op) -> Result<Next> {
    let level = Level::from_cell(m.read(&op.items[0]));
    let has_choices = m.level() > level;
    match m.state.get::<Memo>().calls.replace(level, Call::Settled) {
        Call::Open(open) => {
            let outcome = if has_choices { Outcome::FirstAnswer } else { Outcome::OnlyAnswer };
            finish(m, op, open, outcome, Some(level));
        }
        Call::Replaying(hit, since) => {
            m.leave_past_from(level);
            let (spent, watch, memo) = (m.inferences() - since, Watch::start(m), m.state.get::<Memo>());
            memo.accounts[account_of(op)].pay(Price::replay(hit.entry.cost, spent));
            memo.calls.replace(level, Call::Seeking(hit, watch));
            return Ok(Next::Fail);
        }
        _ => {}
    }
    if !has_choices {
        m.pop_choice();
        m.state.get::<Memo>().calls.drop_from(level);
    }
    Ok(Next::Continue)
}

fn retry(m: &mut Machine, op: &Op) -> Result<Next> {
    m.refund_inference();
    // The choice point was just popped, and pushing it again is the way to know its level.
    m.push_choice(site(op, RETRY), m.heap.mark());
    let level = m.level();
    m.pop_choice();
    let calls = &mut m.state.get::<Memo>().calls;
    let call = calls.replace(level, Call::Settled);
    calls.drop_from(level);
    match call {
        Call::Open(open) => finish(m, op, open, Outcome::Failure, None),
        Call::Hit(hit) => return replay(m, op, hit),
        Call::Seeking(hit, watch) if watch.reads(m) == Some(0) && hit.version == m.program_version => {
            hit.entry.is_exhausted.store(true, Ordering::Relaxed);
        }
        _ => m.leave_past_from(level),
    }
    Ok(Next::Fail)
}

/// Runs a call that the table answered, to get the answers after that one.
fn replay(m: &mut Machine, op: &Op, hit: Hit) -> Result<Next> {
    if hit.entry.is_exhausted() && hit.version == m.program_version {
        return Ok(Next::Fail);
    }
    run(m, op, |m| {
        if !m.is_now(&hit.era) {
            m.enter_past(hit.era.clone());
        }
        Call::Replaying(hit, m.inferences())
    })
}

/// Stores what a call did, if it was pure. An answer comes with the level of the call's choice point.
fn finish(m: &mut Machine, op: &Op, open: Open, outcome: Outcome, level: Option<Level>) {
    let Open { key: mut cells, hash, has_variables, watch, work } = open;
    let (reads, inferences, key_length) = (watch.reads(m), m.inferences(), cells.len());
    let call = level.filter(|_| has_variables).map(|level| (m.saved_registers(level), m.saved_top(level)));
    let memo = m.state.get::<Memo>();
    let account = &mut memo.accounts[account_of(op)];
    account.count_finish();
    let Some(reads) = reads else { return };
    if let Some((args, start)) = call {
        key::locate(&m.heap, &cells, args, &mut memo.places);
        if answer::record(&m.heap, &memo.places, start, &mut cells).is_none() {
            return account.pay(Price::store(key::MAX_CELLS / 8, 0));
        }
        if !cells[key_length..].iter().all(|cell| cell.is_immediate()) {
            account.pay(Price::sharing(key_length));
        }
        cells.shrink_to_fit();
    }
    account.pay(Price::store(key_length, cells.len() - key_length));
    let entry = Entry {
        predicate: PredId::from_cell(op.a.0),
        has_imports: answer::has_imports(&cells[key_length..]),
        cells,
        key_length: key_length as u32,
        outcome,
        is_exhausted: false.into(),
        cost: (inferences + memo.spared - work).min(MAX_GAIN) as u32,
        reads,
        ended_at: m.reads.now(),
    };
    memo.table.follow(m.program_version);
    memo.table.insert(hash, entry, m.heap.limit / 4);
}
