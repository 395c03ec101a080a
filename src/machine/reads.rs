//! Which predicates were read from the database, and which have changed, since a given moment.

use crate::compile::PredId;
use crate::term::ones;

/// Predicates share this many groups, so that a set of them is one word.
const GROUPS: usize = u64::BITS as usize;

pub struct Reads {
    clock: u64,
    read_at: [u64; GROUPS],
    changed_at: [u64; GROUPS],
}

impl Default for Reads {
    fn default() -> Reads {
        Reads { clock: 0, read_at: [0; GROUPS], changed_at: [0; GROUPS] }
    }
}

impl Reads {
    pub fn now(&self) -> u64 {
        self.clock
    }

    #[inline(always)]
    pub fn note(&mut self, predicate: PredId) {
        self.clock += 1;
        self.read_at[predicate.0 as usize % GROUPS] = self.clock;
    }

    #[inline]
    pub fn note_all(&mut self, groups: u64) {
        ones(&[groups]).for_each(|group| self.note(PredId(group as u32)));
    }

    #[inline(always)]
    pub(super) fn note_change(&mut self, predicate: PredId) {
        self.clock += 1;
        self.changed_at[predicate.0 as usize % GROUPS] = self.clock;
    }

    /// A bit for each group that was read after the moment.
    #[inline]
    pub fn since(&self, moment: u64) -> u64 {
        if moment == self.clock {
            return 0;
        }
        (0..GROUPS).map(|group| u64::from(self.read_at[group] > moment) << group).sum()
    }

    #[inline]
    pub fn any_changed_since(&self, groups: u64, moment: u64) -> bool {
        ones(&[groups]).any(|group| self.changed_at[group] > moment)
    }
}
