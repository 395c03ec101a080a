//! What is known on one path through a region, and how paths part and meet.

use std::rc::Rc;

use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::exits::Checkpoint;
use super::region::Region;
use crate::compile::{Operand, Place, Reg};
use crate::machine::Address;
use crate::machine::native::Field;
use crate::machine::stack::SLOTS;
use crate::term::{Cell, Functor, Tag};

/// What a cell is known to be. With anything but `Nothing`, it is dereferenced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Known {
    Nothing,
    Bound,
    Int,
    Float,
    Compound(Functor),
    Unbound,
    /// Unbound, and made on this path since the newest choice point.
    New,
}

impl Known {
    pub fn is_unbound(self) -> bool {
        matches!(self, Known::Unbound | Known::New)
    }

    /// What holds of a cell that is one or the other.
    fn either(self, other: Known) -> Known {
        match (self, other) {
            _ if self.is_unbound() && other.is_unbound() => Known::Unbound,
            _ if self == other => self,
            (Known::Nothing, _) | (_, Known::Nothing) => Known::Nothing,
            _ if self.is_unbound() || other.is_unbound() => Known::Nothing,
            _ => Known::Bound,
        }
    }
}

/// The content of a register or a slot. All but `Cell` are made into cells only if something needs that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Term {
    Cell(Value, Known),
    Const(Cell),
    /// A float that has no box.
    Float(Value),
    /// The level of the choice point at this address.
    Level(Value),
    /// The integer cell for a word shifted left this far.
    Count(Value, u8),
}

impl Term {
    pub fn known(self) -> Known {
        match self {
            Term::Cell(_, known) => known,
            Term::Const(cell) if cell.tag() == Tag::Atom => Known::Bound,
            Term::Float(_) => Known::Float,
            _ => Known::Int,
        }
    }

    pub fn is_immediate(self) -> bool {
        matches!(self, Term::Const(_)) || self.known() == Known::Int
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    Reg(Reg),
    /// A slot in the frame of the activation at this depth. The frame itself is always up to date.
    Slot(usize, u16),
}

#[derive(Clone, Default)]
pub struct Terms(pub Vec<(Home, Term)>);

impl Terms {
    pub fn get(&self, home: Home) -> Option<Term> {
        self.0.iter().find(|entry| entry.0 == home).map(|entry| entry.1)
    }

    pub fn set(&mut self, home: Home, term: Term) {
        self.0.retain(|entry| entry.0 != home);
        self.0.push((home, term));
    }

    pub fn change(&mut self, change: impl Fn(Term) -> Term) {
        self.0.iter_mut().for_each(|entry| entry.1 = change(entry.1));
    }

    /// Puts a better description of a term wherever that term is.
    pub fn refine(&mut self, old: Term, new: Term) {
        self.change(|term| match (term, old) {
            (Term::Cell(value, _), Term::Cell(refined, _)) if value == refined => new,
            _ if term == old => new,
            _ => term,
        });
    }

    /// Forgets that cells are unbound, except where `stays` says that they still are.
    pub fn forget_unbound(&mut self, stays: impl Fn(Known) -> bool) {
        self.change(|term| match term {
            Term::Cell(value, known) if known.is_unbound() && !stays(known) => {
                Term::Cell(value, Known::Nothing)
            }
            _ => term,
        });
    }
}

/// The state that a pending alternative goes back to.
pub struct Mark {
    pub terms: Terms,
    pub top: Value,
    pub trail: Value,
}

/// A choice point that this path pushed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Pushed {
    pub address: Value,
    pub retry: Address,
    /// The serial number of the activation that pushed it.
    pub activation: usize,
}

/// A choice point that this path popped, whose fields are still in place.
pub struct Popped {
    pub address: Value,
    pub top: Value,
    pub trail: Value,
    pub saved: Vec<Value>,
    pub has_continuation: bool,
}

#[derive(Clone)]
pub struct Path {
    /// Where it goes on, once it is put aside.
    pub block: Block,
    pub terms: Terms,
    /// The heap's top, which the machine's own field lags behind.
    pub top: Value,
    /// Copies of the machine's fields.
    pub fields: Vec<(Field, Value)>,
    /// The newest choice points, oldest first.
    pub choices: Vec<Pushed>,
    pub popped: Option<Rc<Popped>>,
    /// The frame or the choice point that was pushed last.
    pub newest: Option<Value>,
    pub mark: Option<Rc<Mark>>,
    /// Whether anything may have been trailed since the mark.
    pub has_trailed: bool,
    /// The bytes that may be taken with no further check.
    pub heap_credit: usize,
    pub stack_credit: usize,
    /// An earlier point that the interpreter can start again from, because nothing has changed since.
    pub checkpoint: Option<Rc<Checkpoint>>,
}

impl Path {
    /// A path that knows nothing but the heap's top.
    pub fn new(block: Block, top: Value) -> Path {
        Path {
            block,
            terms: Terms::default(),
            top,
            fields: Vec::new(),
            choices: Vec::new(),
            popped: None,
            newest: None,
            mark: None,
            has_trailed: false,
            heap_credit: 0,
            stack_credit: 0,
            checkpoint: None,
        }
    }

    /// A register, as an alternative must find it: what was learnt under a mark may be undone.
    pub fn lasting(&self, reg: Reg) -> Option<Term> {
        let home = Home::Reg(reg);
        self.mark.as_ref().and_then(|mark| mark.terms.get(home)).or_else(|| self.terms.get(home))
    }

    pub fn mark_identity(&self) -> Option<*const Mark> {
        self.mark.as_ref().map(Rc::as_ptr)
    }

    /// Keeps only what the other path knows too, terms aside.
    fn meet(&mut self, other: &Path) {
        fn keep_shared<T>(own: &mut Option<Rc<T>>, other: &Option<Rc<T>>) {
            own.take_if(|own| other.as_ref().is_none_or(|other| !Rc::ptr_eq(own, other)));
        }
        self.fields.retain(|field| other.fields.contains(field));
        if self.choices != other.choices {
            self.choices.clear();
        }
        self.newest = self.newest.filter(|_| self.newest == other.newest);
        keep_shared(&mut self.popped, &other.popped);
        debug_assert_eq!(self.mark_identity(), other.mark_identity());
        keep_shared(&mut self.checkpoint, &other.checkpoint);
        self.has_trailed |= other.has_trailed;
        self.heap_credit = self.heap_credit.min(other.heap_credit);
        self.stack_credit = self.stack_credit.min(other.stack_credit);
    }
}

impl Region<'_> {
    /// The current path, to go on with later.
    pub fn aside(&mut self) -> Path {
        Path { block: self.asm.current(), ..self.path.clone() }
    }

    pub fn resume(&mut self, path: Path) {
        self.asm.enter(path.block);
        self.path = path;
    }

    /// Gives the path where the condition is not zero, and goes on where it is.
    pub fn fork(&mut self, condition: Value) -> Path {
        let block = self.asm.block();
        self.asm.jump_if(condition, block, &[]);
        Path { block, ..self.path.clone() }
    }

    /// Gives the path where the condition is zero, and goes on where it is not.
    pub fn fork_unless(&mut self, condition: Value) -> Path {
        let block = self.asm.block();
        self.asm.jump_unless(condition, block, &[]);
        Path { block, ..self.path.clone() }
    }

    /// Runs `emit` on another path, and comes back to this one.
    pub fn detour<T>(&mut self, path: Path, emit: impl FnOnce(&mut Self) -> T) -> T {
        let block = self.asm.current();
        self.asm.enter(path.block);
        let current = std::mem::replace(&mut self.path, path);
        let outcome = emit(self);
        self.resume(Path { block, ..current });
        outcome
    }

    /// Goes on where the paths meet, if there is any.
    pub fn join(&mut self, mut paths: Vec<Path>) -> Option<()> {
        if paths.len() <= 1 {
            return paths.pop().map(|only| self.resume(only));
        }
        let (block, mut joined) = (self.asm.block(), paths[0].clone());
        let mut varying = Vec::new();
        joined.terms.0.retain_mut(|(home, term)| {
            let Some(all) = paths.iter().map(|path| path.terms.get(*home)).collect::<Option<Vec<Term>>>()
            else {
                return false;
            };
            let known = all.iter().map(|other| other.known()).fold(term.known(), Known::either);
            let has_value =
                |value| all.iter().all(|other| matches!(*other, Term::Cell(own, _) if own == value));
            match (*term, *home) {
                _ if all.iter().all(|other| other == term) => {}
                (Term::Cell(value, _), _) if has_value(value) => *term = Term::Cell(value, known),
                (_, Home::Slot(..)) => return false,
                _ => {
                    *term = Term::Cell(self.asm.parameter(block), known);
                    varying.push(*home);
                }
            }
            true
        });
        let mut ends = Vec::new();
        for path in paths {
            let terms: Vec<Term> = varying.iter().filter_map(|&home| path.terms.get(home)).collect();
            self.resume(path);
            let values = self.cells(&terms);
            joined.meet(&self.path);
            ends.push((self.asm.current(), values, self.path.top));
        }
        let tops_differ = ends.iter().any(|end| end.2 != joined.top);
        if tops_differ {
            joined.top = self.asm.parameter(block);
        }
        for (end, mut values, top) in ends {
            values.extend(tops_differ.then_some(top));
            self.asm.enter(end);
            self.asm.jump(block, &values);
        }
        self.resume(Path { block, ..joined });
        Some(())
    }

    /// A field of the machine, loaded once on each path.
    pub fn field(&mut self, field: Field) -> Value {
        self.path.fields.iter().find(|entry| entry.0 == field).map(|entry| entry.1).unwrap_or_else(|| {
            let value = self.load_field(field);
            self.path.fields.push((field, value));
            value
        })
    }

    pub fn load_field(&mut self, field: Field) -> Value {
        self.asm.load(self.machine, field.offset())
    }

    pub fn set_field(&mut self, field: Field, value: Value) {
        self.asm.store(self.machine, field.offset(), value);
        self.forget_field(field);
        self.path.fields.push((field, value));
        self.path.checkpoint = None;
    }

    pub fn forget_field(&mut self, field: Field) {
        self.path.fields.retain(|entry| entry.0 != field);
    }

    pub fn set_reg(&mut self, reg: Reg, term: Term) {
        self.path.terms.set(Home::Reg(reg), term);
    }

    pub fn read(&mut self, operand: Operand) -> Term {
        match operand.place() {
            Place::Reg(reg) => self.path.terms.get(Home::Reg(reg)).expect("a live register"),
            Place::Slot(slot) => self.path.terms.get(Home::Slot(self.depth(), slot)).unwrap_or_else(|| {
                let frame = self.field(Field::Frame);
                let term = Term::Cell(self.entry_word(frame, SLOTS + usize::from(slot)), Known::Nothing);
                self.path.terms.set(Home::Slot(self.depth(), slot), term);
                term
            }),
            _ => Term::Const(operand.0),
        }
    }

    pub fn read_all(&mut self, operands: &[Operand]) -> Vec<Term> {
        operands.iter().map(|&operand| self.read(operand)).collect()
    }

    /// The term as a cell. It makes no check: a float has paid for its box in advance.
    pub fn cell(&mut self, term: Term) -> Value {
        match term {
            Term::Cell(value, _) => value,
            Term::Const(cell) => self.asm.word(cell.bits() as i64),
            Term::Float(float) => {
                let boxed = self.box_float(float);
                self.path.terms.refine(term, Term::Cell(boxed, Known::Float));
                boxed
            }
            Term::Level(choice) => {
                let stack = self.load_field(Field::Stack);
                let offset = self.asm.ins().isub(choice, stack);
                self.asm.add(offset, Tag::Int as i64)
            }
            Term::Count(word, shift) => {
                let shifted = self.asm.ins().ishl_imm_u(word, i64::from(shift));
                self.asm.add(shifted, Tag::Int as i64)
            }
        }
    }

    pub fn cells(&mut self, terms: &[Term]) -> Vec<Value> {
        terms.iter().map(|&term| self.cell(term)).collect()
    }
}
