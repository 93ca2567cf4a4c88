//! The words that a board is written in.

pub(crate) const ROW_SEPARATORS: [char; 9] = ['/', '\n', '\r', '[', ']', '(', ')', '{', '}'];
/// Separators between which an empty cell is visible.
pub(crate) const DELIMITERS: [char; 5] = [',', ';', '\t', '|', '│'];

/// Words for the blank, in any letter case. A board has exactly one blank, so a stray mark cannot pass for it.
const BLANK_MARKS: [&str; 10] = ["-1", "?", "b", "e", "o", "blank", "empty", "none", "null", "nan"];

/// Returns whether a character separates cells or rows.
pub(crate) fn is_separator(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, ',' | ';' | '"' | '\'' | '|' | '│')
        || ROW_SEPARATORS.contains(&c)
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// Counts the words that are tiles or blanks.
pub(crate) fn count_tiles(text: &str) -> usize {
    words(text).filter_map(tile_of).count()
}

/// Returns a word's tile, with 0 for the blank.
pub(crate) fn tile_of(word: &str) -> Option<u64> {
    if let Ok(tile) = word.parse() {
        return Some(tile);
    }
    // A mark is often repeated to the width of the tiles, as in `__`.
    let is_repeated = |mark: char| word.chars().all(|c| c.eq_ignore_ascii_case(&mark));
    if !word.is_empty() && ['x', '_', '.', '*', '-'].into_iter().any(is_repeated) {
        return Some(0);
    }
    if BLANK_MARKS.iter().any(|mark| mark.eq_ignore_ascii_case(word)) {
        return Some(0);
    }
    // NumPy and spreadsheets write whole numbers as `7.`, `7.0` or `7E+00`.
    if !word.contains(['.', 'e', 'E']) {
        return None;
    }
    let number: f64 = word.parse().ok()?;
    if number == -1.0 {
        return Some(0);
    }
    if number.fract() == 0.0 && number >= 0.0 { Some(number as u64) } else { None }
}
