//! The classes of a graph and of its lazy lists of routes.

use std::sync::Arc;
use std::time::{Duration, Instant};

use graphs::{Avoided, EdgeId, Vertex};
use numpy::{PyReadonlyArray1, PyReadwriteArray2};
use parking_lot::Mutex;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::network::{AnyNetwork, Closed, Columns, Network, NextRoute, Query, Steps, Weight};
use crate::running::{Failure, Number, duration, run_in_background, run_on_thread, run_resumable};

type Ids<'py> = PyReadonlyArray1<'py, u32>;
/// A route's cost, the labels of its vertices, and its edges.
type Labelled<'py> = (Number, Bound<'py, PyList>, Vec<EdgeId>);

#[derive(FromPyObject)]
enum Weights<'py> {
    Whole(PyReadonlyArray1<'py, u64>),
    Real(PyReadonlyArray1<'py, f64>),
}

/// How the rows of the arrays make edges.
#[derive(FromPyObject)]
enum Shape<'py> {
    /// Each row is an edge.
    #[pyo3(transparent)]
    Edges { are_directed: bool },
    /// Each row is one way along the edge that has its id, as in a pickle.
    Arcs { ids: Ids<'py>, edge_count: usize, zones: Vertex },
}

#[pyclass(frozen, module = "fgh._native")]
pub(crate) struct Graph(pub(crate) Arc<dyn AnyNetwork>);

#[pymethods]
impl Graph {
    #[new]
    fn new(
        vertices: usize,
        ends: [Ids<'_>; 2],
        weights: Weights<'_>,
        shape: Shape<'_>,
        decimals: i32,
    ) -> PyResult<Self> {
        match weights {
            Weights::Whole(weights) => {
                Self::build(vertices, &ends, weights.as_slice()?, &shape, decimals)
            }
            Weights::Real(weights) => {
                Self::build(vertices, &ends, weights.as_slice()?, &shape, decimals)
            }
        }
    }

    fn routes(
        &self,
        query: Query,
        closed: Closed,
        are_walks: bool,
        time_limit: Option<f64>,
    ) -> PyResult<Routes> {
        let owner = (Arc::clone(&self.0), self.0.avoided(closed)?);
        let search = Search::try_new(owner, |(network, avoided)| {
            network.routes(&query, avoided, are_walks)
        })?;
        Ok(Routes(Mutex::new(Progress { search, time_left: duration(time_limit)? })))
    }

    fn alternatives<'py>(
        &self,
        query: Query,
        closed: Closed,
        max_overlap: f64,
        labels: &Bound<'py, PyList>,
        time_limit: Option<f64>,
    ) -> PyResult<Vec<Labelled<'py>>> {
        let avoided = self.0.avoided(closed)?;
        let routes = run_on_thread(labels.py(), duration(time_limit)?, |limits| {
            self.0.alternatives(&query, &avoided, max_overlap, limits)
        })?;
        routes.into_iter().map(|steps| labelled(steps, labels)).collect()
    }

    fn distances<'py>(
        &self,
        py: Python<'py>,
        ends: Vec<Vertex>,
        reverse: bool,
        closed: Closed,
        max_cost: Option<Number>,
        time_limit: Option<f64>,
    ) -> PyResult<Columns<'py>> {
        self.0.distances(py, &ends, reverse, &self.0.avoided(closed)?, max_cost, time_limit)
    }

    fn matrix(
        &self,
        py: Python<'_>,
        ends: [Vec<Vertex>; 2],
        max_cost: Option<Number>,
        mut costs: PyReadwriteArray2<'_, f64>,
        time_limit: Option<f64>,
    ) -> PyResult<()> {
        let costs = costs.as_slice_mut()?;
        run_on_thread(py, duration(time_limit)?, |limits| {
            self.0.matrix([&ends[0], &ends[1]], max_cost, costs, limits)
        })
    }

    fn prepare(&self, py: Python<'_>, time_limit: Option<f64>) -> PyResult<bool> {
        let network = Arc::clone(&self.0);
        run_in_background(py, duration(time_limit)?, move |limits| network.prepare(limits))
    }

    fn is_prepared(&self) -> bool {
        self.0.hierarchy().is_some()
    }

    /// Returns no bytes if there is no hierarchy.
    fn write_hierarchy(&self) -> PyResult<Vec<u8>> {
        let mut bytes = Vec::new();
        self.0.hierarchy().map(|hierarchy| hierarchy.write(&mut bytes)).transpose()?;
        Ok(bytes)
    }

    fn read_hierarchy(&self, bytes: &[u8]) -> PyResult<()> {
        Ok(self.0.read_hierarchy(bytes).map_err(Failure::invalid)?)
    }

    fn joining(&self, tail: Vertex, head: Vertex) -> Vec<EdgeId> {
        self.0.joining(tail, head)
    }

    fn arcs<'py>(&self, py: Python<'py>) -> Columns<'py> {
        self.0.arcs(py)
    }
}

impl Graph {
    fn build<W: Weight>(
        vertices: usize,
        [tails, heads]: &[Ids<'_>; 2],
        weights: &[W],
        shape: &Shape<'_>,
        decimals: i32,
    ) -> PyResult<Self> {
        let py = tails.py();
        let ends = tails.as_slice()?.iter().zip(heads.as_slice()?);
        let rows = ends.zip(weights).map(|((&tail, &head), &weight)| (tail, head, weight));
        let graph = match shape {
            Shape::Edges { are_directed: true } => {
                py.detach(|| graphs::Graph::directed(vertices, rows))
            }
            Shape::Edges { are_directed: false } => {
                py.detach(|| graphs::Graph::undirected(vertices, rows))
            }
            &Shape::Arcs { ref ids, edge_count, zones } => {
                let arcs = ids.as_slice()?.iter().copied().zip(rows);
                py.detach(|| {
                    graphs::Graph::with_edge_ids(vertices, edge_count, arcs)?.with_zones(zones)
                })
            }
        };
        Ok(Self(Arc::new(Network::new(graph.map_err(Failure::from)?, decimals))))
    }
}

fn labelled<'py>(
    (cost, vertices, edges): Steps,
    labels: &Bound<'py, PyList>,
) -> PyResult<Labelled<'py>> {
    let nodes = vertices.into_iter().map(|vertex| labels.get_item(vertex as usize));
    Ok((cost, PyList::new(labels.py(), nodes.collect::<PyResult<Vec<_>>>()?)?, edges))
}

self_cell::self_cell!(
    /// A search, together with what it borrows.
    struct Search {
        owner: (Arc<dyn AnyNetwork>, Avoided),
        #[not_covariant]
        dependent: NextRoute,
    }
);

struct Progress {
    search: Search,
    /// Only the time inside `next` counts.
    time_left: Duration,
}

#[pyclass(frozen, module = "fgh._native")]
pub(crate) struct Routes(Mutex<Progress>);

#[pymethods]
impl Routes {
    fn next<'py>(&self, labels: &Bound<'py, PyList>) -> PyResult<Option<Labelled<'py>>> {
        // To wait for the lock with the GIL held would block its holder.
        let mut guard = self
            .0
            .try_lock()
            .ok_or_else(|| PyValueError::new_err("the routes are already being read"))?;
        let Progress { search, time_left } = &mut *guard;
        let began = Instant::now();
        let next = search.with_dependent_mut(|_, next| {
            run_resumable(labels.py(), Some(time_left.as_secs_f64()), next)
        });
        *time_left = time_left.saturating_sub(began.elapsed());
        next?.map(|steps| labelled(steps, labels)).transpose()
    }
}
