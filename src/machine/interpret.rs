//! The interpreter's loop.

use std::ops::ControlFlow;

use super::stack::{Entry, SLOTS};
use super::{Address, Level, Machine};
use crate::compile::{Kind, Op, Operand, Role, Seen, Site, Switch, Types};
use crate::term::{CELL_BYTES, Cell, Result, Tag};

impl Machine {
    /// Runs until a routine stops the query, or an error leaves it.
    #[inline(never)]
    pub(super) fn run(&mut self, start: Address) -> Result<bool> {
        let mut op = start.op();
        macro_rules! go {
            ($address:expr) => {{
                op = $address.op();
                continue;
            }};
        }
        macro_rules! check {
            ($result:expr) => {
                match $result {
                    Ok(value) => value,
                    Err(error) => go!(self.throw(error, op.has_frame, op)?),
                }
            };
        }
        macro_rules! test {
            ($holds:expr) => {
                if !$holds {
                    go!(self.on_failure(op))
                }
            };
        }
        // What a jump leads to is written out at the jump, which spares dispatches and predicts better.
        macro_rules! enter {
            ($address:expr, $role:expr) => {{
                op = $address.op();
                if let Some(site) = op.as_site() {
                    if !self.pass_cold_site(op, site, $role) {
                        go!(self.pass_site(op, site)?)
                    }
                    op = Address::after(op, 1).op();
                }
            }};
        }
        macro_rules! switch {
            ($switch:expr) => {{
                match self.switch(op, $switch) {
                    0 => go!(self.backtrack()),
                    target => go!(Address::after(op, target)),
                }
            }};
        }
        loop {
            op.reached.set(true);
            match &op.kind {
                Kind::Site(site) => {
                    if !self.pass_cold_site(op, site, op.role) {
                        go!(self.pass_site(op, site)?)
                    }
                }
                Kind::Move => self.set_reg(op.dst, self.read(&op.a)),
                Kind::NewVar => {
                    let var = self.heap.new_var();
                    self.set_reg(op.dst, var);
                }
                Kind::Build(functor) => {
                    let term = self.build(*functor, &op.items);
                    self.set_reg(op.dst, term);
                }
                Kind::Match(functor) => test!(self.match_compound(op, *functor)),
                Kind::MatchConst => test!(self.match_constant(op)),
                Kind::Unify => test!(self.unify_operands(op)),
                Kind::Compare(relation) => test!(check!(self.compare_values(op, *relation, self.values(op)))),
                Kind::Binary(function) => {
                    let result = check!(self.apply_binary(op, *function, self.values(op)));
                    self.set_reg(op.dst, result);
                }
                Kind::Switch(switch) => switch!(switch),
                Kind::Mark => self.set_mark(op),
                Kind::Try => self.push_delayed_choice(op),
                Kind::Save(slots) => {
                    if !op.has_frame {
                        self.push_frame(usize::from(*slots));
                    }
                    let first_slot = Entry(self.frame).at(SLOTS);
                    for [slot, value] in op.items.as_chunks().0 {
                        Entry(first_slot.wrapping_byte_sub(slot.0.offset())).set_cell(0, self.read(value));
                    }
                }
                Kind::Call(predicate, closures) | Kind::Execute(predicate, closures) => {
                    self.set_arguments(op);
                    if let Kind::Call(..) = op.kind {
                        self.continuation = Address::after(op, 1).0;
                    } else if op.has_frame {
                        self.pop_frame();
                    }
                    let known =
                        closures.as_ref().and_then(|closures| self.enter_closure(closures, op.items.len()));
                    match known.or_else(|| self.links.entry(*predicate)) {
                        Some(entry) => enter!(entry, Role::Entry),
                        None => go!(self.link_or_throw(*predicate, op)?),
                    }
                    if let Kind::Switch(switch) = &op.kind {
                        op.reached.set(true);
                        switch!(switch)
                    }
                    continue;
                }
                Kind::Proceed => {
                    if self.heap.has_woken() {
                        go!(self.wake(op)?)
                    }
                    if op.has_frame {
                        self.pop_frame();
                    }
                    enter!(Address(self.continuation), Role::Return);
                    continue;
                }
                // LLVM ends each arm with a dispatch of its own, which predicts better, only if there are at
                // most sixteen arms and no `_`. So the rarer ops share one, which it must not see through.
                Kind::Literal(_)
                | Kind::Qualify(_)
                | Kind::Test(_)
                | Kind::Order(_)
                | Kind::Unary(_)
                | Kind::Argument
                | Kind::Builtin(_)
                | Kind::Jump
                | Kind::Fail
                | Kind::Undo
                | Kind::Commit
                | Kind::Wake
                | Kind::Level
                | Kind::Cut
                | Kind::SoftCut
                | Kind::Routine(_)
                | Kind::Header(_)
                | Kind::Label(_)
                | Kind::Clause(_) => match &std::hint::black_box(op).kind {
                    Kind::Literal(record) => {
                        let term = self.heap.instantiate(record);
                        self.set_reg(op.dst, term);
                    }
                    Kind::Qualify(module) => {
                        let term = self.qualify(*module, self.read(&op.a));
                        self.set_reg(op.dst, term);
                    }
                    Kind::Test(types) => test!(types.meets(Types::of(&self.heap, self.value(op, &op.a)))),
                    Kind::Order(relation) => test!(self.compare_terms(*relation, self.values(op))),
                    Kind::Unary(function) => {
                        let result = check!(self.apply_unary(op, *function, self.value(op, &op.a)));
                        self.set_reg(op.dst, result);
                    }
                    Kind::Argument => match check!(self.argument(self.values(op))) {
                        Some(argument) => self.set_reg(op.dst, argument),
                        None => go!(self.on_failure(op)),
                    },
                    Kind::Builtin(id) => {
                        for (index, item) in op.items.iter().enumerate() {
                            self.args[index] = self.value(op, item);
                        }
                        test!(check!(self.run_inline(*id, op)));
                    }
                    Kind::Jump | Kind::Fail => go!(self.on_failure(op)),
                    Kind::Undo => match self.mark_of(op) {
                        Some(mark) => {
                            self.heap.undo_to(mark);
                            go!(Address::after(op, op.target))
                        }
                        None => go!(self.backtrack()),
                    },
                    Kind::Commit => {
                        if self.mark_of(op).is_none() {
                            check!(self.cut(Level::from_cell(self.read(&op.b)), op));
                        }
                    }
                    Kind::Wake => {
                        if self.heap.has_woken() {
                            go!(self.wake(op)?)
                        }
                    }
                    Kind::Level => self.set_reg(op.dst, self.level().to_cell()),
                    Kind::Cut => check!(self.cut(Level::from_cell(self.read(&op.a)), op)),
                    Kind::SoftCut => self.disable_choice(Level::from_cell(self.read(&op.a))),
                    Kind::Routine(id) => match check!(self.run_routine(*id, op)) {
                        ControlFlow::Continue(next) => go!(next),
                        ControlFlow::Break(succeeded) => return Ok(succeeded),
                    },
                    _ => unreachable!("not an instruction"),
                },
            }
            op = Address::after(op, 1).op();
        }
    }

    #[inline(always)]
    pub(super) fn on_failure(&self, op: &Op) -> Address {
        if op.target == 0 { self.backtrack() } else { Address::after(op, op.target) }
    }

    #[inline(always)]
    fn set_arguments(&mut self, op: &Op) {
        for (index, item) in op.items.iter().enumerate() {
            self.set_register_at(Operand(Cell::pointer(Tag::Ref, index * CELL_BYTES)), self.read_mixed(item));
        }
    }

    #[inline(always)]
    pub(super) fn value(&self, op: &Op, operand: &Operand) -> Cell {
        self.follow(op, self.read(operand))
    }

    /// Dereferences a term for an op.
    #[inline(always)]
    pub(super) fn follow(&self, op: &Op, term: Cell) -> Cell {
        self.heap.deref_noting(term, || op.has_followed.set(true))
    }

    #[inline(always)]
    fn values(&self, op: &Op) -> [Cell; 2] {
        [self.value(op, &op.a), self.value(op, &op.b)]
    }

    #[inline(always)]
    fn switch(&mut self, op: &Op, switch: &Switch) -> u32 {
        let term = self.follow(op, self.read_register(op.a));
        self.set_register_at(op.a, term);
        if term.is_var() {
            op.note(Seen::UNBOUND);
            return switch.unbound;
        }
        let target =
            if term.tag() == Tag::List { switch.list } else { switch.target(Switch::key(&self.heap, term)) };
        op.note(if target == switch.other { Seen::BOUND | Seen::NO_CASE } else { Seen::BOUND });
        target
    }

    /// Passes a site in the usual case, where it is not hot and no poll is due. Otherwise does nothing.
    #[inline(always)]
    fn pass_cold_site(&mut self, op: &Op, site: &Site, role: Role) -> bool {
        let heat = site.heat.get();
        // Returns need not poll, since there are only so many in a row.
        if heat >= self.settings.hot || role != Role::Return && (self.fuel <= 0 || self.is_poll_due()) {
            return false;
        }
        site.heat.set(heat + 1);
        self.fuel -= i64::from(role != Role::Return);
        if role == Role::Retry {
            self.restore_choice(op);
        }
        true
    }

    #[inline(never)]
    fn pass_site(&mut self, op: &Op, site: &Site) -> Result<Address> {
        if site.heat.get() >= self.settings.hot {
            return self.pass_hot_site(op, site);
        }
        site.heat.set(site.heat.get() + 1);
        self.interpret_site(op)
    }

    #[inline(always)]
    pub(super) fn interpret_site(&mut self, op: &Op) -> Result<Address> {
        if op.role == Role::Retry {
            self.restore_choice(op);
        }
        self.fuel -= i64::from(op.role != Role::Return);
        if self.is_poll_due() {
            return self.poll_at(op);
        }
        Ok(Address::after(op, 1))
    }
}
