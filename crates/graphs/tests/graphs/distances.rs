//! Distances against Bellman-Ford, on multigraphs with loops, parallel edges and zero weights.

use graphs::{Distance, Distances, Error, Graph};
use proptest::collection::vec;
use proptest::prelude::*;
use search_core::{Cancel, Cost, Limits, StopReason};

/// Weights are bytes, so that heavy edges make distances overflow.
#[derive(Clone, Debug)]
struct Case {
    vertices: u32,
    edges: Vec<(u32, u32, u8)>,
    is_undirected: bool,
    source: u32,
}

fn cases() -> impl Strategy<Value = Case> {
    let heaviest = prop_oneof![Just(1), Just(3), Just(20), Just(254u8)];
    (1..=12u32, heaviest).prop_flat_map(|(vertices, heaviest)| {
        let edges = vec((0..vertices, 0..vertices, 0..=heaviest), 0..=3 * vertices as usize);
        (edges, any::<bool>(), 0..vertices).prop_map(move |(edges, is_undirected, source)| Case {
            vertices,
            edges,
            is_undirected,
            source,
        })
    })
}

impl Case {
    fn graph(&self) -> Graph<u8> {
        let vertices = self.vertices as usize;
        if self.is_undirected {
            Graph::undirected(vertices, self.edges.clone()).unwrap()
        } else {
            Graph::directed(vertices, self.edges.clone()).unwrap()
        }
    }

    fn arcs(&self) -> Vec<(u32, u32, u8)> {
        let mut arcs = self.edges.clone();
        if self.is_undirected {
            arcs.extend(self.edges.iter().map(|&(tail, head, weight)| (head, tail, weight)));
        }
        arcs
    }

    /// Returns the cost and the number of each vertex that the source reaches, sorted.
    fn bellman_ford(&self) -> Vec<(u32, u32)> {
        let mut costs = vec![None; self.vertices as usize];
        costs[self.source as usize] = Some(0);
        for _ in 0..self.vertices {
            for (tail, head, weight) in self.arcs() {
                let Some(to_tail) = costs[tail as usize] else { continue };
                let to_head = to_tail + u32::from(weight);
                if costs[head as usize].is_none_or(|known| to_head < known) {
                    costs[head as usize] = Some(to_head);
                }
            }
        }
        let reached = costs.iter().zip(0..).filter_map(|(&cost, vertex)| Some((cost?, vertex)));
        let mut reached = Vec::from_iter(reached);
        reached.sort_unstable();
        reached
    }

    /// Checks that the list is nearest first and a shortest-path tree of all within `max_cost`.
    fn check(&self, listed: &[Distance<u8>], max_cost: u8) {
        assert!(listed.is_sorted_by_key(|to| to.cost));
        assert_eq!((listed[0].vertex, listed[0].parent), (self.source, None));
        for (index, to) in listed.iter().enumerate().skip(1) {
            let parent = listed[..index].iter().find(|earlier| Some(earlier.vertex) == to.parent);
            let parent = parent.expect("a parent comes before its child");
            assert!(self.arcs().contains(&(parent.vertex, to.vertex, to.cost - parent.cost)));
        }
        let mut found = Vec::from_iter(listed.iter().map(|to| (u32::from(to.cost), to.vertex)));
        found.sort_unstable();
        let mut expected = self.bellman_ford();
        expected.retain(|&(cost, _)| cost <= max_cost.into());
        assert_eq!(found, expected);
    }
}

/// Returns the list, and the engine's error if one ends it.
fn drain<W: Cost>(list: &mut Distances<'_, W>) -> (Vec<Distance<W>>, Option<search_core::Error>) {
    let mut listed = Vec::new();
    while let Some(next) = list.next() {
        match next {
            Ok(distance) => listed.push(distance),
            Err(Error::Search(error)) => {
                assert!(list.next().is_none());
                return (listed, Some(error));
            }
            Err(Error::Stopped(reason)) => {
                assert!(list.next().is_none());
                return (listed, Some(reason.into()));
            }
            Err(error) => panic!("{error}"),
        }
    }
    (listed, None)
}

/// `u8::MAX` itself stands for infinity.
const GREATEST_COST: u8 = u8::MAX - 1;

proptest! {
    #![proptest_config(crate::seeded(2000))]

    #[test]
    fn all_that_fit_are_listed_and_only_a_true_overflow_fails(case in cases()) {
        let graph = case.graph();
        let (listed, error) = drain(&mut graph.distances(case.source).unwrap());
        case.check(&listed, GREATEST_COST);
        if listed.len() < case.bellman_ford().len() {
            prop_assert!(matches!(error, Some(search_core::Error::Overflow)));
        } else {
            prop_assert!(error.is_none());
        }
    }

    #[test]
    fn a_cost_limit_is_inclusive_and_can_be_raised(case in cases(), max_cost in 0..12u8) {
        let graph = case.graph();
        let mut distances = graph.distances(case.source).unwrap();
        let mut listed = Vec::new();
        for max_cost in [max_cost, GREATEST_COST] {
            distances = distances.within(&Limits::new().cost(max_cost));
            let (more, error) = drain(&mut distances);
            prop_assert!(error.is_none());
            listed.extend(more);
            case.check(&listed, max_cost);
            // Nothing beyond the limit is expanded.
            prop_assert_eq!(distances.stats().expanded, listed.len() as u64);
        }
    }

    #[test]
    fn a_stopped_list_has_a_true_bound_and_goes_on(case in cases(), nodes in 1..4u64) {
        let graph = case.graph();
        let limits = Limits::new().nodes(nodes).cost(GREATEST_COST);
        let mut distances = graph.distances(case.source).unwrap();
        let mut listed = Vec::new();
        loop {
            let bound = distances.lower_bound();
            distances = distances.within(&limits);
            let (more, error) = drain(&mut distances);
            // The source comes before any expansion.
            prop_assert!(more.len() as u64 <= nodes + 1);
            prop_assert!(more.iter().all(|to| to.cost >= bound));
            listed.extend(more);
            let Some(error) = error else { break };
            prop_assert_eq!(error.into_stop().unwrap(), StopReason::Nodes);
            prop_assert_eq!(distances.lower_bound(), listed.last().unwrap().cost);
        }
        case.check(&listed, GREATEST_COST);
    }
}

#[test]
fn memory_and_cancellation_stop_the_list() {
    let chain = Graph::directed(1000, (1..1000).map(|head| (head - 1, head, 0.5))).unwrap();
    let stop_under = |limits: Limits| {
        let (_, error) = drain(&mut chain.distances(0).unwrap().within(&limits));
        error.unwrap().into_stop().unwrap()
    };
    let cancel = Cancel::new();
    cancel.cancel();
    assert_eq!(stop_under(Limits::new().cancel(&cancel)), StopReason::Cancelled);
    assert_eq!(stop_under(Limits::new().memory(1000)), StopReason::Memory);
}

#[test]
fn the_source_must_exist() {
    let graph = Graph::directed(2, [(0, 1, 1)]).unwrap();
    assert!(matches!(graph.distances(2), Err(Error::NoSuchVertex { vertex: 2, vertices: 2 })));
}
