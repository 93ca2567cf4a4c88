//! Beam search: breadth first, but keeping only the most promising states of each layer.
//!
//! Lowerre, "The Harpy Speech Recognition System", PhD thesis, Carnegie Mellon University, 1976.

use std::cmp::Ordering;
use std::hash::Hash;

use crate::base::{Cost, Error, StopReason, check_cost, min_cost};
use crate::parts::memory::{OwnedBytes, vec_bytes};
use crate::parts::{HashedStore, NodeId, Store};
use crate::problem::{Goal, Heuristic, Problem};
use crate::run::{Budget, Fault, Limits, Observer, SearchResult, Searcher, Stats, conclude};
use crate::space::path::{ancestors, root_first};
use crate::space::{Space, expand};

/// A [`Searcher`] for a good solution quickly. Its lower bound is the start's estimate, unless it has
/// dropped no state and so has proven its solution cheapest.
///
/// If it runs out of states after dropping some, that proves nothing, and it stops with
/// [`StopReason::Width`].
pub struct Beam<S: Space, G, H: Heuristic<S::State, S::Action>> {
    problem: Problem<S, G, H>,
    width: usize,
    /// Every state that has been in a layer, so that none comes again except by a cheaper way.
    store: HashedStore<S::State, S::Cost>,
    /// The nodes of the present layer that are not expanded yet, the best last.
    layer: Vec<LayerNode<S::Cost, H::Memo>>,
    /// The least g in the present layer.
    least_g: S::Cost,
    /// The cheapest goal so far, and its g, which is infinite until there is one.
    best_goal: Option<NodeId>,
    best_cost: S::Cost,
    /// The successors of the present layer, from which the next is chosen.
    candidates: Candidates<S::State, S::Cost, H::Memo>,
    /// Whether the candidates came from this problem's starts.
    is_started: bool,
    lower_bound: S::Cost,
    has_dropped_states: bool,
    stats: Stats,
    fault: Fault,
}

#[derive(Clone, Copy)]
struct LayerNode<C, Memo> {
    node: NodeId,
    f: C,
    g: C,
    memo: Memo,
}

struct Candidates<State, C, Memo> {
    list: Vec<Candidate<State, C, Memo>>,
    /// What is sorted in place of the list, whose items may be large.
    sort_keys: Vec<SortKey<C>>,
    owned: OwnedBytes,
}

struct Candidate<State, C, Memo> {
    state: State,
    parent: Option<NodeId>,
    g: C,
    memo: Memo,
}

/// Orders candidates by f, and then by their arrival.
#[derive(PartialEq, PartialOrd)]
struct SortKey<C> {
    f: C,
    position: usize,
}

impl<State, C: Cost, Memo> Candidates<State, C, Memo> {
    #[inline(always)]
    fn push(
        &mut self,
        space: &impl Space<State = State>,
        f: C,
        candidate: Candidate<State, C, Memo>,
    ) {
        self.owned.add(space.heap_bytes(&candidate.state));
        self.sort_keys.push(SortKey { f, position: self.list.len() });
        self.list.push(candidate);
    }

    fn clear(&mut self) {
        self.list.clear();
        self.sort_keys.clear();
        self.owned = OwnedBytes::default();
    }
}

impl<S: Space, G, H: Heuristic<S::State, S::Action>> Problem<S, G, H> {
    /// Searches layer by layer, keeping the `width` states of least f in each. After a goal it
    /// continues with the states whose f is below that goal's cost, and returns the cheapest goal that it finds.
    ///
    /// - **Needs** a heuristic that tells good states from bad. Only the lower bound needs it to be
    ///   admissible.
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
    pub fn beam(self, width: usize) -> Beam<S, G, H>
    where
        S::State: Eq + Hash,
    {
        Beam {
            problem: self,
            width,
            store: HashedStore::default(),
            layer: Vec::new(),
            least_g: S::Cost::ZERO,
            best_goal: None,
            best_cost: S::Cost::INFINITE,
            candidates: Candidates {
                list: Vec::new(),
                sort_keys: Vec::new(),
                owned: OwnedBytes::default(),
            },
            is_started: false,
            lower_bound: S::Cost::ZERO,
            has_dropped_states: false,
            stats: Stats::default(),
            fault: Fault::default(),
        }
    }
}

impl<S, G, H> Beam<S, G, H>
where
    S: Space<State: Eq + Hash>,
    G: Goal<S::State>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
{
    /// Turns to another problem, and keeps the memory.
    pub fn restart(&mut self, problem: Problem<S, G, H>) {
        self.problem = problem;
        self.is_started = false;
        self.fault = Fault::default();
        self.lower_bound = S::Cost::ZERO;
        self.has_dropped_states = false;
        self.stats = Stats::default();
    }

    /// Returns the bytes that it would hold with `extra` more candidates, once the next layer is chosen
    /// from them; or for none, the bytes that it holds now.
    fn bytes(&self, extra: usize) -> usize {
        let Candidates { list, sort_keys, owned } = &self.candidates;
        let next_layer = if extra == 0 { 0 } else { self.width.min(list.len() + extra) };
        // The node to expand next stands for its children, since the list may still be empty.
        let next_state = self.layer.last().map(|next| self.store.get(next.node));
        let owned_by_each = next_state.map_or(0, |state| self.problem.space.heap_bytes(state));
        let lists = vec_bytes(list, extra)
            + owned.total()
            + owned_by_each * extra
            + vec_bytes(sort_keys, extra)
            + vec_bytes(&self.layer, next_layer);
        self.store.bytes(&self.problem.space, next_layer).saturating_add(lists)
    }

    /// Makes the starts the candidates for the first layer.
    fn start(&mut self) -> Result<(), Error> {
        let Problem { space, starts, heuristic, .. } = &self.problem;
        self.store.reset(space)?;
        self.best_goal = None;
        self.best_cost = S::Cost::INFINITE;
        self.layer.clear();
        self.candidates.clear();
        let mut least_h = S::Cost::INFINITE;
        for start in starts {
            let (h, memo) = heuristic.evaluate(start);
            if h != S::Cost::INFINITE {
                least_h = min_cost(least_h, check_cost(h)?);
                let candidate =
                    Candidate { state: start.clone(), parent: None, g: S::Cost::ZERO, memo };
                self.candidates.push(space, h, candidate);
            }
        }
        self.lower_bound = least_h;
        self.is_started = true;
        Ok(())
    }

    /// Makes the successors of one node candidates. Duplicates are dropped only when a layer is
    /// chosen, so the many candidates that lose are never hashed.
    fn expand(&mut self, from: &LayerNode<S::Cost, H::Memo>) -> Result<(), Error> {
        let Problem { space, heuristic, .. } = &self.problem;
        let parent =
            Store::<S>::parent(&self.store, from.node).map(|parent| self.store.get(parent));
        self.stats.expanded += 1;
        expand(space, self.store.get(from.node), parent, |action, child, cost| {
            let g = from.g.plus(cost)?;
            self.stats.generated += 1;
            let (h, memo) = heuristic.update(&from.memo, &action, &child, S::Cost::INFINITE);
            if h != S::Cost::INFINITE && parent != Some(&child) {
                let candidate = Candidate { state: child, parent: Some(from.node), g, memo };
                self.candidates.push(space, g.plus(h)?, candidate);
            }
            Ok(())
        })
    }

    /// Makes the best new candidates the next layer.
    fn choose_layer(&mut self) -> Result<(), Error> {
        if self.best_goal.is_some() {
            self.candidates.sort_keys.retain(|key| key.f < self.best_cost);
        }
        // No valid cost is NaN.
        self.candidates
            .sort_keys
            .sort_unstable_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
        self.least_g = S::Cost::INFINITE;
        for SortKey { f, position } in self.candidates.sort_keys.drain(..) {
            if self.layer.len() == self.width {
                self.has_dropped_states = true;
                break;
            }
            let Candidate { ref state, parent, g, memo } = self.candidates.list[position];
            if let Some(node) = self.store.relax(&self.problem.space, state.clone(), g, parent)? {
                self.least_g = min_cost(self.least_g, g);
                self.layer.push(LayerNode { node, f, g, memo });
            }
        }
        self.candidates.clear();
        self.layer.reverse();
        Ok(())
    }

    /// Returns the answer once no node is left.
    fn finish(&mut self) -> Result<Option<Vec<S::State>>, Error> {
        let Some(goal) = self.best_goal else {
            return if self.has_dropped_states { Err(StopReason::Width.into()) } else { Ok(None) };
        };
        if !self.has_dropped_states {
            self.lower_bound = self.best_cost;
        }
        let nodes = ancestors(goal, |node| Store::<S>::parent(&self.store, node));
        Ok(Some(root_first(nodes.map(|node| self.store.get(node).clone()))))
    }

    /// Returns the states of a solution, or `None` once every state is visited.
    fn search(
        &mut self,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> Result<Option<Vec<S::State>>, Error> {
        if !self.is_started {
            self.start()?;
        }
        loop {
            if self.layer.is_empty() {
                self.choose_layer()?;
                // The stride's forecast of memory reached only as far as this choice.
                budget.force_check();
            }
            // The node stays in the layer until it is expanded, so that a stopped run resumes with it.
            let Some(&best) = self.layer.last() else { return self.finish() };
            if best.f >= self.best_cost {
                // The layer is sorted, so no other node of it can lead to a cheaper goal either.
                self.layer.clear();
                continue;
            }
            let state = self.store.get(best.node);
            if self.problem.goal.is_goal(state) {
                self.best_goal = Some(best.node);
                self.best_cost = best.g;
                self.layer.pop();
                continue;
            }
            if self.least_g > budget.max_cost() {
                return Err(StopReason::Cost.into());
            }
            let bytes_after = |expansions| self.bytes(self.stats.forecast_successors(expansions));
            budget.spend(self.lower_bound, bytes_after)?;
            observer.expanded(state);
            self.expand(&best)?;
            self.layer.pop();
        }
    }
}

impl<S, G, H> Searcher<S> for Beam<S, G, H>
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
        let end = self.search(budget, observer);
        let end = self.fault.keep(end);
        self.stats.peak_memory = self.bytes(0);
        conclude(&self.problem.space, end, self.lower_bound, self.stats, budget)
    }
}
