//! Arrays as large as the graph, kept from one query to the next.
//!
//! Allocating and clearing such an array takes far longer than a short query does. So a graph lends them
//! out, and each kind forgets its contents in time proportional to what the last query wrote.

use std::any::Any;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

/// A query borrows a few arrays of one type. More than this for each core are freed on their return, which
/// happens only after many lists of routes were alive at once.
const MAX_KEPT_PER_CORE: usize = 4;

static MAX_KEPT: LazyLock<usize> = LazyLock::new(|| {
    MAX_KEPT_PER_CORE * std::thread::available_parallelism().map_or(1, usize::from)
});

type Idle = Mutex<Vec<Box<dyn Any + Send>>>;

fn lock(idle: &Idle) -> MutexGuard<'_, Vec<Box<dyn Any + Send>>> {
    // The lock is held only to add or remove an item, so a panic cannot leave the list broken.
    idle.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The memory of queries that have ended. A clone starts empty.
#[derive(Debug, Default)]
pub(crate) struct Pool(Arc<Idle>);

impl Clone for Pool {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Pool {
    /// Lends an item as its last user left it, or else a new one.
    pub(crate) fn lend<T: Default + Send + 'static>(&self) -> Lent<T> {
        let mut idle = lock(&self.0);
        let latest = idle.iter().rposition(|item| item.is::<T>());
        let item = latest.and_then(|position| idle.remove(position).downcast().ok());
        Lent { item: item.map_or_else(T::default, |item| *item), home: Arc::clone(&self.0) }
    }

    /// Lends an array of `len` zeros.
    pub(crate) fn zeros<T: Copy + Default + Send + 'static>(&self, len: usize) -> Lent<Table<T>> {
        let mut table = self.lend::<Table<T>>();
        table.reset(len);
        table
    }

    pub(crate) fn is_empty(&self) -> bool {
        lock(&self.0).is_empty()
    }
}

/// An item that goes back to its pool when it is dropped.
pub(crate) struct Lent<T: Default + Send + 'static> {
    item: T,
    home: Arc<Idle>,
}

impl<T: Default + Send> Drop for Lent<T> {
    fn drop(&mut self) {
        let mut idle = lock(&self.home);
        if idle.iter().filter(|item| item.is::<T>()).count() < *MAX_KEPT {
            idle.push(Box::new(std::mem::take(&mut self.item)));
        }
    }
}

impl<T: Default + Send> Deref for Lent<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.item
    }
}

impl<T: Default + Send> DerefMut for Lent<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.item
    }
}

/// A table lists one write for this many of its entries. After more writes, clearing all of it is cheap
/// in comparison.
const ENTRIES_PER_LISTED_WRITE: usize = 32;

/// An array that starts as zeros, and lists where it is written, so that it can be cleared there alone.
#[derive(Default)]
pub(crate) struct Table<T> {
    entries: Vec<T>,
    /// It never grows. Once it is full, some writes may be missing from it.
    written: Vec<u32>,
}

impl<T: Copy + Default> Table<T> {
    pub(crate) fn reset(&mut self, len: usize) {
        if self.entries.len() != len {
            self.entries = vec![T::default(); len];
            self.written = Vec::with_capacity(len / ENTRIES_PER_LISTED_WRITE);
        } else if self.written.len() == self.written.capacity() {
            self.entries.fill(T::default());
        } else {
            for &index in &self.written {
                self.entries[index as usize] = T::default();
            }
        }
        self.written.clear();
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, index: u32, value: T) {
        self.entries[index as usize] = value;
        if self.written.len() < self.written.capacity() {
            self.written.push(index);
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.entries[..]) + self.written.capacity() * size_of::<u32>()
    }
}

impl<T> Deref for Table<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.entries
    }
}
