//! A hint to the cache. This is the crate's only `unsafe`: stable Rust has no safe prefetch, and
//! without one the misses of a large table are paid one after another.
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
