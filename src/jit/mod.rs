//! Native code for hot sites, through Cranelift.
//!
//! A *region* is one function. It starts at a site and follows the ops that the interpreter has run,
//! into small callees, until a call, a return or a failure leads somewhere that it does not know. There it
//! jumps to the code of that site. Whatever the interpreter never saw is a *miss*, which hands the machine
//! back to it; a region that misses often is compiled again with what was seen since.

mod asm;
mod backend;
mod budget;
mod builtins;
mod calls;
mod classify;
mod closures;
mod compiler;
mod executable;
mod exits;
mod numbers;
mod path;
mod region;
mod select;
mod stack;
mod terms;

use crate::compile::{Op, Site};
use crate::machine::Machine;
use backend::Backend;

/// How many misses a region waits for when it cannot be compiled again yet.
const RETRY_AFTER: u32 = 256;

/// Lets the machine compile its hot sites.
pub fn install(m: &mut Machine) {
    m.hooks.compile_native = Some(compile);
    m.hooks.drop_native = Some(drop_all);
    m.hooks.poll.push(|m| {
        with_jit(m, Jit::receive);
        Ok(())
    });
}

#[derive(Default)]
struct Jit {
    backend: Option<Box<Backend>>,
    /// Dropped while some of their code was waiting for a call into Rust to return.
    dropped: Vec<Backend>,
    /// Whether this system has refused to run generated code.
    is_refused: bool,
}

// SAFETY: it lives in a machine and shares code with that machine alone, so they move together.
unsafe impl Send for Jit {}

impl Jit {
    fn receive(&mut self, m: &mut Machine) {
        self.is_refused |= self.backend.as_mut().is_some_and(|backend| backend.receive(m).is_none());
    }
}

fn with_jit(m: &mut Machine, work: impl FnOnce(&mut Jit, &mut Machine)) {
    let mut jit = std::mem::take(m.state.get::<Jit>());
    work(&mut jit, m);
    *m.state.get() = jit;
}

fn compile(m: &mut Machine, op: &Op, site: &Site) {
    with_jit(m, |jit, m| {
        let is_new = site.native.get() == 0;
        site.patience.set(if is_new { site.patience.get().saturating_add(1) } else { RETRY_AFTER });
        let allowance = if is_new { budget::allowance(m, site.patience.get()) } else { u64::MAX };
        if !jit.is_refused && allowance > 0 {
            match jit.backend.take().or_else(|| Backend::new(m).map(Box::new)) {
                Some(backend) => jit.backend.insert(backend).order(m, op, allowance),
                None => jit.is_refused = true,
            }
        }
        jit.receive(m);
    });
}

fn drop_all(m: &mut Machine) {
    m.native.entry = None;
    let is_running = m.native.depth > 0;
    let jit = m.state.get::<Jit>();
    if let Some(backend) = jit.backend.take() {
        backend.withdraw();
        jit.dropped.push(*backend);
    }
    if !is_running {
        jit.dropped.clear();
    }
}
