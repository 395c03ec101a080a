//! A call's key: its arguments as trees, breadth first, up to the names of their variables.

use crate::term::{CELL_BYTES, Cell, Heap, Tag};

/// A call or an answer larger than this many cells is not remembered.
pub const MAX_CELLS: usize = 4096;

/// The places of the cells that are terms, rather than functors or the words of a box.
pub fn terms(cells: &[Cell]) -> impl Iterator<Item = (usize, Cell)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        loop {
            let (index, cell) = (next, *cells.get(next)?);
            next += 1 + cell.raw_words();
            if cell.tag() != Tag::Header {
                return Some((index, cell));
            }
        }
    })
}

/// The places where each variable first occurs.
pub fn variables(key: &[Cell]) -> impl Iterator<Item = usize> {
    terms(key)
        .filter(|&(index, cell)| cell == Cell::pointer(Tag::Ref, index * CELL_BYTES))
        .map(|(index, _)| index)
}

/// Points the places of a compound's arguments at those of the term that it stands for.
#[inline]
fn descend(heap: &Heap, in_key: Cell, term: Cell, places: &mut [Cell]) {
    let (first, compound) =
        (in_key.offset() / CELL_BYTES + usize::from(in_key.tag() == Tag::Struct), heap.layout(term));
    for index in 0..compound.arity() {
        places[first + index] = Cell::pointer(Tag::Ref, compound.offset_of(index));
    }
}

/// Fills `places` with the part of the arguments that each term of their key stands for.
pub fn locate(heap: &Heap, key: &[Cell], args: impl Iterator<Item = Cell>, places: &mut Vec<Cell>) {
    places.clear();
    places.extend(args);
    places.resize(key.len(), Cell::NIL);
    for (index, cell) in terms(key).filter(|(_, cell)| cell.is_compound()) {
        descend(heap, cell, heap.deref(places[index]), places);
    }
}
