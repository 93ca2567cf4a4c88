//! Breadth-first heuristic search, for when A* does not fit in memory.
//!
//! Zhou and Hansen, "Breadth-First Heuristic Search", Artificial Intelligence, 2006.
//!
//! A *pass* searches layer by layer, and drops each state whose f is above a bound. Where every move can be
//! undone, a child's duplicates are in its own layer or the two before, so all older layers are forgotten.
//! Passes are repeated under a rising bound, as in IDA*. Here a bound that is too high only costs time and
//! memory, since the first goal of a pass has the fewest moves.
//!
//! With no old layers, there are no parents to follow. Instead each state knows its ancestor in one middle
//! layer, its *relay*. The goal's relay divides the path in two, and further passes divide the halves.

use std::borrow::Borrow;
use std::hash::Hash;

use crate::base::{Cost, Error, StopReason, check_cost, min_cost};
use crate::parts::MAX_CHILDREN;
use crate::parts::memory::vec_bytes;
use crate::parts::{Batch, Lookup, Numbering, Postponed};
use crate::problem::{Goal, Heuristic, Problem};
use crate::run::{Budget, Fault, Limits, Observer, SearchResult, Searcher, Stats, conclude};
use crate::space::{Space, expand, state_bytes};

/// A [`Searcher`] that keeps only a few layers of states; see [`Problem::bfhs`].
pub struct Bfhs<S: Space, G, H> {
    problem: Problem<S, G, H>,
    /// The pass under way, if a stop has cut it short.
    pass: Option<Pass<S::State, S::Cost>>,
    /// The cost of every move, once one has been seen.
    move_cost: Option<S::Cost>,
    lower_bound: S::Cost,
    /// The next pass's bound is this much above the lower bound. It doubles while passes grow slowly.
    step: S::Cost,
    last_pass_nodes: u64,
    /// What is known of the solution, once there is one: its first states, and some later ones, of which
    /// the nearest is last.
    path: Vec<S::State>,
    path_cost: S::Cost,
    waypoints: Vec<Waypoint<S::State, S::Cost>>,
    stats: Stats,
    fault: Fault,
}

/// A state of the solution.
#[derive(Clone)]
struct Waypoint<State, C> {
    state: State,
    depth: usize,
    g: C,
    /// The pass that found it had this bound.
    bound: C,
}

#[derive(Clone)]
struct Node<State> {
    state: State,
    /// A position in the relay layer. It means nothing before that layer.
    relay: u32,
}

impl<State> Borrow<State> for Node<State> {
    #[inline(always)]
    fn borrow(&self) -> &State {
        &self.state
    }
}

struct Pass<State, C> {
    bound: C,
    /// The least f that has been dropped.
    next_bound: C,
    /// The layer before, the layer being expanded, and the next as far as it is known.
    nodes: Numbering<State, Node<State>>,
    layer: std::ops::Range<usize>,
    next_to_expand: usize,
    /// The depth and the g of the layer being expanded.
    depth: usize,
    g: C,
    batch: Batch<Node<State>>,
    /// The relay layer, with its depth and its g.
    relays: Option<(Vec<State>, usize, C)>,
    /// A state of an earlier layer. If it comes again, some move cannot be undone.
    sentinel: Option<State>,
    /// The state that the pass looks for, once it is in the next layer.
    found: Option<Node<State>>,
    expanded: u64,
}

impl<S: Space<State: Eq + Hash>, G, H> Problem<S, G, H> {
    /// Searches by breadth-first heuristic search, in a fraction of the memory of A*.
    ///
    /// - **Needs** an admissible heuristic, which need not be consistent, and moves that all cost the same
    ///   and can all be undone. Otherwise it may fail with [`Error::UnsuitableSpace`].
    /// - **Promises** a cheapest path, or the proof that there is none.
    /// - **Costs** memory for four layers of the states within the bound, and a few times the expansions
    ///   of A*. It suits long solutions with many ways to each state, where IDA* would never finish.
    ///
    /// # Examples
    ///
    /// ```
    /// use search_core::prelude::*;
    ///
    /// let streets = from_states(|&(x, y): &(i32, i32)| [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)]);
    /// let problem = Problem::new(streets, (0, 0)).goal_states([(100, 100)]);
    /// let lean = problem.clone().bfhs().run()?;
    /// assert_eq!(lean.cost(), Some(200));
    /// assert!(lean.stats().peak_memory * 10 < problem.astar().run()?.stats().peak_memory);
    /// # Ok::<(), search_core::Error>(())
    /// ```
    #[doc(alias("breadth-first heuristic search", "frontier search", "BFIDA*"))]
    pub fn bfhs(self) -> Bfhs<S, G, H> {
        Bfhs {
            problem: self,
            pass: None,
            move_cost: None,
            lower_bound: S::Cost::ZERO,
            step: S::Cost::ZERO,
            last_pass_nodes: 0,
            path: Vec::new(),
            path_cost: S::Cost::ZERO,
            waypoints: Vec::new(),
            stats: Stats::default(),
            fault: Fault::default(),
        }
    }
}

fn unsuitable(need: &'static str) -> Error {
    Error::UnsuitableSpace { method: "breadth-first heuristic search", need }
}

impl<S, G, H> Bfhs<S, G, H>
where
    S: Space<State: Eq + Hash>,
    G: Goal<S::State>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
{
    /// Returns the states of a cheapest path, or `None` if there is none.
    fn search(
        &mut self,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> Result<Option<Vec<S::State>>, Error> {
        while self.path.is_empty() && self.waypoints.is_empty() {
            if self.lower_bound == S::Cost::INFINITE {
                return Ok(None);
            }
            if self.lower_bound > budget.max_cost() {
                return Err(StopReason::Cost.into());
            }
            let bound = self.lower_bound.try_add(self.step).unwrap_or(self.lower_bound);
            let pass = self.finish_pass(bound, budget, observer)?;
            if pass.found.is_none() {
                self.raise_bound(&pass);
                observer.bound_raised(self.lower_bound);
            }
            self.add_waypoints(pass);
        }
        while let Some(target) = self.waypoints.last() {
            if target.depth == self.path.len() {
                self.path_cost = target.g;
                self.path.extend(self.waypoints.pop().map(|waypoint| waypoint.state));
                continue;
            }
            // Under a consistent heuristic, no f on the way to a state is above its own. So that smaller
            // bound is tried first.
            let (h, _) = self.problem.heuristic.evaluate(&target.state);
            let own_f = target.g.try_add(h).unwrap_or(target.bound).with_tolerance();
            let sure_bound = target.bound;
            let pass = self.finish_pass(min_cost(own_f, sure_bound), budget, observer)?;
            if pass.found.is_some() {
                self.add_waypoints(pass);
            } else if pass.bound < sure_bound {
                self.pass = Some(self.new_pass(sure_bound)?);
            } else {
                return Err(Error::BrokenPath { step: self.path.len() });
            }
        }
        Ok(Some(self.path.clone()))
    }

    fn raise_bound(&mut self, pass: &Pass<S::State, S::Cost>) {
        if 2 * pass.expanded < 3 * self.last_pass_nodes {
            let rise = pass.next_bound.minus(self.lower_bound);
            self.step = self.step.try_add(rise).unwrap_or(self.step);
        }
        self.last_pass_nodes = pass.expanded;
        self.lower_bound = pass.next_bound;
    }

    /// Notes the relay of the state that a pass has found, and that state itself if it is the goal.
    fn add_waypoints(&mut self, pass: Pass<S::State, S::Cost>) {
        let Pass { found: Some(found), bound, depth, g, relays, .. } = pass else { return };
        if self.waypoints.is_empty() {
            self.lower_bound = g;
            self.waypoints.push(Waypoint { state: found.state, depth, g, bound });
        }
        if let Some((mut relays, depth, g)) = relays {
            let state = relays.swap_remove(found.relay as usize);
            self.waypoints.push(Waypoint { state, depth, g, bound });
        }
    }

    /// Sets up a pass from the end of the known path, or else from the starts. They are its next layer.
    fn new_pass(&self, bound: S::Cost) -> Result<Pass<S::State, S::Cost>, Error> {
        let depth = self.path.len().saturating_sub(1);
        let g = self.path_cost;
        let mut pass = Pass {
            bound,
            next_bound: S::Cost::INFINITE,
            nodes: Numbering::default(),
            layer: 0..0,
            next_to_expand: 0,
            depth,
            g,
            batch: Batch::new(),
            relays: None,
            sentinel: None,
            found: None,
            expanded: 0,
        };
        for root in self.path.last().map_or(&self.problem.starts[..], std::slice::from_ref) {
            let lookup = pass.nodes.look_up(&self.problem.space, root)?;
            self.add(&mut pass, lookup, Node { state: root.clone(), relay: 0 }, g)?;
        }
        Ok(pass)
    }

    /// Makes the pass of `bound`, or the rest of the one under way, up to the goal or the next waypoint.
    fn finish_pass(
        &mut self,
        bound: S::Cost,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> Result<Pass<S::State, S::Cost>, Error> {
        let mut pass = match self.pass.take() {
            Some(pass) => pass,
            None => self.new_pass(bound)?,
        };
        // The last stride's forecast of memory was for another pass.
        budget.force_check();
        loop {
            let end = self.expand_layer(&mut pass, budget, observer);
            self.stats.peak_memory = self.stats.peak_memory.max(self.bytes(&pass, 0));
            if let Err(error) = end.and_then(|()| self.check_room_for_layer(&pass, budget)) {
                self.pass = Some(pass);
                return Err(error);
            }
            if !pass.layer.is_empty() {
                pass.depth += 1;
                pass.g = pass.g.plus(self.move_cost.unwrap_or(S::Cost::ZERO))?;
            }
            if pass.found.is_some() || pass.layer.end == pass.nodes.len() {
                return Ok(pass);
            }
            self.begin_layer(&mut pass)?;
            budget.force_check();
        }
    }

    /// Checks that what [`begin_layer`](Self::begin_layer) may allocate would fit: a table for an eighth
    /// more states, and a copy of the next layer as relays.
    fn check_room_for_layer(
        &self,
        pass: &Pass<S::State, S::Cost>,
        budget: &Budget,
    ) -> Result<(), Error> {
        let next_layer = &pass.nodes[pass.layer.end..];
        let first = next_layer.first().filter(|_| pass.relays.is_none());
        let copy = first
            .map_or(0, |node| next_layer.len() * state_bytes(&self.problem.space, &node.state));
        let bytes = self.bytes(pass, pass.nodes.len() / 8) + copy;
        if budget.fits(bytes) { Ok(()) } else { Err(StopReason::Memory.into()) }
    }

    /// Forgets the oldest layer, and turns to the next.
    fn begin_layer(&self, pass: &mut Pass<S::State, S::Cost>) -> Result<(), Error> {
        let space = &self.problem.space;
        let sentinel = pass.sentinel.as_ref().and_then(|state| pass.nodes.find(space, state));
        if sentinel.is_some_and(|node| node as usize >= pass.layer.end) {
            return Err(unsuitable("moves that can all be undone"));
        }
        pass.nodes.forget_first(space, pass.layer.start);
        pass.layer = pass.layer.len()..pass.nodes.len();
        pass.next_to_expand = pass.layer.start;
        // Layers that repeat would never end. Brent's method finds such a cycle, whatever its length.
        if pass.depth.is_power_of_two() {
            pass.sentinel = Some(pass.nodes[pass.layer.start].state.clone());
        }
        let is_halfway = match self.waypoints.last() {
            Some(target) => pass.depth >= (self.path.len().saturating_sub(1) + target.depth) / 2,
            None => pass.g >= pass.bound.minus(pass.g),
        };
        if is_halfway && pass.relays.is_none() {
            let layer = &mut pass.nodes[pass.layer.clone()];
            layer.iter_mut().zip(0..).for_each(|(node, position)| node.relay = position);
            let states = layer.iter().map(|node| node.state.clone()).collect();
            pass.relays = Some((states, pass.depth, pass.g));
        }
        Ok(())
    }

    fn expand_layer(
        &mut self,
        pass: &mut Pass<S::State, S::Cost>,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> Result<(), Error> {
        // Only the rest of a goal's layer can show that no move there is cheaper.
        let may_end_early = self.problem.space.has_equal_costs() || !self.waypoints.is_empty();
        while pass.next_to_expand < pass.layer.end && !(pass.found.is_some() && may_end_early) {
            let bytes_after =
                |expansions| self.bytes(pass, self.stats.forecast_successors(expansions));
            budget.spend(self.lower_bound, bytes_after)?;
            let Node { state, relay } = &pass.nodes[pass.next_to_expand];
            observer.expanded(state);
            let space = &self.problem.space;
            expand(
                space,
                state,
                None,
                #[inline(always)]
                |_, child, cost| {
                    self.stats.generated += 1;
                    if check_cost(cost)? != *self.move_cost.get_or_insert(cost) {
                        return Err(unsuitable("moves that all cost the same"));
                    }
                    pass.nodes.postpone(
                        space,
                        Node { state: child, relay: *relay },
                        &mut pass.batch,
                    )
                },
            )?;
            self.stats.expanded += 1;
            pass.expanded += 1;
            pass.next_to_expand += 1;
            if pass.batch.len() >= MAX_CHILDREN || pass.next_to_expand == pass.layer.end {
                self.flush(pass)?;
            }
        }
        Ok(())
    }

    fn flush(&self, pass: &mut Pass<S::State, S::Cost>) -> Result<(), Error> {
        let g = pass.g.plus(self.move_cost.unwrap_or(S::Cost::ZERO))?;
        let mut batch = std::mem::take(&mut pass.batch);
        pass.nodes.drop_duplicates::<S, _>(&mut batch, |_, _| true);
        for Postponed { key, child, .. } in batch.drain(..) {
            let lookup = pass.nodes.look_up_key::<S>(key, &child.state);
            self.add(pass, lookup, child, g)?;
        }
        pass.batch = batch;
        Ok(())
    }

    /// Adds a node to the next layer, unless it is a duplicate or beyond the bound.
    #[inline(always)]
    fn add(
        &self,
        pass: &mut Pass<S::State, S::Cost>,
        lookup: Lookup,
        node: Node<S::State>,
        g: S::Cost,
    ) -> Result<(), Error> {
        let Lookup::Absent { key } = lookup else { return Ok(()) };
        let (h, _) = self.problem.heuristic.evaluate(&node.state);
        if h == S::Cost::INFINITE {
            return Ok(());
        }
        let f = g.plus(h)?;
        if f > pass.bound {
            pass.next_bound = min_cost(pass.next_bound, f);
            return Ok(());
        }
        let is_wanted = match self.waypoints.last() {
            Some(target) => node.state == target.state,
            None => self.problem.goal.is_goal(&node.state),
        };
        if is_wanted {
            pass.found.get_or_insert(node);
        } else {
            pass.nodes.append(&self.problem.space, key, node)?;
        }
        Ok(())
    }

    /// Returns the bytes that a pass would hold with `extra` more states.
    fn bytes(&self, pass: &Pass<S::State, S::Cost>, extra: usize) -> usize {
        let space = &self.problem.space;
        let relays = pass.relays.as_ref().map_or(&[][..], |(states, ..)| states);
        let relay_bytes =
            relays.first().map_or(0, |first| relays.len() * state_bytes(space, first));
        let nodes = pass.nodes.bytes(space, extra.saturating_add(pass.batch.len()));
        nodes.saturating_add(
            relay_bytes
                + vec_bytes(&self.path, 0)
                + vec_bytes(&pass.batch, extra.min(MAX_CHILDREN)),
        )
    }
}

impl<S, G, H> Searcher<S> for Bfhs<S, G, H>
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
        conclude(&self.problem.space, end, self.lower_bound, self.stats, budget)
    }
}
