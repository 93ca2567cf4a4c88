//! Breadth-first search, to a goal or layer by layer.

use std::hash::Hash;

use super::confirmation::Confirmation;
use super::layers::{LayerResults, Layers};
use crate::base::{Error, StopReason};
use crate::parts::{HashedSet, RankedSet, StateSet};
use crate::problem::{Goal, Problem};
use crate::run::{Budget, Fault, Limits, Observer, Pause, SearchResult, Searcher, conclude};
use crate::space::{Ranked, Space};

/// A breadth-first [`Searcher`]. Its solution has the fewest moves, and is proven cheapest where
/// the moves it saw cost the same.
///
/// # Examples
///
/// ```
/// use search_core::{Limits, Problem, from_fn};
///
/// let ring = from_fn(|&x: &u8| [((), (x + 1) % 5, 1), ((), (x + 4) % 5, 1)]);
/// let mut search = Problem::new(ring, 0).bfs();
/// let mut layers = Vec::new();
/// while let layer @ [_, ..] = search.next_layer(&Limits::new())? {
///     layers.push(layer.to_vec());
/// }
/// assert_eq!(layers, [vec![0], vec![1, 4], vec![2, 3]]);
/// # Ok::<(), search_core::Error>(())
/// ```
pub struct Bfs<S: Space, G, V = HashedSet<<S as Space>::State>> {
    problem: Problem<S, G>,
    layers: Layers<V>,
    /// Whether the tree holds this problem's starts, rather than nothing or an earlier search.
    is_started: bool,
    results: LayerResults<S::Cost>,
    confirmation: Confirmation<S::State, S::Cost>,
    fault: Fault,
}

/// What a breadth-first search knows besides its set; see [`Pause`].
pub struct PausedBfs<C> {
    layers: Layers<()>,
    is_started: bool,
    results: LayerResults<C>,
    fault: Fault,
}

impl<S: Space, G, H> Problem<S, G, H> {
    /// Searches breadth first, ignoring the heuristic.
    ///
    /// - **Needs** equal costs, for the path to be a cheapest one.
    /// - **Promises** a path of fewest moves, or the proof that there is none.
    ///   [`is_optimal`](crate::Solution::is_optimal) says whether the costs seen prove it cheapest.
    /// - **Costs** one expansion for each state that is fewer moves away than the goal; in a space
    ///   [known to have equal costs](Space::has_equal_costs), only up to the goal's parent. Every state
    ///   seen is kept. Under unequal costs, "cheapest" and "no path" are confirmed by Dijkstra's
    ///   algorithm, which fails with [`Error::HiddenData`] if it finds otherwise.
    ///
    /// # Examples
    ///
    /// ```
    /// use search_core::{Problem, Searcher, from_fn};
    ///
    /// let line = from_fn(|&x: &u32| [("walk", x + 1, 1), ("fly", x + 3, 9)]);
    /// let solution = Problem::new(line, 0).goal_states([3]).bfs().run()?.found().unwrap();
    /// assert_eq!(solution.actions(), ["fly"]);
    /// assert!(!solution.is_optimal());
    /// # Ok::<(), search_core::Error>(())
    /// ```
    #[doc(alias = "breadth-first search")]
    pub fn bfs(self) -> Bfs<S, G>
    where
        S::State: Eq + Hash,
    {
        Bfs::new(self.blind(), HashedSet::default())
    }
}

impl<S: Space, G, V> Bfs<S, G, V> {
    fn new(problem: Problem<S, G>, set: V) -> Self {
        Self {
            problem,
            layers: Layers::new(set),
            is_started: false,
            results: LayerResults::new(),
            confirmation: Confirmation::default(),
            fault: Fault::default(),
        }
    }

    /// Marks states in a bit set instead of hashing them. The search starts from scratch.
    pub fn ranked(self) -> Bfs<S, G, RankedSet<S::State>>
    where
        S: Ranked,
    {
        self.with_set(RankedSet::default())
    }

    /// Replaces the set of states reached. The search starts from scratch.
    pub fn with_set<New: StateSet<S>>(self, set: New) -> Bfs<S, G, New> {
        Bfs::new(self.problem, set)
    }

    /// Switches to another problem, and keeps the memory.
    pub fn restart<H>(&mut self, problem: Problem<S, G, H>) {
        self.problem = problem.blind();
        self.is_started = false;
        self.confirmation = Confirmation::default();
        self.fault = Fault::default();
        self.results = LayerResults::new();
    }
}

impl<S: Space, G: Goal<S::State>, V: StateSet<S>> Bfs<S, G, V> {
    /// Returns the states one move further out than the last call did, beginning with the starts.
    ///
    /// The layers end, with an empty one, when the space does or after the first goal. The layer
    /// of that goal ends with it.
    ///
    /// # Errors
    ///
    /// An invalid or overflowing cost, or a failure of the space. After [`Error::Stopped`], calling
    /// again resumes the layer.
    pub fn next_layer(&mut self, limits: &Limits) -> Result<&[S::State], Error> {
        self.fault.check()?;
        let end = self.add_layer(&mut limits.start(), &mut ());
        self.fault.keep(end)?;
        Ok(&self.layers.tree.states()[self.layers.frontier()])
    }

    /// Completes one more layer. The first is the starts.
    fn add_layer(
        &mut self,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> Result<(), Error> {
        let Problem { space, starts, goal, .. } = &self.problem;
        let is_goal = |state: &S::State| goal.is_goal(state);
        if self.is_started {
            return self.layers.expand_layer(
                space,
                space,
                is_goal,
                &mut self.results,
                budget,
                observer,
            );
        }
        if !budget.fits(self.layers.tree.bytes(space, starts.len())) {
            return Err(StopReason::Memory.into());
        }
        self.layers.reset_to(space, starts)?;
        self.results.goal = self.layers.tree.states().iter().position(is_goal);
        self.is_started = true;
        Ok(())
    }

    /// Returns the states of a solution, or `None` once every state is visited.
    fn search(
        &mut self,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> Result<Option<Vec<S::State>>, Error> {
        loop {
            // A stop may have come between finding the goal and finishing its layer.
            if let Some(goal) = self.results.goal
                && self.layers.has_completed(goal)
            {
                return Ok(Some(self.layers.tree.path_to(goal)));
            }
            if self.is_started && self.layers.frontier().is_empty() {
                return Ok(None);
            }
            self.add_layer(budget, observer)?;
        }
    }
}

impl<S: Space<State: Eq + Hash>, G: Goal<S::State>, V: StateSet<S>> Searcher<S> for Bfs<S, G, V> {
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
        let space = &self.problem.space;
        self.results.stats.peak_memory = self.layers.tree.bytes(space, 0);
        let result = conclude(space, end, self.results.lower_bound, self.results.stats, budget);
        if self.results.has_unequal_costs() {
            return self.confirmation.confirm(&self.problem, result, budget);
        }
        result
    }
}

impl<S: Space, G, V> Pause for Bfs<S, G, V> {
    type Paused = PausedBfs<S::Cost>;

    fn pause(self) -> PausedBfs<S::Cost> {
        let Self { layers, is_started, results, fault, .. } = self;
        PausedBfs { layers: layers.pause(), is_started, results, fault }
    }

    fn resuming(self, paused: PausedBfs<S::Cost>) -> Self {
        let PausedBfs { layers, is_started, results, fault } = paused;
        let layers = self.layers.resuming(layers);
        Self {
            problem: self.problem,
            layers,
            is_started,
            results,
            confirmation: self.confirmation,
            fault,
        }
    }
}
