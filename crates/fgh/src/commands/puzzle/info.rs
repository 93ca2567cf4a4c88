//! `fgh puzzle info`.

use anyhow::Result;
use clap::Args;
use itertools::Itertools;
use puzzles::permutation::Facts;
use serde::Serialize;

use super::choice::Choice;
use crate::io::{batch, console};
use crate::options::Format;
use crate::report::counted;
use crate::status::Status;

#[derive(Args)]
pub(crate) struct Info {
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct InfoJson<'a> {
    name: &'a str,
    sets: Vec<SetJson<'a>>,
    moves: &'a [String],
    order: Option<String>,
    positions: Option<String>,
    symmetries: usize,
}

#[derive(Serialize)]
struct SetJson<'a> {
    name: &'a str,
    pieces: usize,
    orientations: usize,
}

impl Info {
    pub(super) fn run(self) -> Result<Status> {
        let (definition, puzzle) = self.choice.read(None)?;
        let Facts { order, positions, symmetries, .. } = puzzle.facts();
        let sets = definition.sets().map(|(name, pieces, orientations)| SetJson {
            name,
            pieces,
            orientations,
        });
        let moves = puzzle.move_names();
        let info = InfoJson {
            name: definition.name(),
            sets: sets.collect(),
            moves,
            order,
            positions,
            symmetries,
        };
        batch::one(|output| {
            if self.format.json {
                output.json(&info)?;
            } else {
                for (title, text) in info.rows() {
                    output.line(format_args!("{title:<11} {}", console::escape_controls(&text)))?;
                }
            }
            Ok(Status::Answered)
        })
    }
}

impl InfoJson<'_> {
    fn rows(&self) -> Vec<(&'static str, String)> {
        let mut rows = Vec::new();
        if !self.name.is_empty() {
            rows.push(("name", self.name.to_owned()));
        }
        for &SetJson { name, pieces, orientations } in &self.sets {
            let orientations = counted(orientations as u64, "orientation");
            rows.push((
                "set",
                format!("{name}: {}, {orientations}", counted(pieces as u64, "piece")),
            ));
        }
        rows.push(("moves", self.moves.join(" ")));
        rows.push((
            "order",
            self.order.as_deref().map_or("too large to work out".to_owned(), in_thousands),
        ));
        rows.extend(self.positions.as_deref().map(|digits| ("positions", in_thousands(digits))));
        rows.push(("symmetries", self.symmetries.to_string()));
        rows
    }
}

fn in_thousands(digits: &str) -> String {
    digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",")
}
