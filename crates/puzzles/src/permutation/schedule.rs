//! When to move up to larger tables.
//!
//! Large tables take seconds to build, which an easy position does not repay and a thousand hard ones do.
//! So a solver moves up once searching has cost about as much as the next tables would: the rule for
//! renting or buying of Karlin, Manasse, Rudolph and Sleator, "Competitive Snoopy Caching", Algorithmica,
//! 1988.

use search_core::Budget;

use super::cache::Cache;
use super::plan::Plan;
use super::table_set::Rung;

/// The plans that a solver may move up to, and how far it has come.
#[derive(Clone, Debug)]
pub(super) struct Ladder<const N: usize> {
    /// The best is last.
    rungs: Vec<Rung<N>>,
    /// The rungs below this one have been reached or passed.
    lowest_ahead: usize,
    /// The expansions since the last attempt to move up.
    nodes_spent: u64,
}

/// The rung to move up to.
#[derive(Clone, Copy)]
pub(super) struct Next {
    pub(super) rung: usize,
    /// The expansions after which it is due.
    pub(super) nodes_to_go: u64,
}

impl<const N: usize> Ladder<N> {
    pub(super) fn new(plans: Vec<Plan<N>>, cache: Option<&Cache>) -> Self {
        let rungs = plans.into_iter().map(|plan| Rung::new(plan, cache)).collect();
        Self { rungs, lowest_ahead: 0, nodes_spent: 0 }
    }

    /// Returns the cheapest rung ahead that is below `out_of_reach` and fits the memory limit beside
    /// `held_bytes`. That is the lowest, unless the cache has the tables of a higher one.
    pub(super) fn next(
        &self,
        budget: &Budget,
        held_bytes: usize,
        out_of_reach: usize,
    ) -> Option<Next> {
        let rungs = self.rungs.iter().enumerate().take(out_of_reach).skip(self.lowest_ahead).rev();
        let fitting = rungs.filter(|(_, rung)| budget.fits(rung.bytes.saturating_add(held_bytes)));
        let (index, rung) = fitting.min_by_key(|(_, rung)| rung.price())?;
        Some(Next { rung: index, nodes_to_go: rung.price().saturating_sub(self.nodes_spent) })
    }

    /// Returns the best rung, unless it has been reached.
    pub(super) fn top(&self) -> Option<usize> {
        (self.lowest_ahead..self.rungs.len()).next_back()
    }

    pub(super) fn spend(&mut self, nodes: u64) {
        self.nodes_spent = self.nodes_spent.saturating_add(nodes);
    }

    /// Begins an attempt at a rung. If a limit stops it, searching must earn another, or else short limits
    /// would all go to building. Other rungs' tables go, since no plan leaves room for them.
    pub(super) fn attempt(&mut self, rung: usize) {
        self.nodes_spent = 0;
        let finished = std::mem::take(&mut self.rungs[rung].finished);
        self.drop_finished();
        self.rungs[rung].finished = finished;
    }

    pub(super) fn rung(&mut self, rung: usize) -> &mut Rung<N> {
        &mut self.rungs[rung]
    }

    /// Returns the bytes of the tables that a stopped attempt has left.
    pub(super) fn finished_bytes(&self) -> usize {
        self.rungs.iter().map(Rung::finished_bytes).sum()
    }

    pub(super) fn drop_finished(&mut self) {
        for rung in &mut self.rungs {
            rung.finished.clear();
        }
    }

    pub(super) fn reach(&mut self, rung: usize) {
        self.lowest_ahead = rung + 1;
    }
}
