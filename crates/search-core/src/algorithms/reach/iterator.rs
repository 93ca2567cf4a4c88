//! The iterator over the states that the starts reach.

use std::hash::Hash;

use super::orders::{BreadthFirst, ByCost, DepthFirst, InOrder, Order};
use crate::algorithms::best_first::{BestFirst, Settled};
use crate::base::{Cost, Error, StopReason};
use crate::parts::{HashedStore, NodeId, Store};
use crate::problem::{Blind, NoGoal, Problem};
use crate::run::{Budget, Limits, Stats};
use crate::space::Space;
use crate::space::path::PathIn;

/// A state that a [`Reach`] has visited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reached<State, C> {
    /// The state itself.
    pub state: State,
    /// The cost of the path by which it was reached.
    pub cost: C,
    /// The state before it on that path; `None` for a start.
    pub parent: Option<State>,
    /// Its number, for [`Reach::path_to`].
    pub node: NodeId,
}

/// Each state that the starts reach, once, in the order `O`. A state is expanded only when the next
/// one is asked for.
///
/// An error or a stop comes as one `Err`, and then the iterator ends. So collect it into a `Result`
/// rather than `count` it.
#[doc(alias("flood fill", "reachable", "traversal"))]
pub struct Reach<S: Space, O: Order = ByCost> {
    search: Traversal<S, O, S::State, S::Cost>,
    /// `None` after an `Err`.
    budget: Option<Budget>,
}

type Traversal<S, O, State, C> =
    BestFirst<S, NoGoal, Blind<C>, HashedStore<State, C, InOrder<O, C>>, <O as Order>::Queue<C>>;

impl<S: Space<State: Eq + Hash>, G, H> Problem<S, G, H> {
    /// Lists every state in order of its least cost, by Dijkstra's algorithm. The goal and the heuristic
    /// play no part. Every state seen is kept.
    ///
    /// # Examples
    ///
    /// ```
    /// use search_core::prelude::*;
    ///
    /// let space = from_pairs(|&n: &u32| [(n + 1, 2), (n * 2, 3)]);
    /// let mut near = Problem::new(space, 3).dijkstra_reach().within(&Limits::new().cost(4));
    /// let found = near.by_ref().collect::<Result<Vec<_>, _>>()?;
    /// let costs = Vec::from_iter(found.iter().map(|item| (item.state, item.cost)));
    /// assert_eq!(costs, [(3, 0), (4, 2), (6, 3), (5, 4)]);
    /// assert_eq!(near.path_to(found[3].node)?.states(), [3, 4, 5]);
    /// # Ok::<(), search_core::Error>(())
    /// ```
    #[doc(alias("dijkstra_all", "dijkstra_partial"))]
    pub fn dijkstra_reach(self) -> Reach<S, ByCost> {
        Reach::new(self)
    }

    /// Lists every state in order of its fewest moves; otherwise as
    /// [`dijkstra_reach`](Self::dijkstra_reach).
    ///
    /// # Examples
    ///
    /// ```
    /// use search_core::prelude::*;
    ///
    /// let ring = from_states(|&x: &u8| [(x + 1) % 5, (x + 4) % 5]);
    /// let farthest = Problem::new(ring, 0).bfs_reach().last().unwrap()?;
    /// assert_eq!((farthest.state, farthest.cost, farthest.parent), (3, 2, Some(4)));
    /// # Ok::<(), search_core::Error>(())
    /// ```
    pub fn bfs_reach(self) -> Reach<S, BreadthFirst> {
        Reach::new(self)
    }

    /// Lists every state in depth-first preorder; otherwise as [`dijkstra_reach`](Self::dijkstra_reach).
    ///
    /// # Examples
    ///
    /// ```
    /// use search_core::prelude::*;
    ///
    /// let tree = from_states(|&n: &u8| if n < 4 { vec![2 * n, 2 * n + 1] } else { vec![] });
    /// let order = Problem::new(tree, 1).dfs_reach().map(|item| item.unwrap().state);
    /// assert!(order.eq([1, 2, 4, 5, 3, 6, 7]));
    /// ```
    pub fn dfs_reach(self) -> Reach<S, DepthFirst> {
        Reach::new(self)
    }
}

impl<S: Space<State: Eq + Hash>, O: Order> Reach<S, O> {
    fn new<G, H>(problem: Problem<S, G, H>) -> Self {
        let search = problem.with_goal(NoGoal).dijkstra();
        let search = search.with_store(HashedStore::default()).with_queue(O::Queue::default());
        Self { search, budget: Some(Limits::new().start()) }
    }

    /// Continues under these limits, also after a stop. Nodes and time count from this call.
    ///
    /// A cost limit is a filter rather than a stop: the iterator yields the states within it, and then
    /// ends. In breadth-first and depth-first order, a state's cost is that of the path by which the
    /// traversal reaches it, and a state that was left out stays out. A move past the limit must still
    /// fit the cost type.
    #[must_use]
    pub fn within(mut self, limits: &Limits) -> Self {
        let mut budget = limits.start();
        self.search.store_mut().policy.cost_limit = budget.max_cost();
        if !O::IS_BY_COST {
            // In these orders, a state beyond the limit does not end the traversal. The store drops it.
            budget = limits.clone().cost(S::Cost::INFINITE).start();
        }
        Self { budget: Some(budget), ..self }
    }

    /// Returns the path by which a state was reached. The successors may be listed again along it.
    ///
    /// # Errors
    ///
    /// A failure of the space, or [`Error::BrokenPath`] if its successors have changed.
    ///
    /// # Panics
    ///
    /// May panic unless `node` came from this iterator.
    pub fn path_to(&self, node: NodeId) -> Result<PathIn<S>, Error> {
        self.search.path_to(node)
    }

    /// Returns the node and the cost of `state`, if the iterator has yielded it.
    pub fn get(&self, state: &S::State) -> Option<(NodeId, S::Cost)> {
        self.search.settled(state).filter(|&(node, _)| !self.search.is_withheld(node))
    }

    /// Returns the work done so far.
    pub fn stats(&self) -> Stats {
        Stats { peak_memory: self.search.bytes(), ..self.search.stats() }
    }
}

impl<S: Space<State: Eq + Hash>, O: Order> Iterator for Reach<S, O> {
    type Item = Result<Reached<S::State, S::Cost>, Error>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        match self.search.settle_next(self.budget.as_mut()?) {
            Ok(settled) => {
                let Settled { state, cost, node } = settled?;
                let store = self.search.store();
                let parent = Store::<S>::parent(store, node)
                    .map(|parent| store.state(self.search.space(), parent));
                Some(Ok(Reached { state, cost, parent, node }))
            }
            Err(Error::Stopped(StopReason::Cost)) => None,
            Err(error) => {
                self.budget = None;
                Some(Err(error))
            }
        }
    }
}
