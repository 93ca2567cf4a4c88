//! A graph together with what its file called things.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::sync::OnceLock;

use super::cost_limit::CostLimit;
use super::error::UnknownVertex;
use super::names::Names;
use super::scale::SATURATED;
use crate::model::graph::Graph;
use crate::model::ids::Vertex;

/// A graph with named vertices, and weights in fixed point.
#[derive(Clone, Debug)]
pub struct Network {
    pub(super) graph: Graph<u64>,
    pub(super) names: Names,
    pub(super) decimals: u32,
    pub(super) weight_name: Option<String>,
    pub(super) two_way_edges: usize,
    /// Whether some weight is only a stand-in for one that does not fit.
    pub(super) has_saturated: bool,
    /// The least vertex of each vertex's weak component, or `None` if memory was short.
    pub(super) components: OnceLock<Option<Vec<Vertex>>>,
}

impl Network {
    /// Returns the graph. Its edge ids count the file's edges from zero.
    ///
    /// A closed edge has an id, but leaves no vertex. An edge with a cost for the way back leaves
    /// both of its ends under one id.
    pub fn graph(&self) -> &Graph<u64> {
        &self.graph
    }

    /// Returns the graph, and drops the names.
    pub fn into_graph(self) -> Graph<u64> {
        self.graph
    }

    /// Returns the vertex of this name.
    ///
    /// `None` is a vertex that a DIMACS header declares, that has no edge, and that the graph
    /// leaves out because there are very many like it.
    ///
    /// # Errors
    ///
    /// No vertex has the name.
    pub fn vertex(&self, name: &str) -> Result<Option<Vertex>, UnknownVertex> {
        self.names.vertex(name.trim())
    }

    /// Returns whether a vertex has this name, without looking for a name to suggest.
    pub fn has_vertex(&self, name: &str) -> bool {
        self.names.contains(name.trim())
    }

    /// Returns whether a route would join two vertices if every edge led both ways.
    ///
    /// The first call takes a pass over the graph. It returns `false` if memory is too short, or
    /// if the graph has zones, which may be all that joins them.
    pub fn are_joined(&self, first: Vertex, second: Vertex) -> bool {
        if self.graph.zone_count() > 0 {
            return false;
        }
        let Some(components) = self.components.get_or_init(|| weak_components(&self.graph)) else {
            return false;
        };
        let component = components.get(first as usize);
        component.is_some() && component == components.get(second as usize)
    }

    /// Returns whether a route of this cost takes an edge that is too heavy for 64 bits.
    ///
    /// Such an edge weighs `u64::MAX - 1` in the graph, so a route over it comes after all others,
    /// and either has that cost or makes its search fail with an overflow.
    pub fn overflows(&self, cost: u64) -> bool {
        self.has_saturated && cost >= SATURATED
    }

    /// Returns the name of a vertex, or `None` if the graph has no such vertex.
    pub fn name(&self, vertex: Vertex) -> Option<Cow<'_, str>> {
        let vertex = self.graph.check(vertex).ok()?;
        Some(self.names.name(vertex))
    }

    /// Returns the number of decimal places: a weight of 1 in the file is 10 to that power.
    pub fn decimals(&self) -> u32 {
        self.decimals
    }

    /// Writes a cost in the file's units, exactly and without trailing zeros. One that
    /// [`overflows`](Self::overflows) is only a lower bound.
    pub fn decimal(&self, cost: u64) -> impl Display + use<> {
        Decimal { cost, places: self.decimals as usize }
    }

    /// Returns the greatest cost in the graph that is within a limit in the file's units. It
    /// undoes [`decimal`](Self::decimal), and rounds down.
    ///
    /// A limit too large for 64 bits gives `u64::MAX`, which limits nothing.
    ///
    /// # Examples
    ///
    /// ```
    /// let network = graphs::read::Reader::new().read("a b 0.1\nb c 0.25\n".as_bytes())?;
    /// assert_eq!(network.max_cost(&"0.35".parse()?), 35);
    /// assert_eq!(network.max_cost(&"0.3499".parse()?), 34);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn max_cost(&self, limit: &CostLimit) -> u64 {
        limit.scaled(self.decimals).unwrap_or(u64::MAX)
    }

    /// Returns the name of the column or attribute that the weights are from, or `None` if each
    /// edge costs 1. Weights that the file does not name are called `weight`.
    pub fn weight_name(&self) -> Option<&str> {
        self.weight_name.as_deref()
    }

    /// Returns how many edges lead both ways.
    pub fn two_way_edge_count(&self) -> usize {
        self.two_way_edges
    }
}

/// Labels each vertex with the least that it is joined to, by union-find with path halving.
fn weak_components(graph: &Graph<u64>) -> Option<Vec<Vertex>> {
    fn root(parents: &mut [Vertex], mut vertex: Vertex) -> Vertex {
        while parents[vertex as usize] != vertex {
            parents[vertex as usize] = parents[parents[vertex as usize] as usize];
            vertex = parents[vertex as usize];
        }
        vertex
    }
    let vertices = 0..graph.vertex_count() as Vertex;
    let mut parents = Vec::new();
    parents.try_reserve_exact(vertices.len()).ok()?;
    parents.extend(vertices.clone());
    for tail in vertices.clone() {
        for (_, head, _) in graph.edges_from(tail) {
            let [first, second] = [tail, head].map(|end| root(&mut parents, end));
            parents[first.max(second) as usize] = first.min(second);
        }
    }
    for vertex in vertices {
        parents[vertex as usize] = root(&mut parents, vertex);
    }
    Some(parents)
}

/// The number `cost / 10^places`.
struct Decimal {
    cost: u64,
    places: usize,
}

impl Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.places == 0 {
            return self.cost.fmt(f);
        }
        // The padding leaves at least one digit before the point.
        let mut digits = format!("{:0width$}", self.cost, width = self.places + 1);
        digits.insert(digits.len() - self.places, '.');
        f.pad(digits.trim_end_matches('0').trim_end_matches('.'))
    }
}
