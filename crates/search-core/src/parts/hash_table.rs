//! What the hashed parts need of a `hashbrown` table, beyond its own methods.

use hashbrown::HashTable;

use super::memory::doubled_capacity;
use crate::base::Error;

/// The most states in a hashed part. [`HashedStore`](super::HashedStore) takes the top bit of a node's
/// number for a flag, and the largest number that is left for "no parent".
pub(super) const MAX_HASHED_STATES: u32 = (1 << 31) - 1;

/// Fails unless a part that holds `len` states may take another.
#[inline(always)]
pub(super) fn check_room(len: usize) -> Result<(), Error> {
    let most = MAX_HASHED_STATES as usize;
    if len < most { Ok(()) } else { Err(Error::TooManyStates { states: most + 1 }) }
}

/// Returns the bytes that `table` would hold with `extra` more entries.
pub(super) fn table_bytes<T>(table: &HashTable<T>, extra: usize) -> usize {
    /// A table of fewer buckets is counted as one of this many.
    const MIN_BUCKETS: usize = 32;
    /// The control bytes that a table repeats at its end, for one SIMD load.
    const GROUP_BYTES: usize = 16;

    let needed = table.len().saturating_add(extra);
    if needed <= table.capacity() {
        return table.allocation_size();
    }
    // An eighth of the buckets stay empty, and each is an entry and a control byte.
    let buckets = doubled_capacity(needed.saturating_add(needed.div_ceil(7))).max(MIN_BUCKETS);
    buckets.saturating_mul(size_of::<T>() + 1).saturating_add(GROUP_BYTES)
}

/// Empties `table`, given each of its entries as `(hash, entry)`.
///
/// `HashTable::clear` rewrites every control byte, unless the table is empty. That is slow when a short
/// search reuses a long search's table, so a few entries are removed one by one first.
pub(super) fn clear_table<T: PartialEq>(
    table: &mut HashTable<T>,
    entries: impl Iterator<Item = (u64, T)>,
) {
    /// Removing an entry takes about as long as rewriting this many control bytes.
    const BUCKETS_PER_REMOVAL: usize = 1024;

    if table.len() < table.capacity() / BUCKETS_PER_REMOVAL {
        for (hash, entry) in entries {
            if let Ok(found) = table.find_entry(hash, |other| *other == entry) {
                found.remove();
            }
        }
    }
    table.clear();
}
