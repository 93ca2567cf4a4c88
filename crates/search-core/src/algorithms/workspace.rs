//! Memory that outlives a search.

use std::hash::Hash;

use super::best_first::BestFirst;
use super::bfs::Bfs;
use crate::base::Cost;
use crate::parts::{AdaptiveQueue, HashedSet, HashedStore};
use crate::space::Space;

/// The memory of one search after another. They may differ in everything but the types of their states
/// and costs, so each can have closures of its own.
///
/// A short search spends much of its time allocating. One that reuses a workspace allocates little but
/// its path, and is not slowed by large searches before it.
///
/// # Examples
///
/// ```
/// use search_core::prelude::*;
///
/// let mut workspace = Workspace::new();
/// for stride in 1..100 {
///     let line = from_pairs(|&x: &u32| [(x + stride, 1u32)]);
///     let problem = Problem::new(line, 0).goal(|&x| x == 7 * stride);
///     assert_eq!(problem.dijkstra().reusing(&mut workspace).run()?.cost(), Some(7));
/// }
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias("arena", "pool", "scratch"))]
pub struct Workspace<State, C> {
    store: HashedStore<State, C>,
    queue: AdaptiveQueue<C>,
    set: HashedSet<State>,
}

impl<State, C: Cost> Workspace<State, C> {
    /// Returns an empty workspace, which has allocated nothing.
    pub fn new() -> Self {
        Self {
            store: HashedStore::default(),
            queue: AdaptiveQueue::default(),
            set: HashedSet::default(),
        }
    }
}

impl<State, C: Cost> Default for Workspace<State, C> {
    fn default() -> Self {
        Self::new()
    }
}

type BestFirstIn<'w, S, G, H, State, C> =
    BestFirst<S, G, H, &'w mut HashedStore<State, C>, &'w mut AdaptiveQueue<C>>;

impl<State: Eq + Hash, C: Cost, S: Space<State = State, Cost = C>, G, H> BestFirst<S, G, H> {
    /// Searches in the memory of a [`Workspace`]. The search starts from scratch.
    pub fn reusing(
        self,
        workspace: &mut Workspace<State, C>,
    ) -> BestFirstIn<'_, S, G, H, State, C> {
        self.with_store(&mut workspace.store).with_queue(&mut workspace.queue)
    }
}

impl<S: Space<State: Eq + Hash>, G> Bfs<S, G> {
    /// Searches in the memory of a [`Workspace`]. The search starts from scratch.
    pub fn reusing(
        self,
        workspace: &mut Workspace<S::State, S::Cost>,
    ) -> Bfs<S, G, &mut HashedSet<S::State>> {
        self.with_set(&mut workspace.set)
    }
}
