//! The instructions that work on terms.

use super::{Address, Machine};
use crate::compile::{Op, Operand, Seen};
use crate::term::arithmetic::Relation;
use crate::term::{Atom, CELL_BYTES, Cell, Error, Functor, Mark, Result, Tag, atom};

/// Whether `step` holds for each item in turn. Most compounds have two, which need no loop.
#[inline(always)]
fn each_item(items: &[Operand], mut step: impl FnMut(&Operand) -> bool) -> bool {
    if let [first, second] = items {
        return step(first) && step(second);
    }
    for item in items {
        if !step(item) {
            return false;
        }
    }
    true
}

impl Machine {
    #[inline(always)]
    pub(super) fn build(&mut self, functor: Functor, items: &[Operand]) -> Cell {
        let (term, mut offset) = self.heap.open_compound(functor);
        each_item(
            items,
            #[inline(always)]
            |item| {
                if item.0.is_compound() {
                    let var = self.heap.init_var(offset);
                    if item.0.tag() == Tag::Struct {
                        self.set_register_at(*item, var);
                    }
                } else {
                    self.heap.set(offset, self.read_mixed(item));
                }
                offset += CELL_BYTES;
                true
            },
        );
        term
    }

    /// `Module:Term`, unless the term names a module itself.
    pub fn qualify(&mut self, module: Atom, term: Cell) -> Cell {
        match self.heap.matches::<2>(term, atom!(":")) {
            Some(_) => term,
            None => self.heap.compound(atom!(":"), &[module.into(), term]),
        }
    }

    /// Runs a step that binds, so that the op's target can undo it.
    #[inline(always)]
    pub(super) fn undoably<T>(&mut self, op: &Op, step: impl FnOnce(&mut Machine) -> T) -> T {
        let boundary = self.heap.boundary();
        self.heap.set_boundary(if op.target == 0 { boundary } else { usize::MAX });
        let outcome = step(self);
        if op.target != 0 {
            self.heap.set_boundary(boundary);
        }
        outcome
    }

    #[inline(always)]
    fn bind(&mut self, op: &Op, var: Cell, value: Cell) {
        self.heap.bind_trailing(var, value, op.target != 0);
    }

    #[inline(always)]
    pub(super) fn match_compound(&mut self, op: &Op, functor: Functor) -> bool {
        let term = self.value(op, &op.a);
        if term.is_var() {
            op.note(Seen::UNBOUND);
            let built = self.build(functor, &op.items);
            self.bind(op, term, built);
            return true;
        }
        let mut offset = match term.tag() {
            Tag::List if functor == Functor::LIST => term.offset(),
            Tag::Struct if self.heap.get(term.offset()) == functor.header() => term.offset() + CELL_BYTES,
            _ => {
                op.note(Seen::MISMATCH);
                return false;
            }
        };
        op.note(Seen::BOUND);
        each_item(
            &op.items,
            #[inline(always)]
            |item| {
                let arg = self.heap.get(offset);
                offset += CELL_BYTES;
                if item.0.tag() == Tag::Struct {
                    self.set_register_at(*item, arg);
                    return true;
                }
                item.0.tag() == Tag::List || self.unify_noting(op, arg, self.read(item), Seen::ITEM)
            },
        )
    }

    #[inline(always)]
    pub(super) fn match_constant(&mut self, op: &Op) -> bool {
        let term = self.value(op, &op.a);
        if term.is_var() {
            op.note(Seen::UNBOUND);
            self.bind(op, term, op.b.0);
            return true;
        }
        op.note(Seen::BOUND);
        term == op.b.0
    }

    #[inline(always)]
    pub(super) fn unify_operands(&mut self, op: &Op) -> bool {
        self.unify_noting(op, self.read(&op.a), self.read(&op.b), 0)
    }

    /// Unifies, and notes the case that it was, shifted left.
    #[inline(always)]
    fn unify_noting(&mut self, op: &Op, left: Cell, right: Cell, shift: u8) -> bool {
        let (left, right) = (self.follow(op, left), self.follow(op, right));
        let (var, value) = match (left.is_var(), right.is_var()) {
            (true, false) => {
                op.note(Seen::UNBOUND << shift);
                (left, right)
            }
            (false, true) => {
                op.note(Seen::OTHER_UNBOUND << shift);
                (right, left)
            }
            _ if left.is_immediate() || right.is_immediate() => {
                op.note(Seen::BOUND << shift);
                return left == right;
            }
            _ => {
                op.note(Seen::GENERAL << shift);
                return self.unify_out_of_line(op, left, right);
            }
        };
        self.bind(op, var, value);
        true
    }

    #[inline(never)]
    fn unify_out_of_line(&mut self, op: &Op, left: Cell, right: Cell) -> bool {
        self.undoably(op, |m| left == right || m.heap.unify_distinct(left, right))
    }

    #[inline(always)]
    pub(super) fn compare_terms(&mut self, relation: Relation, [left, right]: [Cell; 2]) -> bool {
        match relation {
            Relation::Equal => self.heap.identical(left, right),
            Relation::Unequal => !self.heap.identical(left, right),
            _ => relation.holds(Some(self.heap.compare(left, right))),
        }
    }

    /// The argument of a compound with this number, if it has one.
    #[inline(always)]
    pub fn argument(&mut self, [index, term]: [Cell; 2]) -> Result<Option<Cell>> {
        Ok(self.argument_offset(index, term)?.map(|offset| self.heap.get(offset)))
    }

    /// Where that argument is. Both terms are dereferenced.
    #[inline(always)]
    pub fn argument_offset(&self, index: Cell, term: Cell) -> Result<Option<usize>> {
        if index.as_int().is_none() && !self.heap.as_number(index).is_some_and(|number| number.is_integer()) {
            return Err(Error::expected("integer", index));
        }
        let compound = self.heap.as_compound(term).ok_or_else(|| Error::expected("compound", term))?;
        let place = index.as_int().and_then(|index| usize::try_from(index - 1).ok());
        Ok(place.filter(|&place| place < compound.arity()).map(|place| compound.offset_of(place)))
    }

    /// Keeps a mark in two registers, as integers: the heap's top is a multiple of the cell size.
    #[inline(always)]
    pub(super) fn set_mark(&mut self, op: &Op) {
        let mark = self.heap.mark();
        self.set_register_at(op.items[0], Cell::pointer(Tag::Int, mark.top));
        self.set_register_at(op.items[1], mark.trail.into());
    }

    /// The op's mark, unless woken goals have turned it into a choice point, whose level is then in `b`.
    #[inline(always)]
    pub(super) fn mark_of(&self, op: &Op) -> Option<Mark> {
        let (top, trail) = (self.read(&op.a), self.read(&op.b));
        (top != Cell::NIL).then(|| Mark { top: top.offset(), trail: (trail.bits() >> 3) as usize })
    }

    #[inline(always)]
    pub(super) fn push_delayed_choice(&mut self, op: &Op) {
        let mark = if op.a == Operand::NONE { Some(self.heap.mark()) } else { self.mark_of(op) };
        if let Some(mark) = mark {
            self.push_choice(Address::after(op, op.target).op(), mark);
        }
    }
}
