//! Standard output for results; standard error for notes and progress.
//!
//! Whoever needs both locks takes `STDOUT` before `PROGRESS_LINE`.

use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{LazyLock, OnceLock};
use std::thread::Builder;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;

use crate::status::Status;

const BUFFER_BYTES: usize = 64 << 10;
/// How often queued results go out, and the progress line is renewed.
const TICK: Duration = Duration::from_millis(50);
/// Work that ends sooner shows no progress line, which would only flicker.
const PROGRESS_DELAY: Duration = Duration::from_secs(1);

/// `Stdout` alone makes a system call for each line, which would cost more than a small search.
static STDOUT: LazyLock<Mutex<BufWriter<Stdout>>> =
    LazyLock::new(|| Mutex::new(BufWriter::with_capacity(BUFFER_BYTES, io::stdout())));
/// The progress line, while there is one. It draws on a terminal only.
static PROGRESS_LINE: Mutex<Option<ProgressBar>> = Mutex::new(None);
/// Why a write to standard output failed, as on a full disk. A closed pipe is no failure.
static FAILURE: OnceLock<String> = OnceLock::new();
static PIPE_IS_CLOSED: AtomicBool = AtomicBool::new(false);
static NOTES_ARE_SILENCED: AtomicBool = AtomicBool::new(false);

/// Clears the progress line during a write, so that the two do not mingle on a terminal.
fn above_progress<T>(write: impl FnOnce() -> T) -> T {
    match &*PROGRESS_LINE.lock() {
        Some(line) => line.suspend(write),
        None => write(),
    }
}

/// Queues text for standard output.
pub(crate) fn print(text: impl AsRef<[u8]>) -> io::Result<()> {
    if PIPE_IS_CLOSED.load(Relaxed) {
        return Err(io::ErrorKind::BrokenPipe.into());
    }
    let bytes = text.as_ref();
    let mut stdout = STDOUT.lock();
    let stays_in_buffer = stdout.buffer().len() + bytes.len() < stdout.capacity();
    if stays_in_buffer {
        return stdout.write_all(bytes);
    }
    above_progress(|| stdout.write_all(bytes)).inspect_err(record_write_error)
}

pub(crate) fn flush() -> io::Result<()> {
    let mut stdout = STDOUT.lock();
    if stdout.buffer().is_empty() {
        return Ok(());
    }
    above_progress(|| stdout.flush()).inspect_err(record_write_error)
}

/// Flushes where no error can be returned. A failure is still recorded, for `exit`.
pub(crate) fn flush_if_possible() {
    let _ = flush();
}

fn record_write_error(error: &io::Error) {
    if error.kind() == io::ErrorKind::BrokenPipe {
        PIPE_IS_CLOSED.store(true, Relaxed);
    } else {
        FAILURE.get_or_init(|| error.to_string());
    }
}

/// Returns whether results were lost, as on a full disk.
pub(crate) fn has_failed() -> bool {
    FAILURE.get().is_some()
}

/// Returns whether standard output is a pipe that nobody reads any more.
pub(super) fn has_lost_reader() -> bool {
    PIPE_IS_CLOSED.load(Relaxed) || is_hung_up()
}

/// Asks without writing, since a search may have nothing to write for hours.
#[cfg(unix)]
fn is_hung_up() -> bool {
    use std::io::IsTerminal;

    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    let stdout = io::stdout();
    let mut polled = [PollFd::new(&stdout, PollFlags::empty())];
    let at_once = Timespec { tv_sec: 0, tv_nsec: 0 };
    // What becomes of a process without its terminal is for SIGHUP to decide.
    poll(&mut polled, Some(&at_once)).is_ok()
        && polled[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
        && !stdout.is_terminal()
}

#[cfg(not(unix))]
fn is_hung_up() -> bool {
    false
}

/// Drops all further notes, which would be about results that nobody reads.
pub(super) fn silence_notes() {
    NOTES_ARE_SILENCED.store(true, Relaxed);
}

/// Writes what is queued and ends the process. If results were lost, it says so and fails.
pub(crate) fn exit(status: Status) -> ! {
    // The lock is kept, so that no other thread begins a line, or exits with another code.
    let mut stdout = STDOUT.lock();
    let _ = stdout.flush().inspect_err(record_write_error);
    let Some(failure) = FAILURE.get() else { std::process::exit(status as i32) };
    write_note(format_args!("error: cannot write to standard output: {failure}"));
    std::process::exit(Status::Invalid as i32)
}

/// Writes a line to standard error, after the results so far.
pub(crate) fn note(message: impl Display) {
    flush_if_possible();
    if !NOTES_ARE_SILENCED.load(Relaxed) {
        write_note(message);
    }
}

fn write_note(message: impl Display) {
    let line = format!("{}\n", escape_controls(&message.to_string()));
    // If standard error fails, there is nowhere left to say so.
    let _ = above_progress(|| io::stderr().write_all(line.as_bytes()));
}

/// Returns whether a terminal or an editor would obey this character rather than show it.
pub(super) fn needs_escape(character: char) -> bool {
    // Unicode's property Bidi_Control: the marks, embeddings, overrides and isolates.
    let reorders = matches!(
        character,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
    );
    let breaks_line = matches!(character, '\u{2028}' | '\u{2029}');
    character.is_control() || reorders || breaks_line
}

/// Spells out the characters that [need it](needs_escape).
pub(crate) fn escape_controls(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if needs_escape(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Returns whether the reader of standard output has left, as `head` does when it has enough.
pub(crate) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Runs `work`. Meanwhile queued output goes out promptly, and a progress line shows what
/// `describe` makes of the time so far.
pub(crate) fn with_progress<T>(
    describe: impl Fn(Duration) -> String + Send,
    work: impl FnOnce() -> T,
) -> T {
    let (working, work_ended) = mpsc::channel();
    std::thread::scope(|scope| {
        // Where the system has no thread to spare, the work is done without a progress line.
        let _ = Builder::new().spawn_scoped(scope, move || tick_until(work_ended, describe));
        // Nothing is ever sent. Dropping the sender ends the other thread, even in a panic.
        let _working = working;
        work()
    })
}

fn tick_until(work_ended: Receiver<()>, describe: impl Fn(Duration) -> String) {
    let began = Instant::now();
    while work_ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
        flush_if_possible();
        let elapsed = began.elapsed();
        if elapsed > PROGRESS_DELAY {
            let message = describe(elapsed);
            PROGRESS_LINE.lock().get_or_insert_with(new_progress_line).set_message(message);
        }
    }
    if let Some(line) = PROGRESS_LINE.lock().take() {
        line.finish_and_clear();
    }
}

fn new_progress_line() -> ProgressBar {
    // A wide message is cut to the terminal's width, so it never wraps.
    let style = ProgressStyle::with_template("{wide_msg}").expect("the template is valid");
    ProgressBar::new_spinner().with_style(style)
}
