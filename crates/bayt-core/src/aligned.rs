//! Buffers that start on a cache line.

use std::ops::{Deref, DerefMut};

use crate::hints::prefer_huge_pages;

const LINE_BYTES: usize = 64;

/// A buffer of fixed length. Table rows that would each straddle two cache lines in a `Vec`, and
/// cost two misses, lie in one here.
#[derive(Default)]
pub(crate) struct Aligned<T> {
    items: Vec<T>,
    start: usize,
}

impl<T: Copy + Default> Aligned<T> {
    pub fn zeroed(length: usize) -> Self {
        let slack = LINE_BYTES / size_of::<T>();
        let mut items = vec![T::default(); length + slack];
        prefer_huge_pages(&mut items);
        let start = items.as_ptr().align_offset(LINE_BYTES).min(slack);
        items.truncate(start + length);
        Self { items, start }
    }
}

impl<T> Deref for Aligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[self.start..]
    }
}

impl<T> DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[self.start..]
    }
}

impl<T> AsRef<[T]> for Aligned<T> {
    fn as_ref(&self) -> &[T] {
        self
    }
}
