//! A folder of stored tables, which many processes may use at once.

use std::fs;
use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use file_io::write::{remove_abandoned_files, replace};
use search_core::parts::memory::HugeArray;

use super::format::{self, Flaw};
use super::key::CacheKey;
use crate::tiles::model::board::Board;
use crate::tiles::model::size::Size;
use crate::tiles::model::symmetry::Symmetry;

/// A file or folder that could not be used.
#[derive(Debug, thiserror::Error)]
#[error("{}: {flaw}", path.display())]
#[non_exhaustive]
pub struct CacheError {
    /// The file or folder.
    pub path: PathBuf,
    /// What is wrong with it.
    pub flaw: Flaw,
}

impl CacheError {
    fn new(path: &Path, flaw: impl Into<Flaw>) -> Self {
        Self { path: path.to_owned(), flaw: flaw.into() }
    }
}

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
    pub fn verify(&self) -> Result<(), Flaw> {
        let key = CacheKey::from_path(&self.path).ok_or(Flaw::Damaged)?;
        format::open(&self.path, &key)?.verify()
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
pub struct Cache(PathBuf);

impl Cache {
    /// Names the folder.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

    /// Returns the folder.
    pub fn folder(&self) -> &Path {
        &self.0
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

    fn path_of(&self, key: &CacheKey) -> PathBuf {
        self.folder().join(key.file_name())
    }

    /// Deletes what dead builds have left. It is only tidying, so failures are passed over.
    pub(crate) fn remove_abandoned_files(&self) {
        remove_abandoned_files(self.folder());
    }

    pub(crate) fn has(&self, key: &CacheKey) -> bool {
        self.path_of(key).is_file()
    }

    /// Returns a file's payload, or `None` if there is no such file. A damaged file is deleted, and
    /// so is one whose payload has not one of these `lengths`.
    pub(crate) fn load(
        &self,
        key: &CacheKey,
        lengths: RangeInclusive<usize>,
    ) -> Result<Option<HugeArray<u8>>, CacheError> {
        if !self.has(key) {
            return Ok(None);
        }
        let path = self.path_of(key);
        match read_payload(&path, key, lengths) {
            Ok(payload) => Ok(Some(payload)),
            Err(flaw) => {
                if matches!(flaw, Flaw::Damaged | Flaw::Cut) {
                    let _ = fs::remove_file(&path);
                }
                Err(CacheError { path, flaw })
            }
        }
    }

    /// Writes a file, unless a newer version's is there.
    pub(crate) fn store(&self, key: &CacheKey, payload: &[u8]) -> Result<(), CacheError> {
        let path = self.path_of(key);
        if self.has(key)
            && let Err(flaw @ Flaw::Newer { .. }) = format::open(&path, key)
        {
            return Err(CacheError { path, flaw });
        }
        fs::create_dir_all(self.folder()).map_err(|error| CacheError::new(self.folder(), error))?;
        replace(&path, |file| format::write(file, key, payload))
            .map_err(|error| CacheError::new(&path, error))
    }
}

fn read_payload(
    path: &Path,
    key: &CacheKey,
    lengths: RangeInclusive<usize>,
) -> Result<HugeArray<u8>, Flaw> {
    let payload = format::open(path, key)?;
    // This comes before the allocation, so that no file can ask for more memory than was planned.
    let length = usize::try_from(payload.length).map_err(|_| Flaw::Damaged)?;
    if !lengths.contains(&length) {
        return Err(Flaw::Damaged);
    }
    let mut memory =
        HugeArray::zeroed(length).map_err(|_| io::Error::from(io::ErrorKind::OutOfMemory))?;
    payload.read_into(&mut memory)?;
    Ok(memory)
}
