//! Spaces made of closures.

use std::convert::Infallible;
use std::marker::PhantomData;

use crate::{Cost, Ranked, Reversible, Space, Successors};

type BoxedError = Box<dyn std::error::Error + Send + Sync>;

/// A space made by [`from_fn`] or [`try_from_fn`].
#[derive(Clone)]
pub struct FnSpace<State, F, P = (), R = ()> {
    successors: F,
    predecessors: P,
    ranking: R,
    state: PhantomData<fn(&State)>,
}

/// Makes a space from a function that lists a state's moves as `(action, successor, cost)`.
///
/// An array or a lazy iterator is faster than a `Vec`.
pub fn from_fn<State, A, C, I>(
    successors: impl Fn(&State) -> I + Clone,
) -> FnSpace<State, impl Fn(&State) -> Result<I, Infallible> + Clone>
where
    I: IntoIterator<Item = (A, State, C)>,
{
    try_from_fn(
        #[inline(always)]
        move |state: &State| Ok(successors(state)),
    )
}

/// Makes a space from a successor function that can fail.
///
/// # Examples
///
/// ```
/// use search_core::{Error, bfs, try_from_fn};
///
/// let doubling = try_from_fn(|&n: &u8| u8::try_from(u32::from(n) * 2).map(|m| [((), m, 1)]));
/// let Err(Error::Space(cause)) = bfs(&doubling, 1, |&n| n == 3) else { panic!() };
/// assert!(cause.is::<std::num::TryFromIntError>());
/// ```
pub fn try_from_fn<State, A, C, I, E, F>(successors: F) -> FnSpace<State, F>
where
    F: Fn(&State) -> Result<I, E>,
    I: IntoIterator<Item = (A, State, C)>,
{
    FnSpace { successors, predecessors: (), ranking: (), state: PhantomData }
}

impl<State, F, P, R> FnSpace<State, F, P, R> {
    /// Makes the space [`Reversible`], given the moves that lead to a state.
    pub fn with_predecessors<I>(
        self,
        predecessors: impl Fn(&State) -> I,
    ) -> FnSpace<State, F, impl Fn(&State) -> Result<I, Infallible>, R> {
        let Self { successors, ranking, state, .. } = self;
        let predecessors = move |state: &State| Ok(predecessors(state));
        FnSpace { successors, predecessors, ranking, state }
    }

    /// Makes the space [`Reversible`], on the promise that every move can be undone at its cost.
    pub fn undirected(self) -> FnSpace<State, F, F, R>
    where
        F: Clone,
    {
        let Self { successors, ranking, state, .. } = self;
        FnSpace { predecessors: successors.clone(), successors, ranking, state }
    }

    /// Makes the space [`Ranked`], given a numbering of its states within `0..size`.
    pub fn with_ranks<Rank, Unrank>(
        self,
        size: usize,
        rank: Rank,
        unrank: Unrank,
    ) -> FnSpace<State, F, P, (usize, Rank, Unrank)>
    where
        Rank: Fn(&State) -> usize,
        Unrank: Fn(usize) -> State,
    {
        let Self { successors, predecessors, state, .. } = self;
        FnSpace { successors, predecessors, ranking: (size, rank, unrank), state }
    }
}

#[inline(always)]
fn push_all<S: Space>(
    moves: Result<impl IntoIterator<Item = (S::Action, S::State, S::Cost)>, impl Into<BoxedError>>,
    next: &mut impl Successors<S>,
) {
    match moves {
        Ok(moves) => {
            // Not `for_each`, whose `fold` the compiler leaves out of line.
            for (action, state, cost) in moves {
                next.push(action, state, cost);
            }
        }
        Err(error) => next.fail(error),
    }
}

impl<State, A, C, I, E, F, P, R> Space for FnSpace<State, F, P, R>
where
    State: Clone + PartialEq,
    A: Clone,
    C: Cost,
    I: IntoIterator<Item = (A, State, C)>,
    E: Into<BoxedError>,
    F: Fn(&State) -> Result<I, E>,
{
    type State = State;
    type Action = A;
    type Cost = C;

    #[inline(always)]
    fn successors(&self, state: &State, next: &mut impl Successors<Self>) {
        push_all((self.successors)(state), next);
    }
}

impl<State, I, E, F, P, R> Reversible for FnSpace<State, F, P, R>
where
    Self: Space<State = State>,
    I: IntoIterator<Item = (Self::Action, State, Self::Cost)>,
    E: Into<BoxedError>,
    P: Fn(&State) -> Result<I, E>,
{
    #[inline(always)]
    fn predecessors(&self, state: &State, previous: &mut impl Successors<Self>) {
        push_all((self.predecessors)(state), previous);
    }
}

impl<State, F, P, Rank, Unrank> Ranked for FnSpace<State, F, P, (usize, Rank, Unrank)>
where
    Self: Space<State = State>,
    Rank: Fn(&State) -> usize,
    Unrank: Fn(usize) -> State,
{
    fn size(&self) -> usize {
        self.ranking.0
    }

    #[inline(always)]
    fn rank(&self, state: &State) -> usize {
        (self.ranking.1)(state)
    }

    #[inline(always)]
    fn unrank(&self, rank: usize) -> State {
        (self.ranking.2)(rank)
    }
}
