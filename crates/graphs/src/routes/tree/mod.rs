//! Distances to a target, and the tree of shortest paths that gives them.
//!
//! Every method sees only `shortest_path_tree`. Its distances come from a `backward_search`, or are
//! `prepared` by a hierarchy; `tight_arcs` then finds the tree that they imply.

mod backward_search;
mod prepared;
pub(crate) mod reverse_dijkstra;
pub(super) mod shortest_path_tree;
mod tight_arcs;
