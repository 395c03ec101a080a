//! A compiled procedure.

use std::cell::OnceCell;
use std::rc::Rc;

use super::liveness::{Live, liveness};
use super::{Kind, Op, PredId};
use crate::term::{Atom, Bits};

/// Where a clause was read.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Origin {
    /// The file's path, pinned.
    pub file: Atom,
    pub line: u32,
    /// The byte offset of the clause in the file's text.
    pub offset: u32,
}

/// Instructions, entered at the first after the header.
#[derive(Debug)]
pub struct Code {
    pub ops: Box<[Op]>,
    /// The predicate that it runs, unless it is part of the machine or a goal of `call/1`.
    pub owner: Option<PredId>,
    /// Where each stretch of ops starts, and the clause that it comes from.
    clauses: Vec<(u32, Option<Origin>)>,
    liveness: OnceCell<Vec<Live>>,
}

impl Code {
    pub fn new(ops: Vec<Op>, owner: Option<PredId>, clauses: Vec<(u32, Option<Origin>)>) -> Rc<Code> {
        Rc::new_cyclic(|code| {
            let ops = std::iter::once(Op::new(Kind::Header(code.clone()))).chain(ops);
            let ops = ops.zip(0..).map(|(op, index)| Op { index, ..op }).collect();
            Code { ops, owner, clauses, liveness: OnceCell::new() }
        })
    }

    pub fn entry(&self) -> &Op {
        &self.ops[1]
    }

    /// The registers and slots that may be read from this op on.
    pub fn live_at(&self, op: &Op) -> &Live {
        &self.liveness.get_or_init(|| liveness(&self.ops))[op.index as usize]
    }

    /// Where the clause that this op belongs to was read.
    pub fn origin_of(&self, op: &Op) -> Option<Origin> {
        self.clauses[..self.clauses.partition_point(|clause| clause.0 < op.index)].last()?.1
    }

    pub fn mark_atoms(&self, marks: &mut Bits) {
        for op in &self.ops {
            let operands = op.items.iter().chain([&op.a, &op.b]);
            operands.filter_map(|operand| operand.0.as_atom()).for_each(|atom| marks.mark_atom(atom));
            match &op.kind {
                Kind::Build(functor) | Kind::Match(functor) => marks.mark_atom(functor.name()),
                Kind::Literal(record) => record.mark_atoms(marks),
                Kind::Switch(switch) => switch.cases.iter().for_each(|case| marks.mark_atoms(&[case.0])),
                _ => {}
            }
        }
    }
}
