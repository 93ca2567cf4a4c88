//! Running a search without the GIL, so that it answers Ctrl-C; and how it can fail.

use std::fmt::Display;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use search_core::{Cancel, Cost, Limits, Outcome, StopReason};

/// A search stays on the calling thread for this long, since another thread's caches are cold. Ctrl-C waits meanwhile.
const ON_CALLING_THREAD: Duration = Duration::from_millis(80);
const SIGNAL_INTERVAL: Duration = Duration::from_millis(20);

pyo3::import_exception!(fgh._results, Stopped);

/// A cost, as Python has it.
#[derive(Clone, Copy, FromPyObject, IntoPyObject)]
pub(crate) enum Number {
    Whole(u64),
    Real(f64),
}

pub(crate) enum Failure {
    /// The reason, and the lower bound that has been proven.
    Stopped(StopReason, Number),
    Python(PyErr),
}

impl Failure {
    pub(crate) fn invalid(error: impl Display) -> Self {
        Self::Python(PyValueError::new_err(error.to_string()))
    }
}

impl From<StopReason> for Failure {
    fn from(reason: StopReason) -> Self {
        Self::Stopped(reason, Number::Whole(0))
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

impl From<search_core::Error> for Failure {
    fn from(error: search_core::Error) -> Self {
        error.into_stop().map_or_else(Self::invalid, Self::from)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Stopped(reason, lower_bound) => {
                Stopped::new_err((reason.to_string(), lower_bound))
            }
            Failure::Python(error) => error,
        }
    }
}

/// Returns the path and its cost, or `None` if there is proven to be none.
pub(crate) fn found<P, C: Cost>(
    outcome: Outcome<P, C>,
    number: impl Fn(C) -> Number,
) -> Result<Option<(Number, P)>, Failure> {
    match outcome {
        Outcome::Found(solution) => Ok(Some((number(solution.cost()), solution.into_path()))),
        Outcome::Exhausted(_) => Ok(None),
        Outcome::Stopped(stop) => Err(Failure::Stopped(stop.reason(), number(stop.lower_bound()))),
    }
}

/// Returns the limit in a user's `time_limit`.
pub(crate) fn duration(seconds: Option<f64>) -> PyResult<Duration> {
    match seconds {
        None => Ok(Duration::MAX),
        Some(seconds) if seconds >= 0.0 => {
            Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        }
        Some(seconds) => {
            Err(PyValueError::new_err(format!("time_limit must be at least 0, not {seconds}")))
        }
    }
}

/// Calls `work` on this thread. If it takes long, it is stopped, and [`run_on_thread`] calls it again to resume.
pub(crate) fn run_resumable<T: Send>(
    py: Python<'_>,
    time_limit: Option<f64>,
    mut work: impl FnMut(&Limits) -> Result<T, Failure> + Send,
) -> PyResult<T> {
    let time = duration(time_limit)?;
    let began = Instant::now();
    match py.detach(|| work(&Limits::new().allow_any_stop().time(time.min(ON_CALLING_THREAD)))) {
        Err(Failure::Stopped(StopReason::Time, _)) if time > ON_CALLING_THREAD => {
            run_on_thread(py, time.saturating_sub(began.elapsed()), work)
        }
        result => Ok(result?),
    }
}

/// Calls `work` on another thread, since only this one can see a signal, and cancels it at one.
pub(crate) fn run_on_thread<T: Send>(
    py: Python<'_>,
    time: Duration,
    work: impl FnOnce(&Limits) -> Result<T, Failure> + Send,
) -> PyResult<T> {
    let cancel = Cancel::new();
    let limits = Limits::new().allow_any_stop().time(time).cancel(&cancel);
    let (sender, results) = mpsc::channel();
    py.detach(|| {
        thread::scope(|scope| {
            thread::Builder::new().spawn_scoped(scope, move || drop(sender.send(work(&limits))))?;
            wait_for(results, &cancel)
        })
    })
}

/// Works like [`run_on_thread`], but after a signal it does not wait for `work` to end. That suits the building
/// of tables, some of whose passes do not look at the limits.
pub(crate) fn run_in_background<T: Send + 'static>(
    py: Python<'_>,
    time: Duration,
    work: impl FnOnce(&Limits) -> Result<T, Failure> + Send + 'static,
) -> PyResult<T> {
    let cancel = Cancel::new();
    let limits = Limits::new().allow_any_stop().time(time).cancel(&cancel);
    let (sender, results) = mpsc::channel();
    thread::Builder::new().spawn(move || drop(sender.send(work(&limits))))?;
    py.detach(|| wait_for(results, &cancel))
}

fn wait_for<T>(results: Receiver<Result<T, Failure>>, cancel: &Cancel) -> PyResult<T> {
    loop {
        match results.recv_timeout(SIGNAL_INTERVAL) {
            Ok(result) => return Ok(result?),
            Err(RecvTimeoutError::Timeout) => {
                Python::attach(|py| py.check_signals()).inspect_err(|_| cancel.cancel())?;
            }
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("the search's thread has panicked"));
            }
        }
    }
}

/// Calls `work` with a pool of threads to itself. In `rayon`'s global pool it could wait behind another
/// call, deaf to its time limit and to Ctrl-C; and a forked process has none of that pool's threads.
pub(crate) fn in_pool<T: Send>(
    work: impl FnOnce() -> Result<T, Failure> + Send,
) -> Result<T, Failure> {
    /// Each with the process that started it. A parent's are never dropped, which would signal absent threads.
    static IDLE_POOLS: Mutex<Vec<(u32, ThreadPool)>> = Mutex::new(Vec::new());

    let process = std::process::id();
    let idle = IDLE_POOLS.lock().pop_if(|(owner, _)| *owner == process);
    let pool = match idle {
        Some((_, pool)) => pool,
        None => ThreadPoolBuilder::new()
            .build()
            .map_err(|error| PyRuntimeError::new_err(error.to_string()))?,
    };
    let result = pool.install(work);
    IDLE_POOLS.lock().push((process, pool));
    result
}
