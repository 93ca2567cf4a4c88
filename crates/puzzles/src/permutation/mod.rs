//! Any puzzle whose moves permute and twist its pieces: twisty cubes, TopSpin, pancakes, looping rows.
//!
//! A [`Puzzle`] is a goal and some [`Move`]s, and nothing else; a [`Definition`] reads one from a file. A
//! [`Solver`] finds its symmetries, picks its tables, learns which strings of moves are redundant, and finds
//! the fewest moves.
//!
//! ```
//! use puzzles::permutation::{Move, Puzzle, Solvability, Solver};
//! use search_core::Limits;
//!
//! // Two rings of four places, which share place 3. Both turn one way only.
//! let moves = [Move::cycles("left", [[0, 1, 2, 3]]), Move::cycles("right", [[3, 4, 5, 6]])];
//! let puzzle = Puzzle::<7>::new("aaa.bbb".chars(), moves)?;
//!
//! let position = puzzle.position("baa.bba".chars())?;
//! assert_eq!(puzzle.solvability(&position), Solvability::Solvable);
//!
//! let solution = Solver::new(&puzzle).solve(&position, &Limits::new())?.found().unwrap();
//! assert_eq!(puzzle.play(&position, solution.path())?, puzzle.goal());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! For a search of your own, a puzzle is also a [`Space`](search_core::Space) that is reversible and
//! anchored, and a [`Pattern`] is an [`Abstraction`](search_core::pdb::Abstraction) of it.

// The words of this module:
//
// | Word | Meaning |
// | --- | --- |
// | Place | Where a piece can lie, as the user numbers it. A file calls it a slot of a set. |
// | Cell | A place, renumbered by orbit and class; see `rules`. Patterns rank cells. |
// | Sticker | A place together with an orientation; see `stickers`. Everything but patterns works on those. |
// | Locations | For each piece, the sticker on which its first sticker lies: a position, as the solver holds it. |
// | Colouring | The goal with some of its differences painted over. |
// | Coset | What some moves make of a colouring. |
// | Frame | The symmetry through which a table is read. |

mod all_shortest;
mod arrangement;
mod candidates;
mod colouring;
mod coordinate;
mod coset_counts;
mod cosets;
mod definition;
mod error;
mod estimate;
mod group;
mod key_table;
mod layers;
mod lookups;
mod model;
mod moves;
mod pattern;
mod pattern_ranks;
mod perimeter;
mod perm;
mod plan;
mod position;
mod puzzle;
mod rules;
mod search;
mod selection;
mod sets;
mod solvability;
mod solver;
mod space;
mod stickers;
mod stored;
mod subgroups;
mod survey;
mod symmetry;
mod table;
mod table_set;
#[cfg(test)]
mod test_groups;
mod upgrades;

pub use definition::{Cause, Definition, Metric, Positions, ReadError};
pub use error::Error;
pub use file_io::write::{CacheError, FileError};
pub use moves::Move;
pub use pattern::Pattern;
pub use position::Position;
pub use puzzle::{Facts, Puzzle};
pub use sets::PieceSet;
pub use solvability::Solvability;
pub use solver::{DEFAULT_MEMORY, Solver};
pub use stored::StoredTable;
pub use table::Table;
pub use upgrades::Event;
