//! The moves of an abstraction as a table sees them: between ranks, at the cost that it is charged.

use std::sync::Arc;

use crate::base::{Cost, Error, check_cost, check_rank};
use crate::space::{Ranked, Reversed, Reversible, expand};

/// Returns whether a move's cost counts in a table.
pub(super) type Charge<Action> = Arc<dyn Fn(&Action) -> bool + Send + Sync>;

pub(super) struct Moves<'a, A: Ranked> {
    pub(super) space: &'a A,
    /// `None` if every move's cost counts.
    pub(super) charge: Option<&'a Charge<A::Action>>,
}

impl<A: Ranked + Reversible> Moves<'_, A> {
    /// Calls `visit` with the rank and the cost of each move that leads to `rank`.
    #[inline(always)]
    pub(super) fn for_each_predecessor(
        &self,
        rank: usize,
        mut visit: impl FnMut(usize, u64),
    ) -> Result<(), Error> {
        let size = self.space.size();
        expand(
            &Reversed(self.space),
            &self.space.unrank(rank),
            None,
            #[inline(always)]
            |action, predecessor, cost| {
                let cost = check_cost(cost)?.key();
                let is_charged = self.charge.is_none_or(|charge| charge(&action));
                let predecessor = check_rank(self.space.rank(&predecessor), size)?;
                visit(predecessor, if is_charged { cost } else { 0 });
                Ok(())
            },
        )
    }

    /// Returns whether a move leads from `rank` to a rank that passes `test`.
    #[inline(always)]
    pub(super) fn any_successor(
        &self,
        rank: usize,
        test: impl Fn(usize) -> bool,
    ) -> Result<bool, Error> {
        let size = self.space.size();
        let mut is_found = false;
        expand(
            self.space,
            &self.space.unrank(rank),
            None,
            #[inline(always)]
            |_, successor, _| {
                // The successor function cannot be cut short, but the ranking and the reading can.
                if !is_found {
                    is_found = test(check_rank(self.space.rank(&successor), size)?);
                }
                Ok(())
            },
        )?;
        Ok(is_found)
    }

    /// Returns whether the moves are promised to cost the same, as charged.
    pub(super) fn have_equal_costs(&self) -> bool {
        self.space.has_equal_costs() && self.charge.is_none()
    }
}
