//! Forecasts of memory use, and large arrays on huge pages.

use std::collections::BinaryHeap;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicU64;

use memmap2::MmapMut;
use zerocopy::{FromBytes, IntoBytes};

use crate::base::{Error, StopReason};

/// Returns the bytes that `vec` would hold with `extra` more items, given that it grows by doubling.
pub fn vec_bytes<T>(vec: &Vec<T>, extra: usize) -> usize {
    buffer_bytes::<T>(vec.len(), vec.capacity(), extra)
}

/// Returns the bytes that `heap` would hold with `extra` more items; see [`vec_bytes`].
pub fn binary_heap_bytes<T>(heap: &BinaryHeap<T>, extra: usize) -> usize {
    buffer_bytes::<T>(heap.len(), heap.capacity(), extra)
}

fn buffer_bytes<T>(len: usize, capacity: usize, extra: usize) -> usize {
    let needed = len.saturating_add(extra);
    let capacity = if needed <= capacity { capacity } else { doubled_capacity(needed) };
    capacity.saturating_mul(size_of::<T>())
}

/// Returns the capacity at which a buffer that doubles from nothing first holds `needed` items.
pub(crate) fn doubled_capacity(needed: usize) -> usize {
    /// The least that `Vec` allocates, for items of an ordinary size.
    const FIRST_CAPACITY: usize = 4;
    needed.max(FIRST_CAPACITY).checked_next_power_of_two().unwrap_or(usize::MAX)
}

/// Allocates `len` zeroed items for a space of `states` states. The system supplies zeroed pages only
/// once they are touched, so a small search of a vast space pays for little.
pub(crate) fn zeroed_vec<T: bytemuck::Zeroable>(
    len: usize,
    states: usize,
) -> Result<Vec<T>, Error> {
    bytemuck::allocation::try_zeroed_vec(len).map_err(|()| Error::TooManyStates { states })
}

/// Asks for huge pages under a large vector, for the reason that [`HugeArray`] gives.
#[allow(unsafe_code)]
pub fn advise_huge_pages<T>(vec: &Vec<T>) {
    const PAGE_BYTES: usize = 4 << 10;
    const HUGE_PAGE_BYTES: usize = 2 << 20;

    let bytes = vec.capacity() * size_of::<T>();
    #[cfg(target_os = "linux")]
    if bytes >= HUGE_PAGE_BYTES {
        // Advice for a part of a mapping would split it, and then it could not grow without a copy.
        let offset = vec.as_ptr().addr() % PAGE_BYTES;
        let first_page = vec.as_ptr().wrapping_byte_sub(offset).cast_mut().cast();
        // SAFETY: this advice changes neither the contents of any memory nor the rights to it. A range
        // that the system does not accept gives an error, and ordinary pages serve.
        unsafe { libc::madvise(first_page, offset + bytes, libc::MADV_HUGEPAGE) };
    }
    let _ = (bytes, PAGE_BYTES, HUGE_PAGE_BYTES);
}

/// Lends an array to threads that all write to it.
pub(crate) fn as_atomic(words: &mut HugeArray<u64>) -> &[AtomicU64] {
    <[AtomicU64]>::mut_from_bytes(words.as_mut_bytes()).expect("whole words, aligned to a page")
}

/// The sum of [`Space::heap_bytes`](crate::Space::heap_bytes) over a list of states.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct OwnedBytes(usize);

impl OwnedBytes {
    #[inline(always)]
    pub(crate) fn add(&mut self, bytes: usize) {
        self.0 += bytes;
    }

    /// Counts a state that owns `new` bytes in place of one that owned `old`.
    #[inline(always)]
    pub(crate) fn replace(&mut self, old: usize, new: usize) {
        self.0 = (self.0 + new).saturating_sub(old);
    }

    pub(crate) fn total(self) -> usize {
        self.0
    }

    /// Returns the bytes owned once `extra` average states have joined the `len` counted.
    pub(crate) fn forecast(self, len: usize, extra: usize) -> usize {
        let average = self.0 / len.max(1);
        self.0.saturating_add(average.saturating_mul(extra))
    }
}

/// Returns whether the system would grant this many more bytes now, where `ulimit -v` or a lack of
/// swap might not. Rust aborts on a failed allocation, so ask before a large one.
///
/// It maps that much memory, untouched, and gives it back at once.
pub fn is_available(bytes: usize) -> bool {
    match memmap2::MmapMut::map_anon(bytes) {
        Ok(_) => true,
        // A system that cannot map memory has no way to say.
        Err(error) => error.kind() == std::io::ErrorKind::Unsupported,
    }
}

/// A zeroed slice of numbers, on huge pages where the system has any.
///
/// A search reads its tables at random. On pages of 4 KiB, nearly every read of a large table would
/// also miss the processor's cache of addresses, the TLB. A page is supplied when first touched.
///
/// # Examples
///
/// ```
/// use search_core::internal::memory::HugeArray;
///
/// let mut table = HugeArray::<u16>::zeroed(1 << 20)?;
/// table[7] += 3;
/// assert_eq!(table[6..9], [0, 3, 0]);
/// # Ok::<(), search_core::StopReason>(())
/// ```
pub struct HugeArray<T> {
    /// Starts on a page boundary, and so is aligned for any `T`.
    memory: MmapMut,
    item: PhantomData<T>,
}

/// A type for which any bits are valid. Unnameable outside the crate.
#[allow(unreachable_pub)]
pub trait Element: bytemuck::Pod {}

macro_rules! impl_element {
    ($($number:ty)*) => {$(impl Element for $number {})*};
}
impl_element!(u8 u16 u32 u64 i8 i16 i32 i64 f32 f64);

impl<T: Element, const N: usize> Element for [T; N] where Self: bytemuck::Pod {}

impl<T: Element> HugeArray<T> {
    /// Allocates `len` zeros. `T` is an integer or float of 8 to 64 bits, or an array of those.
    ///
    /// # Errors
    ///
    /// [`StopReason::Memory`] if the system refuses.
    pub fn zeroed(len: usize) -> Result<Self, StopReason> {
        let bytes = len.saturating_mul(size_of::<T>());
        let memory = MmapMut::map_anon(bytes).map_err(|_| StopReason::Memory)?;
        // This is only advice: where it is refused, ordinary pages serve.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Self { memory, item: PhantomData })
    }
}

impl<T: Element> Deref for HugeArray<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.memory)
    }
}

impl<T: Element> DerefMut for HugeArray<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.memory)
    }
}

/// Shows the size, since the entries are millions.
impl<T> fmt::Debug for HugeArray<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HugeArray").field("bytes", &self.memory.len()).finish()
    }
}
