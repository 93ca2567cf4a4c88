//! Answers that must be right with no option set, each against an oracle of its own.

mod beams;
mod first_bound;
mod network;
mod rounding;
mod stops;
mod timetables;
