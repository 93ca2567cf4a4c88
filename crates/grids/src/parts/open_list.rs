//! The open list of a grid search.
//!
//! Many nodes have the f of their parent. Those are pushed on a stack, and never enter a heap.
//!
//! Under single steps over equal cells towards one goal, f otherwise rises by one of five amounts:
//! 2 - √2, 2√2 - 2, √2, 2 or 2√2. With no heuristic it rises by 1 or √2. Parents leave in order of
//! f, so the nodes of one amount arrive in order too. A first-in first-out queue (*FIFO*) for each amount
//! then replaces the heap altogether: the least f is at the front of some FIFO.

use std::collections::VecDeque;

use search_core::Cost;
use search_core::parts::{CalendarQueue, HeapQueue, NodeId, Queue};

const FIFOS: usize = 16;

/// A rise in f, shifted right by this, is the index of its FIFO. The unit is about a quarter of a
/// step, so each possible rise gets its own.
const FIFO_SHIFT: u32 = 27;

/// A set of FIFOs, with bit `i` for FIFO `i`.
type FifoSet = u16;

/// By how much f can rise from a node to its child.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Rises {
    /// Only by the amounts that have a FIFO.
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
    /// Taking the newest node first breaks ties depth first, and so reaches the goal soonest.
    stack: Vec<NodeId>,
    /// The nodes of a greater f, for [`Rises::Few`].
    fifos: [VecDeque<Entry>; FIFOS],
    occupied_fifos: FifoSet,
    /// The nodes of a greater f, for [`Rises::Any`].
    heap: HeapQueue<u64>,
    /// Takes the place of the heap for floats. Their searches are by single steps, and so have long queues.
    calendar: CalendarQueue<u64>,
}

impl OpenList {
    /// Declares by how much f can rise in the next search.
    pub(crate) fn set_rises(&mut self, rises: Rises) {
        self.rises = rises;
    }

    /// Moves all the nodes of the least f from the FIFOs to the stack, and returns that f.
    ///
    /// Which FIFO wins cannot be predicted, so sets are multiplied by a condition instead of
    /// branching on it.
    #[inline(always)]
    fn refill_stack(&mut self) -> Option<u64> {
        let mut least = u64::MAX;
        let mut fifos_with_least: FifoSet = 0;
        let mut unseen = self.occupied_fifos;
        while unseen != 0 {
            let fifo = &self.fifos[unseen.trailing_zeros() as usize];
            let fifo_bit = lowest_bit(unseen);
            let f = fifo.front().map_or(u64::MAX, |front| front.f);
            let still_least = fifos_with_least * FifoSet::from(f >= least);
            fifos_with_least = still_least | (fifo_bit * FifoSet::from(f <= least));
            least = least.min(f);
            unseen ^= fifo_bit;
        }
        while fifos_with_least != 0 {
            let fifo = &mut self.fifos[fifos_with_least.trailing_zeros() as usize];
            let fifo_bit = lowest_bit(fifos_with_least);
            while let Some(front) = fifo.front()
                && front.f == least
            {
                self.stack.push(front.node);
                fifo.pop_front();
            }
            self.occupied_fifos ^= fifo_bit * FifoSet::from(fifo.is_empty());
            fifos_with_least ^= fifo_bit;
        }
        if least == u64::MAX { None } else { Some(least) }
    }
}

#[inline(always)]
fn lowest_bit(set: FifoSet) -> FifoSet {
    set & set.wrapping_neg()
}

/// Costs are kept as their [keys](Cost::key).
impl<C: Cost> Queue<C> for OpenList {
    fn clear(&mut self) {
        self.least_f = None;
        self.stack.clear();
        while self.occupied_fifos != 0 {
            self.fifos[self.occupied_fifos.trailing_zeros() as usize].clear();
            self.occupied_fifos ^= lowest_bit(self.occupied_fifos);
        }
        self.heap.clear();
        self.calendar.clear();
    }

    #[inline(always)]
    fn push(&mut self, f: C, h: C, node: NodeId) {
        let f = f.key();
        let least_f = *self.least_f.get_or_insert(f);
        // An f below the parent's comes from rounding, and the parent's is a bound too.
        let rise = f.saturating_sub(least_f);
        if rise == 0 {
            self.stack.push(node);
        } else if !C::WHOLE {
            self.calendar.push(f, h.key(), node);
        } else if self.rises == Rises::Few {
            let fifo = (rise >> FIFO_SHIFT) as usize % FIFOS;
            debug_assert!(
                self.fifos[fifo].back().is_none_or(|last| last.f <= f),
                "fifos are sorted"
            );
            self.fifos[fifo].push_back(Entry { f, node });
            self.occupied_fifos |= 1 << fifo;
        } else {
            self.heap.push(f, h.key(), node);
        }
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<(C, NodeId)> {
        if self.stack.is_empty() {
            if !C::WHOLE || self.rises == Rises::Any {
                let (f, node) = if C::WHOLE { self.heap.pop()? } else { self.calendar.pop()? };
                self.least_f = Some(f);
                return Some((C::from_key(f), node));
            }
            self.least_f = Some(self.refill_stack()?);
        }
        self.least_f.map(C::from_key).zip(self.stack.pop())
    }

    fn bytes(&self, extra: usize) -> usize {
        let fifo_entries: usize = self.fifos.iter().map(VecDeque::capacity).sum();
        let now = fifo_entries * size_of::<Entry>() + self.stack.capacity() * size_of::<NodeId>();
        // Further nodes could go to any list, so any of the lists may double.
        let forecast = if extra == 0 { now } else { 2 * now };
        let [to_heap, to_calendar] = if C::WHOLE { [extra, 0] } else { [0, extra] };
        forecast + self.heap.bytes(to_heap) + self.calendar.bytes(to_calendar)
    }
}
