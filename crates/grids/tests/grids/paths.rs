//! Every method under every rule against plain Dijkstra, on seeded random maps.

use std::collections::HashSet;

use fastrand::Rng;
use grids::{
    Algorithm, AsMap, DistanceField, Error, Finder, Grid, LazyRegions, Moves, Outcome, Point,
    Prepared, Regions,
};
use search_core::internal::BudgetHooks;
use search_core::{Limits, StopReason};

use crate::oracle::{ALGORITHMS, Model, RULES, assert_close, models};

fn finders() -> [Finder; 5] {
    ALGORITHMS.map(|algorithm| Finder::new().algorithm(algorithm))
}

fn suited(finders: &mut [Finder; 5], moves: Moves) -> &mut [Finder] {
    &mut finders[..if moves == Moves::Four { 5 } else { 3 }]
}

#[test]
fn every_method_finds_the_nearest_goal() {
    let mut finders = finders();
    for (model, mut rng) in models(900) {
        let grid = model.grid();
        let prepared = Prepared::build_shared(grid.clone(), &Limits::new()).unwrap();
        for start in model.open_points(&mut rng, 2) {
            let distances = model.distances(&[start]);
            let goals =
                [0, 1, 1, 1, 1, 1, 1, 3, 20].map(|count| model.open_points(&mut rng, count));
            for goals in goals.into_iter().chain([vec![start]]) {
                for finder in suited(&mut finders, model.moves) {
                    let lazy = LazyRegions::new(grid.clone());
                    for map in [&grid as &dyn AsMap, &lazy, &prepared] {
                        model.verify(
                            &finder.search(map, start, &goals).unwrap().run().unwrap(),
                            &distances,
                            &goals,
                        );
                    }
                }
            }
        }
    }
}

/// Pillars in rows and columns, and a wall down the middle that is open only at its foot.
fn is_open_among_pillars(Point { x, y }: Point, side: u32, spacing: u32) -> bool {
    let is_pillar = x % spacing == spacing / 2 && y % spacing == spacing / 2;
    !is_pillar && (x != side / 2 || y == side - 1)
}

/// Here major lines are long enough to be cut, and steps and jumps both get turns.
#[test]
fn paths_among_pillars_are_shortest_however_often_the_search_is_stopped() {
    const SIDE: u32 = 150;
    for seed in 0..18 {
        let rng = &mut Rng::with_seed(seed);
        let spacing = rng.u32(5..40);
        let cost = |x, y| u16::from(is_open_among_pillars(Point { x, y }, SIDE, spacing));
        let rows = (0..SIDE).map(|y| (0..SIDE).map(|x| cost(x, y)).collect()).collect();
        let model = Model { rows, moves: RULES[seed as usize % RULES.len()] };
        let grid = model.grid();
        let prepared = Prepared::build_shared(grid.clone(), &Limits::new()).unwrap();
        let start = model.open_points(rng, 1)[0];
        let distances = model.distances(&[start]);
        for goal in model.open_points(rng, 10) {
            for finder in &mut finders()[..3] {
                for map in [&grid as &dyn AsMap, &prepared] {
                    let whole = finder.find(map, start, goal).unwrap();
                    model.verify(&whole, &distances, &[goal]);
                    let mut search = finder.search(map, start, &[goal]).unwrap();
                    let mut outcome = search.run_within(&Limits::new().nodes(1)).unwrap();
                    while let Outcome::Stopped(stop) = outcome {
                        assert!(stop.lower_bound() <= whole.cost().unwrap());
                        outcome = search.run_within(&Limits::new().nodes(97)).unwrap();
                    }
                    assert_eq!(outcome.path(), whole.path());
                }
            }
        }
    }
}

/// Here lines are longer than one entry of a table can say, and nodes have many successors.
#[test]
fn stored_jumps_cross_wide_open_maps() {
    const SIDE: u32 = 300;
    for seed in 0..12 {
        let rng = &mut Rng::with_seed(seed);
        let walls = [0.0001, 0.001, 0.003, 0.01][seed as usize / 3];
        let rows = (0..SIDE).map(|_| (0..SIDE).map(|_| u16::from(rng.f64() >= walls)).collect());
        let model = Model { rows: rows.collect(), moves: RULES[seed as usize % RULES.len()] };
        let grid = model.grid();
        let prepared = Prepared::build_shared(grid.clone(), &Limits::new()).unwrap();
        let start = model.points().find(|&point| model.cost(point) > 0).unwrap();
        let distances = model.distances(&[start]);
        let mut finder = Finder::new().algorithm(Algorithm::JumpPoints);
        for goal in model.open_points(rng, 200) {
            model.verify(&finder.find(&prepared, start, goal).unwrap(), &distances, &[goal]);
            let back = finder.find(&prepared, goal, start).unwrap();
            assert_close(back.cost().unwrap(), distances[&goal]);
        }
    }
}

#[test]
fn the_default_generates_little_more_than_astar_among_pillars() {
    const SIDE: u32 = 768;
    for moves in RULES {
        for spacing in [6, 16] {
            let is_open = |point| is_open_among_pillars(point, SIDE, spacing);
            let grid = Grid::from_fn(SIDE, SIDE, is_open).unwrap().with_moves(moves);
            let [auto, astar] = [Algorithm::Auto, Algorithm::AStar].map(|algorithm| {
                let mut finder = Finder::new().algorithm(algorithm);
                finder.find(&grid, Point::new(0, 0), Point::new(SIDE - 1, 0)).unwrap().stats()
            });
            assert!(2 * auto.generated < 3 * astar.generated, "{auto:?} against {astar:?}");
        }
    }
}

#[test]
fn threads_that_share_lazy_regions_flood_less_than_once_in_all() {
    const SIDE: u32 = 256;
    let is_open = |point: Point| point.y != SIDE - 2 && is_open_among_pillars(point, SIDE, 8);
    let grid = Grid::from_fn(SIDE, SIDE, is_open).unwrap();
    for algorithm in [Algorithm::Auto, Algorithm::AStar] {
        let expansions = |map: &dyn AsMap| {
            let mut finder = Finder::new().algorithm(algorithm);
            let outcome = finder.find(map, Point::new(0, 0), Point::new(0, SIDE - 1)).unwrap();
            assert!(matches!(outcome, Outcome::Exhausted(_)), "{outcome:?}");
            outcome.stats().expanded
        };
        let lazy = LazyRegions::new(grid.clone());
        let batch = || (0..20).map(|_| expansions(&lazy)).sum::<u64>();
        let in_all = std::thread::scope(|scope| {
            let other = scope.spawn(batch);
            batch() + other.join().unwrap()
        });
        assert!(in_all <= expansions(&grid), "{in_all} expansions");
    }
}

#[test]
fn edits_between_queries_count() {
    let mut finders = finders();
    for (mut model, mut rng) in models(90) {
        let mut grid = model.grid();
        for _ in 0..6 {
            for _ in 0..9 {
                let point = model.any_point(&mut rng);
                let open = rng.bool();
                model.rows[point.y as usize][point.x as usize] = open.into();
                grid.set_open(point, open).unwrap();
            }
            assert_eq!(grid, model.grid());
            let [start, goal] = model.open_points(&mut rng, 2)[..] else { continue };
            let distances = model.distances(&[start]);
            for finder in suited(&mut finders, model.moves) {
                model.verify(&finder.find(&grid, start, goal).unwrap(), &distances, &[goal]);
            }
        }
    }
}

#[test]
fn costs_and_fields_are_exact() {
    for (mut model, mut rng) in models(150) {
        let mut grid = model.grid();
        for point in model.open_points(&mut Rng::with_seed(1), rng.usize(..2) * 200) {
            model.rows[point.y as usize][point.x as usize] =
                rng.choice([1, 2, 9, u16::MAX]).unwrap();
            grid.set_cost(point, model.cost(point)).unwrap();
        }
        let points = model.open_points(&mut rng, 3);
        let field = DistanceField::build(&grid, &points, &Limits::new()).unwrap();
        let distances = model.distances(&points);
        for point in model.points() {
            match (field.distance(point), distances.get(&point)) {
                (Some(ours), Some(&theirs)) => assert_close(ours, theirs),
                (ours, theirs) => assert_eq!(ours.as_ref(), theirs, "at {point}"),
            }
        }
        let [start, goals @ ..] = &points[..] else { continue };
        let outcome = Finder::new().search(&grid, *start, goals).unwrap().run().unwrap();
        model.verify(&outcome, &model.distances(&[*start]), goals);
    }
}

#[test]
fn regions_are_what_can_be_reached() {
    for (model, mut rng) in models(200) {
        let grid = model.grid();
        let regions = Regions::new(&grid).unwrap();
        let Some(&start) = model.open_points(&mut rng, 1).first() else { continue };
        let distances = model.distances(&[start]);
        let region = regions.of(start).unwrap();
        let reached: HashSet<_> = distances.keys().copied().collect();
        for point in model.points() {
            assert_eq!(regions.of(point) == Some(region), reached.contains(&point), "at {point}");
        }
        assert_eq!(regions.size(region), reached.len());

        let goal = model.any_point(&mut rng);
        let squared =
            |point: &Point| point.x.abs_diff(goal.x).pow(2) + point.y.abs_diff(goal.y).pow(2);
        let least = reached.iter().map(squared).min();
        let map = LazyRegions::new(grid.clone());
        let outcome = Finder::new().search_towards(&map, start, &[goal]).unwrap().run().unwrap();
        let end = *outcome.clone().found().unwrap().path().points().last().unwrap();
        assert_eq!(Some(squared(&end)), least);
        model.verify(&outcome, &distances, &[end]);
        if grid.is_open(goal) && end != goal {
            let outcome = Finder::new().find(&map, start, goal).unwrap();
            assert!(matches!(outcome, Outcome::Exhausted(_)), "{outcome:?}");
            assert_eq!(outcome.stats().expanded, 0);
        }
    }
}

#[test]
fn a_stopped_search_resumes_and_is_observed() {
    for (model, mut rng) in models(60) {
        let grid = model.grid();
        let [start, goal] = model.open_points(&mut rng, 2)[..] else { continue };
        for finder in suited(&mut finders(), model.moves) {
            let whole = finder.find(&grid, start, goal).unwrap();
            let mut search = finder.search(&grid, start, &[goal]).unwrap();
            let mut limits = Limits::new().nodes(3);
            if let Some(cost) = whole.cost() {
                limits = limits.cost(cost);
            }
            let mut seen = 0;
            let mut observer = |&point: &Point| seen += u64::from(grid.is_open(point));
            let mut runs = 0;
            let last = loop {
                runs += 1;
                assert!(runs <= whole.stats().expanded + 1, "the search does not get on");
                match search.run_with(&mut limits.start(), &mut observer).unwrap() {
                    Outcome::Stopped(stop) => assert_eq!(stop.reason(), StopReason::Nodes),
                    last => break last,
                }
            };
            assert_eq!(last.cost(), whole.cost());
            assert_eq!(seen, whole.stats().expanded);
            assert!(3 * runs >= seen, "{seen} expansions in {runs} runs pass the node limit");
            assert_eq!(search.run().unwrap().cost(), whole.cost());
        }
    }
}

#[test]
fn steps_rejoin_a_race_that_is_resumed_with_more_memory() {
    let grid = Grid::new(200, 200).unwrap();
    let start = Point::new(5, 5);
    let goals = [Point::new(90, 40)];
    let whole = Finder::new().search(&grid, start, &goals).unwrap().run().unwrap();
    let mut finder = Finder::new();
    let mut search = finder.search(&grid, start, &goals).unwrap();
    let starved = search.run_within(&Limits::new().memory(1)).unwrap();
    assert!(matches!(starved, Outcome::Stopped(stop) if stop.reason() == StopReason::Memory));
    let resumed = search.run().unwrap();
    assert_eq!(resumed.cost(), whole.cost());
    assert_eq!(resumed.stats().expanded, whole.stats().expanded);
}

#[test]
fn a_short_query_on_a_large_map_takes_little_memory() {
    let grid = Grid::from_fn(4096, 4096, |Point { x, y }| x % 50 != 0 || y % 50 != 0).unwrap();
    let limits = Limits::new().memory(2 << 20);
    let mut finder = Finder::new().algorithm(Algorithm::AStar);
    let outcome = finder
        .search(&grid, Point::new(999, 1000), &[Point::new(999, 1009)])
        .unwrap()
        .run_within(&limits);
    assert_eq!(outcome.unwrap().cost(), Some(9.0));
    assert!(matches!(
        Prepared::build_shared(grid.clone(), &limits),
        Err(Error::Stopped(StopReason::Memory))
    ));
}

#[test]
fn tables_and_the_callers_memory_count_towards_the_limit() {
    const SPARE: usize = 1 << 16;
    let grid = Grid::new(100, 100).unwrap();
    let prepared = Prepared::build_shared(grid.clone(), &Limits::new()).unwrap();
    let stop_reason = |limit, held| {
        let mut finder = Finder::new();
        let mut search = finder.search(&prepared, Point::new(0, 0), &[Point::new(9, 5)]).unwrap();
        let mut budget = Limits::new().memory(limit).start();
        match budget.with_held(held, |budget| search.run_with(budget, &mut ())).unwrap() {
            Outcome::Stopped(stop) => Some(stop.reason()),
            _ => None,
        }
    };
    assert_eq!(stop_reason(prepared.bytes() + SPARE, 0), None);
    assert_eq!(stop_reason(prepared.bytes(), 0), Some(StopReason::Memory));
    assert_eq!(stop_reason(prepared.bytes() + SPARE, SPARE), Some(StopReason::Memory));
}

#[test]
fn unsuitable_requests_are_errors() {
    let mut grid = Grid::new(3, 2).unwrap();
    let origin = Point::new(0, 0);
    let [_, _, jumps, bfs, _] = &mut finders();
    assert!(matches!(bfs.find(&grid, origin, origin), Err(Error::UnequalSteps)));
    assert!(matches!(grid.set_cost(origin, -1), Err(Error::BadCost { .. })));
    grid.set_cost(origin, 2).unwrap();
    assert!(matches!(jumps.find(&grid, origin, origin), Err(Error::UnequalCells)));
    assert!(matches!(Grid::new(16_385, 1), Err(Error::BadSize { .. })));
}
