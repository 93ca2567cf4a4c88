//! The orders of a traversal, each as a queue and a rule for the store.

// These types are in the bounds of public impls, so they are `pub`, but they cannot be named outside.
#![allow(unreachable_pub)]

use std::collections::VecDeque;
use std::marker::PhantomData;

use crate::base::{Cost, Error};
use crate::parts::memory::{doubled_capacity, vec_bytes};
use crate::parts::{AdaptiveQueue, NodeId, Offer, Policy, Queue};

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

    #[inline(always)]
    fn pop_within(&mut self, _: C) -> Option<(C, NodeId)> {
        self.pop()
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

/// The policy that keeps the path to each state that the order `O` calls for.
pub(super) struct InOrder<O, C> {
    /// Paths that cost more are dropped. Only the orders that are not by cost use this.
    pub(super) cost_limit: C,
    order: PhantomData<O>,
}

impl<O, C: Cost> Default for InOrder<O, C> {
    fn default() -> Self {
        Self { cost_limit: C::INFINITE, order: PhantomData }
    }
}

impl<O: Order, C: Cost> Policy<C> for InOrder<O, C> {
    const IS_BY_COST: bool = O::IS_BY_COST;

    #[inline(always)]
    fn ignores(g: C, known_g: C) -> bool {
        !O::replaces(g, known_g, false)
    }

    #[inline(always)]
    fn accepts(&mut self, offer: Offer<C>) -> Result<bool, Error> {
        Ok(O::replaces(offer.g, offer.known_g, offer.is_closed))
    }

    #[inline(always)]
    fn allows(&self, g: C) -> bool {
        O::IS_BY_COST || g <= self.cost_limit
    }
}
