//! A lock that keeps other processes from a file, which is itself replaced at every save.
//!
//! A lock on the file would stay with the old version, so it is taken on an empty file beside it.
//! The system releases it when its process dies, and the next holder then removes that file.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// How much of a file's name fits in the name of its lock file, which may have 255 bytes.
const MAX_NAME_BYTES: usize = 240;

/// The sole right to write a [`Destination`](super::Destination), until it is dropped.
#[derive(Debug)]
pub struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    /// Returns `None` if another holds the lock of the file at `guarded`.
    pub(super) fn try_new(guarded: &Path) -> io::Result<Option<Self>> {
        let path = lock_path(guarded);
        loop {
            let file = open(&path)?;
            // Any other error means that the file system has no locks, as on some clusters.
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return Ok(None);
            }
            // The last holder may have removed the file between the opening and the locking.
            if is_at(&file, &path)? {
                return Ok(Some(Self { path, _file: file }));
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // The file is still locked here. Only on Unix can `is_at` detect its removal.
        if cfg!(unix) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn lock_path(guarded: &Path) -> PathBuf {
    let mut name = guarded.file_name().unwrap_or_default().to_string_lossy().into_owned();
    while name.len() > MAX_NAME_BYTES {
        name.pop();
    }
    guarded.with_file_name(format!(".{name}.fgh-lock"))
}

fn open(path: &Path) -> io::Result<File> {
    // NFS grants an exclusive lock only to a handle that can write.
    match File::options().write(true).create(true).truncate(false).open(path) {
        // The file may be another user's.
        Err(error) if error.kind() == ErrorKind::PermissionDenied => {
            File::open(path).or(Err(error))
        }
        opened => opened,
    }
}

#[cfg(unix)]
fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;

    match fs::metadata(path) {
        Ok(named) => Ok(named.ino() == file.metadata()?.ino()),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        Err(error) => Err(error),
    }
}

#[cfg(not(unix))]
fn is_at(_file: &File, _path: &Path) -> io::Result<bool> {
    Ok(true)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicBool;
    use std::sync::atomic::Ordering::SeqCst;

    use super::*;

    #[test]
    fn no_two_hold_the_lock_while_its_file_comes_and_goes() {
        let folder = tempfile::tempdir().unwrap();
        let guarded = folder.path().join("é".repeat(127));
        let is_held = AtomicBool::new(false);
        let compete = || {
            for _ in 0..2000 {
                if let Some(_lock) = Lock::try_new(&guarded).unwrap() {
                    assert!(!is_held.swap(true, SeqCst));
                    std::thread::yield_now();
                    is_held.store(false, SeqCst);
                }
            }
        };
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(compete);
            }
        });
        assert!(Lock::try_new(&guarded).unwrap().is_some());
    }
}
