//! Hints to the memory system. They are the crate's only `unsafe`: stable Rust has no safe form of
//! either, and without them the misses of a large table are paid in full, one after another.
#![allow(unsafe_code)]

/// Starts loading `items[at]`, which need not exist.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], at: usize) {
    let _address = items.as_ptr().wrapping_add(at);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch never faults, whatever the address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch(_address.cast(), _MM_HINT_T0);
    }
}

/// Asks for huge pages under memory that is yet to be touched, so that finding an address in it
/// is not a second miss.
pub(crate) fn prefer_huge_pages<T>(_items: &mut [T]) {
    #[cfg(target_os = "linux")]
    {
        const PAGE: usize = 2 << 20;
        let start = _items.as_mut_ptr().cast::<u8>();
        let skipped = start.align_offset(PAGE);
        let length = size_of_val(_items).saturating_sub(skipped) / PAGE * PAGE;
        if length > 0 {
            use rustix::mm::{Advice, madvise};
            // SAFETY: the range lies inside `_items`, and this advice changes no contents.
            let _ = unsafe { madvise(start.add(skipped).cast(), length, Advice::LinuxHugepage) };
        }
    }
}
