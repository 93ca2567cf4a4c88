//! How IDA* chooses the bound of each pass.
//!
//! The least f that a pass cut off is the next bound that is safe. With real or widely varying costs it
//! admits only a node or two more, and the search takes quadratic time. So once passes stop doubling, the
//! bound is raised by a *step*, as in budgeted tree search (Helmert, Lattimore, Lelis, Orseau and
//! Sturtevant, "Iterative Budgeted Exponential Search", IJCAI 2019). The step doubles until a pass is twice
//! as large as before. A pass that outgrows its allowance of nodes is dropped, and the step is halved.
//!
//! A bound above the safe one is a *guess*. Its first solution need not be cheapest, so its pass continues
//! as branch and bound.

use crate::base::{Cost, just_below, min_cost};

/// Guessing begins after this many passes that together have not doubled the size. The first few passes of
/// a puzzle are small and uneven, and must not start it.
const SLOW_PASSES: u32 = 4;
/// A guess may expand this many times the nodes of the last pass that doubled.
const MAX_GROWTH: u64 = 8;

/// A pass at a bound that is not proven.
#[derive(Clone, Copy)]
pub(super) struct Guess<C> {
    /// It falls below each solution that is found.
    pub(super) bound: C,
    /// The most nodes that the pass may expand.
    pub(super) allowance: u64,
}

pub(super) struct Schedule<C> {
    /// The nodes of the last pass that doubled, and how many passes have followed it.
    size: u64,
    slow_passes: u32,
    /// The step is the last of these, each of which is twice the one before. A cost cannot be divided, so
    /// halving is a pop.
    steps: Vec<C>,
    /// Whether a pass has been dropped since the last that doubled. The step then only falls, which bisects.
    is_bisecting: bool,
    /// The cost of the cheapest solution that a guess has found, or else infinite.
    pub(super) best_cost: C,
}

impl<C: Cost> Schedule<C> {
    pub(super) fn new() -> Self {
        Self {
            size: 0,
            slow_passes: 0,
            steps: Vec::new(),
            is_bisecting: false,
            best_cost: C::INFINITE,
        }
    }

    /// Returns the guess to make above the proven `bound`, if any. It is at most `max_cost`.
    pub(super) fn guess(&self, bound: C, max_cost: C) -> Option<Guess<C>> {
        let raised = bound.try_add(*self.steps.last()?)?;
        let guess = min_cost(min_cost(raised, max_cost), just_below(self.best_cost));
        let allowance = MAX_GROWTH.saturating_mul(self.size);
        // Once the bound has reached the best solution, only a plain pass is left to make.
        (guess > bound).then_some(Guess { bound: guess, allowance })
    }

    /// Notes a whole pass of so many nodes, which has raised the proven bound by `rise`.
    pub(super) fn finish(&mut self, nodes: u64, rise: C) {
        if nodes >= 2 * self.size {
            self.size = nodes;
            self.slow_passes = 0;
            self.is_bisecting = false;
            return;
        }
        self.slow_passes += 1;
        match self.steps.last() {
            Some(_) if self.is_bisecting => drop(self.steps.pop()),
            Some(&step) => self.steps.extend(step.try_add(step)),
            None if self.slow_passes >= SLOW_PASSES => {
                self.steps.push(rise);
                self.is_bisecting = false;
            }
            None => {}
        }
    }

    /// Notes that a guess was too high to be searched.
    pub(super) fn drop_guess(&mut self) {
        self.is_bisecting = true;
        self.steps.pop();
    }
}
