//! A hash table over the states on the path, for states that cannot be hashed.
//!
//! Equal states have equal estimates, so the estimate serves as the hash. The check for a cycle then
//! compares a state with the few on the path that share its estimate, rather than with all.

use super::iteration::MAX_DEPTH;
use crate::base::Cost;

/// A position on the path, counted from 1 so that 0 can end a chain.
type Link = u16;

const END: Link = 0;
const _: () = assert!(MAX_DEPTH < Link::MAX as usize);

/// The depths of the path, chained by bucket. The states themselves are the caller's to keep.
pub(super) struct CycleTable {
    /// The deepest entry of each bucket.
    heads: [Link; 1 << u8::BITS],
    /// For each depth, the next shallower entry of its bucket.
    next: Vec<Link>,
}

impl CycleTable {
    pub(super) fn new() -> Self {
        Self { heads: [END; 1 << u8::BITS], next: Vec::new() }
    }

    /// Returns the bucket of a state with the estimate `h`.
    #[inline(always)]
    pub(super) fn bucket<C: Cost>(h: C) -> u8 {
        // A float estimate that was updated move by move depends on the path there, by rounding.
        if C::WHOLE { h.key() as u8 } else { 0 }
    }

    /// Returns whether `path`, whose depths the table holds, has `state`, which is of this bucket.
    #[inline(always)]
    pub(super) fn contains<State: PartialEq>(
        &self,
        path: &[State],
        bucket: u8,
        state: &State,
    ) -> bool {
        debug_assert_eq!(path.len(), self.next.len());
        let mut link = self.heads[usize::from(bucket)];
        while link != END {
            let depth = usize::from(link - 1);
            if path[depth] == *state {
                return true;
            }
            link = self.next[depth];
        }
        false
    }

    /// Enters the next depth in a bucket.
    #[inline(always)]
    pub(super) fn push(&mut self, bucket: u8) {
        let head = &mut self.heads[usize::from(bucket)];
        self.next.push(*head);
        *head = self.next.len() as Link;
    }

    /// Removes the deepest entry, which is in this bucket.
    #[inline(always)]
    pub(super) fn pop(&mut self, bucket: u8) {
        debug_assert_eq!(usize::from(self.heads[usize::from(bucket)]), self.next.len());
        self.heads[usize::from(bucket)] = self.next.pop().unwrap_or(END);
    }
}
