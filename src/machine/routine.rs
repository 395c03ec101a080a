//! Routines: steps of hand-written code that decide in Rust where the machine goes next.

use std::rc::Rc;

use super::Machine;
use super::stack::{Entry, RESUME};
use crate::compile::{Code, Kind, Op, Operand, Role, RoutineId, assemble};
use crate::term::Result;

pub type Routine = fn(&mut Machine, &Op) -> Result<Next>;

/// An op of code that the machine keeps alive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Address(pub(crate) *const Op);

impl Address {
    /// The op `distance` after one that is running. It must be in the same code.
    #[inline(always)]
    pub fn after(op: &Op, distance: u32) -> Address {
        Address(std::ptr::from_ref(op).wrapping_add(distance as usize))
    }

    /// The op at this place in the same code.
    #[inline(always)]
    pub fn sibling(op: &Op, index: u32) -> Address {
        Address(std::ptr::from_ref(op).wrapping_sub(op.index as usize).wrapping_add(index as usize))
    }

    #[inline(always)]
    pub(super) fn before(op: &Op) -> Address {
        Address(std::ptr::from_ref(op).wrapping_sub(1))
    }

    #[inline(always)]
    pub(crate) fn op<'a>(self) -> &'a Op {
        // SAFETY: addresses are made from running or linked code, which outlives them.
        unsafe { &*self.0 }
    }
}

/// Where to go after a routine.
pub enum Next {
    /// To the next op.
    Continue,
    Jump(Address),
    Fail,
    /// Back to the Rust code that asked for a solution.
    Stop(bool),
}

impl From<bool> for Next {
    fn from(succeeded: bool) -> Next {
        if succeeded { Next::Continue } else { Next::Fail }
    }
}

pub(super) fn routine_op(table: &mut Vec<Routine>, routine: Routine) -> Op {
    let known = table.iter().position(|&other| std::ptr::fn_addr_eq(other, routine));
    let id = known.unwrap_or_else(|| {
        table.push(routine);
        table.len() - 1
    });
    Op::new(Kind::Routine(RoutineId(id as u16)))
}

/// The code that an op is part of.
pub(crate) fn code_of(op: &Op) -> Rc<Code> {
    let header = Address::sibling(op, 0).op();
    let Kind::Header(code) = &header.kind else { unreachable!("code starts with its header") };
    code.upgrade().expect("code that is running")
}

impl Machine {
    /// An op that runs the routine.
    pub fn routine(&mut self, routine: Routine) -> Op {
        routine_op(&mut self.routines, routine)
    }

    /// The code of a predicate that the routine runs alone, with `operand` in its `a`.
    pub fn routine_code(&mut self, routine: Routine, operand: Operand, arity: usize) -> Rc<Code> {
        let jump = self.routine(routine).on(operand, Operand::NONE).using(arity);
        assemble(vec![Op::site(Role::Entry, arity), jump, Op::new(Kind::Fail)], None)
    }

    /// Pushes a choice point for the target of the running routine, a retry site.
    #[inline]
    pub fn push_alternative(&mut self, routine: &Op) {
        self.push_choice(Address::after(routine, routine.target).op(), self.heap.mark());
    }

    #[inline(always)]
    pub(super) fn backtrack(&self) -> Address {
        Address(Entry(self.choice).op(RESUME))
    }

    /// Runs a routine. Gives where to go, or the end of the query.
    #[inline]
    pub(crate) fn run_routine(
        &mut self,
        id: RoutineId,
        op: &Op,
    ) -> Result<std::ops::ControlFlow<bool, Address>> {
        Ok(std::ops::ControlFlow::Continue(match self.routines[usize::from(id.0)](self, op)? {
            Next::Continue => Address::after(op, 1),
            Next::Jump(address) => address,
            Next::Fail => self.backtrack(),
            Next::Stop(succeeded) => return Ok(std::ops::ControlFlow::Break(succeeded)),
        }))
    }
}
