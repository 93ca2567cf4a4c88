//! The tile tables in a cache.

use std::fs::{self, File};
use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use file_io::write::{CacheError, FileError, TableCache};
use search_core::internal::memory::HugeArray;

use super::file_format;
use super::key::CacheKey;
use crate::tiles::model::board::Board;
use crate::tiles::model::size::Size;
use crate::tiles::model::symmetry::Symmetry;

/// One of the cache's files.
#[derive(Debug)]
#[non_exhaustive]
pub struct StoredTable {
    /// Where it is.
    pub path: PathBuf,
    /// The boards that it serves, turned to be no wider than high.
    pub size: Size,
    /// Its length.
    pub bytes: u64,
}

impl StoredTable {
    /// Returns `None` unless `path` is a file with the name of one of ours.
    fn at(path: PathBuf) -> Option<Self> {
        let size = CacheKey::from_path(&path)?.size();
        let metadata = path.metadata().ok().filter(fs::Metadata::is_file)?;
        Some(Self { path, size, bytes: metadata.len() })
    }

    /// Reads the file through, and compares its checksums.
    ///
    /// # Errors
    ///
    /// What is wrong with it.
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
/// Solver::new().cache(cache.clone()).build_tables(&goal, &Limits::new(), |_| {})?;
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

    /// Returns the folder.
    pub fn folder(&self) -> &Path {
        self.0.folder()
    }

    /// Returns the stored tables, in the order of their names.
    ///
    /// # Errors
    ///
    /// The folder exists, but cannot be read.
    pub fn list(&self) -> Result<Vec<StoredTable>, CacheError> {
        self.remove_abandoned_files();
        Ok(self.paths()?.into_iter().filter_map(StoredTable::at).collect())
    }

    /// Deletes the tables for one size of board, or all, and returns them.
    ///
    /// # Errors
    ///
    /// The folder cannot be read, or a file cannot be deleted.
    pub fn remove(&self, size: Option<Size>) -> Result<Vec<StoredTable>, CacheError> {
        let mut tables = self.list()?;
        if let Some(size) = size {
            let canonical_size = Symmetry::of(&Board::blank_first(size)).canonical_goal().size;
            tables.retain(|table| table.size == canonical_size);
        }
        for table in &tables {
            fs::remove_file(&table.path).map_err(|error| CacheError::new(&table.path, error))?;
        }
        Ok(tables)
    }

    /// Returns everything in the folder, sorted.
    fn paths(&self) -> Result<Vec<PathBuf>, CacheError> {
        let entries = match self.folder().read_dir() {
            Ok(entries) => entries,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            Err(error) => return Err(CacheError::new(self.folder(), error)),
        };
        let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        paths.sort();
        Ok(paths)
    }

    pub(crate) fn remove_abandoned_files(&self) {
        self.0.remove_abandoned_files();
    }

    pub(crate) fn has(&self, key: &CacheKey) -> bool {
        self.0.has(&key.file_name())
    }

    /// Returns a file's payload, or `None` if there is no such file. A damaged file is deleted, and
    /// so is one whose payload has not one of these `lengths`.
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
