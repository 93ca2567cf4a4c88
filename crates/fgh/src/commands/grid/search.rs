//! One search on a grid, which may have been prepared.

use std::time::Instant;

use anyhow::{Result, bail, ensure};
use grids::{Error, Finder, Grid, LazyRegions, Map, Outcome, Point, Prepared};
use search_core::{Limits, Observer, Stats, StopReason, Stopped};

use super::answer::Answer;

/// What came of `--prepare`.
pub(super) enum Preparation<'g> {
    Skipped(&'g Grid),
    /// Skipped, but the queries share the regions once one of them needs those.
    Deferred(LazyRegions<'g>),
    Done(Box<Prepared<'g>>),
    /// Every query is then answered as stopped for this reason.
    Stopped(StopReason),
}

impl Preparation<'_> {
    /// Readies it for queries whose goals may be out of reach, as some of a batch's may.
    pub(super) fn with_lazy_regions(self) -> Self {
        match self {
            Self::Skipped(grid) => Self::Deferred(LazyRegions::new(grid)),
            other => other,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Done(prepared) => prepared.bytes(),
            Self::Skipped(_) | Self::Deferred(_) | Self::Stopped(_) => 0,
        }
    }

    fn map(&self) -> Result<Map<'_>, StopReason> {
        match self {
            Self::Skipped(grid) => Ok(Map::from(*grid)),
            Self::Deferred(regions) => Ok(Map::from(regions)),
            Self::Done(prepared) => Ok(Map::from(prepared.as_ref())),
            Self::Stopped(reason) => Err(*reason),
        }
    }
}

/// An open start and its goals.
pub(super) struct Endpoints<'a> {
    start: Point,
    goals: &'a [Point],
    /// Whether to get as close as can be. Only then may a goal be blocked.
    nearest: bool,
}

impl<'a> Endpoints<'a> {
    /// The library checks the points too, but its error does not say which role a point has.
    pub(super) fn new(
        grid: &Grid,
        start: Point,
        goals: &'a [Point],
        nearest: bool,
    ) -> Result<Self> {
        ensure_on_map(grid, start, "start")?;
        ensure_open(grid, start, "start", "")?;
        for &goal in goals {
            ensure_on_map(grid, goal, "goal")?;
            if !nearest {
                ensure_open(grid, goal, "goal", "--nearest gets as close as it can; ")?;
            }
        }
        Ok(Self { start, goals, nearest })
    }

    pub(super) fn search(
        &self,
        finder: &mut Finder,
        preparation: &Preparation<'_>,
        limits: &Limits,
        observer: &mut impl Observer<Point, f64>,
    ) -> Result<Answer> {
        let began = Instant::now();
        let map = match preparation.map() {
            Ok(map) => map,
            Err(reason) => {
                let outcome = Outcome::Stopped(Stopped::new(reason, 0.0, Stats::default()));
                return Ok(Answer::new(outcome, began.elapsed()));
            }
        };
        let search = if self.nearest {
            finder.search_towards(map, self.start, self.goals)
        } else {
            finder.search(map, self.start, self.goals)
        };
        let mut search = match search {
            Err(error @ Error::LeavesWater { .. }) => {
                bail!("{error}; to treat water as land, give --terrain 'W=1'")
            }
            other => other?,
        };
        let outcome = search.run_with(&mut limits.start(), observer)?;
        let answer = Answer::new(outcome, began.elapsed());
        Ok(if search.falls_short() { answer.falling_short() } else { answer })
    }
}

fn ensure_on_map(grid: &Grid, point: Point, role: &str) -> Result<()> {
    let width = grid.width();
    let height = grid.height();
    let is_on_map = point.x < width && point.y < height;
    ensure!(is_on_map, "the {role} {}", Error::OffMap { point, width, height });
    Ok(())
}

fn ensure_open(grid: &Grid, point: Point, role: &str, advice: &str) -> Result<()> {
    ensure!(
        grid.is_open(point) || grid.is_water(point),
        "the {role} {}; {advice}if such cells are open, say so with --terrain, as in '1=1,0=wall'",
        Error::Blocked { point }
    );
    Ok(())
}
