//! Frames, choice points and the trail, laid out as the interpreter lays them out.

use std::rc::Rc;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::asm::TRUSTED;
use super::path::{Home, Known, Mark, Popped, Pushed, Term};
use super::region::Region;
use crate::compile::{Operand, Place, Reg};
use crate::machine::Address;
use crate::machine::native::{self, Field};
use crate::machine::stack::{
    CONTINUATION, FRAME, HEAP_TOP, MARGIN, PREVIOUS, RESUME, SAVED, SLOTS, TRAIL_TOP,
};
use crate::term::{CELL_BYTES, Tag};

pub fn register_of(operand: Operand) -> Reg {
    match operand.place() {
        Place::Reg(reg) | Place::Fresh(reg) => reg,
        _ => unreachable!("not a register"),
    }
}

impl Region<'_> {
    /// A field of a frame or of a choice point.
    pub fn entry_word(&mut self, entry: Value, field: usize) -> Value {
        self.asm.load(entry, -((field * CELL_BYTES) as i64))
    }

    fn set_entry_word(&mut self, entry: Value, field: usize, value: Value) {
        self.asm.store(entry, -((field * CELL_BYTES) as i64), value);
        self.path.checkpoint = None;
    }

    fn entry_below(&mut self, entry: Value, field: usize) -> Value {
        let distance = self.entry_word(entry, field);
        self.asm.ins().isub(entry, distance)
    }

    fn link_entry(&mut self, entry: Value, field: usize, below: Field) {
        let below = self.field(below);
        let distance = self.asm.ins().isub(entry, below);
        self.set_entry_word(entry, field, distance);
    }

    /// The address of a new entry of this many cells.
    fn reserve(&mut self, cells: usize) -> Value {
        let (frame, choice, bytes) =
            (self.field(Field::Frame), self.field(Field::Choice), cells * CELL_BYTES);
        let newest = self.path.newest.filter(|&newest| newest == frame || newest == choice);
        let end = newest.unwrap_or_else(|| self.asm.ins().umax(frame, choice));
        let entry = self.asm.add(end, bytes as i64);
        self.path.stack_credit = self.path.stack_credit.checked_sub(bytes).unwrap_or_else(|| {
            let room = self.load_field(Field::StackRoom);
            let fits = self.asm.ins().icmp(IntCC::UnsignedLessThanOrEqual, entry, room);
            self.guard(fits);
            MARGIN
        });
        (self.path.popped, self.path.newest) = (None, Some(entry));
        entry
    }

    /// Where the running code returns to, if it has no frame.
    fn continuation(&mut self) -> Value {
        match self.returns_to() {
            Some(site) => self.asm.address(site.op()),
            None => self.field(Field::Continuation),
        }
    }

    pub fn save(&mut self, slots: usize) {
        if !self.op.has_frame {
            let (frame, continuation) = (self.reserve(SLOTS - 1 + slots), self.continuation());
            self.link_entry(frame, PREVIOUS, Field::Frame);
            self.set_entry_word(frame, RESUME, continuation);
            self.set_field(Field::Frame, frame);
        }
        for &[slot, value] in self.op.items.as_chunks().0 {
            let Place::FreshSlot(slot) = slot.place() else { unreachable!("not a slot") };
            let (term, frame) = (self.read(value), self.field(Field::Frame));
            let cell = self.cell(term);
            self.set_entry_word(frame, SLOTS + usize::from(slot), cell);
            let term = self.read(value);
            self.path.terms.set(Home::Slot(self.depth(), slot), term);
        }
        self.next();
    }

    /// Pops the frame. Gives where it returns to, unless the activation knows.
    pub fn pop_frame(&mut self) -> Option<Value> {
        let (frame, depth) = (self.field(Field::Frame), self.depth());
        let continuation = self.returns_to().is_none().then(|| self.entry_word(frame, RESUME));
        let previous = self.entry_below(frame, PREVIOUS);
        self.set_field(Field::Frame, previous);
        self.path.terms.0.retain(|entry| !matches!(entry.0, Home::Slot(own, _) if own == depth));
        self.path.popped = None;
        continuation
    }

    pub fn mark(&mut self) {
        // A box made later would be above the mark, and so be gone when the alternative needs it.
        let floats: Vec<Term> = self
            .path
            .terms
            .0
            .iter()
            .map(|entry| entry.1)
            .filter(|term| matches!(term, Term::Float(_)))
            .collect();
        self.cells(&floats);
        let (top, trail) = (self.path.top, self.field(Field::TrailTop));
        self.set_reg(register_of(self.op.items[0]), Term::Count(top, 0));
        self.set_reg(register_of(self.op.items[1]), Term::Count(trail, 3));
        self.path.mark = Some(Rc::new(Mark { terms: self.path.terms.clone(), top, trail }));
        self.path.has_trailed = false;
        self.next();
    }

    /// Forgets all that came after the mark, and the mark itself.
    pub fn return_to_mark(&mut self) {
        let mark = self.path.mark.take().expect("a mark to undo to");
        (self.path.terms, self.path.top, self.path.heap_credit) = (mark.terms.clone(), mark.top, 0);
    }

    pub fn undo(&mut self) {
        let trail = self.path.mark.as_ref().expect("a mark to undo to").trail;
        self.unbind_to(trail);
        self.return_to_mark();
        self.go(self.op.target);
    }

    fn trail_address(&mut self, position: Value) -> Value {
        let (trail, offset) = (self.load_field(Field::Trail), self.asm.ins().ishl_imm_u(position, 2));
        self.asm.ins().iadd(trail, offset)
    }

    /// Undoes bindings. It leaves assignments to the interpreter, which may undo the same bindings again.
    fn unbind_to(&mut self, kept: Value) {
        let (done, top) = (self.asm.block(), self.field(Field::TrailTop));
        let is_clean = self.asm.ins().icmp(IntCC::UnsignedLessThanOrEqual, top, kept);
        self.asm.jump_if(is_clean, done, &[]);
        let (heap, (again, position)) = (self.load_field(Field::Heap), self.asm.block_with(1));
        self.asm.jump(again, &[top]);
        self.asm.enter(again);
        let position = self.asm.add(position[0], -1);
        let entry = self.trail_address(position);
        let index = self.asm.ins().uload32(TRUSTED, entry, 0);
        self.guard(index);
        let var = self.asm.ins().ishl_imm_u(index, 3);
        let address = self.asm.ins().iadd(heap, var);
        self.asm.store(address, 0, var);
        let has_more = self.asm.ins().icmp(IntCC::UnsignedGreaterThan, position, kept);
        self.asm.jump_if(has_more, again, &[position]);
        self.asm.store(self.machine, Field::TrailTop.offset(), kept);
        self.asm.jump(done, &[]);
        self.asm.enter(done);
        self.forget_field(Field::TrailTop);
        self.path.fields.push((Field::TrailTop, kept));
        self.path.checkpoint = None;
    }

    /// Trails the binding of a variable, if something may have to undo it.
    pub fn trail(&mut self, var: Value, known: Known) {
        let push = |region: &mut Self| {
            let top = region.field(Field::TrailTop);
            let (entry, index) = (region.trail_address(top), region.asm.ins().ushr_imm_u(var, 3));
            region.asm.ins().istore32(TRUSTED, index, entry, 0);
            let top = region.asm.add(top, 1);
            region.set_field(Field::TrailTop, top);
        };
        self.path.has_trailed = true;
        if self.op.target != 0 {
            push(self);
        } else if known != Known::New {
            let choice = self.field(Field::Choice);
            let boundary = self.entry_word(choice, HEAP_TOP);
            let is_old = self.asm.ins().icmp(IntCC::UnsignedLessThan, var, boundary);
            let old = self.fork(is_old);
            let done = self.asm.current();
            self.detour(old, |region| {
                push(region);
                region.asm.jump(done, &[]);
            });
            self.forget_field(Field::TrailTop);
        }
    }

    pub fn push_choice(&mut self) {
        let retry = Address::after(self.op, self.op.target);
        let site = retry.op();
        let lasting = |item: &Operand| self.path.lasting(register_of(*item)).expect("a live register");
        let saved: Vec<Term> = site.items.iter().map(lasting).collect();
        let fits = |popped: &Rc<Popped>| popped.saved.len() >= saved.len();
        let popped = self.path.popped.take().filter(fits);
        let choice = popped.as_ref().map_or_else(|| self.reserve(SAVED - 1 + saved.len()), |old| old.address);
        let saved = self.cells(&saved);
        let (top, trail) = match self.path.mark.take() {
            Some(mark) => (mark.top, mark.trail),
            None => (self.path.top, self.field(Field::TrailTop)),
        };
        // The alternatives of one call mostly save the same things, so only the differences are written.
        let mut in_place = Vec::new();
        if let Some(old) = &popped {
            in_place.extend([(HEAP_TOP, old.top), (TRAIL_TOP, old.trail)]);
            in_place.extend((SAVED..).zip(old.saved.iter().copied()));
        } else {
            self.link_entry(choice, PREVIOUS, Field::Choice);
            self.link_entry(choice, FRAME, Field::Frame);
        }
        let mut fields = vec![(RESUME, self.asm.address(site)), (HEAP_TOP, top), (TRAIL_TOP, trail)];
        if !site.has_frame && !popped.is_some_and(|old| old.has_continuation) {
            fields.push((CONTINUATION, self.continuation()));
        }
        fields.extend((SAVED..).zip(saved));
        for (field, value) in fields.into_iter().filter(|field| !in_place.contains(field)) {
            self.set_entry_word(choice, field, value);
        }
        self.set_field(Field::Choice, choice);
        self.path.newest = Some(choice);
        self.path.choices.push(Pushed { address: choice, retry, activation: self.activation().serial });
        self.path.terms.change(|term| match term {
            Term::Cell(var, Known::New) => Term::Cell(var, Known::Unbound),
            _ => term,
        });
        self.next();
    }

    /// Goes back to the state that the newest choice point saved, and pops it.
    pub fn restore_choice(&mut self) {
        let (site, choice) = (self.op, self.field(Field::Choice));
        let trail = self.entry_word(choice, TRAIL_TOP);
        self.unbind_to(trail);
        let top = self.entry_word(choice, HEAP_TOP);
        let saved: Vec<Value> =
            (0..site.items.len()).map(|index| self.entry_word(choice, SAVED + index)).collect();
        for (&item, &cell) in site.items.iter().zip(&saved) {
            self.set_reg(register_of(item), Term::Cell(cell, Known::Nothing));
        }
        let frame = self.entry_below(choice, FRAME);
        self.set_field(Field::Frame, frame);
        if !site.has_frame && self.returns_to().is_none() {
            let continuation = self.entry_word(choice, CONTINUATION);
            self.set_field(Field::Continuation, continuation);
        }
        self.path.choices.pop();
        let known = self.path.choices.last().map(|previous| previous.address);
        let previous = known.unwrap_or_else(|| self.entry_below(choice, PREVIOUS));
        self.set_field(Field::Choice, previous);
        (self.path.top, self.path.heap_credit, self.path.newest) = (top, 0, None);
        let has_continuation = !site.has_frame;
        self.path.popped = Some(Rc::new(Popped { address: choice, top, trail, saved, has_continuation }));
    }

    pub fn level(&mut self) {
        let choice = self.field(Field::Choice);
        self.define(Term::Level(choice));
    }

    pub fn cut(&mut self) {
        let kept = match self.read(self.op.a) {
            // No cleanup handler can have come since the region took this level.
            Term::Level(choice) => choice,
            level => {
                let level = self.cell(level);
                let (offset, cleanup) =
                    (self.asm.add(level, -(Tag::Int as i64)), self.load_field(Field::Cleanup));
                let has_cleanup = self.asm.ins().icmp(IntCC::UnsignedGreaterThan, cleanup, offset);
                self.guard_against(has_cleanup);
                let (stack, newest) = (self.load_field(Field::Stack), self.field(Field::Choice));
                let choice = self.asm.ins().iadd(stack, offset);
                self.asm.ins().umin(choice, newest)
            }
        };
        self.set_field(Field::Choice, kept);
        let count = self.path.choices.iter().position(|choice| choice.address == kept).map_or(0, |at| at + 1);
        self.path.choices.truncate(count);
        self.path.popped = None;
        self.next();
    }

    pub fn soft_cut(&mut self) {
        let level = self.read(self.op.a);
        self.call_helper(native::soft_cut, &[level]);
        (self.path.choices, self.path.popped, self.path.newest) = (Vec::new(), None, None);
        self.next();
    }
}
