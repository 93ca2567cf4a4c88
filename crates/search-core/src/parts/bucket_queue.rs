//! The default open list: a ring of buckets, with a heap for what the ring cannot take.
//!
//! The ring is Dial's ("Algorithm 360: Shortest-Path Forest with Topological Ordering", Communications
//! of the ACM, 1969). With whole costs, the f of open nodes lie within a narrow window above the least,
//! so a bucket for each f in the window makes a push and a pop take constant time. Dial sizes the ring
//! by the largest cost of a move. That is unknown here, so the ring widens on demand.
//!
//! The heap is a [`CalendarQueue`]: a binary heap while it is short, and faster than one once it is long.
//!
//! A radix heap would need no window, but it refuses an f below the last one popped, which an
//! inconsistent heuristic gives, and it cannot break ties by h.

use super::calendar_queue::CalendarQueue;
use super::memory::vec_bytes;
use super::queue::Queue;
use super::stacks::{Stack, Stacks};
use super::store::NodeId;
use crate::base::Cost;

const WORD_BITS: usize = u64::BITS as usize;
/// The ring is a power of two within these bounds, and so a whole number of words.
const MIN_BUCKETS: usize = WORD_BITS;
const MAX_BUCKETS: usize = 1 << 16;
/// The ring doubles once it has had one near miss for this many of its buckets, which amortises the
/// doubling. A *near miss* is a push that went to the heap but would fit the widest ring.
const BUCKETS_PER_NEAR_MISS: usize = 16;
/// A ring sparser than this is not widened: scanning it would be slower than a small heap.
const MAX_BUCKETS_PER_NODE: usize = 128;
/// Sorting passes over all 256 values of h, which is not worthwhile for a smaller f-layer.
const MIN_LAYER_TO_SORT: u64 = 32;

/// The default queue: a ring of buckets for whole-number f just above the least, and a heap for
/// all else. Within a bucket the last node in is the first out, which favours deep ones. While a
/// single bucket is much of the whole search, as in puzzles, each is first sorted by the estimate.
///
/// The ring widens only as the heap fills with nodes that a wider one would have taken. So a tiny
/// search pays for few buckets, and a huge cost never sizes an array.
#[derive(Clone, Debug)]
#[doc(alias("bucket queue", "Dial"))]
pub struct AdaptiveQueue<C> {
    /// Bucket `f % len` holds f, for f in `base..base + len`.
    heads: Vec<Stack>,
    /// A bit for each bucket that is not empty.
    occupied: Vec<u64>,
    stacks: Stacks,
    nodes_in_ring: usize,
    /// The bottom of the window. No node in the ring has a smaller f.
    base: u64,
    /// Pushes since the last widening that went to the heap, but would fit the widest ring.
    near_misses: usize,
    /// Pops from the ring, in all and before the current f-layer.
    pops: u64,
    pops_before_layer: u64,
    heap: CalendarQueue<C>,
}

impl<C> Default for AdaptiveQueue<C> {
    fn default() -> Self {
        Self {
            heads: Vec::new(),
            occupied: Vec::new(),
            stacks: Stacks::default(),
            nodes_in_ring: 0,
            base: 0,
            near_misses: 0,
            pops: 0,
            pops_before_layer: 0,
            heap: CalendarQueue::default(),
        }
    }
}

impl<C: Cost> AdaptiveQueue<C> {
    /// Returns `key % heads.len()`, which is a power of two.
    #[inline(always)]
    fn bucket(&self, key: u64) -> usize {
        key as usize & self.heads.len().wrapping_sub(1)
    }

    #[inline(always)]
    fn is_in_window(&self, key: u64) -> bool {
        key >= self.base && key - self.base < self.heads.len() as u64
    }

    /// Returns the least key in the ring, by scanning `occupied` a word at a time.
    #[inline(always)]
    fn least_in_ring(&self) -> u64 {
        debug_assert!(self.nodes_in_ring > 0, "the scan of an empty ring would not end");
        let mut key = self.base;
        loop {
            let bucket = self.bucket(key);
            let from_here_on = self.occupied[bucket / WORD_BITS] >> (bucket % WORD_BITS);
            if from_here_on != 0 {
                return key + u64::from(from_here_on.trailing_zeros());
            }
            let last_key_of_word = key | (WORD_BITS as u64 - 1);
            key = last_key_of_word + 1;
        }
    }

    #[cfg(feature = "rayon")]
    pub(crate) fn least_f(&self) -> Option<C> {
        if self.nodes_in_ring == 0 {
            return self.heap.least_f();
        }
        Some(C::from_key(self.least_in_ring().min(self.heap.least_key().unwrap_or(u64::MAX))))
    }

    /// Sorts the bucket of `f` by the estimate, for a search that adds to a layer after it has begun.
    #[cfg(feature = "rayon")]
    pub(crate) fn sort_by_h(&mut self, f: C) {
        if C::WHOLE && self.is_in_window(f.key()) {
            let bucket = self.bucket(f.key());
            self.stacks.sort_by_h(&mut self.heads[bucket]);
        }
    }

    #[inline(always)]
    fn pop_from_bucket(&mut self, bucket: usize) -> NodeId {
        let (node, _) = self.stacks.pop(&mut self.heads[bucket]);
        // Clears the bit if the bucket is now empty. A branch on that could not be predicted.
        let is_empty = self.heads[bucket] == Stack::EMPTY;
        self.occupied[bucket / WORD_BITS] &= !(u64::from(is_empty) << (bucket % WORD_BITS));
        self.nodes_in_ring -= 1;
        self.pops += 1;
        node
    }

    #[inline(always)]
    fn pop_up_to(&mut self, max_key: u64) -> Option<(C, NodeId)> {
        let key = if self.nodes_in_ring == 0 { u64::MAX } else { self.least_in_ring() };
        if self.nodes_in_ring == 0 || self.heap.least_key().is_some_and(|heap_key| heap_key < key) {
            return self.pop_from_heap(max_key);
        }
        if key > max_key {
            return None;
        }
        if key != self.base {
            self.begin_layer(key);
        }
        Some((C::from_key(key), self.pop_from_bucket(self.bucket(key))))
    }

    #[inline(never)]
    fn pop_from_heap(&mut self, max_key: u64) -> Option<(C, NodeId)> {
        let key = self.heap.least_key().filter(|&key| key <= max_key)?;
        // The window moves to where the next pushes will be. It moves down only if the ring is empty, or
        // nodes would drop out at its top.
        if self.nodes_in_ring == 0 || key > self.base {
            self.base = key;
        }
        self.heap.pop()
    }

    /// Moves the window up to the f-layer of `key`.
    #[inline(always)]
    fn begin_layer(&mut self, key: u64) {
        self.base = key;
        let previous_layer = self.pops - self.pops_before_layer;
        self.pops_before_layer = self.pops;
        // A layer that was over a quarter of the search so far suggests geometric growth. The last
        // layer then dwarfs the rest, and the goal comes early in it if low h goes first.
        if previous_layer > MIN_LAYER_TO_SORT + self.pops / 4 {
            let bucket = self.bucket(key);
            self.stacks.sort_by_h(&mut self.heads[bucket]);
        }
    }

    /// Queues a node whose f is outside the window, and widens the ring if that happens often.
    #[inline(never)]
    fn push_to_heap(&mut self, f: C, h: C, node: NodeId) {
        // The first node places the window, so that a tiny search needs no heap.
        if self.heads.is_empty() {
            self.base = f.key();
            self.widen();
            return self.push(f, h, node);
        }
        self.heap.push(f, h, node);
        // An f below the base wraps round to a huge distance: no wider ring would take it.
        if f.key().wrapping_sub(self.base) >= MAX_BUCKETS as u64 {
            return;
        }
        self.near_misses += 1;
        let buckets = self.heads.len();
        let is_due = self.near_misses > buckets / BUCKETS_PER_NEAR_MISS;
        let is_dense = buckets <= MAX_BUCKETS_PER_NODE * (self.nodes_in_ring + self.heap.len());
        if is_due && is_dense && buckets < MAX_BUCKETS {
            self.widen();
        }
    }

    /// Doubles the ring. Nodes that are in the heap stay there.
    #[cold]
    fn widen(&mut self) {
        let old_len = self.heads.len();
        let new_len = (old_len * 2).max(MIN_BUCKETS);
        self.near_misses = 0;
        self.heads.resize(new_len, Stack::EMPTY);
        self.occupied.clear();
        self.occupied.resize(new_len / WORD_BITS, 0);
        for offset in 0..old_len as u64 {
            // A key's bucket either stays, or moves up by `old_len` to a new and empty one.
            let bucket = self.bucket(self.base.wrapping_add(offset));
            self.heads.swap(bucket, bucket % old_len);
            if self.heads[bucket] != Stack::EMPTY {
                self.occupied[bucket / WORD_BITS] |= 1 << (bucket % WORD_BITS);
            }
        }
    }

    /// Returns the most buckets that `pushes` more pushes could add to the ring.
    fn possible_widening(&self, pushes: usize) -> usize {
        if pushes == 0 {
            return 0;
        }
        // A doubling may be due at the very next push; later ones must be paid for by near misses.
        let paid_for = pushes.saturating_mul(2 * BUCKETS_PER_NEAR_MISS);
        self.heads.len().max(paid_for).min(MAX_BUCKETS - self.heads.len())
    }
}

impl<C: Cost> Queue<C> for AdaptiveQueue<C> {
    fn clear(&mut self) {
        // The ring narrows again, so that ties do not depend on earlier searches.
        self.heads.clear();
        self.stacks.clear();
        self.nodes_in_ring = 0;
        self.base = 0;
        self.near_misses = 0;
        self.pops = 0;
        self.pops_before_layer = 0;
        self.heap.clear();
    }

    #[inline(always)]
    fn push(&mut self, f: C, h: C, node: NodeId) {
        if !C::WHOLE {
            return self.heap.push(f, h, node);
        }
        if !self.is_in_window(f.key()) {
            return self.push_to_heap(f, h, node);
        }
        let bucket = self.bucket(f.key());
        let h = h.key().min(u8::MAX.into()) as u8;
        self.stacks.push(&mut self.heads[bucket], node, h);
        self.occupied[bucket / WORD_BITS] |= 1 << (bucket % WORD_BITS);
        self.nodes_in_ring += 1;
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<(C, NodeId)> {
        if C::WHOLE { self.pop_up_to(u64::MAX) } else { self.heap.pop() }
    }

    #[inline(always)]
    fn pop_within(&mut self, max_f: C) -> Option<(C, NodeId)> {
        if C::WHOLE { self.pop_up_to(max_f.key()) } else { self.heap.pop_within(max_f) }
    }

    #[inline(always)]
    fn upcoming(&self, count: usize, visit: impl FnMut(NodeId)) {
        if !C::WHOLE || self.nodes_in_ring == 0 {
            return self.heap.upcoming(count, visit);
        }
        self.stacks.peek(self.heads[self.bucket(self.least_in_ring())], count, visit);
    }

    fn bytes(&self, extra: usize) -> usize {
        let new_buckets = self.possible_widening(extra);
        let ring = vec_bytes(&self.heads, new_buckets)
            + vec_bytes(&self.occupied, new_buckets / WORD_BITS);
        // The extra nodes may go to the ring or to the heap, so both count them.
        ring + self.stacks.bytes(extra, 2 * self.heads.len()) + self.heap.bytes(extra)
    }
}
