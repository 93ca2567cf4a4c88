//! What separates the cells of a row.

use std::collections::HashSet;
use std::ops::Range;

use crate::read::reader::Reader;
use crate::read::symbols::{is_mark, plain_meaning};
use crate::read::terrain::{BLANK, Meaning, Terrain, number};
use crate::read::text::{Line, is_value_word};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RowFormat {
    /// Each character is a cell.
    Characters,
    /// Every second character is a cell, as `' '.join(row)` prints a drawing.
    Alternating,
    /// White space separates the cells.
    Spaced,
    Delimited(char),
}

/// A row, measured in cells.
pub(super) struct Extent {
    /// From the first cell that is not blank to the last.
    pub(super) filled: Range<usize>,
    /// The cells that are not blank.
    pub(super) symbols: usize,
    /// With the blanks that trail the row.
    pub(super) len: usize,
}

impl Extent {
    /// Returns whether the row could be one of a grid that ends at this column.
    pub(super) fn fits(&self, width: usize) -> bool {
        self.filled.end <= width && width <= self.len
    }
}

impl RowFormat {
    pub(super) fn of(rows: &[&Line], reader: &Reader) -> Self {
        let terrain = &reader.terrain;
        match reader.spaced {
            Some(false) => Self::Characters,
            Some(true) if are_alternating(rows) => Self::Alternating,
            Some(true) => Self::Spaced,
            None => match delimiter(rows, terrain) {
                Some(delimiter) => Self::Delimited(delimiter),
                None if are_spaced(rows, terrain) => Self::Spaced,
                None => Self::Characters,
            },
        }
    }

    pub(super) fn is_drawing(self) -> bool {
        matches!(self, Self::Characters | Self::Alternating)
    }

    /// Returns the cells of a row, with [`BLANK`] for an empty one.
    pub(super) fn cells(self, text: &str) -> impl Iterator<Item = &str> {
        let mut rest = Some(if self.is_drawing() { without_quotes(text, '"') } else { text });
        std::iter::from_fn(move || {
            let cell = self.split_off(&mut rest)?;
            Some(if cell.trim_ascii().is_empty() { BLANK } else { cell })
        })
    }

    /// Takes the next cell from the rest of a row. A cell never holds the delimiter, so quotes need
    /// no parser.
    #[inline(always)]
    fn split_off<'t>(self, rest: &mut Option<&'t str>) -> Option<&'t str> {
        let text = rest.take()?;
        let (text, end) = match self {
            Self::Characters | Self::Alternating => {
                let (cell, after) = text.split_at(text.chars().next()?.len_utf8());
                let gap = if self == Self::Alternating { after.strip_prefix(' ') } else { None };
                *rest = Some(gap.unwrap_or(after));
                return Some(cell);
            }
            Self::Spaced => {
                let text = Some(text.trim_ascii_start()).filter(|text| !text.is_empty())?;
                (text, text.bytes().position(|byte| byte.is_ascii_whitespace()))
            }
            // Fields are a few bytes long, for which `split` takes several times as long to set up.
            Self::Delimited(mark) => (text, text.bytes().position(|byte| byte == mark as u8)),
        };
        *rest = end.map(|end| &text[end + 1..]);
        Some(unquoted(text[..end.unwrap_or(text.len())].trim_ascii()).trim_ascii())
    }

    pub(super) fn measure(self, text: &str) -> Extent {
        let mut extent = Extent { filled: 0..0, symbols: 0, len: 0 };
        for cell in self.cells(text) {
            if cell != BLANK {
                let start = if extent.symbols == 0 { extent.len } else { extent.filled.start };
                extent.filled = start..extent.len + 1;
                extent.symbols += 1;
            }
            extent.len += 1;
        }
        extent
    }
}

fn without_quotes(text: &str, quote: char) -> &str {
    text.strip_prefix(quote).and_then(|text| text.strip_suffix(quote)).unwrap_or(text)
}

fn unquoted(cell: &str) -> &str {
    without_quotes(without_quotes(cell, '"'), '\'')
}

fn delimiter(rows: &[&Line], terrain: &Terrain) -> Option<char> {
    let any = |test: &dyn Fn(&str) -> bool| rows.iter().any(|row| test(&row.text));
    let has = |mark: &str| terrain.meaning(mark).is_none() && any(&|text| text.contains(mark));
    // Beside tabs a comma is a decimal mark, unless the tabs only pad the commas.
    let pads_comma = any(&|text| [",\t", ", ", "\t,"].iter().any(|pair| text.contains(pair)));
    // Bars also draw walls, but not between digits.
    let has_bars_and_digits = |text: &str| text.contains('|') && text.contains(char::is_numeric);
    if has(";") {
        Some(';')
    } else if !pads_comma && any(&|text| text.trim_ascii().contains('\t')) {
        Some('\t')
    } else if has(",") {
        Some(',')
    } else if has("|") && rows.iter().all(|row| has_bars_and_digits(&row.text)) {
        Some('|')
    } else {
        None
    }
}

/// Returns whether every second character of every row is a space.
pub(super) fn are_alternating(rows: &[&Line]) -> bool {
    rows.iter().all(|row| row.text.chars().skip(1).step_by(2).all(|c| c == ' '))
}

/// Returns whether spaces stand between single cells, and are not needed as the open ground.
fn are_spaced(rows: &[&Line], terrain: &Terrain) -> bool {
    if !rows.iter().any(|row| row.text.trim_ascii().contains(' ')) {
        return false;
    }
    let words = |row: &Line| row.text.split_ascii_whitespace().count();
    let is_rectangle = rows.iter().all(|row| words(row) == words(rows[0]));
    let cells = rows.iter().flat_map(|row| RowFormat::Spaced.cells(&row.text));
    let symbols: HashSet<&str> = cells.filter(|cell| !is_mark(cell)).collect();
    let is_cell = |cell: &&str| {
        cell.chars().count() == 1 || number(cell).is_some() || is_value_word(cell, terrain)
    };
    let has_ground = symbols.iter().any(|cell| is_ground(cell, terrain));
    symbols.iter().all(is_cell) && (has_ground || (is_rectangle && symbols.len() > 1))
}

/// Returns whether a cell is open ground, other than a blank or a mark.
pub(super) fn is_ground(cell: &str, terrain: &Terrain) -> bool {
    cell != BLANK && plain_meaning(cell, terrain).is_some_and(Meaning::is_open)
}
