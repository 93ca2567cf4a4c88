//! What every form of IDA* can do besides running: estimate a pass, keep a checkpoint, share out work.

use super::checkpoint::Checkpoint;
use super::pending::Part;
use super::unit::{UnitResult, WorkUnit};
use crate::algorithms::ida::kernel::Kernel;
use crate::algorithms::ida::rule::Rule;
use crate::algorithms::ida::sample::{ByF, PassEstimate};
use crate::algorithms::ida::searcher::IdaStar;
use crate::base::{Cost, Error, StopReason};
use crate::problem::{Goal, Heuristic};
use crate::run::{Budget, Limits, SearchResult, Searcher, conclude};
use crate::space::Space;

/// IDA* on the space `S`, with any goal, heuristic, rule and kernel.
///
/// Its methods keep the progress of a search in a [`Checkpoint`], and leave the searcher as it is. So the
/// search can outlive its process, and other machines can take [units](WorkUnit) of it. The solution is
/// the one that [`run`](crate::Searcher::run) finds.
///
/// Every process that works on one search must have the same starts, goals, moves and order of moves;
/// its name stands for those. They may have different admissible heuristics, rules and kernels.
///
/// # Examples
///
/// ```
/// use search_core::ida::{AnyIdaStar, Checkpoint, UnitResult, WorkUnit};
/// use search_core::{Limits, Problem, from_fn};
///
/// let space = from_fn(|&n: &u32| [("+1", n + 1, 1), ("*2", n * 2, 1), ("*3", n * 3, 1)]);
/// let search = Problem::new(space, 1).goal_states([2027]).idastar();
///
/// // Some work here, and then a stop. The bytes could wait in a file.
/// let mut checkpoint = search.checkpoint("1 to 2027")?;
/// let _ = search.advance(&mut checkpoint, &mut Limits::new().nodes(1000).start())?;
/// let mut checkpoint = Checkpoint::from_bytes("1 to 2027", &checkpoint.to_bytes())?;
///
/// // The rest by workers, which get bytes and return bytes.
/// let worker = |unit: &[u8]| -> Result<Vec<u8>, Box<dyn std::error::Error>> {
///     Ok(search.run_unit(&WorkUnit::from_bytes(unit)?, &Limits::new())?.to_bytes())
/// };
/// while !checkpoint.is_finished() {
///     for unit in search.split(&mut checkpoint, 5000, 100, &Limits::new())? {
///         search.record(&mut checkpoint, &UnitResult::from_bytes(&worker(&unit.to_bytes())?)?)?;
///     }
/// }
/// assert_eq!(search.advance(&mut checkpoint, &mut Limits::new().start())?.cost(), Some(11));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias("distributed", "work unit", "resume", "cluster"))]
pub trait AnyIdaStar<S: Space>: Searcher<S> {
    /// Estimates the pass of this bound, by stratified sampling. The same seed gives the same estimate.
    ///
    /// It expands at most about 4,000 nodes for each move of the deepest path, however large the pass
    /// is, and is exact for a small one. It is most accurate where f predicts the size of a subtree.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`], an invalid cost, or a failure of the space.
    #[doc(alias("Knuth", "predict", "tree size"))]
    fn estimate_pass(
        &self,
        bound: S::Cost,
        seed: u64,
        limits: &Limits,
    ) -> Result<PassEstimate<S::State>, Error>;

    /// Estimates the unsearched part of a checkpoint's pass.
    ///
    /// # Errors
    ///
    /// Those of [`estimate_pass`](Self::estimate_pass), or [`Error::ForeignWork`].
    fn estimate_rest(
        &self,
        checkpoint: &Checkpoint<S::Cost>,
        limits: &Limits,
    ) -> Result<PassEstimate<S::State>, Error>;

    /// Returns a checkpoint at the beginning of this searcher's next pass.
    ///
    /// Only `name` distinguishes one search from another, so let it describe the whole problem.
    ///
    /// # Errors
    ///
    /// [`Error::UnsuitableCost`] unless costs are floats or integers of up to 64 bits.
    fn checkpoint(&self, name: &str) -> Result<Checkpoint<S::Cost>, Error>;

    /// Searches from a checkpoint, and keeps it up to date. A stop loses nothing.
    ///
    /// # Errors
    ///
    /// Those of any search, or [`Error::ForeignWork`]. The checkpoint stays sound.
    fn advance(&self, checkpoint: &mut Checkpoint<S::Cost>, budget: &mut Budget)
    -> SearchResult<S>;

    /// Returns up to `max_units` units of about `unit_nodes` each, from the front of what is left. They
    /// stay in the checkpoint until their results are [recorded](Self::record), so a unit that is lost is
    /// handed out again. There are none only if the checkpoint is finished.
    ///
    /// # Errors
    ///
    /// As for [`estimate_rest`](Self::estimate_rest).
    fn split(
        &self,
        checkpoint: &mut Checkpoint<S::Cost>,
        unit_nodes: u64,
        max_units: usize,
        limits: &Limits,
    ) -> Result<Vec<WorkUnit<S::Cost>>, Error>;

    /// Searches a unit. If a limit stops that, the result says what is left, so no work is lost.
    ///
    /// # Errors
    ///
    /// Those of any search, or [`Error::ForeignWork`]. [`Error::Stopped`] if a limit allowed no work at all.
    fn run_unit(
        &self,
        unit: &WorkUnit<S::Cost>,
        limits: &Limits,
    ) -> Result<UnitResult<S::Cost>, Error>;

    /// Merges a result into a checkpoint, and returns whether it was used. A repeated result is
    /// ignored, and so is one for another name or pass. Results may come in any order, and a solution
    /// is replayed.
    ///
    /// # Errors
    ///
    /// [`Error::ForeignWork`] if its solution is invalid, or the checkpoint is of another problem. The
    /// checkpoint is then unchanged.
    fn record(
        &self,
        checkpoint: &mut Checkpoint<S::Cost>,
        result: &UnitResult<S::Cost>,
    ) -> Result<bool, Error>;
}

impl<S, G, H, R, K> AnyIdaStar<S> for IdaStar<S, G, H, R, K>
where
    S: Space,
    G: Goal<S::State>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
    R: Rule<S>,
    K: Kernel<S, G, H, R>,
{
    fn estimate_pass(
        &self,
        bound: S::Cost,
        seed: u64,
        limits: &Limits,
    ) -> Result<PassEstimate<S::State>, Error> {
        let whole_pass = Checkpoint::new("", self.problem.starts.len(), bound);
        self.sample_subtrees(bound, &whole_pass.pending, seed, &mut ByF, &mut limits.start())
    }

    fn estimate_rest(
        &self,
        checkpoint: &Checkpoint<S::Cost>,
        limits: &Limits,
    ) -> Result<PassEstimate<S::State>, Error> {
        self.check_starts(checkpoint)?;
        self.sample_pending(checkpoint, &mut ByF, &mut limits.start())
    }

    fn checkpoint(&self, name: &str) -> Result<Checkpoint<S::Cost>, Error> {
        if !S::Cost::PRIMITIVE {
            let need = "a float or an integer of up to 64 bits";
            return Err(Error::UnsuitableCost { method: "a checkpoint", need });
        }
        Ok(Checkpoint::new(name, self.problem.starts.len(), self.next_bound(&self.roots()?)))
    }

    fn advance(
        &self,
        checkpoint: &mut Checkpoint<S::Cost>,
        budget: &mut Budget,
    ) -> SearchResult<S> {
        let mut deepen = || {
            self.check_starts(checkpoint)?;
            while !checkpoint.is_finished() {
                if checkpoint.bound > budget.max_cost() {
                    return Err(StopReason::Cost.into());
                }
                self.search_pending(checkpoint, checkpoint.stats.expanded, budget)?;
                checkpoint.raise_bound_if_due();
            }
            self.solution_of(checkpoint)
        };
        let end = deepen();
        conclude(&self.problem.space, end, checkpoint.bound, checkpoint.stats, budget)
    }

    fn split(
        &self,
        checkpoint: &mut Checkpoint<S::Cost>,
        unit_nodes: u64,
        max_units: usize,
        limits: &Limits,
    ) -> Result<Vec<WorkUnit<S::Cost>>, Error> {
        self.check_starts(checkpoint)?;
        let unit_nodes = unit_nodes.max(1) as f64;
        let max_units = max_units.max(1);
        let mut budget = limits.start();
        let mut parts = Vec::new();
        // Dividing a small pass may leave nothing of it.
        while parts.is_empty() && !checkpoint.is_finished() {
            parts = self.divide_front(
                checkpoint,
                unit_nodes,
                unit_nodes * max_units as f64,
                &mut budget,
            )?;
            checkpoint.raise_bound_if_due();
        }

        let mut units: Vec<WorkUnit<S::Cost>> = Vec::new();
        for Part { address, nodes } in parts {
            let nodes = nodes as u64;
            match units.last_mut() {
                // The part joins the last unit if that brings the unit nearer to the wanted size.
                Some(unit)
                    if (unit.expected_nodes.saturating_add(nodes / 2) as f64) < unit_nodes =>
                {
                    unit.expected_nodes = unit.expected_nodes.saturating_add(nodes);
                    unit.roots.push(address);
                }
                _ => units.push(WorkUnit {
                    name: checkpoint.name.clone(),
                    note: checkpoint.note.clone(),
                    bound: checkpoint.bound,
                    expected_nodes: nodes,
                    roots: vec![address],
                }),
            }
        }
        units.truncate(max_units);
        Ok(units)
    }

    fn run_unit(
        &self,
        unit: &WorkUnit<S::Cost>,
        limits: &Limits,
    ) -> Result<UnitResult<S::Cost>, Error> {
        let WorkUnit { name, bound, expected_nodes, roots, .. } = unit;
        let (findings, stop) =
            self.search_subtrees(*bound, roots, *expected_nodes, &mut limits.start())?;
        if let Some(reason) = stop
            && findings.stats.expanded == 0
        {
            return Err(reason.into());
        }
        Ok(UnitResult { name: name.clone(), bound: *bound, roots: roots.clone(), findings })
    }

    fn record(
        &self,
        checkpoint: &mut Checkpoint<S::Cost>,
        result: &UnitResult<S::Cost>,
    ) -> Result<bool, Error> {
        self.check_starts(checkpoint)?;
        let UnitResult { name, bound, roots, findings } = result;
        // Roots after a solution have been dropped, but the earlier ones of their unit may still matter.
        let matters =
            |root: &&_| checkpoint.solution.as_ref().is_none_or(|solution| *root < solution);
        let mut wanted = roots.iter().filter(matters).peekable();
        let is_awaited =
            wanted.peek().is_some() && wanted.all(|root| checkpoint.pending.contains(root));
        if *name != checkpoint.name || *bound != checkpoint.bound || !is_awaited {
            return Ok(false);
        }
        if let Some(solution) = &findings.solution {
            self.replay_solution(solution, *bound)?;
        }
        // Such a result would repeat a pass for ever.
        if findings.next_bound <= *bound {
            return Err(Error::ForeignWork);
        }
        checkpoint.merge(roots, findings.clone());
        checkpoint.raise_bound_if_due();
        Ok(true)
    }
}

impl<S: Space, G, H, R, K> IdaStar<S, G, H, R, K> {
    pub(in crate::algorithms::ida) fn check_starts(
        &self,
        checkpoint: &Checkpoint<S::Cost>,
    ) -> Result<(), Error> {
        if checkpoint.starts as usize == self.problem.starts.len() {
            Ok(())
        } else {
            Err(Error::ForeignWork)
        }
    }
}
