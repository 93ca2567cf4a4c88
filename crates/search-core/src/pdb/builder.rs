//! The settings of a pattern database, from which it is built or read.

use std::fmt;
use std::io::Read;
use std::sync::Arc;

use super::database::Pdb;
use super::entries::{Encoding, Entries, EntryLayout, Marks};
use super::file::{self, Identity, ReadError};
use super::fingerprint::fingerprint;
use super::moves::{Charge, Moves};
use super::sweep::{self, Shortcuts, Table};
use crate::base::{Cost, Error, StopReason, check_rank};
use crate::run::{Budget, BudgetHooks, Limits};
use crate::space::{Ranked, Reversible};

/// Describes a [`Pdb`]. The [module](super) has an example.
#[derive(Clone)]
#[must_use]
pub struct PdbBuilder<A: Ranked> {
    abstraction: A,
    /// Ranks, in rising order.
    goals: Vec<usize>,
    encoding: Encoding,
    charge: Option<Charge<A::Action>>,
    shortcuts: Shortcuts,
}

impl<A: Ranked + Reversible> PdbBuilder<A> {
    /// Begins a table of the distances to the nearest of `goals`, which are states of the abstraction.
    /// Its costs must be integers.
    pub fn new(abstraction: A, goals: impl IntoIterator<Item = A::State>) -> Self {
        let mut goals: Vec<_> = goals.into_iter().map(|goal| abstraction.rank(&goal)).collect();
        goals.sort_unstable();
        goals.dedup();
        goals.shrink_to_fit();
        Self {
            abstraction,
            goals,
            encoding: Encoding::default(),
            charge: None,
            shortcuts: Shortcuts::default(),
        }
    }

    /// Sets the size of an entry. The default is a byte.
    pub fn encoding(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    /// Counts only the moves that pass a test. The others cost this table nothing.
    ///
    /// Tables may be added in a [`Sum`](super::Sum) if no move is charged to two of them, which
    /// [`additive`] makes sure of. The test sees the actions that the predecessors report. In an
    /// `undirected` space those are the inverse moves, so treat a move and its inverse alike.
    #[doc(alias("cost partitioning", "disjoint"))]
    pub fn charged_for(self, test: impl Fn(&A::Action) -> bool + Send + Sync + 'static) -> Self {
        Self { charge: Some(Arc::new(test)), ..self }
    }

    /// Promises that every rank below the size belongs to a state, whether or not it leads to a goal.
    ///
    /// If the space also [has equal costs](crate::Space::has_equal_costs) of 1, the last layers can then
    /// be found from the few entries that are left, which about halves the time of a build.
    pub fn without_gaps(self) -> Self {
        Self { shortcuts: Shortcuts { is_dense: true, ..self.shortcuts }, ..self }
    }

    /// Returns the bytes that the finished table takes.
    pub fn bytes(&self) -> usize {
        self.layout().bytes()
    }

    /// Returns the bytes that [`build`](Self::build) needs: the table, 1.5 bits more an entry, 8 bytes a
    /// goal, and for each thread 2 KiB, or up to 130 KiB where costs may differ.
    pub fn bytes_to_build(&self) -> usize {
        sweep::bytes_to_fill(self.layout(), self.goals.len(), self.moves().have_equal_costs())
    }

    /// Finds the distance of every state, on the threads of the current pool if the feature `rayon`
    /// is on. The table is the same for any number of them.
    ///
    /// It expands each state about once. A [`Progress`](crate::Progress) among the limits counts those,
    /// and shows the distance that has been reached as its lower bound. A limit on cost does not apply.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`], at once if the table does not fit the memory limit. A cost that is invalid
    /// or not an integer, a rank out of range, or a failure of the space. [`Error::UnsuitableSpace`]
    /// and [`Error::Overflow`] where distances cannot be kept modulo 3.
    pub fn build(self, limits: &Limits) -> Result<Pdb<A>, Error>
    where
        A: Sync,
    {
        self.build_with(&mut limits.start())
    }

    /// Builds on a budget that other work may share, such as the builds of further tables.
    ///
    /// # Errors
    ///
    /// As for [`build`](Self::build).
    pub fn build_with(mut self, budget: &mut Budget) -> Result<Pdb<A>, Error>
    where
        A: Sync,
    {
        // What is left of a stride was granted for the memory of other work.
        budget.force_check();
        let fingerprint = self.check_and_fingerprint()?;
        let goals = std::mem::take(&mut self.goals);
        let table = sweep::fill(&self.moves(), self.layout(), goals, self.shortcuts, budget)?;
        Ok(Pdb::new(self.abstraction, table, fingerprint))
    }

    /// Reads the table that [`build`](Self::build) would give, as [`Pdb::write`] stored it under
    /// `name`. It reads nothing beyond the table, so several can follow each other in one file.
    ///
    /// The fingerprint catches other goals, another number of ranks, and moves or costs that differ at a
    /// fair share of the states. Beyond 1,024 states it is a sample, and can miss a change to a few of them,
    /// which only another `name` then shows. It knows nothing of how a puzzle's states are projected.
    ///
    /// # Errors
    ///
    /// The table is damaged, or has another name, fingerprint or encoding; or reading it failed or met a
    /// limit on time or memory.
    ///
    /// # Examples
    ///
    /// ```
    /// use search_core::pdb::{PdbBuilder, ReadError};
    /// use search_core::{Limits, from_states};
    ///
    /// let clock = |step: usize| {
    ///     let moves = from_states(move |&hour: &usize| [(hour + step) % 12, (hour + 12 - step) % 12]);
    ///     PdbBuilder::new(moves.undirected().with_ranks(12, |&hour| hour, |hour| hour), [0])
    /// };
    /// let mut file = Vec::new();
    /// clock(5).build(&Limits::new())?.write("clock", &mut file)?;
    ///
    /// assert_eq!(clock(5).read("clock", &file[..], &Limits::new())?.distance(&3), Some(3));
    /// assert!(matches!(clock(1).read("clock", &file[..], &Limits::new()), Err(ReadError::OtherPuzzle)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn read(self, name: &str, from: impl Read, limits: &Limits) -> Result<Pdb<A>, ReadError> {
        let budget = limits.start();
        let fingerprint = self.check_and_fingerprint()?;
        let table = file::read(self.layout(), &Identity { name, fingerprint }, from, &budget)?;
        Ok(Pdb::new(self.abstraction, table, fingerprint))
    }

    fn layout(&self) -> EntryLayout {
        EntryLayout::new(self.abstraction.size(), self.encoding)
    }

    fn moves(&self) -> Moves<'_, A> {
        Moves { space: &self.abstraction, charge: self.charge.as_ref() }
    }

    fn check_and_fingerprint(&self) -> Result<u64, Error> {
        if !A::Cost::WHOLE {
            let method = "a pattern database";
            return Err(Error::UnsuitableCost { method, need: "integers of up to 64 bits" });
        }
        if let Some(&largest) = self.goals.last() {
            check_rank(largest, self.abstraction.size())?;
        }
        fingerprint(&self.moves(), &self.goals)
    }
}

/// For a solver that uses its tables only as lower bounds, and names their files itself.
pub trait PdbBuilderHooks<A: Ranked> {
    /// Lets a table [without gaps](PdbBuilder::without_gaps) hold lower bounds in its last layer. Where the
    /// layers grow fast, nearly all entries beyond the middle one have one distance, and all are given that.
    ///
    /// That halves the time again, and costs a search a few percent more nodes. A stored table does not show it.
    #[must_use]
    fn without_tail(self) -> Self;

    /// Builds the table from the distances that `mark` gives, in place of a search of the abstraction. It
    /// returns the distance of all entries that it has not marked. The encoding must not be modulo 3.
    ///
    /// # Errors
    ///
    /// Those of `mark`, or [`Error::Stopped`] if the table does not fit.
    fn build_by_marking(
        self,
        budget: &mut Budget,
        mark: impl FnOnce(Marks<'_>, &mut Budget) -> Result<u64, Error>,
    ) -> Result<Pdb<A>, Error>;
}

impl<A: Ranked + Reversible> PdbBuilderHooks<A> for PdbBuilder<A> {
    fn without_tail(self) -> Self {
        Self { shortcuts: Shortcuts { cuts_tail: true, ..self.shortcuts }, ..self }
    }

    fn build_by_marking(
        self,
        budget: &mut Budget,
        mark: impl FnOnce(Marks<'_>, &mut Budget) -> Result<u64, Error>,
    ) -> Result<Pdb<A>, Error> {
        let fingerprint = self.check_and_fingerprint()?;
        let layout = self.layout();
        if !budget.fits(layout.bytes()) {
            return Err(StopReason::Memory.into());
        }
        let mut entries = Entries::unfilled(layout)?;
        let shared = entries.share();
        let rest = budget.with_held(layout.bytes(), |budget| mark(Marks(shared), budget))?;
        shared.fill_unfilled(0..layout.len, layout.encoding.code(rest));
        let table = Table { entries, layer_sizes: Vec::new(), is_saturated: false };
        Ok(Pdb::new(self.abstraction, table, fingerprint))
    }
}

impl<A: Ranked> fmt::Debug for PdbBuilder<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut builder = f.debug_struct("PdbBuilder");
        builder.field("entries", &self.abstraction.size()).field("encoding", &self.encoding);
        builder.finish_non_exhaustive()
    }
}

/// Charges each move to the one table whose index `payer` returns, so that their [`Sum`](super::Sum) is
/// admissible. It takes an array or a `Vec`, and replaces any earlier
/// [`charged_for`](PdbBuilder::charged_for).
///
/// `payer` must name the same table for a move of the puzzle, whichever abstraction reports it. So all
/// must give their moves the puzzle's own actions, and in an `undirected` space a move and its inverse
/// need the same payer. A move whose index is no table's is free in all.
///
/// Korf and Felner, "Disjoint Pattern Database Heuristics", Artificial Intelligence, 2002.
///
/// # Examples
///
/// ```
/// use search_core::pdb::{PdbBuilder, Sum, additive};
/// use search_core::{Limits, Problem, Searcher, from_fn};
///
/// // Two wheels of ten digits. Move 0 turns the first, move 1 the second, and move 2 both.
/// const TURNS: [[usize; 2]; 3] = [[1, 0], [0, 1], [1, 1]];
/// let lock = from_fn(|&[a, b]: &[usize; 2]| {
///     (0..3).map(move |turn| (turn, [(a + TURNS[turn][0]) % 10, (b + TURNS[turn][1]) % 10], 1))
/// });
/// let wheel = |wheel: usize| {
///     let by = move |step: usize| {
///         move |&digit: &usize| (0..3).map(move |turn| (turn, (digit + step * TURNS[turn][wheel]) % 10, 1))
///     };
///     PdbBuilder::new(from_fn(by(1)).with_predecessors(by(9)).with_ranks(10, |&d| d, |d| d), [0])
/// };
///
/// // The first wheel pays for the move that turns both.
/// let [first, second] = additive([wheel(0), wheel(1)], |&turn| turn % 2);
/// let first = first.build(&Limits::new())?.through(|&[a, _]: &[usize; 2]| a);
/// let second = second.build(&Limits::new())?.through(|&[_, b]: &[usize; 2]| b);
///
/// let problem = Problem::new(lock, [3, 8]).goal_states([[0, 0]]).with_heuristic(Sum((first, second)));
/// assert_eq!(problem.check_heuristic(&Limits::new())?.findings(), []);
/// assert_eq!(problem.idastar().run()?.cost(), Some(7));
/// # Ok::<(), search_core::Error>(())
/// ```
#[doc(alias("cost partitioning", "disjoint"))]
pub fn additive<A: Ranked, Builders: AsMut<[PdbBuilder<A>]>>(
    mut builders: Builders,
    payer: impl Fn(&A::Action) -> usize + Clone + Send + Sync + 'static,
) -> Builders {
    for (index, builder) in builders.as_mut().iter_mut().enumerate() {
        let payer = payer.clone();
        builder.charge = Some(Arc::new(move |action: &A::Action| payer(action) == index));
    }
    builders
}
