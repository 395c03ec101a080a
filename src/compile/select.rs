//! Compiles a procedure: switches on its arguments, down to chains of the clauses that may match.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::clause::{Assembly, Emitter};
use super::goal::{Lowered, lower};
use super::{Code, Kind, Linker, Op, Operand, Origin, PredId, REGISTERS, Reg, Role, Switch, frames};
use crate::term::{Atom, Cell, Error, Functor, Heap, Result};

/// How many leading arguments a switch may look at.
const INDEXED_ARGUMENTS: usize = 6;

/// A clause on the heap.
pub struct Source {
    pub head: Vec<Cell>,
    pub body: Cell,
    pub origin: Option<Origin>,
}

/// How a procedure is entered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Entry {
    /// By a call.
    Call,
    /// As one clause chosen from the database, with the level to cut to after its arguments.
    Clause,
}

pub struct Procedure<'a> {
    pub owner: Option<PredId>,
    pub module: Atom,
    pub arity: usize,
    pub entry: Entry,
    /// Ops to run before choosing a clause.
    pub prologue: Vec<Op>,
    pub clauses: &'a [Source],
}

/// The clauses that are left to try, and what the switches have found out about the arguments.
/// The order is one in which every node comes before those that it leads to.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Node {
    count: Reverse<usize>,
    /// The first argument that a switch may still look at.
    next_argument: usize,
    clauses: Vec<usize>,
    /// A bit for each argument whose key is that of every clause left that has one there.
    bound: u32,
}

struct Selector {
    out: Assembly,
    /// For each clause, the keys of its leading arguments.
    keys: Vec<Vec<Option<Cell>>>,
    todo: BTreeMap<Node, u32>,
    /// How many more clauses the arms of switches may hold. A clause is emitted again for each.
    budget: usize,
}

pub fn compile(heap: &mut Heap, linker: &mut dyn Linker, procedure: Procedure<'_>) -> Result<Rc<Code>> {
    let Procedure { owner, module, arity, entry, prologue, clauses: sources } = procedure;
    let lowered = sources.iter().map(|clause| lower(heap, linker, module, clause.head.clone(), clause.body));
    let clauses = lowered.collect::<Result<Vec<Lowered>>>()?;
    let keys_of = |clause: &Lowered| {
        clause.head.iter().take(INDEXED_ARGUMENTS).map(|&arg| Switch::key(heap, heap.deref(arg))).collect()
    };
    let keys = clauses.iter().map(keys_of).collect();
    let mut selector =
        Selector { out: Assembly::default(), keys, todo: BTreeMap::new(), budget: 4 * clauses.len() + 32 };
    let cut_level = (entry == Entry::Clause).then_some(arity as Reg);
    selector.out.ops.push(Op::site(Role::Entry, arity + usize::from(cut_level.is_some())));
    selector.out.ops.extend(prologue);
    if selector.node((0..clauses.len()).collect(), 0, 0) == 0 {
        selector.out.ops.push(Op::new(Kind::Fail));
    }
    while let Some((node, label)) = selector.todo.pop_first() {
        selector.out.place(label);
        if selector.switch(&node) {
            continue;
        }
        let next = selector.node(node.clauses[1..].to_vec(), INDEXED_ARGUMENTS, node.bound);
        selector.out.ops.push(Op::new(Kind::Clause(node.clauses[0] as u32)));
        let mut emitter = Emitter::new(heap, &mut selector.out, &clauses[node.clauses[0]]);
        emitter.emit_clause(node.bound, (next != 0).then_some(next), cut_level);
        if emitter.registers >= REGISTERS {
            return Err(Error::representation("max_clause_size"));
        }
    }
    let (ops, starts) = frames::place(selector.out.ops);
    let origins = starts.into_iter().map(|(start, clause)| (start, sources[clause as usize].origin));
    Ok(Code::new(ops, owner, origins.collect()))
}

impl Selector {
    /// The label of the code that tries these clauses, or zero if there is none.
    fn node(&mut self, clauses: Vec<usize>, next_argument: usize, bound: u32) -> u32 {
        if clauses.is_empty() {
            return 0;
        }
        // Forgetting what makes no difference lets chains share their ends.
        let matters = |argument: &usize| clauses.iter().any(|&clause| self.key(clause, *argument).is_some());
        let bound = bound & (0..INDEXED_ARGUMENTS).filter(matters).map(|argument| 1 << argument).sum::<u32>();
        let next_argument =
            (next_argument..INDEXED_ARGUMENTS).find(|&argument| self.tells_apart(&clauses, argument));
        let node = Node {
            count: Reverse(clauses.len()),
            next_argument: next_argument.unwrap_or(INDEXED_ARGUMENTS),
            clauses,
            bound,
        };
        *self.todo.entry(node).or_insert_with(|| self.out.label())
    }

    fn key(&self, clause: usize, argument: usize) -> Option<Cell> {
        *self.keys[clause].get(argument)?
    }

    fn distinct_keys(&self, clauses: &[usize], argument: usize) -> Vec<Cell> {
        let mut keys: Vec<Cell> = clauses.iter().filter_map(|&clause| self.key(clause, argument)).collect();
        keys.sort_unstable_by_key(|key| key.bits());
        keys.dedup();
        keys
    }

    /// Whether a switch on the argument could spare a choice point. Later arguments are often results,
    /// so they have to promise more.
    fn tells_apart(&self, clauses: &[usize], argument: usize) -> bool {
        let has_key = |&clause: &usize| self.key(clause, argument).is_some();
        self.distinct_keys(clauses, argument).len() > 1
            || argument == 0 && clauses[1..].iter().any(has_key) && !clauses.iter().all(has_key)
    }

    /// Emits a switch for the node, if it calls for one.
    fn switch(&mut self, node: &Node) -> bool {
        let argument = node.next_argument;
        if argument == INDEXED_ARGUMENTS {
            return false;
        }
        let matching = |key: Option<Cell>| -> Vec<usize> {
            let may_match = |&clause: &usize| self.key(clause, argument).is_none_or(|own| Some(own) == key);
            node.clauses.iter().copied().filter(may_match).collect()
        };
        let keys = self.distinct_keys(&node.clauses, argument);
        let arms: Vec<_> = keys.into_iter().map(|key| (key, matching(Some(key)))).collect();
        let others = matching(None);
        let cost = arms.iter().map(|arm| arm.1.len()).sum();
        if self.budget < cost && argument > 0 {
            return false;
        }
        self.budget = self.budget.saturating_sub(cost);
        let mut arm = |clauses, is_bound: bool| {
            self.node(clauses, argument + 1, node.bound | u32::from(is_bound) << argument)
        };
        let mut switch = Switch {
            list: 0,
            cases: arms.into_iter().map(|(key, clauses)| (key, arm(clauses, key != Switch::BOX))).collect(),
            other: arm(others, false),
            unbound: arm(node.clauses.clone(), false),
        };
        let list = switch.cases.iter().find(|case| case.0 == Functor::LIST.header());
        switch.list = list.map_or(switch.other, |case| case.1);
        self.out
            .ops
            .push(Op::new(Kind::Switch(Box::new(switch))).on(Operand::reg(argument as Reg), Operand::NONE));
        true
    }
}
