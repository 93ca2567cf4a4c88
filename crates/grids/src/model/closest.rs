//! The cells of a region that are closest, in a straight line, to points that may lie outside it.
//!
//! In one row, the closest cell to a goal is in the run at its column, or ends a run on either side.
//! So each row needs one binary search for each goal, and only for the goals that are fewer rows
//! away than the best distance so far.

use std::cmp::Ordering;

use search_core::StopReason;

use super::allocation::try_push;
use super::cell::Point;
use super::regions::Regions;

/// Returns the cells that `start` can reach which tie for the least distance to any goal.
///
/// A cell may be listed more than once. `check` is called for each row that is examined, and may stop the work.
pub(crate) fn closest_cells(
    regions: &Regions,
    start: Point,
    goals: &[Point],
    check: impl Fn() -> Result<(), StopReason>,
) -> Result<Vec<Point>, StopReason> {
    let Some(region) = regions.of(start) else { return Ok(Vec::new()) };
    let mut goals = goals.to_vec();
    goals.sort_unstable_by_key(|goal| goal.y);
    let Some(first_goal) = goals.first() else { return Ok(Vec::new()) };

    let mut closest = Closest { squared_distance: u32::MAX, cells: Vec::new() };
    let mut row_spans = Vec::new();
    for y in rows_outwards(first_goal.y, regions.height()) {
        let is_far = |goal: &Point| goal.y.abs_diff(y).pow(2) > closest.squared_distance;
        let from_near_on = &goals[goals.partition_point(|goal| goal.y < y && is_far(goal))..];
        let near = &from_near_on[..from_near_on.partition_point(|goal| !is_far(goal))];
        if near.is_empty() {
            continue;
        }
        check()?;
        row_spans.clear();
        row_spans.extend(regions.spans(y, region));
        for &goal in near {
            let next = row_spans.partition_point(|span| span.end <= goal.x);
            for span in row_spans.iter().skip(next.saturating_sub(1)).take(2) {
                closest.offer(Point { x: goal.x.clamp(span.start, span.end - 1), y }, goal)?;
            }
        }
    }
    Ok(closest.cells)
}

/// Returns all rows, those near `middle` first. A close cell found early rules out most others.
fn rows_outwards(middle: u32, height: u32) -> impl Iterator<Item = u32> {
    // Above the top, y wraps around and is dropped like one below the bottom.
    let pairs = (0..height).flat_map(move |dy| [middle + dy, middle.wrapping_sub(dy + 1)]);
    pairs.filter(move |&y| y < height)
}

/// The cells that tie for the least distance so far.
struct Closest {
    squared_distance: u32,
    cells: Vec<Point>,
}

impl Closest {
    fn offer(&mut self, cell: Point, goal: Point) -> Result<(), StopReason> {
        let squared_distance = cell.x.abs_diff(goal.x).pow(2) + cell.y.abs_diff(goal.y).pow(2);
        match squared_distance.cmp(&self.squared_distance) {
            Ordering::Greater => return Ok(()),
            Ordering::Equal => {}
            Ordering::Less => self.cells.clear(),
        }
        self.squared_distance = squared_distance;
        try_push(&mut self.cells, cell)
    }
}
