//! The costs from each of some origins to each of some destinations.
//!
//! One search gives a whole row, or backwards a whole column. The rows are made in *blocks*. Where that takes far fewer
//! searches, a block is as tall as fits in memory and is searched by columns. Otherwise blocks are small, so that the
//! first rows come soon.

use std::collections::VecDeque;
use std::fmt;

use search_core::internal::BudgetHooks;
use search_core::internal::memory::is_available;
use search_core::{Budget, Cost, Limits, StopReason};

use super::one_to_many::OneToMany;
use crate::hierarchy::handle::Hierarchy;
use crate::model::error::Error;
use crate::model::graph::Graph;
use crate::model::ids::{Direction, Vertex};

/// A block of rows has this many tasks for each thread, so that the threads seldom have to meet.
const TASKS_PER_THREAD: usize = 8;
/// No row is known until every column is. So columns are searched only for this many times as many rows.
const MIN_ROWS_PER_COLUMN: usize = 2;
/// A cost is held twice: as a search gives it, and in its row.
const COPIES: usize = 2;

/// The rows of a cost matrix, each found when it is asked for; see [`Graph::matrix`].
///
/// A row has a cost for each destination, which is [`Cost::INFINITE`] where there is no route. An error or
/// a stop comes as one `Err`, and then the iterator ends.
#[must_use]
#[doc(alias("many_to_many", "od_matrix", "distance_matrix", "table"))]
pub struct CostMatrix<'g, W> {
    graph: &'g Graph<W>,
    /// The origins whose rows are not made yet.
    origins: VecDeque<Vertex>,
    destinations: Vec<Vertex>,
    hierarchy: Option<&'g Hierarchy>,
    max_cost: W,
    search: Option<Search<'g, W>>,
    rows: VecDeque<Vec<W>>,
    /// `None` after an error or a stop.
    budget: Option<Budget>,
}

enum Search<'g, W> {
    /// It serves all the rows that are left.
    ByRows(OneToMany<'g, W>),
    /// It serves the next so many `rows`. The finished `columns` are kept after a stop.
    ByColumns { search: OneToMany<'g, W>, rows: usize, columns: Vec<Vec<W>> },
}

impl<W: Cost> Graph<W> {
    /// Lists the least costs from each origin to all `destinations`, a row at a time.
    ///
    /// It takes a search for each origin, or for each destination if those are far fewer. With the feature
    /// `rayon`, those run on all threads.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchVertex`]. The list itself fails if a cost in it overflows, or at a limit.
    ///
    /// # Examples
    ///
    /// ```
    /// let graph = graphs::Graph::directed(3, [(0, 1, 1.5), (1, 2, 2.0)])?;
    /// let rows = graph.matrix([0, 2], [1, 2])?.collect::<Result<Vec<_>, _>>()?;
    /// assert_eq!(rows, [[1.5, 3.5], [f64::INFINITY, 0.0]]);
    /// # Ok::<(), graphs::Error>(())
    /// ```
    pub fn matrix(
        &self,
        origins: impl IntoIterator<Item = Vertex>,
        destinations: impl IntoIterator<Item = Vertex>,
    ) -> Result<CostMatrix<'_, W>, Error> {
        let check = |vertex| self.check(vertex);
        Ok(CostMatrix {
            graph: self,
            origins: origins.into_iter().map(check).collect::<Result<_, _>>()?,
            destinations: destinations.into_iter().map(check).collect::<Result<_, _>>()?,
            hierarchy: None,
            max_cost: W::INFINITE,
            search: None,
            rows: VecDeque::new(),
            budget: Some(Limits::new().start()),
        })
    }
}

impl<'g, W: Cost> CostMatrix<'g, W> {
    /// Searches with the help of the graph's hierarchy, or given `None` without one. On roads a row is then
    /// hundreds of times faster. Another graph's hierarchy gives [`Error::ForeignHierarchy`].
    pub fn with_hierarchy(self, hierarchy: impl Into<Option<&'g Hierarchy>>) -> Self {
        Self { hierarchy: hierarchy.into(), search: None, ..self }
    }

    /// Counts a route that costs more than this as none. Without a hierarchy, nothing further away is searched.
    pub fn max_cost(self, cost: W) -> Self {
        Self { max_cost: cost, search: None, ..self }
    }

    /// Continues under the time, memory and cancellation of these limits, also after a stop. Their nodes and
    /// cost do not apply. The memory must hold a search and a few rows, not the whole matrix.
    pub fn within(self, limits: &Limits) -> Self {
        // Other limits may call for another search, unless that would lose work.
        let has_work = |search: &Search<'_, W>| matches!(search, Search::ByColumns { columns, .. } if !columns.is_empty());
        Self { budget: Some(limits.start()), search: self.search.filter(has_work), ..self }
    }

    fn add_block(&mut self, budget: &Budget) -> Result<(), Error> {
        if self.hierarchy.is_some_and(|hierarchy| !hierarchy.is_for(self.graph)) {
            return Err(Error::ForeignHierarchy);
        }
        if self.max_cost.to_f64().is_nan() {
            return Err(search_core::Error::NanCost.into());
        }
        let search = self.search.take().unwrap_or_else(|| self.choose_search(budget));
        let row_bytes = self.row_bytes();
        let mut block = Vec::new();
        match self.search.insert(search) {
            Search::ByRows(search) => {
                let task_bytes = search.starts_per_task() * row_bytes;
                let threads =
                    search.threads_within(budget, 0, task_bytes).ok_or(StopReason::Memory)?;
                let tasks_that_fit = (budget.memory_left() - search.bytes(threads)) / task_bytes;
                let tasks = tasks_that_fit.min(threads * TASKS_PER_THREAD);
                let origins = Vec::from_iter(
                    self.origins.iter().copied().take(tasks * search.starts_per_task()),
                );
                let end = search.run(&origins, self.max_cost, threads, budget, &mut block);
                // The rows before a failure come first, and the next block meets that failure again.
                if block.is_empty() {
                    end?;
                }
            }
            Search::ByColumns { search, rows, columns } => {
                let threads = search
                    .threads_within(budget, *rows * row_bytes, 0)
                    .ok_or(StopReason::Memory)?;
                search.run(
                    &self.destinations[columns.len()..],
                    self.max_cost,
                    threads,
                    budget,
                    columns,
                )?;
                block.extend(
                    (0..*rows).map(|row| columns.iter().map(|column| column[row]).collect()),
                );
                self.search = None;
            }
        }
        self.origins.drain(..block.len());
        self.rows = block.into();
        Ok(())
    }

    /// Returns the memory of a row while it is being made.
    fn row_bytes(&self) -> usize {
        size_of::<Vec<W>>() + COPIES * self.destinations.len() * size_of::<W>()
    }

    fn choose_search(&mut self, budget: &Budget) -> Search<'g, W> {
        let row_bytes = self.row_bytes();
        let origins = self.origins.make_contiguous();
        let mut rows = origins.len().min(budget.memory_left() / row_bytes);
        while rows > MIN_ROWS_PER_COLUMN * self.destinations.len() {
            let search =
                OneToMany::new(self.graph, self.hierarchy, &origins[..rows], Direction::Backward);
            let bytes = rows * row_bytes;
            if search.threads_within(budget, bytes, 0).is_some() && is_available(bytes) {
                return Search::ByColumns { search, rows, columns: Vec::new() };
            }
            rows /= 2;
        }
        Search::ByRows(OneToMany::new(
            self.graph,
            self.hierarchy,
            &self.destinations,
            Direction::Forward,
        ))
    }
}

impl<W: Cost> Iterator for CostMatrix<'_, W> {
    type Item = Result<Vec<W>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.rows.is_empty() && !self.origins.is_empty() {
            let budget = self.budget.take()?;
            if let Err(error) = self.add_block(&budget) {
                return Some(Err(error));
            }
            self.budget = Some(budget);
        }
        self.rows.pop_front().map(Ok)
    }
}

/// Shows nothing of the graph, which may be vast.
impl<W> fmt::Debug for CostMatrix<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CostMatrix")
            .field("rows_left", &(self.rows.len() + self.origins.len()))
            .field("columns", &self.destinations.len())
            .finish_non_exhaustive()
    }
}
