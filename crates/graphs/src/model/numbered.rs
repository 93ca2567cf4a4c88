//! A finite state space as an explicit graph.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use search_core::internal::memory::vec_bytes;
use search_core::{Cost, Limits, Space};

use super::error::Error;
use super::graph::Graph;
use super::ids::{EdgeId, MAX_COUNT, Vertex};

/// The states that some starts reach, as the vertices of a graph; see [`Graph::from_space`].
#[derive(Clone, Debug)]
pub struct Numbered<State, Action, W> {
    graph: Graph<W>,
    states: StateNumbers<State>,
    actions: Vec<Action>,
}

/// Numbers states in order of arrival, and stores each once.
#[derive(Clone, Debug)]
struct StateNumbers<State> {
    list: Vec<State>,
    /// Positions in `list`.
    table: HashTable<Vertex>,
    hasher: RandomState,
}

impl<State: Eq + Hash> StateNumbers<State> {
    fn get(&self, state: &State) -> Option<Vertex> {
        let is_same = |&vertex: &Vertex| self.list[vertex as usize] == *state;
        self.table.find(self.hasher.hash_one(state), is_same).copied()
    }

    fn insert(&mut self, state: State) -> Vertex {
        let Self { list, table, hasher } = self;
        let is_same = |&vertex: &Vertex| list[vertex as usize] == state;
        let rehash = |&vertex: &Vertex| hasher.hash_one(&list[vertex as usize]);
        let next = list.len() as Vertex;
        let vertex = *table.entry(hasher.hash_one(&state), is_same, rehash).or_insert(next).get();
        if vertex == next {
            list.push(state);
        }
        vertex
    }
}

type NumberedSpace<S> = Numbered<<S as Space>::State, <S as Space>::Action, <S as Space>::Cost>;

impl<W: Cost> Graph<W> {
    /// Numbers every state that `starts` reach, breadth first, and makes each move an edge. The methods
    /// of a graph then serve the space, which must be finite or be stopped by `limits`.
    ///
    /// # Errors
    ///
    /// A limit, an invalid cost, a failure of the space, or [`Error::TooLarge`].
    ///
    /// # Examples
    ///
    /// ```
    /// use search_core::{Limits, from_fn};
    ///
    /// let clock = from_fn(|&hour: &u8| [5, 7].map(|hours| (hours, (hour + hours) % 12, 1)));
    /// let space = graphs::Graph::from_space(clock, [0], &Limits::new())?;
    /// let from = space.vertex(&0).unwrap();
    /// let to = space.vertex(&10).unwrap();
    /// let second = space.graph().paths(from, to)?.nth(1).unwrap()?;
    /// assert!(second.edges().all(|edge| space.action(edge) == Some(&7)));
    /// assert_eq!(second.cost(), 10);
    /// # Ok::<(), graphs::Error>(())
    /// ```
    pub fn from_space<S: Space<State: Eq + Hash, Cost = W>>(
        space: S,
        starts: impl IntoIterator<Item = S::State>,
        limits: &Limits,
    ) -> Result<NumberedSpace<S>, Error> {
        let mut budget = limits.start();
        let mut states = StateNumbers {
            list: Vec::new(),
            table: HashTable::new(),
            hasher: RandomState::default(),
        };
        for start in starts {
            states.insert(start);
        }
        let mut edges = Vec::new();
        let mut actions = Vec::new();
        let mut tail = 0;
        while let Some(state) = states.list.get(tail).cloned() {
            let bytes_after = |expansions: usize| {
                // Each expansion is allowed twice the branching so far.
                let extra = expansions.saturating_mul(2 * edges.len().div_ceil(tail.max(1)) + 1);
                // Each state has a slot in a list and in a hash table, which both double. The graph
                // takes each edge three more times as it is built.
                let per_state =
                    2 * (size_of::<S::State>() + 2 * size_of::<usize>()) + space.heap_bytes(&state);
                (states.list.len() + extra) * per_state
                    + 4 * vec_bytes(&edges, extra)
                    + vec_bytes(&actions, extra)
            };
            budget.spend(W::ZERO, bytes_after)?;
            space.for_each_successor(&state, |action, child, cost| {
                edges.push((tail as Vertex, states.insert(child), cost));
                actions.push(action);
            })?;
            if states.list.len() > MAX_COUNT || edges.len() > MAX_COUNT {
                return Err(Error::TooLarge);
            }
            tail += 1;
        }
        Ok(Numbered { graph: Graph::directed(states.list.len(), edges)?, states, actions })
    }
}

impl<State: Eq + Hash, Action, W> Numbered<State, Action, W> {
    /// Returns the graph. The starts are its first vertices.
    pub fn graph(&self) -> &Graph<W> {
        &self.graph
    }

    /// Returns the vertex of `state`, if the starts reach it.
    pub fn vertex(&self, state: &State) -> Option<Vertex> {
        self.states.get(state)
    }

    /// Returns the state of a vertex.
    pub fn state(&self, vertex: Vertex) -> Option<&State> {
        self.states.list.get(vertex as usize)
    }

    /// Returns the move of an edge.
    pub fn action(&self, edge: EdgeId) -> Option<&Action> {
        self.actions.get(edge as usize)
    }
}
