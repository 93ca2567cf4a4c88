//! One shortest path: a climb from each end, which meet at the path's highest vertex.

use search_core::internal::BudgetHooks;
use search_core::{Budget, Cost, Error, Stats};

use super::climb::{Climb, Scratch, stall_if_beaten};
use super::handle::Hierarchy;
use super::length::Length;
use super::links::{Direction, LinkId, Links, Meaning, Rank};
use crate::model::ids::{ArcId, Vertex};

/// The cheapest path that the two climbs have found, before its shortcuts are unpacked.
pub(crate) struct Crossing<W> {
    pub(crate) cost: Length<W>,
    /// The links from the source to the target, each with the way in which it is taken.
    steps: Vec<(LinkId, Direction)>,
}

impl Hierarchy {
    /// Finds a shortest way from `source` to `target`, if there is any, and adds its work to `stats`.
    /// It takes microseconds, so it is not resumed after a stop, and spends none of the budget's nodes.
    pub(crate) fn cross<W: Cost>(
        &self,
        source: Vertex,
        target: Vertex,
        budget: &Budget,
        stats: &mut Stats,
    ) -> Result<Option<Crossing<W>>, Error> {
        let links = &self.links;
        let budget = &mut budget.for_preparation().start();
        let mut from_source = self.pool.lend::<Scratch<W>>();
        let mut from_target = self.pool.lend::<Scratch<W>>();
        let mut climbs = [
            from_source.climb(links, links.rank(source), Direction::Up),
            from_target.climb(links, links.rank(target), Direction::Down),
        ];
        let summit = find_summit(links, &mut climbs, budget);
        for climb in &climbs {
            *stats += climb.stats();
        }
        stats.peak_memory = climbs.iter().map(Climb::bytes).sum();
        Ok(summit?.map(|(rank, cost)| Crossing { cost, steps: steps_over(links, &climbs, rank) }))
    }

    /// Returns the arcs of a crossing. Where weights are zero they may pass a vertex twice, and might in
    /// principle be exponentially many; so it gives `None` once they outnumber the vertices.
    pub(crate) fn unpack<W>(&self, crossing: Crossing<W>) -> Option<Vec<ArcId>> {
        let mut arcs = Vec::new();
        // A stack, with the next step on top.
        let mut pending = crossing.steps;
        pending.reverse();
        while let Some((link, direction)) = pending.pop() {
            match (self.links.meaning(link), direction) {
                (Meaning::Arcs { up: arc, .. }, Direction::Up)
                | (Meaning::Arcs { down: arc, .. }, Direction::Down) => {
                    arcs.push(arc);
                    if arcs.len() >= self.links.vertex_count() {
                        return None;
                    }
                }
                // Either way, a shortcut goes down to its via vertex and then up again.
                (Meaning::Shortcut { to_lower: first, to_higher: second }, Direction::Up)
                | (Meaning::Shortcut { to_lower: second, to_higher: first }, Direction::Down) => {
                    // The second half's links load into the cache while the first half is unpacked.
                    self.links.prefetch_halves(second);
                    pending.push((second, Direction::Up));
                    pending.push((first, Direction::Down));
                }
            }
        }
        Some(arcs)
    }

    /// Returns whether some arc is free, so that a shortest walk need not be simple.
    pub(crate) fn has_zero_weight(&self) -> bool {
        self.has_zero_weight
    }
}

/// Climbs from both ends in turns, and returns the highest rank of a shortest path, with its cost.
fn find_summit<W: Cost>(
    links: &Links,
    [forward, backward]: &mut [Climb<'_, W>; 2],
    budget: &mut Budget,
) -> Result<Option<(Rank, Length<W>)>, Error> {
    let mut best = Summit { rank: None, cost: Length::INFINITE };
    // Unlike in a plain bidirectional search, the path may be nearly all on one side. So each side goes
    // on until it has passed the best cost by itself.
    let mut forward_is_open = true;
    let mut backward_is_open = true;
    while forward_is_open || backward_is_open {
        if forward_is_open {
            forward_is_open = step(links, forward, backward, &mut best, budget)?;
        }
        if backward_is_open {
            backward_is_open = step(links, backward, forward, &mut best, budget)?;
        }
    }
    Ok(best.rank.map(|rank| (rank, best.cost)))
}

struct Summit<W> {
    rank: Option<Rank>,
    cost: Length<W>,
}

/// Settles one more vertex of `climb`, and returns whether a further one could improve on `best`.
#[inline(always)]
fn step<W: Cost>(
    links: &Links,
    climb: &mut Climb<'_, W>,
    other: &Climb<'_, W>,
    best: &mut Summit<W>,
    budget: &mut Budget,
) -> Result<bool, Error> {
    let Some(settled) = climb.settle_next(budget)? else { return Ok(false) };
    if settled.cost >= best.cost {
        return Ok(false);
    }
    if let Some((_, rest)) = other.settled(&settled.state)
        && settled.cost.and(rest.0) < best.cost
    {
        *best = Summit { rank: Some(settled.state), cost: settled.cost.and(rest.0) };
    }
    stall_if_beaten(links, climb, settled.state, settled.cost);
    Ok(true)
}

/// Returns the links by which the climbs reached `summit`, from the source to the target.
fn steps_over<W: Cost>(
    links: &Links,
    [forward, backward]: &[Climb<'_, W>; 2],
    summit: Rank,
) -> Vec<(LinkId, Direction)> {
    let down_from_summit = |climb: &Climb<'_, W>| {
        let direction = climb.space().direction;
        let mut steps = Vec::new();
        for (higher, lower) in climb.trail(summit).zip(climb.trail(summit).skip(1)) {
            steps.extend(links.between(lower, higher, direction).map(|link| (link, direction)));
        }
        steps
    };
    let mut steps = down_from_summit(forward);
    steps.reverse();
    steps.extend(down_from_summit(backward));
    steps
}
