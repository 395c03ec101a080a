//! Two common shapes of a builtin's solutions.

use crate::machine::Solutions;
use crate::term::{Cell, Heap, atom};

/// The rows of a table that unify with the arguments.
pub fn among<const N: usize>(heap: &mut Heap, args: [Cell; N], rows: Vec<[Cell; N]>) -> Solutions {
    let pattern = heap.compound(atom!("$term"), &args);
    let rows: Vec<Cell> = rows.iter().map(|row| heap.compound(atom!("$term"), row)).collect();
    Solutions::each(heap, pattern, rows)
}

/// A solution for each item that `attempt` can unify with the first `N` arguments.
pub fn each_item<const N: usize, I>(
    items: I,
    attempt: impl Fn(&mut Heap, [Cell; N], I::Item) -> bool + Send + 'static,
) -> Solutions
where
    I: Iterator<Item: Send> + Send + 'static,
{
    Solutions::lazy(items, move |m, item| {
        let args = m.first_args();
        Ok(attempt(&mut m.heap, args, item))
    })
}
