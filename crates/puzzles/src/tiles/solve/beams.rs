//! Beam searches for a short solution. If one finds a shortest solution, the last pass is not needed,
//! and that pass costs more than all earlier ones together.

use search_core::internal::BudgetHooks;
use search_core::{
    Budget, Error, Heuristic, Outcome, Prefetch, Problem, Searcher, Stats, StopReason,
};

use super::passes::as_moves;
use super::plan::{Plan, both};
use super::state::State;
use crate::tiles::encoding::packed::{Packed25, Space25};
use crate::tiles::encoding::slide::Slide;
use crate::tiles::pdb::catalogue;
use crate::tiles::pdb::views::{self, Views};

/// All beams together may have this share of the nodes of the pass that is next.
const SHARE_OF_PASS: f64 = 0.15;
const FIRST_WIDTH: usize = 8_000;
const GROWTH: usize = 3;
/// A round cannot be saved halfway, and at this width each of its two beams takes about 20 seconds.
const MAX_WIDTH: usize = 650_000;
/// The views whose estimates are added: the pinwheels, and the two that were chosen for the board.
const VIEWS: usize = 4;
/// The extra weight of the largest view. On Korf and Felner's boards that is worth a third
/// more width. Further views, and estimates back to the start, gain less than they cost.
const WEIGHT_OF_LARGEST: u32 = 3;

fn width(round: u32) -> usize {
    FIRST_WIDTH.saturating_mul(GROWTH.saturating_pow(round))
}

/// Returns whether a pass of `pass_nodes` is worth another round of beams, of at most `max_nodes`.
pub(super) fn is_due(state: &State, pass_nodes: f64, max_nodes: u64) -> bool {
    let width = width(state.note.beam_rounds);
    if width > MAX_WIDTH {
        return false;
    }
    let round_nodes = 2 * width as u64 * u64::from(state.bound());
    let all_nodes = state.note.beam_nodes.saturating_add(round_nodes);
    round_nodes <= max_nodes && all_nodes as f64 <= SHARE_OF_PASS * pass_nodes
}

/// Runs one beam from each end, and returns whether that improved the known solution.
pub(super) fn run_round(
    state: &mut State,
    plan: &Plan,
    budget: &mut Budget,
) -> Result<bool, Error> {
    let width = width(state.note.beam_rounds);
    // The lengths of two solutions differ by an even number.
    let max_length = state.note.known.as_ref().map_or(u32::MAX, |known| known.len() as u32 - 2);
    let limits =
        budget.for_preparation().nodes(budget.nodes_left() / 2).memory(budget.memory_left() / 2);
    let run = |is_reversed: bool| {
        let task = state.task.reversed_if(is_reversed);
        let (origin, target): (Packed25, Packed25) = task.ends();
        let [first, second] = catalogue::pinwheels(target.blank());
        let [third, fourth] = plan.side(is_reversed).partitions;
        let views = Views::new(&plan.tables, &target, [first, second, third, fourth]);
        let problem = Problem::new(Space25::new(task.goal.size), origin).goal_states([target]);
        let mut beam = problem.with_heuristic(SumOfViews { views, max_length }).lean_beam(width);
        let outcome = as_moves::<Space25>(beam.run_within(&limits));
        outcome.map(|outcome| outcome.map(|moves| task.solution(moves), |cost| cost))
    };
    let (forwards, backwards) = both(|| run(false), || run(true));
    let outcomes = [forwards?, backwards?];

    let mut stats = Stats::default();
    for outcome in &outcomes {
        stats += outcome.stats();
    }
    budget.charge(stats.expanded);
    state.note.other_work += stats;
    for outcome in &outcomes {
        // An interrupted round is run again in full, so that the answer does not depend on stops. A
        // beam that runs out of states or memory has merely failed to help.
        if let Outcome::Stopped(stop) = outcome
            && matches!(stop.reason(), StopReason::Time | StopReason::Cancelled | StopReason::Nodes)
        {
            return Err(stop.reason().into());
        }
    }
    state.note.beam_rounds += 1;
    state.note.beam_nodes = state.note.beam_nodes.saturating_add(stats.expanded);
    let shortest = outcomes.iter().filter_map(Outcome::path).min_by_key(|moves| moves.len());
    if shortest.is_some() {
        state.note.known = shortest.cloned();
    }
    Ok(shortest.is_some())
}

/// Ranks boards by the sum of several views. The sum is not a lower bound, but it distinguishes far
/// more boards than the maximum does. The maximum prunes boards that cannot beat the known solution.
struct SumOfViews<'a> {
    views: Views<'a, VIEWS>,
    max_length: u32,
}

#[derive(Clone, Copy)]
struct Memo {
    views: views::Memo<VIEWS>,
    g: u32,
}

impl SumOfViews<'_> {
    #[inline(always)]
    fn rank(&self, (largest, views): (u32, views::Memo<VIEWS>), g: u32) -> (u32, Memo) {
        let sum = views.estimates.iter().sum::<u32>() + WEIGHT_OF_LARGEST * largest;
        let rank = if g + largest > self.max_length { u32::MAX } else { sum };
        (rank, Memo { views, g })
    }
}

impl Heuristic<Packed25, Slide> for SumOfViews<'_> {
    type Cost = u32;
    type Memo = Memo;

    fn evaluate(&self, board: &Packed25) -> (u32, Memo) {
        self.rank(self.views.evaluate(board), 0)
    }

    #[inline(always)]
    fn update(&self, memo: &Memo, slide: &Slide, child: &Packed25, slack: u32) -> (u32, Memo) {
        self.rank(self.views.update(&memo.views, slide, child, slack), memo.g + 1)
    }
}

impl Prefetch<Packed25, Slide> for SumOfViews<'_> {
    type Probe = views::Probe<VIEWS>;

    #[inline(always)]
    fn probe(&self, memo: &Memo, slide: &Slide, child: &Packed25) -> Self::Probe {
        self.views.probe(&memo.views, slide, child)
    }

    #[inline(always)]
    fn follow(&self, probe: &mut Self::Probe) {
        self.views.follow(probe);
    }

    #[inline(always)]
    fn resolve(&self, memo: &Memo, probe: &Self::Probe, slack: u32) -> (u32, Memo) {
        self.rank(self.views.resolve(&memo.views, probe, slack), memo.g + 1)
    }
}
