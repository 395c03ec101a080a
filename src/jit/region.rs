//! Walks the ops of a region, in an order where every way into an op comes before it.

use std::collections::BTreeMap;
use std::rc::Rc;

use cranelift_codegen::ir::{Block, Function, Value};
use cranelift_codegen::isa::CallConv;

use super::asm::{Asm, Target, signature};
use super::exits::{REGISTER_ARGUMENTS, Shared};
use super::path::{Home, Known, Path, Term};
use crate::compile::{Code, Kind, Op, Role};
use crate::machine::{Address, Machine, code_of};

/// A region hands over to the interpreter after this many ops, and at an op with more items than this.
const MAX_OPS: usize = 1500;
const MAX_ITEMS: usize = 128;

/// One run through some code: that of the region's site, or of a callee.
pub struct Activation {
    pub code: Rc<Code>,
    pub serial: usize,
    /// If it is known, the site that it returns to, and the depth of the activation that this is in.
    pub returns_to: Option<(Address, usize)>,
    /// Where a last call to the same code goes.
    pub loop_start: Option<Block>,
    /// The paths that lead to each op.
    pub pending: BTreeMap<u32, Vec<Path>>,
}

pub struct Region<'a> {
    pub asm: Asm<'a>,
    pub target: Target,
    pub m: &'a Machine,
    /// The machine's address.
    pub machine: Value,
    pub root: Address,
    pub sources: &'a mut Vec<Rc<Code>>,
    pub activations: Vec<Activation>,
    /// The op being translated, and the path on which it is.
    pub op: &'a Op,
    pub path: Path,
    pub shared: Shared,
    /// How many ops have been translated.
    pub size: usize,
    /// Whether it may follow calls, and failures to its own choice points.
    pub inlines: bool,
}

/// Fills in the function for a site, and adds the code that it refers to to `sources`.
pub fn build(
    function: &mut Function,
    target: Target,
    m: &Machine,
    site: &Op,
    inlines: bool,
    sources: &mut Vec<Rc<Code>>,
) {
    let arity = if site.role == Role::Entry { site.items.len() } else { 0 };
    let (asm, parameters) =
        Asm::start(function, signature(CallConv::Tail, 2 + arity.min(REGISTER_ARGUMENTS)));
    let mut region = Region {
        path: Path::new(asm.current(), parameters[1]),
        asm,
        target,
        m,
        machine: parameters[0],
        root: Address::after(site, 0),
        sources,
        activations: Vec::new(),
        op: site,
        shared: Shared::default(),
        size: 0,
        inlines,
    };
    for (reg, &argument) in (0..).zip(&parameters[2..]) {
        region.set_reg(reg, Term::Cell(argument, Known::Nothing));
    }
    region.load_registers((REGISTER_ARGUMENTS..arity).map(|reg| reg as u16));
    region.activate(region.root, None);
}

impl Region<'_> {
    pub fn depth(&self) -> usize {
        self.activations.len() - 1
    }

    pub fn activation(&self) -> &Activation {
        &self.activations[self.depth()]
    }

    /// Translates code from a site on, starting on the current path.
    pub fn activate(&mut self, site: Address, returns_to: Option<(Address, usize)>) {
        let (code, caller) = (code_of(site.op()), self.op);
        self.keep(&code);
        let pending = BTreeMap::from([(site.op().index, vec![self.aside()])]);
        let serial = self.size;
        self.activations.push(Activation {
            code: code.clone(),
            serial,
            returns_to,
            loop_start: None,
            pending,
        });
        while let Some((index, mut paths)) =
            self.activations.last_mut().and_then(|own| own.pending.pop_first())
        {
            self.op = Address::after(&code.ops[0], index).op();
            // A failure that goes back to an earlier branch has ops translated again, under a new mark.
            let mark = paths[0].mark_identity();
            for other in paths.extract_if(.., |path| path.mark_identity() != mark) {
                let depth = self.depth();
                self.activations[depth].pending.entry(index).or_default().push(other);
            }
            paths.iter_mut().for_each(|path| self.forget_dead(path));
            self.join(paths);
            self.size += 1;
            self.translate();
        }
        self.activations.pop();
        self.op = caller;
    }

    /// Keeps code alive for as long as the region.
    pub fn keep(&mut self, code: &Rc<Code>) {
        if !self.sources.iter().any(|source| Rc::ptr_eq(source, code)) {
            self.sources.push(code.clone());
        }
    }

    fn forget_dead(&self, path: &mut Path) {
        let (live, depth) = (self.activation().code.live_at(self.op), self.depth());
        path.terms.0.retain(|entry| match entry.0 {
            Home::Reg(reg) => live.regs.contains(reg),
            Home::Slot(own, slot) => own < depth || own == depth && live.slots.contains(slot),
        });
    }

    /// Ends the current path with a jump to an op of the activation at this depth.
    pub fn go_in(&mut self, depth: usize, op: &Op) {
        let path = self.aside();
        self.activations[depth].pending.entry(op.index).or_default().push(path);
    }

    /// Ends the current path with a jump this many ops ahead.
    pub fn go(&mut self, distance: u32) {
        self.go_in(self.depth(), Address::after(self.op, distance).op());
    }

    pub fn next(&mut self) {
        self.go(1);
    }

    /// Ends each of the paths with a jump to the next op.
    pub fn next_on(&mut self, paths: Vec<Path>) {
        for path in paths {
            self.resume(path);
            self.next();
        }
    }

    /// Ends the current path with the failure of the op.
    pub fn fail(&mut self) {
        let target = Address::after(self.op, self.op.target).op();
        match target.kind {
            _ if self.op.target == 0 => self.backtrack(),
            Kind::Undo if !self.path.has_trailed && target.reached.get() => {
                self.return_to_mark();
                self.go(self.op.target + target.target);
            }
            Kind::Undo => {
                // Ways in that agree on the terms need no moves.
                self.path.terms = self.path.mark.as_ref().expect("a mark to undo to").terms.clone();
                self.go(self.op.target);
            }
            _ => self.go(self.op.target),
        }
    }

    pub fn fail_on(&mut self, path: Path) {
        self.detour(path, Self::fail);
    }

    /// Fails unless the condition holds.
    pub fn require(&mut self, condition: Value) {
        let failed = self.fork_unless(condition);
        self.fail_on(failed);
    }

    /// Goes to the next op if the op's test holds, and fails otherwise.
    pub fn decide(&mut self, holds: bool) {
        if holds { self.next() } else { self.fail() }
    }

    /// Ends the current path by setting the op's register.
    pub fn define(&mut self, term: Term) {
        self.set_reg(self.op.dst, term);
        self.next();
    }

    fn translate(&mut self) {
        let op = self.op;
        if op.as_site().is_some() {
            return self.site();
        }
        self.checkpoint();
        if !op.reached.get() || op.items.len() > MAX_ITEMS || self.size > MAX_OPS {
            return self.miss();
        }
        match &op.kind {
            Kind::Move => {
                let term = self.read(op.a);
                self.define(term);
            }
            Kind::NewVar => self.new_variable(),
            Kind::Build(functor) => {
                let term = self.build(*functor, None);
                self.define(term);
            }
            Kind::Literal(record) => self.literal(record),
            Kind::Qualify(module) => self.qualify(*module),
            Kind::Match(functor) => self.match_compound(*functor),
            Kind::MatchConst => self.match_constant(),
            Kind::Unify => {
                let operands = [self.read(op.a), self.read(op.b)];
                let unified = self.unify(operands, op.seen.get());
                self.next_on(unified);
            }
            Kind::Test(types) => self.test_type(*types),
            Kind::Compare(relation) => self.compare_values(*relation),
            Kind::Order(relation) => self.compare_terms(*relation),
            Kind::Unary(function) => self.unary(*function),
            Kind::Binary(function) => self.binary(*function),
            Kind::Argument => self.argument(),
            Kind::Builtin(id) => self.builtin(*id),
            Kind::Switch(switch) => self.switch(switch),
            Kind::Jump | Kind::Fail => self.fail(),
            Kind::Mark => self.mark(),
            Kind::Undo => self.undo(),
            Kind::Commit => {
                self.path.mark = None;
                self.next();
            }
            Kind::Try => self.push_choice(),
            // Native code hands over to the interpreter as soon as a goal is woken.
            Kind::Wake => self.next(),
            Kind::Level => self.level(),
            Kind::Cut => self.cut(),
            Kind::SoftCut => self.soft_cut(),
            Kind::Save(slots) => self.save(usize::from(*slots)),
            Kind::Call(predicate, closures) | Kind::Execute(predicate, closures) => match closures {
                Some(closures) => self.call_closure(closures, self.m.links.entry(*predicate)),
                None => self.call(self.m.links.entry(*predicate)),
            },
            Kind::Proceed => self.proceed(),
            Kind::Routine(_) => self.routine(),
            Kind::Header(_) | Kind::Site(_) | Kind::Label(_) | Kind::Clause(_) => {
                unreachable!("not an instruction")
            }
        }
    }
}
