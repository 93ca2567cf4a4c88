//! A grid, with whatever has been worked out about it beforehand.

use std::rc::Rc;
use std::sync::Arc;

use search_core::{Budget, StopReason};

use super::lazy_regions::LazyRegions;
use super::prepared::Prepared;
use crate::model::grid::Grid;
use crate::model::point::Point;
use crate::model::regions::{Labels, Regions};

/// What a [`Finder`](crate::Finder) searches: a reference to a [`Grid`], its [`Regions`] or
/// [`LazyRegions`], or it [`Prepared`].
#[derive(Clone, Copy, Debug)]
pub struct Map<'a> {
    pub(super) grid: &'a Grid,
    labels: Option<&'a Labels>,
    lazy: Option<&'a LazyRegions<'a>>,
    pub(super) prepared: Option<&'a Prepared<'a>>,
}

/// What [`Map::closest_in_reach`] keeps when a limit stops it.
#[derive(Default)]
pub(super) struct Choosing {
    /// The regions of a map that does not know its own.
    own_labels: Option<Box<Labels>>,
    has_begun: bool,
}

impl<'a> Map<'a> {
    /// Returns the map for a query from `start`. Regions and tables are for the land alone.
    #[inline]
    pub(super) fn starting_at(self, start: Point) -> Self {
        self.grid.water_at(start).map_or(self, Self::from)
    }

    /// Returns the regions that a search may still have to ask for.
    pub(super) fn pending(&self) -> Option<&'a LazyRegions<'a>> {
        self.lazy.filter(|lazy| lazy.is_pending())
    }

    /// Has lazy regions found, unless they are known or do not fit.
    pub(super) fn find_regions(&self, budget: &Budget) {
        if let Some(lazy) = self.lazy {
            lazy.find(budget);
        }
    }

    /// Returns the cells that `start` can reach which are closest to any of `goals`, in a straight
    /// line. If the map does not know its regions, they are found for the purpose.
    pub(super) fn closest_in_reach(
        &self,
        start: Point,
        goals: &[Point],
        choosing: &mut Choosing,
        budget: &Budget,
    ) -> Result<Vec<Point>, StopReason> {
        self.find_regions(budget);
        let labels = match (self.labels(), &mut choosing.own_labels) {
            (Some(labels), _) => labels,
            (None, Some(labels)) => &*labels,
            (None, none) => {
                if !budget.fits(Labels::most_bytes(self.grid)) {
                    return Err(StopReason::Memory);
                }
                &*none.insert(Box::new(Labels::new(self.grid)?))
            }
        };
        // After a stop this begins again. If every slice of time could stop it, it might never end.
        let minds_time = !std::mem::replace(&mut choosing.has_begun, true);
        labels.closest_in_reach(start, goals, || match budget.check() {
            Err(StopReason::Time) if !minds_time => Ok(()),
            verdict => verdict,
        })
    }

    /// Returns the regions, if they are known.
    fn labels(&self) -> Option<&'a Labels> {
        self.labels.or_else(|| self.lazy?.known())
    }

    /// Returns whether two open points are connected, for all that is known without a search.
    pub(super) fn may_connect(&self, start: Point, goal: Point) -> bool {
        self.labels().is_none_or(|labels| labels.of(start) == labels.of(goal))
    }
}

impl<'a> From<&'a Grid> for Map<'a> {
    fn from(grid: &'a Grid) -> Self {
        Self { grid, labels: None, lazy: None, prepared: None }
    }
}

impl<'a> From<&'a Regions<'_>> for Map<'a> {
    fn from(regions: &'a Regions<'_>) -> Self {
        Self { labels: Some(&regions.labels), ..Self::from(&*regions.grid) }
    }
}

impl<'a> From<&'a LazyRegions<'_>> for Map<'a> {
    fn from(lazy: &'a LazyRegions<'_>) -> Self {
        Self { lazy: Some(lazy), ..Self::from(&*lazy.grid) }
    }
}

impl<'a> From<&'a Prepared<'_>> for Map<'a> {
    fn from(prepared: &'a Prepared<'_>) -> Self {
        Self { prepared: Some(prepared), ..prepared.regions().into() }
    }
}

/// What an [`OwnedSearch`](crate::OwnedSearch) can hold as its map: a [`Grid`], [`Regions`],
/// [`LazyRegions`] or [`Prepared`], by value or behind `&`, `Box`, `Rc` or `Arc`.
///
/// It is sealed, since a search relies on getting the same map for every run.
pub trait AsMap: sealed::Sealed {
    /// Lends it as a map.
    fn as_map(&self) -> Map<'_>;
}

mod sealed {
    /// Unnameable outside the crate.
    #[allow(unreachable_pub)]
    pub trait Sealed {}
}

macro_rules! impl_for_maps {
    ($($map:ty),*) => {$(
        impl sealed::Sealed for $map {}

        impl AsMap for $map {
            fn as_map(&self) -> Map<'_> {
                self.into()
            }
        }
    )*};
}
impl_for_maps!(Grid, Regions<'_>, LazyRegions<'_>, Prepared<'_>);

macro_rules! impl_for_pointers {
    ($($pointer:ty),*) => {$(
        impl<M: AsMap> sealed::Sealed for $pointer {}

        impl<M: AsMap> AsMap for $pointer {
            fn as_map(&self) -> Map<'_> {
                M::as_map(self)
            }
        }
    )*};
}
impl_for_pointers!(&M, Box<M>, Rc<M>, Arc<M>);
