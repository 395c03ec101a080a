//! Setting aside what remains to be done after a call, to do it later and any number of times.

use std::rc::Rc;

use super::exception::HANDLER;
use super::routine::code_of;
use super::stack::{Entry, RESUME, SLOTS};
use super::{Address, Level, Machine};
use crate::compile::{Code, Kind, Op, Operand, Place, PredId};
use crate::term::Cell;

/// Frames, outermost first, without the terms that they hold.
#[derive(Clone)]
pub struct Continuation(Rc<[Frame]>);

// SAFETY: a continuation is held only by the machine that gave it, so they move between threads together.
unsafe impl Send for Continuation {}

struct Frame {
    _code: Rc<Code>,
    site: Address,
    size: usize,
    slots: Vec<(u16, Content)>,
    /// For the frame of a `catch/3`, the site of its choice point.
    recovery: Option<Address>,
}

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Term,
    /// A level to cut to. The choice points of that time are gone, so a cut keeps all that it finds.
    Level,
    /// A choice point for `*->` to disable, which is gone as well.
    Choice,
}

/// The ops that may run from this one on.
fn rest<'a>(code: &'a Code, site: &Op) -> impl Iterator<Item = &'a Op> {
    let mut furthest = site.index;
    code.ops[site.index as usize..].iter().take_while(move |op| {
        let is_reached = op.index <= furthest;
        furthest = op
            .targets()
            .chain([op.falls_through().into()])
            .fold(furthest, |far, step| far.max(op.index + step));
        is_reached
    })
}

fn frame_at(site: &Op) -> Frame {
    let code = code_of(site);
    let content = |slot: u16| {
        let mut users = rest(&code, site).filter(|op| op.a == Operand::from(Place::Slot(slot)));
        match users.next().map(|op| &op.kind) {
            Some(Kind::Cut | Kind::Routine(_)) => Content::Level,
            Some(Kind::SoftCut) => Content::Choice,
            _ => Content::Term,
        }
    };
    let size = |op: &Op| if let Kind::Save(size) = op.kind { Some(usize::from(size)) } else { None };
    Frame {
        site: Address::after(site, 0),
        size: code.ops[..site.index as usize].iter().rev().find_map(size).unwrap_or(0),
        slots: code.live_at(site).slots.iter().map(|slot| (slot, content(slot))).collect(),
        recovery: None,
        _code: code,
    }
}

impl Machine {
    /// The frames up to the innermost one of a predicate that `is_last` accepts, and the terms in them.
    /// There is none if a call from Rust comes first. The running code must have no frame.
    pub fn capture(&self, is_last: impl Fn(PredId) -> bool) -> Option<(Continuation, Vec<Cell>)> {
        let (mut frames, mut terms) = (Vec::new(), Vec::new());
        for (entry, site) in self.frames().take_while(|(_, site)| !self.kernel.contains(site)) {
            // The frames of other routines only watch over a call, which is abandoned here.
            let is_routine = |op: &Op| matches!(op.kind, Kind::Routine(_));
            if site.b != HANDLER && (is_routine(site) || is_routine(Address::after(site, 1).op())) {
                continue;
            }
            let mut frame = frame_at(site);
            let held = |&(slot, _): &(u16, Content)| entry.cell(SLOTS + usize::from(slot));
            terms.extend(frame.slots.iter().rev().filter(|slot| slot.1 == Content::Term).map(held));
            if site.b == HANDLER {
                let level = Level::from_cell(held(&frame.slots[0]));
                frame.recovery = Some(Address(self.choice_at(level).op(RESUME)));
                terms.extend(self.saved_registers(level).collect::<Vec<_>>().iter().rev());
            }
            frames.push(frame);
            if code_of(site).owner.is_some_and(&is_last) {
                frames.reverse();
                terms.reverse();
                return Some((Continuation(frames.into()), terms));
            }
        }
        None
    }

    /// Pushes the frames again, with these terms in them, and gives where to go on. The running code must
    /// have no frame.
    pub fn reinstate(&mut self, continuation: &Continuation, terms: &[Cell]) -> Address {
        let mut terms = terms.iter().copied();
        let mut next_term = || terms.next().expect("a term for each that was captured");
        for frame in continuation.0.iter() {
            if let Some(recovery) = frame.recovery.map(Address::op) {
                recovery.items.iter().for_each(|&item| self.set_register_at(item, next_term()));
                self.push_choice(recovery, self.heap.mark());
            }
            self.push_frame(frame.size);
            for &(slot, content) in &frame.slots {
                let cell = match content {
                    Content::Term => next_term(),
                    Content::Level => self.level().to_cell(),
                    Content::Choice => Level::BOTTOM.to_cell(),
                };
                Entry(self.frame).set_cell(SLOTS + usize::from(slot), cell);
            }
            self.continuation = frame.site.0;
        }
        Address(self.continuation)
    }
}
