//! A call's key: its arguments as trees, breadth first, up to the names of their variables.

use crate::compile::Switch;
use crate::machine::Machine;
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

/// Takes the arguments in the registers back to what they were when they had this key, whatever
/// `nb_setarg/3` has done to them since. The machine must be in the past.
pub fn rewind(m: &mut Machine, key: &[Cell], arity: usize) {
    let (earlier, holder) = (m.heap.paste(key), m.heap.allocate(arity));
    let mut places = vec![Cell::NIL; key.len()];
    for (reg, place) in (0..).zip(&mut places[..arity]) {
        *place = Cell::pointer(Tag::Ref, holder + usize::from(reg) * CELL_BYTES);
        m.heap.set(place.offset(), m.reg(reg));
    }
    for (index, cell) in terms(key) {
        let (then, now) =
            (m.heap.deref(m.heap.get(earlier + index * CELL_BYTES)), m.heap.deref(places[index]));
        let is_alike = match then.tag() {
            Tag::Ref => now.is_var(),
            Tag::Boxed => m.heap.identical(then, now),
            _ => Switch::key(&m.heap, then) == Switch::key(&m.heap, now),
        };
        let is_first_occurrence = then.is_var() && then.offset() >= earlier;
        if !is_alike {
            // A variable lives again in its own cell, where whatever gets bound to it will find the new value.
            m.rewind_cell(places[index].offset(), if is_first_occurrence { places[index] } else { then });
        }
        if is_first_occurrence {
            m.heap.set(then.offset(), m.heap.deref(places[index]));
        }
        if cell.is_compound() {
            descend(&m.heap, cell, m.heap.deref(places[index]), &mut places);
        }
    }
    (0..arity).for_each(|index| m.set_reg(index as u16, m.heap.get(holder + index * CELL_BYTES)));
}
