//! Distances to a target, and the tree of shortest paths that gives them.
//!
//! The fast methods use `shortest_path_tree`. Its distances come from a `backward_search` or from a
//! hierarchy, in which case `tight_arcs` finds the tree that they imply.

pub(super) mod backward_search;
pub(crate) mod reverse_dijkstra;
pub(super) mod shortest_path_tree;
mod tight_arcs;
