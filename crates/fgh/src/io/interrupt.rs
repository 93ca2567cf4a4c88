//! What ends a run early: Ctrl-C, SIGTERM, or output that can no longer be written.
//!
//! Each stops the searches, so that they print what they know. A later signal ends the process at
//! once. SIGHUP and signals that are ignored are left alone, so `nohup` and `&` do as they promise.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::RwLock;
use search_core::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::{console, process_status};
use crate::status::Status;

const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// `timeout` signals its child and then the whole group. Signals this close together are one.
const SIGNAL_ECHO: Duration = Duration::from_millis(250);
/// A command that is done this soon after its reader has left keeps its exit code.
const CLOSED_PIPE_GRACE: Duration = Duration::from_millis(200);

static CANCEL: LazyLock<Cancel> = LazyLock::new(Cancel::new);
/// The number of a signal that has not been acted on yet, or 0.
static PENDING_SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
/// The exit code that the first cause of an early end calls for.
static EARLY_STATUS: OnceLock<Status> = OnceLock::new();
static OUTLIVES_READER: AtomicBool = AtomicBool::new(false);
/// Shared by the calls of [`delay_exit`], and taken alone in order to exit.
static EXIT: RwLock<()> = RwLock::new(());

/// Starts to listen. Where that fails, a signal still ends the process, only with less to show.
pub(crate) fn listen() {
    if thread::Builder::new().spawn(watch).is_err() {
        return;
    }
    for signal in [SIGINT, SIGTERM] {
        if !process_status::ignores(signal) {
            let pending = Arc::clone(&PENDING_SIGNAL);
            let _ = signal_hook::flag::register_usize(signal, pending, signal as usize);
        }
    }
}

/// Lets the run continue when the reader of standard output leaves, since it has a file to write.
pub(crate) fn outlive_reader() {
    OUTLIVES_READER.store(true, SeqCst);
}

/// Returns the switch that is thrown to end the run early.
pub(crate) fn switch() -> &'static Cancel {
    &CANCEL
}

pub(crate) fn happened() -> bool {
    CANCEL.is_cancelled()
}

/// Returns the exit code of a run that was ended early.
pub(crate) fn status() -> Option<Status> {
    // Ctrl-C also ends the program that feeds this one, whose work may then be done at once.
    let pending = signal_status(PENDING_SIGNAL.load(SeqCst));
    EARLY_STATUS.get().copied().or(pending)
}

/// Runs work that will notice the switch and have something to print. The process waits for it.
pub(crate) fn delay_exit<T>(work: impl FnOnce() -> T) -> T {
    let _delay = EXIT.read_recursive();
    work()
}

fn signal_status(signal: usize) -> Option<Status> {
    match signal as i32 {
        SIGINT => Some(Status::Interrupted),
        SIGTERM => Some(Status::Terminated),
        _ => None,
    }
}

fn watch() {
    let status = *EARLY_STATUS.get_or_init(wait_for_cause);
    CANCEL.cancel();
    // A thread that waits for input would never notice the switch, so the process is ended from
    // outside. That has its own thread, since it may block on a full pipe.
    let _ = thread::Builder::new().spawn(move || exit_when_idle(status));

    thread::sleep(SIGNAL_ECHO);
    PENDING_SIGNAL.store(0, SeqCst);
    while PENDING_SIGNAL.load(SeqCst) == 0 {
        thread::sleep(POLL_INTERVAL);
    }
    std::process::exit(status as i32);
}

fn wait_for_cause() -> Status {
    let mut reader_left: Option<Instant> = None;
    loop {
        thread::sleep(POLL_INTERVAL);
        if let Some(status) = signal_status(PENDING_SIGNAL.load(SeqCst)) {
            return status;
        }
        if console::has_failed() {
            return Status::Invalid;
        }
        if OUTLIVES_READER.load(SeqCst) {
            continue;
        }
        if reader_left.is_none() && console::has_lost_reader() {
            reader_left = Some(Instant::now());
        }
        if reader_left.is_some_and(|time| time.elapsed() > CLOSED_PIPE_GRACE) {
            // The reader has all that it wants, as in `fgh ... | head`.
            console::silence_notes();
            return Status::Answered;
        }
    }
}

fn exit_when_idle(status: Status) -> ! {
    loop {
        // To queue for the lock would hold up the entries that the running ones wait for.
        if let Some(_no_more_entries) = EXIT.try_write() {
            console::exit(status);
        }
        thread::sleep(POLL_INTERVAL);
    }
}
