//! Declarations about predicates.

use super::modules::exported_functor;
use crate::compile::PredId;
use crate::database::Definition;
use crate::machine::{Machine, builtins};
use crate::term::{Atom, Cell, Error, Functor, Result, atom};

builtins! {
    /// dynamic(:Predicates) is det.
    /// Lets the program add and remove clauses of each `Name/Arity`, which fails while it has none.
    impure det "dynamic"(m, predicates: Cell) { declare(m, predicates, make_dynamic) }

    /// thread_local(:Predicates) is det.
    /// The same as dynamic/1, since an engine has one thread.
    impure det "thread_local"(m, predicates: Cell) { declare(m, predicates, make_dynamic) }

    /// discontiguous(:Predicates) is det.
    /// The clauses of each `Name/Arity` may be apart in their file.
    impure det "discontiguous"(m, predicates: Cell) {
        declare(m, predicates, |m, id| m.db[id].is_discontiguous = true)
    }

    /// multifile(:Predicates) is det.
    /// Several files may give clauses to each `Name/Arity`.
    impure det "multifile"(m, predicates: Cell) { declare(m, predicates, |m, id| m.db[id].is_multifile = true) }

    /// meta_predicate(:Heads) is det.
    /// The arguments marked `0` to `9`, `:`, `^` or `//` arrive with the module of the caller.
    impure det "meta_predicate"(m, heads: Cell) {
        for (module, head) in items(m, heads)? {
            let (functor, modes) = m.heap.as_callable(head).ok_or_else(|| Error::expected("callable", head))?;
            let is_meta = |mode: Cell| {
                mode.as_int().is_some() || [atom!(":"), atom!("^"), atom!("//")].map(Cell::from).contains(&mode)
            };
            let marked = modes.iter().enumerate().filter(|&(_, &mode)| is_meta(m.heap.deref(mode)));
            let marked = marked.map(|(index, _)| index as u16).collect();
            let id = m.own_predicate(module, functor)?;
            m.set_meta_arguments(id, marked);
        }
        Ok(true)
    }

    /// public(:Predicates) is det.
    /// Checks the indicators and does nothing else: clause/2 sees every predicate.
    impure det "public"(m, predicates: Cell) { indicators(m, predicates).map(|_| true) }
}

/// The members of a sequence or a list, each with its module.
fn items(m: &Machine, sequence: Cell) -> Result<Vec<(Atom, Cell)>> {
    if !m.heap.is_acyclic(sequence) {
        return Err(Error::representation("acyclic_term"));
    }
    let (mut todo, mut found) = (vec![(m.context, sequence)], Vec::new());
    while let Some((module, term)) = todo.pop() {
        let (module, term) = m.heap.strip_module(module, term);
        match m.heap.matches(term, atom!(",")).or_else(|| m.heap.matches(term, atom!("[|]"))) {
            Some([first, rest]) => todo.extend([(module, rest), (module, first)]),
            None if let Some([item, _]) = m.heap.matches(term, atom!("as")) => todo.push((module, item)),
            None => found.extend((term != Cell::NIL).then_some((module, term))),
        }
    }
    Ok(found)
}

/// The predicates that a sequence or a list of `Name/Arity` names.
pub fn indicators(m: &Machine, sequence: Cell) -> Result<Vec<(Atom, Functor)>> {
    items(m, sequence)?
        .into_iter()
        .map(|(module, item)| Ok((module, exported_functor(&m.heap, item)?)))
        .collect()
}

/// A declared predicate exists, even with no clause.
fn declare(m: &mut Machine, predicates: Cell, change: fn(&mut Machine, PredId)) -> Result<bool> {
    for (module, functor) in indicators(m, predicates)? {
        let imported = m.db.find(module, functor).and_then(|id| m.db.defining(id));
        let shared = imported.filter(|&id| !m.db.is_library(m.db[id].module) && m.db[id].module != module);
        let id = match shared.filter(|&id| m.db[id].definition == Definition::Dynamic) {
            Some(id) => id,
            None => m.own_predicate(module, functor)?,
        };
        change(m, id);
        if m.db[id].definition != Definition::Dynamic {
            m.redefine(id, Definition::Static);
        }
        if m.loader().claim(id) && m.db[id].file.is_none() {
            m.db[id].file = Some(super::consult::current(m).name);
        }
    }
    Ok(true)
}

fn make_dynamic(m: &mut Machine, id: PredId) {
    m.redefine(id, Definition::Dynamic);
}
