//! Files of queries: a source and a target on each line, or DIMACS `.p2p`.

use std::collections::VecDeque;
use std::io::BufRead;

use file_io::{AtLine, Lines};

use super::error::{Cause, ReadError};
use super::headings::end_pairs;
use super::network::Network;
use super::sample::is_comment;
use super::tables::rows::{Row, SEPARATORS, is_decoration};

const MAX_LINE_BYTES: usize = 1 << 20;
/// This many lines above a header are titles. Any before them are bad queries.
const MAX_TITLES: usize = 16;

/// A line that should hold a query.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Query {
    /// Its number, from 1.
    pub line: u64,
    /// The names of the source and the target, which need not be vertices. It is `None` if the line
    /// does not have two names.
    pub ends: Option<[String; 2]>,
}

/// What the lines so far have shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    Unknown,
    /// Two names on each line, with any separator. The source and the target are in these columns.
    Pairs([usize; 2]),
    /// A table whose header has the source and the target in these columns.
    Headed {
        separator: u8,
        columns: [usize; 2],
    },
    /// `p aux sp p2p COUNT`, and then `q SOURCE TARGET` for each query.
    Dimacs,
}

/// The queries of a file, one by one; see [`Network::queries`].
#[derive(Debug)]
pub struct Queries<'a, R> {
    network: &'a Network,
    /// `None` once the file has ended, or cannot be read.
    lines: Option<Lines<R>>,
    form: Form,
    /// Lines not yet returned. While the form is unknown, they may turn out to be titles.
    pending: VecDeque<Query>,
    /// The form and line of what may be a header between spaces, or a title like "Trips from A to B".
    /// It is adopted once a line names two vertices in its columns.
    tentative: Option<(Form, u64)>,
}

impl Network {
    /// Reads a source and a target from each line, separated as the cells of a table are, or the
    /// queries of a DIMACS `.p2p` file. Under a header that names the ends, they may be any two
    /// columns. An `Err` means that the rest of the file cannot be read.
    ///
    /// # Examples
    ///
    /// ```
    /// let network = graphs::read::Reader::new().read("Aix Gap 150".as_bytes())?;
    /// let query = network.queries("to;from\nGap;Aix".as_bytes()).next().unwrap()?;
    /// assert_eq!(query.ends.unwrap(), ["Aix", "Gap"]);
    /// # Ok::<(), graphs::read::ReadError>(())
    /// ```
    pub fn queries<R: BufRead>(&self, text: R) -> Queries<'_, R> {
        let lines = Some(Lines::with_limit(text, MAX_LINE_BYTES));
        Queries {
            network: self,
            lines,
            form: Form::Unknown,
            pending: VecDeque::new(),
            tentative: None,
        }
    }
}

impl<R: BufRead> Iterator for Queries<'_, R> {
    type Item = Result<Query, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.pending.len() <= self.possible_titles()
            && let Some(mut lines) = self.lines.take()
        {
            match self.read_line(&mut lines) {
                Ok(true) => self.lines = Some(lines),
                Ok(false) => {}
                Err(error) => {
                    self.pending.clear();
                    return Some(Err(error));
                }
            }
        }
        self.pending.pop_front().map(Ok)
    }
}

impl<R: BufRead> Queries<'_, R> {
    fn possible_titles(&self) -> usize {
        if self.form == Form::Unknown { MAX_TITLES } else { 0 }
    }

    /// Reads one line, or returns `false` at the end of the file.
    fn read_line(&mut self, lines: &mut Lines<R>) -> Result<bool, ReadError> {
        if !lines.advance()? {
            return Ok(false);
        }
        let line = lines.number();
        let text = str::from_utf8(lines.text()).map_err(|_| Cause::Encoding.at(line))?;
        // A spreadsheet saves an empty row as its separators.
        let is_blank = text.bytes().all(|byte| SEPARATORS.contains(&byte));
        if !is_blank && !is_decoration(lines.text()) {
            self.parse(text, line)?;
        }
        Ok(true)
    }

    fn parse(&mut self, text: &str, line: u64) -> Result<(), ReadError> {
        if let (Form::Unknown, Some((form, header_line))) = (self.form, self.tentative)
            && self.parse_ends(text, form).is_some_and(|ends| self.has_both(&ends))
        {
            self.form = form;
            self.pending.retain(|query| query.line > header_line);
        }
        let mut ends = self.parse_ends(text, self.form);
        // A vertex may well be called `start`, `c` or `#3`, so two vertices are always a query.
        let is_query = ends.as_ref().is_some_and(|ends| self.has_both(ends));
        let words = Vec::from_iter(text.split_whitespace().take(4));
        match (self.form, &words[..]) {
            (Form::Unknown, _) if is_query => {
                self.form = Form::Pairs([0, 1]);
            }
            _ if is_query => {}
            (Form::Unknown, ["p", "aux", "sp", "p2p"]) => {
                self.begin(Form::Dimacs);
                return Ok(());
            }
            (Form::Unknown | Form::Dimacs, ["q", from, to]) => {
                if self.form == Form::Unknown {
                    self.begin(Form::Dimacs);
                }
                ends = Some([from, to].map(|&name| name.to_owned()));
            }
            (Form::Dimacs, ["c", ..]) => return Ok(()),
            (Form::Unknown, _) => match parse_header(text).map_err(|cause| cause.at(line))? {
                Some(form @ Form::Headed { separator: b' ', .. }) => {
                    self.tentative = Some((form, line));
                }
                Some(form) => {
                    self.begin(form);
                    return Ok(());
                }
                None => {}
            },
            _ => {}
        }
        if is_query || !is_comment(text.as_bytes()) {
            self.pending.push_back(Query { line, ends });
        }
        Ok(())
    }

    /// Takes a header, above which there can only have been titles.
    fn begin(&mut self, form: Form) {
        self.form = form;
        self.pending.clear();
    }

    fn has_both(&self, ends: &[String; 2]) -> bool {
        ends.iter().all(|name| self.network.has_vertex(name))
    }

    /// Returns the first way to split a line into two vertices. Failing that, it is the first way to
    /// split it into any two names, so that the caller can say which of them is unknown.
    fn parse_ends(&self, text: &str, form: Form) -> Option<[String; 2]> {
        let pick = |row: &Row, columns: [usize; 2]| columns.map(|one| row.cell(one).to_owned());
        match form {
            Form::Dimacs => None,
            Form::Headed { separator, columns } => Some(pick(&split(text, separator)?, columns)),
            Form::Unknown => self.parse_ends(text, Form::Pairs([0, 1])),
            Form::Pairs(columns) => {
                let rows = SEPARATORS.iter().filter_map(|&separator| split(text, separator));
                let mut pairs = rows.filter(|row| row.filled == 2).map(|row| pick(&row, columns));
                pairs.clone().find(|ends| self.has_both(ends)).or_else(|| pairs.next())
            }
        }
    }
}

fn split(text: &str, separator: u8) -> Option<Row> {
    let mut row = Row::default();
    row.add_line(text, separator).ok()?;
    (row.filled >= 2).then_some(row)
}

/// Returns the form that a line states if it is a header.
fn parse_header(text: &str) -> Result<Option<Form>, Cause> {
    let headings = text.trim_start().trim_start_matches(['#', '%']);
    for separator in SEPARATORS {
        let Some(row) = split(headings, separator) else { continue };
        match end_pairs(row.cells())[..] {
            [] => {}
            [columns] if row.filled == 2 => return Ok(Some(Form::Pairs(columns))),
            [columns] => return Ok(Some(Form::Headed { separator, columns })),
            _ if separator == b' ' => {}
            _ => {
                return Err(Cause::syntax(
                    "one pair of columns for the source and the target",
                    text,
                ));
            }
        }
    }
    Ok(None)
}
