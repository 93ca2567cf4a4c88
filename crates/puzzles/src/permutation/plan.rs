//! Sets of tables that a solver may upgrade to, each about eight times as large as the last.

use std::sync::Arc;

use search_core::pdb::{Encoding, PdbBuilder};
use search_core::{Limits, Ranked};

use super::pattern::Pattern;
use super::rules::Rules;
use super::selection::Selector;

/// The first tables take well under a millisecond each.
const FIRST_MAX_ENTRIES: usize = 1 << 12;
const GROWTH: usize = 8;
/// A table uses four bits an entry if its greatest distance is expected to be at most this. Distances
/// above 15 are stored as 15, which affects few entries.
const MAX_DEPTH_FOR_NIBBLES: f64 = 17.0;

/// Tables that have not been built.
#[derive(Clone, Debug)]
pub(super) struct Plan<const N: usize> {
    pub(super) patterns: Vec<Pattern<N>>,
    pub(super) encoding: Encoding,
}

impl<const N: usize> Plan<N> {
    pub(super) fn entries(&self) -> usize {
        self.patterns.iter().map(Pattern::size).fold(0, usize::saturating_add)
    }

    pub(super) fn builder(&self, pattern: &Pattern<N>) -> PdbBuilder<Pattern<N>> {
        pattern.table().encoding(self.encoding)
    }

    /// Returns the most memory that building the tables one after the other needs.
    pub(super) fn bytes_to_build(&self) -> usize {
        let mut finished = 0usize;
        let mut peak = 0;
        for pattern in &self.patterns {
            let builder = self.builder(pattern);
            peak = peak.max(finished.saturating_add(builder.bytes_to_build()));
            finished = finished.saturating_add(builder.bytes());
        }
        peak
    }

    /// Returns as many of the tables as can be built within `max_bytes`, leaving out the largest. It falls
    /// back on 4 bits only if none fits, since distances capped at 15 are weak in a deep puzzle.
    fn part_within(&self, max_bytes: usize) -> Option<Self> {
        for encoding in [self.encoding, Encoding::Nibble] {
            let mut part = Self { patterns: self.patterns.clone(), encoding };
            while let Some(largest) =
                (0..part.patterns.len()).max_by_key(|&index| part.patterns[index].size())
            {
                if part.bytes_to_build() <= max_bytes {
                    return Some(part);
                }
                part.patterns.remove(largest);
            }
        }
        None
    }
}

#[derive(Clone, Debug)]
pub(super) struct Planner {
    rules: Arc<Rules>,
    selector: Selector,
    /// The greatest distance in a small table, over the logarithm of the states that it reaches. Layers
    /// grow by a steady factor, so that is about the same in a large table.
    depth_per_log: f64,
}

impl Planner {
    pub(super) fn new<const N: usize>(rules: &Arc<Rules>) -> Self {
        let selector = Selector::new(rules);
        let mut planner = Self { rules: Arc::clone(rules), selector, depth_per_log: f64::INFINITY };
        if let Some(small) = planner.select::<N>(FIRST_MAX_ENTRIES).patterns.first()
            && let Ok(table) = small.table().build(&Limits::new())
        {
            let depth = table.layer_sizes().len() - 1;
            let states: u64 = table.layer_sizes().iter().sum();
            planner.depth_per_log = depth as f64 / (states as f64).ln();
        }
        planner
    }

    /// Returns a plan for these patterns, with as few bits an entry as their distances allow.
    pub(super) fn with_patterns<const N: usize>(&self, patterns: Vec<Pattern<N>>) -> Plan<N> {
        let largest = patterns.iter().map(Pattern::size).max().unwrap_or(1);
        let depth = self.depth_per_log * (largest as f64).ln();
        let encoding =
            if depth <= MAX_DEPTH_FOR_NIBBLES { Encoding::Nibble } else { Encoding::Byte };
        Plan { patterns, encoding }
    }

    fn select<const N: usize>(&self, max_entries: usize) -> Plan<N> {
        let selected = self.selector.select(&self.rules, max_entries);
        self.with_patterns(
            selected.into_iter().filter_map(|kept| Pattern::new(&self.rules, kept)).collect(),
        )
    }

    /// Returns the plans for a solver to upgrade through, smallest first.
    ///
    /// Each is a *step*, with [`GROWTH`] times the entries of the one before, except that the last is the
    /// largest that fits. A plan fits if it can be built within `max_bytes` beside the step before it.
    pub(super) fn rising_plans<const N: usize>(&self, max_bytes: usize) -> Vec<Plan<N>> {
        let mut steps: Vec<Plan<N>> = Vec::new();
        // The largest plan so far, if it is not yet in `steps`. It becomes the last step.
        let mut top = None;
        // This many doublings cannot overflow the shift.
        for doublings in 0..FIRST_MAX_ENTRIES.leading_zeros() {
            let plan = self.select(FIRST_MAX_ENTRIES << doublings);
            let step_entries = steps.last().map_or(0, Plan::entries);
            let most_entries = top.as_ref().map_or(step_entries, Plan::entries);
            let room = max_bytes.saturating_sub(steps.last().map_or(0, Plan::bytes_to_build));
            if plan.bytes_to_build() > room {
                // Classes of many alike pieces make the sizes jump, from little or nothing to too much.
                // A part of the plan may then still be a step.
                if let Some(part) = plan.part_within(room)
                    && part.entries() / GROWTH >= most_entries
                {
                    top = Some(part);
                }
                break;
            }
            if plan.entries() <= most_entries {
                // No further class fits a pattern of this size.
                continue;
            }
            if plan.entries() / GROWTH >= step_entries {
                steps.push(plan);
                top = None;
            } else {
                top = Some(plan);
            }
        }
        steps.extend(top);
        steps
    }
}
