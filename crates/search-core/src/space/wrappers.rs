//! Spaces that wrap another space: pointers, and the reversal of its moves.

use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::Arc;

use super::traits::{Anchored, InPlace, Ranked, Reversible, Space, Successors};

/// Passes an inner space's successors on to the receiver of the `Outer` space's.
///
/// The two spaces have the same states, actions and costs, but `Successors<Outer>` and
/// `Successors<Inner>` are different traits. Once inlined, this compiles to nothing.
struct ForwardingSink<'a, Outer, N> {
    receiver: &'a mut N,
    outer: PhantomData<Outer>,
}

#[inline(always)]
fn forward<Outer: Space, N: Successors<Outer>>(receiver: &mut N) -> ForwardingSink<'_, Outer, N> {
    ForwardingSink { receiver, outer: PhantomData }
}

impl<Outer, Inner, N> Successors<Inner> for ForwardingSink<'_, Outer, N>
where
    Outer: Space,
    Inner: Space<State = Outer::State, Action = Outer::Action, Cost = Outer::Cost>,
    N: Successors<Outer>,
{
    #[inline(always)]
    fn push(&mut self, action: Inner::Action, state: Inner::State, cost: Inner::Cost) {
        self.receiver.push(action, state, cost);
    }

    fn fail(&mut self, error: impl Into<Box<dyn std::error::Error + Send + Sync>>) {
        self.receiver.fail(error);
    }

    #[inline(always)]
    fn parent(&self) -> Option<Inner::State> {
        self.receiver.parent()
    }
}

macro_rules! impl_space_for_pointers {
    ($($pointer:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<S: Space> Space for $pointer {
            type State = S::State;
            type Action = S::Action;
            type Cost = S::Cost;

            #[inline(always)]
            fn successors(&self, state: &S::State, next: &mut impl Successors<Self>) {
                S::successors(self, state, &mut forward::<Self, _>(next));
            }

            #[inline(always)]
            fn heap_bytes(&self, state: &S::State) -> usize {
                S::heap_bytes(self, state)
            }

            #[inline(always)]
            fn has_equal_costs(&self) -> bool {
                S::has_equal_costs(self)
            }

            fn only_action(&self) -> Option<S::Action> {
                S::only_action(self)
            }
        }

        impl<S: Reversible> Reversible for $pointer {
            #[inline(always)]
            fn predecessors(&self, state: &S::State, previous: &mut impl Successors<Self>) {
                S::predecessors(self, state, &mut forward::<Self, _>(previous));
            }
        }

        impl<S: Ranked> Ranked for $pointer {
            const HAS_PLAIN_STATES: bool = S::HAS_PLAIN_STATES;

            #[inline(always)]
            fn size(&self) -> usize {
                S::size(self)
            }

            #[inline(always)]
            fn rank(&self, state: &S::State) -> usize {
                S::rank(self, state)
            }

            #[inline(always)]
            fn unrank(&self, rank: usize) -> S::State {
                S::unrank(self, rank)
            }
        }

        impl<S: Anchored> Anchored for $pointer {
            fn anchors(&self) -> usize {
                S::anchors(self)
            }

            fn anchor(&self, state: &S::State) -> usize {
                S::anchor(self, state)
            }

            fn representative(&self, anchor: usize) -> S::State {
                S::representative(self, anchor)
            }

            #[inline(always)]
            fn letters(&self) -> usize {
                S::letters(self)
            }

            #[inline(always)]
            fn letter(&self, action: &S::Action) -> usize {
                S::letter(self, action)
            }
        }

        impl<S: InPlace> InPlace for $pointer {
            #[inline(always)]
            fn actions(&self, state: &S::State, visit: impl FnMut(S::Action, S::Cost)) {
                S::actions(self, state, visit);
            }

            #[inline(always)]
            fn apply(&self, state: &mut S::State, action: &S::Action) {
                S::apply(self, state, action);
            }

            #[inline(always)]
            fn undo(&self, state: &mut S::State, action: &S::Action) {
                S::undo(self, state, action);
            }

            #[inline(always)]
            fn cancels(&self, first: &S::Action, second: &S::Action) -> bool {
                S::cancels(self, first, second)
            }
        }
    )*};
}
impl_space_for_pointers!(&S, Box<S>, Rc<S>, Arc<S>);

/// A space with every move reversed.
#[derive(Clone, Copy, Debug)]
#[doc(alias("transpose", "backward"))]
pub struct Reversed<S>(pub S);

impl<S: Reversible> Space for Reversed<S> {
    type State = S::State;
    type Action = S::Action;
    type Cost = S::Cost;

    #[inline(always)]
    fn successors(&self, state: &S::State, next: &mut impl Successors<Self>) {
        self.0.predecessors(state, &mut forward::<Self, _>(next));
    }

    #[inline(always)]
    fn heap_bytes(&self, state: &S::State) -> usize {
        self.0.heap_bytes(state)
    }

    #[inline(always)]
    fn has_equal_costs(&self) -> bool {
        self.0.has_equal_costs()
    }
}

impl<S: Reversible + Ranked> Ranked for Reversed<S> {
    const HAS_PLAIN_STATES: bool = S::HAS_PLAIN_STATES;

    #[inline(always)]
    fn size(&self) -> usize {
        self.0.size()
    }

    #[inline(always)]
    fn rank(&self, state: &S::State) -> usize {
        self.0.rank(state)
    }

    #[inline(always)]
    fn unrank(&self, rank: usize) -> S::State {
        self.0.unrank(rank)
    }
}
