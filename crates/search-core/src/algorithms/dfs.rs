//! Depth-first search, on an explicit stack, so that no depth overflows the call stack.

use std::hash::Hash;

use super::confirmation::Confirmation;
use super::search_tree::SearchTree;
use crate::base::{Cost, Error, StopReason, check_cost};
use crate::parts::memory::vec_bytes;
use crate::parts::{HashedSet, RankedSet, StateSet};
use crate::problem::{Goal, Problem};
use crate::run::{Budget, Fault, Limits, Observer, SearchResult, Searcher, Stats, conclude};
use crate::space::{Ranked, Space, expand};

/// A depth-first [`Searcher`] that visits each state once. Its solution may cost any amount.
pub struct Dfs<S: Space, G, V = HashedSet<<S as Space>::State>> {
    problem: Problem<S, G>,
    /// The states visited. A state joins when it leaves the stack, not when it enters: only then is
    /// the order truly depth first. So the stack may hold one several times.
    tree: SearchTree<V>,
    /// The next to visit is last.
    stack: Vec<Unvisited<S::State>>,
    /// Whether the stack was filled from this problem's starts.
    is_started: bool,
    /// The node that is in the tree but not expanded yet.
    current: Option<usize>,
    stats: Stats,
    confirmation: Confirmation<S::State, S::Cost>,
    fault: Fault,
}

struct Unvisited<State> {
    state: State,
    parent: Option<usize>,
}

impl<S: Space, G, H> Problem<S, G, H> {
    /// Searches depth first, in the order of the successors, ignoring the heuristic.
    ///
    /// - **Needs** a finite space. In an infinite one it may walk past a goal and never return.
    /// - **Promises** some path, however long, or the proof that there is none.
    /// - **Costs** at most one expansion for each state. Every state seen is kept. "No path" to a goal is
    ///   confirmed by Dijkstra's algorithm, which fails with [`Error::HiddenData`] if it finds one.
    ///
    /// # Examples
    ///
    /// ```
    /// use search_core::{Problem, Searcher, from_fn};
    ///
    /// let ring = from_fn(|&x: &u8| [((), (x + 1) % 5, 1), ((), (x + 4) % 5, 1)]);
    /// let solution = Problem::new(ring, 0).goal_states([4]).dfs().run()?.found().unwrap();
    /// assert_eq!(solution.states(), [0, 1, 2, 3, 4]);
    /// # Ok::<(), search_core::Error>(())
    /// ```
    #[doc(alias = "depth-first search")]
    pub fn dfs(self) -> Dfs<S, G>
    where
        S::State: Eq + Hash,
    {
        Dfs::new(self.blind(), HashedSet::default())
    }
}

impl<S: Space, G, V> Dfs<S, G, V> {
    fn new(problem: Problem<S, G>, set: V) -> Self {
        Self {
            problem,
            tree: SearchTree::new(set),
            stack: Vec::new(),
            is_started: false,
            current: None,
            stats: Stats::default(),
            confirmation: Confirmation::default(),
            fault: Fault::default(),
        }
    }

    /// Marks states in a bit set instead of hashing them. The search starts from scratch.
    pub fn ranked(self) -> Dfs<S, G, RankedSet<S::State>>
    where
        S: Ranked,
    {
        Dfs::new(self.problem, RankedSet::default())
    }

    /// Switches to another problem, and keeps the memory.
    pub fn restart<H>(&mut self, problem: Problem<S, G, H>) {
        self.problem = problem.blind();
        self.is_started = false;
        self.confirmation = Confirmation::default();
        self.fault = Fault::default();
        self.current = None;
        self.stats = Stats::default();
    }
}

impl<S: Space, G: Goal<S::State>, V: StateSet<S>> Dfs<S, G, V> {
    /// Returns the bytes that it would hold with `extra` more states.
    fn bytes(&self, extra: usize) -> usize {
        let space = &self.problem.space;
        // The top state's size is used for the whole stack, which saves counting at each push and pop.
        let owned_by_each = self.stack.last().map_or(0, |top| space.heap_bytes(&top.state));
        let stack = vec_bytes(&self.stack, extra) + owned_by_each * (self.stack.len() + extra);
        self.tree.bytes(space, extra).saturating_add(stack)
    }

    fn start(&mut self, budget: &Budget) -> Result<(), Error> {
        let Problem { space, starts, .. } = &self.problem;
        if !budget.fits(self.bytes(starts.len())) {
            return Err(StopReason::Memory.into());
        }
        self.tree.reset(space)?;
        self.stack.clear();
        for start in starts.iter().rev() {
            self.stack.push(Unvisited { state: start.clone(), parent: None });
        }
        self.is_started = true;
        Ok(())
    }

    /// Returns the node to visit next, or `None` once the stack is empty.
    fn next_node(&mut self) -> Result<Option<usize>, Error> {
        while self.current.is_none()
            && let Some(Unvisited { state, parent }) = self.stack.pop()
        {
            self.current = self.tree.insert(&self.problem.space, state, parent)?;
        }
        Ok(self.current)
    }

    /// Returns the states of a solution, or `None` once every state is visited.
    fn search(
        &mut self,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> Result<Option<Vec<S::State>>, Error> {
        if !self.is_started {
            self.start(budget)?;
        }
        while let Some(node) = self.next_node()? {
            let Problem { space, goal, .. } = &self.problem;
            let state = &self.tree.states()[node];
            if goal.is_goal(state) {
                return Ok(Some(self.tree.path_to(node)));
            }
            let bytes_after = |expansions| self.bytes(self.stats.forecast_successors(expansions));
            budget.spend(S::Cost::ZERO, bytes_after)?;
            observer.expanded(state);
            self.stats.expanded += 1;
            let first_child = self.stack.len();
            // The space gets no parent: one that skips moves by the parent relies on shortest paths to
            // a state.
            expand(space, state, None, |_, child, cost| {
                self.stats.generated += 1;
                check_cost(cost)?;
                if !self.tree.contains(space, &child) {
                    self.stack.push(Unvisited { state: child, parent: Some(node) });
                }
                Ok(())
            })?;
            // The first successor must be on top.
            self.stack[first_child..].reverse();
            self.current = None;
        }
        Ok(None)
    }
}

impl<S: Space<State: Eq + Hash>, G: Goal<S::State>, V: StateSet<S>> Searcher<S> for Dfs<S, G, V> {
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
        self.stats.peak_memory = self.bytes(0);
        let result = conclude(&self.problem.space, end, S::Cost::ZERO, self.stats, budget);
        // In a tree, each state has only one path.
        let has_duplicates =
            self.stats.generated as usize + self.problem.starts.len() > self.tree.len();
        if has_duplicates {
            return self.confirmation.confirm(&self.problem, result, budget);
        }
        result
    }
}
