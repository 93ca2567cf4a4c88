//! Which shortcuts a vertex needs. The way u -> v -> w needs none if there is a *witness*: a way
//! from u to w that avoids v and is no more expensive. One run of Dijkstra's algorithm from u
//! looks for all of its witnesses.
//!
//! The search is cut short. A witness that it misses costs a needless shortcut, never a wrong distance.

use search_core::internal::RankedStore;
use search_core::internal::{BestFirstHooks, SkipOverflows};
use search_core::parts::HeapQueue;
use search_core::{Budget, Cost, Limits, Problem, Space, StopReason, Successors};

use super::overlay::{Overlay, OverlayLink, Ways};
use crate::hierarchy::length::Length;
use crate::model::ids::{Vertex, rank_by_number};

/// A search may settle this many vertices for each link of the one to be contracted. Low in the
/// hierarchy that keeps it from wandering over free edges. High up it needs more: each needless
/// shortcut makes all later searches more expensive, and with a fixed limit of 40 a large network
/// is never finished.
const SETTLED_PER_LINK: usize = 20;

pub(super) struct Shortcut {
    pub(super) from: Vertex,
    pub(super) link: OverlayLink,
}

/// The overlay without the vertex that is to be contracted.
struct Detours<'a, W> {
    overlay: &'a Overlay,
    hidden: Vertex,
    /// A heavier move cannot be part of a witness. It is set for each vertex between the call
    /// of `settle_next` that returns it and the one that expands it.
    max_step: Length<W>,
}

impl<W: Cost> Space for Detours<'_, W> {
    type State = Vertex;
    type Action = ();
    type Cost = Length<W>;

    #[inline(always)]
    fn successors(&self, &vertex: &Vertex, next: &mut impl Successors<Self>) {
        for link in self.overlay.links(vertex) {
            if link.weight > self.max_step.0 {
                break;
            }
            if link.ways.leads_out() && link.to != self.hidden {
                self.overlay.prefetch_links(link.to);
                next.push((), link.to, Length::new(link.weight));
            }
        }
    }
}

rank_by_number!(Detours<'_, W> where W: Cost, |space| space.overlay.vertex_count());

/// What one search after another uses.
pub(super) struct WitnessSearch<W> {
    store: RankedStore<Length<W>>,
    queue: HeapQueue<Length<W>>,
    /// The shortcuts from one neighbour that have no witness yet, lightest first.
    unwitnessed: Vec<OverlayLink>,
    /// Witness searches are short, so the caller checks its own limits between them.
    unlimited: Budget,
    scans: u64,
}

/// A slot of the store.
pub(super) const BYTES_PER_VERTEX: usize = 16;

impl<W: Cost> WitnessSearch<W> {
    pub(super) fn new() -> Self {
        Self {
            store: RankedStore::default(),
            queue: HeapQueue::default(),
            unwitnessed: Vec::new(),
            unlimited: Limits::new().start(),
            scans: 0,
        }
    }

    /// Returns how many links all searches have looked at.
    pub(super) fn scans(&self) -> u64 {
        self.scans
    }

    /// Replaces `shortcuts` with those that contracting `via` would need.
    pub(super) fn find_shortcuts(
        &mut self,
        overlay: &Overlay,
        via: Vertex,
        shortcuts: &mut Vec<Shortcut>,
    ) -> Result<(), StopReason> {
        shortcuts.clear();
        let links = overlay.links(via);
        for link in links {
            overlay.prefetch_links(link.to);
        }
        for (position, first) in links.iter().enumerate() {
            if !first.ways.leads_in() {
                continue;
            }
            // Where all is symmetric, each pair of neighbours is settled by the search from its first.
            let seconds = if overlay.is_symmetric() { &links[position + 1..] } else { links };
            let ways = if overlay.is_symmetric() { Ways::Both } else { Ways::Out };
            self.scans += seconds.len() as u64;
            self.unwitnessed.clear();
            for second in seconds {
                // A sum that overflows is no distance, and needs no shortcut.
                if second.ways.leads_out()
                    && second.to != first.to
                    && let Some(sum) =
                        Length::<W>::new(first.weight).try_add(Length::new(second.weight))
                {
                    let hops = { first.hops }.saturating_add(second.hops);
                    let can_mirror = first.ways == Ways::Both && second.ways == Ways::Both;
                    let to = second.to;
                    let weight = sum.0;
                    self.unwitnessed.push(OverlayLink { weight, to, via, hops, ways, can_mirror });
                }
            }
            self.unwitnessed.sort_unstable_by_key(|link| link.weight);
            self.drop_witnessed(overlay, first.to, via)?;
            shortcuts
                .extend(self.unwitnessed.iter().map(|&link| Shortcut { from: first.to, link }));
        }
        Ok(())
    }

    /// Searches from `start`, avoiding `via`, and drops each shortcut for which it finds a witness.
    fn drop_witnessed(
        &mut self,
        overlay: &Overlay,
        start: Vertex,
        via: Vertex,
    ) -> Result<(), StopReason> {
        if self.unwitnessed.is_empty() {
            return Ok(());
        }
        let mut wanted_bits = 0;
        for wanted in &self.unwitnessed {
            wanted_bits |= filter_bit(wanted.to);
        }
        let detours = Detours { overlay, hidden: via, max_step: Length::<W>::INFINITE };
        let search = Problem::new(detours, start).dijkstra().skipping_overflows();
        let mut search = search.with_store(&mut self.store).with_queue(&mut self.queue);
        for _ in 0..SETTLED_PER_LINK * overlay.links(via).len() {
            // With valid weights and no limits, only the allocation of the store can fail.
            let settled =
                search.settle_next(&mut self.unlimited).map_err(|_| StopReason::Memory)?;
            let Some(settled) = settled else { break };
            let Some(max_step) = heaviest_step(&self.unwitnessed, settled.cost) else { break };
            // A witness is noticed at its last link, long before its end would be settled. So no shortcut
            // ever replaces a link that is as light.
            for link in overlay.links(settled.state) {
                self.scans += 1;
                if link.weight > max_step.0 {
                    break;
                }
                if wanted_bits & filter_bit(link.to) != 0 && link.ways.leads_out() {
                    let cost = settled.cost.and(link.weight);
                    self.unwitnessed
                        .retain(|wanted| wanted.to != link.to || heaviest_witness(wanted) < cost);
                }
            }
            // The heaviest shortcut may just have been dropped, which tightens the limit.
            let Some(max_step) = heaviest_step(&self.unwitnessed, settled.cost) else { break };
            search.space_mut().max_step = max_step;
        }
        Ok(())
    }
}

/// Returns a vertex's bit in a Bloom filter of one word. With it, most links need no scan of the
/// list.
#[inline(always)]
fn filter_bit(vertex: Vertex) -> u64 {
    1 << (vertex % u64::BITS)
}

/// Returns the most that a way of this `cost` can add and still be a witness for one of the `unwitnessed`.
#[inline(always)]
fn heaviest_step<W: Cost>(unwitnessed: &[OverlayLink], cost: Length<W>) -> Option<Length<W>> {
    let heaviest = heaviest_witness(unwitnessed.last()?);
    if cost <= heaviest { Some(heaviest.minus(cost)) } else { None }
}

#[inline(always)]
fn heaviest_witness<W: Cost>(shortcut: &OverlayLink) -> Length<W> {
    Length::new(shortcut.weight).with_tolerance()
}
