//! Distances from any vertex to a fixed list of others, by a climb and a sweep (RPHAST: Delling, Goldberg and
//! Werneck, "Faster Batched Shortest Paths in Road Networks", ATMOS 2011).
//!
//! A shortest path climbs, and then descends. The links by which one can descend to any of the fixed *ends* are
//! collected once, highest first. A climb from a *start* gives the cost of reaching some of their vertices from
//! below, and one pass over those links then gives all costs, with no queue.
//!
//! Buckets (Knopp, Sanders, Schultes, Schulz and Wagner, ALENEX 2007) need a climb from each end too, and memory
//! for all that each has settled. Here the memory is never more than the hierarchy's, and a single row is cheap.

use std::cmp::Reverse;

use search_core::internal::memory::vec_bytes;
use search_core::internal::min_cost;
use search_core::{Cost, Error, Limits};

use super::climb::{Scratch, stall_if_beaten};
use super::handle::Hierarchy;
use super::length::{Length, Weight};
use super::links::{Direction, Rank};
use crate::model::ids::{self, IdTable, Vertex};

/// A sweep serves this many starts at once. Their costs for one vertex fill a cache line.
pub(crate) const LANES: usize = 8;

/// A link, between two positions among the selected vertices.
struct Descent {
    weight: Weight,
    higher: u32,
    lower: u32,
}

pub(crate) struct Sweep<'h> {
    hierarchy: &'h Hierarchy,
    /// The direction in which a start climbs.
    climbs: Direction,
    /// By rank, the position of each vertex that is an end or lies above one.
    positions: IdTable,
    selected: usize,
    descents: Vec<Descent>,
    end_positions: Vec<u32>,
}

impl<'h> Sweep<'h> {
    /// Prepares for paths that lead in this `direction` from any start to the `ends`.
    pub(crate) fn new(
        hierarchy: &'h Hierarchy,
        ends: &[Vertex],
        direction: ids::Direction,
    ) -> Self {
        let links = &hierarchy.links;
        let climbs = match direction {
            ids::Direction::Forward => Direction::Up,
            ids::Direction::Backward => Direction::Down,
        };
        let mut positions = IdTable::new(&hierarchy.pool, links.vertex_count());
        let mut selected: Vec<Rank> = Vec::new();
        let mut unvisited = Vec::from_iter(ends.iter().map(|&end| links.rank(end)));
        while let Some(rank) = unvisited.pop() {
            if positions.get(rank).is_none() {
                positions.set(rank, Some(0));
                selected.push(rank);
                unvisited
                    .extend(links.leading(rank, climbs.opposite()).iter().map(|link| link.higher));
            }
        }
        selected.sort_unstable_by_key(|&rank| Reverse(rank));

        let mut descents = Vec::new();
        for (&rank, lower) in selected.iter().zip(0..) {
            positions.set(rank, Some(lower));
            for link in links.leading(rank, climbs.opposite()) {
                let higher = positions.get(link.higher);
                descents.extend(higher.map(|higher| Descent {
                    weight: link.weight,
                    higher,
                    lower,
                }));
            }
        }
        let end_positions = ends.iter().filter_map(|&end| positions.get(links.rank(end))).collect();
        Self { hierarchy, climbs, positions, selected: selected.len(), descents, end_positions }
    }

    /// Returns the bytes that it holds, and that so many calls of [`run`](Self::run) take at once.
    pub(crate) fn bytes(&self, runs: usize) -> usize {
        let climb = self.hierarchy.links.vertex_count() * size_of::<(Weight, u32, u32)>();
        let lanes = self.selected * LANES * size_of::<Weight>();
        let lists = vec_bytes(&self.descents, 0) + vec_bytes(&self.end_positions, 0);
        self.positions.bytes() + lists + runs * (climb + lanes)
    }

    /// Returns the distances of all ends, for each of at most [`LANES`] starts.
    pub(crate) fn run<W: Cost>(&self, starts: &[Vertex]) -> Result<Vec<Vec<Length<W>>>, Error> {
        let links = &self.hierarchy.links;
        let mut lengths = vec![[Length::<W>::INFINITE; LANES]; self.selected];
        let mut scratch = self.hierarchy.pool.lend::<Scratch<W>>();
        let unlimited = &mut Limits::new().start();
        for (lane, &start) in starts.iter().enumerate() {
            let mut climb = scratch.climb(links, links.rank(start), self.climbs);
            while let Some(settled) = climb.settle_next(unlimited)? {
                stall_if_beaten(links, &mut climb, settled.state, settled.cost);
                if let Some(position) = self.positions.get(settled.state) {
                    lengths[position as usize][lane] = settled.cost;
                }
            }
        }
        for descent in &self.descents {
            let above = lengths[descent.higher as usize];
            for (known, above) in lengths[descent.lower as usize].iter_mut().zip(above) {
                *known = min_cost(*known, above.and(descent.weight));
            }
        }
        let of_lane = |lane: usize| {
            self.end_positions.iter().map(|&end| lengths[end as usize][lane]).collect()
        };
        Ok((0..starts.len()).map(of_lane).collect())
    }
}
