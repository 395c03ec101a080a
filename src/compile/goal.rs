//! Lowers a clause's body to a few kinds of goal. Every control construct becomes a disjunction with cuts.

use std::ops::Range;

use super::{BuiltinId, Inline, Linker, PredId, Types};
use crate::term::arithmetic::Relation;
use crate::term::{Atom, CELL_BYTES, Cell, Error, Functor, Heap, Map, Result, atom};

/// How deep control constructs may nest, other than to the right of `,` and `;`.
pub const MAX_NESTING: usize = 256;
/// How many goals and connectives a body may gain by sharing its parts.
const MAX_REPEATED_PARTS: usize = 1 << 20;

/// The most arguments that `call/N` takes.
const MAX_CALL_ARITY: usize = 11;

/// The builtins that inlined goals call, which are the first in the machine's table.
pub struct Intrinsic;

impl Intrinsic {
    /// `\=/2`.
    pub const DIFFER: BuiltinId = BuiltinId(0);
    /// Starts a `findall/3`, given its result.
    pub const OPEN_BAG: BuiltinId = BuiltinId(1);
    pub const ADD_TO_BAG: BuiltinId = BuiltinId(2);
    /// Unifies its first argument with the bag's list, which ends in the second.
    pub const CLOSE_BAG: BuiltinId = BuiltinId(3);

    pub fn binds_nothing(id: BuiltinId) -> bool {
        id.0 < Intrinsic::CLOSE_BAG.0
    }
}

/// Numbers the choice points that cuts go back to. Zero is the clause's.
pub(super) type Level = usize;

pub(super) enum Goal {
    Unify(Cell, Cell),
    Test(Types, Cell),
    Compare(Relation, Cell, Cell),
    Order(Relation, Cell, Cell),
    Is(Cell, Cell),
    /// `arg/3` with a bound index.
    Argument([Cell; 3]),
    Builtin {
        id: BuiltinId,
        is_pure: bool,
        module: Atom,
        args: Vec<Cell>,
    },
    /// With the module of the closure, if it is `call/N`.
    Call(PredId, Option<Atom>, Vec<Cell>),
    Level(Level),
    Cut(Level),
    SoftCut(Level),
    Fail,
    /// Branches, and the part of [`Usage::occurrences`] that they span.
    Or(Vec<Vec<Goal>>, Range<usize>),
}

/// Where the variables of a clause occur.
#[derive(Default)]
pub(super) struct Usage {
    /// Variables by number, in the order of the text.
    pub occurrences: Vec<usize>,
    pub numbers: Map<Cell, usize>,
    /// For each variable, its first and last place in `occurrences`.
    pub spans: Vec<(usize, usize)>,
}

impl Usage {
    fn note(&mut self, heap: &Heap, term: Cell) {
        heap.find_subterm::<()>(term, |subterm| {
            if subterm.is_var() {
                let place = self.occurrences.len();
                let number = *self.numbers.entry(subterm).or_insert(self.spans.len());
                if number == self.spans.len() {
                    self.spans.push((place, place));
                }
                self.spans[number].1 = place;
                self.occurrences.push(number);
            }
            None
        });
    }
}

/// A clause, ready to be emitted once for each way of reaching it.
pub(super) struct Lowered {
    pub head: Vec<Cell>,
    pub body: Vec<Goal>,
    pub usage: Usage,
    pub levels: usize,
    /// The most arguments in its head or in a call: its own registers start above.
    pub width: usize,
}

/// Whether goals of this functor are `,`, `;`, `->` or `*->`, which a cut sees through.
pub fn is_connective(functor: Functor) -> bool {
    functor.arity() == 2
        && [atom!(","), atom!(";"), atom!("->"), atom!("*->"), atom!("|")].contains(&functor.name())
}

/// Refuses a term that cannot be a body: one with a number or a string for a goal, or with no end.
pub fn check_body(heap: &Heap, body: Cell) -> Result<()> {
    let mut todo = smallvec::SmallVec::<Cell, 8>::inline([body]);
    // Only a body that repeats its parts can have more goals than the heap has cells.
    for _ in 0..heap.top() / CELL_BYTES + MAX_REPEATED_PARTS {
        let Some(goal) = todo.pop() else { return Ok(()) };
        let goal = heap.strip_module(Atom::NIL, goal).1;
        match heap.as_callable(goal) {
            Some((functor, args)) if is_connective(functor) => todo.extend_from_slice_copy(args),
            None if !goal.is_var() => return Err(Error::wrong_type("callable", body)),
            _ => {}
        }
    }
    Err(Error::representation(if heap.is_acyclic(body) { "max_clause_size" } else { "acyclic_term" }))
}

pub(super) fn lower(
    heap: &mut Heap,
    linker: &mut dyn Linker,
    module: Atom,
    head: Vec<Cell>,
    body: Cell,
) -> Result<Lowered> {
    let clause = Lowered { width: head.len(), head, body: Vec::new(), usage: Usage::default(), levels: 1 };
    let mut lowering = Lowering { heap, linker, clause, may_have_defined: false, evaluated: Vec::new() };
    for &arg in &lowering.clause.head {
        lowering.clause.usage.note(lowering.heap, arg);
    }
    let mut goals = Vec::new();
    lowering.conjunction(body, Scope { module, cut: 0, depth: 0 }, &mut goals)?;
    Ok(Lowered { body: goals, ..lowering.clause })
}

#[derive(Clone, Copy)]
struct Scope {
    module: Atom,
    /// What `!` cuts back to.
    cut: Level,
    depth: usize,
}

struct Lowering<'a> {
    heap: &'a mut Heap,
    linker: &'a mut dyn Linker,
    clause: Lowered,
    /// Whether an earlier goal of the clause could have defined a predicate.
    may_have_defined: bool,
    /// Terms that arithmetic has met on every way to the current goal, and so are bound.
    evaluated: Vec<Cell>,
}

impl Lowering<'_> {
    fn new_level(&mut self) -> Level {
        self.clause.levels += 1;
        self.clause.levels - 1
    }

    fn noted(&mut self, terms: &[Cell]) -> Vec<Cell> {
        terms.iter().for_each(|&term| self.clause.usage.note(self.heap, term));
        terms.to_vec()
    }

    fn position(&self) -> usize {
        self.clause.usage.occurrences.len()
    }

    fn conjunction(&mut self, body: Cell, scope: Scope, out: &mut Vec<Goal>) -> Result<()> {
        if scope.depth > MAX_NESTING {
            return Err(Error::representation("max_control_nesting"));
        }
        let mut todo = vec![(scope.module, body)];
        while let Some((module, goal)) = todo.pop() {
            let (module, goal) = self.heap.strip_module(module, goal);
            match self.heap.matches(goal, atom!(",")) {
                Some([first, rest]) => todo.extend([(module, rest), (module, first)]),
                None => self.goal(goal, Scope { module, depth: scope.depth + 1, ..scope }, out)?,
            }
        }
        Ok(())
    }

    /// Lowers a goal whose cuts are its own, as in `call/1`.
    fn opaque(&mut self, goal: Cell, scope: Scope, out: &mut Vec<Goal>) -> Result<()> {
        if check_body(self.heap, goal).is_err() {
            self.call(Functor::new(atom!("call"), 1), &[goal], scope.module, out);
            return Ok(());
        }
        let (cut, start, evaluated) = (self.new_level(), out.len(), self.evaluated.len());
        self.conjunction(goal, Scope { cut, ..scope }, out)?;
        self.evaluated.truncate(evaluated);
        // Taking a level pushes a delayed choice point, so it is taken only if a cut needs it.
        if cuts_to(&out[start..], cut) {
            out.insert(start, Goal::Level(cut));
        }
        Ok(())
    }

    fn goal(&mut self, goal: Cell, scope: Scope, out: &mut Vec<Goal>) -> Result<()> {
        let (functor, args) = match self.heap.as_callable(goal) {
            Some((functor, args)) => (functor, args.to_vec()),
            None => (Functor::new(atom!("call"), 1), vec![goal]),
        };
        let (name, module) = (functor.name(), scope.module);
        if is_connective(functor) {
            return self.disjunction(goal, scope, out);
        }
        if let Some(test) = self.test(name, &args) {
            self.noted(&args);
            if matches!(test, Goal::Is(..) | Goal::Compare(..)) {
                self.evaluated.extend(args.iter().map(|&arg| self.heap.deref(arg)));
            }
            out.push(test);
            return Ok(());
        }
        let mut is_builtin = |wanted| name == wanted && !self.linker.is_overridden(module, functor);
        match args[..] {
            [] if name == atom!("true") => {}
            [] if name == atom!("fail") || name == atom!("false") => out.push(Goal::Fail),
            [] if name == atom!("!") => out.push(Goal::Cut(scope.cut)),
            [goal] if name == atom!("\\+") || is_builtin(atom!("not")) => self.negation(goal, scope, out)?,
            [goal] if name == atom!("once") => {
                let level = self.new_level();
                out.push(Goal::Level(level));
                self.opaque(goal, scope, out)?;
                out.push(Goal::Cut(level));
            }
            [goal] if is_builtin(atom!("ignore")) => self.attempt(goal, None, scope, out)?,
            [generator, action] if is_builtin(atom!("forall")) => {
                let generator = if check_body(self.heap, generator).is_ok() {
                    generator
                } else {
                    self.heap.compound(atom!("call"), &[generator])
                };
                let violated = self.heap.compound(atom!("\\+"), &[action]);
                let counterexample = self.heap.compound(atom!(","), &[generator, violated]);
                self.negation(counterexample, scope, out)?;
            }
            [index, term, value] if name == atom!("arg") => self.argument([index, term, value], module, out),
            [template, goal, list] if name == atom!("findall") => {
                self.findall(template, goal, [list, Cell::NIL], scope, out)?
            }
            [template, goal, list, tail] if is_builtin(atom!("findall")) => {
                self.findall(template, goal, [list, tail], scope, out)?
            }
            _ => self.call(functor, &args, module, out),
        }
        Ok(())
    }

    /// The goal for a unification, a type test, a comparison or `is/2`.
    fn test(&self, name: Atom, args: &[Cell]) -> Option<Goal> {
        match *args {
            [term] => Types::named(name).map(|types| Goal::Test(types, term)),
            [a, b] if name == atom!("=") => Some(Goal::Unify(a, b)),
            [a, b] if name == atom!("\\=") => Some(intrinsic(Intrinsic::DIFFER, vec![a, b])),
            [a, b] if name == atom!("is") => Some(Goal::Is(a, b)),
            [a, b] => Relation::ALL.iter().find_map(|&(relation, by_value, by_order)| match name {
                _ if name == by_value => Some(Goal::Compare(relation, a, b)),
                _ if name == by_order => Some(Goal::Order(relation, a, b)),
                _ => None,
            }),
            _ => None,
        }
    }

    fn call(&mut self, functor: Functor, args: &[Cell], module: Atom, out: &mut Vec<Goal>) {
        let args = self.noted(args);
        let inline = self.linker.inline_builtin(module, functor);
        match inline.filter(|builtin| !(builtin.can_be_overridden && self.may_have_defined)) {
            Some(Inline { id, is_pure, .. }) => {
                self.may_have_defined |= !is_pure;
                out.push(Goal::Builtin { id, is_pure, module, args });
            }
            None => {
                self.may_have_defined = true;
                self.clause.width = self.clause.width.max(args.len());
                let takes_closure = functor.name() == atom!("call")
                    && (1..=MAX_CALL_ARITY).contains(&args.len())
                    && !self.linker.is_overridden(module, functor);
                out.push(Goal::Call(
                    self.linker.predicate(module, functor),
                    takes_closure.then_some(module),
                    args,
                ));
                if self.linker.is_callback(module, functor) {
                    // A goal after it keeps this from being a last call, so that its errors can name the clause.
                    out.push(Goal::Level(self.new_level()));
                }
            }
        }
    }

    /// Lowers `arg/3`, which needs a call only to enumerate the arguments.
    fn argument(&mut self, args: [Cell; 3], module: Atom, out: &mut Vec<Goal>) {
        let (index, start) = (self.heap.deref(args[0]), self.position());
        self.noted(&args);
        if !index.is_var() || self.evaluated.iter().rev().take(16).any(|&term| term == index) {
            return out.push(Goal::Argument(args));
        }
        let level = self.new_level();
        let mut branches =
            vec![vec![Goal::Test(Types::SMALL, index), Goal::Cut(level), Goal::Argument(args)], Vec::new()];
        self.call(Functor::new(atom!("arg"), 3), &args, module, &mut branches[1]);
        out.extend([Goal::Level(level), Goal::Or(branches, start..self.position())]);
    }

    fn disjunction(&mut self, goal: Cell, scope: Scope, out: &mut Vec<Goal>) -> Result<()> {
        let evaluated = self.evaluated.len();
        let (level, start) = (self.new_level(), self.position());
        let (mut branches, mut rest) = (Vec::new(), Some(goal));
        while let Some(goal) = rest.take() {
            let split = self.heap.matches(goal, atom!(";")).or_else(|| self.heap.matches(goal, atom!("|")));
            let first = split.map_or(goal, |[first, _]| first);
            rest = split.map(|[_, rest]| rest);
            let mut branch = Vec::new();
            let then = if let Some([condition, then]) = self.heap.matches(first, atom!("->")) {
                self.opaque(condition, scope, &mut branch)?;
                branch.push(Goal::Cut(level));
                then
            } else if let Some([condition, then]) = self.heap.matches(first, atom!("*->")) {
                let choice = self.new_level();
                branch.push(Goal::Level(choice));
                self.opaque(condition, scope, &mut branch)?;
                branch.extend(rest.map(|_| Goal::SoftCut(choice)));
                then
            } else {
                first
            };
            self.conjunction(then, scope, &mut branch)?;
            branches.push(branch);
            self.evaluated.truncate(evaluated);
        }
        out.extend([Goal::Level(level), Goal::Or(branches, start..self.position())]);
        Ok(())
    }

    fn negation(&mut self, goal: Cell, scope: Scope, out: &mut Vec<Goal>) -> Result<()> {
        let test = self.heap.as_callable(goal).and_then(|(functor, args)| self.test(functor.name(), args));
        let opposite = match test {
            Some(Goal::Unify(a, b)) => intrinsic(Intrinsic::DIFFER, vec![a, b]),
            Some(Goal::Test(types, term)) => Goal::Test(Types(!types.0), term),
            Some(Goal::Order(Relation::Equal, a, b)) => Goal::Order(Relation::Unequal, a, b),
            _ => return self.attempt(goal, Some(Goal::Fail), scope, out),
        };
        self.noted(&[goal]);
        out.push(opposite);
        Ok(())
    }

    /// Lowers `( Goal -> Then ; true )`.
    fn attempt(&mut self, goal: Cell, then: Option<Goal>, scope: Scope, out: &mut Vec<Goal>) -> Result<()> {
        let (level, start, mut branch) = (self.new_level(), self.position(), Vec::new());
        self.opaque(goal, scope, &mut branch)?;
        branch.push(Goal::Cut(level));
        branch.extend(then);
        out.extend([Goal::Level(level), Goal::Or(vec![branch, Vec::new()], start..self.position())]);
        Ok(())
    }

    fn findall(
        &mut self,
        template: Cell,
        goal: Cell,
        result: [Cell; 2],
        scope: Scope,
        out: &mut Vec<Goal>,
    ) -> Result<()> {
        out.push(intrinsic(Intrinsic::OPEN_BAG, self.noted(&result[..1])));
        let (start, mut each) = (self.position(), Vec::new());
        self.opaque(goal, scope, &mut each)?;
        each.extend([intrinsic(Intrinsic::ADD_TO_BAG, self.noted(&[template])), Goal::Fail]);
        out.push(Goal::Or(vec![each, Vec::new()], start..self.position()));
        out.push(intrinsic(Intrinsic::CLOSE_BAG, self.noted(&result)));
        Ok(())
    }
}

fn intrinsic(id: BuiltinId, args: Vec<Cell>) -> Goal {
    Goal::Builtin { id, is_pure: true, module: atom!("system"), args }
}

fn cuts_to(goals: &[Goal], level: Level) -> bool {
    goals.iter().any(|goal| match goal {
        Goal::Cut(cut) => *cut == level,
        Goal::Or(branches, _) => branches.iter().any(|branch| cuts_to(branch, level)),
        _ => false,
    })
}
