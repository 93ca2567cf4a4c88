//! Contraction hierarchies (Geisberger, Sanders, Schultes and Delling, "Contraction Hierarchies: Faster
//! and Simpler Hierarchical Routing in Road Networks", WEA 2008).
//!
//! The vertices are *contracted* one by one, least important first: each leaves the graph, and where it
//! lay on the only shortest way between two neighbours, a *shortcut* joins them. A vertex's place in that
//! order is its *rank*, and the arcs and shortcuts that it had when it left are its *links*. All of them
//! join it to higher ranks. Between any two vertices some shortest path then only climbs by links, and
//! then only descends; and on roads, climbing from a vertex reaches just a few hundred others.
//!
//! ```text
//! rank 2                  (b)            Contracting v leaves the shortcut a -> b, of weight 5.
//! rank 1       (a) - 5 -> /              Its *halves* are the links a -> v and v -> b,
//!                 2 \    / 3             which both belong to v, its *via* vertex.
//! rank 0             (v)
//! ```
//!
//! Each module uses only those above it:
//!
//! - `length`: sums of weights.
//! - `links`: the result, laid out for searching. `build` makes it, and `file` stores it.
//! - `climb`: Dijkstra's algorithm up the links.
//! - `handle`: the public type, which holds those.
//! - `path` answers for one pair of vertices, `distances` for any vertex and one end, and `sweep` for
//!   many of both.

mod build;
mod climb;
pub(crate) mod distances;
pub(crate) mod error;
mod file;
pub(crate) mod handle;
pub(crate) mod length;
mod links;
pub(crate) mod path;
pub(crate) mod sweep;
