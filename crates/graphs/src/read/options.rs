//! What a caller can say about a file that the file itself does not state.

use std::fmt::{self, Display};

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

impl Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |value: &dyn fmt::Debug| format!("{value:?}").to_lowercase();
        let (option, value) = match self {
            Self::Header(true) => return f.write_str("--header"),
            Self::Header(false) => return f.write_str("--no-header"),
            Self::Unweighted | Self::Directed | Self::Undirected | Self::Round => {
                return write!(f, "--{}", word(self));
            }
            Self::Format(Format::MatrixMarket) => ("format", "mtx".to_owned()),
            Self::Format(Format::AdjacencyList) => ("format", "adjlist".to_owned()),
            Self::Format(format) => ("format", word(format)),
            Self::Ends(from, to) => ("ends", format!("{from},{to}")),
            Self::Weight(column) => ("weight", column.clone()),
            Self::Direction(value, ways) => ("direction", format!("{value}={}", word(ways))),
            Self::Decimal(mark) => ("decimal", word(mark)),
            Self::EmptyWeight(weight) => ("empty-weight", weight.clone()),
            Self::Case(case) => ("case", word(case)),
            Self::Zero(zero) => ("zero", word(zero)),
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
