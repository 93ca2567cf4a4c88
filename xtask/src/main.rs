//! The project's own tasks. Run them as `cargo xtask TASK`.

mod project;
mod tasks;

use anyhow::{Result, bail};

use crate::project::Project;

const USAGE: &str = "\
usage: cargo xtask TASK

  test [FILTER]   unit, property, doc and snapshot tests of every crate, and pytest
  review          run the tests, then accept or reject each changed snapshot
  lint            rustfmt, clippy, rustdoc, ruff and mypy, with warnings denied
  cluster         solve a 24-puzzle through GNU parallel and Dask, killing a worker of each
  compat          run the examples of the last release's docs against today's code
  bench [NAME]    time fgh and its baselines; NAME picks rows by their start
                  --save FILE keeps the run, and --compare FILE compares with a kept one
  dist            build a release archive and a Python wheel under target/dist";

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let Some((task, rest)) = arguments.split_first() else { bail!(USAGE) };
    let project = Project::open()?;
    match (task.as_str(), rest) {
        ("test", filters) => tasks::test(&project, filters),
        ("review", []) => tasks::review(&project),
        ("lint", []) => tasks::lint(&project),
        ("cluster", []) => tasks::cluster(&project),
        ("compat", []) => tasks::compat(&project),
        ("bench", names) => tasks::bench(&project, names),
        ("dist", []) => tasks::dist(&project),
        _ => bail!(USAGE),
    }
}
