//! Large tables on huge pages.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;

use crate::base::StopReason;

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
