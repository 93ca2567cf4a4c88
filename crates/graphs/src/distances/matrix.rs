//! The costs from each of some origins to each of some destinations.
//!
//! One search gives a whole row, or backwards a whole column. The rows are made in *blocks*. A block of more rows
//! than there are columns is searched by columns, if it fits in memory. Otherwise blocks are small, so that the
//! first rows come soon.

use std::collections::VecDeque;
use std::fmt;

use search_core::internal::BudgetHooks;
use search_core::internal::memory::is_available;
use search_core::{Budget, Cost, Limits};

use super::one_to_many::OneToMany;
use crate::hierarchy::handle::Hierarchy;
use crate::model::error::Error;
use crate::model::graph::Graph;
use crate::model::ids::{Direction, Vertex};

/// A block has this many tasks for each thread, so that few threads wait for the last one.
const TASKS_PER_THREAD: usize = 8;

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
    /// The search for rows, once one has been needed.
    by_rows: Option<OneToMany<'g, W>>,
    rows: VecDeque<Vec<W>>,
    /// `None` after an error or a stop.
    budget: Option<Budget>,
}

impl<W: Cost> Graph<W> {
    /// Lists the least costs from each origin to all `destinations`, a row at a time.
    ///
    /// It takes a search for each origin or for each destination, whichever are fewer. With the feature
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
            by_rows: None,
            rows: VecDeque::new(),
            budget: Some(Limits::new().start()),
        })
    }
}

impl<'g, W: Cost> CostMatrix<'g, W> {
    /// Searches with the help of the graph's hierarchy, or given `None` without one. On roads a row is then
    /// hundreds of times faster. Another graph's hierarchy gives [`Error::ForeignHierarchy`].
    pub fn with_hierarchy(self, hierarchy: impl Into<Option<&'g Hierarchy>>) -> Self {
        Self { hierarchy: hierarchy.into(), by_rows: None, ..self }
    }

    /// Counts a route that costs more than this as none. Without a hierarchy, nothing further away is searched.
    pub fn max_cost(self, cost: W) -> Self {
        Self { max_cost: cost, ..self }
    }

    /// Continues under the time, memory and cancellation of these limits, also after a stop. Their nodes and
    /// cost do not apply. The memory must hold a search and a few rows, not the whole matrix.
    pub fn within(self, limits: &Limits) -> Self {
        Self { budget: Some(limits.start()), ..self }
    }

    fn add_block(&mut self, budget: &Budget) -> Result<(), Error> {
        if self.hierarchy.is_some_and(|hierarchy| !hierarchy.is_for(self.graph)) {
            return Err(Error::ForeignHierarchy);
        }
        if self.max_cost.to_f64().is_nan() {
            return Err(search_core::Error::NanCost.into());
        }
        let Self { graph, hierarchy, max_cost, .. } = *self;
        let origins = &*self.origins.make_contiguous();
        let columns = self.destinations.len();
        let row_bytes = size_of::<Vec<W>>() + columns * size_of::<W>();

        // A block's columns and its rows are held together, in half of the memory.
        let mut tall = origins.len().min(budget.memory_left() / (4 * row_bytes));
        while tall > columns && !is_available(4 * tall * row_bytes) {
            tall /= 2;
        }
        let block = if tall > columns {
            let search = OneToMany::new(graph, hierarchy, &origins[..tall], Direction::Backward);
            let threads = search.threads_within(budget, 2 * tall * row_bytes, 0)?;
            let by_column = search.run(&self.destinations, max_cost, threads, budget)?;
            (0..tall).map(|row| by_column.iter().map(|column| column[row]).collect()).collect()
        } else {
            let new = || OneToMany::new(graph, hierarchy, &self.destinations, Direction::Forward);
            let search = self.by_rows.get_or_insert_with(new);
            let task_bytes = 2 * search.starts_per_task() * row_bytes;
            let threads = search.threads_within(budget, 0, task_bytes)?;
            let spare_tasks = (budget.memory_left() - search.bytes(threads)) / task_bytes;
            let tasks = spare_tasks.min(threads * TASKS_PER_THREAD);
            let rows = origins.len().min(tasks * search.starts_per_task());
            search.run(&origins[..rows], max_cost, threads, budget)?
        };
        self.origins.drain(..block.len());
        self.rows = block.into();
        Ok(())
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
