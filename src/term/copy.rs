//! The one loop that copies terms off the heap.

use smallvec::SmallVec;

use super::{Attributes, CELL_BYTES, Cell, Heap, Map, Tag};

/// The variables met by a copy, in order.
pub type Variables = SmallVec<Cell, 16>;

/// Appends to a vector, with its address and its length in registers. The vector learns its length on drop.
struct Tape<'a> {
    vector: &'a mut Vec<Cell>,
    base: *mut Cell,
    length: usize,
    capacity: usize,
}

impl<'a> Tape<'a> {
    #[inline(always)]
    fn new(vector: &'a mut Vec<Cell>) -> Tape<'a> {
        Tape { base: vector.as_mut_ptr(), length: vector.len(), capacity: vector.capacity(), vector }
    }

    #[inline(always)]
    fn append(&mut self, count: usize, cell_at: impl Fn(usize) -> Cell) {
        if self.capacity - self.length < count {
            // SAFETY: every cell below the length has been written.
            unsafe { self.vector.set_len(self.length) };
            self.vector.reserve(count);
            (self.base, self.capacity) = (self.vector.as_mut_ptr(), self.vector.capacity());
        }
        for index in 0..count {
            // SAFETY: there is room for `count` more cells.
            unsafe { self.base.add(self.length + index).write(cell_at(index)) };
        }
        self.length += count;
    }

    #[inline(always)]
    fn cells(&mut self) -> &mut [Cell] {
        // SAFETY: every cell below the length has been written.
        unsafe { std::slice::from_raw_parts_mut(self.base, self.length) }
    }
}

impl Drop for Tape<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: every cell below the length has been written.
        unsafe { self.vector.set_len(self.length) }
    }
}

impl Heap {
    /// Appends a copy of `roots` to `out`, breadth first: the roots, then what they refer to. Gives
    /// up if `is_too_much` says so of a compound and the cells so far. With `shared`, each is copied only once.
    #[inline(always)]
    pub(super) fn copy_out(
        &mut self,
        roots: &[Cell],
        out: &mut Vec<Cell>,
        variables: &mut Variables,
        attributes: Attributes,
        mut is_too_much: impl FnMut(Cell, usize) -> bool,
        mut shared: Option<&mut Map<Cell, Cell>>,
    ) -> bool {
        let (mut scan, mut out) = (out.len(), Tape::new(out));
        out.append(roots.len(), |index| roots[index]);
        while let Some(&raw) = out.cells().get(scan) {
            if raw.is_immediate() {
                scan += 1;
                continue;
            } else if raw.tag() == Tag::List && shared.is_none() && !is_too_much(raw, out.length) {
                // The commonest compound skips the tests below.
                out.cells()[scan] = Cell::pointer(Tag::List, out.length * CELL_BYTES);
                self.append_words(raw, &mut out);
                scan += 1;
                continue;
            } else if raw.tag() == Tag::Header {
                scan += 1 + raw.raw_words();
                continue;
            }
            let (term, end) = (self.deref(raw), out.length * CELL_BYTES);
            out.cells()[scan] = if term.is_var() {
                let copy = if term.tag() == Tag::Attributed && attributes == Attributes::Keep {
                    out.append(2, |index| [term, self.attributes(term)][index]);
                    Cell::pointer(Tag::Attributed, end)
                } else {
                    Cell::pointer(Tag::Ref, scan * CELL_BYTES)
                };
                self.set(term.offset(), Cell::from_bits(copy.bits() << 3 | Tag::Header as u64));
                variables.push(term);
                copy
            } else if term.is_immediate() {
                term
            } else if term.tag() == Tag::Header {
                // A variable met before holds its copy, disguised as a header.
                Cell::from_bits(term.bits() >> 3)
            } else if is_too_much(term, out.length) {
                break;
            } else {
                let fresh = Cell::pointer(term.tag(), end);
                let copy = shared.as_mut().map_or(fresh, |shared| *shared.entry(term).or_insert(fresh));
                if copy == fresh {
                    self.append_words(term, &mut out);
                }
                copy
            };
            scan += 1;
        }
        for &var in variables.iter() {
            self.set(var.offset(), var);
        }
        scan >= out.length
    }

    #[inline(always)]
    fn append_words(&self, term: Cell, out: &mut Tape<'_>) {
        // An argument that is a variable met before must reach the scan as a reference, not as a header.
        let argument = |offset: usize| match self.get(offset) {
            met if met.tag() == Tag::Header => Cell::pointer(Tag::Ref, offset),
            argument => argument,
        };
        if term.tag() == Tag::List {
            out.append(2, |index| argument(term.offset() + index * CELL_BYTES));
        } else if term.tag() == Tag::Struct {
            let compound = self.layout(term);
            out.append(1, |_| compound.functor.header());
            out.append(compound.arity(), |index| argument(compound.offset_of(index)));
        } else {
            let words = self.box_words(term);
            out.append(words.len(), |index| words[index]);
        }
    }
}
