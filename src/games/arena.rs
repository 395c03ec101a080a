//! Reachability games on graphs.

use std::ops::ControlFlow;

use super::positions::{Id, Player, Positions};
use super::rules::{Closure, Game};
use crate::term::Result;

pub type Edge = (Id, Id);

#[derive(Default)]
pub struct Vertex {
    pub eve_moves: bool,
    pub is_target: bool,
    is_attracted: bool,
    /// Eve's move, to a vertex of the rank below.
    pub strategy: Option<Id>,
    /// The edges from here that are not yet known to lead into the attractor.
    escapes: u32,
    /// The last edge that leads here; each edge is chained to the one before.
    last_entry: Option<u32>,
}

/// The vertices from which Eve can force a target, each with the most moves that it takes, nearest first.
///
/// The walk goes backwards from the targets, breadth first, and crosses each edge once.
pub fn attract(vertices: &mut Positions<Vertex>, edges: &[Edge]) -> Vec<(Id, u32)> {
    let mut entries = Vec::with_capacity(edges.len());
    for (index, &(from, to)) in (0..).zip(edges) {
        vertices[from].escapes += 1;
        entries.push((from, vertices[to].last_entry.replace(index)));
    }
    let all = 0..vertices.count() as Id;
    let mut ranked: Vec<_> = all.clone().filter(|&id| vertices[id].is_target).map(|id| (id, 0)).collect();
    // Where Adam has no move, all of his moves lead to a target.
    let is_dead_end =
        |&id: &Id| matches!(vertices[id], Vertex { is_target: false, eve_moves: false, escapes: 0, .. });
    ranked.extend(all.filter(is_dead_end).map(|id| (id, 1)));
    for &(id, _) in &ranked {
        vertices[id].is_attracted = true;
    }
    let mut done = 0;
    while let Some(&(to, rank)) = ranked.get(done) {
        done += 1;
        let mut next_entry = vertices[to].last_entry;
        while let Some(entry) = next_entry {
            let (from, earlier) = entries[entry as usize];
            next_entry = earlier;
            let vertex = &mut vertices[from];
            vertex.escapes -= 1;
            if !vertex.is_attracted && (vertex.eve_moves || vertex.escapes == 0) {
                (vertex.is_attracted, vertex.strategy) = (true, vertex.eve_moves.then_some(to));
                ranked.push((from, rank + 1));
            }
        }
    }
    ranked
}

/// Adds the positions that can be reached from those of the table, breadth first, and lists the moves
/// between them, each once. Stops early when there are more than `most` positions.
pub fn explore(game: &mut Game<Option<Id>>, moves: Closure, most: usize) -> Result<Vec<Edge>> {
    let mut edges = Vec::new();
    let mut from = 0;
    while (from as usize) < game.positions.count() && game.positions.count() <= most {
        game.each_move(moves, (from, Player::default()), |last_parents, to| {
            if last_parents[to].replace(from) != Some(from) {
                edges.push((from, to));
            }
            last_parents.ensure_room(size_of_val(&*edges)).map(ControlFlow::Continue)
        })?;
        from += 1;
    }
    Ok(edges)
}
