//! The traits that describe a state space, and the ways to call its successor function.

use crate::base::{Cost, Error};

/// States and the moves between them. References, boxes and `Arc`s of a space are spaces too.
///
/// # Examples
///
/// ```
/// use search_core::{Space, Successors, bfs};
///
/// /// A clock whose hand moves five or seven hours at a time.
/// struct Clock;
///
/// impl Space for Clock {
///     type State = u8;
///     type Action = u8;
///     type Cost = u32;
///
///     fn successors(&self, &hour: &u8, next: &mut impl Successors<Self>) {
///         for hours in [5, 7] {
///             next.push(hours, (hour + hours) % 12, 1);
///         }
///     }
/// }
///
/// let solution = bfs(Clock, 0, |&hour| hour == 3)?.found().unwrap();
/// assert_eq!(solution.states(), [0, 5, 10, 3]);
/// # Ok::<(), search_core::Error>(())
/// ```
#[doc(alias("graph", "domain", "environment"))]
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a state space",
    label = "not a space",
    note = "wrap a closure: in `from_states` if it lists states, `from_pairs` if `(state, cost)`, or `from_fn` if `(action, state, cost)`",
    note = "if it is wrapped already, its states must be `Clone + PartialEq`, its actions `Clone`, and its costs a `Cost`"
)]
pub trait Space {
    /// A position. Searches that remember states also need `Eq + Hash`.
    ///
    /// A state may carry data that `Eq` and `Hash` ignore, such as a time of arrival. A search by cost
    /// keeps the value from the cheapest path, so that value must allow every move that another does,
    /// for no greater total cost. A search that cannot keep it fails with
    /// [`Error::HiddenData`] or [`Error::BrokenPath`]. See also [`Reversible`] and [`Ranked::unrank`].
    type State: Clone + PartialEq;
    /// The name of a move, as a solution reports it.
    type Action: Clone;
    /// The type of a move's cost.
    type Cost: Cost;

    /// Pushes each move from `state`, in the same order on every call.
    ///
    /// It may be called again for each state of a solution, since a search keeps no actions.
    fn successors(&self, state: &Self::State, next: &mut impl Successors<Self>);

    /// Returns the bytes that `state` owns on the heap, so that a memory limit can count them. A space
    /// made from a closure has [`with_heap_bytes`](crate::FnSpace::with_heap_bytes).
    #[inline]
    fn heap_bytes(&self, _state: &Self::State) -> usize {
        0
    }

    /// Promises that every move of the space costs the same. Breadth-first search then ends at its goal,
    /// where it would otherwise have to finish the layer to prove that no move there is cheaper.
    #[inline]
    fn has_equal_costs(&self) -> bool {
        false
    }

    /// Returns the action that every move has, if there is only one, such as `()`. A search then seldom
    /// has to list the successors along its solution again.
    #[inline]
    fn only_action(&self) -> Option<Self::Action> {
        None
    }

    /// Calls `visit` with the action, state and cost of each successor.
    ///
    /// # Errors
    ///
    /// [`Error::Space`] if the successor function fails.
    #[inline]
    fn for_each_successor(
        &self,
        state: &Self::State,
        mut visit: impl FnMut(Self::Action, Self::State, Self::Cost),
    ) -> Result<(), Error> {
        expand(self, state, None, |action, child, cost| {
            visit(action, child, cost);
            Ok(())
        })
    }
}

/// Receives the successors of one state.
#[doc(alias("visitor", "sink", "neighbours"))]
pub trait Successors<S: Space + ?Sized> {
    /// Adds the move `action`, which leads to `state` and costs `cost`.
    fn push(&mut self, action: S::Action, state: S::State, cost: S::Cost);

    /// Ends the search with [`Error::Space`]. Running it again retries this state.
    fn fail(&mut self, error: impl Into<Box<dyn std::error::Error + Send + Sync>>);

    /// Returns the state from which the search arrived, where it knows one.
    ///
    /// This is the place for rules such as jump points and canonical orderings, which skip moves
    /// that another shortest path covers. Given `None`, a space must push every move that it
    /// would push for any parent.
    fn parent(&self) -> Option<S::State>;

    /// Returns whether further moves would be ignored. A space with many moves may then stop listing them.
    #[inline(always)]
    fn has_enough(&self) -> bool {
        false
    }
}

/// A space that can be searched backwards, for bidirectional search and distance tables.
#[diagnostic::on_unimplemented(
    message = "this space cannot be searched backwards",
    note = "call `.undirected()` or `.with_reverse(..)` on a space made from a closure, or implement `Reversible`"
)]
pub trait Reversible: Space {
    /// Pushes each state that has a move to `state`, with that move's cost. A backward search does not
    /// know [data outside `Eq`](Space::State), so push every move that some value allows, at its least cost.
    ///
    /// A forward path takes its actions from the successors, so where every move can be undone at
    /// the same cost this is just `self.successors(state, previous)`.
    fn predecessors(&self, state: &Self::State, previous: &mut impl Successors<Self>);
}

/// A space whose states are numbered from zero, so that arrays and bit sets can replace hashing.
#[diagnostic::on_unimplemented(
    message = "this space does not number its states",
    note = "call `.with_ranks(..)` on a `from_fn` space, or implement `Ranked`"
)]
#[doc(alias = "perfect hash")]
pub trait Ranked: Space {
    /// Promises that states have no [data outside `Eq`](Space::State), so that a ranked search need not
    /// keep any state.
    const HAS_PLAIN_STATES: bool = false;

    /// Returns the number of ranks.
    fn size(&self) -> usize;
    /// Returns the number of `state`: below [`size`](Self::size), and no other state's.
    fn rank(&self, state: &Self::State) -> usize;
    /// Returns the state that has this rank. For a table, it must have all the data that its moves depend on.
    fn unrank(&self, rank: usize) -> Self::State;
}

/// A space whose moves can be made and undone on one state, for states too large to copy.
#[doc(alias("make and unmake", "in-place modification"))]
pub trait InPlace: Space {
    /// Lists the moves from `state` with their costs, in the order of the successors.
    fn actions(&self, state: &Self::State, visit: impl FnMut(Self::Action, Self::Cost));
    /// Makes a move that [`actions`](Self::actions) listed.
    fn apply(&self, state: &mut Self::State, action: &Self::Action);
    /// Undoes the move just made.
    fn undo(&self, state: &mut Self::State, action: &Self::Action);
    /// Returns whether `second` is the inverse of `first`.
    fn cancels(&self, first: &Self::Action, second: &Self::Action) -> bool;
}

/// A space in which a small *anchor*, such as the cell of a puzzle's blank, decides what strings of
/// moves do. That is what [`MovePruning`](crate::MovePruning) needs.
///
/// Each move has a *letter*, unique among those from its state. The promise is that from any two states
/// with the same anchor, the same strings of letters are legal, in the same order, at the same costs
/// and with the same anchors on the path; and that two strings which meet when played from the anchor's
/// representative meet when played from any of them.
#[doc(alias("FSM pruning", "blank position", "operator"))]
pub trait Anchored: Space {
    /// Returns the number of anchors: 1 if every move is always legal.
    fn anchors(&self) -> usize;
    /// Returns the anchor of `state`, below [`anchors`](Self::anchors).
    fn anchor(&self, state: &Self::State) -> usize;
    /// Returns a state with this anchor whose pieces all differ.
    fn representative(&self, anchor: usize) -> Self::State;
    /// Returns the number of letters.
    fn letters(&self) -> usize;
    /// Returns the letter of `action`, below [`letters`](Self::letters).
    fn letter(&self, action: &Self::Action) -> usize;
}

/// Visits the successors of `state`, and returns the first error of the space or of `visit`. The
/// successor function cannot be cut short, so `visit` also sees those that follow an error.
#[inline(always)]
pub(crate) fn expand<S: Space + ?Sized>(
    space: &S,
    state: &S::State,
    parent: Option<&S::State>,
    visit: impl FnMut(S::Action, S::State, S::Cost) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut visitor = Visitor { parent, visit, error: FirstError::default() };
    space.successors(state, &mut visitor);
    visitor.error.into_result()
}

/// Turns a closure into a receiver of successors.
struct Visitor<'a, State, F> {
    parent: Option<&'a State>,
    visit: F,
    error: FirstError,
}

impl<S: Space + ?Sized, F> Successors<S> for Visitor<'_, S::State, F>
where
    F: FnMut(S::Action, S::State, S::Cost) -> Result<(), Error>,
{
    #[inline(always)]
    fn push(&mut self, action: S::Action, state: S::State, cost: S::Cost) {
        if let Err(error) = (self.visit)(action, state, cost) {
            self.error.record(error);
        }
    }

    fn fail(&mut self, error: impl Into<Box<dyn std::error::Error + Send + Sync>>) {
        self.error.record(Error::Space(error.into()));
    }

    #[inline]
    fn parent(&self) -> Option<S::State> {
        self.parent.cloned()
    }
}

/// A move of the space `S`: its action, the state that it leads to, and its cost.
pub(crate) type Move<S> = (<S as Space>::Action, <S as Space>::State, <S as Space>::Cost);

/// Collects the successors of `state`, for code that is not on a search's hot path.
pub(crate) fn list_moves<S: Space>(
    space: &S,
    state: &S::State,
    parent: Option<&S::State>,
) -> Result<Vec<Move<S>>, Error> {
    let mut moves = Vec::new();
    expand(space, state, parent, |action, child, cost| {
        moves.push((action, child, cost));
        Ok(())
    })?;
    Ok(moves)
}

/// Returns the bytes of one copy of `state`, including what it owns on the heap.
pub(crate) fn state_bytes<S: Space>(space: &S, state: &S::State) -> usize {
    size_of::<S::State>() + space.heap_bytes(state)
}

/// The first error of an expansion. `Successors::push` returns nothing, so the receiver records an
/// error here, and the search checks for it once the successor function has returned.
#[derive(Default)]
pub(crate) struct FirstError(Option<Error>);

impl FirstError {
    #[inline(always)]
    pub(crate) fn record(&mut self, error: Error) {
        self.0 = Some(earlier_of(self.0.take(), error));
    }

    #[inline(always)]
    pub(crate) fn into_result(self) -> Result<(), Error> {
        match self.0 {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }
}

/// Takes values rather than `&mut self`: if the receiver's address reached this call, which is out
/// of line, the compiler could not keep the receiver's fields in registers.
#[cold]
fn earlier_of(earlier: Option<Error>, later: Error) -> Error {
    match earlier {
        // A failure of the space may be retried, so it must not hide a fault that is final.
        Some(Error::Space(_)) if !matches!(later, Error::Space(_)) => later,
        None => later,
        Some(earlier) => earlier,
    }
}
