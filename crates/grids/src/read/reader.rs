//! From bytes to a maze: detects the format, and hands over to its parser.

use std::io::{BufRead, Read};
use std::ops::RangeInclusive;

use file_io::AtLine;

use super::error::{Cause, ReadError};
use super::header::Header;
use super::maze::Maze;
use super::signature::{Binary, SIGNATURE_BYTES, other_text_format};
use super::terrain::Terrain;
use super::text::Text;
use super::{lists, table};

/// Reads maps, with settings.
///
/// # Examples
///
/// ```
/// use grids::{Point, read::Reader};
///
/// let reader = Reader::new().terrain(".=1,~=5,*=wall".parse()?);
/// let grid = reader.read(".~^\n...\n".as_bytes())?.grid;
/// assert_eq!(grid.cost(Point::new(1, 0)), Some(5.0));
/// assert!(!grid.is_open(Point::new(2, 0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Reader {
    pub(super) terrain: Terrain,
    pub(super) lines: Option<RangeInclusive<u32>>,
    pub(super) columns: Option<RangeInclusive<u32>>,
    pub(super) spaced: Option<bool>,
}

impl Reader {
    /// Returns a reader that gives cells their usual meanings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets what the cells mean.
    #[must_use]
    pub fn terrain(self, terrain: Terrain) -> Self {
        Self { terrain, ..self }
    }

    /// Says which lines of a text, from 1, hold the map. None of them is then a title or a size.
    #[must_use]
    pub fn lines(self, lines: RangeInclusive<u32>) -> Self {
        Self { lines: Some(lines), ..self }
    }

    /// Says which columns of a drawing or a table, from 1, are cells. Where spaces are the open
    /// ground, short rows are filled up with them. An end of `u32::MAX` is that of the rows.
    #[must_use]
    pub fn columns(self, columns: RangeInclusive<u32>) -> Self {
        Self { columns: Some(columns), ..self }
    }

    /// Says whether spaces separate the cells, or else each character is a cell.
    #[must_use]
    pub fn spaced(self, spaced: bool) -> Self {
        Self { spaced: Some(spaced), ..self }
    }

    /// Reads a map, whose format is detected from how it begins.
    ///
    /// In plain text `#` or `1` is a wall; `.`, `0` or a space is open; `S` is the start, and `G` a
    /// goal. In a picture, dark is a wall.
    ///
    /// # Errors
    ///
    /// The first thing wrong or unclear, with its line.
    pub fn read(&self, mut source: impl BufRead) -> Result<Maze, ReadError> {
        let mut start = Vec::new();
        if let Err(error) = source.by_ref().take(SIGNATURE_BYTES).read_to_end(&mut start) {
            let lines_read = start.iter().filter(|&&byte| byte == b'\n').count();
            return Err(Cause::Io(error).at(lines_read as u64 + 1));
        }
        let source = start.as_slice().chain(source);
        match Binary::of(&start) {
            None => self.read_text(Text::new(source, self.lines.clone())?),
            Some(Binary::Other(cause)) => Err(cause.into()),
            #[cfg(feature = "pictures")]
            Some(format) => {
                self.refuse_table_settings(self.lines.is_some())?;
                Ok(super::picture::read(&format, source, &self.terrain)?)
            }
            #[cfg(not(feature = "pictures"))]
            Some(_) => Err(Cause::BadPicture("the feature `pictures` is off".to_owned()).into()),
        }
    }

    fn read_text(&self, text: Text<impl BufRead>) -> Result<Maze, ReadError> {
        let sample = text.sample.as_slice();
        if let Some(cause) = other_text_format(sample) {
            Err(cause.into())
        } else if let Some(header) = Header::find(sample)? {
            self.refuse_table_settings(false)?;
            header.read(text.skip(header.lines), &self.terrain)
        } else if let Some((line, byte)) = lists::find(sample, &self.terrain) {
            self.refuse_table_settings(false)?;
            lists::read(text.skip(line), byte, &self.terrain)
        } else {
            table::sniff(sample, self)?.read(text)
        }
    }

    /// Returns whether the caller has said where the rows end.
    pub(super) fn has_last_line(&self) -> bool {
        self.lines.as_ref().is_some_and(|lines| *lines.end() < u32::MAX)
    }

    /// Refuses the settings for drawings and tables, in a format that cannot apply them.
    fn refuse_table_settings(&self, has_other: bool) -> Result<(), Cause> {
        if has_other || self.columns.is_some() || self.spaced.is_some() {
            let remedy = "--lines, --columns and --spaced are for drawings and tables";
            return Err(Cause::OtherFormat { format: "a format that states its layout", remedy });
        }
        Ok(())
    }
}
