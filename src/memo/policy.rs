//! Which predicates are remembered: those that pay for it.
//!
//! Now and then a look at the stack names the predicates that are recursing. They get wrappers for a
//! *trial*, which runs in the interpreter so that native code need not be dropped for it. Each has an
//! account, in inferences, where hits earn what they spare and all the memo's work is charged. A predicate
//! keeps its wrapper while it is in credit, and each failed trial makes it wait longer for the next.

use super::{Memo, wrapper};
use crate::compile::PredId;
use crate::machine::Machine;
use crate::term::Result;

/// The most inferences that one hit earns, and that an account holds.
pub const MAX_GAIN: u64 = 1 << 16;
const MAX_CREDIT: i64 = 1 << 22;
/// How much of the stack a sample sees, and how many predicates it may put on trial.
const SAMPLED_ENTRIES: usize = 64;
const MAX_CANDIDATES: usize = 4;
/// The inferences between two samples are a quarter of those since the program changed, up to this.
const MAX_SAMPLE_GAP: u64 = 1 << 18;
const SHORTEST_TRIAL: u64 = 2048;
/// The least credit that a predicate starts a trial with.
const LEAST_STAKE: u64 = 8192;
/// How many times a trial may double while it looks promising.
const MAX_EXTENSIONS: u32 = 6;
/// A trial is this many times shorter than the wait before it.
const TRIAL_SHARE: u64 = 256;
/// How much each failed trial in a row adds to [`Schedule::rest`].
const REST_STEP: u64 = 24;
/// The [`Price`] of an interpreted inference.
const INTERPRETED_PRICE: u64 = 10;
/// What a trial earns for each unit paid: below the first it is given up, and above the second it comes back soon.
const HOPELESS_RATE: f64 = 0.04;
const PROMISING_RATE: f64 = 0.3;
const FIRST_WAIT: u64 = 1 << 15;
const MAX_WAIT: u64 = 1 << 26;
/// After this many calls with none finished, the recursion is on its way down, and only a few calls are
/// looked at, to notice when it turns.
const DESCENT: u32 = 256;
const DESCENT_STRIDE: u32 = 64;

/// What the memo's own work is worth in inferences of native code, at some thirty instructions each.
pub struct Price(i64);

impl Price {
    const CALL: Price = Price(8);
    /// Less than it costs: nothing can be earned on the way down, and the account must last until the turn.
    const DESCENDING_CALL: Price = Price(1);

    pub fn look_up(key_cells: usize) -> Price {
        Price(8 + key_cells as i64)
    }

    pub fn answer(cells: usize) -> Price {
        Price(2 * cells as i64)
    }

    pub fn store(key_cells: usize, answer_cells: usize) -> Price {
        Price(24 + key_cells as i64 / 2 + 4 * answer_cells as i64)
    }

    /// An answer that holds terms is searched for the parts of its key.
    pub fn sharing(key_cells: usize) -> Price {
        Price(32 + 2 * key_cells as i64)
    }

    /// The hit spared nothing after all, and inner hits have earned anew.
    pub fn replay(gain: u32, spent: u64) -> Price {
        Price(16 + i64::from(gain).max(spent as i64))
    }
}

/// How a predicate has fared in its trial.
#[derive(Default)]
struct Progress {
    earned: u64,
    paid: u64,
    stake: u64,
    extensions: u32,
    /// What it had earned for each unit paid, at the last extension.
    rate: f64,
    is_lost: bool,
}

impl Progress {
    fn is_won(&self, length: u64) -> bool {
        self.earned > 2 * self.paid && self.earned - self.paid > length / 2
    }

    /// In a search, the hits that spare much come after those that spare little: so a trial goes on for as
    /// long as its rate grows, and at a pace that may win before the last extension.
    fn extend(&mut self) -> bool {
        let rate = self.earned as f64 / self.paid.max(1) as f64;
        let least = HOPELESS_RATE * f64::from(1 << self.extensions);
        (self.extensions, self.stake) = (self.extensions + 1, 2 * self.stake);
        rate > 1.1 * std::mem::replace(&mut self.rate, rate).max(least) && self.extensions <= MAX_EXTENSIONS
    }
}

#[derive(Default)]
pub struct Account {
    pub hits: u64,
    credit: i64,
    trial: Progress,
    unfinished: u32,
    wait: u64,
    next_trial: u64,
}

impl Account {
    #[inline]
    pub fn pay(&mut self, price: Price) {
        self.credit -= price.0;
        self.trial.paid += price.0 as u64;
    }

    /// Counts a call, and tells whether to look it up.
    #[inline]
    pub fn admits_call(&mut self) -> bool {
        if self.credit < 0 {
            return false;
        }
        self.pay(if self.unfinished < DESCENT { Price::CALL } else { Price::DESCENDING_CALL });
        self.unfinished = self.unfinished.wrapping_add(1);
        self.unfinished < DESCENT || self.unfinished.is_multiple_of(DESCENT_STRIDE)
    }

    /// Tells, only once, that the trial's stake is gone for next to nothing.
    #[inline]
    pub fn has_just_lost(&mut self) -> bool {
        let Progress { earned, paid, is_lost, .. } = &mut self.trial;
        self.credit < 0
            && (*earned as f64) < HOPELESS_RATE * *paid as f64
            && !std::mem::replace(is_lost, true)
    }

    #[inline]
    pub fn count_finish(&mut self) {
        self.unfinished = 0;
    }

    #[inline]
    pub fn count_hit(&mut self, gain: u32) {
        self.count_finish();
        self.hits += 1;
        self.trial.earned += u64::from(gain);
        self.credit = MAX_CREDIT.min(self.credit + i64::from(gain));
    }
}

struct Trial {
    predicates: Vec<PredId>,
    start: u64,
    length: u64,
    /// What the predicates that left it have paid beyond what they earned.
    lost: u64,
}

#[derive(Default)]
pub struct Schedule {
    trial: Option<Trial>,
    next_sample: u64,
    /// No trial starts for this many times the cost of the last.
    rest: u64,
    kept: Vec<PredId>,
    /// The latest `program_version`, and when it was first seen. A changed program starts afresh.
    version: u64,
    changed_at: u64,
}

/// The poll hook.
pub fn review(m: &mut Machine) -> Result<()> {
    if m.is_in_past() {
        return Ok(());
    }
    if m.settings.always_remember {
        wrap_everything(m);
    } else if let Some(trial) = m.state.get::<Memo>().schedule.trial.take() {
        judge(m, trial);
    } else if m.settings.memo {
        dismiss_debtors(m);
        let (now, memo) = (m.inferences(), m.state.get::<Memo>());
        if std::mem::replace(&mut memo.schedule.version, m.program_version) != m.program_version {
            memo.accounts.values_mut().for_each(|account| (account.wait, account.next_trial) = (0, 0));
            (memo.schedule.changed_at, memo.schedule.next_sample, memo.schedule.rest) = (now, 0, 0);
        }
        if now >= memo.schedule.next_sample {
            sample(m);
        }
    }
    Ok(())
}

fn account(m: &mut Machine, id: PredId) -> &mut Account {
    m.state.get::<Memo>().accounts.entry(id).or_default()
}

fn can_wrap(m: &Machine, id: PredId) -> bool {
    m.is_wrapped(id) == Some(false) && m.db.is_users(id)
}

fn wrap(m: &mut Machine, id: PredId, stake: u64) {
    let entry = m.state.get::<Memo>().accounts.entry(id);
    let (place, account) = (entry.index(), entry.or_default());
    // After a poor trial, the next is extended only if it does better.
    let rate = if account.wait > 0 && account.trial.rate < PROMISING_RATE { account.trial.rate } else { 0.0 };
    (account.credit, account.trial, account.unfinished) =
        (stake as i64, Progress { stake, rate, ..Progress::default() }, 0);
    let code = wrapper::code(m, id, place);
    m.set_wrapper(id, Some(code));
}

fn unwrap(m: &mut Machine, id: PredId) {
    // It may have been loaded anew, and tabled, in the meantime.
    if m.is_wrapped(id) == Some(true) && !m.db[id].is_tabled {
        m.set_wrapper(id, None);
    }
    let (now, account) = (m.inferences(), account(m, id));
    let factor = match account.trial.rate {
        ..HOPELESS_RATE => 8,
        PROMISING_RATE.. => 2,
        _ => 4,
    };
    account.wait = (factor * account.wait).clamp(FIRST_WAIT, MAX_WAIT);
    account.next_trial = now + account.wait;
}

fn wrap_everything(m: &mut Machine) {
    let bare: Vec<PredId> = m.db.predicates().map(|(id, _)| id).filter(|&id| can_wrap(m, id)).collect();

    bare.into_iter().for_each(|id| wrap(m, id, 0));
    m.state.get::<Memo>().accounts.values_mut().for_each(|account| account.credit = MAX_CREDIT);
    m.poll_within((m.inferences() / 64).min(24));
}

/// The predicates that show twice among the newest frames or choice points, outermost first.
fn recursing(m: &Machine) -> Vec<PredId> {
    let places: Vec<_> = m.backtrace().take(SAMPLED_ENTRIES).collect();
    let callers = places.iter().map(|place| place.predicate).collect();
    let callees = places.iter().filter_map(|place| place.callee);
    let callees = callees.filter_map(|id| m.db.resolve(m.db[id].module, m.db[id].functor)).collect();
    let choosers = m.choice_owners().take(SAMPLED_ENTRIES).filter(|&(_, is_active)| is_active);
    let choosers = choosers.filter_map(|(owner, _)| owner).collect();
    let mut found: Vec<PredId> = Vec::new();
    for seen in [callees, callers, choosers] as [Vec<PredId>; 3] {
        for (index, id) in seen.iter().enumerate().rev() {
            if !found.contains(id) && seen[..index].contains(id) {
                found.push(*id);
            }
        }
    }
    found
}

fn sample(m: &mut Machine) {
    let now = m.inferences();
    let schedule = &mut m.state.get::<Memo>().schedule;
    schedule.next_sample = now + ((now - schedule.changed_at) / 4).min(MAX_SAMPLE_GAP);
    let mut predicates = recursing(m);
    predicates.retain(|&id| can_wrap(m, id) && account(m, id).next_trial <= now);
    predicates.truncate(MAX_CANDIDATES);
    let Some(wait) = predicates.iter().map(|&id| account(m, id).wait).max() else { return };
    let length = SHORTEST_TRIAL.max(wait / TRIAL_SHARE);
    // A predicate whose calls do little runs out of credit early, which keeps its trial cheap.
    predicates.iter().for_each(|&id| wrap(m, id, LEAST_STAKE.max(length / 8)));
    m.native.is_paused = true;
    m.poll_within(length);
    m.state.get::<Memo>().schedule.trial = Some(Trial { predicates, start: now, length, lost: 0 });
}

fn judge(m: &mut Machine, mut trial: Trial) {
    let now = m.inferences();
    let (is_over, mut has_winner, mut has_promise) = (now >= trial.start + trial.length, false, false);
    for id in std::mem::take(&mut trial.predicates) {
        let account = account(m, id);
        if account.trial.is_won(trial.length) {
            (account.wait, account.credit) = (0, account.credit.max(0) + 16 * account.trial.stake as i64);
            m.state.get::<Memo>().schedule.kept.push(id);
            has_winner = true;
        } else if !is_over && account.credit >= 0 {
            trial.predicates.push(id);
        } else if account.trial.extend() {
            account.credit = account.trial.stake as i64;
            trial.predicates.push(id);
        } else {
            has_promise |= account.trial.rate >= PROMISING_RATE;
            trial.lost += account.trial.paid.saturating_sub(account.trial.earned);
            unwrap(m, id);
        }
    }
    m.native.is_stale |= has_winner;
    if has_winner {
        trial.predicates.drain(..).for_each(|id| unwrap(m, id));
    }
    if trial.predicates.is_empty() {
        m.native.is_paused = false;
        let schedule = &mut m.state.get::<Memo>().schedule;
        schedule.rest = match (has_winner, has_promise) {
            (true, _) => 0,
            (_, true) => 2 * REST_STEP,
            _ => (schedule.rest + REST_STEP).min(TRIAL_SHARE),
        };
        let cost = now - trial.start + trial.lost / INTERPRETED_PRICE;
        schedule.next_sample = schedule.next_sample.max(now + schedule.rest * cost);
        return;
    }
    trial.length *= 1 + u64::from(is_over);
    m.poll_within((trial.start + trial.length).saturating_sub(now));
    m.state.get::<Memo>().schedule.trial = Some(trial);
}

fn dismiss_debtors(m: &mut Machine) {
    let mut kept = std::mem::take(&mut m.state.get::<Memo>().schedule.kept);
    kept.retain(|&id| {
        let stays = account(m, id).credit >= 0 && m.is_wrapped(id) == Some(true);
        if !stays {
            unwrap(m, id);
            m.native.is_stale = true;
        }
        stays
    });
    m.state.get::<Memo>().schedule.kept = kept;
}
