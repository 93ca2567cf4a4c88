//! The result of a search on a grid, in words and in JSON.

use std::time::Duration;

use grids::{Outcome, Path};
use search_core::Solution;
use serde::Serialize;

use crate::json::OutcomeJson;
use crate::report::Effort;

/// The decimals with which a length that is not whole is printed as text. Below a tenth, it is the significant digits.
const DECIMALS: usize = 5;
/// Up to here, a float holds every whole number.
const MAX_WHOLE: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

pub(super) struct Answer {
    pub(super) outcome: Outcome,
    /// The way to the closest cell, where `--nearest` has found that no goal can be reached.
    nearest: Option<Solution<Path, f64>>,
    pub(super) effort: Effort,
}

#[derive(Serialize)]
pub(super) struct PathJson {
    #[serde(flatten)]
    outcome: OutcomeJson<LengthJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<PointsJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    nearest: Option<NearestJson>,
    #[serde(flatten)]
    effort: Effort,
}

#[derive(Serialize)]
struct NearestJson {
    cost: LengthJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<PointsJson>,
}

/// `[x, y]` at the start, each turn and the end.
type PointsJson = Vec<[u32; 2]>;

/// A whole length is written as `4` and not `4.0`, so that a script can read it as an integer.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum LengthJson {
    Whole(u64),
    Fractional(f64),
}

impl From<f64> for LengthJson {
    fn from(length: f64) -> Self {
        let is_whole = length.fract() == 0.0 && length <= MAX_WHOLE;
        if is_whole { Self::Whole(length as u64) } else { Self::Fractional(length) }
    }
}

impl Answer {
    pub(super) fn new(outcome: Outcome, time: Duration) -> Self {
        let effort = Effort::new(&outcome, time);
        Self { outcome, nearest: None, effort }
    }

    /// Marks the query unsolvable, with the found path as the one to the closest cell. A stopped
    /// search stays stopped.
    pub(super) fn falling_short(self) -> Self {
        let Outcome::Found(nearest) = self.outcome else { return self };
        Self { outcome: Outcome::Exhausted(nearest.stats()), nearest: Some(nearest), ..self }
    }

    pub(super) fn falls_short(&self) -> bool {
        self.nearest.is_some()
    }

    /// Returns the path to a goal, or else that to the closest cell.
    pub(super) fn path(&self) -> Option<&Path> {
        self.outcome.path().or(self.nearest.as_ref().map(Solution::path))
    }

    pub(super) fn to_json(&self, costs_only: bool) -> PathJson {
        let points = |path: &Path| {
            if costs_only {
                return None;
            }
            Some(path.points().iter().map(|point| [point.x, point.y]).collect())
        };
        PathJson {
            outcome: OutcomeJson::new(&self.outcome),
            path: self.outcome.path().and_then(points),
            nearest: self.nearest.as_ref().map(|nearest| NearestJson {
                cost: nearest.cost().into(),
                path: points(nearest.path()),
            }),
            effort: self.effort,
        }
    }

    /// Returns the first line in words.
    pub(super) fn headline(&self) -> String {
        match &self.outcome {
            Outcome::Found(solution) => format!("cost {}, optimal", format_length(solution.cost())),
            Outcome::Exhausted(_) => match &self.nearest {
                Some(nearest) => describe_nearest(nearest),
                None => "unsolvable: no path leads there".to_owned(),
            },
            Outcome::Stopped(stop) => {
                // Rounded up, it might no longer be a lower bound.
                let bound = format_length(round_down(stop.lower_bound()));
                format!("stopped: {}; the cost is at least {bound}", stop.reason())
            }
        }
    }
}

fn describe_nearest(nearest: &Solution<Path, f64>) -> String {
    let end = nearest.path().points().last().copied().unwrap_or_default();
    format!("unsolvable: the nearest cell is {end}, at cost {}", format_length(nearest.cost()))
}

fn decimals_of(length: f64) -> usize {
    if length.fract() == 0.0 {
        return 0;
    }
    let leading_zeros = (-length.log10()).ceil() - 1.0;
    DECIMALS + leading_zeros.max(0.0) as usize
}

fn round_down(length: f64) -> f64 {
    let scale = 10f64.powi(decimals_of(length) as i32);
    (length * scale).floor() / scale
}

pub(super) fn format_length(length: f64) -> String {
    format!("{length:.*}", decimals_of(length))
}
