//! Gives each predicate its code at its first call, and drops the code that a change makes wrong.

use std::rc::Rc;

use super::meta_call::tabled;
use super::{Address, Machine, Run, lookup};
use crate::compile::{
    Code, Entry, Inline, Kind, Linker, Op, Operand, PredId, Procedure, Role, Source, assemble, compile,
};
use crate::database::{Database, Definition, is_reserved};
use crate::term::{Atom, Cell, Error, Functor, Heap, Part, Result, Set, atom};

/// A static predicate with more clauses than this is searched through its indexes, like a dynamic one.
const MAX_COMPILED_CLAUSES: usize = 256;
/// The same for one that has only facts.
const MAX_COMPILED_FACTS: usize = 128;

/// Where a predicate is entered, or null if it has no code.
#[derive(Clone, Copy)]
pub(super) struct Link {
    entry: *const Op,
    /// Where its clauses start, which is the entry unless it has a wrapper.
    body: *const Op,
}

pub(super) const UNLINKED: Link = Link { entry: std::ptr::null(), body: std::ptr::null() };

/// A predicate that has code.
struct Linked {
    predicate: PredId,
    /// The predicate whose definition it runs.
    target: PredId,
    /// Its own code, then its wrapper if it has one. With no code, it shares the target's.
    code: Vec<Rc<Code>>,
}

#[derive(Default)]
pub(crate) struct Links {
    pub(super) table: Vec<Link>,
    linked: Vec<Linked>,
    /// Names that some code has resolved or inlined.
    resolved: Set<Functor>,
    /// The predicates that have rules with code of their own.
    with_rule_code: Set<PredId>,
    intercepted: Intercepted,
}

/// Which of the user's predicates have no code, so that a call to one runs `'$observed'(Goal)`.
#[derive(Default, PartialEq)]
pub enum Intercepted {
    #[default]
    Nothing,
    Only(Vec<Functor>),
    All,
}

impl Links {
    pub(super) fn add(&mut self) {
        self.table.push(UNLINKED);
    }

    #[inline(always)]
    pub(crate) fn entry(&self, predicate: PredId) -> Option<Address> {
        Some(Address(self.table[predicate.0 as usize].entry)).filter(|entry| !entry.0.is_null())
    }

    pub(super) fn all_code(&self) -> impl Iterator<Item = &Rc<Code>> {
        self.linked.iter().flat_map(|linked| &linked.code)
    }
}

/// The machine without its heap, as the compiler sees it.
struct Resolver<'a> {
    db: &'a mut Database,
    links: &'a mut Links,
    builtins: &'a [super::Builtin],
    /// The builtins that no program can override.
    reserved: &'a [bool],
    new_names: Vec<Atom>,
}

impl Linker for Resolver<'_> {
    fn predicate(&mut self, module: Atom, functor: Functor) -> PredId {
        self.db.find(module, functor).unwrap_or_else(|| {
            self.new_names.extend([module, functor.name()]);
            self.links.add();
            self.db.insert(module, functor)
        })
    }

    fn inline_builtin(&mut self, module: Atom, functor: Functor) -> Option<Inline> {
        let Definition::Builtin(id) = self.db[self.db.resolve(module, functor)?].definition else {
            return None;
        };
        let builtin =
            self.builtins.get(id.0 as usize).filter(|builtin| matches!(builtin.run, Run::Det(_)))?;
        self.links.resolved.insert(functor);
        let can_be_overridden = !self.db.is_library(module) && !self.reserved[id.0 as usize];
        Some(Inline { id, is_pure: builtin.is_pure, can_be_overridden })
    }

    fn is_callback(&self, module: Atom, functor: Functor) -> bool {
        let definition = self.db.resolve(module, functor).map(|id| self.db[id].definition);
        matches!(definition, Some(Definition::Builtin(id)) if matches!(self.builtins[id.0 as usize].run, Run::Callback(_)))
    }

    fn is_overridden(&mut self, module: Atom, functor: Functor) -> bool {
        self.links.resolved.insert(functor);
        self.db.resolve(module, functor).is_some_and(|found| self.db[found].module != atom!("system"))
    }
}

fn qualifying(module: Atom, arguments: &[u16]) -> Vec<Op> {
    let qualify =
        |&reg: &u16| Op::new(Kind::Qualify(module)).on(Operand::reg(reg), Operand::NONE).setting(reg);
    arguments.iter().map(qualify).collect()
}

fn source(heap: &mut Heap, clause: &crate::database::Clause) -> Source {
    let (head, body) = clause.instantiate(heap);
    Source {
        head: heap.as_callable(head).map_or(Vec::new(), |(_, args)| args.to_vec()),
        body,
        origin: clause.origin,
    }
}

impl Machine {
    pub(super) fn compile(&mut self, procedure: Procedure<'_>) -> Result<Rc<Code>> {
        let is_core = |builtin: &super::Builtin| {
            is_reserved(self.heap.atoms.text(builtin.functor.name()), builtin.functor.arity())
        };
        self.reserved.extend(self.builtins[self.reserved.len()..].iter().map(is_core));
        let Machine { db, links, builtins, reserved, .. } = self;
        let mut resolver = Resolver { db, links, builtins, reserved, new_names: Vec::new() };
        let code = compile(&mut self.heap, &mut resolver, procedure);
        resolver.new_names.into_iter().for_each(|name| _ = self.heap.atoms.pin(name));
        code
    }

    /// Compiles some of a predicate's clauses.
    pub(super) fn compile_clauses(
        &mut self,
        id: PredId,
        clauses: &[crate::database::ClauseId],
        entry: Entry,
    ) -> Result<Rc<Code>> {
        let (mark, predicate) = (self.heap.mark(), &self.db[id]);
        let clauses: Vec<Source> =
            clauses.iter().map(|&clause| source(&mut self.heap, &predicate.clauses[clause])).collect();
        let (module, arity) = (predicate.module, predicate.functor.arity());
        let prologue =
            if entry == Entry::Call { qualifying(module, &predicate.meta_arguments) } else { Vec::new() };
        if entry == Entry::Clause {
            self.links.with_rule_code.insert(id);
        }
        let code =
            self.compile(Procedure { owner: Some(id), module, arity, entry, prologue, clauses: &clauses });
        self.heap.undo_to(mark);
        code
    }

    /// The definition that a call from the module reaches, after autoloading if need be. That may run
    /// Prolog, so only the host or a callback builtin may ask.
    pub fn resolve_or_autoload(&mut self, module: Atom, functor: Functor) -> Result<Option<PredId>> {
        if let (None, Some(autoload)) = (self.db.resolve(module, functor), self.hooks.autoload) {
            self.heap.atoms.pin(functor.name());
            autoload(self, module, functor)?;
        }
        Ok(self.db.resolve(module, functor))
    }

    /// Links a predicate that `op` is calling, and gives where to go on.
    #[cold]
    pub(super) fn link_or_throw(&mut self, predicate: PredId, op: &Op) -> Result<Address> {
        // Autoloading may retire and collect the caller's code.
        let _caller = super::routine::code_of(op);
        self.link(predicate).or_else(|error| self.throw(error, false, op))
    }

    /// Links a predicate whose arguments are in the registers, and gives its entry.
    #[cold]
    pub(super) fn link(&mut self, id: PredId) -> Result<Address> {
        let (module, functor) = (self.db[id].module, self.db[id].functor);
        let args = self.regs(functor.arity()).to_vec();
        let call = self.heap.compound(functor.name(), &args);
        let call = self.root(call);
        let target = self.resolve_or_autoload(module, functor);
        let call = self.release(call);
        self.load_arguments(call, &[]);
        let Some(target) = target? else {
            self.heap.note_effect();
            if self.settings.unknown_fails {
                return Ok(self.backtrack());
            }
            return Err(Error::existence("procedure", Part::Procedure(module, functor)));
        };
        if self.is_intercepted(target) {
            let goal = if functor.arity() == 0 { functor.name().into() } else { call };
            let goal = self.qualify(module, goal);
            let observed = self.heap.term("$observed", &[goal]);
            return self.call_goal(atom!("system"), observed, &[]);
        }
        self.link_to(id, target)?;
        Ok(Address(self.links.table[id.0 as usize].entry))
    }

    pub fn intercept(&mut self, which: Intercepted) {
        if self.links.intercepted != which {
            self.links.intercepted = which;
            let targets = self.links.linked.iter().map(|linked| linked.target);
            let stale: Set<PredId> = targets.filter(|&target| self.is_intercepted(target)).collect();
            if !stale.is_empty() {
                self.unlink_where(|linked| stale.contains(&linked.target));
            }
        }
    }

    fn is_intercepted(&self, id: PredId) -> bool {
        match &self.links.intercepted {
            Intercepted::Nothing => false,
            Intercepted::Only(functors) => functors.contains(&self.db[id].functor) && self.db.is_users(id),
            Intercepted::All => self.db.is_users(id),
        }
    }

    fn link_to(&mut self, id: PredId, target: PredId) -> Result<()> {
        if self.links.entry(id).is_some() {
            return Ok(());
        }
        let (module, functor) = (self.db[id].module, self.db[id].functor);
        let code = match self.db[target].definition {
            Definition::Builtin(builtin) => match self.builtins[builtin.0 as usize].run {
                Run::Code(make) => vec![make(self, module, functor.arity())],
                Run::Inline => vec![self.compile_shape(&[module.into(), functor.header()])?],
                _ => vec![self.builtin_code(builtin, module, id)],
            },
            _ if id == target && self.db[id].is_tabled => vec![self.predicate_code(id)?, tabled(self, id)],
            _ if id == target => vec![self.predicate_code(id)?],
            _ => {
                self.link_to(target, target)?;
                let mut ops = qualifying(module, &self.db[target].meta_arguments);
                let needs_code = !ops.is_empty();
                ops.insert(0, Op::site(Role::Entry, functor.arity()));
                ops.push(Op::new(Kind::Execute(target, None)).using(functor.arity()));
                needs_code.then(|| assemble(ops, None)).into_iter().collect()
            }
        };
        self.links.table[id.0 as usize] = match (code.first(), code.last()) {
            (Some(body), Some(wrapper)) => Link { entry: wrapper.entry(), body: body.entry() },
            _ => self.links.table[target.0 as usize],
        };
        if id != target {
            self.links.resolved.insert(functor);
        }
        self.links.linked.push(Linked { predicate: id, target, code });
        Ok(())
    }

    /// Where the clauses of a predicate start, past any wrapper. Its arguments are in the registers.
    #[inline]
    pub fn body(&mut self, id: PredId) -> Result<Address> {
        let linked = |m: &Machine| m.links.entry(id).map(|_| Address(m.links.table[id.0 as usize].body));
        linked(self).map_or_else(|| self.link(id).map(|next| linked(self).unwrap_or(next)), Ok)
    }

    /// Whether the predicate has a wrapper, unless it has no code at all.
    pub fn is_wrapped(&self, id: PredId) -> Option<bool> {
        let link = self.links.table[id.0 as usize];
        self.links.entry(id).map(|_| link.entry != link.body)
    }

    /// Has the calls to a predicate that has code enter a wrapper, or no longer. Native code goes on as
    /// before, until it is dropped.
    pub fn set_wrapper(&mut self, id: PredId, wrapper: Option<Rc<Code>>) {
        let Links { table, linked, .. } = &mut self.links;
        let Some(own) = linked.iter_mut().find(|linked| linked.predicate == id) else { return };
        self.retired.extend(own.code.drain(1..));
        own.code.extend(wrapper);
        let entry = std::ptr::from_ref(own.code[own.code.len() - 1].entry());
        let shares =
            |linked: &&Linked| linked.predicate == id || linked.target == id && linked.code.is_empty();
        linked.iter().filter(shares).for_each(|linked| table[linked.predicate.0 as usize].entry = entry);
    }

    fn predicate_code(&mut self, id: PredId) -> Result<Rc<Code>> {
        let predicate = &self.db[id];
        let is_table = || predicate.clauses.iter().all(|(_, clause)| !clause.is_rule());
        let count = predicate.clauses.count();
        let is_large = count > MAX_COMPILED_CLAUSES || count > MAX_COMPILED_FACTS && is_table();
        if predicate.definition == Definition::Dynamic || is_large {
            let prologue = qualifying(predicate.module, &predicate.meta_arguments);
            return Ok(lookup::call_code(self, id, prologue));
        }
        let clauses: Vec<_> = predicate.clauses.iter().map(|(clause, _)| clause).collect();
        self.compile_clauses(id, &clauses, Entry::Call)
    }

    /// Drops the code of a predicate whose clauses changed.
    pub fn unlink(&mut self, id: PredId) {
        if self.links.entry(id).is_some() {
            self.unlink_where(|linked| linked.target == id || linked.predicate == id);
        }
    }

    /// Drops all code that may have taken this name to mean something else.
    pub(super) fn forget_meaning(&mut self, id: PredId) {
        if !self.links.resolved.contains(&self.db[id].functor) {
            return self.unlink(id);
        }
        self.unlink_all();
    }

    /// Drops all code, as when a module's parent changes.
    pub fn unlink_all(&mut self) {
        self.unlink_where(|_| true);
        self.links.resolved.clear();
        self.retired.extend(self.goal_code.drain().map(|(_, code)| code));
        for id in self.links.with_rule_code.drain() {
            self.retired.extend(self.db[id].clauses.take_code());
        }
    }

    fn unlink_where(&mut self, is_stale: impl Fn(&Linked) -> bool) {
        self.end_era();
        for linked in self.links.linked.extract_if(.., |linked| is_stale(linked)) {
            self.links.table[linked.predicate.0 as usize] = UNLINKED;
            self.retired.extend(linked.code);
        }
        self.program_version += 1;
        self.native.is_stale = true;
        self.signal.request_poll();
    }

    /// Puts the arguments of a goal in the registers, followed by `extra`.
    #[inline]
    pub fn load_arguments(&mut self, goal: Cell, extra: &[Cell]) {
        let compound = self.heap.as_compound(goal);
        let own = compound.map_or(0, |compound| compound.arity());
        for (compound, index) in
            compound.into_iter().flat_map(|compound| (0..own).map(move |index| (compound, index)))
        {
            self.set_reg(index as u16, self.heap.get(compound.offset_of(index)));
        }
        (own as u16..).zip(extra).for_each(|(reg, &arg)| self.set_reg(reg, arg));
    }
}
