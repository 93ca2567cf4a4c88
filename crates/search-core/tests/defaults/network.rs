//! Small random graphs with unequal costs, and their distances by Bellman and Ford.

use search_core::{Heuristic, InPlace, Prefetch, Space, Successors};

pub(crate) const NO_WAY: u32 = u32::MAX;

/// Each edge is its tail, its head and its cost. An action is the position of an edge.
pub(crate) struct Network {
    pub(crate) len: usize,
    pub(crate) edges: Vec<(usize, usize, u32)>,
}

impl Network {
    pub(crate) fn random(rng: &mut fastrand::Rng) -> Self {
        let len = rng.usize(2..9);
        let edge = |_| (rng.usize(..len), rng.usize(..len), 1 << rng.u32(..5));
        Self { len, edges: (0..3 * len).map(edge).collect() }
    }

    pub(crate) fn goal(&self) -> usize {
        self.len - 1
    }

    pub(crate) fn distances_to_goal(&self) -> Vec<u32> {
        let mut distances = vec![NO_WAY; self.len];
        distances[self.goal()] = 0;
        for _ in 0..self.len {
            for &(tail, head, cost) in &self.edges {
                distances[tail] = distances[tail].min(distances[head].saturating_add(cost));
            }
        }
        distances
    }

    /// Returns an admissible heuristic that is far from consistent.
    pub(crate) fn estimates(&self, rng: &mut fastrand::Rng) -> Table {
        let estimate = |distance| if distance == NO_WAY { NO_WAY } else { rng.u32(..=distance) };
        Table(self.distances_to_goal().into_iter().map(estimate).collect())
    }

    /// Returns the cost of some edges, which must lead from vertex 0 to the goal.
    pub(crate) fn replay(&self, actions: &[usize]) -> u32 {
        let mut vertex = 0;
        let mut total = 0;
        for &action in actions {
            let (tail, head, cost) = self.edges[action];
            assert_eq!(tail, vertex);
            vertex = head;
            total += cost;
        }
        assert_eq!(vertex, self.goal());
        total
    }
}

impl Space for Network {
    type State = usize;
    type Action = usize;
    type Cost = u32;

    fn successors(&self, vertex: &usize, next: &mut impl Successors<Self>) {
        self.actions(vertex, |edge, cost| next.push(edge, self.edges[edge].1, cost));
    }
}

impl InPlace for Network {
    fn actions(&self, &vertex: &usize, mut visit: impl FnMut(usize, u32)) {
        for (edge, &(tail, _, cost)) in self.edges.iter().enumerate() {
            if tail == vertex {
                visit(edge, cost);
            }
        }
    }

    fn apply(&self, vertex: &mut usize, &edge: &usize) {
        *vertex = self.edges[edge].1;
    }

    fn undo(&self, vertex: &mut usize, &edge: &usize) {
        *vertex = self.edges[edge].0;
    }

    fn cancels(&self, &first: &usize, &second: &usize) -> bool {
        self.edges[first].0 == self.edges[second].1
    }
}

/// An estimate for each vertex.
pub(crate) struct Table(pub(crate) Vec<u32>);

impl Heuristic<usize, usize> for Table {
    type Cost = u32;
    type Memo = ();

    fn evaluate(&self, &vertex: &usize) -> (u32, ()) {
        (self.0[vertex], ())
    }
}

impl Prefetch<usize, usize> for Table {
    type Probe = usize;

    fn probe(&self, _: &(), _: &usize, &vertex: &usize) -> usize {
        vertex
    }

    fn resolve(&self, _: &(), vertex: &usize, _: u32) -> (u32, ()) {
        self.evaluate(vertex)
    }
}
