//! Frames and choice points, which share one stack.
//!
//! Each is addressed from just above its end, so a new one starts at the higher of `frame` and
//! `choice`. The constants count cells down from there.

use std::hint::select_unpredictable;

use super::Machine;
use crate::compile::{Op, Operand, Reg};
use crate::term::{CELL_BYTES, Cell, Mark, Tag};

/// In both: the distance in bytes to the previous one.
pub const PREVIOUS: usize = 1;
/// In a frame, where to return to; in a choice point, the site to retry.
pub const RESUME: usize = 2;
/// In a frame: the first slot.
pub const SLOTS: usize = 3;
/// In a choice point: the distance in bytes to its frame.
pub const FRAME: usize = 3;
pub const CONTINUATION: usize = 4;
pub const HEAP_TOP: usize = 5;
pub const TRAIL_TOP: usize = 6;
/// In a choice point: the first saved register.
pub const SAVED: usize = 7;

/// Bytes always free above `stack_room`, which native code may fill between two checks.
pub const MARGIN: usize = 8 << 10;
pub(super) const FIRST_CELLS: usize = 4 << 10;

/// A choice point, by its offset in the stack. Newer ones are greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
#[repr(transparent)]
pub struct Level(pub(super) usize);

impl Level {
    pub const BOTTOM: Level = Level(0);

    /// The level as a small integer.
    #[inline(always)]
    pub fn to_cell(self) -> Cell {
        Cell::pointer(Tag::Int, self.0)
    }

    #[inline(always)]
    pub fn from_cell(cell: Cell) -> Level {
        Level(cell.offset())
    }
}

/// A frame or a choice point. It is valid until the stack moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Entry(pub *mut Cell);

impl Entry {
    #[inline(always)]
    pub fn at(self, field: usize) -> *mut Cell {
        self.0.wrapping_sub(field)
    }

    #[inline(always)]
    pub fn cell(self, field: usize) -> Cell {
        // SAFETY: an entry is on the stack, and its fields were written when it was pushed.
        unsafe { self.at(field).read() }
    }

    #[inline(always)]
    pub fn set_cell(self, field: usize, cell: Cell) {
        // SAFETY: an entry is on the stack, which has room for all its fields.
        unsafe { self.at(field).write(cell) }
    }

    #[inline(always)]
    pub fn word(self, field: usize) -> usize {
        self.cell(field).bits() as usize
    }

    #[inline(always)]
    pub fn set_word(self, field: usize, word: usize) {
        self.set_cell(field, Cell::from_bits(word as u64));
    }

    #[inline(always)]
    pub fn below(self, field: usize) -> Entry {
        Entry(self.0.wrapping_byte_sub(self.word(field)))
    }

    #[inline(always)]
    pub fn op<'a>(self, field: usize) -> &'a Op {
        // SAFETY: the field holds the address of an op, whose code lives as long as the stack refers to it.
        unsafe { &*std::ptr::with_exposed_provenance(self.word(field)) }
    }

    #[inline(always)]
    pub fn set_op(self, field: usize, op: *const Op) {
        self.set_word(field, op.expose_provenance());
    }

    #[inline(always)]
    pub fn mark(self) -> Mark {
        Mark { top: self.word(HEAP_TOP), trail: self.word(TRAIL_TOP) }
    }

    #[inline(always)]
    pub fn set_mark(self, mark: Mark) {
        self.set_word(HEAP_TOP, mark.top);
        self.set_word(TRAIL_TOP, mark.trail);
    }

    /// For a choice point: its frame, and the op where that frame's code goes on.
    pub fn environment<'a>(self) -> (Entry, &'a Op) {
        let site = self.op(RESUME);
        (self.below(FRAME), if site.has_frame { site } else { self.op(CONTINUATION) })
    }
}

impl Machine {
    /// Pushes the frame and the choice point that lie under all others. Each is its own previous.
    pub(super) fn start_stack(&mut self) {
        self.resize_stack(FIRST_CELLS * CELL_BYTES - MARGIN);
        self.continuation = self.kernel.bottom();
        self.push_frame(0);
        Entry(self.frame).set_word(PREVIOUS, 0);
        self.push_choice(self.kernel.dead_end(), self.heap.mark());
        Entry(self.choice).set_word(PREVIOUS, 0);
    }

    pub(super) fn offset_of(&self, entry: Entry) -> usize {
        entry.0.addr() - self.stack.base().addr()
    }

    /// The bytes in use.
    pub fn stack_bytes(&self) -> usize {
        self.offset_of(Entry(self.frame.max(self.choice)))
    }

    #[inline(always)]
    pub fn level(&self) -> Level {
        Level(self.offset_of(Entry(self.choice)))
    }

    /// Whether a choice point was left since the current frame was pushed.
    pub fn has_choice_above_frame(&self) -> bool {
        self.choice > self.frame
    }

    #[inline(always)]
    pub(super) fn choice_at(&self, level: Level) -> Entry {
        Entry(self.stack.base().wrapping_byte_add(level.0))
    }

    /// The choice points, newest first.
    pub(super) fn choices(&self) -> impl Iterator<Item = Entry> + use<> {
        let previous = |choice: &Entry| Some(choice.below(PREVIOUS)).filter(|previous| previous != choice);
        std::iter::successors(Some(Entry(self.choice)), previous)
    }

    /// The frames, newest first, each with the op where its code goes on. The running code must have none.
    pub(super) fn frames<'a>(&self) -> impl Iterator<Item = (Entry, &'a Op)> + use<'a> {
        // SAFETY: the continuation is an op of live code whenever the running code has no frame.
        frames_from((Entry(self.frame), unsafe { &*self.continuation }))
    }

    pub(super) fn resize_stack(&mut self, room: usize) {
        let (frame, choice) = (self.offset_of(Entry(self.frame)), self.offset_of(Entry(self.choice)));
        self.stack.resize((room + MARGIN).div_ceil(CELL_BYTES));
        let at = |offset| self.stack.base().wrapping_byte_add(offset);
        (self.frame, self.choice, self.stack_room) = (at(frame), at(choice), at(room));
    }

    #[cold]
    pub(super) fn grow_stack(&mut self, cells: usize) {
        let needed = self.stack_bytes() + cells * CELL_BYTES;
        self.resize_stack((2 * needed).min(self.heap.limit).max(needed + needed / 8));
        self.signal.request_poll();
    }

    #[inline(always)]
    fn reserve(&mut self, cells: usize) -> Entry {
        if self.frame.max(self.choice).wrapping_add(cells) > self.stack_room {
            self.grow_stack(cells);
        }
        Entry(self.frame.max(self.choice).wrapping_add(cells))
    }

    #[inline(always)]
    pub(super) fn push_frame(&mut self, slots: usize) {
        let frame = self.reserve(SLOTS - 1 + slots);
        frame.set_word(PREVIOUS, frame.0.addr() - self.frame.addr());
        frame.set_op(RESUME, self.continuation);
        self.frame = frame.0;
    }

    #[inline(always)]
    pub(super) fn pop_frame(&mut self) {
        let frame = Entry(self.frame);
        self.continuation = frame.op(RESUME);
        self.frame = frame.below(PREVIOUS).0;
    }

    #[inline(always)]
    pub fn push_choice(&mut self, site: &Op, mark: Mark) {
        let choice = self.open_choice(site, site.items.len(), mark);
        for (index, item) in site.items.iter().enumerate() {
            // SAFETY: a retry site's items are registers that were set on the way here.
            choice.set_cell(SAVED + index, unsafe { self.register_at(*item).read() });
        }
    }

    /// Pushes a choice point whose `saved` registers, one for each of the site's items, the caller sets.
    #[inline(always)]
    pub(super) fn open_choice(&mut self, site: &Op, saved: usize, mark: Mark) -> Entry {
        debug_assert_eq!(saved, site.items.len());
        let choice = self.reserve(SAVED - 1 + saved);
        choice.set_word(PREVIOUS, choice.0.addr() - self.choice.addr());
        choice.set_op(RESUME, site);
        choice.set_word(FRAME, choice.0.addr() - self.frame.addr());
        choice.set_op(CONTINUATION, self.continuation);
        choice.set_mark(mark);
        self.choice = choice.0;
        self.heap.set_boundary(mark.top);
        choice
    }

    /// Goes back to the state that the newest choice point saved, and pops it.
    #[inline(always)]
    pub(super) fn restore_choice(&mut self, site: &Op) {
        let choice = Entry(self.choice);
        self.heap.undo_to(choice.mark());
        for (index, item) in site.items.iter().enumerate() {
            self.set_register_at(*item, choice.cell(SAVED + index));
        }
        self.leave_choice();
    }

    /// Pops the newest choice point, and goes back to its frame and its continuation.
    #[inline(always)]
    pub(super) fn leave_choice(&mut self) {
        let choice = Entry(self.choice);
        self.frame = choice.below(FRAME).0;
        self.continuation = std::ptr::with_exposed_provenance(choice.word(CONTINUATION));
        self.drop_choices_above(choice.below(PREVIOUS));
    }

    #[inline(always)]
    pub(super) fn drop_choices_above(&mut self, kept: Entry) {
        self.choice = kept.0;
        self.heap.set_boundary(kept.word(HEAP_TOP));
    }

    /// Native code reads the boundary from the newest choice point, and lets the heap's own copy lag.
    #[inline(always)]
    pub(super) fn restore_boundary(&mut self) {
        self.drop_choices_above(Entry(self.choice));
    }

    /// The heap's top when a choice point was pushed.
    pub fn saved_top(&self, level: Level) -> usize {
        self.choice_at(level).word(HEAP_TOP)
    }

    /// The registers that a choice point saved.
    pub fn saved_registers(&self, level: Level) -> impl Iterator<Item = Cell> + use<> {
        let choice = self.choice_at(level);
        (0..choice.op(RESUME).items.len()).map(move |index| choice.cell(SAVED + index))
    }

    /// Pushes a frame that holds the newest level, and has the next call return to the site.
    #[inline]
    pub fn push_return(&mut self, site: &Op) {
        self.push_frame(1);
        Entry(self.frame).set_cell(SLOTS, self.level().to_cell());
        self.continuation = site;
    }

    /// Drops the newest choice point, which has no cleanup handler.
    pub fn pop_choice(&mut self) {
        self.drop_choices_above(Entry(self.choice).below(PREVIOUS));
    }

    /// Disables one choice point and keeps the newer ones.
    pub fn disable_choice(&mut self, level: Level) {
        if level == self.level() {
            self.pop_choice();
        } else if level != Level::BOTTOM {
            self.choice_at(level).set_op(RESUME, self.kernel.dead_end());
            // The dead end has no frame of its own, so give it the continuation of one that has no slots.
            self.choice_at(level).set_op(CONTINUATION, self.kernel.bottom());
        }
    }

    /// Keeps every term built so far through any backtracking, variables included.
    pub fn freeze_heap(&mut self, is_ground: bool) {
        self.heap.freeze();
        if !is_ground {
            self.choices().for_each(|choice| choice.set_word(HEAP_TOP, self.heap.top()));
            self.heap.set_boundary(self.heap.boundary().max(self.heap.top()));
        }
    }

    #[inline(always)]
    fn register_at(&self, operand: Operand) -> *mut Cell {
        self.registers.base().wrapping_byte_add(operand.0.offset())
    }

    #[inline(always)]
    pub(super) fn set_register_at(&mut self, operand: Operand, cell: Cell) {
        // SAFETY: the compiler names only registers that exist.
        unsafe { self.register_at(operand).write(cell) }
    }

    #[inline(always)]
    pub fn set_reg(&mut self, reg: Reg, cell: Cell) {
        self.set_register_at(Operand::reg(reg), cell);
    }

    /// A register that is live here.
    #[inline(always)]
    pub fn reg(&self, reg: Reg) -> Cell {
        self.read(&Operand::reg(reg))
    }

    /// The first registers, which must be live.
    #[inline(always)]
    pub fn regs(&self, count: usize) -> &[Cell] {
        // SAFETY: callers ask for the arguments of the running call, which are set.
        unsafe { std::slice::from_raw_parts(self.registers.base(), count) }
    }

    /// The value of a register, a slot or a constant of the running op.
    #[inline(always)]
    pub fn read(&self, operand: &Operand) -> Cell {
        if operand.0.bits() & 3 == 0 {
            self.read_register(*operand)
        } else if operand.0.is_immediate() {
            operand.0
        } else {
            Entry(self.frame.wrapping_byte_sub(operand.0.offset())).cell(SLOTS)
        }
    }

    /// Like [`Machine::read`], with no branch to mispredict where operands of all kinds follow each other.
    #[inline(always)]
    pub(super) fn read_mixed(&self, operand: &Operand) -> Cell {
        let bits = operand.0.bits() as usize;
        let register = self.registers.base().wrapping_byte_add(bits);
        let slot = Entry(self.frame.wrapping_byte_sub(bits).wrapping_byte_add(1)).at(SLOTS);
        let place = select_unpredictable(bits & 1 == 0, register, slot).cast_const();
        // SAFETY: the compiler lets an op read only what was set before it.
        unsafe { select_unpredictable(bits & 2 == 0, place, &raw const operand.0).read() }
    }

    #[inline(always)]
    pub(super) fn read_register(&self, operand: Operand) -> Cell {
        // SAFETY: the compiler lets an op read only what was set before it.
        unsafe { self.registers.base().byte_add(operand.0.bits() as usize).read() }
    }
}

/// A frame and those below it, each with the op where its code goes on.
pub(super) fn frames_from<'a>(start: (Entry, &'a Op)) -> impl Iterator<Item = (Entry, &'a Op)> {
    let previous = |&(frame, _): &(Entry, &'a Op)| {
        (frame.word(PREVIOUS) != 0).then(|| (frame.below(PREVIOUS), frame.op(RESUME)))
    };
    std::iter::successors(Some(start), previous)
}
