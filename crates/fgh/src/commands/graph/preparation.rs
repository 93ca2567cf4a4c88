//! `--prepare` and `--hierarchy`: a hierarchy from its file, or built and then kept there.

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use graphs::{Graph, Hierarchy, StoredHierarchyError};
use search_core::Limits;

use crate::io::{console, input, kept_file};

#[derive(Args)]
pub(super) struct Preparation {
    /// Build a contraction hierarchy first, which makes many queries on roads faster
    #[arg(long)]
    prepare: bool,
    /// The same, and keep it in this file, which is built again only if the graph has changed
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
        console::note(format_args!("note: not prepared: {error}; going on without a hierarchy"));
    }
    built.ok()
}

fn load_or_build(path: &Path, graph: &Graph<u64>, limits: &Limits) -> Result<Option<Hierarchy>> {
    ensure!(!input::is_stdin(path), "--hierarchy needs a file, not standard input");
    let name = path.display();
    let refusal = || format!("cannot use {name} for --hierarchy, and it is left as it is");
    // The path must lead past any link, which the new version would otherwise replace.
    let real_path = match fs::canonicalize(path) {
        Ok(real_path) => {
            // A hierarchy is as large as its file, and its queries need about half as much again.
            if !limits.start().fits(2 * fs::metadata(&real_path)?.len() as usize) {
                console::note(format_args!(
                    "note: {name} is too large for the memory limit; going on without a hierarchy"
                ));
                return Ok(None);
            }
            if let Some(hierarchy) = load(&real_path, path, graph).with_context(refusal)? {
                return Ok(Some(hierarchy));
            }
            real_path
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => std::path::absolute(path)?,
        Err(error) => return Err(error).with_context(refusal),
    };
    let has_folder = real_path.parent().is_some_and(Path::is_dir);
    ensure!(has_folder, "cannot write the hierarchy {name}: its folder does not exist");

    let Some(hierarchy) = build(graph, limits) else { return Ok(None) };
    let mut bytes = Vec::new();
    hierarchy.write(&mut bytes)?;
    kept_file::replace(&real_path, &bytes)
        .with_context(|| format!("cannot write the hierarchy {name}"))?;
    Ok(Some(hierarchy))
}

/// Returns `None` for a hierarchy that is of no use and may be replaced.
fn load(real_path: &Path, name: &Path, graph: &Graph<u64>) -> Result<Option<Hierarchy>> {
    // To read a pipe might block, and to replace a device would do harm.
    ensure!(real_path.is_file(), "it is not a regular file");
    match Hierarchy::read(graph, BufReader::new(File::open(real_path)?)) {
        Ok(hierarchy) => Ok(Some(hierarchy)),
        Err(error @ (StoredHierarchyError::Damaged | StoredHierarchyError::OtherGraph)) => {
            console::note(format_args!("note: {}: {error}; building a new one", name.display()));
            Ok(None)
        }
        Err(error) => Err(error.into()),
    }
}
