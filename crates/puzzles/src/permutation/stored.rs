//! The files in which solvers keep their tables.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use file_io::write::{CacheError, FileError, TableCache};
use search_core::pdb::{self, Encoding, ReadError};
use xxhash_rust::xxh3::xxh3_64;

/// A table's file in the folder of [`Solver::cache`](super::Solver::cache).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StoredTable {
    /// Where it is.
    pub path: PathBuf,
    /// The size of the file.
    pub bytes: u64,
}

impl StoredTable {
    /// Returns the tables of all permutation puzzles in a folder, in the order of their names.
    ///
    /// # Errors
    ///
    /// The folder exists, but cannot be read.
    pub fn list(folder: &Path) -> Result<Vec<Self>, CacheError> {
        let files = TableCache::new(folder.to_owned()).files()?.into_iter();
        let ours = files.filter(|(path, _)| is_table(path));
        Ok(ours.map(|(path, bytes)| Self { path, bytes }).collect())
    }

    /// Reads the file through, and compares its checksums.
    ///
    /// # Errors
    ///
    /// The file is unreadable, damaged, truncated or of a newer version.
    pub fn verify(&self) -> Result<(), FileError> {
        pdb::verify(BufReader::new(File::open(&self.path)?)).map_err(file_error)
    }

    /// Deletes the file.
    ///
    /// # Errors
    ///
    /// Those of the system.
    pub fn remove(&self) -> Result<(), CacheError> {
        fs::remove_file(&self.path).map_err(|error| CacheError::new(&self.path, error))
    }
}

/// `name` lists all that the table depends on.
pub(super) fn file_name(name: &str, encoding: Encoding) -> String {
    format!("permutation-{:016x}-{}.fghpdb", xxh3_64(name.as_bytes()), encoding.bits())
}

fn is_table(path: &Path) -> bool {
    let name = path.file_name().and_then(|name| name.to_str());
    let middle = name.and_then(|name| name.strip_prefix("permutation-")?.strip_suffix(".fghpdb"));
    middle.and_then(|middle| middle.split_once('-')).is_some_and(|(hash, bits)| {
        hash.len() == 16
            && hash.bytes().all(|digit| digit.is_ascii_hexdigit())
            && matches!(bits, "4" | "8")
    })
}

pub(super) fn file_error(error: ReadError) -> FileError {
    match error {
        ReadError::Io(error) => FileError::Io(error),
        ReadError::Newer { version } => FileError::Newer { version },
        ReadError::Truncated => FileError::Truncated,
        _ => FileError::Damaged,
    }
}
