//! IDA* with the tables and the move pruning that a solver has so far, one pass at a time.

use std::sync::Arc;

use search_core::internal::{BudgetHooks, ProvenBound};
use search_core::{
    Budget, Error, Limits, MovePruning, Outcome, Problem, Searcher, Stats, StopReason,
};

use super::estimate::Estimate;
use super::lookups::Lookups;
use super::sets::MAX_PLACES;
use super::space::{Mover, Node, Plain, Searched};
use super::table::Table;

/// Move pruning tries about one string for this many entries of the tables, which keeps it to a small
/// share of their time. Beyond the maximum, the automaton would fall out of the processor's cache.
const ENTRIES_PER_STRING: usize = 64;
const MAX_STRINGS: usize = 200_000;
/// Pairs of moves show inverses and moves that commute, which matter most. Up to this many moves, pairs
/// are tried even when there are no tables.
const MAX_MOVES_FOR_PAIRS: usize = 128;
/// A search with new tables repeats so many finished passes. They cost little, give the forecast of the
/// next, and let the engine judge how finely to share that among threads.
const REPEATED_PASSES: u32 = 3;

#[derive(Clone, Debug)]
pub(super) struct SearchTables {
    mover: Arc<Mover>,
    pub(super) tables: Vec<Table>,
    pub(super) lookups: Lookups,
    pruning: Arc<MovePruning>,
    /// The length of the strings that `pruning` has tried.
    pruning_depth: usize,
}

/// A pass of IDA* that is about to begin.
pub(super) struct Pass {
    pub(super) bound: u32,
    /// The expansions of the earlier passes with these tables.
    pub(super) spent: u64,
    /// A forecast of this pass's expansions, if it finds no solution.
    pub(super) expected: u64,
}

/// What the searches for one position have done and proven.
#[derive(Default)]
pub(super) struct Attempt {
    pub(super) lower_bound: u32,
    pub(super) stats: Stats,
}

pub(super) enum Ending {
    /// The moves of the stickers.
    Found(Vec<usize>),
    Exhausted,
    /// The passes have used the expansions that they were granted.
    Paused,
}

impl SearchTables {
    /// Starts with no table, and prunes nothing.
    pub(super) fn new(mover: Arc<Mover>) -> Self {
        let pruning = MovePruning::learn(&Plain(&mover), 0, &Limits::new())
            .expect("at depth 0 no move is made and no limit is looked at");
        let pruning = Arc::new(pruning);
        Self { mover, tables: Vec::new(), lookups: Lookups::default(), pruning, pruning_depth: 0 }
    }

    pub(super) fn bytes(&self) -> usize {
        let tables: usize = self.tables.iter().map(Table::bytes).sum();
        size_of_val(self.pruning.table()) + tables + self.lookups.bytes()
    }

    /// Learns the pruning that suits tables of this many entries, unless it has that already. If that
    /// takes more than `max_bytes` or than the budget allows, shorter strings will do.
    pub(super) fn deepen_pruning(
        &mut self,
        entries: usize,
        max_bytes: usize,
        budget: &Budget,
    ) -> Result<(), Error> {
        let wanted = pruning_depth(self.mover.move_count(), entries);
        for depth in (self.pruning_depth + 1..=wanted).rev() {
            let mut limits = budget.for_preparation();
            if budget.fits(max_bytes) {
                limits = limits.memory(max_bytes);
            }
            match MovePruning::learn(&Plain(&self.mover), depth, &limits) {
                Ok(pruning) => {
                    self.pruning = Arc::new(pruning);
                    self.pruning_depth = depth;
                    break;
                }
                Err(Error::Stopped(StopReason::Memory)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Runs IDA*. Before each pass, `grant` says how many expansions it may take. The caller charges the
    /// tables to the budget.
    pub(super) fn search(
        &self,
        start: &[u16],
        attempt: &mut Attempt,
        grant: &mut dyn FnMut(Pass) -> u64,
        budget: &mut Budget,
    ) -> Result<Ending, Error> {
        // With its last move, each of these nodes fills a whole number of vector registers.
        match start.len() {
            ..=23 => self.search_among::<23>(start, attempt, grant, budget),
            24..=63 => self.search_among::<63>(start, attempt, grant, budget),
            64..=255 => self.search_among::<255>(start, attempt, grant, budget),
            _ => self.search_among::<MAX_PLACES>(start, attempt, grant, budget),
        }
    }

    fn search_among<const N: usize>(
        &self,
        start: &[u16],
        attempt: &mut Attempt,
        grant: &mut dyn FnMut(Pass) -> u64,
        budget: &mut Budget,
    ) -> Result<Ending, Error> {
        let mover = &*self.mover;
        let problem = Problem::new(Searched::<N>(mover), mover.start(start))
            .goal(|node: &Node<N>| mover.is_solved(node))
            .with_heuristic(Estimate { lookups: &self.lookups, mover });
        let mut bound = attempt.lower_bound.saturating_sub(REPEATED_PASSES);
        let search = problem.idastar().with_proven_bound(bound).pruned(&self.pruning).batched();
        #[cfg(feature = "rayon")]
        let search = search.parallel();
        let mut search = search;

        let earlier_stats = attempt.stats;
        let mut sizes = Vec::new();
        loop {
            if attempt.lower_bound > budget.max_cost() {
                return Err(StopReason::Cost.into());
            }
            let spent = sizes.iter().sum();
            let nodes =
                grant(Pass { bound, spent, expected: forecast(&sizes, mover.move_count()) });
            let is_own_limit = nodes < budget.nodes_left();
            let outcome = budget.with_max_cost(bound, |budget| {
                budget.with_nodes(nodes, |budget| search.run_with(budget, &mut ()))
            })?;
            attempt.stats = earlier_stats;
            attempt.stats += outcome.stats();
            sizes.push(outcome.stats().expanded - spent);
            let stop = match outcome {
                Outcome::Found(solution) => return Ok(Ending::Found(solution.actions().to_vec())),
                Outcome::Exhausted(_) => return Ok(Ending::Exhausted),
                Outcome::Stopped(stop) => stop,
            };
            bound = stop.lower_bound();
            attempt.lower_bound = attempt.lower_bound.max(bound);
            match stop.reason() {
                StopReason::Cost => {}
                StopReason::Nodes if is_own_limit => return Ok(Ending::Paused),
                reason => return Err(reason.into()),
            }
        }
    }
}

/// Forecasts the size of the next pass from those so far. It takes the growth over two passes where it can,
/// since in some puzzles only every other pass grows.
pub(super) fn forecast(sizes: &[u64], moves: usize) -> u64 {
    let grown = |size: u64, from: u64, to: u64, most: usize| {
        (size as f64 * (to as f64 / from.max(1) as f64).min(most as f64)) as u64
    };
    match *sizes {
        [.., first, second, third] if first > 0 => {
            grown(second, first, third, moves * moves).min(third * moves as u64)
        }
        [.., second, third] => grown(third, second, third, moves),
        _ => 0,
    }
}

/// Returns the length of the strings of moves that are worth trying for tables of this many entries.
pub(super) fn pruning_depth(moves: usize, entries: usize) -> usize {
    let strings = (entries / ENTRIES_PER_STRING).clamp(1, MAX_STRINGS);
    let min_depth = if moves <= MAX_MOVES_FOR_PAIRS { 2 } else { 1 };
    (strings.ilog(moves.max(2)) as usize).max(min_depth)
}
