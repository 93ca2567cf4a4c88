//! One line of a file, without its comment and with its label separated.

use std::collections::HashSet;

use crate::tiles::model::size::{MAX_SIDE, Size};
use crate::tiles::model::words::{DELIMITERS, count_tiles, is_separator, tile_of, words};

/// With more numbers than this, a text is meant as tiles and is neither a title nor a label.
const MAX_NUMBERS_IN_TITLE: usize = 3;
/// How the name of a goal starts, without its spaces.
const GOAL_NAMES: [&str; 6] =
    ["goal", "target", "finalstate", "finalboard", "endstate", "endboard"];

pub(super) struct Line {
    /// The line number, from 1.
    pub(super) number: u64,
    /// The text before the tiles, such as `7.` or `Start:`.
    pub(super) label: String,
    pub(super) text: String,
    /// The number of cells in `text`. A single word counts its characters, as in `283104765`.
    pub(super) width: usize,
}

impl Line {
    pub(super) fn new(number: u64, content: &str) -> Self {
        let (label, text) = split_label(content);
        let width = cells(text).count();
        Self { number, label: label.to_owned(), text: text.to_owned(), width }
    }

    /// Returns whether the line has a word, and too few numbers to be meant as a board.
    pub(super) fn is_title(&self) -> bool {
        let is_word = |word: &str| {
            tile_of(word).is_none()
                && 2 * word.matches(char::is_alphabetic).count() > word.len().max(2)
        };
        let is_row = self.width > 1 && count_tiles(&self.text) == self.width;
        let has_word = !self.label.is_empty() || words(&self.text).any(is_word);
        (has_word && !is_row || self.crossed_size().is_some())
            && count_tiles(&self.text) <= MAX_NUMBERS_IN_TITLE
    }

    pub(super) fn names_goal(&self) -> bool {
        let whole = format!("{} {}", self.label, self.text).to_lowercase();
        let runs = whole.split(|c: char| !c.is_alphabetic());
        let name: String = runs.filter(|&run| !run.is_empty() && run != "the").take(2).collect();
        GOAL_NAMES.iter().any(|goal| name.starts_with(goal))
    }

    /// Returns the sides, if the line is `3` or `3 4`, perhaps after `N =` or `Size:`.
    pub(super) fn sides(&self) -> Option<[usize; 2]> {
        let name = self.label.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
        let is_named = name.is_empty() || name == "n" || name.ends_with("size");
        let side = |word: &str| word.parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
        match words(&self.text).take(3).map(side).collect::<Option<Vec<_>>>()?[..] {
            [side] if is_named => Some([side, side]),
            [first, second] if is_named => Some([first, second]),
            _ => None,
        }
    }

    /// Returns the size in a word such as `3x4`.
    pub(super) fn crossed_size(&self) -> Option<Size> {
        words(&self.text).find_map(|word| word.parse().ok())
    }

    /// Returns the number after a word that starts with one of `names`, as in `width 3`.
    pub(super) fn number_named(&self, names: &[&str]) -> Option<usize> {
        let whole = format!("{} {}", self.label, self.text).to_lowercase().replace([':', '='], " ");
        let mut rest =
            words(&whole).skip_while(|word| !names.iter().any(|name| word.starts_with(name)));
        rest.nth(1)?.parse().ok()
    }

    /// Returns whether the line numbers the columns from 0, as pandas does.
    pub(super) fn numbers_columns(&self) -> bool {
        words(&self.text).zip(0..).all(|(word, column)| word.parse() == Ok(column))
    }

    pub(super) fn tiles(&self) -> impl Iterator<Item = u64> {
        cells(&self.text).filter_map(tile_of)
    }

    /// Returns whether the line could be the row below another, given the tiles so far. The rows of
    /// a board share no tile, while two boards share all, so a typing mistake does not confuse them.
    pub(super) fn continues(&self, above: &Self, known: &HashSet<u64>) -> bool {
        let shared = self.tiles().filter(|tile| known.contains(tile)).count();
        // A table leaves the blank empty, which makes its row one word short.
        let slack = usize::from([self, above].iter().all(|row| row.text.contains(DELIMITERS)));
        self.label.is_empty()
            && self.width.abs_diff(above.width) <= slack
            && 2 * shared < self.width
    }
}

fn cells(text: &str) -> impl Iterator<Item = &str> {
    let is_unseparated = words(text).nth(1).is_none();
    let characters =
        words(text).filter(move |_| is_unseparated).flat_map(|word| word.matches(|_| true));
    characters.chain(words(text).filter(move |_| !is_unseparated))
}

/// Returns a line up to its `#`, `%` or `//`. `#7` and `,#N/A` are no comments, nor is `//`
/// between tiles.
pub(super) fn without_comment(line: &str) -> &str {
    let is_first = |start: usize| line[..start].trim().is_empty();
    let is_cell = |start: usize| {
        line[..start].ends_with([',', ';']) || line[start + 1..].starts_with(char::is_numeric)
    };
    let mark = line
        .match_indices(['#', '%'])
        .map(|(start, _)| start)
        .take(2)
        .find(|&start| is_first(start) || !is_cell(start));
    let slashes = line
        .find("//")
        .filter(|&start| is_first(start) || line[start..].contains(char::is_alphabetic));
    &line[..mark.into_iter().chain(slashes).min().unwrap_or(line.len())]
}

/// Returns whether a line has only brackets, is ruled like `+---+`, or is a Markdown fence.
pub(super) fn is_decoration(content: &str) -> bool {
    let is_stroke = |c: char| "-=+*_~:".contains(c) || ('\u{2500}'..='\u{257f}').contains(&c);
    content.chars().all(|c| is_stroke(c) || is_separator(c)) || content.starts_with("```")
}

/// Splits off `Start:`, `board =`, `7:`, `7.` or `7)`.
fn split_label(content: &str) -> (&str, &str) {
    if let Some(mark) = content.find([':', '='])
        && count_tiles(&content[..mark]) <= MAX_NUMBERS_IN_TITLE
    {
        return content.split_at(mark + 1);
    }
    let after_digits = content.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    if after_digits.len() < content.trim_start().len()
        && let Some(rest) = after_digits.strip_prefix(['.', ')'])
        && !rest.starts_with(|c: char| !c.is_whitespace())
        // NumPy ends every number with a point.
        && words(rest).next().is_none_or(|next| next == "." || !next.ends_with('.'))
    {
        return content.split_at(content.len() - rest.len());
    }
    ("", content)
}
