//! The two kinds of beam search, as methods of a problem.

use std::hash::Hash;

use super::searcher::Beam;
use crate::base::Cost;
use crate::parts::HashedStore;
use crate::problem::{Heuristic, Prefetch, Problem};
use crate::space::Space;

impl<S: Space<State: Eq + Hash>, G, H: Heuristic<S::State, S::Action>> Problem<S, G, H> {
    /// Searches layer by layer, keeping the `width` states of least f in each. After a goal it
    /// continues with the states whose f is below that goal's cost, and returns the cheapest goal that it finds.
    ///
    /// - **Needs** a heuristic that ranks states well. Only the lower bound needs it to be admissible.
    ///   That bound is the start's estimate, unless no state was dropped: then the solution is optimal.
    /// - **Promises** nothing: the path may cost any amount, and a narrow beam may find none.
    /// - **Costs** up to `width` expansions, and memory for as many states, for each move of the path.
    ///
    /// # Examples
    ///
    /// ```
    /// use search_core::{Problem, Searcher, from_fn};
    ///
    /// let flips = from_fn(|&bits: &u64| (0..64).map(move |bit| (bit, bits ^ 1 << bit, 1)));
    /// let problem = Problem::new(flips, u64::MAX).goal_states([0]).heuristic(|bits| bits.count_ones());
    /// let outcome = problem.beam(3).run()?;
    /// assert_eq!(outcome.cost(), Some(64));
    /// assert!(outcome.stats().expanded <= 3 * 64);
    /// # Ok::<(), search_core::Error>(())
    /// ```
    pub fn beam(self, width: usize) -> Beam<S, G, Immediate<H>> {
        Beam::new(self.map_heuristic(Immediate), width, Some(HashedStore::default()))
    }

    /// Searches as [`beam`](Self::beam) does, but fast at widths of millions. It drops only the
    /// duplicates within a layer and the move back to the parent. Ties in f go to the first state generated.
    /// After a goal it continues with the states whose g is below that goal's cost.
    ///
    /// - **Needs** a heuristic that is [`Prefetch`]. It only ranks the states, and so may overestimate.
    ///   An infinite estimate drops a state.
    /// - **Promises** nothing, unless no layer is wider than the beam: then a cheapest path. It proves
    ///   no lower bound. It may go round in circles, and then fails with
    ///   [`StopReason::Depth`](crate::StopReason::Depth) after [`MAX_DEPTH`](crate::ida::MAX_DEPTH) moves.
    /// - **Costs** up to `width` expansions and about twice as many bytes for each move of the path,
    ///   and memory for five times `width` states. It does not look at the clock while it chooses a layer.
    ///
    /// # Examples
    ///
    /// ```
    /// use search_core::{Heuristic, Prefetch, Problem, Searcher, from_fn, prefetch};
    ///
    /// struct Table(Vec<u32>);
    ///
    /// impl Heuristic<usize, u32> for Table {
    ///     type Cost = u32;
    ///     type Memo = ();
    ///
    ///     fn evaluate(&self, &bits: &usize) -> (u32, ()) {
    ///         (self.0[bits], ())
    ///     }
    /// }
    ///
    /// impl Prefetch<usize, u32> for Table {
    ///     type Probe = usize;
    ///
    ///     fn probe(&self, _: &(), _: &u32, &bits: &usize) -> usize {
    ///         prefetch(&self.0[bits]);
    ///         bits
    ///     }
    ///
    ///     fn resolve(&self, _: &(), bits: &usize, _: u32) -> (u32, ()) {
    ///         self.evaluate(bits)
    ///     }
    /// }
    ///
    /// let flips = from_fn(|&bits: &usize| (0..16u32).map(move |bit| (bit, bits ^ 1 << bit, 1)));
    /// let table = Table((0..=u16::MAX).map(u16::count_ones).collect());
    /// let problem = Problem::new(flips, 0xffff).goal_states([0]).with_heuristic(table);
    /// assert_eq!(problem.lean_beam(100).run()?.cost(), Some(16));
    /// # Ok::<(), search_core::Error>(())
    /// ```
    pub fn lean_beam(self, width: usize) -> Beam<S, G, H>
    where
        H: Prefetch<S::State, S::Action>,
    {
        Beam::new(self, width, None)
    }
}

impl<S: Space<State: Eq + Hash>, G, H: Heuristic<S::State, S::Action>> Beam<S, G, Immediate<H>> {
    /// Switches to another problem, and keeps the memory for visited states.
    pub fn restart(&mut self, problem: Problem<S, G, H>) {
        *self = Self::new(problem.map_heuristic(Immediate), self.width, self.visited.take());
    }
}

/// Any heuristic as a [`Prefetch`], whose probe is the finished estimate. Unnameable outside the crate.
#[allow(unreachable_pub)]
pub struct Immediate<H>(H);

impl<State, Action, H: Heuristic<State, Action>> Heuristic<State, Action> for Immediate<H> {
    type Cost = H::Cost;
    type Memo = H::Memo;

    fn evaluate(&self, state: &State) -> (H::Cost, H::Memo) {
        self.0.evaluate(state)
    }
}

impl<State, Action, H: Heuristic<State, Action>> Prefetch<State, Action> for Immediate<H> {
    type Probe = (H::Cost, H::Memo);

    #[inline(always)]
    fn probe(&self, memo: &H::Memo, action: &Action, child: &State) -> Self::Probe {
        self.0.update(memo, action, child, H::Cost::INFINITE)
    }

    #[inline(always)]
    fn resolve(&self, _: &H::Memo, probe: &Self::Probe, _: H::Cost) -> Self::Probe {
        *probe
    }
}
