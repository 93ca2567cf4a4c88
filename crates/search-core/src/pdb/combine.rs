//! Several heuristics as one: the largest of their estimates, or the sum.
//!
//! Neither can decrease as more parts are evaluated. So once the parts so far pass the slack, the child
//! is pruned and the rest are skipped. Their memos stay the parent's, which is harmless, as a pruned
//! child's memo is never used.

use crate::base::{Cost, max_cost};
use crate::problem::{FnHeuristic, Heuristic, Prefetch};

/// The largest of several estimates, which is admissible if each of them is.
///
/// It holds a pair of heuristics, an array of one type of them, or a `Vec`. Pairs nest. Put the strongest
/// first. A `Vec` updates and prefetches only its first, and asks the others from scratch where that one
/// does not prune.
///
/// # Examples
///
/// ```
/// use search_core::pdb::{Max, PdbBuilder};
/// use search_core::{Limits, Problem, Searcher, from_states};
///
/// // A king on a board of 100 by 100, and one table for his rank and for his file.
/// let steps = |&x: &usize| [x.saturating_sub(1), x, (x + 1).min(99)];
/// let line = from_states(steps).undirected().with_ranks(100, |&x| x, |x| x);
/// let table = PdbBuilder::new(line, [0]).build(&Limits::new())?;
/// let both = Max([0, 1].map(|axis| table.through(move |square: &[usize; 2]| square[axis])));
///
/// let king = from_states(|[x, y]: &[usize; 2]| steps(x).map(|x| steps(y).map(|y| [x, y])).concat());
/// // A closure can join in.
/// let both = Max::of(both, |&[x, y]: &[usize; 2]| (x + y) / 2);
/// let outcome = Problem::new(king, [30, 70]).goal_states([[0, 0]]).with_heuristic(both).idastar().run()?;
/// assert_eq!((outcome.cost(), outcome.stats().expanded), (Some(70), 70));
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[doc(alias = "maximum")]
pub struct Max<T>(pub T);

/// The sum of several estimates, which is admissible only if no move is charged to two of them.
///
/// It holds what a [`Max`] can. Where each move changes one abstraction only, as with disjoint sets of
/// discs in the Towers of Hanoi, plain tables can be added as they are. Otherwise
/// [`additive`](super::additive) shares out the moves, and has an example.
/// [`check_heuristic`](crate::Problem::check_heuristic) names a move that is charged twice, as one that
/// lowers the estimate by more than it costs.
#[derive(Clone, Copy, Debug)]
#[doc(alias("additive", "disjoint"))]
pub struct Sum<T>(pub T);

#[inline(always)]
fn sum_of<C: Cost>(a: C, b: C) -> C {
    // Adding to zero first refuses an `a` that is no valid cost.
    match C::ZERO.try_add(a).and_then(|a| a.try_add(b)) {
        Some(sum) => sum,
        // A dead end stays one. A sum too large for the type must not become one, and either part is
        // still admissible.
        None => max_cost(a, b),
    }
}

/// Implements the traits for `$combined`, whose estimates are joined by the function `$join`. Each part
/// gets the whole slack: that may be more than a sum leaves it, which only means that it skips less.
macro_rules! impl_combined {
    ($combined:ident, $join:ident) => {
        impl<H, F> $combined<(H, FnHeuristic<F>)> {
            /// Combines a heuristic with a plain closure. Name the type of the closure's argument.
            pub fn of<State, C>(heuristic: H, estimate: F) -> Self
            where
                F: Fn(&State) -> C,
            {
                Self((heuristic, FnHeuristic(estimate)))
            }
        }

        impl<State, Action, A, B> Heuristic<State, Action> for $combined<(A, B)>
        where
            A: Heuristic<State, Action>,
            B: Heuristic<State, Action, Cost = A::Cost>,
        {
            type Cost = A::Cost;
            type Memo = (A::Memo, B::Memo);

            #[inline(always)]
            fn evaluate(&self, state: &State) -> (A::Cost, Self::Memo) {
                let Self((a, b)) = self;
                let (a_h, a_memo) = a.evaluate(state);
                let (b_h, b_memo) = b.evaluate(state);
                ($join(a_h, b_h), (a_memo, b_memo))
            }

            #[inline(always)]
            fn update(
                &self,
                (a_memo, b_memo): &Self::Memo,
                action: &Action,
                child: &State,
                slack: A::Cost,
            ) -> (A::Cost, Self::Memo) {
                let Self((a, b)) = self;
                let (a_h, a_memo) = a.update(a_memo, action, child, slack);
                if a_h > slack {
                    return (a_h, (a_memo, *b_memo));
                }
                let (b_h, b_memo) = b.update(b_memo, action, child, slack);
                ($join(a_h, b_h), (a_memo, b_memo))
            }
        }

        /// The entries have been fetched, so `resolve` reads all rather than branch between them.
        impl<State, Action, A, B> Prefetch<State, Action> for $combined<(A, B)>
        where
            A: Prefetch<State, Action>,
            B: Prefetch<State, Action, Cost = A::Cost>,
        {
            type Probe = (A::Probe, B::Probe);

            #[inline(always)]
            fn probe(
                &self,
                (a_memo, b_memo): &Self::Memo,
                action: &Action,
                child: &State,
            ) -> Self::Probe {
                let Self((a, b)) = self;
                (a.probe(a_memo, action, child), b.probe(b_memo, action, child))
            }

            #[inline(always)]
            fn follow(&self, (a_probe, b_probe): &mut Self::Probe) {
                let Self((a, b)) = self;
                a.follow(a_probe);
                b.follow(b_probe);
            }

            #[inline(always)]
            fn resolve(
                &self,
                (a_memo, b_memo): &Self::Memo,
                (a_probe, b_probe): &Self::Probe,
                slack: A::Cost,
            ) -> (A::Cost, Self::Memo) {
                let Self((a, b)) = self;
                let (a_h, a_memo) = a.resolve(a_memo, a_probe, slack);
                let (b_h, b_memo) = b.resolve(b_memo, b_probe, slack);
                ($join(a_h, b_h), (a_memo, b_memo))
            }
        }

        impl<State, Action, H, const N: usize> Heuristic<State, Action> for $combined<[H; N]>
        where
            H: Heuristic<State, Action>,
        {
            type Cost = H::Cost;
            type Memo = [H::Memo; N];

            #[inline(always)]
            fn evaluate(&self, state: &State) -> (H::Cost, Self::Memo) {
                let mut h = H::Cost::ZERO;
                let memos = std::array::from_fn(|part| {
                    let (part_h, memo) = self.0[part].evaluate(state);
                    h = $join(h, part_h);
                    memo
                });
                (h, memos)
            }

            #[inline(always)]
            fn update(
                &self,
                memos: &Self::Memo,
                action: &Action,
                child: &State,
                slack: H::Cost,
            ) -> (H::Cost, Self::Memo) {
                let mut h = H::Cost::ZERO;
                let mut memos = *memos;
                for (part, memo) in self.0.iter().zip(&mut memos) {
                    let (part_h, child_memo) = part.update(memo, action, child, slack);
                    *memo = child_memo;
                    h = $join(h, part_h);
                    if h > slack {
                        break;
                    }
                }
                (h, memos)
            }
        }

        impl<State, Action, H, const N: usize> Prefetch<State, Action> for $combined<[H; N]>
        where
            H: Prefetch<State, Action>,
        {
            type Probe = [H::Probe; N];

            #[inline(always)]
            fn probe(&self, memos: &Self::Memo, action: &Action, child: &State) -> Self::Probe {
                std::array::from_fn(|part| self.0[part].probe(&memos[part], action, child))
            }

            #[inline(always)]
            fn follow(&self, probes: &mut Self::Probe) {
                for (part, probe) in self.0.iter().zip(probes) {
                    part.follow(probe);
                }
            }

            #[inline(always)]
            fn resolve(
                &self,
                memos: &Self::Memo,
                probes: &Self::Probe,
                slack: H::Cost,
            ) -> (H::Cost, Self::Memo) {
                let mut h = H::Cost::ZERO;
                let mut memos = *memos;
                for part in 0..N {
                    let (part_h, memo) = self.0[part].resolve(&memos[part], &probes[part], slack);
                    memos[part] = memo;
                    h = $join(h, part_h);
                }
                (h, memos)
            }
        }

        /// A memo must be `Copy`, and so has room for that of the first part only.
        impl<State, Action, H: Heuristic<State, Action>> Heuristic<State, Action>
            for $combined<Vec<H>>
        {
            type Cost = H::Cost;
            type Memo = Option<H::Memo>;

            #[inline(always)]
            fn evaluate(&self, state: &State) -> (H::Cost, Self::Memo) {
                let Some(first) = self.0.first() else { return (H::Cost::ZERO, None) };
                let (h, memo) = first.evaluate(state);
                (join_rest(&self.0, h, state, H::Cost::INFINITE, $join), Some(memo))
            }

            #[inline(always)]
            fn update(
                &self,
                memo: &Self::Memo,
                action: &Action,
                child: &State,
                slack: H::Cost,
            ) -> (H::Cost, Self::Memo) {
                let (Some(first), Some(memo)) = (self.0.first(), memo) else {
                    return (H::Cost::ZERO, None);
                };
                let (h, memo) = first.update(memo, action, child, slack);
                (join_rest(&self.0, h, child, slack, $join), Some(memo))
            }
        }

        impl<State: Copy, Action, H: Prefetch<State, Action>> Prefetch<State, Action>
            for $combined<Vec<H>>
        {
            type Probe = Option<(H::Probe, State)>;

            #[inline(always)]
            fn probe(&self, memo: &Self::Memo, action: &Action, child: &State) -> Self::Probe {
                Some((self.0.first()?.probe(memo.as_ref()?, action, child), *child))
            }

            #[inline(always)]
            fn follow(&self, probe: &mut Self::Probe) {
                if let Some((probe, _)) = probe {
                    self.0[0].follow(probe);
                }
            }

            #[inline(always)]
            fn resolve(
                &self,
                memo: &Self::Memo,
                probe: &Self::Probe,
                slack: H::Cost,
            ) -> (H::Cost, Self::Memo) {
                let (Some(memo), Some((probe, child))) = (memo, probe) else {
                    return (H::Cost::ZERO, None);
                };
                let (h, memo) = self.0[0].resolve(memo, probe, slack);
                (join_rest(&self.0, h, child, slack, $join), Some(memo))
            }
        }
    };
}
impl_combined!(Max, max_cost);
impl_combined!(Sum, sum_of);

/// Joins to `h`, the estimate of the first of `parts`, those of the others, until it passes `slack`.
#[inline(always)]
fn join_rest<State, Action, H: Heuristic<State, Action>>(
    parts: &[H],
    mut h: H::Cost,
    state: &State,
    slack: H::Cost,
    join: impl Fn(H::Cost, H::Cost) -> H::Cost,
) -> H::Cost {
    for part in &parts[1..] {
        if h > slack {
            break;
        }
        let (part_h, _) = part.evaluate(state);
        h = join(h, part_h);
    }
    h
}
