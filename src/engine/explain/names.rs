//! What an unknown predicate may have been meant to be.

use std::collections::BTreeSet;

use super::indicator;
use super::syntax::foreign_operator;
use crate::engine::Diagnostic;
use crate::load::{EMBEDDED, Embedded};
use crate::machine::Machine;
use crate::term::{Functor, atom};

/// Every predicate that a query can call: the user's, then the builtins and the library.
pub fn known_predicates(m: &mut Machine) -> Vec<Functor> {
    let visible =
        |(id, _): &(_, _)| m.db.is_users(*id) && m.db.resolve(atom!("user"), m.db[*id].functor) == Some(*id);
    let mut known: Vec<Functor> = m.db.predicates().filter(visible).map(|(_, found)| found.functor).collect();
    let imported =
        m.db.predicates().filter(|(id, found)| found.module == atom!("user") && m.db.defining(*id).is_some());
    known.extend(imported.map(|(_, found)| found.functor));
    known.extend(m.builtins().iter().map(|builtin| builtin.functor));
    for library in EMBEDDED.iter().filter(|library| library.is_autoloaded()) {
        known.extend(library.exports(&mut m.heap));
    }
    known.retain(|functor| !m.heap.atoms.text(functor.name()).starts_with('$'));
    known
}

pub fn unknown(m: &mut Machine, functor: Functor) -> Diagnostic {
    let error = Diagnostic::error(format!("unknown procedure {}", indicator(m, functor)));
    error.help(cure(m, functor))
}

/// The cure for what people type at any prompt, or at another Prolog's.
fn habit(name: &str, arity: usize) -> Option<&'static str> {
    Some(match (name, arity) {
        (":-" | "-->", 2) => "this is a rule, not a goal: put it in a file, or type it after `[user].`",
        (":-", 1) => "`:-` starts a directive in a file: at the prompt, type the goal alone",
        ("exit" | "quit", 0) => "to leave, type `halt.`",
        ("gtrace" | "guitracer", 0) => "the tracer runs in the terminal: type `trace.`",
        _ => return None,
    })
}

fn cure(m: &mut Machine, wanted: Functor) -> String {
    let (name, shown) = (m.heap.atoms.text(wanted.name()).to_owned(), indicator(m, wanted));
    if let Some((_, cure)) = foreign_operator(&name) {
        return cure;
    }
    if let Some(cure) = habit(&name, wanted.arity()) {
        return cure.to_owned();
    }
    if let Some((_, hidden)) =
        m.db.predicates().find(|(id, found)| found.functor == wanted && m.db.is_users(*id))
    {
        return format!(
            "the module {} has it: export it, and use that module",
            m.heap.atoms.text(hidden.module)
        );
    }
    let known = known_predicates(m);
    let namesakes: BTreeSet<usize> =
        known.iter().filter(|known| known.name() == wanted.name()).map(|known| known.arity()).collect();
    if !namesakes.is_empty() {
        let listed = namesakes.iter().map(|&arity| indicator(m, Functor::new(wanted.name(), arity)));
        let listed = listed.collect::<Vec<_>>().join(" and ");
        return format!("check the number of arguments: there is {listed}");
    }
    let distances =
        known.iter().map(|&known| (strsim::osa_distance(&name, m.heap.atoms.text(known.name())), known));
    let reach = name.chars().count().div_ceil(4);
    let near = distances
        .filter(|&(distance, known)| distance + usize::from(known.arity() != wanted.arity()) <= reach);
    let nearest = near.min_by_key(|&(distance, known)| (known.arity() != wanted.arity(), distance));
    if let Some((_, nearest)) = nearest.filter(|_| name.len() > 1) {
        return format!("did you mean {}?", indicator(m, nearest));
    }
    let is_library = |library: &&Embedded| !library.is_autoloaded() && !library.name.contains('/');
    if let Some(library) =
        EMBEDDED.iter().filter(is_library).find(|it| it.exports(&mut m.heap).contains(&wanted))
    {
        return format!("load it with `:- use_module(library({})).`", library.name);
    }
    if !m.db.predicates().any(|(id, _)| m.db.is_users(id)) {
        "no program is loaded: load a file with `[name].`, or type clauses after `[user].`".to_owned()
    } else {
        format!("define it, or declare `:- dynamic {shown}.` if it starts with no clauses")
    }
}
