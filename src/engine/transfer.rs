//! Copies terms between a heap and Rust. Sharing is kept, so neither way takes exponential time.

use super::{Term, Terms};
use crate::term::{Cell, Functor, Heap, Map, Number, View};

/// Remembering each compound starts after this many, which small terms never reach.
const COMPOUNDS_BEFORE_SHARING: usize = 256;

/// Copies terms out of a heap, numbering their variables together.
#[derive(Default)]
pub struct Exporter {
    /// The dereferenced variables met so far, each with its number.
    pub variables: Option<Map<Cell, usize>>,
}

enum Step {
    Visit(Cell),
    /// The last `count` results are the parts of this compound, or the items of this list.
    Build {
        term: Cell,
        count: usize,
        is_list: bool,
    },
    /// The rest of a chain of list cells that is known not to end with `[]`.
    VisitChain(Cell),
}

impl Exporter {
    /// A cyclic term has no copy.
    #[inline]
    pub fn export(&mut self, heap: &Heap, term: Cell) -> Option<Term> {
        let term = heap.deref(term);
        if term.is_compound() {
            self.flat_list(heap, term).or_else(|| self.compound(heap, term))
        } else {
            Some(self.atomic(heap, term))
        }
    }

    fn leaf(&mut self, heap: &Heap, term: Cell) -> Term {
        match (heap.view(term), heap.as_number(term)) {
            (_, Some(Number::Int(value))) => Term::Int(value),
            (_, Some(Number::Float(value))) => Term::Float(value),
            (_, Some(number)) => match number.into_integer() {
                Ok(integer) => Term::BigInt(integer),
                Err(number) => Term::Rational(Box::new(number.to_rational().unwrap_or_default())),
            },
            _ if term == Cell::NIL => Term::List(Terms::default()),
            (View::Atom(name), _) => Term::atom(heap.atoms.text(name)),
            (View::Str(text), _) => Term::String(text.to_owned()),
            _ => {
                let variables = self.variables.get_or_insert_default();
                let next = variables.len();
                Term::Var(*variables.entry(term).or_insert(next))
            }
        }
    }

    /// The commonest compound by far, which needs no stack.
    fn flat_list(&mut self, heap: &Heap, list: Cell) -> Option<Term> {
        let end = heap.list_end(list);
        if end.tail != Cell::NIL || heap.items(list).any(Cell::is_compound) {
            return None;
        }
        let mut items = heap.items(list);
        // A range tells its length, so the items are allocated once.
        Some(Term::list((0..end.length).map(|_| self.atomic(heap, items.next().unwrap_or(Cell::NIL)))))
    }

    #[inline]
    fn atomic(&mut self, heap: &Heap, term: Cell) -> Term {
        term.as_int().map_or_else(|| self.leaf(heap, term), Term::Int)
    }

    fn compound(&mut self, heap: &Heap, root: Cell) -> Option<Term> {
        let (mut todo, mut results) = (vec![Step::Visit(root)], Vec::new());
        let (mut copies, mut compounds) = (Map::<Cell, Term>::new(), 0);
        while let Some(step) = todo.pop() {
            let (term, may_be_list) = match step {
                Step::Visit(term) => (heap.deref(term), true),
                Step::VisitChain(term) => (heap.deref(term), false),
                Step::Build { term, count, is_list } => {
                    let parts = results.drain(results.len() - count..).collect();
                    let name = || heap.atoms.text(heap.layout(term).name()).to_owned();
                    results.push(if is_list { Term::List(parts) } else { Term::Compound(name(), parts) });
                    if compounds > COMPOUNDS_BEFORE_SHARING {
                        copies.extend(results.last().map(|copy| (term, copy.clone())));
                    }
                    continue;
                }
            };
            let known =
                if term.is_compound() { copies.get(&term).cloned() } else { Some(self.leaf(heap, term)) };
            if let Some(copy) = known {
                results.push(copy);
                continue;
            }
            compounds += 1;
            if compounds == COMPOUNDS_BEFORE_SHARING && !heap.is_acyclic(root) {
                return None;
            }
            let (layout, first) = (heap.layout(term), todo.len() + 1);
            let is_list = may_be_list && heap.list_end(term).tail == Cell::NIL;
            todo.push(Step::Visit(term));
            match heap.uncons(term) {
                Some(_) if is_list => todo.extend(heap.items(term).map(Step::Visit)),
                Some((head, tail)) if heap.uncons(tail).is_some() => {
                    todo.extend([Step::Visit(head), Step::VisitChain(tail)])
                }
                _ => todo.extend(heap.args(layout).iter().copied().map(Step::Visit)),
            }
            todo[first..].reverse();
            todo[first - 1] = Step::Build { term, count: todo.len() - first, is_list };
        }
        results.pop()
    }
}

/// A copy for an error to carry, in which a cyclic term is just `'...'`.
pub fn export_abridged(heap: &Heap, term: Cell) -> Term {
    Exporter::default().export(heap, term).unwrap_or_else(|| Term::atom("..."))
}

/// Copies terms into a heap, giving equal numbers the same variable.
#[derive(Default)]
pub struct Importer {
    variables: Option<Map<usize, Cell>>,
}

impl Importer {
    /// One that gives back the variables that were exported.
    pub fn reversing(exporter: &Exporter) -> Importer {
        let reverse =
            |variables: &Map<Cell, usize>| variables.iter().map(|(&var, &number)| (number, var)).collect();
        Importer { variables: exporter.variables.as_ref().map(reverse) }
    }

    pub fn variables(&self) -> impl Iterator<Item = (usize, Cell)> {
        self.variables.iter().flatten().map(|(&number, &var)| (number, var))
    }

    #[inline]
    pub fn import(&mut self, heap: &mut Heap, term: &Term) -> Cell {
        if let Term::Int(value) = term { heap.integer(*value) } else { self.import_any(heap, term) }
    }

    fn import_any(&mut self, heap: &mut Heap, term: &Term) -> Cell {
        let (mut todo, mut copies) = (Vec::new(), Map::new());
        let root = self.outermost(heap, term, &mut todo, &mut copies);
        while let Some((place, part)) = todo.pop() {
            let cell = self.outermost(heap, part, &mut todo, &mut copies);
            heap.set(place, cell);
        }
        root
    }

    /// Builds the outermost layer of a term, and adds its parts to `todo` with the places that they go to.
    fn outermost<'t>(
        &mut self,
        heap: &mut Heap,
        term: &'t Term,
        todo: &mut Vec<(usize, &'t Term)>,
        copies: &mut Map<(*const Term, Option<&'t str>), Cell>,
    ) -> Cell {
        let (name, parts) = match term {
            Term::Var(number) => {
                return *self
                    .variables
                    .get_or_insert_default()
                    .entry(*number)
                    .or_insert_with(|| heap.new_var());
            }
            Term::Int(value) => return heap.integer(*value),
            Term::BigInt(value) => return heap.number(&value.clone().into()),
            Term::Rational(value) => return heap.number(&(**value).clone().into()),
            Term::Float(value) => return heap.float(*value),
            Term::Atom(name) => return heap.atom(name),
            Term::String(text) => return heap.string(text),
            Term::List(items) => (None, items),
            Term::Compound(name, args) => (Some(name.as_str()), args),
        };
        let key = parts.is_shared().then(|| (parts.as_ptr(), name));
        if let Some(&copy) = key.and_then(|key| copies.get(&key)) {
            return copy;
        }
        let copy = if let Some(name) = name {
            let functor = Functor::new(heap.atoms.intern(name), parts.len());
            let copy = heap.skeleton(functor);
            todo.extend(
                parts.iter().enumerate().rev().map(|(index, arg)| (heap.layout(copy).offset_of(index), arg)),
            );
            copy
        } else {
            parts.iter().rfold(Cell::NIL, |rest, item| {
                let small = if let Term::Int(value) = item { Cell::try_int(*value) } else { None };
                let pair = heap.cons(small.unwrap_or(Cell::NIL), rest);
                todo.extend(small.is_none().then(|| (heap.layout(pair).offset_of(0), item)));
                pair
            })
        };
        copies.extend(key.map(|key| (key, copy)));
        copy
    }
}
