//! The part of a space that A* has explored, as an explicit graph that can be followed backwards.
//!
//! Two extra vertices make every problem one of a single pair: the [`SOURCE`] has a free arc to each
//! start, and each goal has one to the [`SINK`], and no other.

use std::hash::Hash;
use std::marker::PhantomData;
use std::ops::Range;

use crate::base::{Cost, Error};
use crate::parts::memory::vec_bytes;
use crate::parts::{Arena, NodeId, Numbering, Store};
use crate::problem::{Goal, Heuristic, Problem};
use crate::space::path::PathIn;
use crate::space::{Path, Space, Successors};

pub(super) type VertexId = u32;
pub(super) type ArcId = u32;

pub(super) const SOURCE: VertexId = 0;
pub(super) const SINK: VertexId = 1;
/// The vertex of the state numbered zero.
const FIRST_STATE: VertexId = 2;
const NO_ARC: ArcId = ArcId::MAX;

/// How many duplicates are checked for moves that depend on data outside `Eq`. To check them all would
/// take a call of the successor function for each arc.
const SAMPLED_DUPLICATES: usize = 32;

const HIDDEN_DATA: Error = Error::HiddenData { method: "`simple_paths`" };

/// A vertex with its estimate, as the state of a search. The search owns or borrows the graph, so its
/// heuristic cannot read the estimate from there.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Estimated<C> {
    pub(super) vertex: VertexId,
    pub(super) h: C,
}

pub(super) struct ReadEstimate<C>(pub(super) PhantomData<C>);

impl<C: Cost, Action> Heuristic<Estimated<C>, Action> for ReadEstimate<C> {
    type Cost = C;
    type Memo = ();

    #[inline(always)]
    fn evaluate(&self, state: &Estimated<C>) -> (C, ()) {
        (state.h, ())
    }
}

pub(super) struct Arc<Action, C> {
    pub(super) tail: VertexId,
    head: VertexId,
    pub(super) cost: C,
    /// `None` for an arc from the source or to the sink.
    action: Option<Action>,
    /// The next in the list of arcs into its head.
    next_into: ArcId,
    /// Whether a path that was returned to the caller uses this arc.
    is_used: bool,
}

struct Vertex<C> {
    /// The cost of the path whose value of the state is kept.
    g: C,
    h: C,
    first_into: ArcId,
    /// `None` until it is explored.
    arcs_out: Option<Range<ArcId>>,
}

pub(super) struct ExploredGraph<S: Space, G, H> {
    problem: Problem<S, G, H>,
    states: Numbering<S::State>,
    vertices: Arena<Vertex<S::Cost>>,
    arcs: Arena<Arc<S::Action, S::Cost>>,
    /// The moves of one state, which are added to the graph only if its successor function succeeds.
    moves: Vec<Move<S>>,
    /// Values of states that were not kept, to be checked once their vertices are explored.
    duplicates: Vec<(VertexId, S::State)>,
    samples_left: usize,
}

type Move<S> = (Option<<S as Space>::Action>, <S as Space>::State, <S as Space>::Cost);

impl<S: Space<State: Eq + Hash>, G, H> ExploredGraph<S, G, H> {
    pub(super) fn new(problem: Problem<S, G, H>) -> Self {
        let mut vertices = Arena::default();
        for _ in [SOURCE, SINK] {
            vertices.push(Vertex {
                g: S::Cost::ZERO,
                h: S::Cost::ZERO,
                first_into: NO_ARC,
                arcs_out: None,
            });
        }
        Self {
            problem,
            states: Numbering::default(),
            vertices,
            arcs: Arena::default(),
            moves: Vec::new(),
            duplicates: Vec::new(),
            samples_left: SAMPLED_DUPLICATES,
        }
    }

    pub(super) fn vertex_count(&self) -> usize {
        self.vertices.len()
    }

    /// Returns the state of a vertex, unless it is the source or the sink.
    pub(super) fn state(&self, vertex: VertexId) -> Option<&S::State> {
        Some(self.states.state(vertex.checked_sub(FIRST_STATE)?))
    }

    #[inline(always)]
    pub(super) fn arc(&self, id: ArcId) -> &Arc<S::Action, S::Cost> {
        &self.arcs[id as usize]
    }

    #[inline(always)]
    pub(super) fn arcs_into(&self, head: VertexId) -> impl Iterator<Item = ArcId> {
        let existing = |id: ArcId| if id == NO_ARC { None } else { Some(id) };
        std::iter::successors(existing(self.vertices[head as usize].first_into), move |&id| {
            existing(self.arc(id).next_into)
        })
    }

    fn add_arc(
        &mut self,
        tail: VertexId,
        head: VertexId,
        action: Option<S::Action>,
        cost: S::Cost,
    ) -> Result<(), Error> {
        let id = self.arcs.len();
        if id >= NO_ARC as usize {
            return Err(Error::TooManyStates { states: id });
        }
        let next_into =
            std::mem::replace(&mut self.vertices[head as usize].first_into, id as ArcId);
        self.arcs.push(Arc { tail, head, cost, action, next_into, is_used: false });
        Ok(())
    }

    /// Lists the moves of `state`, a value of an explored vertex, and returns the state that the arc
    /// `wanted` leads to. Fails unless the moves are those that were recorded.
    fn replay(
        &self,
        vertex: VertexId,
        state: &S::State,
        wanted: ArcId,
    ) -> Result<Option<S::State>, Error> {
        let mut ids = self.vertices[vertex as usize].arcs_out.clone().unwrap_or_default();
        let mut is_same = true;
        let mut reached = None;
        self.problem.space.for_each_successor(state, |_, child, cost| {
            let id = ids.next();
            is_same &= id.is_some_and(|id| self.arc(id).cost == cost);
            if id == Some(wanted) {
                is_same &= self.state(self.arc(wanted).head) == Some(&child);
                reached = Some(child);
            }
        })?;
        if is_same && ids.is_empty() { Ok(reached) } else { Err(HIDDEN_DATA) }
    }

    /// Returns the path of the user's space, and its cost, given its arcs from the sink back.
    ///
    /// A detour reaches a state at another cost than its kept value was reached for, and so perhaps with
    /// other data outside `Eq`. The first path to take each detour is replayed to detect that. To replay
    /// every path would take up to 40% longer.
    pub(super) fn path(&mut self, arcs_back: &[ArcId]) -> Result<(PathIn<S>, S::Cost), Error> {
        let mut states = Vec::with_capacity(arcs_back.len());
        let mut actions = Vec::with_capacity(arcs_back.len());
        let mut total = S::Cost::ZERO;
        let is_replayed = arcs_back.iter().any(|&id| self.is_new_detour(id));
        for &id in arcs_back.iter().rev() {
            let Arc { tail, head, cost, action, .. } = self.arc(id);
            let next = match states.last() {
                Some(state) if is_replayed && *head != SINK => self.replay(*tail, state, id)?,
                _ => self.state(*head).cloned(),
            };
            states.extend(next);
            actions.extend(action.clone());
            total = total.plus(*cost)?;
        }
        for &id in arcs_back {
            self.arcs[id as usize].is_used = true;
        }
        Ok((Path::new(states, actions), total))
    }

    fn is_new_detour(&self, id: ArcId) -> bool {
        let &Arc { tail, head, cost, is_used, .. } = self.arc(id);
        let g = |vertex: VertexId| self.vertices[vertex as usize].g;
        !is_used && head != SINK && g(tail).try_add(cost) != Some(g(head))
    }

    /// Returns the bytes that it would hold with `extra` more arcs, each to a new vertex.
    pub(super) fn bytes(&self, extra: usize) -> usize {
        let space = &self.problem.space;
        let sampled = self.duplicates.iter().map(|(_, state)| space.heap_bytes(state)).sum();
        self.states
            .bytes(&self.problem.space, extra)
            .saturating_add(vec_bytes(&self.duplicates, extra.min(self.samples_left)))
            .saturating_add(sampled)
            .saturating_add(self.vertices.bytes(extra))
            .saturating_add(self.arcs.bytes(extra))
    }
}

impl<S, G, H> ExploredGraph<S, G, H>
where
    S: Space<State: Eq + Hash>,
    G: Goal<S::State>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
{
    /// Adds the arcs that leave `vertex`, unless they are there. Call this before a search expands the
    /// vertex, since a search sees its space only through a shared reference.
    pub(super) fn explore(&mut self, vertex: VertexId) -> Result<(), Error> {
        if self.vertices[vertex as usize].arcs_out.is_some() {
            return Ok(());
        }
        let first_arc = self.arcs.len() as ArcId;
        let mut moves = std::mem::take(&mut self.moves);
        match self.state(vertex) {
            Some(state) if self.problem.goal.is_goal(state) => {
                self.add_arc(vertex, SINK, None, S::Cost::ZERO)?
            }
            Some(state) => {
                self.problem.space.for_each_successor(state, |action, child, cost| {
                    moves.push((Some(action), child, cost));
                })?
            }
            None if vertex == SOURCE => {
                moves.extend(
                    self.problem.starts.iter().map(|start| (None, start.clone(), S::Cost::ZERO)),
                );
            }
            None => {}
        }
        let tail_g = self.vertices[vertex as usize].g;
        for (action, child, cost) in moves.drain(..) {
            // The search reports a sum that fails, when it expands the vertex.
            let g = tail_g.try_add(cost).unwrap_or(S::Cost::INFINITE);
            let head =
                FIRST_STATE + self.states.number(&self.problem.space, &child, || child.clone())?;
            if head as usize == self.vertices.len() {
                let (h, _) = self.problem.heuristic.evaluate(&child);
                self.vertices.push(Vertex { g, h, first_into: NO_ARC, arcs_out: None });
            } else if vertex == SOURCE {
                // A start that is given twice is one start.
                continue;
            } else {
                self.revisit(head, child, g);
            }
            self.add_arc(vertex, head, action, cost)?;
        }
        self.moves = moves;
        self.vertices[vertex as usize].arcs_out = Some(first_arc..self.arcs.len() as ArcId);
        Ok(())
    }

    /// Handles another value of a known state, reached at the cost `g`. A vertex is explored with the
    /// value of its cheapest path.
    #[inline(always)]
    fn revisit(&mut self, id: VertexId, mut state: S::State, g: S::Cost) {
        let vertex = &mut self.vertices[id as usize];
        let is_sampled = self.samples_left > 0 && g != vertex.g;
        if g < vertex.g && vertex.arcs_out.is_none() {
            vertex.g = g;
            vertex.h = self.problem.heuristic.evaluate(&state).0;
            state = self.states.replace(&self.problem.space, id - FIRST_STATE, state);
        }
        if is_sampled {
            self.samples_left -= 1;
            self.duplicates.push((id, state));
        }
    }

    /// Fails if a sampled duplicate has other moves than were recorded for its vertex.
    pub(super) fn check_duplicates(&mut self) -> Result<(), Error> {
        for index in (0..self.duplicates.len()).rev() {
            let (vertex, state) = &self.duplicates[index];
            if self.vertices[*vertex as usize].arcs_out.is_some() {
                if !self.problem.goal.is_goal(state) {
                    self.replay(*vertex, state, NO_ARC)?;
                }
                self.duplicates.swap_remove(index);
            }
        }
        Ok(())
    }
}

/// The graph forwards, with the problem's own estimates.
impl<S: Space, G, H> Space for ExploredGraph<S, G, H> {
    type State = Estimated<S::Cost>;
    type Action = ();
    type Cost = S::Cost;

    #[inline(always)]
    fn successors(&self, from: &Self::State, next: &mut impl Successors<Self>) {
        let arcs = self.vertices[from.vertex as usize].arcs_out.clone();
        debug_assert!(arcs.is_some(), "a vertex is explored before it is expanded");
        for id in arcs.unwrap_or_default() {
            let Arc { head, cost, .. } = self.arcs[id as usize];
            next.push((), Estimated { vertex: head, h: self.vertices[head as usize].h }, cost);
        }
    }
}

/// The store of the forward search: the least cost known from the source to each vertex. A vertex is its
/// own node. It grows with the graph, which a ranked store cannot.
pub(super) struct Distances<C> {
    from_source: Vec<C>,
    is_open: Vec<bool>,
}

impl<C: Cost> Distances<C> {
    pub(super) fn new() -> Self {
        Self { from_source: Vec::new(), is_open: Vec::new() }
    }

    #[inline(always)]
    pub(super) fn get(&self, vertex: VertexId) -> C {
        self.from_source.get(vertex as usize).copied().unwrap_or(C::INFINITE)
    }
}

impl<S: Space<State: Eq + Hash>, G, H> Store<ExploredGraph<S, G, H>> for Distances<S::Cost> {
    fn reset(&mut self, _: &ExploredGraph<S, G, H>) -> Result<(), Error> {
        *self = Self::new();
        Ok(())
    }

    #[inline(always)]
    fn relax(
        &mut self,
        graph: &ExploredGraph<S, G, H>,
        state: Estimated<S::Cost>,
        g: S::Cost,
        _: Option<NodeId>,
    ) -> Result<Option<NodeId>, Error> {
        let vertex = state.vertex as usize;
        if vertex >= self.from_source.len() {
            self.from_source.resize(graph.vertex_count(), S::Cost::INFINITE);
            self.is_open.resize(graph.vertex_count(), false);
        }
        if g < self.from_source[vertex] {
            self.from_source[vertex] = g;
            self.is_open[vertex] = true;
            return Ok(Some(state.vertex));
        }
        Ok(None)
    }

    #[inline(always)]
    fn close(&mut self, node: NodeId) -> Option<S::Cost> {
        let was_open = std::mem::take(&mut self.is_open[node as usize]);
        if was_open { Some(self.from_source[node as usize]) } else { None }
    }

    fn closed(
        &self,
        _: &ExploredGraph<S, G, H>,
        _: &Estimated<S::Cost>,
    ) -> Option<(NodeId, S::Cost)> {
        None
    }

    #[inline(always)]
    fn state(&self, graph: &ExploredGraph<S, G, H>, node: NodeId) -> Estimated<S::Cost> {
        Estimated { vertex: node, h: graph.vertices[node as usize].h }
    }

    fn parent(&self, _: NodeId) -> Option<NodeId> {
        None
    }

    /// Counts the graph too, which grows with this search.
    fn bytes(&self, graph: &ExploredGraph<S, G, H>, extra: usize) -> usize {
        graph
            .bytes(extra)
            .saturating_add(vec_bytes(&self.from_source, extra) + vec_bytes(&self.is_open, extra))
    }
}
