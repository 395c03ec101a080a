//! From clauses to instructions: the one form that the interpreter and native code both run.
//!
//! [`goal`] lowers a clause's body, [`select`] chooses among clauses, [`clause`] and [`terms`] emit
//! instructions over unlimited registers, and [`frames`] moves what outlives a call into a frame.

mod clause;
mod closures;
mod code;
mod frames;
pub mod goal;
mod liveness;
mod numbers;
mod op;
pub mod pieces;
mod select;
mod terms;
mod types;

pub use closures::{Closure, Closures};
pub use code::{Code, Origin};
pub use op::{Kind, Op, Operand, Place, Reg, Role, Seen, Site, Switch};
pub use select::{Entry, Procedure, Source, compile};
pub use types::Types;

use crate::term::{Atom, Cell, Functor};

/// How many registers the machine has, which bounds the size of a clause.
pub const REGISTERS: usize = 65_000;

/// A predicate, by its place in the database.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub struct PredId(pub u32);

impl PredId {
    pub fn to_cell(self) -> Cell {
        Cell::int(self.0.into())
    }

    pub fn from_cell(cell: Cell) -> PredId {
        PredId((cell.bits() >> 3) as u32)
    }
}

/// A predicate written in Rust, by its place in the machine's table.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct BuiltinId(pub u32);

/// A step written in Rust that decides where the machine goes next, by its place in the machine's table.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct RoutineId(pub u16);

/// A determinate builtin that may run in the middle of a clause, with no call.
#[derive(Clone, Copy, Debug)]
pub struct Inline {
    pub id: BuiltinId,
    pub is_pure: bool,
    /// Whether the program may yet define a predicate that takes its place.
    pub can_be_overridden: bool,
}

/// What the compiler needs to know about the names in a clause.
pub trait Linker {
    fn predicate(&mut self, module: Atom, functor: Functor) -> PredId;

    fn inline_builtin(&mut self, module: Atom, functor: Functor) -> Option<Inline>;

    /// Whether it is a builtin that may run Prolog, and so needs a call, but that returns only once.
    fn is_callback(&self, module: Atom, functor: Functor) -> bool;

    /// Whether the module sees a definition of its own in place of the system's.
    fn is_overridden(&mut self, module: Atom, functor: Functor) -> bool;
}

/// Code from ops written by hand over registers and labels, as the compiler would emit them.
pub fn assemble(ops: Vec<Op>, owner: Option<PredId>) -> std::rc::Rc<Code> {
    Code::new(frames::place(ops).0, owner, Vec::new())
}
