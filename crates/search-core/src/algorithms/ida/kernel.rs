//! What every way of walking a pass has in common.

// These types are in the bounds of public impls, so they are `pub`, but they cannot be named outside.
#![allow(unreachable_pub)]

use super::iteration::{Iteration, Node, NodeOf};
#[cfg(feature = "rayon")]
use super::path_arena::{EntryId, PathArena};
use super::rule::Rule;
#[cfg(feature = "rayon")]
use super::unsearched::Group;
use super::unsearched::Unsearched;
use crate::base::Error;
use crate::problem::Heuristic;
use crate::run::Observer;
use crate::space::{Space, state_bytes};

/// The states of a solution, from the start on; `None` if there is none within the bound; or the
/// error or stop that cut the walk short.
pub(super) type PassResult<S> = Result<Option<Vec<<S as Space>::State>>, Error>;

/// A node of the search tree, with all that is needed to search below it.
pub struct Subtree<S: Space, H: Heuristic<S::State, S::Action>, R: Rule<S>> {
    pub(super) state: S::State,
    pub(super) node: NodeOf<S, H, R>,
    pub(super) h: S::Cost,
    /// The states from the start to the node's parent. With an associated type as the last field, Rust
    /// 1.95 hits its recursion limit on a vector of tuples that end in a subtree.
    pub(super) ancestors: Vec<S::State>,
}

impl<S: Space, H: Heuristic<S::State, S::Action>, R: Rule<S>> Clone for Subtree<S, H, R> {
    fn clone(&self) -> Self {
        Self { ancestors: self.ancestors.clone(), state: self.state.clone(), ..*self }
    }
}

impl<S: Space, H: Heuristic<S::State, S::Action, Cost = S::Cost>, R: Rule<S>> Subtree<S, H, R> {
    /// Takes the first subtree that a stop has left.
    pub(super) fn take_from(
        unsearched: &mut Unsearched<S::State, S::Cost>,
        heuristic: &H,
    ) -> Option<Self> {
        let (mut ancestors, g, fsm_state) = unsearched.pop()?;
        let state = ancestors.pop()?;
        let (h, memo) = heuristic.evaluate(&state);
        Some(Self { ancestors, state, node: Node { g, memo, fsm_state }, h })
    }

    /// Leaves all of this subtree to a later run.
    #[cfg(feature = "rayon")]
    pub(super) fn leave_in(self, unsearched: &mut Unsearched<S::State, S::Cost>) {
        let Node { g, fsm_state, .. } = self.node;
        let entry = self.ancestors.len() as EntryId;
        let mut group = Group::new(PathArena::new(self.ancestors.into_iter().chain([self.state])));
        group.push(entry, g, fsm_state);
        unsearched.push_group(group);
    }
}

/// A way to walk the nodes within a pass's bound.
///
/// A kernel tests each node for a goal and asks [`Iteration::ends_at_goal`], calls [`Iteration::begin_expansion`] before it lists the
/// successors, and passes each to [`Iteration::child`]. Under [`Rule::SKIPS_CYCLES`] it also drops
/// states that are on the path.
pub trait Kernel<S: Space, G, H: Heuristic<S::State, S::Action, Cost = S::Cost>, R: Rule<S>> {
    /// Finds the first solution in a subtree, in the order of the successors. Its root is within the
    /// bound. If there is no solution, every f that was cut off has been noted in `iteration`.
    /// After a stop, what is left of the subtree has been added to [`Iteration::unsearched`].
    fn search<O: Observer<S::State, S::Cost>>(
        &self,
        iteration: &mut Iteration<'_, S, G, H, R, O>,
        subtree: &Subtree<S, H, R>,
    ) -> PassResult<S>;

    /// Searches subtrees in order, up to the first solution or stop. It takes from `subtrees` only
    /// those that it finishes or notes as unsearched.
    ///
    /// A walk that fills its share of the call stack unwinds as it would for a limit. The subtrees that
    /// it leaves are then searched from here, in the same order, so no path overflows the stack.
    fn search_each<O: Observer<S::State, S::Cost>>(
        &self,
        iteration: &mut Iteration<'_, S, G, H, R, O>,
        mut subtrees: impl Iterator<Item = Subtree<S, H, R>>,
    ) -> PassResult<S> {
        let heuristic = &iteration.problem.heuristic;
        let mut deferred = Unsearched::new();
        while let Some(subtree) =
            Subtree::take_from(&mut deferred, heuristic).or_else(|| subtrees.next())
        {
            iteration.begin_walk();
            match self.search(iteration, &subtree) {
                Ok(None) => {}
                Err(Error::Stopped(_)) if iteration.is_stack_full => {
                    let left = std::mem::replace(&mut iteration.unsearched, Unsearched::new());
                    let bytes_each = state_bytes(&iteration.problem.space, &subtree.state);
                    iteration.deferred_bytes = deferred.prepend_walk(left) * bytes_each;
                }
                end => {
                    iteration.unsearched.append(deferred);
                    return end;
                }
            }
        }
        Ok(None)
    }
}
