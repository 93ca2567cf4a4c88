//! A folder of stored tables, keyed by file name, which many processes may use at once.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::replace::{remove_abandoned_files, replace};

/// What is wrong with a stored table.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// The system could not read or write it.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is shorter than a header, or than its header says.
    #[error("the file is empty or cut off")]
    Truncated,
    /// It fails a checksum, is too long, or does not hold what its name says.
    #[error("the file is damaged")]
    #[doc(alias = "corrupt")]
    Damaged,
    /// A later version of this library wrote it.
    #[error("the file has format version {version}, which is newer than this program's")]
    Newer {
        /// The file's format version.
        version: u32,
    },
}

/// A file or folder of a cache that could not be used. It changes no answer.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
#[non_exhaustive]
pub struct CacheError {
    /// The file or folder.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: FileError,
}

impl CacheError {
    /// Blames the file or folder at `path`.
    pub fn new(path: &Path, cause: impl Into<FileError>) -> Self {
        Self { path: path.to_owned(), cause: cause.into() }
    }
}

/// A folder of tables, which is created at the first write. The caller knows their names and formats.
#[derive(Clone, Debug)]
pub struct TableCache(PathBuf);

impl TableCache {
    /// Names the folder.
    pub fn new(folder: PathBuf) -> Self {
        Self(folder)
    }

    /// Returns the folder.
    pub fn folder(&self) -> &Path {
        &self.0
    }

    /// Deletes the temporary files of builds that were killed.
    pub fn remove_abandoned_files(&self) {
        remove_abandoned_files(&self.0);
    }

    /// Returns the path and the size of each file, in the order of their names. The temporary files of
    /// builds that were killed are deleted first.
    ///
    /// # Errors
    ///
    /// The folder exists, but cannot be read.
    pub fn files(&self) -> Result<Vec<(PathBuf, u64)>, CacheError> {
        self.remove_abandoned_files();
        let entries = match self.0.read_dir() {
            Ok(entries) => entries,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            Err(error) => return Err(CacheError::new(&self.0, error)),
        };
        let with_size = |path: PathBuf| {
            let bytes = path.metadata().ok().filter(fs::Metadata::is_file)?.len();
            Some((path, bytes))
        };
        let mut files: Vec<_> =
            entries.flatten().filter_map(|entry| with_size(entry.path())).collect();
        files.sort();
        Ok(files)
    }

    /// Returns whether there is a file of this name, sound or not.
    pub fn has(&self, name: &str) -> bool {
        self.0.join(name).is_file()
    }

    /// Returns what `read` makes of a file, or `None` if there is no such file.
    ///
    /// # Errors
    ///
    /// The error of `read`, or of opening the file. A damaged or truncated file is deleted.
    pub fn load<T>(
        &self,
        name: &str,
        read: impl FnOnce(File) -> Result<T, FileError>,
    ) -> Result<Option<T>, CacheError> {
        if !self.has(name) {
            return Ok(None);
        }
        let path = self.0.join(name);
        match File::open(&path).map_err(FileError::Io).and_then(read) {
            Ok(table) => Ok(Some(table)),
            Err(cause) => {
                if matches!(cause, FileError::Damaged | FileError::Truncated) {
                    let _ = fs::remove_file(&path);
                }
                Err(CacheError { path, cause })
            }
        }
    }

    /// Creates or replaces a file in one step.
    ///
    /// # Errors
    ///
    /// The error of `write`, or of the system. The file is then as it was.
    pub fn store(
        &self,
        name: &str,
        write: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> Result<(), CacheError> {
        fs::create_dir_all(&self.0).map_err(|error| CacheError::new(&self.0, error))?;
        let path = self.0.join(name);
        replace(&path, write).map_err(|error| CacheError::new(&path, error))
    }
}
