//! A list for the bulk of a search's memory.

use std::ops::{Deref, DerefMut};

use super::memory::advise_huge_pages;

/// From this size on, an arena grows by a quarter.
const LARGE_BYTES: usize = 2 << 20;
/// The fewest items that an arena grows by.
const MIN_GROWTH: usize = 8;
/// An arena of small items starts at this size, which is enough for a search of a few steps.
const FIRST_BYTES: usize = 768;

/// A `Vec` that grows by a quarter once it is large. Doubling would leave up to half of a memory
/// limit unused, and the system moves a large block without copying it.
#[derive(Clone, Debug)]
pub(crate) struct Arena<T> {
    items: Vec<T>,
}

impl<T> Arena<T> {
    #[inline(always)]
    pub(crate) fn push(&mut self, item: T) {
        if self.items.len() == self.items.capacity() {
            self.grow();
        }
        self.items.push(item);
    }

    #[cold]
    fn grow(&mut self) {
        self.items.reserve_exact(Self::growth_at(self.items.len()));
        advise_huge_pages(&self.items);
    }

    /// Returns how many items a full arena of this capacity makes room for.
    fn growth_at(capacity: usize) -> usize {
        let is_large = capacity.saturating_mul(size_of::<T>()) >= LARGE_BYTES;
        let growth = if is_large { capacity / 4 } else { capacity };
        growth.max(MIN_GROWTH).max(FIRST_BYTES / size_of::<T>().max(1))
    }

    pub(crate) fn remove_first(&mut self, count: usize) {
        self.items.drain(..count);
    }

    pub(crate) fn clear(&mut self) {
        self.items.clear();
    }

    /// Returns the bytes that it would hold with `extra` more items.
    pub(crate) fn bytes(&self, extra: usize) -> usize {
        let needed = self.items.len().saturating_add(extra);
        let mut capacity = self.items.capacity();
        while capacity < needed {
            capacity = capacity.saturating_add(Self::growth_at(capacity));
        }
        capacity.saturating_mul(size_of::<T>())
    }
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self { items: Vec::new() }
    }
}

impl<T> Deref for Arena<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for Arena<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}
