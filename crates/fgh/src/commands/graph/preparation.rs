//! `--prepare` and `--hierarchy`: a hierarchy from its file, or built and then kept there.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use file_io::write::Destination;
use graphs::{Graph, Hierarchy, StoredHierarchyError};
use search_core::Limits;
use search_core::internal::BudgetHooks;

use crate::io::{console, input, interrupt};

#[derive(Args)]
pub(super) struct Preparation {
    /// Build a contraction hierarchy first, which makes many queries on roads faster
    #[arg(long)]
    prepare: bool,
    /// The same, and keep it in this file, which is built again if it is damaged or the graph has changed
    #[arg(long, value_name = "FILE")]
    pub(super) hierarchy: Option<PathBuf>,
}

impl Preparation {
    pub(super) fn is_wanted(&self) -> bool {
        self.prepare || self.hierarchy.is_some()
    }

    /// Returns the hierarchy, if one is wanted and the graph can have one.
    pub(super) fn run(&self, graph: &Graph<u64>, limits: &Limits) -> Result<Option<Hierarchy>> {
        match &self.hierarchy {
            Some(path) => load_or_build(path, graph, limits),
            None if self.prepare => Ok(build(graph, limits)),
            None => Ok(None),
        }
    }
}

fn build(graph: &Graph<u64>, limits: &Limits) -> Option<Hierarchy> {
    let built = console::with_progress(
        |_| "preparing the graph".to_owned(),
        || Hierarchy::new(graph, limits),
    );
    if let Err(error) = &built {
        console::note(format_args!("note: not prepared: {error}; continuing without a hierarchy"));
    }
    built.ok()
}

fn load_or_build(path: &Path, graph: &Graph<u64>, limits: &Limits) -> Result<Option<Hierarchy>> {
    ensure!(!input::is_stdin(path), "--hierarchy needs a file, not standard input");
    let name = path.display();
    let refusal = || format!("cannot use {name} for --hierarchy, and it is left as it is");
    let destination = Destination::locate(path).with_context(refusal)?;
    if destination.path().exists() {
        match load(destination.path(), graph, limits) {
            Ok(hierarchy) => return Ok(Some(hierarchy)),
            Err(StoredHierarchyError::Stopped(reason)) => {
                console::note(format_args!(
                    "note: {name} is not loaded: {reason}; continuing without a hierarchy"
                ));
                return Ok(None);
            }
            Err(error @ (StoredHierarchyError::Damaged | StoredHierarchyError::OtherGraph)) => {
                console::note(format_args!("note: {name}: {error}; building a new one"));
            }
            Err(error) => return Err(error).with_context(refusal),
        }
    }

    let failure = || format!("cannot write the hierarchy {name}");
    destination.check_writable().with_context(failure)?;
    let Some(hierarchy) = build(graph, limits) else { return Ok(None) };
    // A first signal waits for the file, so that the work of building it is not lost.
    interrupt::delay_exit(|| destination.replace(|file| hierarchy.write(file)))
        .with_context(failure)?;
    Ok(Some(hierarchy))
}

fn load(
    path: &Path,
    graph: &Graph<u64>,
    limits: &Limits,
) -> Result<Hierarchy, StoredHierarchyError> {
    // The other half is left for the queries.
    let limits = limits.clone().memory(limits.start().memory_left() / 2);
    Hierarchy::read(graph, BufReader::new(File::open(path)?), &limits)
}
