//! Raw memory for the stacks.

use std::alloc::{Layout, alloc, dealloc, handle_alloc_error, realloc};
use std::ptr::NonNull;

/// Up to this size, small pages are the safer choice: a virtual machine may have to fetch a huge one from its host.
const SMALL_BYTES: usize = 4 << 20;
const HUGE_PAGE: usize = 2 << 20;
const HEADER_BYTES: usize = 64;

/// An uninitialised array that can be resized, and whose address native code can read.
#[repr(C)]
pub struct Block<T: Copy> {
    base: NonNull<T>,
    capacity: usize,
}

// SAFETY: a block owns its memory alone, like a `Vec`.
unsafe impl<T: Copy + Send> Send for Block<T> {}

impl<T: Copy> Block<T> {
    pub fn new(capacity: usize) -> Block<T> {
        let layout = Self::layout(capacity);
        // SAFETY: `layout` refuses a size of zero.
        let base = NonNull::new(unsafe { alloc(layout) }).unwrap_or_else(|| handle_alloc_error(layout));
        Block { base: base.cast(), capacity }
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
        self.capacity = capacity;
    }

    /// Resizes a block that will be filled, to this capacity or more. A large one gets huge pages, since
    /// filling small ones can take a third of a deep search's time.
    pub fn resize_to_fill(&mut self, capacity: usize) {
        let bytes = capacity * size_of::<T>();
        if bytes <= SMALL_BYTES {
            return self.resize(capacity);
        }
        // Linux aligns a mapping that is a whole number of huge pages, the allocator's header included.
        self.resize(((bytes + HEADER_BYTES).next_multiple_of(HUGE_PAGE) - HEADER_BYTES) / size_of::<T>());
        #[cfg(target_os = "linux")]
        // SAFETY: advice changes no contents, and the pages are those that the block lies on.
        unsafe {
            let before = self.base().addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            let bytes = before + self.capacity * size_of::<T>();
            libc::madvise(self.base().wrapping_byte_sub(before).cast(), bytes, libc::MADV_HUGEPAGE);
        }
    }
}

/// Takes over the memory of a vector that is not empty, and keeps its items.
impl<T: Copy> From<Vec<T>> for Block<T> {
    fn from(items: Vec<T>) -> Block<T> {
        assert!(size_of_val(&*items) > 0, "an empty vector has no memory");
        let (base, _, capacity) = items.into_parts();
        Block { base, capacity }
    }
}

impl<T: Copy> Drop for Block<T> {
    fn drop(&mut self) {
        // SAFETY: the memory was allocated with the layout of the current capacity.
        unsafe { dealloc(self.base().cast(), Self::layout(self.capacity)) }
    }
}
