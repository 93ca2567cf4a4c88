//! A solver's large tables in a folder, which many processes may use at once.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use file_io::write::{remove_abandoned_files, replace};
use search_core::pdb::{Encoding, Pdb, ReadError};
use search_core::{Error, Limits, Ranked};
use xxhash_rust::xxh3::xxh3_64;

use super::pattern::Pattern;

const PREFIX: &str = "permutation-";
const EXTENSION: &str = ".fghpdb";

/// A smaller table is built in a few milliseconds, which is no longer than syncing a file takes.
const MIN_STORED_ENTRIES: usize = 1 << 16;

/// A file of a [`Solver`](super::Solver)'s cache that could not be read or written. It changes no answer.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct CacheTrouble {
    path: PathBuf,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("could not be read: {0}")]
    Reading(ReadError),
    #[error("could not be written: {0}")]
    Writing(io::Error),
}

impl CacheTrouble {
    /// Returns the file.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

#[derive(Clone, Debug)]
pub(super) struct Cache(pub(super) PathBuf);

/// What the cache has of one table.
pub(super) enum Lookup<const N: usize> {
    Found(Pdb<Pattern<N>>),
    Missing,
    /// A file that cannot be loaded, and is not to be replaced.
    Unusable,
}

impl Cache {
    /// Returns `None` for a table that is too small to keep.
    fn path_of<const N: usize>(&self, pattern: &Pattern<N>, encoding: Encoding) -> Option<PathBuf> {
        if pattern.size() < MIN_STORED_ENTRIES {
            return None;
        }
        let hash = xxh3_64(pattern.name().as_bytes());
        Some(self.0.join(format!("{PREFIX}{hash:016x}-{}{EXTENSION}", encoding.bits())))
    }

    pub(super) fn has<const N: usize>(&self, pattern: &Pattern<N>, encoding: Encoding) -> bool {
        self.path_of(pattern, encoding).is_some_and(|path| path.is_file())
    }

    /// Loads a table. A damaged file is removed, and a newer version's is left as it is.
    pub(super) fn load<const N: usize>(
        &self,
        pattern: &Pattern<N>,
        encoding: Encoding,
        limits: &Limits,
        report: &mut impl FnMut(CacheTrouble),
    ) -> Result<Lookup<N>, Error> {
        let Some(path) = self.path_of(pattern, encoding) else { return Ok(Lookup::Missing) };
        remove_abandoned_files(&self.0);
        if !path.is_file() {
            return Ok(Lookup::Missing);
        }

        let builder = pattern.table().encoding(encoding);
        let file = File::open(&path).map_err(ReadError::Io);
        match file.and_then(|file| builder.read(&pattern.name(), file, limits)) {
            Ok(table) => Ok(Lookup::Found(table)),
            Err(ReadError::Search(error)) => Err(error),
            Err(cause) => {
                let may_be_sound = matches!(cause, ReadError::Newer { .. } | ReadError::Io(_));
                let is_removed = !may_be_sound && fs::remove_file(&path).is_ok();
                report(CacheTrouble { path, cause: Cause::Reading(cause) });
                Ok(if is_removed { Lookup::Missing } else { Lookup::Unusable })
            }
        }
    }

    /// Stores a table, unless it is too small to keep.
    pub(super) fn store<const N: usize>(
        &self,
        table: &Pdb<Pattern<N>>,
        report: &mut impl FnMut(CacheTrouble),
    ) {
        let pattern = table.abstraction();
        let Some(path) = self.path_of(pattern, table.encoding()) else { return };
        let result = fs::create_dir_all(&self.0)
            .and_then(|()| replace(&path, |file| table.write(&pattern.name(), file)));
        if let Err(error) = result {
            report(CacheTrouble { path, cause: Cause::Writing(error) });
        }
    }
}
