//! Visiting terms without recursion, cyclic or heavily shared ones included.

use std::hash::Hash;
use std::ops::Deref;

use smallvec::SmallVec;

use super::{CELL_BYTES, Cell, Heap, Set, Tag};

/// Tells a walk which compounds it has entered before. It starts to remember only once the walk has
/// taken more steps than a tree in the heap could need, so ordinary terms never pay for it.
struct Revisits<T> {
    free_steps: usize,
    seen: Option<Set<T>>,
}

impl<T: Hash + Eq> Revisits<T> {
    #[inline(always)]
    fn new(heap: &Heap) -> Self {
        Revisits { free_steps: heap.top / (2 * CELL_BYTES), seen: None }
    }

    #[inline(always)]
    fn is_new(&mut self, place: T) -> bool {
        if self.free_steps == 0 {
            return self.remember(place);
        }
        self.free_steps -= 1;
        true
    }

    #[cold]
    #[inline(never)]
    fn remember(&mut self, place: T) -> bool {
        self.seen.get_or_insert_default().insert(place)
    }
}

/// Walks two terms side by side, left to right, and calls `differ` on each pair of subterms that are
/// not compounds of one functor, until it gives a result. `SKIP_SAME` passes over identical cells.
#[inline(always)]
pub(super) fn zip<const SKIP_SAME: bool, H: Deref<Target = Heap>, R>(
    heap: &mut H,
    mut left: Cell,
    mut right: Cell,
    mut differ: impl FnMut(&mut H, Cell, Cell) -> Option<R>,
) -> Option<R> {
    let mut revisits = Revisits::new(heap);
    let mut waiting = SmallVec::<[(usize, usize, usize); 16]>::new();
    let (mut next_left, mut next_right, mut remaining) = (0, 0, 0);
    loop {
        (left, right) = (Heap::deref(heap, left), Heap::deref(heap, right));
        if !(SKIP_SAME && left == right) {
            let parts = (left.is_compound() && left.tag() == right.tag())
                .then(|| (heap.layout(left), heap.layout(right)))
                .filter(|(a, b)| a.functor == b.functor);
            match parts {
                None => {
                    if let Some(result) = differ(heap, left, right) {
                        return Some(result);
                    }
                }
                Some((a, b)) if a.arity() > 0 && revisits.is_new((left, right)) => {
                    if remaining > 0 {
                        waiting.push((next_left, next_right, remaining));
                    }
                    (next_left, next_right, remaining) = (a.offset_of(0), b.offset_of(0), a.arity());
                }
                Some(_) => {}
            }
        }
        if remaining == 0 {
            (next_left, next_right, remaining) = waiting.pop()?;
        }
        (left, right) = (heap.get(next_left), heap.get(next_right));
        (next_left, next_right, remaining) = (next_left + CELL_BYTES, next_right + CELL_BYTES, remaining - 1);
    }
}

impl Heap {
    /// Calls `visit` on each dereferenced subterm, depth first, until it gives a result. A shared
    /// subterm is entered at least once, but maybe not each time it occurs.
    #[inline(always)]
    pub fn find_subterm<R>(&self, term: Cell, visit: impl FnMut(Cell) -> Option<R>) -> Option<R> {
        let mut revisits = Revisits::new(self);
        self.walk(term, |compound| revisits.is_new(compound), visit)
    }

    /// Like [`Heap::find_subterm`], but enters every occurrence, so `visit` must end a walk that is too long.
    #[inline(always)]
    pub fn find_in_tree<R>(&self, term: Cell, visit: impl FnMut(Cell) -> Option<R>) -> Option<R> {
        self.walk(term, |_| true, visit)
    }

    #[inline(always)]
    fn walk<R>(
        &self,
        mut term: Cell,
        mut enters: impl FnMut(Cell) -> bool,
        mut visit: impl FnMut(Cell) -> Option<R>,
    ) -> Option<R> {
        let mut waiting = SmallVec::<[(usize, usize); 16]>::new();
        let (mut next, mut remaining) = (0, 0);
        loop {
            term = self.deref(term);
            if let Some(result) = visit(term) {
                return Some(result);
            }
            if term.is_compound() {
                let compound = self.layout(term);
                if compound.arity() > 0 && enters(term) {
                    if remaining > 0 {
                        waiting.push((next, remaining));
                    }
                    (next, remaining) = (compound.offset_of(0), compound.arity());
                }
            }
            if remaining == 0 {
                (next, remaining) = waiting.pop()?;
            }
            term = self.get(next);
            (next, remaining) = (next + CELL_BYTES, remaining - 1);
        }
    }

    pub fn is_ground(&self, term: Cell) -> bool {
        self.find_subterm(term, |subterm| subterm.is_var().then_some(())).is_none()
    }

    /// Whether the dereferenced variable occurs in the term.
    pub fn occurs(&self, var: Cell, term: Cell) -> bool {
        self.find_subterm(term, |subterm| (subterm == var).then_some(())).is_some()
    }

    /// The distinct variables of a term, in order of first occurrence.
    pub fn variables(&self, term: Cell) -> Vec<Cell> {
        const FEW: usize = 12;
        let (mut found, mut seen) = (Vec::new(), Set::new());
        self.find_subterm::<()>(term, |subterm| {
            let few = &found[..found.len().min(FEW)];
            if subterm.is_var() && !few.contains(&subterm) && (found.len() < FEW || seen.insert(subterm)) {
                found.push(subterm);
            }
            None
        });
        found
    }

    /// The attributed variables of a term and of their attributes.
    pub fn attributed_variables(&self, term: Cell) -> Vec<Cell> {
        let (mut found, mut seen, mut searched) = (Vec::new(), Set::new(), 0);
        let mut next = self.has_attributes.then_some(term);
        while let Some(term) = next {
            self.find_subterm::<()>(term, |subterm| {
                if subterm.tag() == Tag::Attributed && seen.insert(subterm) {
                    found.push(subterm);
                }
                None
            });
            next = found.get(searched).map(|&var| self.attributes(var));
            searched += 1;
        }
        found
    }

    pub fn is_acyclic(&self, term: Cell) -> bool {
        // A walk that ends before it has to remember anything has seen a finite tree.
        let mut steps = self.top / (2 * CELL_BYTES);
        let tired = self.find_subterm(term, |subterm| {
            steps -= usize::from(subterm.is_compound());
            (steps == 0).then_some(())
        });
        tired.is_none() || self.cycle_entries(term).is_empty()
    }

    /// The compounds of a term that a depth-first walk meets again inside themselves.
    pub fn cycle_entries(&self, term: Cell) -> Vec<Cell> {
        let mut is_open = super::Map::new();
        let mut entries = indexmap::IndexSet::<Cell>::new();
        let mut todo = vec![(self.deref(term), true)];
        while let Some((term, entering)) = todo.pop() {
            match is_open.get(&term) {
                _ if !term.is_compound() => {}
                _ if !entering => drop(is_open.insert(term, false)),
                Some(true) => drop(entries.insert(term)),
                Some(false) => {}
                None => {
                    is_open.insert(term, true);
                    todo.push((term, false));
                    todo.extend(
                        self.args(self.layout(term)).iter().rev().map(|&arg| (self.deref(arg), true)),
                    );
                }
            }
        }
        entries.into_iter().collect()
    }
}
