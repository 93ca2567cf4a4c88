//! Heuristics: estimates of the cost that remains, computed from scratch or from the parent's.

use std::marker::PhantomData;

use crate::base::Cost;

/// An estimate that can be updated move by move. For one that cannot, a closure given to
/// [`Problem::heuristic`](crate::Problem::heuristic) is enough.
///
/// Solutions are shortest if the estimate is *admissible*: never above the true cost to the
/// nearest goal. It need not be consistent. [`Cost::INFINITE`] marks a dead end.
///
/// # Examples
///
/// ```
/// use search_core::{Heuristic, Limits, Problem, Searcher, from_fn};
///
/// /// Counts the lamps that are on. A move switches one, so the count changes by one.
/// struct LampsOn;
///
/// impl Heuristic<u8, u32> for LampsOn {
///     type Cost = u32;
///     type Memo = u32;
///
///     fn evaluate(&self, lamps: &u8) -> (u32, u32) {
///         (lamps.count_ones(), lamps.count_ones())
///     }
///
///     fn update(&self, before: &u32, switched: &u32, lamps: &u8, _slack: u32) -> (u32, u32) {
///         let on = if lamps >> switched & 1 == 1 { before + 1 } else { before - 1 };
///         (on, on)
///     }
/// }
///
/// let switches = from_fn(|&lamps: &u8| (0..8).map(move |lamp| (lamp, lamps ^ 1 << lamp, 1)));
/// let problem = Problem::new(switches, 0b1011).goal_states([0]).with_heuristic(LampsOn);
/// assert_eq!(problem.check_heuristic(&Limits::new())?.findings(), []);
/// assert_eq!(problem.idastar().run()?.cost(), Some(3));
/// # Ok::<(), search_core::Error>(())
/// ```
#[doc(alias("incremental heuristic", "estimate"))]
pub trait Heuristic<State, Action> {
    /// The type of the estimate, which is that of the space's costs.
    type Cost: Cost;
    /// The data from which a child's estimate is updated, passed from parent to child. It is copied at
    /// every node, so keep it small.
    #[doc(alias("incremental state", "cache"))]
    type Memo: Copy;

    /// Estimates `state` from scratch.
    fn evaluate(&self, state: &State) -> (Self::Cost, Self::Memo);

    /// Estimates `child`, reached by `action` from a state with this `memo`.
    ///
    /// An estimate above `slack` prunes the child, and its memo is never used. So once a part of
    /// the work passes `slack`, the rest may be skipped. In IDA*, `slack` is the bound minus g.
    #[doc(alias("slack", "lazy evaluation", "delta"))]
    #[inline(always)]
    fn update(
        &self,
        memo: &Self::Memo,
        action: &Action,
        child: &State,
        slack: Self::Cost,
    ) -> (Self::Cost, Self::Memo) {
        let _ = (memo, action, slack);
        self.evaluate(child)
    }
}

/// A heuristic whose [`update`](Heuristic::update) splits at its reads from a large table, so that
/// [batched IDA*](crate::IdaStar::batched) can wait for many of them at once.
pub trait Prefetch<State, Action>: Heuristic<State, Action> {
    /// The location of a child's table entries.
    type Probe: Copy;

    /// Locates the entries for `child` and calls [`prefetch`](crate::prefetch) on them.
    fn probe(&self, memo: &Self::Memo, action: &Action, child: &State) -> Self::Probe;

    /// For a table behind an index that also misses the cache: `probe` prefetches the index, and this
    /// reads it and prefetches the entries. It is called once for each probe, before `resolve`.
    #[inline(always)]
    fn follow(&self, _probe: &mut Self::Probe) {}

    /// Follows the probes of a whole batch. A heuristic of many tables can override this to read one
    /// table after another, each only for the children that are still within their slack.
    ///
    /// A [`Max`](crate::pdb::Max) or a [`Sum`](crate::pdb::Sum) calls only its parts' `follow`.
    #[inline(always)]
    fn follow_batch<Rest>(&self, children: &mut [Probed<State, Self::Probe, Self::Cost, Rest>]) {
        for child in children.iter_mut().rev() {
            self.follow(&mut child.probe);
        }
    }

    /// Reads the entries and returns what `update` would.
    fn resolve(
        &self,
        memo: &Self::Memo,
        probe: &Self::Probe,
        slack: Self::Cost,
    ) -> (Self::Cost, Self::Memo);
}

/// A child whose table entries are being prefetched; see [`Prefetch::follow_batch`].
#[derive(Debug)]
pub struct Probed<State, Probe, C, Rest> {
    pub(crate) state: State,
    /// What [`Prefetch::resolve`] will get.
    pub probe: Probe,
    /// An estimate above this prunes the child.
    pub slack: C,
    /// What only the search needs.
    pub(crate) rest: Rest,
}

impl<State, Probe, C, Rest> Probed<State, Probe, C, Rest> {
    /// Returns the child's state.
    #[inline(always)]
    pub fn state(&self) -> &State {
        &self.state
    }
}

impl<State, Action, H: Heuristic<State, Action>> Heuristic<State, Action> for &H {
    type Cost = H::Cost;
    type Memo = H::Memo;

    #[inline(always)]
    fn evaluate(&self, state: &State) -> (H::Cost, H::Memo) {
        H::evaluate(self, state)
    }

    #[inline(always)]
    fn update(
        &self,
        memo: &H::Memo,
        action: &Action,
        child: &State,
        slack: H::Cost,
    ) -> (H::Cost, H::Memo) {
        H::update(self, memo, action, child, slack)
    }
}

impl<State, Action, H: Prefetch<State, Action>> Prefetch<State, Action> for &H {
    type Probe = H::Probe;

    #[inline(always)]
    fn probe(&self, memo: &H::Memo, action: &Action, child: &State) -> H::Probe {
        H::probe(self, memo, action, child)
    }

    #[inline(always)]
    fn follow(&self, probe: &mut H::Probe) {
        H::follow(self, probe);
    }

    #[inline(always)]
    fn follow_batch<Rest>(&self, children: &mut [Probed<State, H::Probe, H::Cost, Rest>]) {
        H::follow_batch(self, children);
    }

    #[inline(always)]
    fn resolve(&self, memo: &H::Memo, probe: &H::Probe, slack: H::Cost) -> (H::Cost, H::Memo) {
        H::resolve(self, memo, probe, slack)
    }
}

/// The estimate that is always zero.
#[derive(Clone, Copy, Debug, Default)]
#[doc(alias("zero heuristic", "uninformed"))]
pub struct Blind<C>(pub(super) PhantomData<C>);

impl<State, Action, C: Cost> Heuristic<State, Action> for Blind<C> {
    type Cost = C;
    type Memo = ();

    #[inline(always)]
    fn evaluate(&self, _: &State) -> (C, ()) {
        (C::ZERO, ())
    }
}

/// A closure as a heuristic; see [`Problem::heuristic`](crate::Problem::heuristic).
#[derive(Clone, Copy, Debug)]
pub struct FnHeuristic<F>(pub(crate) F);

impl<F> FnHeuristic<F> {
    /// Wraps a closure, for a method that takes a [`Heuristic`]. Name the type of its argument.
    pub fn new<State, C>(estimate: F) -> Self
    where
        F: Fn(&State) -> C,
    {
        Self(estimate)
    }
}

impl<State, Action, C: Cost, F: Fn(&State) -> C> Heuristic<State, Action> for FnHeuristic<F> {
    type Cost = C;
    type Memo = ();

    #[inline(always)]
    fn evaluate(&self, state: &State) -> (C, ()) {
        ((self.0)(state), ())
    }
}
