//! Files with one vertex on each line, such as the origins of a matrix.

use std::io::BufRead;

use file_io::{AtLine, Lines};

use super::error::{Cause, ReadError};
use super::headings::names_vertices;
use super::network::Network;
use super::tables::rows::{Row, SEPARATORS, is_decoration};

const MAX_LINE_BYTES: usize = 1 << 20;

/// A line such as `#8` is no comment here, since it may be a misspelt vertex.
fn is_remark(line: &str) -> bool {
    line.split_whitespace().next().is_some_and(|word| word.chars().all(|mark| "#%".contains(mark)))
}

impl Network {
    /// Reads the name of a vertex from each line, and returns the names in order.
    ///
    /// Empty lines are skipped, and so are comments, which begin with `#` or `%` and a space. So is a heading above the names, such as `id` or `origin`, with any
    /// titles above it. A line that names a vertex is never skipped.
    ///
    /// # Errors
    ///
    /// Any other line that is no vertex, or a file that names none.
    ///
    /// # Examples
    ///
    /// ```
    /// let network = graphs::read::Reader::new().read("Aix Gap 150".as_bytes())?;
    /// assert_eq!(network.vertex_list("origin\n\"Gap\"\n\nAix;\n".as_bytes())?, ["Gap", "Aix"]);
    /// # Ok::<(), graphs::read::ReadError>(())
    /// ```
    pub fn vertex_list(&self, text: impl BufRead) -> Result<Vec<String>, ReadError> {
        let mut lines = Lines::with_limit(text, MAX_LINE_BYTES);
        let mut names = Vec::new();
        // The first line that is wrong unless a heading follows it.
        let mut title: Option<(String, u64)> = None;
        while lines.advance()? {
            let line = lines.number();
            let text = str::from_utf8(lines.text()).map_err(|_| Cause::Encoding.at(line))?;
            let name = self.name_in(text);
            if self.has_vertex(&name) {
                names.push(name);
            } else if name.is_empty() || is_decoration(lines.text()) || is_remark(text) {
                continue;
            } else if names.is_empty() && names_vertices(&name) {
                title = None;
            } else {
                title.get_or_insert((name, line));
            }
            if title.is_some() && !names.is_empty() {
                break;
            }
        }
        if let Some((name, line)) = title {
            self.vertex(&name).map_err(|unknown| Cause::NotListable(Box::new(unknown)).at(line))?;
        }
        if names.is_empty() {
            return Err(Cause::NoVertices.into());
        }
        Ok(names)
    }

    /// Returns a line as it is if that is a vertex, and otherwise without the quotes and the empty cells that a
    /// spreadsheet adds.
    fn name_in(&self, text: &str) -> String {
        if self.has_vertex(text) {
            return text.trim().to_owned();
        }
        let separator =
            SEPARATORS.into_iter().find(|&mark| text.trim_matches(' ').ends_with(char::from(mark)));
        let mut row = Row::default();
        match row.add_line(text, separator.unwrap_or(b'\t')) {
            Ok(()) if row.filled <= 1 => row.cell(0).to_owned(),
            _ => text.trim().to_owned(),
        }
    }
}
