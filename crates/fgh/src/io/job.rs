//! A shell command of the user's, which is fed its input and read line by line without ever blocking
//! the caller, and which ends with everything that it started.

use std::io::{self, BufReader, Write};
use std::process::{Child, ChildStdout, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use file_io::Lines;

/// No result is nearly so long.
const MAX_LINE_BYTES: usize = 16 << 20;
/// A command that prints faster than the caller reads is held up after so many.
const MAX_WAITING_LINES: usize = 16;
/// What a command has between SIGTERM and SIGKILL, to call back what it has sent elsewhere.
const TIME_TO_CLEAN_UP: Duration = Duration::from_secs(2);
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// Dropping it ends the command.
pub(crate) struct Job {
    shell: Child,
    lines: Receiver<Vec<u8>>,
}

/// What came of waiting for a line.
pub(crate) enum Output {
    Line(Vec<u8>),
    NotYet,
    Closed,
}

impl Job {
    /// Starts `command`, whose standard input is closed after `input`. Its standard error is ours.
    pub(crate) fn start(command: &str, input: Vec<u8>) -> io::Result<Self> {
        let mut shell =
            platform::shell(command).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut stdin = shell.stdin.take().expect("it is piped");
        let stdout = shell.stdout.take().expect("it is piped");
        let (sender, lines) = mpsc::sync_channel(MAX_WAITING_LINES);
        let job = Self { shell, lines };
        // Neither thread is joined: a process that has left the group may hold a pipe for ever.
        // A command that stops reading breaks the pipe, and is judged by what it has printed.
        thread::Builder::new().spawn(move || drop(stdin.write_all(&input)))?;
        thread::Builder::new().spawn(move || send_lines(stdout, &sender))?;
        Ok(job)
    }

    pub(crate) fn next_line(&self, timeout: Duration) -> Output {
        match self.lines.recv_timeout(timeout) {
            Ok(line) => Output::Line(line),
            Err(RecvTimeoutError::Timeout) => Output::NotYet,
            Err(RecvTimeoutError::Disconnected) => Output::Closed,
        }
    }

    /// Returns how the command ended, if it does so by itself while `may_go_on`.
    pub(crate) fn wait_while(&mut self, may_go_on: impl Fn() -> bool) -> Option<ExitStatus> {
        loop {
            let status = self.shell.try_wait().ok()?;
            if status.is_some() || !may_go_on() {
                return status;
            }
            self.pause();
        }
    }

    /// Waits a moment, and drops what was printed, so that a full pipe holds nobody up.
    fn pause(&self) {
        thread::sleep(POLL_INTERVAL);
        self.lines.try_iter().take(MAX_WAITING_LINES).for_each(drop);
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        platform::ask_to_end(&mut self.shell);
        let began = Instant::now();
        while platform::is_any_left(&mut self.shell) {
            if began.elapsed() > TIME_TO_CLEAN_UP {
                platform::kill(&mut self.shell);
                break;
            }
            self.pause();
        }
        let _ = self.shell.wait();
    }
}

/// A pipe that cannot be read, or has too long a line, counts as closed.
fn send_lines(stdout: ChildStdout, sender: &SyncSender<Vec<u8>>) {
    let mut lines = Lines::with_limit(BufReader::new(stdout), MAX_LINE_BYTES);
    while let Ok(true) = lines.advance() {
        if sender.send(lines.text().to_vec()).is_err() {
            return;
        }
    }
}

/// The shell leads a process group, so that a signal reaches all of a pipeline. Sending one fails only
/// if nobody is left to get it.
#[cfg(unix)]
mod platform {
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};

    use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};

    pub(super) fn shell(command: &str) -> Command {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", command]).process_group(0);
        shell
    }

    pub(super) fn ask_to_end(shell: &mut Child) {
        let _ = kill_process_group(Pid::from_child(shell), Signal::TERM);
    }

    pub(super) fn is_any_left(shell: &mut Child) -> bool {
        // The shell counts as one of the group until it has been waited for.
        let _ = shell.try_wait();
        test_kill_process_group(Pid::from_child(shell)).is_ok()
    }

    pub(super) fn kill(shell: &mut Child) {
        let _ = kill_process_group(Pid::from_child(shell), Signal::KILL);
    }
}

/// Only the shell is ended. What it has started finds its pipes closed.
#[cfg(windows)]
mod platform {
    use std::os::windows::process::CommandExt;
    use std::process::{Child, Command};

    pub(super) use self::kill as ask_to_end;

    pub(super) fn shell(command: &str) -> Command {
        let mut shell = Command::new("cmd");
        shell.arg("/C").raw_arg(command);
        shell
    }

    pub(super) fn is_any_left(shell: &mut Child) -> bool {
        matches!(shell.try_wait(), Ok(None))
    }

    pub(super) fn kill(shell: &mut Child) {
        let _ = shell.kill();
    }
}
