//! `fgh tiles check`: why a board can or cannot reach its goal.

use anyhow::Result;
use clap::Args;
use puzzles::tiles::{Board, Parity};
use serde::Serialize;

use super::boards::{Boards, Puzzle};
use crate::io::batch::EntryOutput;
use crate::json::WithLineJson;
use crate::options::{Format, Threads};
use crate::report::counted;
use crate::status::Status;

#[derive(Args)]
pub(crate) struct Check {
    #[command(flatten)]
    boards: Boards,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    threads: Threads,
}

impl Check {
    pub(super) fn run(self) -> Result<Status> {
        self.threads.start()?;
        self.boards.answer_each(self.format, None, |puzzle, output| {
            Solvability::new(puzzle)?.print(self.format, output)
        })
    }
}

pub(super) struct Solvability<'a> {
    puzzle: &'a Puzzle,
    parity: Parity,
}

#[derive(Serialize)]
struct SolvabilityJson {
    status: &'static str,
    reason: String,
}

impl<'a> Solvability<'a> {
    pub(super) fn new(puzzle: &'a Puzzle) -> Result<Self> {
        Ok(Self { puzzle, parity: puzzle.board.parity(&puzzle.goal)? })
    }

    pub(super) fn is_solvable(&self) -> bool {
        self.parity.is_solvable()
    }

    /// A move is one swap and one step of the blank, so it flips both parities at once.
    pub(super) fn reason(&self) -> String {
        let swaps = counted(self.parity.swaps as u64, "swap");
        let steps = counted(self.parity.blank_distance as u64, "step");
        let agree = if self.is_solvable() { "agree" } else { "differ, and no move changes that" };
        format!("the board is {swaps} from the goal and the blank {steps}; the parities {agree}")
    }

    pub(super) fn print(&self, format: Format, output: &mut EntryOutput<'_>) -> Result<Status> {
        let status = if self.is_solvable() { "solvable" } else { "unsolvable" };
        let reason = self.reason();
        if format.json {
            let result = SolvabilityJson { status, reason };
            output.json(&WithLineJson { result, line: self.puzzle.line })?;
        } else {
            output.line(format_args!("{}{status}: {reason}", self.puzzle.label()))?;
        }
        self.suggest_another_goal(output)?;
        Ok(if self.is_solvable() { Status::Answered } else { Status::Negative })
    }

    /// Names a usual goal that an unsolvable board can reach, since that may be the one meant.
    pub(super) fn suggest_another_goal(&self, output: &mut EntryOutput<'_>) -> Result<()> {
        if self.is_solvable() {
            return Ok(());
        }
        let board = &self.puzzle.board;
        for name in Board::GOAL_NAMES {
            let goal = Board::goal(name, board.size())?;
            if board.parity(&goal)?.is_solvable() {
                let label = self.puzzle.label();
                output.note(format_args!("note: {label}the board is solvable with --goal {name}"));
                break;
            }
        }
        Ok(())
    }
}
