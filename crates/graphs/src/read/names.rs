//! What a file calls its vertices, and finding one by a name as people type it.

use std::borrow::Cow;
use std::hash::BuildHasher;

use file_io::excerpt;
use foldhash::HashMap;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::error::{Cause, UnknownVertex, try_push};
use super::number::{Numeral, parse_whole};
use super::options::{Case, DecimalMark, Setting};
use super::spelling::{NameSet, nearest};
use crate::model::ids::{MAX_COUNT, Vertex};

/// Nobody types a longer name, so it has no second spelling.
const MAX_TYPED_BYTES: usize = 1024;

#[derive(Clone, Debug)]
pub(super) enum Names {
    /// The numbers from 1 to `count`.
    Numbered {
        count: u32,
        /// Where edges use few of the numbers, only those are vertices. Each is listed less one.
        used: Option<Vec<u32>>,
    },
    Spelled(Spellings),
}

/// Which spellings are one name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Equivalence {
    /// Those that are canonically equivalent in Unicode.
    #[default]
    Text,
    /// Those that differ only in case and spacing, too.
    Caseless,
    /// Those of the same number.
    Number,
}

impl Equivalence {
    /// Returns the spelling that stands for all which are equivalent to `name`.
    fn key(self, name: &str) -> Cow<'_, str> {
        match self {
            _ if name.len() > MAX_TYPED_BYTES => name.into(),
            Self::Text if name.is_ascii() || is_nfc(name) => name.into(),
            Self::Text => name.nfc().collect(),
            Self::Caseless => {
                let lower = Self::Text.key(name).to_lowercase();
                Vec::from_iter(lower.split_whitespace()).join(" ").into()
            }
            Self::Number if !name.starts_with('0') && parse_whole(name).is_some() => name.into(),
            Self::Number => as_number(name).map_or(name.into(), |one| one.canonical().into()),
        }
    }
}

/// A name such as `3,4` is a pair of coordinates, not a number.
fn as_number(name: &str) -> Option<Numeral<'_>> {
    Numeral::parse(name).filter(|numeral| numeral.mark != Some(DecimalMark::Comma))
}

/// Names that are spelled out in the file.
#[derive(Clone, Debug, Default)]
pub(super) struct Spellings {
    /// As they are printed, in the order of their vertices.
    pub(super) names: NameSet,
    /// Other ways to find a vertex: the key of its name, or a second name.
    aliases: HashMap<Box<str>, Vertex>,
    equivalence: Equivalence,
}

/// Returns the vertex of this exact name, which may be new.
pub(super) fn intern(names: &mut NameSet, name: &str) -> Result<Vertex, Cause> {
    // Looking first saves a copy of each name that is known.
    if let Some(index) = names.get_index_of(name) {
        return Ok(index as Vertex);
    }
    if name.is_empty() {
        return Err(Cause::MissingVertex);
    }
    if names.len() >= MAX_COUNT {
        return Err(Cause::TooLarge);
    }
    names.try_reserve(1).map_err(|_| Cause::OutOfMemory)?;
    Ok(names.insert_full(copy(name)?.into_boxed_str()).0 as Vertex)
}

/// Copies text, if there is memory for it.
pub(super) fn copy(text: &str) -> Result<String, Cause> {
    let mut copy = String::new();
    copy.try_reserve_exact(text.len())?;
    copy.push_str(text);
    Ok(copy)
}

/// Returns a name in Unicode's composed form, in which equivalent names are equal.
pub(super) fn composed(name: &str) -> Cow<'_, str> {
    Equivalence::Text.key(name)
}

impl Spellings {
    /// Takes names that are [`composed`], and that the format declares to be different.
    pub(super) fn distinct(names: NameSet) -> Self {
        Self { names, ..Self::default() }
    }

    /// Makes one vertex of each name's spellings, and renumbers the `ends` of edges to match.
    pub(super) fn merge(
        names: NameSet,
        ends: &mut [[Vertex; 2]],
        case: Option<Case>,
    ) -> Result<Self, Cause> {
        let equivalence = if names.iter().all(|name| as_number(name).is_some()) {
            Equivalence::Number
        } else if case == Some(Case::Ignore) {
            Equivalence::Caseless
        } else {
            Equivalence::Text
        };
        let mut merged = Self { equivalence, ..Self::default() };
        if names.iter().all(|name| equivalence.key(name) == **name) {
            merged.names = names;
        } else {
            let mut vertices = Vec::new();
            for name in &names {
                try_push(&mut vertices, merged.add(name)?)?;
            }
            for end in ends.as_flattened_mut() {
                *end = vertices[*end as usize];
            }
        }
        if case.is_none() && equivalence == Equivalence::Text {
            merged.refuse_lookalikes()?;
        }
        Ok(merged)
    }

    /// Returns the vertex of a name in any spelling. A new vertex is printed in this one.
    fn add(&mut self, name: &str) -> Result<Vertex, Cause> {
        if let Some(vertex) = self.find(name) {
            return Ok(vertex);
        }
        let key = self.equivalence.key(name);
        // NumPy and pandas write whole numbers as floats, which is not what their users call them.
        let is_float = self.equivalence == Equivalence::Number && name.contains(['.', 'e', 'E']);
        let printed = if is_float && !key.contains('e') { &key } else { name };
        let vertex = intern(&mut self.names, printed)?;
        self.add_alias(&key, vertex)?;
        Ok(vertex)
    }

    /// Lets `alias` find `vertex` too, unless it is a vertex's own name.
    pub(super) fn add_alias(&mut self, alias: &str, vertex: Vertex) -> Result<(), Cause> {
        if !self.names.contains(alias) {
            self.aliases.try_reserve(1)?;
            self.aliases.insert(copy(alias)?.into_boxed_str(), vertex);
        }
        Ok(())
    }

    pub(super) fn find(&self, name: &str) -> Option<Vertex> {
        let exactly = |name: &str| self.names.get_index_of(name).map(|index| index as Vertex);
        exactly(name).or_else(|| {
            let key = self.equivalence.key(name);
            exactly(&key).or_else(|| self.aliases.get(&*key).copied())
        })
    }

    fn refuse_lookalikes(&self) -> Result<(), Cause> {
        // Hashes stand in for the keys, which would take as much memory as the names.
        let mut by_hash = HashMap::<u64, &str>::default();
        by_hash.try_reserve(self.names.len())?;
        for name in &self.names {
            let key = Equivalence::Caseless.key(name);
            if let Some(other) = by_hash.insert(self.names.hasher().hash_one(&key), name)
                && Equivalence::Caseless.key(other) == key
            {
                let [other, name] = [other, name].map(excerpt);
                let problem = format!("{other:?} and {name:?} could be one vertex or two");
                return Err(Cause::unclear(problem, [Case::Ignore, Case::Keep].map(Setting::Case)));
            }
        }
        Ok(())
    }
}

impl Names {
    /// Returns the number of vertices.
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Numbered { count, used: None } => *count as usize,
            Self::Numbered { used: Some(used), .. } => used.len(),
            Self::Spelled(spellings) => spellings.names.len(),
        }
    }

    pub(super) fn name(&self, vertex: Vertex) -> Cow<'_, str> {
        match self {
            Self::Numbered { used: None, .. } => (vertex + 1).to_string().into(),
            Self::Numbered { used: Some(used), .. } => {
                (used[vertex as usize] + 1).to_string().into()
            }
            Self::Spelled(spellings) => spellings.names[vertex as usize].as_ref().into(),
        }
    }

    pub(super) fn contains(&self, name: &str) -> bool {
        match self {
            Self::Numbered { .. } => self.vertex(name).is_ok(),
            Self::Spelled(spellings) => spellings.find(name).is_some(),
        }
    }

    /// Returns the vertex of this name, or `None` for a number that is declared but left out.
    pub(super) fn vertex(&self, name: &str) -> Result<Option<Vertex>, UnknownVertex> {
        let unknown = |nearest| UnknownVertex { name: excerpt(name), nearest };
        let (count, used) = match self {
            Self::Numbered { count, used } => (*count, used),
            Self::Spelled(spellings) => {
                let vertex = spellings.find(name).map(Some);
                return vertex.ok_or_else(|| unknown(nearest(&spellings.names, name)));
            }
        };
        let number = match parse_whole(&*Equivalence::Number.key(name)) {
            Some(number) if count > 0 => number,
            _ => return Err(unknown(None)),
        };
        let nearest = number.clamp(1, count.into());
        if nearest != number {
            return Err(unknown(Some(nearest.to_string())));
        }
        let index = number as u32 - 1;
        match used {
            None => Ok(Some(index)),
            Some(used) => Ok(used.binary_search(&index).ok().map(|vertex| vertex as Vertex)),
        }
    }
}
