//! Checks that a heuristic and a space keep their contracts.
//!
//! Each check explores breadth first from a [`Problem`](crate::Problem)'s starts, past its goals,
//! until the space or the limits end. In a test it is one line:
//!
//! ```
//! use search_core::{Limits, Problem, from_fn};
//!
//! let line = from_fn(|&x: &i32| [('<', x - 1, 1), ('>', x + 1, 1)]);
//! let problem = Problem::new(line, 0).goal(|&x| x == 0).heuristic(|&x| x.abs());
//! assert_eq!(problem.check_heuristic(&Limits::new().nodes(1000))?.findings(), []);
//! # Ok::<(), search_core::Error>(())
//! ```
//!
//! In a space too large to finish, start at a goal: only a state from which the explored part leads
//! to a goal can be caught overestimating.

mod explored;
mod heuristic;
mod report;
mod space;
mod two_sided;

pub use report::{Counterexample, Finding, Report};
pub use two_sided::TwoSidedReport;
