//! A file that the user has named for the program to write.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};

use super::lock::Lock;
use super::replace::{NewVersion, folder_of, remove_abandoned_files, replace};

/// Where a regular file is, or will be created. Two spellings of one place are equal.
#[derive(Debug, PartialEq, Eq)]
pub struct Destination {
    /// Absolute, and past every symbolic link, which a rename would otherwise replace.
    path: PathBuf,
}

impl Destination {
    /// Follows `path` to its file, and removes what dead writers have left in that folder.
    ///
    /// # Errors
    ///
    /// The path cannot be followed, or leads to something other than a regular file. To read a pipe
    /// might block, and to replace a device would do harm.
    pub fn locate(path: &Path) -> io::Result<Self> {
        let path = resolve(path)?;
        remove_abandoned_files(folder_of(&path));
        Ok(Self { path })
    }

    /// Returns the file's absolute path, past every symbolic link.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Tries the first step of [`replace`](Self::replace), so that a failure shows before long work.
    ///
    /// # Errors
    ///
    /// No file can be created in the folder.
    pub fn check_writable(&self) -> io::Result<()> {
        NewVersion::create(&self.path).map(drop)
    }

    /// Locks the file against all others who ask, or returns `None` if one of them has the lock.
    ///
    /// # Errors
    ///
    /// No file can be created in the folder.
    pub fn try_lock(&self) -> io::Result<Option<Lock>> {
        Lock::try_new(&self.path)
    }

    /// Creates or replaces the file in one step, and keeps its permissions.
    ///
    /// # Errors
    ///
    /// The error of `write`, or of the system. The file is then as it was.
    pub fn replace(&self, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
        replace(&self.path, write)
    }
}

fn resolve(path: &Path) -> io::Result<PathBuf> {
    let not_regular = || io::Error::other("it is not a regular file");
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() => return fs::canonicalize(path),
        Ok(_) => return Err(not_regular()),
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => return Err(error),
    }
    let folder = folder_of(path);
    if let Ok(target) = fs::read_link(path) {
        // The recursion ends, since a cycle of links is another error than `NotFound`.
        return resolve(&folder.join(target));
    }
    if path.to_string_lossy().ends_with(path::is_separator) {
        return Err(not_regular());
    }
    match (fs::canonicalize(folder), path.file_name()) {
        (Ok(folder), Some(name)) => Ok(folder.join(name)),
        // The folder is missing, which the first write reports.
        _ => path::absolute(path),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Write;
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn all_spellings_are_equal_before_and_after_the_file_exists() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name| folder.path().join(name);
        fs::create_dir(at("d")).unwrap();
        symlink("../kept", at("d/link")).unwrap();
        symlink(".", at("here")).unwrap();
        let kept = Destination::locate(&at("kept")).unwrap();
        for _ in 0..2 {
            for spelling in ["./kept", "d/../kept", "d/link", "here/kept", "here/d/link"] {
                assert_eq!(Destination::locate(&at(spelling)).unwrap(), kept, "{spelling}");
            }
            kept.replace(|_| Ok(())).unwrap();
        }
    }

    #[test]
    fn links_and_permissions_are_kept() {
        let folder = tempfile::tempdir().unwrap();
        let kept = folder.path().join("kept");
        let link = folder.path().join("link");
        fs::write(&kept, "old").unwrap();
        fs::set_permissions(&kept, fs::Permissions::from_mode(0o640)).unwrap();
        symlink("kept", &link).unwrap();
        Destination::locate(&link).unwrap().replace(|file| file.write_all(b"new")).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&kept).unwrap(), b"new");
        assert_eq!(kept.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }

    #[test]
    fn only_a_regular_file_is_a_destination() {
        let folder = tempfile::tempdir().unwrap();
        symlink("cycle", folder.path().join("cycle")).unwrap();
        for name in [".", "missing/", "cycle", "/dev/null"] {
            assert!(Destination::locate(&folder.path().join(name)).is_err(), "{name}");
        }
    }
}
