//! Calls, returns and failures: which the region follows itself, and which it leaves to another.

use std::rc::Rc;

use cranelift_codegen::ir::condcodes::IntCC;

use super::path::{Home, Known, Path, Term};
use super::region::Region;
use crate::compile::{Code, Kind, Op, Role};
use crate::machine::native::Field;
use crate::machine::{Address, code_of};

/// The most ops that a callee may have run, to be inlined.
const INLINED_OPS: usize = 30;
/// A region that has this many ops inlines no more: larger ones take longer to compile than they save.
const INLINING_BUDGET: usize = 14;

fn reached(code: &Code) -> impl Iterator<Item = &Op> {
    code.ops.iter().filter(|op| op.reached.get())
}

impl Region<'_> {
    pub fn site(&mut self) {
        let (op, is_root) = (self.op, self.size == 1);
        let is_loop = op.role == Role::Entry && self.start_loop();
        if op.role != Role::Return {
            let fuel = self.load_field(Field::Fuel);
            let fuel = self.asm.add(fuel, -1);
            self.set_field(Field::Fuel, fuel);
            self.checkpoint();
            if is_root || is_loop {
                let has_fuel = self.asm.test(IntCC::SignedGreaterThanOrEqual, fuel, 0);
                self.guard(has_fuel);
            }
        }
        if op.role == Role::Retry {
            self.restore_choice();
        }
        self.next();
    }

    fn calls_itself_last(&self, op: &Op) -> bool {
        matches!(op.kind, Kind::Execute(callee, _) if self.m.links.entry(callee) == Some(Address::after(self.op, 0)))
    }

    /// Makes this entry the start of a loop, if its code has called itself last.
    fn start_loop(&mut self) -> bool {
        let code = self.activation().code.clone();
        if !reached(&code).any(|op| self.calls_itself_last(op)) {
            return false;
        }
        let (start, parameters) = self.asm.block_with(1 + self.op.items.len());
        let arguments = self.read_all(&self.op.items);
        self.repeat(start, &arguments);
        let may_leave_choices = |op: &Op| match op.kind {
            Kind::Try | Kind::Call(..) | Kind::Routine(_) => true,
            Kind::Execute(..) => !self.calls_itself_last(op),
            _ => false,
        };
        let choices =
            if reached(&code).any(may_leave_choices) { Vec::new() } else { self.path.choices.clone() };
        self.resume(Path { choices, ..Path::new(start, parameters[0]) });
        for (reg, &argument) in (0..).zip(&parameters[1..]) {
            self.set_reg(reg, Term::Cell(argument, Known::Nothing));
        }
        let depth = self.depth();
        self.activations[depth].loop_start = Some(start);
        true
    }

    fn repeat(&mut self, start: cranelift_codegen::ir::Block, arguments: &[Term]) {
        let mut values = self.cells(arguments);
        values.insert(0, self.path.top);
        self.asm.jump(start, &values);
    }

    pub fn call(&mut self, entry: Option<Address>) {
        let arguments = self.read_all(&self.op.items);
        self.enter(entry, arguments);
    }

    /// Ends the current path with the op's call, made to this entry.
    pub fn enter(&mut self, entry: Option<Address>, arguments: Vec<Term>) {
        let Some(entry) = entry else { return self.miss() };
        let (op, callee) = (self.op, code_of(entry.op()));
        let is_last = matches!(op.kind, Kind::Execute(..));
        let own = self.activation();
        let returns_to = if is_last { own.returns_to } else { Some((Address::after(op, 1), self.depth())) };
        let loop_start = own.loop_start.filter(|_| is_last && Rc::ptr_eq(&own.code, &callee));
        if is_last && op.has_frame {
            let continuation = self.pop_frame();
            continuation.into_iter().for_each(|site| self.set_field(Field::Continuation, site));
        }
        self.path.popped.take_if(|_| !is_last);
        if let Some(start) = loop_start {
            return self.repeat(start, &arguments);
        }
        if self.is_worth_inlining(&callee) {
            self.path.terms.0.retain(|entry| matches!(entry.0, Home::Slot(..)));
            (0..).zip(arguments).for_each(|(reg, term)| self.set_reg(reg, term));
            return self.activate(entry, returns_to);
        }
        self.keep(&callee);
        self.store_continuation(returns_to.map(|(site, _)| site));
        self.jump_to_entry(entry, &arguments);
    }

    fn may_inline(&self) -> bool {
        self.inlines && self.size < INLINING_BUDGET
    }

    fn is_worth_inlining(&self, callee: &Rc<Code>) -> bool {
        // A region that starts in the middle of some code may still enter that code once from the top.
        let skipped = usize::from(self.root.op().role != Role::Entry);
        let is_recursive = self.activations[skipped..].iter().any(|caller| Rc::ptr_eq(&caller.code, callee));
        !is_recursive && self.may_inline() && (1..=INLINED_OPS).contains(&reached(callee).count())
    }

    pub fn proceed(&mut self) {
        let popped = if self.op.has_frame { self.pop_frame() } else { None };
        match self.activation().returns_to {
            Some((site, depth)) => self.go_in(depth, site.op()),
            None => {
                let site = popped.unwrap_or_else(|| self.field(Field::Continuation));
                self.jump_to_site(site);
            }
        }
    }

    /// Ends the current path with a jump to the newest choice point's site.
    pub fn backtrack(&mut self) {
        let known = self.path.choices.last().and_then(|choice| {
            let depth = self.activations.iter().position(|own| own.serial == choice.activation)?;
            let has_run = Address::after(choice.retry.op(), 1).op().reached.get();
            (has_run && self.may_inline()).then_some((depth, choice.retry))
        });
        let Some((depth, retry)) = known else { return self.jump_to_newest_choice() };
        self.path.terms.0.clear();
        self.path.mark = None;
        self.go_in(depth, retry.op());
    }
}
