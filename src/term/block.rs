//! Raw memory for the stacks.

use std::alloc::{Layout, alloc, dealloc, handle_alloc_error, realloc};
use std::ptr::NonNull;

/// How far ahead memory is mapped: about what a program fills between two polls, at its fastest.
const MAPPED_AHEAD: usize = 512 << 10;
/// The least that is worth a call to the system, and a multiple of any size of page.
const MAPPED_STEP: usize = 64 << 10;

/// An uninitialised array that can be resized, and whose address native code can read.
#[repr(C)]
pub struct Block<T: Copy> {
    base: NonNull<T>,
    capacity: usize,
    /// The bytes that [`Block::map_ahead`] has dealt with.
    mapped: usize,
}

// SAFETY: a block owns its memory alone, like a `Vec`.
unsafe impl<T: Copy + Send> Send for Block<T> {}

impl<T: Copy> Block<T> {
    pub fn new(capacity: usize) -> Block<T> {
        let layout = Self::layout(capacity);
        // SAFETY: `layout` refuses a size of zero.
        let base = NonNull::new(unsafe { alloc(layout) }).unwrap_or_else(|| handle_alloc_error(layout));
        Block { base: base.cast(), capacity, mapped: 0 }
    }

    fn layout(capacity: usize) -> Layout {
        Layout::array::<T>(capacity).ok().filter(|layout| layout.size() > 0).expect("a stack of a sane size")
    }

    #[inline(always)]
    pub fn base(&self) -> *mut T {
        self.base.as_ptr()
    }

    #[inline(always)]
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Changes the capacity, keeping the contents that fit. The block may move.
    pub fn resize(&mut self, capacity: usize) {
        let layout = Self::layout(capacity);
        // SAFETY: the memory was allocated with the layout of the current capacity.
        let moved = unsafe { realloc(self.base().cast(), Self::layout(self.capacity), layout.size()) };
        self.base = NonNull::new(moved).unwrap_or_else(|| handle_alloc_error(layout)).cast();
        (self.capacity, self.mapped) = (capacity, self.mapped.min(layout.size()));
    }

    /// Has the system map the bytes that come after those in use, short of `end`. That costs a third less
    /// than a fault for each page, and faults can take a third of a deep search's time.
    ///
    /// Huge pages cost less still, but in a virtual machine that gives free memory back they cost more.
    pub fn map_ahead(&mut self, used: usize, end: usize) {
        let start = self.mapped.max(used);
        let end = (used + used.min(MAPPED_AHEAD)).min(end).min(self.capacity * size_of::<T>());
        if end < start + 2 * MAPPED_STEP {
            return;
        }
        let first =
            self.base().wrapping_byte_add(start).map_addr(|address| address.next_multiple_of(MAPPED_STEP));
        let skipped = first.addr() - self.base().addr();
        let bytes = (end - skipped) / MAPPED_STEP * MAPPED_STEP;
        self.mapped = skipped + bytes;
        #[cfg(target_os = "linux")]
        // SAFETY: the pages lie within the block, and this changes none of their contents.
        unsafe {
            libc::madvise(first.cast(), bytes, libc::MADV_POPULATE_WRITE);
        }
    }
}

/// Takes over the memory of a vector that is not empty, and keeps its items.
impl<T: Copy> From<Vec<T>> for Block<T> {
    fn from(items: Vec<T>) -> Block<T> {
        assert!(size_of_val(&*items) > 0, "an empty vector has no memory");
        let (base, _, capacity) = items.into_parts();
        Block { base, capacity, mapped: 0 }
    }
}

impl<T: Copy> Drop for Block<T> {
    fn drop(&mut self) {
        // SAFETY: the memory was allocated with the layout of the current capacity.
        unsafe { dealloc(self.base().cast(), Self::layout(self.capacity)) }
    }
}
