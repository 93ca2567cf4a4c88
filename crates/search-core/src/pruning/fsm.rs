//! The finite-state machine of move pruning, as IDA* reads it and as it is stored.

use crate::base::{Error, check_rank, prefetch};
use crate::space::Anchored;

/// The entry for a move that completes a redundant string.
pub(super) const PRUNED: u32 = u32::MAX;

/// The strings of moves that IDA* need not try; see [`IdaStar::pruned`](crate::IdaStar::pruned).
///
/// IDA* remembers no states, so it searches below one again for each path there. Many of those paths can
/// be foreseen: "up, right" may always end where "right, up" does. [`learn`](Self::learn) finds such
/// strings once, and a search then rejects a move with one look-up.
///
/// It needs an [`Anchored`] space. Of equivalent strings it keeps the first in the order of the
/// successors, so the solution is the one that IDA* finds without it.
///
/// # Examples
///
/// ```
/// use search_core::{Anchored, Limits, MovePruning, Problem, Searcher, Space, Successors};
///
/// /// Two counters, of which a move raises one.
/// struct Counters;
///
/// impl Space for Counters {
///     type State = [u32; 2];
///     type Action = usize;
///     type Cost = u32;
///
///     fn successors(&self, &[a, b]: &[u32; 2], next: &mut impl Successors<Self>) {
///         next.push(0, [a + 1, b], 1);
///         next.push(1, [a, b + 1], 1);
///     }
/// }
///
/// // Both moves are always legal, so one anchor serves.
/// impl Anchored for Counters {
///     fn anchors(&self) -> usize { 1 }
///     fn anchor(&self, _: &[u32; 2]) -> usize { 0 }
///     fn representative(&self, _: usize) -> [u32; 2] { [0, 0] }
///     fn letters(&self) -> usize { 2 }
///     fn letter(&self, &counter: &usize) -> usize { counter }
/// }
///
/// let pruning = MovePruning::learn(&Counters, 2, &Limits::new())?;
/// let search = || Problem::new(&Counters, [0, 0]).goal_states([[8, 8]]).idastar();
/// let plain = search().run()?;
/// let pruned = search().pruned(&pruning).run()?;
/// assert_eq!(pruned.path(), plain.path());
/// assert!(pruned.stats().expanded * 100 < plain.stats().expanded);
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(alias("FSM pruning", "duplicate pruning"))]
pub struct MovePruning {
    pub(super) anchors: usize,
    pub(super) letters: usize,
    /// See [`table`](Self::table).
    pub(super) next: Vec<u32>,
}

impl MovePruning {
    /// Returns the automaton's table, to store it. State `s` goes to `table[s * letters + letter]`,
    /// or bans the move with `u32::MAX`. A search starts in the state numbered as its anchor. The
    /// entry for a move that is not legal is never read, and holds 0.
    pub fn table(&self) -> &[u32] {
        &self.next
    }

    /// Restores what [`table`](Self::table) gave for this space. Returns `None` if it does not fit.
    pub fn from_table(space: &impl Anchored, table: Vec<u32>) -> Option<Self> {
        let anchors = space.anchors();
        let letters = space.letters();
        let states = table.len().checked_div(letters)?;
        if states < anchors || states * letters != table.len() {
            return None;
        }
        if table.iter().any(|&next| next != PRUNED && next as usize >= states) {
            return None;
        }
        Some(Self { anchors, letters, next: table })
    }

    /// Returns the state in which a search from `start` begins.
    pub(crate) fn initial_state<S: Anchored>(
        &self,
        space: &S,
        start: &S::State,
    ) -> Result<u32, Error> {
        if space.anchors() != self.anchors || space.letters() != self.letters {
            return Err(Error::ForeignPruning);
        }
        Ok(check_rank(space.anchor(start), self.anchors)? as u32)
    }

    /// Returns the state after `action`, or `None` if the move is pruned.
    #[inline(always)]
    pub(crate) fn next_state<S: Anchored>(
        &self,
        space: &S,
        state: u32,
        action: &S::Action,
    ) -> Option<u32> {
        // The space's count of letters equals ours, but is often a constant that makes this a shift.
        let entry = state as usize * space.letters() + space.letter(action);
        // A letter out of range breaks the space's promise, but must not panic.
        let next = self.next.get(entry).copied().unwrap_or(state);
        if next == PRUNED { None } else { Some(next) }
    }

    /// Prefetches the row that the moves from `state` will read.
    #[inline(always)]
    pub(crate) fn prefetch_row(&self, space: &impl Anchored, state: u32) {
        if let Some(row) = self.next.get(state as usize * space.letters()) {
            prefetch(row);
        }
    }
}
