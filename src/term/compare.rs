//! The standard order of terms.

use std::cmp::Ordering;

use super::pairs::zip;
use super::{Atom, Cell, Heap, Tag, View, atom};

impl Heap {
    pub const ORDERS: [Atom; 3] = [atom!("<"), atom!("="), atom!(">")];

    /// Whether the terms are identical, as `==/2` asks.
    #[inline(always)]
    pub fn identical(&self, left: Cell, right: Cell) -> bool {
        let (left, right) = (self.deref(left), self.deref(right));
        left == right
            || left.tag() == right.tag()
                && left.tag() as u8 >= Tag::Struct as u8
                && self.same_shape(left, right)
    }

    #[inline(never)]
    fn same_shape(&self, left: Cell, right: Cell) -> bool {
        zip::<true, _, _>(self, left, right, |heap, a, b| (!heap.same_box(a, b)).then_some(())).is_none()
    }

    #[inline(always)]
    pub fn compare(&self, left: Cell, right: Cell) -> Ordering {
        let (left, right) = (self.deref(left), self.deref(right));
        if left == right {
            return Ordering::Equal;
        }
        self.compare_alike(left, right).unwrap_or_else(|| self.compare_terms(left, right))
    }

    /// Orders two small integers, two atoms or two variables.
    #[inline(always)]
    fn compare_alike(&self, left: Cell, right: Cell) -> Option<Ordering> {
        if let (Some(a), Some(b)) = (left.as_int(), right.as_int()) {
            Some(a.cmp(&b))
        } else if let (Some(a), Some(b)) = (left.as_atom(), right.as_atom()) {
            Some(self.compare_atoms(a, b))
        } else {
            (left.is_var() && right.is_var()).then(|| self.compare_variables(left, right))
        }
    }

    /// What `compare/3` says of the terms.
    #[inline(always)]
    pub fn order_of(&self, left: Cell, right: Cell) -> Atom {
        Heap::ORDERS[(self.compare(left, right) as i8 + 1) as usize]
    }

    #[inline(never)]
    fn compare_terms(&self, left: Cell, right: Cell) -> Ordering {
        zip::<true, _, _>(
            self,
            left,
            right,
            #[inline(always)]
            |heap, a, b| {
                heap.compare_alike(a, b)
                    .or_else(|| Some(heap.compare_leaves(a, b)).filter(|order| order.is_ne()))
            },
        )
        .unwrap_or(Ordering::Equal)
    }

    #[inline(always)]
    fn compare_variables(&self, left: Cell, right: Cell) -> Ordering {
        // Age is not part of a variant, so a result that depends on it cannot be remembered.
        self.note_effect();
        left.offset().cmp(&right.offset())
    }

    #[inline(always)]
    fn compare_atoms(&self, left: Atom, right: Atom) -> Ordering {
        self.atoms.rank(left).cmp(&self.atoms.rank(right)).then_with(|| self.compare_names(left, right))
    }

    #[inline(never)]
    fn compare_names(&self, left: Atom, right: Atom) -> Ordering {
        let key = |atom| (atom != Atom::NIL, self.atoms.text(atom));
        key(left).cmp(&key(right))
    }

    /// Orders distinct cells that are neither two atoms, nor two variables, nor compounds of one functor.
    #[inline(never)]
    fn compare_leaves(&self, left: Cell, right: Cell) -> Ordering {
        let (a, b) = (self.view(left), self.view(right));
        rank(a).cmp(&rank(b)).then_with(|| match (a, b) {
            (View::Str(a), View::Str(b)) => a.cmp(b),
            (View::Compound(a), View::Compound(b)) => {
                a.arity().cmp(&b.arity()).then_with(|| self.compare_atoms(a.name(), b.name()))
            }
            _ => match (self.as_number(left), self.as_number(right)) {
                (Some(a), Some(b)) => a.standard_order(&b),
                _ => unreachable!("terms of one rank are of one kind"),
            },
        })
    }
}

fn rank(view: View<'_>) -> u8 {
    match view {
        View::Var(_) => 0,
        View::Int(_) | View::Big | View::Rational | View::Float(_) => 1,
        View::Str(_) => 2,
        View::Atom(_) => 3,
        View::Compound(_) => 4,
    }
}
