//! `fgh graph distances`: a line for each vertex that a source reaches.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use graphs::read::{CostLimit, Network};
use graphs::{Distance, Vertex};
use search_core::StopReason;
use serde::Serialize;
use serde_json::Number;

use super::file_options::FileOptions;
use crate::io::batch::{self, EntryOutput};
use crate::io::console::{self, escape_controls};
use crate::json::{exact_number, stop_reason_name};
use crate::options::{Format, LimitOptions};
use crate::status::Status;

#[derive(Args)]
pub(crate) struct DistanceArgs {
    /// A table of edges or another graph file, or - for standard input
    file: PathBuf,
    /// The source vertex
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    from: String,
    /// Only the vertices at this cost or less
    #[arg(long, value_name = "C", allow_negative_numbers = true)]
    max_cost: Option<CostLimit>,
    #[command(flatten)]
    output: Format,
    #[command(flatten)]
    file_options: FileOptions,
    #[command(flatten)]
    limits: LimitOptions,
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
enum DistanceJson<'a> {
    /// A vertex that is reached. The source has no parent.
    Solved {
        vertex: &'a str,
        cost: Number,
        #[serde(skip_serializing_if = "Option::is_none")]
        parent: Option<&'a str>,
        weight: Option<&'a str>,
    },
    /// The end of a list that a limit stopped.
    Stopped { reason: &'static str, lower_bound: Number, weight: Option<&'a str> },
}

pub(super) fn run(args: &DistanceArgs) -> Result<Status> {
    let network = args.file_options.read(&args.file)?;
    let source = network.vertex(&args.from)?;
    let answer = |output: &mut EntryOutput<'_>| {
        let mut list = DistanceList { args, network: &network, output };
        match source {
            Some(source) => list.print_all(source),
            None => list.print_isolated_source(),
        }
    };
    console::with_progress(|elapsed| args.limits.describe_progress(elapsed), || batch::one(answer))
}

/// Prints each vertex as the search settles it.
struct DistanceList<'a, 'p> {
    args: &'a DistanceArgs,
    network: &'a Network,
    output: &'a mut EntryOutput<'p>,
}

impl DistanceList<'_, '_> {
    fn print_all(&mut self, source: Vertex) -> Result<Status> {
        let network = self.network;
        let mut limits = self.args.limits.for_search();
        if let Some(max_cost) = &self.args.max_cost {
            limits = limits.cost(network.max_cost(max_cost));
        }
        let name_of = |vertex| network.name(vertex).expect("the search stays within the graph");
        let mut distances = network.graph().distances(source)?.within(&limits);
        while let Some(next) = distances.next() {
            if let Err(graphs::Error::Stopped(reason)) = next {
                return self.print_stop(reason, distances.lower_bound());
            }
            let Distance { vertex, cost, parent, .. } = next.context("the next vertex")?;
            let name = name_of(vertex);
            ensure!(!network.overflows(cost), "vertex {name:?}: its cost overflows 64 bits");
            self.print_vertex(&name, cost, parent.map(name_of).as_deref())?;
        }
        Ok(Status::Answered)
    }

    /// A DIMACS file may declare billions of vertices without edges, which the graph leaves out.
    /// Such a vertex reaches only itself.
    fn print_isolated_source(&mut self) -> Result<Status> {
        // Read as a number, since 07 is printed as 7.
        let number: u64 = self.args.from.trim().parse()?;
        self.print_vertex(&number.to_string(), 0, None)?;
        Ok(Status::Answered)
    }

    fn print_vertex(&mut self, vertex: &str, cost: u64, parent: Option<&str>) -> Result<()> {
        let cost = self.network.decimal(cost);
        if self.args.output.json {
            let cost = exact_number(cost)?;
            let weight = self.network.weight_name();
            return self.output.json(&DistanceJson::Solved { vertex, cost, parent, weight });
        }
        let vertex = escape_controls(vertex);
        match parent.map(escape_controls) {
            Some(parent) => self.output.line(format_args!("cost {cost}  {vertex}  via {parent}")),
            None => self.output.line(format_args!("cost {cost}  {vertex}")),
        }
    }

    fn print_stop(&mut self, reason: StopReason, bound: u64) -> Result<Status> {
        let bound = self.network.decimal(bound);
        if self.args.output.json {
            let reason = stop_reason_name(reason);
            let lower_bound = exact_number(bound)?;
            let weight = self.network.weight_name();
            self.output.json(&DistanceJson::Stopped { reason, lower_bound, weight })?;
        } else {
            self.output
                .line(format_args!("stopped: {reason}; any other vertex costs at least {bound}"))?;
        }
        Ok(Status::Stopped)
    }
}
