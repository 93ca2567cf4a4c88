//! Replacing a file that is kept from one run to the next.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// Writes a new version beside the file, syncs it, and renames it over the old. So whenever the process or
/// the machine dies, the file is one whole version.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    // Made by hand, since a temporary file would be private to its owner whatever the umask says.
    let mut file = tempfile::Builder::new()
        .prefix(".fgh-partial-")
        .make_in(folder, |path| File::create_new(path))?;
    if let Ok(earlier) = fs::metadata(path) {
        // Not every file system has permissions.
        let _ = file.as_file().set_permissions(earlier.permissions());
    }
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    // This makes the rename last. Where a folder cannot be synced, a crash leaves the older version.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}
