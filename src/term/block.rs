//! Raw memory for the stacks.

use std::alloc::Allocator;
use std::mem::MaybeUninit;

use super::Pages;

/// An uninitialised array that can be resized, and whose address native code can read.
#[repr(C)]
pub struct Block<T: Copy, A: Allocator = Pages> {
    base: *mut T,
    /// Its length is the block's capacity.
    memory: Vec<MaybeUninit<T>, A>,
}

// SAFETY: `base` points into the vector, which the block owns alone.
unsafe impl<T: Copy + Send, A: Allocator + Send> Send for Block<T, A> {}

impl<T: Copy, A: Allocator + Default> Block<T, A> {
    pub fn new(capacity: usize) -> Self {
        let mut block = Block { base: std::ptr::null_mut(), memory: Vec::new_in(A::default()) };
        block.resize(capacity);
        block
    }

    #[inline(always)]
    pub fn base(&self) -> *mut T {
        self.base
    }

    #[inline(always)]
    pub fn capacity(&self) -> usize {
        self.memory.len()
    }

    /// Changes the capacity, keeping the contents that fit. The block may move.
    pub fn resize(&mut self, capacity: usize) {
        self.memory.reserve_exact(capacity.saturating_sub(self.capacity()));
        // SAFETY: there is room, and the items need no value.
        unsafe { self.memory.set_len(capacity) };
        self.memory.shrink_to_fit();
        self.base = self.memory.as_mut_ptr().cast();
    }
}

/// Takes over the memory of a vector, and keeps its items.
impl<T: Copy, A: Allocator> From<Vec<T, A>> for Block<T, A> {
    fn from(items: Vec<T, A>) -> Self {
        let (base, _, capacity, allocator) = items.into_parts_with_allocator();
        // SAFETY: `MaybeUninit<T>` has the layout of `T`, and needs no value.
        let memory = unsafe { Vec::from_parts_in(base.cast(), capacity, capacity, allocator) };
        Block { base: base.as_ptr(), memory }
    }
}
