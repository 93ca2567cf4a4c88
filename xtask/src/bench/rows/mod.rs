//! The workloads. To add rows, write a function and list it in its module's `GROUPS`.
//!
//! A row counts only with its answers checked, against a baseline's or against published ones.

pub(crate) mod distance_table;
pub(crate) mod engine;
pub(crate) mod everyday;
pub(crate) mod judges;
pub(crate) mod long_searches;
pub(crate) mod maps;
pub(crate) mod matrices;
pub(crate) mod permutations;
pub(crate) mod prepared_roads;
pub(crate) mod python;
pub(crate) mod reading;
pub(crate) mod route_cliffs;
pub(crate) mod routes;
pub(crate) mod terrain;
pub(crate) mod tiles;
pub(crate) mod twisty;
pub(crate) mod where_astar_fails;
