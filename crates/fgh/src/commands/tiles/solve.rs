//! `fgh tiles solve`.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::Args;
use itertools::Itertools;

use puzzles::tiles::{self, Moves, Outcome, Solver};
use search_core::Limits;
use serde::Serialize;

use super::boards::{Boards, Puzzle};
use super::cache_options::CacheOptions;
use super::check::Solvability;
use super::long_search::LongSearch;
use super::method::{Algorithm, Heuristic};
use super::progress;
use crate::io::batch::EntryOutput;
use crate::io::console;
use crate::json::{OutcomeJson, WithLineJson};
use crate::options::{Format, LimitOptions, Threads};
use crate::picture::{Picture, pieces};
use crate::report::{self, Effort, counted};
use crate::status::Status;

/// Narrow enough to take milliseconds, since it runs after the user's limits are spent.
const FALLBACK_BEAM_WIDTH: usize = 256;

#[derive(Args)]
pub(crate) struct Solve {
    #[command(flatten)]
    boards: Boards,
    /// Find a good solution quickly, for boards of any size
    #[arg(long, conflicts_with = "algorithm")]
    fast: bool,
    /// How to search; each gives a shortest solution
    #[arg(long, default_value = "auto", ignore_case = true)]
    algorithm: Algorithm,
    /// The estimate for auto, astar, idastar and --fast
    #[arg(long, default_value = "auto", ignore_case = true)]
    heuristic: Heuristic,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    picture: Picture,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    cache: CacheOptions,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    long_search: LongSearch,
}

/// All that is known of one board.
struct Answer {
    outcome: Outcome,
    effort: Effort,
    /// The best known solution, if the search for a shortest one was stopped.
    fallback: Option<Moves>,
}

impl Answer {
    fn moves(&self) -> Option<&Moves> {
        self.outcome.path().or(self.fallback.as_ref())
    }
}

#[derive(Serialize)]
struct SolveJson {
    #[serde(flatten)]
    outcome: OutcomeJson<u32>,
    #[serde(flatten)]
    fallback: Option<FallbackJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<String>,
    /// Why the board is unsolvable. A stopped search has its `reason` in `outcome`.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(flatten)]
    effort: Effort,
}

/// Gives a stopped search's fallback solution the fields that a solved one has.
#[derive(Serialize)]
struct FallbackJson {
    cost: usize,
    optimal: bool,
}

impl Solve {
    pub(super) fn run(self) -> Result<Status> {
        ensure!(
            self.algorithm.uses_heuristic() || self.heuristic == Heuristic::Auto,
            "--heuristic needs --algorithm auto, astar or idastar; the others use none"
        );
        ensure!(
            !(self.picture.is_wanted() && self.boards.is_batch()),
            "--svg draws one board, not a --file"
        );
        self.picture.prepare(self.long_search.checkpoint.as_deref())?;
        let long_option = self.long_search.given_option();
        if let Some(option) = long_option {
            ensure!(
                !self.fast
                    && self.algorithm == Algorithm::Auto
                    && self.heuristic == Heuristic::Auto,
                "{option} is for the default search, so not for --fast, --algorithm or --heuristic"
            );
        }
        let threads = self.threads.start()?;
        // The other algorithms need memory only for tables, of which all threads use one copy.
        let limits = if self.boards.is_batch() && self.algorithm.stores_states() {
            self.limits.for_one_of(threads)
        } else {
            self.limits.for_search()
        };
        let algorithm = if self.fast { tiles::Algorithm::Fast } else { self.algorithm.into() };
        let solver = self.cache.solver().algorithm(algorithm).heuristic(self.heuristic.into());

        let solve_all = || {
            self.boards.answer_each(self.format, long_option, |puzzle, output| {
                let answer = self.solve(&solver, puzzle, &limits)?;
                let printed = self.print(puzzle, &answer, output);
                self.draw(puzzle, &answer)?;
                printed?;
                Ok(Status::of(&answer.outcome))
            })
        };
        console::with_progress(|elapsed| self.describe_progress(elapsed), solve_all)
    }

    fn describe_progress(&self, elapsed: Duration) -> String {
        progress::describe_build().or_else(progress::describe_search).unwrap_or_else(|| {
            let searching = self.limits.describe_progress(elapsed);
            format!("at least {} moves; {searching}", self.limits.lower_bound())
        })
    }

    fn solve(&self, solver: &Solver, puzzle: &Puzzle, limits: &Limits) -> Result<Answer> {
        let began = Instant::now();
        let line = puzzle.line;
        let solver = solver.clone().listener(move |event| progress::observe(line, event));
        let outcome = match self.long_search.given_option() {
            Some(_) => self.long_search.solve(&solver, puzzle, limits),
            None => solver.solve(&puzzle.board, &puzzle.goal, limits).map_err(Into::into),
        };
        let reported = progress::end_search(line);
        let outcome = outcome?;
        // Tables serve all boards, so the wait for them is not charged to this board's search.
        let effort = Effort::new(&outcome, began.elapsed().saturating_sub(reported.waited));
        let mut fallback = None;
        if let Outcome::Stopped(_) = outcome {
            let solutions = reported.known.into_iter().chain(self.quick_solution(puzzle)?);
            fallback = solutions.min_by_key(|moves| moves.len());
        }
        Ok(Answer { outcome, effort, fallback })
    }

    /// Finds some solution, in milliseconds, for a board on which the default search was stopped.
    fn quick_solution(&self, puzzle: &Puzzle) -> Result<Option<Moves>> {
        // A board too large for tables would take more than milliseconds.
        let is_small = puzzle.goal.size().has_tables();
        if !is_small || self.algorithm != Algorithm::Auto {
            return Ok(None);
        }
        let solver = Solver::new()
            .algorithm(tiles::Algorithm::Fast)
            .heuristic(tiles::Heuristic::LinearConflict)
            .beam_width(FALLBACK_BEAM_WIDTH);
        // Whatever stopped the search, even Ctrl-C, would stop this too. So only memory is limited.
        let limits = Limits::new().memory(self.limits.memory());
        Ok(solver.solve(&puzzle.board, &puzzle.goal, &limits)?.path().cloned())
    }

    fn print(&self, puzzle: &Puzzle, answer: &Answer, output: &mut EntryOutput<'_>) -> Result<()> {
        let solvability = Solvability::new(puzzle)?;
        if self.format.json {
            let result = to_json(answer, &solvability);
            output.json(&WithLineJson { result, line: puzzle.line })?;
        } else if solvability.is_solvable() {
            print_in_words(puzzle, answer, output)?;
        } else {
            output.line(format_args!("{}unsolvable: {}", puzzle.label(), solvability.reason()))?;
        }
        solvability.suggest_another_goal(output)
    }

    fn draw(&self, puzzle: &Puzzle, answer: &Answer) -> Result<()> {
        if !self.picture.is_wanted() {
            return Ok(());
        }
        let moves = answer.moves().cloned().unwrap_or_default();
        self.picture.write(&report::headline(&answer.outcome), pieces::tiles(&puzzle.board, &moves))
    }
}

fn to_json(answer: &Answer, solvability: &Solvability<'_>) -> SolveJson {
    let fallback = answer.fallback.as_ref();
    SolveJson {
        outcome: OutcomeJson::new(&answer.outcome),
        fallback: fallback.map(|moves| FallbackJson { cost: moves.len(), optimal: false }),
        moves: answer.moves().map(Moves::to_string),
        reason: if solvability.is_solvable() { None } else { Some(solvability.reason()) },
        effort: answer.effort,
    }
}

fn print_in_words(puzzle: &Puzzle, answer: &Answer, output: &mut EntryOutput<'_>) -> Result<()> {
    output.line(format_args!("{}{}", puzzle.label(), report::headline(&answer.outcome)))?;
    if let Some(moves) = &answer.fallback {
        let length = counted(moves.len() as u64, "move");
        output.line(format_args!("  known   a solution of {length}"))?;
    }
    if let Some(moves) = answer.moves()
        && !moves.is_empty()
    {
        let pushed_tiles = puzzle.board.clone().play(moves)?;
        output.line(format_args!("  blank   {moves}"))?;
        output.line(format_args!("  tiles   {}", pushed_tiles.iter().format(" ")))?;
    }
    output.line(format_args!("  search  {}", answer.effort))
}
