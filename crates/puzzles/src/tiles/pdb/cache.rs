//! The tile tables in a cache.

use std::fs::{self, File};
use std::io;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use file_io::write::{CacheError, FileError, TableCache};
use search_core::internal::memory::HugeArray;

use super::file_format::{self, CacheKey};

use crate::tiles::model::size::Size;

/// One of the cache's files.
#[derive(Debug)]
#[non_exhaustive]
pub struct StoredTable {
    /// The file.
    pub path: PathBuf,
    /// The boards that it serves, turned to be no wider than high.
    pub size: Size,
    /// The file's length.
    pub bytes: u64,
}

impl StoredTable {
    /// Reads the file through, and compares its checksums.
    ///
    /// # Errors
    ///
    /// The file is unreadable, damaged, truncated or of a newer version.
    pub fn verify(&self) -> Result<(), FileError> {
        let key = CacheKey::from_path(&self.path).ok_or(FileError::Damaged)?;
        file_format::open(File::open(&self.path)?, &key)?.verify()
    }
}

/// A folder in which a [`Solver`](crate::tiles::Solver) keeps its large tables between runs.
///
/// It is made when it is first written to. Other files in it are left alone.
///
/// # Examples
///
/// ```
/// use puzzles::tiles::{Board, Cache, Solver};
/// use search_core::Limits;
///
/// # let folder = tempfile::TempDir::new()?;
/// let cache = Cache::new(folder.path());
/// let goal = Board::blank_last("3x3".parse()?);
/// Solver::new().cache(cache.clone()).prepare(&goal, &Limits::new())?;
/// assert_eq!(cache.list()?.len(), 2); // a table, and the automaton that prunes moves
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Cache(TableCache);

impl Cache {
    /// Names the folder.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self(TableCache::new(folder.into()))
    }

    /// Returns the stored tables, in the order of their names.
    ///
    /// # Errors
    ///
    /// The folder exists, but cannot be read.
    pub fn list(&self) -> Result<Vec<StoredTable>, CacheError> {
        let table = |(path, bytes): (PathBuf, u64)| {
            Some(StoredTable { size: CacheKey::from_path(&path)?.size(), path, bytes })
        };
        Ok(self.0.files()?.into_iter().filter_map(table).collect())
    }

    /// Deletes the tables for one size of board, or all, and returns them.
    ///
    /// # Errors
    ///
    /// The folder cannot be read, or a file cannot be deleted.
    pub fn remove(&self, size: Option<Size>) -> Result<Vec<StoredTable>, CacheError> {
        let mut tables = self.list()?;
        if let Some(size) = size {
            tables.retain(|table| table.size == size || table.size == size.transposed());
        }
        for table in &tables {
            fs::remove_file(&table.path).map_err(|error| CacheError::new(&table.path, error))?;
        }
        Ok(tables)
    }

    pub(crate) fn remove_abandoned_files(&self) {
        self.0.remove_abandoned_files();
    }

    pub(crate) fn has(&self, key: &CacheKey) -> bool {
        self.0.has(&key.file_name())
    }

    /// Returns a file's payload, or `None` if there is no such file. A file is deleted if it is damaged,
    /// or if its payload's length is outside `lengths`.
    pub(crate) fn load(
        &self,
        key: &CacheKey,
        lengths: RangeInclusive<usize>,
    ) -> Result<Option<HugeArray<u8>>, CacheError> {
        self.0.load(&key.file_name(), |file| read_payload(file, key, lengths))
    }

    /// Writes a file, unless a newer version's is there.
    pub(crate) fn store(&self, key: &CacheKey, payload: &[u8]) -> Result<(), CacheError> {
        let name = key.file_name();
        match self.0.load(&name, |file| file_format::open(file, key).map(drop)) {
            Err(error) if matches!(error.cause, FileError::Newer { .. }) => Err(error),
            _ => self.0.store(&name, |file| file_format::write(file, key, payload)),
        }
    }
}

fn read_payload(
    file: File,
    key: &CacheKey,
    lengths: RangeInclusive<usize>,
) -> Result<HugeArray<u8>, FileError> {
    let payload = file_format::open(file, key)?;
    // This comes before the allocation, so that no file can ask for more memory than was planned.
    let length = usize::try_from(payload.length).map_err(|_| FileError::Damaged)?;
    if !lengths.contains(&length) {
        return Err(FileError::Damaged);
    }
    let mut memory =
        HugeArray::zeroed(length).map_err(|_| io::Error::from(io::ErrorKind::OutOfMemory))?;
    payload.read_into(&mut memory)?;
    Ok(memory)
}
