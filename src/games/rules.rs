//! Asking the user's predicates about positions.

use std::ops::ControlFlow;

use super::positions::{Id, Player, Positions};
use super::score::Score;
use crate::machine::{Arg, Goal, Machine, Root};
use crate::term::{Atom, CELL_BYTES, Cell, Error, Functor, Heap, Record, Result};

/// A goal that lacks its last arguments. It lasts until the builtin returns.
#[derive(Clone, Copy)]
pub struct Closure {
    module: Atom,
    term: Root,
}

impl Arg for Closure {
    fn read(m: &mut Machine, cell: Cell) -> Result<Closure> {
        let Goal { module, term } = Goal::read(m, cell)?;
        Ok(Closure { module, term: m.root(term) })
    }
}

/// A way from one state of a puzzle to another.
pub struct Step {
    pub action: Id,
    pub cost: Score,
    pub to: Id,
}

/// A machine, with the positions that a search has met and its notes on them.
pub struct Game<'m, T> {
    pub m: &'m mut Machine,
    pub positions: Positions<T>,
}

impl<'m, T: Default> Game<'m, T> {
    pub fn new(m: &'m mut Machine, bytes: usize) -> Game<'m, T> {
        let limit = bytes.min(m.settings.data_limit.saturating_sub(m.data_bytes()));
        Game { m, positions: Positions::new(limit) }
    }

    pub fn intern(&mut self, term: Cell) -> Result<Id> {
        self.positions.intern(&mut self.m.heap, term)
    }

    pub fn intern_record(&mut self, record: &Record, player: Player) -> Result<Id> {
        let term = self.m.heap.instantiate(record);
        self.positions.intern_for(&mut self.m.heap, term, player)
    }

    /// A fresh copy of the position, on the heap.
    pub fn term(&mut self, position: Id) -> Cell {
        self.positions.term(&mut self.m.heap, position)
    }

    /// Lets an interrupt or a limit stop a search that is running no Prolog.
    pub fn poll(&mut self) -> Result<()> {
        if self.m.signal().is_raised() { self.m.attend() } else { Ok(()) }
    }

    /// The error for a position that can be reached from itself.
    pub fn cycle(&mut self, position: Id) -> Error {
        Error::domain("acyclic_game", self.term(position))
            .with_message("this position can be reached from itself")
    }

    /// Calls the closure with `N` more arguments: the position at index `place`, and unbound variables.
    /// `visit` sees them at each answer.
    fn ask<const N: usize>(
        &mut self,
        closure: Closure,
        (position, place): (Id, usize),
        mut visit: impl FnMut(&mut Heap, &mut Positions<T>, [Cell; N]) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let (position, partial) = (self.term(position), self.m.rooted(closure.term));
        let heap = &mut self.m.heap;
        let (functor, _) = heap.as_callable(partial).expect("a closure is callable");
        let own = functor.arity();
        let (goal, start) = heap.open_compound(Functor::new(functor.name(), own + N));
        for index in 0..own + N {
            let offset = start + index * CELL_BYTES;
            match index.checked_sub(own) {
                None => heap.set(offset, heap.arg(heap.layout(partial), index)),
                Some(extra) if extra == place => heap.set(offset, position),
                Some(_) => _ = heap.init_var(offset),
            }
        }
        self.m.for_each_answer(closure.module, goal, |m, goal| {
            let goal = m.heap.layout(goal);
            let arguments = std::array::from_fn(|index| m.heap.arg(goal, own + index));
            Ok(visit(&mut m.heap, &mut self.positions, arguments)?.is_continue())
        })
    }

    /// Visits each `To` of `call(Moves, From, To)`, as a position where it is the turn of `next_player`.
    pub fn each_move(
        &mut self,
        moves: Closure,
        (from, next_player): (Id, Player),
        mut visit: impl FnMut(&mut Positions<T>, Id) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        self.ask(moves, (from, 0), |heap, positions, [_, to]| {
            let to = positions.intern_for(heap, to, next_player)?;
            visit(positions, to)
        })
    }

    /// Appends the answers of `call(Step, Action, Cost, From, To)`.
    pub fn steps(
        &mut self,
        step: Closure,
        from: Id,
        actions: &mut Positions<()>,
        steps: &mut Vec<Step>,
    ) -> Result<()> {
        self.ask(step, (from, 2), |heap, positions, [action, written, _, to]| {
            let cost = Score::read(heap, written)?;
            if cost < Score::ZERO {
                return Err(Error::domain("not_less_than_zero", written)
                    .with_message("a step cannot have a negative cost"));
            }
            steps.push(Step { action: actions.intern(heap, action)?, cost, to: positions.intern(heap, to)? });
            positions.ensure_room(size_of_val(&**steps)).map(ControlFlow::Continue)
        })
    }

    /// Whether `call(Test, Position)` succeeds.
    pub fn holds(&mut self, test: Closure, position: Id) -> Result<bool> {
        let mut holds = false;
        self.ask(test, (position, 0), |_, _, [_]| {
            holds = true;
            Ok(ControlFlow::Break(()))
        })?;
        Ok(holds)
    }

    /// The first answer of `call(Eval, Position, Value)`, which must have one.
    pub fn score(&mut self, eval: Closure, position: Id) -> Result<Score> {
        let mut score = None;
        self.ask(eval, (position, 0), |heap, _, [_, value]| {
            score = Some(Score::read(heap, value)?);
            Ok(ControlFlow::Break(()))
        })?;
        score.ok_or_else(|| {
            Error::existence("value", self.term(position))
                .with_message("the heuristic fails on this position")
        })
    }

    /// The first answer of `call(Eval, Position, Value)`, if there is one and it is a score.
    pub fn guess(&mut self, eval: Closure, position: Id) -> Result<Option<Score>> {
        let mut score = None;
        self.ask(eval, (position, 0), |heap, _, [_, value]| {
            score = Score::read(heap, value).ok();
            Ok(ControlFlow::Break(()))
        })?;
        Ok(score)
    }
}
