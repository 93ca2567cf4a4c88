//! `fgh graph matrix`: a line of costs for each origin.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use graphs::read::{CostLimit, Network};
use graphs::{Hierarchy, Vertex};
use search_core::StopReason;
use serde::Serialize;
use serde_json::Number;

use super::file_options::FileOptions;
use super::preparation::Preparation;
use crate::io::batch::{self, EntryOutput};
use crate::io::{console, input};
use crate::json::{exact_number, stop_reason_name};
use crate::options::{Format, LimitOptions, Threads};
use crate::report;
use crate::status::Status;

const NO_ROUTE: u64 = u64::MAX;

#[derive(Args)]
#[command(mut_arg("node_limit", |nodes| nodes.hide(true)), mut_arg("time_limit", |time| time.help("Stop the whole matrix after this long")))]
pub(crate) struct MatrixArgs {
    /// A table of edges or another graph file, or - for standard input
    file: PathBuf,
    /// A file with one vertex on each line, which gives the rows
    #[arg(long, value_name = "FILE")]
    origins: PathBuf,
    /// The same for the columns
    #[arg(long, value_name = "FILE")]
    destinations: PathBuf,
    /// A route that costs more counts as none
    #[arg(long, value_name = "C", allow_negative_numbers = true)]
    max_cost: Option<CostLimit>,
    #[command(flatten)]
    preparation: Preparation,
    #[command(flatten)]
    output: Format,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    file_options: FileOptions,
    #[command(flatten)]
    limits: LimitOptions,
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
enum RowJson<'a> {
    Solved {
        from: &'a str,
        costs: Vec<Option<Number>>,
        weight: Option<&'a str>,
    },
    /// The first row that a limit has left out.
    Stopped {
        from: &'a str,
        reason: &'static str,
    },
}

/// An origin or a destination.
struct End {
    name: String,
    /// `None` for a vertex that a DIMACS file declares without edges, which reaches only itself.
    vertex: Option<Vertex>,
}

pub(super) fn run(args: &MatrixArgs) -> Result<Status> {
    ensure!(args.limits.node_limit.is_none(), "a matrix has no use for --node-limit");
    let paths = [&args.file, &args.origins, &args.destinations];
    let from_stdin = paths.iter().filter(|path| input::is_stdin(path)).count();
    ensure!(from_stdin <= 1, "only one file can come from standard input");
    args.threads.start()?;
    // Opened first, so that a wrong name fails before a large graph is read.
    let origins = input::open(&args.origins)?;
    let destinations = input::open(&args.destinations)?;
    let network = args.file_options.read(&args.file)?;
    let origins = read_ends(&network, &args.origins, origins)?;
    let destinations = read_ends(&network, &args.destinations, destinations)?;
    let hierarchy = args.preparation.run(network.graph(), &args.limits.for_preparation())?;

    let table = Table { args, network: &network, origins, destinations };
    let print = || batch::one(|output| table.print(hierarchy.as_ref(), output));
    console::with_progress(|_| "finding the costs".to_owned(), print)
}

fn read_ends(network: &Network, path: &Path, text: impl std::io::BufRead) -> Result<Vec<End>> {
    let names = network.vertex_list(text).map_err(|error| {
        anyhow!(report::in_file(&input::name(path), &error, error.line.is_some()))
    })?;
    names.into_iter().map(|name| Ok(End { vertex: network.vertex(&name)?, name })).collect()
}

struct Table<'a> {
    args: &'a MatrixArgs,
    network: &'a Network,
    origins: Vec<End>,
    destinations: Vec<End>,
}

impl Table<'_> {
    fn print(&self, hierarchy: Option<&Hierarchy>, output: &mut EntryOutput<'_>) -> Result<Status> {
        let Self { args, network, .. } = *self;
        let vertices = |ends: &[End]| Vec::from_iter(ends.iter().filter_map(|end| end.vertex));
        let memory = args.limits.memory().saturating_sub(hierarchy.map_or(0, Hierarchy::bytes));
        let max_cost = args.max_cost.as_ref().map_or(u64::MAX, |cost| network.max_cost(cost));
        let rows = network.graph().matrix(vertices(&self.origins), vertices(&self.destinations))?;
        let limits = args.limits.for_preparation().memory(memory);
        let mut rows = rows.with_hierarchy(hierarchy).max_cost(max_cost).within(&limits);

        if !args.output.json {
            write!(output, "from")?;
            for destination in &self.destinations {
                write!(output, ",{}", csv_text(&destination.name))?;
            }
            output.line("")?;
        }
        for origin in &self.origins {
            let found = match origin.vertex.and_then(|_| rows.next()).transpose() {
                Err(graphs::Error::Stopped(reason)) => {
                    return self.print_stop(origin, reason, output);
                }
                found => found.with_context(|| format!("the rows from {:?} on", origin.name))?,
            };
            let costs = self.whole_row(origin, found.unwrap_or_default());
            let overflows = |&cost: &u64| cost != NO_ROUTE && network.overflows(cost);
            ensure!(
                !costs.iter().any(overflows),
                "a cost from {:?} overflows 64 bits",
                origin.name
            );
            self.print_row(origin, &costs, output)?;
        }
        Ok(Status::Answered)
    }

    /// Adds the cells of the vertices that the graph leaves out to the costs `found` for the others.
    fn whole_row(&self, origin: &End, found: Vec<u64>) -> Vec<u64> {
        let mut found = found.into_iter();
        // Compared as numbers, since 7 and 07 are one vertex.
        let is_origin =
            |end: &End| origin.vertex.is_none() && end.name.parse::<u64>() == origin.name.parse();
        let cost = |end: &End| match end.vertex {
            Some(_) => found.next().unwrap_or(NO_ROUTE),
            None if is_origin(end) => 0,
            None => NO_ROUTE,
        };
        self.destinations.iter().map(cost).collect()
    }

    fn print_row(&self, origin: &End, costs: &[u64], output: &mut EntryOutput<'_>) -> Result<()> {
        let costs =
            costs.iter().map(|&cost| (cost != NO_ROUTE).then(|| self.network.decimal(cost)));
        if self.args.output.json {
            let costs =
                costs.map(|cost| cost.map(exact_number).transpose()).collect::<Result<_, _>>()?;
            let weight = self.network.weight_name();
            return output.json(&RowJson::Solved { from: &origin.name, costs, weight });
        }
        write!(output, "{}", csv_text(&origin.name))?;
        for cost in costs {
            match cost {
                Some(cost) => write!(output, ",{cost}")?,
                None => write!(output, ",")?,
            }
        }
        output.line("")
    }

    fn print_stop(
        &self,
        origin: &End,
        reason: StopReason,
        output: &mut EntryOutput<'_>,
    ) -> Result<Status> {
        if self.args.output.json {
            output
                .json(&RowJson::Stopped { from: &origin.name, reason: stop_reason_name(reason) })?;
        } else {
            // Among the rows, these words would pass for one.
            output.note(format_args!(
                "stopped: {reason}; the rows from {:?} on are missing",
                origin.name
            ));
        }
        Ok(Status::Stopped)
    }
}

/// Returns a name as a cell of CSV. One that a spreadsheet would run as a formula gets an apostrophe before it.
fn csv_text(name: &str) -> String {
    let mut text = console::escape_controls(name);
    let is_number = text.parse().is_ok_and(f64::is_finite);
    if text.starts_with(['=', '+', '-', '@']) && !is_number {
        text.insert(0, '\'');
    }
    // A spreadsheet in some countries splits at semicolons, whatever the quotes. So a formula must not follow one.
    for sign in ["=", "+", "-", "@"] {
        text = text.replace(&format!(";{sign}"), &format!(";'{sign}"));
    }
    if text.contains([',', ';', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}
