//! Sliding tiles and twisty puzzles. Both keep their tables in the command's cache.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use puzzles::permutation::{Definition, Metric, ReadError, Solver};
use puzzles::tiles::{self, Board, Cache};
use pyo3::exceptions::PyFileNotFoundError;
use pyo3::prelude::*;

use crate::running::{Failure, Number, duration, found, in_pool, run_in_background};

impl From<tiles::Error> for Failure {
    fn from(error: tiles::Error) -> Self {
        match error {
            tiles::Error::Stopped(reason) => reason.into(),
            error => Self::invalid(error),
        }
    }
}

fn whole(moves: u32) -> Number {
    Number::Whole(moves.into())
}

/// The board and the goal are texts, as the command takes them.
#[pyfunction]
pub(crate) fn solve_tiles(
    py: Python<'_>,
    board: &str,
    goal: Option<&str>,
    time_limit: Option<f64>,
) -> PyResult<Option<(Number, String)>> {
    /// A solver for each cache, so that a loop over boards keeps its tables.
    static SOLVERS: Mutex<BTreeMap<Option<PathBuf>, tiles::Solver>> = Mutex::new(BTreeMap::new());

    let board = Board::parse(board, None).map_err(Failure::from)?;
    let goal = match goal {
        None => Board::blank_last(board.size()),
        Some(text) => Board::goal(text, board.size()).map_err(|error| {
            Failure::invalid(format_args!(
                "the goal is not {} or a fitting board: {error}",
                Board::GOAL_NAMES.join(", ")
            ))
        })?,
    };
    let new_solver = |folder: &Option<PathBuf>| match folder {
        Some(folder) => tiles::Solver::new().cache(Cache::new(folder)),
        None => tiles::Solver::new(),
    };
    let solver =
        SOLVERS.lock().entry(file_io::user::cache_folder()).or_insert_with_key(new_solver).clone();
    let solution = run_in_background(py, duration(time_limit)?, move |limits| {
        in_pool(|| found(solver.solve(&board, &goal, limits)?, whole))
    })?;
    Ok(solution.map(|(cost, moves)| (cost, moves.to_string())))
}

#[pyclass(frozen, module = "fgh._native")]
pub(crate) struct Puzzle {
    definition: Definition,
    puzzle: puzzles::permutation::Puzzle,
    /// A call works on a clone, which shares the tables, so that no thread waits for another's search.
    solver: Arc<Mutex<Solver>>,
}

#[pymethods]
impl Puzzle {
    #[new]
    fn new(
        source: PathBuf,
        moves: Option<Vec<String>>,
        is_quarter: bool,
        goal: Option<PathBuf>,
    ) -> PyResult<Self> {
        let in_file = |path: &Path, error: ReadError| {
            Failure::invalid(format_args!("{}: {error}", path.display()))
        };
        let mut definition = match source.to_str().and_then(Definition::built_in) {
            Some(built_in) => built_in,
            None if !source.exists() => {
                let message =
                    format!("{source:?} is neither 2x2x2 nor 3x3x3, and there is no such file");
                return Err(PyFileNotFoundError::new_err(message));
            }
            None => Definition::read(file_io::user::open(&source)?)
                .map_err(|error| in_file(&source, error))?,
        };
        if let Some(moves) = moves {
            definition = definition.with_moves(moves).map_err(Failure::invalid)?;
        }
        if let Some(path) = goal {
            definition = definition
                .with_goal(file_io::user::open(&path)?)
                .map_err(|error| in_file(&path, error))?;
        }
        let definition =
            definition.with_metric(if is_quarter { Metric::Quarter } else { Metric::Half });
        let puzzle = definition.puzzle().map_err(|error| in_file(&source, error))?;
        let solver = match file_io::user::cache_folder() {
            Some(folder) => Solver::new(&puzzle).cache(folder),
            None => Solver::new(&puzzle),
        };
        Ok(Self { definition, puzzle, solver: Arc::new(Mutex::new(solver)) })
    }

    fn moves(&self) -> Vec<String> {
        self.puzzle.move_names().to_vec()
    }

    /// Returns the first shortest solution, or all of them.
    fn solve(
        &self,
        py: Python<'_>,
        position: &str,
        wants_all: bool,
        time_limit: Option<f64>,
    ) -> PyResult<Vec<Vec<String>>> {
        let position = self.definition.position(position).map_err(Failure::invalid)?;
        let shared = Arc::clone(&self.solver);
        run_in_background(py, duration(time_limit)?, move |limits| {
            let mut solver = shared.lock().clone();
            let mut solutions = Vec::new();
            let visit = |moves: &[String]| {
                solutions.push(moves.to_vec());
                if wants_all { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            let result = in_pool(|| found(solver.solve_all(&position, limits, visit)?, whole));
            *shared.lock() = solver;
            result.map(|_| solutions)
        })
    }
}
