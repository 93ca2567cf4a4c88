//! Searches that visit all that they can reach, and the tables made from them.

pub(crate) mod directed_landmarks;
pub(crate) mod field;
pub(crate) mod flood;
pub(crate) mod landmarks;
mod lines;
