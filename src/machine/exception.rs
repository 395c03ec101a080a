//! Throwing, catching, and the cleanup handlers that a cut or an exception passes.

use std::rc::Rc;

use super::backtrace::place_of;
use super::stack::{Entry, RESUME, SAVED, SLOTS};
use super::{Address, Level, Machine, Next};
use crate::compile::{Closures, Code, Kind, Op, Operand, Place, Role, assemble};
use crate::term::{Atom, Cell, Error, Fault, Functor, Result, atom};

/// How many calls [`Machine::error_trace`] keeps.
const TRACE_LENGTH: usize = 24;
/// In `b`, marks a return site where exceptions stop. Its first item is the level of its choice point.
pub(super) const HANDLER: Operand = Operand(Cell::atom(atom!("catch")));

fn regs<const N: usize>(regs: [u16; N]) -> [Operand; N] {
    regs.map(Operand::reg)
}

impl Machine {
    /// Unwinds to the innermost `catch/3` and gives where it goes on, or to the start of the query and
    /// gives the error. `has_frame` tells whether the code of `op` still has its frame.
    #[cold]
    pub(super) fn throw(&mut self, error: Error, has_frame: bool, op: &Op) -> Result<Address> {
        if let Fault::Postponed = error.fault() {
            return self.attend_before(op);
        }
        let is_new = matches!(error.fault(), Fault::Formal { .. }) || matches!(op.kind, Kind::Builtin(_));
        if is_new {
            self.error_operation = self.failed_operation(op);
        }
        if let Fault::Formal { name: "resource_error", .. } = error.fault() {
            // How much memory is left is no part of a call's result.
            self.heap.note_effect();
        }
        let culprit = self.culprit(op);
        let error = error.settle(&mut self.heap, culprit);
        if has_frame {
            self.pop_frame();
        }
        if is_new {
            self.record_trace(op);
        }
        self.unwind(error)
    }

    /// Fills [`Machine::error_trace`], starting from an op whose code has no frame.
    pub(super) fn record_trace(&mut self, op: &Op) {
        let mut trace = std::mem::take(&mut self.error_trace);
        trace.clear();
        let callers = self.frames().take(2 * TRACE_LENGTH).filter_map(|(_, op)| place_of(op));
        trace.extend(place_of(op).into_iter().chain(callers).take(TRACE_LENGTH));
        // A call that has not started yet shows both as the op and as the continuation.
        if trace.len() > 1 && trace[0] == trace[1] {
            trace.remove(0);
        }
        self.error_trace = trace;
    }

    fn culprit(&self, op: &Op) -> Option<Functor> {
        match op.kind {
            Kind::Builtin(id) => Some(self.builtins[id.0 as usize].functor),
            Kind::Unary(function) if function != crate::term::arithmetic::Unary::Identity => {
                Some(Functor::new(function.name(), 1))
            }
            Kind::Unary(_) => Some(Functor::new(atom!("is"), 2)),
            Kind::Binary(function) => Some(Functor::new(function.name(), 2)),
            Kind::Argument => Some(Functor::new(atom!("arg"), 3)),
            Kind::Compare(relation) => Some(Functor::new(relation.name(), 2)),
            _ => None,
        }
    }

    fn unwind(&mut self, mut error: Error) -> Result<Address> {
        let (frame, site) =
            self.frames().find(|(_, op)| op.b == HANDLER && op.as_site().is_some()).expect("a running query");
        let Place::Slot(slot) = site.items[0].place() else {
            unreachable!("a handler's level is in its frame")
        };
        let level = Level::from_cell(frame.cell(SLOTS + usize::from(slot)));
        self.leave_past_from(level);
        while self.cleanup > level {
            let choice = self.choice_at(self.cleanup);
            self.heap.undo_to(choice.mark());
            self.choice = choice.0;
            let handler = self.take_cleanup();
            self.leave_choice();
            let ball = error.to_term(&mut self.heap);
            let port = self.heap.compound(atom!("exception"), &[ball]);
            // The first exception wins, unless the handler's cannot be caught.
            if let Err(later) = self.run_cleanup(handler, port)
                && matches!(later.fault(), Fault::Halt(_) | Fault::Stop(_))
            {
                error = later;
            }
        }
        self.choice = self.choice_at(level).0;
        let retry = Entry(self.choice).op(RESUME);
        let was_large = self.stacks_bytes() > 32 << 20;
        self.restore_choice(retry);
        if was_large {
            self.plan_next_collection(false);
        }
        if std::ptr::eq(site, self.kernel.succeeded()) {
            return Err(error);
        }
        self.raised = Some(error);
        Ok(Address::after(retry, 1))
    }

    /// Drops the choice points newer than `level`, for the running `op`.
    #[inline(always)]
    pub(super) fn cut(&mut self, level: Level, op: &Op) -> Result<()> {
        if self.cleanup > level {
            self.suspend(op);
            let outcome = self.cut_with_cleanups(level);
            self.resume();
            return outcome;
        }
        if level < self.level() {
            self.drop_choices_above(self.choice_at(level));
        }
        Ok(())
    }

    /// Cuts from code that has no frame, running the handlers on the way. Gives the first of their errors.
    #[cold]
    pub(super) fn cut_with_cleanups(&mut self, level: Level) -> Result<()> {
        let mut outcome = Ok(());
        while self.cleanup > level {
            self.choice = self.choice_at(self.cleanup).0;
            let handler = self.take_cleanup();
            self.pop_choice();
            outcome = outcome.and(self.run_cleanup(handler, atom!("!").into()));
        }
        self.drop_choices_above(self.choice_at(level));
        outcome
    }

    /// Unregisters the handler of the newest choice point, and gives its catcher and its goal.
    fn take_cleanup(&mut self) -> [Cell; 2] {
        let saved = |index: usize| Entry(self.choice).cell(SAVED + index);
        let handler = [saved(0), saved(1)];
        self.cleanup = Level::from_cell(saved(2));
        handler
    }

    fn run_cleanup(&mut self, [catcher, goal]: [Cell; 2], port: Cell) -> Result<()> {
        let mark = self.heap.mark();
        if !self.heap.trailing_all(|heap| heap.unify(catcher, port)) {
            self.heap.undo_to(mark);
            return Ok(());
        }
        let trace = std::mem::take(&mut self.error_trace);
        self.solve_once(atom!("system"), goal)?;
        self.error_trace = trace;
        Ok(())
    }

    fn call_op(&mut self, module: Atom, goal: u16, is_last: bool) -> Op {
        let call = self.predicate(module, Functor::new(atom!("call"), 1));
        Op::new(if is_last { Kind::Execute } else { Kind::Call }(call, Some(Closures::new(module))))
            .with(regs([goal]))
    }
}

/// `catch(Goal, Catcher, Recovery)`.
pub(super) fn catch(m: &mut Machine, module: Atom, _: usize) -> Rc<Code> {
    let [goal, catcher, recovery, bags, level] = [0, 1, 2, 3, 4];
    let count_bags: super::Routine = |m, op| {
        m.set_reg(op.dst, m.open_bags.into());
        Ok(Next::Continue)
    };
    let exit: super::Routine = |m, op| {
        if Level::from_cell(m.read(&op.a)) == m.level() {
            m.pop_choice();
        }
        Ok(Next::Continue)
    };
    let ops = vec![
        Op::site(Role::Entry, 3),
        m.routine(count_bags).setting(bags),
        Op::new(Kind::Try).to(1),
        Op::new(Kind::Level).setting(level),
        m.call_op(module, goal, false),
        Op::site(Role::Return, 0).on(Operand::NONE, HANDLER).with(regs([level])),
        m.routine(exit).on(Operand::reg(level), Operand::NONE),
        Op::new(Kind::Proceed),
        Op::new(Kind::Label(1)),
        Op::site(Role::Retry, 0),
        m.routine(recover).with(regs([catcher, bags])),
        m.call_op(module, recovery, true),
    ];
    assemble(ops, None)
}

fn recover(m: &mut Machine, op: &Op) -> Result<Next> {
    let Some(error) = m.raised.take() else { return Ok(Next::Fail) };
    m.drop_bags_from(m.read(&op.items[1]).as_int().unwrap_or_default() as usize);
    let Fault::Ball(ball) = error.fault() else { return Err(error) };
    let ball = m.heap.instantiate(ball);
    if m.heap.unify(m.read(&op.items[0]), ball) { Ok(Next::Continue) } else { Err(error) }
}

/// `'$with_cleanup'(Goal, Catcher, Cleanup)`, where both goals name their module.
pub(super) fn with_cleanup(m: &mut Machine, module: Atom, _: usize) -> Rc<Code> {
    let [goal, catcher, cleanup, outer, level] = [0, 1, 2, 3, 4];
    let register: super::Routine = |m, op| {
        // When the handler runs depends on the choice points, which a remembered result does not keep.
        m.heap.note_effect();
        m.set_reg(3, m.cleanup.to_cell());
        m.push_alternative(op);
        m.cleanup = m.level();
        Ok(Next::Continue)
    };
    let exit: super::Routine = |m, op| {
        if Level::from_cell(m.read(&op.a)) == m.level() {
            let handler = m.take_cleanup();
            m.pop_choice();
            m.suspend(op);
            let outcome = m.run_cleanup(handler, atom!("exit").into());
            m.resume();
            outcome?;
        }
        Ok(Next::Continue)
    };
    let ops = vec![
        Op::site(Role::Entry, 3),
        Op::new(Kind::Level).setting(outer),
        m.routine(register).to(1),
        Op::new(Kind::Level).setting(level),
        m.call_op(module, goal, false),
        Op::site(Role::Return, 0),
        m.routine(exit).on(Operand::reg(level), Operand::NONE),
        Op::new(Kind::Proceed),
        Op::new(Kind::Label(1)),
        Op::site(Role::Retry, 0).on(Operand::NONE, super::poll::UNPOLLED),
        m.routine(clean_after_failure).with(regs([catcher, cleanup, outer])),
        Op::new(Kind::Fail),
    ];
    assemble(ops, None)
}

fn clean_after_failure(m: &mut Machine, op: &Op) -> Result<Next> {
    let [catcher, goal, outer] = [0, 1, 2].map(|index| m.read(&op.items[index]));
    m.cleanup = Level::from_cell(outer);
    m.run_cleanup([catcher, goal], atom!("fail").into())?;
    Ok(Next::Fail)
}
