//! Pattern databases: heuristics that look up the exact distance in a simpler puzzle.
//!
//! Culberson and Schaeffer, "Pattern Databases", Computational Intelligence, 1998. An *abstraction*
//! forgets a part of each state, such as all but a few of the pieces. Every solution of the puzzle also
//! solves the abstraction, so the distance there is admissible, and a table can hold it for every
//! abstract state.
//!
//! 1. Describe the abstraction as a space that is [`Ranked`](crate::Ranked) and
//!    [`Reversible`](crate::Reversible). A closure that lists `(action, state, cost)` goes to
//!    [`from_fn`](crate::from_fn), and one that lists bare states to [`from_states`](crate::from_states).
//!    [`additive`] needs the actions.
//! 2. [Build](PdbBuilder::build) its [`Pdb`], or [read](PdbBuilder::read) one that was stored.
//! 3. Say which abstract state stands for a real one: by a closure in [`Pdb::through`], or by
//!    implementing [`Abstraction`].
//! 4. Give it to [`Problem::with_heuristic`](crate::Problem::with_heuristic), alone or in a [`Max`] or
//!    a [`Sum`].
//!
//! ```
//! use search_core::pdb::{Encoding, PdbBuilder};
//! use search_core::{Limits, Problem, Searcher, from_fn};
//!
//! // Lamps in a row. A move switches one lamp and the next.
//! let switches = |lamps: u32| from_fn(move |&on: &usize| {
//!     (0..lamps).map(move |lamp| (lamp, (on ^ 0b11 << lamp) % (1 << lamps), 1))
//! });
//! // The abstraction sees the first eight.
//! let pattern = switches(8).undirected().with_ranks(1 << 8, |&on| on, |on| on);
//! let table = PdbBuilder::new(pattern, [0]).encoding(Encoding::Nibble).build(&Limits::new())?;
//!
//! let problem = Problem::new(switches(12), 0b0110_0010_0001).goal_states([0]);
//! let problem = problem.with_heuristic(table.through(|&on: &usize| on % (1 << 8)));
//! assert_eq!(problem.idastar().batched().run()?.cost(), Some(6));
//! # Ok::<(), search_core::Error>(())
//! ```

mod abstraction;
pub(crate) mod builder;
mod combine;
pub(crate) mod database;
pub(crate) mod entries;
mod file;
mod fingerprint;
mod moves;
mod pass;
pub(crate) mod sweep;
mod through;

pub use abstraction::Abstraction;
pub use builder::{PdbBuilder, additive};
pub use combine::{Max, Sum};
pub use database::Pdb;
pub use entries::Encoding;
pub use file::{ReadError, verify};
pub use through::Through;
