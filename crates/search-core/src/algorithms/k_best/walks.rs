//! The best walks, by A* over walks rather than states.

use std::hash::Hash;

use super::walk_store::WalkStore;
use crate::algorithms::best_first::BestFirst;
use crate::base::Error;
use crate::problem::{Goal, Heuristic, Problem};
use crate::run::{Budget, Fault, Limits, Observer, Outcome, SearchResult, Searcher, Solution};
use crate::space::Space;
use crate::space::path::PathIn;

/// A [`Searcher`] that gives the next best walk on each run; see [`Problem::walks`].
///
/// It is also an iterator over the same solutions, which has no limits and ends after an error.
pub struct Walks<S: Space, G, H> {
    search: BestFirst<S, G, H, WalkStore<S::State, S::Cost>>,
    /// Whether the last run gave a walk, so that this one wants one more.
    has_just_found: bool,
    has_failed: bool,
    fault: Fault,
}

impl<S: Space<State: Eq + Hash>, G, H> Problem<S, G, H> {
    /// Lists the ways to a goal, cheapest first. They may repeat states and pass through goals, and
    /// parallel moves make different ones.
    ///
    /// - **Needs** an admissible heuristic, or none; and a space that does not skip moves by their parent.
    /// - **Promises** every walk in order of cost, and to end if there are no more in a finite space.
    /// - **Costs** for k walks up to k times the expansions and the memory of A*.
    ///
    /// # Examples
    ///
    /// ```
    /// use search_core::prelude::*;
    ///
    /// let line = from_states(|&x: &i32| [x + 1, x - 1]);
    /// let walks = Problem::new(line, 0).goal_states([1]).walks();
    /// assert!(walks.take(5).map(|walk| walk.unwrap().cost()).eq([1, 3, 3, 3, 5]));
    /// ```
    #[doc(alias("k shortest paths", "k best", "top-k"))]
    pub fn walks(self) -> Walks<S, G, H> {
        let search = self.astar().with_store(WalkStore::new());
        Walks { search, has_just_found: false, has_failed: false, fault: Fault::default() }
    }
}

impl<S, G, H> Searcher<S> for Walks<S, G, H>
where
    S: Space<State: Eq + Hash>,
    G: Goal<S::State>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
{
    fn run_within(&mut self, limits: &Limits) -> SearchResult<S> {
        self.run_with(&mut limits.start(), &mut ())
    }

    fn run_with(
        &mut self,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> SearchResult<S> {
        self.fault.check()?;
        if std::mem::take(&mut self.has_just_found) {
            for (g, node) in self.search.store_mut().want_one_more() {
                self.fault.keep(self.search.requeue(node, g))?;
            }
        }
        match self.search.run_with(budget, observer)? {
            Outcome::Found(walk) => {
                self.has_just_found = true;
                // The lower bound is on the walks not yet returned, and this walk is the cheapest of
                // those.
                let cost = walk.cost();
                let stats = walk.stats();
                Ok(Outcome::Found(Solution::new(walk.into_path(), cost, cost, stats)))
            }
            outcome => Ok(outcome),
        }
    }
}

impl<S, G, H> Iterator for Walks<S, G, H>
where
    S: Space<State: Eq + Hash>,
    G: Goal<S::State>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
{
    type Item = Result<Solution<PathIn<S>, S::Cost>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_failed {
            return None;
        }
        let item = self.run().and_then(Outcome::into_result).transpose();
        self.has_failed = matches!(item, Some(Err(_)));
        item
    }
}
