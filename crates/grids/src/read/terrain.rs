//! What the user says that cells mean.

use std::ops::RangeInclusive;
use std::str::FromStr;

use file_io::excerpt;

use crate::model::costs::is_valid_cost;

/// An empty cell of a table, or a space in a drawing.
pub(super) const BLANK: &str = " ";

// The readers give each cell as its cost.
pub(super) const WALL: f64 = f64::INFINITY;
pub(super) const OPEN: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Meaning {
    /// A cost, or [`WALL`].
    Ground(f64),
    Start,
    Goal,
}

impl Meaning {
    /// Returns whether it is ground that is not a wall.
    pub(super) fn is_open(self) -> bool {
        matches!(self, Self::Ground(cost) if cost != WALL)
    }

    pub(super) fn cost(self) -> f64 {
        match self {
            Self::Ground(cost) => cost,
            Self::Start | Self::Goal => OPEN,
        }
    }
}

/// Returns the value of a cell such as `7`, `-1`, `1.0`, `1,0` or `1.0e+00`.
pub(super) fn number(cell: &str) -> Option<f64> {
    // A comma inside a cell cannot be the separator, so it is a decimal mark.
    let value = if cell.contains(',') { cell.replace(',', ".").parse() } else { cell.parse() };
    let value: f64 = value.ok().filter(|value: &f64| !value.is_nan())?;
    if value != 0.0 && value.is_finite() {
        return Some(value);
    }
    // A number beyond the range of a float must not pass for 0 or infinity, which may be walls.
    let is_out_of_range =
        cell.split(['e', 'E']).next()?.contains(|digit| ('1'..='9').contains(&digit));
    let nearest = if value == 0.0 { f64::MIN_POSITIVE } else { f64::MAX };
    Some(if is_out_of_range { nearest.copysign(value) } else { value })
}

/// What an entry of a legend applies to.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Key {
    /// A range of numbers, in any spelling. A single number is a range with equal ends.
    Numbers(RangeInclusive<f64>),
    Colour([u8; 3]),
    Text(String),
}

impl Key {
    /// Returns `None` for `*`.
    fn parse(text: &str) -> Option<Self> {
        let (low, high) = text.split_once("..").unwrap_or((text, text));
        if let Some((low, high)) = number(low).zip(number(high)) {
            return Some(Self::Numbers(low..=high));
        }
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == "rrggbb".len());
        if let Some(Ok(colour)) = digits.map(|digits| u32::from_str_radix(digits, 16)) {
            let [_, rgb @ ..] = colour.to_be_bytes();
            return Some(Self::Colour(rgb));
        }
        Some(Self::Text(match text {
            "*" => return None,
            r"\*" => "*".to_owned(),
            "comma" => ",".to_owned(),
            "" | "space" | "' '" | "\" \"" => BLANK.to_owned(),
            _ => text.to_owned(),
        }))
    }
}

/// What the cells of a map mean: a legend such as `.=1,~=5,*=wall`, or `numbers`.
///
/// Entries are separated by commas. Each is `numbers` or `KEY=VALUE`:
///
/// | | |
/// | --- | --- |
/// | `numbers` | Each number that no entry names is the cost of its cell. 0 is a wall, unless `0=0` is given |
/// | Key | A symbol, a word, a number, a range such as `0..127`, `space`, `comma`, or `*` for all the rest. `\*` is the star itself. In a picture, grey levels, `#rrggbb` or `transparent` |
/// | Value | A cost such as `5`, `0.25` or `0`, `wall`, `start` or `goal` |
///
/// Without `*`, a symbol that is not listed keeps its usual meaning. The default lists nothing.
/// [`Reader`](super::Reader) has an example.
#[derive(Clone, Debug, Default)]
#[doc(alias("legend", "weights", "costs"))]
pub struct Terrain {
    entries: Vec<(Key, Meaning)>,
    pub(super) numbers_are_costs: bool,
    /// The meaning of `*`.
    pub(super) rest: Option<Meaning>,
    /// The entries as they were given.
    written: Vec<String>,
}

/// Why some text is not a [`Terrain`].
#[derive(Debug, thiserror::Error)]
#[error("{entry:?} {fault}")]
pub struct TerrainError {
    entry: String,
    fault: &'static str,
}

impl Terrain {
    /// Reads each number, or each digit where nothing separates the cells, as the cost of entering that
    /// cell. 0 is a wall.
    pub(super) fn numbers() -> Self {
        Self { numbers_are_costs: true, written: vec!["numbers".to_owned()], ..Self::default() }
    }

    /// Returns this legend with more entries, apart from those for cells that it already names.
    pub(super) fn extended(&self, entries: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut terrain = self.clone();
        for entry in entries {
            terrain.add(entry.as_ref()).ok();
        }
        terrain
    }

    /// Returns the option for this legend with more entries, quoted for a shell.
    pub(super) fn option(&self, entries: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        format!("--terrain '{}'", self.extended(entries).written.join(",").replace('\'', r"'\''"))
    }

    pub(super) fn gives(&self, meaning: Meaning) -> bool {
        self.entries.iter().any(|entry| entry.1 == meaning)
    }

    /// Returns the meaning that the legend gives a cell, ignoring `*`. An empty cell is a space.
    pub(super) fn meaning(&self, cell: &str) -> Option<Meaning> {
        if let Some(value) = number(cell) {
            return self.meaning_of_number(value);
        }
        // Programs write `nan`, `NaN` and `-nan`.
        let is_nan = |text: &str| text.parse().is_ok_and(f64::is_nan);
        let names_cell = |text: &str| text == cell || (is_nan(text) && is_nan(cell));
        self.find(|key| matches!(key, Key::Text(text) if names_cell(text)))
    }

    /// Returns the meaning of the first entry whose key passes a test.
    pub(super) fn find(&self, test: impl Fn(&Key) -> bool) -> Option<Meaning> {
        self.entries.iter().find(|(key, _)| test(key)).map(|entry| entry.1)
    }

    pub(super) fn meaning_of_number(&self, value: f64) -> Option<Meaning> {
        let listed = self.find(|key| matches!(key, Key::Numbers(range) if range.contains(&value)));
        if listed.is_some() || !self.numbers_are_costs {
            return listed;
        }
        if value == 0.0 { Some(Meaning::Ground(WALL)) } else { ground(value) }
    }

    fn add(&mut self, entry: &str) -> Result<(), &'static str> {
        const REPEATED: &str = "names a cell for the second time";
        if entry.trim().eq_ignore_ascii_case("numbers") {
            self.numbers_are_costs = true;
        } else {
            let (key, value) = entry
                .rsplit_once('=')
                .filter(|(key, _)| !key.is_empty())
                .ok_or("is neither `numbers` nor like `~=5` or `#=wall`")?;
            let meaning = parse_meaning(value.trim())
                .ok_or("must end in a cost such as 5 or 0.25, `wall`, `start` or `goal`")?;
            match Key::parse(key.trim()) {
                None if self.rest.is_some() => return Err(REPEATED),
                None => self.rest = Some(meaning),
                Some(key) if self.entries.iter().any(|entry| entry.0 == key) => {
                    return Err(REPEATED);
                }
                Some(key) => self.entries.push((key, meaning)),
            }
        }
        self.written.push(entry.to_owned());
        Ok(())
    }
}

fn ground(cost: f64) -> Option<Meaning> {
    (is_valid_cost(cost) || cost == WALL).then_some(Meaning::Ground(cost))
}

fn parse_meaning(value: &str) -> Option<Meaning> {
    match value.to_ascii_lowercase().as_str() {
        "wall" => Some(Meaning::Ground(WALL)),
        "start" => Some(Meaning::Start),
        "goal" => Some(Meaning::Goal),
        cost => ground(number(cost)?),
    }
}

impl FromStr for Terrain {
    type Err = TerrainError;

    fn from_str(legend: &str) -> Result<Self, TerrainError> {
        let mut terrain = Self::default();
        for entry in legend.split(',') {
            terrain.add(entry).map_err(|fault| TerrainError { entry: excerpt(entry), fault })?;
        }
        Ok(terrain)
    }
}
