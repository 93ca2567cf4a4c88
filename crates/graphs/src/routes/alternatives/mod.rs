//! Routes that really differ, by the *penalty method* (Bader, Dees, Geisberger and Sanders, "Alternative Route Graphs in Road
//! Networks", TAPAS 2011).
//!
//! Each *round* makes the edges of the route before a little more expensive, and finds the shortest
//! route under those `penalties`. That is a candidate, which `selection` keeps if its true cost and
//! its overlap with the others are within bounds. The rounds end when enough are kept, or when too
//! many in a row keep none.

mod penalties;
mod rounds;
mod selection;

pub use rounds::{Alternative, Alternatives, MAX_ALTERNATIVES};
