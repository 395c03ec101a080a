//! Predicates written in Rust: how they are declared, and how the machine runs them.

use std::rc::Rc;

use super::{Address, Level, Machine, Next};
use crate::compile::{BuiltinId, Code, Kind, Op, Operand, PredId, Role, assemble};
use crate::database::Definition;
use crate::term::{Atom, Cell, Functor, Heap, Result, atom};

/// Declares builtins as `pub const BUILTINS`, for [`Machine::register`].
///
/// Each is its help (a mode line, then sentences), its purity, its kind, its name and its typed
/// [arguments](super::Arg). `pure` promises that the outcome depends on the arguments alone and that
/// nothing else changes. The kinds are:
/// - `det`: gives `Result<bool>`, and must not run Prolog, since it may run in the middle of a clause;
/// - `long`: a `det` that runs [stoppably](Machine::stoppably), for one that huge terms can keep busy;
/// - `callback`: gives `Result<bool>`, and may run Prolog;
/// - `nondet`: gives `Result<Solutions>`, and may run Prolog.
///
/// A name that starts with `$` is internal.
macro_rules! builtins {
    ($($(#[doc = $help:literal])+ $purity:ident $kind:ident $name:literal ($($signature:tt)*) $body:tt)*) => {
        pub const BUILTINS: &[$crate::machine::Declaration] = &[$($crate::machine::Declaration {
            name: $name,
            arity: builtins!(@arity $kind $($signature)*),
            help: concat!($($help, "\n"),+),
            is_pure: builtins!(@$purity),
            run: builtins!(@run $kind ($($signature)*) $body),
        }),*];
    };
    (@pure) => { true };
    (@impure) => { false };
    (@arity $kind:ident $arity:literal) => { $arity };
    (@arity $kind:ident $m:ident $(, $arg:ident : $type:ty)* $(,)?) => { <[&str]>::len(&[$(stringify!($arg)),*]) };
    (@run inline $signature:tt ;) => { $crate::machine::Run::Inline };
    (@run code $signature:tt { $code:expr }) => { $crate::machine::Run::Code($code) };
    (@run det $($rest:tt)*) => { $crate::machine::Run::Det(builtins!(@closure $($rest)*)) };
    (@run long $($rest:tt)*) => { $crate::machine::Run::Det(|m| m.stoppably(builtins!(@closure $($rest)*))) };
    (@run callback $($rest:tt)*) => { $crate::machine::Run::Callback(builtins!(@closure $($rest)*)) };
    (@run nondet $($rest:tt)*) => { $crate::machine::Run::Nondet(builtins!(@closure $($rest)*)) };
    (@closure ($m:ident $(, $arg:ident : $type:ty)* $(,)?) $body:block) => {
        |$m: &mut $crate::machine::Machine| {
            let [$($arg),*] = $m.first_args();
            $(let $arg = <$type as $crate::machine::Arg>::read($m, $arg)?;)*
            $body
        }
    };
}
pub(crate) use builtins;

/// How a builtin runs.
#[derive(Clone, Copy)]
pub enum Run {
    Det(fn(&mut Machine) -> Result<bool>),
    Callback(fn(&mut Machine) -> Result<bool>),
    Nondet(fn(&mut Machine) -> Result<Solutions>),
    /// The compiler knows it.
    Inline,
    /// Gives its code, from the caller's module and its arity.
    Code(fn(&mut Machine, Atom, usize) -> Rc<Code>),
}

/// A builtin as it is written down.
pub struct Declaration {
    pub name: &'static str,
    pub arity: usize,
    /// A mode line, then sentences. Each line starts with a space.
    pub help: &'static str,
    pub is_pure: bool,
    pub run: Run,
}

/// A builtin that a machine knows.
#[derive(Clone, Copy)]
pub struct Builtin {
    pub functor: Functor,
    pub help: &'static str,
    pub is_pure: bool,
    pub run: Run,
}

/// Tries the next solution, with the call's arguments in [`Machine::arg`]. Gives whether it holds, and
/// whether there may be more.
pub(super) type Generator = Box<dyn FnMut(&mut Machine) -> Result<(bool, bool)> + Send>;

/// The solutions of a `nondet` builtin.
pub enum Solutions {
    /// There was at most one, and this tells whether it holds.
    Done(bool),
    /// They are those of this goal, called in the caller's module.
    Goal(Cell),
    Lazy(Generator),
}

impl From<bool> for Solutions {
    fn from(holds: bool) -> Solutions {
        Solutions::Done(holds)
    }
}

impl Solutions {
    /// Unifies `pattern` with each of the candidates in turn. The last that matches leaves no choice point.
    pub fn each(heap: &mut Heap, pattern: Cell, candidates: impl IntoIterator<Item = Cell>) -> Solutions {
        let matching: Vec<Cell> =
            candidates.into_iter().filter(|&candidate| heap.unifiable(pattern, candidate)).collect();
        match matching[..] {
            [] => Solutions::Done(false),
            [only] => Solutions::Done(heap.unify(pattern, only)),
            _ => {
                let list = heap.list(&matching);
                Solutions::Goal(heap.term("$each", &[pattern, list]))
            }
        }
    }

    /// Calls `attempt` on each item as backtracking asks for it. Neither may hold a term or an unpinned
    /// atom from one attempt to the next: `attempt` reads the arguments again with [`Machine::arg`].
    pub fn lazy<I>(
        items: I,
        mut attempt: impl FnMut(&mut Machine, I::Item) -> Result<bool> + Send + 'static,
    ) -> Solutions
    where
        I: Iterator<Item: Send> + Send + 'static,
    {
        let mut items = items.peekable();
        Solutions::Lazy(Box::new(move |m| match items.next() {
            Some(item) => Ok((attempt(m, item)?, items.peek().is_some())),
            None => Ok((false, false)),
        }))
    }
}

impl Machine {
    /// Defines builtins in the module `system`.
    pub fn register(&mut self, declarations: &[Declaration]) {
        for &Declaration { name, arity, help, is_pure, run } in declarations {
            let functor = Functor::new(self.heap.atoms.intern_static(name), arity);
            let id = self.add_builtin(Builtin { functor, help, is_pure, run });
            let predicate = self.predicate(atom!("system"), functor);
            debug_assert_eq!(
                self.db[predicate].definition,
                Definition::None,
                "{name}/{arity} is declared twice"
            );
            self.db[predicate].definition = Definition::Builtin(id);
        }
    }

    /// Adds a builtin that no predicate stands for yet: see [`Machine::redefine`].
    pub fn add_builtin(&mut self, builtin: Builtin) -> BuiltinId {
        self.builtins.push(builtin);
        BuiltinId(self.builtins.len() as u32 - 1)
    }

    /// Every builtin, by [`BuiltinId`].
    pub fn builtins(&self) -> &[Builtin] {
        &self.builtins
    }

    /// An argument of the running builtin, counted from zero. It is stale once Prolog has run.
    #[inline(always)]
    pub fn arg(&self, index: usize) -> Cell {
        self.heap.deref(self.args[index])
    }

    #[inline(always)]
    pub fn first_args<const N: usize>(&self) -> [Cell; N] {
        std::array::from_fn(|index| self.args[index])
    }

    /// Runs the builtin of a `Builtin` op on `args`.
    #[inline(always)]
    pub(crate) fn run_inline(&mut self, id: BuiltinId, op: &Op) -> Result<bool> {
        let Run::Det(run) = self.begin_builtin(id, op) else {
            unreachable!("only `det` builtins are inlined")
        };
        let outcome = self.undoably(op, run);
        self.end_builtin();
        outcome
    }

    #[inline(always)]
    fn begin_builtin(&mut self, id: BuiltinId, op: &Op) -> Run {
        let builtin = &self.builtins[id.0 as usize];
        if !builtin.is_pure {
            self.heap.note_effect();
        }
        (self.builtin, self.context) = (id, Atom::from_index((op.a.0.bits() >> 3) as u32));
        builtin.run
    }

    #[inline(always)]
    fn end_builtin(&mut self) {
        if self.heap.atoms.bytes() > self.meter.collect_atoms_at {
            self.signal.request_poll();
        }
    }

    /// Runs a builtin that may run Prolog, on the op's items, with the builtin's number in `b`.
    fn run_outline<T>(&mut self, op: &Op, run: impl FnOnce(&mut Machine, Run) -> Result<T>) -> Result<T> {
        for (index, item) in op.items.iter().enumerate() {
            self.args[index] = self.value(op, item);
        }
        let id = BuiltinId(op.b.0.as_int().unwrap_or_default() as u32);
        let (how, roots) = (self.begin_builtin(id, op), self.roots.len());
        // A frame that returns to this op keeps its code alive, whatever the builtin redefines.
        self.push_frame(0);
        self.continuation = op;
        let outcome = run(self, how);
        self.pop_frame();
        self.roots.truncate(roots);
        self.end_builtin();
        outcome.map_err(|error| {
            if let crate::term::Fault::Formal { .. } = error.fault() {
                self.record_trace(op);
            }
            error.settle(&mut self.heap, Some(self.builtins[id.0 as usize].functor))
        })
    }

    /// Keeps the generator of the newest choice point.
    fn park(&mut self, generator: Generator) {
        self.drop_generators_from(self.level());
        self.generators.push((self.level(), generator));
    }

    pub(super) fn drop_generators_from(&mut self, level: Level) {
        while self.generators.pop_if(|generator| generator.0 >= level).is_some() {}
    }

    /// The code by which a module calls a builtin written in Rust.
    pub(super) fn builtin_code(&mut self, id: BuiltinId, module: Atom, owner: PredId) -> Rc<Code> {
        let Builtin { functor, run, .. } = self.builtins[id.0 as usize];
        let on_arguments =
            |op: Op| op.on(Operand(module.into()), Operand(Cell::int(id.0.into()))).using(functor.arity());
        let mut ops = vec![Op::site(Role::Entry, functor.arity())];
        ops.push(on_arguments(match run {
            Run::Det(_) => Op::new(Kind::Builtin(id)),
            Run::Callback(_) => self.routine(call_back),
            _ => self.routine(first_solution).to(1),
        }));
        ops.push(Op::new(Kind::Proceed));
        if let Run::Nondet(_) = run {
            // The next call or return polls instead, once the generator has its choice point back.
            let retry = Op::site(Role::Retry, 0).on(Operand::NONE, super::poll::UNPOLLED);
            let again = on_arguments(self.routine(next_solution));
            ops.extend([Op::new(Kind::Label(1)), retry, again, Op::new(Kind::Proceed)]);
        }
        assemble(ops, Some(owner))
    }
}

fn call_back(m: &mut Machine, op: &Op) -> Result<Next> {
    let holds = m.run_outline(op, |m, run| if let Run::Callback(run) = run { run(m) } else { Ok(false) })?;
    Ok(holds.into())
}

fn first_solution(m: &mut Machine, op: &Op) -> Result<Next> {
    // The arguments wait in a choice point, where they survive any Prolog that the builtin runs.
    m.push_alternative(op);
    let solutions =
        m.run_outline(op, |m, run| if let Run::Nondet(run) = run { run(m) } else { Ok(false.into()) })?;
    match solutions {
        Solutions::Lazy(generator) => {
            m.park(generator);
            // The retry runs it, and undoes whatever the builtin bound before it made the generator.
            Ok(Next::Fail)
        }
        Solutions::Done(holds) => {
            m.pop_choice();
            Ok(holds.into())
        }
        Solutions::Goal(goal) => {
            m.pop_choice();
            m.call_goal(m.context, goal, &[]).map(Next::Jump)
        }
    }
}

fn next_solution(m: &mut Machine, op: &Op) -> Result<Next> {
    m.push_choice(Address::before(op).op(), m.heap.mark());
    m.drop_generators_from(Level(m.level().0 + 1));
    let (_, mut generator) = m.generators.pop().expect("a generator for each of their choice points");
    let (holds, has_more) = m.run_outline(op, |m, _| generator(m))?;
    if has_more {
        m.park(generator);
    } else {
        m.pop_choice();
    }
    Ok(holds.into())
}
