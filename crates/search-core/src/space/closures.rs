//! Spaces made of closures.

use std::cell::RefCell;
use std::marker::PhantomData;

use super::successor_fn::{BareStates, Fallible, Pairs, SuccessorFn, Visiting};
use super::traits::{Ranked, Reversible, Space, Successors};
use crate::base::Cost;

/// A space made by [`from_fn`], [`from_states`], [`from_pairs`], [`from_visitor`] or [`try_from_fn`].
///
/// `F` lists the successors. `P`, the predecessors, and `R`, the ranking, are `()` until they are
/// given, so the space implements only the traits that its closures support. `M` measures what a state
/// owns on the heap.
#[derive(Clone)]
pub struct FnSpace<State, F, P = (), R = (), M = ()> {
    successors: F,
    predecessors: P,
    ranking: R,
    heap_bytes: M,
    state: PhantomData<fn(&State)>,
}

/// Makes a space from a function that lists a state's moves as `(action, successor, cost)`.
///
/// An array or a lazy iterator is faster than a `Vec`. The list may not borrow the state: copy the
/// state, collect the moves, or use [`from_visitor`]. A named function that returns
/// `impl Iterator<Item = ...>` has to say that it borrows nothing, by adding `+ use<>`. A closure
/// that changes what it captures needs [`fn_mut`].
///
/// The function is called again for each state of a solution, and must list the same moves then.
pub fn from_fn<State, A, C, I, F>(successors: F) -> FnSpace<State, F>
where
    F: Fn(&State) -> I,
    I: IntoIterator<Item = (A, State, C)>,
{
    FnSpace::new(successors)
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
pub fn try_from_fn<State, A, C, I, E, F>(successors: F) -> FnSpace<State, Fallible<F>>
where
    F: Fn(&State) -> Result<I, E>,
    I: IntoIterator<Item = (A, State, C)>,
{
    FnSpace::new(Fallible(successors))
}

/// Makes a space from a function that lists the states one move away. Each move costs 1.
///
/// Costs are `usize`, so a heuristic must return `usize` too. If the compiler says "expected `usize`",
/// convert the estimate, or use [`from_pairs`] with a cost of 1 in the type that you want.
///
/// If the compiler says "lifetime may not live long enough", the list borrows the state: collect it into
/// a `Vec`. See [`from_fn`].
///
/// # Examples
///
/// ```
/// use search_core::{bfs, from_states};
///
/// let space = from_states(|&n: &u32| [n + 1, n * 3]);
/// assert_eq!(bfs(space, 1, |&n| n == 13)?.found().unwrap().states(), [1, 3, 4, 12, 13]);
/// # Ok::<(), search_core::Error>(())
/// ```
#[doc(alias("neighbours", "neighbors", "unweighted"))]
pub fn from_states<State, I, F>(successors: F) -> FnSpace<State, BareStates<F>>
where
    F: Fn(&State) -> I,
    I: IntoIterator<Item = State>,
{
    FnSpace::new(BareStates(successors))
}

/// Makes a space from a function that lists a state's moves as `(successor, cost)`.
///
/// # Examples
///
/// ```
/// use search_core::{dijkstra, from_pairs};
///
/// let space = from_pairs(|&n: &u32| [(n + 1, 1), (n * 3, 5)]);
/// assert_eq!(dijkstra(space, 1, |&n| n == 13)?.cost(), Some(9));
/// # Ok::<(), search_core::Error>(())
/// ```
#[doc(alias = "weighted")]
pub fn from_pairs<State, C, I, F>(successors: F) -> FnSpace<State, Pairs<F>>
where
    F: Fn(&State) -> I,
    I: IntoIterator<Item = (State, C)>,
{
    FnSpace::new(Pairs(successors))
}

/// Makes a space from a function that hands each move to `push(action, successor, cost)`.
///
/// It builds no list, and may borrow the state throughout. IDA* searches below each move inside its
/// `push`, and so calls the function again before it has returned: do not hold a `RefCell` across one.
///
/// # Examples
///
/// ```
/// use search_core::{bfs, from_visitor};
///
/// let deletions = from_visitor(|word: &String, push| {
///     for (position, letter) in word.char_indices() {
///         push(letter, format!("{}{}", &word[..position], &word[position + 1..]), 1);
///     }
/// });
/// let solution = bfs(deletions, "search".to_owned(), |word| word == "arc")?.found().unwrap();
/// assert_eq!(solution.actions(), ['s', 'e', 'h']);
/// # Ok::<(), search_core::Error>(())
/// ```
#[doc(alias("push", "callback"))]
pub fn from_visitor<State, A, C, F>(successors: F) -> FnSpace<State, Visiting<F, A, C>>
where
    F: Fn(&State, &mut dyn FnMut(A, State, C)),
{
    FnSpace::new(Visiting { visit: successors, moves: PhantomData })
}

/// Lets a closure that changes what it captures serve as successors, a heuristic or a goal.
///
/// The result cannot be shared among threads. A search may call its successor function again along the
/// final path, so one that counts its calls will count those too.
///
/// # Examples
///
/// ```
/// use search_core::{bfs, fn_mut, from_states};
///
/// let mut largest = 0;
/// let space = from_states(fn_mut(|&n: &u32| {
///     largest = largest.max(n);
///     [n + 1, n * 2]
/// }));
/// assert_eq!(bfs(space, 1, |&n| n == 5)?.cost(), Some(3));
/// assert_eq!(largest, 4);
/// # Ok::<(), search_core::Error>(())
/// ```
#[doc(alias("FnMut", "from_fn_mut"))]
pub fn fn_mut<State, T>(function: impl FnMut(&State) -> T) -> impl Fn(&State) -> T {
    let function = RefCell::new(function);
    // The borrow ends before the search sees the result, and so before IDA* could call it again.
    move |state| function.borrow_mut()(state)
}

impl<State, F> FnSpace<State, F> {
    fn new(successors: F) -> Self {
        Self { successors, predecessors: (), ranking: (), heap_bytes: (), state: PhantomData }
    }
}

/// A function that measures a state's heap memory, or `()` for none. Unnameable outside the crate.
#[allow(unreachable_pub)]
pub trait HeapBytesFn<State> {
    fn of(&self, state: &State) -> usize;
}

impl<State> HeapBytesFn<State> for () {
    #[inline(always)]
    fn of(&self, _: &State) -> usize {
        0
    }
}

impl<State, M: Fn(&State) -> usize> HeapBytesFn<State> for M {
    #[inline(always)]
    fn of(&self, state: &State) -> usize {
        self(state)
    }
}

impl<State, F, P, R, M> FnSpace<State, F, P, R, M> {
    /// Reports the bytes that a state owns on the heap, so that a [memory limit](crate::Limits::memory)
    /// counts them; see [`Space::heap_bytes`].
    ///
    /// # Examples
    ///
    /// ```
    /// use search_core::{Limits, Outcome, Problem, Searcher, from_states};
    ///
    /// let words = from_states(|word: &String| ["a", "b"].map(|letter| word.clone() + letter));
    /// let words = words.with_heap_bytes(String::capacity);
    /// let outcome = Problem::new(words, "a".repeat(1000)).bfs().run_within(&Limits::new().memory(1 << 20))?;
    /// assert!(matches!(outcome, Outcome::Stopped(stop) if stop.stats().generated < 1000));
    /// # Ok::<(), search_core::Error>(())
    /// ```
    pub fn with_heap_bytes<New>(self, heap_bytes: New) -> FnSpace<State, F, P, R, New>
    where
        New: Fn(&State) -> usize,
    {
        let Self { successors, predecessors, ranking, state, .. } = self;
        FnSpace { successors, predecessors, ranking, heap_bytes, state }
    }

    /// Makes the space [`Reversible`], given the moves that lead to a state, each as
    /// `(action, predecessor, cost)`.
    pub fn with_predecessors<I, New>(self, predecessors: New) -> FnSpace<State, F, New, R, M>
    where
        New: Fn(&State) -> I,
    {
        let Self { successors, ranking, heap_bytes, state, .. } = self;
        FnSpace { successors, predecessors, ranking, heap_bytes, state }
    }

    /// Makes the space [`Reversible`], given the moves that lead to a state as another space of any form,
    /// such as `from_pairs(predecessors)`.
    pub fn with_reverse<New>(self, reverse: FnSpace<State, New>) -> FnSpace<State, F, New, R, M> {
        let Self { successors, ranking, heap_bytes, state, .. } = self;
        FnSpace { successors, predecessors: reverse.successors, ranking, heap_bytes, state }
    }

    /// Makes the space [`Reversible`], on the promise that every move can be undone at its cost.
    pub fn undirected(self) -> FnSpace<State, F, F, R, M>
    where
        F: Clone,
    {
        let Self { successors, ranking, heap_bytes, state, .. } = self;
        FnSpace { predecessors: successors.clone(), successors, ranking, heap_bytes, state }
    }

    /// Makes the space [`Ranked`], given a numbering of its states within `0..size`.
    pub fn with_ranks<Rank, Unrank>(
        self,
        size: usize,
        rank: Rank,
        unrank: Unrank,
    ) -> FnSpace<State, F, P, (usize, Rank, Unrank), M>
    where
        Rank: Fn(&State) -> usize,
        Unrank: Fn(usize) -> State,
    {
        let Self { successors, predecessors, heap_bytes, state, .. } = self;
        FnSpace { successors, predecessors, ranking: (size, rank, unrank), heap_bytes, state }
    }
}

impl<State: Clone + PartialEq, F, P, R, M: HeapBytesFn<State>> Space for FnSpace<State, F, P, R, M>
where
    F: SuccessorFn<State, Action: Clone, Cost: Cost>,
{
    type State = State;
    type Action = F::Action;
    type Cost = F::Cost;

    #[inline(always)]
    fn successors(&self, state: &State, next: &mut impl Successors<Self>) {
        self.successors.list(state, next);
    }

    #[inline(always)]
    fn heap_bytes(&self, state: &State) -> usize {
        self.heap_bytes.of(state)
    }

    #[inline(always)]
    fn has_equal_costs(&self) -> bool {
        F::HAS_EQUAL_COSTS
    }

    fn only_action(&self) -> Option<F::Action> {
        F::ONLY_ACTION
    }
}

// Without `do_not_recommend`, the compiler would complain that `()` is no closure, and hide the
// trait's own advice.
#[diagnostic::do_not_recommend]
impl<State, F, P, R, M> Reversible for FnSpace<State, F, P, R, M>
where
    Self: Space<State = State>,
    P: SuccessorFn<State, Action = Self::Action, Cost = Self::Cost>,
{
    #[inline(always)]
    fn predecessors(&self, state: &State, previous: &mut impl Successors<Self>) {
        self.predecessors.list(state, previous);
    }
}

#[diagnostic::do_not_recommend]
impl<State, F, P, Rank, Unrank, M> Ranked for FnSpace<State, F, P, (usize, Rank, Unrank), M>
where
    Self: Space<State = State>,
    Rank: Fn(&State) -> usize,
    Unrank: Fn(usize) -> State,
{
    fn size(&self) -> usize {
        let (size, _, _) = self.ranking;
        size
    }

    #[inline(always)]
    fn rank(&self, state: &State) -> usize {
        let (_, rank, _) = &self.ranking;
        rank(state)
    }

    #[inline(always)]
    fn unrank(&self, rank: usize) -> State {
        let (_, _, unrank) = &self.ranking;
        unrank(rank)
    }
}
