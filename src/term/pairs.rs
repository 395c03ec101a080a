//! Walking two terms side by side.

use std::ops::Deref;

use super::walk::zip_large;
use super::{CELL_BYTES, Cell, Heap, Tag};

/// How many compounds a walk meets on the Rust stack, before it starts again in a way that is safe for any term.
const FUEL: usize = 200;

/// Walks two dereferenced terms left to right, and calls `differ` on each pair of subterms that are not
/// compounds of one functor, until it gives a result. It may see a pair again. `SKIP_SAME` passes over
/// identical cells.
#[inline(always)]
pub(super) fn zip<const SKIP_SAME: bool, H: Deref<Target = Heap>, R>(
    mut heap: H,
    left: Cell,
    right: Cell,
    mut differ: impl FnMut(&mut H, Cell, Cell) -> Option<R>,
) -> Option<R> {
    match zip_small::<SKIP_SAME, _, _>(&mut heap, left, right, FUEL, &mut differ) {
        (None, 0) => zip_large::<SKIP_SAME, _, _>(heap, left, right, differ),
        (result, _) => result,
    }
}

#[inline(always)]
fn are_lists(left: Cell, right: Cell) -> bool {
    let untagged = |cell: Cell| cell.bits().wrapping_sub(Tag::List as u64);
    (untagged(left) | untagged(right)) & 7 == 0
}

/// Also gives the fuel that is left. With none, the walk is unfinished.
fn zip_small<const SKIP_SAME: bool, H: Deref<Target = Heap>, R>(
    heap: &mut H,
    mut left: Cell,
    mut right: Cell,
    mut fuel: usize,
    differ: &mut impl FnMut(&mut H, Cell, Cell) -> Option<R>,
) -> (Option<R>, usize) {
    macro_rules! visit {
        ($left:expr, $right:expr) => {
            let (left, right) = (heap.get($left), heap.get($right));
            if !(SKIP_SAME && left == right) {
                let (left, right) = (Heap::deref(heap, left), Heap::deref(heap, right));
                let result;
                match left.is_compound() && right.is_compound() {
                    _ if SKIP_SAME && left == right => result = None,
                    true => (result, fuel) = zip_small::<SKIP_SAME, _, _>(heap, left, right, fuel, differ),
                    false => result = differ(heap, left, right),
                }
                if result.is_some() || fuel == 0 {
                    return (result, fuel);
                }
            }
        };
    }
    loop {
        fuel -= 1;
        if fuel == 0 {
            return (None, 0);
        }
        let (mut next, mut other) = (left.offset(), right.offset());
        if are_lists(left, right) {
            while SKIP_SAME && fuel > 1 && heap.get(next) == heap.get(other) {
                let tails = (heap.get(next + CELL_BYTES), heap.get(other + CELL_BYTES));
                if tails.0 == tails.1 {
                    return (None, fuel);
                } else if !are_lists(tails.0, tails.1) {
                    break;
                }
                (next, other, fuel) = (tails.0.offset(), tails.1.offset(), fuel - 1);
            }
            visit!(next, other);
        } else if left.tag() == Tag::Struct && right.tag() == Tag::Struct && heap.get(next) == heap.get(other)
        {
            let Some(all_but_last) = heap.layout(left).arity().checked_sub(1) else { return (None, fuel) };
            for _ in 0..all_but_last {
                (next, other) = (next + CELL_BYTES, other + CELL_BYTES);
                visit!(next, other);
            }
        } else {
            return (differ(heap, left, right), fuel);
        }
        (left, right) =
            (Heap::deref(heap, heap.get(next + CELL_BYTES)), Heap::deref(heap, heap.get(other + CELL_BYTES)));
        if SKIP_SAME && left == right {
            return (None, fuel);
        }
    }
}
