//! Running a search: the limits that go in, and the outcome that comes out.

mod budget;
mod limits;
mod outcome;
mod searcher;

#[cfg(feature = "rayon")]
pub(crate) use budget::SharedBudget;
pub use budget::{Budget, BudgetHooks};
pub use limits::{Cancel, Limits, Progress};
pub use outcome::{Outcome, Solution, Stats, Stopped, WithStats};
pub(crate) use searcher::{Fault, conclude};
pub use searcher::{Observer, Pause, SearchResult, Searcher, SkipOverflows};
