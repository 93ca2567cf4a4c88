//! Bidirectional Dijkstra and A*.
//!
//! Two best-first searches run towards each other, and each state that both have reached joins a path.
//! The first such path need not be the cheapest, so they continue until a bound reaches the best.
//!
//! While a cheapest path is not joined, each side has one of its states in the queue with the least g,
//! and those two g add up to no more than its cost. That gives two bounds:
//!
//! - With no heuristics, nodes are queued with the key g, and the bound is the sum of the two least.
//!   Either side may go next, so the one with the shorter queue does (Pohl, "Bi-directional Search",
//!   1971).
//! - With heuristics, nodes are queued with the key max(g + h, 2g). One of those two states is at most
//!   halfway, so its key is at most the path's cost, and the bound is the lesser of the two least keys.
//!   This is MM (Holte, Felner, Sharon and Sturtevant, "Bidirectional Search That Is Guaranteed to Meet
//!   in the Middle", AAAI 2016). It needs no consistency, and no negative potentials.
//!
//! This is not two [`BestFirst`](crate::BestFirst) searches, because one table serves both sides here,
//! so that a child costs one look-up rather than two.
//!
//! Once the table is large, a side expands several nodes of one key before it looks up their children,
//! so that those cache misses overlap. The bounds still hold, as if those nodes were in the queue.

use std::borrow::Borrow;
use std::hash::Hash;

use crate::base::{Cost, Error, StopReason, max_cost, min_cost};
use crate::parts::MAX_CHILDREN;
use crate::parts::memory::vec_bytes;
use crate::parts::{
    AdaptiveQueue, Batch, ByHash, ByRank, Index, Lookup, NodeId, Numbering, Postponed, Queue,
};
use crate::problem::{Blind, FnHeuristic, GoalSet, Heuristic, Problem};
use crate::run::{
    Budget, Fault, Limits, Observer, Outcome, SearchResult, Searcher, SkipOverflows, Stats,
    conclude,
};
use crate::space::path::{ancestors, root_first};
use crate::space::{Ranked, Reversed, Reversible, Space, expand};

/// Indices of the two sides.
const FORWARD: usize = 0;
const BACKWARD: usize = 1;

/// A [`Searcher`] by Dijkstra's algorithm or A* from both ends. `H` estimates the cost to a goal, and
/// `B` the cost from a start. `I` is how states are looked up; see [`ranked`](Self::ranked).
pub struct BidirectionalBestFirst<
    S: Space,
    H = Blind<<S as Space>::Cost>,
    B = Blind<<S as Space>::Cost>,
    I = ByHash,
> {
    problem: Problem<S, GoalSet<S::State>, H>,
    from_start: B,
    /// Whether the keys and the bound are MM's.
    is_informed: bool,
    is_started: bool,
    table: Table<S::State, S::Cost, I>,
    lower_bound: S::Cost,
    stats: Stats,
    fault: Fault,
}

/// The labels and queues of both sides: everything that an expansion changes.
struct Table<State, C, I> {
    nodes: Numbering<State, Node<State, C>, I>,
    sides: [Side<C>; 2],
    /// The children that wait for their look-ups. All are of the side `batch_side`.
    batch: Batch<Child<State, C>>,
    batch_side: usize,
    /// The cheapest path joined so far, and the node at which its halves meet.
    best_cost: C,
    meeting: Option<NodeId>,
    /// See [`SkipOverflows`].
    skips_overflows: bool,
    /// Whether a path has been dropped, or two halves have met, whose cost does not fit the type.
    has_overflowed: bool,
}

/// What the two sides know of a state. Both labels lie together, so one look-up relaxes a child and
/// shows whether the sides have met there.
struct Node<State, C> {
    /// The value from the forward side's cheapest path, if it has one.
    state: State,
    /// The cost from each side's end; infinite where that side has not reached the state.
    g: [C; 2],
    /// The next node towards each side's end. An end is its own parent.
    parents: [NodeId; 2],
    is_open: [bool; 2],
}

impl<State, C> Borrow<State> for Node<State, C> {
    #[inline(always)]
    fn borrow(&self) -> &State {
        &self.state
    }
}

/// A path from one side's end to a state.
#[derive(Clone)]
struct Child<State, C> {
    state: State,
    g: C,
    parent: Option<NodeId>,
}

impl<State, C> Borrow<State> for Child<State, C> {
    #[inline(always)]
    fn borrow(&self) -> &State {
        &self.state
    }
}

struct Side<C> {
    open: AdaptiveQueue<C>,
    queued: usize,
    /// The entry of least key, which has left the queue so that its key can be seen.
    first: Option<(C, NodeId)>,
}

impl<S: Space<State: Eq + Hash>, H> Problem<S, GoalSet<S::State>, H> {
    /// Searches by Dijkstra's algorithm from both ends, ignoring the heuristic.
    ///
    /// - **Needs** a [`Reversible`] space and [`goal_states`](Self::goal_states).
    /// - **Promises** a cheapest path, or the proof that there is none.
    /// - **Costs** two searches to half the cost: about half of what [`dijkstra`](Self::dijkstra) expands
    ///   on a map, and far less where states multiply with each move. Every state seen is kept.
    ///
    /// # Examples
    ///
    /// ```
    /// use search_core::prelude::*;
    ///
    /// let flips = from_pairs(|&bits: &u16| (0..16).map(move |bit| (bits ^ 1 << bit, 1 + bit % 2)));
    /// let problem = Problem::new(flips.undirected(), 0).goal_states([0b11_1111]);
    /// let one_way = problem.clone().dijkstra().run()?;
    /// let both_ways = problem.bidirectional_dijkstra().run()?;
    /// assert_eq!(both_ways.cost(), Some(9));
    /// assert!(both_ways.stats().expanded * 5 < one_way.stats().expanded);
    /// # Ok::<(), search_core::Error>(())
    /// ```
    #[doc(alias = "dijkstra_bidirectional")]
    pub fn bidirectional_dijkstra(self) -> BidirectionalBestFirst<S>
    where
        S: Reversible,
    {
        let problem = self.blind();
        let from_start = problem.heuristic;
        BidirectionalBestFirst::new(problem, from_start, false)
    }

    /// Searches by A* from both ends. The problem's heuristic guides the forward side, and `from_start`,
    /// an estimate of the cost from the nearest start to a state, the backward one.
    ///
    /// - **Needs** a [`Reversible`] space, [`goal_states`](Self::goal_states), and two admissible
    ///   heuristics, which need not be consistent.
    /// - **Promises** a cheapest path, or the proof that there is none.
    /// - **Costs** no expansion beyond half the least cost from either end. That beats
    ///   [`astar`](Self::astar) where the estimates are weak; where they are good, A* is usually faster.
    ///
    /// # Examples
    ///
    /// ```
    /// use search_core::prelude::*;
    ///
    /// let line = from_pairs(|&x: &i32| [(x - 1, 3), (x + 1, 3)]).undirected();
    /// let problem = Problem::new(line, 0).goal_states([8]).heuristic(|x| (8 - x).abs());
    /// assert_eq!(problem.bidirectional_astar(|x| x.abs()).run()?.cost(), Some(24));
    /// # Ok::<(), search_core::Error>(())
    /// ```
    #[doc(alias("MM", "meet in the middle"))]
    pub fn bidirectional_astar<F>(
        self,
        from_start: F,
    ) -> BidirectionalBestFirst<S, H, FnHeuristic<F>>
    where
        S: Reversible,
        F: Fn(&S::State) -> S::Cost,
    {
        BidirectionalBestFirst::new(self, FnHeuristic(from_start), true)
    }
}

impl<State: Clone + PartialEq, C: Cost, I: Default> Table<State, C, I> {
    fn new() -> Self {
        let new_side = |_| Side { open: AdaptiveQueue::default(), queued: 0, first: None };
        Self {
            nodes: Numbering::default(),
            sides: [FORWARD, BACKWARD].map(new_side),
            batch: Batch::new(),
            batch_side: FORWARD,
            best_cost: C::INFINITE,
            meeting: None,
            skips_overflows: false,
            has_overflowed: false,
        }
    }

    /// Relaxes the postponed children.
    #[inline(never)]
    fn flush<S: Space<State = State, Cost = C>>(
        &mut self,
        space: &S,
        key: impl Fn(&S::State, C) -> Result<Option<C>, Error>,
    ) -> Result<(), Error>
    where
        I: Index<S>,
    {
        let side = self.batch_side;
        let mut batch = std::mem::take(&mut self.batch);
        self.nodes.drop_duplicates::<S, _>(&mut batch, |child, known| child.g >= known.g[side]);
        for Postponed { key: index_key, child, .. } in batch.drain(..) {
            let lookup = self.nodes.look_up_key::<S>(index_key, &child.state);
            self.relax(space, side, lookup, child, &key)?;
        }
        self.batch = batch;
        Ok(())
    }

    /// Relaxes a child, now or at the next flush.
    #[inline(always)]
    fn add<S: Space<State = State, Cost = C>>(
        &mut self,
        space: &S,
        side: usize,
        child: Child<State, C>,
        key: impl Fn(&S::State, C) -> Result<Option<C>, Error>,
    ) -> Result<(), Error>
    where
        I: Index<S>,
    {
        if self.nodes.wants_batches::<S>() && child.parent.is_some() {
            self.batch_side = side;
            return self.nodes.postpone(space, child, &mut self.batch);
        }
        let lookup = self.nodes.look_up(space, &child.state)?;
        self.relax(space, side, lookup, child, key)
    }

    /// Records a child's path, if it is the cheapest yet from this side's end.
    #[inline(always)]
    fn relax<S: Space<State = State, Cost = C>>(
        &mut self,
        space: &S,
        side: usize,
        lookup: Lookup,
        Child { state, g, parent }: Child<State, C>,
        key: impl Fn(&S::State, C) -> Result<Option<C>, Error>,
    ) -> Result<(), Error>
    where
        I: Index<S>,
    {
        let node = match lookup {
            Lookup::Absent { key } => {
                let unreached =
                    Node { state, g: [C::INFINITE; 2], parents: [0; 2], is_open: [false; 2] };
                self.nodes.append(space, key, unreached)?
            }
            Lookup::Found(node) if g >= self.nodes[node as usize].g[side] => return Ok(()),
            Lookup::Found(node) => {
                if side == FORWARD {
                    self.nodes.replace(space, node, Node { state, ..self.nodes[node as usize] });
                }
                node
            }
        };
        let labels = &mut self.nodes[node as usize];
        labels.g[side] = g;
        labels.parents[side] = parent.unwrap_or(node);
        labels.is_open[side] = true;
        let other_g = labels.g[1 - side];
        if other_g != C::INFINITE {
            match g.try_add(other_g) {
                Some(joined) if joined < self.best_cost => {
                    self.best_cost = joined;
                    self.meeting = Some(node);
                }
                Some(_) => {}
                None => self.has_overflowed = true,
            }
        }
        if let Some(key) = key(self.nodes.state(node), g)? {
            self.sides[side].open.push(key, key.minus(g), node);
            self.sides[side].queued += 1;
        }
        Ok(())
    }

    /// Returns the least key of a side, with its node, or `None` if it has none up to `max_key`.
    #[inline(always)]
    fn first(&mut self, side: usize, max_key: C) -> Option<(C, NodeId)> {
        let Side { open, queued, first } = &mut self.sides[side];
        while first.is_none() {
            let (key, node) = open.pop_within(max_key)?;
            *queued -= 1;
            // A node that was queued again has left a stale entry.
            if std::mem::take(&mut self.nodes[node as usize].is_open[side]) {
                *first = Some((key, node));
            }
        }
        *first
    }

    fn best_path(&self) -> Option<Vec<State>> {
        let meeting = self.meeting?;
        let to_end = |side: usize| {
            let parent_of = move |node: NodeId| {
                Some(self.nodes[node as usize].parents[side]).filter(|&parent| parent != node)
            };
            ancestors(meeting, parent_of).map(|node| self.nodes.state(node).clone())
        };
        let mut states = root_first(to_end(FORWARD));
        states.extend(to_end(BACKWARD).skip(1));
        Some(states)
    }

    /// Returns the bytes that it would hold with `extra` more states.
    fn bytes<S: Space>(&self, space: &S, extra: usize) -> usize
    where
        I: Index<S>,
    {
        let extra = if extra == 0 { 0 } else { extra.saturating_add(self.batch.len()) };
        let queues: usize = self.sides.iter().map(|side| side.open.bytes(extra)).sum();
        self.nodes.bytes(space, extra).saturating_add(queues + vec_bytes(&self.batch, 0))
    }
}

/// Returns the queue key of a state, or `None` for a dead end.
#[inline(always)]
fn key_of<State, Action, C: Cost>(
    heuristic: &impl Heuristic<State, Action, Cost = C>,
    is_informed: bool,
    state: &State,
    g: C,
) -> Result<Option<C>, Error> {
    if !is_informed {
        return Ok(Some(g));
    }
    let (h, _) = heuristic.evaluate(state);
    if h == C::INFINITE {
        return Ok(None);
    }
    // If 2g overflows, a smaller key keeps the bound true.
    Ok(Some(max_cost(g.plus(h)?, g.try_add(g).unwrap_or(g))))
}

impl<S: Space, H, B> BidirectionalBestFirst<S, H, B> {
    /// Indexes states by rank instead of hashing them. The search starts from scratch.
    pub fn ranked(self) -> BidirectionalBestFirst<S, H, B, ByRank>
    where
        S: Ranked,
    {
        let mut ranked =
            BidirectionalBestFirst::new(self.problem, self.from_start, self.is_informed);
        ranked.table.skips_overflows = self.table.skips_overflows;
        ranked
    }
}

/// For a ranked bidirectional search whose array of ranks is reused.
pub trait IndexHooks {
    /// Exchanges the array with another. Call it before the first run, and after the last.
    fn swap_index(&mut self, index: &mut ByRank);
}

impl<S: Space, H, B> IndexHooks for BidirectionalBestFirst<S, H, B, ByRank> {
    fn swap_index(&mut self, index: &mut ByRank) {
        self.table.nodes.swap_index(index);
    }
}

impl<S: Space, H, B, I> BidirectionalBestFirst<S, H, B, I> {
    fn new(problem: Problem<S, GoalSet<S::State>, H>, from_start: B, is_informed: bool) -> Self
    where
        I: Default,
    {
        Self {
            problem,
            from_start,
            is_informed,
            is_started: false,
            table: Table::new(),
            lower_bound: S::Cost::ZERO,
            stats: Stats::default(),
            fault: Fault::default(),
        }
    }
}

impl<S, H, B, I> BidirectionalBestFirst<S, H, B, I>
where
    I: Index<S>,
    S: Reversible<State: Eq + Hash>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
    B: Heuristic<S::State, S::Action, Cost = S::Cost>,
{
    fn start(&mut self, budget: &Budget) -> Result<(), Error> {
        let Problem { space, starts, goal, heuristic } = &self.problem;
        // An index by rank is allocated all at once.
        if !budget.fits(self.table.bytes(space, 0)) {
            return Err(StopReason::Memory.into());
        }
        self.table.nodes.reset(space)?;
        let end = |state: &S::State| Child { state: state.clone(), g: S::Cost::ZERO, parent: None };
        for start in starts {
            let key = |state: &S::State, g| key_of(heuristic, self.is_informed, state, g);
            self.table.add(space, FORWARD, end(start), key)?;
        }
        for goal in goal.states() {
            let key = |state: &S::State, g| key_of(&self.from_start, self.is_informed, state, g);
            self.table.add(space, BACKWARD, end(goal), key)?;
        }
        self.is_started = true;
        Ok(())
    }

    /// Returns the states of a cheapest path, or `None` if there is none.
    fn search(
        &mut self,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> Result<Option<Vec<S::State>>, Error> {
        if !self.is_started {
            self.start(budget)?;
        }
        let cost_limit = budget.max_cost();
        // A side that is finished has reached the other's end by a cheapest path, if there is any.
        while let Some((forward_key, forward_node)) = self.table.first(FORWARD, S::Cost::INFINITE)
            && let Some((backward_key, backward_node)) =
                self.table.first(BACKWARD, S::Cost::INFINITE)
        {
            let (bound, goes_forward) = if self.is_informed {
                (min_cost(forward_key, backward_key), forward_key <= backward_key)
            } else {
                let [forward, backward] = &self.table.sides;
                let sum = forward_key
                    .try_add(backward_key)
                    .unwrap_or(max_cost(forward_key, backward_key));
                (sum, forward.queued <= backward.queued)
            };
            if bound >= self.table.best_cost {
                break;
            }
            if bound > self.lower_bound {
                self.lower_bound = bound;
                observer.bound_raised(bound);
            }
            if self.lower_bound > cost_limit {
                return Err(StopReason::Cost.into());
            }
            let bytes_after = |expansions| {
                self.table.bytes(&self.problem.space, self.stats.forecast_successors(expansions))
            };
            budget.spend(self.lower_bound, bytes_after)?;

            let Self { problem, from_start, is_informed, table, stats, .. } = self;
            let space = &problem.space;
            let is_in_block = !table.batch.is_empty();
            let goes_forward = if is_in_block { table.batch_side == FORWARD } else { goes_forward };
            let side = if goes_forward { FORWARD } else { BACKWARD };
            let (key, node) = if goes_forward {
                (forward_key, forward_node)
            } else {
                (backward_key, backward_node)
            };
            let state = table.nodes.state(node).clone();
            observer.expanded(&state);
            stats.expanded += 1;
            let first = First { key, side, node, state };
            if goes_forward {
                let key = |state: &S::State, g| key_of(&problem.heuristic, *is_informed, state, g);
                first.expand(space, space, key, table, stats)?;
            } else {
                let key = |state: &S::State, g| key_of(from_start, *is_informed, state, g);
                first.expand(space, &Reversed(space), key, table, stats)?;
            }
        }
        let states = self.table.best_path();
        if states.is_none() && self.table.has_overflowed {
            return Err(Error::Overflow);
        }
        if states.is_some() {
            // Its cost is summed again in another order, and a float bound must not end up below that
            // sum.
            self.lower_bound = S::Cost::INFINITE;
        }
        Ok(states)
    }
}

/// The node of least key on one side.
struct First<State, C> {
    key: C,
    side: usize,
    node: NodeId,
    state: State,
}

impl<State: Clone + PartialEq, C: Cost> First<State, C> {
    /// Expands the node by the moves of `direction`, which is `space` or its reverse.
    #[inline(always)]
    fn expand<S: Space<State = State, Cost = C>>(
        &self,
        space: &S,
        direction: &impl Space<State = State, Cost = S::Cost>,
        key: impl Fn(&State, S::Cost) -> Result<Option<S::Cost>, Error>,
        table: &mut Table<State, S::Cost, impl Index<S>>,
        stats: &mut Stats,
    ) -> Result<(), Error> {
        let g = table.nodes[self.node as usize].g[self.side];
        // The space gets no parent: one that skips moves by the parent keeps one shortest path to each
        // state, and the two sides might keep different ones.
        expand(
            direction,
            &self.state,
            None,
            #[inline(always)]
            |_, child, cost| {
                stats.generated += 1;
                match g.plus(cost) {
                    Ok(g) => table.add(
                        space,
                        self.side,
                        Child { state: child, g, parent: Some(self.node) },
                        &key,
                    ),
                    Err(Error::Overflow) if table.skips_overflows => {
                        table.has_overflowed = true;
                        Ok(())
                    }
                    Err(error) => Err(error),
                }
            },
        )?;
        table.sides[self.side].first = None;
        let may_wait = table.batch.is_empty()
            || (table.batch.len() < MAX_CHILDREN && table.first(self.side, self.key).is_some());
        if may_wait { Ok(()) } else { table.flush(space, key) }
    }
}

impl<S, H, B, I> Searcher<S> for BidirectionalBestFirst<S, H, B, I>
where
    I: Index<S>,
    S: Reversible<State: Eq + Hash>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
    B: Heuristic<S::State, S::Action, Cost = S::Cost>,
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
        if self.is_started {
            self.stats.peak_memory = self.table.bytes(&self.problem.space, 0);
        }
        let outcome = conclude(&self.problem.space, end, self.lower_bound, self.stats, budget)?;
        if let Outcome::Found(solution) = &outcome {
            // The path was replayed from the start, and must cost what its two halves did.
            if !are_same_sum(solution.cost(), self.table.best_cost, solution.actions().len()) {
                return Err(Error::HiddenData { method: "a bidirectional search" });
            }
        }
        Ok(outcome)
    }
}

/// Returns whether two sums of so many `terms` differ by no more than rounding.
fn are_same_sum<C: Cost>(one: C, other: C, terms: usize) -> bool {
    if one == other || C::WHOLE {
        return one == other;
    }
    // A custom cost may hold an `f32`.
    let is_f64 = C::PRIMITIVE && size_of::<C>() == size_of::<f64>();
    let error = terms as f64 * if is_f64 { f64::EPSILON } else { f32::EPSILON.into() };
    let (mut parts, mut other_parts) = (Vec::new(), Vec::new());
    one.push_parts(&mut parts);
    other.push_parts(&mut other_parts);
    parts.iter().zip(other_parts).all(|(part, other)| (part - other).abs() <= part * error)
}

impl<S: Space, H, B, I> SkipOverflows for BidirectionalBestFirst<S, H, B, I> {
    fn skipping_overflows(mut self) -> Self {
        self.table.skips_overflows = true;
        self
    }
}
