//! All shortest paths at once.
//!
//! A* runs on until f passes the least cost, so that every state of every shortest path has its least
//! g. Its store notes each parent that gives a state that g (`ties`). Going back from the goals along
//! those marks the states that lie on any shortest path, and the moves between them that keep g least
//! form a graph whose paths are exactly the shortest (`dag`).

mod dag;
mod searcher;
mod ties;

pub use dag::ShortestPaths;
pub use searcher::AllShortest;
