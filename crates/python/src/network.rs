//! A graph of whole or of float weights behind one trait, since a Python class has no type parameter.

use std::sync::OnceLock;

use graphs::{
    Avoided, EdgeId, Graph, Hierarchy, PrepareError, Route, RouteQuery, StoredHierarchyError,
    Vertex,
};
use numpy::{Element, IntoPyArray};
use pyo3::prelude::*;
use search_core::{Cost, Limits, StopReason};

use crate::running::{Failure, Number, found, in_pool, run_resumable};

pub(crate) struct Network<W> {
    graph: Graph<W>,
    /// A whole weight is divided by ten to this power to give a cost.
    decimals: i32,
    hierarchy: OnceLock<Hierarchy>,
}

pub(crate) trait Weight: Cost + Element {
    fn number(self, decimals: i32) -> Number;
    /// The Python half gives a whole limit for whole weights, in their units.
    fn limit(number: Number) -> Self;
    /// A file's reader gives this weight to an edge that is too heavy for 64 bits.
    fn overflows(self) -> bool;
}

impl Weight for u64 {
    fn number(self, decimals: i32) -> Number {
        if decimals == 0 {
            Number::Whole(self)
        } else {
            Number::Real(self as f64 / 10f64.powi(decimals))
        }
    }

    fn limit(number: Number) -> Self {
        match number {
            Number::Whole(limit) => limit,
            Number::Real(limit) => limit as u64,
        }
    }

    fn overflows(self) -> bool {
        self == u64::MAX - 1
    }
}

impl Weight for f64 {
    fn number(self, _: i32) -> Number {
        Number::Real(self)
    }

    fn limit(number: Number) -> Self {
        let limit = match number {
            Number::Whole(limit) => limit as f64,
            Number::Real(limit) => limit,
        };
        // Each method adds in another order, and a cost that one reports must be within it as a limit for all.
        limit.with_tolerance()
    }

    fn overflows(self) -> bool {
        false
    }
}

impl From<graphs::Error> for Failure {
    fn from(error: graphs::Error) -> Self {
        match error {
            graphs::Error::Stopped(reason) => reason.into(),
            error => Self::invalid(error),
        }
    }
}

/// What a request for routes says, besides what it avoids.
#[derive(FromPyObject)]
pub(crate) struct Query {
    source: Vertex,
    target: Vertex,
    k: Option<usize>,
    max_cost: Option<Number>,
    max_stretch: Option<f64>,
    merge_parallel: bool,
}

/// What a request avoids.
#[derive(FromPyObject)]
pub(crate) struct Closed {
    vertices: Vec<Vertex>,
    edges: Vec<EdgeId>,
}

/// A route's cost, its vertices and its edges.
pub(crate) type Steps = (Number, Vec<Vertex>, Vec<EdgeId>);
/// Finds one more route each time that it is called.
pub(crate) type NextRoute<'a> =
    Box<dyn FnMut(&Limits) -> Result<Option<Steps>, Failure> + Send + 'a>;
/// Arrays of one length.
pub(crate) type Columns<'py> = [Bound<'py, PyAny>; 4];

pub(crate) trait AnyNetwork: Send + Sync {
    fn avoided(&self, closed: Closed) -> Result<Avoided, Failure>;
    fn routes<'a>(
        &'a self,
        query: &Query,
        avoided: &'a Avoided,
        are_walks: bool,
    ) -> Result<NextRoute<'a>, Failure>;
    fn alternatives(
        &self,
        query: &Query,
        avoided: &Avoided,
        max_overlap: f64,
        limits: &Limits,
    ) -> Result<Vec<Steps>, Failure>;
    /// Returns each vertex that is reached, its cost, its parent and its nearest end. An end is its own parent.
    fn distances<'py>(
        &self,
        py: Python<'py>,
        ends: &[Vertex],
        reverse: bool,
        avoided: &Avoided,
        max_cost: Option<Number>,
        time_limit: Option<f64>,
    ) -> PyResult<Columns<'py>>;
    /// Fills `costs` row by row.
    fn matrix(
        &self,
        ends: [&[Vertex]; 2],
        max_cost: Option<Number>,
        costs: &mut [f64],
        limits: &Limits,
    ) -> Result<(), Failure>;
    /// Returns whether the graph has a hierarchy now.
    fn prepare(&self, limits: &Limits) -> Result<bool, Failure>;
    fn hierarchy(&self) -> Option<&Hierarchy>;
    fn read_hierarchy(&self, bytes: &[u8]) -> Result<(), StoredHierarchyError>;
    /// Returns the open edges that lead from one vertex to another.
    fn joining(&self, tail: Vertex, head: Vertex) -> Vec<EdgeId>;
    /// Returns the edge, the tail, the head and the weight of each arc.
    fn arcs<'py>(&self, py: Python<'py>) -> Columns<'py>;
}

impl<W: Weight> Network<W> {
    pub(crate) fn new(graph: Graph<W>, decimals: i32) -> Self {
        Self { graph, decimals, hierarchy: OnceLock::new() }
    }

    fn query<'a>(&'a self, query: &Query, avoided: &'a Avoided) -> RouteQuery<'a, 'a, W> {
        let between = self.graph.between(query.source, query.target);
        let mut narrowed = between.avoiding(avoided).with_hierarchy(self.hierarchy.get());
        narrowed =
            narrowed.max_routes(query.k.unwrap_or(usize::MAX)).max_cost(limit(query.max_cost));
        if let Some(stretch) = query.max_stretch {
            narrowed = narrowed.max_stretch(stretch);
        }
        if query.merge_parallel { narrowed.merge_parallel() } else { narrowed }
    }

    fn steps(&self, route: &Route<'_, W>) -> Result<Steps, Failure> {
        let cost = checked(route.cost())?.number(self.decimals);
        Ok((cost, route.vertices().collect(), route.edges().collect()))
    }
}

fn limit<W: Weight>(max_cost: Option<Number>) -> W {
    max_cost.map_or(W::INFINITE, W::limit)
}

fn checked<W: Weight>(cost: W) -> Result<W, Failure> {
    if cost.overflows() { Err(search_core::Error::Overflow.into()) } else { Ok(cost) }
}

fn array<T: Element>(py: Python<'_>, column: Vec<T>) -> Bound<'_, PyAny> {
    column.into_pyarray(py).into_any()
}

impl<W: Weight> AnyNetwork for Network<W> {
    fn avoided(&self, closed: Closed) -> Result<Avoided, Failure> {
        Ok(Avoided::new(&self.graph, closed.vertices, closed.edges)?)
    }

    fn routes<'a>(
        &'a self,
        query: &Query,
        avoided: &'a Avoided,
        are_walks: bool,
    ) -> Result<NextRoute<'a>, Failure> {
        let query = self.query(query, avoided);
        let mut routes = if are_walks { query.walks() } else { query.paths() }?;
        Ok(Box::new(move |limits| {
            let next =
                found(routes.next_with(&mut limits.start())?, |cost| cost.number(self.decimals))?;
            next.map(|(_, route)| self.steps(&route)).transpose()
        }))
    }

    fn alternatives(
        &self,
        query: &Query,
        avoided: &Avoided,
        max_overlap: f64,
        limits: &Limits,
    ) -> Result<Vec<Steps>, Failure> {
        let found = self.query(query, avoided).alternatives(
            query.k.unwrap_or(usize::MAX),
            max_overlap,
            limits,
        )?;
        if let Some(reason) = found.stopped {
            return Err(Failure::Stopped(reason, found.lower_bound.number(self.decimals)));
        }
        found.routes().iter().map(|alternative| self.steps(&alternative.route)).collect()
    }

    fn distances<'py>(
        &self,
        py: Python<'py>,
        ends: &[Vertex],
        reverse: bool,
        avoided: &Avoided,
        max_cost: Option<Number>,
        time_limit: Option<f64>,
    ) -> PyResult<Columns<'py>> {
        let ends = ends.iter().copied();
        let list =
            if reverse { self.graph.distances_to(ends) } else { self.graph.distances_from(ends) };
        let mut paused = Some(list.and_then(|list| list.avoiding(avoided)).map_err(Failure::from)?);
        // Pages that are reserved and not reached cost nothing.
        let room = if max_cost.is_none() { self.graph.vertex_count() } else { 0 };
        let [mut vertices, mut parents, mut nearest] = [(); 3].map(|()| Vec::with_capacity(room));
        let mut costs = Vec::with_capacity(room);
        run_resumable(py, time_limit, |limits| {
            let limits = limits.clone().cost(limit::<W>(max_cost));
            let mut list = paused.take().expect("a stop puts it back").within(&limits);
            while let Some(next) = list.next() {
                if let Err(graphs::Error::Stopped(reason)) = next {
                    let lower_bound = list.lower_bound().number(self.decimals);
                    paused = Some(list);
                    return Err(Failure::Stopped(reason, lower_bound));
                }
                let to = next?;
                vertices.push(to.vertex);
                costs.push(checked(to.cost)?);
                parents.push(to.parent.unwrap_or(to.vertex));
                nearest.push(to.nearest);
            }
            Ok(())
        })?;
        Ok([array(py, vertices), array(py, costs), array(py, parents), array(py, nearest)])
    }

    fn matrix(
        &self,
        [origins, destinations]: [&[Vertex]; 2],
        max_cost: Option<Number>,
        costs: &mut [f64],
        limits: &Limits,
    ) -> Result<(), Failure> {
        let scale = 10f64.powi(self.decimals);
        in_pool(|| {
            let rows = self.graph.matrix(origins.iter().copied(), destinations.iter().copied())?;
            let rows =
                rows.with_hierarchy(self.hierarchy.get()).max_cost(limit(max_cost)).within(limits);
            for (row, cells) in rows.zip(costs.chunks_mut(destinations.len().max(1))) {
                for (cost, cell) in row?.into_iter().zip(cells) {
                    *cell = if cost == W::INFINITE {
                        f64::INFINITY
                    } else {
                        checked(cost)?.to_f64() / scale
                    };
                }
            }
            Ok(())
        })
    }

    fn prepare(&self, limits: &Limits) -> Result<bool, Failure> {
        if self.hierarchy.get().is_none() {
            match Hierarchy::new(&self.graph, limits) {
                Ok(hierarchy) => drop(self.hierarchy.set(hierarchy)),
                Err(PrepareError::Stopped(reason)) if reason != StopReason::Memory => {
                    return Err(reason.into());
                }
                Err(_) => return Ok(false),
            }
        }
        Ok(true)
    }

    fn hierarchy(&self) -> Option<&Hierarchy> {
        self.hierarchy.get()
    }

    fn read_hierarchy(&self, bytes: &[u8]) -> Result<(), StoredHierarchyError> {
        drop(self.hierarchy.set(Hierarchy::read(&self.graph, bytes, &Limits::new())?));
        Ok(())
    }

    fn joining(&self, tail: Vertex, head: Vertex) -> Vec<EdgeId> {
        self.graph
            .edges_from(tail)
            .filter(|&(_, to, _)| to == head)
            .map(|(edge, ..)| edge)
            .collect()
    }

    fn arcs<'py>(&self, py: Python<'py>) -> Columns<'py> {
        let tails = 0..self.graph.vertex_count() as Vertex;
        let arcs = tails.flat_map(|tail| {
            self.graph.edges_from(tail).map(move |(edge, head, weight)| (edge, tail, head, weight))
        });
        let (edges, tails, heads, weights): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) = arcs.collect();
        [array(py, edges), array(py, tails), array(py, heads), array(py, weights)]
    }
}
