//! A solver's tables, which grow as its searches prove to need them.
//!
//! Large tables take seconds to build, which an easy position does not repay and a thousand hard ones
//! do. So the solver upgrades once searching has cost about as much as the next tables would: the
//! ski-rental rule of Karlin, Manasse, Rudolph and Sleator, "Competitive Snoopy Caching",
//! Algorithmica 3, 1988. Half of the coming pass counts as spent already.

use std::fmt;
use std::sync::Arc;

use search_core::internal::BudgetHooks;
use search_core::{Budget, Error, StopReason};

use super::lookups::Lookups;
use super::model::Model;
use super::pattern::Pattern;
use super::plan::Plan;
use super::search::{Attempt, Ending, Pass, SearchTables};
use super::space::Mover;
use super::table_set::{Cache, TableSet};

/// Tables are not even planned until the searches have made so many expansions.
const PLANNING_PRICE: u64 = 2000;

/// What a [`Solver`](super::Solver) is about to do.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event {
    /// It builds tables.
    #[non_exhaustive]
    Building {
        /// About the most memory that this takes.
        bytes: usize,
    },
    /// It searches for solutions of `bound` moves, and has proven that none is shorter.
    #[non_exhaustive]
    Pass {
        /// The number of moves.
        bound: u32,
        /// A forecast of the expansions that it takes to rule them all out.
        nodes: u64,
    },
}

#[derive(Clone)]
pub(super) struct Listener(pub(super) Arc<dyn Fn(Event) + Send + Sync>);

impl fmt::Debug for Listener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Listener")
    }
}

/// What the user has chosen.
#[derive(Clone, Debug)]
pub(super) struct Settings {
    pub(super) memory: usize,
    pub(super) patterns: Option<Vec<Arc<Pattern>>>,
    pub(super) cache: Option<Cache>,
    pub(super) listener: Listener,
}

#[derive(Clone, Debug)]
pub(super) struct Upgrades {
    model: Arc<Model>,
    pub(super) settings: Settings,
    pub(super) current: SearchTables,
    /// The larger sets of tables that are still ahead, smallest first.
    ahead: Vec<TableSet>,
    is_planned: bool,
    /// The expansions since the last attempt to upgrade.
    nodes_spent: u64,
}

impl Upgrades {
    pub(super) fn new(model: &Arc<Model>, settings: Settings) -> Self {
        let current = SearchTables::new(Arc::new(Mover::new(
            &model.stickers,
            model.stickers.moves.iter().cloned(),
        )));
        Self {
            model: Arc::clone(model),
            settings,
            current,
            ahead: Vec::new(),
            is_planned: false,
            nodes_spent: 0,
        }
    }

    /// Gets the largest tables.
    pub(super) fn prepare(&mut self, budget: &mut Budget) -> Result<(), Error> {
        self.plan(budget)?;
        // An upgrade fails without an error only if a file does not load, at most once for each file.
        while let Some(best) = self.ahead.len().checked_sub(1) {
            self.upgrade(best, budget)?;
        }
        Ok(())
    }

    /// Searches, and upgrades the tables whenever that is due. Returns the moves of the stickers.
    pub(super) fn search(
        &mut self,
        start: &[u16],
        attempt: &mut Attempt,
        budget: &mut Budget,
    ) -> Result<Option<Vec<usize>>, Error> {
        self.deepen_pruning(0, budget)?;
        // Sets of this size or more have failed to fit. The next call may come with more memory.
        let mut too_many_bytes = usize::MAX;
        // The expansions that count towards the next price. A pause means that those made and forecast reach it.
        let mut earned = self.nodes_spent;
        loop {
            if earned >= PLANNING_PRICE {
                self.plan(budget)?;
            }
            let (next, price) = self.next_upgrade(too_many_bytes, budget);
            if let Some(index) = next.filter(|_| earned >= price) {
                match self.upgrade(index, &mut budget.for_preparation().start()) {
                    Err(Error::Stopped(StopReason::Memory)) => {
                        too_many_bytes = self.ahead[index].bytes
                    }
                    result => result?,
                }
                earned = 0;
                continue;
            }

            let held_bytes = self.held_bytes();
            let expanded_before = attempt.stats.expanded;
            let proven = attempt.lower_bound;
            let mut grant = |Pass { bound, spent, expected }| {
                let spent = self.nodes_spent.saturating_add(spent);
                if spent.saturating_add(expected / 2) >= price {
                    return 0;
                }
                if bound >= proven {
                    (self.settings.listener.0)(Event::Pass { bound, nodes: expected });
                }
                price - spent
            };
            let ending = budget.with_held(held_bytes, |budget| {
                self.current.search(start, attempt, &mut grant, budget)
            });
            attempt.stats.peak_memory = attempt.stats.peak_memory.max(held_bytes);
            self.nodes_spent =
                self.nodes_spent.saturating_add(attempt.stats.expanded - expanded_before);
            match ending {
                Ok(Ending::Found(moves)) => return Ok(Some(moves)),
                Ok(Ending::Exhausted) => return Ok(None),
                Ok(Ending::Paused) => earned = price,
                // The tables of an unfinished set are not worth a failed search.
                Err(Error::Stopped(StopReason::Memory)) if held_bytes > self.current.bytes() => {
                    self.drop_unfinished_sets(None);
                }
                Err(error) => return Err(error),
            }
        }
    }

    /// Returns the cheapest set that fits, and the expansions that it or else the planning must earn. The
    /// cheapest is the smallest, unless the cache has the tables of a larger one.
    fn next_upgrade(&self, too_many_bytes: usize, budget: &Budget) -> (Option<usize>, u64) {
        if !self.is_planned {
            return (None, PLANNING_PRICE);
        }
        let current_bytes = self.current.bytes();
        let fits = |bytes: usize| {
            bytes < too_many_bytes && budget.fits(bytes.saturating_add(current_bytes))
        };
        let fitting = self.ahead.iter().enumerate().rev().filter(|(_, set)| fits(set.bytes));
        let offers =
            fitting.map(|(index, set)| (Some(index), set.price(self.current.lookups.len())));
        offers.min_by_key(|&(_, price)| price).unwrap_or((None, u64::MAX))
    }

    fn held_bytes(&self) -> usize {
        let unfinished = self.ahead.iter().map(TableSet::finished_bytes);
        self.current.bytes() + unfinished.sum::<usize>()
    }

    /// Frees the tables that stopped upgrades have left, except those of the set numbered `kept`.
    fn drop_unfinished_sets(&mut self, kept: Option<usize>) {
        for (index, set) in self.ahead.iter_mut().enumerate() {
            if Some(index) != kept {
                set.finished.clear();
            }
        }
    }

    /// Learns the move pruning for tables of this many entries, in the memory that is left.
    fn deepen_pruning(&mut self, entries: usize, budget: &mut Budget) -> Result<(), Error> {
        let held_bytes = self.held_bytes();
        let max_bytes = self.settings.memory.saturating_sub(held_bytes);
        budget
            .with_held(held_bytes, |budget| self.current.deepen_pruning(entries, max_bytes, budget))
    }

    /// Plans the sets of tables, unless that has been done.
    fn plan(&mut self, budget: &Budget) -> Result<(), StopReason> {
        if self.is_planned {
            return Ok(());
        }
        self.model.find_group(budget)?;
        let cache = self.settings.cache.as_ref();
        self.ahead = match &self.settings.patterns {
            Some(patterns) => {
                vec![TableSet::with_any_encoding(Plan::of_patterns(&self.model, patterns), cache)]
            }
            None => {
                let plans = Plan::rising(&self.model, self.settings.memory, budget)?;
                plans.into_iter().map(|plan| TableSet::new(plan, cache)).collect()
            }
        };
        self.is_planned = true;
        Ok(())
    }

    /// Replaces the tables by the set numbered `index`, unless one of its files fails to load. The old
    /// tables are kept until the new are complete, in case of a stop. Building spends the budget's nodes.
    fn upgrade(&mut self, index: usize, budget: &mut Budget) -> Result<(), Error> {
        // After a stop, searching must earn another attempt, or short limits would all go to building.
        self.nodes_spent = 0;
        // No plan leaves room for the tables of another unfinished set.
        self.drop_unfinished_sets(Some(index));
        let entries = self.ahead[index].plan.entries();
        self.deepen_pruning(entries as usize, budget)?;

        let set = &mut self.ahead[index];
        if set.needs_building() {
            (self.settings.listener.0)(Event::Building { bytes: set.bytes });
        }
        let cache = self.settings.cache.as_mut();
        if budget.with_held(self.current.bytes(), |budget| set.finish(cache, budget))? {
            self.current.tables = std::mem::take(&mut set.finished);
            self.current.lookups = Lookups::new(&set.plan, &self.current.tables);
            self.ahead.drain(..=index);
        }
        Ok(())
    }
}
