//! The instruction set.

use std::cell::Cell as Shared;
use std::rc::Weak;

use super::{BuiltinId, Closures, Code, PredId, RoutineId, Types};
use crate::term::arithmetic::{Binary, Relation, Unary};
use crate::term::{Atom, CELL_BYTES, Cell, Functor, Heap, Record, Tag};

/// A register. A call's arguments are in the first ones.
pub type Reg = u16;

/// What an operand names.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Place {
    Reg(Reg),
    /// A cell of the current frame.
    Slot(u16),
    /// A small integer or an atom.
    Const(Cell),
    /// A register that the instruction sets.
    Fresh(Reg),
    /// An argument that nothing uses.
    Void,
    /// A slot that the instruction sets.
    FreshSlot(u16),
}

/// A [`Place`] packed so that a register is its own offset, and a constant its own value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Operand(pub Cell);

impl Operand {
    pub const NONE: Operand = Operand(Cell::NIL);

    pub fn reg(reg: Reg) -> Operand {
        Place::Reg(reg).into()
    }

    #[inline(always)]
    pub fn place(self) -> Place {
        let index = (self.0.offset() / CELL_BYTES) as u16;
        match self.0.tag() {
            Tag::Ref => Place::Reg(index),
            Tag::Attributed => Place::Slot(index),
            Tag::Int | Tag::Atom => Place::Const(self.0),
            Tag::Struct => Place::Fresh(index),
            Tag::List => Place::Void,
            Tag::Boxed | Tag::Header => Place::FreshSlot(index),
        }
    }
}

impl From<Place> for Operand {
    fn from(place: Place) -> Operand {
        let packed = |tag, index: u16| Cell::pointer(tag, usize::from(index) * CELL_BYTES);
        Operand(match place {
            Place::Reg(reg) => packed(Tag::Ref, reg),
            Place::Slot(slot) => packed(Tag::Attributed, slot),
            Place::Const(cell) => cell,
            Place::Fresh(reg) => packed(Tag::Struct, reg),
            Place::Void => packed(Tag::List, 0),
            Place::FreshSlot(slot) => packed(Tag::Boxed, slot),
        })
    }
}

impl std::fmt::Debug for Operand {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.place().fmt(out)
    }
}

/// How control arrives at a [`Site`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Role {
    /// By a call, with the arguments in `items`.
    Entry,
    /// By the return from a call.
    Return,
    /// By backtracking: it pops the choice point and restores the registers in `items`.
    Retry,
}

/// A place where control arrives from afar, and so where native code may take over.
#[derive(Debug, Default)]
pub struct Site {
    /// The address of its native code, or zero.
    pub native: Shared<usize>,
    /// How often the interpreter has passed here, or the most there is if it has native code.
    pub heat: Shared<u32>,
    /// How many more misses its native code may have before it is compiled again. While it has none, how
    /// often it has become hot.
    pub patience: Shared<u32>,
}

/// Where to go for each principal functor. Zero means backtrack, like any other target.
#[derive(Debug, Default)]
pub struct Switch {
    /// Sorted by key.
    pub cases: Vec<(Cell, u32)>,
    /// The target of a list cell, which is also among the cases if it has one.
    pub list: u32,
    pub unbound: u32,
    pub other: u32,
}

impl Switch {
    /// The key that stands for every box.
    pub const BOX: Cell = Cell::pointer(Tag::Boxed, 0);

    /// The key of a dereferenced term, unless it is unbound.
    #[inline(always)]
    pub fn key(heap: &Heap, term: Cell) -> Option<Cell> {
        if term.is_immediate() {
            Some(term)
        } else if term.is_compound() {
            Some(heap.layout(term).functor.header())
        } else {
            (!term.is_var()).then_some(Switch::BOX)
        }
    }

    #[inline(always)]
    pub fn target(&self, key: Option<Cell>) -> u32 {
        let Some(key) = key else { return self.unbound };
        let found = if self.cases.len() <= 8 {
            self.cases.iter().position(|case| case.0 == key)
        } else {
            self.cases.binary_search_by_key(&key.bits(), |case| case.0.bits()).ok()
        };
        found.map_or(self.other, |index| self.cases[index].1)
    }
}

/// What an instruction does with the operands of its [`Op`].
///
/// A test that fails goes to `target`, or backtracks if that is zero. With a target it trails every
/// binding, so that `Undo` can take it back with no choice point. A *mark* is a heap top and a trail
/// position, which `a` and `b` name.
#[derive(Debug)]
#[repr(C, u8)]
pub enum Kind {
    /// The first op of any code, through which the others find it.
    Header(Weak<Code>),
    Site(Site),
    /// `dst = a`.
    Move,
    /// `dst` is a new variable.
    NewVar,
    /// `dst` is a new compound of `items`.
    Build(Functor),
    /// `dst` is a copy of the term.
    Literal(Box<Record>),
    /// Prefixes `dst`, which is also `a`, with the module, unless it has one.
    Qualify(Atom),
    /// Tests that `a` unifies with the compound of `items`.
    Match(Functor),
    /// Tests that `a` unifies with the constant `b`.
    MatchConst,
    /// Tests that `a` and `b` unify.
    Unify,
    /// Tests that `a` is of one of these types.
    Test(Types),
    /// Tests the values of the expressions `a` and `b`.
    Compare(Relation),
    /// Tests `a` and `b` in the standard order.
    Order(Relation),
    /// `dst` is the function of the expression `a`.
    Unary(Unary),
    /// `dst` is the function of the expressions `a` and `b`.
    Binary(Binary),
    /// Tests that the compound `b` has an argument number `a`, which `dst` then is.
    Argument,
    /// Tests the builtin on `items`, called from the module `a`.
    Builtin(BuiltinId),
    /// Dereferences the register `a` and goes where its key says.
    Switch(Box<Switch>),
    Jump,
    Fail,
    /// Sets a mark in the two `items`.
    Mark,
    /// Undoes what was done since the mark, and goes to `target`.
    Undo,
    /// Gives up the mark and its alternative.
    Commit,
    /// Pushes a choice point for the site `target`, as of the mark if there is one.
    Try,
    /// Runs the goals that bindings woke. Under a mark, it first pushes the choice point for `target`.
    Wake,
    /// `dst` names the newest choice point.
    Level,
    /// Drops the choice points newer than the level `a`.
    Cut,
    /// Disables the choice point `a` alone.
    SoftCut,
    /// Pushes a frame of this many slots if there is none yet, then does the `items`: slot, value, …
    Save(u16),
    /// Calls the predicate on `items`, and returns to the next op. For `call/N` it learns the closures.
    Call(PredId, Option<Box<Closures>>),
    /// Pops the frame, if any, and jumps to the predicate on `items`.
    Execute(PredId, Option<Box<Closures>>),
    /// Pops the frame, if any, and returns.
    Proceed,
    /// Lets Rust decide what comes next. Its operands mean what the routine wants.
    Routine(RoutineId),
    /// While compiling: the place of a label.
    Label(u32),
    /// While compiling: the start of a clause.
    Clause(u32),
}

/// What the interpreter has seen an instruction do, so that native code covers only that.
pub struct Seen;

impl Seen {
    /// The operand `a` was unbound.
    pub const UNBOUND: u8 = 1;
    /// The operand `a` was bound; for `Unify`, both were, and one was an immediate.
    pub const BOUND: u8 = 2;
    /// The operand `b` of `Unify` was unbound and `a` was not.
    pub const OTHER_UNBOUND: u8 = 4;
    /// The operands of `Unify` were two variables, or neither was a variable or an immediate.
    pub const GENERAL: u8 = 8;
    /// How far `Match` shifts these four for the unification of its items.
    pub const ITEM: u8 = 4;

    /// The operand of `Match` was bound to something else.
    pub const MISMATCH: u8 = 4;
    /// The key of a `Switch` had no case.
    pub const NO_CASE: u8 = 4;

    /// For arithmetic: small integers gave a small integer, or a float where nothing else can come.
    pub const SMALL: u8 = 1;
    pub const FLOATS: u8 = 2;
    pub const FLOAT_AND_SMALL: u8 = 4;
    pub const SMALL_AND_FLOAT: u8 = 8;
    /// Anything else.
    pub const WIDE: u8 = 16;
}

/// One instruction. Jumps go forward only, and count ops.
#[derive(Debug)]
#[repr(C)]
pub struct Op {
    pub kind: Kind,
    pub a: Operand,
    pub b: Operand,
    pub items: Box<[Operand]>,
    pub target: u32,
    /// Its place in its code.
    pub index: u32,
    pub dst: Reg,
    /// Whether the current frame belongs to this code when the op starts.
    pub has_frame: bool,
    /// For a site, how control arrives.
    pub role: Role,
    pub reached: Shared<bool>,
    pub seen: Shared<u8>,
    /// Whether an operand has been a bound variable, whose value had to be fetched.
    pub has_followed: Shared<bool>,
}

impl Op {
    pub const NO_DST: Reg = Reg::MAX;

    pub fn new(kind: Kind) -> Op {
        Op {
            kind,
            a: Operand::NONE,
            b: Operand::NONE,
            items: Box::default(),
            target: 0,
            index: 0,
            dst: Op::NO_DST,
            has_frame: false,
            role: Role::Entry,
            reached: false.into(),
            seen: 0.into(),
            has_followed: false.into(),
        }
    }

    /// A site where the first `registers` are live.
    pub fn site(role: Role, registers: usize) -> Op {
        Op { role, ..Op::new(Kind::Site(Site::default())) }.using(registers)
    }

    pub fn on(self, a: Operand, b: Operand) -> Op {
        Op { a, b, ..self }
    }

    pub fn with(self, items: impl Into<Box<[Operand]>>) -> Op {
        Op { items: items.into(), ..self }
    }

    /// The same op with the first `registers` as its items.
    pub fn using(self, registers: usize) -> Op {
        Op { items: (0..registers as Reg).map(Operand::reg).collect(), ..self }
    }

    pub fn setting(self, dst: Reg) -> Op {
        Op { dst, ..self }
    }

    pub fn to(self, target: u32) -> Op {
        Op { target, ..self }
    }

    #[inline(always)]
    pub fn note(&self, seen: u8) {
        self.seen.set(self.seen.get() | seen);
    }

    #[inline(always)]
    pub fn as_site(&self) -> Option<&Site> {
        if let Kind::Site(site) = &self.kind { Some(site) } else { None }
    }

    /// Whether control may go on to the next op.
    pub fn falls_through(&self) -> bool {
        use Kind::*;
        !matches!(self.kind, Switch(_) | Jump | Fail | Undo | Execute(..) | Proceed)
    }

    /// Whether all it does is set registers.
    pub fn only_defines(&self) -> bool {
        matches!(self.kind, Kind::Move | Kind::NewVar | Kind::Build(_) | Kind::Literal(_) | Kind::Level)
    }

    /// Where else control may go.
    pub fn targets(&self) -> impl Iterator<Item = u32> {
        let switch = if let Kind::Switch(switch) = &self.kind { Some(switch) } else { None };
        let arms = switch
            .into_iter()
            .flat_map(|it| it.cases.iter().map(|case| case.1).chain([it.unbound, it.other]));
        arms.chain([self.target]).filter(|&target| target != 0)
    }

    pub(super) fn retarget(&mut self, change: impl Fn(u32) -> u32) {
        let change = |target: &mut u32| *target = if *target == 0 { 0 } else { change(*target) };
        change(&mut self.target);
        if let Kind::Switch(switch) = &mut self.kind {
            switch
                .cases
                .iter_mut()
                .map(|case| &mut case.1)
                .chain([&mut switch.list, &mut switch.unbound, &mut switch.other])
                .for_each(change);
        }
    }
}
