//! Which registers and slots hold a value that may still be read.

use super::numbers::Numbers;
use super::{Op, Place, Reg};

#[derive(Clone, Default, Debug)]
pub struct Live {
    pub regs: Numbers,
    pub slots: Numbers,
}

impl Live {
    /// Whether the op can be left out, given that this is what is live after it.
    pub(super) fn ignores(&self, op: &Op) -> bool {
        op.only_defines() && !defined(op).any(|reg| self.regs.contains(reg))
    }
}

fn defined(op: &Op) -> impl Iterator<Item = Reg> {
    let fresh = op
        .items
        .iter()
        .filter_map(|item| if let Place::Fresh(reg) = item.place() { Some(reg) } else { None });
    fresh.chain((op.dst != Op::NO_DST).then_some(op.dst))
}

/// What is live before each op. One backward pass is enough, since jumps go forward.
pub fn liveness(ops: &[Op]) -> Vec<Live> {
    let mut before = vec![Live::default(); ops.len() + 1];
    for (index, op) in ops.iter().enumerate().rev() {
        let mut live = if op.falls_through() { before[index + 1].clone() } else { Live::default() };
        // A routine sets its results before it branches. Other ops set none that their targets read.
        for target in op.targets() {
            live.regs.extend(&before[index + target as usize].regs);
            live.slots.extend(&before[index + target as usize].slots);
        }
        if !live.ignores(op) {
            live.regs.remove(op.dst);
            for operand in op.items.iter().rev().chain([&op.a, &op.b]) {
                match operand.place() {
                    Place::Reg(reg) => live.regs.insert(reg),
                    Place::Slot(slot) => live.slots.insert(slot),
                    Place::Fresh(reg) => live.regs.remove(reg),
                    Place::FreshSlot(slot) => live.slots.remove(slot),
                    Place::Const(_) | Place::Void => {}
                }
            }
        }
        before[index] = live;
    }
    before
}
