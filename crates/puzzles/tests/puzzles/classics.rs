//! The smaller puzzles against plain arrays and a plain breadth-first search.

use std::collections::{HashSet, VecDeque};
use std::hash::Hash;

use fastrand::Rng;
use puzzles::{blocks, escape, rotation, shifts};
use search_core::Limits;

/// Returns the first of the shortest lists of moves, each by its position among the successors.
fn first_shortest<T: Clone + Eq + Hash>(
    start: T,
    next: impl Fn(&T) -> Vec<T>,
    is_goal: impl Fn(&T) -> bool,
) -> Option<Vec<usize>> {
    let (mut seen, mut queue) =
        (HashSet::from([start.clone()]), VecDeque::from([(start, Vec::new())]));
    while let Some((state, moves)) = queue.pop_front() {
        if is_goal(&state) {
            return Some(moves);
        }
        let new =
            next(&state).into_iter().enumerate().filter(|(_, child)| seen.insert(child.clone()));
        queue.extend(new.map(|(i, child)| (child, [&moves[..], &[i]].concat())));
    }
    None
}

type Cells = [u8; 24];

fn pulled(cells: &Cells, line: &[usize]) -> Cells {
    let mut next = *cells;
    (0..line.len()).for_each(|i| next[line[i]] = cells[line[(i + 1) % line.len()]]);
    next
}

fn is_uniform(cells: &Cells, goal: &[usize; 8]) -> bool {
    goal.iter().all(|&cell| cells[cell] == cells[goal[0]])
}

/// Returns a solved board after some random moves.
fn scrambled(
    rng: &mut Rng,
    symbols: &[u8; 3],
    goal: &[usize; 8],
    lines: &[Vec<usize>],
    moves: usize,
) -> Cells {
    let (mut symbols, mut cells) = (*symbols, [0; 24]);
    rng.shuffle(&mut symbols);
    let mut others: Vec<_> = (0..24).filter(|cell| !goal.contains(cell)).collect();
    rng.shuffle(&mut others);
    goal.iter().chain(&others).enumerate().for_each(|(i, &cell)| cells[cell] = symbols[i / 8]);
    (0..moves).fold(cells, |cells, _| pulled(&cells, &lines[rng.usize(..lines.len())]))
}

#[test]
fn both_rotation_solvers_give_the_first_shortest_string() {
    let centre = &[6, 7, 8, 11, 12, 15, 16, 17];
    let [a, b, h, g] = [
        vec![0, 2, 6, 11, 15, 20, 22],
        vec![1, 3, 8, 12, 17, 21, 23],
        Vec::from_iter(4..11),
        Vec::from_iter(13..20),
    ];
    let back = |line: &[usize]| Vec::from_iter(line.iter().rev().copied());
    let lines = [a.clone(), b.clone(), back(&h), back(&g), back(&b), back(&a), g, h];
    let solvers = [rotation::Solver::new(), rotation::Solver::build(&Limits::new()).unwrap()];
    for seed in 0..80 {
        let cells = scrambled(
            &mut Rng::with_seed(seed),
            b"123",
            centre,
            &lines,
            if seed < 70 { seed as usize % 7 } else { 30 },
        );
        let board = str::from_utf8(&cells).unwrap().parse().unwrap();
        let [plain, tabled] = solvers
            .each_ref()
            .map(|s| s.solve(&board, &Limits::new()).unwrap().found().unwrap().into_path());
        assert_eq!(plain, tabled);
        let moves =
            Vec::from_iter(tabled.letters().bytes().map(|letter| usize::from(letter - b'A')));
        let end = moves.iter().fold(cells, |cells, &line| pulled(&cells, &lines[line]));
        assert!(is_uniform(&end, centre) && end[6] == b'0' + tabled.symbol());
        if seed < 70 {
            let next = |cells: &Cells| lines.iter().map(|line| pulled(cells, line)).collect();
            assert_eq!(first_shortest(cells, next, |cells| is_uniform(cells, centre)), Some(moves));
        }
    }
}

#[test]
fn shifts_are_fewest() {
    use shifts::Shift::{Down, Left, Right, Up};
    let line = |shift| match shift {
        Left(y) => Vec::from_iter((0..6).map(|x| 6 * y + x)),
        Right(y) => Vec::from_iter((0..6).map(|x| 6 * y + 5 - x)),
        Up(x) => Vec::from_iter((0..4).map(|y| 6 * y + x)),
        Down(x) => Vec::from_iter((0..4).map(|y| 6 * (3 - y) + x)),
    };
    let lines = Vec::from_iter(
        (0..4)
            .flat_map(|y| [Left(y), Right(y)])
            .chain((0..6).flat_map(|x| [Up(x), Down(x)]))
            .map(line),
    );
    let (inner, solver) =
        (&[7, 8, 9, 10, 13, 14, 15, 16], shifts::Solver::build(&Limits::new()).unwrap());
    for seed in 0..40 {
        let cells = scrambled(&mut Rng::with_seed(seed), b"BWG", inner, &lines, seed as usize % 5);
        let outcome =
            solver.solve(&str::from_utf8(&cells).unwrap().parse().unwrap(), &Limits::new());
        let moves = outcome.unwrap().found().unwrap().into_path();
        assert!(is_uniform(
            &moves.iter().fold(cells, |cells, &shift| pulled(&cells, &line(shift))),
            inner
        ));
        let next = |cells: &Cells| lines.iter().map(|line| pulled(cells, line)).collect();
        assert_eq!(
            first_shortest(cells, next, |cells| is_uniform(cells, inner)).unwrap().len(),
            moves.len()
        );
    }
}

#[test]
fn escapes_are_the_first_shortest() {
    for seed in 0..300 {
        let (mut rng, side) = (Rng::with_seed(seed), 1 + seed as usize % 6);
        let rows: Vec<String> = (0..side)
            .map(|_| (0..side).map(|_| if rng.u8(..9) < 4 { '1' } else { '0' }).collect())
            .collect();
        let is_open = |(x, y): (usize, usize)| rows[y].as_bytes()[x] == b'0';
        let is_inner =
            |&(x, y): &(usize, usize)| is_open((x, y)) && x.min(y) > 0 && x.max(y) < side - 1;
        let next = |walkers: &Vec<(usize, usize)>| {
            let obey = |command: usize| {
                let step = |&(x, y): &(usize, usize)| {
                    Some([(x + 1, y), (x, y - 1), (x, y + 1), (x - 1, y)][command])
                        .filter(|&to| is_open(to))
                        .unwrap_or((x, y))
                };
                Vec::from_iter(std::collections::BTreeSet::from_iter(
                    walkers.iter().map(step).filter(is_inner),
                ))
            };
            (0..4).map(obey).collect()
        };
        let start =
            (0..side * side).map(|cell| (cell / side, cell % side)).filter(is_inner).collect();
        let found =
            escape::solve(&rows.join("/").parse().unwrap(), &Limits::new()).unwrap().found();
        let commands =
            found.map(|solution| solution.path().iter().map(|&command| command as usize).collect());
        assert_eq!(commands, first_shortest(start, next, Vec::is_empty), "{rows:?}");
    }
}

/// Slides a block of a board of letters one cell, if it can go.
fn nudged(board: &[u8], letter: u8, way: isize) -> Option<Vec<u8>> {
    let cells: Vec<_> = (0..36).filter(|&cell| board[cell] == letter).collect();
    let step = (cells.get(1)? - cells[0]) as isize;
    let mut next =
        Vec::from_iter(board.iter().map(|&cell| if cell == letter { b'o' } else { cell }));
    for cell in cells {
        let to = cell
            .checked_add_signed(way * step)
            .filter(|&to| to < 36 && (step > 1 || to / 6 == cell / 6))?;
        (std::mem::replace(&mut next[to], letter) == b'o').then_some(())?;
    }
    Some(next)
}

#[test]
fn blocks_take_the_fewest_slides() {
    for seed in 0..120 {
        let (mut rng, mut board) = (Rng::with_seed(seed), vec![b'o'; 36]);
        board[12..14 + seed as usize % 2].fill(b'A');
        board[rng.usize(18..36)] = b'x';
        for letter in b'B'..=b'Z' {
            let (first, step) = (rng.usize(..36), rng.choice([1, 6]).unwrap());
            let cells: Vec<_> = (0..rng.usize(2..=3)).map(|i| first + i * step).collect();
            if cells
                .iter()
                .all(|&cell| board.get(cell) == Some(&b'o') && (step > 1 || cell / 6 == first / 6))
            {
                cells.into_iter().for_each(|cell| board[cell] = letter);
            }
        }
        let slides = |board: &[u8], letter, way| {
            std::iter::successors(nudged(board, letter, way), move |board| {
                nudged(board, letter, way)
            })
        };
        let next = |board: &Vec<u8>| {
            (b'A'..=b'Z')
                .flat_map(|letter| slides(board, letter, 1).chain(slides(board, letter, -1)))
                .collect()
        };
        let expected = first_shortest(board.clone(), next, |board| board[17] == b'A');
        let found =
            blocks::solve(&str::from_utf8(&board).unwrap().parse().unwrap(), &Limits::new())
                .unwrap()
                .found();
        assert_eq!(
            found.as_ref().map(|solution| solution.path().len()),
            expected.map(|moves| moves.len())
        );
        if let Some(solution) = found {
            let play = |board: Vec<u8>, m: &blocks::Move| {
                slides(&board, m.block as u8, m.steps.signum().into())
                    .nth(m.steps.unsigned_abs() as usize - 1)
            };
            assert_eq!(solution.path().iter().try_fold(board, play).unwrap()[17], b'A');
        }
    }
}
