//! An adjacency list: a vertex and then its neighbours in each row.

use std::io::BufRead;

use file_io::AtLine;
use foldhash::HashSet;

use super::rows::{Row, Rows};
use crate::model::ids::Vertex;
use crate::read::edges::Edges;
use crate::read::error::{Cause, ReadError};
use crate::read::names::{Names, Spellings, intern};
use crate::read::network::Network;
use crate::read::options::{Reader, Setting, Ways};
use crate::read::spelling::NameSet;

#[derive(Default)]
struct AdjacencyList {
    names: NameSet,
    edges: Edges,
    /// The vertices that have had their row.
    listed: HashSet<Vertex>,
    /// NetworkX lists an undirected edge once, in the row of its first end. So only an edge to the
    /// vertex of an earlier row shows that each direction is listed for itself.
    has_edge_upwards: bool,
}

pub(super) fn read(mut rows: Rows<impl BufRead>, options: &Reader) -> Result<Network, ReadError> {
    let mut list = AdjacencyList::default();
    let mut row = Row::default();
    while rows.next(&mut row)? {
        list.push(&row).map_err(|cause| cause.at(row.line))?;
    }
    let AdjacencyList { names, mut edges, has_edge_upwards, .. } = list;
    if !has_edge_upwards && !options.sets_direction() {
        let problem = "the list could be directed, or have each undirected edge once".to_owned();
        return Err(Cause::unclear(problem, [Setting::Directed, Setting::Undirected]).into());
    }
    let names = Spellings::merge(names, &mut edges.ends, options.case)?;
    Ok(edges.into_network(Names::Spelled(names), options)?)
}

impl AdjacencyList {
    fn push(&mut self, row: &Row) -> Result<(), Cause> {
        if !row.dictionary.is_empty() || row.cell(1).starts_with('{') {
            return Err(Cause::Unsupported("an adjacency list with attributes"));
        }
        row.check_whole()?;
        let name = row.cell(0);
        let tail = intern(&mut self.names, name.strip_suffix(':').unwrap_or(name))?;
        for name in row.cells().skip(1).filter(|name| !name.is_empty()) {
            let head = intern(&mut self.names, name)?;
            self.has_edge_upwards |= self.listed.contains(&head);
            self.edges.push([tail, head], Ways::Forward)?;
        }
        self.listed.try_reserve(1)?;
        if !self.listed.insert(tail) {
            return Err(Cause::syntax("one row for each vertex of an adjacency list", row.quote()));
        }
        Ok(())
    }
}
