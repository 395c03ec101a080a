//! What native code reads in the machine, and calls for whatever is not a fast path.
//!
//! A helper takes the op and up to two terms, and leaves its result in [`Field::Arguments`], where those of
//! a builtin wait too. It gives zero, [`FAILED`], or the op where the interpreter has to take over.

use std::mem::offset_of;
use std::ops::ControlFlow;

use crate::compile::{Kind, Op};
use crate::machine::{Address, Level, Machine};
use crate::term::{Cell, Heap, Number, Result};

pub type Helper = extern "C" fn(&mut Machine, &Op, Cell, Cell) -> usize;

pub const FAILED: usize = 1;
/// Added to the op that [`routine`] gives, if the interpreter has to take over there.
pub const LEAVE: usize = 1;
/// Added to it if it is a site that has native code.
pub const ENTER: usize = 2;

/// A word of the machine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    /// Where the heap's cells start.
    Heap,
    Top,
    Trail,
    TrailTop,
    Frame,
    Choice,
    Continuation,
    Fuel,
    Stack,
    StackRoom,
    Cleanup,
    Arguments,
    Registers,
    Missed,
}

impl Field {
    pub fn offset(self) -> i64 {
        let heap = offset_of!(Machine, heap);
        (match self {
            Field::Heap => heap + Heap::BASE_FIELD,
            Field::Top => heap + Heap::TOP_FIELD,
            Field::Trail => heap + Heap::TRAIL_FIELD,
            Field::TrailTop => heap + Heap::TRAIL_TOP_FIELD,
            Field::Frame => offset_of!(Machine, frame),
            Field::Choice => offset_of!(Machine, choice),
            Field::Continuation => offset_of!(Machine, continuation),
            Field::Fuel => offset_of!(Machine, fuel),
            Field::Stack => offset_of!(Machine, stack),
            Field::StackRoom => offset_of!(Machine, stack_room),
            Field::Cleanup => offset_of!(Machine, cleanup),
            Field::Arguments => offset_of!(Machine, args),
            Field::Registers => offset_of!(Machine, registers),
            Field::Missed => offset_of!(Machine, native.missed),
        }) as i64
    }
}

fn address(op: Address) -> usize {
    op.0.expose_provenance()
}

impl Machine {
    /// Where the highest top that needs no poll is.
    pub(crate) fn heap_limit_address(&self) -> *const usize {
        self.signal.heap_limit_address()
    }

    #[inline(always)]
    fn must_leave(&self) -> bool {
        self.native_is_stale() | self.heap.has_woken() | (self.heap.top() > self.signal.heap_limit())
    }

    #[inline(always)]
    fn report(&mut self, op: &Op, outcome: Result<bool>) -> usize {
        match outcome {
            Ok(holds) if self.must_leave() => {
                address(if holds { Address::after(op, 1) } else { self.on_failure(op) })
            }
            Ok(holds) => usize::from(!holds),
            Err(error) => {
                self.raised = Some(error);
                address(Address::after(op, 0))
            }
        }
    }

    #[inline(always)]
    fn report_result(&mut self, op: &Op, result: Result<Cell>) -> usize {
        let outcome = result.map(|cell| {
            self.args[0] = cell;
            self.set_reg(op.dst, cell);
            true
        });
        self.report(op, outcome)
    }
}

pub extern "C" fn unify(m: &mut Machine, op: &Op, left: Cell, right: Cell) -> usize {
    m.restore_boundary();
    match m.undoably(op, |m| m.heap.unify_distinct(left, right)) {
        // The op may have more to do, and unifying the same terms again does no harm.
        true if m.heap.has_woken() => address(Address::after(op, 0)),
        holds => usize::from(!holds),
    }
}

pub extern "C" fn order(m: &mut Machine, op: &Op, left: Cell, right: Cell) -> usize {
    let Kind::Order(relation) = op.kind else { unreachable!("another op's helper") };
    usize::from(!m.compare_terms(relation, [left, right]))
}

/// Gives the atom's cell, and never leaves.
pub extern "C" fn order_of(m: &mut Machine, _: &Op, left: Cell, right: Cell) -> usize {
    Cell::atom(m.heap.order_of(left, right)).bits() as usize
}

pub extern "C" fn ground(m: &mut Machine, _: &Op, term: Cell, _: Cell) -> usize {
    usize::from(!m.heap.is_ground(term))
}

pub extern "C" fn compare(m: &mut Machine, op: &Op, left: Cell, right: Cell) -> usize {
    let Kind::Compare(relation) = op.kind else { unreachable!("another op's helper") };
    let outcome = m.compare_values(op, relation, [left, right].map(|term| m.follow(op, term)));
    m.report(op, outcome)
}

pub extern "C" fn unary(m: &mut Machine, op: &Op, operand: Cell, _: Cell) -> usize {
    let Kind::Unary(function) = op.kind else { unreachable!("another op's helper") };
    let result = m.apply_unary(op, function, m.follow(op, operand));
    m.report_result(op, result)
}

pub extern "C" fn binary(m: &mut Machine, op: &Op, left: Cell, right: Cell) -> usize {
    let Kind::Binary(function) = op.kind else { unreachable!("another op's helper") };
    let result = m.apply_binary(op, function, [left, right].map(|term| m.follow(op, term)));
    m.report_result(op, result)
}

/// The op's function on floats, or its rounding. An error gives a result that is not finite.
pub extern "C" fn on_floats(op: &Op, x: f64, y: f64) -> f64 {
    match op.kind {
        Kind::Unary(function) if let Some(apply) = function.on_floats().or(function.rounding()) => apply(x),
        Kind::Binary(function) if let Ok(Number::Float(result)) = function.on_floats(x, y) => result,
        _ => f64::NAN,
    }
}

pub extern "C" fn literal(m: &mut Machine, op: &Op, _: Cell, _: Cell) -> usize {
    let Kind::Literal(record) = &op.kind else { unreachable!("another op's helper") };
    let term = m.heap.instantiate(record);
    m.report_result(op, Ok(term))
}

pub extern "C" fn builtin(m: &mut Machine, op: &Op, _: Cell, _: Cell) -> usize {
    let Kind::Builtin(id) = op.kind else { unreachable!("another op's helper") };
    m.restore_boundary();
    for index in 0..op.items.len() {
        m.args[index] = m.arg(index);
    }
    let outcome = m.run_inline(id, op);
    m.report(op, outcome)
}

pub extern "C" fn soft_cut(m: &mut Machine, _: &Op, level: Cell, _: Cell) -> usize {
    m.disable_choice(Level::from_cell(level));
    0
}

/// Gives the op where the routine goes on, with [`LEAVE`] or [`ENTER`] if one applies.
pub extern "C" fn routine(m: &mut Machine, op: &Op, _: Cell, _: Cell) -> usize {
    let Kind::Routine(id) = op.kind else { unreachable!("another op's helper") };
    m.restore_boundary();
    let drops = m.native.drops;
    match m.run_routine(id, op) {
        Ok(ControlFlow::Continue(next)) => {
            let leaves = m.must_leave() | (m.native.drops != drops) | !m.may_run_natively();
            address(next)
                + match next.op().as_site() {
                    Some(site) if !leaves && site.native.get() != 0 => ENTER,
                    None if !leaves => 0,
                    _ => LEAVE,
                }
        }
        Ok(ControlFlow::Break(_)) => unreachable!("only the kernel ends a query, and it is never compiled"),
        Err(error) => m.report(op, Err(error)) + LEAVE,
    }
}
