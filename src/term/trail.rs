//! Binding variables and assigning arguments, and undoing both.

use super::{CELL_BYTES, Cell, Heap, Tag, atom};

/// A trailed change other than the binding of a plain variable.
#[derive(Clone, Copy)]
pub(super) enum Undo {
    Restore {
        offset: usize,
        old: Cell,
    },
    /// Undoing this stops the heap's top from falling below `Heap::frozen`.
    Freeze,
}

/// A state of the heap to come back to.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Mark {
    pub top: usize,
    pub trail: usize,
}

impl Heap {
    /// The cell that lists the attributed variables bound since goals last woke, newest first.
    pub const WAKE_OFFSET: usize = CELL_BYTES;

    #[inline(always)]
    pub fn mark(&self) -> Mark {
        Mark { top: self.top, trail: self.trail_top }
    }

    #[inline(always)]
    pub fn boundary(&self) -> usize {
        self.boundary
    }

    /// From now on, bindings of variables below `offset` are trailed.
    #[inline(always)]
    pub fn set_boundary(&mut self, offset: usize) {
        self.boundary = offset;
    }

    /// The memory that the trail takes.
    pub fn trail_bytes(&self) -> usize {
        self.trail_top * size_of::<u32>() + self.undos.len() * size_of::<Undo>()
    }

    #[inline(always)]
    pub(super) fn trail_entry(&self, position: usize) -> usize {
        debug_assert!(position < self.trail.capacity());
        // SAFETY: callers read positions that were pushed.
        unsafe { self.trail.base().add(position).read() as usize * CELL_BYTES }
    }

    #[inline(always)]
    pub(super) fn push_trail(&mut self, offset: usize) {
        debug_assert!(self.trail_top < self.trail.capacity());
        // SAFETY: a cell is on the trail at most once, and there is room for every cell and every undo.
        unsafe { self.trail.base().add(self.trail_top).write((offset / CELL_BYTES) as u32) };
        self.trail_top += 1;
    }

    fn push_undo(&mut self, undo: Undo) {
        self.undos.push(undo);
        let needed = self.cells.capacity() + self.undos.capacity();
        if self.trail.capacity() < needed {
            self.trail.resize(needed);
        }
        self.push_trail(0);
    }

    /// Binds an unbound variable, given dereferenced, to a term that is not a younger variable.
    #[inline(always)]
    pub fn bind(&mut self, var: Cell, value: Cell) {
        self.bind_trailing(var, value, false);
    }

    /// Like [`Heap::bind`], and if `always` is set, trails the binding however new the variable is.
    #[inline(always)]
    pub fn bind_trailing(&mut self, var: Cell, value: Cell, always: bool) {
        if var.bits() & 1 != 0 {
            return self.bind_attributed(var, value, always);
        }
        let offset = var.bits() as usize;
        self.set(offset, value);
        if always || offset < self.boundary {
            self.push_trail(offset);
        }
    }

    #[cold]
    fn bind_attributed(&mut self, var: Cell, value: Cell, always_trails: bool) {
        if always_trails {
            return self.trailing_all(|heap| heap.bind_attributed(var, value, false));
        }
        self.assign(var.offset(), value);
        self.wake(self.get(var.offset() + CELL_BYTES), value);
    }

    /// Adds to the goals that [`Heap::take_woken`] gives.
    pub fn wake(&mut self, attributes: Cell, value: Cell) {
        let woken = self.compound(atom!("$wake"), &[attributes, value, self.get(Heap::WAKE_OFFSET)]);
        self.assign(Heap::WAKE_OFFSET, woken);
    }

    /// Overwrites a cell until backtracking.
    pub fn assign(&mut self, offset: usize, value: Cell) {
        if offset < self.boundary.max(self.frozen) {
            self.push_undo(Undo::Restore { offset, old: self.get(offset) });
        }
        self.set(offset, value);
    }

    /// Keeps the terms built so far through any backtracking. Their variables stay safe to bind only if
    /// the caller raises every choice point's top as well.
    pub fn freeze(&mut self) {
        self.frozen = self.top;
        self.push_undo(Undo::Freeze);
    }

    /// Undoes the bindings made since the mark and drops the terms built since.
    #[inline(always)]
    pub fn undo_to(&mut self, mark: Mark) {
        while self.trail_top > mark.trail {
            let offset = self.trail_entry(self.trail_top - 1);
            if offset == 0 {
                return self.undo_assignments_to(mark);
            }
            self.trail_top -= 1;
            self.init_var(offset);
        }
        self.top = mark.top;
    }

    #[cold]
    fn undo_assignments_to(&mut self, mark: Mark) {
        let mut top = mark.top;
        while self.trail_top > mark.trail {
            self.trail_top -= 1;
            match self.trail_entry(self.trail_top) {
                0 => match self.undos.pop().expect("an undo for each zero on the trail") {
                    Undo::Restore { offset, old } => self.set(offset, old),
                    Undo::Freeze => top = top.max(self.frozen),
                },
                offset => drop(self.init_var(offset)),
            }
        }
        self.top = top;
        if top > mark.top {
            // Older choice points must keep the frozen terms too.
            self.push_undo(Undo::Freeze);
        }
    }

    /// Runs `attempt`, then undoes every binding that it made.
    pub fn tentatively<T>(&mut self, attempt: impl FnOnce(&mut Heap) -> T) -> T {
        let mark = self.mark();
        let outcome = self.trailing_all(attempt);
        self.undo_to(mark);
        outcome
    }

    /// Runs `action` so that [`Heap::undo_to`] can undo it without a choice point.
    #[inline(always)]
    pub fn trailing_all<T>(&mut self, action: impl FnOnce(&mut Heap) -> T) -> T {
        let boundary = std::mem::replace(&mut self.boundary, self.top);
        let outcome = action(self);
        self.boundary = boundary;
        outcome
    }

    /// The variables bound since the mark, oldest binding first, provided that each was trailed.
    pub fn bound_since(&self, mark: Mark) -> Vec<Cell> {
        let entries = (mark.trail..self.trail_top).map(|position| self.trail_entry(position));
        let undo_count = entries.clone().filter(|&offset| offset == 0).count();
        let mut undos = self.undos[self.undos.len() - undo_count..].iter();
        let bound = |offset| match offset {
            0 => match *undos.next()? {
                Undo::Restore { offset, old } if old == Cell::pointer(Tag::Attributed, offset) => Some(old),
                _ => None,
            },
            offset => Some(Cell::pointer(Tag::Ref, offset)),
        };
        entries.filter_map(bound).collect()
    }

    /// Whether this engine has ever made an attributed variable.
    pub fn has_attributes(&self) -> bool {
        self.has_attributes
    }

    /// The chain `att(Module, Value, More)` of a dereferenced variable, or `[]`.
    pub fn attributes(&self, var: Cell) -> Cell {
        if var.tag() == Tag::Attributed { self.deref(self.get(var.offset() + CELL_BYTES)) } else { Cell::NIL }
    }

    /// Replaces the attributes of a dereferenced variable. With `[]` it becomes a plain variable.
    pub fn set_attributes(&mut self, var: Cell, attributes: Cell) {
        match (var.tag(), attributes) {
            (Tag::Ref, Cell::NIL) => {}
            (Tag::Ref, _) => {
                self.has_attributes = true;
                let attributed = Cell::pointer(Tag::Attributed, self.top);
                self.push_all(&[attributed, attributes]);
                self.bind(var, attributed);
            }
            (_, Cell::NIL) => {
                let plain = self.new_var();
                self.assign(var.offset(), plain);
            }
            _ => self.assign(var.offset() + CELL_BYTES, attributes),
        }
    }

    #[inline(always)]
    pub fn has_woken(&self) -> bool {
        self.get(Heap::WAKE_OFFSET) != Cell::NIL
    }

    /// Takes the goal `'$wake'(Attributes, Value, Earlier)` that runs the hooks of bound variables.
    pub fn take_woken(&mut self) -> Cell {
        let woken = self.get(Heap::WAKE_OFFSET);
        self.assign(Heap::WAKE_OFFSET, Cell::NIL);
        woken
    }
}
