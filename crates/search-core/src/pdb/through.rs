//! Looking up another state in place of each: a part of it, or its image under a symmetry.

use crate::problem::{Heuristic, Prefetch};

/// The heuristic `H`, asked about `F` of each state; see [`Pdb::through`](super::Pdb::through).
#[derive(Clone, Copy, Debug)]
pub struct Through<H, F> {
    heuristic: H,
    map: F,
}

impl<H, F> Through<H, F> {
    /// Works like [`Pdb::through`](super::Pdb::through) for any heuristic that ignores the actions,
    /// such as a [`Sum`](super::Sum) of tables or a reference to one.
    pub fn new<State, Mapped>(heuristic: H, map: F) -> Self
    where
        F: Fn(&State) -> Mapped,
    {
        Self { heuristic, map }
    }
}

/// A symmetry maps each move to another move, which is unknown here. So `H` gets `()` as its action,
/// and one that needs the real ones is refused by the compiler.
impl<State, Action, Mapped, H, F> Heuristic<State, Action> for Through<H, F>
where
    F: Fn(&State) -> Mapped,
    H: Heuristic<Mapped, ()>,
{
    type Cost = H::Cost;
    type Memo = H::Memo;

    #[inline(always)]
    fn evaluate(&self, state: &State) -> (H::Cost, H::Memo) {
        self.heuristic.evaluate(&(self.map)(state))
    }

    #[inline(always)]
    fn update(
        &self,
        memo: &H::Memo,
        _: &Action,
        child: &State,
        slack: H::Cost,
    ) -> (H::Cost, H::Memo) {
        self.heuristic.update(memo, &(), &(self.map)(child), slack)
    }
}

impl<State, Action, Mapped, H, F> Prefetch<State, Action> for Through<H, F>
where
    F: Fn(&State) -> Mapped,
    H: Prefetch<Mapped, ()>,
{
    type Probe = H::Probe;

    #[inline(always)]
    fn probe(&self, memo: &H::Memo, _: &Action, child: &State) -> H::Probe {
        self.heuristic.probe(memo, &(), &(self.map)(child))
    }

    #[inline(always)]
    fn follow(&self, probe: &mut H::Probe) {
        self.heuristic.follow(probe);
    }

    #[inline(always)]
    fn resolve(&self, memo: &H::Memo, probe: &H::Probe, slack: H::Cost) -> (H::Cost, H::Memo) {
        self.heuristic.resolve(memo, probe, slack)
    }
}
