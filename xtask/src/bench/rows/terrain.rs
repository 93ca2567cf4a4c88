//! Paths over cells with costs, against our own plain A* and against `pathfinding`'s.

use anyhow::{Result, ensure};
use fastrand::Rng;
use grids::{Algorithm, AsMap, Finder, Grid, Moves, Point, Prepared};
use search_core::Limits;

use crate::baselines::raster::Raster;
use crate::harness::measure::{measure, measure_in_turns};
use crate::table::{Bench, Group, Target};

pub(crate) const GROUPS: &[Group] =
    &[Group { name: "grids/terrain", run: terrain }, Group { name: "grids/raster", run: raster }];

const SIDE: u32 = 512;
const PATCH_SIDE: u32 = 16;
const QUERIES: usize = 200;

/// An open map of square patches, each with a random cost from 1 to 9.
fn patched_map(rng: &mut Rng) -> Result<Grid> {
    let mut grid = Grid::new(SIDE, SIDE)?;
    let patches = SIDE / PATCH_SIDE;
    let costs = Vec::from_iter((0..patches * patches).map(|_| rng.u16(1..=9)));
    for y in 0..SIDE {
        for x in 0..SIDE {
            let patch = y / PATCH_SIDE * patches + x / PATCH_SIDE;
            grid.set_cost(Point::new(x, y), costs[patch as usize])?;
        }
    }
    Ok(grid)
}

fn terrain(bench: &Bench) -> Result<()> {
    let mut rng = Rng::with_seed(1);
    let patched = patched_map(&mut rng)?;
    let mut any_point = || Point::new(rng.u32(..SIDE), rng.u32(..SIDE));
    let queries = Vec::from_iter((0..QUERIES).map(|_| (any_point(), any_point())));
    let lengths = |map: &dyn AsMap, algorithm| -> Option<Vec<f64>> {
        let mut finder = Finder::new().algorithm(algorithm);
        queries.iter().map(|&(start, goal)| finder.find(map, start, goal).ok()?.cost()).collect()
    };

    for (moves, rule) in [(Moves::Eight, ""), (Moves::Four, ", 4-way")] {
        let grid = std::sync::Arc::new(patched.clone().with_moves(moves));
        let (prepared, mut preparing) =
            measure(|| Prepared::build_shared(grid.clone(), &Limits::new()));
        let prepared = prepared?;
        // Its table is mapped, which the count of the heap does not see.
        preparing.bytes += prepared.bytes();
        bench.row(
            &format!("Preparing costs in patches{rule}"),
            preparing,
            &[Target::Megabytes(20.0)],
        )?;

        let [(expected, plain), (by_default, default), (by_landmarks, guided)] =
            measure_in_turns([
                &mut || lengths(&grid, Algorithm::AStar),
                &mut || lengths(&grid, Algorithm::Auto),
                &mut || lengths(&prepared, Algorithm::Auto),
            ]);
        ensure!(expected.is_some(), "no path was found");
        ensure!(by_default == expected && by_landmarks == expected, "a length differs from A*'s");
        let target = Target::Faster { times: 8.0, baseline_seconds: plain.seconds };
        bench.row(&format!("200 queries on them, A*{rule}"), plain, &[])?;
        bench.row(&format!("200 queries on them, default{rule}"), default, &[])?;
        bench.row(&format!("200 queries on them, prepared{rule}"), guided, &[target])?;
    }
    Ok(())
}

/// From corner to corner, where the search covers nearly every cell.
fn raster(bench: &Bench) -> Result<()> {
    const SIDE: u16 = 1500;
    const MAX_BYTES_PER_CELL: f64 = 24.0;

    let raster = Raster::generate(SIDE);
    let side = u32::from(SIDE);
    let start = Point::new(0, 0);
    let goal = Point::new(side - 1, side - 1);
    let (grid, building) = measure(|| Grid::from_costs(side, side, |point| raster.cost(point)));
    let grid = grid?;
    for (moves, rule) in [(Moves::Four, "4-way"), (Moves::Eight, "8-way")] {
        let grid = grid.clone().with_moves(moves);
        let baseline = if moves == Moves::Four { Raster::solve::<4> } else { Raster::solve::<8> };
        let [(expected, theirs), (found, mut ours)] =
            measure_in_turns([&mut || baseline(&raster, start, goal), &mut || {
                Finder::new().find(&grid, start, goal).ok()?.cost()
            }]);
        let agree = |(found, expected): (f64, f64)| (found - expected).abs() < 1e-11 * expected;
        ensure!(found.zip(expected).is_some_and(agree), "the cost differs from pathfinding's");
        ours.bytes += building.bytes;
        let targets = [
            Target::Faster { times: 4.0, baseline_seconds: theirs.seconds },
            Target::Megabytes(MAX_BYTES_PER_CELL * f64::from(side * side) / 1e6),
        ];
        bench.row(&format!("A float raster of 1,500 by 1,500, {rule}"), ours, &targets)?;
    }
    Ok(())
}
