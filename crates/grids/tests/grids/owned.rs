//! Searches that hold their maps, run a slice at a time, against plain Dijkstra.

use std::sync::Arc;

use grids::{Algorithm, AsMap, Finder, Grid, LazyRegions, Outcome, OwnedSearch, Point, Prepared};
use search_core::Limits;

use crate::oracle::{ALGORITHMS, models};

/// Moves the search to another address between slices, as a game's list of units might.
fn run_in_slices<M: AsMap>(mut search: OwnedSearch<M>, nodes: u64) -> Outcome {
    loop {
        let mut moved = Box::new(search);
        match moved.run_within(&Limits::new().nodes(nodes)).unwrap() {
            Outcome::Stopped(_) => search = *moved,
            last => {
                assert_eq!(moved.run().unwrap(), last, "an answer is not repeated");
                return last;
            }
        }
    }
}

#[test]
fn slices_come_to_the_same_as_one_run() {
    fn check<M: AsMap + 'static>(
        map: impl Fn() -> M,
        algorithm: Algorithm,
        ends: &[Point],
    ) -> Option<Outcome> {
        let finder = || Finder::new().algorithm(algorithm);
        let whole = finder().search(map(), ends[0], &ends[1..]).ok()?.run().unwrap();
        let mut search = OwnedSearch::new(finder(), map());
        search.begin(ends[0], &ends[1..]).unwrap();
        let sliced = run_in_slices(search, 3);
        assert_eq!(sliced.path(), whole.path());
        assert_eq!(sliced.stats().generated, whole.stats().generated);
        Some(sliced)
    }

    for (mut model, mut rng) in models(240) {
        if rng.u8(..3) == 0 {
            model = model.with_terrain(&mut rng);
        }
        let grid = Arc::new(model.grid());
        let prepared = Arc::new(Prepared::build_shared(grid.clone(), &Limits::new()).unwrap());
        let count = rng.usize(2..=3);
        let ends = model.open_points(&mut rng, count);
        let [start, goals @ ..] = &ends[..] else { continue };
        let distances = model.distances(&[*start]);
        for algorithm in ALGORITHMS {
            let outcomes = [
                check(|| model.grid(), algorithm, &ends),
                check(|| LazyRegions::new(grid.clone()), algorithm, &ends),
                check(|| prepared.clone(), algorithm, &ends),
            ];
            assert!(algorithm != Algorithm::Auto || outcomes.iter().all(Option::is_some));
            for outcome in outcomes.iter().flatten() {
                model.verify(outcome, &distances, goals);
            }
        }
    }
}

#[test]
fn an_edit_or_a_refused_query_drops_the_one_in_progress() {
    let start = Point::new(0, 0);
    let goals = [Point::new(8, 0)];
    let finder = Finder::new().algorithm(Algorithm::AStar);
    let mut search = OwnedSearch::new(finder, Grid::new(9, 2).unwrap());
    assert!(matches!(search.run(), Err(grids::Error::NoQuery)));

    search.begin(start, &goals).unwrap();
    assert!(matches!(search.run_within(&Limits::new().nodes(5)).unwrap(), Outcome::Stopped(_)));
    search.map_mut().set_open(Point::new(2, 0), false).unwrap();
    assert!(matches!(search.run(), Err(grids::Error::NoQuery)));

    search.begin(start, &goals).unwrap();
    assert!(search.run().unwrap().cost().unwrap() > 8.0);
    assert!(search.begin(start, &[Point::new(2, 0)]).is_err());
    assert!(matches!(search.run(), Err(grids::Error::NoQuery)));
}

#[test]
fn searches_can_move_between_threads_and_be_shared() {
    fn is_thread_safe<T: Send + Sync>() {}
    is_thread_safe::<OwnedSearch<Arc<Prepared<'static>>>>();
    is_thread_safe::<grids::Search<&Grid, &mut Finder>>();
}
