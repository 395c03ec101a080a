//! What one `call/N` in a clause has been seen to call.

use std::cell::{Cell as Shared, RefCell};

use super::PredId;
use crate::term::{Atom, Cell};

const MAX_KNOWN: usize = 6;

#[derive(Clone, Copy, Debug)]
pub struct Closure {
    /// The module that qualified it, if one did.
    pub prefix: Option<Atom>,
    /// Its atom, or the header of its functor.
    pub key: Cell,
    pub predicate: PredId,
}

#[derive(Debug)]
pub struct Closures {
    /// The module of the clause.
    pub module: Atom,
    pub known: RefCell<Vec<Closure>>,
    /// How many were ever added.
    pub added: Shared<usize>,
    /// Whether it has called something that is not among the known ones.
    pub has_others: Shared<bool>,
}

impl Closures {
    pub fn new(module: Atom) -> Box<Closures> {
        Box::new(Closures { module, known: RefCell::default(), added: 0.into(), has_others: false.into() })
    }

    #[inline(always)]
    pub fn find(&self, prefix: Option<Atom>, key: Cell) -> Option<PredId> {
        let known = self.known.borrow();
        known
            .iter()
            .find(|closure| closure.key == key && closure.prefix == prefix)
            .map(|closure| closure.predicate)
    }

    /// Adds a closure, in place of the oldest if there are too many.
    pub fn add(&self, closure: Closure) {
        let (mut known, added) = (self.known.borrow_mut(), self.added.replace(self.added.get() + 1));
        match known.get_mut(added % MAX_KNOWN) {
            Some(oldest) => {
                *oldest = closure;
                self.has_others.set(true);
            }
            None => known.push(closure),
        }
    }

    /// A number that grows whenever native code should know more.
    pub fn profile(&self) -> usize {
        self.known.borrow().len() + usize::from(self.has_others.get())
    }
}
