//! The ways out of a region: to another region, to a Rust function and back, or to the interpreter.
//!
//! A region takes the machine, the heap's top and, for an entry, the first arguments. It gives the op
//! where the interpreter goes on.

use std::cell::OnceCell;
use std::rc::Rc;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, Function, InstBuilder, Value};
use cranelift_codegen::isa::CallConv;

use super::asm::{Asm, Target, signature};
use super::path::{Home, Known, Path, Term};
use super::region::Region;
use crate::compile::{Op, Reg, Role};
use crate::machine::native::{self, Field, Helper};
use crate::machine::stack::RESUME;
use crate::machine::{Address, code_of};
use crate::term::CELL_BYTES;

/// How many arguments of a call travel in the processor's registers.
pub const REGISTER_ARGUMENTS: usize = 4;

/// A point where the interpreter can take over.
pub struct Checkpoint {
    op: Address,
    path: Path,
    returns_to: Option<Address>,
    exit: OnceCell<Block>,
}

/// The blocks that many paths end in, made when the first needs them.
#[derive(Default)]
pub struct Shared {
    leave: Option<Block>,
    missed: Option<Block>,
    backtrack: Option<Block>,
}

fn cell_offset(index: usize) -> i64 {
    (index * CELL_BYTES) as i64
}

/// Jumps to, or calls, the region at `code` with what the machine holds.
fn enter_region(asm: &mut Asm<'_>, machine: Value, code: Value, is_tail: bool) {
    let mut arguments = vec![machine, asm.load(machine, Field::Top.offset())];
    let registers = asm.load(machine, Field::Registers.offset());
    arguments.extend((0..REGISTER_ARGUMENTS).map(|reg| asm.load(registers, cell_offset(reg))));
    let region = asm.import(signature(CallConv::Tail, arguments.len()));
    if is_tail {
        asm.ins().return_call_indirect(region, code, &arguments);
    } else {
        let call = asm.ins().call_indirect(region, code, &arguments);
        let exit = asm.cursor.func.dfg.first_result(call);
        asm.ins().return_(&[exit]);
    }
}

/// Builds the function through which Rust enters a region.
pub fn trampoline(function: &mut Function, target: Target) {
    let (mut asm, parameters) = Asm::start(function, signature(target.calls_rust, 2));
    enter_region(&mut asm, parameters[0], parameters[1], false);
}

impl Region<'_> {
    /// The block in `slot`, built by `fill` from its parameters if this is its first use.
    fn shared_block(
        &mut self,
        slot: fn(&mut Shared) -> &mut Option<Block>,
        parameters: usize,
        fill: fn(&mut Self, &[Value]),
    ) -> Block {
        slot(&mut self.shared).unwrap_or_else(|| {
            let (block, parameters) = self.asm.block_with(parameters);
            self.detour(Path::new(block, parameters[0]), |region| fill(region, &parameters));
            *slot(&mut self.shared).insert(block)
        })
    }

    /// Takes the heap's top and an op, and leaves there.
    fn leave_block(&mut self) -> Block {
        let fill = |region: &mut Self, parameters: &[Value]| {
            region.asm.chill(region.asm.current());
            region.set_field(Field::Top, parameters[0]);
            region.asm.ins().return_(&[parameters[1]]);
        };
        self.shared_block(|shared| &mut shared.leave, 2, fill)
    }

    /// Like [`Region::leave_block`], and counts a miss.
    fn missed_block(&mut self) -> Block {
        let fill = |region: &mut Self, parameters: &[Value]| {
            region.asm.chill(region.asm.current());
            let root = region.asm.address(region.root.op());
            region.set_field(Field::Missed, root);
            let leave = region.leave_block();
            region.asm.jump(leave, parameters);
        };
        self.shared_block(|shared| &mut shared.missed, 2, fill)
    }

    /// Makes sure that the path has a checkpoint, at this op if there is no earlier one.
    pub fn checkpoint(&mut self) -> Rc<Checkpoint> {
        let checkpoint = self.path.checkpoint.take().unwrap_or_else(|| {
            let (op, returns_to) = (Address::after(self.op, 0), self.returns_to());
            Rc::new(Checkpoint { op, path: self.path.clone(), returns_to, exit: OnceCell::new() })
        });
        self.path.checkpoint.insert(checkpoint).clone()
    }

    pub fn returns_to(&self) -> Option<Address> {
        self.activation().returns_to.map(|(site, _)| site)
    }

    /// The block that hands the current path over to the interpreter.
    pub fn miss_block(&mut self) -> Block {
        let checkpoint = self.checkpoint();
        *checkpoint.exit.get_or_init(|| {
            let (block, op) = (self.asm.block(), checkpoint.op.op());
            self.asm.chill(block);
            self.detour(Path { block, ..checkpoint.path.clone() }, |region| {
                if op.as_site().is_some() && op.role != Role::Return {
                    // The interpreter will count this inference again.
                    let fuel = region.load_field(Field::Fuel);
                    let fuel = region.asm.add(fuel, 1);
                    region.set_field(Field::Fuel, fuel);
                }
                region.store_state(op, checkpoint.returns_to);
                let (missed, op) = (region.missed_block(), region.asm.address(op));
                region.asm.jump(missed, &[region.path.top, op]);
            });
            block
        })
    }

    pub fn miss(&mut self) {
        let block = self.miss_block();
        self.asm.jump(block, &[]);
    }

    pub fn miss_on(&mut self, path: Path) {
        self.asm.chill(path.block);
        self.detour(path, Self::miss);
    }

    /// Misses unless the condition holds.
    pub fn guard(&mut self, condition: Value) {
        let block = self.miss_block();
        self.asm.jump_unless(condition, block, &[]);
    }

    /// Misses if the condition holds.
    pub fn guard_against(&mut self, condition: Value) {
        let block = self.miss_block();
        self.asm.jump_if(condition, block, &[]);
    }

    /// Writes to the machine what the interpreter needs at an op, the heap's top aside.
    fn store_state(&mut self, op: &Op, returns_to: Option<Address>) {
        for reg in code_of(op).live_at(op).regs.iter() {
            // What is live at a retry site is still in its choice point.
            self.path.lasting(reg).into_iter().for_each(|term| self.store_register(reg, term));
        }
        self.store_continuation(returns_to.filter(|_| !op.has_frame));
    }

    fn store_register(&mut self, reg: Reg, term: Term) {
        let (cell, registers) = (self.cell(term), self.field(Field::Registers));
        self.asm.store(registers, cell_offset(reg.into()), cell);
    }

    pub fn load_registers(&mut self, regs: impl Iterator<Item = Reg>) {
        for reg in regs {
            let registers = self.field(Field::Registers);
            let cell = self.asm.load(registers, cell_offset(reg.into()));
            self.path.terms.set(Home::Reg(reg), Term::Cell(cell, Known::Nothing));
        }
    }

    pub fn store_continuation(&mut self, site: Option<Address>) {
        if let Some(site) = site {
            let site = self.asm.address(site.op());
            self.set_field(Field::Continuation, site);
        }
    }

    fn native_code_of(&mut self, site: Value) -> Value {
        let root = self.root.op();
        let native = root.as_site().expect("regions start at sites").native.as_ptr();
        self.asm.load(site, (native.addr() - std::ptr::from_ref(root).addr()) as i64)
    }

    fn jump_to_code(&mut self, code: Value, arguments: &[Value]) {
        let arguments = [&[self.machine, self.path.top], arguments].concat();
        let region = self.asm.import(signature(CallConv::Tail, arguments.len()));
        self.asm.ins().return_call_indirect(region, code, &arguments);
    }

    /// Ends the current path with a jump to a return site or a retry site.
    pub fn jump_to_site(&mut self, site: Value) {
        let (code, leave) = (self.native_code_of(site), self.leave_block());
        self.asm.jump_unless(code, leave, &[self.path.top, site]);
        self.jump_to_code(code, &[]);
    }

    pub fn jump_to_newest_choice(&mut self) {
        let fill = |region: &mut Self, _: &[Value]| {
            let choice = region.field(Field::Choice);
            let site = region.entry_word(choice, RESUME);
            region.jump_to_site(site);
        };
        let backtrack = self.shared_block(|shared| &mut shared.backtrack, 1, fill);
        self.asm.jump(backtrack, &[self.path.top]);
    }

    pub fn jump_to_entry(&mut self, entry: Address, arguments: &[Term]) {
        let cells = self.cells(arguments);
        let (passed, stored) = cells.split_at(cells.len().min(REGISTER_ARGUMENTS));
        let store = |region: &mut Self, first: usize, cells: &[Value]| {
            for (reg, &cell) in (first as Reg..).zip(cells) {
                region.store_register(reg, Term::Cell(cell, Known::Nothing));
            }
        };
        store(self, REGISTER_ARGUMENTS, stored);
        let site = self.asm.address(entry.op());
        let code = self.native_code_of(site);
        // A site loses its code only when all do.
        if entry != self.root && entry.op().as_site().is_some_and(|site| site.native.get() == 0) {
            let interpreted = self.fork_unless(code);
            self.asm.chill(interpreted.block);
            self.detour(interpreted, |region| {
                store(region, 0, passed);
                let (leave, site) = (region.leave_block(), region.asm.address(entry.op()));
                region.asm.jump(leave, &[region.path.top, site]);
            });
        }
        self.jump_to_code(code, passed);
    }

    /// Calls a helper on the op and some terms, and gives what it returns.
    pub fn call_helper(&mut self, helper: Helper, operands: &[Term]) -> Value {
        let cells = self.cells(operands);
        self.set_field(Field::Top, self.path.top);
        let signature = self.asm.import(signature(self.target.calls_rust, 4));
        let (helper, op) = (self.asm.address(helper as *const u8), self.asm.address(self.op));
        // Any word will do for an operand that the helper ignores.
        let [left, right] = [0, 1].map(|index| cells.get(index).copied().unwrap_or(op));
        let machine = self.machine;
        let call = self.asm.ins().call_indirect(signature, helper, &[machine, op, left, right]);
        self.path.fields.clear();
        self.path.top = self.load_field(Field::Top);
        self.path.heap_credit = 0;
        self.asm.cursor.func.dfg.first_result(call)
    }

    /// Goes on where a helper says that a test holds. The helper changes nothing and never leaves.
    pub fn ask(&mut self, helper: Helper, operands: &[Term]) {
        let outcome = self.call_helper(helper, operands);
        let failed = self.fork(outcome);
        self.fail_on(failed);
    }

    pub fn store_arguments(&mut self, terms: &[Term]) {
        for (index, cell) in self.cells(terms).into_iter().enumerate() {
            self.asm.store(self.machine, Field::Arguments.offset() + cell_offset(index), cell);
        }
    }

    /// Lets a helper do the op. Goes on where it succeeds.
    pub fn delegate(&mut self, helper: Helper, operands: &[Term], may_fail: bool) {
        let outcome = self.call_helper(helper, operands);
        let unusual = self.fork(outcome);
        self.detour(unusual, |region| {
            if may_fail {
                let leaves = region.asm.test(IntCC::NotEqual, outcome, native::FAILED as i64);
                region.require(leaves);
            }
            region.asm.chill(region.asm.current());
            region.store_state(region.op, region.returns_to());
            let leave = region.leave_block();
            region.asm.jump(leave, &[region.path.top, outcome]);
        });
    }

    /// Lets a helper do the op, and set its register.
    pub fn delegate_definition(&mut self, helper: Helper, operands: &[Term]) {
        self.delegate(helper, operands, false);
        let result = self.load_field(Field::Arguments);
        self.define(Term::Cell(result, Known::Bound));
    }

    /// Lets a helper do an op that may bind. Goes on where it succeeds.
    pub fn delegate_binding(&mut self, helper: Helper, operands: &[Term]) {
        self.path.terms.forget_unbound(|_| false);
        self.path.has_trailed = true;
        self.delegate(helper, operands, true);
    }

    pub fn routine(&mut self) {
        let op = self.op;
        self.store_state(op, self.returns_to());
        let next = self.call_helper(native::routine, &[]);
        self.path = Path::new(self.asm.current(), self.path.top);
        for distance in [1, op.target] {
            let ahead = Address::after(op, distance).op();
            if distance != 0 && ahead.reached.get() && ahead.as_site().is_none() {
                let address = self.asm.address(ahead);
                let goes_there = self.asm.ins().icmp(IntCC::Equal, next, address);
                let there = self.fork(goes_there);
                self.detour(there, |region| {
                    region.load_registers(code_of(op).live_at(ahead).regs.iter());
                    region.go(distance);
                });
            }
        }
        let flags = self.asm.and(next, (native::LEAVE | native::ENTER) as i64);
        let (next, leave) = (self.asm.ins().isub(next, flags), self.leave_block());
        let is_compiled = self.asm.test(IntCC::Equal, flags, native::ENTER as i64);
        let interpreted = self.fork_unless(is_compiled);
        self.asm.chill(interpreted.block);
        self.detour(interpreted, |region| {
            let missed = region.missed_block();
            region.asm.jump_if(flags, leave, &[region.path.top, next]);
            region.asm.jump(missed, &[region.path.top, next]);
        });
        let code = self.native_code_of(next);
        enter_region(&mut self.asm, self.machine, code, true);
    }
}
