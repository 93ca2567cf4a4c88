//! The size that the caller requires of the boards, or that the file declares for them.

use super::line::Line;
use crate::tiles::model::board::Board;
use crate::tiles::model::error::Error;
use crate::tiles::model::size::Size;

#[derive(Default)]
pub(super) struct SizeHints {
    /// The caller's size, which overrides the file's.
    pub(super) required: Option<Size>,
    declared: Option<Declared>,
    /// A width or a height that a title has named, while the other is still to come.
    named_sides: [Option<usize>; 2],
}

/// A size that the file declares, for the boards below it.
#[derive(Clone, Copy)]
struct Declared {
    line: u64,
    sides: [usize; 2],
    /// Whether the sides are named, so that the first is known to be the width.
    is_ordered: bool,
}

impl SizeHints {
    /// Records a line such as `3 4`, which does not say which side is the width.
    pub(super) fn declare(&mut self, line: &Line, sides: [usize; 2]) {
        self.declared = Some(Declared { line: line.number, sides, is_ordered: false });
    }

    /// Records any size in a title, such as `3x4`, `size 4`, or `width 3` and `height 4`.
    pub(super) fn read_title(&mut self, line: &Line) {
        let crossed = line.crossed_size().map(|size| [size.width(), size.height()]);
        if let Some(sides) = crossed.or(line.number_named(&["size"]).map(|side| [side; 2])) {
            self.declare(line, sides);
        }
        let [width, height] = &mut self.named_sides;
        *width = line.number_named(&["width", "col"]).or(*width);
        *height = line.number_named(&["height", "rows"]).or(*height);
        if let [Some(width), Some(height)] = self.named_sides {
            self.declared =
                Some(Declared { line: line.number, sides: [width, height], is_ordered: true });
            self.named_sides = [None; 2];
        }
    }

    /// Returns the size for a board that is written without rows. A square above 2 by 2 needs none.
    pub(super) fn size(&self) -> Option<Size> {
        let [width, height] = self.declared.map_or([0; 2], |declared| declared.sides);
        self.required.or(Size::new(width, height).ok().filter(|_| width != height || width == 2))
    }

    /// Checks that a board, which was read from `text`, agrees with the size in exactly one way.
    pub(super) fn check(&self, board: Board, text: &str) -> Result<Board, Error> {
        if self.required.is_some() {
            return Board::parse(text, self.required);
        }
        let Some(Declared { line, sides, is_ordered }) = self.declared else { return Ok(board) };
        let size = board.size();
        let is_transposed = sides == [size.height(), size.width()];
        if sides != [size.width(), size.height()] && (is_ordered || !is_transposed) {
            return Err(Error::AgainstSizeLine { line, board: size });
        }
        let sizes = [size, size.transposed()];
        if !is_ordered && sides[0] != sides[1] && Board::parse(text, Some(sizes[1])).is_ok() {
            return Err(Error::UnclearSize { line, sizes });
        }
        Ok(board)
    }
}
