//! Looking at terms with no binding: switches, type tests and the standard order.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::classify::{Covered, Guess};
use super::path::{Known, Path, Term};
use super::region::Region;
use super::stack::register_of;
use super::terms::tag_of;
use crate::compile::{Seen, Switch, Types};
use crate::machine::{Address, native};
use crate::term::arithmetic::Relation;
use crate::term::{BoxKind, Cell, Functor, Tag};

impl Region<'_> {
    fn go_or_backtrack(&mut self, distance: u32) {
        if distance == 0 { self.backtrack() } else { self.go(distance) }
    }

    pub fn switch(&mut self, switch: &Switch) {
        let (op, term) = (self.op, self.read(self.op.a));
        let is_taken = |distance: u32| Address::after(op, distance).op().reached.get();
        let (taken, untaken): (Vec<(Cell, u32)>, Vec<_>) =
            switch.cases.iter().partition(|case| is_taken(case.1));
        let has_seen = |cases: u8| op.seen.get() & cases != 0;
        let guess = match taken[..] {
            _ if !has_seen(Seen::BOUND) => Guess::None,
            _ if taken.iter().any(|case| case.0 == Functor::LIST.header()) => Guess::Tag(Tag::List),
            _ if taken.iter().any(|case| case.0.tag() == Tag::Header) => Guess::Tag(Tag::Struct),
            [(only, _)] if only.is_immediate() => Guess::Const(only),
            _ => Guess::None,
        };
        let takes_in = |key: Cell| match key.tag() {
            Tag::Header => guess == Guess::Tag(tag_of(Functor::from_header(key))),
            _ => guess == Guess::Const(key),
        };
        let other =
            has_seen(Seen::NO_CASE) || has_seen(Seen::BOUND) && !taken.iter().all(|case| takes_in(case.0));
        let cases = self.classify(term, guess, Covered { unbound: has_seen(Seen::UNBOUND), other });
        if let Some(var) = self.enter_case(cases.unbound) {
            self.set_reg(register_of(op.a), var);
            self.go_or_backtrack(switch.unbound);
        }
        for (case, is_guessed) in [(cases.guessed, true), (cases.other, false)] {
            let Some(term) = self.enter_case(case) else { continue };
            self.set_reg(register_of(op.a), term);
            let key = match (term, term.known()) {
                (Term::Const(constant), _) => constant,
                (_, Known::Compound(functor)) => functor.header(),
                (_, Known::Float) => Switch::BOX,
                _ => {
                    let is_possible = |case: &&(Cell, u32)| is_guessed == takes_in(case.0);
                    // Where nothing else has been seen to come, the other keys need not be told apart.
                    let is_exact = has_seen(Seen::NO_CASE);
                    let rare = untaken.iter().filter(|_| is_exact);
                    let arms: Vec<_> = taken.iter().chain(rare).filter(is_possible).copied().collect();
                    self.switch_on_key(term, arms, is_guessed, is_exact.then_some(switch.other));
                    continue;
                }
            };
            self.go_or_backtrack(switch.target(Some(key)));
        }
    }

    fn switch_on_key(&mut self, term: Term, mut arms: Vec<(Cell, u32)>, is_struct: bool, other: Option<u32>) {
        let cell = self.cell(term);
        let mut rest = Vec::new();
        for (key, tag) in [(Functor::LIST.header(), Tag::List), (Switch::BOX, Tag::Boxed)] {
            if let Some((_, distance)) = arms.extract_if(.., |arm| arm.0 == key).next() {
                let has_tag = self.has_tag(cell, tag);
                let path = self.fork(has_tag);
                self.detour(path, |region| region.go(distance));
            }
        }
        arms.sort_unstable_by_key(|arm| arm.0.bits() as i64);
        let (constants, functors): (Vec<_>, Vec<_>) = arms.into_iter().partition(|arm| arm.0.is_immediate());
        if is_struct || !functors.is_empty() {
            let others = (!is_struct).then(|| {
                let has_tag = self.has_tag(cell, Tag::Struct);
                self.fork_unless(has_tag)
            });
            let header = self.heap_word(cell, Tag::Struct, 0);
            self.search(term, header, &functors, &mut rest);
            if let Some(others) = others {
                self.resume(others);
                self.search(term, cell, &constants, &mut rest);
            }
        } else {
            self.search(term, cell, &constants, &mut rest);
        }
        for path in rest {
            match other {
                Some(distance) => self.detour(path, |region| region.go_or_backtrack(distance)),
                None => self.miss_on(path),
            }
        }
    }

    /// Ends the current path in the arm that has this key, among sorted ones, or else in `rest`.
    fn search(&mut self, term: Term, key: Value, arms: &[(Cell, u32)], rest: &mut Vec<Path>) {
        if arms.len() > 4 {
            let (low, high) = arms.split_at(arms.len() / 2);
            let is_low = self.asm.test(IntCC::SignedLessThan, key, high[0].0.bits() as i64);
            let path = self.fork(is_low);
            self.detour(path, |region| region.search(term, key, low, rest));
            return self.search(term, key, high, rest);
        }
        for &(own, distance) in arms {
            let is_own = self.asm.test(IntCC::Equal, key, own.bits() as i64);
            let mut path = self.fork(is_own);
            let found = match term {
                Term::Cell(cell, _) if !own.is_immediate() => {
                    Term::Cell(cell, Known::Compound(Functor::from_header(own)))
                }
                _ => Term::Const(own),
            };
            path.terms.refine(term, found);
            self.detour(path, |region| region.go(distance));
        }
        rest.push(self.aside());
    }

    /// Whether bit number `index` of the mask is set.
    fn is_in(&mut self, mask: i64, index: Value) -> Value {
        let mask = self.asm.word(mask);
        let shifted = self.asm.ins().ushr(mask, index);
        self.asm.and(shifted, 1)
    }

    pub fn test_type(&mut self, types: Types) {
        let term = self.read(self.op.a);
        let is_numeric = types.meets(Types::SMALL) && !types.meets(Types::ATOM);
        let cases =
            self.classify(term, if is_numeric { Guess::Tag(Tag::Int) } else { Guess::None }, Covered::ALL);
        for (case, own) in [(cases.guessed, Types::SMALL), (cases.unbound, Types::VAR)] {
            self.enter_case(case).into_iter().for_each(|_| self.decide(types.meets(own)));
        }
        let Some(term) = self.enter_case(cases.other) else { return };
        let possible = match (term, term.known()) {
            (Term::Const(constant), _) => Types::of(&self.m.heap, constant),
            (_, Known::Int) => Types::SMALL,
            (_, Known::Float) => Types::FLOAT,
            (_, Known::Compound(_)) => Types::COMPOUND,
            _ => Types(!Types::VAR.0),
        };
        if !possible.meets(types) || !possible.meets(Types(!types.0)) {
            return self.decide(possible.meets(types));
        }
        let cell = self.cell(term);
        if types.meets(Types::NIL) != types.meets(Types::ATOM) {
            let is_nil = self.asm.test(IntCC::Equal, cell, Cell::NIL.bits() as i64);
            let nil = self.fork(is_nil);
            self.detour(nil, |region| region.decide(types.meets(Types::NIL)));
        }
        let boxes: i64 =
            BoxKind::ALL.iter().map(|&kind| i64::from(types.meets(Types::of_box(kind))) << kind as u8).sum();
        if boxes != 0 {
            let is_boxed = self.has_tag(cell, Tag::Boxed);
            let boxed = self.fork(is_boxed);
            self.detour(boxed, |region| {
                let header = region.heap_word(cell, Tag::Boxed, 0);
                let kind = region.asm.ins().ushr_imm_u(header, 4);
                let kind = region.asm.and(kind, 15);
                let holds = region.is_in(boxes, kind);
                region.require(holds);
                region.next();
            });
        }
        let tag = self.asm.and(cell, 7);
        let holds = self.is_in(i64::from(types.0) & ((1 << Tag::Boxed as u8) - 1), tag);
        self.require(holds);
        self.next();
    }

    pub fn compare_terms(&mut self, relation: Relation) {
        let mut terms = [self.read(self.op.a), self.read(self.op.b)];
        let is_identity = matches!(relation, Relation::Equal | Relation::Unequal);
        let if_same = relation.holds(Some(std::cmp::Ordering::Equal));
        if is_identity && matches!(terms[0], Term::Const(_)) {
            terms.reverse();
        }
        if let (true, [term, Term::Const(constant)]) = (is_identity, terms) {
            let cases = self.classify(term, Guess::Const(constant), Covered::ALL);
            for (case, holds) in
                [(cases.guessed, if_same), (cases.unbound, !if_same), (cases.other, !if_same)]
            {
                self.enter_case(case).into_iter().for_each(|_| self.decide(holds));
            }
            return;
        }
        let [left, right] = terms.map(|term| self.dereference(term));
        if is_identity {
            let are_one = self.asm.ins().icmp(IntCC::Equal, left, right);
            let same = self.fork(are_one);
            self.detour(same, |region| region.decide(if_same));
            // Only compounds and boxes can be identical without being one cell.
            let both = self.asm.ins().band(left, right);
            let have_parts = self.asm.and(both, 4);
            let differ = self.fork_unless(have_parts);
            self.detour(differ, |region| region.decide(!if_same));
        } else {
            let [left_is_int, right_is_int] = [left, right].map(|cell| self.has_tag(cell, Tag::Int));
            let are_ints = self.asm.both(left_is_int, right_is_int);
            let ints = self.fork(are_ints);
            self.detour(ints, |region| region.compare_integers(relation, left, right));
        }
        self.ask(native::order, &[left, right].map(|cell| Term::Cell(cell, Known::Nothing)));
        self.next();
    }
}
