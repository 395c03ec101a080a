//! Emits the control flow of one clause.
//!
//! An alternative, be it the next clause or the next branch, starts out *pending*: tests jump to it when
//! they fail, a cut simply forgets it, and only another kind of goal pushes its choice point.

use super::goal::{Goal, Intrinsic, Level, Lowered};
use super::{Closures, Kind, Op, Operand, Place, PredId, Reg, Role};
use crate::term::{Cell, Heap};

/// The ops of a procedure, before [`frames`](super::frames) places them.
#[derive(Default)]
pub(super) struct Assembly {
    pub ops: Vec<Op>,
    labels: u32,
}

impl Assembly {
    pub fn label(&mut self) -> u32 {
        self.labels += 1;
        self.labels
    }

    pub fn place(&mut self, label: u32) {
        self.ops.push(Op::new(Kind::Label(label)));
    }
}

/// The ways into an alternative.
#[derive(Clone, Copy)]
struct Alternative {
    start: u32,
    undo: u32,
    retry: u32,
    /// The mark that `undo` goes back to, once something may have been bound.
    mark: Option<(Operand, Operand)>,
}

/// What is known on the path being emitted.
#[derive(Clone, Copy, Default)]
struct Path {
    /// Counts the places that may have left a choice point.
    choices: usize,
    /// Whether a binding may have woken a goal that has not run.
    may_wake: bool,
}

pub(super) struct Emitter<'a> {
    pub heap: &'a mut Heap,
    pub out: &'a mut Assembly,
    pub clause: &'a Lowered,
    /// The value of each variable that has one on this path, and the order in which they got it.
    pub values: Vec<Option<Operand>>,
    assigned: Vec<usize>,
    path: Path,
    next_register: usize,
    /// The most registers that any path needs.
    pub registers: usize,
    /// The newest alternative, and whether it is still pending.
    alternative: Option<Alternative>,
    is_pending: bool,
    /// For each level, where it is and the count of `choices` when it was taken.
    levels: Vec<(Operand, usize)>,
}

impl<'a> Emitter<'a> {
    pub fn new(heap: &'a mut Heap, out: &'a mut Assembly, clause: &'a Lowered) -> Emitter<'a> {
        let levels = vec![(Operand::NONE, 0); clause.levels];
        Emitter {
            heap,
            out,
            clause,
            values: vec![None; clause.usage.spans.len()],
            assigned: Vec::new(),
            path: Path::default(),
            next_register: clause.width + 1,
            registers: clause.width + 1,
            alternative: None,
            is_pending: false,
            levels,
        }
    }

    /// Emits the clause. `bound` has a bit for each argument whose principal functor is known to match,
    /// `next` labels the next clause, and `cut_level` holds the level to cut to if the caller pushed a
    /// choice point for the other clauses.
    pub fn emit_clause(&mut self, bound: u32, next: Option<u32>, cut_level: Option<Reg>) {
        match cut_level {
            Some(reg) => (self.levels[0], self.path.choices) = ((Operand::reg(reg), 0), 1),
            None => self.take_level(0),
        }
        let clause = self.clause;
        self.branch(next, |emitter| {
            emitter.head(bound);
            emitter.sequence(&clause.body, true);
        });
        self.out.ops.extend(next.map(|next| Op::new(Kind::Jump).to(next)));
    }

    pub fn push(&mut self, op: Op) {
        self.out.ops.push(op);
    }

    pub fn register(&mut self) -> Reg {
        self.next_register += 1;
        self.registers = self.registers.max(self.next_register);
        // A clause that needs too many is refused once it is emitted.
        (self.next_register - 1).min(super::REGISTERS) as Reg
    }

    pub fn assign(&mut self, var: usize, value: Operand) {
        self.values[var] = Some(value);
        self.assigned.push(var);
    }

    /// Takes back all but the first `kept` assignments.
    fn unassign(&mut self, kept: usize) {
        self.assigned.drain(kept..).for_each(|var| self.values[var] = None);
    }

    /// Emits an op that sets a new register.
    pub fn define(&mut self, op: Op) -> Operand {
        let dst = self.register();
        self.push(Op { dst, ..op });
        Operand::reg(dst)
    }

    fn pending(&self) -> Option<Alternative> {
        self.alternative.filter(|_| self.is_pending)
    }

    /// Emits an op that may fail but binds nothing.
    pub fn test(&mut self, op: Op) {
        let target =
            self.pending().map_or(0, |next| if next.mark.is_some() { next.undo } else { next.start });
        self.push(op.to(target));
    }

    /// Emits an op that may bind and fail.
    pub fn binding_test(&mut self, op: Op) {
        if let Some(pending @ Alternative { mark: None, .. }) = self.pending() {
            let regs = [self.register(), self.register()];
            self.push(Op::new(Kind::Mark).with(regs.map(|reg| Place::Fresh(reg).into())));
            self.alternative =
                Some(Alternative { mark: Some((Operand::reg(regs[0]), Operand::reg(regs[1]))), ..pending });
        }
        self.test(op);
        self.path.may_wake = true;
    }

    fn on_mark(kind: Kind, alternative: Alternative) -> Op {
        let (top, trail) = alternative.mark.unwrap_or((Operand::NONE, Operand::NONE));
        Op::new(kind).on(top, trail)
    }

    fn push_pending_choice(&mut self) {
        if let Some(pending) = self.pending() {
            self.push(Self::on_mark(Kind::Try, pending).to(pending.retry));
            self.is_pending = false;
            self.path.choices += 1;
        }
    }

    fn wake(&mut self) {
        if std::mem::take(&mut self.path.may_wake) {
            let pending = self.pending();
            self.path.choices += usize::from(pending.is_none());
            self.push(
                pending.map_or(Op::new(Kind::Wake), |next| Self::on_mark(Kind::Wake, next).to(next.retry)),
            );
        }
    }

    fn take_level(&mut self, level: Level) {
        self.levels[level] = (self.define(Op::new(Kind::Level)), self.path.choices);
    }

    /// Emits `body` with the label `next` as its alternative, then the ways into that alternative.
    fn branch(&mut self, next: Option<u32>, body: impl FnOnce(&mut Self)) {
        let inner = next.map(|start| Alternative {
            start,
            undo: self.out.label(),
            retry: self.out.label(),
            mark: None,
        });
        let outer = std::mem::replace(&mut self.alternative, inner);
        self.is_pending = true;
        body(self);
        self.is_pending = false;
        if let Some(alternative) = std::mem::replace(&mut self.alternative, outer) {
            self.out.place(alternative.undo);
            self.push(Self::on_mark(Kind::Undo, alternative).to(alternative.start));
            self.out.place(alternative.retry);
            self.push(Op::site(Role::Retry, 0));
        }
    }

    /// Emits goals, and the return from the clause if they are its last.
    fn sequence(&mut self, goals: &[Goal], is_last: bool) {
        for (index, goal) in goals.iter().enumerate() {
            let is_last = is_last && index + 1 == goals.len();
            if self.goal(goal, is_last) {
                return;
            }
        }
        self.push_pending_choice();
        if is_last {
            self.push(Op::new(Kind::Proceed));
        }
    }

    /// Emits a goal, and tells whether control never gets past it.
    fn goal(&mut self, goal: &Goal, is_last: bool) -> bool {
        let can_be_undone = match goal {
            Goal::Builtin { id, is_pure, .. } => *is_pure && *id != Intrinsic::OPEN_BAG,
            Goal::Call(..) | Goal::Level(_) | Goal::SoftCut(_) | Goal::Or(..) => false,
            _ => true,
        };
        if !can_be_undone {
            self.push_pending_choice();
        }
        // A call wakes goals by itself.
        if !matches!(goal, Goal::Call(..)) {
            self.wake();
        }
        match goal {
            Goal::Unify(a, b) => self.unify(*a, *b),
            Goal::Is(result, expression) => self.is(*result, *expression),
            Goal::Argument(args) => self.argument(*args),
            Goal::Test(types, term) => {
                let op = Op::new(Kind::Test(*types)).on(self.operand(*term), Operand::NONE);
                self.test(op);
            }
            Goal::Compare(relation, a, b) => {
                let op = Op::new(Kind::Compare(*relation)).on(self.expression(*a), self.expression(*b));
                self.test(op);
            }
            Goal::Order(relation, a, b) => {
                let op = Op::new(Kind::Order(*relation)).on(self.operand(*a), self.operand(*b));
                self.test(op);
            }
            Goal::Builtin { id, module, args, .. } => {
                let op = Op::new(Kind::Builtin(*id))
                    .on(Operand((*module).into()), Operand::NONE)
                    .with(self.operands(args));
                if Intrinsic::binds_nothing(*id) && *id != Intrinsic::DIFFER {
                    self.test(op)
                } else {
                    self.binding_test(op)
                }
            }
            Goal::Call(predicate, module, args) => {
                self.call(*predicate, module.map(Closures::new), args, is_last);
                return is_last;
            }
            Goal::Level(level) => self.take_level(*level),
            Goal::Cut(level) => self.cut(*level),
            Goal::SoftCut(level) => {
                self.push(Op::new(Kind::SoftCut).on(self.levels[*level].0, Operand::NONE))
            }
            Goal::Fail => {
                self.test(Op::new(Kind::Fail));
                return true;
            }
            Goal::Or(branches, span) => {
                self.disjunction(branches, span.clone(), is_last);
                return is_last;
            }
        }
        false
    }

    fn cut(&mut self, level: Level) {
        if let Some(pending @ Alternative { mark: Some(_), .. }) = self.pending() {
            self.push(Self::on_mark(Kind::Commit, pending));
        }
        self.is_pending = false;
        let (level, choices) = self.levels[level];
        if std::mem::replace(&mut self.path.choices, choices) != choices {
            self.push(Op::new(Kind::Cut).on(level, Operand::NONE));
        }
    }

    fn call(&mut self, predicate: PredId, closures: Option<Box<Closures>>, args: &[Cell], is_last: bool) {
        let mut items = self.operands(args);
        // Arguments are set in order, so one that comes from a register set earlier needs a copy.
        for index in 0..items.len() {
            if let Place::Reg(source) = items[index].place()
                && usize::from(source) < index
                && items[usize::from(source)] != items[index]
            {
                items[index] = self.define(Op::new(Kind::Move).on(items[index], Operand::NONE));
            }
        }
        self.push(Op::new(if is_last { Kind::Execute } else { Kind::Call }(predicate, closures)).with(items));
        if !is_last {
            self.push(Op::site(Role::Return, 0));
        }
        self.path.choices += 1;
        self.path.may_wake = false;
    }

    fn disjunction(&mut self, branches: &[Vec<Goal>], span: std::ops::Range<usize>, is_last: bool) {
        let (before, usage) = (self.path, &self.clause.usage);
        // After `\+` or `findall/3`, only the last branch goes on, so nothing has to be joined.
        let joins = !is_last
            && branches.iter().rev().skip(1).any(|branch| !matches!(branch.last(), Some(Goal::Fail)));
        let is_needed = |&var: &usize| joins && self.values[var].is_none() && usage.spans[var].1 >= span.end;
        let mut needed: Vec<usize> =
            usage.occurrences[span.clone()].iter().copied().filter(is_needed).collect();
        needed.sort_unstable();
        needed.dedup();
        let homes: Vec<(usize, Reg)> = needed.into_iter().map(|var| (var, self.register())).collect();
        let (end, mut after) = (self.out.label(), before);
        let (assigned, first_register) = (self.assigned.len(), self.next_register);
        let mut free_register = first_register;
        for (index, branch) in branches.iter().enumerate() {
            let next = (index + 1 < branches.len()).then(|| self.out.label());
            // A branch starts once the one before it is over for good, so they can share registers.
            (self.path, self.next_register) = (before, first_register);
            self.unassign(assigned);
            self.branch(next, |emitter| {
                emitter.sequence(branch, is_last);
                for &(var, dst) in &homes {
                    let value = emitter.values[var];
                    let op = value
                        .map_or(Op::new(Kind::NewVar), |value| Op::new(Kind::Move).on(value, Operand::NONE));
                    emitter.push(Op { dst, ..op });
                }
                emitter.push(Op::new(Kind::Jump).to(end));
            });
            after.choices = after.choices.max(self.path.choices);
            free_register = free_register.max(self.next_register);
            after.may_wake |= self.path.may_wake;
            next.into_iter().for_each(|next| self.out.place(next));
        }
        self.out.place(end);
        // Backtracking from what follows may go into a branch that still needs its slots.
        self.next_register = free_register;
        if joins {
            self.unassign(assigned);
            homes.iter().for_each(|&(var, reg)| self.assign(var, Operand::reg(reg)));
            self.path = after;
        }
    }
}
