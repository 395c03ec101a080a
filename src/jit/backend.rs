//! The native code that exists, or is on its way. It is all freed at once.

use std::collections::VecDeque;
use std::rc::Rc;

use cranelift_codegen::ir::Function;
use cranelift_codegen::settings::{self, Configurable};

use super::asm::Target;
use super::compiler::{Compiler, HAS_SPARE_CORE};
use super::{budget, exits, region};
use crate::compile::{Code, Kind, Op, Site};
use crate::machine::{Machine, NativeEntry, code_of};
use crate::term::Map;

/// Past this many functions all are dropped, so a program that keeps making code stays in bounded memory.
const MAX_FUNCTIONS: usize = 8192;
/// A site that finds this many drafts waiting must become hot again, so the hottest are served first.
const MAX_WAITING: usize = 6;
/// A program with more hot sites than this gains more from small regions, which come sooner, than from inlining.
const FEW_REGIONS: usize = 24;

/// What a region was made from.
struct Compiled {
    /// The code of its site, then the code that it inlined.
    sources: Vec<Rc<Code>>,
    site: u32,
    /// How much the interpreter had seen of those.
    profile: usize,
    /// How many regions its site had before.
    times: u32,
    cost: u64,
}

impl Compiled {
    fn op(&self) -> &Op {
        &self.sources[0].ops[self.site as usize]
    }

    fn site(&self) -> &Site {
        self.op().as_site().expect("regions start at sites")
    }

    /// Sets how many misses it takes to look at it again.
    fn renew_patience(&self, m: &Machine) {
        self.site().patience.set(budget::misses(m, self.cost).saturating_mul(1 << self.times.min(12)));
    }
}

enum Draft {
    Trampoline,
    Region(Compiled),
}

pub struct Backend {
    target: Target,
    compiler: Compiler,
    /// What the compiler is working on, oldest first.
    waiting: VecDeque<Draft>,
    regions: Map<*const Op, Compiled>,
    /// Regions that were replaced, which keep their sources since they may still be running.
    outdated: Vec<Compiled>,
    /// The cost of each region that was found to be too large for now.
    postponed: Map<*const Op, u64>,
}

impl Backend {
    pub fn new(m: &Machine) -> Option<Backend> {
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
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok();
        let isa = isa.filter(|isa| isa.pointer_bytes() == 8)?;
        let target = Target { calls_rust: isa.default_call_conv() };
        let mut compiler = Compiler::new(&isa, *HAS_SPARE_CORE && !m.settings.always_compile);
        let mut trampoline = Function::new();
        exits::trampoline(&mut trampoline, target);
        compiler.submit(trampoline);
        Some(Backend {
            target,
            compiler,
            waiting: [Draft::Trampoline].into(),
            regions: Map::new(),
            outdated: Vec::new(),
            postponed: Map::new(),
        })
    }

    /// Orders new code for the site, if that costs no more than the allowance.
    pub fn order(&mut self, m: &Machine, op: &Op, allowance: u64) {
        let place = std::ptr::from_ref(op);
        let is_own = |draft: &Draft| matches!(draft, Draft::Region(region) if std::ptr::eq(region.op(), op));
        if self.waiting.len() >= MAX_WAITING
            || self.waiting.iter().any(is_own)
            || self.postponed.get(&place).is_some_and(|&cost| cost > allowance)
        {
            return;
        }
        let earlier = self.regions.get(&place);
        if let Some(current) = earlier.filter(|region| region.profile == profile(&region.sources)) {
            current.renew_patience(m);
            return;
        }
        let (mut draft, mut sources) = (Function::new(), vec![code_of(op)]);
        region::build(&mut draft, self.target, m, op, self.regions.len() < FEW_REGIONS, &mut sources);
        let cost = budget::cost(draft.dfg.num_insts());
        if cost > allowance {
            self.postponed.insert(place, cost);
            return;
        }
        let times = earlier.map_or(0, |region| region.times + 1);
        self.waiting.push_back(Draft::Region(Compiled {
            profile: profile(&sources),
            sources,
            site: op.index,
            times,
            cost,
        }));
        self.compiler.submit(draft);
    }

    /// Puts to use the code that is ready. Fails if this system refuses to run it.
    pub fn receive(&mut self, m: &mut Machine) -> Option<()> {
        while let Some(address) = self.compiler.take() {
            let draft = self.waiting.pop_front().expect("a draft for each piece of code");
            let address = address?;
            match draft {
                Draft::Trampoline => {
                    let entry = std::ptr::with_exposed_provenance::<u8>(address);
                    // SAFETY: the trampoline is built with this signature, in the platform's own convention.
                    m.native.entry = Some(unsafe { std::mem::transmute::<*const u8, NativeEntry>(entry) });
                }
                Draft::Region(region) => {
                    region.site().native.set(address);
                    region.site().heat.set(u32::MAX);
                    region.renew_patience(m);
                    let replaced = self.regions.insert(region.op(), region);
                    self.outdated.extend(replaced);
                }
            }
            m.native.is_stale |= self.regions.len() + self.outdated.len() > MAX_FUNCTIONS;
        }
        Some(())
    }

    /// Gives every site back to the interpreter.
    pub fn withdraw(&self) {
        for site in self.regions.values().map(Compiled::site) {
            site.native.set(0);
            site.heat.set(0);
            site.patience.set(0);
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
