//! The type tests, as sets of kinds of term.

use crate::term::{Atom, BoxKind, Cell, Heap, Tag, atom};

/// One bit for each tag, then one for each kind of box and for the empty list.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Types(pub u16);

impl Types {
    pub const VAR: Types = Types(0b11);
    pub const SMALL: Types = Types(1 << Tag::Int as u8);
    pub const ATOM: Types = Types(1 << Tag::Atom as u8);
    pub const COMPOUND: Types = Types(0b11 << Tag::Struct as u8);
    pub const NIL: Types = Types(1 << 8);
    pub const FLOAT: Types = Types(1 << 9);
    const BIG: Types = Types(1 << 10);
    const RATIONAL: Types = Types(1 << 11);

    /// The set that the test of this name accepts.
    pub fn named(name: Atom) -> Option<Types> {
        const INTEGER: u16 = Types::SMALL.0 | Types::BIG.0;
        const TESTS: [(Atom, u16); 9] = [
            (atom!("var"), Types::VAR.0),
            (atom!("nonvar"), !Types::VAR.0),
            (atom!("atom"), Types::ATOM.0),
            (atom!("integer"), INTEGER),
            (atom!("float"), Types::FLOAT.0),
            (atom!("number"), INTEGER | Types::FLOAT.0 | Types::RATIONAL.0),
            (atom!("atomic"), !(Types::VAR.0 | Types::COMPOUND.0)),
            (atom!("compound"), Types::COMPOUND.0),
            (atom!("callable"), Types::ATOM.0 | Types::COMPOUND.0),
        ];
        TESTS.iter().find(|test| test.0 == name).map(|test| Types(test.1))
    }

    /// The kind of a dereferenced term.
    #[inline(always)]
    pub fn of(heap: &Heap, term: Cell) -> Types {
        match term.tag() {
            Tag::Boxed => Types::of_box(heap.box_kind(term)),
            _ if term == Cell::NIL => Types::NIL,
            tag => Types(1 << tag as u8),
        }
    }

    pub fn of_box(kind: BoxKind) -> Types {
        match kind {
            BoxKind::Float => Types::FLOAT,
            BoxKind::Positive | BoxKind::Negative => Types::BIG,
            BoxKind::Rational => Types::RATIONAL,
            BoxKind::Str => Types(1 << 12),
        }
    }

    #[inline(always)]
    pub fn meets(self, other: Types) -> bool {
        self.0 & other.0 != 0
    }
}
