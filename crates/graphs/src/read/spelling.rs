//! Suggests a name in place of one that is misspelled.

use file_io::excerpt;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

/// Spellings are compared this far, since their edit distance takes quadratic time.
const COMPARED_CHARS: usize = 64;

/// A name of at least this many bytes that begins another counts as this many edits from it at
/// most.
const MIN_PREFIX_BYTES: usize = 4;
const PREFIX_EDITS: usize = 2;

/// Among more names than this, a suggestion is looked up rather than searched for, since a file of
/// queries may ask for one on every line.
const MAX_SEARCHED_NAMES: usize = 2048;

/// Names in the order of their vertices.
pub(super) type NameSet = IndexSet<Box<str>, RandomState>;

/// Returns the name that is spelled most like `wanted`, in any case.
pub(super) fn nearest(names: &NameSet, wanted: &str) -> Option<String> {
    if names.len() > MAX_SEARCHED_NAMES {
        return one_slip_away(names, wanted);
    }
    let lower_case = |name: &str| -> String {
        name.chars().take(COMPARED_CHARS).flat_map(char::to_lowercase).collect()
    };
    let wanted = lower_case(wanted);
    let distance_and_edits = |name: &&str| {
        let name = lower_case(name);
        let edits = strsim::osa_distance(&name, &wanted);
        // A name that was only begun is nearer than its missing letters suggest.
        let is_begun = wanted.len() >= MIN_PREFIX_BYTES && name.starts_with(&wanted);
        let distance = if is_begun { edits.min(PREFIX_EDITS) } else { edits };
        (distance, edits)
    };
    names.iter().map(|name| &**name).min_by_key(distance_and_edits).map(excerpt)
}

/// Returns a name that differs in case or by one edit, in a time that is the same for any graph.
fn one_slip_away(names: &NameSet, wanted: &str) -> Option<String> {
    if wanted.len() > COMPARED_CHARS {
        return None;
    }
    let letters: Vec<char> = wanted.chars().collect();
    let mut capitalised = String::new();
    for letter in wanted.chars() {
        if capitalised.is_empty() || capitalised.ends_with([' ', '-']) {
            capitalised.extend(letter.to_uppercase());
        } else {
            capitalised.extend(letter.to_lowercase());
        }
    }
    let cases = [capitalised, wanted.to_lowercase(), wanted.to_uppercase()];
    if let Some(name) = cases.into_iter().find(|name| names.contains(&**name)) {
        return Some(name);
    }

    let mut name = String::new();
    for position in 0..=letters.len() {
        let (before, after) = letters.split_at(position);
        let mut exists = |inserted: &[char], removed: usize| {
            name.clear();
            name.extend(before.iter().chain(inserted).chain(after.iter().skip(removed)));
            names.contains(&*name)
        };
        let is_swap = after.len() >= 2 && exists(&[after[1], after[0]], 2);
        if is_swap || exists(&[], 1) || (' '..='z').any(|c| exists(&[c], 1) || exists(&[c], 0)) {
            return Some(name);
        }
    }
    None
}
