//! The 64-bit word that every term is made of.

use super::{Atom, atom};

pub const CELL_BYTES: usize = size_of::<Cell>();

/// The low three bits of a cell. Kinds that are tested together differ in the lowest bit only.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u8)]
pub enum Tag {
    /// Refers to a heap cell; one that refers to itself is an unbound variable.
    Ref = 0,
    /// Like `Ref`, for a variable whose attributes are in the next cell.
    Attributed = 1,
    Int = 2,
    Atom = 3,
    /// Refers to a functor followed by the arguments.
    Struct = 4,
    /// Refers to a head followed by a tail.
    List = 5,
    /// Refers to the header of a float, a big integer, a rational or a string.
    Boxed = 6,
    /// A functor or the header of a box: never a term.
    Header = 7,
}

/// A term, or one word of it. References are byte offsets into the heap, so that the heap can move.
///
/// A cell that refers to the heap is valid until the next collection, or until backtracking drops it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(transparent)]
pub struct Cell(u64);

impl Cell {
    pub const NIL: Cell = Cell::atom(Atom::NIL);
    pub const MAX_INT: i64 = i64::MAX >> 3;
    pub const MIN_INT: i64 = i64::MIN >> 3;

    pub const fn from_bits(bits: u64) -> Cell {
        Cell(bits)
    }

    pub const fn bits(self) -> u64 {
        self.0
    }

    pub const fn atom(atom: Atom) -> Cell {
        Cell((atom.index() as u64) << 3 | Tag::Atom as u64)
    }

    /// An integer known to fit in 61 bits, such as a count. [`Heap::integer`](super::Heap::integer) takes any.
    pub const fn int(value: i64) -> Cell {
        debug_assert!(Cell::MIN_INT <= value && value <= Cell::MAX_INT);
        Cell((value << 3) as u64 | Tag::Int as u64)
    }

    pub const fn try_int(value: i64) -> Option<Cell> {
        if value << 3 >> 3 == value { Some(Cell::int(value)) } else { None }
    }

    pub const fn pointer(tag: Tag, offset: usize) -> Cell {
        Cell(offset as u64 | tag as u64)
    }

    #[inline(always)]
    pub const fn tag(self) -> Tag {
        match self.0 & 7 {
            0 => Tag::Ref,
            1 => Tag::Attributed,
            2 => Tag::Int,
            3 => Tag::Atom,
            4 => Tag::Struct,
            5 => Tag::List,
            6 => Tag::Boxed,
            _ => Tag::Header,
        }
    }

    #[inline(always)]
    pub const fn offset(self) -> usize {
        (self.0 & !7) as usize
    }

    /// Like the other tests here, this is about a term only once the cell is dereferenced.
    #[inline(always)]
    pub const fn is_var(self) -> bool {
        self.0 & 6 == 0
    }

    /// Whether it is a small integer or an atom, which need no heap.
    #[inline(always)]
    pub const fn is_immediate(self) -> bool {
        self.0 & 6 == 2
    }

    #[inline(always)]
    pub const fn is_compound(self) -> bool {
        self.0 & 6 == 4
    }

    #[inline(always)]
    pub const fn refers_to_heap(self) -> bool {
        const OTHERS: u32 = 1 << Tag::Int as u8 | 1 << Tag::Atom as u8 | 1 << Tag::Header as u8;
        OTHERS >> (self.0 & 7) & 1 == 0
    }

    #[inline(always)]
    pub const fn as_int(self) -> Option<i64> {
        if matches!(self.tag(), Tag::Int) { Some(self.0 as i64 >> 3) } else { None }
    }

    #[inline(always)]
    pub const fn as_atom(self) -> Option<Atom> {
        if matches!(self.tag(), Tag::Atom) { Some(Atom::from_index((self.0 >> 3) as u32)) } else { None }
    }

    /// The atom that this word keeps alive: itself, or a functor's name.
    pub const fn held_atom(self) -> Option<Atom> {
        if self.0 & 15 == Tag::Header as u64 { Some(Functor(self.0).name()) } else { self.as_atom() }
    }

    #[inline(always)]
    pub const fn is_box_header(self) -> bool {
        self.0 & 15 == 15
    }

    /// For the header of a box, how many raw words follow it; zero for any other cell.
    #[inline(always)]
    pub const fn raw_words(self) -> usize {
        if self.is_box_header() { ((self.0 >> 8) as usize).div_ceil(CELL_BYTES) } else { 0 }
    }
}

impl From<Atom> for Cell {
    fn from(atom: Atom) -> Cell {
        Cell::atom(atom)
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Cell {
        Cell::int(count as i64)
    }
}

/// A name with an arity.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub struct Functor(u64);

impl Functor {
    pub const LIST: Functor = Functor::new(atom!("[|]"), 2);
    pub const MAX_ARITY: usize = (1 << 28) - 1;

    pub const fn new(name: Atom, arity: usize) -> Functor {
        debug_assert!(arity <= Functor::MAX_ARITY);
        Functor((name.index() as u64) << 32 | (arity as u64) << 4 | Tag::Header as u64)
    }

    pub const fn name(self) -> Atom {
        Atom::from_index((self.0 >> 32) as u32)
    }

    pub const fn arity(self) -> usize {
        (self.0 as u32 >> 4) as usize
    }

    pub const fn header(self) -> Cell {
        Cell(self.0)
    }

    pub const fn from_header(header: Cell) -> Functor {
        Functor(header.0)
    }
}
