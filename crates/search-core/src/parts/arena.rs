//! A list for the bulk of a search's memory.

/// A `Vec` that grows by a quarter once it is large. Doubling would leave up to half of a memory
/// limit unused, and the system moves a large block without copying it.
#[derive(Clone, Debug)]
pub(crate) struct Arena<T>(Vec<T>);

fn wider<T>(capacity: usize) -> usize {
    let large = capacity.saturating_mul(size_of::<T>()) >= 1 << 21;
    capacity.saturating_add(if large { capacity / 4 } else { capacity }.max(8))
}

impl<T> Arena<T> {
    #[inline(always)]
    pub(crate) fn push(&mut self, item: T) {
        if self.0.len() == self.0.capacity() {
            self.grow();
        }
        self.0.push(item);
    }

    #[cold]
    fn grow(&mut self) {
        self.0.reserve_exact(wider::<T>(self.0.len()) - self.0.len());
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    /// Returns the bytes that it would hold with `extra` more items.
    pub(crate) fn bytes(&self, extra: usize) -> usize {
        let mut capacity = self.0.capacity();
        while capacity < self.0.len().saturating_add(extra) {
            capacity = wider::<T>(capacity);
        }
        capacity.saturating_mul(size_of::<T>())
    }
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> std::ops::Deref for Arena<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> std::ops::DerefMut for Arena<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}
