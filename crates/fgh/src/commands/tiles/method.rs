//! The values of `--algorithm` and `--heuristic`.
//!
//! They mirror the library's types, which do not depend on `clap`.

use clap::ValueEnum;
use puzzles::tiles;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Algorithm {
    Auto,
    Bfs,
    Bidirectional,
    Iddfs,
    Astar,
    Idastar,
}

impl Algorithm {
    pub(super) fn uses_heuristic(self) -> bool {
        matches!(self, Self::Auto | Self::Astar | Self::Idastar)
    }

    /// Returns whether the algorithm's memory grows with the number of states that it generates.
    pub(super) fn stores_states(self) -> bool {
        matches!(self, Self::Bfs | Self::Bidirectional | Self::Astar)
    }
}

impl From<Algorithm> for tiles::Algorithm {
    fn from(algorithm: Algorithm) -> Self {
        match algorithm {
            Algorithm::Auto => Self::Auto,
            Algorithm::Bfs => Self::Bfs,
            Algorithm::Bidirectional => Self::Bidirectional,
            Algorithm::Iddfs => Self::Iddfs,
            Algorithm::Astar => Self::AStar,
            Algorithm::Idastar => Self::IdaStar,
        }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Heuristic {
    Auto,
    Misplaced,
    Manhattan,
    LinearConflict,
    SmallTables,
    LargeTables,
}

impl From<Heuristic> for tiles::Heuristic {
    fn from(heuristic: Heuristic) -> Self {
        match heuristic {
            Heuristic::Auto => Self::Auto,
            Heuristic::Misplaced => Self::Misplaced,
            Heuristic::Manhattan => Self::Manhattan,
            Heuristic::LinearConflict => Self::LinearConflict,
            Heuristic::SmallTables => Self::SmallTables,
            Heuristic::LargeTables => Self::LargeTables,
        }
    }
}
