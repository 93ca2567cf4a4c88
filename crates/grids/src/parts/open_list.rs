//! The open list of a grid search.
//!
//! Many nodes have the f of their parent. Those go on a stack, and never meet a heap.
//!
//! Under single steps over equal cells towards one goal, f otherwise rises by one of five amounts:
//! 2 - √2, 2√2 - 2, √2, 2 or 2√2. With no heuristic it rises by 1 or √2. Parents leave in order of
//! f, so the nodes of one amount arrive in order too. A first-in first-out *lane* for each amount
//! then replaces the heap altogether: the least f is at the front of some lane.

use std::collections::VecDeque;

use search_core::parts::{HeapQueue, NodeId, Queue};

const LANES: usize = 16;

/// A rise without this many low bits is its lane. That counts it in about quarters of a step, which
/// keeps all the amounts apart.
const LANE_SHIFT: u32 = 27;

/// A set of lanes, with bit `i` for lane `i`.
type LaneSet = u16;

/// By how much f can rise from a node to its child.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Rises {
    /// Only by the amounts that have a lane.
    Few,
    #[default]
    Any,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    f: u64,
    node: NodeId,
}

#[derive(Debug, Default)]
pub(crate) struct OpenList {
    rises: Rises,
    /// The least f, which is that of all nodes on the stack; `None` until the first push.
    least_f: Option<u64>,
    /// To take the newest first goes deep among ties, and so reaches the goal soonest.
    stack: Vec<NodeId>,
    /// The nodes of a greater f, for [`Rises::Few`].
    lanes: [VecDeque<Entry>; LANES],
    occupied_lanes: LaneSet,
    /// The nodes of a greater f, for [`Rises::Any`].
    heap: HeapQueue<u64>,
}

impl OpenList {
    /// Says what the next search will push.
    pub(crate) fn set_rises(&mut self, rises: Rises) {
        self.rises = rises;
    }

    /// Moves all the nodes of the least f from the lanes to the stack, and returns that f.
    ///
    /// Which lane wins cannot be predicted, so sets are multiplied by a condition instead of
    /// branching on it.
    #[inline(always)]
    fn refill_stack(&mut self) -> Option<u64> {
        let mut least = u64::MAX;
        let mut lanes_with_least: LaneSet = 0;
        let mut unseen = self.occupied_lanes;
        while unseen != 0 {
            let lane = &self.lanes[unseen.trailing_zeros() as usize];
            let lane_bit = lowest_bit(unseen);
            let f = lane.front().map_or(u64::MAX, |front| front.f);
            let still_least = lanes_with_least * LaneSet::from(f >= least);
            lanes_with_least = still_least | (lane_bit * LaneSet::from(f <= least));
            least = least.min(f);
            unseen ^= lane_bit;
        }
        while lanes_with_least != 0 {
            let lane = &mut self.lanes[lanes_with_least.trailing_zeros() as usize];
            let lane_bit = lowest_bit(lanes_with_least);
            while let Some(front) = lane.front()
                && front.f == least
            {
                self.stack.push(front.node);
                lane.pop_front();
            }
            self.occupied_lanes ^= lane_bit * LaneSet::from(lane.is_empty());
            lanes_with_least ^= lane_bit;
        }
        if least == u64::MAX { None } else { Some(least) }
    }
}

#[inline(always)]
fn lowest_bit(set: LaneSet) -> LaneSet {
    set & set.wrapping_neg()
}

impl Queue<u64> for OpenList {
    fn clear(&mut self) {
        self.least_f = None;
        self.stack.clear();
        while self.occupied_lanes != 0 {
            self.lanes[self.occupied_lanes.trailing_zeros() as usize].clear();
            self.occupied_lanes ^= lowest_bit(self.occupied_lanes);
        }
        self.heap.clear();
    }

    #[inline(always)]
    fn push(&mut self, f: u64, h: u64, node: NodeId) {
        let least_f = *self.least_f.get_or_insert(f);
        // An f below the parent's comes from rounded landmarks, and the parent's is a bound too.
        let rise = f.saturating_sub(least_f);
        if rise == 0 {
            self.stack.push(node);
        } else if self.rises == Rises::Few {
            let lane = (rise >> LANE_SHIFT) as usize % LANES;
            debug_assert!(
                self.lanes[lane].back().is_none_or(|last| last.f <= f),
                "lanes are sorted"
            );
            self.lanes[lane].push_back(Entry { f, node });
            self.occupied_lanes |= 1 << lane;
        } else {
            self.heap.push(f, h, node);
        }
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<(u64, NodeId)> {
        if self.stack.is_empty() {
            if self.rises == Rises::Any {
                let (f, node) = self.heap.pop()?;
                self.least_f = Some(f);
                return Some((f, node));
            }
            self.least_f = Some(self.refill_stack()?);
        }
        self.least_f.zip(self.stack.pop())
    }

    fn bytes(&self, extra: usize) -> usize {
        let lane_entries: usize = self.lanes.iter().map(VecDeque::capacity).sum();
        let now = lane_entries * size_of::<Entry>() + self.stack.capacity() * size_of::<NodeId>();
        // There is no telling where further nodes will go, so any of the lists may double.
        let forecast = if extra == 0 { now } else { 2 * now };
        forecast + self.heap.bytes(extra)
    }
}
