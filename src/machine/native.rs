//! The machine's side of native code: entering it, and the fields and functions that it uses.

use super::{Address, Machine};
use crate::compile::{Op, Site};
use crate::term::Result;

#[cfg(feature = "jit")]
mod helpers;
#[cfg(feature = "jit")]
pub(crate) use helpers::*;

/// Runs the native code at an address, and gives the op where the interpreter takes over.
pub type NativeEntry = unsafe extern "C" fn(*mut Machine, usize) -> *const Op;

#[repr(C)]
pub(crate) struct Native {
    /// The site of the region that just met something that it has no code for, or null.
    missed: *const Op,
    pub entry: Option<NativeEntry>,
    /// Whether native code relies on something that has changed.
    pub is_stale: bool,
    /// While this is set, everything is interpreted.
    pub is_paused: bool,
    /// The [`Machine::features_in_use`] that native code is ready for.
    features: [bool; 2],
    /// How many runs of native code are waiting for Rust to return.
    pub depth: usize,
    /// How often all native code was dropped.
    drops: u64,
}

impl Default for Native {
    fn default() -> Native {
        Native {
            missed: std::ptr::null(),
            entry: None,
            is_stale: false,
            is_paused: false,
            features: [false; 2],
            depth: 0,
            drops: 0,
        }
    }
}

impl Machine {
    /// Frees all native code, once none of it is running.
    pub fn drop_native_code(&mut self) {
        self.native.is_stale = false;
        self.native.features = self.features_in_use();
        self.native.drops += 1;
        if let Some(drop_native) = self.hooks.drop_native {
            drop_native(self);
        }
    }

    /// What makes native code slower, and so is left out until a program needs it.
    #[inline(always)]
    fn features_in_use(&self) -> [bool; 2] {
        [self.heap.has_attributes(), self.heap.atoms.has_named_setarg()]
    }

    #[inline(always)]
    fn native_is_stale(&self) -> bool {
        self.native.is_stale | (self.native.features != self.features_in_use())
    }

    #[inline(always)]
    fn may_run_natively(&self) -> bool {
        self.settings.jit && !self.native.is_paused && !self.is_in_past()
    }

    fn compile_site(&mut self, op: &Op, site: &Site) {
        if let Some(compile) = self.hooks.compile_native.filter(|_| !self.kernel.contains(op)) {
            compile(self, op, site);
        }
    }

    /// Passes a site that has native code or has just become hot, and gives where the interpreter goes on.
    #[inline(always)]
    pub(super) fn pass_hot_site(&mut self, op: &Op, site: &Site) -> Result<Address> {
        if self.native_is_stale() {
            self.drop_native_code();
        }
        if site.native.get() == 0 {
            site.heat.set(0);
            if self.may_run_natively() {
                self.compile_site(op, site);
            }
        }
        let is_ready = site.native.get() != 0 && self.may_run_natively() && !self.is_poll_due();
        let Some(enter) = self.native.entry.filter(|_| is_ready) else { return self.interpret_site(op) };
        self.native.depth += 1;
        // SAFETY: the site's code was compiled for this machine, and nothing that it relies on has changed.
        let exit = Address(unsafe { enter(self, site.native.get()) });
        self.native.depth -= 1;
        self.restore_boundary();
        if let Some(error) = self.raised.take() {
            return self.throw(error, exit.op().has_frame, exit.op());
        }
        if !self.native.missed.is_null() {
            self.count_miss();
        }
        match exit.op().as_site() {
            // Native code leaves at a site that has some only when that cannot go on.
            Some(site) if site.native.get() != 0 => self.interpret_site(exit.op()),
            _ => Ok(exit),
        }
    }

    fn count_miss(&mut self) {
        let op = Address(std::mem::replace(&mut self.native.missed, std::ptr::null())).op();
        let Some(site) = op.as_site() else { return };
        site.patience.set(site.patience.get().saturating_sub(1));
        if site.patience.get() == 0 && !self.native_is_stale() {
            self.compile_site(op, site);
        }
    }
}
