//! A puzzle's rules and stickers together with its group, which is worked out on first use.

use std::sync::{Arc, OnceLock};

use search_core::{Budget, Limits, StopReason};

use super::arrangement::Arrangement;
use super::group::Group;
use super::perm::{self, Shuffler};
use super::position::Position;
use super::rules::{Goal, Rules};
use super::solvability::{self, GaveUp, STEP_LIMIT, Solvability};
use super::stickers::Stickers;

#[derive(Debug)]
pub(super) struct Model {
    pub(super) rules: Arc<Rules>,
    pub(super) stickers: Stickers,
    group: OnceLock<Option<Group>>,
    is_rigid: OnceLock<bool>,
}

impl Model {
    pub(super) fn new(rules: Rules) -> Self {
        let stickers = Stickers::new(&rules);
        Self { rules: Arc::new(rules), stickers, group: OnceLock::new(), is_rigid: OnceLock::new() }
    }

    /// Works out the group within the time of a budget, unless that has been done.
    pub(super) fn find_group(&self, budget: &Budget) -> Result<(), StopReason> {
        if self.group.get().is_none() {
            let stickers = &self.stickers;
            let group =
                Group::generated_by(stickers.len(), stickers.pieces(), &stickers.moves, budget)?;
            self.group.get_or_init(|| group);
        }
        Ok(())
    }

    /// Returns the group of the stickers, unless it is too large to work out.
    fn group(&self) -> Option<&Group> {
        self.find_group(&Limits::new().start()).ok()?;
        self.group.get()?.as_ref()
    }

    /// Returns whether a position that can be solved is known to determine where each sticker belongs.
    /// Only then does it have an inverse.
    pub(super) fn is_rigid(&self) -> bool {
        *self.is_rigid.get_or_init(|| {
            let is_rigid = |group| solvability::is_rigid(group, &self.stickers.colours);
            self.stickers.are_distinct() || self.group().is_some_and(is_rigid)
        })
    }

    /// Returns the order of the group of the moves as they are given, whatever the goal ignores.
    pub(super) fn group_order(&self) -> Option<String> {
        let Rules { goal, moves, .. } = &*self.rules;
        let stickers: usize =
            goal.layout.orientations.iter().map(|&count| usize::from(count)).sum();
        if stickers == self.stickers.len() {
            return self.group().map(Group::order);
        }
        let numbered = Rules::with_moves(Goal::numbered(&goal.layout), Vec::new(), moves.clone());
        Self::new(numbered).group().map(Group::order)
    }

    /// Returns the number of positions that can be solved, where the group alone gives it.
    pub(super) fn positions(&self) -> Option<String> {
        self.group().filter(|_| self.is_rigid()).map(Group::order)
    }

    pub(super) fn random_arrangement(&self, seed: u64) -> Arrangement {
        let stickers = &self.stickers;
        let element = match self.group() {
            Some(group) => group.random_element(&mut fastrand::Rng::with_seed(seed)),
            None => Shuffler::new(stickers.len(), &stickers.moves, seed).draw().to_vec(),
        };
        stickers.arrangement(&self.rules, &element)
    }

    /// Returns whether a position can be solved and, unless it cannot, its locations. If the puzzle
    /// [is rigid](Self::is_rigid), they are the only ones that moves can make.
    pub(super) fn locate<const N: usize>(&self, position: &Position<N>) -> (Solvability, Vec<u16>) {
        let stickers = &self.stickers;
        let Some(locations) = stickers.locate(&self.rules, position) else {
            return (Solvability::Unsolvable, Vec::new());
        };
        let Some(group) = self.group() else { return (Solvability::Unknown, locations) };
        let homes = perm::inverse(&stickers.completed(&locations));
        let colours = perm::product(&homes, &stickers.colours);
        // The tables of a rigid puzzle need the match, and its colours leave few choices.
        let step_limit = if self.is_rigid() { u64::MAX } else { STEP_LIMIT };
        match solvability::find_match(group, &colours, &stickers.colours, step_limit) {
            Ok(Some(element)) => (Solvability::Solvable, element[..stickers.pieces()].to_vec()),
            Ok(None) => (Solvability::Unsolvable, Vec::new()),
            Err(GaveUp) => (Solvability::Unknown, locations),
        }
    }
}
