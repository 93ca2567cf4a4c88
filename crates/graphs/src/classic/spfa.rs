//! Shortest paths under negative weights, and the systems of inequalities that they solve.
//!
//! SPFA is the Bellman-Ford-Moore algorithm with a first-in first-out queue. A negative cycle shows
//! as a cycle among the parents. Cherkassky and Goldberg compare the ways of finding one in
//! "Negative-cycle detection algorithms" (Mathematical Programming, 1999).
//!
//! `petgraph`'s `bellman_ford` and `spfa` are not used: they say only that there is a negative
//! cycle, and its `find_negative_cycle` takes floats and gives vertices. Callers here need exact
//! integers, many sources at once, and the cycle's edges, which are the constraints at fault.

use std::collections::VecDeque;

use super::cycle::{OrCycle, Parent, find_parent_cycle};
use crate::model::error::Error;
use crate::model::graph::Graph;
use crate::model::ids::{EdgeId, Vertex};

/// Returns the distance of each vertex from `source`, or a negative cycle that it can reach.
///
/// Edges are `(tail, head, weight)`, and weights may have any sign. A vertex that cannot be reached
/// has no distance.
///
/// This is SPFA: Bellman-Ford with a queue of the vertices that improved. It takes O(VE) time at
/// worst, and usually far less.
///
/// # Errors
///
/// A vertex out of range, or a distance that does not fit an `i64`.
///
/// # Examples
///
/// ```
/// use graphs::{OrCycle, spfa};
///
/// assert_eq!(spfa(3, &[(0, 1, -2)], 0)?, OrCycle::Answer(vec![Some(0), Some(-2), None]));
/// assert!(matches!(spfa(2, &[(0, 1, -2), (1, 0, 1)], 0)?, OrCycle::Cycle(edges) if edges.len() == 2));
/// # Ok::<(), graphs::Error>(())
/// ```
#[doc(alias("bellman_ford", "negative_cycle"))]
pub fn spfa(
    vertices: usize,
    edges: &[(Vertex, Vertex, i64)],
    source: Vertex,
) -> Result<OrCycle<Vec<Option<i64>>>, Error> {
    let graph = Graph::directed(vertices, edges.iter().map(|&(tail, head, _)| (tail, head, 0)))?;
    let weight_of = |edge: EdgeId| {
        let (_, _, weight) = edges[edge as usize];
        weight
    };
    distances_from([graph.check(source)?], &graph, weight_of)
}

/// Returns values for the variables such that `x[a] - x[b] <= c` for each constraint `(a, b, c)`,
/// or the positions of constraints that contradict each other.
///
/// The values are the largest that satisfy the constraints and are at most zero. It costs one run
/// of [`spfa`], with a vertex for each variable and an edge for each constraint.
///
/// # Errors
///
/// A variable out of range, or a value that does not fit an `i64`.
///
/// # Examples
///
/// ```
/// use graphs::{OrCycle, difference_constraints};
///
/// assert_eq!(difference_constraints(2, &[(0, 1, -3), (1, 0, 5)])?, OrCycle::Answer(vec![-3, 0]));
/// assert!(matches!(difference_constraints(2, &[(0, 1, -3), (1, 0, 2)])?, OrCycle::Cycle(_)));
/// # Ok::<(), graphs::Error>(())
/// ```
pub fn difference_constraints(
    variables: usize,
    constraints: &[(u32, u32, i64)],
) -> Result<OrCycle<Vec<i64>>, Error> {
    // Distances obey `x[a] <= x[b] + c` for each edge from `b` to `a` of weight `c`.
    let graph = Graph::directed(variables, constraints.iter().map(|&(a, b, _)| (b, a, 0)))?;
    let weight_of = |edge: EdgeId| {
        let (_, _, c) = constraints[edge as usize];
        c
    };
    // Every variable is a source, so each gets a distance and none is above zero.
    Ok(match distances_from(0..variables as Vertex, &graph, weight_of)? {
        OrCycle::Answer(distances) => OrCycle::Answer(distances.into_iter().flatten().collect()),
        OrCycle::Cycle(cycle) => OrCycle::Cycle(cycle),
    })
}

/// Distances are summed in 128 bits, so that only a final one can overflow.
const UNREACHED: i128 = i128::MAX;

/// Runs SPFA. A [`Graph`] refuses negative weights, so it gives only the shape.
fn distances_from(
    sources: impl IntoIterator<Item = Vertex>,
    graph: &Graph<u8>,
    weight_of: impl Fn(EdgeId) -> i64,
) -> Result<OrCycle<Vec<Option<i64>>>, Error> {
    let vertices = graph.vertex_count();
    let mut distances = vec![UNREACHED; vertices];
    let mut parents = vec![None; vertices];
    let mut is_queued = vec![false; vertices];
    let mut queue = VecDeque::from_iter(sources);
    for &source in &queue {
        distances[source as usize] = 0;
        is_queued[source as usize] = true;
    }

    let mut improvements_since_check = 0;
    while let Some(tail) = queue.pop_front() {
        is_queued[tail as usize] = false;
        for (edge, head, _) in graph.edges_from(tail) {
            let distance = distances[tail as usize] + i128::from(weight_of(edge));
            if distance >= distances[head as usize] {
                continue;
            }
            distances[head as usize] = distance;
            parents[head as usize] = Some(Parent { edge, tail });
            improvements_since_check += 1;
            if !is_queued[head as usize] {
                is_queued[head as usize] = true;
                queue.push_back(head);
            }
        }
        // Any cycle of parents is negative. Looking takes O(V) time, so looking once in V
        // improvements adds a constant to each.
        if improvements_since_check >= vertices {
            improvements_since_check = 0;
            if let Some(cycle) = find_parent_cycle(&parents) {
                return Ok(OrCycle::Cycle(cycle));
            }
        }
    }
    let distances = distances.into_iter().map(narrow).collect::<Result<_, _>>()?;
    Ok(OrCycle::Answer(distances))
}

fn narrow(distance: i128) -> Result<Option<i64>, search_core::Error> {
    if distance == UNREACHED {
        return Ok(None);
    }
    i64::try_from(distance).map(Some).map_err(|_| search_core::Error::Overflow)
}
