//! Native code for hot sites, through Cranelift.
//!
//! A *region* is one function. It starts at a site and follows the ops that the interpreter has run,
//! into small callees, until a call, a return or a failure leads somewhere that it does not know. There it
//! jumps to the code of that site. Whatever the interpreter never saw is a *miss*, which hands the machine
//! back to it; a region that misses often is compiled again with what was seen since.

mod asm;
mod budget;
mod calls;
mod classify;
mod closures;
mod exits;
mod numbers;
mod path;
mod region;
mod select;
mod stack;
mod terms;

use std::rc::Rc;

use cranelift_codegen::Context;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::{Function, UserFuncName};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use crate::compile::{Code, Kind, Op, Site};
use crate::machine::{Machine, NativeEntry, code_of};
use crate::term::Map;
use budget::Budget;

/// Past this many functions all are dropped, so a program that keeps making code stays in bounded memory.
const MAX_FUNCTIONS: usize = 8192;
/// How many misses a region waits for when the budget cannot pay to compile it again.
const RETRY_AFTER: u32 = 256;
const PAGE_BYTES: usize = 4096;

/// Lets the machine compile its hot sites.
pub fn install(m: &mut Machine) {
    m.hooks.compile_native = Some(compile);
    m.hooks.drop_native = Some(drop_all);
}

#[derive(Default)]
struct Jit {
    backend: Option<Backend>,
    /// Dropped while some of their code was waiting for a call into Rust to return.
    dropped: Vec<Backend>,
    budget: Budget,
    /// Whether this system has refused to run generated code.
    is_refused: bool,
}

// SAFETY: it lives in a machine and shares code with that machine alone, so they move together.
unsafe impl Send for Jit {}

/// What a region was made from.
struct Compiled {
    /// The code of its site, then the code that it inlined.
    sources: Vec<Rc<Code>>,
    site: u32,
    /// How much the interpreter had seen of those.
    profile: usize,
    times: u32,
}

struct Backend {
    module: Option<JITModule>,
    context: Context,
    regions: Map<*const Op, Compiled>,
    /// The code that replaced functions refer to, since they may still be running.
    outdated: Vec<Rc<Code>>,
    /// The cost of each region that was found to be too large for now.
    postponed: Map<*const Op, u64>,
    functions: usize,
    /// The size of the latest function, with its padding.
    bytes: usize,
}

impl Backend {
    fn new() -> Option<Backend> {
        let mut flags = settings::builder();
        let checks = if cfg!(debug_assertions) { "true" } else { "false" };
        // Regions are specialised as they are built, so the optimiser would cost more than it finds.
        for (flag, value) in [
            ("opt_level", "none"),
            ("enable_verifier", checks),
            ("preserve_frame_pointers", "true"),
            ("unwind_info", "false"),
        ] {
            flags.set(flag, value).ok()?;
        }
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        let is_64_bit = isa.pointer_bytes() == 8;
        is_64_bit.then(|| Backend {
            module: Some(JITModule::new(JITBuilder::with_isa(isa, default_libcall_names()))),
            context: Context::new(),
            regions: Map::new(),
            outdated: Vec::new(),
            postponed: Map::new(),
            functions: 0,
            bytes: 0,
        })
    }

    /// Has `fill` write the next function, and gives what compiling it would cost.
    fn draft(&mut self, fill: impl FnOnce(&mut Function, asm::Target)) -> Option<u64> {
        let calls_rust = self.module.as_ref()?.isa().default_call_conv();
        self.context.clear();
        self.context.func.name = UserFuncName::default();
        fill(&mut self.context.func, asm::Target { calls_rust });
        Some(budget::cost(self.context.func.dfg.num_insts()))
    }

    /// Compiles the draft, and gives its address.
    fn define(&mut self) -> Option<usize> {
        let module = self.module.as_mut()?;
        let id = module.declare_anonymous_function(&self.context.func.signature).ok()?;
        let code = self.context.compile(module.isa(), &mut ControlPlane::default());
        debug_assert!(code.is_ok(), "{:?}", code.as_ref().err());
        let code = code.ok()?.code_buffer();
        // Each function gets pages of its own. Were all at the start of theirs, they would fight over
        // the same few sets of the instruction cache.
        let padding = self.bytes.next_multiple_of(64) % PAGE_BYTES;
        let padded = [&vec![0; padding], code].concat();
        module.define_function_bytes(id, 64, &padded, &[]).ok()?;
        module.finalize_definitions().ok()?;
        self.functions += 1;
        self.bytes = padded.len();
        Some(module.get_finalized_function(id).expose_provenance() + padding)
    }

    /// Gives the site new code, if that costs no more than the allowance, and tells what it has cost.
    fn compile(&mut self, m: &mut Machine, op: &Op, site: &Site, allowance: u64) -> Option<u64> {
        let earlier = self.regions.get(&std::ptr::from_ref(op));
        let times = earlier.map_or(0, |region| region.times + 1);
        let patience = (m.settings.hot / 4).max(1) << times.min(12);
        if earlier.is_some_and(|region| region.profile == profile(&region.sources)) {
            site.patience.set(patience);
            return Some(0);
        }
        if self.postponed.get(&std::ptr::from_ref(op)).is_some_and(|&cost| cost > allowance) {
            return Some(0);
        }
        let mut sources = vec![code_of(op)];
        let mut cost = self.draft(|function, target| region::build(function, target, m, op, &mut sources))?;
        if cost > allowance {
            self.postponed.insert(op, cost);
            return Some(0);
        }
        site.native.set(self.define()?);
        site.heat.set(u32::MAX);
        site.patience.set(patience);
        let region = Compiled { profile: profile(&sources), sources, site: op.index, times };
        self.outdated.extend(self.regions.insert(op, region).into_iter().flat_map(|old| old.sources));
        if m.native.entry.is_none() {
            cost += self.draft(exits::trampoline)?;
            let entry = std::ptr::with_exposed_provenance::<u8>(self.define()?);
            // SAFETY: the trampoline is built with this signature, in the platform's own convention.
            m.native.entry = Some(unsafe { std::mem::transmute::<*const u8, NativeEntry>(entry) });
        }
        Some(cost)
    }
}

impl Drop for Backend {
    fn drop(&mut self) {
        if let Some(module) = self.module.take() {
            // SAFETY: a backend is dropped only when no site names its code, and none of it is running.
            unsafe { module.free_memory() };
        }
    }
}

/// A number that grows whenever the interpreter sees this code do something new.
fn profile(sources: &[Rc<Code>]) -> usize {
    let ops = sources.iter().flat_map(|code| &code.ops);
    let closures = |op: &Op| match &op.kind {
        Kind::Call(_, Some(closures)) | Kind::Execute(_, Some(closures)) => closures.profile(),
        _ => 0,
    };
    let flags = |op: &Op| usize::from(op.reached.get()) + usize::from(op.has_followed.get());
    ops.map(|op| flags(op) + op.seen.get().count_ones() as usize + closures(op)).sum()
}

fn compile(m: &mut Machine, op: &Op, site: &Site) {
    let mut jit = std::mem::take(m.state.get::<Jit>());
    let rounds = if site.native.get() == 0 { site.patience.get() + 1 } else { u32::MAX };
    let allowance = jit.budget.allowance(m, rounds);
    site.patience.set(rounds.min(RETRY_AFTER));
    if !jit.is_refused && allowance > 0 {
        jit.backend = jit.backend.or_else(Backend::new);
        match jit.backend.as_mut().and_then(|backend| backend.compile(m, op, site, allowance)) {
            Some(cost) => jit.budget.charge(cost),
            None => jit.is_refused = true,
        }
        m.native.is_stale |= jit.backend.as_ref().is_some_and(|backend| backend.functions > MAX_FUNCTIONS);
    }
    *m.state.get() = jit;
}

fn drop_all(m: &mut Machine) {
    m.native.entry = None;
    let is_running = m.native.depth > 0;
    let jit = m.state.get::<Jit>();
    for region in jit.backend.iter().flat_map(|backend| backend.regions.values()) {
        let site = region.sources[0].ops[region.site as usize].as_site().expect("regions start at sites");
        site.native.set(0);
        site.heat.set(0);
        site.patience.set(0);
    }
    jit.dropped.extend(jit.backend.take());
    if !is_running {
        jit.dropped.clear();
    }
}
