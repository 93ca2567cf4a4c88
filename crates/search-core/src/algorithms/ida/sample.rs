//! Estimating the size of a pass without making it.
//!
//! Chen, "Heuristic Sampling: A Method for Predicting the Performance of Tree Searching Programs", SIAM
//! Journal on Computing, 1992. The tree is followed level by level. Nodes with equal f tend to have
//! subtrees of about equal size, so they form a *stratum*, and a few of each stand for all: each has a
//! *weight*, the number of nodes that it stands for. The sum of all weights is an unbiased estimate.

use super::iteration::{Child, Iteration, MAX_DEPTH, NodeOf};
use super::kernel::Subtree;
use super::path_arena::{EntryId, PathArena};
use super::rule::Rule;
use crate::base::{Cost, Error, StopReason, mix};
use crate::problem::{Goal, Heuristic, Problem};
use crate::space::{Space, expand};

/// The nodes that stand for one stratum. The error falls with its square root.
const NODES_PER_STRATUM: usize = 128;
/// Where costs vary widely, neighbouring strata are merged until there are no more than this.
const MAX_STRATA: usize = 32;
/// Very large states get a smaller sample, so that a stratum holds at most about this much.
const MAX_STRATUM_BYTES: usize = 32 << 10;

/// What a sample says of a pass of IDA*; see [`AnyIdaStar::estimate_pass`](super::AnyIdaStar::estimate_pass).
pub struct PassEstimate<State> {
    /// The nodes below each root, itself included.
    pub(super) nodes_by_root: Vec<f64>,
    paths: PathArena<State>,
    /// The nodes that were expanded, each with its weight.
    expanded: Vec<(EntryId, f64)>,
}

impl<State: Clone> PassEstimate<State> {
    /// Returns about how many nodes the pass expands if it finds no solution.
    pub fn nodes(&self) -> f64 {
        // Rust's empty sum of floats is -0.
        0.0 + self.nodes_by_root.iter().sum::<f64>()
    }

    /// Returns the paths to about `count` of those nodes, each as likely as any other. They show where a
    /// search spends its time, and so which other heuristic would help most.
    pub fn typical_paths(&self, count: usize) -> Vec<Vec<State>> {
        let total: f64 = self.expanded.iter().map(|&(_, weight)| weight).sum();
        let mut sampler = SystematicSampler::new(total / count as f64, 0.5);
        let mut paths = Vec::new();
        for &(entry, weight) in &self.expanded {
            for _ in 0..sampler.picks_within(weight) {
                paths.push(self.paths.path_to(entry));
            }
        }
        paths
    }
}

/// Systematic sampling: weights are laid end to end, and are sampled at evenly spaced points.
struct SystematicSampler {
    spacing: f64,
    to_next_pick: f64,
}

impl SystematicSampler {
    /// `offset` is from 0 to 1.
    fn new(spacing: f64, offset: f64) -> Self {
        Self { spacing, to_next_pick: spacing * offset }
    }

    /// Appends the next weight, and returns how many sample points fall within it.
    fn picks_within(&mut self, weight: f64) -> usize {
        let picks = ((weight - self.to_next_pick) / self.spacing).ceil().max(0.0);
        self.to_next_pick += picks * self.spacing - weight;
        picks as usize
    }
}

/// Assigns each sampled node to a stratum, and may collect statistics on the nodes.
pub(super) trait Stratifier<Node, C> {
    /// Returns the stratum of a node that stands for `weight` nodes of the tree.
    fn classify(
        &mut self,
        parent: Option<&Node>,
        node: &Node,
        f: C,
        weight: f64,
    ) -> Result<f64, Error>;
}

/// One stratum for each value of f.
pub(super) struct ByF;

impl<Node, C: Cost> Stratifier<Node, C> for ByF {
    fn classify(&mut self, _: Option<&Node>, _: &Node, f: C, _: f64) -> Result<f64, Error> {
        Ok(f.to_f64())
    }
}

struct Candidate<State, Node> {
    state: State,
    node: Node,
    /// `None` for a start.
    parent: Option<EntryId>,
    root: usize,
    weight: f64,
    stratum: f64,
}

/// Samples the subtrees of `roots` within the iteration's bound.
pub(super) fn sample<S, G, H, R>(
    iteration: &mut Iteration<'_, S, G, H, R, ()>,
    roots: Vec<Subtree<S, H, R>>,
    seed: u64,
    stratifier: &mut impl Stratifier<NodeOf<S, H, R>, S::Cost>,
) -> Result<PassEstimate<S::State>, Error>
where
    S: Space,
    G: Goal<S::State>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
    R: Rule<S>,
{
    let Problem { space, goal, .. } = iteration.problem;
    let owned_bytes = roots.first().map_or(0, |root| space.heap_bytes(&root.state));
    let node_bytes = size_of::<(S::State, EntryId, EntryId, f64)>() + owned_bytes;
    let per_stratum = (MAX_STRATUM_BYTES / node_bytes).clamp(2, NODES_PER_STRATUM);
    let mut estimate = PassEstimate {
        nodes_by_root: vec![0.0; roots.len()],
        paths: PathArena::new(std::iter::empty()),
        expanded: Vec::new(),
    };

    // Each root joins the level of its own depth, among nodes like itself.
    let mut roots: Vec<_> = roots.into_iter().enumerate().collect();
    roots.sort_by_key(|(_, root)| std::cmp::Reverse(root.ancestors.len()));
    let mut level = Vec::new();
    let mut random = seed;
    for depth in 0.. {
        while let Some((root, subtree)) = roots.pop_if(|(_, root)| root.ancestors.len() == depth) {
            let Subtree { ancestors, state, node, h } = subtree;
            let stratum = stratifier.classify(None, &node, node.g.plus(h)?, 1.0)?;
            let parent = estimate.paths.push_path(ancestors);
            level.push(Candidate { state, node, parent, root, weight: 1.0, stratum });
        }
        if level.is_empty() && roots.is_empty() {
            break;
        }
        if depth >= MAX_DEPTH {
            return Err(StopReason::Depth.into());
        }

        level.retain(|candidate| {
            let is_on_path = |parent| {
                estimate.paths.states_back_from(parent).any(|state| *state == candidate.state)
            };
            let closes_cycle = R::SKIPS_CYCLES && candidate.parent.is_some_and(is_on_path);
            !closes_cycle && !goal.is_goal(&candidate.state)
        });
        for candidate in &level {
            estimate.nodes_by_root[candidate.root] += candidate.weight;
        }
        thin_out(&mut level, per_stratum, &mut random);

        for Candidate { state, node, parent, root, weight, .. } in std::mem::take(&mut level) {
            let bytes = (estimate.paths.len() + level.len()).saturating_mul(2 * node_bytes);
            iteration.budget.spend(iteration.bound, |_| bytes)?;
            let entry = estimate.paths.push_below(state, parent);
            estimate.expanded.push((entry, weight));
            let paths = &estimate.paths;
            let grandparent = parent.filter(|_| R::SKIPS_PARENT).map(|parent| paths.state(parent));
            expand(space, paths.state(entry), grandparent, |action, state, cost| {
                if let Some(Child { node: child, h }) =
                    iteration.child(&node, grandparent, &action, &state, cost)?
                {
                    let stratum =
                        stratifier.classify(Some(&node), &child, child.g.plus(h)?, weight)?;
                    level.push(Candidate {
                        state,
                        node: child,
                        parent: Some(entry),
                        root,
                        weight,
                        stratum,
                    });
                }
                Ok(())
            })?;
        }
    }
    Ok(estimate)
}

/// Keeps about `per_stratum` nodes of each stratum, and gives them the weight of the others.
fn thin_out<State, Node>(
    level: &mut Vec<Candidate<State, Node>>,
    per_stratum: usize,
    random: &mut u64,
) {
    level.sort_by(|a, b| a.stratum.total_cmp(&b.stratum));
    let lengths: Vec<_> = level.chunk_by(|a, b| a.stratum == b.stratum).map(<[_]>::len).collect();
    let mut rest = &mut level[..];
    for merged in lengths.chunks(lengths.len().div_ceil(MAX_STRATA).max(1)) {
        let (stratum, later) = rest.split_at_mut(merged.iter().sum());
        rest = later;
        if stratum.len() <= per_stratum {
            continue;
        }
        *random = mix(*random);
        let total: f64 = stratum.iter().map(|candidate| candidate.weight).sum();
        let mut sampler =
            SystematicSampler::new(total / per_stratum as f64, *random as f64 / u64::MAX as f64);
        for candidate in stratum {
            candidate.weight = sampler.picks_within(candidate.weight) as f64 * sampler.spacing;
        }
    }
    level.retain(|candidate| candidate.weight > 0.0);
}
