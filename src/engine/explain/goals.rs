//! The goals that a body calls, through control constructs and meta-predicates.

use crate::machine::Machine;
use crate::term::{Atom, Cell, Functor, atom};

pub struct Call {
    pub module: Atom,
    /// It counts the arguments that a meta-predicate adds to `term`.
    pub functor: Functor,
    pub term: Cell,
    /// Whether it is part of the clause's own code, rather than a term given to a meta-predicate.
    pub is_inlined: bool,
}

/// The arguments that the compiler turns into goals of the clause itself.
fn inlined_arguments(name: &str, arity: usize) -> &'static [(usize, usize)] {
    match (name, arity) {
        ("," | ";" | "->" | "*->" | "|" | "forall" | "=>" | "-->", 2) => &[(0, 0), (1, 0)],
        ("\\+" | "not" | "once" | "ignore" | "{}", 1) => &[(0, 0)],
        ("findall", 3 | 4) => &[(1, 0)],
        _ => &[],
    }
}

/// The arguments that a meta-predicate calls, each with how many arguments it is given.
fn called_arguments(name: &str, arity: usize) -> Vec<(usize, usize)> {
    match (name, arity) {
        ("time" | "distinct", 1) | ("initialization", 1 | 2) => vec![(0, 0)],
        ("bagof" | "setof" | "aggregate" | "aggregate_all", 3)
        | ("^" | "limit" | "distinct" | "freeze" | "when" | "with_output_to" | "call_with_time_limit", 2) => {
            vec![(1, 0)]
        }
        ("call_cleanup" | "foreach", 2) => vec![(0, 0), (1, 0)],
        ("catch", 3) => vec![(0, 0), (2, 0)],
        ("setup_call_cleanup", 3) => vec![(0, 0), (1, 0), (2, 0)],
        ("call" | "maplist" | "foldl", 1..) => vec![(0, arity - 1)],
        ("include" | "exclude", 3) | ("partition", 4) => vec![(0, 1)],
        ("phrase", 2 | 3) | ("convlist", 3) => vec![(0, 2)],
        ("predsort", 3) => vec![(0, 3)],
        _ => Vec::new(),
    }
}

/// The calls of a body, in the order of its text.
pub fn calls(m: &Machine, module: Atom, body: Cell) -> Vec<Call> {
    let (mut todo, mut found) = (vec![(module, body, 0, true)], Vec::new());
    while let Some((module, goal, extra, is_inlined)) = todo.pop() {
        let (module, term) = m.heap.strip_module(module, goal);
        let Some((own, args)) = m.heap.as_callable(term) else { continue };
        let (name, functor) = (m.heap.atoms.text(own.name()), Functor::new(own.name(), own.arity() + extra));
        let inlined = inlined_arguments(name, own.arity());
        let is_users = m.db.resolve(module, functor).is_some_and(|id| m.db.is_users(id));
        if let (">>", &[parameters, body], false) = (name, args, is_users) {
            let parameters = m.heap.matches(parameters, atom!("/")).map_or(parameters, |[_, list]| list);
            todo.push((module, body, extra.saturating_sub(m.heap.list_end(parameters).length), false));
        } else if extra == 0 && !is_users {
            let called = called_arguments(name, own.arity());
            let inner = inlined.iter().chain(&called).rev();
            todo.extend(
                inner.map(|&(index, extra)| (module, args[index], extra, is_inlined && called.is_empty())),
            );
        }
        // `phrase/2` takes a whole grammar body, not only a nonterminal.
        let is_grammar = extra > 0 && (!inlined.is_empty() || matches!(name, "[|]" | "[]" | "!"));
        if !is_grammar && !matches!(name, "^" | ":") {
            found.push(Call { module, functor, term, is_inlined });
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
