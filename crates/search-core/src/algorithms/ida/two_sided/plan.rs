//! Choosing the thresholds that divide a pass between its two sides, from a sample of each side.

use std::collections::BTreeMap;

use super::sides::{Keys, NO_THRESHOLD, SidesMemo};
use crate::algorithms::ida::iteration::Node;
use crate::algorithms::ida::sample::Stratifier;
use crate::base::{Cost, Error};

/// The cost of a backward node relative to a forward one: it writes to the filter, whose pages the
/// system must supply. The total time is flat around the best threshold, so a rough figure is enough.
const FILL_COST: f64 = 1.2;
/// With fewer bits a state, false positives would undo the gain. With more, there is little left to gain.
const MIN_BITS_PER_STATE: f64 = 4.0;
const MAX_BITS_PER_STATE: f64 = 8.0;
/// The smallest filter, which leaves room in case the estimate was low.
const MIN_FILTER_BYTES: usize = 4 << 10;

/// About how many nodes of one side's tree have each key.
pub(super) struct KeyHistogram {
    keys: Keys,
    nodes_by_key: BTreeMap<i64, f64>,
}

impl KeyHistogram {
    pub(super) fn new(keys: Keys) -> Self {
        Self { keys, nodes_by_key: BTreeMap::new() }
    }

    fn nodes(&self) -> f64 {
        self.nodes_by_key.values().sum()
    }
}

/// Strata are by b, which the parent module defines. The histogram also checks each move that it sees
/// for consistency, on which the proof rests.
impl<C: Cost, GoalMemo, StartMemo, FsmState>
    Stratifier<Node<C, SidesMemo<C, GoalMemo, StartMemo>, FsmState>, C> for KeyHistogram
{
    fn classify(
        &mut self,
        parent: Option<&Node<C, SidesMemo<C, GoalMemo, StartMemo>, FsmState>>,
        node: &Node<C, SidesMemo<C, GoalMemo, StartMemo>, FsmState>,
        _: C,
        weight: f64,
    ) -> Result<f64, Error> {
        let SidesMemo { ahead, behind, .. } = node.memo;
        if let Some(parent) = parent {
            let change = |before: C, after: C| before.key().abs_diff(after.key());
            let cost = change(parent.g, node.g);
            if change(parent.memo.ahead, ahead) > cost || change(parent.memo.behind, behind) > cost
            {
                return Err(Error::NotTwoSided { need: "consistent heuristics" });
            }
        }
        let key = self.keys.of(node.g.key(), ahead.key(), behind.key());
        *self.nodes_by_key.entry(key).or_default() += weight;
        Ok(2.0 * node.g.to_f64() + ahead.to_f64() - behind.to_f64())
    }
}

/// The plan of one pass.
#[derive(Clone, Copy, Debug)]
pub(super) struct PassPlan {
    /// The threshold of the backward search. With `None`, the pass is that of plain IDA*.
    pub(super) backward_threshold: Option<i64>,
    pub(super) filter_bytes: usize,
    pub(super) fill_nodes: f64,
    pub(super) probe_nodes: f64,
}

impl PassPlan {
    /// Returns the quickest plan whose filter fits in `max_bytes`.
    pub(super) fn quickest(
        forward: &KeyHistogram,
        backward: &KeyHistogram,
        max_bytes: usize,
    ) -> Self {
        let keys = forward.keys;
        let mut probe_nodes = forward.nodes();
        let mut best =
            Self { backward_threshold: None, filter_bytes: 0, fill_nodes: 0.0, probe_nodes };
        if keys.bound > Keys::MAX_BOUND {
            return best;
        }

        // As the backward threshold rises, the forward one falls, and the probe loses its highest keys.
        let mut forward_keys = forward.nodes_by_key.iter().rev().peekable();
        let mut fill_nodes = 0.0;
        for (&threshold, &nodes) in &backward.nodes_by_key {
            fill_nodes += nodes;
            let bytes_at = |bits: f64| (fill_nodes * bits / f64::from(u8::BITS)) as usize;
            if bytes_at(MIN_BITS_PER_STATE) > max_bytes {
                break;
            }
            while let Some((_, &nodes)) =
                forward_keys.next_if(|&(&key, _)| key > keys.opposite(threshold))
            {
                probe_nodes = (probe_nodes - nodes).max(0.0);
            }
            let filter_bytes = bytes_at(MAX_BITS_PER_STATE).max(MIN_FILTER_BYTES).min(max_bytes);
            let plan =
                Self { backward_threshold: Some(threshold), filter_bytes, fill_nodes, probe_nodes };
            if plan.time() < best.time() {
                best = plan;
            }
        }
        best
    }

    fn time(&self) -> f64 {
        FILL_COST * self.fill_nodes + self.probe_nodes
    }

    pub(super) fn forward_threshold(&self, keys: Keys) -> i64 {
        self.backward_threshold.map_or(NO_THRESHOLD, |threshold| keys.opposite(threshold))
    }
}
