//! An answer: the value of each variable of the key, followed by the terms that the call built for them.
//!
//! Those keep their order in the heap, and so their sharing and the ages of their variables. Whatever is
//! older than the call is a part of its arguments, and is named by its place in the key, as an *import*:
//! a hit then shares with its own arguments what the real call would have.

use smallvec::SmallVec;

use super::key::{self, MAX_CELLS};
use super::table::Cells;
use crate::term::{CELL_BYTES, Cell, Heap, Map, Set, Tag};

/// No answer holds an attributed variable, so their tag is free.
const IMPORT: Tag = Tag::Attributed;

/// Appends the answer to `cells`, which hold the key. `start` is the heap's top when the call began.
pub fn record(heap: &Heap, places: &[Cell], start: usize, cells: &mut Cells) -> Option<()> {
    let values: Cells = key::variables(cells).map(|index| heap.deref(places[index])).collect();
    if values.iter().all(|value| value.is_immediate()) {
        cells.extend(values);
        return Some(());
    }
    let imports = imports(heap, cells, places);
    let is_import = |term: Cell| term.tag() != Tag::Boxed && term.offset() < start;
    let built = reachable(heap, &values, is_import)?;
    let translate = |term: Cell| match heap.deref(term) {
        term if term.is_immediate() => Some(term),
        term if is_import(term) => Some(Cell::pointer(IMPORT, (*imports.get(&term)?)? * CELL_BYTES)),
        term => Some(Cell::pointer(
            term.tag(),
            (values.len() + built.binary_search(&term.offset()).ok()?) * CELL_BYTES,
        )),
    };
    let mut raw = 0;
    for cell in values.iter().copied().chain(built.iter().map(|&offset| heap.get(offset))) {
        cells.push(if raw > 0 || cell.tag() == Tag::Header { cell } else { translate(cell)? });
        raw = if raw == 0 { cell.raw_words() } else { raw - 1 };
    }
    Some(())
}

/// The place in the key of each compound and variable of the arguments. A compound that is in two places
/// has none: another call with this key may have two compounds there, and which is meant is unknown.
fn imports(heap: &Heap, key: &[Cell], places: &[Cell]) -> Map<Cell, Option<usize>> {
    let mut imports = Map::with_capacity(key.len() / 2);
    for (index, cell) in key::terms(key).filter(|(_, cell)| !cell.is_immediate()) {
        let term = heap.deref(places[index]);
        if cell.is_compound() {
            imports.entry(term).and_modify(|place| *place = None).or_insert(Some(index));
        } else if term.is_var() {
            imports.entry(term).or_insert(Some(index));
        }
    }
    imports
}

/// The offsets, in order, of the cells that the values reach without passing through an import.
fn reachable(heap: &Heap, values: &[Cell], is_import: impl Fn(Cell) -> bool) -> Option<Vec<usize>> {
    let (mut seen, mut offsets) = (Set::with_capacity(48), Vec::with_capacity(128));
    let mut todo = SmallVec::<Cell, 32>::from(values);
    while let Some(term) = todo.pop().map(|term| heap.deref(term)) {
        if term.is_immediate() || is_import(term) || !seen.insert(term) {
            continue;
        }
        let count = match term.tag() {
            Tag::Ref => 1,
            Tag::Attributed => return None,
            Tag::Boxed => heap.box_words(term).len(),
            tag => heap.layout(term).arity() + usize::from(tag == Tag::Struct),
        };
        if offsets.len() + count > MAX_CELLS {
            return None;
        }
        offsets.extend((0..count).map(|index| term.offset() + index * CELL_BYTES));
        todo.extend(heap.as_compound(term).map_or_default(|compound| heap.args(compound)));
    }
    offsets.sort_unstable();
    offsets.dedup();
    Some(offsets)
}

pub fn has_imports(answer: &[Cell]) -> bool {
    key::terms(answer).any(|(_, cell)| cell.tag() == IMPORT)
}

/// Binds the variables of a call as the answer says. `places` matter only if it has imports.
#[inline]
pub fn apply(heap: &mut Heap, answer: &[Cell], variables: &[Cell], places: &[Cell]) {
    if answer.iter().all(|value| value.is_immediate()) {
        return variables.iter().zip(answer).for_each(|(&variable, &value)| heap.bind(variable, value));
    }
    let start = heap.paste(answer);
    for (index, import) in key::terms(answer).filter(|(_, cell)| cell.tag() == IMPORT) {
        heap.set(start + index * CELL_BYTES, heap.deref(places[import.offset() / CELL_BYTES]));
    }
    // Which of two variables is bound to the other depends on their ages in this call.
    for (index, &variable) in variables.iter().enumerate() {
        heap.unify(variable, heap.get(start + index * CELL_BYTES));
    }
}
