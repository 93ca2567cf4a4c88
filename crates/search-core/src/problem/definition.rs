//! A problem: a space with its starts, goal and heuristic. Each algorithm adds its method to it.

use std::hash::Hash;
use std::marker::PhantomData;

use smallvec::SmallVec;

use super::goal::{Goal, GoalSet, NoGoal};
use super::heuristic::{Blind, FnHeuristic, Heuristic};
use crate::space::Space;

/// What to search for. The same problem runs under every algorithm.
///
/// | Algorithm | Shortest | Memory | Uses the heuristic |
/// | --- | --- | --- | --- |
/// | [`astar`](Self::astar) | yes | every state seen | yes |
/// | [`idastar`](Self::idastar) | yes | one path | yes |
/// | [`bfhs`](Self::bfhs) | yes; needs equal costs and moves that can be undone | four layers | yes |
/// | [`dijkstra`](Self::dijkstra) | yes | every state seen | no |
/// | [`iterative_deepening`](Self::iterative_deepening) | yes | one path | no |
/// | [`bfs`](Self::bfs), [`bidirectional`](Self::bidirectional) | under equal costs | every state seen | no |
/// | [`bidirectional_dijkstra`](Self::bidirectional_dijkstra) | yes | every state seen | no |
/// | [`bidirectional_astar`](Self::bidirectional_astar) | yes | every state seen | yes |
/// | [`anytime_astar`](Self::anytime_astar) | in the end | every state seen | yes |
/// | [`weighted_astar`](Self::weighted_astar) | within the weight | every state seen | yes |
/// | [`beam`](Self::beam) | no | its width for each move | yes |
/// | [`dfs`](Self::dfs) | no | every state seen | no |
///
/// For more than one path there are [`dijkstra_reach`](Self::dijkstra_reach),
/// [`all_shortest`](Self::all_shortest), [`walks`](Self::walks) and [`simple_paths`](Self::simple_paths).
///
/// A heuristic is *admissible* if it is never above the true cost to the nearest goal, and
/// *consistent* if no move lowers it by more than that move costs. "Shortest" needs only the first.
///
/// # Examples
///
/// ```
/// use search_core::{Problem, Searcher, from_fn};
///
/// let line = from_fn(|&x: &i32| [('<', x - 1, 1), ('>', x + 1, 1)]).undirected();
/// let problem = Problem::new(&line, 0).goal_states([-9, 4]);
///
/// let both_ways = problem.clone().bidirectional().run()?;
/// let guided = problem.heuristic(|&x| (x + 9).abs().min((x - 4).abs())).astar().run()?;
/// assert_eq!((both_ways.cost(), guided.cost()), (Some(4), Some(4)));
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Problem<S: Space, G = NoGoal, H = Blind<<S as Space>::Cost>> {
    pub(crate) space: S,
    /// One start, the usual case, takes no allocation.
    pub(crate) starts: SmallVec<[S::State; 1]>,
    pub(crate) goal: G,
    pub(crate) heuristic: H,
}

impl<S: Space> Problem<S> {
    /// Begins a problem with one start, no goal and no heuristic.
    pub fn new(space: S, start: S::State) -> Self {
        Self::with_starts(space, [start])
    }

    /// Begins a problem whose solution may leave from any of `starts`.
    pub fn with_starts(space: S, starts: impl IntoIterator<Item = S::State>) -> Self {
        let starts = starts.into_iter().collect();
        Self { space, starts, goal: NoGoal, heuristic: Blind(PhantomData) }
    }
}

impl<S: Space, G, H> Problem<S, G, H> {
    /// Sets the goal to any state that passes a test.
    pub fn goal<F: Fn(&S::State) -> bool>(self, is_goal: F) -> Problem<S, F, H> {
        self.with_goal(is_goal)
    }

    /// Sets the goal to any of these states.
    pub fn goal_states(
        self,
        goals: impl IntoIterator<Item = S::State>,
    ) -> Problem<S, GoalSet<S::State>, H>
    where
        S::State: Eq + Hash,
    {
        self.with_goal(goals.into_iter().collect())
    }

    /// Sets a goal of a type of your own.
    pub fn with_goal<New: Goal<S::State>>(self, goal: New) -> Problem<S, New, H> {
        Problem { space: self.space, starts: self.starts, goal, heuristic: self.heuristic }
    }

    /// Sets the estimate of the cost from a state to the nearest goal.
    ///
    /// Solutions are shortest if it never overestimates. [`Cost::INFINITE`](crate::Cost::INFINITE)
    /// marks a dead end. It has the type of the space's costs: `usize` for [`from_states`](crate::from_states).
    pub fn heuristic<F>(self, estimate: F) -> Problem<S, G, FnHeuristic<F>>
    where
        F: Fn(&S::State) -> S::Cost,
    {
        self.with_heuristic(FnHeuristic(estimate))
    }

    /// Sets a heuristic of a type of your own, such as an incremental one.
    pub fn with_heuristic<New>(self, heuristic: New) -> Problem<S, G, New>
    where
        New: Heuristic<S::State, S::Action, Cost = S::Cost>,
    {
        self.map_heuristic(|_| heuristic)
    }

    pub(crate) fn map_heuristic<New>(self, wrap: impl FnOnce(H) -> New) -> Problem<S, G, New> {
        let Self { space, starts, goal, heuristic } = self;
        Problem { space, starts, goal, heuristic: wrap(heuristic) }
    }

    /// Drops the heuristic, for an algorithm that has no use for one.
    pub(crate) fn blind(self) -> Problem<S, G> {
        self.with_heuristic(Blind(PhantomData))
    }
}
