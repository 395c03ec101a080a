//! Looking at a term.

use super::{Atom, BoxKind, CELL_BYTES, Cell, Functor, Heap, Tag};

/// The outermost layer of a term.
#[derive(Clone, Copy, Debug)]
pub enum View<'heap> {
    /// The unbound variable itself, dereferenced.
    Var(Cell),
    /// An integer of at most 61 bits.
    Int(i64),
    /// Any other integer: [`Heap::as_number`] gives its value.
    Big,
    /// A fraction that is not an integer: [`Heap::as_number`] gives its value.
    Rational,
    Float(f64),
    /// An atom, or the empty list.
    Atom(Atom),
    Str(&'heap str),
    /// A compound, or a list cell, whose name is `'[|]'`.
    Compound(Compound),
}

/// A compound's functor and the place of its arguments.
#[derive(Clone, Copy, Debug)]
pub struct Compound {
    pub functor: Functor,
    start: usize,
}

impl Compound {
    pub fn name(self) -> Atom {
        self.functor.name()
    }

    pub fn arity(self) -> usize {
        self.functor.arity()
    }

    /// The heap offset of an argument, counted from zero.
    #[inline(always)]
    pub fn offset_of(self, index: usize) -> usize {
        debug_assert!(index < self.arity());
        self.start + index * CELL_BYTES
    }
}

impl Heap {
    #[inline]
    pub fn view(&self, term: Cell) -> View<'_> {
        let term = self.deref(term);
        match term.tag() {
            Tag::Ref | Tag::Attributed => View::Var(term),
            Tag::Int => View::Int(term.bits() as i64 >> 3),
            Tag::Atom => View::Atom(Atom::from_index((term.bits() >> 3) as u32)),
            Tag::Struct | Tag::List => View::Compound(self.layout(term)),
            Tag::Boxed => match self.box_kind(term) {
                BoxKind::Float => View::Float(f64::from_bits(self.get(term.offset() + CELL_BYTES).bits())),
                BoxKind::Positive | BoxKind::Negative => View::Big,
                BoxKind::Rational => View::Rational,
                BoxKind::Str => View::Str(self.box_text(term)),
            },
            Tag::Header => unreachable!("a header is not a term"),
        }
    }

    /// The value of a dereferenced term, if it is a float.
    #[inline(always)]
    pub fn as_float(&self, term: Cell) -> Option<f64> {
        let is_float =
            term.tag() == Tag::Boxed && self.get(term.offset()) == BoxKind::Float.header(CELL_BYTES);
        is_float.then(|| f64::from_bits(self.get(term.offset() + CELL_BYTES).bits()))
    }

    /// The parts of a cell that is known to be a compound.
    #[inline(always)]
    pub fn layout(&self, compound: Cell) -> Compound {
        debug_assert!(compound.is_compound());
        let offset = compound.offset();
        if compound.tag() == Tag::List {
            Compound { functor: Functor::LIST, start: offset }
        } else {
            Compound { functor: Functor::from_header(self.get(offset)), start: offset + CELL_BYTES }
        }
    }

    #[inline]
    pub fn as_compound(&self, term: Cell) -> Option<Compound> {
        let term = self.deref(term);
        term.is_compound().then(|| self.layout(term))
    }

    /// An argument, counted from zero and dereferenced.
    #[inline(always)]
    pub fn arg(&self, compound: Compound, index: usize) -> Cell {
        self.deref(self.get(compound.offset_of(index)))
    }

    /// The arguments, not dereferenced.
    #[inline(always)]
    pub fn args(&self, compound: Compound) -> &[Cell] {
        self.words(compound.start, compound.arity())
    }

    /// The dereferenced arguments of `term`, if it is `name` with `N` of them.
    #[inline]
    pub fn matches<const N: usize>(&self, term: Cell, name: Atom) -> Option<[Cell; N]> {
        let compound = self.as_compound(term).filter(|found| found.functor == Functor::new(name, N))?;
        Some(std::array::from_fn(|index| self.arg(compound, index)))
    }

    /// The functor and the arguments of an atom or a compound.
    #[inline]
    pub fn as_callable(&self, term: Cell) -> Option<(Functor, &[Cell])> {
        let term = self.deref(term);
        if term.is_compound() {
            let compound = self.layout(term);
            return Some((compound.functor, self.args(compound)));
        }
        term.as_atom().map(|name| (Functor::new(name, 0), &[][..]))
    }

    /// Strips `Module:` prefixes, and gives the innermost module, or `default`, with what is left.
    #[inline]
    pub fn strip_module(&self, default: Atom, term: Cell) -> (Atom, Cell) {
        let (mut module, mut term) = (default, self.deref(term));
        // A cyclic chain of prefixes is longer than the heap.
        for _ in 0..self.top {
            let Some([prefix, rest]) = self.matches(term, super::atom!(":")) else { break };
            let Some(name) = prefix.as_atom() else { break };
            (module, term) = (name, rest);
        }
        (module, term)
    }
}
