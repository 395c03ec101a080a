//! Calling a term.
//!
//! A control construct is compiled once for its *shape*, which is its connectives and the functors of
//! its goals. The goals' arguments become the arguments of that code.

use std::rc::Rc;

use smallvec::SmallVec;

use super::{Address, Machine, Next, Routine};
use crate::compile::goal::{check_body, is_connective};
use crate::compile::pieces::in_pieces;
use crate::compile::{
    Closure, Closures, Code, Entry, Op, Operand, PredId, Procedure, REGISTERS, Reg, Source,
};
use crate::database::MAX_ARITY;
use crate::term::{Atom, Cell, Error, Functor, Result, Tag, atom};

/// How many shapes keep their code.
const MAX_SHAPES: usize = 2048;
/// A closure with more arguments than this takes the general way.
const MAX_CLOSURE_ARITY: usize = 32;
/// Past this many arguments in one shape, each further goal is passed whole, to spare registers.
const MAX_SPREAD: usize = 1024;
/// A body with more parts than this is called in pieces.
const MAX_PARTS: usize = 1024;
const CALL: Functor = Functor::new(atom!("call"), 1);

type Shape = SmallVec<Cell, 16>;

impl Machine {
    /// Sets up a call to `goal` with `extra` arguments, and gives where to go. The running code must have
    /// no frame. It may run Prolog, to autoload.
    #[inline]
    pub fn call_goal(&mut self, module: Atom, goal: Cell, extra: &[Cell]) -> Result<Address> {
        let (module, goal) = self.heap.strip_module(module, goal);
        let Some((own, _)) = self.heap.as_callable(goal) else {
            return Err(Error::expected("callable", goal));
        };
        if own.arity() + extra.len() > MAX_ARITY {
            return Err(Error::representation("max_procedure_arity"));
        }
        let functor = Functor::new(own.name(), own.arity() + extra.len());
        self.load_arguments(goal, extra);
        if functor.arity() == 2 && (is_connective(functor) || functor.name() == atom!(":")) {
            return self.call_control(module, functor);
        }
        let predicate = self.predicate(module, functor);
        self.links.entry(predicate).map_or_else(|| self.link(predicate), Ok)
    }

    /// Turns the `arity` arguments of a `call/N` into those of its closure, if that is a plain one with
    /// code, and gives its entry.
    #[inline(never)]
    pub(super) fn enter_closure(&mut self, closures: &Closures, arity: usize) -> Option<Address> {
        let closure = self.heap.deref(self.reg(0));
        let (prefix, goal) = match self.heap.matches(closure, atom!(":")) {
            Some([prefix, goal]) if prefix.as_atom().is_some() => (prefix.as_atom(), goal),
            _ => (None, closure),
        };
        let own = (goal.tag() == Tag::Struct).then(|| self.heap.layout(goal));
        let key = own.map_or(goal, |own| own.functor.header());
        let predicate =
            closures.find(prefix, key).or_else(|| self.learn_closure(closures, prefix, goal, arity - 1))?;
        let entry = self.links.entry(predicate)?;
        match own.filter(|own| own.arity() > 0) {
            None => (1..arity as Reg).for_each(|reg| self.set_reg(reg - 1, self.reg(reg))),
            Some(own) => {
                (1..arity as Reg)
                    .rev()
                    .for_each(|reg| self.set_reg(reg + own.arity() as Reg - 1, self.reg(reg)));
                (0..own.arity())
                    .for_each(|index| self.set_reg(index as Reg, self.heap.get(own.offset_of(index))));
            }
        }
        Some(entry)
    }

    #[inline(never)]
    fn learn_closure(
        &mut self,
        closures: &Closures,
        prefix: Option<Atom>,
        goal: Cell,
        extra: usize,
    ) -> Option<PredId> {
        let own = self
            .heap
            .as_callable(goal)
            .map(|(own, _)| own)
            .filter(|own| own.arity() + extra <= MAX_CLOSURE_ARITY);
        let is_plain = |own: &Functor| {
            own.name() != atom!(":")
                && *own != Functor::LIST
                && !is_connective(Functor::new(own.name(), own.arity() + extra))
        };
        let Some(own) = own.filter(is_plain) else {
            closures.has_others.set(true);
            return None;
        };
        let predicate =
            self.predicate(prefix.unwrap_or(closures.module), Functor::new(own.name(), own.arity() + extra));
        closures.add(Closure {
            prefix,
            key: if goal.is_immediate() { goal } else { own.header() },
            predicate,
        });
        Some(predicate)
    }

    /// Calls the control construct whose two arguments are in the registers.
    fn call_control(&mut self, module: Atom, functor: Functor) -> Result<Address> {
        let goal = self.heap.compound(functor.name(), &[self.reg(0), self.reg(1)]);
        if functor.name() == atom!(":") {
            let prefix = self.heap.deref(self.reg(0));
            let is_module = prefix.as_atom().is_some() && self.heap.strip_module(module, goal).1 != goal;
            return if is_module && self.heap.is_acyclic(goal) {
                self.call_goal(module, goal, &[])
            } else {
                Err(Error::expected("module", prefix))
            };
        }
        let shape = match self.take_apart(module, goal, MAX_PARTS) {
            Ok(shape) => shape,
            Err(_) => self.take_large_apart(module, goal)?,
        };
        if let Some(code) = self.goal_code.get(&shape[..]) {
            return Ok(Address(code.entry()));
        }
        if self.goal_code.len() >= MAX_SHAPES {
            self.retired.extend(self.goal_code.drain().map(|(_, code)| code));
        }
        let code = self.compile_shape(&shape)?;
        let entry = Address(code.entry());
        self.goal_code.insert(shape[..].into(), code);
        Ok(entry)
    }

    #[cold]
    fn take_large_apart(&mut self, module: Atom, body: Cell) -> Result<Shape> {
        check_body(&self.heap, body)?;
        let body = in_pieces(&mut self.heap, body);
        self.take_apart(module, body, 4 * REGISTERS)
    }

    /// Puts the arguments of a body's goals in the registers, and gives its shape in prefix order: a
    /// functor for each connective or goal, after an atom wherever the module changes.
    fn take_apart(&mut self, module: Atom, body: Cell, max_parts: usize) -> Result<Shape> {
        let (mut shape, mut registers) = (SmallVec::inline([module.into()]), 0);
        let mut todo = SmallVec::<Cell, 8>::inline([body]);
        while let Some(goal) = todo.pop() {
            let (prefix, goal) = self.heap.strip_module(Atom::NIL, goal);
            shape.extend((prefix != Atom::NIL).then_some(Cell::atom(prefix)));
            let is_spared =
                |functor: Functor| registers > MAX_SPREAD && functor.arity() > 1 && !is_connective(functor);
            let callable = self.heap.as_callable(goal).map(|(functor, _)| functor);
            let compound = self.heap.as_compound(goal).filter(|compound| !is_spared(compound.functor));
            let functor = match callable {
                Some(functor) if is_spared(functor) => CALL,
                Some(functor) => functor,
                None if goal.is_var() => CALL,
                None => return Err(Error::wrong_type("callable", body)),
            };
            shape.push(functor.header());
            if shape.len() > max_parts || registers + functor.arity() > REGISTERS / 2 {
                return Err(Error::representation("max_clause_size"));
            }
            let arg = |m: &Machine, index| compound.map_or(goal, |compound| m.heap.arg(compound, index));
            if is_connective(functor) {
                todo.extend([arg(self, 1), arg(self, 0)]);
            } else {
                (0..functor.arity())
                    .for_each(|index| self.set_reg((registers + index) as u16, arg(self, index)));
                registers += functor.arity();
            }
        }
        Ok(shape)
    }

    pub(super) fn compile_shape(&mut self, shape: &[Cell]) -> Result<Rc<Code>> {
        let mark = self.heap.mark();
        let (mut built, mut head) = (Vec::new(), Vec::new());
        for &part in shape.iter().rev() {
            let mut pop = || built.pop().expect("a shape in prefix order");
            let term = match Functor::from_header(part) {
                _ if part.is_immediate() => self.heap.compound(atom!(":"), &[part, pop()]),
                functor if is_connective(functor) => self.heap.compound(functor.name(), &[pop(), pop()]),
                functor => {
                    let args: Vec<Cell> = (0..functor.arity()).map(|_| self.heap.new_var()).collect();
                    head.extend(args.iter().rev());
                    self.heap.callable(functor.name(), &args)
                }
            };
            built.push(term);
        }
        head.reverse();
        let arity = head.len();
        let clauses = &[Source { head, body: built[0], origin: None }];
        let code = self.compile(Procedure {
            owner: None,
            module: atom!("system"),
            arity,
            entry: Entry::Call,
            prologue: Vec::new(),
            clauses,
        });
        self.heap.undo_to(mark);
        code
    }
}

/// `call/N`.
pub(super) fn call(m: &mut Machine, module: Atom, arity: usize) -> Rc<Code> {
    m.routine_code(call_closure, Operand(module.into()), arity)
}

fn call_closure(m: &mut Machine, op: &Op) -> Result<Next> {
    let extra: SmallVec<Cell, 10> = (1..op.items.len() as Reg).map(|reg| m.reg(reg)).collect();
    m.refund_inference();
    m.call_goal(op.a.0.as_atom().unwrap_or(Atom::NIL), m.reg(0), &extra).map(Next::Jump)
}

/// `Module:Goal`, where the module was not known when the clause was compiled.
pub(super) fn qualified(m: &mut Machine, module: Atom, _: usize) -> Rc<Code> {
    let jump: Routine = |m, _| m.call_control(atom!("user"), Functor::new(atom!(":"), 2)).map(Next::Jump);
    m.routine_code(jump, Operand(module.into()), 2)
}

/// The wrapper of a tabled predicate, which hands each call to `'$tabled'(Module:Goal)`.
pub(super) fn tabled(m: &mut Machine, id: PredId) -> Rc<Code> {
    let jump: Routine = |m, op| {
        let predicate = &m.db[PredId::from_cell(op.a.0)];
        let (module, functor) = (predicate.module, predicate.functor);
        let args = SmallVec::<Cell, 8>::from(m.regs(functor.arity()));
        let goal = m.heap.callable(functor.name(), &args);
        let goal = m.heap.compound(atom!(":"), &[module.into(), goal]);
        m.call_goal(atom!("system"), atom!("$tabled").into(), &[goal]).map(Next::Jump)
    };
    m.routine_code(jump, Operand(id.to_cell()), m.db[id].functor.arity())
}
