//! Running a pure goal as it would have run earlier, with the code of that time.

use std::cell::OnceCell;
use std::rc::Rc;

use super::link::{Link, UNLINKED};
use super::{Level, Machine};
use crate::compile::Code;

/// A stretch of time in which no predicate loses its code. Holding it keeps that code.
#[derive(Clone, Default)]
pub struct Era(Rc<OnceCell<Program>>);

// SAFETY: an era is held only by the machine that gave it, so they move between threads together.
unsafe impl Send for Era {}

struct Program {
    links: Vec<Link>,
    _code: Vec<Rc<Code>>,
}

#[derive(Default)]
pub(super) struct History {
    era: Era,
    present: Option<Present>,
}

/// What to come back to.
struct Present {
    era: Era,
    links: Vec<Link>,
    /// The newest choice point on leaving. An exception that passes it ends the visit.
    level: Level,
}

impl Machine {
    pub fn era(&self) -> Era {
        self.history.era.clone()
    }

    pub fn is_now(&self, era: &Era) -> bool {
        Rc::ptr_eq(&era.0, &self.history.era.0)
    }

    #[inline(always)]
    pub fn is_in_past(&self) -> bool {
        self.history.present.is_some()
    }

    /// Called before code is dropped.
    pub(super) fn end_era(&mut self) {
        if Rc::strong_count(&self.history.era.0) > 1 {
            let program = || Program {
                links: self.links.table.clone(),
                _code: self.links.all_code().cloned().collect(),
            };
            std::mem::take(&mut self.history.era).0.get_or_init(program);
        }
    }

    /// Goes back to the code of an era, until [`Machine::leave_past_from`].
    pub fn enter_past(&mut self, era: Era) {
        let mut links = era.0.get().map_or(&self.links.table, |program| &program.links).clone();
        links.resize(self.links.table.len(), UNLINKED);
        self.history.present = Some(Present {
            era: std::mem::replace(&mut self.history.era, era),
            links: std::mem::replace(&mut self.links.table, links),
            level: self.level(),
        });
        self.program_version += 1;
    }

    /// Leaves the past, if it was entered at this level or above.
    pub fn leave_past_from(&mut self, level: Level) {
        let visit = self.history.present.take_if(|present| present.level >= level);
        let Some(Present { era, mut links, .. }) = visit else { return };
        links.resize(self.links.table.len(), UNLINKED);
        (self.history.era, self.links.table) = (era, links);
        self.program_version += 1;
    }
}
