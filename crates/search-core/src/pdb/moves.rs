//! The moves of an abstraction as a table sees them: between ranks, at the cost that it is charged.

use std::sync::Arc;

use crate::base::{Cost, Error, check_cost, check_rank};
use crate::space::{FirstError, Ranked, Reversed, Reversible, Successors, expand};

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
        let mut search = AnySuccessor {
            space: self.space,
            size: self.space.size(),
            test,
            is_found: false,
            error: FirstError::default(),
        };
        self.space.successors(&self.space.unrank(rank), &mut search);
        search.error.into_result()?;
        Ok(search.is_found)
    }

    /// Returns whether the moves are promised to cost the same, as charged.
    pub(super) fn have_equal_costs(&self) -> bool {
        self.space.has_equal_costs() && self.charge.is_none()
    }
}

/// Takes successors until the rank of one passes `test`.
struct AnySuccessor<'a, A, Test> {
    space: &'a A,
    size: usize,
    test: Test,
    is_found: bool,
    error: FirstError,
}

impl<A: Ranked, Test: Fn(usize) -> bool> Successors<A> for AnySuccessor<'_, A, Test> {
    #[inline(always)]
    fn push(&mut self, _: A::Action, successor: A::State, _: A::Cost) {
        // The space need not stop, but the ranking and the reading can.
        if !self.is_found {
            match check_rank(self.space.rank(&successor), self.size) {
                Ok(rank) => self.is_found = (self.test)(rank),
                Err(error) => self.error.record(error),
            }
        }
    }

    fn fail(&mut self, error: impl Into<Box<dyn std::error::Error + Send + Sync>>) {
        self.error.record(Error::Space(error.into()));
    }

    fn parent(&self) -> Option<A::State> {
        None
    }

    #[inline(always)]
    fn has_enough(&self) -> bool {
        self.is_found
    }
}
