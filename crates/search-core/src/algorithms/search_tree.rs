//! The tree that breadth-first and depth-first searches grow.

use std::ops::ControlFlow;

use crate::base::Error;
use crate::parts::{Arena, NodeId, StateSet};
use crate::space::Space;
use crate::space::path::{ancestors, root_first};

/// States in the order reached, each with its parent. A node is a position in that order.
pub(super) struct SearchTree<V> {
    set: V,
    /// Parallel to the set's states. A root is its own parent.
    parents: Arena<NodeId>,
}

impl<V> SearchTree<V> {
    pub(super) fn new(set: V) -> Self {
        Self { set, parents: Arena::default() }
    }

    pub(super) fn into_set(self) -> V {
        self.set
    }

    /// Replaces the set, and keeps the parents. They are valid only with a set that has the same
    /// states.
    pub(super) fn with_set<New>(self, set: New) -> SearchTree<New> {
        SearchTree { set, parents: self.parents }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.parents.len()
    }

    /// Forgets every node, and keeps the memory.
    pub(super) fn reset<S: Space>(&mut self, space: &S) -> Result<(), Error>
    where
        V: StateSet<S>,
    {
        self.parents.clear();
        self.set.reset(space)
    }

    /// Adds `state` and returns its node, unless it is in the tree already.
    #[inline(always)]
    pub(super) fn insert<S: Space>(
        &mut self,
        space: &S,
        state: S::State,
        parent: Option<usize>,
    ) -> Result<Option<usize>, Error>
    where
        V: StateSet<S>,
    {
        if !self.set.insert(space, state)? {
            return Ok(None);
        }
        let node = self.len();
        debug_assert!(parent.is_none_or(|parent| parent < node));
        self.parents.push(parent.unwrap_or(node) as NodeId);
        Ok(Some(node))
    }

    /// Adds a child unless it is a duplicate, now or at the next [`flush`](Self::flush). Returns its node if
    /// it is added now, and is a goal.
    #[inline(always)]
    pub(super) fn add_child<S: Space>(
        &mut self,
        space: &S,
        child: S::State,
        parent: usize,
        is_goal: impl Fn(&S::State) -> bool,
    ) -> Result<Option<usize>, Error>
    where
        V: StateSet<S>,
    {
        let Some(child) = self.set.postpone(space, child, parent as NodeId)? else {
            return Ok(None);
        };
        let node = self.insert(space, child, Some(parent))?;
        Ok(node.filter(|&node| is_goal(&self.set.states()[node])))
    }

    #[inline(always)]
    pub(super) fn postponed<S: Space>(&self) -> usize
    where
        V: StateSet<S>,
    {
        self.set.postponed()
    }

    /// Adds the postponed children up to the first goal, and returns its node.
    #[inline(never)]
    pub(super) fn flush<S: Space>(
        &mut self,
        space: &S,
        is_goal: impl Fn(&S::State) -> bool,
    ) -> Result<Option<usize>, Error>
    where
        V: StateSet<S>,
    {
        let mut goal = None;
        self.set.flush(
            space,
            #[inline(always)]
            |state, parent| {
                self.parents.push(parent);
                if is_goal(state) {
                    goal = Some(self.parents.len() - 1);
                    return ControlFlow::Break(());
                }
                ControlFlow::Continue(())
            },
        )?;
        Ok(goal)
    }

    #[inline(always)]
    pub(super) fn contains<S: Space>(&self, space: &S, state: &S::State) -> bool
    where
        V: StateSet<S>,
    {
        self.set.contains(space, state)
    }

    /// Returns the state of every node.
    #[inline(always)]
    pub(super) fn states<S: Space>(&self) -> &[S::State]
    where
        V: StateSet<S>,
    {
        self.set.states()
    }

    #[inline(always)]
    pub(super) fn parent(&self, node: usize) -> Option<usize> {
        let parent = self.parents[node] as usize;
        if parent == node { None } else { Some(parent) }
    }

    /// Returns the states from a root to `node`.
    pub(super) fn path_to<S: Space>(&self, node: usize) -> Vec<S::State>
    where
        V: StateSet<S>,
    {
        let nodes = ancestors(node, |node| self.parent(node));
        root_first(nodes.map(|node| self.set.states()[node].clone()))
    }

    /// Returns the bytes that it would hold with `extra` more nodes.
    pub(super) fn bytes<S: Space>(&self, space: &S, extra: usize) -> usize
    where
        V: StateSet<S>,
    {
        let extra = if extra == 0 { 0 } else { extra.saturating_add(self.set.postponed()) };
        self.set.bytes(space, extra).saturating_add(self.parents.bytes(extra))
    }
}
