//! Names the unbound variable of an arithmetic goal. Compiled code has no names, so the clause is read again.

use super::goals::{Call, body_of, calls};
use crate::builtins::Io;
use crate::engine::{Diagnostic, Location};
use crate::machine::{Machine, Operation};
use crate::syntax::{Ending, Lexer, Parsed};
use crate::term::{Cell, Functor, Heap, Set, atom};

pub fn reread<'a>(m: &mut Machine, clause: &'a Location) -> Option<Parsed<'a>> {
    let mut lexer = Lexer::new(&clause.source()[..clause.span().end], clause.span().start);
    m.state.get::<Io>().syntax.parse(&mut m.heap, &mut lexer, Ending::FullStopOrEndOfText).ok()?
}

/// An argument of a compound in the clause, as the offset of its cell. It tells apart the occurrences of
/// a variable.
type Slot = usize;

/// The slots under a term in the order of the text, each before those inside it.
fn slots(heap: &Heap, term: Cell) -> Vec<Slot> {
    let inside = |term| {
        let compound = heap.as_compound(term).into_iter();
        compound.flat_map(|compound| (0..compound.arity()).rev().map(move |index| compound.offset_of(index)))
    };
    let (mut todo, mut found): (Vec<Slot>, _) = (inside(term).collect(), Vec::new());
    while let Some(slot) = todo.pop() {
        found.push(slot);
        todo.extend(inside(value(heap, slot)));
    }
    found
}

fn value(heap: &Heap, slot: Slot) -> Cell {
    heap.deref(heap.get(slot))
}

/// The goals of a clause that evaluate and are wanted, each with the slots of its expressions.
fn evaluations(m: &Machine, clause: Cell, is_wanted: fn(&Call) -> bool) -> Vec<(Functor, Vec<Slot>)> {
    let goals = calls(m, atom!("user"), body_of(m, clause)).into_iter().filter(is_wanted);
    let evaluation = |goal: Cell| {
        let goal = m.heap.as_compound(goal).filter(|goal| goal.arity() == 2)?;
        match m.heap.atoms.text(goal.name()) {
            "is" => Some((goal.functor, vec![goal.offset_of(1)])),
            "<" | ">" | "=<" | ">=" | "=:=" | "=\\=" => {
                Some((goal.functor, vec![goal.offset_of(0), goal.offset_of(1)]))
            }
            _ => None,
        }
    };
    goals.filter_map(|call| evaluation(call.term)).collect()
}

/// A variable that arithmetic reads before anything can have bound it.
pub fn surely_unbound(m: &Machine, clause: &Location, parsed: &Parsed) -> Option<Diagnostic> {
    let heap = &m.heap;
    let expressions =
        evaluations(m, parsed.term, |_| true).into_iter().flat_map(|(_, expressions)| expressions);
    let evaluated: Set<Slot> =
        expressions.flat_map(|slot| [vec![slot], slots(heap, value(heap, slot))].concat()).collect();
    let mut seen = Set::new();
    let mut firsts = slots(heap, parsed.term).into_iter().filter(|&slot| {
        let term = value(heap, slot);
        term.is_var() && seen.insert(term)
    });
    let slot = firsts.find(|slot| evaluated.contains(slot))?;
    Some(unbound(heap, clause, parsed, slot)?.label("no goal before this one gives it a value"))
}

/// The variable that made an operation of the clause raise an error.
pub fn operand(
    m: &Machine,
    clause: &Location,
    parsed: &Parsed,
    culprit: Functor,
    at: Operation,
) -> Option<Diagnostic> {
    let heap = &m.heap;
    // The operands of each operation like the culprit, in the order in which they run.
    let mut alike = Vec::new();
    for (functor, expressions) in evaluations(m, parsed.term, |call| call.is_inlined) {
        let mut todo: Vec<(Functor, Vec<Slot>, usize)> = vec![(functor, expressions, 0)];
        while let Some((functor, operands, next)) = todo.pop() {
            if let Some(&slot) = operands.get(next) {
                todo.push((functor, operands, next + 1));
                let inner = heap.as_compound(value(heap, slot));
                todo.extend(
                    inner.map(|it| {
                        (it.functor, (0..it.arity()).map(|index| it.offset_of(index)).collect(), 0)
                    }),
                );
            } else if functor == culprit
                && (functor.name() != atom!("is") || value(heap, operands[0]).is_var())
            {
                alike.push(operands);
            }
        }
    }
    let slot = *alike.get(at.rank.checked_rem(alike.len())?)?.get(at.operand)?;
    Some(unbound(heap, clause, parsed, slot)?.label("it has no value when this goal runs"))
}

fn unbound(heap: &Heap, clause: &Location, parsed: &Parsed, slot: Slot) -> Option<Diagnostic> {
    let variable = value(heap, slot);
    let (name, _) = parsed.variables.iter().find(|(_, named)| named.cell == variable)?;
    let earlier = slots(heap, parsed.term).into_iter().take_while(|&other| other != slot);
    let occurrence = earlier.filter(|&other| value(heap, other) == variable).count();
    let error = Diagnostic::error(format!("`{name}` is unbound, and arithmetic needs its value"));
    let cure = format!("arithmetic does not solve equations: the goal that binds `{name}` must come first");
    Some(error.at(clause.variable(name, occurrence)).help(cure))
}
