//! Cells with costs, prepared or not, against plain Dijkstra.

use fastrand::Rng;
use grids::{Algorithm, AsMap, Error, Finder, Grid, Point, Prepared};
use search_core::{Limits, StopReason};

use crate::oracle::{Model, RULES, models};

#[test]
fn every_method_finds_the_cheapest_goal() {
    let mut finders = [Finder::new(), Finder::new().algorithm(Algorithm::AStar)];
    for (model, mut rng) in models(600) {
        let model = model.with_terrain(&mut rng);
        let grid = model.grid();
        let prepared = Prepared::build_shared(grid.clone(), &Limits::new()).unwrap();
        for start in model.open_points(&mut rng, 2) {
            let distances = model.distances(&[start]);
            for count in [0, 1, 1, 1, 1, 1, 3, 20] {
                let goals = model.open_points(&mut rng, count);
                for finder in &mut finders {
                    for map in [&grid as &dyn AsMap, &prepared] {
                        let outcome = finder.search(map, start, &goals).unwrap().run().unwrap();
                        model.verify(&outcome, &distances, &goals);
                    }
                }
            }
        }
    }
}

/// An inconsistent estimate would still give the right cost, but expand cells again.
#[test]
fn landmarks_expand_no_cell_twice() {
    for (model, mut rng) in models(300) {
        let model = model.with_terrain(&mut rng);
        let grid = model.grid();
        if grid.is_uniform() {
            continue;
        }
        let prepared = Prepared::build_shared(grid.clone(), &Limits::new()).unwrap();
        let points = model.open_points(&mut rng, 3);
        let [start, goals @ ..] = &points[..] else { continue };
        let mut seen = std::collections::HashSet::new();
        let mut observer = |&point: &Point| assert!(seen.insert(point), "{point} comes again");
        let mut finder = Finder::new();
        let mut search = finder.search(&prepared, *start, goals).unwrap();
        let _ = search.run_with(&mut Limits::new().start(), &mut observer).unwrap();
    }
}

#[test]
fn landmarks_spare_most_expansions_even_with_a_dear_patch() {
    for moves in RULES {
        let rng = &mut Rng::with_seed(1);
        let is_dear = |x, y| (60..66).contains(&x) && (60..66).contains(&y);
        let mut cost = |x, y| if is_dear(x, y) { 1000 } else { rng.u16(1..=9) };
        let rows = (0..90).map(|y| (0..90).map(|x| cost(x, y)).collect()).collect();
        let model = Model { rows, moves };
        let grid = model.grid();
        let prepared = Prepared::build_shared(grid.clone(), &Limits::new()).unwrap();
        let points = model.open_points(rng, 30);
        let expansions = |map: &dyn AsMap| -> u64 {
            let query = |ends: &[Point]| Finder::new().find(map, ends[0], ends[1]).unwrap();
            points.windows(2).map(|ends| query(ends).stats().expanded).sum()
        };
        assert!(4 * expansions(&prepared) < expansions(&grid));
    }
}

#[test]
fn preparing_obeys_its_limits() {
    let mut grid = Grid::new(100, 100).unwrap();
    grid.set_cost(Point::new(5, 5), 9).unwrap();
    let bytes = Prepared::build_shared(grid.clone(), &Limits::new()).unwrap().bytes();
    let stop_reason = |limits| match Prepared::build_shared(grid.clone(), &limits) {
        Err(Error::Stopped(reason)) => Some(reason),
        _ => None,
    };
    assert_eq!(stop_reason(Limits::new().memory(bytes)), Some(StopReason::Memory));
    assert_eq!(stop_reason(Limits::new().nodes(99)), Some(StopReason::Nodes));
    assert_eq!(stop_reason(Limits::new().memory(2 * bytes)), None);
}
