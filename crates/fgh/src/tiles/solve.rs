//! `fgh tiles solve`.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use indicatif::HumanBytes;
use itertools::Itertools;
use puzzles::tiles::{self, Event, Outcome, Solver};
use search_core::Limits;

use super::boards::{Boards, Puzzle};
use super::goal::Verdict;
use crate::batch::Page;
use crate::console::{self, lock};
use crate::options::{Format, LimitOptions, Threads};
use crate::report::{self, Effort, Status};

#[derive(Args)]
pub(crate) struct Solve {
    #[command(flatten)]
    boards: Boards,
    /// How to search; each gives a shortest solution
    #[arg(long, default_value = "auto", ignore_case = true)]
    algorithm: Algorithm,
    /// The estimate for auto, astar and idastar
    #[arg(long, default_value = "auto", ignore_case = true)]
    heuristic: Heuristic,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    limits: LimitOptions,
    /// The fraction built, while tables are being built.
    #[arg(skip)]
    built: Mutex<Option<f64>>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Algorithm {
    Auto,
    Bfs,
    Bidirectional,
    Iddfs,
    Astar,
    Idastar,
}

impl From<Algorithm> for tiles::Algorithm {
    fn from(algorithm: Algorithm) -> Self {
        match algorithm {
            Algorithm::Auto => Self::Auto,
            Algorithm::Bfs => Self::Bfs,
            Algorithm::Bidirectional => Self::Bidirectional,
            Algorithm::Iddfs => Self::Iddfs,
            Algorithm::Astar => Self::AStar,
            Algorithm::Idastar => Self::IdaStar,
        }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Heuristic {
    Auto,
    Misplaced,
    Manhattan,
    LinearConflict,
    SmallTables,
    LargeTables,
}

impl From<Heuristic> for tiles::Heuristic {
    fn from(heuristic: Heuristic) -> Self {
        match heuristic {
            Heuristic::Auto => Self::Auto,
            Heuristic::Misplaced => Self::Misplaced,
            Heuristic::Manhattan => Self::Manhattan,
            Heuristic::LinearConflict => Self::LinearConflict,
            Heuristic::SmallTables => Self::SmallTables,
            Heuristic::LargeTables => Self::LargeTables,
        }
    }
}

impl Solve {
    pub(super) fn run(self) -> Result<Status> {
        ensure!(
            tiles::Algorithm::from(self.algorithm).is_guided() || self.heuristic == Heuristic::Auto,
            "--heuristic needs --algorithm auto, astar or idastar; the others use none"
        );
        let threads = self.threads.start()?;
        let stores =
            matches!(self.algorithm, Algorithm::Bfs | Algorithm::Bidirectional | Algorithm::Astar);
        let limits =
            self.limits.limits(if stores && self.boards.file.is_some() { threads } else { 1 });
        let solver =
            Solver::new().algorithm(self.algorithm.into()).heuristic(self.heuristic.into());
        let status = |seconds| match *lock(&self.built) {
            Some(fraction) => format!("building tables: {:.0}%", fraction * 100.0),
            None => {
                format!("at least {} moves; {}", self.limits.bound(), self.limits.status(seconds))
            }
        };
        console::attend(status, || {
            self.boards.answer(self.format, |puzzle, page| {
                let (outcome, effort) = self.solve(&solver, puzzle, &limits)?;
                self.print(puzzle, &outcome, effort, page)?;
                Ok(Status::of(&outcome))
            })
        })
    }

    fn solve(
        &self,
        solver: &Solver,
        puzzle: &Puzzle,
        limits: &Limits,
    ) -> Result<(Outcome, Effort)> {
        let (began, waited) = (Instant::now(), Mutex::new(Duration::ZERO));
        let outcome =
            solver.solve_with(&puzzle.board, &puzzle.goal, limits, |event| match event {
                Event::Building { size, bytes, .. } => {
                    console::note(format_args!(
                        "building the large {size} tables, {}",
                        HumanBytes(bytes as u64)
                    ));
                }
                Event::Built(fraction) => *lock(&self.built) = Some(fraction),
                Event::OutOfMemory { bytes, .. } => console::note(format_args!(
                    "note: better tables would need {}, which is past the memory limit",
                    HumanBytes(bytes as u64)
                )),
                Event::Waited(time) => {
                    *lock(&waited) += time;
                    *lock(&self.built) = None;
                }
                _ => {}
            })?;
        let seconds = began.elapsed().saturating_sub(*lock(&waited)).as_secs_f64();
        let effort = Effort { stats: outcome.stats(), seconds };
        Ok((outcome, effort))
    }

    fn print(
        &self,
        puzzle: &Puzzle,
        outcome: &Outcome,
        effort: Effort,
        page: &mut Page<'_>,
    ) -> Result<()> {
        let verdict = Verdict::new(puzzle)?;
        let moves =
            if let Outcome::Found(solution) = outcome { Some(solution.path()) } else { None };
        if self.format.json {
            let mut object = report::verdict(outcome, Into::into);
            if let Some(moves) = moves {
                object["moves"] = moves.to_string().into();
            } else if !verdict.is_solvable() {
                object["reason"] = verdict.to_string().into();
            }
            page.line(effort.add_to(object))?;
        } else if verdict.is_solvable() {
            page.line(format_args!("{}{}", puzzle.label(), report::headline(outcome)))?;
            if let Some(moves) = moves.filter(|moves| !moves.is_empty()) {
                let pushed = puzzle.board.clone().play(moves)?;
                page.line(format_args!(
                    "  blank   {moves}\n  tiles   {}",
                    pushed.iter().format(" ")
                ))?;
            }
            page.line(format_args!("  search  {effort}"))?;
        } else {
            page.line(format_args!("{}unsolvable: {verdict}", puzzle.label()))?;
        }
        verdict.hint().into_iter().for_each(|hint| page.note(hint));
        Ok(())
    }
}
