//! The smaller puzzles against plain arrays and a plain breadth-first search.

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::hash::Hash;

use fastrand::Rng;
use puzzles::shifts::Shift;
use puzzles::{blocks, escape, rotation, shifts};
use search_core::Limits;

/// Returns the first of the shortest lists of moves, each by its position among the successors.
fn first_shortest<T: Clone + Eq + Hash>(
    start: T,
    successors: impl Fn(&T) -> Vec<T>,
    is_goal: impl Fn(&T) -> bool,
) -> Option<Vec<usize>> {
    let mut seen = HashSet::from([start.clone()]);
    let mut queue = VecDeque::from([(start, Vec::new())]);
    while let Some((state, moves)) = queue.pop_front() {
        if is_goal(&state) {
            return Some(moves);
        }
        for (position, child) in successors(&state).into_iter().enumerate() {
            if seen.insert(child.clone()) {
                queue.push_back((child, [&moves[..], &[position]].concat()));
            }
        }
    }
    None
}

type Cells = [u8; 24];

/// The rotation game or the shifts, on a plain array.
struct LinePuzzle {
    symbols: [u8; 3],
    goal_cells: [usize; 8],
    /// The cells of each move, from the end that it pulls towards.
    lines: Vec<Vec<usize>>,
}

fn pulled(cells: &Cells, line: &[usize]) -> Cells {
    let mut next = *cells;
    for (i, &cell) in line.iter().enumerate() {
        next[cell] = cells[line[(i + 1) % line.len()]];
    }
    next
}

impl LinePuzzle {
    fn is_solved(&self, cells: &Cells) -> bool {
        self.goal_cells.iter().all(|&cell| cells[cell] == cells[self.goal_cells[0]])
    }

    /// Returns a solved board after some random moves.
    fn scrambled(&self, seed: u64, moves: u64) -> Cells {
        let mut rng = Rng::with_seed(seed);
        let mut symbols = self.symbols;
        rng.shuffle(&mut symbols);
        let mut others: Vec<_> = (0..24).filter(|cell| !self.goal_cells.contains(cell)).collect();
        rng.shuffle(&mut others);
        let mut cells = [0; 24];
        for (i, &cell) in self.goal_cells.iter().chain(&others).enumerate() {
            cells[cell] = symbols[i / 8];
        }
        for _ in 0..moves {
            cells = pulled(&cells, &self.lines[rng.usize(..self.lines.len())]);
        }
        cells
    }

    fn first_shortest(&self, start: Cells) -> Vec<usize> {
        let successors =
            |cells: &Cells| self.lines.iter().map(|line| pulled(cells, line)).collect();
        first_shortest(start, successors, |cells| self.is_solved(cells)).unwrap()
    }
}

fn rotation_game() -> LinePuzzle {
    let a = vec![0, 2, 6, 11, 15, 20, 22];
    let b = vec![1, 3, 8, 12, 17, 21, 23];
    let g = Vec::from_iter(13..20);
    let h = Vec::from_iter(4..11);
    let back = |line: &[usize]| Vec::from_iter(line.iter().rev().copied());
    LinePuzzle {
        symbols: *b"123",
        goal_cells: [6, 7, 8, 11, 12, 15, 16, 17],
        lines: vec![a.clone(), b.clone(), back(&h), back(&g), back(&b), back(&a), g, h],
    }
}

#[test]
fn both_rotation_solvers_give_the_first_shortest_string() {
    let game = rotation_game();
    let plain = rotation::Solver::new();
    let with_table = rotation::Solver::prepare(&Limits::new()).unwrap();
    for seed in 0..80 {
        // The last ten are beyond the plain search, so the solvers only check each other.
        let is_shallow = seed < 70;
        let start = game.scrambled(seed, if is_shallow { seed % 7 } else { 30 });
        let board = str::from_utf8(&start).unwrap().parse().unwrap();
        let solve = |solver: &rotation::Solver| {
            solver.solve(&board, &Limits::new()).unwrap().found().unwrap().into_path()
        };
        let solution = solve(&with_table);
        assert_eq!(solve(&plain), solution);

        let moves: Vec<_> =
            solution.letters.bytes().map(|letter| usize::from(letter - b'A')).collect();
        let mut end = start;
        for &line in &moves {
            end = pulled(&end, &game.lines[line]);
        }
        assert!(game.is_solved(&end), "seed {seed}");
        assert_eq!(end[game.goal_cells[0]], b'0' + solution.symbol);
        if is_shallow {
            assert_eq!(game.first_shortest(start), moves);
        }
    }
}

fn line_of(shift: Shift) -> Vec<usize> {
    match shift {
        Shift::Left(y) => (0..6).map(|x| 6 * y + x).collect(),
        Shift::Right(y) => (0..6).map(|x| 6 * y + 5 - x).collect(),
        Shift::Up(x) => (0..4).map(|y| 6 * y + x).collect(),
        Shift::Down(x) => (0..4).map(|y| 6 * (3 - y) + x).collect(),
    }
}

#[test]
fn shifts_are_fewest() {
    let rows = (0..4).flat_map(|y| [Shift::Left(y), Shift::Right(y)]);
    let columns = (0..6).flat_map(|x| [Shift::Up(x), Shift::Down(x)]);
    let puzzle = LinePuzzle {
        symbols: *b"BWG",
        goal_cells: [7, 8, 9, 10, 13, 14, 15, 16],
        lines: rows.chain(columns).map(line_of).collect(),
    };
    let solver = shifts::Solver::prepare(&Limits::new()).unwrap();
    for seed in 0..40 {
        let start = puzzle.scrambled(seed, seed % 5);
        let board = str::from_utf8(&start).unwrap().parse().unwrap();
        let moves = solver.solve(&board, &Limits::new()).unwrap().found().unwrap().into_path();
        let mut end = start;
        for &shift in &moves {
            end = pulled(&end, &line_of(shift));
        }
        assert!(puzzle.is_solved(&end), "seed {seed}");
        assert_eq!(moves.len(), puzzle.first_shortest(start).len());
    }
}

/// Finds the first shortest escape from a room of `0` and `1`, by following each walker.
fn plain_escape(rows: &[String]) -> Option<Vec<usize>> {
    let side = rows.len();
    let is_open = |(x, y): (usize, usize)| rows[y].as_bytes()[x] == b'0';
    let is_inner =
        |&(x, y): &(usize, usize)| is_open((x, y)) && x.min(y) > 0 && x.max(y) < side - 1;
    let step = |(x, y): (usize, usize), command: usize| {
        let to = [(x + 1, y), (x, y - 1), (x, y + 1), (x - 1, y)][command];
        if is_open(to) { to } else { (x, y) }
    };
    let successors = |walkers: &BTreeSet<(usize, usize)>| {
        let obey = |command| walkers.iter().map(|&at| step(at, command)).filter(is_inner).collect();
        (0..4).map(obey).collect()
    };
    let start = (0..side * side).map(|cell| (cell / side, cell % side)).filter(is_inner).collect();
    first_shortest(start, successors, BTreeSet::is_empty)
}

#[test]
fn escapes_are_the_first_shortest() {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let side = 1 + seed as usize % 6;
        let mut random_row =
            || (0..side).map(|_| if rng.u8(..9) < 4 { '1' } else { '0' }).collect();
        let rows: Vec<String> = (0..side).map(|_| random_row()).collect();

        let outcome = escape::solve(&rows.join("/").parse().unwrap(), &Limits::new()).unwrap();
        let commands = outcome.path().map(|path| path.iter().map(|&c| c as usize).collect());
        assert_eq!(commands, plain_escape(&rows), "{rows:?}");
    }
}

/// Slides a block of a board of letters one cell, if it can go.
fn nudged(board: &[u8], letter: u8, way: isize) -> Option<Vec<u8>> {
    let cells: Vec<_> = (0..36).filter(|&cell| board[cell] == letter).collect();
    let step = (cells.get(1)? - cells[0]) as isize;
    let mut next: Vec<_> =
        board.iter().map(|&cell| if cell == letter { b'o' } else { cell }).collect();
    for cell in cells {
        let to = cell.checked_add_signed(way * step)?;
        let leaves_its_row = step == 1 && to / 6 != cell / 6;
        if leaves_its_row || next.get(to) != Some(&b'o') {
            return None;
        }
        next[to] = letter;
    }
    Some(next)
}

/// Returns the board after a block has gone one cell, two cells, and so on.
fn slides(board: &[u8], letter: u8, way: isize) -> impl Iterator<Item = Vec<u8>> + use<> {
    std::iter::successors(nudged(board, letter, way), move |board| nudged(board, letter, way))
}

/// Returns block A, a wall, and whichever of 25 more blocks fall on free cells.
fn random_blocks(seed: u64) -> Vec<u8> {
    let mut rng = Rng::with_seed(seed);
    let mut board = vec![b'o'; 36];
    board[12..14 + seed as usize % 2].fill(b'A');
    board[rng.usize(18..36)] = b'x';
    for letter in b'B'..=b'Z' {
        let first = rng.usize(..36);
        let step = rng.choice([1, 6]).unwrap();
        let cells: Vec<_> = (0..rng.usize(2..=3)).map(|i| first + i * step).collect();
        let fits =
            |&cell: &usize| board.get(cell) == Some(&b'o') && (step > 1 || cell / 6 == first / 6);
        if cells.iter().all(fits) {
            for cell in cells {
                board[cell] = letter;
            }
        }
    }
    board
}

#[test]
fn blocks_take_the_fewest_slides() {
    const EXIT: usize = 17;
    let successors = |board: &Vec<u8>| {
        let both_ways = |letter| slides(board, letter, 1).chain(slides(board, letter, -1));
        (b'A'..=b'Z').flat_map(both_ways).collect()
    };
    for seed in 0..120 {
        let mut board = random_blocks(seed);
        let expected = first_shortest(board.clone(), successors, |board| board[EXIT] == b'A');
        let parsed = blocks::Board::parse_with_red(str::from_utf8(&board).unwrap(), 'A').unwrap();
        let outcome = blocks::solve(&parsed, &Limits::new()).unwrap();
        assert_eq!(outcome.path().map(Vec::len), expected.as_ref().map(Vec::len), "{parsed}");

        let Some(moves) = outcome.path() else { continue };
        for slide in moves {
            let mut stops = slides(&board, slide.block as u8, slide.steps.signum().into());
            board = stops.nth(usize::from(slide.steps.unsigned_abs()) - 1).unwrap();
        }
        assert_eq!(board[EXIT], b'A', "{parsed}");
    }
}
