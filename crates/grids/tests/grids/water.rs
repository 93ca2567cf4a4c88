//! Maps of land and water, and queries with several starts, against plain Dijkstra.

use fastrand::Rng;
use grids::read::Reader;
use grids::{
    Algorithm, AsMap, DistanceField, Error, Finder, Grid, LazyRegions, Moves, Point, Prepared,
};
use search_core::Limits;

use crate::oracle::{ALGORITHMS, Model, assert_close, models};

/// Floods some walls of the land. Returns the water alone, and the Moving AI map of both.
fn add_water(land: &Model, rng: &mut Rng) -> (Model, Grid) {
    let mut water = Model { rows: land.rows.clone(), moves: land.moves };
    let mut text =
        format!("type octile\nheight {}\nwidth {}\nmap\n", land.rows.len(), land.rows[0].len());
    for row in &mut water.rows {
        for cost in row {
            let symbol =
                if *cost > 0 { '.' } else { rng.choice(['W', 'W', 'W', 'W', 'T']).unwrap() };
            *cost = u16::from(symbol == 'W');
            text.push(symbol);
        }
        text.push('\n');
    }
    (water, Reader::new().read(text.as_bytes()).unwrap().grid.with_moves(land.moves))
}

#[test]
fn a_path_stays_on_the_land_or_the_water_where_it_starts() {
    let mut long_swims = 0;
    for (land, mut rng) in models(200) {
        let (water, grid) = add_water(&land, &mut rng);
        let prepared = Prepared::build_shared(grid.clone(), &Limits::new()).unwrap();
        let lazy = LazyRegions::new(grid.clone());
        let algorithms: &[Algorithm] =
            if land.moves == Moves::Four { &ALGORITHMS } else { &ALGORITHMS[..3] };
        let wet = water.open_points(&mut rng, 3);
        let dry = land.open_points(&mut rng, 3);
        // From land, the goals on water are out of reach.
        let queries = [(&water, wet.clone()), (&land, [&dry[..], &wet[..]].concat())];
        for (layer, points) in queries {
            let [start, ref goals @ ..] = points[..] else { continue };
            if layer.cost(start) == 0 {
                continue;
            }
            let distances = layer.distances(&[start]);
            for &algorithm in algorithms {
                for map in [&grid as &dyn AsMap, &lazy, &prepared] {
                    let mut finder = Finder::new().algorithm(algorithm);
                    let outcome = finder.search(map, start, goals).unwrap().run().unwrap();
                    layer.verify(&outcome, &distances, goals);
                    long_swims += u32::from(grid.is_water(start) && outcome.cost() > Some(3.0));
                }
            }
            let field = DistanceField::build(&grid, &[start], &Limits::new()).unwrap();
            for point in layer.points() {
                assert_close(
                    field.distance(point).unwrap_or(-1.0),
                    *distances.get(&point).unwrap_or(&-1.0),
                );
            }
        }
        if let ([wet, ..], [dry, ..]) = (&wet[..], &dry[..]) {
            let result = Finder::new().find(&prepared, *wet, *dry);
            assert!(matches!(result, Err(Error::LeavesWater { .. })));
        }
    }
    assert!(long_swims > 50);
}

#[test]
fn an_edit_drains_a_cell() {
    let map = "type octile\nheight 1\nwidth 3\nmap\nWWW\n";
    let mut grid = Reader::new().read(map.as_bytes()).unwrap().grid;
    let cost =
        |grid: &Grid| Finder::new().find(grid, Point::new(0, 0), Point::new(2, 0)).unwrap().cost();
    assert_eq!(cost(&grid), Some(2.0));
    grid.set_cost(Point::new(1, 0), 5).unwrap();
    assert_eq!(cost(&grid), Some(6.0));
    grid.set_open(Point::new(1, 0), true).unwrap();
    assert_eq!(cost(&grid), None);
}

#[test]
fn the_best_start_is_the_nearest_to_a_goal() {
    for (model, mut rng) in models(200) {
        let model = model.with_terrain(&mut rng);
        let starts = model.open_points(&mut rng, 4);
        let goals = model.open_points(&mut rng, 2);
        let shortest = |starts: &[Point]| {
            let distances = model.distances(starts);
            goals.iter().filter_map(|goal| distances.get(goal).copied()).reduce(f64::min)
        };
        let best = model.grid().best_start(&starts, &goals, &Limits::new()).unwrap();
        assert!(best.is_none_or(|best| starts.contains(&best)));
        assert_close(shortest(best.as_slice()).unwrap_or(-1.0), shortest(&starts).unwrap_or(-1.0));
    }
}
