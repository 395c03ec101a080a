//! Machine code in executable memory, all freed at once.

use cranelift_codegen::Context;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::Function;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

const PAGE_BYTES: usize = 4096;

pub struct Executable {
    module: Option<JITModule>,
    context: Context,
    /// The size of the latest function, with its padding.
    bytes: usize,
}

impl Executable {
    pub fn new(isa: OwnedTargetIsa) -> Executable {
        let module = JITModule::new(JITBuilder::with_isa(isa, default_libcall_names()));
        Executable { module: Some(module), context: Context::new(), bytes: 0 }
    }

    /// Compiles a draft and gives its address, unless this system refuses to run it.
    pub fn define(&mut self, draft: Function) -> Option<usize> {
        let module = self.module.as_mut()?;
        let id = module.declare_anonymous_function(&draft.signature).ok()?;
        self.context.clear();
        self.context.func = draft;
        let code = self.context.compile(module.isa(), &mut ControlPlane::default());
        debug_assert!(code.is_ok(), "{:?}", code.as_ref().err());
        // Each function gets pages of its own. Were all at the start of theirs, they would fight over
        // the same few sets of the instruction cache.
        let padding = self.bytes.next_multiple_of(64) % PAGE_BYTES;
        let padded = [&vec![0; padding], code.ok()?.code_buffer()].concat();
        module.define_function_bytes(id, 64, &padded, &[]).ok()?;
        module.finalize_definitions().ok()?;
        self.bytes = padded.len();
        Some(module.get_finalized_function(id).expose_provenance() + padding)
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
