//! The file of `--checkpoint`.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use file_io::write::{Destination, Lock};
use puzzles::tiles::Search;

/// A real checkpoint is far smaller: it takes a few bytes for each subtree that is left.
const MAX_MIB: u64 = 256;
/// Syncing takes longer than the early passes of a search do.
const MIN_SAVE_INTERVAL: Duration = Duration::from_secs(1);

pub(super) struct CheckpointFile {
    /// The path as the user wrote it.
    name: String,
    destination: Destination,
    /// Without the lock, as in a read-only folder, the file is read but never saved.
    lock: io::Result<Lock>,
    last_save: Instant,
}

impl CheckpointFile {
    /// Locks the file, and resumes `search` from it if it exists. The file is not changed.
    pub(super) fn open(path: &Path, search: &mut Search) -> Result<Self> {
        let name = path.display().to_string();
        let refusal = || format!("cannot resume from the checkpoint {name}");
        let destination = Destination::locate(path).with_context(refusal)?;
        let Some(lock) = destination.try_lock().transpose() else {
            bail!("the checkpoint {name} is in use by another run");
        };
        if destination.path().exists() {
            resume(destination.path(), search).with_context(refusal)?;
        }
        Ok(Self { name, destination, lock, last_save: Instant::now() })
    }

    /// Returns whether the last save is long enough ago for another.
    pub(super) fn is_due(&self) -> bool {
        self.last_save.elapsed() >= MIN_SAVE_INTERVAL
    }

    /// The error names the file.
    pub(super) fn save(&mut self, checkpoint: &[u8]) -> io::Result<()> {
        let failure = |error: &io::Error| {
            io::Error::other(format!("cannot save the checkpoint {}: {error}", self.name))
        };
        self.lock.as_ref().map_err(failure)?;
        let saved = self.destination.replace(|file| file.write_all(checkpoint));
        saved.map_err(|error| failure(&error))?;
        self.last_save = Instant::now();
        Ok(())
    }
}

fn resume(path: &Path, search: &mut Search) -> Result<()> {
    let bytes = fs::metadata(path)?.len();
    ensure!(bytes <= MAX_MIB << 20, "it is larger than the limit of {MAX_MIB} MiB");
    Ok(search.resume(&fs::read(path)?)?)
}
