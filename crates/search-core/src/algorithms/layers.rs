//! The breadth-first loop, which one-way and bidirectional search share.
//!
//! Moore, "The Shortest Path Through a Maze", International Symposium on the Theory of Switching,
//! 1959. It needs no queue: the tree holds its states in the order reached, which is the order in
//! which to expand them. A large set looks its children up in batches, so that their cache misses overlap.
//! That keeps their order, but a goal is noticed up to a batch later.

use std::ops::Range;

use super::search_tree::SearchTree;
use crate::base::{Cost, Error, StopReason, check_cost, max_cost, min_cost};
use crate::parts::MAX_CHILDREN;
use crate::parts::StateSet;
use crate::run::{Budget, Observer, Stats};
use crate::space::{MoveList, Space, expand, is_expensive_to_clone};

/// A search tree that grows a layer at a time.
pub(super) struct Layers<V> {
    pub(super) tree: SearchTree<V>,
    /// The nodes of the deepest layer that is complete. Later nodes belong to the next, incomplete
    /// layer.
    frontier: Range<usize>,
    /// The first node of the frontier that is not expanded yet.
    next_to_expand: usize,
}

/// The goal, the lower bound and the statistics of a breadth-first search so far. Bidirectional search
/// keeps one for both sides.
pub(super) struct LayerResults<C> {
    /// The first node that was a goal.
    pub(super) goal: Option<usize>,
    /// What the finished layers prove about costs. A solution makes a move out of each of them, and
    /// that move costs at least as much as the cheapest one seen by the end of that layer.
    pub(super) lower_bound: C,
    /// The same up to the first layer with unequal costs. Only that much holds for states with data
    /// outside `Eq`, since a later layer may have kept a value that was not the cheapest.
    pub(super) sure_bound: C,
    had_unequal_costs: bool,
    cheapest_move: C,
    costliest_move: C,
    pub(super) stats: Stats,
}

impl<C: Cost> LayerResults<C> {
    pub(super) fn new() -> Self {
        Self {
            goal: None,
            lower_bound: C::ZERO,
            sure_bound: C::ZERO,
            had_unequal_costs: false,
            cheapest_move: C::INFINITE,
            costliest_move: C::ZERO,
            stats: Stats::default(),
        }
    }

    pub(super) fn has_unequal_costs(&self) -> bool {
        self.cheapest_move < self.costliest_move
    }
}

impl<V> Layers<V> {
    pub(super) fn new(set: V) -> Self {
        Self { tree: SearchTree::new(set), frontier: 0..0, next_to_expand: 0 }
    }

    /// Drops a borrowed set, and keeps the rest.
    pub(super) fn pause(self) -> Layers<()> {
        let Self { tree, frontier, next_to_expand } = self;
        Layers { tree: tree.with_set(()), frontier, next_to_expand }
    }

    /// Combines what [`pause`](Self::pause) kept with the set of `self`.
    pub(super) fn resuming(self, paused: Layers<()>) -> Self {
        let Layers { tree, frontier, next_to_expand } = paused;
        Self { tree: tree.with_set(self.tree.into_set()), frontier, next_to_expand }
    }

    pub(super) fn frontier(&self) -> Range<usize> {
        self.frontier.clone()
    }

    /// Returns whether a stop has left the frontier partly expanded.
    pub(super) fn is_mid_layer(&self) -> bool {
        self.next_to_expand > self.frontier.start
    }

    /// Returns whether `node` is in a complete layer, so that the bound covers its depth.
    pub(super) fn has_completed(&self, node: usize) -> bool {
        node < self.frontier.end
    }

    /// Starts again from these roots, which become the frontier.
    pub(super) fn reset_to<S: Space>(&mut self, space: &S, roots: &[S::State]) -> Result<(), Error>
    where
        V: StateSet<S>,
    {
        self.tree.reset(space)?;
        for root in roots {
            self.tree.insert(space, root.clone(), None)?;
        }
        self.frontier = 0..self.tree.len();
        self.next_to_expand = 0;
        Ok(())
    }

    /// Expands the rest of the frontier, and makes the next layer the frontier. The moves are those of
    /// `direction`, which is `space` or its reversal.
    ///
    /// Once a goal is found nothing more is stored, but the layer is still finished: only its
    /// remaining costs can show that no other path is cheaper. That is skipped if all costs are equal.
    pub(super) fn expand_layer<S: Space>(
        &mut self,
        space: &S,
        direction: &impl Space<State = S::State, Cost = S::Cost>,
        is_goal: impl Fn(&S::State) -> bool,
        results: &mut LayerResults<S::Cost>,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> Result<(), Error>
    where
        V: StateSet<S>,
    {
        let LayerResults { goal, lower_bound, cheapest_move, costliest_move, stats, .. } = results;
        if *lower_bound > budget.max_cost() {
            return Err(StopReason::Cost.into());
        }
        let tree = &mut self.tree;
        let mut listed = MoveList::new();
        while self.next_to_expand < self.frontier.end {
            let node = self.next_to_expand;
            let bytes_after = |expansions| tree.bytes(space, stats.forecast_successors(expansions));
            budget.spend(*lower_bound, bytes_after)?;
            observer.expanded(&tree.states()[node]);
            stats.expanded += 1;
            let parent_of = |tree: &SearchTree<V>| Some(tree.states()[tree.parent(node)?].clone());
            // Counts a move, and returns whether its child must still be stored.
            let mut count = |cost, goal: &Option<usize>| {
                stats.generated += 1;
                *cheapest_move = min_cost(*cheapest_move, check_cost(cost)?);
                *costliest_move = max_cost(*costliest_move, cost);
                Ok::<_, Error>(goal.is_none())
            };
            if is_expensive_to_clone::<S::State>() {
                listed.fill(direction, &tree.states()[node], || parent_of(tree))?;
                for (_, child, cost) in listed.drain() {
                    if count(cost, goal)? {
                        *goal = tree.add_child(space, child, node, &is_goal)?;
                    }
                }
            } else {
                let state = tree.states()[node].clone();
                let parent = parent_of(tree);
                expand(
                    direction,
                    &state,
                    parent.as_ref(),
                    #[inline(always)]
                    |_, child, cost| {
                        // The parent is the commonest duplicate, and comparing is cheaper than a look-up.
                        if count(cost, goal)? && parent.as_ref() != Some(&child) {
                            *goal = tree.add_child(space, child, node, &is_goal)?;
                        }
                        Ok(())
                    },
                )?;
            }
            self.next_to_expand += 1;
            let batch_len = if self.next_to_expand == self.frontier.end { 1 } else { MAX_CHILDREN };
            if tree.postponed::<S>() >= batch_len {
                *goal = tree.flush(space, &is_goal)?;
            }
            if goal.is_some() && space.has_equal_costs() {
                self.next_to_expand = self.frontier.end;
            }
        }
        let next_layer = self.frontier.end..tree.len();
        if !next_layer.is_empty() {
            *lower_bound = lower_bound.plus(*cheapest_move)?;
            observer.bound_raised(*lower_bound);
        }
        self.frontier = next_layer;
        if !results.had_unequal_costs {
            results.sure_bound = results.lower_bound;
            results.had_unequal_costs = results.has_unequal_costs();
        }
        Ok(())
    }
}
