//! Huge pages for the few arrays that grow by megabytes.
//!
//! Touching fresh memory four kilobytes at a time can take a third of a deep search's time.

#[cfg(not(target_os = "linux"))]
pub use std::alloc::Global as Pages;
use std::ops::{Deref, DerefMut};

#[cfg(target_os = "linux")]
pub use linux::Pages;

pub const HUGE_PAGE: usize = 2 << 20;

/// The next size of a growing array. It hurries through those that take small pages and a copy each.
pub fn next_size(bytes: usize) -> usize {
    bytes * if bytes < HUGE_PAGE / 2 { 4 } else { 2 }
}

/// A vector that may grow by megabytes.
pub struct LargeVec<T>(pub Vec<T, Pages>);

impl<T> Default for LargeVec<T> {
    fn default() -> Self {
        LargeVec(Vec::new_in(Pages))
    }
}

impl<T> Deref for LargeVec<T> {
    type Target = Vec<T, Pages>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T> DerefMut for LargeVec<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::alloc::{AllocError, Allocator, Global, Layout};
    use std::ptr::{NonNull, null_mut};

    use super::HUGE_PAGE;

    /// Gives a large array a mapping of its own, and leaves the others to the global allocator.
    #[derive(Clone, Copy, Default)]
    pub struct Pages;

    type Allocation = Result<NonNull<[u8]>, AllocError>;

    /// The length of the array's mapping, if it has one. Linux aligns a mapping that is all huge pages.
    fn mapping(layout: Layout) -> Option<usize> {
        (layout.size() > HUGE_PAGE / 2 && layout.align() <= 4096)
            .then(|| layout.size().next_multiple_of(HUGE_PAGE))
    }

    fn mapped(start: *mut libc::c_void, layout: Layout) -> Allocation {
        let start = NonNull::new(start).filter(|_| start != libc::MAP_FAILED).ok_or(AllocError)?;
        Ok(NonNull::slice_from_raw_parts(start.cast(), layout.size()))
    }

    impl Pages {
        /// # Safety
        /// The array must come from this allocator, with the layout `old`.
        unsafe fn resize(self, start: NonNull<u8>, old: Layout, new: Layout) -> Allocation {
            // SAFETY: the layout tells where the array came from, and a new one cannot overlap it.
            unsafe {
                match (mapping(old), mapping(new)) {
                    (None, None) if new.size() < old.size() => Global.shrink(start, old, new),
                    (None, None) => Global.grow(start, old, new),
                    (Some(before), Some(after)) => {
                        mapped(libc::mremap(start.as_ptr().cast(), before, after, libc::MREMAP_MAYMOVE), new)
                    }
                    _ => self.allocate(new).inspect(|moved| {
                        moved.cast().copy_from_nonoverlapping(start, old.size().min(new.size()));
                        self.deallocate(start, old);
                    }),
                }
            }
        }
    }

    // SAFETY: it has no state, and reports the size asked for, so an array's layout always tells its origin.
    unsafe impl Allocator for Pages {
        fn allocate(&self, layout: Layout) -> Allocation {
            let Some(length) = mapping(layout) else { return Global.allocate(layout) };
            let (access, kind) =
                (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
            // SAFETY: the mapping is new. Where the advice is refused, it has small pages.
            unsafe {
                let start = libc::mmap(null_mut(), length, access, kind, -1, 0);
                mapped(start, layout).inspect(|_| _ = libc::madvise(start, length, libc::MADV_HUGEPAGE))
            }
        }

        unsafe fn deallocate(&self, start: NonNull<u8>, layout: Layout) {
            // SAFETY: the layout tells where the array came from.
            unsafe {
                match mapping(layout) {
                    Some(length) => _ = libc::munmap(start.as_ptr().cast(), length),
                    None => Global.deallocate(start, layout),
                }
            }
        }

        unsafe fn grow(&self, start: NonNull<u8>, old: Layout, new: Layout) -> Allocation {
            // SAFETY: the caller's promise is the same.
            unsafe { self.resize(start, old, new) }
        }

        unsafe fn shrink(&self, start: NonNull<u8>, old: Layout, new: Layout) -> Allocation {
            // SAFETY: the caller's promise is the same.
            unsafe { self.resize(start, old, new) }
        }
    }
}
