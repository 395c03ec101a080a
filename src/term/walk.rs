//! Visiting terms without recursion, cyclic or heavily shared ones included.

use std::hash::Hash;
use std::mem::MaybeUninit;
use std::ops::Deref;

use super::{Bits, CELL_BYTES, Cell, Heap, Set, Tag, Variables, signal};

/// Notices that a walk meets some compound again, for almost nothing. It keeps one landmark, which it moves
/// after twice as many steps each time. It also takes for granted that a walk longer than the heap has.
pub(super) struct Landmark<T> {
    place: Option<T>,
    steps_left: usize,
    stride: usize,
    longest: usize,
}

impl<T: Copy + Eq> Landmark<T> {
    /// A walk may repeat itself for this many steps unnoticed, so that small terms never pay.
    const FIRST_STRIDE: usize = 1024;

    #[inline(always)]
    pub fn new(heap: &Heap) -> Self {
        Self::in_heap_of(heap.top / CELL_BYTES)
    }

    #[inline(always)]
    pub fn in_heap_of(cells: usize) -> Self {
        Landmark { place: None, steps_left: Self::FIRST_STRIDE, stride: Self::FIRST_STRIDE, longest: cells }
    }

    /// Takes a step, and tells whether the walk has repeated itself by now.
    #[inline(always)]
    pub fn has_repeated(&mut self, place: T) -> bool {
        if self.steps_left > 0 && self.place != Some(place) {
            self.steps_left -= 1;
            return false;
        }
        self.move_to(place)
    }

    #[cold]
    #[inline(never)]
    fn move_to(&mut self, place: T) -> bool {
        if self.place == Some(place) || self.stride > self.longest {
            (self.steps_left, self.longest) = (0, 0);
            return true;
        }
        self.stride *= 2;
        (self.place, self.steps_left) = (Some(place), self.stride);
        false
    }
}

#[cold]
#[inline(never)]
fn remember<T: Hash + Eq>(seen: &mut Option<Set<T>>, place: T) -> bool {
    seen.get_or_insert_default().insert(place)
}

/// A set of variables, which turns into a flag for each cell of the heap once that is no larger.
enum Met {
    Some(Option<Set<Cell>>),
    Many(Bits),
}

impl Met {
    #[inline(never)]
    fn insert(&mut self, heap: &Heap, var: Cell) -> bool {
        signal::give_way();
        match self {
            Met::Many(flags) => flags.insert(var.offset() / CELL_BYTES),
            Met::Some(Some(set)) if set.len() * 1024 > heap.top => {
                let mut flags = Bits::new(heap.top / CELL_BYTES);
                set.iter().for_each(|var| _ = flags.insert(var.offset() / CELL_BYTES));
                *self = Met::Many(flags);
                self.insert(heap, var)
            }
            Met::Some(set) => remember(set, var),
        }
    }
}

/// How many unfinished compounds a walk keeps with no allocation.
const NEAR: usize = 32;

/// A stack whose length stays in a register, since nothing that is not inlined can reach it.
struct Waiting<'a, T> {
    near: &'a mut [MaybeUninit<T>; NEAR],
    far: &'a mut Vec<T>,
    length: usize,
}

impl<T: Copy> Waiting<'_, T> {
    #[inline(always)]
    fn push(&mut self, item: T) {
        match self.near.get_mut(self.length) {
            Some(slot) => _ = slot.write(item),
            None => self.far.push(item),
        }
        self.length += 1;
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<T> {
        self.length = self.length.checked_sub(1)?;
        // SAFETY: each place below the length was written by a push.
        self.near.get(self.length).map(|slot| unsafe { slot.assume_init() }).or_else(|| self.far.pop())
    }
}

/// Does [`zip`](super::pairs::zip) for terms of any size.
#[inline(never)]
pub(super) fn zip_large<const SKIP_SAME: bool, H: Deref<Target = Heap>, R>(
    mut heap: H,
    mut left: Cell,
    mut right: Cell,
    mut differ: impl FnMut(&mut H, Cell, Cell) -> Option<R>,
) -> Option<R> {
    let (mut landmark, mut seen) = (Landmark::new(&heap), None);
    let mut waiting = Waiting { near: &mut [MaybeUninit::uninit(); NEAR], far: &mut Vec::new(), length: 0 };
    // The arguments that remain on the left, and how far those on the right are from them.
    let (mut next, mut end, mut distance) = (0, 0, 0);
    loop {
        if !(SKIP_SAME && left == right) {
            (left, right) = (Heap::deref(&heap, left), Heap::deref(&heap, right));
            let (mut first_left, mut first_right) = (left.offset(), right.offset());
            let arity = match (left.tag(), right.tag()) {
                _ if SKIP_SAME && left == right => 0,
                (Tag::List, Tag::List) => 2,
                (Tag::Struct, Tag::Struct) if heap.get(first_left) == heap.get(first_right) => {
                    (first_left, first_right) = (first_left + CELL_BYTES, first_right + CELL_BYTES);
                    heap.layout(left).arity()
                }
                _ => match differ(&mut heap, left, right) {
                    None => 0,
                    result => return result,
                },
            };
            if arity > 0 && (!landmark.has_repeated((left, right)) || remember(&mut seen, (left, right))) {
                if next != end {
                    waiting.push((next, end, distance));
                }
                (next, end, distance) =
                    (first_left, first_left + arity * CELL_BYTES, first_right.wrapping_sub(first_left));
            }
        }
        if next == end {
            (next, end, distance) = waiting.pop()?;
        }
        (left, right) = (heap.get(next), heap.get(next.wrapping_add(distance)));
        next += CELL_BYTES;
    }
}

impl Heap {
    /// Calls `visit` on each dereferenced subterm, depth first, until it gives a result. A shared
    /// subterm is entered at least once, but maybe not each time it occurs.
    #[inline(always)]
    pub fn find_subterm<R>(&self, term: Cell, visit: impl FnMut(Cell) -> Option<R>) -> Option<R> {
        let (mut landmark, mut seen) = (Landmark::new(self), None);
        self.walk(
            term,
            |subterm| self.deref(subterm),
            |compound| !landmark.has_repeated(compound) || remember(&mut seen, compound),
            visit,
        )
    }

    /// Like [`Heap::find_subterm`], but enters every occurrence, so `visit` must end a walk that is too long.
    #[inline(always)]
    pub fn find_in_tree<R>(&self, term: Cell, visit: impl FnMut(Cell) -> Option<R>) -> Option<R> {
        self.walk(term, |subterm| self.deref(subterm), |_| true, visit)
    }

    #[inline(always)]
    fn walk<R>(
        &self,
        mut term: Cell,
        reach: impl Fn(Cell) -> Cell,
        mut enters: impl FnMut(Cell) -> bool,
        mut visit: impl FnMut(Cell) -> Option<R>,
    ) -> Option<R> {
        let mut waiting =
            Waiting { near: &mut [MaybeUninit::uninit(); NEAR], far: &mut Vec::new(), length: 0 };
        let (mut next, mut remaining) = (0, 0);
        loop {
            term = reach(term);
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

    /// Like [`Heap::find_subterm`], for the variables alone.
    #[inline(always)]
    fn find_variable<R>(&self, term: Cell, mut visit: impl FnMut(Cell) -> Option<R>) -> Option<R> {
        let (mut landmark, mut seen) = (Landmark::new(self), None);
        self.walk(
            term,
            |subterm| self.skip_constants(subterm),
            |compound| !landmark.has_repeated(compound) || remember(&mut seen, compound),
            |subterm| if subterm.is_var() { visit(subterm) } else { None },
        )
    }

    /// Dereferences a term, and drops a few constants from its front if it is a list, such as a board.
    #[inline(always)]
    fn skip_constants(&self, term: Cell) -> Cell {
        let (mut term, mut steps) = (self.deref(term), 0..16);
        while term.tag() == Tag::List && self.get(term.offset()).is_immediate() && steps.next().is_some() {
            term = self.deref(self.get(term.offset() + CELL_BYTES));
        }
        term
    }

    #[inline]
    pub fn is_ground(&self, term: Cell) -> bool {
        let rest = self.skip_constants(term);
        let first = self.uncons(rest).map_or(rest, |(head, _)| head);
        rest.is_immediate() || !first.is_var() && self.has_no_variable(rest)
    }

    #[inline(never)]
    fn has_no_variable(&self, term: Cell) -> bool {
        self.find_variable(term, Some).is_none()
    }

    /// Whether the dereferenced variable occurs in the term.
    pub fn occurs(&self, var: Cell, term: Cell) -> bool {
        self.find_variable(term, |other| (other == var).then_some(())).is_some()
    }

    /// The distinct variables of a term, in order of first occurrence.
    pub fn variables(&self, term: Cell) -> Variables {
        const FEW: usize = 12;
        let (mut found, mut others) = (Variables::new(), Met::Some(None));
        self.find_variable::<()>(term, |var| {
            if !found[..found.len().min(FEW)].contains(&var)
                && (found.len() < FEW || others.insert(self, var))
            {
                found.push(var);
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
            self.find_variable::<()>(term, |subterm| {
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
        // A walk that ends before it repeats itself has seen a finite tree.
        let mut landmark = Landmark::new(self);
        let tired = self.find_in_tree(term, |subterm| {
            (subterm.is_compound() && landmark.has_repeated(subterm)).then_some(())
        });
        tired.is_none() || self.cycle_entries(term).is_empty()
    }

    /// The compounds of a term that a depth-first walk meets again inside themselves.
    pub fn cycle_entries(&self, term: Cell) -> Vec<Cell> {
        let mut is_open = super::Map::new();
        let mut entries = indexmap::IndexSet::<Cell>::new();
        let mut todo = vec![(self.deref(term), true)];
        while let Some((term, entering)) = todo.pop() {
            signal::give_way();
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
