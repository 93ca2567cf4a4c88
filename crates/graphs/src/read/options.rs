//! What a caller can say about a file that the file itself does not state.

use std::fmt::{self, Display};
use std::path::Path;

/// A file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `p sp N M`, and then a line `a U V W` for each edge.
    Dimacs,
    /// A table of edges, separated by tabs or spaces.
    Edges,
    /// A table of edges, separated by tabs, semicolons, commas or bars.
    Csv,
    /// GraphML.
    GraphMl,
    /// A square matrix in the Matrix Market exchange format.
    MatrixMarket,
    /// A network file of the transportation test problems.
    Tntp,
    /// An adjacency matrix, with or without labels.
    Matrix,
    /// A vertex and then its neighbours on each line.
    AdjacencyList,
}

/// The mark that begins a weight's decimals. The other one may group thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// `1.5`
    Point,
    /// `1,5`
    Comma,
}

/// What to do with names that differ only in letter case or spacing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    /// They are one vertex.
    Ignore,
    /// They are different vertices.
    Keep,
}

/// What a 0 off the diagonal of a matrix means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zero {
    /// An edge that costs nothing.
    Free,
    /// No edge.
    Absent,
}

/// The directions in which an edge can be taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ways {
    /// From its first end to its second.
    Forward,
    /// From its second end to its first.
    Backward,
    /// Either way.
    Both,
    /// Neither way.
    Closed,
}

impl Ways {
    pub(super) fn new(forward: bool, backward: bool) -> Self {
        match (forward, backward) {
            (true, true) => Self::Both,
            (true, false) => Self::Forward,
            (false, true) => Self::Backward,
            (false, false) => Self::Closed,
        }
    }

    pub(super) fn forward(self) -> bool {
        matches!(self, Self::Forward | Self::Both)
    }

    pub(super) fn backward(self) -> bool {
        matches!(self, Self::Backward | Self::Both)
    }

    /// Returns the directions that both allow.
    pub(super) fn and(self, other: Self) -> Self {
        Self::new(self.forward() && other.forward(), self.backward() && other.backward())
    }
}

/// One statement about a file. It displays as the option of the `fgh` command that makes it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    /// The format.
    Format(Format),
    /// Whether a table's first row is a header.
    Header(bool),
    /// The columns of the ends, by heading or by number from 1.
    Ends(String, String),
    /// The column or attribute of the weights, by name or by number from 1.
    Weight(String),
    /// Every edge that is not closed costs 1.
    Unweighted,
    /// Each edge leads one way, even if the file calls it undirected.
    Directed,
    /// Each edge that is not closed leads both ways.
    Undirected,
    /// What a value in a column of directions means.
    Direction(String, Ways),
    /// The decimal mark of the weights.
    Decimal(DecimalMark),
    /// The weight of an edge that has none: a number, or `inf` to close the edge.
    EmptyWeight(String),
    /// Weights may be rounded as far as it takes for their sums to fit 64 bits.
    Round,
    /// Whether letter case and spacing distinguish names.
    Case(Case),
    /// What a 0 in a matrix means.
    Zero(Zero),
}

/// The name and the value of each option that takes a fixed word, or none.
const FIXED_OPTIONS: [(&str, &str, Setting); 20] = [
    ("format", "dimacs", Setting::Format(Format::Dimacs)),
    ("format", "edges", Setting::Format(Format::Edges)),
    ("format", "csv", Setting::Format(Format::Csv)),
    ("format", "graphml", Setting::Format(Format::GraphMl)),
    ("format", "mtx", Setting::Format(Format::MatrixMarket)),
    ("format", "tntp", Setting::Format(Format::Tntp)),
    ("format", "matrix", Setting::Format(Format::Matrix)),
    ("format", "adjlist", Setting::Format(Format::AdjacencyList)),
    ("header", "", Setting::Header(true)),
    ("no-header", "", Setting::Header(false)),
    ("unweighted", "", Setting::Unweighted),
    ("directed", "", Setting::Directed),
    ("undirected", "", Setting::Undirected),
    ("decimal", "point", Setting::Decimal(DecimalMark::Point)),
    ("decimal", "comma", Setting::Decimal(DecimalMark::Comma)),
    ("round", "", Setting::Round),
    ("case", "ignore", Setting::Case(Case::Ignore)),
    ("case", "keep", Setting::Case(Case::Keep)),
    ("zero", "free", Setting::Zero(Zero::Free)),
    ("zero", "absent", Setting::Zero(Zero::Absent)),
];

const WAYS: [(&str, Ways); 4] = [
    ("forward", Ways::Forward),
    ("backward", Ways::Backward),
    ("both", Ways::Both),
    ("closed", Ways::Closed),
];

/// Why an option makes no [`Setting`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BadOption {
    /// No option has this name.
    #[error("there is no such option")]
    Name,
    /// The value is not of this form.
    #[error("expected {0}")]
    Value(String),
}

impl Setting {
    /// Undoes [`Display`]: takes an option's name without the dashes, and its value, which is empty for a switch.
    ///
    /// # Errors
    ///
    /// No setting is written so.
    pub fn from_option(name: &str, value: &str) -> Result<Self, BadOption> {
        let expected = |form: &str| BadOption::Value(form.to_owned());
        match name {
            "weight" => Ok(Self::Weight(value.to_owned())),
            "empty-weight" => Ok(Self::EmptyWeight(value.to_owned())),
            "ends" => match value.split(',').map(str::trim).collect::<Vec<_>>()[..] {
                [from, to] if !from.is_empty() && !to.is_empty() => {
                    Ok(Self::Ends(from.to_owned(), to.to_owned()))
                }
                _ => Err(expected("two columns, such as source,target or 2,3")),
            },
            "direction" => {
                let (cell, word) = value.rsplit_once('=').unwrap_or_default();
                match WAYS.iter().find(|(known, _)| known.eq_ignore_ascii_case(word)) {
                    Some(&(_, ways)) => Ok(Self::Direction(cell.trim().to_owned(), ways)),
                    None => Err(expected("a value, =, and forward, backward, both or closed")),
                }
            }
            _ => {
                let mut options = FIXED_OPTIONS.into_iter();
                let found = options.find(|row| row.0 == name && row.1.eq_ignore_ascii_case(value));
                found.map(|(.., setting)| setting).ok_or_else(|| match &Self::words_of(name)[..] {
                    [] => BadOption::Name,
                    [""] => expected("no value"),
                    words => expected(&format!("one of {}", words.join(", "))),
                })
            }
        }
    }

    /// Returns the values of an option that takes one of a few words.
    pub fn words_of(name: &str) -> Vec<&'static str> {
        FIXED_OPTIONS.iter().filter(|row| row.0 == name).map(|row| row.1).collect()
    }
}

impl Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (option, value) = match self {
            Self::Ends(from, to) => ("ends", format!("{from},{to}")),
            Self::Weight(column) => ("weight", column.clone()),
            Self::EmptyWeight(weight) => ("empty-weight", weight.clone()),
            Self::Direction(value, ways) => {
                let (word, _) =
                    WAYS.iter().find(|(_, known)| known == ways).expect("all are listed");
                ("direction", format!("{value}={word}"))
            }
            _ => match FIXED_OPTIONS.iter().find(|row| row.2 == *self).expect("all are listed") {
                (option, "", _) => return write!(f, "--{option}"),
                (option, word, _) => (*option, word.to_string()),
            },
        };
        // The text is pasted into a shell, and may come from the file. Some shells expand `=word`.
        let is_plain = |c: char| c.is_alphanumeric() || "_,.=-".contains(c);
        if value.chars().all(is_plain) && !value.starts_with('=') {
            write!(f, "--{option} {value}")
        } else {
            write!(f, "--{option} '{}'", value.replace('\'', r"'\''"))
        }
    }
}

/// Reads a graph. What is not set must be clear from the file.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Reader {
    pub(super) format: Option<Format>,
    pub(super) header: Option<bool>,
    pub(super) ends: Option<[String; 2]>,
    pub(super) weight: Option<String>,
    pub(super) unweighted: bool,
    pub(super) undirected: bool,
    pub(super) directed: bool,
    pub(super) directions: Vec<(String, Ways)>,
    pub(super) decimal: Option<DecimalMark>,
    pub(super) empty_weight: Option<String>,
    pub(super) round: bool,
    pub(super) case: Option<Case>,
    pub(super) zero: Option<Zero>,
}

impl Reader {
    /// Returns a reader of any format.
    pub fn new() -> Self {
        Self::default()
    }

    /// Returns a reader for the file of this name. Nothing within an adjacency list distinguishes it from a
    /// list of edges, so the ending `.adjlist` does.
    pub fn for_file(path: &Path) -> Self {
        let name = path.to_string_lossy().to_lowercase();
        let is_adjacency_list = name.trim_end_matches(".gz").ends_with(".adjlist");
        Self { format: is_adjacency_list.then_some(Format::AdjacencyList), ..Self::new() }
    }

    /// Adds a setting, in place of any that it contradicts.
    ///
    /// # Examples
    ///
    /// ```
    /// use graphs::read::{Reader, Setting};
    ///
    /// let text = "from,to,km,miles\nAix,Gap,150,93\n".as_bytes();
    /// let refusal = Reader::new().read(text).unwrap_err().to_string();
    /// assert!(refusal.ends_with("give --weight km or --weight miles"));
    /// assert!(Reader::new().with(Setting::Weight("km".into())).read(text).is_ok());
    /// ```
    pub fn with(mut self, setting: Setting) -> Self {
        match setting {
            Setting::Format(format) => self.format = Some(format),
            Setting::Header(header) => self.header = Some(header),
            Setting::Ends(from, to) => self.ends = Some([from, to]),
            Setting::Weight(column) => (self.weight, self.unweighted) = (Some(column), false),
            Setting::Unweighted => (self.weight, self.unweighted) = (None, true),
            Setting::Directed => (self.directed, self.undirected) = (true, false),
            Setting::Undirected => (self.directed, self.undirected) = (false, true),
            Setting::Direction(value, ways) => self.directions.insert(0, (value, ways)),
            Setting::Decimal(mark) => self.decimal = Some(mark),
            Setting::EmptyWeight(weight) => self.empty_weight = Some(weight),
            Setting::Round => self.round = true,
            Setting::Case(case) => self.case = Some(case),
            Setting::Zero(zero) => self.zero = Some(zero),
        }
        self
    }

    /// Returns whether `setting` would repeat or replace one that is set.
    pub(super) fn has_settled(&self, setting: &Setting) -> bool {
        match setting {
            Setting::Format(_) => self.format.is_some(),
            Setting::Header(_) => self.header.is_some(),
            Setting::Ends(..) => self.ends.is_some(),
            Setting::Weight(_) | Setting::Unweighted => self.weight.is_some() || self.unweighted,
            Setting::Directed | Setting::Undirected => self.sets_direction(),
            Setting::Direction(value, _) => self.directions.iter().any(|(set, _)| set == value),
            Setting::Decimal(_) => self.decimal.is_some(),
            Setting::EmptyWeight(_) => self.empty_weight.is_some(),
            Setting::Round => self.round,
            Setting::Case(_) => self.case.is_some(),
            Setting::Zero(_) => self.zero.is_some(),
        }
    }

    pub(super) fn sets_direction(&self) -> bool {
        self.directed || self.undirected
    }
}
