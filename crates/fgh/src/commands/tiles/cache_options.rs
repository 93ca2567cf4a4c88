//! `--cache-dir`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use puzzles::tiles::{Cache, Solver};

use super::progress;

#[derive(Args)]
pub(crate) struct CacheOptions {
    /// Where the tables are kept [default: FGH_CACHE, or fgh in the platform's cache directory]
    #[arg(long, value_name = "DIR")]
    cache_dir: Option<PathBuf>,
}

impl CacheOptions {
    /// Fails if no folder is given and the platform has none, as for a user without a home.
    pub(crate) fn folder(&self) -> Result<PathBuf> {
        self.cache_dir
            .clone()
            .or_else(file_io::user::cache_folder)
            .context("there is no cache directory; give --cache-dir")
    }

    /// Returns a solver that uses the cache, if there is one, and reports its work on tables.
    pub(crate) fn solver(&self) -> Solver {
        let solver = Solver::new().listener(progress::announce);
        match self.folder() {
            Ok(folder) => solver.cache(Cache::new(folder)),
            // The cache only saves time on later runs, so a board is solved without one too.
            Err(_) => solver,
        }
    }
}
