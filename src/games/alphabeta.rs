//! The minmax value of a position to a given depth, by alpha-beta.
//!
//! Tables and move ordering only save work: the value is exactly that of the plain search. So a
//! result is reused at the depth that it was searched to and at no other, unless every line that it
//! rests on ended before the horizon.

use std::ops::{ControlFlow, Range};
use std::time::Instant;

use super::positions::{Id, Player};
use super::rules::{Closure, Game};
use super::score::Score;
use crate::term::{Map, Record, Result};

/// The depth of a search that goes to the end of the game.
pub const UNLIMITED: u32 = HORIZON - 1;
/// The height of a result that some position at the horizon has a part in.
const HORIZON: u32 = u32::MAX;

pub struct Settings {
    /// The moves of each player.
    pub moves: [Closure; 2],
    pub eval: Closure,
    pub is_final: Option<Closure>,
    pub prune: bool,
    /// Whether to reuse results, deepen by steps and order moves.
    pub table: bool,
    pub deadline: Option<Instant>,
}

/// What the user's predicates have said of a position, so that they are asked once.
#[derive(Default)]
pub struct Note {
    is_final: Option<bool>,
    value: Option<Score>,
    /// A range of `Alphabeta::successors`, most promising first.
    successors: Option<Range<u32>>,
    sorted: bool,
    open: bool,
}

/// Only values strictly between `alpha` and `beta` matter to the caller.
#[derive(Clone)]
struct Window {
    alpha: Score,
    beta: Score,
}

impl Window {
    const FULL: Window = Window { alpha: Score::LOWEST, beta: Score::HIGHEST };

    /// What still matters once `player` is sure of `value`.
    fn after(&self, player: Player, value: &Score) -> Window {
        match player {
            Player::Max => Window { alpha: value.max(&self.alpha).clone(), beta: self.beta.clone() },
            Player::Min => Window { alpha: self.alpha.clone(), beta: value.min(&self.beta).clone() },
        }
    }
}

#[derive(Clone)]
struct Outcome {
    value: Score,
    /// The longest line that the value rests on, or [`HORIZON`].
    height: u32,
}

/// An outcome, and on which sides the true value may lie if it fell outside its window.
struct Entry {
    outcome: Outcome,
    maybe_less: bool,
    maybe_more: bool,
}

/// A position being searched. Its successors are `pending[first..]`, and `next` is the one in hand.
struct Frame {
    position: Id,
    player: Player,
    depth: u32,
    window: Window,
    first: usize,
    next: usize,
    best: Option<(Score, usize)>,
    height: u32,
}

/// The answer of the deepest search that finished.
pub struct Choice {
    /// The first of the best moves.
    pub index: usize,
    pub value: Score,
    pub depth: u32,
}

pub struct Alphabeta<'m> {
    pub game: Game<'m, Note>,
    /// How many positions have been visited, with repeats.
    pub nodes: usize,
    settings: Settings,
    successors: Vec<Id>,
    /// Results by position and depth; by [`UNLIMITED`] for those that never met the horizon.
    entries: Map<(Id, u32), Entry>,
    path: Vec<Frame>,
    pending: Vec<Id>,
    /// Whether this round only serves to order moves, so that Eval need not be defined at its horizon.
    scouting: bool,
}

/// The depth that is left after a move.
fn below(depth: u32) -> u32 {
    if depth == UNLIMITED { UNLIMITED } else { depth - 1 }
}

fn prefers(player: Player, value: &Score, other: &Score) -> bool {
    if player == Player::Max { value > other } else { value < other }
}

impl<'m> Alphabeta<'m> {
    pub fn new(game: Game<'m, Note>, settings: Settings) -> Alphabeta<'m> {
        let (successors, entries, path, pending) = Default::default();
        Alphabeta { game, nodes: 0, settings, successors, entries, path, pending, scouting: false }
    }

    /// Chooses for `player` among the positions that their `moves` lead to. There is at least one.
    pub fn choose(&mut self, player: Player, moves: &[Record], limit: u32) -> Result<Choice> {
        let deadline = self.settings.deadline.take();
        let deepens = deadline.is_some() || (self.settings.table && limit != UNLIMITED);
        let (mut depth, mut stride, mut last_cost) = (if deepens { 1 } else { limit }, 1, 0);
        let mut known: Option<Choice> = None;
        loop {
            self.scouting = deadline.is_none() && depth < limit;
            let before = self.nodes;
            let favourite = known.as_ref().filter(|_| self.settings.table).map_or(0, |choice| choice.index);
            let Some((index, outcome)) = self.round(player, moves, depth, favourite)? else {
                return Ok(known.expect("the first round has no deadline"));
            };
            let choice = Choice { index, value: outcome.value, depth: depth.min(outcome.height) };
            if depth == limit || outcome.height != HORIZON {
                return Ok(choice);
            }
            // Where rounds grow slowly, one for each depth would cost far more than the last alone.
            let cost = self.nodes - before;
            stride = if cost < last_cost * 2 { u32::saturating_mul(stride, 2) } else { stride };
            (known, last_cost, self.settings.deadline) = (Some(choice), cost, deadline);
            depth = limit.min(depth.saturating_add(stride));
        }
    }

    /// One search from the root, or nothing if time runs out.
    fn round(
        &mut self,
        player: Player,
        moves: &[Record],
        depth: u32,
        favourite: usize,
    ) -> Result<Option<(usize, Outcome)>> {
        self.nodes += 1;
        let (mut best, mut height) = (None::<(usize, Score)>, 0);
        for index in std::iter::once(favourite).chain((0..moves.len()).filter(|&index| index != favourite)) {
            let window = match best.as_ref().filter(|_| self.settings.prune) {
                None => Window::FULL,
                Some((chosen, value)) if index > *chosen => Window::FULL.after(player, value),
                // An earlier move wins a tie, so its window must take in the best value so far.
                Some((_, value)) if player == Player::Max => Window::FULL.after(player, &value.below()),
                Some((_, value)) => Window::FULL.after(player, &value.above()),
            };
            if window.alpha >= window.beta {
                continue;
            }
            let position = self.game.intern_record(&moves[index], player.opponent())?;
            let Some(outcome) = self.search(position, below(depth), window)? else { return Ok(None) };
            height = outcome.height.saturating_add(1).max(height);
            let improves = |(chosen, value): &(usize, Score)| {
                prefers(player, &outcome.value, value) || (outcome.value == *value && index < *chosen)
            };
            if best.as_ref().is_none_or(improves) {
                best = Some((index, outcome.value));
            }
        }
        Ok(best.map(|(index, value)| (index, Outcome { value, height })))
    }

    fn search(&mut self, position: Id, depth: u32, window: Window) -> Result<Option<Outcome>> {
        let mut returned = self.enter(position, depth, window)?;
        while let Some(frame) = self.path.last_mut() {
            if let Some(Outcome { value, height }) = returned.take() {
                frame.height = height.saturating_add(1).max(frame.height);
                if frame.best.as_ref().is_none_or(|(best, _)| prefers(frame.player, &value, best)) {
                    frame.best = Some((value, frame.next - frame.first));
                }
                frame.next += 1;
            }
            let window = match &frame.best {
                Some((best, _)) if self.settings.prune => frame.window.after(frame.player, best),
                _ => frame.window.clone(),
            };
            if frame.next == self.pending.len() || window.alpha >= window.beta {
                returned = Some(self.leave());
            } else if self.settings.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Ok(None);
            } else {
                let (next, depth) = (frame.next, below(frame.depth));
                self.make_room()?;
                returned = self.enter(self.pending[next], depth, window)?;
            }
        }
        Ok(returned)
    }

    /// Gives the outcome of a position if that takes no search, and pushes a frame for it otherwise.
    fn enter(&mut self, position: Id, depth: u32, window: Window) -> Result<Option<Outcome>> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(1024) {
            self.game.poll()?;
        }
        let height = if depth == 0 { HORIZON } else { 0 };
        if depth == 0 || self.is_final(position)? {
            return Ok(Some(Outcome { value: self.value(position, self.scouting && depth == 0)?, height }));
        }
        if let Some(outcome) = self.recall(position, depth, &window) {
            return Ok(Some(outcome.clone()));
        }
        let player = self.game.positions.player(position);
        let successors = self.successors_of(position, player, depth)?;
        if successors.is_empty() {
            return Ok(Some(Outcome { value: self.value(position, false)?, height }));
        }
        if depth == UNLIMITED && std::mem::replace(&mut self.game.positions[position].open, true) {
            return Err(self.game.cycle(position));
        }
        let first = self.pending.len();
        self.pending.extend_from_slice(&self.successors[successors]);
        self.path.push(Frame { position, player, depth, window, first, next: first, best: None, height });
        Ok(None)
    }

    fn leave(&mut self) -> Outcome {
        let frame = self.path.pop().expect("a frame to leave");
        let (value, offset) = frame.best.expect("a frame has a successor");
        let best = self.pending[frame.first + offset];
        self.pending.truncate(frame.first);
        let outcome = Outcome { value, height: frame.height };
        let note = &mut self.game.positions[frame.position];
        note.open = false;
        if self.settings.table {
            if let Some(range) = &note.successors {
                let successors = &mut self.successors[range.start as usize..range.end as usize];
                let place = successors.iter().position(|&successor| successor == best).unwrap_or(0);
                successors[..=place].rotate_right(1);
            }
            let (maybe_less, maybe_more) =
                (outcome.value <= frame.window.alpha, outcome.value >= frame.window.beta);
            let depth = if outcome.height == HORIZON { frame.depth } else { UNLIMITED };
            self.entries
                .insert((frame.position, depth), Entry { outcome: outcome.clone(), maybe_less, maybe_more });
        }
        outcome
    }

    fn recall(&self, position: Id, depth: u32, window: &Window) -> Option<&Outcome> {
        // Most positions are new, and this spares them two lookups.
        self.game.positions[position].successors.as_ref()?;
        let decides = |entry: &&Entry| {
            (!entry.maybe_less || entry.outcome.value <= window.alpha)
                && (!entry.maybe_more || entry.outcome.value >= window.beta)
        };
        let entry = |depth| self.entries.get(&(position, depth)).filter(decides).map(|entry| &entry.outcome);
        entry(UNLIMITED).filter(|outcome| outcome.height <= depth).or_else(|| entry(depth))
    }

    fn is_final(&mut self, position: Id) -> Result<bool> {
        let Some(test) = self.settings.is_final else { return Ok(false) };
        if self.game.positions[position].is_final.is_none() {
            self.game.positions[position].is_final = Some(self.game.holds(test, position)?);
        }
        Ok(self.game.positions[position].is_final == Some(true))
    }

    /// What Eval says of a position. For a mere `guess` it need not have an answer.
    fn value(&mut self, position: Id, guess: bool) -> Result<Score> {
        if let Some(value) = &self.game.positions[position].value {
            return Ok(value.clone());
        }
        let eval = self.settings.eval;
        let value =
            if guess { self.game.guess(eval, position)? } else { Some(self.game.score(eval, position)?) };
        self.game.positions[position].value.clone_from(&value);
        Ok(value.unwrap_or(Score::ZERO))
    }

    fn successors_of(&mut self, position: Id, player: Player, depth: u32) -> Result<Range<usize>> {
        let known = self.game.positions[position].successors.clone();
        let range = match &known {
            Some(range) => range.start as usize..range.end as usize,
            None => {
                let start = self.successors.len();
                self.game.each_move(
                    self.settings.moves[player as usize],
                    (position, player.opponent()),
                    |positions, next| {
                        self.successors.push(next);
                        positions.ensure_room(size_of_val(&*self.successors)).map(ControlFlow::Continue)
                    },
                )?;
                self.game.positions[position].successors = Some(start as u32..self.successors.len() as u32);
                start..self.successors.len()
            }
        };
        // Next to the horizon, evaluating every successor would cost more than the order saves.
        let worth_sorting = self.settings.table && self.settings.prune && (3..UNLIMITED).contains(&depth);
        if worth_sorting
            && range.len() > 1
            && !std::mem::replace(&mut self.game.positions[position].sorted, true)
        {
            // An earlier round has put its best move first, which is better advice than Eval's.
            self.sort(player, range.start + usize::from(known.is_some())..range.end)?;
        }
        Ok(range)
    }

    fn sort(&mut self, player: Player, range: Range<usize>) -> Result<()> {
        let mut ranked = Vec::with_capacity(range.len());
        for index in range.clone() {
            ranked.push((self.value(self.successors[index], true)?.to_f64(), self.successors[index]));
        }
        ranked.sort_by(|(a, _), (b, _)| if player == Player::Max { b.total_cmp(a) } else { a.total_cmp(b) });
        self.successors.splice(range, ranked.into_iter().map(|(_, successor)| successor));
        Ok(())
    }

    /// Starts the tables afresh when they are full, keeping only the positions in hand.
    fn make_room(&mut self) -> Result<()> {
        let in_hand = size_of_val(&*self.path) + size_of_val(&*self.pending);
        if self
            .game
            .positions
            .is_crowded(in_hand + size_of_val(&*self.successors) + self.entries.allocation_size())
        {
            (self.successors, self.entries) = Default::default();
            self.game
                .positions
                .forget(self.path.iter_mut().map(|frame| &mut frame.position).chain(&mut self.pending));
            self.game.positions.ensure_relieved(in_hand)?;
        }
        Ok(())
    }
}
