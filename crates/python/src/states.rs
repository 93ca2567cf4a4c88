//! Searches over Python objects. They call back at every node, and so keep the GIL.

use std::cell::{Cell, RefCell};
use std::hash::{Hash, Hasher};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt, PyTuple};
use search_core::{Limits, Problem, Searcher, Space, Successors};

use crate::running::{Failure, Number, duration, found};

/// Up to this size, a float holds every whole number.
const MAX_EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// The user's functions, and what has happened in them.
struct Callbacks<'py> {
    successors: Bound<'py, PyAny>,
    /// False for IDA*, which needs no hashes.
    hashes_states: bool,
    counts_moves: bool,
    /// The first exception of a callback that has no way to report it. The next expansion ends the search.
    error: RefCell<Option<PyErr>>,
    has_float_cost: Cell<bool>,
}

#[derive(Clone)]
struct State<'a, 'py> {
    object: Bound<'py, PyAny>,
    hash: isize,
    callbacks: &'a Callbacks<'py>,
}

impl<'py> PartialEq<State<'_, 'py>> for State<'_, 'py> {
    fn eq(&self, other: &State<'_, 'py>) -> bool {
        self.hash == other.hash
            && (self.object.is(&other.object)
                || self.callbacks.or_record(false, self.object.eq(&other.object)))
    }
}

impl Eq for State<'_, '_> {}

impl Hash for State<'_, '_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.hash.hash(hasher);
    }
}

impl<'py> Callbacks<'py> {
    /// Returns the value. In case of an error it records that, if it is the first, and returns the stand-in.
    fn or_record<T>(&self, stand_in: T, result: PyResult<T>) -> T {
        result.unwrap_or_else(|error| {
            self.error.borrow_mut().get_or_insert(error);
            stand_in
        })
    }

    fn has_failed(&self) -> bool {
        self.error.borrow().is_some()
    }

    fn state(&self, object: Bound<'py, PyAny>) -> PyResult<State<'_, 'py>> {
        let hash = if self.hashes_states { object.hash()? } else { 0 };
        Ok(State { object, hash, callbacks: self })
    }

    fn push_successors<'a>(
        &'a self,
        state: &State<'a, 'py>,
        next: &mut impl Successors<&'a Self>,
    ) -> PyResult<()> {
        // A function that is written in C would not look for a signal itself.
        state.object.py().check_signals()?;
        for pair in self.successors.call1((&state.object,))?.try_iter()? {
            let pair = pair?;
            let parts = match pair.cast::<PyTuple>() {
                Ok(tuple) => tuple.extract(),
                Err(_) => pair.extract::<[Bound<'py, PyAny>; 2]>().map(Into::into),
            };
            let Ok((child, cost)): PyResult<(Bound<'py, PyAny>, Bound<'py, PyAny>)> = parts else {
                return Err(PyValueError::new_err(format!(
                    "successors must give (state, cost) pairs, not {pair:?}"
                )));
            };
            let value = number(&cost, "the cost of a move from", &state.object)?;
            if value == f64::INFINITY {
                continue;
            }
            let step = if self.counts_moves { 1.0 } else { value };
            let is_float = !cost.is_exact_instance_of::<PyInt>()
                && (cost.is_instance_of::<PyFloat>() || value.fract() != 0.0);
            if is_float && !self.counts_moves {
                self.has_float_cost.set(true);
            }
            next.push((), self.state(child)?, step);
        }
        Ok(())
    }
}

fn number(value: &Bound<'_, PyAny>, role: &str, state: &Bound<'_, PyAny>) -> PyResult<f64> {
    // Python would make a float object of an integer first.
    if let Ok(integer) = value.cast_exact::<PyInt>()
        && let Ok(small) = integer.extract::<u32>()
    {
        return Ok(small.into());
    }
    match value.extract::<f64>() {
        Ok(number) if number >= 0.0 => Ok(number),
        _ => Err(PyValueError::new_err(format!(
            "{role} {state:?} is {value:?}, which is no number of at least 0"
        ))),
    }
}

impl<'a, 'py> Space for &'a Callbacks<'py> {
    type State = State<'a, 'py>;
    type Action = ();
    type Cost = f64;

    fn successors(&self, state: &Self::State, next: &mut impl Successors<Self>) {
        if !self.has_failed() {
            self.or_record((), self.push_successors(state, next));
        }
        if self.has_failed() {
            next.fail("a callback has raised an exception");
        }
    }

    fn has_equal_costs(&self) -> bool {
        self.counts_moves
    }

    /// Otherwise the engine would call `successors` again along the path, to name its moves. A function
    /// that keeps its own set of visited states would then list nothing.
    fn only_action(&self) -> Option<()> {
        Some(())
    }
}

/// `method` is "astar", "bfs" or "idastar". `goal` is a test if it can be called, and otherwise a state.
#[pyfunction]
pub(crate) fn search<'py>(
    method: &str,
    start: Bound<'py, PyAny>,
    successors: Bound<'py, PyAny>,
    goal: Bound<'py, PyAny>,
    heuristic: Option<Bound<'py, PyAny>>,
    time_limit: Option<f64>,
) -> PyResult<Option<(Number, Vec<Bound<'py, PyAny>>)>> {
    let callbacks = &Callbacks {
        successors,
        hashes_states: method != "idastar",
        counts_moves: method == "bfs",
        error: RefCell::new(None),
        has_float_cost: Cell::new(false),
    };
    let goal_state = if goal.is_callable() { None } else { Some(callbacks.state(goal.clone())?) };
    let is_goal = |state: &State<'_, 'py>| match &goal_state {
        _ if callbacks.has_failed() => false,
        Some(goal) => state == goal,
        None => callbacks
            .or_record(false, goal.call1((&state.object,)).and_then(|answer| answer.is_truthy())),
    };
    let estimate = |State { object, .. }: &State<'_, 'py>| match &heuristic {
        Some(heuristic) if !callbacks.has_failed() => callbacks.or_record(
            0.0,
            heuristic.call1((object,)).and_then(|value| number(&value, "the estimate of", object)),
        ),
        _ => 0.0,
    };
    let problem =
        Problem::new(callbacks, callbacks.state(start)?).goal(is_goal).heuristic(estimate);
    let limits = Limits::new().allow_any_stop().time(duration(time_limit)?);
    let result = match method {
        "idastar" => problem.idastar().run_within(&limits),
        // Without a heuristic and under equal costs, A* is a breadth-first search.
        _ => problem.astar().run_within(&limits),
    };
    if let Some(error) = callbacks.error.take() {
        return Err(error);
    }
    let is_whole = !callbacks.has_float_cost.get();
    let as_number = |cost: f64| {
        if is_whole && cost.fract() == 0.0 {
            Number::Whole(cost as u64)
        } else {
            Number::Real(cost)
        }
    };
    match found(result.map_err(Failure::from)?, as_number)? {
        Some((Number::Whole(cost), _)) if cost as f64 >= MAX_EXACT => {
            Err(PyValueError::new_err("whole costs must add up to less than 2**53"))
        }
        solution => Ok(solution.map(|(cost, path)| {
            (cost, path.states().iter().map(|state| state.object.clone()).collect())
        })),
    }
}
