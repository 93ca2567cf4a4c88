//! The loop over the layers, and the batches in which one is expanded.

use std::cmp::Ordering;
use std::hash::Hash;

use super::candidates::{Candidates, Node};
use super::refilled_bytes;
use super::trail::{Link, Trail};
use crate::algorithms::ida::MAX_DEPTH;
use crate::base::{Cost, Error, StopReason, check_cost, min_cost};
use crate::parts::{HashedStore, Store};
use crate::problem::{Goal, Prefetch, Problem};
use crate::run::{Budget, Fault, Limits, Observer, SearchResult, Searcher, Stats, conclude};
use crate::space::{Space, expand};

/// Enough children that their memory reads overlap, and few enough that their reads stay in the cache.
const BATCH_CHILDREN: usize = 64;

/// A [`Searcher`] by beam search; see [`Problem::beam`] and [`Problem::lean_beam`].
///
/// If it runs out of states after dropping some, that proves nothing, and it stops with
/// [`StopReason::Width`].
pub struct Beam<S: Space, G, H: Prefetch<S::State, S::Action>> {
    problem: Problem<S, G, H>,
    pub(super) width: usize,
    /// Every state that has been in a layer, so that none returns except by a cheaper path. `None` in
    /// a lean beam.
    pub(super) visited: Option<HashedStore<S::State, S::Cost>>,
    lower_bound: S::Cost,
    layer: Vec<LayerNode<S::State, S::Cost, H::Memo>>,
    /// The first node of the layer that is not expanded yet.
    next: usize,
    /// The least g in the layer.
    least_g: S::Cost,
    /// The cheapest goal so far.
    best_goal: Option<GoalNode<S::State>>,
    /// The g of `best_goal`, or infinity until there is one.
    best_cost: S::Cost,
    /// The cheapest goal among the children of this layer, and its g. It counts even if it wins no place.
    child_goal: Option<(GoalNode<S::State>, S::Cost)>,
    /// The states of the layer before.
    parents: Vec<S::State>,
    pending: Vec<Pending<S::State, S::Cost, H::Probe>>,
    candidates: Candidates<S::State, S::Cost, H::Memo>,
    trail: Trail,
    /// The most that any state so far has owned on the heap.
    max_heap_bytes: usize,
    stats: Stats,
    fault: Fault,
}

struct LayerNode<State, C, Memo> {
    node: Node<State, C, Memo>,
    /// No solution through this node costs less. That is its f, or in a lean beam, whose estimates may
    /// be too high, its g.
    least_cost: C,
}

/// Where a goal is in the trail, or else its parent.
struct GoalNode<State> {
    depth: usize,
    index: u32,
    /// The goal, if the place is its parent's.
    child: Option<State>,
}

/// A child whose table entries are being prefetched.
struct Pending<State, C, Probe> {
    state: State,
    probe: Probe,
    hash: u64,
    g: C,
    link: Link,
}

impl<S: Space<State: Eq + Hash>, G, H: Prefetch<S::State, S::Action>> Beam<S, G, H> {
    pub(super) fn new(
        problem: Problem<S, G, H>,
        width: usize,
        visited: Option<HashedStore<S::State, S::Cost>>,
    ) -> Self {
        Self {
            problem,
            width,
            visited,
            lower_bound: S::Cost::ZERO,
            layer: Vec::new(),
            next: 0,
            least_g: S::Cost::ZERO,
            best_goal: None,
            best_cost: S::Cost::INFINITE,
            child_goal: None,
            parents: Vec::new(),
            pending: Vec::new(),
            candidates: Candidates::new(width),
            trail: Trail::default(),
            max_heap_bytes: 0,
            stats: Stats::default(),
            fault: Fault::default(),
        }
    }
}

impl<S, G, H> Beam<S, G, H>
where
    S: Space<State: Eq + Hash>,
    G: Goal<S::State>,
    H: Prefetch<S::State, S::Action, Cost = S::Cost>,
{
    /// Returns the bytes that it would hold with `extra` more children, once the next layer is chosen
    /// from them; or for none, the bytes that it holds now.
    fn bytes(&self, extra: usize) -> usize {
        let offers = self.pending.len().saturating_add(extra);
        let next_layer = if extra == 0 { 0 } else { self.candidates.winners_after(offers) };
        let next_parents = if extra == 0 { 0 } else { self.layer.len() };
        let batch = extra.min(BATCH_CHILDREN + self.stats.forecast_successors(1));
        let states =
            self.parents.len() + self.layer.len() + batch + self.candidates.len_after(offers);
        let visited_bytes = self.visited.as_ref().map_or(0, |visited| {
            // Sorting a layer takes a buffer of up to its size.
            let sort_buffer = next_layer * size_of::<LayerNode<S::State, S::Cost, H::Memo>>();
            visited.bytes(&self.problem.space, next_layer).saturating_add(sort_buffer)
        });
        let parts = [
            visited_bytes,
            self.candidates.bytes(offers),
            self.trail.bytes(next_layer),
            refilled_bytes(&self.layer, next_layer),
            refilled_bytes(&self.parents, next_parents),
            refilled_bytes(&self.pending, batch),
            states.saturating_mul(self.max_heap_bytes),
        ];
        parts.into_iter().fold(0, usize::saturating_add)
    }

    /// Makes the starts the candidates for the first layer.
    fn offer_starts(&mut self) -> Result<(), Error> {
        let Problem { space, starts, heuristic, .. } = &self.problem;
        if let Some(visited) = &mut self.visited {
            visited.reset(space)?;
            self.lower_bound = S::Cost::INFINITE;
        }
        for (start, index) in starts.iter().zip(0..) {
            let (h, memo) = heuristic.evaluate(start);
            self.max_heap_bytes = self.max_heap_bytes.max(space.heap_bytes(start));
            let link = Link { parent: index, ordinal: 0 };
            let node = Node { state: start.clone(), memo, g: S::Cost::ZERO, link };
            if h != S::Cost::INFINITE {
                self.candidates.offer(self.candidates.probe(start), check_cost(h)?, node);
                self.lower_bound = min_cost(self.lower_bound, h);
            }
        }
        Ok(())
    }

    /// Makes the best candidates the next layer.
    fn choose_layer(&mut self) -> Result<(), Error> {
        if let Some((goal, g)) = self.child_goal.take().filter(|&(_, g)| g < self.best_cost) {
            self.best_goal = Some(goal);
            self.best_cost = g;
        }
        self.parents.clear();
        // The capacity grows by doubling, as `bytes` expects.
        self.parents.reserve_exact(self.layer.capacity());
        self.parents.extend(self.layer.drain(..).map(|parent| parent.node.state));
        self.next = 0;
        self.trail.begin_layer();
        self.least_g = S::Cost::INFINITE;
        let Some(visited) = &mut self.visited else {
            self.candidates.take_winners(S::Cost::INFINITE, |_, node| {
                self.least_g = min_cost(self.least_g, node.g);
                self.trail.push(node.link);
                self.layer.push(LayerNode { least_cost: node.g, node });
            });
            return Ok(());
        };
        self.candidates.take_winners(self.best_cost, |f, node| {
            self.layer.push(LayerNode { node, least_cost: f });
        });
        // The best nodes are expanded first, so that their children win ties. No valid cost is NaN.
        self.layer
            .sort_by(|a, b| a.least_cost.partial_cmp(&b.least_cost).unwrap_or(Ordering::Equal));
        for LayerNode { node, .. } in &self.layer {
            visited.relax(&self.problem.space, node.state.clone(), node.g, None)?;
            self.least_g = min_cost(self.least_g, node.g);
            self.trail.push(node.link);
        }
        visited.flush(&self.problem.space, |_, _, _| Ok(()))
    }

    /// Expands nodes until a batch of children is pending, and starts the reads of each.
    fn expand_batch(
        &mut self,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> Result<(), Error> {
        let Problem { space, goal, heuristic, .. } = &self.problem;
        let max_cost = budget.max_cost();
        let depth = self.trail.layers() - 1;
        while self.pending.len() < BATCH_CHILDREN
            && let Some(LayerNode { node: from, least_cost }) = self.layer.get(self.next)
        {
            if *least_cost < self.best_cost && goal.is_goal(&from.state) {
                self.best_goal = Some(GoalNode { depth, index: self.next as u32, child: None });
                self.best_cost = from.g;
            }
            if *least_cost >= self.best_cost {
                self.next += 1;
                continue;
            }
            if self.least_g > max_cost {
                return Err(StopReason::Cost.into());
            }
            if depth >= MAX_DEPTH && self.visited.is_none() {
                if self.best_goal.is_none() {
                    return Err(StopReason::Depth.into());
                }
                self.next += 1;
                continue;
            }
            let bytes_after = |expansions| self.bytes(self.stats.forecast_successors(expansions));
            budget.spend(self.lower_bound, bytes_after)?;
            observer.expanded(&from.state);

            // The first layer has no parents, and its links name starts.
            let parent = self.parents.get(from.link.parent as usize);
            let pending_before = self.pending.len();
            let mut link = Link { parent: self.next as u32, ordinal: 0 };
            let expansion = expand(
                space,
                &from.state,
                parent,
                #[inline(always)]
                |action, state, cost| {
                    let g = from.g.plus(cost)?;
                    if parent != Some(&state) && g < self.best_cost {
                        let probe = heuristic.probe(&from.memo, &action, &state);
                        let hash = self.candidates.probe(&state);
                        self.max_heap_bytes = self.max_heap_bytes.max(space.heap_bytes(&state));
                        self.pending.push(Pending { state, probe, hash, g, link });
                    }
                    link.ordinal += 1;
                    Ok(())
                },
            );
            if let Err(error) = expansion {
                // A later run tries this node again, from its first move.
                self.pending.truncate(pending_before);
                return Err(error);
            }
            self.stats.expanded += 1;
            self.stats.generated += u64::from(link.ordinal);
            self.next += 1;
        }
        Ok(())
    }

    /// Reads the estimates of the pending children, and makes them candidates.
    fn offer_batch(&mut self) -> Result<(), Error> {
        let heuristic = &self.problem.heuristic;
        for child in &mut self.pending {
            heuristic.follow(&mut child.probe);
        }
        for Pending { state, probe, hash, g, link } in self.pending.drain(..) {
            let parent = &self.layer[link.parent as usize].node;
            let (h, memo) = heuristic.resolve(&parent.memo, &probe, S::Cost::INFINITE);
            if h == S::Cost::INFINITE {
                continue;
            }
            let f = g.plus(h)?;
            if h == S::Cost::ZERO && self.problem.goal.is_goal(&state) {
                if self.child_goal.as_ref().is_none_or(|&(_, least)| g < least) {
                    let depth = self.trail.layers() - 1;
                    let goal = GoalNode { depth, index: link.parent, child: Some(state) };
                    self.child_goal = Some((goal, g));
                }
                continue;
            }
            let is_visited = |visited: &HashedStore<_, _>| {
                visited.find(&self.problem.space, &state).is_some_and(|node| visited.g(node) <= g)
            };
            if self.candidates.may_win(f) && !self.visited.as_ref().is_some_and(is_visited) {
                self.candidates.offer(hash, f, Node { state, memo, g, link });
            }
        }
        Ok(())
    }

    /// Returns the states of a solution, or `None` if every path has reached a dead end.
    fn search(
        &mut self,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> Result<Option<Vec<S::State>>, Error> {
        if self.trail.layers() == 0 {
            self.offer_starts()?;
            self.choose_layer()?;
        }
        // A shared budget may hold another search's memory forecast, so the limits are checked anew.
        budget.force_check();
        while !self.layer.is_empty() {
            let end = self.expand_batch(budget, observer);
            // This runs after a stop too, so that no child is left pending.
            self.offer_batch()?;
            end?;
            if self.next == self.layer.len() {
                self.stats.peak_memory = self.stats.peak_memory.max(self.bytes(0));
                self.choose_layer()?;
                // The last memory forecast did not cover the new layer.
                budget.force_check();
            }
        }
        if let Some(GoalNode { depth, index, child }) = &self.best_goal {
            if self.visited.is_some() && !self.candidates.has_dropped_states() {
                self.lower_bound = self.best_cost;
            }
            let Problem { space, starts, .. } = &self.problem;
            let mut states = self.trail.replay(space, starts, *depth, *index)?;
            states.extend(child.clone());
            return Ok(Some(states));
        }
        if self.candidates.has_dropped_states() { Err(StopReason::Width.into()) } else { Ok(None) }
    }
}

impl<S, G, H> Searcher<S> for Beam<S, G, H>
where
    S: Space<State: Eq + Hash>,
    G: Goal<S::State>,
    H: Prefetch<S::State, S::Action, Cost = S::Cost>,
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
        self.stats.peak_memory = self.stats.peak_memory.max(self.bytes(0));
        conclude(&self.problem.space, end, self.lower_bound, self.stats, budget)
    }
}
