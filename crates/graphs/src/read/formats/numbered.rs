//! The edges of a file that numbers its vertices from 1, and declares how many it has.

use file_io::{AtLine, excerpt};

use crate::model::ids::{MAX_COUNT, Vertex};
use crate::read::edges::{Edges, UNNAMED_WEIGHT};
use crate::read::error::{Cause, ReadError};
use crate::read::network::Network;
use crate::read::number::parse_whole;
use crate::read::options::{Reader, Ways};
use crate::read::weights::{Points, WeightColumn};

/// Nothing is reserved for the declared counts, since they may be false.
pub(super) struct NumberedEdges {
    pub(super) vertices: u32,
    declared_entries: u64,
    header_line: u64,
    edges: Edges,
    weights: WeightColumn,
}

impl NumberedEdges {
    pub(super) fn new(
        vertices: u64,
        entries: u64,
        line: u64,
        options: &Reader,
    ) -> Result<Self, Cause> {
        if vertices.max(entries) > MAX_COUNT as u64 {
            return Err(Cause::TooLarge);
        }
        Ok(Self {
            vertices: vertices as u32,
            declared_entries: entries,
            header_line: line,
            edges: Edges::default(),
            weights: WeightColumn::new(options, Points::Decimal),
        })
    }

    /// Reads a vertex from 1, and numbers it from zero.
    #[inline]
    pub(super) fn parse_vertex(&self, word: &[u8]) -> Result<Vertex, Cause> {
        let vertices = self.vertices.into();
        match parse_whole(word) {
            Some(number) if (1..=vertices).contains(&number) => Ok(number as Vertex - 1),
            _ => Err(Cause::OutOfRange { vertex: excerpt(word), vertices }),
        }
    }

    /// Adds an edge. Either every edge of a file has a weight, or none has.
    #[inline]
    pub(super) fn push(
        &mut self,
        ends: [Vertex; 2],
        ways: Ways,
        weight: Option<&[u8]>,
        line: u64,
    ) -> Result<(), Cause> {
        if let Some(weight) = weight {
            self.weights.push(weight, line)?;
        }
        self.edges.push(ends, ways)
    }

    pub(super) fn finish(mut self, entries: u64, options: &Reader) -> Result<Network, ReadError> {
        if entries != self.declared_entries {
            let cause = Cause::EdgeCount { declared: self.declared_entries, found: entries };
            return Err(cause.at(self.header_line));
        }
        if !self.weights.values.is_empty() {
            let weights = self.weights.finish(options, &[])?;
            self.edges.weights = Some((UNNAMED_WEIGHT.to_owned(), weights));
        }
        let names = self.edges.number_vertices(self.vertices)?;
        Ok(self.edges.into_network(names, options)?)
    }
}
