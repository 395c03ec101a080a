//! Conditional compilation: `:- if(Goal)`, `:- elif(Goal)`, `:- else` and `:- endif`.

use super::Problem;
use super::consult::{current, holds};
use crate::machine::Machine;
use crate::term::{Cell, Result, atom};

/// Where loading stands in one `:- if`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Branch {
    Taken,
    /// No condition has held yet.
    Waiting,
    Done,
}

pub fn is_active(m: &mut Machine) -> bool {
    current(m).conditions.last().is_none_or(|&branch| branch == Branch::Taken)
}

/// Obeys the term if it is one of the four directives, and tells whether it is left out of the program.
pub fn skips(m: &mut Machine, term: Cell) -> Result<bool> {
    let directive = m.heap.matches(term, atom!(":-")).and_then(|[goal]| m.heap.as_callable(goal));
    let Some((functor, args)) = directive else { return Ok(!is_active(m)) };
    let (word, test) = match (m.heap.atoms.text(functor.name()), args) {
        ("if", &[test]) => ("if", Some(test)),
        ("elif", &[test]) => ("else", Some(test)),
        ("else", []) => ("else", None),
        ("endif", []) => ("endif", None),
        _ => return Ok(!is_active(m)),
    };
    let before = match word {
        "if" => Some(if is_active(m) { Branch::Waiting } else { Branch::Done }),
        _ => current(m).conditions.pop(),
    };
    match before {
        None => m.complain(Problem::UnbalancedCondition),
        _ if word == "endif" => {}
        Some(Branch::Waiting) => {
            let module = current(m).module;
            let outcome = test.map_or(Ok(true), |test| holds(m, module, test));
            current(m).conditions.push(if let Ok(true) = outcome { Branch::Taken } else { Branch::Waiting });
            outcome?;
        }
        Some(_) => current(m).conditions.push(Branch::Done),
    }
    Ok(true)
}
