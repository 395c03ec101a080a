//! Reading and building lists.

use super::{CELL_BYTES, Cell, Error, Heap, Result, Tag, signal};

/// How far a chain of list cells goes.
#[derive(Clone, Copy, Debug)]
pub struct ListEnd {
    pub length: usize,
    /// `[]` for a list, a variable for a partial list, a list cell if the chain is cyclic.
    pub tail: Cell,
}

impl Heap {
    #[inline]
    pub fn cons(&mut self, head: Cell, tail: Cell) -> Cell {
        Cell::pointer(Tag::List, self.push_all(&[head, tail]))
    }

    pub fn list(&mut self, items: &[Cell]) -> Cell {
        self.list_with_tail(items.iter().copied(), Cell::NIL)
    }

    pub fn list_with_tail(&mut self, items: impl IntoIterator<Item = Cell>, tail: Cell) -> Cell {
        let start = self.top;
        for item in items {
            let next = Cell::pointer(Tag::List, self.top + 2 * CELL_BYTES);
            self.push_all(&[item, next]);
        }
        if self.top == start {
            return tail;
        }
        self.set(self.top - CELL_BYTES, tail);
        Cell::pointer(Tag::List, start)
    }

    /// A list of fresh variables.
    pub fn fresh_list(&mut self, length: usize) -> Result<Cell> {
        self.ensure_room(length.saturating_mul(2))?;
        let start = self.top;
        let vars = (0..length).map(|index| Cell::pointer(Tag::Ref, start + 2 * index * CELL_BYTES));
        Ok(self.list_with_tail(vars.inspect(|_| signal::give_way()), Cell::NIL))
    }

    /// The dereferenced head and tail of a list cell.
    #[inline(always)]
    pub fn uncons(&self, term: Cell) -> Option<(Cell, Cell)> {
        let term = self.deref(term);
        let part = |index: usize| self.deref(self.get(term.offset() + index * CELL_BYTES));
        (term.tag() == Tag::List).then(|| (part(0), part(1)))
    }

    #[inline]
    pub fn list_end(&self, list: Cell) -> ListEnd {
        let mut end = ListEnd { length: 0, tail: self.deref(list) };
        // A cyclic list is longer than the heap.
        while end.tail.tag() == Tag::List && end.length * CELL_BYTES < self.top {
            end.tail = self.deref(self.get(end.tail.offset() + CELL_BYTES));
            end.length += 1;
        }
        end
    }

    /// The length of a proper list, or the ISO error for anything else.
    #[inline]
    pub fn list_length(&self, list: Cell) -> Result<usize> {
        match self.list_end(list) {
            ListEnd { length, tail: Cell::NIL } => Ok(length),
            ListEnd { tail, .. } if tail.is_var() => Err(Error::instantiation()),
            _ => Err(Error::wrong_type("list", list)),
        }
    }

    /// The dereferenced items of a proper list, or the ISO error for anything else.
    pub fn list_items(&self, list: Cell) -> Result<Vec<Cell>> {
        let mut items = Vec::with_capacity(self.list_length(list)?);
        items.extend(self.items(list).inspect(|_| signal::give_way()));
        Ok(items)
    }

    /// The dereferenced items up to the first tail that is not a list cell. Endless on a cyclic list.
    pub fn items(&self, mut list: Cell) -> impl Iterator<Item = Cell> {
        std::iter::from_fn(move || {
            let (head, tail) = self.uncons(list)?;
            list = tail;
            Some(head)
        })
    }

    /// Accepts what could become a list, as the ISO builtins do for a result.
    pub fn ensure_partial_list(&self, list: Cell) -> Result<()> {
        let tail = self.list_end(list).tail;
        (tail.is_var() || tail == Cell::NIL).ok_or_else(|| Error::wrong_type("list", list))
    }
}
