//! The searches that give the rows or the columns of a matrix, on as many threads as fit in memory.

#[cfg(feature = "rayon")]
use rayon::prelude::*;
use search_core::internal::BudgetHooks;
use search_core::{Budget, Cost, Limits};

use super::nearest_first::Distances;
use crate::hierarchy::handle::Hierarchy;
use crate::hierarchy::length::Length;
use crate::hierarchy::sweep::{LANES, Sweep};
use crate::model::error::Error;
use crate::model::graph::Graph;
use crate::model::ids::{Direction, IdTable, Vertex};

/// The memory of a run of Dijkstra's algorithm, for each vertex: a slot, and room in the queue.
const SEARCH_BYTES_PER_VERTEX: usize = 20;

/// A search in one direction, from any start to some fixed ends.
pub(super) struct OneToMany<'g, W> {
    graph: &'g Graph<W>,
    direction: Direction,
    method: Method<'g>,
}

enum Method<'g> {
    Sweep(Sweep<'g>),
    /// `places` numbers the distinct ends by vertex, and `end_places` has that number for each end in turn.
    Dijkstra {
        places: IdTable,
        distinct: usize,
        end_places: Vec<u32>,
    },
}

impl<'g, W: Cost> OneToMany<'g, W> {
    pub(super) fn new(
        graph: &'g Graph<W>,
        hierarchy: Option<&'g Hierarchy>,
        ends: &[Vertex],
        direction: Direction,
    ) -> Self {
        if let Some(hierarchy) = hierarchy {
            let ends =
                Vec::from_iter(ends.iter().map(|&end| graph.start_of(end, direction.opposite())));
            let method = Method::Sweep(Sweep::new(hierarchy, &ends, direction));
            return Self { graph, direction, method };
        }
        let mut places = IdTable::new(&graph.pool, graph.vertex_count());
        let mut distinct = 0;
        let mut end_places = Vec::with_capacity(ends.len());
        for &end in ends {
            if places.get(end).is_none() {
                places.set(end, Some(distinct as u32));
                distinct += 1;
            }
            end_places.extend(places.get(end));
        }
        Self { graph, direction, method: Method::Dijkstra { places, distinct, end_places } }
    }

    pub(super) fn starts_per_task(&self) -> usize {
        if matches!(self.method, Method::Sweep(_)) { LANES } else { 1 }
    }

    /// Returns its memory on so many threads, without the results.
    pub(super) fn bytes(&self, threads: usize) -> usize {
        match &self.method {
            Method::Sweep(sweep) => sweep.bytes(threads),
            Method::Dijkstra { places, .. } => {
                places.bytes() + threads * self.graph.vertex_count() * SEARCH_BYTES_PER_VERTEX
            }
        }
    }

    /// Returns how many threads fit the memory limit, if any does, beside `held` bytes and `task_bytes` for each.
    pub(super) fn threads_within(
        &self,
        budget: &Budget,
        held: usize,
        task_bytes: usize,
    ) -> Option<usize> {
        #[cfg(feature = "rayon")]
        let most = rayon::current_num_threads();
        #[cfg(not(feature = "rayon"))]
        let most = 1;
        let fits =
            |&threads: &usize| budget.fits(self.bytes(threads) + held + threads * task_bytes);
        (1..=most).rev().find(fits)
    }

    /// Adds the costs of all ends for each start to `lines`. After an error, those of the first starts may be there.
    pub(super) fn run(
        &self,
        starts: &[Vertex],
        max_cost: W,
        threads: usize,
        budget: &Budget,
        lines: &mut Vec<Vec<W>>,
    ) -> Result<(), Error> {
        let share = starts.len().div_ceil(threads).next_multiple_of(self.starts_per_task()).max(1);
        #[cfg(feature = "rayon")]
        let shares = starts.par_chunks(share);
        #[cfg(not(feature = "rayon"))]
        let shares = starts.chunks(share);
        let run_share = |starts: &[Vertex]| {
            let mut lines = Vec::with_capacity(starts.len());
            let end = starts.chunks(self.starts_per_task()).try_for_each(|task| {
                budget.check()?;
                self.run_task(
                    task,
                    max_cost,
                    &budget.for_preparation().memory(budget.memory_left() / threads),
                    &mut lines,
                )
            });
            (lines, end)
        };
        for (finished, end) in shares.map(run_share).collect::<Vec<_>>() {
            lines.extend(finished);
            end?;
        }
        Ok(())
    }

    fn run_task(
        &self,
        starts: &[Vertex],
        max_cost: W,
        limits: &Limits,
        lines: &mut Vec<Vec<W>>,
    ) -> Result<(), Error> {
        match &self.method {
            Method::Sweep(sweep) => {
                let starts = Vec::from_iter(
                    starts.iter().map(|&start| self.graph.start_of(start, self.direction)),
                );
                for line in sweep.run::<W>(&starts)? {
                    lines.push(
                        line.into_iter()
                            .map(|length| cost_within(length, max_cost))
                            .collect::<Result<_, _>>()?,
                    );
                }
            }
            Method::Dijkstra { places, distinct, end_places } => {
                let costs = self.search(starts[0], places, *distinct, max_cost, limits)?;
                lines.push(end_places.iter().map(|&place| costs[place as usize]).collect());
            }
        }
        Ok(())
    }

    /// Runs Dijkstra's algorithm until it has settled all the `distinct` ends, and returns their costs.
    fn search(
        &self,
        start: Vertex,
        places: &IdTable,
        distinct: usize,
        max_cost: W,
        limits: &Limits,
    ) -> Result<Vec<W>, Error> {
        let mut costs = vec![W::INFINITE; distinct];
        let mut unsettled = distinct;
        let limits = limits.clone().cost(max_cost);
        let mut reached = Distances::new(self.graph, [start], self.direction)?.within(&limits);
        while unsettled > 0 {
            match reached.next() {
                Some(Ok(distance)) => {
                    if let Some(place) = places.get(distance.vertex) {
                        costs[place as usize] = distance.cost;
                        unsettled -= 1;
                    }
                }
                // The overflow matters only if it is on the way to an end.
                Some(Err(Error::Search(search_core::Error::Overflow)))
                    if self.count_reachable(start, places) == distinct - unsettled =>
                {
                    break;
                }
                Some(Err(error)) => return Err(error),
                None => break,
            }
        }
        Ok(costs)
    }

    /// Counts the distinct ends that have a route, whatever it costs.
    #[cold]
    fn count_reachable(&self, start: Vertex, places: &IdTable) -> usize {
        let split = self.graph.split();
        let mut is_seen = vec![false; split.vertex_count()];
        let mut is_counted = vec![false; self.graph.vertex_count()];
        let mut unvisited = vec![self.graph.start_of(start, self.direction)];
        while let Some(vertex) = unvisited.pop() {
            if !std::mem::replace(&mut is_seen[vertex as usize], true) {
                let end = split.unsplit(vertex);
                is_counted[end as usize] = places.get(end).is_some();
                unvisited.extend(split.rows(self.direction).row(vertex).iter().map(|arc| arc.to));
            }
        }
        is_counted.into_iter().filter(|&is_counted| is_counted).count()
    }
}

/// Returns a length as the graph's type of cost, which is infinite beyond `max_cost`.
#[inline(always)]
fn cost_within<W: Cost>(length: Length<W>, max_cost: W) -> Result<W, Error> {
    let cost = length.cost();
    if cost > max_cost {
        return Ok(W::INFINITE);
    }
    if cost == W::INFINITE && length < Length::INFINITE {
        return Err(search_core::Error::Overflow.into());
    }
    Ok(cost)
}
