//! Splits a huge body, so that `call/1` compiles a few small shapes rather than one that needs a register
//! for every argument.

use super::goal::is_connective;
use crate::term::{Atom, Cell, Heap, atom};

/// About how many goals make a piece.
const PIECE: usize = 64;

/// A part of the body, already split.
#[derive(Clone, Copy)]
struct Part {
    term: Cell,
    /// A piece counts as one.
    goals: usize,
    /// Whether a cut leaves it.
    cuts: bool,
    /// For a conjunction whose left side does not cut, the goals on that side.
    lead: Option<usize>,
}

impl Part {
    fn goal(term: Cell) -> Part {
        Part { term, goals: 1, cuts: term == atom!("!").into(), lead: None }
    }

    fn called(heap: &mut Heap, term: Cell) -> Part {
        Part::goal(heap.compound(atom!("call"), &[term]))
    }

    fn joined(heap: &mut Heap, connective: Atom, left: Part, right: Part) -> Part {
        let lead = (connective == atom!(",") && !left.cuts).then_some(left.goals);
        // The goals before a cut are gathered on the left, where they can make pieces.
        if let (Some(_), true, Some(goals)) = (lead, right.cuts, right.lead)
            && let Some([first, rest]) = heap.matches(right.term, atom!(","))
        {
            let before =
                Part::joined(heap, connective, left, Part { goals, ..Part::goal(first) }).closed(heap);
            let rest = Part { term: rest, goals: right.goals - goals, cuts: true, lead: None };
            return Part::joined(heap, connective, before, rest);
        }
        Part {
            term: heap.compound(connective, &[left.term, right.term]),
            goals: left.goals + right.goals,
            cuts: right.cuts || left.cuts && !is_conditional(connective),
            lead,
        }
    }

    /// Makes it a piece if it is large enough, and can be one.
    fn closed(self, heap: &mut Heap) -> Part {
        if self.goals < PIECE || self.cuts { self } else { Part::called(heap, self.term) }
    }
}

fn is_conditional(connective: Atom) -> bool {
    [atom!("->"), atom!("*->")].contains(&connective)
}

/// The same [body](super::goal::check_body), with `call/1` around each piece, but never around the whole.
pub fn in_pieces(heap: &mut Heap, body: Cell) -> Cell {
    let (mut todo, mut parts) = (vec![(body, false)], Vec::new());
    while let Some((qualified, has_parts)) = todo.pop() {
        let (module, goal) = heap.strip_module(Atom::NIL, qualified);
        let mut part = match heap.as_compound(goal).filter(|compound| is_connective(compound.functor)) {
            Some(pair) if !has_parts => {
                todo.extend([(qualified, true), (heap.arg(pair, 1), false), (heap.arg(pair, 0), false)]);
                continue;
            }
            Some(pair) => {
                let [right, left] = [(); 2].map(|()| parts.pop().expect("a part for each argument"));
                let part = Part::joined(heap, pair.name(), left, right);
                // The `;` around a conditional has to see it.
                if is_conditional(pair.name()) || todo.is_empty() { part } else { part.closed(heap) }
            }
            // It may have become a cut by the time that its piece is called.
            None if goal.is_var() || heap.matches::<2>(goal, atom!(":")).is_some() => {
                Part::called(heap, goal)
            }
            None => Part::goal(goal),
        };
        if module != Atom::NIL {
            part.term = heap.compound(atom!(":"), &[module.into(), part.term]);
        }
        parts.push(part);
    }
    parts[0].term
}
