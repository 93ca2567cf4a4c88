//! The vertices and edges that a query may not use.

use search_core::Cost;

use super::adjacency::Arc;
use super::error::Error;
use super::graph::Graph;
use super::ids::{EdgeId, Vertex};

/// Vertices and edges that routes may not use; see [`RouteQuery::avoiding`](crate::RouteQuery::avoiding).
///
/// It takes at most a bit for each vertex and edge, and serves any number of queries and threads.
#[derive(Clone, Debug, Default)]
#[doc(alias("blocked", "closed", "excluded", "filter"))]
pub struct Avoided {
    vertices: IdSet,
    edges: IdSet,
    /// The size of the graph that it was made for, to detect most uses with another graph.
    vertex_count: usize,
    edge_count: usize,
}

impl Avoided {
    /// Collects some vertices and edges of `graph`. An edge that leads both ways is avoided both ways.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchVertex`] or [`Error::NoSuchEdge`].
    pub fn new<W: Cost>(
        graph: &Graph<W>,
        vertices: impl IntoIterator<Item = Vertex>,
        edges: impl IntoIterator<Item = EdgeId>,
    ) -> Result<Self, Error> {
        let mut avoided = Self {
            vertex_count: graph.vertex_count(),
            edge_count: graph.edge_count(),
            ..Self::default()
        };
        for vertex in vertices {
            avoided.vertices.insert(graph.check(vertex)?);
        }
        for edge in edges {
            if edge as usize >= graph.edge_count() {
                return Err(Error::NoSuchEdge { edge, edges: graph.edge_count() });
            }
            avoided.edges.insert(edge);
        }
        Ok(avoided)
    }

    /// Returns whether this vertex is avoided.
    #[inline(always)]
    pub fn has_vertex(&self, vertex: Vertex) -> bool {
        self.vertices.contains(vertex)
    }

    /// Returns whether this edge is avoided by its id, whatever its ends.
    #[inline(always)]
    pub fn has_edge(&self, edge: EdgeId) -> bool {
        self.edges.contains(edge)
    }

    /// Returns whether an arc is of an avoided edge, or leads to an avoided vertex.
    #[inline(always)]
    pub(crate) fn bars<W>(&self, arc: &Arc<W>) -> bool {
        self.has_vertex(arc.to) || self.has_edge(arc.edge)
    }

    /// Returns whether nothing is avoided.
    pub fn is_empty(&self) -> bool {
        self.vertices.words.is_empty() && self.edges.words.is_empty()
    }

    /// Returns whether `graph` has as many vertices and edges as the one that it was made for.
    pub(crate) fn suits<W: Cost>(&self, graph: &Graph<W>) -> bool {
        self.vertex_count == graph.vertex_count() && self.edge_count == graph.edge_count()
    }
}

/// A bit for each id, as far as the greatest member.
#[derive(Clone, Debug, Default)]
struct IdSet {
    words: Vec<u64>,
}

impl IdSet {
    fn insert(&mut self, id: u32) {
        let word = (id / u64::BITS) as usize;
        if word >= self.words.len() {
            self.words.resize(word + 1, 0);
        }
        self.words[word] |= 1 << (id % u64::BITS);
    }

    #[inline(always)]
    fn contains(&self, id: u32) -> bool {
        let word = self.words.get((id / u64::BITS) as usize);
        word.is_some_and(|word| (word >> (id % u64::BITS)) & 1 == 1)
    }
}
