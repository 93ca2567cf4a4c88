//! A graph together with what its file called things.

use std::fmt::{self, Display};

use indexmap::IndexSet;
use unicode_normalization::UnicodeNormalization;

use super::weights::Weights;
use super::{UnknownVertex, Warning};
use crate::{Graph, Vertex};

pub(super) type NameSet = IndexSet<Box<str>, foldhash::fast::RandomState>;

#[derive(Clone, Debug)]
pub(super) enum Names {
    /// The numbers from 1 to `count`. Where edges use few of them, only `used` are vertices.
    Numbered {
        count: u32,
        used: Option<Vec<u32>>,
    },
    Spelled(NameSet),
}

impl Names {
    /// Renumbers `ends` if a vertex for every number would take more memory than the edges do.
    pub(super) fn numbered(count: u32, ends: &mut [[Vertex; 2]]) -> Self {
        let used = (count as usize > 4 * ends.len() + 1024).then(|| {
            let mut used = ends.concat();
            used.sort_unstable();
            used.dedup();
            for end in ends.as_flattened_mut() {
                *end = used.partition_point(|other| other < end) as Vertex;
            }
            used
        });
        Self::Numbered { count, used }
    }

    pub(super) fn len(&self) -> usize {
        match self {
            Self::Numbered { count, used } => used.as_ref().map_or(*count as usize, Vec::len),
            Self::Spelled(names) => names.len(),
        }
    }
}

/// A file as read, before its weights have one scale.
pub(super) struct Draft {
    pub(super) names: Names,
    pub(super) ends: Vec<[Vertex; 2]>,
    pub(super) weights: Weights,
    pub(super) warnings: Vec<Warning>,
}

/// A graph with named vertices, and weights in fixed point.
#[derive(Clone, Debug)]
pub struct Network {
    pub(super) graph: Graph<u64>,
    pub(super) names: Names,
    pub(super) decimals: u32,
    pub(super) warnings: Vec<Warning>,
}

impl Network {
    /// Returns the graph. Its edge ids count the file's edges from zero.
    pub fn graph(&self) -> &Graph<u64> {
        &self.graph
    }

    /// Returns the vertex of this name.
    ///
    /// `None` is a vertex that a DIMACS header declares, that has no edge, and that the graph
    /// leaves out because there are very many like it.
    ///
    /// # Errors
    ///
    /// No vertex has the name.
    pub fn vertex(&self, name: &str) -> Result<Option<Vertex>, UnknownVertex> {
        let name = name.trim();
        let unknown = |nearest| UnknownVertex { name: super::error::excerpt(name), nearest };
        match &self.names {
            Names::Numbered { count, used } => match name.parse::<u64>() {
                Ok(number) if (1..=u64::from(*count)).contains(&number) => {
                    let index = number as u32 - 1;
                    Ok(used
                        .as_ref()
                        .map_or(Some(index), |used| Some(used.binary_search(&index).ok()? as u32)))
                }
                number => Err(unknown(
                    number
                        .ok()
                        .filter(|_| *count > 0)
                        .map(|n| n.clamp(1, (*count).into()).to_string()),
                )),
            },
            Names::Spelled(names) => {
                match names.get_index_of(name).or_else(|| recomposed(names, name)) {
                    Some(vertex) => Ok(Some(vertex as Vertex)),
                    None => Err(unknown(nearest(names, name))),
                }
            }
        }
    }

    /// Returns the name of a vertex, or `None` if the graph has no such vertex.
    pub fn name(&self, vertex: Vertex) -> Option<std::borrow::Cow<'_, str>> {
        let index = self.graph.check(vertex).ok()? as usize;
        Some(match &self.names {
            Names::Numbered { used, .. } => {
                (used.as_ref().map_or(vertex, |used| used[index]) + 1).to_string().into()
            }
            Names::Spelled(names) => names[index].as_ref().into(),
        })
    }

    /// Returns the number of decimal places: a weight of 1 in the file is 10 to that power.
    pub fn decimals(&self) -> u32 {
        self.decimals
    }

    /// Writes a cost in the file's units, exactly and without trailing zeros.
    pub fn decimal(&self, cost: u64) -> impl Display + use<> {
        Decimal { cost, places: self.decimals as usize }
    }

    /// Returns what the reader decided that a user should hear of.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

/// Finds a name whose accents are composed another way, as those typed on another system may be.
fn recomposed(names: &NameSet, name: &str) -> Option<usize> {
    names
        .get_index_of(&*name.nfc().collect::<String>())
        .or_else(|| names.get_index_of(&*name.nfd().collect::<String>()))
}

/// Finds the first two names that were probably meant to be one.
pub(super) fn lookalikes(names: &NameSet) -> Option<Warning> {
    let mut seen = std::collections::HashMap::<String, _, foldhash::fast::RandomState>::default();
    // Single letters often do differ by case alone.
    let mut words =
        names.iter().filter(|name| name.len() > 1 && name.contains(char::is_alphabetic));
    words.find_map(|name| {
        let letters =
            name.trim_end_matches('.').nfkc().filter(|c| !c.is_whitespace() && !c.is_control());
        let first = seen.insert(letters.flat_map(char::to_lowercase).collect(), name)?;
        Some(Warning::Lookalikes {
            first: super::error::excerpt(&**first),
            second: super::error::excerpt(&**name),
        })
    })
}

fn nearest(names: &NameSet, wanted: &str) -> Option<String> {
    let fold = |name: &str| name.chars().take(64).flat_map(char::to_lowercase).collect::<String>();
    let wanted = fold(wanted);
    let distance = |name: &&str| {
        let name = fold(name);
        // A name that was only begun is nearer than its missing letters suggest.
        let edits = strsim::osa_distance(&name, &wanted);
        (if wanted.len() > 3 && name.starts_with(&wanted) { edits.min(2) } else { edits }, edits)
    };
    names.iter().map(|name| &**name).min_by_key(distance).map(super::error::excerpt)
}

struct Decimal {
    cost: u64,
    places: usize,
}

impl Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.places == 0 {
            return self.cost.fmt(f);
        }
        let mut digits = format!("{:0width$}", self.cost, width = self.places + 1);
        digits.insert(digits.len() - self.places, '.');
        f.pad(digits.trim_end_matches('0').trim_end_matches('.'))
    }
}
