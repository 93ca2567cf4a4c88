//! The orders of a traversal, each as a queue and a rule for the store.

// These types are in the bounds of public impls, so they are `pub`, but they cannot be named outside.
#![allow(unreachable_pub)]

use std::collections::VecDeque;
use std::hash::Hash;
use std::marker::PhantomData;

use crate::base::{Cost, Error};
use crate::parts::memory::{doubled_capacity, vec_bytes};
use crate::parts::{AdaptiveQueue, Arrival, NodeId, NodeStore, Queue, Store};
use crate::space::Space;

pub trait Order {
    type Queue<C: Cost>: Queue<C> + Default;

    /// Whether costs only rise, so that the first state past a cost limit ends the traversal.
    const IS_BY_COST: bool = false;

    /// Returns whether a path that costs `g` replaces the one known to the same state.
    fn replaces<C: Cost>(g: C, known_g: C, is_closed: bool) -> bool;
}

/// The order of [`Problem::dijkstra_reach`](crate::Problem::dijkstra_reach).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ByCost;

impl Order for ByCost {
    type Queue<C: Cost> = AdaptiveQueue<C>;

    const IS_BY_COST: bool = true;

    #[inline(always)]
    fn replaces<C: Cost>(g: C, known_g: C, _: bool) -> bool {
        g < known_g
    }
}

/// The order of [`Problem::bfs_reach`](crate::Problem::bfs_reach).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BreadthFirst;

impl Order for BreadthFirst {
    type Queue<C: Cost> = FifoQueue;

    #[inline(always)]
    fn replaces<C: Cost>(_: C, _: C, _: bool) -> bool {
        false
    }
}

/// The order of [`Problem::dfs_reach`](crate::Problem::dfs_reach).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct DepthFirst;

impl Order for DepthFirst {
    type Queue<C: Cost> = LifoQueue;

    /// A state's parent is the last node to push it, which is the deepest.
    #[inline(always)]
    fn replaces<C: Cost>(_: C, _: C, is_closed: bool) -> bool {
        !is_closed
    }
}

/// First in, first out. It gives every node an f of zero, since this order proves no bound.
#[derive(Default)]
pub struct FifoQueue(VecDeque<NodeId>);

impl<C: Cost> Queue<C> for FifoQueue {
    fn clear(&mut self) {
        self.0.clear();
    }

    #[inline(always)]
    fn push(&mut self, _: C, _: C, node: NodeId) {
        self.0.push_back(node);
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<(C, NodeId)> {
        Some((C::ZERO, self.0.pop_front()?))
    }

    fn bytes(&self, extra: usize) -> usize {
        let capacity = self.0.capacity().max(doubled_capacity(self.0.len().saturating_add(extra)));
        capacity.saturating_mul(size_of::<NodeId>())
    }
}

/// Last in, first out, but the children of one node in their own order. Its f is zero too.
#[derive(Default)]
pub struct LifoQueue {
    stack: Vec<NodeId>,
    /// Where the nodes begin that were pushed since the last pop.
    first_child: usize,
}

impl<C: Cost> Queue<C> for LifoQueue {
    fn clear(&mut self) {
        self.stack.clear();
        self.first_child = 0;
    }

    #[inline(always)]
    fn push(&mut self, _: C, _: C, node: NodeId) {
        self.stack.push(node);
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<(C, NodeId)> {
        self.stack[self.first_child..].reverse();
        let node = self.stack.pop()?;
        self.first_child = self.stack.len();
        Some((C::ZERO, node))
    }

    fn bytes(&self, extra: usize) -> usize {
        vec_bytes(&self.stack, extra)
    }
}

/// A hashed store that keeps the path to each state that the order `O` calls for.
pub(super) struct OrderedStore<State, C, O> {
    nodes: NodeStore<State, C>,
    /// Paths that cost more are dropped. Only the orders that are not by cost use this.
    pub(super) cost_limit: C,
    order: PhantomData<O>,
}

impl<State, C: Cost, O> OrderedStore<State, C, O> {
    pub(super) fn new() -> Self {
        Self { nodes: NodeStore::default(), cost_limit: C::INFINITE, order: PhantomData }
    }
}

impl<S: Space<State: Eq + Hash>, O: Order> Store<S> for OrderedStore<S::State, S::Cost, O> {
    fn reset(&mut self, space: &S) -> Result<(), Error> {
        self.nodes.reset(space)
    }

    #[inline(always)]
    fn relax(
        &mut self,
        space: &S,
        state: S::State,
        g: S::Cost,
        parent: Option<NodeId>,
    ) -> Result<Option<NodeId>, Error> {
        if !O::IS_BY_COST && g > self.cost_limit {
            return Ok(None);
        }
        let replaces = |known_g, is_closed| O::replaces(g, known_g, is_closed);
        self.nodes.relax_if(space, state, g, parent, replaces)
    }

    #[inline(always)]
    fn stored_state(&self, node: NodeId) -> Option<&S::State> {
        Store::<S>::stored_state(&self.nodes, node)
    }

    #[inline(always)]
    fn close(&mut self, node: NodeId) -> Option<S::Cost> {
        // The limit may have been set after the node was queued.
        if !O::IS_BY_COST && self.nodes.g(node) > self.cost_limit {
            return None;
        }
        Store::<S>::close(&mut self.nodes, node)
    }

    fn closed(&self, space: &S, state: &S::State) -> Option<(NodeId, S::Cost)> {
        self.nodes.closed(space, state)
    }

    #[inline(always)]
    fn state(&self, space: &S, node: NodeId) -> S::State {
        self.nodes.state(space, node)
    }

    #[inline(always)]
    fn parent(&self, node: NodeId) -> Option<NodeId> {
        Store::<S>::parent(&self.nodes, node)
    }

    /// Of parallel moves, the one taken need not be the cheapest.
    fn arrival(&self, node: NodeId) -> Option<Arrival<S::Cost>> {
        Some(Arrival::new(self.nodes.g(node), 0))
    }

    fn bytes(&self, space: &S, extra: usize) -> usize {
        self.nodes.bytes(space, extra)
    }
}
