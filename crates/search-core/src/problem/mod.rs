//! What to search for: a space with its starts, a goal and a heuristic.

mod definition;
mod goal;
mod heuristic;

pub use definition::Problem;
pub use goal::{Goal, GoalSet, NoGoal};
pub use heuristic::{Blind, FnHeuristic, Heuristic, Prefetch, Probed};
