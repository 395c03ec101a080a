//! The goals that a body calls, through control constructs and meta-predicates.

use crate::machine::Machine;
use crate::term::{Atom, Cell, Functor, atom};

pub struct Call {
    pub module: Atom,
    /// It counts the arguments that a meta-predicate adds to `term`.
    pub functor: Functor,
    pub term: Cell,
}

/// The arguments of a predicate that are called, each with how many arguments it is given.
fn called_arguments(name: &str, arity: usize) -> Vec<(usize, usize)> {
    match (name, arity) {
        ("," | ";" | "->" | "*->" | "|" | "forall" | "call_cleanup", 2) => vec![(0, 0), (1, 0)],
        ("\\+" | "not" | "once" | "ignore" | "time" | "initialization", 1) | ("initialization", 2) => {
            vec![(0, 0)]
        }
        ("findall", 3 | 4) | ("bagof" | "setof" | "aggregate_all", 3) | ("^", 2) => vec![(1, 0)],
        ("catch", 3) => vec![(0, 0), (2, 0)],
        ("setup_call_cleanup", 3) => vec![(0, 0), (1, 0), (2, 0)],
        ("call" | "maplist" | "foldl", 1..) => vec![(0, arity - 1)],
        ("include" | "exclude", 3) | ("partition", 4) => vec![(0, 1)],
        ("predsort", 3) => vec![(0, 3)],
        _ => Vec::new(),
    }
}

/// The calls of a body, in the order of its text.
pub fn calls(m: &Machine, module: Atom, body: Cell) -> Vec<Call> {
    let (mut todo, mut found) = (vec![(module, body, 0)], Vec::new());
    while let Some((module, goal, extra)) = todo.pop() {
        let (module, term) = m.heap.strip_module(module, goal);
        let Some((own, args)) = m.heap.as_callable(term) else { continue };
        let functor = Functor::new(own.name(), own.arity() + extra);
        if extra == 0 && !m.db.resolve(module, functor).is_some_and(|id| m.db.is_users(id)) {
            let called = called_arguments(m.heap.atoms.text(own.name()), own.arity());
            todo.extend(called.into_iter().rev().map(|(index, extra)| (module, args[index], extra)));
        }
        if own.name() != atom!("^") && own.name() != atom!(":") {
            found.push(Call { module, functor, term });
        }
    }
    found
}

/// The body of a rule, a directive or a query.
pub fn body_of(m: &Machine, term: Cell) -> Cell {
    let rule = m.heap.matches(term, atom!(":-")).map(|[_, body]| [body]);
    let directive = || m.heap.matches(term, atom!(":-")).or_else(|| m.heap.matches(term, atom!("?-")));
    rule.or_else(directive).map_or(term, |[body]| body)
}
