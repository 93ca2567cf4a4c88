//! Replacing a file in one step: a new version is written, synced, and renamed over the old one.
//!
//! Where the file system allows, the new version has no name until it is whole, so the system
//! discards it if the process dies. Elsewhere, as on NFS, it has a temporary name from the start.
//! Its writer holds a lock on it, so a temporary file that nobody has locked is abandoned.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempPath;

/// A temporary file is named by the stem, the infix and a number. The name leaves out the
/// destination's, which may already be as long as a name can be.
const STEM: &str = ".fgh";
const INFIX: &str = ".partial-";
/// Version 0.3 used a table's own name as the stem, and its leftovers take up to 200 MB each.
const TABLE_EXTENSIONS: [&str; 2] = [".fghtable", ".fghpdb"];

/// A named temporary file is empty for an instant before its writer locks it. So an empty one
/// counts as abandoned only once it is this old.
const EMPTY_FILE_GRACE: Duration = Duration::from_secs(1);

/// Creates or replaces the file at `path` with what `write` writes, and keeps its permissions.
/// A failure leaves the folder as it was.
pub(super) fn replace(
    path: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    NewVersion::create(path)?.commit(path, write)
}

/// The next version of a file. Dropping it leaves nothing behind.
pub(super) struct NewVersion {
    /// `None` while the file has no name.
    name: Option<TempPath>,
    file: File,
}

impl NewVersion {
    pub(super) fn create(path: &Path) -> io::Result<Self> {
        match unnamed::create(folder_of(path)) {
            Some(file) => Ok(Self { name: None, file }),
            None => Self::create_named(path),
        }
    }

    fn create_named(path: &Path) -> io::Result<Self> {
        let name = temporary_path(path);
        let file = File::create_new(&name)?;
        Ok(Self { name: Some(TempPath::try_from_path(name)?), file })
    }

    fn commit(
        mut self,
        path: &Path,
        write: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> io::Result<()> {
        // The lock lasts until after the rename. Where there are no locks, no file seems abandoned.
        let _ = self.file.lock();
        if let Ok(earlier) = fs::metadata(path) {
            // Not every file system has permissions.
            let _ = self.file.set_permissions(earlier.permissions());
        }
        write(&mut self.file)?;
        // Otherwise a crash could leave the name without the data. Over a network, this is also
        // where a full disk shows, and what lets other machines read the file.
        self.file.sync_all()?;
        let name = match self.name {
            Some(name) => name,
            // A link cannot replace a file, so even an unnamed file needs a temporary name.
            None => unnamed::link(&self.file, temporary_path(path))?,
        };
        name.persist(path)?;
        // This makes the rename last. Where a folder cannot be synced, a crash leaves the old version.
        let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

fn temporary_path(path: &Path) -> PathBuf {
    // The hasher's keys are random. Unlike `tempfile`'s own names, they disturb no generator that a
    // program may have seeded. The process's number keeps a forked child apart from its parent.
    let number = RandomState::new().hash_one(std::process::id());
    folder_of(path).join(format!("{STEM}{INFIX}{number}"))
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::{File, Path, PathBuf, TempPath, io};

    const BTRFS_MAGIC: u32 = 0x9123_683e;

    /// Returns `None` if the folder cannot hold an unnamed file, or the file could never get a name.
    pub(super) fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from(0o666)).ok()?);
        path_in_proc(&file).exists().then_some(file)
    }

    pub(super) fn link(file: &File, name: PathBuf) -> io::Result<TempPath> {
        rustix::fs::linkat(CWD, path_in_proc(file), CWD, &name, AtFlags::SYMLINK_FOLLOW)?;
        let name = TempPath::try_from_path(name)?;
        // Btrfs skips the sync of a file that has no name. Elsewhere a second sync would only
        // lengthen the moment in which a kill leaves the temporary name behind.
        if rustix::fs::fstatfs(file).is_ok_and(|system| system.f_type as u32 == BTRFS_MAGIC) {
            file.sync_data()?;
        }
        Ok(name)
    }

    fn path_in_proc(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::{File, Path, PathBuf, TempPath, io};

    pub(super) fn create(_folder: &Path) -> Option<File> {
        None
    }

    pub(super) fn link(_file: &File, _name: PathBuf) -> io::Result<TempPath> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

/// Deletes the temporary files that dead writers have left. It only tidies, so it ignores failures.
pub(super) fn remove_abandoned_files(folder: &Path) {
    let Ok(entries) = folder.read_dir() else { return };
    for entry in entries.flatten() {
        if entry.file_name().to_str().is_some_and(is_temporary) && is_abandoned(&entry.path()) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn is_temporary(name: &str) -> bool {
    let Some((stem, number)) = name.rsplit_once(INFIX) else { return false };
    let is_ours = stem == STEM || TABLE_EXTENSIONS.iter().any(|ending| stem.ends_with(ending));
    is_ours && number.parse::<u64>().is_ok()
}

fn is_abandoned(path: &Path) -> bool {
    let Ok(metadata) = path.metadata() else { return false };
    if !metadata.is_file() {
        return false;
    }
    let age = metadata.modified().ok().and_then(|time| time.elapsed().ok());
    let may_be_new = metadata.len() == 0 && age.is_none_or(|age| age <= EMPTY_FILE_GRACE);
    // NFS grants a read-only handle no exclusive lock. A shared lock conflicts with the writer's too.
    !may_be_new && File::open(path).is_ok_and(|file| file.try_lock_shared().is_ok())
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    const BOTH_KINDS: [fn(&Path) -> io::Result<NewVersion>; 2] =
        [NewVersion::create, NewVersion::create_named];

    fn file_count(folder: &Path) -> usize {
        folder.read_dir().unwrap().count()
    }

    #[test]
    fn a_failure_leaves_the_old_version_alone() {
        for create in BOTH_KINDS {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("table");
            fs::write(&path, "old").unwrap();
            let fail = |file: &mut File| {
                file.write_all(b"half")?;
                Err(io::ErrorKind::StorageFull.into())
            };
            create(&path).unwrap().commit(&path, fail).unwrap_err();
            assert_eq!(fs::read(&path).unwrap(), b"old");
            assert_eq!(file_count(folder.path()), 1);
        }
    }

    #[test]
    fn a_sweep_spares_a_living_writer() {
        for create in BOTH_KINDS {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("n".repeat(255));
            let write_and_sweep = |file: &mut File| {
                file.write_all(b"new")?;
                remove_abandoned_files(folder.path());
                Ok(())
            };
            create(&path).unwrap().commit(&path, write_and_sweep).unwrap();
            assert_eq!(fs::read(&path).unwrap(), b"new");
            assert_eq!(file_count(folder.path()), 1);
        }
    }

    #[test]
    fn a_sweep_removes_a_dead_writers_file_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("roads");
        let NewVersion { name, mut file } = NewVersion::create_named(&path).unwrap();
        file.write_all(b"half").unwrap();
        let abandoned = name.unwrap().keep().unwrap();
        for name in ["roads.partial-1", ".fgh.partial-notes"] {
            fs::write(folder.path().join(name), "the user's").unwrap();
        }
        remove_abandoned_files(folder.path());
        assert!(!abandoned.exists());
        assert_eq!(file_count(folder.path()), 2);
    }

    #[test]
    fn writing_leaves_the_seeded_generator_alone() {
        let folder = tempfile::tempdir().unwrap();
        fastrand::seed(7);
        replace(&folder.path().join("table"), |_| Ok(())).unwrap();
        assert_eq!(fastrand::get_seed(), 7);
    }
}
