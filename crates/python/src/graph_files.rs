//! Reading a graph's file.

use std::io::{self, BufReader, Read};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use graphs::Vertex;
use graphs::read::{Reader, Setting};
use pyo3::exceptions::PyIsADirectoryError;
use pyo3::prelude::*;
use search_core::Budget;

use crate::graph::Graph;
use crate::network::Network;
use crate::running::{Failure, run_on_thread};

/// It reaches Python as a `dict`.
#[derive(IntoPyObject)]
pub(crate) struct FromFile {
    graph: Graph,
    names: Vec<String>,
    edge_count: usize,
    is_directed: bool,
    zones: Vertex,
    decimals: u32,
}

/// Each option is the name of one of the command's, and its value.
#[pyfunction]
pub(crate) fn read_graph(
    py: Python<'_>,
    path: PathBuf,
    options: Vec<(String, String)>,
) -> PyResult<FromFile> {
    let mut reader = Reader::for_file(&path);
    for (name, value) in options {
        let setting = Setting::from_option(&name, &value).map_err(|error| {
            Failure::invalid(format_args!("{}={value:?}: {error}", name.replace('-', "_")))
        })?;
        reader = reader.with(setting);
    }
    if path.is_dir() {
        return Err(PyIsADirectoryError::new_err(format!("{path:?} is a folder")));
    }
    let file = file_io::user::open(&path)?;
    let network = run_on_thread(py, Duration::MAX, |limits| {
        let read = reader.read(BufReader::new(Cancellable(file, limits.start())));
        read.map_err(|error| Failure::invalid(format_args!("{}: {error}", path.display())))
    })?;
    let graph = network.graph();
    let names = (0..graph.vertex_count() as Vertex).filter_map(|vertex| network.name(vertex));
    let decimals = network.decimals();
    Ok(FromFile {
        names: names.map(String::from).collect(),
        edge_count: graph.edge_count(),
        is_directed: network.two_way_edge_count() < graph.edge_count(),
        zones: graph.zone_count(),
        decimals,
        graph: Graph(Arc::new(Network::new(network.into_graph(), decimals as i32))),
    })
}

/// A reader takes no limits, so its source fails instead.
struct Cancellable<R>(R, Budget);

impl<R: Read> Read for Cancellable<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.check().map_err(io::Error::other)?;
        self.0.read(buffer)
    }
}
