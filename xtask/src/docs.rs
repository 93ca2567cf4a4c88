//! Makes the Rust examples of the README and the docs into doc tests.

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../docs/library.md")]
struct Library;

#[cfg(doctest)]
#[doc = include_str!("../../docs/long-searches.md")]
struct LongSearches;

#[cfg(doctest)]
#[doc = include_str!("../../docs/puzzles.md")]
struct Puzzles;
