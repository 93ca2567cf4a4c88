//! A multigraph that can be followed forwards and backwards.

use std::ops::Range;
use std::sync::OnceLock;

use search_core::internal::memory::advise_huge_pages;
use search_core::{Cost, Reversible, Space, Successors};

use super::adjacency::{Adjacency, Arc};
use super::error::Error;
use super::ids::{ArcId, Direction, EdgeId, MAX_COUNT, Vertex, rank_by_number};
use super::parallels::Parallels;
use super::pool::Pool;
use super::zones::Zones;

/// An immutable multigraph with weights of type `W`. Parallel edges and loops are kept.
///
/// It is a ranked, reversible [`Space`] whose actions are [`EdgeId`]s, so every algorithm of
/// [`search_core`] runs on it, unless it has [zones](Self::with_zones).
///
/// It keeps the arrays of finished queries for later ones, so a short query is quick in any graph. That
/// takes up to about 50 bytes a vertex for each query that has run at the same time.
///
/// # Examples
///
/// ```
/// use petgraph::visit::EdgeRef;
///
/// let theirs = petgraph::Graph::<(), f64>::from_edges([(0, 1, 0.5), (1, 2, 2.0), (0, 2, 3.0)]);
/// let edges = theirs.edge_references();
/// let edges = edges.map(|e| (e.source().index() as u32, e.target().index() as u32, *e.weight()));
/// let graph = graphs::Graph::directed(theirs.node_count(), edges)?;
///
/// let shortest = search_core::dijkstra(&graph, 0, |&vertex| vertex == 2)?.found().unwrap();
/// assert_eq!((shortest.cost(), shortest.actions()), (2.5, &[0, 1][..]));
/// # Ok::<(), graphs::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias("CSR", "digraph", "multigraph"))]
pub struct Graph<W> {
    /// The arcs by tail. An [`ArcId`] is a position in these.
    forward: Adjacency<W>,
    /// The arcs by head, or `None` if the graph is undirected and they would be the same.
    backward: Option<Adjacency<W>>,
    edge_count: usize,
    /// Computed on first use, since every prepared query compares it.
    fingerprint: OnceLock<u64>,
    /// Computed for the first query that merges parallel edges.
    pub(super) parallels: OnceLock<Parallels>,
    pub(super) zones: Zones<W>,
    pub(crate) pool: Pool,
}

impl<W: Cost> Graph<W> {
    /// Builds a graph on the vertices `0..vertices` from `(tail, head, weight)`, in linear time.
    ///
    /// Weights may be zero but not negative; for those there is [`spfa`](crate::spfa). An infinite float
    /// closes its edge, which keeps its id but leaves no vertex.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchVertex`], [`Error::BadWeight`] or [`Error::TooLarge`].
    pub fn directed(
        vertices: usize,
        edges: impl IntoIterator<Item = (Vertex, Vertex, W)>,
    ) -> Result<Self, Error> {
        let edges = check_edges(vertices, edges)?;
        let backward = Adjacency::new(vertices, arcs_by_tail(&edges).map(reversed))?;
        let forward = Adjacency::new(vertices, arcs_by_tail(&edges))?;
        Ok(Self::new(forward, Some(backward), edges.len()))
    }

    /// Builds a graph whose edges lead both ways, each under one id.
    ///
    /// # Errors
    ///
    /// As for [`directed`](Self::directed).
    pub fn undirected(
        vertices: usize,
        edges: impl IntoIterator<Item = (Vertex, Vertex, W)>,
    ) -> Result<Self, Error> {
        let edges = check_edges(vertices, edges)?;
        let both_ways = arcs_by_tail(&edges).flat_map(|(tail, arc)| {
            // A loop is the same in both directions. Two arcs would list each walk over it twice.
            let directions = if tail == arc.to { 1 } else { 2 };
            [(tail, arc), reversed((tail, arc))].into_iter().take(directions)
        });
        let forward = Adjacency::new(vertices, both_ways)?;
        Ok(Self::new(forward, None, edges.len()))
    }

    /// Builds a graph from what [`edges_from`](Self::edges_from) lists for every vertex of another: each way
    /// along an edge, with that edge's id. An id below `edge_count` may have no way, or one each way.
    ///
    /// # Errors
    ///
    /// As for [`directed`](Self::directed), or [`Error::NoSuchEdge`].
    pub fn with_edge_ids(
        vertices: usize,
        edge_count: usize,
        ways: impl IntoIterator<Item = (EdgeId, (Vertex, Vertex, W))>,
    ) -> Result<Self, Error> {
        if edge_count > MAX_COUNT {
            return Err(Error::TooLarge);
        }
        let (ids, ways): (Vec<_>, Vec<_>) = ways.into_iter().unzip();
        if let Some(&edge) = ids.iter().find(|&&edge| edge as usize >= edge_count) {
            return Err(Error::NoSuchEdge { edge, edges: edge_count });
        }
        let ways = check_edges(vertices, ways)?;
        let mut arcs: Vec<_> = arcs_by_tail(&ways)
            .map(|(tail, arc)| (tail, Arc { edge: ids[arc.edge as usize], ..arc }))
            .collect();
        arcs.sort_by_key(|(_, arc)| arc.edge);
        Self::from_arcs(vertices, edge_count, arcs.iter().copied(), false)
    }

    /// Builds a graph from valid arcs, each with its tail, in order of edge. An edge may have no
    /// arc, or one each way with different weights. If the arcs `are_symmetric`, each has a reverse
    /// of the same edge and weight.
    pub(crate) fn from_arcs(
        vertices: usize,
        edge_count: usize,
        arcs: impl Iterator<Item = (Vertex, Arc<W>)> + Clone,
        are_symmetric: bool,
    ) -> Result<Self, Error> {
        let mut backward = None;
        if !are_symmetric {
            backward = Some(Adjacency::new(vertices, arcs.clone().map(reversed))?);
        }
        Ok(Self::new(Adjacency::new(vertices, arcs)?, backward, edge_count))
    }

    fn new(forward: Adjacency<W>, backward: Option<Adjacency<W>>, edge_count: usize) -> Self {
        Self {
            forward,
            backward,
            edge_count,
            fingerprint: OnceLock::new(),
            parallels: OnceLock::new(),
            zones: Zones::None,
            pool: Pool::default(),
        }
    }

    /// Returns the number of vertices.
    pub fn vertex_count(&self) -> usize {
        self.forward.vertex_count()
    }

    /// Returns the number of edges.
    pub fn edge_count(&self) -> usize {
        self.edge_count
    }

    /// Returns the id, head and weight of each edge that leaves `vertex`, in order of id.
    #[doc(alias("neighbors", "successors"))]
    pub fn edges_from(&self, vertex: Vertex) -> impl Iterator<Item = (EdgeId, Vertex, W)> {
        self.forward.row(vertex).iter().map(|arc| (arc.edge, arc.to, arc.weight))
    }

    /// Returns the id, tail and weight of each edge that enters `vertex`, in order of id.
    #[doc(alias = "predecessors")]
    pub fn edges_into(&self, vertex: Vertex) -> impl Iterator<Item = (EdgeId, Vertex, W)> {
        self.backward().row(vertex).iter().map(|arc| (arc.edge, arc.to, arc.weight))
    }

    #[inline(always)]
    pub(super) fn forward(&self) -> &Adjacency<W> {
        &self.forward
    }

    #[inline(always)]
    pub(super) fn backward(&self) -> &Adjacency<W> {
        self.backward.as_ref().unwrap_or(&self.forward)
    }

    pub(crate) fn rows(&self, direction: Direction) -> &Adjacency<W> {
        if direction == Direction::Forward { self.forward() } else { self.backward() }
    }

    /// Returns the arcs that leave `vertex`.
    #[inline(always)]
    pub(crate) fn arcs(&self, vertex: Vertex) -> impl Iterator<Item = (ArcId, Arc<W>)> {
        self.arcs_in(self.arc_ids(vertex))
    }

    /// Returns the ids of the arcs that leave `vertex`.
    #[inline(always)]
    pub(crate) fn arc_ids(&self, vertex: Vertex) -> Range<ArcId> {
        self.forward.arc_ids(vertex)
    }

    #[inline(always)]
    pub(crate) fn arcs_in(&self, ids: Range<ArcId>) -> impl Iterator<Item = (ArcId, Arc<W>)> {
        ids.clone().zip(self.forward.arcs_in(ids).iter().copied())
    }

    #[inline(always)]
    pub(crate) fn arc(&self, id: ArcId) -> Arc<W> {
        self.forward.arc(id)
    }

    /// Returns whether `vertex` is the tail of `arc`.
    #[inline(always)]
    pub(crate) fn leaves(&self, arc: ArcId, vertex: Vertex) -> bool {
        self.forward.arc_ids(vertex).contains(&arc)
    }

    /// Returns a copy in which every edge is free.
    pub(crate) fn without_weights(&self) -> Self {
        let mut copy = Self::new(self.forward.clone(), self.backward.clone(), self.edge_count);
        copy.forward.clear_weights();
        if let Some(backward) = &mut copy.backward {
            backward.clear_weights();
        }
        copy
    }

    /// Returns the number of arcs: one for each way in which an edge leads.
    pub(crate) fn arc_count(&self) -> usize {
        self.forward.arc_count()
    }

    /// Returns a hash of the ends and the weight of every arc, in order.
    pub(crate) fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| self.forward.fingerprint())
    }

    /// Returns `vertex` if the graph has it.
    pub(crate) fn check(&self, vertex: Vertex) -> Result<Vertex, Error> {
        check_vertex(vertex, self.vertex_count())
    }
}

/// Returns the arc of each edge, with its tail.
fn arcs_by_tail<W: Cost>(
    edges: &[(Vertex, Vertex, W)],
) -> impl Iterator<Item = (Vertex, Arc<W>)> + Clone {
    let arcs = edges.iter().zip(0..);
    let arcs = arcs.map(|(&(tail, to, weight), edge)| (tail, Arc { to, edge, weight }));
    arcs.filter(|(_, arc)| !is_closed(arc.weight))
}

#[inline(always)]
fn is_closed<W: Cost>(weight: W) -> bool {
    W::PRIMITIVE && !W::WHOLE && weight == W::INFINITE
}

/// Returns the same edge as seen from its other end.
fn reversed<W>((from, arc): (Vertex, Arc<W>)) -> (Vertex, Arc<W>) {
    (arc.to, Arc { to: from, ..arc })
}

fn check_vertex(vertex: Vertex, vertices: usize) -> Result<Vertex, Error> {
    if vertex as usize >= vertices {
        return Err(Error::NoSuchVertex { vertex, vertices });
    }
    Ok(vertex)
}

/// Collects the edges, since sorting them takes several passes, and refuses the first bad one.
fn check_edges<W: Cost>(
    vertices: usize,
    edges: impl IntoIterator<Item = (Vertex, Vertex, W)>,
) -> Result<Vec<(Vertex, Vertex, W)>, Error> {
    let edges = edges.into_iter();
    let (fewest_edges, _) = edges.size_hint();
    if vertices > MAX_COUNT || fewest_edges > MAX_COUNT {
        return Err(Error::TooLarge);
    }
    let check = |(edge, (tail, head, weight)): (usize, (Vertex, Vertex, W))| {
        // The engine's addition refuses exactly the weights that no search could use.
        if W::ZERO.plus(weight).is_err() && !is_closed(weight) {
            return Err(Error::BadWeight { edge: edge as EdgeId });
        }
        check_vertex(tail, vertices)?;
        check_vertex(head, vertices)?;
        if edge >= MAX_COUNT {
            return Err(Error::TooLarge);
        }
        Ok((tail, head, weight))
    };
    // To collect results would grow the list by doubling, since their number is not known.
    let mut checked = Vec::new();
    checked.try_reserve_exact(fewest_edges).map_err(|_| Error::TooLarge)?;
    advise_huge_pages(&checked);
    for edge in edges.enumerate() {
        checked.push(check(edge)?);
    }
    Ok(checked)
}

#[inline(always)]
fn push_row<W: Cost>(
    graph: &Graph<W>,
    arcs: &Adjacency<W>,
    vertex: Vertex,
    next: &mut impl Successors<Graph<W>>,
) {
    if matches!(graph.zones, Zones::Split(_)) {
        return next.fail("a graph with zones is no state space; use `between` or `distances`");
    }
    for &Arc { to, edge, weight } in arcs.row(vertex) {
        // Prefetched now, the neighbour's row is in the cache by the time that it is expanded.
        arcs.prefetch_row(to);
        next.push(edge, to, weight);
    }
}

impl<W: Cost> Space for Graph<W> {
    type State = Vertex;
    type Action = EdgeId;
    type Cost = W;

    #[inline(always)]
    fn successors(&self, &vertex: &Vertex, next: &mut impl Successors<Self>) {
        push_row(self, &self.forward, vertex, next);
    }
}

impl<W: Cost> Reversible for Graph<W> {
    #[inline(always)]
    fn predecessors(&self, &vertex: &Vertex, previous: &mut impl Successors<Self>) {
        push_row(self, self.backward(), vertex, previous);
    }
}

rank_by_number!(Graph<W> where W: Cost, |space| space.vertex_count());
