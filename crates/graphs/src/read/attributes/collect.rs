//! Keeps what each attribute says about every edge, as far as it may be needed.

use file_io::excerpt;

use super::directions::DirectionColumn;
use crate::read::error::Cause;
use crate::read::headings::{self, Rank, Role};
use crate::read::names::intern;
use crate::read::number::{approximate, is_missing, is_quantity};
use crate::read::options::{Reader, Setting};
use crate::read::spelling::NameSet;
use crate::read::weights::{Points, WeightColumn};

/// At most this many attributes keep a value for every edge.
const MAX_STORED: usize = 64;
const MAX_NAMES: usize = 4096;

/// What is known of a column whose meaning is not.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) numbers: usize,
    has_text: bool,
    zeros: usize,
    ones: usize,
}

impl Tally {
    fn add(&mut self, text: &str, times: usize) {
        if self.has_text || is_missing(text) {
            return;
        }
        self.has_text = !is_quantity(text);
        self.numbers += times;
        match approximate(text) {
            Some(0.0) => self.zeros += times,
            Some(1.0) => self.ones += times,
            _ => {}
        }
    }

    pub(super) fn could_be_weights(&self) -> bool {
        !self.has_text && self.zeros.max(self.ones) < self.numbers
    }
}

pub(super) enum Values {
    Weights(Rank, WeightColumn),
    ReverseWeights(WeightColumn),
    Directions(DirectionColumn),
    Unknown(Tally),
    Ignored,
}

pub(super) struct Attribute {
    pub(super) name: String,
    /// What [`Setting::Weight`] calls it.
    pub(super) selector: String,
    /// The value of an edge that has none.
    default: String,
    /// How many edges it has been given a value for.
    edges: usize,
    pub(super) values: Values,
}

impl Values {
    #[inline]
    fn push(&mut self, text: &str, times: usize, line: u64) -> Result<(), Cause> {
        match self {
            Self::Weights(_, column) | Self::ReverseWeights(column) => {
                (0..times).try_for_each(|_| column.push(text.as_bytes(), line))
            }
            Self::Directions(column) => (0..times).try_for_each(|_| column.push(text, line)),
            Self::Unknown(tally) => {
                tally.add(text, times);
                Ok(())
            }
            Self::Ignored => Ok(()),
        }
    }
}

impl Attribute {
    /// Gives the default to those of the first `edges` edges that have no value yet.
    #[inline]
    fn fill_to(&mut self, edges: usize, line: u64) -> Result<(), Cause> {
        if self.edges < edges {
            self.values.push(&self.default, edges - self.edges, line)?;
            self.edges = edges;
        }
        Ok(())
    }
}

pub(in crate::read) struct Attributes<'a> {
    pub(super) options: &'a Reader,
    points: Points,
    pub(super) list: Vec<Attribute>,
    /// The positions of those that keep a value for every edge.
    stored: Vec<usize>,
    /// The names of those that edges give by name, and the position of the first of them.
    names: NameSet,
    pub(super) first_named: usize,
    /// The heading of the column that the caller asks for as the weight.
    asked: Option<String>,
    /// How many edges are complete, and the line of the first.
    pub(super) edges: usize,
    first_line: u64,
    /// Whether a negative `cost` closes an edge, as in pgRouting's tables.
    pub(in crate::read) is_pgrouting: bool,
}

impl<'a> Attributes<'a> {
    pub(in crate::read) fn new(options: &'a Reader, points: Points) -> Self {
        Self {
            options,
            points,
            list: Vec::new(),
            stored: Vec::new(),
            names: NameSet::default(),
            first_named: 0,
            asked: options.weight.clone(),
            edges: 0,
            first_line: 0,
            is_pgrouting: false,
        }
    }

    /// Adds a table's columns, so that an attribute's position is its column. `role` gives `None`
    /// for the ends. A column without a heading is named by its number.
    pub(in crate::read) fn add_columns(
        &mut self,
        headings: &[String],
        role: impl Fn(usize) -> Option<Role>,
    ) -> Result<(), Cause> {
        let asked = self.options.weight.as_ref().and_then(|name| headings::find(headings, name));
        let asked = asked.filter(|&column| role(column).is_some());
        if let Some(column) = asked {
            self.asked = Some(headings[column].clone());
        }
        for (column, heading) in headings.iter().enumerate() {
            let role = match role(column) {
                _ if Some(column) == asked => Role::Measure(Rank::Asked),
                role => role.unwrap_or(Role::Index),
            };
            let number = (column + 1).to_string();
            let name = if heading.is_empty() { &format!("column {number}") } else { heading };
            // To check a heading takes a pass over all of them.
            let selector =
                if column < MAX_STORED { headings::selector(headings, column) } else { number };
            self.add(name, selector, role)?;
        }
        self.first_named = self.list.len();
        Ok(())
    }

    /// Returns the position of the attribute of this name, which may be new.
    pub(in crate::read) fn named(&mut self, name: &str) -> Result<usize, Cause> {
        let name = if name.is_empty() { "unnamed" } else { name };
        let position = self.first_named + intern(&mut self.names, name)? as usize;
        if position == self.list.len() {
            if self.names.len() > MAX_NAMES {
                return Err(Cause::Limit("4,096 attributes"));
            }
            let is_asked = |wanted: &String| wanted == name || headings::is_like(name, wanted);
            let role = match &self.options.weight {
                Some(wanted) if is_asked(wanted) => Role::Measure(Rank::Asked),
                _ => headings::role(name),
            };
            self.add(name, excerpt(name), role)?;
        }
        Ok(position)
    }

    fn add(&mut self, name: &str, selector: String, role: Role) -> Result<(), Cause> {
        let weights = WeightColumn::new(self.options, self.points);
        let is_way_back = |asked: &String| headings::is_reverse_of(name, asked);
        let is_choosing = self.options.weight.is_none();
        let values = match role {
            _ if self.asked.as_ref().is_some_and(is_way_back) => Values::ReverseWeights(weights),
            // A cost may close a direction even where another column is the weight.
            Role::Measure(rank) if is_choosing || rank <= Rank::Cost => {
                Values::Weights(rank, weights)
            }
            Role::ReverseMeasure => Values::ReverseWeights(weights),
            Role::Direction(kind) => Values::Directions(DirectionColumn::new(kind)),
            Role::Unknown if is_choosing => Values::Unknown(Tally::default()),
            _ => Values::Ignored,
        };
        if !matches!(values, Values::Unknown(_) | Values::Ignored) {
            if self.stored.len() == MAX_STORED {
                let problem = format!("more than {MAX_STORED} columns could be the weight");
                return Err(Cause::unclear(problem, [Setting::Weight(selector)]));
            }
            self.stored.push(self.list.len());
        }
        let default = String::new();
        self.list.push(Attribute { name: excerpt(name), selector, default, edges: 0, values });
        Ok(())
    }

    pub(in crate::read) fn set_default(&mut self, attribute: usize, text: &str) {
        self.list[attribute].default = excerpt(text);
    }

    /// Gives the current edge a value. A second value for one attribute is ignored.
    #[inline]
    pub(in crate::read) fn set(
        &mut self,
        attribute: usize,
        text: &str,
        line: u64,
    ) -> Result<(), Cause> {
        let attribute = &mut self.list[attribute];
        if matches!(attribute.values, Values::Ignored) || attribute.edges > self.edges {
            return Ok(());
        }
        attribute.fill_to(self.edges, self.first_line)?;
        attribute.edges += 1;
        attribute.values.push(text, 1, line)
    }

    /// Ends the current edge, which takes the default of each attribute that it has not set.
    #[inline]
    pub(in crate::read) fn end_edge(&mut self, line: u64) -> Result<(), Cause> {
        if self.edges == 0 {
            self.first_line = line;
        }
        self.edges += 1;
        for &attribute in &self.stored {
            self.list[attribute].fill_to(self.edges, line)?;
        }
        Ok(())
    }

    /// Ends the last edge. An attribute that first came late has missed some.
    pub(super) fn complete(&mut self) -> Result<(), Cause> {
        self.list.iter_mut().try_for_each(|one| one.fill_to(self.edges, self.first_line))
    }
}
