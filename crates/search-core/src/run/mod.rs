//! Running a search: the limits that go in, and the outcome that comes out.

mod budget;
mod fault;
mod handles;
mod limits;
mod outcome;
mod searcher;
mod stats;

#[cfg(feature = "rayon")]
pub(crate) use budget::SharedBudget;
pub use budget::{Budget, BudgetHooks};
pub(crate) use fault::Fault;
pub use handles::{Cancel, Progress};
pub use limits::Limits;
pub use outcome::{Outcome, Solution, Stopped, WithStats};
pub(crate) use searcher::conclude;
pub use searcher::{Observer, Pause, SearchResult, Searcher, SkipOverflows};
pub use stats::Stats;
