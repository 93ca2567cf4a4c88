//! What a search ends with. `P` is the type of path and `C` the type of cost, so that the domain
//! crates answer in the same terms as the engine.

use super::budget::{Budget, BudgetHooks};
use crate::base::{Cost, Error, StopReason, min_cost};
use crate::space::Path;

/// How a search ended.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub enum Outcome<P, C> {
    /// The search reached a goal.
    Found(Solution<P, C>),
    /// The search proved that no goal can be reached.
    #[doc(alias("unsolvable", "unreachable"))]
    Exhausted(Stats),
    /// A limit that the caller set stopped the search before it had an answer.
    Stopped(Stopped<P, C>),
}

impl<P, C: Cost> Outcome<P, C> {
    /// Returns the solution, if there is one. Under limits, use [`into_result`](Self::into_result).
    pub fn found(self) -> Option<Solution<P, C>> {
        match self {
            Self::Found(solution) => Some(solution),
            _ => None,
        }
    }

    /// Returns the solution, or `None` if it is proven that there is none.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] if a limit stopped the search, where [`found`](Self::found) would also give
    /// `None`.
    pub fn into_result(self) -> Result<Option<Solution<P, C>>, Error> {
        match self {
            Self::Found(solution) => Ok(Some(solution)),
            Self::Exhausted(_) => Ok(None),
            Self::Stopped(stopped) => Err(stopped.reason.into()),
        }
    }

    /// Returns the solution's path, if there is one.
    pub fn path(&self) -> Option<&P> {
        match self {
            Self::Found(solution) => Some(&solution.path),
            _ => None,
        }
    }

    /// Returns the solution's cost, if there is one.
    pub fn cost(&self) -> Option<C> {
        match self {
            Self::Found(solution) => Some(solution.cost),
            _ => None,
        }
    }

    /// Returns the work done, earlier runs of a resumed search included.
    pub fn stats(&self) -> Stats {
        match self {
            Self::Found(Solution { stats, .. })
            | Self::Exhausted(stats)
            | Self::Stopped(Stopped { stats, .. }) => *stats,
        }
    }

    /// Converts the outcome's path and costs to other types.
    pub fn map<Q, D>(self, path: impl FnOnce(P) -> Q, cost: impl Fn(C) -> D) -> Outcome<Q, D> {
        match self {
            Self::Found(solution) => Outcome::Found(Solution {
                path: path(solution.path),
                cost: cost(solution.cost),
                lower_bound: cost(solution.lower_bound),
                stats: solution.stats,
            }),
            Self::Exhausted(stats) => Outcome::Exhausted(stats),
            Self::Stopped(stopped) => Outcome::Stopped(Stopped {
                reason: stopped.reason,
                lower_bound: cost(stopped.lower_bound),
                closest: stopped.closest.map(path),
                stats: stopped.stats,
            }),
        }
    }

    /// Replaces a path's last node by the path, and the cost by the sum of the path's steps.
    pub(crate) fn with_whole_path<Q>(
        self,
        path_to: impl FnOnce(P) -> Result<(Q, C), Error>,
    ) -> Result<Outcome<Q, C>, Error> {
        match self {
            Self::Found(Solution { path: node, lower_bound, stats, .. }) => {
                let (path, cost) = path_to(node)?;
                Ok(Outcome::Found(Solution::new(path, cost, lower_bound, stats)))
            }
            Self::Exhausted(stats) => Ok(Outcome::Exhausted(stats)),
            Self::Stopped(Stopped { reason, lower_bound, closest, stats }) => {
                let mut stopped = Stopped::new(reason, lower_bound, stats);
                if let Some(node) = closest {
                    let (path, _) = path_to(node)?;
                    stopped.closest = Some(path);
                }
                Ok(Outcome::Stopped(stopped))
            }
        }
    }

    /// Makes an outcome of an error that is a stop, if [`BudgetHooks::check_stop`] allows it.
    pub(crate) fn stopped_by(
        error: Error,
        lower_bound: C,
        stats: Stats,
        budget: &Budget,
    ) -> Result<Self, Error> {
        Ok(Self::stopped(budget.check_stop(error.into_stop()?)?, lower_bound, stats))
    }

    pub(crate) fn stopped(reason: StopReason, lower_bound: C, stats: Stats) -> Self {
        Self::Stopped(Stopped::new(reason, lower_bound, stats))
    }
}

/// A path to a goal, with its cost and a proven lower bound.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution<P, C> {
    path: P,
    cost: C,
    lower_bound: C,
    stats: Stats,
}

impl<P, C: Cost> Solution<P, C> {
    /// Records a `path` of this `cost`, and that none is cheaper than `lower_bound`.
    pub fn new(path: P, cost: C, lower_bound: C, stats: Stats) -> Self {
        Self { path, cost, lower_bound: min_cost(cost, lower_bound), stats }
    }

    /// Returns the path.
    pub fn path(&self) -> &P {
        &self.path
    }

    /// Takes the path.
    pub fn into_path(self) -> P {
        self.path
    }

    /// Returns the sum of the costs of the path's moves.
    pub fn cost(&self) -> C {
        self.cost
    }

    /// Returns a lower bound on the cost of any solution, given an admissible heuristic.
    pub fn lower_bound(&self) -> C {
        self.lower_bound
    }

    /// Returns whether the solution is proven cheapest: its cost equals the lower bound.
    pub fn is_optimal(&self) -> bool {
        self.lower_bound == self.cost
    }

    /// Returns the work done.
    pub fn stats(&self) -> Stats {
        self.stats
    }
}

impl<State, Action, C> Solution<Path<State, Action>, C> {
    /// Returns the states from the start to the goal, both included.
    pub fn states(&self) -> &[State] {
        self.path.states()
    }

    /// Returns the moves from the start to the goal.
    pub fn actions(&self) -> &[Action] {
        self.path.actions()
    }
}

/// What a search knew when it stopped.
#[derive(Clone, Debug, PartialEq)]
pub struct Stopped<P, C> {
    reason: StopReason,
    lower_bound: C,
    closest: Option<P>,
    stats: Stats,
}

impl<P, C: Cost> Stopped<P, C> {
    /// Records a stop, and that no solution is cheaper than `lower_bound`.
    pub fn new(reason: StopReason, lower_bound: C, stats: Stats) -> Self {
        Self { reason, lower_bound, closest: None, stats }
    }

    pub(crate) fn with_closest(self, closest: Option<P>) -> Self {
        Self { closest, ..self }
    }

    /// Returns the limit that was reached.
    pub fn reason(&self) -> StopReason {
        self.reason
    }

    /// Returns a lower bound on the cost of any solution, given an admissible heuristic.
    pub fn lower_bound(&self) -> C {
        self.lower_bound
    }

    /// Returns the path to the first state that had the least estimate. Only A* and its variants record
    /// one.
    pub fn closest(&self) -> Option<&P> {
        self.closest.as_ref()
    }

    /// Returns the work done.
    pub fn stats(&self) -> Stats {
        self.stats
    }
}

/// For a search that was only a part of the work.
pub trait WithStats {
    /// Replaces the statistics of an outcome.
    fn with_stats(self, stats: Stats) -> Self;
}

impl<P, C: Cost> WithStats for Outcome<P, C> {
    fn with_stats(self, stats: Stats) -> Self {
        match self {
            Self::Found(solution) => Self::Found(Solution { stats, ..solution }),
            Self::Exhausted(_) => Self::Exhausted(stats),
            Self::Stopped(stopped) => Self::Stopped(Stopped { stats, ..stopped }),
        }
    }
}

/// The work that a search did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// States whose successors were generated, counted each time.
    #[doc(alias = "nodes")]
    pub expanded: u64,
    /// Successors generated, duplicates included.
    pub generated: u64,
    /// The most bytes held in stores, queues and tables.
    pub peak_memory: usize,
}

impl Stats {
    /// Returns a generous estimate of how many successors the next `expansions` will generate: twice
    /// the average branching factor each, plus one, so that it is not zero before the first expansion.
    pub(crate) fn forecast_successors(&self, expansions: usize) -> usize {
        let branching = self.generated.div_ceil(self.expanded.max(1)) as usize;
        expansions.saturating_mul(2 * branching + 1)
    }
}

/// Adds the work of a search that ran at another time, so the peak memory is the larger of the two.
impl std::ops::AddAssign for Stats {
    fn add_assign(&mut self, other: Self) {
        self.expanded += other.expanded;
        self.generated += other.generated;
        self.peak_memory = self.peak_memory.max(other.peak_memory);
    }
}
