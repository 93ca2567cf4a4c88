//! Batches, threads and move pruning on a puzzle of a user's own: nine tiles on a torus, whose rows
//! shift at a cost of 1 and whose columns at a cost of 2.

use search_core::{
    Anchored, Heuristic, Limits, MovePruning, Outcome, Prefetch, Problem, Searcher, Space,
    StopReason, Successors, prefetch,
};

/// The cell of each tile.
type Places = [u8; 9];

const HOME: Places = [0, 1, 2, 3, 4, 5, 6, 7, 8];

struct Torus;

/// Moves 0 to 5 shift a row one way or the other, and 6 to 11 a column.
fn shifted(cell: u8, shift: usize) -> u8 {
    let (line, by) = (shift as u8 / 2 % 3, 1 + shift as u8 % 2);
    match (cell % 3, cell / 3) {
        (x, y) if shift < 6 && y == line => 3 * y + (x + by) % 3,
        (x, y) if shift >= 6 && x == line => 3 * ((y + by) % 3) + x,
        _ => cell,
    }
}

impl Space for Torus {
    type State = Places;
    type Action = usize;
    type Cost = u32;

    fn successors(&self, places: &Places, next: &mut impl Successors<Self>) {
        (0..12).for_each(|shift| {
            next.push(shift, places.map(|cell| shifted(cell, shift)), 1 + shift as u32 / 6)
        });
    }
}

impl Anchored for Torus {
    fn anchors(&self) -> usize {
        1
    }

    fn anchor(&self, _: &Places) -> usize {
        0
    }

    fn representative(&self, _: usize) -> Places {
        HOME
    }

    fn letters(&self) -> usize {
        12
    }

    fn letter(&self, shift: &usize) -> usize {
        *shift
    }
}

/// The cost of bringing the first three tiles home, by their cells.
struct Pattern(Vec<u32>);

fn index(places: &[u8]) -> usize {
    places[..3].iter().fold(0, |index, &cell| 9 * index + usize::from(cell))
}

impl Pattern {
    fn new() -> Self {
        let moves = |cells: &[u8; 3]| {
            Vec::from_iter(
                (0..12).map(|shift| ((), cells.map(|c| shifted(c, shift)), 1 + shift as u32 / 6)),
            )
        };
        let unrank = |rank: usize| [rank / 81, rank / 9 % 9, rank % 9].map(|cell| cell as u8);
        let space =
            search_core::from_fn(moves).undirected().with_ranks(729, |cells| index(cells), unrank);
        Self(
            search_core::DistanceTable::build(space, [[0, 1, 2]], &Limits::new())
                .unwrap()
                .as_slice()
                .to_vec(),
        )
    }
}

impl Heuristic<Places, usize> for Pattern {
    type Cost = u32;
    type Memo = ();

    fn evaluate(&self, places: &Places) -> (u32, ()) {
        (self.0[index(places)], ())
    }
}

impl Prefetch<Places, usize> for Pattern {
    type Probe = usize;

    fn probe(&self, (): &(), _: &usize, child: &Places) -> usize {
        prefetch(&self.0[index(child)]);
        index(child)
    }

    fn resolve(&self, (): &(), index: &usize, _: u32) -> (u32, ()) {
        (self.0[*index], ())
    }
}

fn scrambled(seed: u64) -> Places {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..7)
        .map(|_| rng.usize(..12))
        .fold(HOME, |places, shift| places.map(|cell| shifted(cell, shift)))
}

#[test]
fn every_kernel_and_rule_gives_the_same_shortest_solution() {
    let (pattern, pruning) =
        (Pattern::new(), MovePruning::learn(&Torus, 4, &Limits::new()).unwrap());
    assert_eq!(MovePruning::from_table(&Torus, pruning.table().to_vec()).as_ref(), Some(&pruning));
    let (mut plain_nodes, mut pruned_nodes) = (0, 0);
    for seed in 0..8 {
        let problem =
            || Problem::new(&Torus, scrambled(seed)).goal_states([HOME]).with_heuristic(&pattern);
        let plain = problem().idastar().run().unwrap();
        assert_eq!(plain.cost(), problem().astar().run().unwrap().cost());
        let pruned = problem().idastar().pruned(&pruning).run().unwrap();
        assert_eq!(pruned.path(), plain.path());
        assert_eq!(problem().idastar().batched().run().unwrap().path(), plain.path());
        (plain_nodes, pruned_nodes) =
            (plain_nodes + plain.stats().expanded, pruned_nodes + pruned.stats().expanded);
        #[cfg(feature = "rayon")]
        for threads in [2, 5] {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
                assert_eq!(problem().idastar().parallel().run().unwrap().path(), plain.path());
                assert_eq!(
                    problem().idastar().pruned(&pruning).batched().parallel().run().unwrap().path(),
                    plain.path()
                );
            });
        }
    }
    assert!(
        pruned_nodes * 4 < plain_nodes && plain_nodes > 50_000,
        "{pruned_nodes} of {plain_nodes}"
    );
}

#[cfg(feature = "rayon")]
#[test]
fn threads_share_one_node_limit() {
    let endless = Problem::new(Torus, HOME).iterative_deepening().parallel();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    let outcome = pool.install(|| { endless }.run_within(&Limits::new().nodes(200_000)).unwrap());
    assert!(matches!(&outcome, Outcome::Stopped(stop) if stop.reason() == StopReason::Nodes));
    assert!((190_000..=200_000).contains(&outcome.stats().expanded));
}

#[test]
fn a_beam_that_finds_nothing_proves_nothing() {
    let two_swapped = [1, 0, 2, 3, 4, 5, 6, 7, 8];
    let beam =
        |width| Problem::new(Torus, two_swapped).goal_states([HOME]).beam(width).run().unwrap();
    assert!(matches!(beam(3), Outcome::Stopped(stop) if stop.reason() == StopReason::Width));
    assert!(matches!(beam(usize::MAX), Outcome::Exhausted(stats) if stats.expanded == 181_440));
}

#[test]
fn learning_stops_at_a_limit() {
    let learned = MovePruning::learn(&Torus, 99, &Limits::new().memory(1 << 20));
    assert!(matches!(learned, Err(search_core::Error::Stopped(StopReason::Memory))));
}

#[test]
fn a_restarted_beam_answers_as_a_new_one() {
    let pattern = Pattern::new();
    let problem =
        |seed| Problem::new(&Torus, scrambled(seed)).goal_states([HOME]).with_heuristic(&pattern);
    let mut reused = problem(0).beam(300);
    for seed in 1..5 {
        assert!(matches!(reused.run_within(&Limits::new().nodes(2)), Ok(Outcome::Stopped(_))));
        reused.restart(problem(seed));
        let (again, fresh) = (reused.run().unwrap(), problem(seed).beam(300).run().unwrap());
        assert!(fresh.path().is_some());
        assert_eq!((again.path(), again.stats().expanded), (fresh.path(), fresh.stats().expanded));
        reused.restart(problem(0));
    }
}
