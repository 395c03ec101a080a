//! The machine that runs instructions: its stacks, its interpreter, and what builtins may ask of it.
//!
//! # Safety
//! The code here follows raw pointers to ops, frames and choice points. They are sound because of
//! three rules. Code is freed only by the collector, once no frame or choice point refers to it.
//! The stack holds distances, so only `frame` and `choice` change when it moves. And the compiler
//! lets an op read only the registers and slots that were set on every path to it.

mod alarm;
mod arguments;
mod backtrace;
mod builtin;
mod calculate;
mod collect;
mod continuation;
pub mod control;
mod define;
mod exception;
mod interpret;
mod link;
pub mod lookup;
mod meta_call;
pub(crate) mod native;
mod past;
mod poll;
mod query;
mod reads;
mod routine;
pub(crate) mod stack;
mod state;
mod step;

use std::rc::Rc;
use std::sync::Arc;

pub use arguments::{Arg, Goal, Out};
pub use backtrace::{Operation, Place};
pub(crate) use builtin::builtins;
pub use builtin::{Builtin, Declaration, Run, Solutions};
pub use continuation::Continuation;
pub use define::Adding;
pub use link::Intercepted;
pub use native::NativeEntry;
pub use past::Era;
pub use poll::{Signal, UNPOLLED};
pub use query::{Query, Root};
pub use reads::Reads;
pub(crate) use routine::code_of;
pub use routine::{Address, Next, Routine};
pub use stack::Level;
pub use state::State;

use crate::compile::{BuiltinId, Code, Op, PredId, REGISTERS, Site};
use crate::database::Database;
use crate::term::{Atom, Bag, Bits, Block, Cell, Error, Functor, Heap, Map, Result, atom};

/// The most arguments that a builtin can have.
pub const MAX_BUILTIN_ARITY: usize = 12;

/// Switches that any layer may read or set.
pub struct Settings {
    pub jit: bool,
    pub memo: bool,
    /// How many passes through a site make it hot.
    pub hot: u32,
    /// Whether calling an unknown predicate fails rather than raises an error.
    pub unknown_fails: bool,
    /// The most bytes that clauses, atoms, `findall/3` results and tables may take together.
    pub data_limit: usize,
    /// For tests: poll at every call, and collect at every poll.
    pub always_collect: bool,
    /// For tests: compile every hot site, whatever it costs.
    pub always_compile: bool,
    /// For tests: remember every call that can be, whatever it costs.
    pub always_remember: bool,
}

type Autoloader = fn(&mut Machine, Atom, Functor) -> Result<()>;

/// How the machine reaches the layers above it.
#[derive(Default)]
pub struct Hooks {
    /// Tries to define or import a predicate that the module called and cannot see. It may run Prolog.
    pub autoload: Option<Autoloader>,
    /// Run every few thousand inferences, and soon after [`Signal::raise`]. They may run Prolog.
    pub poll: Vec<fn(&mut Machine) -> Result<()>>,
    /// Run before those, and also when a long step gives way in the middle of a clause. So they must
    /// neither run Prolog nor collect.
    pub signal: Vec<fn(&mut Machine) -> Result<()>>,
    /// Mark the atoms of the records that [`Machine::state`] holds.
    pub mark_atoms: Vec<fn(&mut Machine, &mut Bits)>,
    /// Compiles a hot site.
    pub compile_native: Option<fn(&mut Machine, &Op, &Site)>,
    /// Frees all native code.
    pub drop_native: Option<fn(&mut Machine)>,
}

/// One Prolog engine.
#[repr(C)]
pub struct Machine {
    pub heap: Heap,
    /// Just above the current frame.
    pub(crate) frame: *mut Cell,
    /// Just above the newest choice point.
    pub(crate) choice: *mut Cell,
    /// Where to return to. It is stale while the running code has a frame.
    pub(crate) continuation: *const Op,
    /// The inferences left until the next poll.
    pub(crate) fuel: i64,
    /// The highest `frame` or `choice` that leaves the stack its margin.
    pub(crate) stack_room: *mut Cell,
    pub(crate) stack: Block<Cell>,
    /// The newest choice point that has a cleanup handler.
    pub(crate) cleanup: Level,
    /// Where each predicate is entered.
    pub(crate) links: link::Links,
    /// The arguments of the running builtin, dereferenced.
    pub(crate) args: [Cell; MAX_BUILTIN_ARITY],
    pub(crate) registers: Block<Cell>,
    pub(crate) signal: Arc<Signal>,
    pub(crate) native: native::Native,
    /// The error that a builtin raised in native code, or that a `catch/3` is about to look at.
    pub(crate) raised: Option<Error>,
    /// The module that the running builtin was called from.
    pub context: Atom,
    /// The running builtin.
    pub builtin: BuiltinId,
    pub db: Database,
    pub state: State,
    pub settings: Settings,
    pub hooks: Hooks,
    /// Terms that live as long as the engine, such as the cells of global variables.
    pub globals: Vec<Cell>,
    /// Memory held by the layers above, which counts against [`Settings::data_limit`].
    pub extra_bytes: usize,
    /// The calls that led to the latest error, innermost first.
    pub error_trace: Vec<Place>,
    /// Where in its clause the latest error arose, if that was in arithmetic.
    pub error_operation: Option<Operation>,
    /// How many calls the memo has answered.
    pub memo_hits: u64,
    /// Counts the changes to static code and to anything else that may change what a pure goal does.
    pub program_version: u64,
    pub reads: Reads,

    /// The rest of the text that a postponed op was writing, which is all that it writes when it runs again.
    pub unwritten: Option<String>,
    history: past::History,
    builtins: Vec<Builtin>,
    /// For each builtin that the compiler has met, whether no program can override it.
    reserved: Vec<bool>,
    routines: Vec<Routine>,
    /// The fixed code that queries, interruptions and soft cuts return to.
    kernel: control::Kernel,
    /// The code of control constructs given to `call/1`, by shape.
    goal_code: Map<Box<[Cell]>, Rc<Code>>,
    /// Code that nothing will enter again, but that a frame or a choice point may still be in.
    retired: Vec<Rc<Code>>,
    generators: Vec<(Level, builtin::Generator)>,
    /// The `findall/3` results being collected come first, each with the bytes of those before it.
    bags: Vec<(Bag, usize)>,
    open_bags: usize,
    roots: Vec<Cell>,
    /// For each query that is running, the era of the atoms that it may collect.
    running: Vec<u64>,
    meter: poll::Meter,
}

// SAFETY: every pointer and `Rc` in a machine refers to something that the same machine owns, and none
// is handed out beyond a borrow of it, so the whole moves between threads together.
unsafe impl Send for Machine {}

impl Machine {
    /// A machine that knows the control constructs and nothing else.
    pub fn new() -> Box<Machine> {
        let stack = Block::new(stack::FIRST_CELLS);
        let mut routines = Vec::new();
        let mut machine = Box::new(Machine {
            heap: Heap::default(),
            frame: stack.base(),
            choice: stack.base(),
            continuation: std::ptr::null(),
            fuel: 0,
            stack_room: stack.base(),
            stack,
            cleanup: Level::BOTTOM,
            links: link::Links::default(),
            args: [Cell::NIL; MAX_BUILTIN_ARITY],
            registers: Block::new(REGISTERS + 1),
            signal: Arc::default(),
            native: native::Native::default(),
            raised: None,
            context: atom!("user"),
            builtin: BuiltinId(0),
            db: Database::default(),
            state: State::default(),
            settings: Settings {
                jit: true,
                memo: true,
                hot: 600,
                unknown_fails: false,
                data_limit: 2 << 30,
                always_collect: false,
                always_remember: false,
                always_compile: false,
            },
            hooks: Hooks::default(),
            globals: Vec::new(),
            extra_bytes: 0,
            error_trace: Vec::new(),
            error_operation: None,
            memo_hits: 0,
            program_version: 0,
            reads: Reads::default(),

            unwritten: None,
            history: past::History::default(),
            builtins: Vec::new(),
            kernel: control::Kernel::new(&mut routines),
            reserved: Vec::new(),
            routines,
            goal_code: Map::new(),
            retired: Vec::new(),
            generators: Vec::new(),
            bags: Vec::new(),
            open_bags: 0,
            roots: Vec::new(),
            running: Vec::new(),
            meter: poll::Meter::default(),
        });
        machine.start_stack();
        machine.register(control::BUILTINS);
        machine
    }

    /// The module's own entry for this name, made if need be.
    #[inline]
    pub fn predicate(&mut self, module: Atom, functor: Functor) -> PredId {
        self.db.find(module, functor).unwrap_or_else(|| {
            self.heap.atoms.pin(module);
            self.heap.atoms.pin(functor.name());
            self.links.add();
            self.db.insert(module, functor)
        })
    }
}
