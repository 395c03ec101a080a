//! Terms kept off the heap: clauses, `findall/3` results, thrown balls and the keys of tables.
//!
//! They have the heap's layout, with offsets counted from their first cell, so that putting one back
//! is a single pass.

use std::hint::select_unpredictable;

use super::walk::Landmark;
use super::{Bits, CELL_BYTES, Cell, Error, Heap, Map, Result, Tag, Variables, signal};

/// A copy this small looks neither for cycles nor at the signal.
const UNWATCHED_CELLS: usize = 1024;

/// What a copy does with attributed variables.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attributes {
    Keep,
    Drop,
}

/// A copy of a term that outlives backtracking and collection.
///
/// Records made by [`Heap::variant_key`] are equal exactly when the terms are variants.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Record(Box<[Cell]>);

impl Record {
    /// Adopts cells laid out by [`Heap::copy_tree`], whose first root is the term.
    pub fn from_cells(cells: &[Cell]) -> Record {
        Record(cells.into())
    }

    /// The term's root cell, then everything that it refers to.
    pub fn cells(&self) -> &[Cell] {
        &self.0
    }

    /// Whether it refers back to an earlier compound, which only a cyclic or heavily shared term does.
    pub fn may_be_cyclic(&self) -> bool {
        self.0
            .iter()
            .enumerate()
            .any(|(index, cell)| cell.is_compound() && cell.offset() <= index * CELL_BYTES)
    }

    pub fn has_box(&self) -> bool {
        self.0.iter().any(|cell| cell.tag() == Tag::Boxed)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.0)
    }

    pub fn mark_atoms(&self, marks: &mut Bits) {
        marks.mark_atoms(&self.0);
    }
}

/// A growing list of copies.
#[derive(Default)]
pub struct Bag {
    cells: Vec<Cell>,
    last_tail: usize,
}

impl Bag {
    pub fn bytes(&self) -> usize {
        self.cells.capacity() * CELL_BYTES
    }

    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    /// Whether it has more than the heap's whole block would hold, so that the heap had better move to it.
    pub fn outgrows(&self, heap: &Heap) -> bool {
        self.cells.len() * CELL_BYTES > heap.room().max(1 << 20)
    }

    pub fn mark_atoms(&self, marks: &mut Bits) {
        marks.mark_atoms(&self.cells);
    }
}

/// Makes the cells of a copy what they are with the copy at the offset `start`.
#[inline(always)]
fn shift(cells: &mut [Cell], start: usize) {
    let mut index = 0;
    while let Some(cell) = cells.get_mut(index) {
        if cell.is_box_header() {
            std::hint::cold_path();
            index += cell.raw_words();
        } else {
            *cell =
                Cell::from_bits(cell.bits() + select_unpredictable(cell.refers_to_heap(), start as u64, 0));
        }
        index += 1;
    }
}

impl Heap {
    /// Appends `roots` to `out` as trees of plain variables, so that variants give equal cells, and
    /// lists their variables. Fails if that takes much more than `max_cells`.
    pub fn copy_tree(
        &mut self,
        roots: &[Cell],
        out: &mut Vec<Cell>,
        variables: &mut Variables,
        max_cells: usize,
    ) -> bool {
        self.copy_out(roots, out, variables, Attributes::Drop, |_, cells| cells > max_cells, None)
    }

    fn copy_any(&mut self, roots: &[Cell], out: &mut Vec<Cell>, attributes: Attributes) {
        let start = out.len();
        // Copying as a tree is fastest, until the term turns out to be cyclic or heavily shared.
        let (mut landmark, heap_cells) = (None, self.top / CELL_BYTES);
        let is_too_much = |term, cells| {
            cells > start + UNWATCHED_CELLS
                && (landmark.get_or_insert_with(|| Landmark::in_heap_of(heap_cells)).has_repeated(term)
                    || cells > start + heap_cells
                    || signal::is_raised())
        };
        if !self.copy_out(roots, out, &mut Variables::new(), attributes, is_too_much, None) {
            out.truncate(start);
            self.copy_sharing(roots, out, attributes);
        }
    }

    #[cold]
    fn copy_sharing(&mut self, roots: &[Cell], out: &mut Vec<Cell>, attributes: Attributes) {
        let (start, is_raised) = (out.len(), |_, _| signal::is_raised());
        if !self.copy_out(roots, out, &mut Variables::new(), attributes, is_raised, Some(&mut Map::new())) {
            out.truncate(start);
            signal::give_way();
        }
    }

    pub fn record(&mut self, term: Cell, attributes: Attributes) -> Record {
        let mut cells = std::mem::take(&mut self.scratch);
        self.copy_any(&[term], &mut cells, attributes);
        self.keep_scratch(cells)
    }

    fn keep_scratch(&mut self, mut cells: Vec<Cell>) -> Record {
        if cells.len() > 4096 {
            return Record(cells.into());
        }
        let record = Record::from_cells(&cells);
        cells.clear();
        self.scratch = cells;
        record
    }

    /// A record that equals another exactly when the terms are variants. A cyclic term has none.
    pub fn variant_key(&mut self, term: Cell) -> Result<Record> {
        let mut cells = std::mem::take(&mut self.scratch);
        if !self.copy_tree(&[term], &mut cells, &mut Variables::new(), self.top / CELL_BYTES) {
            if !self.is_acyclic(term) {
                return Err(Error::wrong_type("acyclic_term", term));
            }
            cells.clear();
            if !self.copy_tree(&[term], &mut cells, &mut Variables::new(), self.limit / CELL_BYTES / 4) {
                return Err(Error::resource("stack"));
            }
        }
        Ok(self.keep_scratch(cells))
    }

    /// Puts copied cells on the heap, and gives the offset of the first.
    #[inline]
    pub fn paste(&mut self, cells: &[Cell]) -> usize {
        let start = self.allocate(cells.len());
        shift(self.fill(start, cells), start);
        start
    }

    /// A fresh copy of the recorded term.
    #[inline]
    pub fn instantiate(&mut self, record: &Record) -> Cell {
        let start = self.paste(&record.0);
        self.get(start)
    }

    /// A copy that shares nothing with the term.
    pub fn duplicate(&mut self, term: Cell, attributes: Attributes) -> Cell {
        let mut cells = std::mem::take(&mut self.scratch);
        self.copy_any(&[term], &mut cells, attributes);
        let start = self.paste(&cells);
        if cells.capacity() <= 1 << 16 {
            cells.clear();
            self.scratch = cells;
        }
        self.get(start)
    }

    #[inline]
    pub fn add_to_bag(&mut self, bag: &mut Bag, term: Cell) {
        let start = bag.cells.len();
        let item = [self.deref(term), Cell::NIL];
        if item[0].is_immediate() {
            bag.cells.extend(item);
        } else {
            self.copy_any(&item, &mut bag.cells, Attributes::Keep);
        }
        if start > 0 {
            bag.cells[bag.last_tail] = Cell::pointer(Tag::List, start * CELL_BYTES);
        }
        bag.last_tail = start + 1;
    }

    /// Empties the bag into a list that ends in `tail`.
    #[inline]
    pub fn bag_to_list(&mut self, bag: &mut Bag, tail: Cell) -> Cell {
        if bag.cells.is_empty() {
            return tail;
        }
        let start = if bag.outgrows(self) {
            shift(&mut bag.cells, self.top);
            self.absorb(std::mem::take(&mut bag.cells))
        } else {
            self.paste(&bag.cells)
        };
        if bag.bytes() > 1 << 16 {
            bag.cells = Vec::new()
        } else {
            bag.cells.clear()
        }
        self.set(start + bag.last_tail * CELL_BYTES, tail);
        Cell::pointer(Tag::List, start)
    }
}
