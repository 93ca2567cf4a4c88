//! The definitions and scramble files of Rokicki's `twsearch`. `docs/puzzles.md` describes them.

use std::io::BufRead;

use file_io::AtLine;

use super::error::{Cause, ReadError};
use super::notation::{Derived, Notation, is_rotation};
use super::picture::{Picture, Role, Sets};
use super::text::{MAX_BYTES, Text};
use super::{Definition, Given};

/// Reads a definition, from the current line on.
pub(super) fn read_definition(text: &mut Text<impl BufRead>) -> Result<Definition, ReadError> {
    let mut name = String::new();
    let mut sets = Sets::default();
    loop {
        let line = text.number();
        match text.words()[..] {
            ["Name", ref words @ ..] => name = words.join(" "),
            ["Set", name, pieces, orientations] => {
                let (Ok(pieces), Ok(orientations)) = (pieces.parse(), orientations.parse()) else {
                    return Err(text.unexpected("`Set NAME PIECES ORIENTATIONS`"));
                };
                sets.add(name, pieces, orientations).map_err(|cause| cause.at(line))?;
            }
            ["Solved" | "StartState"] if !sets.names.is_empty() => break,
            _ if sets.names.is_empty() => {
                return Err(text.unexpected("`Name` or `Set NAME PIECES ORIENTATIONS`"));
            }
            _ => {
                return Err(
                    text.unexpected("`Set NAME PIECES ORIENTATIONS`, `Solved` or `StartState`")
                );
            }
        }
        text.expect("`Set` or `Solved`")?;
    }
    let solved_line = text.number();
    let first = usize::from(text.line == "Solved");
    let solved = read_block(text, &sets, Picture::identity(&sets.layout), first, Role::Position)?;

    let notation = read_moves(text, &sets)?;
    Definition::new(name, sets, solved, notation).map_err(|cause| cause.at(solved_line))
}

/// Reads the rest of a definition.
fn read_moves(text: &mut Text<impl BufRead>, sets: &Sets) -> Result<Notation, ReadError> {
    let mut notation = Notation::default();
    let mut derived = Vec::new();
    let mut lines_of_derived = Vec::new();
    while text.advance()? {
        let line = text.number();
        let header = text.line.clone();
        match Vec::from_iter(header.split_whitespace())[..] {
            [keyword @ ("Move" | "MoveTransformation"), name] => {
                let first = usize::from(keyword == "Move");
                let mut step =
                    read_block(text, sets, Picture::identity(&sets.layout), first, Role::Move)?
                        .arrangement;
                if keyword == "Move" {
                    // Its twists are listed by where the pieces come from.
                    step.twists = step
                        .pieces
                        .iter()
                        .map(|&source| step.twists[usize::from(source)])
                        .collect();
                }
                notation.add(name, step, !is_rotation(name)).map_err(|cause| cause.at(line))?;
            }
            [keyword @ ("MoveAlias" | "MoveSequence"), name, ref moves @ ..]
                if !moves.is_empty() =>
            {
                let is_default = keyword == "MoveSequence" && !is_rotation(name);
                derived.push(Derived { name: name.to_owned(), moves: moves.join(" "), is_default });
                lines_of_derived.push(line);
            }
            ["Illegal", ..] => return Err(Cause::Illegal.at(line)),
            _ => {
                return Err(text.unexpected(
                    "`Move NAME`, `MoveTransformation`, `MoveAlias` or `MoveSequence`",
                ));
            }
        }
    }
    notation
        .derive(&derived, &sets.layout)
        .map_err(|(index, cause)| cause.at(lines_of_derived[index]))?;
    Ok(notation)
}

/// Reads the lines after the current one, up to `End`. Sets that are left out stay as in `picture`.
fn read_block(
    text: &mut Text<impl BufRead>,
    sets: &Sets,
    mut picture: Picture,
    first: usize,
    role: Role,
) -> Result<Picture, ReadError> {
    const EXPECTED: &str = "the name of a set, or `End`";
    let mut is_read = vec![false; sets.names.len()];
    text.expect(EXPECTED)?;
    while text.line != "End" {
        let [name] = text.words()[..] else { return Err(text.unexpected(EXPECTED)) };
        let set = sets.find(name).map_err(|cause| cause.at(text.number()))?;
        if std::mem::replace(&mut is_read[set], true) {
            return Err(Cause::RepeatedSet { name: name.to_owned() }.at(text.number()));
        }
        text.expect("a row of pieces")?;
        picture
            .read_pieces(sets, set, &text.words(), first, role)
            .map_err(|cause| cause.at(text.number()))?;
        text.expect(EXPECTED)?;
        if text.line.starts_with(|c: char| c.is_ascii_digit() || c == '?' || c == '-')
            && sets.find(&text.line).is_err()
        {
            picture
                .read_twists(sets, set, &text.words(), role)
                .map_err(|cause| cause.at(text.number()))?;
            text.expect(EXPECTED)?;
        }
    }
    Ok(picture)
}

/// Reads the position that begins on the current line, or returns `None` if no block begins there.
pub(super) fn read_position(
    text: &mut Text<impl BufRead>,
    definition: &Definition,
) -> Option<Result<Given, ReadError>> {
    let first = match text.words()[0] {
        "Scramble" | "Solved" => 1,
        "ScrambleState" | "StartState" => 0,
        "ScrambleAlg" => return Some(read_sequence(text, definition)),
        _ => return None,
    };
    let picture =
        read_block(text, &definition.sets, definition.solved.clone(), first, Role::Position);
    Some(picture.map(Given::Picture))
}

fn read_sequence(
    text: &mut Text<impl BufRead>,
    definition: &Definition,
) -> Result<Given, ReadError> {
    let line = text.number();
    let mut moves = String::new();
    loop {
        text.expect("moves, or `End`")?;
        if text.line == "End" {
            let step = definition.notation.sequence(&moves, &definition.sets.layout);
            return step.map(Given::Moves).map_err(|cause| cause.at(line));
        }
        moves += &text.line;
        moves.push(' ');
        if moves.len() > MAX_BYTES {
            return Err(Cause::TooLong { limit: MAX_BYTES }.at(line));
        }
    }
}
