//! The rounds of `--workers`: units go to the user's command, and its results into the search.
//!
//! A round writes all its units and closes the input, since GNU parallel holds results back until then.
//! Nothing here tracks what is missing: a unit stays in the search until its result has been recorded,
//! and so is part of the next round by itself.

use std::collections::HashSet;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};
use puzzles::tiles::{Event, Search};
use search_core::Budget;

use super::checkpoint::CheckpointFile;
use crate::io::console;
use crate::io::job::{Job, Output};
use crate::io::json_writer::write_json;
use crate::report::counted;
use crate::units::{Base64, ReplyJson, UnitJson};

/// How often the limits are looked at while no result comes.
const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// What a command that has nothing more to say may take to exit.
const TIME_TO_EXIT: Duration = Duration::from_secs(5);
/// The last unit of a pass may be lost once or twice by bad luck.
const MAX_FRUITLESS_ROUNDS: u32 = 3;
/// A command that prints so many lines of no use in a round is taken to do so for ever.
const MAX_USELESS_LINES: u64 = 1_000_000;
/// Of a line that is quoted in a message.
const MAX_QUOTED_CHARACTERS: usize = 60;

pub(super) struct Workers<'a> {
    command: &'a str,
    /// How long a round waits for a result of use.
    timeout: Duration,
    units_sent: u64,
    /// How many of the latest rounds have brought nothing.
    fruitless_rounds: u32,
}

/// What a round works on.
pub(super) struct Round<'a, 'solver> {
    pub(super) search: &'a mut Search<'solver>,
    pub(super) file: Option<&'a mut CheckpointFile>,
    pub(super) budget: &'a Budget,
    pub(super) notify: &'a (dyn Fn(Event) + Sync),
}

/// What the command has printed in a round.
#[derive(Default)]
struct Tally {
    /// Those that were of use.
    results: u64,
    /// The units for which no sound result has come, whether of use or not.
    unanswered: HashSet<u64>,
    useless_lines: u64,
    /// What was wrong with the first line that was no result.
    first_fault: Option<String>,
}

/// Why a round ended.
#[derive(Clone, Copy, PartialEq)]
enum End {
    AllAnswered,
    /// A limit was reached, or a solution has made the other units needless.
    CalledOff,
    OutputClosed,
    TimedOut,
    Flooded,
}

impl<'a> Workers<'a> {
    pub(super) fn new(command: &'a str, timeout: Duration) -> Self {
        Self { command, timeout, units_sent: 0, fruitless_rounds: 0 }
    }

    /// Runs the command once. It fails if there is no point in another round.
    pub(super) fn run(&mut self, units: Vec<Vec<u8>>, mut round: Round<'_, '_>) -> Result<()> {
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

        self.fruitless_rounds = if tally.results == 0 { self.fruitless_rounds + 1 } else { 0 };
        // Results that come after a solution are of no use, but no fault of the command.
        let lacks_nothing = tally.results > 0 && tally.unanswered.is_empty();
        let is_done = matches!(end, End::AllAnswered | End::CalledOff);
        if is_done || lacks_nothing || round.budget.check().is_err() {
            return Ok(());
        }
        let account = self.account(unit_count, &tally, end, status);
        let has_hung = end == End::TimedOut && tally.results == 0;
        if has_hung || self.fruitless_rounds >= MAX_FRUITLESS_ROUNDS {
            bail!("the workers make no progress: {account}");
        }
        console::note(format_args!("warning: {account}; the rest is sent again"));
        Ok(())
    }

    fn number_as_lines(&mut self, units: Vec<Vec<u8>>) -> Result<Vec<u8>> {
        let mut lines = Vec::new();
        for unit in units {
            self.units_sent += 1;
            let unit = UnitJson { id: self.units_sent, unit: Base64(unit) };
            write_json(&mut lines, &unit)?;
            lines.push(b'\n');
        }
        Ok(lines)
    }

    /// Says what became of a round that left some units unanswered.
    fn account(&self, units: u64, tally: &Tally, end: End, status: Option<ExitStatus>) -> String {
        let ending = match (end, status) {
            (_, Some(status)) => format!("ended ({status})"),
            (End::TimedOut, _) => {
                format!("gave no result for {} s (--workers-timeout)", self.timeout.as_secs_f64())
            }
            (End::Flooded, _) => format!("printed {}", counted(tally.useless_lines, "other line")),
            _ => "closed its output".to_owned(),
        };
        let units = counted(units, "unit");
        let mut account = format!("the command answered {} of {units} and {ending}", tally.results);
        if let Some(fault) = &tally.first_fault {
            account += &format!("; {fault}");
        }
        account
    }
}

impl Round<'_, '_> {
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
                    Err(fault) => {
                        tally.useless_lines += 1;
                        tally.first_fault.get_or_insert(fault);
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
                return Ok(End::CalledOff);
            }
            if last_result.elapsed() > timeout {
                return Ok(End::TimedOut);
            }
            if tally.useless_lines >= MAX_USELESS_LINES {
                return Ok(End::Flooded);
            }
        }
    }

    /// Returns whether a line was of use, or what is wrong with it.
    fn record(&mut self, line: &[u8], unanswered: &mut HashSet<u64>) -> Result<bool, String> {
        let line = line.trim_ascii();
        match serde_json::from_slice(line) {
            Ok(ReplyJson::Answered { id, result }) => {
                let recorded = self.search.record(&result.0, self.notify);
                let is_of_use =
                    recorded.map_err(|error| format!("a result was refused, as {error}"))?;
                unanswered.remove(&id);
                Ok(is_of_use)
            }
            Ok(ReplyJson::Stopped { reason, .. }) => Err(format!("a worker was stopped: {reason}")),
            Ok(ReplyJson::Invalid { error }) => Err(format!("a worker says: {error}")),
            Err(_) if line.is_empty() => Ok(false),
            Err(_) => {
                let text = String::from_utf8_lossy(line);
                let start: String = text.chars().take(MAX_QUOTED_CHARACTERS).collect();
                Err(format!("a line is no result: {start}"))
            }
        }
    }
}
