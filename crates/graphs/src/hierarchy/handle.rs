//! The public type [`Hierarchy`]: making, storing and checking one.

use std::fmt;
use std::io::{self, Read, Write};

use search_core::internal::BudgetHooks;
use search_core::{Cost, Limits};

use super::error::{PrepareError, StoredHierarchyError};
use super::length::Length;
use super::links::Links;
use super::{build, file};
use crate::model::graph::Graph;
use crate::model::pool::Pool;

/// A graph prepared for many queries: a contraction hierarchy.
///
/// Give it to [`RouteQuery::with_hierarchy`](crate::RouteQuery::with_hierarchy), and routes of the same
/// costs come sooner. It pays on roads and networks like them, from some hundreds of queries on, or at
/// once if it is [stored](Self::write). It borrows nothing, and threads can share it.
///
/// With float weights, the costs are the same up to rounding, and a query that avoids something gains nothing.
///
/// # Examples
///
/// ```
/// use graphs::{Graph, Hierarchy};
/// use search_core::Limits;
///
/// let road = Graph::undirected(100, (1..100).map(|town| (town - 1, town, 7u32)))?;
/// // Not every graph has a hierarchy. Without one, the queries run as before.
/// let hierarchy = Hierarchy::new(&road, &Limits::new()).ok();
/// let route = road.between(3, 90).with_hierarchy(hierarchy.as_ref()).shortest()?;
/// assert_eq!(route.unwrap().cost(), 609);
/// # Ok::<(), graphs::Error>(())
/// ```
#[doc(alias("CH", "contraction hierarchy", "Prepared", "FastGraph"))]
pub struct Hierarchy {
    pub(super) links: Links,
    /// The fingerprint of the graph that it was made for.
    fingerprint: u64,
    pub(super) has_zero_weight: bool,
    pub(super) pool: Pool,
}

impl Hierarchy {
    /// Prepares `graph`, within the time and memory of `limits`. Their nodes and cost do not apply.
    ///
    /// # Errors
    ///
    /// The weights are of a custom type or are too large, the graph has no hierarchy worth the work, or
    /// a limit is reached. The work before giving up is linear in the size of the graph.
    pub fn new<W: Cost>(graph: &Graph<W>, limits: &Limits) -> Result<Self, PrepareError> {
        let graph = graph.split();
        check_weights(graph)?;
        let budget = limits.start().for_preparation().start();
        Ok(Self::from_links(build::build(graph, &budget)?, graph))
    }

    /// Reads what [`write`](Self::write) stored for this very graph: the same edges and weights, in the
    /// same order.
    ///
    /// # Errors
    ///
    /// The bytes are of another kind, damaged, for another graph, or from a later version; or the
    /// time or memory of `limits` does not suffice.
    ///
    /// # Examples
    ///
    /// ```
    /// use graphs::{Graph, Hierarchy, StoredHierarchyError};
    ///
    /// let graph = Graph::directed(3, [(0, 1, 2), (1, 2, 2)])?;
    /// let limits = search_core::Limits::new();
    /// let mut stored = Vec::new();
    /// Hierarchy::new(&graph, &limits)?.write(&mut stored)?;
    /// assert!(Hierarchy::read(&graph, &stored[..], &limits).is_ok());
    ///
    /// let slower = Graph::directed(3, [(0, 1, 2), (1, 2, 3)])?;
    /// assert!(matches!(Hierarchy::read(&slower, &stored[..], &limits), Err(StoredHierarchyError::OtherGraph)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[doc(alias = "load")]
    pub fn read<W: Cost>(
        graph: &Graph<W>,
        from: impl Read,
        limits: &Limits,
    ) -> Result<Self, StoredHierarchyError> {
        let graph = graph.split();
        Ok(Self::from_links(file::read(from, graph, &limits.start())?, graph))
    }

    /// Stores it, with a version, a checksum and the fingerprint of its graph, but not the graph itself.
    ///
    /// # Errors
    ///
    /// The writer fails.
    #[doc(alias = "save")]
    pub fn write(&self, to: impl Write) -> io::Result<()> {
        file::write(&self.links, self.fingerprint, to)
    }

    /// Returns whether it was made for a graph with the same edges and weights as this one.
    pub(crate) fn is_for<W: Cost>(&self, graph: &Graph<W>) -> bool {
        W::PRIMITIVE && graph.split().fingerprint() == self.fingerprint
    }

    /// Returns the bytes of the hierarchy itself. Beside those, it keeps the memory of its queries for reuse: up to 40
    /// bytes a vertex for each that has run at the same time.
    pub fn bytes(&self) -> usize {
        self.links.bytes()
    }

    fn from_links<W: Cost>(links: Links, graph: &Graph<W>) -> Self {
        let has_zero_weight = links.has_zero_weight();
        Self { links, fingerprint: graph.fingerprint(), has_zero_weight, pool: Pool::default() }
    }
}

impl fmt::Debug for Hierarchy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hierarchy").field("bytes", &self.bytes()).finish_non_exhaustive()
    }
}

/// Makes sure that the cost of every simple path fits a [`Length`]. So a sum that overflows is never a
/// distance, and can be dropped.
fn check_weights<W: Cost>(graph: &Graph<W>) -> Result<(), PrepareError> {
    if !W::PRIMITIVE {
        return Err(PrepareError::UnsuitableWeights);
    }
    // A simple path leaves each vertex once at most.
    let mut costliest_path = Length::<W>::ZERO;
    for vertex in 0..graph.vertex_count() as u32 {
        let heaviest = graph.arcs(vertex).map(|(_, arc)| arc.weight.key()).max();
        costliest_path = costliest_path.and(heaviest.unwrap_or(0));
    }
    if costliest_path >= Length::INFINITE {
        return Err(PrepareError::WeightsTooLarge);
    }
    Ok(())
}
