//! Paths on the Moving AI maps, against `pathfinding`'s A*.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use grids::read::{Reader, scenario};
use grids::{Algorithm, AsMap, Finder, Grid, Map, Moves, Outcome, Point, Prepared};
use search_core::Limits;

use crate::baselines::grid_astar::GridAstar;
use crate::harness::data::Data;
use crate::harness::measure::{Sample, measure, measure_in_turns};
use crate::table::{Bench, Group, Target};

pub(crate) const GROUPS: &[Group] = &[
    Group { name: "grids/eight", run: eight },
    Group { name: "grids/four", run: four },
    Group { name: "grids/large", run: large },
    Group { name: "grids/pillars", run: pillars },
    Group { name: "grids/walled-in", run: walled_in },
];

const MAPS: [&str; 8] = [
    "brc202d",
    "Aftershock",
    "AR0011SR",
    "maze512-4-0",
    "16room_000",
    "random512-20-0",
    "Berlin_0_1024",
    "scene_mp_2p_01",
];

const QUERIES_PER_MAP: usize = 200;
/// The baseline's diagonal is not quite √2, which adds up along a path.
const LENGTH_TOLERANCE: f64 = 1e-3;

/// A map and its queries, with what the baseline made of them.
struct Workload {
    grid: Grid,
    /// Each start and goal.
    queries: Vec<(Point, Point)>,
    baseline_lengths: Vec<f64>,
    baseline_seconds: f64,
}

/// One method on one map.
#[derive(Clone, Copy)]
struct Comparison {
    ours: Sample,
    baseline_seconds: f64,
}

impl Comparison {
    fn speed_up(&self) -> f64 {
        self.baseline_seconds / self.ours.seconds
    }
}

impl Workload {
    fn load(data: &Data, name: &str, moves: Moves) -> Result<Self> {
        let grid =
            Reader::new().read(data.open(&format!("grids/{name}.map"))?)?.grid.with_moves(moves);
        let scenario = scenario(data.open(&format!("grids/{name}.map.scen"))?);
        let all = scenario.collect::<Result<Vec<_>, _>>()?;
        // A scenario runs from short queries to long ones, so they are taken evenly from all of it.
        let mut queries = Vec::new();
        for index in 0..QUERIES_PER_MAP {
            let query = &all[index * all.len() / QUERIES_PER_MAP];
            queries.push((query.start, query.goal));
        }

        let baseline = GridAstar::new(&grid);
        let solve =
            if moves == Moves::Four { GridAstar::solve::<4> } else { GridAstar::solve::<8> };
        // Timed once: a pass takes seconds, and is itself the sum of many searches.
        let began = Instant::now();
        let baseline_lengths =
            queries.iter().map(|&(start, goal)| solve(&baseline, start, goal)).collect();
        let baseline_seconds = began.elapsed().as_secs_f64();
        Ok(Self { grid, queries, baseline_lengths, baseline_seconds })
    }

    fn compare(&self, map: impl AsMap + Copy, algorithm: Algorithm) -> Result<Comparison> {
        let (lengths, ours) = measure(|| {
            let mut finder = Finder::new().algorithm(algorithm);
            let length = |&(start, goal): &_| finder.find(map, start, goal).ok()?.cost();
            Vec::from_iter(self.queries.iter().map(length))
        });
        for (length, expected) in lengths.iter().zip(&self.baseline_lengths) {
            let length = length.context("no path was found")?;
            ensure!(
                (length - expected).abs() < LENGTH_TOLERANCE,
                "a length differs from pathfinding's"
            );
        }
        Ok(Comparison { ours, baseline_seconds: self.baseline_seconds })
    }
}

fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(f64::ln).sum::<f64>() / count).exp()
}

/// Prints one row for all maps. The mean is geometric, so that the largest map does not decide it.
fn summary_row(bench: &Bench, work: &str, maps: &[Comparison], times: f64) -> Result<()> {
    let sample = Sample {
        seconds: geometric_mean(maps.iter().map(|map| map.ours.seconds)),
        spread: maps.iter().filter_map(|map| map.ours.spread).max_by(f64::total_cmp),
        bytes: maps.iter().map(|map| map.ours.bytes).max().unwrap_or(0),
    };
    let baseline_seconds = geometric_mean(maps.iter().map(|map| map.baseline_seconds));
    bench.row(work, sample, &[Target::Faster { times, baseline_seconds }])?;
    let speed_ups: Vec<_> = maps.iter().map(Comparison::speed_up).collect();
    println!("  by map: {speed_ups:.1?}");
    Ok(())
}

fn measure_preparation(grid: &Grid) -> Result<Sample> {
    let grid = std::sync::Arc::new(grid.clone());
    let (prepared, mut sample) = measure(|| Prepared::build_shared(grid.clone(), &Limits::new()));
    // Its tables are mapped, which the count of the heap does not see.
    sample.bytes += prepared?.bytes();
    Ok(sample)
}

fn eight(bench: &Bench) -> Result<()> {
    let mut astar = Vec::new();
    let mut default = Vec::new();
    let mut prepared = Vec::new();
    let mut preparing = Sample::default();
    for name in MAPS {
        let workload = Workload::load(&bench.data, name, Moves::Eight)?;
        let grid = &workload.grid;
        astar.push(workload.compare(grid, Algorithm::AStar)?);
        default.push(workload.compare(grid, Algorithm::Auto)?);
        prepared.push(
            workload
                .compare(&Prepared::build_shared(grid.clone(), &Limits::new())?, Algorithm::Auto)?,
        );
        if grid.width() == 512 && grid.height() == 512 {
            preparing = preparing.worst(measure_preparation(grid)?);
        }
    }

    println!("  maps: {}", MAPS.join(", "));
    summary_row(bench, "200 queries a map, A*", &astar, 4.0)?;
    summary_row(bench, "200 queries a map, default", &default, 70.0)?;
    if let Some(worst) = default.iter().min_by(|a, b| a.speed_up().total_cmp(&b.speed_up())) {
        let target = Target::Faster { times: 5.0, baseline_seconds: worst.baseline_seconds };
        bench.row("the same on its worst map", worst.ours, &[target])?;
    }
    summary_row(bench, "200 queries a map, prepared", &prepared, 400.0)?;
    let targets = [Target::Y(0.1), Target::Megabytes(30.0)];
    bench.row("Preparing the slowest map of 512 by 512", preparing, &targets)
}

fn four(bench: &Bench) -> Result<()> {
    let mut default = Vec::new();
    for name in MAPS {
        let workload = Workload::load(&bench.data, name, Moves::Four)?;
        default.push(workload.compare(&workload.grid, Algorithm::Auto)?);
    }
    summary_row(bench, "200 queries a map, default, 4-way", &default, 25.0)
}

/// Rooms of 32 by 32 with a door in each wall. The doors are staggered, so no path runs straight.
fn is_open_among_rooms(Point { x, y }: Point) -> bool {
    const ROOM: u32 = 32;
    let door = |along: u32, stagger: u32| 1 + along / ROOM * stagger % (ROOM - 1);
    let passes_upright_wall = x % ROOM != 0 || y % ROOM == door(x, 7);
    passes_upright_wall && (y % ROOM != 0 || x % ROOM == door(y, 5))
}

/// The same work at two sizes, which shows whether a short query pays for the size of its map.
fn large(bench: &Bench) -> Result<()> {
    for side in [512, 8192] {
        let (grid, sample) = measure(|| Grid::from_fn(side, side, is_open_among_rooms));
        bench.row(&format!("{side} by {side}: making the grid"), sample, &[])?;
        let grid = grid?;
        let mut finder = Finder::new();
        let start = Point::new(1, 1);
        let queries = [
            ("a query of 100 steps", Point::new(70, 70)),
            ("corner to corner", Point::new(side - 1, side - 1)),
        ];
        for (work, goal) in queries {
            let (cost, sample) = measure(|| finder.find(&grid, start, goal).ok()?.cost());
            ensure!(cost.is_some(), "no path was found");
            bench.row(&format!("{side} by {side}: {work}"), sample, &[])?;
        }
    }
    Ok(())
}

/// An open map with a pillar every 16 cells, and a wall down the middle with a gap at its foot.
fn pillared_map(side: u32) -> Result<Grid> {
    const SPACING: u32 = 16;
    let is_open = |Point { x, y }: Point| {
        let is_pillar = x % SPACING == SPACING / 2 && y % SPACING == SPACING / 2;
        !is_pillar && (x != side / 2 || y == side - 1)
    };
    Ok(Grid::from_fn(side, side, is_open)?)
}

/// Where jumps scan the same cells again and again. The larger map has ten times the cells.
fn pillars(bench: &Bench) -> Result<()> {
    let rules = [
        (Moves::Eight, ""),
        (Moves::Four, ", 4-way"),
        (Moves::EightCuttingCorners, ", cut corners"),
    ];
    for side in [1296, 4096] {
        for (moves, rule) in rules {
            let grid = pillared_map(side)?.with_moves(moves);
            let length = |algorithm| {
                let mut finder = Finder::new().algorithm(algorithm);
                finder.find(&grid, Point::new(0, 0), Point::new(side - 1, 0)).ok()?.cost()
            };
            let [(ours, sample), (expected, astar)] =
                measure_in_turns([&mut || length(Algorithm::Auto), &mut || {
                    length(Algorithm::AStar)
                }]);
            ensure!(ours.is_some() && ours == expected, "the length differs from A*'s");
            // Within 1.5 times its time.
            let target = Target::Faster { times: 0.67, baseline_seconds: astar.seconds };
            bench.row(&format!("Pillars, {side} by {side}{rule}"), sample, &[target])?;
        }
    }
    Ok(())
}

/// A batch of queries for a goal that is walled in, against one such query on the bare grid.
fn walled_in(bench: &Bench) -> Result<()> {
    const SIDE: u32 = 1024;
    let goal = Point::new(SIDE - 1, 0);
    let mut grid = pillared_map(SIDE)?;
    for wall in [Point::new(SIDE - 2, 0), Point::new(SIDE - 1, 1)] {
        grid.set_open(wall, false)?;
    }
    let grid = std::sync::Arc::new(grid);
    let all_fail = |map: &dyn AsMap, queries: u32| {
        let mut finder = Finder::new();
        (0..queries)
            .all(|y| matches!(finder.find(map, Point::new(0, y), goal), Ok(Outcome::Exhausted(_))))
    };
    for queries in [100, 1000] {
        let [(batch_fails, batch), (one_fails, flood)] =
            measure_in_turns([&mut || all_fail(&Map::new(grid.clone()), queries), &mut || {
                all_fail(&grid, 1)
            }]);
        ensure!(batch_fails && one_fails, "a walled-in goal was reached");
        let target = Target::Faster { times: 1.0, baseline_seconds: flood.seconds };
        bench.row(&format!("{queries} queries to a walled-in goal"), batch, &[target])?;
    }
    Ok(())
}
