//! `--avoid` and `--avoid-edge`.

use anyhow::{Context, Result, ensure};
use clap::Args;
use graphs::read::Network;
use graphs::{Avoided, EdgeId};

#[derive(Args)]
pub(super) struct Avoiding {
    /// A vertex that no route may pass; may be repeated
    #[arg(long, value_name = "VERTEX", allow_negative_numbers = true)]
    avoid: Vec<String>,
    /// An edge that no route may take, by its number in the `edges` of --json; may be repeated
    #[arg(long, value_name = "N", value_parser = parse_edge_number)]
    avoid_edge: Vec<u64>,
}

impl Avoiding {
    pub(super) fn options_given(&self) -> Vec<&'static str> {
        let mut options = Vec::new();
        if !self.avoid.is_empty() {
            options.push("--avoid");
        }
        if !self.avoid_edge.is_empty() {
            options.push("--avoid-edge");
        }
        options
    }

    pub(super) fn look_up(&self, network: &Network) -> Result<Avoided> {
        let mut vertices = Vec::new();
        for name in &self.avoid {
            // No route passes a vertex that the graph leaves out.
            vertices.extend(network.vertex(name).context("--avoid")?);
        }
        let edge_count = network.graph().edge_count() as u64;
        let mut edges = Vec::new();
        for &number in &self.avoid_edge {
            ensure!(
                (1..=edge_count).contains(&number),
                "--avoid-edge: there is no edge {number}; the file has {edge_count}, counted from 1"
            );
            edges.push((number - 1) as EdgeId);
        }
        Ok(Avoided::new(network.graph(), vertices, edges)?)
    }

    /// Returns whether the vertex of this number in a DIMACS file is named.
    pub(super) fn names_number(&self, number: u64) -> bool {
        self.avoid.iter().any(|name| name.trim().parse() == Ok(number))
    }
}

fn parse_edge_number(text: &str) -> Result<u64, &'static str> {
    text.parse().map_err(|_| {
        "expected one edge's position among the file's, as --json shows in `edges`; repeat the option for more"
    })
}
