//! `fgh graph distances`: a line for each vertex that a source reaches, or that reaches a target.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use graphs::read::{CostLimit, Network};
use graphs::{Avoided, Distance, Vertex};
use search_core::StopReason;
use serde::Serialize;
use serde_json::Number;

use super::avoiding::Avoiding;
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
    /// The sources; may be repeated
    #[arg(long, value_name = "S", num_args = 1.., required_unless_present = "to", allow_negative_numbers = true)]
    from: Vec<String>,
    /// The targets, for the costs of going there; may be repeated
    #[arg(long, value_name = "T", num_args = 1.., conflicts_with = "from", allow_negative_numbers = true)]
    to: Vec<String>,
    /// Only the vertices at this cost or less
    #[arg(long, value_name = "C", allow_negative_numbers = true)]
    max_cost: Option<CostLimit>,
    #[command(flatten)]
    avoiding: Avoiding,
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
    /// A vertex that is reached. A source or a target has no parent.
    Solved {
        vertex: &'a str,
        cost: Number,
        #[serde(skip_serializing_if = "Option::is_none")]
        parent: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        nearest: Option<&'a str>,
        weight: Option<&'a str>,
    },
    /// The end of a list that a limit stopped.
    Stopped { reason: &'static str, lower_bound: Number, weight: Option<&'a str> },
}

pub(super) fn run(args: &DistanceArgs) -> Result<Status> {
    let network = args.file_options.read(&args.file)?;
    let avoided = args.avoiding.look_up(&network)?;
    let mut ends = Vec::new();
    // A DIMACS file may declare billions of vertices without edges, which the graph leaves out. Such a vertex
    // reaches only itself. It is read as a number, since 07 is printed as 7.
    let mut isolated = BTreeSet::new();
    for name in args.from.iter().chain(&args.to) {
        match network.vertex(name)? {
            Some(vertex) => ends.push(vertex),
            None => _ = isolated.insert(name.trim().parse::<u64>()?),
        }
    }
    isolated.retain(|&number| !args.avoiding.names_number(number));
    let are_all_avoided = isolated.is_empty() && ends.iter().all(|&end| avoided.has_vertex(end));
    ensure!(!are_all_avoided, "--avoid names every vertex of --from or --to");
    let answer = |output: &mut EntryOutput<'_>| {
        let mut list = DistanceList { args, network: &network, output };
        for name in isolated.iter().map(u64::to_string) {
            list.print_vertex(&name, 0, None, &name)?;
        }
        list.print_all(&ends, &avoided)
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
    fn print_all(&mut self, ends: &[Vertex], avoided: &Avoided) -> Result<Status> {
        let network = self.network;
        let mut limits = self.args.limits.for_search();
        if let Some(max_cost) = &self.args.max_cost {
            limits = limits.cost(network.max_cost(max_cost));
        }
        let name_of = |vertex| network.name(vertex).expect("the search stays within the graph");
        let graph = network.graph();
        let ends = ends.iter().copied();
        let distances = if self.args.to.is_empty() {
            graph.distances_from(ends)
        } else {
            graph.distances_to(ends)
        };
        let mut distances = distances?.avoiding(avoided)?.within(&limits);
        while let Some(next) = distances.next() {
            if let Err(graphs::Error::Stopped(reason)) = next {
                return self.print_stop(reason, distances.lower_bound());
            }
            let Distance { vertex, cost, parent, nearest, .. } = next.context("the next vertex")?;
            let name = name_of(vertex);
            ensure!(!network.overflows(cost), "vertex {name:?}: its cost overflows 64 bits");
            self.print_vertex(&name, cost, parent.map(name_of).as_deref(), &name_of(nearest))?;
        }
        Ok(Status::Answered)
    }

    fn print_vertex(
        &mut self,
        vertex: &str,
        cost: u64,
        parent: Option<&str>,
        nearest: &str,
    ) -> Result<()> {
        let cost = self.network.decimal(cost);
        let end_count = self.args.from.len() + self.args.to.len();
        let nearest = (end_count > 1).then_some(nearest);
        if self.args.output.json {
            let cost = exact_number(cost)?;
            let weight = self.network.weight_name();
            return self.output.json(&DistanceJson::Solved {
                vertex,
                cost,
                parent,
                nearest,
                weight,
            });
        }
        write!(self.output, "cost {cost}  {}", escape_controls(vertex))?;
        if let Some(parent) = parent {
            write!(self.output, "  via {}", escape_controls(parent))?;
            if let Some(nearest) = nearest {
                write!(self.output, "  nearest {}", escape_controls(nearest))?;
            }
        }
        self.output.line("")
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
