//! How much compiling a site has earned.
//!
//! A region takes as long to compile as some twenty thousand inferences take to interpret. So a site waits
//! until its own passes have cost a good part of that: a short run is never much slower for it, and a long
//! one is soon compiled whole. All is counted in interpreted inferences rather than in time, and no site
//! depends on another, so a run on one core is repeatable and a small change to it stays small.

use super::compiler::HAS_SPARE_CORE;
use crate::machine::Machine;

const FUNCTION_COST: u64 = 7000;
const INSTRUCTION_COST: u64 = 80;
/// With a spare core, the program waits only for the drafts, and a region is this many times cheaper.
const ASIDE_DISCOUNT: u64 = 7;
/// What the interpreter's pass through a site earns, and what a miss earns for the region that had it.
const PASS_WORTH: u64 = 2;
const MISS_WORTH: u64 = 8;
/// A site is not even drafted until it has earned a region of this size.
const USUAL_INSTRUCTIONS: usize = 200;

/// The cost of compiling a function of this many instructions.
pub fn cost(instructions: usize) -> u64 {
    (FUNCTION_COST + INSTRUCTION_COST * instructions as u64)
        / if *HAS_SPARE_CORE { ASIDE_DISCOUNT } else { 1 }
}

/// The most that the region of a site may cost, once it has become hot this many times.
pub fn allowance(m: &Machine, rounds: u32) -> u64 {
    match u64::from(rounds) * u64::from(m.settings.hot) * PASS_WORTH {
        _ if m.settings.always_compile => u64::MAX,
        earned if earned < cost(USUAL_INSTRUCTIONS) => 0,
        // Its cost is known only from the draft, which is then all that the program had to wait for.
        _ if *HAS_SPARE_CORE => u64::MAX,
        earned => earned,
    }
}

/// How many misses earn a new region, in place of one that had this cost.
pub fn misses(m: &Machine, cost: u64) -> u32 {
    if m.settings.always_compile { 1 } else { (cost / MISS_WORTH) as u32 }
}
