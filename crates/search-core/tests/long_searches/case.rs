//! A search for vertex 0 with its right answer, and every form of IDA* on it.

use search_core::ida::{AnyIdaStar, Checkpoint};
use search_core::internal::ProvenBound;
use search_core::{Limits, MovePruning};

use crate::graph::{Answer, Graph, GraphProblem, NO_WAY, Puzzle, Table};

pub(crate) const NAME: &str = "the case";

pub(crate) type Ida<'a> = Box<dyn AnyIdaStar<&'a Graph> + 'a>;

pub(crate) struct Case {
    pub(crate) graph: Graph,
    pub(crate) starts: Vec<u32>,
    pub(crate) table: Table,
    pub(crate) distances: Vec<u32>,
    pub(crate) pruning: MovePruning,
}

impl Case {
    pub(crate) fn new(graph: Graph, starts: Vec<u32>, table: Table) -> Self {
        let distances = graph.distances_to(&[0]);
        let pruning = MovePruning::learn(&graph, 3, &Limits::new()).unwrap();
        Self { graph, starts, table, distances, pruning }
    }

    /// Returns a multigraph with an admissible heuristic that is far from consistent. Its starts are among
    /// the farthest vertices, and may repeat. One case in five has no solution, where the graph allows.
    pub(crate) fn random(seed: u64) -> Self {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let graph = Graph::random(rng, 24, 1 + seed as u32 % 3);
        let distances = graph.distances_to(&[0]);
        let mut vertices = Vec::from_iter(0..graph.len());
        vertices.retain(|&vertex| seed.is_multiple_of(5) || distances[vertex as usize] != NO_WAY);
        vertices.sort_by_key(|&vertex| distances[vertex as usize]);
        let farthest = &vertices[vertices.len().saturating_sub(4)..];
        let starts = (0..rng.u32(1..=3)).map(|_| *rng.choice(farthest).unwrap()).collect();
        let estimate = |&distance: &u32| match distance {
            NO_WAY if rng.u32(..4) == 0 => NO_WAY,
            NO_WAY => rng.u32(..5),
            _ => rng.u32(..=distance / 2),
        };
        let table = Table(distances.iter().map(estimate).collect());
        Self::new(graph, starts, table)
    }

    /// Returns a puzzle from one of its farthest positions.
    pub(crate) fn hardest(puzzle: &Puzzle) -> Self {
        Self::new(puzzle.graph.clone(), vec![puzzle.graph.len() - 1], puzzle.table_to(0))
    }

    /// Returns the same with half of the estimate, which makes its passes far larger.
    pub(crate) fn large(puzzle: &Puzzle) -> Self {
        let case = Self::hardest(puzzle);
        Self { table: case.table.halved(), ..case }
    }

    pub(crate) fn least_cost(&self) -> u32 {
        self.starts.iter().map(|&start| self.distances[start as usize]).min().unwrap_or(NO_WAY)
    }

    pub(crate) fn problem(&self) -> GraphProblem<'_> {
        self.graph.problem(&self.starts, 0, &self.table)
    }

    pub(crate) fn plain(&self) -> Ida<'_> {
        Box::new(self.problem().idastar())
    }

    pub(crate) fn forms(&self) -> Vec<(&'static str, Ida<'_>)> {
        self.forms_with(&self.table)
    }

    /// Returns each form of IDA* that comes to an end on this case, with its name.
    pub(crate) fn forms_with<'a>(&'a self, table: &'a Table) -> Vec<(&'static str, Ida<'a>)> {
        let ida = || self.graph.problem(&self.starts, 0, table).idastar();
        let mut forms: Vec<(_, Ida)> =
            vec![("recursive", Box::new(ida())), ("batched", Box::new(ida().batched()))];
        if self.least_cost() != NO_WAY {
            forms.push(("pruned", Box::new(ida().pruned(&self.pruning))));
            forms.push(("in place", Box::new(ida().in_place())));
            #[cfg(feature = "rayon")]
            forms.push(("parallel", Box::new(ida().pruned(&self.pruning).batched().parallel())));
        }
        forms
    }

    /// Returns the checkpoint at the beginning of the pass of this bound.
    pub(crate) fn checkpoint_at(&self, bound: u32) -> Checkpoint<u32> {
        self.problem().idastar().with_proven_bound(bound).checkpoint(NAME).unwrap()
    }

    #[track_caller]
    pub(crate) fn assert_right(&self, answer: Answer, context: &str) {
        self.graph.assert_right(answer, &self.starts, &self.distances, context);
    }
}

/// Returns a checkpoint as it comes back from a file.
pub(crate) fn stored(checkpoint: &Checkpoint<u32>) -> Checkpoint<u32> {
    let restored = Checkpoint::from_bytes(NAME, &checkpoint.to_bytes()).unwrap();
    assert_eq!(restored, *checkpoint);
    restored
}

/// Runs a test on three threads, however many processors there are.
pub(crate) fn with_threads(test: impl FnOnce() + Send) {
    #[cfg(feature = "rayon")]
    rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap().install(test);
    #[cfg(not(feature = "rayon"))]
    test();
}
