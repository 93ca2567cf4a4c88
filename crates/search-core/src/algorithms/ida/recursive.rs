//! The plain kernel. It recurses from inside the successor function, so no list of successors is
//! ever built:
//!
//! ```text
//! Walk::visit -> Space::successors -> Expansion::push -> Walk::visit -> ...
//! ```
//!
//! A successor function cannot be interrupted. So at a goal or an error the walk sets a flag, and each
//! further `visit` returns at once, while the recursion unwinds. After a stop, the nodes of those
//! visits are just what is [left of the pass](super::unsearched).

use super::cycle_table::CycleTable;
use super::iteration::{Child, Iteration, Node, NodeOf};
use super::kernel::{Kernel, PassResult, Subtree};
use super::rule::Rule;
use super::unsearched::Skipped;
use crate::base::Error;
use crate::problem::{Goal, Heuristic};
use crate::run::Observer;
use crate::space::{Space, Successors};

/// The default kernel: one node at a time, by recursion.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Recursive;

impl<S, G, H, R> Kernel<S, G, H, R> for Recursive
where
    S: Space,
    G: Goal<S::State>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
    R: Rule<S>,
{
    fn search<O: Observer<S::State, S::Cost>>(
        &self,
        iteration: &mut Iteration<'_, S, G, H, R, O>,
        subtree: &Subtree<S, H, R>,
    ) -> PassResult<S> {
        let Subtree { ancestors, state, node, h } = subtree;
        iteration.is_recursive = true;
        let mut walk = Walk {
            iteration,
            current_path: Vec::new(),
            cycles: CycleTable::new(),
            is_unwinding: false,
            error: None,
            path_reversed: Vec::new(),
            skipped: Vec::new(),
        };
        if R::SKIPS_CYCLES {
            for ancestor in ancestors {
                let (h, _) = walk.iteration.problem.heuristic.evaluate(ancestor);
                walk.extend_path(ancestor, CycleTable::bucket(h));
            }
        }
        let position = Position {
            depth: ancestors.len() as u32,
            bucket: CycleTable::bucket(*h),
            fsm_state: node.fsm_state,
        };
        walk.visit(state, ancestors.last(), node.g, node.memo, position);

        if !walk.is_unwinding {
            return Ok(None);
        }
        let path = ancestors.iter().cloned().chain(walk.path_reversed.into_iter().rev());
        let Some(error) = walk.error else { return Ok(Some(path.collect())) };
        if let Error::Stopped(_) = error {
            walk.iteration.unsearched.push_walk(path, walk.skipped);
        }
        Err(error)
    }
}

struct Walk<'w, 'i, S: Space, G, H, R: Rule<S>, O> {
    iteration: &'w mut Iteration<'i, S, G, H, R, O>,
    /// The states from the start to the node being expanded, and an index over them. Both stay empty
    /// unless the rule skips cycles.
    current_path: Vec<S::State>,
    cycles: CycleTable,
    /// Set at a goal or an error. It is a field of its own since every node tests it.
    is_unwinding: bool,
    /// Why the walk is unwinding, if not for a goal.
    error: Option<Error>,
    /// Filled from the goal or the stop upwards, as the recursion unwinds.
    path_reversed: Vec<S::State>,
    /// The node at which the walk stopped, and those that it did not visit after that.
    skipped: Vec<Skipped<S::State, S::Cost, R::FsmState>>,
}

/// The small arguments of [`Walk::visit`], bundled so that they travel in one register.
#[derive(Clone, Copy)]
struct Position<FsmState> {
    depth: u32,
    /// The state's bucket in the [`CycleTable`].
    bucket: u8,
    fsm_state: FsmState,
}

impl<S, G, H, R, O> Walk<'_, '_, S, G, H, R, O>
where
    S: Space,
    G: Goal<S::State>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
    R: Rule<S>,
    O: Observer<S::State, S::Cost>,
{
    /// Searches below a node that is within the bound.
    ///
    /// This is the one real call of the recursion. The successor function and `push` are inlined into
    /// it, so a child that is cut off costs no call at all.
    #[inline(never)]
    fn visit(
        &mut self,
        state: &S::State,
        parent: Option<&S::State>,
        g: S::Cost,
        memo: H::Memo,
        position: Position<R::FsmState>,
    ) {
        let Position { depth, bucket, fsm_state } = position;
        if self.is_unwinding {
            return self.leave_for_later(state, g, position);
        }
        if R::SKIPS_CYCLES && self.cycles.contains(&self.current_path, bucket, state) {
            return;
        }
        let problem = self.iteration.problem;
        if problem.goal.is_goal(state) {
            if self.iteration.ends_at_goal(g) {
                self.is_unwinding = true;
                self.path_reversed.push(state.clone());
            }
            return;
        }
        if let Err(reason) = self.iteration.begin_expansion(state, depth as usize) {
            self.abort(reason.into());
            self.path_reversed.push(state.clone());
            return self.leave_for_later(state, g, position);
        }

        if R::SKIPS_CYCLES {
            self.extend_path(state, bucket);
        }
        // A copy of a small state can stay in a register while each child is compared with it.
        let parent = if R::SKIPS_PARENT { parent.cloned() } else { None };
        let node = Node { g, memo, fsm_state };
        problem.space.successors(state, &mut Expansion { walk: self, state, parent, node, depth });
        if R::SKIPS_CYCLES {
            self.cycles.pop(bucket);
            self.current_path.pop();
        }
        if self.is_unwinding {
            self.path_reversed.push(state.clone());
        }
    }

    #[inline(always)]
    fn extend_path(&mut self, state: &S::State, bucket: u8) {
        self.current_path.push(state.clone());
        self.cycles.push(bucket);
    }

    fn is_stopped(&self) -> bool {
        matches!(self.error, Some(Error::Stopped(_)))
    }

    #[cold]
    fn leave_for_later(&mut self, state: &S::State, g: S::Cost, position: Position<R::FsmState>) {
        if self.is_stopped() {
            let Position { depth, fsm_state, .. } = position;
            self.skipped.push(Skipped {
                depth: depth as usize,
                state: state.clone(),
                g,
                fsm_state,
            });
        }
    }

    /// Ends the walk with an error. An error in a sibling that is pushed during the unwinding does not
    /// replace a solution. It does replace a stop, since the next run would not generate that sibling
    /// again.
    #[cold]
    fn abort(&mut self, error: Error) {
        if !self.is_unwinding || self.is_stopped() {
            self.is_unwinding = true;
            self.error = Some(error);
        }
    }
}

/// Receives the successors of one node, and visits each that is within the bound.
struct Expansion<'e, W, S: Space, H: Heuristic<S::State, S::Action>, R: Rule<S>> {
    walk: &'e mut W,
    state: &'e S::State,
    parent: Option<S::State>,
    node: NodeOf<S, H, R>,
    depth: u32,
}

impl<S, G, H, R, O> Successors<S> for Expansion<'_, Walk<'_, '_, S, G, H, R, O>, S, H, R>
where
    S: Space,
    G: Goal<S::State>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
    R: Rule<S>,
    O: Observer<S::State, S::Cost>,
{
    #[inline(always)]
    fn push(&mut self, action: S::Action, child: S::State, cost: S::Cost) {
        match self.walk.iteration.child(&self.node, self.parent.as_ref(), &action, &child, cost) {
            Ok(Some(Child { node: Node { g, memo, fsm_state }, h })) => {
                let bucket = if R::SKIPS_CYCLES { CycleTable::bucket(h) } else { 0 };
                let position = Position { depth: self.depth + 1, bucket, fsm_state };
                self.walk.visit(&child, Some(self.state), g, memo, position);
            }
            Ok(None) => {}
            Err(error) => self.walk.abort(error),
        }
    }

    fn fail(&mut self, error: impl Into<Box<dyn std::error::Error + Send + Sync>>) {
        self.walk.abort(Error::Space(error.into()));
    }

    #[inline(always)]
    fn parent(&self) -> Option<S::State> {
        self.parent.clone()
    }
}
