//! Puzzles with orientations and symmetries, whole, against a breadth-first search over plain lists.
//!
//! An unsound symmetry or look-up on the inverse shows as a solution that is too long, or not the first.

use std::collections::{HashMap, VecDeque};
use std::ops::ControlFlow;

use puzzles::permutation::{Definition, Move, PieceSet, Position, Puzzle, Solvability, Solver};
use search_core::{Limits, MovePruning, Problem, Searcher, StopReason};

/// A piece and an orientation for each place. In a move, the piece is the place that it comes from.
type List = Vec<(usize, u8)>;

const BYTES: usize = 64;

struct Plain {
    /// The pieces and the orientations of each set.
    sets: Vec<(usize, u8)>,
    /// The label on each place of the goal. The orientations of labels from `IGNORED` on do not matter.
    goal: Vec<usize>,
    moves: Vec<List>,
}

const IGNORED: usize = 100;

impl Plain {
    fn orientations(&self) -> Vec<u8> {
        self.sets.iter().flat_map(|&(pieces, orientations)| vec![orientations; pieces]).collect()
    }

    fn product(&self, first: &List, second: &List) -> List {
        let twisted = |(&(source, twist), orientations): (&(usize, u8), u8)| {
            (first[source].0, (first[source].1 + twist) % orientations)
        };
        second.iter().zip(self.orientations()).map(twisted).collect()
    }

    fn inverse(&self, step: &List) -> List {
        let mut inverse = step.clone();
        for (place, orientations) in self.orientations().into_iter().enumerate() {
            inverse[step[place].0] = (place, (orientations - step[place].1) % orientations);
        }
        inverse
    }

    fn play(&self, position: &List, step: &List) -> List {
        let shown = |(label, twist)| (label, if label >= IGNORED { 0 } else { twist });
        self.product(position, step).into_iter().map(shown).collect()
    }

    /// Makes a few cycles in each set, with twists if `twists` is set.
    fn random_move(&self, twists: bool, rng: &mut fastrand::Rng) -> List {
        let mut step = Vec::new();
        let length = rng.usize(2..=4);
        for &(pieces, orientations) in &self.sets {
            let mut places = Vec::from_iter(step.len()..step.len() + pieces);
            step.extend(places.iter().map(|&place| (place, 0)));
            rng.shuffle(&mut places);
            for cycle in places.chunks_exact(length).take(rng.usize(1..=2)) {
                for (index, &place) in cycle.iter().enumerate() {
                    step[place] = (
                        cycle[(index + 1) % length],
                        if twists { rng.u8(..orientations) } else { 0 },
                    );
                }
            }
        }
        step
    }

    /// The moves are the images of one or two under a relabelling, which may reverse twists as a mirror
    /// does. Half of the puzzles have inverses.
    fn with_symmetry(rng: &mut fastrand::Rng) -> Self {
        let shapes: [&[_]; 6] = [
            &[(8, 1)],
            &[(5, 3)],
            &[(4, 2), (5, 1)],
            &[(4, 3), (4, 1)],
            &[(4, 4), (3, 1), (1, 2)],
            &[(6, 2)],
        ];
        let mut plain = Self {
            sets: rng.choice(shapes).unwrap().to_vec(),
            goal: Vec::new(),
            moves: Vec::new(),
        };
        let relabelling = plain.random_move(rng.bool(), rng);
        let is_mirror = rng.bool();
        for _ in 0..rng.usize(1..=2) {
            let mut step = plain.random_move(rng.bool(), rng);
            while !plain.moves.contains(&step) && plain.moves.len() < 12 {
                plain.moves.push(step.clone());
                step = plain
                    .product(&plain.product(&plain.inverse(&relabelling), &step), &relabelling);
                for ((_, twist), orientations) in
                    step.iter_mut().zip(plain.orientations()).filter(|_| is_mirror)
                {
                    *twist = (orientations - *twist) % orientations;
                }
            }
        }
        if rng.bool() {
            let inverses: Vec<_> = plain.moves.iter().map(|step| plain.inverse(step)).collect();
            plain.moves.extend(inverses);
        }
        plain.goal = random_goal(relabelling.len(), [0, 0, 2, 5][rng.usize(..4)], rng);
        plain
    }

    /// Some turns of a cube, of which only a few pieces matter.
    fn masked_cube(rng: &mut fastrand::Rng) -> Self {
        let faces =
            ["U R F D L B", "U R F", "U R", "U D R2 L2 F2 B2", "U2 R2 F2", "U R2 F2", "M U"];
        let cube = Definition::built_in("3x3x3")
            .unwrap()
            .with_moves(rng.choice(faces).unwrap().split(' '));
        let cube = cube.unwrap().puzzle().unwrap();
        let list_of = |name: &String| {
            let position = cube.play(&cube.goal(), [name]).unwrap();
            let first_of_set =
                |place: usize| [0, 12, 20][usize::from(place >= 12) + usize::from(place >= 20)];
            let sources = cube.pieces(&position).into_iter().enumerate();
            let sources =
                sources.map(|(place, label)| first_of_set(place) + label.parse::<usize>().unwrap());
            sources.zip(cube.orientations(&position)).collect()
        };
        let mut goal = vec![IGNORED; 26];
        let groups: [&[usize]; 7] = [
            &[0, 1, 2, 3],
            &[8, 9, 10, 11],
            &[12, 13, 14, 15],
            &[12, 13, 14, 15, 16, 17, 18, 19],
            &[0, 8],
            &[12],
            &[0, 2],
        ];
        for label in 0..2 {
            let label = label + if rng.bool() { 0 } else { IGNORED + 1 };
            rng.choice(groups).unwrap().iter().for_each(|&place| goal[place] = label);
        }
        Self {
            sets: vec![(12, 2), (8, 3), (6, 1)],
            goal,
            moves: cube.move_names().iter().map(list_of).collect(),
        }
    }

    fn puzzle(&self) -> Puzzle<BYTES> {
        let mut labels = &self.goal[..];
        let sets = self.sets.iter().map(|&(pieces, orientations)| {
            let own = labels.split_off(..pieces).unwrap();
            PieceSet::new(own, orientations.into())
                .ignoring_orientation(own.iter().filter(|&&label| label >= IGNORED))
        });
        let moves = self.moves.iter().enumerate().map(|(name, step)| {
            let twists = step.iter().map(|&(_, twist)| twist).enumerate();
            Move::new(name, step.iter().map(|&(source, _)| source)).twisting(twists)
        });
        Puzzle::from_sets(sets, moves).unwrap()
    }

    /// Returns the positions in the order of a search from the goal with these moves, and their depths;
    /// or `None` if they are more than `limit`.
    fn reach(&self, moves: &[List], limit: usize) -> Option<(Vec<List>, HashMap<List, usize>)> {
        let goal: List = self.goal.iter().map(|&label| (label, 0)).collect();
        let mut depths = HashMap::from([(goal.clone(), 0)]);
        let mut open = VecDeque::from([goal]);
        let mut order = Vec::new();
        while let Some(position) = open.pop_front() {
            for step in moves {
                let next = self.play(&position, step);
                if !depths.contains_key(&next) {
                    depths.insert(next.clone(), depths[&position] + 1);
                    open.push_back(next);
                }
            }
            order.push(position);
            if depths.len() > limit {
                return None;
            }
        }
        Some((order, depths))
    }

    /// Appends the shortest solutions that begin with `path`, in the order of the moves, up to `limit`.
    fn solutions(
        &self,
        distances: &HashMap<List, usize>,
        from: &List,
        path: &[usize],
        limit: usize,
        all: &mut Vec<Vec<usize>>,
    ) {
        if distances[from] == 0 {
            all.push(path.to_vec());
        }
        for (index, step) in self.moves.iter().enumerate() {
            let next = self.play(from, step);
            if all.len() < limit && distances[&next] + 1 == distances[from] {
                self.solutions(distances, &next, &[path, &[index]].concat(), limit, all);
            }
        }
    }

    /// Returns whether the puzzle was small enough, and had symmetries and tables.
    fn check(&self, rng: &mut fastrand::Rng) -> bool {
        let inverses: Vec<_> = self.moves.iter().map(|step| self.inverse(step)).collect();
        let Some((positions, distances)) = self.reach(&inverses, 45_000) else { return false };
        let puzzle = self.puzzle();
        let mut has_tables = false;
        // The least memory allows only tables that see a part of the puzzle.
        for memory in [40_000, 150_000, 4 << 20] {
            let mut solver = Solver::new(&puzzle).memory(memory);
            solver.prepare(&Limits::new()).unwrap();
            has_tables |= !solver.tables().is_empty();
            for _ in 0..40 {
                let list = rng.choice(&positions).unwrap();
                let mut expected = Vec::new();
                self.solutions(&distances, list, &[], 1, &mut expected);
                let outcome = solver.solve(&position_of(&puzzle, list), &Limits::new()).unwrap();
                assert_eq!(outcome.path().map(|moves| indices(moves)), expected.pop(), "{list:?}");
            }
        }

        let mut solver = Solver::new(&puzzle);
        for _ in 0..10 {
            let mut list = rng.choice(&positions).unwrap().clone();
            list = self.play(&list, &self.random_move(true, rng));
            let outcome = solver.solve(&position_of(&puzzle, &list), &Limits::new()).unwrap();
            assert_eq!(outcome.cost().map(|cost| cost as usize), distances.get(&list).copied());
        }
        let facts = puzzle.facts();
        assert!(facts.positions.is_none_or(|count| count == positions.len().to_string()));
        has_tables && facts.symmetries > 1
    }
}

/// All labels differ, but for so many changes.
fn random_goal(places: usize, changes: usize, rng: &mut fastrand::Rng) -> Vec<usize> {
    let mut goal = Vec::from_iter(0..places);
    for _ in 0..changes {
        let place = rng.usize(..places);
        goal[place] = if rng.bool() { goal[rng.usize(..places)] } else { IGNORED + rng.usize(..3) };
    }
    goal
}

fn position_of(puzzle: &Puzzle<BYTES>, list: &List) -> Position<BYTES> {
    puzzle.twisted_position(list.iter().copied()).unwrap()
}

fn indices(moves: &[String]) -> Vec<usize> {
    moves.iter().map(|name| name.parse().unwrap()).collect()
}

#[test]
fn puzzles_with_symmetries_agree_with_breadth_first_search() {
    let mut rng = fastrand::Rng::with_seed(24);
    let symmetric = (0..150).filter(|_| Plain::with_symmetry(&mut rng).check(&mut rng)).count();
    assert!(symmetric >= 40, "{symmetric}");
}

#[test]
fn masked_cubes_agree_with_breadth_first_search() {
    let mut rng = fastrand::Rng::with_seed(25);
    let symmetric = (0..40).filter(|_| Plain::masked_cube(&mut rng).check(&mut rng)).count();
    assert!(symmetric >= 12, "{symmetric}");
}

#[test]
fn layers_and_lists_of_solutions_agree_with_breadth_first_search() {
    let mut rng = fastrand::Rng::with_seed(26);
    let mut longest_list = 0;
    for _ in 0..60 {
        let plain = Plain::with_symmetry(&mut rng);
        let Some((order, depths)) = plain.reach(&plain.moves, 6000) else { continue };
        let puzzle = plain.puzzle();
        let layers = order.chunk_by(|a, b| depths[a] == depths[b]).map(|layer| layer.len() as u64);
        assert_eq!(
            Vec::from_iter(puzzle.layer_sizes(&Limits::new()).map(Result::unwrap)),
            Vec::from_iter(layers)
        );

        // The list has one of the moves that do the same, where a goal that ignores pieces may hide a difference.
        if plain.goal != Vec::from_iter(0..plain.goal.len()) {
            continue;
        }
        let inverses: Vec<_> = plain.moves.iter().map(|step| plain.inverse(step)).collect();
        let (_, distances) = plain.reach(&inverses, usize::MAX).unwrap();
        let list = rng.choice(&order).unwrap();
        let mut all = Vec::new();
        plain.solutions(&distances, list, &[], usize::MAX, &mut all);
        all.retain(|moves| {
            moves.iter().all(|&index| !plain.moves[..index].contains(&plain.moves[index]))
        });
        // Each solution that is kept rules out all that swaps of commuting neighbours make of it.
        let mut expected = Vec::new();
        while !all.is_empty() {
            let mut same = vec![all.remove(0)];
            expected.push(same[0].clone());
            while let Some(moves) = same.pop() {
                for at in 1..moves.len() {
                    let (a, b) = (&plain.moves[moves[at - 1]], &plain.moves[moves[at]]);
                    let mut swapped = moves.clone();
                    swapped.swap(at - 1, at);
                    if plain.product(a, b) == plain.product(b, a)
                        && let Ok(index) = all.binary_search(&swapped)
                    {
                        same.push(all.remove(index));
                    }
                }
            }
        }
        let mut listed = Vec::new();
        let visit = |moves: &[String]| {
            listed.push(indices(moves));
            ControlFlow::Continue(())
        };
        let outcome = Solver::new(&puzzle)
            .solve_all(&position_of(&puzzle, list), &Limits::new(), visit)
            .unwrap();
        assert_eq!(outcome.cost(), Some(distances[list] as u32));
        assert_eq!(listed, expected);
        longest_list = longest_list.max(listed.len());
    }
    assert!(longest_list >= 5);
}

#[test]
fn move_pruning_of_the_puzzle_itself_keeps_ignored_orientations_apart() {
    // In the goal, "flip" seems to do nothing, since it flips the blank coin.
    let coins = PieceSet::new(["blank", "head"], 2).ignoring_orientation(["blank"]);
    let moves = [Move::cycles("swap", [[0, 1]]), Move::new("flip", [0, 1]).twisting([(0, 1)])];
    let puzzle = Puzzle::<4>::from_sets([coins], moves).unwrap();
    let pruning = MovePruning::learn(&puzzle, 3, &Limits::new()).unwrap();
    let start = puzzle.twisted_position([("blank", 0), ("head", 1)]).unwrap();
    let mut search =
        Problem::new(&puzzle, start).goal_states([puzzle.goal()]).idastar().pruned(&pruning);
    assert_eq!(search.run().unwrap().cost(), Some(3));
}

#[test]
fn the_cube_gets_kociembas_table_and_solves_with_any_of_its_tables() {
    let cube = Definition::built_in("3x3x3").unwrap();
    let puzzle = cube.puzzle().unwrap();
    // The first two lie in the subgroup of that table.
    let scrambles = [
        ("R U R' U' R' F R2 U' R' U' R U R' F'", 11),
        ("R2 L2 U2 D2 F2 B2", 6),
        ("F R' D2 B U L2 F' D R B'", 10),
    ];
    let mut first_solutions = Vec::new();
    for memory in [1 << 20, 16 << 20, 256 << 20] {
        let mut solver = Solver::new(&puzzle).memory(memory);
        solver.prepare(&Limits::new()).unwrap();
        if memory == 256 << 20 {
            let [table] = solver.tables() else { panic!("{:?}", solver.tables()) };
            // Kociemba gives 64,430 classes times 2,187 twists.
            assert_eq!(table.entries(), 140_908_410);
        }
        for (index, (scramble, length)) in scrambles.into_iter().enumerate() {
            let position = cube.position(scramble).unwrap();
            let solution = solver.solve(&position, &Limits::new()).unwrap().found().unwrap();
            assert_eq!(solution.cost(), length);
            assert_eq!(puzzle.play(&position, solution.path()).unwrap(), puzzle.goal());
            first_solutions.push(solution.into_path());
            assert_eq!(first_solutions[index], *first_solutions.last().unwrap());
        }
    }
}

#[test]
fn an_easy_cube_gets_no_large_table_and_a_hard_one_a_true_bound() {
    let cube = Definition::built_in("3x3x3").unwrap();
    let mut solver = Solver::new(&cube.puzzle().unwrap());
    let easy =
        solver.solve(&cube.position("F R' D2 B U L2 F' D").unwrap(), &Limits::new()).unwrap();
    assert_eq!(easy.cost(), Some(8));
    assert!(solver.tables().iter().all(|table| table.bytes() < 1 << 20));

    let superflip = cube.position("U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2").unwrap();
    let search_core::Outcome::Stopped(stop) =
        solver.solve(&superflip, &Limits::new().nodes(20_000)).unwrap()
    else {
        panic!()
    };
    assert_eq!(stop.reason(), StopReason::Nodes);
    assert!((5..=20).contains(&stop.lower_bound()), "{}", stop.lower_bound());
}

#[test]
fn a_twisted_piece_is_found_before_the_many_matches_of_alike_ones() {
    // Forty beads in eight colours mix freely, and two coins flip only together.
    let beads = PieceSet::new((0..40).map(|bead| bead % 8), 1);
    let mut moves = vec![Move::cycles("flip", [[40, 41]]).twisting([(40, 1), (41, 1)])];
    moves.extend((1..40).map(|place| Move::cycles(place, [[0, place]])));
    let puzzle: Puzzle = Puzzle::from_sets([beads, PieceSet::new(["a", "b"], 2)], moves).unwrap();
    let beads = (0..40).map(|bead| ((bead / 5).to_string(), 0));
    let position =
        puzzle.twisted_position(beads.chain([("a".to_owned(), 1), ("b".to_owned(), 0)])).unwrap();
    assert_eq!(puzzle.solvability(&position), Solvability::Unsolvable);
}

#[test]
fn the_largest_puzzles_are_solved() {
    // Rings of which each move turns one by a step, with the most pieces in a set and in all.
    for sizes in [vec![255], vec![255, 255, 255, 255, 3], vec![40, 40]] {
        let mut moves = Vec::new();
        let mut first = 0;
        for (ring, &size) in sizes.iter().enumerate() {
            let turn = Move::cycles(format!("{ring}+"), [Vec::from_iter(first..first + size)])
                .twisting([(first, 1)]);
            moves.extend([turn.inverse(format!("{ring}-")), turn]);
            first += size;
        }
        let puzzle: Puzzle =
            Puzzle::from_sets(sizes.iter().map(|&size| PieceSet::new(0..size, 4)), moves).unwrap();
        let position = puzzle.play(&puzzle.goal(), ["0+"; 7]).unwrap();
        MovePruning::learn(&puzzle, 2, &Limits::new()).unwrap();
        let mut solver = Solver::new(&puzzle).memory(1 << 20);
        solver.prepare(&Limits::new()).unwrap();
        assert_eq!(solver.solve(&position, &Limits::new()).unwrap().path().unwrap(), &["0-"; 7]);
        assert_eq!(
            Vec::from_iter(puzzle.layer_sizes(&Limits::new()).take(2).map(Result::unwrap)),
            [1, 2 * sizes.len() as u64]
        );
    }
}

/// Rings of alike beads, of which no colour has few enough placements for a table.
/// The orientations of one colour do not matter.
pub(crate) fn bead_rings(has_inverses: bool) -> Puzzle<80> {
    let left = Move::cycles("left", [Vec::from_iter(0..20)]).twisting([(0, 1), (5, 2)]);
    let right =
        Move::cycles("right", [Vec::from_iter([0, 20, 21, 22, 4].into_iter().chain(23..38))]);
    let mut moves = vec![left.repeated("left3", 3), left, right];
    if has_inverses {
        moves.extend(Vec::from_iter((0..3).map(|index| moves[index].inverse(index))));
    }
    Puzzle::from_sets(
        [PieceSet::new((0..38).map(|bead| bead * 7 % 11 % 3), 3).ignoring_orientation([1])],
        moves,
    )
    .unwrap()
}

#[test]
fn hashed_positions_near_the_goal_stand_in_where_no_other_table_fits() {
    for (has_inverses, length) in [(true, 9), (false, 11)] {
        let puzzle = bead_rings(has_inverses);
        let folder = tempfile::TempDir::new().unwrap();
        let mut nodes = Vec::new();
        // The last of these loads the table of the one before.
        for memory in [0, 100_000, 2 << 20, 2 << 20] {
            let mut solver = Solver::new(&puzzle).memory(memory).cache(folder.path());
            solver.prepare(&Limits::new()).unwrap();
            assert_eq!(
                (solver.tables().len(), solver.cache_troubles().count()),
                (memory.min(1), 0)
            );
            let mut rng = fastrand::Rng::with_seed(27);
            let mut expanded = 0;
            for _ in 0..5 {
                // Twenty turns of a ring do nothing, so nineteen undo one.
                let undone =
                    (0..length).flat_map(|_| [rng.choice(["left", "left3", "right"]).unwrap(); 19]);
                let position = puzzle.play(&puzzle.goal(), undone).unwrap();
                let problem = Problem::new(&puzzle, position).goal_states([puzzle.goal()]);
                let outcome = solver.solve(&position, &Limits::new()).unwrap();
                assert_eq!(outcome.cost(), problem.bidirectional().run().unwrap().cost());
                assert_eq!(puzzle.play(&position, outcome.path().unwrap()).unwrap(), puzzle.goal());
                expanded += outcome.stats().expanded;
            }
            nodes.push(expanded);
        }
        assert!(nodes[2] * 20 < nodes[0] && nodes[2] == nodes[3], "{nodes:?}");
    }
}
