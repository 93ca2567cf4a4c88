//! A puzzle as its user sees it: labelled pieces, named moves, and a space of positions.

use std::fmt::{self, Display};
use std::sync::Arc;

use search_core::{Anchored, Limits, Reversible, Space, Successors};

use super::arrangement::Arrangement;
use super::error::Error;
use super::layers;
use super::model::Model;
use super::moves::Move;
use super::pattern::Pattern;
use super::position::{ANY_SIZE, Position};
use super::rules::{Goal, Kind, Rules};
use super::sets::{Layout, PieceSet};
use super::solvability::Solvability;
use super::symmetry::Symmetries;

/// Marks an orientation that counts even if its kind of piece ignores it. Move pruning learns from such
/// a position, since what it bans must be redundant wherever the ignored pieces are.
const WHOLE_ORIENTATION: u8 = 0x80;

/// A goal, and the moves that permute and twist its pieces. Each move costs 1.
///
/// `N` is the bytes of a [`Position`]: one for each place, or two if any piece has orientations. The
/// default holds any puzzle, and costs a [`Solver`](super::Solver) nothing; a search of your own is faster
/// with the least that will do. A piece is known by its label, which is anything that prints, and pieces
/// that print alike look alike. Only the given moves are allowed, so list the inverses too if they are.
/// Clones are cheap. The [module](super) has an example.
///
/// As a [`Space`], its action is the index of a move.
#[derive(Clone)]
pub struct Puzzle<const N: usize = ANY_SIZE> {
    pub(super) model: Arc<Model>,
    has_orientations: bool,
}

impl<const N: usize> Puzzle<N> {
    /// Takes the piece on each place of the goal, and the moves. The pieces are one set without
    /// orientations, such as tokens or stickers.
    ///
    /// # Errors
    ///
    /// As for [`from_sets`](Self::from_sets).
    pub fn new(
        goal: impl IntoIterator<Item = impl Display>,
        moves: impl IntoIterator<Item = Move>,
    ) -> Result<Self, Error> {
        Self::from_sets([PieceSet::new(goal.into_iter().take(N + 1), 1)], moves)
    }

    /// Takes sets of pieces, which may have orientations, and the moves. [`PieceSet`] has an example.
    ///
    /// # Errors
    ///
    /// The first move that is no permutation within each set, or repeats a name; more places than `N`
    /// holds; or a limit. A set has at most 255 pieces and 127 orientations. A puzzle has at most 1,023
    /// pieces, 4,096 orientations of all pieces together, and 1,024 moves.
    pub fn from_sets(
        sets: impl IntoIterator<Item = PieceSet>,
        moves: impl IntoIterator<Item = Move>,
    ) -> Result<Self, Error> {
        let mut layout = Layout::default();
        let mut pieces = Vec::new();
        for PieceSet { goal, orientations, ignored } in sets {
            layout.add_set(goal.len(), orientations)?;
            if let Some(index) = ignored.iter().position(|label| !goal.contains(label)) {
                return Err(Error::UnknownPiece { piece: ignored[index].clone(), index });
            }
            for label in goal {
                let modulus = if ignored.contains(&label) { 1 } else { orientations as u8 };
                pieces.push(Kind { label, modulus });
            }
        }
        let limit = if layout.has_orientations() { N / 2 } else { N };
        if layout.places() > limit {
            return Err(Error::TooManyPlaces { limit, bytes: N });
        }
        let goal = Goal::new(layout.clone(), &pieces, &vec![0; pieces.len()]);
        let named = |step: Move| step.arrangement(&layout).map(|checked| (step.name, checked));
        Ok(Self::from_rules(Rules::new(goal, moves.into_iter().map(named))?))
    }

    pub(super) fn from_rules(rules: Rules) -> Self {
        let has_orientations = rules.goal.layout.has_orientations();
        Self { model: Arc::new(Model::new(rules)), has_orientations }
    }

    #[inline(always)]
    fn rules(&self) -> &Rules {
        &self.model.rules
    }

    /// Returns the goal.
    pub fn goal(&self) -> Position<N> {
        let goal = &self.rules().goal;
        pack(goal, &goal.arrangement)
    }

    /// Takes the piece on each place, each with orientation 0.
    ///
    /// # Errors
    ///
    /// They are not the pieces of the goal. A position that has those but no solution is no error.
    pub fn position(
        &self,
        pieces: impl IntoIterator<Item = impl Display>,
    ) -> Result<Position<N>, Error> {
        self.twisted_position(pieces.into_iter().map(|piece| (piece, 0)))
    }

    /// Takes the piece on each place, and its orientation.
    ///
    /// # Errors
    ///
    /// As for [`position`](Self::position), or an orientation that the piece's set does not have.
    pub fn twisted_position(
        &self,
        pieces: impl IntoIterator<Item = (impl Display, u8)>,
    ) -> Result<Position<N>, Error> {
        let goal = &self.rules().goal;
        let expected = goal.layout.places();
        let mut given = Arrangement { pieces: Vec::new(), twists: Vec::new() };
        for (index, (piece, twist)) in pieces.into_iter().enumerate() {
            // The surplus is not counted, since it may have no end.
            if index == expected {
                return Err(Error::TooManyPieces { expected });
            }
            let piece = piece.to_string();
            let Some(kind) = goal.kinds_on(index).find(|&kind| goal.kinds[kind].label == piece)
            else {
                return Err(Error::UnknownPiece { piece, index });
            };
            let orientations = goal.layout.orientations[index];
            if twist >= orientations {
                return Err(Error::PieceTwist { index, twist, orientations });
            }
            given.pieces.push(kind as u16);
            given.twists.push(twist);
        }
        if given.pieces.len() != expected {
            return Err(Error::TooFewPieces { found: given.pieces.len(), expected });
        }
        if let Some((index, missing)) = goal.find_surplus(&given.pieces) {
            let piece = goal.kinds[usize::from(given.pieces[index])].label.clone();
            let missing = goal.kinds[missing].label.clone();
            return Err(Error::SurplusPiece { piece, index, missing });
        }
        Ok(pack(goal, &given))
    }

    /// Returns a position that can be solved, each as likely as any other; or only nearly so, if the group
    /// is too large to work out. A seed gives the same each time, but may give another in a later version,
    /// or on another platform.
    #[doc(alias("scramble", "shuffle"))]
    pub fn random_position(&self, seed: u64) -> Position<N> {
        pack(&self.rules().goal, &self.model.random_arrangement(seed))
    }

    /// Returns the label of the piece on each place; "?" for a piece of another puzzle.
    pub fn pieces(&self, position: &Position<N>) -> Vec<&str> {
        let label = |place| self.kind_on(position, place).map_or("?", |kind| kind.label.as_str());
        (0..self.rules().places()).map(label).collect()
    }

    /// Returns the orientation of the piece on each place; 0 where it does not matter.
    pub fn orientations(&self, position: &Position<N>) -> Vec<u8> {
        let places = self.rules().places();
        if self.has_orientations {
            position.0[places..2 * places].to_vec()
        } else {
            vec![0; places]
        }
    }

    /// Returns the names of the moves, in the order of their indices.
    pub fn move_names(&self) -> &[String] {
        &self.rules().move_names
    }

    /// Returns the position after the moves of these names.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownMove`].
    #[doc(alias("apply", "replay"))]
    pub fn play(
        &self,
        position: &Position<N>,
        moves: impl IntoIterator<Item = impl Display>,
    ) -> Result<Position<N>, Error> {
        let mut position = *position;
        for name in moves {
            let name = name.to_string();
            let Some(index) = self.move_names().iter().position(|known| *known == name) else {
                return Err(Error::UnknownMove { name });
            };
            position = self.after(&position, &self.rules().moves[index]);
        }
        Ok(position)
    }

    /// Says whether any sequence of moves leads to the goal, without searching for one.
    ///
    /// The first call works out the group of the moves, which for hundreds of pieces takes seconds, and
    /// beyond that may be given up as [`Solvability::Unknown`]. After that, where all pieces differ, it is exact
    /// and takes microseconds. Where some look alike, it tries ways of matching them with the goal's for
    /// up to some tens of milliseconds, and says [`Solvability::Unknown`] only if that settles nothing.
    /// Either other answer is a proof.
    #[doc(alias("parity", "Schreier-Sims"))]
    pub fn solvability(&self, position: &Position<N>) -> Solvability {
        let (solvability, _) = self.model.locate(position);
        solvability
    }

    /// Returns how many permutations the moves can make, or `None` from 2^128 on. Where all pieces differ,
    /// that is the number of positions that can be solved.
    pub fn group_order(&self) -> Option<u128> {
        self.model.group_order()?.parse().ok()
    }

    /// Returns facts about the puzzle's size and symmetry.
    pub fn facts(&self) -> Facts {
        let model = &self.model;
        let symmetries = Symmetries::find(model).len();
        Facts { order: model.group_order(), positions: model.positions(), symmetries }
    }

    /// Counts the positions that are 0 moves from the goal, 1 move, and so on, by a breadth-first search
    /// that stores them all. The limits hold for all layers together, and the first error is the last item.
    #[doc(alias("count", "distribution"))]
    pub fn layer_sizes(
        &self,
        limits: &Limits,
    ) -> impl Iterator<Item = Result<u64, search_core::Error>> + '_ {
        layers::sizes(&self.model.stickers, limits)
    }

    /// Returns the abstraction that keeps all the pieces with these labels.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownPiece`], [`Error::PatternTooLarge`], or more than 64 places.
    pub fn pattern(
        &self,
        pieces: impl IntoIterator<Item = impl Display>,
    ) -> Result<Pattern, Error> {
        let Rules { goal, classes, .. } = self.rules();
        let mut kept = Vec::new();
        for (index, piece) in pieces.into_iter().enumerate() {
            let piece = piece.to_string();
            let has_label = |&class: &usize| goal.kinds[classes[class].kind].label == piece;
            let before = kept.len();
            kept.extend((0..classes.len()).filter(has_label));
            if kept.len() == before {
                return Err(Error::UnknownPiece { piece, index });
            }
        }
        Pattern::new(&self.model.rules, kept)
    }

    #[inline(always)]
    fn kind_on(&self, position: &Position<N>, place: usize) -> Option<&Kind> {
        let goal = &self.rules().goal;
        goal.kinds[goal.kinds_on(place)].get(usize::from(position.0[place]))
    }

    #[inline(always)]
    fn after(&self, position: &Position<N>, step: &Arrangement) -> Position<N> {
        let mut after = *position;
        for (kind, &source) in after.0.iter_mut().zip(&step.pieces) {
            *kind = position.0[usize::from(source)];
        }
        if self.has_orientations {
            let places = step.pieces.len();
            for (place, &source) in step.pieces.iter().enumerate() {
                let before = position.0[places + usize::from(source)];
                let mark = before & WHOLE_ORIENTATION;
                let modulus = match self.kind_on(&after, place) {
                    Some(kind) if mark == 0 => kind.modulus,
                    _ => self.rules().goal.layout.orientations[place],
                };
                after.0[places + place] = mark | ((before - mark + step.twists[place]) % modulus);
            }
        }
        after
    }
}

/// What [`Puzzle::facts`] works out. Numbers of any size are in decimal digits.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Facts {
    /// The size of the moves' group, unless it is too large to work out.
    pub order: Option<String>,
    /// The number of positions that can be solved, unless alike pieces hide it.
    pub positions: Option<String>,
    /// How many rotations and reflections the solver has found that keep the moves and the goal. The
    /// identity is one.
    pub symmetries: usize,
}

/// Packs the kind and the orientation on each place.
pub(super) fn pack<const N: usize>(goal: &Goal, arrangement: &Arrangement) -> Position<N> {
    let places = goal.layout.places();
    let has_orientations = goal.layout.has_orientations();
    let mut bytes = [0; N];
    for (place, &kind) in arrangement.pieces.iter().enumerate() {
        let kind = usize::from(kind);
        bytes[place] = (kind - goal.kinds_on(place).start) as u8;
        if has_orientations {
            bytes[places + place] = arrangement.twists[place] % goal.kinds[kind].modulus;
        }
    }
    Position(bytes)
}

impl<const N: usize> Space for Puzzle<N> {
    type State = Position<N>;
    type Action = usize;
    type Cost = u32;

    #[inline(always)]
    fn successors(&self, position: &Position<N>, next: &mut impl Successors<Self>) {
        for (action, step) in self.rules().moves.iter().enumerate() {
            next.push(action, self.after(position, step), 1);
        }
    }

    fn has_equal_costs(&self) -> bool {
        true
    }
}

impl<const N: usize> Reversible for Puzzle<N> {
    #[inline(always)]
    fn predecessors(&self, position: &Position<N>, previous: &mut impl Successors<Self>) {
        for (action, step) in self.rules().inverse_moves.iter().enumerate() {
            previous.push(action, self.after(position, step), 1);
        }
    }
}

/// Every move is always legal, so one anchor serves.
impl<const N: usize> Anchored for Puzzle<N> {
    fn anchors(&self) -> usize {
        1
    }

    fn anchor(&self, _: &Position<N>) -> usize {
        0
    }

    fn representative(&self, _: usize) -> Position<N> {
        // All pieces of a set differ here, and all their orientations count.
        let layout = &self.rules().goal.layout;
        let mut bytes = [0; N];
        for places in &layout.sets {
            for (byte, kind) in bytes[places.clone()].iter_mut().zip(0..=u8::MAX) {
                *byte = kind;
            }
        }
        if self.has_orientations {
            bytes[layout.places()..2 * layout.places()].fill(WHOLE_ORIENTATION);
        }
        Position(bytes)
    }

    #[inline(always)]
    fn letters(&self) -> usize {
        self.rules().moves.len()
    }

    #[inline(always)]
    fn letter(&self, &action: &usize) -> usize {
        action
    }
}

impl<const N: usize> fmt::Debug for Puzzle<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let goal = self.pieces(&self.goal());
        f.debug_struct("Puzzle").field("goal", &goal).field("moves", &self.move_names()).finish()
    }
}
