//! Checking a heuristic: move by move as the space is explored, and then against the distances that
//! Dijkstra's algorithm finds over the explored part.

use std::hash::Hash;

use super::explored::{Edge, explore};
use super::report::{Counterexample, Report, ReportOn};
use crate::algorithms::DistanceTable;
use crate::base::{Cost, Error, why_not_addable};
use crate::problem::{Goal, Heuristic, Problem};
use crate::run::Limits;
use crate::space::{Space, from_fn};

/// A generous figure for what the check keeps for a move besides a memo: the move itself, the record
/// of the state that it may be the first to reach, and that state's part of the distance table.
const BYTES_PER_MOVE: usize = 96;

/// Returns whether `a` is above `b` by more than rounding could explain.
fn exceeds<C: Cost>(a: C, b: C) -> bool {
    let is_float = C::PRIMITIVE && !C::WHOLE;
    if !is_float {
        return a > b;
    }
    // An estimate near zero may be a difference of larger numbers, and carry their rounding.
    a.to_f64() > b.to_f64() + C::TOLERANCE * b.to_f64().abs().max(1.0)
}

impl<S, G, H> Problem<S, G, H>
where
    S: Space<State: Eq + Hash>,
    G: Goal<S::State>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
{
    /// [Checks](crate::check) that the heuristic is admissible and consistent, and that its updates
    /// equal its estimates from scratch. Floats are allowed their rounding.
    ///
    /// # Errors
    ///
    /// An invalid or overflowing cost or estimate, or a failure of the space.
    pub fn check_heuristic(&self, limits: &Limits) -> Result<ReportOn<S>, Error> {
        let mut check = HeuristicCheck::<S, H> {
            heuristic: &self.heuristic,
            records: Vec::new(),
            report: Report::new(),
        };
        let bytes_per_move = BYTES_PER_MOVE + size_of::<H::Memo>();
        let explored =
            explore(&self.space, &self.starts, limits, bytes_per_move, |states, node, edges| {
                check.check_moves(states, node, edges)
            })?;
        check.check_distances(&explored.states, &self.goal)?;
        Ok(check.report.covering(&explored))
    }
}

struct HeuristicCheck<'a, S: Space, H: Heuristic<S::State, S::Action>> {
    heuristic: &'a H,
    /// Parallel to the explored states.
    records: Vec<Record<S::Cost, H::Memo>>,
    report: ReportOn<S>,
}

/// What is known of one state.
struct Record<C, Memo> {
    /// The estimate from scratch.
    h: C,
    /// The memo from its first parent. Updating from that memo, as a search does, reveals a fault that
    /// takes several moves to build up.
    inherited_memo: Option<Memo>,
    /// The moves to it, each as the position of the state that it leaves and its cost.
    incoming: Vec<(usize, C)>,
}

impl<S: Space, H: Heuristic<S::State, S::Action, Cost = S::Cost>> HeuristicCheck<'_, S, H> {
    /// Gives a record to each state that has none yet.
    fn evaluate_new_states(&mut self, states: &[S::State]) -> Result<(), Error> {
        for state in &states[self.records.len()..] {
            let (h, _) = self.heuristic.evaluate(state);
            let is_valid = h >= S::Cost::ZERO;
            if !is_valid {
                return Err(why_not_addable(h));
            }
            self.records.push(Record { h, inherited_memo: None, incoming: Vec::new() });
        }
        Ok(())
    }

    /// Checks consistency and the updates over each move from `node`.
    fn check_moves(
        &mut self,
        states: &[S::State],
        node: usize,
        edges: &[Edge<S>],
    ) -> Result<(), Error> {
        self.evaluate_new_states(states)?;
        let state = &states[node];
        let before = self.records[node].h;
        let memo = match self.records[node].inherited_memo {
            Some(memo) => memo,
            None => self.heuristic.evaluate(state).1,
        };
        for &Edge { ref action, child, cost } in edges {
            let record = &mut self.records[child];
            record.incoming.push((node, cost));
            let after = record.h;
            if after != S::Cost::INFINITE && exceeds(before, after.plus(cost)?) {
                let state = state.clone();
                self.report.add(Counterexample::Inconsistent {
                    state,
                    action: action.clone(),
                    cost,
                    before,
                    after,
                });
            }

            // An update must give the full estimate when the slack equals it, just as with an infinite
            // slack.
            let tight_slack = if S::Cost::WHOLE { after } else { S::Cost::INFINITE };
            let update = |slack| self.heuristic.update(&memo, action, &states[child], slack);
            let (tight_h, child_memo) = update(tight_slack);
            let (loose_h, _) = update(S::Cost::INFINITE);
            let is_wrong = |h: &S::Cost| exceeds(*h, after) || exceeds(after, *h);
            if let Some(updated) = [tight_h, loose_h].into_iter().find(is_wrong) {
                let state = state.clone();
                self.report.add(Counterexample::Drift {
                    state,
                    action: action.clone(),
                    updated,
                    recomputed: after,
                });
            } else if record.inherited_memo.is_none() {
                record.inherited_memo = Some(child_memo);
            }
        }
        Ok(())
    }

    /// Checks admissibility. A distance within the explored part is never below the true one, so an
    /// estimate above it is certainly too high.
    fn check_distances(
        &mut self,
        states: &[S::State],
        goal: &impl Goal<S::State>,
    ) -> Result<(), Error> {
        self.evaluate_new_states(states)?;
        let records = &self.records;
        let incoming =
            |&node: &usize| records[node].incoming.iter().map(|&(from, cost)| ((), from, cost));
        // The table reads only predecessors, so the same closure can stand in for the successors.
        let explored_graph = from_fn(incoming).with_predecessors(incoming).with_ranks(
            records.len(),
            |&node| node,
            |node| node,
        );
        let goals = (0..states.len()).filter(|&node| goal.is_goal(&states[node]));
        let table = DistanceTable::build(explored_graph, goals, &Limits::new())?;

        let mut sum_of_estimates = 0.0;
        let mut sum_of_distances = 0.0;
        for (node, &distance) in table.as_slice().iter().enumerate() {
            let estimate = records[node].h;
            if exceeds(estimate, distance) {
                let state = states[node].clone();
                self.report.add(Counterexample::Overestimate { state, estimate, distance });
            }
            if estimate != S::Cost::INFINITE && distance != S::Cost::INFINITE {
                sum_of_estimates += estimate.to_f64();
                sum_of_distances += distance.to_f64();
            }
        }
        self.report.reached_no_goal =
            table.as_slice().iter().all(|&distance| distance == S::Cost::INFINITE);
        if sum_of_distances > 0.0 {
            self.report.accuracy = Some(sum_of_estimates / sum_of_distances);
        }
        Ok(())
    }
}
