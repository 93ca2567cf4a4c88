//! Searches that get as close as they can, against a look at every reachable cell.

use std::collections::HashMap;

use grids::{
    Algorithm, AsMap, Error, Finder, Grid, LazyRegions, Outcome, OwnedSearch, Point, Prepared,
};
use search_core::{Limits, StopReason};

use crate::oracle::{ALGORITHMS, models};

/// Returns the reached cells that tie for the least straight distance to any goal.
fn closest(reached: &HashMap<Point, f64>, goals: &[Point]) -> Vec<Point> {
    let gap = |cell: &Point| {
        let squared =
            |goal: &Point| cell.x.abs_diff(goal.x).pow(2) + cell.y.abs_diff(goal.y).pow(2);
        goals.iter().map(squared).min()
    };
    let least = reached.keys().map(gap).min().flatten();
    reached.keys().copied().filter(|cell| gap(cell) == least).collect()
}

#[test]
fn every_method_gets_as_close_as_can_be() {
    let mut shortfalls = 0;
    for (mut model, mut rng) in models(450) {
        if rng.bool() {
            model = model.with_terrain(&mut rng);
        }
        let grid = model.grid();
        let prepared = Prepared::build_shared(grid.clone(), &Limits::new()).unwrap();
        let Some(&start) = model.open_points(&mut rng, 1).first() else { continue };
        let distances = model.distances(&[start]);
        for count in [1, 1, 2, 5, 60] {
            let mut goals: Vec<_> = (0..count).map(|_| model.any_point(&mut rng)).collect();
            if count > 2 {
                goals.retain(|goal| !distances.contains_key(goal));
            }
            if goals.is_empty() {
                continue;
            }
            let ends = closest(&distances, &goals);
            let falls_short = !goals.contains(&ends[0]);
            shortfalls += u32::from(falls_short);
            for algorithm in ALGORITHMS {
                let lazy = LazyRegions::new(grid.clone());
                let mut finder = Finder::new().algorithm(algorithm);
                for map in [&grid as &dyn AsMap, &lazy, &prepared] {
                    let mut search = match finder.search_towards(map, start, &goals) {
                        Err(Error::UnequalSteps | Error::UnequalCells) => continue,
                        search => search.unwrap(),
                    };
                    let mut seen = 0;
                    let outcome = loop {
                        let budget = &mut Limits::new().nodes(50).start();
                        match search.run_with(budget, &mut |_: &Point| seen += 1).unwrap() {
                            Outcome::Stopped(stop) => assert_eq!(stop.stats().expanded, seen),
                            last => break last,
                        }
                    };
                    model.verify(&outcome, &distances, &ends);
                    assert_eq!(outcome.stats().expanded, seen);
                    assert_eq!(search.falls_short(), falls_short);
                }
            }
        }
    }
    assert!(shortfalls > 500, "only {shortfalls} queries fell short");
}

#[test]
fn regions_that_do_not_fit_stop_the_search_until_they_do() {
    let stripes = Grid::from_fn(200, 200, |point| point.x % 2 == 0).unwrap();
    let mut search = OwnedSearch::new(Finder::new().algorithm(Algorithm::AStar), stripes);
    search.begin_towards(Point::new(0, 0), &[Point::new(1, 9)]).unwrap();
    let starved = search.run_within(&Limits::new().memory(200_000)).unwrap();
    assert!(matches!(starved, Outcome::Stopped(stop) if stop.reason() == StopReason::Memory));
    assert!(search.falls_short());
    assert_eq!(search.run().unwrap().cost(), Some(9.0));
}

#[test]
fn there_must_be_a_goal_on_the_map_to_get_close_to() {
    let grid = Grid::new(3, 3).unwrap();
    let start = Point::new(0, 0);
    let mut finder = Finder::new();
    let off_the_map = finder.search_towards(&grid, start, &[Point::new(3, 0)]);
    assert!(matches!(off_the_map, Err(Error::OffMap { .. })));
    let outcome = finder.search_towards(&grid, start, &[]).unwrap().run().unwrap();
    assert!(matches!(outcome, Outcome::Exhausted(_)));
}

#[test]
fn slices_of_time_cannot_keep_the_choice_of_a_cell_from_ending() {
    let grid = Grid::from_fn(2, 1, |point| point.x == 0).unwrap();
    let mut finder = Finder::new();
    let mut search = finder.search_towards(&grid, Point::new(0, 0), &[Point::new(1, 0)]).unwrap();
    let no_time = Limits::new().time(std::time::Duration::ZERO);
    assert!(matches!(search.run_within(&no_time).unwrap(), Outcome::Stopped(_)));
    assert_eq!(search.run_within(&no_time).unwrap().cost(), Some(0.0));
}
