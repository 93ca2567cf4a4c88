//! The engine through its public API.

mod automaton;
mod checks;
mod faults;
mod graph;
mod limits;
mod oracle;
mod queues;
mod torus;
