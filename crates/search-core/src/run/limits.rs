//! Limits on a search, and the handles by which another thread follows or cancels it.

use std::any::Any;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use crate::base::Cost;

/// When to stop a search. A limit never changes what one of the engine's searches answers: it can only
/// stop the search before it answers. A solver whose method depends on the memory limit documents that.
///
/// A limit that is set here ends a search as [`Outcome::Stopped`](crate::Outcome::Stopped). A stop that no
/// limit was set for is [`Error::Stopped`](crate::Error::Stopped), so that it cannot be mistaken for "no
/// path". Either way, running the searcher again resumes it.
///
/// # Examples
///
/// ```
/// use search_core::Limits;
/// use std::time::Duration;
///
/// let limits = Limits::new().time(Duration::from_secs(2)).memory(500 << 20).cost(40);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Limits {
    pub(super) nodes: Option<u64>,
    pub(super) time: Option<Duration>,
    pub(super) memory: Option<usize>,
    pub(super) cost: Option<AnyCost>,
    pub(super) cancel: Option<Cancel>,
    pub(super) progress: Option<Progress>,
    pub(super) allows_any_stop: bool,
}

/// A cost of any type, held exactly, so that [`Limits`] needs no type parameter.
#[derive(Clone, Debug)]
pub(super) enum AnyCost {
    /// The largest value of its type, which is no limit.
    Infinite,
    Whole(u64),
    Real(f64),
    /// A cost that is not primitive, and its parts as floats, for a search that has another type of
    /// cost. A cost is `Copy`, and so has no state that a panic could leave broken.
    Custom(Arc<AssertUnwindSafe<Box<dyn Any + Send + Sync>>>, Vec<f64>),
}

impl AnyCost {
    pub(super) fn new<C: Cost>(cost: C) -> Self {
        if !C::PRIMITIVE {
            if cost == C::INFINITE {
                return Self::Infinite;
            }
            let mut parts = Vec::new();
            cost.push_parts(&mut parts);
            return Self::Custom(Arc::new(AssertUnwindSafe(Box::new(cost))), parts);
        }
        // An `f64` would round a large whole number. A negative one has no key, and forbids everything.
        if C::WHOLE && cost >= C::ZERO {
            Self::Whole(cost.key())
        } else {
            Self::Real(cost.to_f64())
        }
    }

    /// Returns the largest `C` that is within this cost.
    pub(super) fn floor<C: Cost>(&self) -> C {
        match self {
            Self::Infinite => C::INFINITE,
            Self::Whole(cost) => C::saturate(*cost),
            Self::Real(cost) => C::at_most(*cost),
            Self::Custom(cost, parts) => cost
                .0
                .downcast_ref()
                .copied()
                .unwrap_or_else(|| C::within_parts(&mut parts.iter().copied())),
        }
    }
}

impl Limits {
    /// Returns no limits at all.
    pub fn new() -> Self {
        Self::default()
    }

    /// Expands at most this many states.
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Stops after this long, give or take some tens of microseconds or one expansion.
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Stops before the search's stores, queues and tables would grow past this many bytes.
    ///
    /// A search also stops when the system has no more memory to give. Without this limit, that is an error.
    pub fn memory(self, bytes: usize) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Stops rather than look for, or return, a solution that costs more than this.
    ///
    /// It is rounded down to the type of the space's costs, so write `0.1f32` where they are `f32`.
    pub fn cost(self, cost: impl Cost) -> Self {
        Self { cost: Some(AnyCost::new(cost)), ..self }
    }

    /// Stops soon after `cancel` is triggered.
    pub fn cancel(self, cancel: &Cancel) -> Self {
        Self { cancel: Some(cancel.clone()), ..self }
    }

    /// Makes every stop an [`Outcome::Stopped`](crate::Outcome::Stopped), which has a lower bound, even
    /// at [`MAX_DEPTH`](crate::ida::MAX_DEPTH) or when the system has no more memory.
    pub fn allow_any_stop(self) -> Self {
        Self { allows_any_stop: true, ..self }
    }

    /// Keeps `progress` up to date.
    pub fn progress(self, progress: &Progress) -> Self {
        Self { progress: Some(progress.clone()), ..self }
    }
}

// The values in `Cancel` and `Progress` publish no other memory, so relaxed atomics are enough.

/// A switch that stops searches from any thread. Clones share it.
#[derive(Clone, Debug, Default)]
#[doc(alias("CancellationToken", "abort"))]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Returns a switch that has not been triggered.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops every search that has this switch among its limits.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Returns whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// A running search's node count and lower bound, readable from any thread. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Figures>);

#[derive(Debug, Default)]
struct Figures {
    expanded: AtomicU64,
    /// The bits of an `f64`.
    lower_bound: AtomicU64,
}

impl Progress {
    /// Returns figures that are all zero.
    pub fn new() -> Self {
        Self::default()
    }

    /// Returns the expansions of all searches that report here. The count never runs ahead. While a
    /// search runs, it lags by up to 1,024 for each thread; it is exact once the search's budget is
    /// dropped.
    pub fn expanded(&self) -> u64 {
        self.0.expanded.load(Relaxed)
    }

    /// Returns the lower bound on the solution's cost that a search reported most recently.
    pub fn lower_bound(&self) -> f64 {
        f64::from_bits(self.0.lower_bound.load(Relaxed))
    }

    pub(super) fn add_expanded(&self, nodes: u64) {
        self.0.expanded.fetch_add(nodes, Relaxed);
    }

    pub(super) fn set_lower_bound(&self, lower_bound: f64) {
        self.0.lower_bound.store(lower_bound.to_bits(), Relaxed);
    }
}
