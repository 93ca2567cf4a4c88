//! Hands one search to the engine.
//!
//! The engine is generic, so that each search loop is compiled for its encoding and heuristic. Here
//! the choices that were made at run time become types: the encoding first, then the heuristic,
//! then the method.

use search_core::internal::ProvenBound;
use search_core::{
    Blind, Budget, Error, Goal, Heuristic, MovePruning, Problem, Reversible, Searcher, Space,
};

use super::cached_h::{StateWithH, WithCachedH};
use super::loader::AdditivePdbs;
use super::outcome::Outcome;
use super::strategy::{ActiveHeuristic, BlindMethod, Formula, InformedMethod, Strategy};
use crate::packed::Word;
use crate::tiles::encoding::packed::{Packed16, Packed25, PackedBoard, PackedSpace, Space16};
use crate::tiles::encoding::slide::{Cells, Slide};
use crate::tiles::encoding::wide::{WideBoard, WideSpace};
use crate::tiles::heuristics::linear_conflict::LinearConflict;
use crate::tiles::heuristics::manhattan::Manhattan;
use crate::tiles::heuristics::misplaced::Misplaced;
use crate::tiles::model::board::Board;
use crate::tiles::model::symmetry::CanonicalGoal;
use crate::tiles::pdb::additive::OneBitHeuristic;
use crate::tiles::pdb::collection::Pdbs;
use crate::tiles::pdb::sparse::SparsePdbs;

/// The one-bit heuristic for each encoding, by the most patterns that its memo holds. The word and
/// the number before `PATTERNS` are those of the packed board: 4 or 5 bits a cell.
type OneBit16<'a, const PATTERNS: usize> = OneBitHeuristic<'a, u64, 4, PATTERNS>;
type OneBit25<'a, const PATTERNS: usize> = OneBitHeuristic<'a, u128, 5, PATTERNS>;

/// One solvable board in canonical form.
pub(crate) struct Instance<'a> {
    pub(crate) goal: CanonicalGoal,
    pub(crate) board: &'a Board,
    /// What earlier searches have proven, so that IDA* need not repeat their iterations.
    pub(crate) lower_bound: u32,
}

/// Which [`Encoding`] is the smallest that holds a board.
enum EncodingKind {
    Packed16,
    Packed25,
    Wide,
}

/// What the encodings of a board do differently.
trait Encoding: Cells {
    type Space: Reversible<State = Self, Action = Slide, Cost = u32> + Sync;

    fn space(goal: CanonicalGoal) -> Self::Space;
    fn encode(goal: CanonicalGoal, board: &Board) -> Self;
    fn goal_test(goal: CanonicalGoal) -> impl Goal<Self> + Sync;

    /// Runs IDA* on one thread and without move pruning.
    fn plain_idastar(
        space: &Self::Space,
        instance: &Instance<'_>,
        heuristic: impl TileHeuristic<Self>,
        budget: &mut Budget,
    ) -> Result<Outcome, Error>;
}

/// A short name for these bounds.
trait TileHeuristic<State>: Heuristic<State, Slide, Cost = u32, Memo: Sync> + Sync {}

impl<State, H: Heuristic<State, Slide, Cost = u32, Memo: Sync> + Sync> TileHeuristic<State> for H {}

impl<W: Word, const BITS: usize> Encoding for PackedBoard<W, BITS> {
    type Space = PackedSpace<W, BITS>;

    fn space(goal: CanonicalGoal) -> Self::Space {
        PackedSpace::new(goal.size)
    }

    fn encode(_: CanonicalGoal, board: &Board) -> Self {
        Self::new(board)
    }

    fn goal_test(goal: CanonicalGoal) -> impl Goal<Self> + Sync {
        let solved = Self::new(&goal.board());
        move |board: &Self| *board == solved
    }

    fn plain_idastar(
        space: &Self::Space,
        instance: &Instance<'_>,
        heuristic: impl TileHeuristic<Self>,
        budget: &mut Budget,
    ) -> Result<Outcome, Error> {
        let ida = instance.problem::<Self>(space).with_heuristic(heuristic).idastar();
        // Parity has shown that there is a solution, so IDA* ends without checking for cycles.
        run(ida.with_proven_bound(instance.lower_bound).assume_solvable(), budget)
    }
}

impl Encoding for WideBoard {
    type Space = WideSpace;

    fn space(goal: CanonicalGoal) -> WideSpace {
        WideSpace { goal }
    }

    fn encode(goal: CanonicalGoal, board: &Board) -> Self {
        Self::new(goal, board.clone())
    }

    fn goal_test(_: CanonicalGoal) -> impl Goal<Self> + Sync {
        Self::is_solved
    }

    fn plain_idastar(
        space: &WideSpace,
        instance: &Instance<'_>,
        heuristic: impl TileHeuristic<Self>,
        budget: &mut Budget,
    ) -> Result<Outcome, Error> {
        // A wide board has no PDBs to move up to, so there is never an earlier bound to start at.
        run(instance.problem::<Self>(space).with_heuristic(heuristic).idastar().in_place(), budget)
    }
}

/// A macro, since no bound that can be written outside the engine says "any IDA*".
macro_rules! run_on_all_threads {
    ($ida:expr, $budget:expr) => {{
        let ida = $ida;
        #[cfg(feature = "rayon")]
        let ida = ida.parallel();
        run(ida, $budget)
    }};
}

impl Instance<'_> {
    /// Makes one search, and returns moves of the canonical board.
    pub(crate) fn search(
        &self,
        strategy: &Strategy,
        budget: &mut Budget,
    ) -> Result<Outcome, Error> {
        match *strategy {
            Strategy::Blind(method) => match self.encoding() {
                EncodingKind::Packed16 => self.blind::<Packed16>(method, budget),
                EncodingKind::Packed25 => self.blind::<Packed25>(method, budget),
                EncodingKind::Wide => self.blind::<WideBoard>(method, budget),
            },
            Strategy::Informed(method, ActiveHeuristic::Formula(formula)) => {
                match self.encoding() {
                    EncodingKind::Packed16 => {
                        self.with_formula::<Packed16>(method, formula, budget)
                    }
                    EncodingKind::Packed25 => {
                        self.with_formula::<Packed25>(method, formula, budget)
                    }
                    EncodingKind::Wide => self.with_formula::<WideBoard>(method, formula, budget),
                }
            }
            Strategy::Informed(method, ActiveHeuristic::Pdbs(ref pdbs)) => {
                self.with_pdbs(method, pdbs, budget)
            }
        }
    }

    fn encoding(&self) -> EncodingKind {
        match self.goal.size.cells() {
            cells if cells <= Packed16::MAX_CELLS => EncodingKind::Packed16,
            cells if cells <= Packed25::MAX_CELLS => EncodingKind::Packed25,
            _ => EncodingKind::Wide,
        }
    }

    fn problem<'s, E: Encoding>(
        &self,
        space: &'s E::Space,
    ) -> Problem<&'s E::Space, impl Goal<E> + Sync + use<E>> {
        Problem::new(space, E::encode(self.goal, self.board)).with_goal(E::goal_test(self.goal))
    }

    fn blind<E: Encoding>(
        &self,
        method: BlindMethod,
        budget: &mut Budget,
    ) -> Result<Outcome, Error> {
        let space = &E::space(self.goal);
        match method {
            BlindMethod::Bfs => run(self.problem::<E>(space).bfs(), budget),
            BlindMethod::Bidirectional => {
                let solved = E::encode(self.goal, &self.goal.board());
                run(self.problem::<E>(space).goal_states([solved]).bidirectional(), budget)
            }
            BlindMethod::Iddfs => E::plain_idastar(space, self, Blind::default(), budget),
        }
    }

    fn with_formula<E: Encoding>(
        &self,
        method: InformedMethod,
        formula: Formula,
        budget: &mut Budget,
    ) -> Result<Outcome, Error> {
        let goal = self.goal;
        match formula {
            Formula::Misplaced => self.untuned::<E>(method, Misplaced::new(goal), budget),
            Formula::Manhattan => self.untuned::<E>(method, Manhattan::new(goal), budget),
            Formula::LinearConflict => self.untuned::<E>(method, LinearConflict::new(goal), budget),
        }
    }

    /// Runs a method as it is, with any heuristic.
    fn untuned<E: Encoding>(
        &self,
        method: InformedMethod,
        heuristic: impl TileHeuristic<E>,
        budget: &mut Budget,
    ) -> Result<Outcome, Error> {
        let space = &E::space(self.goal);
        match method {
            InformedMethod::AStar => {
                run(self.problem::<E>(space).with_heuristic(heuristic).astar(), budget)
            }
            InformedMethod::Beam { width } => {
                run(self.problem::<E>(space).with_heuristic(heuristic).beam(width), budget)
            }
            // The move pruning is learned along with the PDBs, so without them there is none.
            InformedMethod::PlainIdaStar | InformedMethod::TunedIdaStar => {
                E::plain_idastar(space, self, heuristic, budget)
            }
        }
    }

    fn with_pdbs(
        &self,
        method: InformedMethod,
        additive: &AdditivePdbs,
        budget: &mut Budget,
    ) -> Result<Outcome, Error> {
        let pruning = &additive.pruning;
        let pdbs = match &additive.pdbs {
            Pdbs::Sparse(pdbs) => return self.with_sparse(method, pdbs, pruning, budget),
            Pdbs::OneBit(pdbs) => pdbs,
        };
        // A memo is copied at every node, so it has room for as few patterns as will do.
        match self.encoding() {
            EncodingKind::Packed16 => {
                self.with_one_bit(method, &OneBit16::<2>::new(pdbs), pruning, budget)
            }
            EncodingKind::Packed25 if pdbs.len() <= 4 => {
                self.with_one_bit(method, &OneBit25::<4>::new(pdbs), pruning, budget)
            }
            EncodingKind::Packed25 => {
                self.with_one_bit(method, &OneBit25::<5>::new(pdbs), pruning, budget)
            }
            EncodingKind::Wide => unreachable!("only boards that pack have PDBs"),
        }
    }

    fn with_sparse(
        &self,
        method: InformedMethod,
        heuristic: &SparsePdbs,
        pruning: &MovePruning,
        budget: &mut Budget,
    ) -> Result<Outcome, Error> {
        match method {
            // These PDBs mostly stay in the processor's caches, so plain recursion beats batching.
            InformedMethod::TunedIdaStar => {
                let space = &Space16::new(self.goal.size);
                let ida = self.problem::<Packed16>(space).with_heuristic(heuristic).idastar();
                run_on_all_threads!(ida.with_proven_bound(self.lower_bound).pruned(pruning), budget)
            }
            InformedMethod::AStar | InformedMethod::PlainIdaStar | InformedMethod::Beam { .. } => {
                self.untuned::<Packed16>(method, heuristic, budget)
            }
        }
    }

    fn with_one_bit<W: Word, const BITS: usize, const PATTERNS: usize>(
        &self,
        method: InformedMethod,
        heuristic: &OneBitHeuristic<'_, W, BITS, PATTERNS>,
        pruning: &MovePruning,
        budget: &mut Budget,
    ) -> Result<Outcome, Error> {
        match method {
            InformedMethod::TunedIdaStar => {
                let space = &PackedSpace::new(self.goal.size);
                let problem = self.problem::<PackedBoard<W, BITS>>(space).with_heuristic(heuristic);
                let ida = problem.idastar().with_proven_bound(self.lower_bound);
                run_on_all_threads!(ida.pruned(pruning).batched(), budget)
            }
            InformedMethod::AStar => {
                let space = &PackedSpace::<W, BITS>::new(self.goal.size);
                let state = PackedBoard::new(self.board);
                let (h, memo) = heuristic.evaluate(&state);
                let problem =
                    Problem::new(WithCachedH { space, heuristic }, StateWithH { state, h, memo });
                // The patterns hold every tile, so h is zero at the goal and nowhere else.
                run(problem.goal(|node| node.h == 0).heuristic(|node| node.h).astar(), budget)
            }
            InformedMethod::PlainIdaStar | InformedMethod::Beam { .. } => {
                self.untuned::<PackedBoard<W, BITS>>(method, heuristic, budget)
            }
        }
    }
}

/// Runs a search, and keeps of its path only the blank's moves.
fn run<S: Space<Action = Slide, Cost = u32>>(
    mut searcher: impl Searcher<S>,
    budget: &mut Budget,
) -> Result<Outcome, Error> {
    let outcome = searcher.run_with(budget, &mut ())?;
    let moves = |slides: &[Slide]| slides.iter().map(|slide| slide.direction).collect();
    Ok(outcome.map(|path| moves(path.actions()), |cost| cost))
}
