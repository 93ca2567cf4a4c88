//! The rounds of `--workers`: units go to the user's command, and its results into the search.
//!
//! A round writes all its units and closes the input, since GNU parallel holds results back until then.
//! A unit stays in the search until its result is recorded, so the next round includes what is missing.

use std::collections::HashSet;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};
use file_io::excerpt;
use puzzles::tiles::Search;
use search_core::Budget;
use search_core::ida::{UnitResult, WorkUnit};

use super::checkpoint::CheckpointFile;
use crate::io::console;
use crate::io::job::{Job, Output};
use crate::io::json_writer::write_json;
use crate::report::counted;
use crate::units::{Base64, ReplyJson, UnitJson};

/// How often the limits are checked while no result arrives.
const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// How long the command may take to exit after its last output.
const TIME_TO_EXIT: Duration = Duration::from_secs(5);
/// The last unit of a pass may be lost once or twice by bad luck.
const MAX_EMPTY_ROUNDS: u32 = 3;
/// A command that prints this many useless lines in a round is assumed never to stop.
const MAX_USELESS_LINES: u64 = 1_000_000;

pub(super) struct Workers<'a> {
    command: &'a str,
    /// How long a round waits for a useful result.
    timeout: Duration,
    units_sent: u64,
    /// The number of consecutive rounds without a useful result.
    empty_rounds: u32,
}

/// What a round works on.
pub(super) struct Round<'a> {
    pub(super) search: &'a mut Search,
    pub(super) file: Option<&'a mut CheckpointFile>,
    pub(super) budget: &'a Budget,
}

/// What the command has printed in a round.
#[derive(Default)]
struct Tally {
    /// The number of useful results.
    results: u64,
    /// The units for which no valid result has arrived, useful or not.
    unanswered: HashSet<u64>,
    useless_lines: u64,
    /// What was wrong with the first line that was no result.
    first_error: Option<String>,
}

/// Why a round ended.
#[derive(Clone, Copy, PartialEq)]
enum End {
    AllAnswered,
    /// A limit was reached, or a solution has made the other units needless.
    Cancelled,
    OutputClosed,
    TimedOut,
    Flooded,
}

impl<'a> Workers<'a> {
    pub(super) fn new(command: &'a str, timeout: Duration) -> Self {
        Self { command, timeout, units_sent: 0, empty_rounds: 0 }
    }

    /// Runs the command once. It fails if there is no point in another round.
    pub(super) fn run(&mut self, units: &[WorkUnit<u32>], mut round: Round<'_>) -> Result<()> {
        let unit_count = units.len() as u64;
        let ids = self.units_sent + 1..=self.units_sent + unit_count;
        let mut tally = Tally { unanswered: ids.collect(), ..Tally::default() };
        let mut job = Job::start(self.command, self.number_as_lines(units)?)
            .map_err(|error| anyhow!("cannot start the command of --workers: {error}"))?;
        let end = round.collect(&job, unit_count, self.timeout, &mut tally)?;
        // Results may come all at once, too soon after a save for another, and the next round may be long.
        if let Some(file) = &mut round.file
            && !round.search.is_solved()
        {
            file.save(&round.search.checkpoint())?;
        }

        let mut status = None;
        if matches!(end, End::AllAnswered | End::OutputClosed) {
            let began = Instant::now();
            status =
                job.wait_while(|| began.elapsed() < TIME_TO_EXIT && round.budget.check().is_ok());
        }
        drop(job);

        self.empty_rounds = if tally.results == 0 { self.empty_rounds + 1 } else { 0 };
        // Results that come after a solution are useless, but not an error of the command.
        let has_all_results = tally.results > 0 && tally.unanswered.is_empty();
        let is_done = matches!(end, End::AllAnswered | End::Cancelled);
        if is_done || has_all_results || round.budget.check().is_err() {
            return Ok(());
        }
        let summary = self.summary(unit_count, &tally, end, status);
        let has_hung = end == End::TimedOut && tally.results == 0;
        if has_hung || self.empty_rounds >= MAX_EMPTY_ROUNDS {
            bail!("the workers make no progress: {summary}");
        }
        console::note(format_args!("warning: {summary}; the rest is sent again"));
        Ok(())
    }

    fn number_as_lines(&mut self, units: &[WorkUnit<u32>]) -> Result<Vec<u8>> {
        let mut lines = Vec::new();
        for unit in units {
            self.units_sent += 1;
            let unit = UnitJson { id: self.units_sent, unit: Base64(unit.to_bytes()) };
            write_json(&mut lines, &unit)?;
            lines.push(b'\n');
        }
        Ok(lines)
    }

    /// Says what became of a round that left some units unanswered.
    fn summary(&self, units: u64, tally: &Tally, end: End, status: Option<ExitStatus>) -> String {
        let ending = match (end, status) {
            (_, Some(status)) => format!("ended ({status})"),
            (End::TimedOut, _) => {
                format!("gave no result for {} s (--workers-timeout)", self.timeout.as_secs_f64())
            }
            (End::Flooded, _) => format!("printed {}", counted(tally.useless_lines, "other line")),
            _ => "closed its output".to_owned(),
        };
        let units = counted(units, "unit");
        let mut summary = format!("the command answered {} of {units} and {ending}", tally.results);
        if let Some(error) = &tally.first_error {
            summary += &format!("; {error}");
        }
        summary
    }
}

impl Round<'_> {
    /// Records results, and saves them, until the round is over.
    fn collect(
        &mut self,
        job: &Job,
        unit_count: u64,
        timeout: Duration,
        tally: &mut Tally,
    ) -> Result<End> {
        let mut last_result = Instant::now();
        let mut results_saved = 0;
        loop {
            match job.next_line(POLL_INTERVAL) {
                Output::Line(line) => match self.record(&line, &mut tally.unanswered) {
                    Ok(true) => {
                        tally.results += 1;
                        last_result = Instant::now();
                    }
                    Ok(false) => tally.useless_lines += 1,
                    Err(error) => {
                        tally.useless_lines += 1;
                        tally.first_error.get_or_insert(error);
                    }
                },
                Output::NotYet => {}
                Output::Closed => return Ok(End::OutputClosed),
            }
            if let Some(file) = &mut self.file
                && tally.results > results_saved
                && file.is_due()
                && !self.search.is_solved()
            {
                file.save(&self.search.checkpoint())?;
                results_saved = tally.results;
            }

            if tally.results == unit_count {
                return Ok(End::AllAnswered);
            }
            if !self.search.awaits_results() || self.budget.check().is_err() {
                return Ok(End::Cancelled);
            }
            if last_result.elapsed() > timeout {
                return Ok(End::TimedOut);
            }
            if tally.useless_lines >= MAX_USELESS_LINES {
                return Ok(End::Flooded);
            }
        }
    }

    /// Returns whether a line was a useful result, or what is wrong with it.
    fn record(&mut self, line: &[u8], unanswered: &mut HashSet<u64>) -> Result<bool, String> {
        let line = line.trim_ascii();
        match serde_json::from_slice(line) {
            Ok(ReplyJson::Answered { id, result }) => {
                let recorded = UnitResult::from_bytes(&result.0)
                    .map_err(Into::into)
                    .and_then(|result| self.search.record(&result));
                let is_useful =
                    recorded.map_err(|error| format!("a result was refused, as {error}"))?;
                unanswered.remove(&id);
                Ok(is_useful)
            }
            Ok(ReplyJson::Stopped { reason, .. }) => Err(format!("a worker was stopped: {reason}")),
            Ok(ReplyJson::Invalid { error }) => Err(format!("a worker says: {error}")),
            Err(_) if line.is_empty() => Ok(false),
            Err(_) => Err(format!("a line is no result: {}", excerpt(line))),
        }
    }
}
