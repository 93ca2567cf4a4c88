//! The judges' sliding-tile problems. In all of them, a move names the way that the blank travels.

use anyhow::Result;
use puzzles::tiles::{Board, Move, Outcome, Size, Solver};
use search_core::StopReason;

use super::tokens::Tokens;
use super::{Judge, print_line};

/// Reads a square board as numbers, row by row, with 0 for the blank.
fn read_board(input: &mut Tokens<'_>, side: usize) -> Result<Board> {
    let size = Size::new(side, side)?;
    let highest_tile = size.cells() as u16 - 1;
    let mut tiles = Vec::new();
    for _ in 0..size.cells() {
        tiles.push(input.number("a tile", 0..=highest_tile)?);
    }
    Ok(Board::new(size, &tiles)?)
}

/// Luogu P1379, the 8-puzzle: nine digits in, the fewest moves out.
///
/// The goal is the spiral `123/804/765`, which only the boards that [`hdu1043`] calls unsolvable
/// can reach. The digits are no number, as they may start with 0.
pub(super) fn luogu1379(judge: &mut Judge<'_>) -> Result<()> {
    let board: Board = judge.input.word("nine digits", |word| word.len() == 9)?.parse()?;
    let goal = Board::spiral(Size::new(3, 3)?);
    let outcome = Solver::new().solve(&board, &goal, &judge.limits)?;
    if let Some(moves) = judge.promised_path(outcome)? {
        print_line(moves.len())?;
    }
    Ok(())
}

/// HDU 1043 and POJ 1077, Eight: 8-puzzles with `x` for the blank, and a line of moves for each.
///
/// No count comes first: boards follow until the input ends. The moves are in lower case, and a
/// solved board gets an empty line.
pub(super) fn hdu1043(judge: &mut Judge<'_>) -> Result<()> {
    let solver = Solver::new();
    let goal = Board::blank_last(Size::new(3, 3)?);
    while judge.input.begin_case_if_any().is_some() {
        let tiles = judge.input.words(9, "a tile from 1 to 8, or x", |word| word.len() == 1)?;
        match solver.solve(&tiles.parse()?, &goal, &judge.limits)?.into_result()? {
            Some(solution) => print_line(solution.path().to_string().to_lowercase())?,
            None => print_line("unsolvable")?,
        }
    }
    Ok(())
}

/// SGU 139, Help Needed!: whether one 15-puzzle can be solved.
///
/// There is no time for a search, and parity needs none. The width is even, so counting inversions
/// is not enough: where the blank is matters too.
pub(super) fn sgu139(judge: &mut Judge<'_>) -> Result<()> {
    let board = read_board(&mut judge.input, 4)?;
    let parity = board.parity(&Board::blank_last(board.size()))?;
    print_line(if parity.is_solvable() { "YES" } else { "NO" })
}

/// UVa 10181, 15-Puzzle Problem: a count of boards, and a line of moves for each.
///
/// The boards need at most 45 moves and the judge takes up to 50. An inflated heuristic can pass
/// that, so the solutions here are shortest. A solved board gets an empty line.
pub(super) fn uva10181(judge: &mut Judge<'_>) -> Result<()> {
    let solver = Solver::new();
    let board_count = judge.input.number("the number of boards", 0..=u32::MAX)?;
    for _ in 0..board_count {
        judge.input.begin_case();
        let board = read_board(&mut judge.input, 4)?;
        let goal = Board::blank_last(board.size());
        match solver.solve(&board, &goal, &judge.limits)?.into_result()? {
            Some(solution) => print_line(solution.path())?,
            None => print_line("This puzzle is not solvable.")?,
        }
    }
    Ok(())
}

/// Sliding tiles between two given boards: the side, the start and the goal in; the number of moves
/// and a code for each out. No statement is known, so the format follows published solutions.
///
/// `No` stands both for a goal that cannot be reached and for one beyond 30 moves, which even a
/// 3 by 3 board can be.
pub(super) fn gate(judge: &mut Judge<'_>) -> Result<()> {
    const MAX_MOVES: u32 = 30;
    let side = judge.input.number("the side", 1..=100)?;
    if side == 1 {
        // Each board is the blank alone, which is too small for a `Board`.
        judge.input.words(2, "0", |word| word == "0")?;
        return print_line(0);
    }
    let start = read_board(&mut judge.input, side)?;
    let goal = read_board(&mut judge.input, side)?;
    let limits = judge.limits.clone().cost(MAX_MOVES);
    let solution = match Solver::new().solve(&start, &goal, &limits)? {
        Outcome::Stopped(stop) if stop.reason() == StopReason::Cost => None,
        outcome => outcome.into_result()?,
    };
    let Some(solution) = solution else { return print_line("No") };
    print_line(solution.cost())?;
    for direction in solution.path().iter() {
        print_line(match direction {
            Move::Up => 1,
            Move::Down => 2,
            Move::Left => 3,
            Move::Right => 4,
        })?;
    }
    Ok(())
}
