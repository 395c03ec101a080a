//! Who wins an impartial game, and its Grundy numbers: one depth-first walk that solves each position once.

use std::ops::ControlFlow;

use super::positions::{Id, Player};
use super::rules::{Closure, Game};
use crate::term::Result;

/// What is known of a position.
#[derive(Clone, Copy, PartialEq, Default)]
pub enum Status {
    #[default]
    Unseen,
    /// It is on the path being searched.
    Open,
    /// Zero if the player to move loses.
    Solved(u32),
}

const LOST: Status = Status::Solved(0);

pub struct Impartial<'m> {
    pub game: Game<'m, Status>,
    pub moves: Closure,
    /// Whether the player who cannot move wins.
    pub misere: bool,
    /// Whether Grundy numbers are wanted. If not, one losing successor settles a position, at 1.
    pub grundy: bool,
}

/// An open position. Its successors are `pending[first..]`, and those before `next` are solved.
struct Frame {
    position: Id,
    first: usize,
    next: usize,
}

impl Impartial<'_> {
    /// Zero if the player to move at `root` loses.
    pub fn solve(&mut self, root: Id) -> Result<u32> {
        let (mut path, mut pending) = (Vec::<Frame>::new(), vec![root]);
        loop {
            let next = path.last().map_or(0, |frame| frame.next);
            let status = pending.get(next).map(|&position| self.game.positions[position]);
            match (status, path.last_mut()) {
                (Some(Status::Unseen), _) => {
                    path.extend(self.open(pending[next], &mut pending)?);
                    self.game.positions.ensure_room(size_of_val(&*path) + size_of_val(&*pending))?;
                }
                (Some(Status::Open), _) => return Err(self.game.cycle(pending[next])),
                (Some(Status::Solved(value)), None) => return Ok(value),
                (Some(LOST), Some(frame)) if !self.grundy => {
                    self.game.positions[frame.position] = Status::Solved(1);
                    pending.truncate(frame.first);
                    path.pop();
                }
                (Some(Status::Solved(_)), Some(frame)) => frame.next += 1,
                (None, _) => {
                    let frame = path.pop().expect("only an open position runs out of successors");
                    self.game.positions[frame.position] =
                        Status::Solved(self.value_of(&pending[frame.first..]));
                    pending.truncate(frame.first);
                }
            }
        }
    }

    /// Lists the successors of a position, unless one that is known to lose settles it at once.
    fn open(&mut self, position: Id, pending: &mut Vec<Id>) -> Result<Option<Frame>> {
        let first = pending.len();
        let mut won = false;
        self.game.each_move(self.moves, (position, Player::default()), |positions, next| {
            pending.push(next);
            won = !self.grundy && positions[next] == LOST;
            positions.ensure_room(size_of_val(&**pending))?;
            Ok(if won { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        if won {
            pending.truncate(first);
        }
        self.game.positions[position] = if won { Status::Solved(1) } else { Status::Open };
        Ok((!won).then_some(Frame { position, first, next: first }))
    }

    /// The least value that none of these solved successors has.
    fn value_of(&self, successors: &[Id]) -> u32 {
        if successors.is_empty() {
            return self.misere.into();
        }
        let mut taken = vec![false; successors.len()];
        for &successor in successors {
            if let Status::Solved(value) = self.game.positions[successor]
                && let Some(slot) = taken.get_mut(value as usize)
            {
                *slot = true;
            }
        }
        taken.iter().take_while(|&&taken| taken).count() as u32
    }
}
