//! The KPuzzle definitions and patterns of `cubing.js`, which are JSON. `docs/puzzles.md` describes them.

use file_io::excerpt;
use serde_json::{Map, Value};

use super::Definition;
use super::error::Cause;
use super::notation::{Derived, Notation, is_rotation};
use super::picture::{Picture, Role, Sets};

pub(super) fn read_definition(json: &[u8]) -> Result<Definition, Cause> {
    let root = parse(json)?;
    let mut sets = Sets::default();
    field(&root, "orbits", |orbits| {
        let orbits = orbits.as_array().ok_or_else(|| unexpected("a list", orbits))?;
        for (index, orbit) in orbits.iter().enumerate() {
            let mut add = || {
                let name = field(orbit, "orbitName", string)?;
                sets.add(
                    name,
                    field(orbit, "numPieces", count)?,
                    field(orbit, "numOrientations", count)?,
                )
            };
            add().map_err(|cause| within(&index.to_string(), cause))?;
        }
        Ok(())
    })?;
    let identity = Picture::identity(&sets.layout);
    let solved = field(&root, "defaultPattern", |value| {
        read_orbits(value, &sets, identity.clone(), Role::Position)
    })?;

    let mut notation = Notation::default();
    field(&root, "moves", |moves| {
        for (name, value) in object(moves)? {
            let step = read_orbits(value, &sets, identity.clone(), Role::Move);
            step.and_then(|step| notation.add(name, step.arrangement, !is_rotation(name)))
                .map_err(|cause| within(name, cause))?;
        }
        Ok(())
    })?;
    if !root["derivedMoves"].is_null() {
        field(&root, "derivedMoves", |derived| derive(object(derived)?, &sets, &mut notation))?;
    }
    let name = root["name"].as_str().unwrap_or_default().to_owned();
    Definition::new(name, sets, solved, notation).map_err(|cause| within("defaultPattern", cause))
}

/// Sets that are left out stay solved.
pub(super) fn read_pattern(json: &[u8], definition: &Definition) -> Result<Picture, Cause> {
    read_orbits(&parse(json)?, &definition.sets, definition.solved.clone(), Role::Position)
}

fn derive(derived: &Map<String, Value>, sets: &Sets, notation: &mut Notation) -> Result<(), Cause> {
    let mut all = Vec::new();
    for (name, moves) in derived {
        let moves = string(moves).map_err(|cause| within(name, cause))?.to_owned();
        all.push(Derived { name: name.clone(), moves, is_default: !is_rotation(name) });
    }
    notation.derive(&all, &sets.layout).map_err(|(index, cause)| within(&all[index].name, cause))
}

fn read_orbits(
    value: &Value,
    sets: &Sets,
    mut picture: Picture,
    role: Role,
) -> Result<Picture, Cause> {
    let [pieces, twists, expected] = match role {
        Role::Position => ["pieces", "orientation", "`pieces`, `orientation` or `orientationMod`"],
        Role::Move => ["permutation", "orientationDelta", "`permutation` or `orientationDelta`"],
    };
    for (name, orbit) in object(value)?.iter().filter(|(name, _)| *name != "$schema") {
        let set = sets.find(name)?;
        let mut read = || {
            let is_known = |key: &&String| {
                [pieces, twists].contains(&key.as_str())
                    || (*key == "orientationMod" && role == Role::Position)
            };
            if let Some(key) = object(orbit)?.keys().find(|key| !is_known(key)) {
                return Err(Cause::Unexpected { expected, found: excerpt(key) });
            }
            field(orbit, pieces, |value| {
                row(value, |row| picture.read_pieces(sets, set, row, 0, role))
            })?;
            if !orbit[twists].is_null() {
                field(orbit, twists, |value| {
                    row(value, |row| picture.read_twists(sets, set, row, role))
                })?;
            }
            if !orbit["orientationMod"].is_null() {
                field(orbit, "orientationMod", |value| {
                    row(value, |row| picture.read_moduli(sets, set, row))
                })?;
            }
            Ok(())
        };
        read().map_err(|cause| within(name, cause))?;
    }
    Ok(picture)
}

fn parse(json: &[u8]) -> Result<Value, Cause> {
    serde_json::from_slice(json).map_err(|error| Cause::Json { message: error.to_string() })
}

/// Reads a member of an object, which is null if it is missing, and puts its name ahead of any error.
fn field<'a, T>(
    value: &'a Value,
    name: &str,
    read: impl FnOnce(&'a Value) -> Result<T, Cause>,
) -> Result<T, Cause> {
    read(&value[name]).map_err(|cause| within(name, cause))
}

fn within(name: &str, cause: Cause) -> Cause {
    match cause {
        Cause::InValue { path, cause } => {
            Cause::InValue { path: format!("{}.{path}", excerpt(name)), cause }
        }
        cause => Cause::InValue { path: excerpt(name), cause: Box::new(cause) },
    }
}

/// Passes the entries of a list to `read` as the words of a row.
fn row(value: &Value, read: impl FnOnce(&[&str]) -> Result<(), Cause>) -> Result<(), Cause> {
    let entries = value.as_array().ok_or_else(|| unexpected("a list of numbers", value))?;
    let words: Vec<_> = entries.iter().map(Value::to_string).collect();
    read(&Vec::from_iter(words.iter().map(String::as_str)))
}

fn object(value: &Value) -> Result<&Map<String, Value>, Cause> {
    value.as_object().ok_or_else(|| unexpected("an object", value))
}

fn string(value: &Value) -> Result<&str, Cause> {
    value.as_str().ok_or_else(|| unexpected("a string", value))
}

fn count(value: &Value) -> Result<usize, Cause> {
    let count = value.as_u64().and_then(|count| usize::try_from(count).ok());
    count.ok_or_else(|| unexpected("a whole number", value))
}

fn unexpected(expected: &'static str, found: &Value) -> Cause {
    if found.is_null() {
        Cause::Missing { expected }
    } else {
        Cause::Unexpected { expected, found: excerpt(found.to_string()) }
    }
}
