//! Building, matching and unifying terms.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::classify::{Covered, Guess};
use super::path::{Known, Path, Term};
use super::region::Region;
use crate::compile::{Operand, Place, Seen};
use crate::machine::native::{self, Field};
use crate::term::{Atom, BoxKind, CELL_BYTES, Cell, Functor, HEAP_MARGIN, Record, Tag, atom};

/// A record of at most this many cells is written in line.
const MAX_INLINED_RECORD: usize = 24;

pub fn tag_of(functor: Functor) -> Tag {
    if functor == Functor::LIST { Tag::List } else { Tag::Struct }
}

impl Region<'_> {
    /// A word of the heap, counted from where a cell with this tag refers.
    pub fn heap_word(&mut self, cell: Value, tag: Tag, index: usize) -> Value {
        let heap = self.field(Field::Heap);
        let address = self.asm.ins().iadd(heap, cell);
        self.asm.load(address, (index * CELL_BYTES) as i64 - tag as i64)
    }

    fn set_heap_words(&mut self, offset: Value, words: &[Value]) {
        let heap = self.field(Field::Heap);
        let address = self.asm.ins().iadd(heap, offset);
        (0..).step_by(CELL_BYTES).zip(words).for_each(|(place, &word)| self.asm.store(address, place, word));
    }

    /// Makes sure that this many cells fit on the heap.
    pub fn pay_for(&mut self, cells: usize) {
        let bytes = cells * CELL_BYTES;
        self.path.heap_credit = self.path.heap_credit.checked_sub(bytes).unwrap_or_else(|| {
            let (limit, top) = (self.asm.address(self.m.heap_limit_address()), self.path.top);
            let limit = self.asm.load(limit, 0);
            let fits = self.asm.ins().icmp(IntCC::UnsignedLessThanOrEqual, top, limit);
            self.guard(fits);
            // The other half is for floats, which may be boxed more than once.
            HEAP_MARGIN / 2 - bytes
        });
    }

    /// Puts words on the heap, and gives the offset of the first.
    fn push_words(&mut self, words: &[Value]) -> Value {
        let start = self.path.top;
        self.set_heap_words(start, words);
        self.path.top = self.asm.add(start, (words.len() * CELL_BYTES) as i64);
        start
    }

    pub fn box_float(&mut self, float: Value) -> Value {
        let header = self.cell(Term::Const(BoxKind::Float.header(CELL_BYTES)));
        let start = self.push_words(&[header, float]);
        self.asm.add(start, Tag::Boxed as i64)
    }

    pub fn new_variable(&mut self) {
        self.pay_for(1);
        let var = self.push_words(&[self.path.top]);
        self.define(Term::Cell(var, Known::New));
    }

    /// Builds the compound of the op's items, and binds `var` to it.
    pub fn build(&mut self, functor: Functor, var: Option<Term>) -> Term {
        self.build_from(functor, &self.op.items, var)
    }

    fn build_from(&mut self, functor: Functor, items: &[Operand], var: Option<Term>) -> Term {
        let mut words = Vec::new();
        self.pay_for(1 + items.len());
        // Floats go first, since their boxes take heap too. An item may also name a variable of this term.
        for &item in items.iter().filter(|item| !item.0.is_compound()) {
            if let Some(float @ Term::Float(_)) = self.peek(item) {
                self.cell(float);
            }
        }
        words.extend((functor != Functor::LIST).then(|| self.cell(Term::Const(functor.header()))));
        let mut made = Vec::new();
        for &item in items {
            let word = if item.0.is_compound() {
                self.asm.add(self.path.top, (words.len() * CELL_BYTES) as i64)
            } else {
                let term = self.read(item);
                self.cell(term)
            };
            if let Place::Fresh(reg) = item.place() {
                self.set_reg(reg, Term::Cell(word, Known::New));
                made.push((reg, word));
            }
            words.push(word);
        }
        let start = self.push_words(&words);
        let term = Term::Cell(self.asm.add(start, tag_of(functor) as i64), Known::Compound(functor));
        var.into_iter().for_each(|var| self.bind(var, term));
        made.into_iter().for_each(|(reg, word)| self.set_reg(reg, Term::Cell(word, Known::New)));
        term
    }

    fn peek(&self, operand: Operand) -> Option<Term> {
        let Place::Reg(reg) = operand.place() else { return None };
        self.path.terms.get(super::path::Home::Reg(reg))
    }

    pub fn literal(&mut self, record: &Record) {
        let cells = record.cells();
        match *cells {
            [root, header, bits]
                if root.tag() == Tag::Boxed && header == BoxKind::Float.header(CELL_BYTES) =>
            {
                let float = self.asm.ins().f64const(f64::from_bits(bits.bits()));
                self.define_float(float);
            }
            [root, ref words @ ..] if root.tag() == Tag::Boxed && cells.len() <= MAX_INLINED_RECORD => {
                self.pay_for(words.len());
                let words: Vec<Value> = words.iter().map(|word| self.asm.word(word.bits() as i64)).collect();
                let start = self.push_words(&words);
                let boxed = self.asm.add(start, Tag::Boxed as i64);
                self.define(Term::Cell(boxed, Known::Bound));
            }
            [root, ..] if root.is_compound() && cells.len() <= MAX_INLINED_RECORD && !record.has_box() => {
                self.pay_for(cells.len());
                let start = self.asm.add(self.path.top, -(CELL_BYTES as i64));
                let mut relocate = |cell: &Cell| match cell.refers_to_heap() {
                    true => self.asm.add(start, cell.bits() as i64),
                    false => self.asm.word(cell.bits() as i64),
                };
                let words: Vec<Value> = cells.iter().map(&mut relocate).collect();
                self.push_words(&words[1..]);
                let functor =
                    if root.tag() == Tag::List { Functor::LIST } else { Functor::from_header(cells[1]) };
                self.define(Term::Cell(words[0], Known::Compound(functor)));
            }
            _ => self.delegate_definition(native::literal, &[]),
        }
    }

    pub fn qualify(&mut self, module: Atom) {
        let (op, functor) = (self.op, Functor::new(atom!(":"), 2));
        let term = self.read(op.a);
        let (qualified, unbound, mut plain) = self.functor_cases(term, functor, Covered::ALL);
        self.next_on(qualified.into_iter().map(|case| case.0).collect());
        plain.extend(unbound.map(|case| case.0));
        if self.join(plain).is_some() {
            let term = self.build_from(functor, &[Operand(module.into()), op.a], None);
            self.define(term);
        }
    }

    /// Binds an unbound variable to a term that is not a younger variable.
    pub fn bind(&mut self, var: Term, term: Term) {
        let Term::Cell(offset, known) = var else { unreachable!("a variable is a cell") };
        let cell = self.cell(term);
        self.set_heap_words(offset, &[cell]);
        self.path.checkpoint = None;
        self.trail(offset, known);
        let bound = match term {
            _ if !self.may_skip_references() => Term::Cell(offset, Known::Nothing),
            Term::Float(_) => Term::Cell(cell, Known::Float),
            _ => term,
        };
        self.path.terms.refine(var, bound);
        // Two variables are known to be distinct only if both were made here.
        self.path.terms.forget_unbound(|other| known == Known::New && other == Known::New);
    }

    pub fn match_compound(&mut self, functor: Functor) {
        let (seen, term) = (self.op.seen.get(), self.read(self.op.a));
        let covered = Covered { unbound: seen & Seen::UNBOUND != 0, other: seen & Seen::MISMATCH != 0 };
        let (matched, unbound, others) = if seen & (Seen::BOUND | Seen::MISMATCH) != 0 {
            self.functor_cases(term, functor, covered)
        } else {
            (None, self.classify(term, Guess::None, covered).unbound, Vec::new())
        };
        others.into_iter().for_each(|path| self.fail_on(path));
        if let Some(var) = self.enter_case(unbound) {
            self.build(functor, Some(var));
            self.next();
        }
        if let Some(term) = self.enter_case(matched)
            && self.read_items(term, functor).is_some()
        {
            self.next();
        }
    }

    fn read_items(&mut self, term: Term, functor: Functor) -> Option<()> {
        let (op, cell, first) = (self.op, self.cell(term), usize::from(functor != Functor::LIST));
        for (index, &item) in op.items.iter().enumerate().filter(|(_, item)| item.place() != Place::Void) {
            let argument = Term::Cell(self.heap_word(cell, tag_of(functor), first + index), Known::Nothing);
            if let Place::Fresh(reg) = item.place() {
                self.set_reg(reg, argument);
            } else {
                let operands = [argument, self.read(item)];
                let unified = self.unify(operands, op.seen.get() >> Seen::ITEM);
                self.join(unified)?;
            }
        }
        Some(())
    }

    pub fn match_constant(&mut self) {
        let operands = [self.read(self.op.a), Term::Const(self.op.b.0)];
        let unified = self.unify(operands, self.op.seen.get());
        self.next_on(unified);
    }

    /// Ends the current path, and gives those on which the terms have unified.
    pub fn unify(&mut self, [left, right]: [Term; 2], seen: u8) -> Vec<Path> {
        let has_seen = |cases: u8| seen & cases != 0;
        let mut unified = Vec::new();
        let guess = |term: Term| match term {
            Term::Const(constant) if has_seen(Seen::BOUND) => Guess::Const(constant),
            _ => Guess::None,
        };
        let may_be_unbound = has_seen(Seen::UNBOUND | Seen::GENERAL);
        let lefts = self.classify(
            left,
            guess(right),
            Covered { unbound: may_be_unbound, other: has_seen(!Seen::UNBOUND & 15) },
        );
        unified.extend(lefts.guessed.map(|case| case.0));
        if let Some(var) = self.enter_case(lefts.unbound) {
            let rights =
                self.classify(right, Guess::None, Covered { unbound: has_seen(Seen::GENERAL), other: true });
            if let Some(value) = self.enter_case(rights.other) {
                self.bind(var, value);
                unified.push(self.aside());
            }
            if let Some(other) = self.enter_case(rights.unbound) {
                self.unify_variables([var, other], &mut unified);
            }
        }
        if let Some(value) = self.enter_case(lefts.other) {
            if guess(right) != Guess::None {
                self.fail();
                return unified;
            }
            let covered = Covered {
                unbound: has_seen(Seen::OTHER_UNBOUND),
                other: has_seen(Seen::BOUND | Seen::GENERAL),
            };
            let rights = self.classify(right, guess(value), covered);
            unified.extend(rights.guessed.map(|case| case.0));
            if let Some(var) = self.enter_case(rights.unbound) {
                self.bind(var, value);
                unified.push(self.aside());
            }
            match self.enter_case(rights.other) {
                Some(_) if guess(value) != Guess::None => self.fail(),
                Some(other) => self.unify_values([value, other], has_seen(Seen::GENERAL), &mut unified),
                None => {}
            }
        }
        unified
    }

    fn unify_variables(&mut self, vars: [Term; 2], unified: &mut Vec<Path>) {
        // Binding a variable to itself would do no harm, but a cell may be on the trail only once.
        let [left, right] = vars.map(|var| self.cell(var));
        let are_one = self.asm.ins().icmp(IntCC::Equal, left, right);
        unified.push(self.fork(are_one));
        let (older, younger) = (self.asm.ins().umin(left, right), self.asm.ins().umax(left, right));
        self.bind(Term::Cell(younger, Known::Unbound), Term::Cell(older, Known::Nothing));
        unified.push(self.aside());
    }

    fn unify_values(&mut self, values: [Term; 2], may_be_compounds: bool, unified: &mut Vec<Path>) {
        let [left, right] = values.map(|value| self.cell(value));
        let are_one = self.asm.ins().icmp(IntCC::Equal, left, right);
        unified.push(self.fork(are_one));
        if values.iter().any(|value| value.is_immediate()) {
            return self.fail();
        }
        let is_immediate = self.is_immediate(left);
        let differ = self.fork(is_immediate);
        self.fail_on(differ);
        if may_be_compounds {
            self.delegate_binding(native::unify, &[left, right].map(|cell| Term::Cell(cell, Known::Bound)));
            unified.push(self.aside());
        } else {
            let is_immediate = self.is_immediate(right);
            self.guard(is_immediate);
            self.fail();
        }
    }
}
