//! The forms in which a closure can list its moves. A wrapper type for each selects the right trait
//! impl.

// These types are in public signatures, so they are `pub`, but they cannot be named outside.
#![allow(unreachable_pub)]

use std::marker::PhantomData;

use super::traits::{Space, Successors};

/// A function that lists moves, in any of the forms.
pub trait SuccessorFn<State> {
    type Action;
    type Cost;

    /// See [`Space::has_equal_costs`].
    const HAS_EQUAL_COSTS: bool = false;
    /// See [`Space::only_action`].
    const ONLY_ACTION: Option<Self::Action> = None;

    /// Calls the function, and pushes what it returns.
    fn list<S>(&self, state: &State, next: &mut impl Successors<S>)
    where
        S: Space<State = State, Action = Self::Action, Cost = Self::Cost>;
}

#[inline(always)]
fn push_all<S: Space>(
    moves: impl IntoIterator<Item = (S::Action, S::State, S::Cost)>,
    next: &mut impl Successors<S>,
) {
    // Not `for_each`, whose `fold` the compiler leaves out of line.
    for (action, state, cost) in moves {
        next.push(action, state, cost);
    }
}

impl<State, A, C, I: IntoIterator<Item = (A, State, C)>, F: Fn(&State) -> I> SuccessorFn<State>
    for F
{
    type Action = A;
    type Cost = C;

    #[inline(always)]
    fn list<S>(&self, state: &State, next: &mut impl Successors<S>)
    where
        S: Space<State = State, Action = A, Cost = C>,
    {
        push_all(self(state), next);
    }
}

/// A successor function that can fail; see [`try_from_fn`](crate::try_from_fn).
#[derive(Clone)]
pub struct Fallible<F>(pub(super) F);

impl<State, A, C, I, E, F> SuccessorFn<State> for Fallible<F>
where
    I: IntoIterator<Item = (A, State, C)>,
    E: Into<Box<dyn std::error::Error + Send + Sync>>,
    F: Fn(&State) -> Result<I, E>,
{
    type Action = A;
    type Cost = C;

    #[inline(always)]
    fn list<S>(&self, state: &State, next: &mut impl Successors<S>)
    where
        S: Space<State = State, Action = A, Cost = C>,
    {
        match (self.0)(state) {
            Ok(moves) => push_all(moves, next),
            Err(error) => next.fail(error),
        }
    }
}

/// A successor function that lists only states; see [`from_states`](crate::from_states).
#[derive(Clone)]
pub struct BareStates<F>(pub(super) F);

impl<State, I: IntoIterator<Item = State>, F: Fn(&State) -> I> SuccessorFn<State>
    for BareStates<F>
{
    type Action = ();
    // A count of moves, which can then be compared with lengths and used as an index.
    type Cost = usize;

    const HAS_EQUAL_COSTS: bool = true;
    const ONLY_ACTION: Option<()> = Some(());

    #[inline(always)]
    fn list<S>(&self, state: &State, next: &mut impl Successors<S>)
    where
        S: Space<State = State, Action = Self::Action, Cost = Self::Cost>,
    {
        for child in (self.0)(state) {
            next.push((), child, 1);
        }
    }
}

/// A successor function that lists states with costs; see [`from_pairs`](crate::from_pairs).
#[derive(Clone)]
pub struct Pairs<F>(pub(super) F);

impl<State, C, I: IntoIterator<Item = (State, C)>, F: Fn(&State) -> I> SuccessorFn<State>
    for Pairs<F>
{
    type Action = ();
    type Cost = C;

    const ONLY_ACTION: Option<()> = Some(());

    #[inline(always)]
    fn list<S>(&self, state: &State, next: &mut impl Successors<S>)
    where
        S: Space<State = State, Action = Self::Action, Cost = Self::Cost>,
    {
        for (child, cost) in (self.0)(state) {
            next.push((), child, cost);
        }
    }
}

/// A successor function that pushes its moves; see [`from_visitor`](crate::from_visitor).
#[derive(Clone)]
pub struct Visiting<F, A, C> {
    pub(super) visit: F,
    pub(super) moves: PhantomData<fn(A, C)>,
}

impl<State, A, C, F: Fn(&State, &mut dyn FnMut(A, State, C))> SuccessorFn<State>
    for Visiting<F, A, C>
{
    type Action = A;
    type Cost = C;

    #[inline(always)]
    fn list<S>(&self, state: &State, next: &mut impl Successors<S>)
    where
        S: Space<State = State, Action = Self::Action, Cost = Self::Cost>,
    {
        (self.visit)(state, &mut |action, child, cost| next.push(action, child, cost));
    }
}
