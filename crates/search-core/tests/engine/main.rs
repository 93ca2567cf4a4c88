//! The engine through its public API.

mod all_shortest;
mod anytime;
mod automaton;
mod beams;
mod checks;
mod closures;
mod costs;
mod distance_table;
mod expansion_order;
mod faults;
mod first_bound;
mod graph;
mod k_best;
mod limits;
mod messages;
mod oracle;
mod pdb;
mod pdb_files;
mod pruning;
mod queues;
mod reach;
mod reruns;
mod rounding;
mod stops;
mod timetables;
mod torus;
