//! The link between a puzzle and the simpler one that a table is built on.

use crate::space::{FnSpace, Ranked, Reversible};

/// A space that simplifies a puzzle whose states are of the type `State`.
///
/// The promise is that every goal projects to one of the table's goals, and that each move of the
/// puzzle either leaves the projection as it is, or is a move here that costs no more.
/// [`check_heuristic`](crate::Problem::check_heuristic) looks for a violation.
///
/// # Examples
///
/// ```
/// use search_core::pdb::{Abstraction, Pdb, PdbBuilder};
/// use search_core::{Limits, Problem, Ranked, Reversible, Searcher, Space, Successors, from_states};
///
/// /// The last digit of a counter that moves by one.
/// struct LastDigit;
///
/// impl Space for LastDigit {
///     type State = usize;
///     type Action = ();
///     type Cost = usize;
///
///     fn successors(&self, digit: &usize, next: &mut impl Successors<Self>) {
///         next.push((), (digit + 1) % 10, 1);
///         next.push((), (digit + 9) % 10, 1);
///     }
/// }
///
/// impl Reversible for LastDigit {
///     fn predecessors(&self, digit: &usize, previous: &mut impl Successors<Self>) {
///         self.successors(digit, previous);
///     }
/// }
///
/// impl Ranked for LastDigit {
///     fn size(&self) -> usize { 10 }
///     fn rank(&self, &digit: &usize) -> usize { digit }
///     fn unrank(&self, rank: usize) -> usize { rank }
/// }
///
/// impl Abstraction<u16> for LastDigit {
///     fn project(&self, counter: &u16) -> usize { usize::from(counter % 10) }
/// }
///
/// // This type has no closure in it, so a struct can hold it.
/// let table: Pdb<LastDigit> = PdbBuilder::new(LastDigit, [0]).build(&Limits::new())?;
/// let counter = from_states(|&n: &u16| [(n + 1) % 1000, (n + 999) % 1000]);
/// let problem = Problem::new(counter, 996).goal_states([0]).with_heuristic(table);
/// assert_eq!(problem.astar().run()?.cost(), Some(4));
/// # Ok::<(), search_core::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say which of its states stands for a `{State}`",
    note = "implement `pdb::Abstraction<{State}>` for it, or, if it is made of closures, call `.through(|state| ..)` on its table"
)]
#[doc(alias("homomorphism", "projection", "pattern"))]
pub trait Abstraction<State>: Ranked + Reversible {
    /// Returns the abstract state that stands for `state`.
    fn project(&self, state: &State) -> Self::State;
}

/// A space made of closures stands for itself. [`Pdb::through`](super::Pdb::through) leads to it from
/// the states of a larger one.
#[diagnostic::do_not_recommend]
impl<State: Clone, F, P, R> Abstraction<State> for FnSpace<State, F, P, R>
where
    Self: Ranked<State = State> + Reversible,
{
    #[inline(always)]
    fn project(&self, state: &State) -> State {
        state.clone()
    }
}
