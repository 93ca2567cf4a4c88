//! `fgh tiles compare`.

use std::time::{Duration, Instant};

use anyhow::Result;
use clap::{Args, ValueEnum};
use indicatif::{HumanBytes, HumanCount};
use puzzles::tiles::{Moves, Outcome, Size, Solver};
use search_core::Limits;
use serde::Serialize;

use super::boards::{Puzzle, PuzzleOptions};
use super::cache_options::CacheOptions;
use super::check::Solvability;
use super::method::{Algorithm, Heuristic};
use super::progress;
use crate::io::batch::{self, EntryOutput};
use crate::io::{console, interrupt};
use crate::json::{OutcomeJson, stop_reason_name};
use crate::options::{Format, LimitOptions, Threads};
use crate::report::Effort;
use crate::status::Status;

/// What each search gets, unless a limit on time or nodes is given.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(2);

#[derive(Args)]
pub(crate) struct Compare {
    /// The tiles, row by row, with 0 for the blank
    board: String,
    #[command(flatten)]
    puzzle_options: PuzzleOptions,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    cache: CacheOptions,
    #[command(flatten)]
    limits: LimitOptions,
}

#[derive(Clone, Copy)]
struct Method {
    algorithm: Algorithm,
    /// `None` for a blind search.
    heuristic: Option<Heuristic>,
}

/// Lists the methods for a size of board, from the least informed to the most.
fn methods(size: Size) -> Vec<Method> {
    let mut methods = Vec::new();
    for algorithm in [Algorithm::Bfs, Algorithm::Bidirectional, Algorithm::Iddfs] {
        methods.push(Method { algorithm, heuristic: None });
    }
    let mut heuristics =
        vec![Heuristic::Misplaced, Heuristic::Manhattan, Heuristic::LinearConflict];
    if size.has_tables() {
        heuristics.extend([Heuristic::SmallTables, Heuristic::LargeTables]);
    }
    for heuristic in heuristics {
        for algorithm in [Algorithm::Astar, Algorithm::Idastar] {
            methods.push(Method { algorithm, heuristic: Some(heuristic) });
        }
    }
    methods
}

#[derive(Serialize)]
struct CompareJson {
    #[serde(flatten)]
    outcome: OutcomeJson<u32>,
    #[serde(flatten)]
    effort: Effort,
    algorithm: String,
    /// Null for a blind search.
    heuristic: Option<String>,
    peak_memory: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<String>,
}

const HEADINGS: [&str; 6] = ["algorithm", "heuristic", "length", "nodes", "time", "memory"];

fn table_row([algorithm, heuristic, length, nodes, time, memory]: [&str; 6]) -> String {
    format!("{algorithm:<14}{heuristic:<16}{length:>7}{nodes:>14}{time:>11}{memory:>13}")
}

impl Compare {
    pub(super) fn run(self) -> Result<Status> {
        let puzzle = self.puzzle_options.parse(&self.board)?;
        self.threads.start()?;
        let solvability = Solvability::new(&puzzle)?;
        if !solvability.is_solvable() {
            return batch::one(|output| solvability.print(self.format, output));
        }
        let mut limits = self.limits.for_search();
        if self.limits.time_limit.is_none() && self.limits.node_limit.is_none() {
            limits = limits.time(DEFAULT_TIME_LIMIT);
        }
        let describe_progress = |elapsed| {
            progress::describe_build().unwrap_or_else(|| self.limits.describe_progress(elapsed))
        };
        console::with_progress(describe_progress, || {
            batch::one(|output| self.compare(&puzzle, &limits, output))
        })
    }

    /// The board counts as answered if any method solves it.
    fn compare(
        &self,
        puzzle: &Puzzle,
        limits: &Limits,
        output: &mut EntryOutput<'_>,
    ) -> Result<Status> {
        if !self.format.json {
            output.line(table_row(HEADINGS))?;
        }
        // One solver serves all methods, so that it keeps the tables that it has.
        let mut solver = self.cache.solver();
        let mut best_status = Status::Stopped;
        for method in methods(puzzle.goal.size()) {
            if interrupt::happened() {
                break;
            }
            let heuristic = method.heuristic.unwrap_or(Heuristic::Auto);
            solver = solver.algorithm(method.algorithm.into()).heuristic(heuristic.into());
            let (outcome, effort) = self.measure(&solver, puzzle, limits)?;
            if self.format.json {
                output.json(&to_json(method, &outcome, effort))?;
            } else {
                output.line(to_row(method, &outcome, effort))?;
            }
            best_status = best_status.min(Status::of(&outcome));
        }
        Ok(best_status)
    }

    fn measure(
        &self,
        solver: &Solver,
        puzzle: &Puzzle,
        limits: &Limits,
    ) -> Result<(Outcome, Effort)> {
        // Solving the goal itself gets the tables, outside the time that is compared.
        let preparation =
            solver.solve(&puzzle.goal, &puzzle.goal, &self.limits.for_preparation())?;
        let began = Instant::now();
        let outcome = match preparation {
            Outcome::Found(_) => solver.solve(&puzzle.board, &puzzle.goal, limits)?,
            // What kept the tables from being built is this method's result.
            stopped => stopped,
        };
        let effort = Effort::new(&outcome, began.elapsed());
        Ok((outcome, effort))
    }
}

/// Returns a value as it is typed on the command line.
fn name(value: impl ValueEnum) -> String {
    value.to_possible_value().expect("no value is skipped").get_name().to_owned()
}

fn to_json(method: Method, outcome: &Outcome, effort: Effort) -> CompareJson {
    CompareJson {
        outcome: OutcomeJson::new(outcome),
        effort,
        algorithm: name(method.algorithm),
        heuristic: method.heuristic.map(name),
        peak_memory: outcome.stats().peak_memory,
        moves: outcome.path().map(Moves::to_string),
    }
}

fn to_row(method: Method, outcome: &Outcome, effort: Effort) -> String {
    let heuristic = method.heuristic.map(name);
    let length = match outcome {
        Outcome::Stopped(stop) => format!(">= {}", stop.lower_bound()),
        // The board is solvable, so no search is exhausted.
        _ => outcome.cost().unwrap_or_default().to_string(),
    };
    let row = table_row([
        &name(method.algorithm),
        heuristic.as_deref().unwrap_or("-"),
        &length,
        &HumanCount(effort.expanded).to_string(),
        &format!("{:.4} s", effort.seconds),
        &HumanBytes(outcome.stats().peak_memory as u64).to_string(),
    ]);
    match outcome {
        Outcome::Stopped(stop) => format!("{row}  stopped: {}", stop_reason_name(stop.reason())),
        _ => row,
    }
}
