//! Sliding tiles and blocks: the start, which plays the solution, beside the end.

use itertools::Itertools;
use puzzles::{blocks, tiles};
use svg::node::element::{AnimateTransform, Group};

use super::{ACCENT, COOL, FAINT, Figure, INK, LINE, PALE, PAPER, rectangle, text};

/// Longer solutions are drawn as a still.
const MAX_MOVES: usize = 3000;
const SECONDS_PER_MOVE: f64 = 0.35;
/// The moves' worth of time for which the start and the end are held.
const PAUSE: usize = 4;

type Place = (usize, usize);

struct Piece {
    label: String,
    size: Place,
    colours: (&'static str, &'static str),
    start: Place,
    end: Place,
    /// Each of its moves, by its number, with where it ends.
    track: Vec<(usize, Place)>,
}

impl Piece {
    fn new(
        label: String,
        start: Place,
        size: Place,
        colours: (&'static str, &'static str),
    ) -> Self {
        Self { label, size, colours, start, end: start, track: Vec::new() }
    }

    fn slide(&mut self, number: usize, to: Place) {
        self.end = to;
        self.track.extend((number < MAX_MOVES).then_some((number, to)));
    }

    fn shape(&self, at: Place, cell: f64) -> Group {
        let (width, height, gap) =
            (self.size.0 as f64 * cell, self.size.1 as f64 * cell, cell / 24.0);
        let label = text(&self.label, width / 2.0, height / 2.0, self.colours.1)
            .set("font-size", cell * 1.2 / self.label.len().max(3) as f64);
        Group::new()
            .set("transform", format!("translate({})", pixels(at, cell)))
            .add(
                rectangle(gap, gap, width - 2.0 * gap, height - 2.0 * gap, self.colours.0)
                    .set("rx", 3.0 * gap),
            )
            .add(label.set("text-anchor", "middle").set("dominant-baseline", "central"))
    }

    fn animation(&self, moves: usize, cell: f64) -> AnimateTransform {
        let (ticks, mut frames) = (moves + 2 * PAUSE, vec![(0, self.start)]);
        for &(number, to) in &self.track {
            frames.extend([(PAUSE + number, frames[frames.len() - 1].1), (PAUSE + number + 1, to)]);
        }
        frames.push((ticks, self.end));
        AnimateTransform::new()
            .set("attributeName", "transform")
            .set("type", "translate")
            .set("values", frames.iter().map(|&(_, place)| pixels(place, cell)).join(";"))
            .set(
                "keyTimes",
                frames.iter().map(|&(tick, _)| (tick as f32 / ticks as f32).to_string()).join(";"),
            )
            .set("dur", format!("{:.2}s", ticks as f64 * SECONDS_PER_MOVE))
            .set("repeatCount", "indefinite")
    }
}

fn pixels((x, y): Place, cell: f64) -> String {
    format!("{} {}", x as f64 * cell, y as f64 * cell)
}

fn figure(size: Place, pieces: &[Piece], moves: usize) -> Figure {
    let cell = (720 / size.0.max(size.1)).clamp(12, 48) as f64;
    let (width, height) = (size.0 as f64 * cell, size.1 as f64 * cell);
    let board = |left: f64, name: &str| {
        let board = Group::new().set("transform", format!("translate({left} {LINE})"));
        board
            .add(text(name, 0.0, -6.0, FAINT))
            .add(rectangle(0.0, 0.0, width, height, "#eaeef2").set("rx", cell / 8.0))
    };
    let playing = |piece: &Piece| {
        let animation =
            (moves <= MAX_MOVES && !piece.track.is_empty()).then(|| piece.animation(moves, cell));
        animation.into_iter().fold(piece.shape(piece.start, cell), Group::add)
    };
    let mut content =
        Group::new().add(pieces.iter().map(playing).fold(board(0.0, "start"), Group::add));
    if moves > 0 {
        content = content.add(
            pieces
                .iter()
                .map(|piece| piece.shape(piece.end, cell))
                .fold(board(width + 32.0, "end"), Group::add),
        );
    }
    Figure { content: content.into(), width: 2.0 * width + 32.0, height: height + LINE + 4.0 }
}

/// Returns the lines under a picture: the moves, as far as a reader could follow them.
pub(crate) fn notes(
    moves: impl ExactSizeIterator<Item = impl std::fmt::Display>,
    name: &str,
) -> Vec<String> {
    match moves.len() {
        0 => Vec::new(),
        1..=MAX_MOVES => vec![format!("{name}: {}", moves.format(" "))],
        _ => vec![format!("More than {MAX_MOVES} moves are neither played nor listed.")],
    }
}

pub(crate) fn tiles(board: &tiles::Board, moves: &[tiles::Move]) -> Figure {
    let (size, mut playing) = (board.size(), board.clone());
    let place = |cell: usize| (cell % size.width(), cell / size.width());
    let by_tile = board
        .tiles()
        .iter()
        .enumerate()
        .filter(|(_, tile)| **tile != 0)
        .sorted_by_key(|(_, tile)| **tile);
    let mut pieces: Vec<_> = by_tile
        .map(|(cell, tile)| Piece::new(tile.to_string(), place(cell), (1, 1), (PALE, INK)))
        .collect();
    for (number, &direction) in moves.iter().enumerate() {
        let to = place(playing.blank());
        playing
            .slide(direction)
            .into_iter()
            .for_each(|tile| pieces[usize::from(tile) - 1].slide(number, to));
    }
    figure((size.width(), size.height()), &pieces, moves.len())
}

pub(crate) fn blocks(board: &blocks::Board, moves: &[blocks::Move]) -> Figure {
    let piece = |block: &blocks::Block| {
        let size = if block.horizontal { (block.length, 1) } else { (1, block.length) };
        let colour = if block.letter == 'A' { ACCENT } else { COOL };
        let mut piece = Piece::new(block.letter.to_string(), block.corner, size, (colour, PAPER));
        for (number, slide) in
            moves.iter().enumerate().filter(|(_, slide)| slide.block == block.letter)
        {
            let ((x, y), shift) =
                (piece.end, |at: usize| at.saturating_add_signed(slide.steps.into()));
            piece.slide(number, if block.horizontal { (shift(x), y) } else { (x, shift(y)) });
        }
        piece
    };
    let walls = board.walls().map(|place| Piece::new(String::new(), place, (1, 1), (INK, INK)));
    figure((6, 6), &Vec::from_iter(board.blocks().iter().map(piece).chain(walls)), moves.len())
}
