//! The judges' other puzzles.

use anyhow::{Result, ensure};
use puzzles::{blocks, escape, rotation, shifts};

use super::tokens::Tokens;
use super::{Judge, print_line};

/// POJ 2286, The Rotation Game: boards of 24 symbols until a lone 0; for each, the moves and the
/// symbol that ends up in the centre.
///
/// Of the shortest solutions, over all three symbols, only the alphabetically first is accepted.
/// The solver gives that one. The symbol follows `No moves needed` too.
pub(super) fn poj2286(judge: &mut Judge<'_>) -> Result<()> {
    let solver = rotation::Solver::prepare(&judge.preparation_limits)?;
    loop {
        judge.input.begin_case();
        if matches!(judge.input.peek(), None | Some("0")) {
            // Without the 0 this fails, since the input may have been cut off.
            judge.input.word("a board or the closing 0", |word| word == "0")?;
            return Ok(());
        }
        let symbols = judge.input.words(24, "1, 2 or 3", |word| matches!(word, "1" | "2" | "3"))?;
        let outcome = solver.solve(&symbols.parse()?, &judge.limits)?;
        if let Some(moves) = judge.promised_path(outcome)? {
            let letters = moves.letters.as_str();
            print_line(if letters.is_empty() { "No moves needed" } else { letters })?;
            print_line(moves.symbol)?;
        }
    }
}

/// HDU 1813, Escape from Tetris: square rooms until the input ends; for each, one list of commands
/// that leads out from every open cell.
///
/// Ties go by the order east, north, south, west, which is the solver's. An empty line stands
/// between cases and not after the last, even where a list is empty.
pub(super) fn hdu1813(judge: &mut Judge<'_>) -> Result<()> {
    while let Some(case) = judge.input.begin_case_if_any() {
        let side = judge.input.number("the side", 1..=8)?;
        let expected = format!("a row of {side} digits");
        let room = judge.input.words(side, &expected, |row| row.len() == side)?.parse()?;
        if case > 1 {
            print_line("")?;
        }
        let outcome = escape::solve(&room, &judge.limits)?;
        if let Some(commands) = judge.promised_path(outcome)? {
            for command in commands {
                print_line(command)?;
            }
        }
    }
    Ok(())
}

/// HDU 3278, Puzzle: a count of boards of 4 by 6 letters; for each, the fewest shifts of a row or a
/// column that bring any one colour into the middle.
///
/// The number of boards has no stated limit, so one table of distances answers them all.
pub(super) fn hdu3278(judge: &mut Judge<'_>) -> Result<()> {
    let board_count = judge.input.number("the number of boards", 0..=u32::MAX)?;
    let solver = shifts::Solver::prepare(&judge.preparation_limits)?;
    for _ in 0..board_count {
        let case = judge.input.begin_case();
        let rows = judge.input.words(4, "a row of six letters", |row| row.len() == 6)?;
        let outcome = solver.solve(&rows.parse()?, &judge.limits)?;
        if let Some(moves) = judge.promised_path(outcome)? {
            print_line(format_args!("Case {case}: {}", moves.len()))?;
        }
    }
    Ok(())
}

/// HDU 3900, Unblock Me: lists of blocks until the input ends; for each, the fewest slides that
/// take the red block off the board.
///
/// Rush Hour ends as the red block touches the exit, and the same slide takes it out. So the counts
/// agree, except that a block that starts there still has to leave.
pub(super) fn hdu3900(judge: &mut Judge<'_>) -> Result<()> {
    while judge.input.begin_case_if_any().is_some() {
        let board = read_blocks(&mut judge.input)?;
        let outcome = blocks::solve(&board, &judge.limits)?;
        if let Some(moves) = judge.promised_path(outcome)? {
            print_line(moves.len().max(1))?;
        }
    }
    Ok(())
}

/// Reads a count, `index left top right bottom` for each block, and the red block's index.
///
/// A cell's column comes before its row, and a block includes both of its ends.
fn read_blocks(input: &mut Tokens<'_>) -> Result<blocks::Board> {
    const SIDE: usize = 6;
    const LAST: usize = SIDE - 1;
    const EXIT_ROW: usize = 2;
    // Each block takes at least two cells.
    const MAX_BLOCKS: u8 = (SIDE * SIDE / 2) as u8;

    let block_count = input.number("the number of blocks", 1..=MAX_BLOCKS)?;
    let mut rows = [[None; SIDE]; SIDE];
    for block in 0..block_count {
        input.word(format_args!("the index {block}"), |word| word.parse() == Ok(block))?;
        let left = input.number("a column", 0..=LAST)?;
        let top = input.number("a row", 0..=LAST)?;
        let right = input.number("a column", left..=LAST)?;
        let bottom = input.number("a row", top..=LAST)?;
        let width = right - left + 1;
        let height = bottom - top + 1;
        let is_straight = matches!((width, height), (1, 2 | 3) | (2 | 3, 1));
        ensure!(is_straight, "block {block} is not a straight run of two or three cells");
        for row in &mut rows[top..=bottom] {
            for cell in &mut row[left..=right] {
                ensure!(cell.is_none(), "block {block} overlaps another");
                *cell = Some(block);
            }
        }
    }

    let red = input.number("the red block's index", 0..=block_count - 1)?;
    // An upright block has one cell in the row at most.
    let cells_in_exit_row = rows[EXIT_ROW].iter().filter(|&&cell| cell == Some(red)).count();
    ensure!(cells_in_exit_row > 1, "the red block must lie along row {EXIT_ROW}");

    let letter = |cell: &Option<u8>| match *cell {
        None => 'o',
        Some(block) if block == red => 'A',
        Some(block) => char::from(b'B' + block),
    };
    let letters: String = rows.as_flattened().iter().map(letter).collect();
    Ok(letters.parse()?)
}
