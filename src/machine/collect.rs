//! Finds the roots for a collection of the heap, of retired code and of atoms.

use std::rc::Rc;
use std::time::Instant;

use super::Machine;
use super::poll::FIRST_COLLECTION;
use super::routine::code_of;
use super::stack::{Entry, FIRST_CELLS, RESUME, SAVED, SLOTS, frames_from};
use crate::compile::{Code, Op};
use crate::term::{Bits, CELL_BYTES, Collector, Mark, Set, signal};

/// The least growth of the heap between two collections, unless they find almost nothing live.
const USUAL_SPACING: usize = 4 << 20;

/// A heap that is not this many times larger than the stack is not collected.
const HEAP_PER_STACK: usize = 6;

/// What the stack holds that is still needed.
struct Reachable {
    /// The stack's cells that hold live terms.
    cells: Bits,
    frames: Bits,
    code: Set<*const Code>,
    /// The code of the latest frame, which in a deep recursion is that of the next too.
    latest: Option<Rc<Code>>,
}

impl Reachable {
    fn note_code(&mut self, op: &Op) -> Rc<Code> {
        let is_in = |code: &Rc<Code>| code.ops.as_ptr_range().contains(&std::ptr::from_ref(op));
        self.latest.take().filter(is_in).unwrap_or_else(|| {
            let code = code_of(op);
            self.code.insert(Rc::as_ptr(&code));
            code
        })
    }
}

impl Machine {
    fn stack_index(&self, entry: Entry, field: usize) -> usize {
        self.offset_of(entry) / CELL_BYTES - field
    }

    fn reachable(&self) -> Reachable {
        let size = self.stack_bytes() / CELL_BYTES;
        let mut found =
            Reachable { cells: Bits::new(size), frames: Bits::new(size), code: Set::new(), latest: None };
        self.note_frames(&mut found, self.frames());
        for choice in self.choices() {
            let site = choice.op(RESUME);
            found.latest = Some(found.note_code(site));
            (0..site.items.len())
                .for_each(|index| _ = found.cells.insert(self.stack_index(choice, SAVED + index)));
            if !std::ptr::eq(site, self.kernel.dead_end()) {
                self.note_frames(&mut found, frames_from(choice.environment()));
            }
        }
        found
    }

    fn note_frames<'a>(&self, found: &mut Reachable, frames: impl Iterator<Item = (Entry, &'a Op)>) {
        for (frame, op) in frames {
            signal::give_way();
            let code = found.note_code(op);
            let slots = code.live_at(op).slots.iter();
            slots.for_each(|slot| _ = found.cells.insert(self.stack_index(frame, SLOTS + usize::from(slot))));
            found.latest = Some(code);
            // Another way here may have had other live slots, but it had the same frames below.
            if !found.frames.insert(self.stack_index(frame, 0)) {
                break;
            }
        }
    }

    /// Collects the heap and retired code, and maybe atoms. It moves terms, so only a callback builtin
    /// may call it, and the cells that it holds outside roots are then stale.
    pub fn collect_garbage(&mut self, atoms_too: bool) {
        let (started, before) = (Instant::now(), self.heap.top());
        let found = self.reachable();
        let base = self.stack.base();
        let stack_cells = || found.cells.ones().map(|index| Entry(base.wrapping_add(index)));

        let mut collector = Collector::new(&self.heap);
        let held = self.roots.iter().chain(&self.globals).copied();
        held.chain(stack_cells().map(|place| place.cell(0)))
            .for_each(|root| collector.mark(&self.heap, root));
        let mut marks: Vec<Mark> = self.choices().map(Entry::mark).collect();
        marks.reverse();
        // Nothing has changed so far.
        signal::ignore();
        collector.compact(&mut self.heap, &mut marks);
        self.choices().zip(marks.into_iter().rev()).for_each(|(choice, mark)| choice.set_mark(mark));
        stack_cells().for_each(|place| place.set_cell(0, collector.moved(place.cell(0))));
        self.roots.iter_mut().chain(&mut self.globals).for_each(|root| *root = collector.moved(*root));

        // Whoever else holds some code may yet run it, so its atoms have to stay.
        self.retired.retain(|code| found.code.contains(&Rc::as_ptr(code)) || Rc::strong_count(code) > 1);
        if atoms_too {
            let mut marks = self.heap.atoms.no_marks();
            stack_cells().for_each(|place| marks.mark_atoms(&[place.cell(0)]));
            self.collect_atoms(marks);
        }
        self.plan_next_collection(self.heap.top() > before / 4);
        self.meter.collections += 1;
        self.meter.collected_bytes += before - self.heap.top();
        self.meter.collection_time += started.elapsed();
    }

    fn collect_atoms(&mut self, mut marks: Bits) {
        self.heap.mark_atoms(&mut marks);
        marks.mark_atoms(&self.roots);
        marks.mark_atoms(&self.globals);

        self.db.mark_atoms(&mut marks);
        self.bags[..self.open_bags].iter().for_each(|(bag, _)| bag.mark_atoms(&mut marks));
        self.retired.iter().for_each(|code| code.mark_atoms(&mut marks));
        self.goal_code.keys().for_each(|shape| marks.mark_atoms(shape));
        (0..self.hooks.mark_atoms.len()).for_each(|index| self.hooks.mark_atoms[index](self, &mut marks));
        self.heap.atoms.sweep(&marks, self.running.last().copied().unwrap_or(0));
        // A sweep reads all the data, so it waits for atoms worth a part of that.
        let (atoms, work) = (self.heap.atoms.bytes(), self.stacks_bytes() + self.data_bytes());
        let room = self.settings.data_limit.saturating_sub(self.data_bytes());
        self.meter.collect_atoms_at = atoms + (work / 2).max(2 << 20).min(room);
    }

    /// Notes that all above `before` on the heap is live. If that is most of it, collecting would gain little.
    #[inline]
    pub(super) fn note_live_growth(&mut self, before: usize) {
        let (top, due) = (self.heap.top(), self.meter.collect_heap_at);
        if top > due && before < top / 4 {
            self.meter.collect_heap_at = (top + due.saturating_sub(before)).min(self.heap.limit);
        }
    }

    fn stacks_room(&self) -> usize {
        self.heap.limit.saturating_sub(self.stacks_bytes())
    }

    /// Whether the heap has grown enough to be collected. While the stack grows with it, as in a search that
    /// leaves choice points, most of it is live, and so it waits.
    pub(super) fn is_heap_due(&mut self) -> bool {
        let top = self.heap.top();
        if top > self.meter.collect_heap_at {
            let later = (HEAP_PER_STACK * self.stack_bytes()).min(top + self.stacks_room());
            self.meter.collect_heap_at = self.meter.collect_heap_at.max(later);
        }
        top > self.meter.collect_heap_at
    }

    /// Spaces collections in proportion to the work that each one is.
    pub(super) fn plan_next_collection(&mut self, is_growing: bool) {
        let (top, stack) = (self.heap.top(), self.stack_bytes());
        let least = if is_growing && self.meter.collections == 0 && top < USUAL_SPACING / 2 {
            // The first collection comes early, and says little of what is to come.
            USUAL_SPACING - top
        } else if is_growing {
            // A small heap that stays live is not worth marking again soon.
            (8 * top).clamp(USUAL_SPACING, 4 * USUAL_SPACING)
        } else {
            (128 * (top + stack)).clamp(FIRST_COLLECTION, USUAL_SPACING)
        };
        self.meter.collect_heap_at = top + (2 * top + stack).max(least).min(self.stacks_room());
        self.meter.collect_code_at = 2 * self.retired.len() + 256 + (top + stack) / 2048;
        self.heap.shrink_to(self.meter.collect_heap_at.max(USUAL_SPACING));
        let wanted = (2 * stack).max(FIRST_CELLS * CELL_BYTES);
        if self.stack.capacity() * CELL_BYTES > (8 * wanted).max(32 << 20) {
            self.resize_stack(wanted);
        }
        self.rearm();
    }
}
