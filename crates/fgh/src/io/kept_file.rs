//! A file that is kept from one run to the next.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// Returns where the file is, or would be made: an absolute path, and past any link, which a rename would
/// otherwise replace.
pub(crate) fn locate(path: &Path) -> io::Result<PathBuf> {
    match fs::canonicalize(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let path = std::path::absolute(path)?;
            match fs::read_link(&path) {
                // This ends, since a cycle of links is another error than `NotFound`.
                Ok(target) => locate(&path.with_file_name("").join(target)),
                Err(_) => Ok(path),
            }
        }
        found => found,
    }
}

/// Fails if [`replace`] could not even begin, so that this is known before long work.
pub(crate) fn check_writable(path: &Path) -> io::Result<()> {
    new_version(folder_of(path)?).map(drop)
}

/// Writes a new version beside the file, syncs it, and renames it over the old. So whenever the process or
/// the machine dies, the file is one whole version.
pub(crate) fn replace(
    path: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let folder = folder_of(path)?;
    let mut file = new_version(folder)?;
    if let Ok(earlier) = fs::metadata(path) {
        // Not every file system has permissions.
        let _ = file.as_file().set_permissions(earlier.permissions());
    }
    write(file.as_file_mut())?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    // This makes the rename last. Where a folder cannot be synced, a crash leaves the older version.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

fn folder_of(path: &Path) -> io::Result<&Path> {
    Ok(path.parent().ok_or(io::ErrorKind::IsADirectory)?)
}

fn new_version(folder: &Path) -> io::Result<NamedTempFile> {
    // Made by hand, since a temporary file would be private to its owner whatever the umask says.
    tempfile::Builder::new().prefix(".fgh-partial-").make_in(folder, |path| File::create_new(path))
}
