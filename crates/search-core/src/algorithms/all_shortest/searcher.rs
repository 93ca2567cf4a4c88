//! The search for all shortest paths.

use std::hash::Hash;

use super::dag::{Move, ShortestPaths};
use super::ties::Ties;
use crate::algorithms::best_first::BestFirst;
use crate::base::{Cost, Error, StopReason, min_cost};
use crate::parts::memory::OwnedBytes;
use crate::parts::{HashedStore, NodeId};
use crate::problem::{Goal, Heuristic, Problem};
use crate::run::{Budget, BudgetHooks, Limits, Outcome, Solution};
use crate::space::Space;

/// A search for all shortest paths; see [`Problem::all_shortest`]. Running a stopped one again resumes it.
pub struct AllShortest<S: Space, G, H> {
    search: BestFirst<S, G, H, TieStore<S::State, S::Cost>>,
    /// The goals found so far. Their costs tie with the least of them, which is `least_cost`.
    goals: Vec<NodeId>,
    least_cost: Option<S::Cost>,
}

type TieStore<State, C> = HashedStore<State, C, Ties<C>>;
type PathsIn<S> = ShortestPaths<<S as Space>::State, <S as Space>::Action>;
type AllShortestResult<S> = Result<Outcome<PathsIn<S>, <S as Space>::Cost>, Error>;

impl<S: Space<State: Eq + Hash>, G, H> Problem<S, G, H> {
    /// Searches for every shortest path: to count them, to list them, or to know the states on any.
    ///
    /// - **Needs** an admissible heuristic, or none. Float sums that differ only by [rounding](Cost) tie.
    /// - **Promises** all paths of the least cost, or the proof that there is none. Where states carry
    ///   [data outside `Eq`](Space::State), those are the paths that reach each of their states at its least cost.
    /// - **Costs** an expansion for each state whose f is at most the least cost, and a second for each
    ///   that lies on a shortest path, however many the paths are. Every state seen is kept.
    ///
    /// # Examples
    ///
    /// ```
    /// use search_core::prelude::*;
    ///
    /// let streets = from_states(|&(x, y): &(u8, u8)| [(x + 1, y), (x, y + 1)]);
    /// let mut search = Problem::new(streets, (0, 0)).goal_states([(20, 20)]).all_shortest();
    /// let all = search.run()?.found().unwrap().into_path();
    /// assert_eq!(all.count()?, 137_846_528_820);
    /// assert_eq!(all.states().len(), 21 * 21);
    /// assert_eq!(all.paths().next().unwrap().states()[20], (20, 0));
    /// # Ok::<(), search_core::Error>(())
    /// ```
    #[doc(alias("astar_bag", "count_paths"))]
    pub fn all_shortest(self) -> AllShortest<S, G, H> {
        AllShortest {
            search: self.astar().with_store(TieStore::default()),
            goals: Vec::new(),
            least_cost: None,
        }
    }
}

impl<S, G, H> AllShortest<S, G, H>
where
    S: Space<State: Eq + Hash>,
    G: Goal<S::State>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
{
    /// Searches with no limits. The "path" of a solution is all of them.
    ///
    /// # Errors
    ///
    /// Those of any [`Searcher`](crate::Searcher).
    pub fn run(&mut self) -> AllShortestResult<S> {
        self.run_within(&Limits::new())
    }

    /// Searches until done or stopped by `limits`. Nodes and time count from this call.
    ///
    /// # Errors
    ///
    /// Those of any [`Searcher`](crate::Searcher).
    pub fn run_within(&mut self, limits: &Limits) -> AllShortestResult<S> {
        let budget = &mut limits.start();
        let end = self.search(budget);
        let stats = self.search.stats();
        match (end, self.least_cost) {
            (Ok(Some(paths)), Some(cost)) => {
                Ok(Outcome::Found(Solution::new(paths, cost, cost, stats)))
            }
            (Ok(_), _) => Ok(Outcome::Exhausted(stats)),
            (Err(error), cost) => {
                Outcome::stopped_by(error, cost.unwrap_or(self.search.lower_bound()), stats, budget)
            }
        }
    }

    fn search(&mut self, budget: &mut Budget) -> Result<Option<PathsIn<S>>, Error> {
        loop {
            let cost_limit = match self.least_cost {
                Some(cost) if cost > budget.max_cost() => return Err(StopReason::Cost.into()),
                Some(cost) => cost.with_tolerance(),
                None => budget.max_cost(),
            };
            match budget
                .with_max_cost(cost_limit, |budget| self.search.next_goal(budget, &mut ()))?
            {
                Outcome::Found(goal) => {
                    self.goals.push(*goal.path());
                    let earlier = self.least_cost.unwrap_or(S::Cost::INFINITE);
                    self.least_cost = Some(min_cost(earlier, goal.cost()));
                }
                Outcome::Exhausted(_) if self.goals.is_empty() => return Ok(None),
                Outcome::Stopped(stop)
                    if self.goals.is_empty() || stop.reason() != StopReason::Cost =>
                {
                    return Err(stop.reason().into());
                }
                Outcome::Exhausted(_) | Outcome::Stopped(_) => {
                    return self.collect_paths(budget).map(Some);
                }
            }
        }
    }

    /// Returns whether each node is on a shortest path, by going back from the goals along the ties.
    fn roles(&self) -> Vec<Role> {
        let store = self.search.store();
        let mut roles = vec![Role::OffPath; store.policy.node_count()];
        for &goal in &self.goals {
            roles[goal as usize] = Role::Goal;
        }
        let mut stack = self.goals.clone();
        while let Some(node) = stack.pop() {
            for parent in store.policy.parents(node, store.g(node)) {
                if roles[parent as usize] == Role::OffPath {
                    roles[parent as usize] = Role::OnPath;
                    stack.push(parent);
                }
            }
        }
        roles
    }

    /// Goes forwards over the nodes that lead to a goal, since only the space can say by which moves.
    /// That also leaves out any that can be reached only through a goal.
    fn collect_paths(&self, budget: &Budget) -> Result<PathsIn<S>, Error> {
        const UNNUMBERED: u32 = u32::MAX;
        /// How many states pass between two checks of the limits, unless they own heap memory.
        const STATES_PER_CHECK: usize = 256;

        let Problem { space, starts, .. } = self.search.problem();
        let store = self.search.store();
        let search_bytes = self.search.bytes();
        let roles = self.roles();
        let mut numbers = vec![UNNUMBERED; store.policy.node_count()];
        // Returns the position of `state` among `nodes`, if a shortest path reaches it for `g`.
        let mut number = |nodes: &mut Vec<NodeId>, state: &S::State, g: Option<S::Cost>| {
            let node = store.find(space, state)?;
            if roles[node as usize] == Role::OffPath || g? > store.g(node).with_tolerance() {
                return None;
            }
            if numbers[node as usize] == UNNUMBERED {
                numbers[node as usize] = nodes.len() as u32;
                nodes.push(node);
            }
            Some(numbers[node as usize])
        };

        let mut nodes = Vec::new();
        let mut owned = OwnedBytes::default();
        for start in starts {
            number(&mut nodes, start, Some(S::Cost::ZERO));
        }
        let mut dag = ShortestPaths {
            states: Vec::new(),
            start_count: nodes.len(),
            moves_from: Vec::new(),
            moves: Vec::new(),
        };
        while let Some(&node) = nodes.get(dag.states.len()) {
            let state = store.state_ref(node);
            let state_bytes = space.heap_bytes(state);
            owned.add(state_bytes);
            if state_bytes > 0 || dag.states.len() % STATES_PER_CHECK == STATES_PER_CHECK - 1 {
                budget.check()?;
                let dag_bytes = dag.bytes(STATES_PER_CHECK) + owned.total();
                if !budget.fits(search_bytes + dag_bytes) {
                    return Err(StopReason::Memory.into());
                }
            }
            let first_move = dag.moves.len();
            if roles[node as usize] == Role::OnPath {
                space.for_each_successor(state, |action, child, cost| {
                    if let Some(to) = number(&mut nodes, &child, store.g(node).try_add(cost)) {
                        dag.moves.push(Move { action, to });
                    }
                })?;
                if dag.moves.len() == first_move {
                    return Err(Error::BrokenPath { step: dag.states.len() + 1 });
                }
            }
            dag.states.push(state.clone());
            dag.moves_from.push(first_move..dag.moves.len());
        }
        Ok(dag)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    OffPath,
    OnPath,
    Goal,
}
