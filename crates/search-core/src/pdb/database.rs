//! A finished pattern database, and how a search looks a state up in it.

use std::fmt;
use std::io::{self, Write};
use std::sync::Arc;

use super::abstraction::Abstraction;
use super::entries::{Encoding, Entries, EntryLayout, UNFILLED, distance_from_neighbour};
use super::file::{self, Identity};
use super::moves::Moves;
use super::sweep::Table;
use super::through::Through;
use crate::base::{Cost, prefetch};
use crate::problem::{Heuristic, Prefetch};
use crate::space::{Ranked, Reversible};

/// The distance to a goal of every state of the abstraction `A`, made by a
/// [`PdbBuilder`](super::PdbBuilder).
///
/// It is a [`Heuristic`] and a [`Prefetch`] for the puzzles of which `A` is an [`Abstraction`]. It
/// borrows nothing, threads can share it, and its clones share its entries.
#[doc(alias("pattern database", "pruning table", "distance table"))]
pub struct Pdb<A: Ranked>(Arc<Inner<A>>);

struct Inner<A: Ranked> {
    abstraction: A,
    table: Table,
    fingerprint: u64,
    /// What each code stands for, unless the encoding is modulo 3.
    estimates: [A::Cost; 1 << u8::BITS],
}

/// Returns a distance as a cost. A distance too large for the type is capped, so that it does not mark
/// a dead end.
#[inline(always)]
fn finite<C: Cost>(distance: u64) -> C {
    C::from_key(distance.min(C::INFINITE.key() - 1))
}

impl<A: Ranked + Reversible> Pdb<A> {
    pub(super) fn new(abstraction: A, table: Table, fingerprint: u64) -> Self {
        let ceiling = table.entries.layout.encoding.ceiling();
        let mut estimates = std::array::from_fn(|code| finite(ceiling.saturating_sub(code as u64)));
        if !table.is_saturated {
            estimates[UNFILLED as usize] = A::Cost::INFINITE;
        }
        Self(Arc::new(Inner { abstraction, table, fingerprint, estimates }))
    }

    /// Returns the abstraction.
    pub fn abstraction(&self) -> &A {
        &self.0.abstraction
    }

    /// Returns the size of an entry.
    #[inline(always)]
    pub fn encoding(&self) -> Encoding {
        self.0.table.entries.layout.encoding
    }

    /// Returns the bytes that the entries take.
    pub fn bytes(&self) -> usize {
        self.0.table.entries.layout.bytes()
    }

    /// Returns how many states are at each distance, from 0 to the greatest. Those at or beyond the
    /// encoding's limit of 15 or 255 are left out, so a list of that length may be cut short.
    /// [`Encoding::ModThree`] has no limit.
    #[doc(alias("histogram", "distribution", "diameter"))]
    pub fn layer_sizes(&self) -> &[u64] {
        &self.0.table.layer_sizes
    }

    /// Returns the distance of a state of the abstraction, or `None` if it is proven to reach no goal.
    ///
    /// A distance beyond the encoding's limit is given as that limit. In a table whose build came
    /// as far as the limit, so is that of a state which reaches no goal. A cost type's largest value marks
    /// a dead end, so with `u8` costs the limit is 254. A state whose rank is out of range gets 0, here and
    /// in a search.
    pub fn distance(&self, state: &A::State) -> Option<A::Cost> {
        let distance = self.estimate_from_scratch(self.0.abstraction.rank(state));
        if distance == A::Cost::INFINITE { None } else { Some(distance) }
    }

    /// Returns a heuristic that looks up `map(state)` in place of each state, and shares this table.
    ///
    /// `map` may forget a part of the state, to give one of an abstraction made of closures. Or it may be
    /// a symmetry of the puzzle, which takes goals to goals and moves to moves of the same cost: the
    /// [`Max`](super::Max) of several such look-ups gets more out of one table. Name the type of the
    /// closure's argument. For a type that a struct can hold, pass a `fn` pointer.
    ///
    /// Under [`Encoding::ModThree`], `map` must take neighbours to neighbours or to the same state, since a
    /// child's distance is worked out from its parent's. Otherwise the estimates are wrong.
    #[doc(alias("symmetry", "reflection", "project"))]
    pub fn through<State, Mapped, F: Fn(&State) -> Mapped>(&self, map: F) -> Through<Self, F> {
        Through::new(self.clone(), map)
    }

    /// Stores the table with a version, a checksum and a fingerprint, for
    /// [`PdbBuilder::read`](super::PdbBuilder::read).
    ///
    /// The fingerprint covers the number of ranks, the goals, and the moves and costs at up to 1,024
    /// states. That shows any change that touches a fair share of the states, such as another move. It
    /// can miss one that touches a few states of a large space, such as one more wall in a maze. So let
    /// `name`, which must match too, spell out whatever the moves depend on. It may be of any length.
    ///
    /// # Errors
    ///
    /// Those of the writer.
    pub fn write(&self, name: &str, to: impl Write) -> io::Result<()> {
        file::write(&self.0.table, &Identity { name, fingerprint: self.0.fingerprint }, to)
    }

    #[inline(always)]
    fn estimate_from_scratch(&self, rank: usize) -> A::Cost {
        match self.0.table.entries.code(rank) {
            Some(code) if self.encoding() == Encoding::ModThree => self.walk_downhill(rank, code),
            Some(code) => self.0.estimates[code as u8 as usize],
            // A rank out of range breaks the space's promise, but must not give a wrong bound.
            None => A::Cost::ZERO,
        }
    }

    /// Returns the estimate of a state whose parent has the estimate `parent`.
    #[inline(always)]
    fn estimate_from_parent(&self, rank: usize, parent: A::Cost) -> A::Cost {
        match self.0.table.entries.code(rank) {
            Some(code) if self.encoding() == Encoding::ModThree && code != UNFILLED => {
                finite(distance_from_neighbour(parent.key(), code))
            }
            Some(code) => self.0.estimates[code as u8 as usize],
            None => A::Cost::ZERO,
        }
    }

    /// Finds a distance that is kept modulo 3, by counting steps to neighbours that are nearer. Of the
    /// three distances that a neighbour may have, only the lowest has the preceding remainder.
    fn walk_downhill(&self, mut rank: usize, code: u64) -> A::Cost {
        if code == UNFILLED {
            return A::Cost::INFINITE;
        }
        let moves = Moves { space: &self.0.abstraction, charge: None };
        let mut remainder = code - 1;
        let mut steps = 0;
        while steps < self.layer_sizes().len() as u64 {
            remainder = (remainder + 2) % 3;
            let nearer_code = Some(Encoding::ModThree.code(remainder));
            let mut nearer = None;
            // The build has checked that these are the successors too. If the space fails now, the
            // walk ends early, and the steps so far are still admissible.
            let _ = moves.for_each_predecessor(rank, |neighbour, _| {
                if nearer.is_none() && self.0.table.entries.code(neighbour) == nearer_code {
                    nearer = Some(neighbour);
                }
            });
            let Some(neighbour) = nearer else { break };
            rank = neighbour;
            steps += 1;
        }
        finite(steps)
    }
}

/// For a heuristic that works out its own ranks.
pub trait PdbHooks<C> {
    /// Borrows the entries, which must not be kept modulo 3.
    fn by_rank(&self) -> RankReader<'_, C>;
}

impl<A: Ranked> PdbHooks<A::Cost> for Pdb<A> {
    #[inline(always)]
    fn by_rank(&self) -> RankReader<'_, A::Cost> {
        let Entries { layout, words } = &self.0.table.entries;
        debug_assert_ne!(layout.encoding, Encoding::ModThree);
        RankReader { layout: *layout, words, estimates: &self.0.estimates }
    }
}

/// The entries of a table, in a form that a loop can keep in registers.
#[derive(Clone, Copy, Debug)]
pub struct RankReader<'a, C> {
    layout: EntryLayout,
    words: &'a [u64],
    estimates: &'a [C; 1 << u8::BITS],
}

impl<C: Cost> RankReader<'_, C> {
    /// Prefetches the entry of a rank, which must be in range.
    #[inline(always)]
    pub fn prefetch(self, rank: usize) {
        prefetch(&self.words[self.layout.word_of(rank)]);
    }

    /// Returns the distance of a rank, which must be in range; [`Cost::INFINITE`] for a dead end.
    #[inline(always)]
    pub fn distance(self, rank: usize) -> C {
        self.estimates[self.layout.code_in(self.words, rank) as u8 as usize]
    }
}

/// The memo is the estimate itself, which a child needs where distances are kept modulo 3.
impl<State, Action, A: Abstraction<State>> Heuristic<State, Action> for Pdb<A> {
    type Cost = A::Cost;
    type Memo = A::Cost;

    #[inline(always)]
    fn evaluate(&self, state: &State) -> (A::Cost, A::Cost) {
        let h = self.estimate_from_scratch(rank_of(self.abstraction(), state));
        (h, h)
    }

    #[inline(always)]
    fn update(
        &self,
        parent: &A::Cost,
        _: &Action,
        child: &State,
        _: A::Cost,
    ) -> (A::Cost, A::Cost) {
        let h = self.estimate_from_parent(rank_of(self.abstraction(), child), *parent);
        (h, h)
    }
}

/// The probe is the rank.
impl<State, Action, A: Abstraction<State>> Prefetch<State, Action> for Pdb<A> {
    type Probe = usize;

    #[inline(always)]
    fn probe(&self, _: &A::Cost, _: &Action, child: &State) -> usize {
        let rank = rank_of(self.abstraction(), child);
        self.0.table.entries.prefetch(rank);
        rank
    }

    #[inline(always)]
    fn resolve(&self, parent: &A::Cost, &rank: &usize, _: A::Cost) -> (A::Cost, A::Cost) {
        let h = self.estimate_from_parent(rank, *parent);
        (h, h)
    }
}

#[inline(always)]
fn rank_of<State>(abstraction: &impl Abstraction<State>, state: &State) -> usize {
    abstraction.rank(&abstraction.project(state))
}

impl<A: Ranked> Clone for Pdb<A> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<A: Ranked> fmt::Debug for Pdb<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let layout = self.0.table.entries.layout;
        let mut pdb = f.debug_struct("Pdb");
        pdb.field("entries", &layout.len).field("encoding", &layout.encoding);
        pdb.finish_non_exhaustive()
    }
}
