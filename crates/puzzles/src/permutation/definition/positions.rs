//! Reading positions: scrambles, stickers, and the blocks and patterns of files.

use std::io::BufRead;

use file_io::AtLine;

use super::error::{Cause, ReadError};
use super::text::Text;
use super::{Definition, Given, kpuzzle, tws};
use crate::permutation::Position;

/// The positions of a file, each with the line on which it begins; see [`Definition::positions`].
#[derive(Debug)]
pub struct Positions<'a, R> {
    pub(super) definition: &'a Definition,
    /// `None` once nothing more can be read.
    pub(super) text: Option<Text<R>>,
}

impl<R: BufRead> Positions<'_, R> {
    pub(super) fn next_given(&mut self) -> Option<Result<(u64, Given), ReadError>> {
        let mut text = self.text.take()?;
        match text.advance() {
            Ok(true) => {}
            Ok(false) => return None,
            Err(error) => return Some(Err(error)),
        }
        let line = text.number();
        let given = if text.is_json() {
            let picture =
                text.rest().and_then(|json| Ok(kpuzzle::read_pattern(&json, self.definition)?));
            return Some(picture.map(|picture| (line, Given::Picture(picture))));
        } else if let Some(given) = tws::read_position(&mut text, self.definition) {
            // The rest of a bad block is skipped, so that none of its rows is taken for a scramble.
            while text.line != "End" {
                if !matches!(text.advance(), Ok(true)) {
                    return Some(given.map(|given| (line, given)));
                }
            }
            given
        } else {
            self.definition.read_line(&text.line).map_err(|cause| cause.at(line))
        };
        self.text = Some(text);
        Some(given.map(|given| (line, given)))
    }
}

impl<R: BufRead> Iterator for Positions<'_, R> {
    type Item = Result<(u64, Position), ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_given()?.and_then(|(line, given)| {
            Ok((line, self.definition.position_of(given).map_err(|cause| cause.at(line))?))
        }))
    }
}

impl Definition {
    /// Reads a scramble or, for a built-in cube, its stickers.
    pub(super) fn read_line(&self, line: &str) -> Result<Given, Cause> {
        let (line, _) = line.split_once("//").unwrap_or((line, ""));
        // Lists of scrambles are often numbered.
        let line = match line.trim_start().split_once(". ") {
            Some((number, rest)) if number.parse::<u64>().is_ok() => rest,
            _ => line,
        };
        let moves = self.notation.sequence(line, &self.sets.layout);
        let Some(cube) = &self.cube else { return moves.map(Given::Moves) };

        let is_separator = |c: char| c.is_whitespace() || c == ',' || c == '/';
        let letters: Vec<_> =
            line.chars().filter(|&c| !is_separator(c)).map(|c| c.to_ascii_uppercase()).collect();
        // If it is neither, the error is about stickers where there is nothing but letters, enough for half a cube.
        let means_stickers =
            2 * letters.len() >= cube.stickers() && letters.iter().all(char::is_ascii_alphabetic);
        match (moves, cube.read_stickers(&letters)) {
            (Ok(_), Ok(_)) => Err(Cause::MovesOrStickers),
            (Ok(step), _) | (_, Ok(step)) => Ok(Given::Moves(step)),
            (Err(of_moves), Err(of_stickers)) => {
                Err(if means_stickers { of_stickers } else { of_moves })
            }
        }
    }
}
