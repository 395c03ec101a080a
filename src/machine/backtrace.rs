//! Tells which clauses are running.

use super::Machine;
use super::routine::code_of;
use super::stack::{CONTINUATION, FRAME, RESUME};
use crate::compile::{Kind, Op, Origin, PredId};

/// A point in a running clause.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Place {
    pub predicate: PredId,
    /// Where the clause was read, unless it was asserted.
    pub origin: Option<Origin>,
    /// The predicate that it is calling there.
    pub callee: Option<PredId>,
}

/// Which arithmetic operation of a clause raised an error.
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    /// How many of the same kind come before it in the clause.
    pub rank: usize,
    /// Its first operand that is not ground, counted from zero.
    pub operand: usize,
}

/// The predicate that an op calls, or that a return site waits for.
fn callee(op: &Op) -> Option<PredId> {
    let call = if op.as_site().is_some() { super::Address::before(op).op() } else { op };
    if let Kind::Call(predicate, _) | Kind::Execute(predicate, _) = call.kind {
        Some(predicate)
    } else {
        None
    }
}

pub(super) fn place_of(op: &Op) -> Option<Place> {
    let code = code_of(op);
    Some(Place { predicate: code.owner?, origin: code.origin_of(op), callee: callee(op) })
}

impl Machine {
    pub(super) fn failed_operation(&self, op: &Op) -> Option<Operation> {
        let is_alike = |other: &Op| match (&other.kind, &op.kind) {
            (Kind::Unary(a), Kind::Unary(b)) => a == b,
            (Kind::Binary(a), Kind::Binary(b)) => a == b,
            (Kind::Compare(a), Kind::Compare(b)) => a == b,
            _ => false,
        };
        let code = is_alike(op).then(|| code_of(op))?;
        let earlier = code.ops[..op.index as usize].iter().filter(|other| is_alike(other));
        let rank = earlier.filter(|other| code.origin_of(other) == code.origin_of(op)).count();
        Some(Operation { rank, operand: self.heap.is_ground(self.read(&op.a)).into() })
    }

    /// The clauses that wait for a call to return, innermost first. A last call leaves no trace. Only a
    /// poll hook or a callback builtin may ask.
    pub fn backtrace(&self) -> impl Iterator<Item = Place> {
        self.frames().filter_map(|(_, op)| place_of(op))
    }

    /// The sites that wait for a call to return, innermost first. The running code must have no frame.
    pub fn return_sites<'a>(&self) -> impl Iterator<Item = &'a Op> + use<'a> {
        self.frames().map(|(_, op)| op)
    }

    /// Whether the caller cuts as soon as the running code, which must have no frame, returns.
    #[inline(always)]
    pub fn is_cut_next(&self) -> bool {
        let continuation = super::Address(self.continuation).op();
        continuation.as_site().is_some()
            && matches!(super::Address::after(continuation, 1).op().kind, Kind::Cut)
    }

    /// The predicates whose clauses left the newest choice points, each with whether a call that is still
    /// running has taken over the continuation of the one that left it.
    pub fn choice_owners(&self) -> impl Iterator<Item = (Option<PredId>, bool)> {
        let mut newer = None;
        self.choices().map(move |choice| {
            let site = choice.op(RESUME);
            // Native code saves no continuation for a site that has a frame.
            let caller = (!site.has_frame).then(|| (choice.below(FRAME), choice.word(CONTINUATION)));
            let is_taken_over =
                std::mem::replace(&mut newer, caller).is_some_and(|newer| Some(newer) == caller);
            (code_of(site).owner, is_taken_over)
        })
    }
}
