//! Expanding one node: relaxing and queueing its successors.

use std::borrow::Cow;

use super::weight::{ExpandedNodes, Weight};
use crate::base::{Cost, Error, check_cost, max_cost};
use crate::parts::{NodeId, Queue, Store};
use crate::problem::Heuristic;
use crate::space::{FirstError, Space, Successors, is_expensive_to_clone};

/// Receives the successors of one node.
pub(super) struct Expansion<'a, S: Space, H: Heuristic<S::State, S::Action>, St, Q> {
    pub(super) space: &'a S,
    pub(super) heuristic: &'a H,
    pub(super) weight: Weight,
    pub(super) upper_bound: S::Cost,
    pub(super) expanded: &'a ExpandedNodes,
    pub(super) store: &'a mut St,
    pub(super) open: &'a mut Q,
    pub(super) node: NodeId,
    pub(super) g: S::Cost,
    /// `None` if the heuristic is not incremental.
    pub(super) memo: Option<H::Memo>,
    pub(super) generated: u64,
    /// Kept apart from the other errors, since a search may be set to skip it.
    pub(super) has_overflowed: bool,
    pub(super) error: FirstError,
}

impl<S: Space, H: Heuristic<S::State, S::Action>, St, Q> Expansion<'_, S, H, St, Q> {
    #[inline(always)]
    fn record(&mut self, error: Error) {
        match error {
            Error::Overflow => self.has_overflowed = true,
            error => self.error.record(error),
        }
    }
}

impl<S, H, St, Q> Successors<S> for Expansion<'_, S, H, St, Q>
where
    S: Space,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
    St: Store<S>,
    Q: Queue<S::Cost>,
{
    #[inline(always)]
    fn push(&mut self, action: S::Action, child: S::State, cost: S::Cost) {
        self.generated += 1;
        let g = match self.g.plus(cost) {
            Ok(g) => g,
            Err(error) => return self.record(error),
        };
        if self.upper_bound != S::Cost::INFINITE
            && is_beyond(self.heuristic, &child, g, self.upper_bound)
        {
            return;
        }
        // The store takes the child. A cheap copy stays in registers; any other is borrowed back.
        let copy = if is_expensive_to_clone::<S::State>() { None } else { Some(child.clone()) };
        let node = match self.store.relax(self.space, child, g, Some(self.node)) {
            Ok(Some(node)) => node,
            Ok(None) => return,
            Err(error) => return self.record(error),
        };
        // Most children are duplicates, so only one whose node is opened is estimated.
        let child = match copy {
            Some(child) => Cow::Owned(child),
            None => state_of(self.store, self.space, node),
        };
        let (h, _) = match &self.memo {
            // Nothing is pruned by a bound here, so the estimate must be computed in full.
            Some(memo) => self.heuristic.update(memo, &action, &child, S::Cost::INFINITE),
            None => self.heuristic.evaluate(&child),
        };
        drop(child);
        if let Err(error) = enqueue(self.open, node, g, h, self.weight, self.expanded) {
            self.record(error);
        }
    }

    fn fail(&mut self, error: impl Into<Box<dyn std::error::Error + Send + Sync>>) {
        self.error.record(Error::Space(error.into()));
    }

    #[inline(always)]
    fn parent(&self) -> Option<S::State> {
        let parent = self.store.parent(self.node)?;
        Some(self.store.state(self.space, parent))
    }
}

/// Returns whether no solution through a state is within an upper bound. An invalid estimate is left for
/// [`enqueue`] to report.
#[inline(always)]
pub(super) fn is_beyond<State, Action, C: Cost>(
    heuristic: &impl Heuristic<State, Action, Cost = C>,
    state: &State,
    g: C,
    upper_bound: C,
) -> bool {
    let (h, _) = heuristic.evaluate(state);
    // A sum of several parts may overflow in its last, and yet be small.
    let is_too_large = h == C::INFINITE || (C::PRIMITIVE && h >= C::ZERO);
    g.try_add(h).map_or(is_too_large, |f| f > upper_bound)
}

/// Returns the state of a node, borrowed if that avoids an expensive clone.
#[inline(always)]
pub(super) fn state_of<'a, S: Space>(
    store: &'a impl Store<S>,
    space: &S,
    node: NodeId,
) -> Cow<'a, S::State> {
    match store.stored_state(node) {
        Some(state) if is_expensive_to_clone::<S::State>() => Cow::Borrowed(state),
        _ => Cow::Owned(store.state(space, node)),
    }
}

/// Queues a node under g + weight × h, unless it is a dead end, or is [reopened](super::weight).
#[inline(always)]
pub(super) fn enqueue<C: Cost>(
    open: &mut impl Queue<C>,
    node: NodeId,
    g: C,
    h: C,
    weight: Weight,
    expanded: &ExpandedNodes,
) -> Result<(), Error> {
    if h == C::INFINITE {
        return Ok(());
    }
    // This also refuses a negative or NaN estimate, before it is weighted.
    let f = g.plus(h)?;
    let (key, tie_breaker) =
        if weight.is_one() { (f, h) } else { weighted(node, g, h, f, weight, expanded) };
    open.push(key, tie_breaker, node);
    Ok(())
}

/// Returns a node's key and its weighted estimate. Were this inlined, the compiler would hoist its
/// products into plain A*.
#[inline(never)]
fn weighted<C: Cost>(
    node: NodeId,
    g: C,
    h: C,
    f: C,
    weight: Weight,
    expanded: &ExpandedNodes,
) -> (C, C) {
    // Products are rounded, and must not come out below what they multiply.
    let weighted_h = max_cost(weight.times(h), h);
    // Where a key overflows, any smaller one down to f serves too: the node is only popped sooner.
    let mut key = g.plus(weighted_h).unwrap_or(f);
    if expanded.contains(node) {
        key = max_cost(key, check_cost(weight.times(f)).unwrap_or(key));
    }
    (key, weighted_h)
}
