//! The open list for costs that are too varied to have a bucket each, such as floats.
//!
//! It is a calendar queue (Brown, "Calendar Queues: A Fast O(1) Priority Queue Implementation for the
//! Simulation Event Set Problem", Communications of the ACM, 1988). Keys are divided into *days* of equal
//! width. The coming days each have an unsorted list, in a ring, and a list is sorted when its day comes.
//! The width follows the rate at which the popped keys rise, so that a day has only a few entries.
//!
//! A heap takes whatever is due by today or lies beyond the ring. So a bad width costs only time, and
//! nodes leave in exactly the order of a heap.

use super::heap_queue::{Entry, HeapQueue};
use super::memory::vec_bytes;
use super::queue::Queue;
use super::store::NodeId;
use crate::base::Cost;

/// A smaller heap is as fast as the calendar.
const MIN_ENTRIES: usize = 64;
/// The ring holds no more entries than this, which keeps it in the cache.
const MAX_ENTRIES: usize = 1 << 16;
/// A day is about as wide as the rise of the key over this many pops.
const POPS_PER_DAY: u64 = 4;
/// The width is reviewed after this many pops and days together.
const STEPS_PER_REVIEW: u32 = 1024;

const END_OF_LIST: u32 = u32::MAX;

/// An entry in a list of the ring, or in the list of free links. It is packed to save a third of its size.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))]
struct Link {
    entry: Entry,
    next: u32,
}

/// A queue with the order of a [`HeapQueue`], which takes constant time where f rises steadily. It pays for float
/// costs where thousands of nodes are open and the rest of an expansion is cheap, as on a raster.
#[derive(Clone, Debug)]
pub struct CalendarQueue<C> {
    heap: HeapQueue<C>,
    /// The sorted list of today, least last. The least entry of all is there or in the heap.
    due: Vec<Entry>,
    today: u64,
    /// A key's day is the key shifted right by this.
    width_bits: u32,
    /// The first link of each day, by the day modulo their number. Empty until the calendar pays.
    ring: Vec<u32>,
    links: Vec<Link>,
    first_free: u32,
    entries_in_ring: usize,
    /// The pops and the days since the last review, and the key at that time.
    pops: u32,
    days: u32,
    reviewed_key: u64,
}

impl<C> Default for CalendarQueue<C> {
    fn default() -> Self {
        Self {
            heap: HeapQueue::default(),
            due: Vec::new(),
            today: 0,
            width_bits: 0,
            ring: Vec::new(),
            links: Vec::new(),
            first_free: END_OF_LIST,
            entries_in_ring: 0,
            pops: 0,
            days: 0,
            reviewed_key: 0,
        }
    }
}

impl<C: Cost> CalendarQueue<C> {
    pub(super) fn len(&self) -> usize {
        self.heap.len() + self.due.len() + self.entries_in_ring
    }

    #[inline(always)]
    pub(super) fn least_key(&self) -> Option<u64> {
        match self.due.last() {
            Some(due) => Some(due.f_key().min(self.heap.least_key().unwrap_or(u64::MAX))),
            None => self.heap.least_key(),
        }
    }

    #[inline(always)]
    pub(super) fn least_f(&self) -> Option<C> {
        if C::PRIMITIVE { self.least_key().map(C::from_key) } else { self.heap.least_f() }
    }

    #[inline(always)]
    fn list_of(&mut self, day: u64) -> &mut u32 {
        let position = day as usize & (self.ring.len() - 1);
        &mut self.ring[position]
    }

    #[inline(always)]
    fn push_to_ring(&mut self, entry: Entry, day: u64) {
        let mut place = self.first_free;
        let link = Link { entry, next: *self.list_of(day) };
        match self.links.get_mut(place as usize) {
            Some(free) => self.first_free = std::mem::replace(free, link).next,
            None => {
                place = self.links.len() as u32;
                self.links.push(link);
            }
        }
        *self.list_of(day) = place;
        self.entries_in_ring += 1;
    }

    /// Adds the entries of a day to `due`, unsorted.
    #[inline(always)]
    fn take_list(&mut self, day: u64) {
        let mut place = std::mem::replace(self.list_of(day), END_OF_LIST);
        while let Some(link) = self.links.get_mut(place as usize) {
            self.due.push(link.entry);
            let next = link.next;
            link.next = std::mem::replace(&mut self.first_free, place);
            place = next;
            self.entries_in_ring -= 1;
        }
    }

    /// Moves on to the day of the least entry, once nothing is due.
    #[inline(always)]
    fn advance(&mut self) {
        let heap_day = self.heap.least_key().map_or(u64::MAX, |key| key >> self.width_bits);
        if self.entries_in_ring == 0 {
            self.today = heap_day;
            return;
        }
        while self.due.is_empty() && self.today < heap_day {
            self.today += 1;
            self.days += 1;
            self.take_list(self.today);
        }
        self.due.sort_unstable_by(|a, b| b.cmp(a));
    }

    /// Fits the width and the number of days to the search, whose latest `key` is given.
    #[cold]
    fn review(&mut self, key: u64) {
        let rise = key.saturating_sub(std::mem::replace(&mut self.reviewed_key, key));
        let pops = u64::from(std::mem::take(&mut self.pops));
        self.days = 0;
        let width_bits = (rise / pops).saturating_mul(POPS_PER_DAY).max(1).ilog2();
        let days = self.len().min(MAX_ENTRIES).next_power_of_two();
        // A change sends the whole ring through the heap, so a factor of two is let pass.
        let fits = width_bits.abs_diff(self.width_bits) <= 1 && days <= 2 * self.ring.len();
        if fits || self.len() < MIN_ENTRIES {
            return;
        }
        for day in 0..self.ring.len() as u64 {
            self.take_list(day);
        }
        for entry in self.due.drain(..) {
            self.heap.push_entry(entry);
        }
        self.ring.resize((2 * days).min(MAX_ENTRIES), END_OF_LIST);
        self.width_bits = width_bits;
    }
}

impl<C: Cost> Queue<C> for CalendarQueue<C> {
    fn clear(&mut self) {
        self.heap.clear();
        self.due.clear();
        self.ring.clear();
        self.links.clear();
        self.first_free = END_OF_LIST;
        self.entries_in_ring = 0;
        self.pops = 0;
        self.days = 0;
    }

    #[inline(always)]
    fn push(&mut self, f: C, h: C, node: NodeId) {
        let day = f.key() >> self.width_bits;
        let is_in_ring = day > self.today && day - self.today < self.ring.len() as u64;
        if C::PRIMITIVE && is_in_ring && self.entries_in_ring < MAX_ENTRIES {
            self.push_to_ring(Entry::new(f, h, node), day);
        } else {
            self.heap.push(f, h, node);
        }
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<(C, NodeId)> {
        if !C::PRIMITIVE {
            return self.heap.pop();
        }
        let heap = &mut self.heap;
        let due = self.due.pop_if(|due| heap.least_entry().is_none_or(|least| *due < least));
        let entry = due.or_else(|| heap.pop_entry())?;
        self.pops += 1;
        if self.pops + self.days >= STEPS_PER_REVIEW {
            self.review(entry.f_key());
        }
        if self.due.is_empty() {
            self.advance();
        }
        Some((C::from_key(entry.f_key()), entry.node()))
    }

    #[inline(always)]
    fn pop_within(&mut self, max_f: C) -> Option<(C, NodeId)> {
        if self.least_f()? <= max_f { self.pop() } else { None }
    }

    #[inline(always)]
    fn upcoming(&self, count: usize, mut visit: impl FnMut(NodeId)) {
        self.due.iter().rev().take(count).for_each(|entry| visit(entry.node()));
        self.heap.upcoming(count, visit);
    }

    fn bytes(&self, extra: usize) -> usize {
        let moved = if extra == 0 { 0 } else { self.entries_in_ring + self.due.len() };
        let heap = self.heap.bytes(extra.saturating_add(moved));
        let entries = self.len().saturating_add(extra).min(MAX_ENTRIES);
        let may_grow = C::PRIMITIVE && extra > 0 && entries >= MIN_ENTRIES;
        let most = |len: usize| if may_grow { len.min(MAX_ENTRIES) } else { 0 };
        heap + vec_bytes(&self.ring, most(4 * entries).saturating_sub(self.ring.len()))
            + vec_bytes(&self.links, most(entries).saturating_sub(self.links.len()))
            + vec_bytes(&self.due, most(entries).saturating_sub(self.due.len()))
    }
}
