//! How much compiling a program has earned.
//!
//! A region takes as long to compile as tens of thousands of inferences take to interpret. So compiling
//! gets a small sum to start with, a share of the run so far, and what native code has already saved:
//! a short run is never much slower for it, and a long one is soon compiled whole.

use crate::machine::Machine;

pub fn knob(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

/// All in interpreted inferences.
pub struct Budget {
    spent: u64,
    k: [u64; 5],
}

impl Default for Budget {
    fn default() -> Budget {
        Budget {
            spent: 0,
            k: [
                knob("START", 100_000),
                knob("SHARE", 12),
                knob("SAVED", 50),
                knob("STEP", 500_000),
                knob("ROUNDS", 5),
            ],
        }
    }
}

impl Budget {
    pub fn charge(&mut self, instructions: usize) {
        self.spent += 7000 + 80 * instructions as u64;
    }

    /// `rounds` is how many times the site has become hot. The more is compiled, the hotter it has to be.
    pub fn allows(&self, m: &Machine, rounds: u32) -> bool {
        let earned = self.k[0] + m.inferences() / self.k[1] + m.native.inferences * self.k[2] / 100;
        m.settings.always_compile
            || self.spent < earned && u64::from(rounds) > (self.spent / self.k[3]).min(self.k[4])
    }
}
