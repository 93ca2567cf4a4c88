//! Sharing one memory limit among the hard boards that threads search at the same time.

use parking_lot::Mutex;

/// The memory that a search keeps whatever others have reserved: enough for its paths and samples.
const MIN_BYTES: usize = 4 << 20;

/// The bytes that running searches may take for their filters and beams.
#[derive(Debug, Default)]
pub(super) struct MemoryReservations(Mutex<usize>);

/// The memory that one search has reserved, until this is dropped.
pub(super) struct Reservation<'a> {
    reservations: &'a MemoryReservations,
    bytes: usize,
    /// What this search must leave to the others.
    pub(super) bytes_of_others: usize,
}

impl MemoryReservations {
    /// Reserves up to `wanted` of the `limit`. First come, first served.
    pub(super) fn reserve(&self, wanted: usize, limit: usize) -> Reservation<'_> {
        let mut reserved = self.0.lock();
        let bytes = wanted.min(limit.saturating_sub(*reserved));
        let bytes_of_others = (*reserved).min(limit.saturating_sub(MIN_BYTES));
        *reserved += bytes;
        Reservation { reservations: self, bytes, bytes_of_others }
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        *self.reservations.0.lock() -= self.bytes;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_gets_what_the_others_leave() {
        const GIB: usize = 1 << 30;
        let reservations = MemoryReservations::default();
        let first = reservations.reserve(3 * GIB, 4 * GIB);
        let second = reservations.reserve(3 * GIB, 4 * GIB);
        assert_eq!((first.bytes_of_others, second.bytes_of_others), (0, 3 * GIB));
        assert_eq!(reservations.reserve(GIB, 4 * GIB).bytes_of_others, 4 * GIB - MIN_BYTES);
        drop(first);
        assert_eq!(reservations.reserve(GIB, 4 * GIB).bytes_of_others, GIB);
    }
}
