//! The names and the format of a solver's large tables in a cache.

use file_io::write::{CacheError, FileError, TableCache};
use search_core::pdb::{Encoding, Pdb, ReadError};
use search_core::{Error, Limits, Ranked};
use xxhash_rust::xxh3::xxh3_64;

use super::pattern::Pattern;

/// A smaller table is built in a few milliseconds, which is no longer than syncing a file takes.
const MIN_STORED_ENTRIES: usize = 1 << 16;

#[derive(Clone, Debug)]
pub(super) struct Cache(pub(super) TableCache);

/// What the cache has of one table.
pub(super) enum Lookup<const N: usize> {
    Found(Pdb<Pattern<N>>),
    Missing,
    /// A file that cannot be loaded, and is not to be replaced.
    Unusable,
}

/// Returns `None` for a table that is too small to keep.
fn file_name<const N: usize>(pattern: &Pattern<N>, encoding: Encoding) -> Option<String> {
    if pattern.size() < MIN_STORED_ENTRIES {
        return None;
    }
    let hash = xxh3_64(pattern.name().as_bytes());
    Some(format!("permutation-{hash:016x}-{}.fghpdb", encoding.bits()))
}

impl Cache {
    pub(super) fn has<const N: usize>(&self, pattern: &Pattern<N>, encoding: Encoding) -> bool {
        file_name(pattern, encoding).is_some_and(|name| self.0.has(&name))
    }

    /// Loads a table. A damaged file is removed, and a newer version's is left as it is.
    pub(super) fn load<const N: usize>(
        &self,
        pattern: &Pattern<N>,
        encoding: Encoding,
        limits: &Limits,
        report: &mut impl FnMut(CacheError),
    ) -> Result<Lookup<N>, Error> {
        let Some(name) = file_name(pattern, encoding) else { return Ok(Lookup::Missing) };
        self.0.remove_abandoned_files();
        let builder = pattern.table().encoding(encoding);
        let read = |file| match builder.read(&pattern.name(), file, limits) {
            Ok(table) => Ok(Ok(Lookup::Found(table))),
            // A limit is no fault of the file's.
            Err(ReadError::Search(error)) => Ok(Err(error)),
            Err(ReadError::Io(error)) => Err(FileError::Io(error)),
            Err(ReadError::Newer { version }) => Err(FileError::Newer { version }),
            Err(ReadError::Truncated) => Err(FileError::Truncated),
            Err(_) => Err(FileError::Damaged),
        };
        match self.0.load(&name, read) {
            Ok(found) => found.unwrap_or(Ok(Lookup::Missing)),
            Err(error) => {
                report(error);
                Ok(if self.0.has(&name) { Lookup::Unusable } else { Lookup::Missing })
            }
        }
    }

    /// Stores a table, unless it is too small to keep.
    pub(super) fn store<const N: usize>(&self, table: &Pdb<Pattern<N>>) -> Result<(), CacheError> {
        let pattern = table.abstraction();
        let Some(name) = file_name(pattern, table.encoding()) else { return Ok(()) };
        self.0.store(&name, |file| table.write(&pattern.name(), file))
    }
}
