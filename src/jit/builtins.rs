//! Calls to builtins, and the usual cases of the few that native code does itself.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::classify::{Covered, Guess};
use super::path::{Known, Path, Term};
use super::region::Region;
use crate::compile::goal::Intrinsic;
use crate::compile::{BuiltinId, Seen};
use crate::database::Definition;
use crate::machine::native;
use crate::term::{Cell, Functor, Heap, Tag, atom};

impl Region<'_> {
    pub fn builtin(&mut self, id: BuiltinId) {
        let terms = self.read_all(&self.op.items);
        const GROUND: Functor = Functor::new(atom!("ground"), 1);
        const COMPARE: Functor = Functor::new(atom!("compare"), 3);
        const FUNCTOR: Functor = Functor::new(atom!("functor"), 3);
        // A host's native may have taken the name of a builtin, but not its place in the system's module.
        let functor = self.m.builtins()[id.0 as usize].functor;
        let is_own = self
            .m
            .db
            .find(atom!("system"), functor)
            .is_some_and(|own| self.m.db[own].definition == Definition::Builtin(id));
        let others = match (functor, &terms[..]) {
            (_, &[left, right]) if id == Intrinsic::DIFFER => return self.differ([left, right]),
            (GROUND, &[term]) if is_own => return self.ground(term),
            (COMPARE, &[order, left, right]) if is_own => self.compare(order, [left, right]),
            (FUNCTOR, &[term, _, _]) if is_own => self.functor(term),
            _ => vec![self.aside()],
        };
        if self.join(others).is_some() {
            let terms = self.read_all(&self.op.items);
            self.store_arguments(&terms);
            if Intrinsic::binds_nothing(id) {
                self.delegate(native::builtin, &[], true);
            } else {
                self.delegate_binding(native::builtin, &[]);
            }
            self.next();
        }
    }

    fn ground(&mut self, term: Term) {
        let cases = self.classify(term, Guess::None, Covered::ALL);
        self.enter_case(cases.unbound).into_iter().for_each(|_| self.fail());
        let Some(term) = self.enter_case(cases.other) else { return };
        let cell = self.cell(term);
        let is_immediate = self.is_immediate(cell);
        let immediate = self.fork(is_immediate);
        self.detour(immediate, Self::next);
        self.ask(native::ground, &[term]);
        self.next();
    }

    /// Does `compare/3` for an unbound order, and gives the other paths.
    fn compare(&mut self, order: Term, terms: [Term; 2]) -> Vec<Path> {
        let [left, right] = terms.map(|term| self.dereference(term));
        let cases = self.classify(order, Guess::None, Covered::ALL);
        if let Some(var) = self.enter_case(cases.unbound) {
            let [left_is_int, right_is_int] = [left, right].map(|cell| self.has_tag(cell, Tag::Int));
            let are_ints = self.asm.both(left_is_int, right_is_int);
            let general = self.fork_unless(are_ints);
            let [less, mut name, greater] = Heap::ORDERS.map(|name| self.cell(Term::Const(name.into())));
            for (condition, other) in [(IntCC::SignedLessThan, less), (IntCC::SignedGreaterThan, greater)] {
                let holds = self.asm.ins().icmp(condition, left, right);
                name = self.asm.ins().select(holds, other, name);
            }
            self.bind(var, Term::Cell(name, Known::Bound));
            self.next();
            self.resume(general);
            let name = self
                .call_helper(native::order_of, &[left, right].map(|cell| Term::Cell(cell, Known::Nothing)));
            self.bind(var, Term::Cell(name, Known::Bound));
            self.next();
        }
        cases.other.into_iter().map(|case| case.0).collect()
    }

    /// Does `functor/3` for a compound that is not a list cell, and gives the other paths.
    fn functor(&mut self, term: Term) -> Vec<Path> {
        let cases = self.classify(term, Guess::Tag(Tag::Struct), Covered::ALL);
        if let Some(compound) = self.enter_case(cases.guessed) {
            let cell = self.cell(compound);
            let header = self.heap_word(cell, Tag::Struct, 0);
            let name = self.asm.ins().ushr_imm_u(header, 32);
            let name = self.asm.ins().ishl_imm_u(name, 3);
            let name = Term::Cell(self.asm.add(name, Tag::Atom as i64), Known::Bound);
            let arity = self.arity_in_bytes(header);
            let arity = Term::Cell(self.asm.add(arity, Tag::Int as i64), Known::Int);
            let unified = [(1, name), (2, arity)].into_iter().try_for_each(|(index, part)| {
                let wanted = self.read(self.op.items[index]);
                let unified = self.unify([wanted, part], Seen::UNBOUND | Seen::BOUND);
                self.join(unified)
            });
            unified.into_iter().for_each(|()| self.next());
        }
        [cases.unbound, cases.other].into_iter().flatten().map(|case| case.0).collect()
    }

    fn arity_in_bytes(&mut self, header: Value) -> Value {
        let arity = self.asm.and(header, (Functor::MAX_ARITY as i64) << 4);
        self.asm.ins().ushr_imm_u(arity, 1)
    }

    fn differ(&mut self, terms: [Term; 2]) {
        let [left, right] = terms.map(|term| self.dereference(term));
        let are_one = self.asm.ins().icmp(IntCC::Equal, left, right);
        let same = self.fork(are_one);
        self.fail_on(same);
        let mut others = Vec::new();
        for (_, cell) in terms.into_iter().zip([left, right]).filter(|(term, _)| !term.is_immediate()) {
            let is_immediate = self.is_immediate(cell);
            others.push(self.fork_unless(is_immediate));
        }
        self.next();
        if self.join(others).is_some() {
            self.store_arguments(&[left, right].map(|cell| Term::Cell(cell, Known::Nothing)));
            self.delegate(native::builtin, &[], true);
            self.next();
        }
    }

    /// Any compound but a list cell.
    pub fn argument(&mut self) {
        let (index, term) = (self.read(self.op.a), self.read(self.op.b));
        let Some(index) = self.expect(index, Tag::Int) else { return };
        let Some(term) = self.expect(term, Tag::Struct) else { return };
        let (index, cell) = (self.cell(index), self.cell(term));
        let header = self.heap_word(cell, Tag::Struct, 0);
        let arity = self.arity_in_bytes(header);
        let place = self.asm.add(index, -(Cell::int(1).bits() as i64));
        let is_inside = self.asm.ins().icmp(IntCC::UnsignedLessThan, place, arity);
        self.require(is_inside);
        let shifted = self.asm.ins().iadd(cell, place);
        let found = Term::Cell(self.heap_word(shifted, Tag::Struct, 1), Known::Nothing);
        self.define(found);
    }
}
