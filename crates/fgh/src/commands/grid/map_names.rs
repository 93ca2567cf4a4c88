//! Distinguishes a scenario's lines for another map from those for this one.
//!
//! A map's file may have been renamed, so a scenario that has only one name is for the map that the
//! user gave with it. Among several names, only the map's own counts.

use std::path::Path;

use crate::io::input;

/// Judges the lines of one scenario, in order.
pub(super) struct MapNames<'a> {
    scenario: &'a Path,
    /// The stem of the map's file.
    own: String,
    /// The stem of the first line's map name, and whether lines with that stem count as this map's.
    first: Option<(String, bool)>,
}

/// Returns a name without its folders and endings, in lower case: `dao/Arena.map.gz` is `arena`.
fn stem(name: &str) -> String {
    let file = name.rsplit(['/', '\\']).next().unwrap_or(name).to_lowercase();
    let file = file.strip_suffix(".gz").unwrap_or(&file);
    match file.rsplit_once('.') {
        Some((stem, ending)) if ending.starts_with(char::is_alphabetic) => stem.to_owned(),
        _ => file.to_owned(),
    }
}

impl<'a> MapNames<'a> {
    pub(super) fn new(map: &Path, scenario: &'a Path) -> Self {
        Self { scenario, own: stem(&map.to_string_lossy()), first: None }
    }

    pub(super) fn is_for_this_map(&mut self, name: &str) -> bool {
        let stem = stem(name);
        let (first, is_only_name) = self.first.get_or_insert_with(|| {
            (stem.clone(), stem == self.own || !names_another(self.scenario, &stem))
        });
        stem == self.own || (stem == *first && *is_only_name)
    }
}

/// Looks ahead for a line with another name. Only an ordinary file can be read a second time.
fn names_another(scenario: &Path, first: &str) -> bool {
    if input::is_stdin(scenario) || !scenario.is_file() {
        return false;
    }
    let Ok(text) = input::open(scenario) else { return false };
    grids::read::scenario(text).flatten().any(|query| stem(&query.map) != first)
}
