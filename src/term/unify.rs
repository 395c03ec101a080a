//! Unification.

use super::pairs::zip;
use super::{Cell, Heap, Map, Tag};

impl Heap {
    /// Unifies two terms. On failure, some bindings may remain for backtracking to undo.
    #[inline(always)]
    pub fn unify(&mut self, left: Cell, right: Cell) -> bool {
        let (left, right) = (self.deref(left), self.deref(right));
        left == right || self.unify_distinct(left, right)
    }

    /// Unifies two dereferenced terms that are not one cell.
    #[inline(always)]
    pub fn unify_distinct(&mut self, left: Cell, right: Cell) -> bool {
        if left.is_compound() && right.is_compound() {
            zip::<true, _, _>(
                self,
                left,
                right,
                #[inline(always)]
                |heap, a, b| (!heap.unify_leaves(a, b)).then_some(()),
            )
            .is_none()
        } else {
            self.unify_leaves(left, right)
        }
    }

    /// Unifies distinct dereferenced cells that are not compounds of one functor.
    #[inline(always)]
    fn unify_leaves(&mut self, left: Cell, right: Cell) -> bool {
        match (left.is_var(), right.is_var()) {
            (false, false) => return self.same_box(left, right),
            (true, false) => self.bind(left, right),
            (false, true) => self.bind(right, left),
            (true, true) => {
                // Binding a plain variable wakes nothing, and binding the younger one often needs no trail.
                let rank = |var: Cell| var.bits().rotate_right(1) as i64;
                if rank(left) > rank(right) { self.bind(left, right) } else { self.bind(right, left) }
            }
        }
        true
    }

    #[inline(always)]
    pub(super) fn same_box(&self, left: Cell, right: Cell) -> bool {
        left.tag() == Tag::Boxed && right.tag() == Tag::Boxed && self.box_words(left) == self.box_words(right)
    }

    /// Unifies a term with a small integer or an atom.
    #[inline(always)]
    pub fn unify_immediate(&mut self, term: Cell, immediate: Cell) -> bool {
        let term = self.deref(term);
        if term.is_var() {
            self.bind(term, immediate);
            return true;
        }
        term == immediate
    }

    pub fn unify_with_occurs_check(&mut self, left: Cell, right: Cell) -> bool {
        let clash = |heap: &mut &mut Heap, a: Cell, b: Cell| {
            let loops = a.is_var() && heap.occurs(a, b) || b.is_var() && heap.occurs(b, a);
            (loops || !heap.unify_leaves(a, b)).then_some(())
        };
        let (left, right) = (self.deref(left), self.deref(right));
        left == right || zip::<true, _, _>(self, left, right, clash).is_none()
    }

    /// Whether the terms unify, attributes aside. Nothing stays bound.
    pub fn unifiable(&mut self, left: Cell, right: Cell) -> bool {
        self.tentatively(|heap| heap.unify(left, right))
    }

    /// Whether `specific` is an instance of `general`.
    pub fn subsumes(&mut self, general: Cell, specific: Cell) -> bool {
        let before = self.variables(specific);
        self.tentatively(|heap| {
            let mut distinct = super::Set::new();
            heap.unify(general, specific)
                && before.iter().map(|&var| heap.deref(var)).all(|var| var.is_var() && distinct.insert(var))
        })
    }

    /// Whether the terms are the same but for the names of their variables.
    pub fn is_variant(&self, left: Cell, right: Cell) -> bool {
        let (mut forth, mut back) = (Map::new(), Map::new());
        let clash = |heap: &mut &Heap, a: Cell, b: Cell| {
            let alike = if a.is_var() && b.is_var() {
                *forth.entry(a).or_insert(b) == b && *back.entry(b).or_insert(a) == a
            } else {
                a == b || heap.same_box(a, b)
            };
            (!alike).then_some(())
        };
        zip::<false, _, _>(self, self.deref(left), self.deref(right), clash).is_none()
    }
}
