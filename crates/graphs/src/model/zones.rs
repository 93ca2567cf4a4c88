//! Zones: vertices at which a route may begin or end, but which it may not pass through.
//!
//! Each zone is split in two, as is usual in traffic assignment. The zone itself keeps the arcs
//! that leave it, and a new *arrival* vertex takes those that enter it. Every method, and every
//! hierarchy, runs on that split graph unchanged, and so cannot get zones wrong.

use search_core::Cost;

use super::adjacency::Arc;
use super::error::Error;
use super::graph::Graph;
use super::ids::{Direction, EdgeId, MAX_COUNT, Vertex};

/// How a graph relates to zones.
#[derive(Clone, Debug)]
pub(super) enum Zones<W> {
    None,
    /// It has zones, and its queries run on this split graph.
    Split(Box<Graph<W>>),
    /// It is the split graph of another. Zone `z` arrives at the vertex `first_arrival + z`.
    Arrivals {
        first_arrival: Vertex,
    },
}

impl<W: Cost> Graph<W> {
    /// Makes zones of the vertices below `count`: routes may begin and end at a zone, but never
    /// pass through one. TNTP files have them, and the reader calls this.
    ///
    /// Zones hold in every query of this crate, with or without a hierarchy. They cannot be
    /// expressed as a [`Space`](search_core::Space), whose moves do not know where a route began, so
    /// a search of [`search_core`] on such a graph fails with an error.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchVertex`] if the graph has fewer vertices, or [`Error::TooLarge`].
    ///
    /// # Examples
    ///
    /// ```
    /// let graph = graphs::Graph::undirected(3, [(1, 0, 1), (0, 2, 1), (1, 2, 5)])?.with_zones(1)?;
    /// assert_eq!(graph.between(1, 2).shortest()?.unwrap().cost(), 5);
    /// assert_eq!(graph.between(1, 0).shortest()?.unwrap().cost(), 1);
    /// # Ok::<(), graphs::Error>(())
    /// ```
    #[doc(alias("centroids", "first_thru_node"))]
    pub fn with_zones(mut self, count: Vertex) -> Result<Self, Error> {
        self.zones = Zones::None;
        let Some(last_zone) = count.checked_sub(1) else { return Ok(self) };
        self.check(last_zone)?;
        let vertices = self.vertex_count() + count as usize;
        if vertices > MAX_COUNT || self.edge_count() >= MAX_COUNT {
            return Err(Error::TooLarge);
        }
        let first_arrival = self.vertex_count() as Vertex;
        let arrive = move |to| if to < count { first_arrival + to } else { to };
        let rows = (0..first_arrival).map(|tail| (tail, self.forward().row(tail)));
        let arcs = rows.flat_map(|(tail, row)| {
            row.iter().map(move |&arc| (tail, Arc { to: arrive(arc.to), ..arc }))
        });
        // The empty walk from a zone to itself needs an arc too. All of those share one extra edge.
        let edge = self.edge_count() as EdgeId;
        let stays = (0..count).map(|zone| (zone, Arc { to: arrive(zone), edge, weight: W::ZERO }));

        let mut split = Self::from_arcs(vertices, self.edge_count() + 1, stays.chain(arcs), false)?;
        split.zones = Zones::Arrivals { first_arrival };
        self.zones = Zones::Split(Box::new(split));
        Ok(self)
    }

    /// Returns the number of [zones](Self::with_zones), which are the vertices below it.
    pub fn zone_count(&self) -> Vertex {
        (self.split().vertex_count() - self.vertex_count()) as Vertex
    }

    /// Returns the graph that queries run on, which without zones is this one.
    pub(crate) fn split(&self) -> &Self {
        match &self.zones {
            Zones::Split(split) => split,
            _ => self,
        }
    }

    /// Returns the vertex of the split graph at which routes to `target` end.
    pub(crate) fn arrival(&self, target: Vertex) -> Vertex {
        if target < self.zone_count() { self.vertex_count() as Vertex + target } else { target }
    }

    /// Returns the vertex of the split graph at which a search from `end` begins.
    pub(crate) fn start_of(&self, end: Vertex, direction: Direction) -> Vertex {
        if direction == Direction::Forward { end } else { self.arrival(end) }
    }

    /// Returns the vertex that a vertex of this split graph stands for.
    #[inline]
    pub(crate) fn unsplit(&self, vertex: Vertex) -> Vertex {
        match self.zones {
            Zones::Arrivals { first_arrival } if vertex >= first_arrival => vertex - first_arrival,
            _ => vertex,
        }
    }

    /// Returns whether an edge of this split graph only stands for staying at a zone.
    #[inline]
    pub(crate) fn is_stay(&self, edge: EdgeId) -> bool {
        matches!(self.zones, Zones::Arrivals { .. }) && edge as usize == self.edge_count() - 1
    }
}
