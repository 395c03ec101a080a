//! The native searches of `library(games)`.
//!
//! The library checks options and adapts the user's predicates; the builtins here only search. They
//! are pure in the memo's sense, because it sees for itself what those predicates do.

mod alphabeta;
mod arena;
mod impartial;
mod paths;
mod picture;
mod positions;
mod rules;
mod score;

use std::time::{Duration, Instant};

use self::alphabeta::{Alphabeta, Choice, Settings, UNLIMITED};
use self::arena::Vertex;
use self::impartial::Impartial;
use self::paths::{Path, Pathfinder};
use self::positions::{Id, Player, Positions};
use self::rules::{Closure, Game};
use self::score::Score;
use crate::machine::{Arg, Machine, Root, builtins};
use crate::term::{Atom, Cell, Error, Heap, Map, Record, Result, atom};

pub fn register(m: &mut Machine) {
    m.register(BUILTINS);
    m.register(picture::BUILTINS);
}

builtins! {
    /// '$solve_impartial'(:Moves, +Positions, +Misere, +Grundy, +Bytes, -Values, -Count) is det.
    /// Values has zero for each of Positions that is lost.
    pure callback "$solve_impartial"(m, moves: Closure, roots: Vec<Cell>, misere: Flag, grundy: Flag, bytes: usize, values: Kept, count: Kept) {
        let mut search = Impartial { game: Game::new(m, bytes), moves, misere: misere.0, grundy: grundy.0 };
        let roots: Vec<Id> = roots.into_iter().map(|root| search.game.intern(root)).collect::<Result<_>>()?;
        let solved = roots.into_iter().map(|root| Ok(Cell::int(search.solve(root)?.into()))).collect::<Result<Vec<_>>>()?;
        let positions = search.game.positions.count();
        let solved = m.heap.list(&solved);
        Ok(values.unify(m, solved) && count.unify(m, positions.into()))
    }

    /// '$alphabeta'(+Rules, +Search, +Side, +Root, +Successors, -Result) is det.
    /// Result has the number of the best of Successors, from 1, or 0 if there is none.
    pure callback "$alphabeta"(m, rules: Cell, search: Cell, side: Atom, root: Cell, successors: Vec<Cell>, result: Kept) {
        let [max_moves, min_moves, eval, is_final] = parts(&m.heap, rules)?;
        let [depth, seconds, prune, table, bytes] = parts(&m.heap, search)?;
        let eval = Closure::read(m, eval)?;
        let settings = Settings {
            moves: [Closure::read(m, max_moves)?, Closure::read(m, min_moves)?],
            eval,
            is_final: is_final.is_compound().then(|| Closure::read(m, is_final)).transpose()?,
            prune: Flag::read(m, prune)?.0,
            table: Flag::read(m, table)?.0,
            deadline: deadline(m, seconds)?,
        };
        let depth = depth.as_int().and_then(|depth| u32::try_from(depth).ok()).map_or(UNLIMITED, |depth| depth.min(UNLIMITED));
        let player = if side == atom!("max") { Player::Max } else { Player::Min };
        let moves: Vec<Record> = successors.into_iter().map(|term| m.heap.variant_key(term)).collect::<Result<_>>()?;
        let bytes = usize::read(m, bytes)?;
        let mut search = Alphabeta::new(Game::new(m, bytes), settings);
        let root = search.game.positions.intern_for(&mut search.game.m.heap, root, player)?;
        let (number, value, depth) = if moves.is_empty() || depth == 0 {
            (0, search.game.score(eval, root)?, 0)
        } else {
            let Choice { index, value, depth } = search.choose(player, &moves, depth)?;
            (index + 1, value, depth)
        };
        let (nodes, positions) = (search.nodes.max(1), search.game.positions.count());
        let value = m.heap.number(&value.number());
        let found = m.heap.term("result", &[number.into(), value, Cell::int(depth.into()), nodes.into(), positions.into()]);
        Ok(result.unify(m, found))
    }

    /// '$cheapest_path'(+Algorithm, +Rules, +Start, +Bytes, -Result) is det.
    /// Result has Path-Cost or `none`, with the work done.
    pure callback "$cheapest_path"(m, algorithm: Atom, rules: Cell, start: Cell, bytes: usize, result: Kept) {
        let [step, estimate, goal] = parts(&m.heap, rules)?;
        let (step, estimate, goal) = (Closure::read(m, step)?, Closure::read(m, estimate)?, Closure::read(m, goal)?);
        let deepens = m.heap.atoms.text(algorithm) == "idastar";
        let mut search = Pathfinder { game: Game::new(m, bytes), actions: Positions::new(bytes), step, estimate, goal, expanded: 0 };
        let start = search.game.intern(start)?;
        let path = if deepens { search.idastar(start)? } else { search.astar(start)? };
        let Pathfinder { game: Game { mut positions, .. }, mut actions, expanded, .. } = search;
        let heap = &mut m.heap;
        let found = match path {
            None => heap.atom("none"),
            Some(Path { steps, cost }) => {
                let steps = list_of(heap, steps, |heap, (action, state)| {
                    let sides = [actions.term(heap, action), positions.term(heap, state)];
                    pair(heap, sides)
                });
                let cost = heap.number(&cost.number());
                pair(heap, [steps, cost])
            }
        };
        let found = heap.term("result", &[found, expanded.into(), positions.count().into()]);
        Ok(result.unify(m, found))
    }

    /// '$position_graph'(:Moves, +Start, +Most, +Bytes, -Positions, -Edges) is det.
    /// Edges has pairs of indexes in Positions, from 1. Gives up soon after Most positions.
    pure callback "$position_graph"(m, moves: Closure, start: Cell, most: Cell, bytes: usize, reached: Kept, edges: Kept) {
        let mut game = Game::new(m, bytes);
        game.intern(start)?;
        let found = arena::explore(&mut game, moves, most.as_int().map_or(usize::MAX, |most| most as usize))?;
        let mut positions = game.positions;
        m.heap.ensure_room(positions.most_cells() + 5 * found.len())?;
        let terms = list_of(&mut m.heap, 0..positions.count() as Id, |heap, id| positions.term(heap, id));
        let found = list_of(&mut m.heap, found, |heap, (from, to)| pair(heap, [from, to].map(|id| Cell::int(i64::from(id) + 1))));
        Ok(reached.unify(m, terms) && edges.unify(m, found))
    }

    /// '$attractor'(+Edges, +Eve, +Targets, +Bytes, -Ranks, -Strategy) is det.
    /// As attractor/5.
    pure det "$attractor"(m, edges: Vec<Cell>, eve: Vec<Cell>, targets: Vec<Cell>, bytes: usize, ranks: Cell, strategy: Cell) {
        let heap = &mut m.heap;
        let mut vertices = Positions::<Vertex>::new(bytes);
        // A large arena is bound by cache misses, and an atom or an integer is found here with fewer.
        let mut simple = Map::<Cell, Id>::new();
        let mut number = |heap: &mut Heap, vertex: Cell| match simple.get(&vertex) {
            Some(&id) => Ok(id),
            None => vertices.intern(heap, vertex).inspect(|&id| simple.extend(vertex.is_immediate().then_some((vertex, id)))),
        };
        let edges = edges.into_iter().map(|edge| {
            let [from, to] = heap.matches(edge, atom!("-")).ok_or_else(|| Error::expected("pair", edge))?;
            Ok((number(heap, from)?, number(heap, to)?))
        });
        let edges = edges.collect::<Result<Vec<_>>>()?;
        for vertex in eve {
            let id = vertices.intern(heap, vertex)?;
            vertices[id].eve_moves = true;
        }
        for vertex in targets {
            let id = vertices.intern(heap, vertex)?;
            vertices[id].is_target = true;
        }
        let (mut ranked, mut moves) = (Vec::new(), Vec::new());
        for (id, rank) in arena::attract(&mut vertices, &edges) {
            let vertex = vertices.term(heap, id);
            ranked.push(pair(heap, [vertex, Cell::int(rank.into())]));
            if let Some(next) = vertices[id].strategy {
                let next = vertices.term(heap, next);
                moves.push(pair(heap, [vertex, next]));
            }
        }
        let (ranked, moves) = (heap.list(&ranked), heap.list(&moves));
        Ok(heap.unify(ranks, ranked) && heap.unify(strategy, moves))
    }
}

/// An output argument that stays valid while the user's predicates run.
struct Kept(Root);

impl Arg for Kept {
    fn read(m: &mut Machine, cell: Cell) -> Result<Kept> {
        Ok(Kept(m.root(cell)))
    }
}

impl Kept {
    fn unify(&self, m: &mut Machine, value: Cell) -> bool {
        m.heap.unify(m.rooted(self.0), value)
    }
}

/// `true` or `false`.
struct Flag(bool);

impl Arg for Flag {
    fn read(m: &mut Machine, cell: Cell) -> Result<Flag> {
        Ok(Flag(Atom::read(m, cell)? == atom!("true")))
    }
}

/// The arguments of a compound that bundles `N` of them.
fn parts<const N: usize>(heap: &Heap, term: Cell) -> Result<[Cell; N]> {
    let found = heap.as_compound(term).and_then(|compound| heap.matches(term, compound.name()));
    found.ok_or_else(|| Error::expected("compound", term))
}

fn pair(heap: &mut Heap, sides: [Cell; 2]) -> Cell {
    heap.compound(atom!("-"), &sides)
}

fn list_of<T>(
    heap: &mut Heap,
    items: impl IntoIterator<Item = T>,
    mut build: impl FnMut(&mut Heap, T) -> Cell,
) -> Cell {
    let cells: Vec<Cell> = items.into_iter().map(|item| build(heap, item)).collect();
    heap.list(&cells)
}

/// When a search that has this many seconds must end, unless that is never.
fn deadline(m: &mut Machine, seconds: Cell) -> Result<Option<Instant>> {
    let seconds = Score::read(&mut m.heap, seconds)?.to_f64();
    let deadline =
        Duration::try_from_secs_f64(seconds).ok().and_then(|duration| Instant::now().checked_add(duration));
    if deadline.is_some() {
        // The answer then depends on the clock.
        m.heap.note_effect();
    }
    Ok(deadline)
}
