//! Additive, zero-aware pattern databases (PDBs), which the public API calls pattern tables.
//!
//! The tiles are split into *patterns*. A pattern's PDB holds the fewest moves *of its own tiles*
//! that bring them home, so the values of all patterns add up to an admissible estimate (Korf and
//! Felner, "Disjoint Pattern Database Heuristics", Artificial Intelligence 134, 2002).
//!
//! The other tiles move for free, so all that matters of the blank is which *region* it is in: a
//! connected part of the cells that the pattern leaves free. With the region in the index, each
//! move of a pattern's tile changes the value by exactly one, and one bit an entry is enough
//! (Clausecker and Reinefeld, "Zero-Aware Pattern Databases with 1-Bit Compression for Sliding Tile
//! Puzzles", SoCS 2019).
//!
//! An entry of a pattern of k tiles is named by:
//!
//! - the *cell set* that the tiles occupy, as a bit mask;
//! - the blank's region, which with the cell set makes a *block* of k! entries;
//! - the *permutation rank*, which says which tile is in which *slot*. The slots are the cells of
//!   the set, counted from 0 in row order.
//!
//! Each file uses only those before it: [`permutation_rank`], [`index`], [`pattern`], [`one_bit`],
//! [`build`], [`additive`], [`sparse`], [`partition`], [`catalogue`], [`transitions`],
//! [`views`], [`collection`], [`file_format`], [`cache`].
//! `docs/internals.md` gives the reason for each step.

pub(crate) mod additive;
mod build;
pub(crate) mod cache;
pub(crate) mod catalogue;
pub(crate) mod collection;
pub(crate) mod file_format;
mod index;

pub(crate) mod one_bit;
pub(crate) mod partition;
pub(crate) mod pattern;
mod permutation_rank;
pub(crate) mod sparse;
#[cfg(test)]
mod tests;
mod transitions;
pub(crate) mod views;
