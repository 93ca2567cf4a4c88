//! Contraction: which vertex is next, and when to give up.
//!
//! The next vertex is the one of least *priority*, which is low if contracting it adds few and
//! short shortcuts, and high if much has been contracted beneath it. Contracting a vertex changes
//! the priorities of its neighbours, but each is recomputed only when it reaches the top of the
//! queue (*lazy update*).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use search_core::internal::memory::{self, binary_heap_bytes};
use search_core::{Budget, Cost, StopReason};

use super::allowance::{Allowance, MAX_CONTRACTED_LINKS, SAMPLE_STRIDE};
use super::assemble;
use super::overlay::{Overlay, OverlayLink, Ways};
use super::skeleton::{Skeleton, SkeletonLink, SkeletonRow};
use super::witness::{BYTES_PER_VERTEX, Shortcut, WitnessSearch};
use crate::hierarchy::error::PrepareError;
use crate::hierarchy::links::{Links, MAX_LINKS};
use crate::model::graph::Graph;
use crate::model::ids::Vertex;

/// Priorities are whole numbers, in thousandths.
const PRIORITY_UNIT: u64 = 1000;
/// What each level beneath a vertex adds. It spreads the contraction evenly, which keeps climbs short. At 200, a
/// lattice takes twice the work.
const PRIORITY_PER_LEVEL: u64 = 300;
/// What each of a vertex's arcs adds. A vertex with many arcs is expensive to evaluate, so it
/// should be taken from the queue seldom.
const PRIORITY_PER_ARC: u64 = 20;

/// Priorities are rounded down to a multiple of this. Ties go by number, so the many vertices of one step are
/// contracted in one sweep through memory. The hierarchy is hardly any larger for it.
const PRIORITY_STEP: u64 = 250;

/// A vertex whose priority has risen is still contracted if it is within this many steps of the least. Each time
/// that it goes back its witnesses are searched for again, and high in the hierarchy that is most of the work.
const SLACK_STEPS: u32 = 2;

/// The priority of a hub, which delays it until its neighbours are contracted.
const HUB_PRIORITY: u32 = u32::MAX;

/// The clock and the memory are looked at once in this many priorities.
const PRIORITIES_PER_CHECK: u64 = 64;

pub(in crate::hierarchy) fn build<W: Cost>(
    graph: &Graph<W>,
    budget: &Budget,
) -> Result<Links, PrepareError> {
    let skeleton = contract_all(graph, budget)?;
    check_room(skeleton.bytes() + assemble::bytes_for(&skeleton), budget)?;
    Ok(assemble::assemble(&skeleton, graph))
}

fn contract_all<W: Cost>(graph: &Graph<W>, budget: &Budget) -> Result<Skeleton, PrepareError> {
    if graph.arc_count() > MAX_LINKS {
        return Err(PrepareError::TooLarge);
    }
    let allowance = Allowance::for_graph(graph)?;
    check_room(Contraction::initial_bytes(graph), budget)?;
    let mut contraction = Contraction::<W> {
        overlay: Overlay::new(graph),
        witnesses: WitnessSearch::new(),
        shortcuts: Vec::new(),
        queue: BinaryHeap::with_capacity(graph.vertex_count()),
        skeleton: Skeleton {
            rows: vec![SkeletonRow::default(); graph.vertex_count()],
            links: Vec::new(),
        },
        allowance,
        priorities: 0,
    };
    contraction.run(budget)?;
    Ok(contraction.skeleton)
}

/// Fails unless both the limit and the system have room for `bytes`.
fn check_room(bytes: usize, budget: &Budget) -> Result<(), StopReason> {
    /// Less than this is not worth a system call.
    const UNASKED_BYTES: usize = 1 << 20;

    if !budget.fits(bytes) || (bytes > UNASKED_BYTES && !memory::is_available(bytes)) {
        return Err(StopReason::Memory);
    }
    Ok(())
}

struct Contraction<W> {
    overlay: Overlay,
    witnesses: WitnessSearch<W>,
    /// The shortcuts needed by the vertex whose priority was computed last.
    shortcuts: Vec<Shortcut>,
    /// The vertices that are left, each under its priority as it last was.
    queue: BinaryHeap<Reverse<(u32, Vertex)>>,
    skeleton: Skeleton,
    allowance: Allowance,
    /// How many priorities have been computed.
    priorities: u64,
}

impl<W: Cost> Contraction<W> {
    fn initial_bytes(graph: &Graph<W>) -> usize {
        let for_each_vertex = size_of::<(u32, Vertex)>() + size_of::<SkeletonRow>();
        Overlay::initial_bytes(graph) + graph.vertex_count() * (for_each_vertex + BYTES_PER_VERTEX)
    }

    fn bytes(&self) -> usize {
        self.overlay.bytes()
            + self.overlay.vertex_count() * BYTES_PER_VERTEX
            + binary_heap_bytes(&self.queue, 0)
            + self.skeleton.bytes()
    }

    fn run(&mut self, budget: &Budget) -> Result<(), PrepareError> {
        let vertices = 0..self.overlay.vertex_count() as Vertex;
        for vertex in vertices.clone().step_by(SAMPLE_STRIDE) {
            self.priority(vertex, budget)?;
        }
        self.allowance.check_sample(self.scans())?;
        for vertex in vertices {
            let priority = self.priority(vertex, budget)?;
            self.queue.push(Reverse((priority, vertex)));
        }
        self.allowance.begin_contracting(self.scans());
        while let Some(Reverse((old_priority, vertex))) = self.queue.pop() {
            let priority = self.priority(vertex, budget)?;
            let next_priority = self.queue.peek().map_or(u32::MAX, |&Reverse((next, _))| next);
            // One that has not risen is still the least.
            if priority > old_priority && priority > next_priority.saturating_add(SLACK_STEPS) {
                self.queue.push(Reverse((priority, vertex)));
                continue;
            }
            if priority == HUB_PRIORITY {
                // All that are left were hubs when last looked at, and over 500 of them are still its
                // neighbours. Such a core is not worth another look.
                return Err(PrepareError::TooDense);
            }
            self.contract(vertex)?;
            self.allowance.check_forecast(self.scans(), self.queue.len())?;
        }
        Ok(())
    }

    /// Returns the work so far, in links looked at.
    fn scans(&self) -> u64 {
        self.witnesses.scans() + self.overlay.scans()
    }

    /// Finds the shortcuts that `vertex` would need now, and returns its priority: terms for its level
    /// and its degree, plus arcs added over arcs removed, plus the same ratio of their lengths in arcs of
    /// the graph (after Abraham, Delling, Goldberg and Werneck, "Hierarchical Hub Labelings for Shortest
    /// Paths", ESA 2012).
    fn priority(&mut self, vertex: Vertex, budget: &Budget) -> Result<u32, PrepareError> {
        self.allowance.check(self.scans())?;
        self.priorities += 1;
        if self.priorities.is_multiple_of(PRIORITIES_PER_CHECK) {
            budget.check()?;
            if !budget.fits(self.bytes()) {
                return Err(StopReason::Memory.into());
            }
        }
        let links = self.overlay.links(vertex);
        if links.len() > MAX_CONTRACTED_LINKS {
            return Ok(HUB_PRIORITY);
        }
        self.witnesses.find_shortcuts(&self.overlay, vertex, &mut self.shortcuts)?;

        let removed = Size::of(links.iter());
        let added = Size::of(self.shortcuts.iter().map(|shortcut| &shortcut.link));
        let priority = PRIORITY_PER_LEVEL * u64::from(self.skeleton.rows[vertex as usize].level)
            + PRIORITY_PER_ARC * removed.arcs
            + PRIORITY_UNIT * added.arcs / removed.arcs.max(1)
            + PRIORITY_UNIT * added.hops / removed.hops.max(1);
        let priority = priority / PRIORITY_STEP;
        Ok(priority.min(u64::from(HUB_PRIORITY - 1)) as u32)
    }

    /// Takes out the vertex whose priority was computed last.
    fn contract(&mut self, vertex: Vertex) -> Result<(), PrepareError> {
        let mut links = self.overlay.remove(vertex);
        for shortcut in &self.shortcuts {
            self.overlay.insert(shortcut.from, shortcut.link);
        }

        let mut row = self.skeleton.rows[vertex as usize];
        row.first_link = self.skeleton.links.len() as u32;
        links.sort_by_key(|link| link.ways);
        for link in links {
            let neighbour = &mut self.skeleton.rows[link.to as usize];
            neighbour.level = neighbour.level.max(row.level + 1);
            match link.ways {
                Ways::Out => row.up_only += 1,
                Ways::Both => row.two_way += 1,
                Ways::In => row.down_only += 1,
            }
            self.skeleton.links.push(SkeletonLink { higher: link.to, via: link.via });
        }
        self.skeleton.rows[vertex as usize] = row;
        if self.skeleton.links.len() > MAX_LINKS {
            return Err(PrepareError::TooLarge);
        }
        Ok(())
    }
}

/// How much of the overlay some links are. One that leads both ways counts twice.
struct Size {
    arcs: u64,
    hops: u64,
}

impl Size {
    fn of<'a>(links: impl Iterator<Item = &'a OverlayLink>) -> Self {
        let mut size = Self { arcs: 0, hops: 0 };
        for link in links {
            let arcs = u64::from(link.ways.leads_out()) + u64::from(link.ways.leads_in());
            size.arcs += arcs;
            size.hops += arcs * u64::from(link.hops);
        }
        size
    }
}
