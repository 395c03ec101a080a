//! Machine code in executable memory, all freed at once.

use cranelift_codegen::Context;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::Function;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

const PAGE_BYTES: usize = 4096;
const ALIGNMENT: usize = 64;

pub struct Executable {
    module: Option<JITModule>,
    context: Context,
    /// The size of the latest batch, with its padding.
    bytes: usize,
}

impl Executable {
    pub fn new(isa: OwnedTargetIsa) -> Executable {
        let module = JITModule::new(JITBuilder::with_isa(isa, default_libcall_names()));
        Executable { module: Some(module), context: Context::new(), bytes: 0 }
    }

    /// Compiles drafts and gives their addresses, unless this system refuses to run them.
    pub fn define(&mut self, drafts: impl Iterator<Item = Function>) -> Option<Vec<usize>> {
        let module = self.module.as_mut()?;
        // Each batch gets pages of its own. Were all at the start of theirs, they would fight over
        // the same few sets of the instruction cache.
        let (mut bytes, mut offsets) = (vec![0; self.bytes % PAGE_BYTES], Vec::new());
        for draft in drafts {
            self.context.clear();
            self.context.func = draft;
            let code = self.context.compile(module.isa(), &mut ControlPlane::default());
            debug_assert!(code.is_ok(), "{:?}", code.as_ref().err());
            offsets.push(bytes.len());
            bytes.extend_from_slice(code.ok()?.code_buffer());
            bytes.resize(bytes.len().next_multiple_of(ALIGNMENT), 0);
        }
        let id = module.declare_anonymous_function(&self.context.func.signature).ok()?;
        module.define_function_bytes(id, ALIGNMENT as u64, &bytes, &[]).ok()?;
        module.finalize_definitions().ok()?;
        self.bytes = bytes.len();
        let start = module.get_finalized_function(id).expose_provenance();
        Some(offsets.into_iter().map(|offset| start + offset).collect())
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        if let Some(module) = self.module.take().filter(|_| !std::thread::panicking()) {
            // SAFETY: short of a panic, it outlives its backend, which is dropped only when no site names
            // its code and none of it is running.
            unsafe { module.free_memory() };
        }
    }
}
