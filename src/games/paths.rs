//! Cheapest paths: A*, and IDA*, which can do with a table of any size.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::positions::{Id, Positions};
use super::rules::{Closure, Game, Step};
use super::score::Score;
use crate::term::Result;

#[derive(Default)]
pub struct Note {
    estimate: Option<Score>,
    /// The cost of the cheapest path found to this state.
    cost: Option<Score>,
    /// For A*, the action and the state that this path comes from.
    parent: Option<(Id, Id)>,
    /// For IDA*, the last round that expanded this state at that cost.
    round: u32,
}

/// Each action with the state that it leads to, and their total cost.
pub struct Path {
    pub steps: Vec<(Id, Id)>,
    pub cost: Score,
}

pub struct Pathfinder<'m> {
    pub game: Game<'m, Note>,
    pub actions: Positions<()>,
    pub step: Closure,
    pub estimate: Closure,
    pub goal: Closure,
    /// How many states have been expanded, with repeats.
    pub expanded: usize,
}

/// A state on the path of IDA*. The steps from it that are left to try are `pending[first..]`.
struct Frame {
    arrival: Step,
    first: usize,
}

/// How a round of IDA* ended.
enum Round {
    Found(Path),
    /// The least bound that lets the search go further.
    Deeper(Score),
}

impl Pathfinder<'_> {
    fn estimate(&mut self, state: Id) -> Result<Score> {
        if let Some(estimate) = &self.game.positions[state].estimate {
            return Ok(estimate.clone());
        }
        let estimate = self.game.score(self.estimate, state)?;
        self.game.positions[state].estimate = Some(estimate.clone());
        Ok(estimate)
    }

    /// Appends the steps from a state, with their costs counted from the start.
    fn expand(&mut self, state: Id, cost: &Score, steps: &mut Vec<Step>) -> Result<()> {
        self.expanded += 1;
        let first = steps.len();
        self.game.steps(self.step, state, &mut self.actions, steps)?;
        for step in &mut steps[first..] {
            step.cost = cost.plus(&step.cost);
        }
        Ok(())
    }

    pub fn astar(&mut self, start: Id) -> Result<Option<Path>> {
        // Among equal totals, the state that is furthest along comes first, then the newest.
        let mut frontier = BinaryHeap::from([(Reverse(Score::ZERO), Score::ZERO, start)]);
        let mut steps = Vec::new();
        self.game.positions[start].cost = Some(Score::ZERO);
        while let Some((_, cost, state)) = frontier.pop() {
            if self.game.positions[state].cost.as_ref() != Some(&cost) {
                continue;
            }
            if self.game.holds(self.goal, state)? {
                return Ok(Some(Path { steps: self.steps_to(state), cost }));
            }
            self.expand(state, &cost, &mut steps)?;
            for Step { action, cost, to } in steps.drain(..) {
                let note = &mut self.game.positions[to];
                // Even an expanded state is opened again, as an estimate need not be consistent.
                if note.cost.as_ref().is_none_or(|known| cost < *known) {
                    (note.cost, note.parent) = (Some(cost.clone()), Some((action, state)));
                    let total = cost.plus(&self.estimate(to)?);
                    if total < Score::HIGHEST {
                        frontier.push((Reverse(total), cost, to));
                    }
                }
            }
            self.game.positions.ensure_room(size_of_val(frontier.as_slice()))?;
        }
        Ok(None)
    }

    fn steps_to(&self, mut state: Id) -> Vec<(Id, Id)> {
        let mut steps = Vec::new();
        while let Some((action, parent)) = self.game.positions[state].parent {
            steps.push((action, state));
            state = parent;
        }
        steps.reverse();
        steps
    }

    pub fn idastar(&mut self, mut start: Id) -> Result<Option<Path>> {
        let (mut bound, mut round) = (self.estimate(start)?, 0);
        while bound < Score::HIGHEST {
            round += 1;
            match self.round(&mut start, &bound, round)? {
                Round::Found(path) => return Ok(Some(path)),
                Round::Deeper(next) => bound = next,
            }
        }
        Ok(None)
    }

    fn round(&mut self, start: &mut Id, bound: &Score, round: u32) -> Result<Round> {
        let mut path = Vec::<Frame>::new();
        let mut pending = vec![Step { action: 0, cost: Score::ZERO, to: *start }];
        let mut next_bound = Score::HIGHEST;
        while let Some(arrival) = pending.pop() {
            self.game.poll()?;
            while path.last().is_some_and(|frame| frame.first > pending.len()) {
                path.pop();
            }
            let note = &mut self.game.positions[arrival.to];
            if note
                .cost
                .as_ref()
                .is_some_and(|known| *known < arrival.cost || (*known == arrival.cost && note.round == round))
            {
                continue;
            }
            (note.cost, note.round) = (Some(arrival.cost.clone()), round);
            let total = arrival.cost.plus(&self.estimate(arrival.to)?);
            if total > *bound {
                next_bound = next_bound.min(total);
            } else if self.game.holds(self.goal, arrival.to)? {
                let arrivals = path.iter().map(|frame| &frame.arrival).chain([&arrival]);
                let steps = arrivals.skip(1).map(|step| (step.action, step.to)).collect();
                return Ok(Round::Found(Path { steps, cost: arrival.cost }));
            } else {
                let first = pending.len();
                self.expand(arrival.to, &arrival.cost, &mut pending)?;
                pending[first..].reverse();
                path.push(Frame { arrival, first });
                self.make_room(&mut path, &mut pending, round)?;
                *start = path[0].arrival.to;
            }
        }
        Ok(Round::Deeper(next_bound))
    }

    /// Starts the table afresh when it is full. The path keeps its costs, so that no cycle is followed.
    fn make_room(&mut self, path: &mut [Frame], pending: &mut [Step], round: u32) -> Result<()> {
        let (positions, in_hand) = (&mut self.game.positions, size_of_val(path) + size_of_val(pending));
        if positions.is_crowded(in_hand) {
            positions.forget(
                path.iter_mut().map(|frame| &mut frame.arrival).chain(pending).map(|step| &mut step.to),
            );
            for Frame { arrival, .. } in path {
                positions[arrival.to] = Note { cost: Some(arrival.cost.clone()), round, ..Note::default() };
            }
            positions.ensure_relieved(in_hand)?;
        }
        Ok(())
    }
}
