//! Permutation puzzles against a breadth-first search over plain lists, and against published facts.

use std::collections::{HashMap, VecDeque};

use insta::assert_snapshot;
use puzzles::permutation::{Move, Puzzle, Solvability, Solver};
use search_core::pdb::{Abstraction, Encoding};
use search_core::{Limits, MovePruning, Outcome, Problem, Progress, Ranked, Searcher, StopReason};

/// A puzzle as plain lists. After a move, place `i` holds what place `sources[i]` held.
struct Plain {
    goal: Vec<usize>,
    moves: Vec<Vec<usize>>,
}

fn apply(pieces: &[usize], sources: &[usize]) -> Vec<usize> {
    sources.iter().map(|&source| pieces[source]).collect()
}

impl Plain {
    /// Up to four moves, each a few cycles, so that there are often several orbits and few inverses.
    fn random(places: usize, rng: &mut fastrand::Rng) -> Self {
        let kinds = rng.usize(1..=2 * places.max(1));
        let mut goal: Vec<_> = (0..places).map(|place| place % kinds).collect();
        rng.shuffle(&mut goal);
        // Only a few places move, so that the oracle can list every position of a large puzzle too.
        let mut moving: Vec<_> = (0..places).collect();
        rng.shuffle(&mut moving);
        moving.truncate(7);

        let mut moves = Vec::new();
        for _ in 0..rng.usize(0..=4) {
            let mut sources: Vec<_> = (0..places).collect();
            rng.shuffle(&mut moving);
            for cycle in moving.chunks_exact(rng.usize(2..=4)).take(rng.usize(1..=3)) {
                for (index, &place) in cycle.iter().enumerate() {
                    sources[place] = cycle[(index + 1) % cycle.len()];
                }
            }
            moves.push(sources);
        }
        Self { goal, moves }
    }

    fn puzzle<const N: usize>(&self) -> Puzzle<N> {
        let moves =
            self.moves.iter().enumerate().map(|(name, sources)| Move::new(name, sources.clone()));
        Puzzle::new(&self.goal, moves).unwrap()
    }

    /// Returns the fewest moves from each list that can reach `goal`.
    fn distances(&self, goal: Vec<usize>) -> HashMap<Vec<usize>, u32> {
        let mut distances = HashMap::from([(goal.clone(), 0)]);
        let mut open = VecDeque::from([goal]);
        while let Some(after) = open.pop_front() {
            for sources in &self.moves {
                let mut before = after.clone();
                for (place, &source) in sources.iter().enumerate() {
                    before[source] = after[place];
                }
                if !distances.contains_key(&before) {
                    distances.insert(before.clone(), distances[&after] + 1);
                    open.push_back(before);
                }
            }
        }
        distances
    }

    fn check_table<const N: usize>(&self, kept: &[usize], encoding: Encoding) {
        const FORGOTTEN: usize = usize::MAX;
        let forget = |pieces: &[usize]| -> Vec<_> {
            pieces
                .iter()
                .map(|piece| if kept.contains(piece) { *piece } else { FORGOTTEN })
                .collect()
        };
        let puzzle = self.puzzle::<N>();
        let pattern = puzzle.pattern(kept).unwrap();
        let table = pattern.table().encoding(encoding).build(&Limits::new()).unwrap();
        let expected = self.distances(forget(&self.goal));
        let ceiling = if encoding == Encoding::Nibble { 15 } else { u32::MAX };
        let below_ceiling = expected.values().filter(|&&distance| distance < ceiling).count();
        assert_eq!(table.layer_sizes().iter().sum::<u64>(), below_ceiling as u64);

        // Every placement that reaches the goal is that of some position that does.
        for pieces in self.distances(self.goal.clone()).keys() {
            let found = table.distance(&pattern.project(&puzzle.position(pieces).unwrap()));
            assert_eq!(found, Some(expected[&forget(pieces)].min(ceiling)));
        }
    }

    fn check_solver<const N: usize>(&self, rng: &mut fastrand::Rng) {
        let puzzle = self.puzzle::<N>();
        let distances = self.distances(self.goal.clone());
        let mut solver = Solver::new(&puzzle);
        let mut prepared = Solver::new(&puzzle);
        prepared.prepare(&Limits::new()).unwrap();
        for seed in 0..6 {
            let random = puzzle.random_position(seed);
            let mut pieces: Vec<usize> =
                puzzle.pieces(&random).iter().map(|label| label.parse().unwrap()).collect();
            assert!(distances.contains_key(&pieces));
            if seed % 2 == 1 && !pieces.is_empty() {
                pieces.swap(rng.usize(..self.goal.len()), rng.usize(..self.goal.len()));
            }
            let position = puzzle.position(&pieces).unwrap();
            let outcome = solver.solve(&position, &Limits::new()).unwrap();
            assert_eq!(outcome.cost(), distances.get(&pieces).copied());
            assert_eq!(outcome.path(), prepared.solve(&position, &Limits::new()).unwrap().path());
            match outcome {
                Outcome::Found(solution) => {
                    assert!(solution.is_optimal());
                    assert_eq!(puzzle.solvability(&position), Solvability::Solvable);
                    for name in solution.path() {
                        pieces = apply(&pieces, &self.moves[name.parse::<usize>().unwrap()]);
                    }
                    assert_eq!(pieces, self.goal);
                }
                Outcome::Exhausted(stats) => assert_eq!(stats.expanded, 0),
                Outcome::Stopped(stopped) => panic!("{}", stopped.reason()),
            }
        }
    }
}

#[test]
fn random_puzzles_agree_with_breadth_first_search() {
    let mut rng = fastrand::Rng::with_seed(13);
    for case in 0..120 {
        // Up to 16 places are ranked in another way than more.
        let is_large = case % 3 == 0;
        let plain =
            Plain::random(if is_large { rng.usize(17..=64) } else { rng.usize(0..=9) }, &mut rng);
        let kept: Vec<_> = plain.goal.iter().copied().filter(|_| rng.bool()).collect();
        let encoding = [Encoding::Byte, Encoding::Nibble][case % 2];
        if is_large {
            plain.check_table::<64>(&kept, encoding);
            plain.check_solver::<64>(&mut rng);
        } else {
            plain.check_table::<10>(&kept, encoding);
            plain.check_solver::<10>(&mut rng);
        }
    }
}

#[test]
fn patterns_of_many_moves_and_alike_pieces_equal_breadth_first_search() {
    // Every swap of two places: more moves than are ranked at once.
    let mut moves = Vec::new();
    for a in 0..9 {
        for b in 0..a {
            let mut sources: Vec<_> = (0..9).collect();
            sources.swap(a, b);
            moves.push(sources);
        }
    }
    let plain = Plain { goal: vec![0, 1, 0, 2, 1, 3, 0, 4, 4], moves };
    for encoding in [Encoding::Byte, Encoding::Nibble, Encoding::ModThree] {
        plain.check_table::<10>(&[0, 1, 3], encoding);
    }
}

pub(crate) fn pancakes(count: usize) -> Puzzle<10> {
    let flip = |top: usize| Move::new(top, (0..top).rev().chain(top..count));
    Puzzle::new(1..=count, (2..=count).map(flip)).unwrap()
}

#[test]
fn the_pancake_numbers_come_out() {
    for (count, published) in (2..=10).zip([1, 3, 4, 5, 7, 8, 9, 10, 11]) {
        let table = pancakes(count).pattern(1..=count).unwrap().table().encoding(Encoding::Nibble);
        let table = table.build(&Limits::new()).unwrap();
        assert_eq!(table.layer_sizes().len() - 1, published);
        assert_eq!(table.layer_sizes().iter().sum::<u64>(), (1..=count as u64).product::<u64>());
    }
}

fn pocket_cube(goal: impl IntoIterator<Item = impl std::fmt::Display>) -> Puzzle<24> {
    let mut moves = Vec::new();
    for (face, cycles) in [
        ("U", [[0, 1, 3, 2], [8, 16, 20, 4], [9, 17, 21, 5]]),
        ("R", [[4, 5, 7, 6], [9, 1, 22, 13], [11, 3, 20, 15]]),
        ("F", [[8, 9, 11, 10], [2, 4, 13, 19], [3, 6, 12, 17]]),
    ] {
        let turn = Move::cycles(face, cycles);
        moves.extend((1..=3).map(|times| turn.repeated(format!("{face}{times}"), times)));
    }
    Puzzle::new(goal, moves).unwrap()
}

#[test]
fn the_pocket_cube_has_its_published_distances() {
    // One sticker of each of six corners fixes the seventh too.
    let numbered = pocket_cube(0..24);
    let pattern = numbered.pattern([0, 1, 2, 3, 12, 13]).unwrap();
    let table = pattern.table().encoding(Encoding::ModThree).build(&Limits::new()).unwrap();
    assert_eq!(table.layer_sizes().iter().sum::<u64>(), 3_674_160);
    assert_eq!(table.layer_sizes()[11..], [2_644]);

    // The solver sees only colours, and picks other patterns.
    let colour = |sticker: &str| sticker.parse::<usize>().unwrap() / 4;
    let coloured = pocket_cube((0..24).map(|sticker| sticker / 4));
    let mut solver = Solver::new(&coloured).memory(4 << 20);
    for seed in 0..20 {
        let stickers = numbered.random_position(seed);
        let position =
            coloured.position(numbered.pieces(&stickers).into_iter().map(colour)).unwrap();
        let solution = solver.solve(&position, &Limits::new()).unwrap().found().unwrap();
        assert_eq!(Some(solution.cost()), table.distance(&pattern.project(&stickers)));
        assert_eq!(numbered.play(&stickers, solution.path()).unwrap(), numbered.goal());
    }
    assert!(solver.tables().iter().map(|table| table.bytes()).sum::<usize>() <= 4 << 20);

    let mut twisted: Vec<_> = (0..24).map(|sticker| sticker / 4).collect();
    twisted.swap(3, 4);
    twisted.swap(4, 9);
    assert_eq!(coloured.solvability(&coloured.position(twisted).unwrap()), Solvability::Unsolvable);
}

#[test]
fn a_puzzle_and_its_patterns_pass_the_checks_of_the_engine() {
    let plain = Plain {
        goal: vec![0, 0, 1, 2, 2, 3],
        moves: vec![vec![1, 2, 3, 0, 4, 5], vec![0, 1, 2, 4, 5, 3]],
    };
    let puzzle = plain.puzzle::<10>();
    let pattern = puzzle.pattern([0, 3]).unwrap();
    let table = pattern.table().build(&Limits::new()).unwrap();
    let from =
        |start| Problem::new(&puzzle, start).goal_states([puzzle.goal()]).with_heuristic(&table);
    let all = Limits::new();
    assert_eq!(from(puzzle.goal()).check_heuristic(&all).unwrap().findings(), []);
    assert_eq!(from(puzzle.goal()).check_predecessors(&all).unwrap().findings(), []);
    let placements = Problem::with_starts(&pattern, 0..pattern.size());
    assert_eq!(placements.check_predecessors(&all).unwrap().findings(), []);

    let pruning = MovePruning::learn(&puzzle, 6, &all).unwrap();
    for (pieces, distance) in plain.distances(plain.goal.clone()) {
        let mut search = from(puzzle.position(pieces).unwrap()).idastar().pruned(&pruning);
        assert_eq!(search.run().unwrap().cost(), Some(distance));
    }
}

#[test]
fn limits_withhold_the_answer_and_keep_a_true_bound() {
    let puzzle = pancakes(10);
    let position = puzzle.position([2, 4, 6, 8, 10, 1, 3, 5, 7, 9]).unwrap();
    let fewest = Solver::new(&puzzle).solve(&position, &Limits::new()).unwrap().found().unwrap();
    for (limits, reason) in [
        (Limits::new().nodes(50), StopReason::Nodes),
        (Limits::new().cost(fewest.cost() - 1), StopReason::Cost),
        (Limits::new().memory(10), StopReason::Memory),
        (Limits::new().time(std::time::Duration::ZERO), StopReason::Time),
    ] {
        let outcome = Solver::new(&puzzle).solve(&position, &limits).unwrap();
        let Outcome::Stopped(stopped) = outcome else { panic!("{reason}") };
        assert_eq!(stopped.reason(), reason);
        assert!(stopped.lower_bound() <= fewest.cost());
    }

    let mut solver = Solver::new(&puzzle);
    let outcome = solver.solve(&position, &Limits::new().memory(200_000)).unwrap();
    assert_eq!(outcome.path(), Some(fewest.path()));
    assert!(outcome.stats().peak_memory <= 200_000);
}

#[test]
fn given_patterns_are_built_only_for_a_search_that_needs_them() {
    let puzzle = pancakes(10);
    let mut solver = Solver::new(&puzzle).patterns([5..=10]).unwrap();
    let easy = puzzle.play(&puzzle.goal(), [3, 7]).unwrap();
    assert_eq!(solver.solve(&easy, &Limits::new()).unwrap().cost(), Some(2));
    assert!(solver.tables().is_empty());

    let hard = puzzle.position([2, 4, 6, 8, 10, 1, 3, 5, 7, 9]).unwrap();
    assert!(solver.solve(&hard, &Limits::new()).unwrap().found().is_some());
    assert_eq!(solver.tables().len(), 1);
}

#[test]
fn a_call_with_little_memory_does_not_hold_back_later_ones() {
    let puzzle = pancakes(10);
    let position = puzzle.position([2, 4, 6, 8, 10, 1, 3, 5, 7, 9]).unwrap();
    let fresh = Solver::new(&puzzle).patterns([5..=10]).unwrap();
    let mut prepared = fresh.clone();
    prepared.prepare(&Limits::new()).unwrap();
    let [table] = prepared.tables() else { panic!() };
    let needed =
        puzzle.pattern(5..=10).unwrap().table().encoding(table.encoding()).bytes_to_build();

    // At some of these limits the table seems to fit, until its deeper pruning has taken room.
    for spare in (0..600).step_by(20) {
        let mut solver = fresh.clone();
        let tight = Limits::new().memory(needed + spare).nodes(50_000);
        let _ = solver.solve(&position, &tight).unwrap();
        let _ = solver.solve(&position, &Limits::new().nodes(50_000)).unwrap();
        assert_eq!(solver.tables().len(), 1, "{spare}");
    }
}

#[test]
fn tables_that_were_finished_before_a_stop_are_not_built_again() {
    let puzzle = pancakes(10);
    let fresh = Solver::new(&puzzle).patterns([5..=10, 1..=7]).unwrap();
    let in_one_go = Progress::new();
    fresh.clone().prepare(&Limits::new().nodes(1).progress(&in_one_go)).unwrap();

    // There is room for the first table only.
    let in_two = Progress::new();
    let mut solver = fresh.clone();
    solver.prepare(&Limits::new().memory(300_000).progress(&in_two)).unwrap_err();
    assert!(0 < in_two.expanded() && in_two.expanded() < in_one_go.expanded());

    // A search that has no room for it does without.
    let easy = puzzle.play(&puzzle.goal(), [3, 7]).unwrap();
    let outcome = solver.clone().solve(&easy, &Limits::new().memory(70_000)).unwrap();
    assert_eq!(outcome.cost(), Some(2));

    solver.prepare(&Limits::new().progress(&in_two)).unwrap();
    assert_eq!(in_two.expanded(), in_one_go.expanded());
    assert_eq!(solver.tables().len(), 2);
}

#[test]
fn large_classes_get_tables_that_fit() {
    // Hungarian rings of 12 balls, which cross at two. Five alike balls have 26,334 placements.
    let left = Move::cycles("left", [Vec::from_iter(0..12)]);
    let right = Move::cycles("right", [[0, 12, 13, 3, 14, 15, 16, 17, 18, 19, 20, 21]]);
    let moves = [left.inverse("left'"), right.inverse("right'"), left, right];
    let rings = Puzzle::<24>::new("aaaaaabbbbbccccccddddd".chars(), moves).unwrap();
    let position = rings.play(&rings.goal(), ["left", "left", "right", "left'", "right"]).unwrap();
    let fewest = Problem::new(&rings, position).goal_states([rings.goal()]).bfs().run().unwrap();

    for (memory, has_tables) in [(4 << 20, true), (100_000, true), (10_000, false)] {
        let mut solver = Solver::new(&rings).memory(memory);
        solver.prepare(&Limits::new()).unwrap();
        assert_eq!(!solver.tables().is_empty(), has_tables);
        assert!(solver.tables().iter().map(|table| table.bytes()).sum::<usize>() <= memory);
        assert_eq!(solver.solve(&position, &Limits::new()).unwrap().cost(), fewest.cost());
    }
}

#[test]
fn move_pruning_makes_do_with_the_memory() {
    // Each move swaps some of these pairs. Any two make a third, so every string of two is banned.
    for (pairs, limit) in [(6, 500_000), (10, 32 << 20)] {
        let swaps =
            |set: usize| Move::new(set, (0..64).map(|place| place ^ (set >> (place / 2) & 1)));
        let puzzle = Puzzle::<64>::new(0..64, (0..1 << pairs).map(swaps)).unwrap();
        let position = puzzle.play(&puzzle.goal(), [0b101, 0b110]).unwrap();
        let outcome = Solver::new(&puzzle).solve(&position, &Limits::new().memory(limit)).unwrap();
        assert_eq!(outcome.path().unwrap(), &["3"]);
    }
}

/// Two rings that share no place, each with one `x`.
fn separate_rings() -> Puzzle<10> {
    let moves = [Move::cycles("even", [[0, 2, 4, 6]]), Move::cycles("odd", [[1, 3, 5, 7]])];
    Puzzle::new("axxbabab".chars(), moves).unwrap()
}

#[test]
fn a_pattern_lists_each_piece_that_it_keeps() {
    let pattern = separate_rings().pattern(["x", "b"]).unwrap();

    assert_eq!(pattern.pieces(), ["x", "x", "b", "b", "b"]);
}

#[test]
fn the_solver_leaves_out_the_largest_class_of_a_whole_orbit() {
    let flips = (2..=10).map(|top| Move::new(top, (0..top).rev().chain(top..10)));
    let mut solver = Solver::new(&Puzzle::<10>::new("aaaaaaabbc".chars(), flips).unwrap());
    solver.prepare(&Limits::new()).unwrap();
    let [table] = solver.tables() else { panic!("{:?}", solver.tables()) };
    assert_eq!(table.entries(), 10 * 9 * 8 / 2);
}

#[test]
fn a_position_has_a_rank_unless_a_piece_is_in_another_orbit() {
    let puzzle = separate_rings();
    let pattern = puzzle.pattern(["x"]).unwrap();
    let table = pattern.table().build(&Limits::new()).unwrap();
    let turned = puzzle.play(&puzzle.goal(), ["even", "odd", "odd"]).unwrap();
    assert_eq!(table.distance(&pattern.rank_of(&turned).unwrap()), Some(3 + 2));
    assert_eq!(pattern.rank_of(&puzzle.position("xaxbabab".chars()).unwrap()), None);
}

#[test]
fn an_inverse_undoes_its_move() {
    let turn = Move::cycles("turn", [&[0, 1, 2, 3, 4][..], &[5, 6, 7]]);
    let back = turn.inverse("back");
    let moves = [back.repeated("back twice", 2), back.inverse("forth"), back, turn];
    let puzzle = Puzzle::<10>::new("abcdefgh".chars(), moves).unwrap();
    let after =
        |moves: &[&str]| puzzle.pieces(&puzzle.play(&puzzle.goal(), moves).unwrap()).concat();
    assert_eq!(after(&["back"]), "bcdeaghf");
    assert_eq!(after(&["turn", "back twice", "forth"]), "abcdefgh");
}

#[test]
fn errors() {
    let with = |moves: &[Move]| Puzzle::<4>::new("abb".chars(), moves.to_vec());
    let swap = Move::new("swap", [1, 0, 2]);
    let puzzle = with(std::slice::from_ref(&swap)).unwrap();
    let shuffles =
        Puzzle::<30>::new(0..30, [Move::cycles("round", [Vec::from_iter(0..30)])]).unwrap();
    let errors = [
        with(&[Move::new("short", [1, 0])]).unwrap_err(),
        with(&[Move::new("endless", 0..)]).unwrap_err(),
        with(&[Move::new("far", [1, 2, 3])]).unwrap_err(),
        with(&[Move::new("twice", [1, 1, 0])]).unwrap_err(),
        with(&[Move::cycles("crossing", [[0, 1], [1, 2]])]).unwrap_err(),
        with(&[swap.clone(), swap.clone()]).unwrap_err(),
        with(&Vec::from_iter((0..1025).map(|name| swap.repeated(name, usize::MAX)))).unwrap_err(),
        Puzzle::<4>::new(0.., []).unwrap_err(),
        puzzle.position("ab".chars()).unwrap_err(),
        shuffles.position(0..).unwrap_err(),
        puzzle.position("abc".chars()).unwrap_err(),
        puzzle.position("aba".chars()).unwrap_err(),
        puzzle.play(&puzzle.goal(), ["spin"]).unwrap_err(),
        puzzle.pattern(["z"]).unwrap_err(),
        shuffles.pattern(0..30).unwrap_err(),
    ];
    assert_snapshot!(errors.map(|error| error.to_string()).join("\n"));
}
