//! Sliding tiles and blocks: the start, which plays the solution, beside the end.
//!
//! The animation is SVG's own, so it needs no script. Its time runs in ticks, one for each move.

use std::fmt::Display;

use itertools::Itertools;
use puzzles::{blocks, tiles};
use svg::node::Blob;
use svg::node::element::{AnimateTransform, Group};

use super::svg::{BLACK, BLUE, GREY, PALE_BLUE, PALE_GREY, RED, WHITE};
use super::svg::{Figure, LINE_HEIGHT, group_at, rectangle, text};

/// Longer solutions are drawn as a still.
const MAX_MOVES: usize = 3000;
const SECONDS_PER_TICK: f64 = 0.35;
/// How long the start and the end are held.
const PAUSE_TICKS: usize = 4;

/// The longer side that a board should have, as far as the limits on a cell's side allow.
const BOARD_SIDE: usize = 720;
const MIN_CELL_SIDE: usize = 12;
const MAX_CELL_SIDE: usize = 48;
const GAP_BETWEEN_BOARDS: f64 = 32.0;
const GAP_BELOW_CAPTION: f64 = 6.0;
const GAP_BELOW_BOARDS: f64 = 4.0;

/// A cell, counted from the top left.
#[derive(Clone, Copy)]
struct Cell {
    column: usize,
    row: usize,
}

impl Cell {
    /// Returns its top left corner, as the arguments of a translation.
    fn translation(self, cell_side: f64) -> String {
        format!("{} {}", self.column as f64 * cell_side, self.row as f64 * cell_side)
    }
}

/// The size of a piece or a board, in cells.
#[derive(Clone, Copy)]
struct Extent {
    columns: usize,
    rows: usize,
}

const ONE_CELL: Extent = Extent { columns: 1, rows: 1 };

#[derive(Clone, Copy)]
struct Colours {
    body: &'static str,
    label: &'static str,
}

const TILE: Colours = Colours { body: PALE_BLUE, label: BLACK };
const RED_BLOCK: Colours = Colours { body: RED, label: WHITE };
const OTHER_BLOCK: Colours = Colours { body: BLUE, label: WHITE };
const WALL: Colours = Colours { body: BLACK, label: BLACK };

/// Where a piece is at a tick. Between two keyframes, it glides.
struct Keyframe {
    tick: usize,
    cell: Cell,
}

/// A tile, a block or a wall. Its position is that of its top left cell.
struct Piece {
    label: String,
    extent: Extent,
    colours: Colours,
    start: Cell,
    /// Where the moves so far have left it.
    end: Cell,
    /// Two for each of its moves: as it sets off, and as it arrives.
    keyframes: Vec<Keyframe>,
}

impl Piece {
    fn new(label: String, start: Cell, extent: Extent, colours: Colours) -> Self {
        Self { label, extent, colours, start, end: start, keyframes: Vec::new() }
    }

    /// Records that the solution's move of this index takes the piece to `cell`.
    fn slide(&mut self, move_index: usize, cell: Cell) {
        if move_index < MAX_MOVES {
            let tick = PAUSE_TICKS + move_index;
            self.keyframes.push(Keyframe { tick, cell: self.end });
            self.keyframes.push(Keyframe { tick: tick + 1, cell });
        }
        self.end = cell;
    }

    fn shape(&self, cell: Cell, cell_side: f64) -> Group {
        let width = self.extent.columns as f64 * cell_side;
        let height = self.extent.rows as f64 * cell_side;
        let inset = cell_side / 24.0;
        let body =
            rectangle(inset, inset, width - 2.0 * inset, height - 2.0 * inset, self.colours.body)
                .set("rx", 3.0 * inset);
        // Labels of up to three characters share one size, and longer ones shrink to fit.
        let font_size = cell_side * 1.2 / self.label.len().max(3) as f64;
        let label = text(&self.label, width / 2.0, height / 2.0, self.colours.label)
            .set("font-size", font_size)
            .set("text-anchor", "middle")
            .set("dominant-baseline", "central");
        let transform = format!("translate({})", cell.translation(cell_side));
        Group::new().set("transform", transform).add(body).add(label)
    }

    fn animation(&self, move_count: usize, cell_side: f64) -> AnimateTransform {
        let ticks = move_count + 2 * PAUSE_TICKS;
        // SVG wants keyframes at both ends, and their times as fractions of the whole.
        let first = Keyframe { tick: 0, cell: self.start };
        let last = Keyframe { tick: ticks, cell: self.end };
        let keyframes: Vec<_> = itertools::chain!([&first], &self.keyframes, [&last]).collect();
        let values = keyframes.iter().map(|frame| frame.cell.translation(cell_side)).join(";");
        let times = keyframes.iter().map(|frame| frame.tick as f32 / ticks as f32).join(";");
        AnimateTransform::new()
            .set("attributeName", "transform")
            .set("type", "translate")
            .set("values", values)
            .set("keyTimes", times)
            .set("dur", format!("{:.2}s", ticks as f64 * SECONDS_PER_TICK))
            .set("repeatCount", "indefinite")
    }
}

fn figure(board: Extent, pieces: &[Piece], move_count: usize, notes: Vec<String>) -> Figure {
    let longer_side = board.columns.max(board.rows);
    let cell_side = (BOARD_SIDE / longer_side).clamp(MIN_CELL_SIDE, MAX_CELL_SIDE) as f64;
    let width = board.columns as f64 * cell_side;
    let height = board.rows as f64 * cell_side;
    let empty_board = |left: f64, caption: &str| {
        group_at(left, LINE_HEIGHT)
            .add(text(caption, 0.0, -GAP_BELOW_CAPTION, GREY))
            .add(rectangle(0.0, 0.0, width, height, PALE_GREY).set("rx", cell_side / 8.0))
    };

    let mut start = empty_board(0.0, "start");
    for piece in pieces {
        let mut shape = piece.shape(piece.start, cell_side);
        if move_count <= MAX_MOVES && !piece.keyframes.is_empty() {
            shape = shape.add(piece.animation(move_count, cell_side));
        }
        start = start.add(as_markup(&shape));
    }
    let mut content = Group::new().add(start);

    if move_count > 0 {
        let mut end = empty_board(width + GAP_BETWEEN_BOARDS, "end");
        for piece in pieces {
            end = end.add(as_markup(&piece.shape(piece.end, cell_side)));
        }
        content = content.add(end);
    }
    Figure {
        content: content.into(),
        width: 2.0 * width + GAP_BETWEEN_BOARDS,
        height: height + LINE_HEIGHT + GAP_BELOW_BOARDS,
        notes,
    }
}

/// A board can have 10,000 tiles, and a tree of elements takes ten times the memory of its markup.
fn as_markup(shape: &Group) -> Blob {
    Blob::new(shape.to_string())
}

/// Lists the moves, as far as a reader could follow them.
fn move_notes(title: &str, moves: &[impl Display]) -> Vec<String> {
    match moves.len() {
        0 => Vec::new(),
        1..=MAX_MOVES => vec![format!("{title}: {}", moves.iter().format(" "))],
        _ => vec![format!("More than {MAX_MOVES} moves are neither played nor listed.")],
    }
}

/// Draws a sliding-tile board with moves that are legal on it.
pub(crate) fn tiles(board: &tiles::Board, moves: &[tiles::Move]) -> Figure {
    let extent = Extent { columns: board.size().width(), rows: board.size().height() };
    let cell_at = |index| Cell { column: index % extent.columns, row: index / extent.columns };

    // In the order of the tiles, without the blank: tile `t` is piece `t - 1`.
    let mut pieces = Vec::new();
    for (index, &tile) in board.tiles().iter().enumerate().sorted_by_key(|&(_, &tile)| tile) {
        if tile != 0 {
            pieces.push(Piece::new(tile.to_string(), cell_at(index), ONE_CELL, TILE));
        }
    }

    let mut current = board.clone();
    for (move_index, &direction) in moves.iter().enumerate() {
        // The tile goes where the blank was.
        let destination = cell_at(current.blank());
        let tile = current.slide(direction).expect("a solution's moves are legal");
        pieces[usize::from(tile) - 1].slide(move_index, destination);
    }
    figure(extent, &pieces, moves.len(), move_notes("the blank goes", moves))
}

/// Draws a Rush Hour board with moves that are legal on it.
pub(crate) fn blocks(board: &blocks::Board, moves: &[blocks::Move]) -> Figure {
    let mut pieces: Vec<_> = board
        .blocks()
        .iter()
        .map(|block| block_piece(block, block == board.red(), moves))
        .collect();
    for (column, row) in board.walls() {
        pieces.push(Piece::new(String::new(), Cell { column, row }, ONE_CELL, WALL));
    }
    let extent = Extent { columns: board.side(), rows: board.side() };
    figure(extent, &pieces, moves.len(), move_notes("moves", moves))
}

fn block_piece(block: &blocks::Block, is_red: bool, moves: &[blocks::Move]) -> Piece {
    let (column, row) = block.corner;
    let extent = if block.horizontal {
        Extent { columns: block.length, rows: 1 }
    } else {
        Extent { columns: 1, rows: block.length }
    };
    let colours = if is_red { RED_BLOCK } else { OTHER_BLOCK };
    let mut piece = Piece::new(block.letter.to_string(), Cell { column, row }, extent, colours);

    for (move_index, slide) in moves.iter().enumerate() {
        if slide.block != block.letter {
            continue;
        }
        let mut cell = piece.end;
        let along = if block.horizontal { &mut cell.column } else { &mut cell.row };
        *along = along.saturating_add_signed(slide.steps.into());
        piece.slide(move_index, cell);
    }
    piece
}
