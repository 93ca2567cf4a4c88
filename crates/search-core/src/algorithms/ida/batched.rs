//! The kernel for heuristics that miss the cache.
//!
//! Recursion waits for one table read at a time, but a processor can have a dozen or more under way.
//! So this kernel takes a batch of nodes off a depth-first stack, starts the reads of all their
//! children, and only then looks at the values.
//!
//! Children go back in the order of the successors, so the stack stays sorted: the node that
//! recursion would reach first is on top. At a goal, the nodes that come after it in that order are
//! dropped. Those that come before it are still searched, and a goal among them replaces it. That
//! leaves the very solution that recursion finds.

use super::iteration::{Allowed, Iteration, Node};
use super::kernel::{Kernel, PassResult, Subtree};
use super::path_arena::{EntryId, PathArena};
use super::rule::Rule;
use super::unsearched::Group;
use crate::base::StopReason;
use crate::problem::{Goal, Prefetch, Probed, Problem};
use crate::run::Observer;
use crate::space::{Space, expand, state_bytes};

/// Enough nodes that their memory reads overlap, and few enough that their children stay in the cache.
const BATCH_SIZE: usize = 16;
/// Copying a larger state to the stack and taking it back costs more than a mispredicted branch.
const MAX_BYTES_PUSHED_IN_VAIN: usize = 32;

/// The kernel of [`IdaStar::batched`](super::IdaStar::batched).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Batched;

/// A node on the stack, which is within the bound.
#[derive(Clone, Copy)]
struct Stacked<C, Memo, FsmState> {
    node: Node<C, Memo, FsmState>,
    /// Where its state is.
    entry: EntryId,
    depth: u32,
}

/// How a child whose table entries are being prefetched was reached.
struct Arrival<C, FsmState> {
    g: C,
    fsm_state: FsmState,
    parent_in_batch: u32,
}

/// Pushes into room that has been reserved. A plain `push` might call the allocator, and so makes the
/// compiler save a large item on the call stack before it copies it to its place.
#[inline(always)]
fn push_within_capacity<T>(items: &mut Vec<T>, item: T) {
    assert!(items.len() < items.capacity());
    items.push(item);
}

impl<S, G, H, R> Kernel<S, G, H, R> for Batched
where
    S: Space,
    G: Goal<S::State>,
    H: Prefetch<S::State, S::Action, Cost = S::Cost>,
    R: Rule<S>,
{
    fn search<O: Observer<S::State, S::Cost>>(
        &self,
        iteration: &mut Iteration<'_, S, G, H, R, O>,
        subtree: &Subtree<S, H, R>,
    ) -> PassResult<S> {
        let Problem { space, goal, heuristic, .. } = iteration.problem;
        let rule = iteration.rule;
        let mut paths = PathArena::new(subtree.ancestors.iter().chain([&subtree.state]).cloned());
        let depth = subtree.ancestors.len() as u32;
        // The arena starts as a single path, so the root's entry equals its depth.
        let mut stack = vec![Stacked { node: subtree.node, entry: depth, depth }];
        // On the heap, since a memo may be large.
        let mut batch_room = vec![stack[0]; BATCH_SIZE].into_boxed_slice();
        let mut pending = Vec::new();
        let mut solution = None;
        let mut stop = None;

        while !stack.is_empty() && stop.is_none() {
            // The arena holds thousands of states, which matters only if they own heap memory.
            let is_full = |paths: &PathArena<S::State>| {
                if !std::mem::needs_drop::<S::State>() {
                    return false;
                }
                let states = paths.len() + iteration.stats.forecast_successors(BATCH_SIZE);
                let newest = paths.state(paths.len() as EntryId - 1);
                !iteration.budget.fits(states * state_bytes(space, newest))
            };
            if paths.needs_compaction() || is_full(&paths) {
                paths.compact(stack.iter_mut().map(|stacked| &mut stacked.entry).collect());
                if is_full(&paths) {
                    stop = Some(StopReason::Memory);
                    break;
                }
            }
            let batch_start = stack.len().saturating_sub(BATCH_SIZE);
            // One `memcpy`, where `extend_from_slice` would clone field by field.
            let batch = &mut batch_room[..stack.len() - batch_start];
            batch.copy_from_slice(&stack[batch_start..]);
            stack.truncate(batch_start);

            // Stage 1: expand the batch from the top down, and start each child's first read.
            for (index, stacked) in batch.iter().enumerate().rev() {
                let state = paths.state(stacked.entry);
                if R::SKIPS_CYCLES
                    && paths.states_back_from(stacked.entry).skip(1).any(|earlier| earlier == state)
                {
                    continue;
                }
                if goal.is_goal(state) {
                    if !iteration.ends_at_goal(stacked.node.g) {
                        continue;
                    }
                    // What comes after it is the stack and the rest of the batch. `pending` comes before.
                    solution = Some((paths.path_to(stacked.entry), stacked.node));
                    stack.clear();
                    break;
                }
                if let Err(reason) = iteration.begin_expansion(state, stacked.depth as usize) {
                    // The rest of the batch returns to the stack, and the children so far are
                    // pushed on top of it.
                    stack.extend_from_slice(&batch[..=index]);
                    stop = Some(reason);
                    break;
                }
                let parent = if R::SKIPS_PARENT { paths.parent(stacked.entry) } else { None };
                let parent = parent.map(|parent| paths.state(parent));
                let from = &stacked.node;
                expand(
                    space,
                    state,
                    parent,
                    #[inline(always)]
                    |action, state, cost| {
                        if let Some(Allowed { g, fsm_state }) =
                            iteration.allow(from, parent, &action, &state, cost)?
                        {
                            pending.reserve(1);
                            let probe = heuristic.probe(&from.memo, &action, &state);
                            let parent_in_batch = index as u32;
                            let rest = Arrival { g, fsm_state, parent_in_batch };
                            let child = Probed { state, probe, slack: iteration.slack(g), rest };
                            push_within_capacity(&mut pending, child);
                        }
                        Ok(())
                    },
                )?;
            }
            iteration.stats.generated += pending.len() as u64;

            // Stage 2: where a table is behind an index, read the index and start the second read.
            heuristic.follow_batch(&mut pending);

            // Stage 3: read the estimates, last child first, so that the first ends up on top.
            stack.reserve(pending.len());
            for Probed { state, probe, slack, rest } in pending.drain(..).rev() {
                let Arrival { g, fsm_state, parent_in_batch } = rest;
                let parent = &batch[parent_in_batch as usize];
                let (h, memo) = heuristic.resolve(&parent.node.memo, &probe, slack);
                if size_of::<S::State>() > MAX_BYTES_PUSHED_IN_VAIN
                    && !iteration.within_bound(g, h)?
                {
                    continue;
                }
                let entry = paths.push(state, parent.entry);
                let node = Node { g, memo, fsm_state };
                push_within_capacity(&mut stack, Stacked { node, entry, depth: parent.depth + 1 });
                // About half of the children are cut off, unpredictably. Pushing every child and
                // popping those is faster than a branch that the processor cannot predict.
                let to_take_back = usize::from(!iteration.within_bound_branchless(g, h)?);
                rule.prefetch(space, fsm_state);
                paths.retract(to_take_back);
                stack.truncate(stack.len() - to_take_back);
            }
        }
        let Some(reason) = stop else { return Ok(solution.map(|(states, _)| states)) };

        let mut group = Group::new(paths);
        for Stacked { node, entry, .. } in stack.into_iter().rev() {
            group.push(entry, node.g, node.fsm_state);
        }
        iteration.unsearched.push_group(group);
        // A solution counts only once all before it is searched, so its goal is left to be found again.
        if let Some((states, node)) = solution {
            let goal_entry = states.len() as EntryId - 1;
            let mut group = Group::new(PathArena::new(states.into_iter()));
            group.push(goal_entry, node.g, node.fsm_state);
            iteration.unsearched.push_group(group);
        }
        Err(reason.into())
    }
}
