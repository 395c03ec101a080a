//! The loops behind `length/2` and `memberchk/2`. Their other modes are in `library(control)`.

use crate::machine::builtins;
use crate::term::{CELL_BYTES, Cell, Error, Number, Tag};

builtins! {
    /// '$skip_list'(-Length, @List, -Tail) is det.
    pure det "$skip_list"(m, length: Cell, list: Cell, tail: Cell) {
        let end = m.heap.list_end(list);
        Ok(m.heap.unify_immediate(length, end.length.into()) && m.heap.unify(tail, end.tail))
    }

    /// '$fresh_list'(+Length, -List) is det.
    pure long "$fresh_list"(m, length: Number, list: Cell) {
        let length = if let Number::Int(length) = length { length as usize } else { usize::MAX };
        let made = m.heap.fresh_list(length)?;
        Ok(m.heap.unify(list, made))
    }

    /// '$find_member'(?Element, +List, -Rest) is semidet.
    /// Rest is `[]` once Element is found, or else the part of List that only Prolog can search.
    pure det "$find_member"(m, element: Cell, list: Cell, unsearched: Cell) {
        let mut rest = list;
        // A cyclic list is longer than the heap.
        for _ in 0..m.heap.top() / CELL_BYTES {
            let Some((item, tail)) = m.heap.uncons(rest) else {
                return match rest {
                    Cell::NIL => Ok(false),
                    _ if rest.is_var() => Ok(m.heap.unify(unsearched, rest)),
                    _ => Err(Error::wrong_type("list", rest)),
                };
            };
            if item == element {
                return Ok(m.heap.unify_immediate(unsearched, Cell::NIL));
            }
            if item.is_var() || element.is_var() || item.tag() == element.tag() && item.tag() as u8 >= Tag::Struct as u8 {
                let mark = m.heap.mark();
                let unifies = m.heap.trailing_all(|heap| heap.unify(item, element));
                if unifies && !m.heap.has_woken() {
                    return Ok(m.heap.unify_immediate(unsearched, Cell::NIL));
                }
                m.heap.undo_to(mark);
                if unifies {
                    return Ok(m.heap.unify(unsearched, rest));
                }
            }
            rest = tail;
        }
        Err(Error::wrong_type("list", list))
    }
}
