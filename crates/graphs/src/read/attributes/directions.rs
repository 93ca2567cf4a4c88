//! Columns that say in which directions each edge leads.
//!
//! Tools use the same values with different meanings: `T` is true to some, and "towards the first
//! end" to others. So a column is obeyed only if some vocabulary has all of its values, and all such
//! vocabularies agree on them.

use file_io::{AtLine, excerpt};

use crate::read::error::{Cause, ReadError, try_collect, try_push};
use crate::read::headings::DirectionKind;
use crate::read::options::Ways::{Backward, Both, Closed, Forward};
use crate::read::options::{Reader, Setting, Ways};

/// A column with more distinct values is not understood.
const MAX_VALUES: usize = 16;

/// Lists of values, and what they mean. A value in lower case matches in any case, and `_` is blank.
type Vocabulary = &'static [(&'static str, Ways)];

const YES: &str = "yes true t y 1 1.0 ja wahr oui vrai";
const NO: &str = "no false f n 0 0.0 nein falsch non faux";
const WORDS: Vocabulary = &[
    ("directed forward oneway one-way ->", Forward),
    ("backward reverse <-", Backward),
    ("undirected mutual both bidirectional twoway two-way <->", Both),
];
/// An empty `oneway` tag is a two-way street.
const OPEN_STREET_MAP: Vocabulary =
    &[(YES, Forward), (NO, Both), ("_ alternating", Both), ("-1 -1.0 reverse", Backward)];
const OSM2PGROUTING: Vocabulary =
    &[("YES 1", Forward), ("NO UNKNOWN REVERSIBLE 0 2 3", Both), ("REVERSED -1", Backward)];
const GEOFABRIK: Vocabulary = &[("F", Forward), ("T", Backward), ("B", Both)];
const ARCGIS: Vocabulary = &[("ft", Forward), ("tf", Backward), ("_ b", Both), ("N", Closed)];
const SIGNED: Vocabulary = &[("1", Forward), ("0", Both), ("-1", Backward)];
/// A column that a tool left blank says nothing.
const BLANK: Vocabulary = &[("_", Forward)];

impl DirectionKind {
    fn vocabularies(self) -> &'static [Vocabulary] {
        match self {
            Self::Unknown => &[BLANK],
            Self::ForwardOpen => &[&[(YES, Both), (NO, Backward)]],
            Self::BackwardOpen => &[&[(YES, Both), (NO, Forward)]],
            Self::OneWay => &[OPEN_STREET_MAP, OSM2PGROUTING, GEOFABRIK, ARCGIS, WORDS, BLANK],
            Self::TwoWay => &[&[(YES, Both), (NO, Forward)]],
            Self::Named => &[WORDS, SIGNED, &[("0", Forward), ("1", Both)]],
            Self::Directed => &[&[(YES, Forward), (NO, Both)], WORDS],
            Self::Type => &[WORDS],
            // Since version 0.95 of GMNS, -1 says only that the geometry is drawn backwards.
            Self::GmnsFlag => &[SIGNED, &[("1 -1", Forward), ("0", Both)]],
        }
    }
}

fn look_up(vocabulary: Vocabulary, value: &str) -> Option<Ways> {
    let value = if value.is_empty() { "_" } else { value };
    let lower = value.to_lowercase();
    let has_value = |list: &str| list.split(' ').any(|word| word == value || word == lower);
    vocabulary.iter().find(|(list, _)| has_value(list)).map(|&(_, ways)| ways)
}

pub(super) struct DirectionColumn {
    pub(super) kind: DirectionKind,
    /// The distinct values, each with its first line.
    values: Vec<(String, u64)>,
    /// For each edge, the position of its value. Those past [`MAX_VALUES`] share the last.
    codes: Vec<u8>,
}

impl DirectionColumn {
    pub(super) fn new(kind: DirectionKind) -> Self {
        Self { kind, values: Vec::new(), codes: Vec::new() }
    }

    pub(super) fn push(&mut self, value: &str, line: u64) -> Result<(), Cause> {
        let known = self.values.iter().position(|(known, _)| known == value);
        let code = known.unwrap_or(self.values.len()).min(MAX_VALUES);
        if code == self.values.len() {
            self.values.push((excerpt(value), line));
        }
        try_push(&mut self.codes, code as u8)
    }

    /// Returns whether the column turns out to say nothing about direction.
    pub(super) fn is_silent(&self, options: &Reader) -> bool {
        let mut values = self.values.iter().map(|(value, _)| value);
        match self.kind {
            DirectionKind::OneWay => false,
            DirectionKind::Type => values.all(|value| meaning(WORDS, value, options).is_none()),
            _ => values.all(String::is_empty),
        }
    }

    /// Returns the directions of each edge.
    pub(super) fn finish(&self, name: &str, options: &Reader) -> Result<Vec<Ways>, ReadError> {
        let mut readings: Vec<Vec<Option<Ways>>> = Vec::new();
        for vocabulary in self.kind.vocabularies() {
            let reading = self.values.iter().map(|(value, _)| meaning(vocabulary, value, options));
            let reading = Vec::from_iter(reading);
            if !readings.contains(&reading) {
                readings.push(reading);
            }
        }
        let unknowns = |reading: &Vec<Option<Ways>>| reading.iter().filter(|w| w.is_none()).count();
        let fewest = readings.iter().map(unknowns).min().unwrap_or(0);
        readings.retain(|reading| unknowns(reading) == fewest);
        let is_unclear = |&code: &usize| {
            let first = readings[0][code];
            code == MAX_VALUES
                || first.is_none()
                || readings.iter().any(|other| other[code] != first)
        };
        let unclear = Vec::from_iter((0..self.values.len()).filter(is_unclear));
        if !unclear.is_empty() && !options.sets_direction() {
            return Err(self.refusal(name, &readings, &unclear));
        }
        // The caller's word on direction replaces only what is unclear.
        let ways = |&code: &u8| {
            let code = usize::from(code);
            readings[0][code].filter(|_| !unclear.contains(&code)).unwrap_or(Forward)
        };
        Ok(try_collect(self.codes.iter().map(ways))?)
    }

    /// Names the values on which the best `readings` are silent or disagree, with their choices.
    fn refusal(&self, name: &str, readings: &[Vec<Option<Ways>>], unclear: &[usize]) -> ReadError {
        let mut choices: Vec<Vec<Setting>> = Vec::new();
        // Values that no vocabulary has are offered these meanings, in turn.
        let meanings: &[[Ways; 2]] = match unclear.len() {
            1 => &[[Both; 2], [Forward; 2], [Closed; 2]],
            2 => &[[Both, Forward], [Forward, Both]],
            _ => &[],
        };
        for reading in readings {
            for meaning in meanings {
                let setting = |(&code, &unknown): (&usize, &Ways)| {
                    Setting::Direction(
                        self.values[code].0.clone(),
                        reading[code].unwrap_or(unknown),
                    )
                };
                let choice = Vec::from_iter(unclear.iter().zip(meaning).map(setting));
                if !choices.contains(&choice) {
                    choices.push(choice);
                }
            }
        }
        if self.kind == DirectionKind::ForwardOpen {
            choices.push(vec![Setting::Weight(name.to_owned())]);
        }
        choices.extend([vec![Setting::Directed], vec![Setting::Undirected]]);
        let (value, line) = &self.values[unclear[0]];
        let problem = format!("{value:?} under {name:?} does not say which way the edge leads");
        Cause::Unclear { problem, readings: choices }.at(*line)
    }
}

/// Returns what a value means by the caller's word, or else in a vocabulary.
fn meaning(vocabulary: Vocabulary, value: &str, options: &Reader) -> Option<Ways> {
    let given = options.directions.iter().find(|(given, _)| given == value);
    given.map(|&(_, ways)| ways).or_else(|| look_up(vocabulary, value))
}
