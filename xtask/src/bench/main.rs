//! Times fgh and its baselines in one run, on one thread, and checks that their answers agree.
//!
//! A module uses only those above it in this list.
//!
//! | Module | Holds |
//! | --- | --- |
//! | `harness` | the public data, and the measuring of closures and of whole processes |
//! | `baselines` | what a user of `pathfinding` or `petgraph` would write |
//! | `table` | targets, their units, and the printing of a row |
//! | `rows` | the workloads, in named groups |
//!
//! Rows are compared between builds. So a row's name, workload and baseline stay as they are, and
//! other work gets a new row.

mod baselines;
mod harness;
mod rows;
mod table;

use anyhow::{Result, ensure};

use crate::harness::data::Data;
use crate::harness::process;
use crate::harness::saved::SavedRuns;
use crate::rows::{
    distance_table, engine, everyday, judges, long_searches, maps, matrices, permutations,
    prepared_roads, python, reading, route_cliffs, routes, terrain, tiles, twisty,
    where_astar_fails,
};
use crate::table::Bench;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    if let Some((first, rest)) = arguments.split_first()
        && first == process::LAUNCH_FLAG
    {
        return process::launch(rest);
    }

    let mut groups = [
        engine::GROUPS,
        where_astar_fails::GROUPS,
        distance_table::GROUPS,
        permutations::GROUPS,
        twisty::GROUPS,
        tiles::GROUPS,
        routes::GROUPS,
        route_cliffs::GROUPS,
        matrices::GROUPS,
        prepared_roads::GROUPS,
        reading::GROUPS,
        maps::GROUPS,
        terrain::GROUPS,
        judges::GROUPS,
        python::GROUPS,
    ]
    .concat();
    groups.extend(everyday::GROUPS);
    if !arguments.is_empty() {
        groups.extend(long_searches::GROUPS);
        groups.extend(twisty::LONG_GROUPS);
    }
    let all_names: Vec<_> = groups.iter().map(|group| group.name).collect();
    if !arguments.is_empty() {
        groups.retain(|group| arguments.iter().any(|start| group.name.starts_with(start)));
    }
    ensure!(!groups.is_empty(), "no such row; there are {}", all_names.join(", "));

    // The task builds this program twice, and says which of its groups each build is for.
    if let Ok(profile) = std::env::var("FGH_BENCH_PROFILE") {
        groups.retain(|group| group.name.starts_with("everyday") == (profile == "no-lto"));
    }
    if groups.is_empty() {
        return Ok(());
    }

    let bench = Bench::start(Data::from_env()?, SavedRuns::from_env()?);
    for group in groups {
        (group.run)(&bench)?;
    }
    Ok(())
}
