//! When to give up. A graph without small separators, such as a social network, has no good hierarchy:
//! what is left of it grows dense, and contraction would take cubic time.
//!
//! Work is counted in *scans*, the links looked at, so the verdict is the same on every machine.

use search_core::Cost;

use crate::hierarchy::error::PrepareError;
use crate::model::graph::Graph;
use crate::model::ids::Vertex;

/// Roads take one or two hundred scans for each arc, and social networks many thousands.
const SCANS_PER_ARC: u64 = 1000;
/// A fraction of a second's work, which a small graph may take however dense it is.
const MIN_SCANS: u64 = 20_000_000;

/// On roads, the first priorities take a twentieth of the allowance or less. A graph is not begun if its degrees
/// suggest that they would take more than a tenth, or if a sample shows that they would take more than an eighth.
const FIRST_PRIORITIES_DIVISOR: u64 = 10;
const SAMPLE_DIVISOR: u64 = 8;

/// One vertex in so many is in the sample. It is a prime, so as not to pick one column of a lattice.
pub(super) const SAMPLE_STRIDE: usize = 101;
/// A sample that took less work than this proves little, and a small graph is soon given up anyway.
const MIN_SAMPLE_SCANS: u64 = 100_000;

/// A vertex with more links is a *hub*. It is not even tried, since it might need a shortcut for each pair of them.
pub(super) const MAX_CONTRACTED_LINKS: usize = 500;

/// The rest of the work is forecast this many times on the way.
const FORECASTS: usize = 32;

pub(super) struct Allowance {
    max_scans: u64,
    vertices_per_forecast: usize,
    scans_at_last_forecast: u64,
}

impl Allowance {
    pub(super) fn for_graph<W: Cost>(graph: &Graph<W>) -> Result<Self, PrepareError> {
        let max_scans = MIN_SCANS.max(SCANS_PER_ARC * graph.arc_count() as u64);
        // A vertex with d arcs out is the start of a witness search for each of their heads, and
        // each of those searches reads all d arcs. A hub counts no more than any vertex, or a
        // single hub would make the whole network count as too dense.
        let mut first_scans: u64 = 0;
        let mut heads = Vec::new();
        for vertex in 0..graph.vertex_count() as Vertex {
            heads.clear();
            heads.extend(graph.arcs(vertex).map(|(_, arc)| arc.to));
            heads.sort_unstable();
            heads.dedup();
            first_scans += (heads.len().min(MAX_CONTRACTED_LINKS) as u64).pow(2);
        }
        if first_scans > max_scans / FIRST_PRIORITIES_DIVISOR {
            return Err(PrepareError::TooDense);
        }
        let vertices_per_forecast = graph.vertex_count().div_ceil(FORECASTS);
        Ok(Self { max_scans, vertices_per_forecast, scans_at_last_forecast: 0 })
    }

    pub(super) fn check(&self, scans: u64) -> Result<(), PrepareError> {
        if scans > self.max_scans { Err(PrepareError::TooDense) } else { Ok(()) }
    }

    pub(super) fn check_sample(&self, scans: u64) -> Result<(), PrepareError> {
        if scans < MIN_SAMPLE_SCANS {
            return Ok(());
        }
        self.check(scans * SAMPLE_STRIDE as u64 * SAMPLE_DIVISOR)
    }

    /// Leaves the work so far out of the first forecast.
    pub(super) fn begin_contracting(&mut self, scans: u64) {
        self.scans_at_last_forecast = scans;
    }

    /// Gives up early if the vertices that are left would pass the allowance at twice the rate of the
    /// latest ones. The rate rises several times over as the graph grows denser.
    pub(super) fn check_forecast(
        &mut self,
        scans: u64,
        vertices_left: usize,
    ) -> Result<(), PrepareError> {
        if !vertices_left.is_multiple_of(self.vertices_per_forecast) {
            return Ok(());
        }
        let latest = scans - self.scans_at_last_forecast;
        self.scans_at_last_forecast = scans;
        self.check(scans + 2 * latest * (vertices_left / self.vertices_per_forecast) as u64)
    }
}
