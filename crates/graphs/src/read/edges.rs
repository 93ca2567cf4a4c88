//! The edges that a parser collects, and how they become a network.

use std::sync::OnceLock;

use super::error::{Cause, try_collect, try_push};
use super::names::Names;
use super::network::Network;
use super::number::Weight;
use super::options::{Reader, Ways};
use super::scale::{SATURATED, choose_places, rescaled};
use crate::model::adjacency::Arc;
use crate::model::graph::Graph;
use crate::model::ids::{EdgeId, MAX_COUNT, Vertex};

/// A header may declare this many vertices for each edge, and this many more, and get them all.
/// Beyond that, a few bytes of text could claim gigabytes of memory.
const DECLARED_VERTICES_PER_EDGE: usize = 4;
const DECLARED_SPARE_VERTICES: usize = 1024;

/// The name of weights that the file does not name.
pub(super) const UNNAMED_WEIGHT: &str = "weight";

/// A file's edges in its order, closed ones included. Each list has an item for every edge.
#[derive(Default)]
pub(super) struct Edges {
    pub(super) ends: Vec<[Vertex; 2]>,
    pub(super) ways: Vec<Ways>,
    /// The name and the values of the weights, or `None` if each edge costs 1.
    pub(super) weights: Option<(String, Vec<Weight>)>,
    /// The weights of the backward direction, where the file has them.
    pub(super) reverse_weights: Option<Vec<Weight>>,
}

impl Edges {
    #[inline]
    pub(super) fn push(&mut self, ends: [Vertex; 2], ways: Ways) -> Result<(), Cause> {
        if self.len() >= MAX_COUNT {
            return Err(Cause::TooLarge);
        }
        try_push(&mut self.ends, ends)?;
        try_push(&mut self.ways, ways)
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub(super) fn weight(&self, edge: usize) -> Weight {
        self.weights.as_ref().map_or(Weight::ONE, |(_, weights)| weights[edge])
    }

    /// Names the vertices by the numbers from 1 to `count`. It leaves out those without edges if
    /// they would take more memory than the edges do.
    pub(super) fn number_vertices(&mut self, count: u32) -> Result<Names, Cause> {
        if count as usize <= DECLARED_VERTICES_PER_EDGE * self.len() + DECLARED_SPARE_VERTICES {
            return Ok(Names::Numbered { count, used: None });
        }
        let mut used = try_collect(self.ends.as_flattened().iter().copied())?;
        used.sort_unstable();
        used.dedup();
        for end in self.ends.as_flattened_mut() {
            *end = used.partition_point(|other| other < end) as Vertex;
        }
        Ok(Names::Numbered { count, used: Some(used) })
    }

    pub(super) fn into_network(mut self, names: Names, options: &Reader) -> Result<Network, Cause> {
        self.settle_ways(options);
        let (name, weights) = self.weights.take().unzip();
        let mut weights = match weights {
            Some(weights) => weights,
            None => try_collect(std::iter::repeat_n(Weight::ONE, self.len()))?,
        };
        let mut reverse = self.reverse_weights.take().unwrap_or_default();

        let open = weights.iter().chain(&reverse).copied().filter(|weight| weight.is_open());
        let decimals = choose_places(open, options.round)?;
        let mut has_saturated = false;
        for weight in weights.iter_mut().chain(&mut reverse).filter(|weight| weight.is_open()) {
            let scaled = rescaled(*weight, decimals);
            has_saturated |= scaled.is_none();
            weight.digits = scaled.unwrap_or(SATURATED);
        }
        Ok(Network {
            graph: self.build(names.len(), &weights, &reverse)?,
            names,
            decimals,
            weight_name: name.filter(|_| !options.unweighted),
            two_way_edges: self.ways.iter().filter(|&&ways| ways == Ways::Both).count(),
            has_saturated,
            components: OnceLock::new(),
        })
    }

    /// Closes each direction whose weight says so, and applies the options on direction.
    fn settle_ways(&mut self, options: &Reader) {
        for edge in 0..self.len() {
            let forward = self.weight(edge);
            let backward = self.reverse_weights.as_ref().map_or(forward, |weights| weights[edge]);
            let mut ways = self.ways[edge].and(Ways::new(forward.is_open(), backward.is_open()));
            // With a weight for each direction, each of the two already leads one way.
            if options.directed && ways == Ways::Both && self.reverse_weights.is_none() {
                ways = Ways::Forward;
            }

            // A loop is the same step either way round. Two arcs would list each walk over it twice.
            let is_loop = self.ends[edge][0] == self.ends[edge][1];
            if (options.undirected || is_loop) && ways != Ways::Closed {
                let is_backward_lighter = ways == Ways::Backward
                    || (ways == Ways::Both && backward.to_f64() < forward.to_f64());
                if is_backward_lighter && let Some((_, weights)) = &mut self.weights {
                    weights[edge] = backward;
                }
                ways = if is_loop { Ways::Forward } else { Ways::Both };
            }
            self.ways[edge] = ways;
        }
        if options.undirected {
            self.reverse_weights = None;
        }
    }

    fn build(
        &self,
        vertices: usize,
        weights: &[Weight],
        reverse: &[Weight],
    ) -> Result<Graph<u64>, Cause> {
        let arc = |edge: usize, is_backward: bool| {
            let [tail, head] = self.ends[edge];
            let (from, to) = if is_backward { (head, tail) } else { (tail, head) };
            let weight = reverse.get(edge).filter(|_| is_backward).unwrap_or(&weights[edge]);
            (from, Arc { to, edge: edge as EdgeId, weight: weight.digits })
        };
        let edges = 0..self.len();
        // The common case gets the faster loop.
        let graph = if self.ways.iter().all(|&ways| ways == Ways::Forward) {
            Graph::from_arcs(vertices, self.len(), edges.map(|edge| arc(edge, false)), false)
        } else {
            let arcs = edges.flat_map(|edge| {
                let forward = self.ways[edge].forward().then(|| arc(edge, false));
                let backward = self.ways[edge].backward().then(|| arc(edge, true));
                forward.into_iter().chain(backward)
            });
            let is_symmetric = |(&[tail, head], ways): (&[Vertex; 2], &Ways)| {
                tail == head || ways.forward() == ways.backward()
            };
            let are_symmetric =
                reverse.is_empty() && self.ends.iter().zip(&self.ways).all(is_symmetric);
            Graph::from_arcs(vertices, self.len(), arcs, are_symmetric)
        };
        // Each vertex and weight has been checked, which leaves only the size to fail.
        graph.map_err(|_| Cause::TooLarge)
    }
}
