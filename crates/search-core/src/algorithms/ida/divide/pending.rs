//! Searching, sampling and dividing what a checkpoint has left of its pass.

use super::address::{Address, follow};
use super::checkpoint::Checkpoint;
use super::unit::Findings;
use crate::algorithms::ida::iteration::{Iteration, MAX_DEPTH, NodeOf};
use crate::algorithms::ida::kernel::Kernel;
use crate::algorithms::ida::rule::Rule;
use crate::algorithms::ida::sample::{ByF, PassEstimate, Stratifier, sample};
use crate::algorithms::ida::searcher::IdaStar;
use crate::base::{Error, StopReason, min_cost};
use crate::problem::{Goal, Heuristic, Problem};
use crate::run::{Budget, Stats};
use crate::space::Space;

/// The most subtrees that are replayed at once. Each holds a copy of its path.
const MAX_REPLAYED: usize = 1 << 14;
/// A subtree is divided until it is at most this share of a unit, so that units come out about even.
const MAX_SHARE_OF_UNIT: f64 = 0.5;
/// Between two samples, a subtree is divided until it has about this many parts at most.
const MAX_PARTS: f64 = 256.0;
/// A tree that hardly branches may never fall into small enough parts.
const MAX_SAMPLES: usize = 8;

/// The address of a subtree, and about how many nodes it has.
pub(super) struct Part {
    pub(super) address: Address,
    pub(super) nodes: f64,
}

impl<S, G, H, R, K> IdaStar<S, G, H, R, K>
where
    S: Space,
    G: Goal<S::State>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
    R: Rule<S>,
    K: Kernel<S, G, H, R>,
{
    /// Searches some subtrees in order. Returns the limit that stopped it, if any, with the findings.
    pub(super) fn search_subtrees(
        &self,
        bound: S::Cost,
        roots: &[Address],
        expected_nodes: u64,
        budget: &mut Budget,
    ) -> Result<(Findings<S::Cost>, Option<StopReason>), Error> {
        // The parallel kernel decides how finely to split a pass from the nodes expanded so far. There
        // are none yet, so the count starts at the expected number, capped so that it cannot overflow,
        // which is subtracted below.
        let assumed = Stats { expanded: expected_nodes.min(u32::MAX.into()), ..Stats::default() };
        let observer = &mut ();
        let mut iteration =
            Iteration::new(&self.problem, &self.rule, bound, assumed, budget, observer);
        let mut subtrees = iteration.replay_all(roots)?.into_iter();
        let end = self.kernel.search_each(&mut iteration, subtrees.by_ref().flatten());

        let mut findings = Findings {
            next_bound: iteration.next_bound,
            unsearched: Vec::new(),
            solution: None,
            stats: Stats {
                expanded: iteration.stats.expanded - assumed.expanded,
                ..iteration.stats
            },
        };
        let mut stop = None;
        match end {
            Ok(None) => {}
            Ok(Some(states)) => findings.solution = Some(iteration.address_of(&states, None)?),
            Err(error) => {
                stop = Some(error.into_stop()?);
                while let Some((states, g, fsm_state)) = iteration.unsearched.pop() {
                    findings.unsearched.push(iteration.address_of(&states, Some((g, fsm_state)))?);
                }
                findings.unsearched.extend_from_slice(&roots[roots.len() - subtrees.len()..]);
            }
        }
        Ok((findings, stop))
    }

    /// Searches until nothing of the checkpoint's pass is pending. It leaves the bound as it is.
    pub(in crate::algorithms::ida) fn search_pending(
        &self,
        checkpoint: &mut Checkpoint<S::Cost>,
        expected_nodes: u64,
        budget: &mut Budget,
    ) -> Result<(), Error> {
        while !checkpoint.pending.is_empty() {
            let roots: Vec<_> = checkpoint.pending.iter().take(MAX_REPLAYED).cloned().collect();
            let (findings, stop) =
                self.search_subtrees(checkpoint.bound, &roots, expected_nodes, budget)?;
            checkpoint.merge(&roots, findings);
            if let Some(reason) = stop {
                return Err(reason.into());
            }
        }
        Ok(())
    }

    /// Returns the states of a checkpoint's solution, if it has one.
    pub(in crate::algorithms::ida) fn solution_of(
        &self,
        checkpoint: &Checkpoint<S::Cost>,
    ) -> Result<Option<Vec<S::State>>, Error> {
        checkpoint
            .solution
            .as_ref()
            .map(|address| self.replay_solution(address, checkpoint.bound))
            .transpose()
    }

    /// Returns the states along an address, after checking that they reach a goal within the bound.
    pub(super) fn replay_solution(
        &self,
        address: &Address,
        bound: S::Cost,
    ) -> Result<Vec<S::State>, Error> {
        let Problem { space, starts, goal, .. } = &self.problem;
        let (states, cost) = follow(space, starts, address)?;
        let is_solution = cost <= bound && states.last().is_some_and(|last| goal.is_goal(last));
        if is_solution { Ok(states) } else { Err(Error::ForeignWork) }
    }

    /// Samples what a checkpoint has left of its pass.
    pub(in crate::algorithms::ida) fn sample_pending(
        &self,
        checkpoint: &Checkpoint<S::Cost>,
        stratifier: &mut impl Stratifier<NodeOf<S, H, R>, S::Cost>,
        budget: &mut Budget,
    ) -> Result<PassEstimate<S::State>, Error> {
        self.sample_subtrees(checkpoint.bound, &checkpoint.pending, 0, stratifier, budget)
    }

    /// Samples the subtrees at some addresses. The estimate has a figure for each, in their order.
    pub(super) fn sample_subtrees<'a>(
        &self,
        bound: S::Cost,
        addresses: impl IntoIterator<Item = &'a Address>,
        seed: u64,
        stratifier: &mut impl Stratifier<NodeOf<S, H, R>, S::Cost>,
        budget: &mut Budget,
    ) -> Result<PassEstimate<S::State>, Error> {
        let observer = &mut ();
        let mut iteration =
            Iteration::new(&self.problem, &self.rule, bound, Stats::default(), budget, observer);
        let subtrees = iteration.replay_all(addresses)?;
        let is_there: Vec<_> = subtrees.iter().map(Option::is_some).collect();
        let mut estimate =
            sample(&mut iteration, subtrees.into_iter().flatten().collect(), seed, stratifier)?;

        let mut sampled = std::mem::take(&mut estimate.nodes_by_root).into_iter();
        for is_there in is_there {
            let nodes = if is_there { sampled.next() } else { None };
            estimate.nodes_by_root.push(nodes.unwrap_or(0.0));
        }
        Ok(estimate)
    }

    /// Divides the first pending subtrees, up to about `max_nodes` in all, until each is small beside
    /// `unit_nodes`. Returns those in order.
    pub(super) fn divide_front(
        &self,
        checkpoint: &mut Checkpoint<S::Cost>,
        unit_nodes: f64,
        max_nodes: f64,
        budget: &mut Budget,
    ) -> Result<Vec<Part>, Error> {
        let max_part = (MAX_SHARE_OF_UNIT * unit_nodes).max(1.0);
        let mut addresses: Vec<_> = checkpoint.pending.iter().cloned().collect();
        let mut samples = 0;
        loop {
            let estimate =
                self.sample_subtrees(checkpoint.bound, &addresses, 0, &mut ByF, budget)?;
            samples += 1;
            let mut front = Vec::new();
            let mut total = 0.0;
            for (address, nodes) in addresses.into_iter().zip(estimate.nodes_by_root) {
                if total < max_nodes {
                    total += nodes;
                    front.push(Part { address, nodes });
                }
            }
            if samples == MAX_SAMPLES || front.iter().all(|part| part.nodes <= max_part) {
                return Ok(front);
            }

            addresses = Vec::new();
            for Part { address, nodes } in front {
                // Parts differ in size, so make twice as many as equal parts would need.
                let parts =
                    if nodes > max_part { (2.0 * nodes / max_part).min(MAX_PARTS) } else { 1.0 };
                addresses.extend(self.divide(checkpoint, address, parts as usize, budget)?);
            }
        }
    }

    /// Replaces a pending subtree by its children, level by level, until there are so many `parts`.
    fn divide(
        &self,
        checkpoint: &mut Checkpoint<S::Cost>,
        address: Address,
        parts: usize,
        budget: &mut Budget,
    ) -> Result<Vec<Address>, Error> {
        if parts <= 1 {
            return Ok(vec![address]);
        }
        let observer = &mut ();
        let mut iteration = Iteration::new(
            &self.problem,
            &self.rule,
            checkpoint.bound,
            Stats::default(),
            budget,
            observer,
        );
        let mut level = vec![address.clone()];
        loop {
            let subtrees = iteration.replay_all(&level)?;
            let mut within = Vec::new();
            for (address, subtree) in level.into_iter().zip(subtrees) {
                if let Some(subtree) = subtree {
                    within.push((address, subtree));
                }
            }
            // A goal is never split, so that it is found in the order of the search.
            let is_last = within.iter().any(|(address, subtree)| {
                address.len() >= MAX_DEPTH || self.problem.goal.is_goal(&subtree.state)
            });
            if is_last || within.is_empty() || within.len() >= parts {
                level = within.into_iter().map(|(address, _)| address).collect();
                break;
            }
            level = Vec::new();
            for (address, subtree) in &within {
                level.extend(iteration.child_addresses(address, subtree)?);
            }
        }
        checkpoint.pending.remove(&address);
        checkpoint.pending.extend(level.iter().cloned());
        checkpoint.next_bound = min_cost(checkpoint.next_bound, iteration.next_bound);
        Ok(level)
    }
}
