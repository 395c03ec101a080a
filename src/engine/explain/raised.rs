//! The errors that a running program did not catch.

use super::arithmetic::{operand, reread, surely_unbound};
use super::names::unknown;
use super::{formal, indicator, name, named_functor};
use crate::builtins::{describe, term_text};
use crate::compile::PredId;
use crate::engine::transfer::export_abridged;
use crate::engine::{Diagnostic, Location};
use crate::machine::{Machine, Place};
use crate::syntax::WriteOptions;
use crate::term::{Cell, Functor, atom};

const MAX_CALLERS: usize = 6;

/// Explains the latest error. `goal` is the query or the directive that was running.
pub fn uncaught(m: &mut Machine, ball: Cell, goal: Option<Location>) -> Diagnostic {
    let mut trace = std::mem::take(&mut m.error_trace);
    let innermost = trace.first().copied();
    trace.retain(|place| m.db.is_users(place.predicate));
    let (kind, args) = formal(m, ball).unwrap_or_default();
    let subject = |index: usize| Some(m.heap.atoms.text(args.get(index)?.as_atom()?).to_owned());
    let (first, second) = (subject(0).unwrap_or_default(), subject(1).unwrap_or_default());
    let named = args.last().and_then(|&last| named_functor(m, last));
    let context =
        m.heap.matches(ball, atom!("error")).and_then(|[_, it]| m.heap.matches(it, atom!("context")));
    let culprit = context.and_then(|[culprit, _]| named_functor(m, culprit));
    let clause = trace.first().map_or(goal, |place| Location::of_clause(m, place.origin?));
    let callee = trace.first().and_then(|place| place.callee).map(|id| m.db[id].functor);

    let mut found = match (kind.as_str(), first.as_str(), second.as_str(), named) {
        ("resource_error", "stack", ..) => return overflow(m, ball, &trace),
        ("existence_error", "procedure", _, Some(functor)) if args.len() == 2 => {
            let message = format!("unknown procedure {}", term_text(m, args[1], &WriteOptions::writeq()));
            Diagnostic { message, ..unknown(m, functor) }
        }
        ("permission_error", "modify", "static_procedure", Some(functor)) => not_dynamic(m, functor),
        ("instantiation_error", ..)
            if let Some(clause) = &clause
                && let Some(found) =
                    in_arithmetic(m, clause, culprit, innermost == trace.first().copied()) =>
        {
            found
        }
        ("type_error", "evaluable", _, Some(functor)) if functor.arity() == 0 => {
            Diagnostic::error(format!("`{}` is not a number", m.heap.atoms.text(functor.name())))
                .help("arithmetic takes numbers, and the name of a variable starts with a capital")
        }
        ("", ..) => Diagnostic::error(format!("uncaught exception: {}", describe(m, ball))),
        _ => Diagnostic::error(describe(m, ball)),
    };
    if let (None, Some(clause)) = (&found.location, clause) {
        let missing = named.filter(|_| kind != "permission_error");
        let thrower = Functor::new(m.heap.atoms.intern("throw"), 1);
        let mut suspects = [missing, culprit, callee, Some(thrower)].into_iter().flatten();
        found.location = Some(suspects.find_map(|functor| call_in(m, &clause, functor)).unwrap_or(clause));
    }
    if let (None, Some(place)) = (&found.label, trace.first()) {
        found.label = Some(format!("in a clause of {}", name(m, place.predicate)));
    }
    trace.dedup();
    for place in trace.iter().skip(1).take(MAX_CALLERS) {
        found.callers.push((name(m, place.predicate), call_site(m, place)));
    }
    Diagnostic { term: Some(export_abridged(&m.heap, ball)), ..found }
}

fn call_in(m: &Machine, clause: &Location, functor: Functor) -> Option<Location> {
    clause.call_of(m.heap.atoms.text(functor.name()), functor.arity())
}

fn call_site(m: &mut Machine, place: &Place) -> Option<Location> {
    let clause = Location::of_clause(m, place.origin?)?;
    let call = place.callee.and_then(|callee| call_in(m, &clause, m.db[callee].functor));
    call.or_else(|| Some(clause.first_token()))
}

/// `is_innermost` tells that the clause itself raised the error, rather than a library that it called.
fn in_arithmetic(
    m: &mut Machine,
    clause: &Location,
    culprit: Option<Functor>,
    is_innermost: bool,
) -> Option<Diagnostic> {
    let (operation, parsed) = (m.error_operation.take(), reread(m, clause)?);
    let is_rule = m
        .heap
        .as_compound(parsed.term)
        .is_some_and(|top| top.arity() == 2 && matches!(m.heap.atoms.text(top.name()), ":-" | "-->" | "=>"));
    if !is_rule {
        return surely_unbound(m, clause, &parsed).filter(|_| operation.is_some());
    }
    operand(m, clause, &parsed, culprit?, operation.filter(|_| is_innermost)?)
}

pub fn not_dynamic(m: &mut Machine, functor: Functor) -> Diagnostic {
    let shown = indicator(m, functor);
    let error = Diagnostic::error(format!("no permission to modify the static procedure {shown}"));
    if m.is_reserved(functor) {
        return error.help("it is a builtin: give your predicate another name");
    }
    let first = m.db.resolve(atom!("user"), functor).and_then(|id| m.db[id].clauses.iter().next()?.1.origin);
    let first = first.and_then(|origin| Location::of_clause(m, origin));
    error
        .also(first.map(|clause| clause.first_token()), "a clause in a file makes it static")
        .help(format!("put `:- dynamic {shown}.` before its first clause"))
}

fn overflow(m: &mut Machine, ball: Cell, trace: &[Place]) -> Diagnostic {
    let mut repeated: Vec<Place> = Vec::new();
    for place in trace {
        if trace.iter().filter(|other| *other == place).count() > 2 && !repeated.contains(place) {
            repeated.push(*place);
        }
    }
    repeated.sort_by_key(|place| place.origin.map(|origin| origin.offset));
    let mut sites: Vec<_> = repeated.iter().map(|place| (place.predicate, call_site(m, place))).collect();
    // A last call leaves no frame, so the running predicate is all that is known.
    if let ([], Some(place)) = (&sites[..], trace.first()) {
        sites.extend(recursive_call(m, place.predicate).map(|site| (place.predicate, Some(site))));
    }
    let mut found = Diagnostic::error(format!(
        "stack overflow: the limit of {} MiB is reached",
        m.heap.limit.div_ceil(1 << 20)
    ));
    found.term = Some(export_abridged(&m.heap, ball));
    let Some(((predicate, site), others)) = sites.split_first() else {
        return found.help("if the program needs more, raise the limit with `--stack-limit`");
    };
    let repeats = |m: &mut Machine, id| format!("{} makes this call again and again", name(m, id));
    found = found.at(site.clone()).label(repeats(m, *predicate));
    for (predicate, site) in others {
        found = found.also(site.clone(), repeats(m, *predicate));
    }
    found.help(format!(
        "check that each call comes nearer to a base case; if it goes round a cycle, try `:- table {}.`",
        name(m, *predicate)
    ))
}

fn recursive_call(m: &mut Machine, id: PredId) -> Option<Location> {
    let origins: Vec<_> = m.db[id].clauses.iter().filter_map(|(_, clause)| clause.origin).take(100).collect();
    origins.into_iter().find_map(|origin| {
        let clause = Location::of_clause(m, origin)?;
        call_in(m, &clause, m.db[id].functor).filter(|call| call.span().start != clause.span().start)
    })
}

/// A line for each of the user's innermost clauses that are running.
pub fn running_goals(m: &mut Machine) -> String {
    let places: Vec<Place> =
        m.backtrace().take(10_000).filter(|place| m.db.is_users(place.predicate)).collect();
    let mut lines = String::new();
    for repeats in places.chunk_by(|a, b| a == b).take(2 * MAX_CALLERS) {
        let place = &repeats[0];
        let callee = place.callee.map(|id| format!(" calls {}", indicator(m, m.db[id].functor)));
        let site = call_site(m, place).map(|site| format!(" at {}", site.short()));
        let times = (repeats.len() > 1).then(|| format!(", {} times", repeats.len()));
        let details: String = [callee, site, times].into_iter().flatten().collect();
        lines += &format!("  {}{details}\n", name(m, place.predicate));
    }
    if lines.is_empty() { "  none of your clauses is running\n".to_owned() } else { lines }
}
