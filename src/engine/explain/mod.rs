//! Words what goes wrong for someone who is learning: where it is, why, and the cure.

mod arithmetic;
mod check;
mod goals;
mod names;
mod raised;
mod spots;
mod syntax;

pub use check::check_program;
pub use names::known_predicates;
pub use raised::{running_goals, uncaught};

use super::transfer::export_abridged;
use super::{Diagnostic, Location};
use crate::builtins::{describe, term_text};
use crate::compile::PredId;
use crate::load::Problem;
use crate::machine::Machine;
use crate::syntax::{Span, Token, WriteOptions};
use crate::term::{Cell, Functor, Part, atom};

/// Explains a problem of a load. `at` is the clause, or the token where reading stopped.
pub fn diagnose(m: &mut Machine, problem: Problem, at: Option<Location>) -> Diagnostic {
    match problem {
        Problem::Syntax(error) => match at {
            Some(at) => syntax::explain(&error.kind, at),
            None => Diagnostic::error(format!("syntax error: {error}")),
        },
        Problem::BadClause(error) => {
            let ball = error.to_term(&mut m.heap);
            Diagnostic { term: Some(export_abridged(&m.heap, ball)), ..refused_clause(m, ball, at) }
        }
        Problem::DirectiveRaised(error) => {
            let ball = error.to_term(&mut m.heap);
            uncaught(m, ball, at)
        }
        Problem::DirectiveFailed => Diagnostic::warning("the directive failed")
            .at(at)
            .help("to see why, run its goal at the prompt after `trace.`"),
        Problem::Query => {
            Diagnostic::warning("a query in a file runs while the file loads, and shows no answer")
                .at(at)
                .help("type it at the `?-` prompt instead, or start it with `:-` if it belongs here")
        }
        Problem::UnbalancedCondition => Diagnostic::error("`:- if` and `:- endif` do not match").at(at),
        Problem::ImportClash { kept, refused } => {
            Diagnostic::error(format!("{} is not imported, since {} is", name(m, refused), name(m, kept)))
                .at(at)
        }
        Problem::Singletons(variables) => singletons(&variables, at),
        Problem::Discontiguous(id) => apart(m, id, at),
        Problem::Redefined(id, earlier) => {
            let earlier = earlier.and_then(|origin| Location::of_clause(m, origin));
            Diagnostic::warning(format!("this replaces the definition of {}", name(m, id)))
                .at(at.map(|clause| clause.first_token()))
                .also(earlier.map(|clause| clause.first_token()), "the earlier definition")
        }
        Problem::MissingLibrary(library) => {
            Diagnostic::warning(format!("there is no library({library})")).at(at)
        }
    }
}

fn name(m: &mut Machine, id: PredId) -> String {
    let indicator = Part::Procedure(m.db[id].module, m.db[id].functor).to_term(&mut m.heap);
    term_text(m, indicator, &WriteOptions::writeq())
}

/// `Name/Arity`, as the user would type it.
fn indicator(m: &mut Machine, functor: Functor) -> String {
    let indicator = m.heap.indicator(functor);
    term_text(m, indicator, &WriteOptions::writeq())
}

/// The predicate that a term `Name/Arity` or `Module:Name/Arity` names.
fn named_functor(m: &Machine, indicator: Cell) -> Option<Functor> {
    let [name, arity] = m.heap.matches(m.heap.strip_module(atom!("user"), indicator).1, atom!("/"))?;
    let arity = usize::try_from(arity.as_int()?).ok().filter(|&arity| arity <= Functor::MAX_ARITY)?;
    Some(Functor::new(m.heap.strip_module(atom!("user"), name).1.as_atom()?, arity))
}

/// The name and the arguments of `Formal` in `error(Formal, _)`.
fn formal(m: &Machine, ball: Cell) -> Option<(String, Vec<Cell>)> {
    let [formal, _] = m.heap.matches(ball, atom!("error"))?;
    let (functor, args) = m.heap.as_callable(formal)?;
    Some((m.heap.atoms.text(functor.name()).to_owned(), args.iter().map(|&arg| m.heap.deref(arg)).collect()))
}

fn refused_clause(m: &mut Machine, ball: Cell, at: Option<Location>) -> Diagnostic {
    let (kind, args) = formal(m, ball).unwrap_or_default();
    let reserved =
        args.last().filter(|_| kind == "permission_error").and_then(|&last| named_functor(m, last));
    let first = at.as_ref().map(Location::first_token);
    let Some(functor) = reserved else {
        return match first {
            Some(first) if kind == "instantiation_error" && first.is_variable() => syntax::capitalised(first),
            _ => Diagnostic::error(describe(m, ball)).at(at),
        };
    };
    let refused =
        Diagnostic::error(format!("no permission to redefine the builtin {}", indicator(m, functor)));
    let is_rule =
        at.as_ref().is_some_and(|at| at.tokens().any(|(token, _)| matches!(token, Token::Name(":-"))));
    match m.heap.atoms.text(functor.name()) {
        "," => Diagnostic::error("goals joined by commas are not a clause").at(at).help(
            "type a query at the `?-` prompt; in a file, a fact ends with `.` and a rule has `:-` after its head",
        ),
        "is" | "=" | "write" | "halt" | "findall" | "setof" if !is_rule => refused
            .at(at)
            .label("this reads as a clause")
            .help("type a query at the `?-` prompt, or start it with `:-` to run it while the file loads"),
        _ => refused.at(first).help("give your predicate another name"),
    }
}

fn singletons(variables: &[(String, Span)], clause: Option<Location>) -> Diagnostic {
    let names: Vec<&str> = variables.iter().map(|(name, _)| name.as_str()).collect();
    let plural = if names.len() > 1 { "s" } else { "" };
    let warning = Diagnostic::warning(format!("singleton variable{plural}: {}", names.join(", ")));
    let Some(clause) = clause else { return warning };
    let mut spots = variables.iter().map(|(_, span)| clause.with_span(span.range()));
    let warning = warning.at(spots.next()).label("appears only once");
    let warning = spots.fold(warning, |warning, spot| warning.also(spot, "appears only once"));
    let others = clause.variable_names();
    let misspelt = names.iter().find_map(|name| {
        // `X1` beside `X` is a habit, not a slip.
        let is_alike = |other: &&&str| {
            let is_long = name.len().min(other.len()) > 3 && !name.ends_with(|c: char| c.is_ascii_digit());
            other.eq_ignore_ascii_case(name) || is_long && strsim::osa_distance(name, other) == 1
        };
        Some((name, others.iter().filter(|other| *other != name).find(is_alike)?))
    });
    warning.help(match misspelt {
        Some((name, other)) => format!("`{name}` and `{other}` are different variables: is one misspelt?"),
        None => format!("if its value does not matter, write `_{}` or `_`", names[0]),
    })
}

fn apart(m: &mut Machine, id: PredId, at: Option<Location>) -> Diagnostic {
    let origins = m.db[id].clauses.iter().filter_map(|(_, clause)| clause.origin).take(1000);
    let here = at.as_ref().map_or(0, |at| at.span().start);
    let earlier = origins.filter(|origin| (origin.offset as usize) < here).last();
    let earlier = earlier.and_then(|origin| Location::of_clause(m, origin));
    let name = name(m, id);
    Diagnostic::warning(format!("the clauses of {name} are not together"))
        .at(at.map(|clause| clause.first_token()))
        .label("this one comes after another predicate")
        .also(earlier.map(|clause| clause.first_token()), "an earlier clause")
        .help(format!("check the names and arities between them, or declare `:- discontiguous {name}.`"))
}
