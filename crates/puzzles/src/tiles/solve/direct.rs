//! Solving one canonical board: a series of searches. IDA* starts at the bound that the last one
//! proved; A* starts afresh.
//!
//! A spent limit travels up as [`Error::Stopped`], and becomes an outcome only at the top.

use search_core::internal::BudgetHooks;
use search_core::{Budget, Error, Solution, Stats, StopReason, Stopped};

use super::dispatch::Instance;
use super::event::Notify;
use super::loader::{PdbRequest, PdbUnavailable};
use super::options::{Algorithm, Heuristic};
use super::outcome::Outcome;
use super::row_by_row;
use super::strategy::{ActiveHeuristic, BlindMethod, Formula, InformedMethod, Strategy};
use super::tables::{NextStep, PdbRegistry};
use crate::tiles::model::moves::Moves;
use crate::tiles::pdb::partition::Level;

const NO_NODE_LIMIT: u64 = u64::MAX;

/// The nodes that a suboptimal search grants IDA* before its beam, as so many layers of that beam:
/// at first, and again once it has PDBs. A beam has dozens of layers, so these cost little.
const FIRST_PROBE_LAYERS: u64 = 4;
const SECOND_PROBE_LAYERS: u64 = 16;

/// The work on one board.
pub(crate) struct SolveRun<'a> {
    pub(crate) instance: Instance<'a>,
    pub(crate) registry: &'a PdbRegistry,
    /// The caller's limits, which all the searches share.
    pub(crate) budget: Budget,
    pub(crate) notify: Notify<'a>,
    /// The work of all searches so far.
    pub(crate) stats: Stats,
}

impl SolveRun<'_> {
    /// If `heuristic` is used and needs tables, the board must be of a size that has them.
    pub(crate) fn solve(
        mut self,
        algorithm: Algorithm,
        heuristic: Heuristic,
        beam_width: usize,
    ) -> Result<Outcome, Error> {
        let end = match algorithm {
            Algorithm::Bfs => self.solve_blind(BlindMethod::Bfs),
            Algorithm::Bidirectional => self.solve_blind(BlindMethod::Bidirectional),
            Algorithm::Iddfs => self.solve_blind(BlindMethod::Iddfs),
            Algorithm::Auto => self.solve_optimal(InformedMethod::TunedIdaStar, heuristic),
            Algorithm::AStar => self.solve_optimal(InformedMethod::AStar, heuristic),
            Algorithm::IdaStar => self.solve_optimal(InformedMethod::PlainIdaStar, heuristic),
            Algorithm::Fast => self.solve_suboptimal(heuristic, beam_width),
        };
        let lower_bound = self.instance.lower_bound;
        match end {
            Ok(moves) => {
                let cost = moves.len() as u32;
                Ok(Outcome::Found(Solution::new(moves, cost, lower_bound, self.stats)))
            }
            Err(error) => {
                let reason = error.into_stop()?;
                Ok(Outcome::Stopped(Stopped::new(reason, lower_bound, self.stats)))
            }
        }
    }

    fn solve_blind(&mut self, method: BlindMethod) -> Result<Moves, Error> {
        self.search_and_record(&Strategy::Blind(method), NO_NODE_LIMIT)
    }

    fn solve_optimal(
        &mut self,
        method: InformedMethod,
        heuristic: Heuristic,
    ) -> Result<Moves, Error> {
        match self.fixed_heuristic(heuristic)? {
            Some(fixed) => {
                self.search_and_record(&Strategy::Informed(method, fixed), NO_NODE_LIMIT)
            }
            None => self.solve_with_upgrades(method),
        }
    }

    /// Searches with the best heuristic at hand until a better one is due, gets that, and so on.
    fn solve_with_upgrades(&mut self, method: InformedMethod) -> Result<Moves, Error> {
        loop {
            // Another thread may have got better PDBs since the last turn, so ask each time.
            match self.registry.next_step(self.instance.goal) {
                NextStep::Search { heuristic, nodes } => {
                    let is_only_a_pause = self.stops_before_callers_limit(nodes);
                    match self.search_and_record(&Strategy::Informed(method, heuristic), nodes) {
                        Err(Error::Stopped(StopReason::Nodes)) if is_only_a_pause => {}
                        end => return end,
                    }
                }
                NextStep::Upgrade(request) => {
                    let is_available = self.fetch_pdbs(request)?.is_some();
                    // What could not be loaded may still be built later. What could not be built
                    // did not fit the memory limit, and will not fit it later either.
                    if !is_available && request.may_build {
                        let heuristic = self.registry.best_heuristic(self.instance.goal);
                        return self.search_and_record(
                            &Strategy::Informed(method, heuristic),
                            NO_NODE_LIMIT,
                        );
                    }
                }
            }
        }
    }

    /// Finds some solution, by the first of these that gives one: a short run of IDA*, another
    /// with better estimates, a beam, and solving row by row.
    fn solve_suboptimal(
        &mut self,
        heuristic: Heuristic,
        beam_width: usize,
    ) -> Result<Moves, Error> {
        let moves = match self.try_idastar_and_beam(heuristic, beam_width)? {
            Some(moves) => moves,
            // This is the last resort and needs little memory, so no PDBs are counted against it.
            None => {
                let Instance { goal, board, .. } = self.instance;
                row_by_row::solve(goal, board, &mut self.budget, &mut self.stats)?
            }
        };
        if moves.len() as u64 > self.budget.max_cost() {
            return Err(StopReason::Cost.into());
        }
        Ok(moves)
    }

    fn try_idastar_and_beam(
        &mut self,
        heuristic: Heuristic,
        width: usize,
    ) -> Result<Option<Moves>, Error> {
        let nodes_of = |layers: u64| (width as u64).saturating_mul(layers);
        let fixed = self.fixed_heuristic(heuristic)?;

        // An easy board is solved optimally, with no wait for PDBs. A hard one gets a lower bound.
        let first = fixed.clone().unwrap_or(ActiveHeuristic::WITHOUT_PDBS);
        let probe = Strategy::Informed(InformedMethod::PlainIdaStar, first);
        if let Some(moves) = self.try_search(&probe, nodes_of(FIRST_PROBE_LAYERS))? {
            return Ok(Some(moves));
        }
        // Past 25 cells there are no PDBs to steer a beam, and each of its nodes would copy a board.
        if !self.instance.goal.size.has_tables() {
            return Ok(None);
        }

        let heuristic = match fixed {
            Some(fixed) => fixed,
            None => self.quickest_pdbs()?,
        };
        // A longer run, with any PDBs now at hand, may still prove a solution optimal. A beam seldom does.
        let probe = Strategy::Informed(InformedMethod::PlainIdaStar, heuristic.clone());
        if let Some(moves) = self.try_search(&probe, nodes_of(SECOND_PROBE_LAYERS))? {
            return Ok(Some(moves));
        }
        self.try_search(
            &Strategy::Informed(InformedMethod::Beam { width }, heuristic),
            NO_NODE_LIMIT,
        )
    }

    /// Returns large PDBs if the cache has them, or else small ones, or else none. Each takes only a
    /// moment to get.
    fn quickest_pdbs(&mut self) -> Result<ActiveHeuristic, Error> {
        let goal = self.instance.goal;
        if self.registry.seems_cached(goal)
            && let Some(large) = self.fetch_pdbs(PdbRequest::from_cache(goal))?
        {
            return Ok(large);
        }
        let small = self.fetch_pdbs(PdbRequest::load_or_build(goal, Level::Small))?;
        Ok(small.unwrap_or(ActiveHeuristic::WITHOUT_PDBS))
    }

    /// Returns the heuristic to use throughout, or `None` if it is to improve along the way.
    fn fixed_heuristic(&mut self, heuristic: Heuristic) -> Result<Option<ActiveHeuristic>, Error> {
        let fixed = match heuristic {
            Heuristic::Auto if self.instance.goal.size.has_tables() => return Ok(None),
            Heuristic::Auto => ActiveHeuristic::WITHOUT_PDBS,
            Heuristic::Misplaced => ActiveHeuristic::Formula(Formula::Misplaced),
            Heuristic::Manhattan => ActiveHeuristic::Formula(Formula::Manhattan),
            Heuristic::LinearConflict => ActiveHeuristic::Formula(Formula::LinearConflict),
            Heuristic::SmallTables => self.require_pdbs(Level::Small)?,
            Heuristic::LargeTables => self.require_pdbs(Level::Large)?,
        };
        Ok(Some(fixed))
    }

    /// Gets PDBs that the caller has asked for by name, so that doing without them is no option.
    fn require_pdbs(&mut self, level: Level) -> Result<ActiveHeuristic, Error> {
        let pdbs = self.fetch_pdbs(PdbRequest::load_or_build(self.instance.goal, level))?;
        pdbs.ok_or(Error::Stopped(StopReason::Memory))
    }

    /// Returns the PDBs asked for, or `None` if the search has to do without.
    fn fetch_pdbs(&mut self, request: PdbRequest) -> Result<Option<ActiveHeuristic>, Error> {
        match self.registry.fetch(request, &mut self.budget, self.notify) {
            Ok(pdbs) => Ok(Some(ActiveHeuristic::Pdbs(pdbs))),
            Err(PdbUnavailable::OutOfMemory { .. } | PdbUnavailable::NotCached) => Ok(None),
            Err(PdbUnavailable::Stopped(reason)) => Err(reason.into()),
        }
    }

    /// Returns whether a search that is stopped after `node_limit` nodes leaves the caller some.
    fn stops_before_callers_limit(&self, node_limit: u64) -> bool {
        node_limit < self.budget.nodes_left()
    }

    /// Makes a search that has an alternative. Returns `None` if it fails in a way that another
    /// method might not.
    fn try_search(&mut self, strategy: &Strategy, node_limit: u64) -> Result<Option<Moves>, Error> {
        let leaves_nodes = self.stops_before_callers_limit(node_limit);
        match self.search(strategy, node_limit) {
            Ok(moves) => Ok(Some(moves)),
            Err(Error::Stopped(StopReason::Nodes)) if leaves_nodes => Ok(None),
            Err(Error::Stopped(StopReason::Depth | StopReason::Width | StopReason::Memory)) => {
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    /// Makes a search whose nodes count towards better PDBs. Those of a blind search or a fixed
    /// heuristic count too: they show that this solver is given hard boards.
    fn search_and_record(&mut self, strategy: &Strategy, node_limit: u64) -> Result<Moves, Error> {
        let expanded_before = self.stats.expanded;
        let end = self.search(strategy, node_limit);
        self.registry.record_expansions(self.instance.goal, self.stats.expanded - expanded_before);
        end
    }

    /// Makes one search of at most `node_limit` nodes, and keeps its figures and its lower bound.
    fn search(&mut self, strategy: &Strategy, node_limit: u64) -> Result<Moves, Error> {
        let outcome = self.budget.with_held(self.registry.bytes(), |budget| {
            budget.with_nodes(node_limit, |budget| self.instance.search(strategy, budget))
        })?;

        // The limit is charged for all the solver's PDBs, but the figures are of this search alone.
        let mut stats = outcome.stats();
        if let Strategy::Informed(_, ActiveHeuristic::Pdbs(pdbs)) = strategy {
            stats.peak_memory += pdbs.bytes;
        }
        self.stats += stats;

        let (lower_bound, end) = match outcome {
            Outcome::Found(solution) => (solution.lower_bound(), Ok(solution.into_path())),
            Outcome::Stopped(stop) => (stop.lower_bound(), Err(stop.reason().into())),
            // Parity has shown the board to be solvable, so only a beam could run dry.
            Outcome::Exhausted(_) => (0, Err(StopReason::Width.into())),
        };
        self.instance.lower_bound = self.instance.lower_bound.max(lower_bound);
        end
    }
}
