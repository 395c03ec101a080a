//! The heap: where terms are built.

#[cfg(feature = "jit")]
use std::mem::offset_of;

use super::trail::Undo;
use super::{Atom, Atoms, Block, CELL_BYTES, Cell, Error, Functor, Result, Tag};

/// Bytes always free above the top, which native code may fill between two checks.
pub const HEAP_MARGIN: usize = 16 << 10;
const FIRST_CAPACITY: usize = 64 << 10;
/// Where terms start. Offset zero is nothing's address, and the next cell lists the goals to wake.
pub(super) const FIRST_OFFSET: usize = 2 * CELL_BYTES;

/// What a box holds.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum BoxKind {
    Float,
    Positive,
    Negative,
    Rational,
    Str,
}

impl BoxKind {
    pub const ALL: [BoxKind; 5] =
        [BoxKind::Float, BoxKind::Positive, BoxKind::Negative, BoxKind::Rational, BoxKind::Str];

    pub const fn header(self, bytes: usize) -> Cell {
        Cell::from_bits((bytes as u64) << 8 | (self as u64) << 4 | 15)
    }
}

/// The terms of one engine, with the trail that undoes their bindings.
///
/// Building never fails or collects: the machine checks the limit at its next poll. Code that is about
/// to build something of a size that the user chose calls [`Heap::ensure_room`] first.
#[repr(C)]
pub struct Heap {
    pub(super) cells: Block<Cell>,
    /// The byte offset of the first free cell.
    pub(super) top: usize,
    /// Variables below this offset are older than the newest choice point, so their bindings are trailed.
    pub(super) boundary: usize,
    /// Indexes of bound cells, or zero for the next entry of `undos`. It has room for every cell.
    pub(super) trail: Block<u32>,
    pub(super) trail_top: usize,
    pub(super) undos: Vec<Undo>,
    /// Backtracking keeps the cells below this offset, since a lasting assignment refers to them.
    pub(super) frozen: usize,
    pub(super) has_attributes: bool,
    /// An empty buffer that copies reuse.
    pub(super) scratch: Vec<Cell>,
    effects: std::cell::Cell<u64>,
    /// The most bytes that the stacks may take together.
    pub limit: usize,
    /// Whether running out of memory is an error that no `catch/3` stops.
    pub exhaustion_stops: bool,
    pub atoms: Atoms,
    /// The source of `random/1` in arithmetic.
    pub random: fastrand::Rng,
}

/// Where native code finds the fields that it uses.
#[cfg(feature = "jit")]
impl Heap {
    pub const BASE_FIELD: usize = offset_of!(Heap, cells);
    pub const TOP_FIELD: usize = offset_of!(Heap, top);
    pub const TRAIL_FIELD: usize = offset_of!(Heap, trail);
    pub const TRAIL_TOP_FIELD: usize = offset_of!(Heap, trail_top);
}

impl Default for Heap {
    fn default() -> Heap {
        let mut heap = Heap {
            cells: Block::new(FIRST_CAPACITY / CELL_BYTES),
            top: 0,
            boundary: FIRST_OFFSET,
            trail: Block::new(FIRST_CAPACITY / CELL_BYTES),
            trail_top: 0,
            undos: Vec::new(),
            frozen: 0,
            has_attributes: false,
            scratch: Vec::new(),
            effects: 0.into(),
            limit: 1 << 30,
            exhaustion_stops: false,
            atoms: Atoms::new(),
            random: fastrand::Rng::new(),
        };
        heap.push_all(&[Cell::NIL; FIRST_OFFSET / CELL_BYTES]);
        heap
    }
}

impl Heap {
    /// The highest stack limit: the trail names cells by 32-bit indexes.
    pub const MAX_LIMIT: u64 = 16 << 30;

    /// The bytes in use, which is also the offset of the next cell.
    #[inline(always)]
    pub fn top(&self) -> usize {
        self.top
    }

    /// The highest top that leaves [`HEAP_MARGIN`] free.
    #[inline(always)]
    pub fn room(&self) -> usize {
        self.cells.capacity() * CELL_BYTES - HEAP_MARGIN
    }

    #[inline(always)]
    pub fn get(&self, offset: usize) -> Cell {
        debug_assert!(offset < self.top, "a stale cell");
        // SAFETY: offsets come from cells, which refer to initialised words below the top.
        unsafe { self.cells.base().byte_add(offset).read() }
    }

    /// Overwrites a cell without trailing, as when filling in a term under construction.
    #[inline(always)]
    pub fn set(&mut self, offset: usize, cell: Cell) {
        debug_assert!(offset < self.top, "a stale cell");
        // SAFETY: offsets come from cells or from `allocate`, so they lie below the top.
        unsafe { self.cells.base().byte_add(offset).write(cell) }
    }

    #[inline(always)]
    pub(super) fn words(&self, offset: usize, count: usize) -> &[Cell] {
        debug_assert!(offset + count * CELL_BYTES <= self.top, "a stale cell");
        // SAFETY: callers ask for the words of one term, which are initialised and below the top.
        unsafe { std::slice::from_raw_parts(self.cells.base().byte_add(offset), count) }
    }

    /// Sets cells that were just allocated, and gives them.
    #[inline(always)]
    pub(super) fn fill(&mut self, offset: usize, cells: &[Cell]) -> &mut [Cell] {
        debug_assert!(offset + size_of_val(cells) <= self.top, "a stale cell");
        // SAFETY: they lie below the top, and `&mut self` keeps the source off the heap.
        unsafe {
            let first = self.cells.base().byte_add(offset);
            first.copy_from_nonoverlapping(cells.as_ptr(), cells.len());
            std::slice::from_raw_parts_mut(first, cells.len())
        }
    }

    /// Follows bindings to an unbound variable or a value.
    #[inline(always)]
    pub fn deref(&self, cell: Cell) -> Cell {
        self.deref_noting(cell, || ())
    }

    /// Like [`Heap::deref`], and calls `note` at each binding.
    #[inline(always)]
    pub fn deref_noting(&self, mut cell: Cell, note: impl Fn()) -> Cell {
        while cell.is_var() {
            let next = self.get(cell.offset());
            if next == cell {
                break;
            }
            note();
            cell = next;
        }
        cell
    }

    /// Takes `count` cells and gives the offset of the first. The caller sets every one of them.
    #[inline(always)]
    pub fn allocate(&mut self, count: usize) -> usize {
        let start = self.top;
        self.top = start + count * CELL_BYTES;
        if self.top > self.room() {
            self.grow_to(self.top);
        }
        start
    }

    /// Makes room for a top of at least `bytes`.
    #[cold]
    pub fn grow_to(&mut self, bytes: usize) {
        if bytes > self.room() {
            let doubled = (2 * self.room()).min(self.limit);
            self.set_room(doubled.max(bytes + bytes / 8));
        }
    }

    /// Gets ready the memory that is about to be filled, short of the offset `end`.
    pub fn map_ahead(&mut self, end: usize) {
        self.cells.map_ahead(self.top, end);
    }

    /// Gives back the memory that a finished or abandoned computation took beyond `bytes`.
    pub fn shrink_to(&mut self, bytes: usize) {
        let bytes = bytes.max(self.top).max(FIRST_CAPACITY);
        if self.room() / 4 > bytes {
            self.set_room(bytes);
        }
    }

    fn set_room(&mut self, bytes: usize) {
        self.cells.resize((bytes + HEAP_MARGIN).div_ceil(CELL_BYTES));
        self.trail.resize(self.cells.capacity() + self.undos.capacity());
    }

    /// Appends cells by moving into their memory, and gives the offset of the first.
    pub(super) fn absorb(&mut self, mut cells: Vec<Cell>) -> usize {
        let start = self.top;
        cells.splice(..0, self.words(0, start / CELL_BYTES).iter().copied());
        self.top = cells.len() * CELL_BYTES;
        let room = self.room().max(self.top + self.top / 8);
        self.cells = cells.into();
        self.set_room(room);
        start
    }

    /// Refuses to build `count` more cells if they cannot fit in the stack limit.
    pub fn ensure_room(&self, count: usize) -> Result<()> {
        if count > self.limit / CELL_BYTES { Err(Error::resource("stack")) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn push_all(&mut self, cells: &[Cell]) -> usize {
        let start = self.allocate(cells.len());
        for (index, &cell) in cells.iter().enumerate() {
            self.set(start + index * CELL_BYTES, cell);
        }
        start
    }

    /// Makes the cell at `offset` an unbound variable.
    #[inline(always)]
    pub fn init_var(&mut self, offset: usize) -> Cell {
        let var = Cell::pointer(Tag::Ref, offset);
        self.set(offset, var);
        var
    }

    #[inline(always)]
    pub fn new_var(&mut self) -> Cell {
        let offset = self.allocate(1);
        self.init_var(offset)
    }

    /// Starts a compound: gives the term and the offset of its arguments, which the caller sets.
    #[inline(always)]
    pub fn open_compound(&mut self, functor: Functor) -> (Cell, usize) {
        if functor == Functor::LIST {
            let start = self.allocate(2);
            return (Cell::pointer(Tag::List, start), start);
        }
        let start = self.allocate(functor.arity() + 1);
        self.set(start, functor.header());
        (Cell::pointer(Tag::Struct, start), start + CELL_BYTES)
    }

    /// The compound `name(args…)`, even with no argument.
    #[inline]
    pub fn compound(&mut self, name: Atom, args: &[Cell]) -> Cell {
        let (term, start) = self.open_compound(Functor::new(name, args.len()));
        for (index, &arg) in args.iter().enumerate() {
            self.set(start + index * CELL_BYTES, arg);
        }
        term
    }

    /// The compound `name(args…)`, or the atom `name` if there is no argument.
    pub fn callable(&mut self, name: Atom, args: &[Cell]) -> Cell {
        if args.is_empty() { name.into() } else { self.compound(name, args) }
    }

    /// Like [`Heap::callable`], for a name that is not worth a constant.
    pub fn term(&mut self, name: &str, args: &[Cell]) -> Cell {
        let name = self.atoms.intern(name);
        self.callable(name, args)
    }

    /// A compound whose arguments are fresh variables.
    pub fn skeleton(&mut self, functor: Functor) -> Cell {
        let (term, start) = self.open_compound(functor);
        for index in 0..functor.arity() {
            self.init_var(start + index * CELL_BYTES);
        }
        term
    }

    /// The goal that any call of the predicate is an instance of.
    pub fn most_general(&mut self, functor: Functor) -> Cell {
        if functor.arity() == 0 { functor.name().into() } else { self.skeleton(functor) }
    }

    /// The term `Name/Arity`.
    pub fn indicator(&mut self, functor: Functor) -> Cell {
        self.compound(super::atom!("/"), &[functor.name().into(), functor.arity().into()])
    }

    pub fn atom(&mut self, text: &str) -> Cell {
        self.atoms.intern(text).into()
    }

    pub fn string(&mut self, text: &str) -> Cell {
        self.boxed(BoxKind::Str, text.as_bytes())
    }

    #[inline]
    pub fn float(&mut self, value: f64) -> Cell {
        let start = self.push_all(&[BoxKind::Float.header(CELL_BYTES), Cell::from_bits(value.to_bits())]);
        Cell::pointer(Tag::Boxed, start)
    }

    pub(super) fn boxed(&mut self, kind: BoxKind, bytes: &[u8]) -> Cell {
        let words = bytes.len().div_ceil(CELL_BYTES);
        let start = self.allocate(1 + words);
        // Padding is zero, so that equal boxes are equal word for word.
        self.set(start + words * CELL_BYTES, Cell::from_bits(0));
        self.set(start, kind.header(bytes.len()));
        // SAFETY: the words just allocated have room for the bytes, which `&mut self` keeps off the heap.
        unsafe {
            self.cells.base().byte_add(start + CELL_BYTES).cast::<u8>().copy_from(bytes.as_ptr(), bytes.len())
        };
        Cell::pointer(Tag::Boxed, start)
    }

    /// The header and the raw words of a box.
    #[inline]
    pub fn box_words(&self, boxed: Cell) -> &[Cell] {
        self.words(boxed.offset(), 1 + self.get(boxed.offset()).raw_words())
    }

    #[inline]
    pub fn box_kind(&self, boxed: Cell) -> BoxKind {
        match self.get(boxed.offset()).bits() >> 4 & 15 {
            0 => BoxKind::Float,
            1 => BoxKind::Positive,
            2 => BoxKind::Negative,
            3 => BoxKind::Rational,
            _ => BoxKind::Str,
        }
    }

    pub(super) fn box_bytes(&self, boxed: Cell) -> &[u8] {
        let words = self.box_words(boxed);
        // SAFETY: the header counts the initialised bytes that follow it.
        unsafe { std::slice::from_raw_parts(words[1..].as_ptr().cast(), (words[0].bits() >> 8) as usize) }
    }

    pub(super) fn box_text(&self, boxed: Cell) -> &str {
        debug_assert_eq!(self.box_kind(boxed), BoxKind::Str);
        // SAFETY: only `string` makes boxes of this kind, from a `str`.
        unsafe { std::str::from_utf8_unchecked(self.box_bytes(boxed)) }
    }

    /// Notes that something happened which a call's arguments do not determine, or that outlives the
    /// call. The memo stores a result only if nothing did.
    #[inline]
    pub fn note_effect(&self) {
        self.effects.set(self.effects.get() + 1);
    }

    /// How many effects have been noted.
    pub fn effects(&self) -> u64 {
        self.effects.get()
    }
}
