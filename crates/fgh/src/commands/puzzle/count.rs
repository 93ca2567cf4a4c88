//! `fgh puzzle count`.

use anyhow::Result;
use clap::Args;
use indicatif::HumanCount;
use search_core::Error;
use serde::Serialize;

use super::choice::Choice;
use crate::io::{batch, console};
use crate::options::{Format, LimitOptions};
use crate::report;
use crate::status::Status;

#[derive(Args)]
pub(crate) struct Count {
    #[command(flatten)]
    choice: Choice,
    /// Stop after this distance [default: when no position is left]
    #[arg(long, value_name = "N")]
    max_depth: Option<usize>,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    limits: LimitOptions,
}

#[derive(Serialize)]
struct LayerJson {
    depth: usize,
    positions: u64,
}

impl Count {
    pub(super) fn run(self) -> Result<Status> {
        let (_, puzzle) = self.choice.read(None)?;
        let layers = self.max_depth.map_or(usize::MAX, |depth| depth.saturating_add(1));
        let count = || {
            batch::one(|output| {
                if !self.format.json {
                    output.line(format_args!(
                        "{:>5} {:>15} {:>15}",
                        "depth", "positions", "in all"
                    ))?;
                }
                let mut total = 0;
                for (depth, size) in
                    puzzle.layer_sizes(&self.limits.for_search()).take(layers).enumerate()
                {
                    let positions = match size {
                        Err(Error::Stopped(reason)) => {
                            return report::stop(output, self.format, reason);
                        }
                        size => size?,
                    };
                    total += positions;
                    if self.format.json {
                        output.json(&LayerJson { depth, positions })?;
                    } else {
                        // `HumanCount` itself ignores a width.
                        let [positions, total] =
                            [positions, total].map(|count| HumanCount(count).to_string());
                        output.line(format_args!("{depth:>5} {positions:>15} {total:>15}"))?;
                    }
                }
                Ok(Status::Answered)
            })
        };
        console::with_progress(|elapsed| self.limits.describe_progress(elapsed), count)
    }
}
