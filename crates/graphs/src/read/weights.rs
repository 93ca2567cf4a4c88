//! A column of weights. Its faults are only noted, since the end of the file may show that another
//! column is the weight.

use file_io::{AtLine, excerpt};

use super::error::{Cause, ReadError, try_push};
use super::number::{
    Numeral, Weight, is_infinite, is_missing, is_quantity, parse_whole, without_grouping,
};
use super::options::{DecimalMark, Reader, Setting};

/// So many digits always fit a `u64`.
const SAFE_DIGITS: usize = 19;
/// Unix times in seconds, from 1995 to 2040.
const UNIX_TIMES: std::ops::Range<f64> = 7.8e8..2.2e9;

/// What the form of a file says about the point in a weight such as `1.500`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Points {
    /// It is a decimal point, as in a format with a specification, or between commas.
    Decimal,
    /// The same if every weight has one, as programs write them between spaces.
    DecimalIfAlways,
    /// Nothing: spreadsheets write semicolons and tabs in countries with either custom.
    Unknown,
}

/// The first cell of some kind: its line and its text.
type Example = Option<(u64, String)>;

/// How a column uses one of the decimal marks.
#[derive(Default)]
struct MarkUse {
    /// Whether some weight, such as `1.5`, can only have its decimals after this mark.
    is_proven: bool,
    /// A weight such as `1.500`, in which the mark could group thousands.
    doubtful: Example,
}

pub(super) struct WeightColumn {
    /// One for each edge.
    pub(super) values: Vec<Weight>,
    decimal: Option<DecimalMark>,
    points: Points,
    /// By [`DecimalMark`].
    marks: [MarkUse; 2],
    has_whole_number: bool,
    empty: Option<u64>,
    negative: Example,
    unreadable: Example,
}

impl WeightColumn {
    pub(super) fn new(options: &Reader, points: Points) -> Self {
        Self {
            values: Vec::new(),
            decimal: options.decimal,
            points,
            marks: Default::default(),
            has_whole_number: false,
            empty: None,
            negative: None,
            unreadable: None,
        }
    }

    #[inline]
    pub(super) fn push(&mut self, text: &[u8], line: u64) -> Result<(), Cause> {
        // Large files have little else than plain whole numbers.
        let weight = match parse_whole(text) {
            Some(digits) if text.len() <= SAFE_DIGITS => {
                self.has_whole_number = true;
                Weight::whole(digits)
            }
            _ => self.parse(str::from_utf8(text).map_err(|_| Cause::Encoding)?, line),
        };
        try_push(&mut self.values, weight)
    }

    fn parse(&mut self, text: &str, line: u64) -> Weight {
        let example = || (line, excerpt(text));
        let ungrouped = without_grouping(text, self.decimal);
        let has_wrong_mark = |numeral: &Numeral<'_>| {
            numeral.mark.zip(self.decimal).is_some_and(|(found, given)| found != given)
        };
        let Some(numeral) = Numeral::parse(&ungrouped).filter(|one| !has_wrong_mark(one)) else {
            if is_infinite(text) {
                return Weight::CLOSED;
            } else if is_missing(text) {
                self.empty.get_or_insert(line);
                return Weight::EMPTY;
            }
            self.unreadable.get_or_insert_with(example);
            return Weight::TEXT;
        };
        if numeral.is_negative() {
            self.negative.get_or_insert_with(example);
            return Weight::NEGATIVE;
        }
        match numeral.mark {
            Some(mark) if numeral.could_be_thousands() => {
                self.marks[mark as usize].doubtful.get_or_insert_with(example);
            }
            Some(mark) => self.marks[mark as usize].is_proven = true,
            // A mark that groups thousands here leaves the other to begin the decimals.
            None if text.contains('.') => self.marks[DecimalMark::Comma as usize].is_proven = true,
            None if text.contains(',') => self.marks[DecimalMark::Point as usize].is_proven = true,
            None => self.has_whole_number = true,
        }
        numeral.to_weight()
    }

    /// Returns whether every cell has this value.
    pub(super) fn is_all(&self, value: Weight) -> bool {
        self.values.iter().all(|&weight| weight == value)
    }

    /// Returns whether some cell has a number, even one with a unit.
    pub(super) fn has_numbers(&self) -> bool {
        self.values.iter().any(|&weight| weight != Weight::EMPTY && weight != Weight::TEXT)
            || self.unreadable.as_ref().is_some_and(|(_, text)| is_quantity(text))
    }

    /// Returns whether the values look like moments, in seconds or milliseconds, and not durations.
    pub(super) fn holds_unix_times(&self) -> bool {
        let all_in = |unit: f64| {
            self.values.iter().all(|weight| UNIX_TIMES.contains(&(weight.to_f64() / unit)))
        };
        all_in(1.0) || all_in(1000.0)
    }

    /// Accepts negative numbers, as marks of a closed direction.
    pub(super) fn close_negatives(&mut self) {
        self.negative = None;
        self.replace(Weight::NEGATIVE, Weight::CLOSED);
    }

    /// Gives the empty cells a value.
    pub(super) fn fill_empty(&mut self, value: Weight) {
        self.empty = None;
        self.replace(Weight::EMPTY, value);
    }

    pub(super) fn replace(&mut self, old: Weight, new: Weight) {
        for weight in self.values.iter_mut().filter(|weight| **weight == old) {
            *weight = new;
        }
    }

    /// Returns the weights, or the column's fault. `others` select other columns as the weight.
    pub(super) fn finish(
        mut self,
        options: &Reader,
        others: &[Setting],
    ) -> Result<Vec<Weight>, ReadError> {
        if let Some(text) = &options.empty_weight {
            self.fill_empty(parse_given(text, options)?);
        }
        if options.unweighted {
            for weight in self.values.iter_mut().filter(|weight| **weight != Weight::CLOSED) {
                *weight = Weight::ONE;
            }
            return Ok(self.values);
        }
        let others = || others.iter().cloned().chain([Setting::Unweighted]);
        if let Some((line, text)) = self.unreadable {
            let problem =
                format!("the weight {text:?} is not a number (units belong in a heading)");
            return Err(Cause::unclear(problem, others()).at(line));
        }
        if let Some((line, text)) = self.negative {
            let problem = format!("the weight {text:?} is negative (inf closes an edge)");
            return Err(Cause::unclear(problem, others()).at(line));
        }
        if let Some(line) = self.empty {
            let problem = "the weight is empty, so the edge could be closed, or cost 0 or 1";
            let fills = ["inf", "0", "1"].map(|weight| Setting::EmptyWeight(weight.to_owned()));
            let choices = fills.into_iter().chain(others());
            return Err(Cause::unclear(problem.to_owned(), choices).at(line));
        }
        if let Some((line, text)) = self.doubtful_mark() {
            let problem = format!("the mark in {text} could begin decimals or group thousands");
            let choices = [DecimalMark::Point, DecimalMark::Comma].map(Setting::Decimal);
            return Err(Cause::unclear(problem, choices).at(*line));
        }
        Ok(self.values)
    }

    /// Returns a weight such as `1.500`, unless it is certain that its mark begins the decimals.
    fn doubtful_mark(&self) -> Option<&(u64, String)> {
        if self.decimal.is_some() {
            return None;
        }
        let [point, comma] = &self.marks;
        let expects_points = match self.points {
            Points::Decimal => true,
            Points::DecimalIfAlways => !self.has_whole_number,
            Points::Unknown => false,
        };
        if comma.is_proven && !point.is_proven {
            point.doubtful.as_ref()
        } else if !comma.is_proven && (point.is_proven || expects_points) {
            comma.doubtful.as_ref()
        } else {
            point.doubtful.as_ref().or(comma.doubtful.as_ref())
        }
    }
}

/// Reads the value of [`Setting::EmptyWeight`].
fn parse_given(text: &str, options: &Reader) -> Result<Weight, Cause> {
    let mut column = WeightColumn::new(options, Points::Decimal);
    let weight = column.parse(text.trim(), 0);
    if !(weight.is_open() || weight == Weight::CLOSED) || column.doubtful_mark().is_some() {
        return Err(Cause::syntax("a number of zero or more, or inf, for empty weights", text));
    }
    Ok(weight)
}
