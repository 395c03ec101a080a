//! The one poll that serves the collector, the limits, interrupts and woken goals.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use super::stack::{Entry, SLOTS};
use super::{Address, Machine};
use crate::compile::{Op, Operand};
use crate::term::{Cell, Error, Fault, Result, atom, signal};

/// The most inferences between two polls.
const QUANTUM: i64 = 8192;
/// The heap's size at the first collection, and the least that it grows between two.
pub(super) const FIRST_COLLECTION: usize = 1 << 20;

/// In `b`, marks a site that never polls, because the routine after it has to finish a change of state.
pub const UNPOLLED: Operand = Operand(Cell::atom(atom!("true")));

/// Lets any thread make the machine poll.
#[derive(Default)]
#[repr(C)]
pub struct Signal {
    /// The machine polls when the heap's top is above this, so zero asks for a poll.
    heap_limit: AtomicUsize,
    is_raised: AtomicBool,
}

impl Signal {
    /// Has the poll hooks run as soon as possible. Say why in some shared state first.
    pub fn raise(&self) {
        self.is_raised.store(true, Ordering::SeqCst);
        self.heap_limit.store(0, Ordering::SeqCst);
    }

    /// Whether a long builtin should call [`Machine::attend`].
    #[inline]
    pub fn is_raised(&self) -> bool {
        self.is_raised.load(Ordering::Relaxed)
    }

    pub(super) fn request_poll(&self) {
        self.heap_limit.store(0, Ordering::Relaxed);
    }

    #[inline(always)]
    pub(super) fn heap_limit(&self) -> usize {
        self.heap_limit.load(Ordering::Relaxed)
    }

    #[cfg(feature = "jit")]
    pub(super) fn heap_limit_address(&self) -> *const usize {
        self.heap_limit.as_ptr()
    }

    fn rearm(&self, heap_limit: usize) {
        self.heap_limit.store(heap_limit, Ordering::SeqCst);
        if self.is_raised.load(Ordering::SeqCst) {
            self.request_poll();
        }
    }
}

/// What is counted between polls.
pub(super) struct Meter {
    /// The inferences there will have been when the fuel reaches zero.
    inferences: u64,
    pub collect_heap_at: usize,
    pub collect_atoms_at: usize,
    pub collect_code_at: usize,
    /// Too many atoms were an error at the last poll. Catching it has probably let go of them.
    has_refused_atoms: bool,
    pub collections: u64,
    pub collected_bytes: usize,
    pub collection_time: Duration,
}

impl Default for Meter {
    fn default() -> Meter {
        Meter {
            inferences: 0,
            collect_heap_at: FIRST_COLLECTION,
            collect_atoms_at: 2 << 20,
            collect_code_at: 256,
            has_refused_atoms: false,
            collections: 0,
            collected_bytes: 0,
            collection_time: Duration::ZERO,
        }
    }
}

impl Machine {
    pub fn signal(&self) -> &Arc<Signal> {
        &self.signal
    }

    /// The calls and retries so far, not counting inlined builtins.
    pub fn inferences(&self) -> u64 {
        self.meter.inferences.wrapping_sub(self.fuel as u64)
    }

    /// Takes back the inference of a site that only leads to another.
    #[inline(always)]
    pub fn refund_inference(&mut self) {
        self.fuel += 1;
    }

    /// How many collections there have been, how many bytes they freed, and how long they took.
    pub fn collections(&self) -> (u64, usize, Duration) {
        (self.meter.collections, self.meter.collected_bytes, self.meter.collection_time)
    }

    /// Has the next poll come after at most this many more inferences.
    pub fn poll_within(&mut self, inferences: u64) {
        self.refuel(self.fuel.min(inferences.min(QUANTUM as u64) as i64));
    }

    fn refuel(&mut self, fuel: i64) {
        self.meter.inferences = self.inferences().wrapping_add(fuel as u64);
        self.fuel = fuel;
    }

    /// The memory that counts against the stack limit.
    pub fn stacks_bytes(&self) -> usize {
        self.heap.top() + self.heap.trail_bytes() + self.stack_bytes()
    }

    /// The memory that counts against the data limit.
    pub fn data_bytes(&self) -> usize {
        let bags = self.bags[..self.open_bags].last().map_or(0, |(bag, before)| bag.bytes() + before);
        self.db.bytes + self.heap.atoms.bytes() + bags + self.extra_bytes
    }

    /// Refuses `bytes` more of clauses, atoms or results if they would pass the data limit.
    #[inline]
    pub fn ensure_data_room(&self, bytes: usize) -> Result<()> {
        if self.data_bytes().saturating_add(bytes) > self.settings.data_limit {
            Err(Error::resource("memory"))
        } else {
            Ok(())
        }
    }

    /// Runs the poll hooks, which may end the query with an error. A callback builtin that works for long
    /// without running Prolog calls this whenever [`Signal::is_raised`].
    pub fn attend(&mut self) -> Result<()> {
        self.answer_signal()?;
        (0..self.hooks.poll.len()).try_for_each(|index| self.hooks.poll[index](self))
    }

    fn answer_signal(&mut self) -> Result<()> {
        self.signal.is_raised.store(false, Ordering::SeqCst);
        (0..self.hooks.signal.len()).try_for_each(|index| self.hooks.signal[index](self))
    }

    /// Runs work that may [give way](signal::give_way), in which case the running op starts again from
    /// its beginning. So the op must bind and change nothing until it has passed the last such place.
    #[inline(always)]
    pub fn stoppably<T>(&mut self, work: impl FnOnce(&mut Machine) -> Result<T>) -> Result<T> {
        let seed = self.heap.random.get_seed();
        // SAFETY: the machine keeps its signal for as long as it lives.
        unsafe { signal::unless_raised(&raw const self.signal.is_raised, || work(self)) }.unwrap_or_else(
            || {
                self.heap.random.seed(seed);
                Err(Fault::Postponed.into())
            },
        )
    }

    /// Answers the signal that an op gave way to, and gives where to go on.
    #[cold]
    pub(super) fn attend_before(&mut self, op: &Op) -> Result<Address> {
        self.suspend(op);
        let outcome = self.answer_signal();
        self.unwritten.take_if(|_| outcome.is_err());
        let again = self.resume();
        outcome.map(|()| again).or_else(|error| self.interrupt(error, op.has_frame, op))
    }

    fn interrupt(&mut self, error: Error, has_frame: bool, op: &Op) -> Result<Address> {
        // What interrupts a call is no part of its result.
        self.heap.note_effect();
        self.throw(error, has_frame, op)
    }

    #[inline(always)]
    pub(super) fn is_poll_due(&self) -> bool {
        self.fuel < 0 || self.heap.top() > self.signal.heap_limit() || self.heap.has_woken()
    }

    /// Polls at a site, and gives where to go on.
    #[cold]
    pub(super) fn poll_at(&mut self, site: &Op) -> Result<Address> {
        if site.b == UNPOLLED {
            return Ok(Address::after(site, 1));
        }
        self.suspend(site);
        let is_due = self.fuel < 0 || self.heap.top() > self.signal.heap_limit();
        match if is_due { self.poll() } else { Ok(()) } {
            Ok(()) if self.heap.has_woken() => self.call_woken(site),
            Ok(()) => Ok(self.resume()),
            Err(error) => self.interrupt(error, false, site),
        }
    }

    fn poll(&mut self) -> Result<()> {
        self.refuel(if self.settings.always_collect { 0 } else { QUANTUM });

        let atoms_are_due = self.heap.atoms.bytes() > self.meter.collect_atoms_at;
        let frees_atoms = std::mem::take(&mut self.meter.has_refused_atoms) || atoms_are_due;
        if frees_atoms
            || self.is_heap_due()
            || self.retired.len() > self.meter.collect_code_at
            || self.stacks_bytes() > self.heap.limit
            || self.settings.always_collect
        {
            let is_stressed = self.settings.always_collect && self.meter.collections.is_multiple_of(16);
            let collect = |m: &mut Machine| {
                m.collect_garbage(frees_atoms || is_stressed);
                Ok(())
            };
            while self.stoppably(collect).is_err() {
                self.answer_signal()?;
            }
            // With almost no room left, the program would do nothing but collect.
            if self.stacks_bytes() > self.heap.limit - self.heap.limit / 16 {
                return Err(Error::resource("stack"));
            }
            if atoms_are_due && let Err(error) = self.ensure_data_room(0) {
                self.meter.has_refused_atoms = true;
                self.poll_within(0);
                return Err(error);
            }
        }
        self.rearm();
        self.heap.map_ahead(self.meter.collect_heap_at);
        self.stack.map_ahead(self.stack_bytes(), self.heap.limit);
        self.attend()
    }

    pub(super) fn rearm(&mut self) {
        self.heap.grow_to((2 * self.heap.top()).min(self.meter.collect_heap_at));
        self.signal.rearm(self.heap.room().min(self.meter.collect_heap_at));
    }

    /// Saves what is live at an op in a frame, as if it had made a call. Anything can then run or be
    /// collected, until [`Machine::resume`] or a return to the continuation goes back to the op.
    pub(super) fn suspend(&mut self, op: &Op) {
        let code = super::routine::code_of(op);
        let live: smallvec::SmallVec<Cell, 8> =
            code.live_at(op).regs.iter().map(|reg| self.reg(reg)).collect();
        let saved = self.heap.compound(atom!("$term"), &live);
        if !op.has_frame {
            self.push_frame(0);
        }
        self.continuation = op;
        self.push_frame(1);
        Entry(self.frame).set_cell(SLOTS, saved);
        self.continuation = self.kernel.resume();
    }

    pub(super) fn resume(&mut self) -> Address {
        let saved = self.heap.layout(Entry(self.frame).cell(SLOTS));
        self.pop_frame();
        let op = Address(self.continuation).op();
        if !op.has_frame {
            self.pop_frame();
        }
        for (index, reg) in super::routine::code_of(op).live_at(op).regs.iter().enumerate() {
            self.set_reg(reg, self.heap.get(saved.offset_of(index)));
        }
        Address::after(op, op.as_site().is_some().into())
    }

    /// Runs the woken goals, then the op again.
    #[cold]
    pub(super) fn wake(&mut self, op: &Op) -> Result<Address> {
        // They may fail or leave choices, so an alternative that was pending needs its choice point now.
        if op.a != Operand::NONE && self.mark_of(op).is_some() {
            let level = self.level();
            self.push_delayed_choice(op);
            self.set_register_at(op.a, Cell::NIL);
            self.set_register_at(op.b, level.to_cell());
        }
        self.suspend(op);
        self.call_woken(op)
    }

    fn call_woken(&mut self, op: &Op) -> Result<Address> {
        let goal = self.heap.take_woken();
        self.call_goal(atom!("system"), goal, &[]).or_else(|error| self.throw(error, false, op))
    }
}
