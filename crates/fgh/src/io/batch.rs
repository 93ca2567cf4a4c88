//! Answers entries on every thread, and prints the answers in the order of the entries.
//!
//! The workers are the threads of the `rayon` pool. One that finds no entry left is then free to
//! help the searches that are still running.
//!
//! It is always the turn of the earliest unfinished entry, which prints as it goes. Later ones hold
//! their output back, and wait once they hold too much. The entry whose turn it is never waits, so
//! the batch cannot lock up.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Write};

use anyhow::Result;
use itertools::Itertools;
use parking_lot::{Condvar, Mutex};
use serde::Serialize;

use super::json_writer::write_json;
use super::{console, interrupt};
use crate::status::Status;

/// How much output may wait for an earlier entry, in one answer and in all finished ones.
const MAX_HELD_BYTES: usize = 8 << 20;
/// A walk can have billions of steps, so a long line goes out in pieces of about this size.
const PIECE_BYTES: usize = 64 << 10;

/// Calls `answer` for each entry, and returns the highest status.
///
/// The first error, whether in `entries` or from `answer`, ends the batch. All entries before it are
/// printed and none after it, on any number of threads.
pub(crate) fn run<Entry>(
    entries: impl Iterator<Item = Result<Entry>> + Send,
    answer: impl Fn(Entry, &mut EntryOutput<'_>) -> Result<Status> + Sync,
) -> Result<Status> {
    run_with_state(entries, || (), |(), entry, output| answer(entry, output))
}

/// Like [`run`], with a state that each thread makes for its first entry and reuses for the rest.
pub(crate) fn run_with_state<Entry, State>(
    entries: impl Iterator<Item = Result<Entry>> + Send,
    new_state: impl Fn() -> State + Sync,
    answer: impl Fn(&mut State, Entry, &mut EntryOutput<'_>) -> Result<Status> + Sync,
) -> Result<Status> {
    // Fused, as every thread asks once more after the end, and a terminal would then wait again.
    let entries = Mutex::new(entries.take_while_inclusive(Result::is_ok).fuse().enumerate());
    let printer = Printer::default();
    let work = || -> Result<Status, Failure> {
        let mut state = None;
        let mut highest = Status::Answered;
        while !interrupt::happened() && !printer.has_failed() {
            let Some((index, entry)) = entries.lock().next() else { break };
            let status = printer.print_entry(index, |output| {
                answer(state.get_or_insert_with(&new_state), entry?, output)
            });
            highest = highest.max(status.map_err(|error| Failure { index, error })?);
        }
        Ok(highest)
    };
    let (statuses, failures): (Vec<_>, Vec<_>) =
        rayon::broadcast(|_| work()).into_iter().partition_result();
    if let Some(first) = failures.into_iter().min_by_key(|failure| failure.index) {
        return Err(first.error);
    }
    Ok(statuses.into_iter().max().unwrap_or(Status::Answered))
}

/// The error that ended a thread's work, and the entry that it came from.
struct Failure {
    index: usize,
    error: anyhow::Error,
}

/// Answers a single entry, on this thread.
pub(crate) fn one(answer: impl FnOnce(&mut EntryOutput<'_>) -> Result<Status>) -> Result<Status> {
    Printer::default().print_entry(0, answer)
}

/// Puts the entries' output in order.
#[derive(Default)]
struct Printer {
    queue: Mutex<Queue>,
    turn_advanced: Condvar,
}

#[derive(Default)]
struct Queue {
    /// The entry whose turn it is to print.
    turn: usize,
    /// The output of entries that finished before their turn.
    finished: BTreeMap<usize, HeldOutput>,
    finished_bytes: usize,
    /// The earliest entry that failed. No further one is begun, and no later one printed.
    first_failed: Option<usize>,
}

impl Printer {
    fn has_failed(&self) -> bool {
        self.queue.lock().first_failed.is_some()
    }

    fn print_entry(
        &self,
        index: usize,
        answer: impl FnOnce(&mut EntryOutput<'_>) -> Result<Status>,
    ) -> Result<Status> {
        interrupt::delay_exit(|| {
            let mut output = EntryOutput { printer: self, index, held: HeldOutput::default() };
            let status = answer(&mut output);
            // Even a failed entry takes its turn, or later ones would wait for ever.
            let printed = self.finish(index, output.held, status.is_err());
            // The entry's own error comes first, since a closed pipe is never reported.
            let status = status?;
            printed?;
            Ok(status)
        })
    }

    /// Takes over the rest of an entry's output, and prints all whose turn has come.
    fn finish(&self, index: usize, held: HeldOutput, failed: bool) -> io::Result<()> {
        let mut queue = self.queue.lock();
        while queue.finished_bytes > MAX_HELD_BYTES && queue.turn != index {
            self.turn_advanced.wait(&mut queue);
        }
        queue.finished_bytes += held.results.len();
        queue.finished.insert(index, held);
        if failed {
            queue.fail(index);
        }
        let printed = queue.print_finished();
        if printed.is_err() {
            queue.fail(index);
        }
        self.turn_advanced.notify_all();
        printed
    }
}

impl Queue {
    fn fail(&mut self, index: usize) {
        if !self.is_after_failure(index) {
            self.first_failed = Some(index);
        }
    }

    fn is_after_failure(&self, index: usize) -> bool {
        self.first_failed.is_some_and(|failed| failed < index)
    }

    fn print_finished(&mut self) -> io::Result<()> {
        let mut printed = Ok(());
        // The turn advances after an error too, to release the entries that wait for it.
        while let Some(mut held) = self.finished.remove(&self.turn) {
            self.finished_bytes -= held.results.len();
            if printed.is_ok() && !self.is_after_failure(self.turn) {
                printed = held.print();
            }
            self.turn += 1;
        }
        printed?;
        // Another program may wait for this answer before it sends the next entry.
        console::flush()
    }
}

/// What an entry has written and is not printed yet.
#[derive(Default)]
struct HeldOutput {
    results: Vec<u8>,
    notes: Vec<String>,
}

impl HeldOutput {
    fn print(&mut self) -> io::Result<()> {
        let printed = console::print(&self.results);
        self.results.clear();
        for note in self.notes.drain(..) {
            console::note(note);
        }
        printed
    }
}

/// The output of one entry. As a [`Write`], it takes the start or the middle of a line.
pub(crate) struct EntryOutput<'a> {
    printer: &'a Printer,
    index: usize,
    held: HeldOutput,
}

impl EntryOutput<'_> {
    /// Adds a line of results, which is printed at once if all earlier entries are done.
    pub(crate) fn line(&mut self, line: impl Display) -> Result<()> {
        writeln!(self.held.results, "{line}")?;
        Ok(self.print_if_turn()?)
    }

    /// Adds a result as a line of JSON.
    pub(crate) fn json(&mut self, result: &impl Serialize) -> Result<()> {
        write_json(&mut *self, result)?;
        self.line("")
    }

    /// Adds a line for standard error.
    pub(crate) fn note(&mut self, note: impl Display) {
        self.held.notes.push(note.to_string());
    }

    /// Prints what is held if it is this entry's turn, and waits for that if too much is held.
    fn print_if_turn(&mut self) -> io::Result<()> {
        let mut queue = self.printer.queue.lock();
        while self.held.results.len() > MAX_HELD_BYTES && queue.turn != self.index {
            self.printer.turn_advanced.wait(&mut queue);
        }
        if queue.is_after_failure(self.index) {
            // This ends the entry. It is the earlier error that is reported.
            return Err(io::Error::other("an earlier entry has failed"));
        }
        let has_turn = queue.turn == self.index;
        // The turn stays with this entry until it finishes, so printing needs no lock.
        drop(queue);
        if has_turn {
            self.held.print()?;
        }
        Ok(())
    }
}

impl Write for EntryOutput<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes)?;
        Ok(bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        // Writes are a few bytes each, so the lock is taken only as a piece fills.
        let pieces_before = self.held.results.len() / PIECE_BYTES;
        self.held.results.extend_from_slice(bytes);
        if self.held.results.len() / PIECE_BYTES > pieces_before {
            self.print_if_turn()?;
        }
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.print_if_turn()
    }
}
