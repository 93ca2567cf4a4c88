//! The *overlay*: the vertices that are not contracted yet, with their arcs and shortcuts.
//!
//! It has no loops, and at most one link from one vertex to another: the lightest. A link is listed at both
//! of its ends. Where the way back is its mirror image, one link serves both ways, which on roads halves
//! the memory.

use search_core::internal::memory::vec_bytes;
use search_core::{Cost, prefetch};

use super::skeleton::NO_VIA;
use crate::hierarchy::length::Weight;
use crate::model::graph::Graph;
use crate::model::ids::Vertex;

/// Which ways a link leads, seen from the vertex that lists it. They sort as a skeleton's row does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Ways {
    Out,
    Both,
    In,
}

impl Ways {
    #[inline(always)]
    pub(super) fn leads_out(self) -> bool {
        self != Self::In
    }

    #[inline(always)]
    pub(super) fn leads_in(self) -> bool {
        self != Self::Out
    }

    fn reversed(self) -> Self {
        match self {
            Self::Out => Self::In,
            Self::Both => Self::Both,
            Self::In => Self::Out,
        }
    }

    /// Returns what is left without the ways of `other`: one way at most, since that has at least one.
    fn without(self, other: Self) -> Option<Self> {
        match (self.leads_out() && !other.leads_out(), self.leads_in() && !other.leads_in()) {
            (true, _) => Some(Self::Out),
            (_, true) => Some(Self::In),
            (false, false) => None,
        }
    }
}

/// Packed, since these are most of the memory of preparing.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub(super) struct OverlayLink {
    pub(super) weight: Weight,
    pub(super) to: Vertex,
    /// The vertex that a shortcut passes through, or [`NO_VIA`].
    pub(super) via: Vertex,
    /// How many arcs of the graph it stands for. It only guides the order, so it may saturate.
    pub(super) hops: u16,
    pub(super) ways: Ways,
    /// Whether it is an arc, or a shortcut whose halves both lead both ways. Only then can the way back
    /// be its mirror image.
    pub(super) can_mirror: bool,
}

pub(super) struct Overlay {
    /// The links of each vertex, lightest first, so that a search can skip all that are too heavy.
    rows: Vec<Vec<OverlayLink>>,
    /// Whether every link leads both ways. Contraction keeps it so.
    is_symmetric: bool,
    /// The bytes of all rows, as a running total.
    link_bytes: usize,
    /// The links looked at to insert and remove others.
    scans: u64,
}

impl Overlay {
    pub(super) fn new<W: Cost>(graph: &Graph<W>) -> Self {
        let mut rows = Vec::with_capacity(graph.vertex_count());
        let mut arcs = Vec::new();
        for vertex in 0..graph.vertex_count() as Vertex {
            arcs.clear();
            arcs.extend(graph.edges_from(vertex).map(|(_, to, w)| arc_link(to, w, Ways::Out)));
            arcs.extend(graph.edges_into(vertex).map(|(_, to, w)| arc_link(to, w, Ways::In)));
            arcs.retain(|arc| arc.to != vertex);
            // Of parallel arcs the lightest comes first, and stays.
            arcs.sort_unstable_by_key(|arc| (arc.to, arc.ways, arc.weight));
            arcs.dedup_by_key(|arc| (arc.to, arc.ways));
            arcs.dedup_by(|back, out| {
                let is_mirror = (back.to, back.weight) == (out.to, out.weight);
                if is_mirror {
                    out.ways = Ways::Both;
                }
                is_mirror
            });
            arcs.sort_by_key(|arc| arc.weight);
            rows.push(arcs.clone());
        }
        let is_symmetric = rows.iter().flatten().all(|link| link.ways == Ways::Both);
        let link_bytes = rows.iter().map(|row| vec_bytes(row, 0)).sum();
        Self { rows, is_symmetric, link_bytes, scans: 0 }
    }

    /// Returns the bytes of [`new`](Self::new) if every arc has its mirror image. Otherwise the links take
    /// up to twice as many.
    pub(super) fn initial_bytes<W: Cost>(graph: &Graph<W>) -> usize {
        graph.vertex_count() * size_of::<Vec<OverlayLink>>()
            + graph.arc_count() * size_of::<OverlayLink>()
    }

    pub(super) fn bytes(&self) -> usize {
        vec_bytes(&self.rows, 0) + self.link_bytes
    }

    pub(super) fn scans(&self) -> u64 {
        self.scans
    }

    pub(super) fn vertex_count(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn is_symmetric(&self) -> bool {
        self.is_symmetric
    }

    #[inline(always)]
    pub(super) fn links(&self, vertex: Vertex) -> &[OverlayLink] {
        &self.rows[vertex as usize]
    }

    /// Starts to load the links of `vertex` into the cache.
    #[inline(always)]
    pub(super) fn prefetch_links(&self, vertex: Vertex) {
        if let Some(first) = self.links(vertex).first() {
            prefetch(first);
        }
    }

    /// Takes out `vertex`, and returns the links that it had.
    pub(super) fn remove(&mut self, vertex: Vertex) -> Vec<OverlayLink> {
        let links = std::mem::take(&mut self.rows[vertex as usize]);
        self.link_bytes -= vec_bytes(&links, 0);
        for link in &links {
            let row = &mut self.rows[link.to as usize];
            self.scans += row.len() as u64;
            row.retain(|other| other.to != vertex);
        }
        links
    }

    /// Adds a shortcut at both of its ends, in the place of any heavier link the same way.
    pub(super) fn insert(&mut self, from: Vertex, link: OverlayLink) {
        self.insert_at(from, link);
        self.insert_at(link.to, OverlayLink { to: from, ways: link.ways.reversed(), ..link });
    }

    fn insert_at(&mut self, vertex: Vertex, mut link: OverlayLink) {
        let row = &mut self.rows[vertex as usize];
        self.scans += row.len() as u64;
        self.link_bytes -= vec_bytes(row, 0);
        row.retain_mut(|old| {
            if old.to != link.to {
                return true;
            }
            if old.via == link.via && old.can_mirror && link.can_mirror {
                // A vertex is contracted once, and has one two-way link to each neighbour. So these two have
                // the same halves and weight: this is the way back of a shortcut just added.
                link.ways = Ways::Both;
                return false;
            }
            let ways_left = old.ways.without(link.ways);
            old.ways = ways_left.unwrap_or(old.ways);
            ways_left.is_some()
        });
        row.insert(row.partition_point(|other| other.weight <= link.weight), link);
        self.link_bytes += vec_bytes(row, 0);
    }
}

fn arc_link<W: Cost>(to: Vertex, weight: W, ways: Ways) -> OverlayLink {
    OverlayLink { weight: weight.key(), to, via: NO_VIA, hops: 1, ways, can_mirror: true }
}
