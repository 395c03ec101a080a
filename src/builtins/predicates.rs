//! Asking which predicates exist, and what they are.

use super::solutions::among;
use crate::compile::PredId;
use crate::database::Definition;
use crate::machine::{Goal, Machine, Out, Solutions, builtins};
use crate::term::{Atom, Cell, Error, Functor, Result, atom};

builtins! {
    /// current_predicate(:Indicator) is nondet.
    /// The program defines the predicate `Name/Arity`.
    impure nondet "current_predicate"(m, indicator: Cell) {
        let (module, plain) = split_module(m, indicator);
        let rule = m.heap.matches(plain, atom!("//"));
        let extra = if rule.is_some() { 2 } else { 0 };
        let [name, arity] = match rule.or_else(|| m.heap.matches(plain, atom!("/"))) {
            Some([name, arity]) if (name.is_var() || name.as_atom().is_some())
                && (arity.is_var() || arity.as_int().is_some()) => [name, arity],
            None if plain.is_var() => {
                let parts = [m.heap.new_var(), m.heap.new_var()];
                let whole = m.heap.compound(atom!("/"), &parts);
                m.heap.bind(plain, whole);
                parts
            }
            _ => return Err(Error::wrong_type("predicate_indicator", plain)),
        };
        let count = arity.as_int().map(|count| (count as usize).saturating_add(extra));
        let rows = defined(m, module, name.as_atom(), count).into_iter().filter_map(|(module, functor)| {
            Some([module.into(), functor.name().into(), functor.arity().checked_sub(extra)?.into()])
        });
        Ok(among(&mut m.heap, [module, name, arity], rows.collect()))
    }

    /// current_predicate(?Name, :Head) is nondet.
    /// The program defines a predicate of this Name, of which Head is a call.
    impure nondet "current_predicate"(m, name: Out<Atom>, head: Cell) {
        let (module, head) = split_module(m, head);
        let given = m.heap.as_callable(head).map(|(functor, _)| functor);
        let found = defined(m, module, name.given.or(given.map(Functor::name)), given.map(Functor::arity));
        let rows = found.into_iter().map(|(module, functor)| {
            [module.into(), functor.name().into(), m.heap.most_general(functor)]
        });
        let rows = rows.collect();
        Ok(among(&mut m.heap, [module, name.cell, head], rows))
    }

    /// predicate_property(:Head, ?Property) is nondet.
    /// The predicate is `defined`, `visible`, `built_in`, `static`, `dynamic`, `multifile`, `discontiguous`,
    /// `tabled` or `exported`, or has `number_of_clauses/1`, `number_of_rules/1`, `file/1`, `line_count/1` or
    /// `imported_from/1`.
    impure nondet "predicate_property"(m, head: Cell, property: Cell) { predicate_property(m, head, property) }

    /// nth_clause(:Head, ?N, ?Reference) is nondet.
    /// Reference stands for the clause at place N of the predicate, counted from 1.
    impure nondet "nth_clause"(m, head: Goal, place: Cell, reference: Cell) {
        let (functor, _) = m.heap.as_callable(head.term).expect("a goal is callable");
        let Some(id) = m.db.resolve(head.module, functor) else { return Ok(false.into()) };
        let clauses: Vec<_> = m.db[id].clauses.iter().map(|(clause, _)| clause).collect();
        let rows = (1usize..).zip(clauses).map(|(n, clause)| [n.into(), m.clause_reference(id, clause)]).collect();
        Ok(among(&mut m.heap, [place, reference], rows))
    }
}

/// Like `strip_module`, where the module may be a variable.
fn split_module(m: &Machine, term: Cell) -> (Cell, Cell) {
    let (module, term) = m.heap.strip_module(m.context, term);
    match m.heap.matches(term, atom!(":")) {
        Some([module, rest]) if module.is_var() => (module, rest),
        _ => (module.into(), term),
    }
}

/// The program's own predicates that a module sees, or those of every module if it is unbound.
pub fn defined(m: &Machine, module: Cell, name: Option<Atom>, arity: Option<usize>) -> Vec<(Atom, Functor)> {
    let is_own = |id: PredId| !m.db.is_library(m.db[id].module) || module == m.db[id].module.into();
    if let (Some(module), Some(name), Some(arity @ ..=Functor::MAX_ARITY)) = (module.as_atom(), name, arity) {
        let functor = Functor::new(name, arity);
        let is_visible =
            |&id: &PredId| is_own(id) || m.db[id].module != atom!("system") && !m.is_reserved(functor);
        return m
            .db
            .resolve(module, functor)
            .filter(is_visible)
            .map(|_| (module, functor))
            .into_iter()
            .collect();
    }
    let matching = m.db.predicates().filter(|&(id, found)| {
        let is_wanted = match name {
            Some(name) => name == found.functor.name(),
            None => !m.heap.atoms.text(found.functor.name()).starts_with('$'),
        };
        is_wanted
            && arity.is_none_or(|arity| arity == found.functor.arity())
            && m.db.defining(id).is_some_and(is_own)
    });
    let seen = matching.filter_map(|(id, found)| {
        let from = module.as_atom().unwrap_or(found.module);
        (m.db.resolve(from, found.functor) == m.db.defining(id)).then_some((from, found.functor))
    });
    seen.collect::<indexmap::IndexSet<_>>().into_iter().collect()
}

fn predicate_property(m: &mut Machine, head: Cell, property: Cell) -> Result<Solutions> {
    let (module, head) = split_module(m, head);
    let mut wanted = [module, head, property];
    let candidates = match m.heap.as_callable(head) {
        Some((functor, _)) if let Some(module) = module.as_atom() => {
            let roots = wanted.map(|term| m.root(term));
            m.resolve_or_autoload(module, functor)?;
            wanted = roots.map(|root| m.rooted(root));
            vec![(module, functor)]
        }
        Some((functor, _)) => defined(m, module, Some(functor.name()), Some(functor.arity())),
        None if head.is_var() => defined(m, module, None, None),
        None => Vec::new(),
    };
    let asked =
        m.heap.as_callable(wanted[2]).map(|(functor, _)| m.heap.atoms.text(functor.name()).to_owned());
    let mut rows = Vec::new();
    for (module, functor) in candidates {
        let Some(id) = m.db.resolve(module, functor) else { continue };
        let head = m.heap.most_general(functor);
        let names = PROPERTIES.split(' ').filter(|&name| asked.as_ref().is_none_or(|asked| asked == name));
        rows.extend(names.filter_map(|name| Some([module.into(), head, property_of(m, module, id, name)?])));
    }
    Ok(among(&mut m.heap, wanted, rows))
}

const PROPERTIES: &str = "interpreted visible built_in static dynamic multifile discontiguous tabled exported \
    imported_from file line_count number_of_clauses number_of_rules defined";

fn property_of(m: &mut Machine, module: Atom, id: PredId, name: &str) -> Option<Cell> {
    let predicate = &m.db[id];
    let has_clauses = !matches!(predicate.definition, Definition::Builtin(_));
    let mut clauses = predicate.clauses.iter().map(|(_, clause)| clause);
    let argument: Cell = match name {
        "imported_from" if predicate.module != module => predicate.module.into(),
        "file" => predicate.file?.into(),
        "line_count" => Cell::int(clauses.next()?.origin?.line.into()),
        "number_of_clauses" if has_clauses => predicate.clauses.count().into(),
        "number_of_rules" if has_clauses => clauses.filter(|clause| clause.is_rule()).count().into(),
        _ => {
            let holds = match name {
                "visible" | "defined" => true,
                "interpreted" => has_clauses,
                // The library's too, so that a meta-interpreter calls them and never meets their helpers.
                "built_in" => m.db.is_library(predicate.module),
                "static" => predicate.definition != Definition::Dynamic,
                "dynamic" => predicate.definition == Definition::Dynamic,
                "multifile" => predicate.is_multifile,
                "tabled" => predicate.is_tabled,
                "discontiguous" => predicate.is_discontiguous,
                "exported" => m.db.modules.get(&predicate.module)?.exports.contains(&predicate.functor),
                _ => false,
            };
            return holds.then(|| m.heap.atom(name));
        }
    };
    Some(m.heap.term(name, &[argument]))
}
