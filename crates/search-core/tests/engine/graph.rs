//! Small random multigraphs, with answers by brute force.

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use search_core::{
    Heuristic, InPlace, Outcome, Path, Prefetch, Ranked, Reversible, Space, Successors,
};

/// The estimate of a dead end.
pub(crate) const NO_WAY: u32 = u32::MAX;

pub(crate) type Answer = Outcome<Path<usize, usize>, u32>;

/// Runs `check` on seeded random values, and shrinks one that fails. Unlike the body of a
/// `proptest!`, a closure is formatted by rustfmt.
#[track_caller]
pub(crate) fn for_all<S: Strategy>(cases: u32, values: S, check: impl Fn(S::Value)) {
    let rng_seed = RngSeed::Fixed(2449);
    let config =
        ProptestConfig { cases, rng_seed, failure_persistence: None, ..Default::default() };
    let result = TestRunner::new(config).run(&values, |value| {
        check(value);
        Ok(())
    });
    if let Err(failure) = result {
        panic!("{failure}");
    }
}

/// States are vertices and actions are positions in `edges`.
#[derive(Clone, Debug)]
pub(crate) struct Graph {
    pub(crate) len: usize,
    pub(crate) edges: Vec<(usize, usize, u32)>,
    pub(crate) starts: Vec<usize>,
    pub(crate) goals: Vec<usize>,
    /// Scales each true distance down to an estimate that is admissible, but seldom consistent.
    pub(crate) eighths: Vec<u32>,
}

pub(crate) fn graphs(costs: std::ops::RangeInclusive<u32>) -> impl Strategy<Value = Graph> {
    use proptest::collection::vec;
    (1..=8usize).prop_flat_map(move |len| {
        let edges = vec((0..len, 0..len, costs.clone()), 0..=2 * len + 2);
        // Two-sided IDA* needs a move back for each move.
        let edges =
            (edges, proptest::bool::weighted(0.3)).prop_map(move |(edges, is_undirected)| {
                let both_ways = |&(tail, head, cost): &(usize, usize, u32)| {
                    [(tail, head, cost), (head, tail, cost)]
                };
                if is_undirected {
                    edges.iter().take(len + 1).flat_map(both_ways).collect()
                } else {
                    edges
                }
            });
        (edges, vec(0..len, 1..=2), vec(0..len, 0..=2), vec(0..=8u32, len)).prop_map(
            move |(edges, starts, goals, eighths)| Graph { len, edges, starts, goals, eighths },
        )
    })
}

impl Graph {
    pub(crate) fn new(edges: &[(usize, usize, u32)], start: usize, goal: usize) -> Self {
        let len = edges.iter().map(|e| e.0.max(e.1)).fold(start.max(goal), usize::max) + 1;
        Self {
            len,
            edges: edges.to_vec(),
            starts: vec![start],
            goals: vec![goal],
            eighths: vec![0; len],
        }
    }

    /// Returns a dense graph from vertex 0 to its last, whose costs differ widely.
    pub(crate) fn random(rng: &mut fastrand::Rng) -> Self {
        let len = rng.usize(2..9);
        let edge = |_| (rng.usize(..len), rng.usize(..len), 1 << rng.u32(..5));
        let edges = (0..3 * len).map(edge).collect();
        let eighths = (0..len).map(|_| rng.u32(..=8)).collect();
        let mut graph = Self { len, edges, starts: vec![0], goals: vec![len - 1], eighths };
        // Every dead end is estimated as one, so that a search with no check for cycles ends too.
        for vertex in 0..len {
            if graph.distance(vertex).is_none() {
                graph.eighths[vertex] = 8;
            }
        }
        graph
    }

    pub(crate) fn is_undirected(&self) -> bool {
        self.edges.iter().all(|&(tail, head, cost)| self.edges.contains(&(head, tail, cost)))
    }

    /// Lists the cost and edges of every simple path from `from` to its first goal, in the order
    /// of the successors. `seen` has a bit for each vertex already on the path.
    pub(crate) fn solutions(&self, from: usize, seen: u32) -> Vec<(u32, Vec<usize>)> {
        if self.goals.contains(&from) {
            return vec![(0, Vec::new())];
        }
        let seen = seen | 1 << from;
        let mut all = Vec::new();
        for (edge, &(tail, head, cost)) in self.edges.iter().enumerate() {
            if tail == from && seen >> head & 1 == 0 {
                let rests = self.solutions(head, seen).into_iter();
                all.extend(rests.map(|(rest, edges)| (cost + rest, [vec![edge], edges].concat())));
            }
        }
        all
    }

    pub(crate) fn all_solutions(&self) -> impl Iterator<Item = (u32, Vec<usize>)> {
        self.starts.iter().flat_map(|&start| self.solutions(start, 0))
    }

    pub(crate) fn distance(&self, from: usize) -> Option<u32> {
        self.solutions(from, 0).iter().map(|(cost, _)| *cost).min()
    }

    pub(crate) fn best(&self) -> Option<u32> {
        self.all_solutions().map(|(cost, _)| cost).min()
    }

    /// Returns the least cost from a start to each vertex.
    pub(crate) fn distances_from_starts(&self) -> Vec<Option<u32>> {
        (0..self.len).map(|vertex| Self { goals: vec![vertex], ..self.clone() }.best()).collect()
    }

    pub(crate) fn estimates(&self) -> Estimates {
        let estimate = |v: usize| match (self.distance(v), self.eighths[v]) {
            (Some(distance), eighths) => distance * eighths / 8,
            (None, 8) => u32::MAX,
            (None, eighths) => eighths,
        };
        Estimates((0..self.len).map(estimate).collect())
    }

    /// Checks that the path is a walk from a start, and returns its cost and last vertex.
    pub(crate) fn replay(&self, path: &Path<usize, usize>) -> (u32, usize) {
        let mut at = path.states()[0];
        let mut total = 0;
        assert!(self.starts.contains(&at));
        assert_eq!(path.states().len(), path.actions().len() + 1);
        for (&edge, &state) in path.actions().iter().zip(&path.states()[1..]) {
            let (tail, head, cost) = self.edges[edge];
            assert_eq!((tail, head), (at, state));
            at = head;
            total += cost;
        }
        (total, at)
    }

    /// Checks all that an outcome claims.
    pub(crate) fn verify(&self, answer: &Answer) {
        match (answer, self.best()) {
            (Outcome::Found(solution), Some(best)) => {
                let (cost, end) = self.replay(solution.path());
                assert!(self.goals.contains(&end));
                assert_eq!(cost, solution.cost());
                assert!(solution.lower_bound() <= best);
                assert!(!solution.is_optimal() || cost == best);
            }
            (Outcome::Stopped(stopped), best) => {
                assert!(best.is_none_or(|best| stopped.lower_bound() <= best));
                if let Some(path) = stopped.closest() {
                    self.replay(path);
                }
            }
            (Outcome::Exhausted(_), None) => {}
            (answer, best) => panic!("{answer:?}, but the least cost is {best:?}"),
        }
    }
}

impl Space for Graph {
    type State = usize;
    type Action = usize;
    type Cost = u32;

    fn successors(&self, state: &usize, next: &mut impl Successors<Self>) {
        self.actions(state, |edge, cost| next.push(edge, self.edges[edge].1, cost));
    }
}

impl Reversible for Graph {
    fn predecessors(&self, state: &usize, previous: &mut impl Successors<Self>) {
        for (edge, &(tail, head, cost)) in self.edges.iter().enumerate() {
            if head == *state {
                previous.push(edge, tail, cost);
            }
        }
    }
}

impl Ranked for Graph {
    fn size(&self) -> usize {
        self.len
    }

    fn rank(&self, state: &usize) -> usize {
        *state
    }

    fn unrank(&self, rank: usize) -> usize {
        rank
    }
}

impl InPlace for Graph {
    fn actions(&self, state: &usize, mut visit: impl FnMut(usize, u32)) {
        for (edge, &(tail, _, cost)) in self.edges.iter().enumerate() {
            if tail == *state {
                visit(edge, cost);
            }
        }
    }

    fn apply(&self, state: &mut usize, edge: &usize) {
        *state = self.edges[*edge].1;
    }

    fn undo(&self, state: &mut usize, edge: &usize) {
        *state = self.edges[*edge].0;
    }

    fn cancels(&self, first: &usize, second: &usize) -> bool {
        self.edges[*first].0 == self.edges[*second].1
    }
}

#[derive(Clone)]
pub(crate) struct Estimates(pub(crate) Vec<u32>);

impl Heuristic<usize, usize> for Estimates {
    type Cost = u32;
    type Memo = ();

    fn evaluate(&self, state: &usize) -> (u32, ()) {
        (self.0[*state], ())
    }
}

impl Prefetch<usize, usize> for Estimates {
    type Probe = usize;

    fn probe(&self, (): &(), _: &usize, child: &usize) -> usize {
        search_core::prefetch(&self.0[*child]);
        *child
    }

    fn resolve(&self, (): &(), child: &usize, _: u32) -> (u32, ()) {
        self.evaluate(child)
    }
}

pub(crate) type Task<'a> = search_core::Problem<&'a Graph, search_core::GoalSet<usize>, Estimates>;
pub(crate) type AnySearcher<'a> = Box<dyn search_core::Searcher<&'a Graph> + 'a>;

pub(crate) fn problem(graph: &Graph) -> Task<'_> {
    search_core::Problem::with_starts(graph, graph.starts.clone())
        .goal_states(graph.goals.clone())
        .with_heuristic(graph.estimates())
}

/// The searchers that prove a solution cheapest under any costs.
pub(crate) fn exact<'a>(task: &Task<'a>) -> Vec<AnySearcher<'a>> {
    let task = || task.clone();
    vec![
        Box::new(task().astar()),
        Box::new(task().astar().ranked()),
        Box::new(task().astar().with_queue(search_core::parts::HeapQueue::default())),
        Box::new(task().dijkstra()),
        Box::new(task().bidirectional_dijkstra()),
        Box::new(task().bidirectional_dijkstra().ranked()),
        Box::new(task().bidirectional_astar(|_| 0)),
        Box::new(task().idastar()),
        Box::new(task().idastar().batched()),
        Box::new(task().iterative_deepening()),
    ]
}

/// The searchers that find the fewest moves.
pub(crate) fn breadth_first<'a>(task: &Task<'a>) -> Vec<AnySearcher<'a>> {
    let task = || task.clone();
    vec![
        Box::new(task().bfs()),
        Box::new(task().bfs().ranked()),
        Box::new(task().bidirectional()),
        Box::new(task().bidirectional().ranked()),
    ]
}

/// The searchers that always reach a verdict, on any graph.
pub(crate) fn complete<'a>(task: &Task<'a>) -> Vec<AnySearcher<'a>> {
    let others: [AnySearcher; 5] = [
        Box::new(task.clone().anytime_astar(1.0)),
        Box::new(task.clone().beam(8)),
        Box::new(task.clone().weighted_astar(2.5)),
        Box::new(task.clone().dfs()),
        Box::new(task.clone().dfs().ranked()),
    ];
    exact(task).into_iter().chain(breadth_first(task)).chain(others).collect()
}

/// Which of the shared properties a searcher is excused from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Complete,
    /// It may give up, for its width or its depth.
    NarrowBeam,
    /// A cost limit makes it skip to a better solution.
    Anytime,
    /// It may stop with a few nodes of its limit unused.
    #[cfg_attr(not(feature = "rayon"), allow(dead_code))]
    Threads,
}

/// Every searcher that suits the graph.
pub(crate) fn every(graph: &Graph) -> Vec<(Kind, AnySearcher<'_>)> {
    let task = problem(graph);
    let mut all = Vec::from_iter(complete(&task).into_iter().map(|one| (Kind::Complete, one)));
    let task = || task.clone();
    all.push((Kind::Anytime, Box::new(task().anytime_astar(4.0))));
    for width in [1, 2] {
        all.push((Kind::NarrowBeam, Box::new(task().beam(width))));
    }
    // With no solution, or with free moves, a lean beam may circle for 2,000 layers, which is slow.
    if graph.best().is_some() && graph.edges.iter().all(|&(_, _, cost)| cost > 0) {
        for width in [2, 8] {
            all.push((Kind::NarrowBeam, Box::new(task().lean_beam(width))));
        }
    }
    #[cfg(feature = "rayon")]
    all.push((
        Kind::Threads,
        Box::new(search_core::internal::parallel_from_the_start(task().idastar())),
    ));
    #[cfg(feature = "rayon")]
    all.push((Kind::Threads, Box::new(task().astar().parallel())));
    if graph.is_undirected() && graph.edges.windows(2).all(|pair| pair[0].2 == pair[1].2) {
        all.push((Kind::Complete, Box::new(task().bfhs())));
    }
    if graph.is_undirected() {
        // Half of each true distance is a consistent estimate.
        let halved = |distance: Option<u32>| distance.unwrap_or(0) / 2;
        let to_goal = Estimates((0..graph.len).map(|v| halved(graph.distance(v))).collect());
        let to_start = Estimates(graph.distances_from_starts().into_iter().map(halved).collect());
        all.push((
            Kind::Complete,
            Box::new(task().with_heuristic(to_goal).idastar().two_sided(to_start)),
        ));
    }
    all
}
