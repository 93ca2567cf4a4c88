//! A puzzle as its user sees it: labelled pieces, named moves, and a space of positions.

use std::fmt::{self, Display};
use std::sync::Arc;

use search_core::{Anchored, Reversible, Space, Successors};

use super::error::Error;
use super::group::MAX_PLACES;
use super::moves::Move;
use super::pattern::Pattern;
use super::position::Position;
use super::rules::{ByPlace, Rules};
use super::solvability::{Solvability, solvability};

/// Move pruning tries every pair of moves.
const MAX_MOVES: usize = 1024;

/// A goal of up to `N` places, and the moves that permute them. Each move costs 1.
///
/// `N` is the size of a [`Position`], so it should be no larger than need be; the limit is 64. A piece is
/// known by its label, which is anything that prints, and pieces that print alike look alike. Only the
/// given moves are allowed, so list the inverses too if they are. Clones are cheap. The [module](super) has
/// an example.
///
/// As a [`Space`], its action is the index of a move.
#[derive(Clone)]
pub struct Puzzle<const N: usize> {
    pub(super) rules: Arc<Rules>,
}

impl<const N: usize> Puzzle<N> {
    /// Takes the piece on each place of the goal, and the moves.
    ///
    /// # Errors
    ///
    /// The first move that is no permutation of the places or repeats a name; more than `N` places;
    /// or more than 1,024 moves.
    pub fn new(
        goal: impl IntoIterator<Item = impl Display>,
        moves: impl IntoIterator<Item = Move>,
    ) -> Result<Self, Error> {
        const { assert!(N <= MAX_PLACES, "a permutation puzzle has at most 64 places") };
        let mut labels = Vec::new();
        let mut kinds = Vec::new();
        for piece in goal {
            if kinds.len() == N {
                return Err(Error::TooManyPlaces { limit: N });
            }
            let label = piece.to_string();
            let kind = labels.iter().position(|known| *known == label).unwrap_or(labels.len());
            if kind == labels.len() {
                labels.push(label);
            }
            kinds.push(kind as u8);
        }

        let mut names = Vec::new();
        let mut sources = Vec::new();
        for written in moves {
            if names.len() == MAX_MOVES {
                return Err(Error::TooManyMoves { limit: MAX_MOVES });
            }
            sources.push(written.sources(kinds.len())?);
            if names.contains(&written.name) {
                return Err(Error::RepeatedName { name: written.name });
            }
            names.push(written.name);
        }
        Ok(Self { rules: Arc::new(Rules::new(labels, kinds, names, &sources)) })
    }

    /// Returns the goal.
    pub fn goal(&self) -> Position<N> {
        Self::pack(self.rules.goal.iter().copied())
    }

    /// Takes the piece on each place.
    ///
    /// # Errors
    ///
    /// They are not the pieces of the goal. A position that has those but no solution is no error.
    pub fn position(
        &self,
        pieces: impl IntoIterator<Item = impl Display>,
    ) -> Result<Position<N>, Error> {
        let Rules { labels, goal, .. } = &*self.rules;
        let mut kinds = Vec::new();
        for (index, piece) in pieces.into_iter().enumerate() {
            // The surplus is not counted, since it may have no end.
            if index == goal.len() {
                return Err(Error::TooManyPieces { expected: goal.len() });
            }
            kinds.push(self.kind_of(piece, index)?);
        }
        let found = kinds.len();
        if found != goal.len() {
            return Err(Error::TooFewPieces { found, expected: goal.len() });
        }

        let count = |kinds: &[u8], kind: u8| kinds.iter().filter(|&&other| other == kind).count();
        let missing = goal.iter().find(|&&kind| count(&kinds, kind) < count(goal, kind));
        let is_surplus =
            |&index: &usize| count(&kinds[..=index], kinds[index]) > count(goal, kinds[index]);
        if let Some(&missing) = missing
            && let Some(index) = (0..found).find(is_surplus)
        {
            let piece = labels[usize::from(kinds[index])].clone();
            let missing = labels[usize::from(missing)].clone();
            return Err(Error::SurplusPiece { piece, index, missing });
        }
        Ok(Self::pack(kinds))
    }

    /// Returns a position that can be solved, each as likely as any other. A seed gives the same each time,
    /// but may give another in a later version, or on another platform.
    #[doc(alias("scramble", "shuffle"))]
    pub fn random_position(&self, seed: u64) -> Position<N> {
        let sources = self.rules.group.random_element(&mut fastrand::Rng::with_seed(seed));
        Self::pack(sources.into_iter().map(|source| self.rules.goal[usize::from(source)]))
    }

    /// Returns the label of the piece on each place; "?" for a piece of another puzzle.
    pub fn pieces(&self, position: &Position<N>) -> Vec<&str> {
        let label =
            |&kind: &u8| self.rules.labels.get(usize::from(kind)).map_or("?", String::as_str);
        position.0[..self.rules.places()].iter().map(label).collect()
    }

    /// Returns the names of the moves, in the order of their indices.
    pub fn move_names(&self) -> &[String] {
        &self.rules.move_names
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
            position = permuted(&position, &self.rules.sources[index]);
        }
        Ok(position)
    }

    /// Says whether any sequence of moves leads to the goal, without searching for one.
    ///
    /// Where all pieces differ, it is exact and takes microseconds. Where some look alike, it tries
    /// ways of matching them with the goal's for up to some tens of milliseconds, and says
    /// [`Solvability::Unknown`] only if that settles nothing. Either other answer is a proof.
    #[doc(alias("parity", "Schreier-Sims"))]
    pub fn solvability(&self, position: &Position<N>) -> Solvability {
        let rules = &*self.rules;
        if rules.locate(position).is_none() {
            return Solvability::Unsolvable;
        }
        solvability(&rules.group, &position.0[..rules.places()], &rules.goal)
    }

    /// Returns how many permutations the moves can make, or `None` from 2^128 on. Where all pieces differ,
    /// that is the number of positions that can be solved.
    pub fn group_order(&self) -> Option<u128> {
        self.rules.group.order()
    }

    /// Returns the abstraction that keeps all the pieces with these labels.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownPiece`] or [`Error::PatternTooLarge`].
    pub fn pattern(
        &self,
        pieces: impl IntoIterator<Item = impl Display>,
    ) -> Result<Pattern<N>, Error> {
        let mut is_kept = [false; MAX_PLACES];
        for (index, piece) in pieces.into_iter().enumerate() {
            is_kept[usize::from(self.kind_of(piece, index)?)] = true;
        }
        let classes = &self.rules.classes;
        let kept = (0..classes.len()).filter(|&class| is_kept[usize::from(classes[class].kind)]);
        Pattern::new(&self.rules, kept.collect()).ok_or(Error::PatternTooLarge)
    }

    fn kind_of(&self, piece: impl Display, index: usize) -> Result<u8, Error> {
        let piece = piece.to_string();
        match self.rules.labels.iter().position(|label| *label == piece) {
            Some(kind) => Ok(kind as u8),
            None => Err(Error::UnknownPiece { piece, index }),
        }
    }

    fn pack(kinds: impl IntoIterator<Item = u8>) -> Position<N> {
        let mut packed = [0; N];
        for (place, kind) in packed.iter_mut().zip(kinds) {
            *place = kind;
        }
        Position(packed)
    }
}

#[inline(always)]
fn permuted<const N: usize>(position: &Position<N>, sources: &ByPlace<u8>) -> Position<N> {
    let mut permuted = *position;
    for (kind, &source) in permuted.0.iter_mut().zip(sources) {
        *kind = position.0[usize::from(source)];
    }
    permuted
}

impl<const N: usize> Space for Puzzle<N> {
    type State = Position<N>;
    type Action = usize;
    type Cost = u32;

    #[inline(always)]
    fn successors(&self, position: &Position<N>, next: &mut impl Successors<Self>) {
        for (action, sources) in self.rules.sources.iter().enumerate() {
            next.push(action, permuted(position, sources), 1);
        }
    }

    fn has_equal_costs(&self) -> bool {
        true
    }
}

impl<const N: usize> Reversible for Puzzle<N> {
    #[inline(always)]
    fn predecessors(&self, position: &Position<N>, previous: &mut impl Successors<Self>) {
        for (action, destinations) in self.rules.destinations.iter().enumerate() {
            previous.push(action, permuted(position, destinations), 1);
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
        Self::pack(0..self.rules.places() as u8)
    }

    #[inline(always)]
    fn letters(&self) -> usize {
        self.rules.sources.len()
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
