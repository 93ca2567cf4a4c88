//! Bidirectional breadth-first search.
//!
//! Pohl, "Bi-directional Search", Machine Intelligence 6, 1971.
//!
//! The side with the smaller frontier grows by one whole layer at a time. While the two trees are
//! apart, every path is longer than their depths together, so a state that joins them in the next
//! layer lies on a path of fewest moves. Taking turns node by node would not give that.

use std::hash::Hash;

use super::confirmation::Confirmation;
use super::layers::{LayerResults, Layers};
use crate::base::{Error, StopReason};
use crate::parts::{HashedSet, RankedSet, StateSet};
use crate::problem::{GoalSet, Problem};
use crate::run::{
    Budget, BudgetHooks, Fault, Limits, Observer, Pause, SearchResult, Searcher, conclude,
};
use crate::space::{Ranked, Reversed, Reversible, Space};

/// A [`Searcher`] that grows breadth-first trees from the starts and from the goals. Its solution
/// has the fewest moves, and is proven cheapest where the moves it saw cost the same.
pub struct Bidirectional<S: Space, V = HashedSet<<S as Space>::State>> {
    problem: Problem<S, GoalSet<S::State>>,
    forward: Layers<V>,
    backward: Layers<V>,
    /// Whether the trees hold this problem's ends, rather than nothing or an earlier search.
    is_started: bool,
    /// The side that grew last or is growing.
    active: Side,
    /// The `goal` here is a node of the active side whose state the other side has too.
    results: LayerResults<S::Cost>,
    confirmation: Confirmation<S::State, S::Cost>,
    fault: Fault,
}

/// What a bidirectional search knows besides its sets; see [`Pause`].
pub struct PausedBidirectional<C> {
    forward: Layers<()>,
    backward: Layers<()>,
    is_started: bool,
    active: Side,
    results: LayerResults<C>,
    fault: Fault,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Forward,
    Backward,
}

impl<S: Space, H> Problem<S, GoalSet<S::State>, H> {
    /// Searches breadth first from both ends, ignoring the heuristic.
    ///
    /// - **Needs** a [`Reversible`] space and [`goal_states`](Self::goal_states); and equal costs, for
    ///   the path to be a cheapest one. For any costs, there are
    ///   [`bidirectional_dijkstra`](Self::bidirectional_dijkstra) and
    ///   [`bidirectional_astar`](Self::bidirectional_astar).
    /// - **Promises** a path of fewest moves, or the proof that there is none.
    /// - **Costs** two searches of half the depth: where states multiply with each move, about the
    ///   square root of what [`bfs`](Self::bfs) costs. Every state seen is kept.
    ///
    /// # Examples
    ///
    /// ```
    /// use search_core::{Problem, Searcher, from_fn};
    ///
    /// let flips = from_fn(|&bits: &u16| (0..16).map(move |bit| (bit, bits ^ 1 << bit, 1)));
    /// let problem = Problem::new(flips.undirected(), 0).goal_states([0b11_1111]);
    /// let one_way = problem.clone().bfs().run()?;
    /// let both_ways = problem.bidirectional().run()?;
    /// assert_eq!(both_ways.cost(), Some(6));
    /// assert!(both_ways.stats().expanded * 20 < one_way.stats().expanded);
    /// # Ok::<(), search_core::Error>(())
    /// ```
    #[doc(alias("meet in the middle", "bfs_bidirectional"))]
    pub fn bidirectional(self) -> Bidirectional<S>
    where
        S: Reversible,
    {
        Bidirectional::new(self.blind(), HashedSet::default(), HashedSet::default())
    }
}

impl<S: Space, V> Bidirectional<S, V> {
    fn new(problem: Problem<S, GoalSet<S::State>>, forward: V, backward: V) -> Self {
        Self {
            problem,
            forward: Layers::new(forward),
            backward: Layers::new(backward),
            is_started: false,
            active: Side::Forward,
            results: LayerResults::new(),
            confirmation: Confirmation::default(),
            fault: Fault::default(),
        }
    }

    /// Marks states in bit sets instead of hashing them. The search starts from scratch.
    pub fn ranked(self) -> Bidirectional<S, RankedSet<S::State>>
    where
        S: Ranked,
    {
        self.with_sets(RankedSet::default(), RankedSet::default())
    }

    /// Replaces the sets of states reached. The search starts from scratch.
    pub fn with_sets<New: StateSet<S>>(self, forward: New, backward: New) -> Bidirectional<S, New> {
        Bidirectional::new(self.problem, forward, backward)
    }

    /// Switches to another problem, and keeps the memory.
    pub fn restart<H>(&mut self, problem: Problem<S, GoalSet<S::State>, H>) {
        self.problem = problem.blind();
        self.is_started = false;
        self.confirmation = Confirmation::default();
        self.fault = Fault::default();
        self.results = LayerResults::new();
    }
}

impl<S: Reversible, V: StateSet<S>> Bidirectional<S, V> {
    /// Returns the bytes that the trees would hold with `extra` more nodes each.
    fn bytes(&self, extra: usize) -> usize {
        let space = &self.problem.space;
        self.forward.tree.bytes(space, extra).saturating_add(self.backward.tree.bytes(space, extra))
    }

    fn active_and_other(&self) -> (&Layers<V>, &Layers<V>) {
        match self.active {
            Side::Forward => (&self.forward, &self.backward),
            Side::Backward => (&self.backward, &self.forward),
        }
    }

    fn start(&mut self, budget: &Budget) -> Result<(), Error> {
        let Problem { space, starts, goal, .. } = &self.problem;
        if !budget.fits(self.bytes(starts.len().max(goal.states().len()))) {
            return Err(StopReason::Memory.into());
        }
        self.forward.reset_to(space, starts)?;
        self.backward.reset_to(space, goal.states())?;
        let is_goal = |start| self.backward.tree.contains(space, start);
        self.results.goal = self.forward.tree.states().iter().position(is_goal);
        self.active = Side::Forward;
        self.is_started = true;
        Ok(())
    }

    /// Grows the trees until they meet, and returns the states of that path; or `None` once either
    /// tree is complete.
    fn search(
        &mut self,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> Result<Option<Vec<S::State>>, Error> {
        if !self.is_started {
            self.start(budget)?;
        }
        loop {
            let (active, _) = self.active_and_other();
            if let Some(meeting) = self.results.goal
                && active.has_completed(meeting)
            {
                return Ok(Some(self.path_through(meeting)));
            }
            let forward_width = self.forward.frontier().len();
            let backward_width = self.backward.frontier().len();
            if forward_width == 0 || backward_width == 0 {
                return Ok(None);
            }
            // A layer that a stop cut short is finished first.
            if !active.is_mid_layer() {
                self.active =
                    if forward_width <= backward_width { Side::Forward } else { Side::Backward };
            }
            self.expand_active_layer(budget, observer)?;
        }
    }

    fn expand_active_layer(
        &mut self,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> Result<(), Error> {
        let space = &self.problem.space;
        let results = &mut self.results;
        let (active, other) = match self.active {
            Side::Forward => (&mut self.forward, &self.backward),
            Side::Backward => (&mut self.backward, &self.forward),
        };
        let meets = |state: &S::State| other.tree.contains(space, state);
        // What is left of the stride was granted for the growth of the other tree.
        budget.force_check();
        budget.with_held(other.tree.bytes(space, 0), |budget| match self.active {
            Side::Forward => active.expand_layer(space, space, meets, results, budget, observer),
            Side::Backward => {
                active.expand_layer(space, &Reversed(space), meets, results, budget, observer)
            }
        })
    }

    /// Returns the states of the path on which the trees met, at this node of the active one.
    fn path_through(&self, meeting: usize) -> Vec<S::State> {
        let (active, other) = self.active_and_other();
        let meeting_state = &active.tree.states()[meeting];
        let mut states = active.tree.path_to(meeting);
        // A set has no look-up by state. The meeting state is in the other side's frontier, so search
        // from the end.
        let same_state = other.tree.states().iter().rposition(|state| state == meeting_state);
        debug_assert!(same_state.is_some());
        if let Some(same_state) = same_state {
            states.extend(other.tree.path_to(same_state).into_iter().rev().skip(1));
        }
        if self.active == Side::Backward {
            states.reverse();
        }
        states
    }
}

impl<S: Reversible<State: Eq + Hash>, V: StateSet<S>> Searcher<S> for Bidirectional<S, V> {
    fn run_within(&mut self, limits: &Limits) -> SearchResult<S> {
        self.run_with(&mut limits.start(), &mut ())
    }

    fn run_with(
        &mut self,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> SearchResult<S> {
        self.fault.check()?;
        let end = self.search(budget, observer);
        let end = self.fault.keep(end);
        self.results.stats.peak_memory = self.bytes(0);
        // To confirm a solution from one end would cost far more than finding it from both.
        let is_found = matches!(end, Ok(Some(_)));
        let bound = if is_found { self.results.sure_bound } else { self.results.lower_bound };
        let result = conclude(&self.problem.space, end, bound, self.results.stats, budget);
        // Predecessors list every move that any value allows, so their end needs no confirmation.
        if self.results.has_unequal_costs() && !is_found && !self.backward.frontier().is_empty() {
            return self.confirmation.confirm(&self.problem, result, budget);
        }
        result
    }
}

impl<S: Space, V> Pause for Bidirectional<S, V> {
    type Paused = PausedBidirectional<S::Cost>;

    fn pause(self) -> PausedBidirectional<S::Cost> {
        let Self { forward, backward, is_started, active, results, fault, .. } = self;
        let forward = forward.pause();
        let backward = backward.pause();
        PausedBidirectional { forward, backward, is_started, active, results, fault }
    }

    fn resuming(self, paused: PausedBidirectional<S::Cost>) -> Self {
        let PausedBidirectional { forward, backward, is_started, active, results, fault } = paused;
        let forward = self.forward.resuming(forward);
        let backward = self.backward.resuming(backward);
        Self { forward, backward, is_started, active, results, fault, ..self }
    }
}
