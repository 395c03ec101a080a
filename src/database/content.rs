//! How a clause's term is kept.

use std::rc::Rc;

use crate::compile::Code;
use crate::term::{Atom, Attributes, Bits, Cell, Error, Heap, Record, Result, atom};

/// The most arguments that a clause holds in itself.
const SHORT: usize = 3;

pub enum Content {
    /// A flat fact that needs no memory of its own, so that a call has one place less to visit.
    Short {
        name: Atom,
        arity: u8,
        values: [Cell; SHORT],
    },
    /// A fact whose arguments are all atoms or small integers.
    Flat(Record),
    Fact(Record),
    /// Its term is `Head :- Body`. Calls from the database give it code of its own, and are counted till then.
    Rule {
        term: Record,
        code: Option<Rc<Code>>,
        calls: u8,
    },
}

impl Content {
    #[inline]
    pub fn new(heap: &mut Heap, head: Cell, body: Option<Cell>) -> Result<Content> {
        if let Some(body) = body {
            let rule = heap.compound(atom!(":-"), &[head, body]);
            return Ok(Content::Rule { term: acyclic_record(heap, rule)?, code: None, calls: 0 });
        }
        let (functor, args) = heap.as_callable(head).expect("a head is callable");
        Ok(if !args.iter().all(|&arg| heap.deref(arg).is_immediate()) {
            Content::Fact(acyclic_record(heap, head)?)
        } else if (1..=SHORT).contains(&args.len()) {
            let values = std::array::from_fn(|at| args.get(at).map_or(Cell::NIL, |&arg| heap.deref(arg)));
            Content::Short { name: functor.name(), arity: args.len() as u8, values }
        } else {
            Content::Flat(heap.record(head, Attributes::Drop))
        })
    }

    /// A fresh copy of the whole clause.
    #[inline]
    pub fn instantiate(&self, heap: &mut Heap) -> Cell {
        match self {
            Content::Short { name, arity, values } => heap.compound(*name, &values[..usize::from(*arity)]),
            Content::Flat(term) | Content::Fact(term) | Content::Rule { term, .. } => heap.instantiate(term),
        }
    }

    /// The arguments of a flat fact.
    #[inline(always)]
    pub fn values(&self, arity: usize) -> Option<&[Cell]> {
        match self {
            Content::Short { values, .. } => Some(values),
            Content::Flat(term) => Some(&term.cells()[term.cells().len() - arity..]),
            _ => None,
        }
    }

    /// The memory that it holds outside itself.
    pub fn bytes(&self) -> usize {
        match self {
            Content::Short { .. } => 0,
            Content::Flat(term) | Content::Fact(term) | Content::Rule { term, .. } => term.bytes(),
        }
    }

    pub fn take_code(&mut self) -> Option<Rc<Code>> {
        if let Content::Rule { code, .. } = self { code.take() } else { None }
    }

    pub fn mark_atoms(&self, marks: &mut Bits) {
        match self {
            // The predicate keeps the name.
            Content::Short { values, .. } => marks.mark_atoms(values),
            Content::Flat(term) | Content::Fact(term) | Content::Rule { term, .. } => term.mark_atoms(marks),
        }
    }
}

fn acyclic_record(heap: &mut Heap, term: Cell) -> Result<Record> {
    let record = heap.record(term, Attributes::Drop);
    if record.may_be_cyclic() && !heap.is_acyclic(term) {
        return Err(Error::representation("acyclic_term"));
    }
    Ok(record)
}
