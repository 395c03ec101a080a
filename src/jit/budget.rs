//! How much compiling a program has earned.
//!
//! A region takes as long to compile as some twenty thousand inferences take to interpret. So compiling
//! gets a small sum to start with, a share of the run so far, and a share of what native code has saved:
//! a short run is never much slower for it, and a long one is soon compiled whole. All is counted in
//! interpreted inferences rather than in time, so that a run on one core is repeatable.

use super::compiler::HAS_SPARE_CORE;
use crate::machine::Machine;

const START: u64 = 40_000;
/// One inference in this many goes to compiling: of all of them, and of those that native code made.
const SHARE: u64 = 12;
const NATIVE_SHARE: u64 = 3;
/// A site that has one pass in this many inferences pays back soonest, and may draw more than the others.
const DOMINANT: u64 = 128;
const FUNCTION_COST: u64 = 7000;
const INSTRUCTION_COST: u64 = 80;
/// With no spare core, a site must become hot this many times as often.
const PATIENCE_ALONE: u64 = 5;
/// With one, the program waits only for the drafts, and a region is this many times cheaper.
const ASIDE_DISCOUNT: u64 = 12;
/// Each time that this much is spent, a site must become hot once more to be compiled, up to a point.
const STEP: u64 = 500_000;
const MAX_STEPS: u64 = 5;

/// What a usual region costs. One that is larger waits until the budget holds the difference.
const OVERDRAFT: u64 = 60_000;

#[derive(Default)]
pub struct Budget {
    spent: u64,
}

/// The cost of compiling a function of this many instructions.
pub fn cost(instructions: usize, is_aside: bool) -> u64 {
    (FUNCTION_COST + INSTRUCTION_COST * instructions as u64) / if is_aside { ASIDE_DISCOUNT } else { 1 }
}

impl Budget {
    pub fn charge(&mut self, cost: u64) {
        self.spent += cost;
    }

    /// The most that a site's region may cost now. `rounds` is how many times the site has become hot.
    pub fn allowance(&self, m: &Machine, rounds: u32) -> u64 {
        let is_dominant = u64::from(rounds) * u64::from(m.settings.hot) >= m.inferences() / DOMINANT;
        let shares = m.inferences() / SHARE + m.native.inferences / NATIVE_SHARE;
        let earned = START + if is_dominant { 2 * shares } else { shares * 2 / 3 };
        let patience = if *HAS_SPARE_CORE { 1 } else { PATIENCE_ALONE };
        if m.settings.always_compile {
            u64::MAX
        } else if self.spent < earned && u64::from(rounds) / patience > (self.spent / STEP).min(MAX_STEPS) {
            earned - self.spent + OVERDRAFT
        } else {
            0
        }
    }
}
