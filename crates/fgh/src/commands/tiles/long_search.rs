//! `--checkpoint` and `--workers`: a search that outlives its process, or uses other machines.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use clap::builder::{NonEmptyStringValueParser, PathBufValueParser, TypedValueParser};
use puzzles::tiles::{Error, Outcome, Search, Solver, Step};
use search_core::Limits;

use super::boards::Puzzle;
use super::checkpoint::CheckpointFile;
use super::workers::{Round, Workers};
use crate::io::{console, input};
use crate::options::parse_seconds;

#[derive(Args)]
#[command(next_help_heading = "Long searches")]
pub(super) struct LongSearch {
    /// Keep the progress in this file, and resume from it if it exists
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(no_dash))]
    pub(super) checkpoint: Option<PathBuf>,
    /// Send the work through this shell command, which runs 'fgh work' anywhere
    #[arg(long, value_name = "COMMAND", value_parser = NonEmptyStringValueParser::new())]
    workers: Option<String>,
    /// End that command when it has given no result for this long
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    #[arg(default_value = "600", requires = "workers")]
    workers_timeout: Duration,
}

fn no_dash(path: PathBuf) -> Result<PathBuf, &'static str> {
    if input::is_stdin(&path) {
        return Err("a checkpoint is both read and written, so it needs a file's name");
    }
    Ok(path)
}

impl LongSearch {
    /// Returns the name of one of the options, if any is given.
    pub(super) fn given_option(&self) -> Option<&'static str> {
        if self.checkpoint.is_some() {
            return Some("--checkpoint");
        }
        self.workers.as_ref().map(|_| "--workers")
    }

    pub(super) fn solve(
        &self,
        solver: &Solver,
        puzzle: &Puzzle,
        limits: &Limits,
    ) -> Result<Outcome> {
        let mut search = solver.start(&puzzle.board, &puzzle.goal)?;
        let Some(path) = &self.checkpoint else {
            return self.search(&mut search, None, limits);
        };
        let mut file = CheckpointFile::open(path, &mut search)?;
        // A file for a mistyped board or goal would be in the way of the corrected command.
        if !puzzle.board.parity(&puzzle.goal)?.is_solvable() {
            return self.search(&mut search, None, limits);
        }
        // A file that cannot be written fails now, and not after the tables have been built.
        if !search.is_solved() {
            file.save(&search.checkpoint())?;
        }
        let outcome = self.search(&mut search, Some(&mut file), limits);
        let saved = file.save(&search.checkpoint());
        match (outcome?, saved) {
            (outcome, Ok(())) => Ok(outcome),
            // The checkpoint is no longer needed, so a failure to save it must not lose the answer.
            (outcome @ Outcome::Found(_), Err(error)) => {
                console::note(format_args!("warning: {error}"));
                Ok(outcome)
            }
            (_, Err(error)) => Err(error.into()),
        }
    }

    fn search(
        &self,
        search: &mut Search,
        mut file: Option<&mut CheckpointFile>,
        limits: &Limits,
    ) -> Result<Outcome> {
        let mut workers = None;
        if let Some(command) = &self.workers {
            search.use_workers();
            workers = Some(Workers::new(command, self.workers_timeout));
        }
        let mut budget = limits.start();
        loop {
            let step = search.run(&mut budget, |checkpoint| match &mut file {
                Some(file) if file.is_due() => file.save(checkpoint),
                _ => Ok(()),
            });
            match (step, &mut workers) {
                (Ok(Step::Ended(outcome)), _) => return Ok(outcome),
                (Ok(Step::Units(units)), Some(workers)) => {
                    let file = file.as_deref_mut();
                    workers.run(&units, Round { search, file, budget: &budget })?;
                }
                (Ok(step), _) => unreachable!("the search was not asked for {step:?}"),
                (Err(Error::Save(error)), _) => return Err(error.into()),
                (Err(error), _) => return Err(error.into()),
            }
        }
    }
}
