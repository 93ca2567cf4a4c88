//! The prefetch instruction.

/// Asks the processor to start loading `value` into its cache, and returns at once.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    prefetch_address(std::ptr::from_ref(value));
}

/// Prefetches `items[index]` without a check of the index, since a prefetch of any address is harmless.
#[inline(always)]
pub(crate) fn prefetch_at<T>(items: &[T], index: usize) {
    prefetch_address(items.as_ptr().wrapping_add(index));
}

#[inline(always)]
#[allow(unsafe_code)]
fn prefetch_address<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the instruction needs SSE, which every x86-64 processor has. It is only a hint.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: the instruction is in the base set. It is only a hint, and changes no register.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly));
    }
    // On any other processor there is no hint to give.
    let _ = address;
}
