//! The subtrees that a stop leaves unsearched, from which the next run resumes the pass.
//!
//! A depth-first search that is stopped has not searched the current node, then that node's later
//! siblings, then its parent's later siblings, and so on up. Each is the root of a subtree, and
//! searching those in that order is the rest of the pass. Nothing is recorded until a stop, so a pass
//! pays nothing.
//!
//! ```text
//!          start
//!         /  |  \
//!     done   .   4        the search stopped at 1
//!          / | \
//!         1  2  3
//! ```

use std::collections::VecDeque;

use super::path_arena::{EntryId, PathArena};
use super::rule::FsmState;

/// Subtrees in the order in which to search them.
pub(super) struct Unsearched<State, C> {
    /// Each group is what one walk left, and shares the states of its paths. None is empty.
    groups: VecDeque<Group<State, C>>,
}

pub(super) struct Group<State, C> {
    pub(super) paths: PathArena<State>,
    roots: VecDeque<Root<C>>,
}

/// A node that is within the bound. Its estimate is computed again when it is searched.
struct Root<C> {
    entry: EntryId,
    g: C,
    fsm_state: u32,
}

impl<State: Clone, C> Group<State, C> {
    pub(super) fn new(paths: PathArena<State>) -> Self {
        Self { paths, roots: VecDeque::new() }
    }

    /// Adds the node whose state is at `entry`, after those added before.
    pub(super) fn push(&mut self, entry: EntryId, g: C, fsm_state: impl FsmState) {
        self.roots.push_back(Root { entry, g, fsm_state: fsm_state.to_number() });
    }
}

/// A node that a recursive walk has skipped as it unwound. Its ancestors are the first `depth` states
/// of the path on which the walk stopped.
pub(super) struct Skipped<State, C, F> {
    pub(super) depth: usize,
    pub(super) state: State,
    pub(super) g: C,
    pub(super) fsm_state: F,
}

impl<State: Clone, C> Unsearched<State, C> {
    pub(super) fn new() -> Self {
        Self { groups: VecDeque::new() }
    }

    pub(super) fn push_group(&mut self, group: Group<State, C>) {
        if !group.roots.is_empty() {
            self.groups.push_back(group);
        }
    }

    /// Adds what a recursive walk left. `path` leads from the start to the first of the `nodes`.
    pub(super) fn push_walk(
        &mut self,
        path: impl Iterator<Item = State>,
        nodes: impl IntoIterator<Item = Skipped<State, C, impl FsmState>>,
    ) {
        let mut group = Group::new(PathArena::new(path));
        for Skipped { depth, state, g, fsm_state } in nodes {
            // The path's states are numbered by their depths, so a start is there already.
            let entry = match depth.checked_sub(1) {
                Some(parent) => group.paths.push(state, parent as EntryId),
                None => 0,
            };
            group.push(entry, g, fsm_state);
        }
        self.push_group(group);
    }

    /// Puts `later` after these subtrees.
    pub(super) fn append(&mut self, mut later: Self) {
        self.groups.append(&mut later.groups);
    }

    /// Puts `earlier` before these subtrees.
    pub(super) fn prepend(&mut self, earlier: Self) {
        for group in earlier.groups.into_iter().rev() {
            self.groups.push_front(group);
        }
    }

    /// Puts what a recursive walk left before these subtrees, which are what the walks above it left.
    /// Their ancestors are all on that walk's path, so they share its copy, and memory stays linear in
    /// the depth. Returns the number of states that are then held.
    pub(super) fn prepend_walk(&mut self, mut walk: Self) -> usize {
        let mut merged = walk.groups.pop_front().expect("a stopped walk leaves its last node");
        debug_assert!(walk.groups.is_empty());
        for Group { paths, roots } in self.groups.drain(..) {
            for root in roots {
                // In both groups, the states of the path are numbered by their depths.
                let state = paths.state(root.entry).clone();
                let entry = merged.paths.push_below(state, paths.parent(root.entry));
                merged.roots.push_back(Root { entry, ..root });
            }
        }
        let states = merged.paths.len();
        self.groups.push_back(merged);
        states
    }

    /// Takes the first subtree, as the path to its root, that root's g, and its automaton's state.
    pub(super) fn pop<F: FsmState>(&mut self) -> Option<(Vec<State>, C, F)> {
        let group = self.groups.front_mut()?;
        let Root { entry, g, fsm_state } = group.roots.pop_front()?;
        let path = group.paths.path_to(entry);
        if group.roots.is_empty() {
            self.groups.pop_front();
        }
        Some((path, g, F::from_number(fsm_state)))
    }
}
