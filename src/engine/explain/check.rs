//! The errors that a loaded program is bound to raise, found without running it.

use super::arithmetic::{reread, surely_unbound};
use super::goals::{Call, body_of, calls};
use super::name;
use super::names::unknown;
use super::raised::not_dynamic;
use crate::compile::{Origin, PredId};
use crate::database::Definition;
use crate::engine::{Diagnostic, Location};
use crate::load::EMBEDDED;
use crate::machine::Machine;
use crate::term::{Atom, Functor, Set, atom};

/// A rule, or a directive that was not run.
struct Body {
    at: Location,
    predicate: Option<PredId>,
    calls: Vec<Call>,
}

/// `directives` are those that loading skipped, each with its module.
pub fn check_program(m: &mut Machine, directives: Vec<(Atom, Location)>) -> Vec<Diagnostic> {
    let mut bodies = rules(m);
    for (module, at) in directives {
        let calls = reread(m, &at).map(|parsed| calls(m, module, body_of(m, parsed.term)));
        bodies.push(Body { at, predicate: None, calls: calls.unwrap_or_default() });
    }
    bodies.sort_by(|a, b| (a.at.file(), a.at.span().start).cmp(&(b.at.file(), b.at.span().start)));
    let all_calls = bodies.iter().flat_map(|body| &body.calls);
    // These exist once the program has run, or need no second report.
    let mut excused: Set<Functor> = all_calls.filter_map(|call| modified(m, call)).collect();
    for library in EMBEDDED.iter().filter(|library| library.is_autoloaded()) {
        excused.extend(library.exports(&mut m.heap));
    }
    let mut found = Vec::new();
    for Body { at, predicate, calls } in &bodies {
        found.extend(reread(m, at).and_then(|parsed| surely_unbound(m, at, &parsed)));
        for call in calls {
            let is_static = |&functor: &Functor| {
                m.db.resolve(call.module, functor)
                    .is_some_and(|id| m.db.is_users(id) && m.db[id].definition == Definition::Static)
            };
            let problem = match modified(m, call).filter(is_static) {
                Some(functor) => not_dynamic(m, functor),
                None if m.db.resolve(call.module, call.functor).is_some() || m.settings.unknown_fails => {
                    continue;
                }
                None if excused.insert(call.functor) => unknown(m, call.functor),
                None => continue,
            };
            let spot = at.call_of(m.heap.atoms.text(call.functor.name()), call.functor.arity());
            let label = predicate.map(|id| format!("in a clause of {}", name(m, id)));
            found.push(Diagnostic { label, ..problem.at(spot.unwrap_or_else(|| at.clone())) });
        }
    }
    found
}

fn rules(m: &mut Machine) -> Vec<Body> {
    let mut rules: Vec<(PredId, Origin, _)> = Vec::new();
    for (id, predicate) in m.db.predicates().filter(|(id, _)| m.db.is_users(*id)) {
        let written = predicate.clauses.iter().filter(|(_, clause)| clause.is_rule());
        rules.extend(
            written.filter_map(|(_, rule)| Some((id, rule.origin?, rule.instantiate(&mut m.heap).1))),
        );
    }
    let body = |(id, origin, body)| {
        Some(Body {
            at: Location::of_clause(m, origin)?,
            predicate: Some(id),
            calls: calls(m, m.db[id].module, body),
        })
    };
    rules.into_iter().filter_map(body).collect()
}

/// The predicate whose clauses a call adds or removes.
fn modified(m: &Machine, call: &Call) -> Option<Functor> {
    let name = m.heap.atoms.text(call.functor.name());
    let (_, args) = m.heap.as_callable(call.term)?;
    let clause = *args
        .first()
        .filter(|_| matches!(name, "assert" | "asserta" | "assertz" | "retract" | "retractall"))?;
    let head = m.heap.matches(clause, atom!(":-")).map_or(clause, |[head, _]| head);
    Some(m.heap.as_callable(m.heap.strip_module(call.module, head).1)?.0)
}
