//! Batches, threads and move pruning on a puzzle of a user's own: nine tiles on a torus, whose rows
//! shift at a cost of 1 and whose columns at a cost of 2.

use search_core::{
    Anchored, Heuristic, InPlace, Limits, MovePruning, Outcome, Prefetch, Problem, Searcher, Space,
    StopReason, Successors, prefetch,
};

use crate::reruns::in_slices;

/// The cell of each tile.
type Places = [u8; 9];

const HOME: Places = [0, 1, 2, 3, 4, 5, 6, 7, 8];

struct Torus;

/// Moves 0 to 5 shift a row one way or the other, and 6 to 11 a column.
fn shifted(cell: u8, shift: usize) -> u8 {
    let line = shift as u8 / 2 % 3;
    let by = 1 + shift as u8 % 2;
    match (cell % 3, cell / 3) {
        (x, y) if shift < 6 && y == line => 3 * y + (x + by) % 3,
        (x, y) if shift >= 6 && x == line => 3 * ((y + by) % 3) + x,
        _ => cell,
    }
}

fn cost(shift: usize) -> u32 {
    if shift < 6 { 1 } else { 2 }
}

fn opposite(shift: usize) -> usize {
    shift ^ 1
}

impl Space for Torus {
    type State = Places;
    type Action = usize;
    type Cost = u32;

    fn successors(&self, places: &Places, next: &mut impl Successors<Self>) {
        for shift in 0..12 {
            next.push(shift, places.map(|cell| shifted(cell, shift)), cost(shift));
        }
    }
}

impl InPlace for Torus {
    fn actions(&self, _: &Places, mut visit: impl FnMut(usize, u32)) {
        for shift in 0..12 {
            visit(shift, cost(shift));
        }
    }

    fn apply(&self, places: &mut Places, &shift: &usize) {
        *places = places.map(|cell| shifted(cell, shift));
    }

    fn undo(&self, places: &mut Places, &shift: &usize) {
        self.apply(places, &opposite(shift));
    }

    fn cancels(&self, &first: &usize, &second: &usize) -> bool {
        second == opposite(first)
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
            Vec::from_iter((0..12).map(|shift| ((), cells.map(|c| shifted(c, shift)), cost(shift))))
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
    let mut places = HOME;
    for _ in 0..7 {
        Torus.apply(&mut places, &rng.usize(..12));
    }
    places
}

#[test]
fn every_kernel_and_rule_gives_the_same_shortest_solution() {
    let pattern = Pattern::new();
    let pruning = MovePruning::learn(&Torus, 4, &Limits::new()).unwrap();
    assert_eq!(MovePruning::from_table(&Torus, pruning.table().to_vec()).as_ref(), Some(&pruning));
    let mut plain_nodes = 0;
    let mut pruned_nodes = 0;
    for seed in 0..8 {
        let problem =
            || Problem::new(&Torus, scrambled(seed)).goal_states([HOME]).with_heuristic(&pattern);
        let plain = problem().idastar().run().unwrap();
        assert_eq!(plain.cost(), problem().astar().run().unwrap().cost());
        let pruned = problem().idastar().pruned(&pruning).run().unwrap();
        assert_eq!(pruned.path(), plain.path());
        assert_eq!(problem().idastar().batched().run().unwrap().path(), plain.path());
        assert_eq!(problem().idastar().in_place().run().unwrap().path(), plain.path());
        plain_nodes += plain.stats().expanded;
        pruned_nodes += pruned.stats().expanded;
    }
    assert!(plain_nodes > 50_000, "{plain_nodes}");
    assert!(pruned_nodes * 4 < plain_nodes, "{pruned_nodes} of {plain_nodes}");
}

#[test]
fn every_kernel_goes_on_from_where_it_stopped() {
    let pattern = Pattern::new();
    let pruning = MovePruning::learn(&Torus, 3, &Limits::new()).unwrap();
    for (seed, nodes) in (0..8).zip([1, 3, 50, 700].into_iter().cycle()) {
        let problem = Problem::new(&Torus, scrambled(seed)).goal_states([HOME]);
        let ida = || problem.clone().with_heuristic(&pattern).idastar();
        let whole = ida().assume_solvable().run().unwrap();
        let in_place = in_slices(&mut ida().in_place(), nodes);
        assert_eq!(
            (in_place.path(), in_place.stats().expanded),
            (whole.path(), whole.stats().expanded)
        );
        assert_eq!(in_slices(&mut ida(), nodes).path(), whole.path());
        assert_eq!(in_slices(&mut ida().pruned(&pruning), nodes).path(), whole.path());
        assert_eq!(in_slices(&mut ida().batched(), nodes).path(), whole.path());
        #[cfg(feature = "rayon")]
        rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap().install(|| {
            assert_eq!(in_slices(&mut ida().parallel(), 20 * nodes).path(), whole.path());
            assert_eq!(in_slices(&mut ida().batched().parallel(), 20 * nodes).path(), whole.path());
        });
    }
}

/// Runs a parallel search, and returns its moves and whether any pass was shared out.
#[cfg(feature = "rayon")]
fn run_on_threads(mut searcher: impl Searcher<&'static Torus>) -> (Vec<usize>, bool) {
    // An observer sees none of the expansions that are shared out.
    let mut observed = 0;
    let budget = &mut Limits::new().start();
    let outcome = searcher.run_with(budget, &mut |_: &Places| observed += 1).unwrap();
    (outcome.path().unwrap().actions().to_vec(), observed < outcome.stats().expanded)
}

#[cfg(feature = "rayon")]
#[test]
fn threads_give_the_solution_that_one_gives() {
    let pattern = Pattern::new();
    let pruning = MovePruning::learn(&Torus, 4, &Limits::new()).unwrap();
    // With pruning and the full estimate, no pass would be large enough to be shared out.
    let halved = Pattern(pattern.0.iter().map(|h| h / 2).collect());
    let mut ever_split = [false; 3];
    for threads in [2, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        for seed in 0..8 {
            let problem = Problem::new(&Torus, scrambled(seed)).goal_states([HOME]);
            let ida = || problem.clone().with_heuristic(&pattern).idastar();
            let weak_ida = || problem.clone().with_heuristic(&halved).idastar();
            let alone = ida().run().unwrap().found().unwrap();
            let runs = pool.install(|| {
                [
                    run_on_threads(ida().parallel()),
                    run_on_threads(ida().in_place().parallel()),
                    run_on_threads(weak_ida().pruned(&pruning).batched().parallel()),
                ]
            });
            for (kernel, (actions, was_split)) in runs.into_iter().enumerate() {
                assert_eq!(actions, alone.actions(), "kernel {kernel}, seed {seed}");
                ever_split[kernel] |= was_split;
            }
        }
    }
    assert_eq!(ever_split, [true; 3]);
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
    // Costs differ, so some of the 181,440 states come again by a cheaper way.
    assert!(matches!(beam(usize::MAX), Outcome::Exhausted(stats) if stats.expanded >= 181_440));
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
        let again = reused.run().unwrap();
        let fresh = problem(seed).beam(300).run().unwrap();
        assert!(fresh.path().is_some());
        assert_eq!((again.path(), again.stats().expanded), (fresh.path(), fresh.stats().expanded));
        reused.restart(problem(0));
    }
}
