//! The hold that keeps a grid from changing under what has been worked out about it.

use std::ops::Deref;
use std::sync::Arc;

use super::grid::Grid;

#[derive(Clone, Debug)]
pub(crate) enum GridRef<'g> {
    Borrowed(&'g Grid),
    /// For a holder that is to be kept in a struct, where a borrow could not be.
    Shared(Arc<Grid>),
}

impl Deref for GridRef<'_> {
    type Target = Grid;

    #[inline]
    fn deref(&self) -> &Grid {
        match self {
            Self::Borrowed(grid) => grid,
            Self::Shared(grid) => grid,
        }
    }
}
