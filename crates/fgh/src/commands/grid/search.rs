//! One search on a grid, which may have been prepared.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, bail};
use grids::{AsMap, Error, Finder, Grid, Map, Outcome, Point};
use search_core::{Limits, Observer, Stats, StopReason, Stopped};

use super::answer::Answer;
use super::map_options::{MapOptions, ensure_on_map};

/// What the queries of one command search.
pub(super) enum Preparation {
    /// The bare grid, for a single query that has no use for regions.
    Skipped(Arc<Grid>),
    Done(Box<Map>),
    /// A limit stopped the work before the first query. Every query then reports this stop.
    Stopped(StopReason),
}

/// An open start and its goals.
pub(super) struct Endpoints<'a> {
    start: Point,
    goals: &'a [Point],
    /// Whether to get as close as can be. Only then may a goal be blocked.
    nearest: bool,
}

impl<'a> Endpoints<'a> {
    pub(super) fn new(
        map: &MapOptions,
        grid: &Grid,
        start: Point,
        goals: &'a [Point],
        nearest: bool,
    ) -> Result<Self> {
        map.ensure_open(grid, start, "start", "")?;
        for &goal in goals {
            ensure_on_map(grid, goal, "goal")?;
            if !nearest {
                map.ensure_open(grid, goal, "goal", "--nearest gets as close as it can; ")?;
            }
        }
        Ok(Self { start, goals, nearest })
    }

    pub(super) fn search(
        &self,
        finder: &mut Finder,
        preparation: &Preparation,
        limits: &Limits,
        observer: &mut impl Observer<Point, f64>,
    ) -> Result<Answer> {
        let began = Instant::now();
        let map: &dyn AsMap = match preparation {
            Preparation::Skipped(grid) => grid,
            Preparation::Done(map) => map,
            &Preparation::Stopped(reason) => {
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
