//! Whether any sequence of moves turns a position into the goal, decided without searching for one.
//!
//! The stabiliser chain is searched for an element that matches the position with the goal. Where all
//! pieces differ, each level offers at most one choice, and this is plain sifting. Where some look
//! alike, the problem is at least as hard as graph isomorphism, so the backtracking has a step limit.

use std::collections::HashSet;

use super::group::Group;
use super::perm::{self, Perm, product};

/// The backtracking may try so many representatives, times the number of points. Each try takes a few
/// passes over the points.
pub(super) const STEP_LIMIT: u64 = 6_400_000;

/// Whether a position can reach the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Solvability {
    /// It is proven that some sequence of moves reaches the goal.
    Solvable,
    /// It is proven that no sequence of moves reaches the goal.
    Unsolvable,
    /// Neither is proven. This happens only where some pieces look alike, and there are too many
    /// ways of matching them with the goal's to try them all; or where the group is too large to work out.
    Unknown,
}

/// The backtracking has reached its limit.
#[derive(Debug, PartialEq)]
pub(super) struct GaveUp;

/// Finds an element of `group` that takes each point of `goal` to one with the same colour in `position`.
pub(super) fn find_match(
    group: &Group,
    position: &[u16],
    goal: &[u16],
    step_limit: u64,
) -> Result<Option<Perm>, GaveUp> {
    Backtracking::new(group, goal, step_limit).complete(0, position)
}

/// Returns whether it is proven that only the identity leaves the goal as it looks. A position then
/// determines its element of the group although colours repeat, as those of a cube's stickers do.
pub(super) fn is_rigid(group: &Group, goal: &[u16]) -> bool {
    let mut search = Backtracking::new(group, goal, STEP_LIMIT);
    // Any other such element moves some base point first. The last levels are the quickest to refute.
    for base in (0..group.bases()).rev() {
        for representative in group.transversal(base).skip(1) {
            let moved = product(representative, goal);
            if moved[..=base] == goal[..=base] && search.complete(base + 1, &moved) != Ok(None) {
                return false;
            }
        }
    }
    true
}

/// A depth-first search that brings the goal's colour to one base point after another.
struct Backtracking<'a> {
    group: &'a Group,
    goal: &'a [u16],
    steps_left: u64,
    /// Each base point and position that has failed. Alike pieces lead to the same one in many ways.
    refuted: HashSet<(usize, Vec<u16>)>,
}

impl<'a> Backtracking<'a> {
    fn new(group: &'a Group, goal: &'a [u16], step_limit: u64) -> Self {
        // There are always enough steps for a search that never has to go back.
        let steps_left = (step_limit / goal.len().max(1) as u64).max(group.bases() as u64);
        Self { group, goal, steps_left, refuted: HashSet::new() }
    }

    /// Finds a match for `position`, which is right below `base`, that fixes those points.
    fn complete(&mut self, base: usize, position: &[u16]) -> Result<Option<Perm>, GaveUp> {
        let group = self.group;
        if position == self.goal {
            return Ok(Some(perm::identity(position.len())));
        }
        if base == group.bases() || !self.orbits_may_hold_the_goals_colours(base, position) {
            return Ok(None);
        }
        let key = (base, position.to_vec());
        if self.refuted.contains(&key) {
            return Ok(None);
        }
        for representative in group.transversal(base) {
            if position[usize::from(representative[base])] != self.goal[base] {
                continue;
            }
            self.steps_left = self.steps_left.checked_sub(1).ok_or(GaveUp)?;
            if let Some(rest) = self.complete(base + 1, &product(representative, position))? {
                return Ok(Some(product(&rest, representative)));
            }
        }
        self.refuted.insert(key);
        Ok(None)
    }

    /// No colour leaves its orbit, so each orbit must have as many of each as in the goal. On a cube,
    /// this is what rejects a sticker of the right colour on the wrong cubie: once it is fixed, the
    /// cubie's other stickers are orbits of their own. Sums of hashes stand for the counts.
    fn orbits_may_hold_the_goals_colours(&self, base: usize, position: &[u16]) -> bool {
        let hash_of = |colours: &[u16]| {
            let pairs = self.group.orbits(base).iter().zip(colours);
            pairs.map(|(&orbit, &colour)| perm::hash(orbit, colour)).fold(0, u64::wrapping_add)
        };
        hash_of(position) == hash_of(self.goal)
    }
}

#[cfg(test)]
mod tests {
    use super::Solvability::{Solvable, Unknown, Unsolvable};
    use super::*;
    use crate::permutation::test_groups::{self, Cube, apply, cycle, group_of, reachable, solved};

    /// Also checks that a match is one.
    fn backtrack(group: &Group, position: &[u16], goal: &[u16], step_limit: u64) -> Solvability {
        match find_match(group, position, goal, step_limit) {
            Ok(Some(element)) => {
                assert_eq!(apply(position, &element), goal);
                Solvable
            }
            Ok(None) => Unsolvable,
            Err(GaveUp) => Unknown,
        }
    }

    fn solvability(group: &Group, position: &[u16], goal: &[u16]) -> Solvability {
        backtrack(group, position, goal, STEP_LIMIT)
    }

    /// Checks scrambles of `position`, within a hundredth of the usual steps.
    #[track_caller]
    fn check_scrambles(group: &Group, position: &[u16], goal: &[u16], expected: Solvability) {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..20 {
            let scrambled = apply(position, &group.random_element(&mut rng));
            assert_eq!(solvability(group, &scrambled, goal), expected);
            assert_eq!(backtrack(group, &scrambled, goal, STEP_LIMIT / 100), expected);
        }
    }

    #[test]
    fn verdicts_equal_the_closure_of_random_generators() {
        let mut rng = fastrand::Rng::with_seed(4);
        for round in 0..900 {
            let places = round % 9;
            let generators = test_groups::random_generators(places, &mut rng);
            let group = group_of(places, &generators);
            let kinds = rng.u16(2..8);
            let mut goal: Vec<u16> = if round % 4 == 0 {
                (0..places as u16).map(|place| 63 - 2 * place).collect()
            } else {
                (0..places).map(|_| 63 - rng.u16(..kinds)).collect()
            };
            rng.shuffle(&mut goal);

            let solvable = reachable(&goal, &generators);
            assert_eq!(is_rigid(&group, &goal), solvable.len().to_string() == group.order());
            let mut position = goal.clone();
            for _ in 0..30 {
                rng.shuffle(&mut position);
                let expected = if solvable.contains(&position) { Solvable } else { Unsolvable };
                let verdict = solvability(&group, &position, &goal);
                assert_eq!(verdict, expected, "{generators:?} {position:?} {goal:?}");
            }
            check_scrambles(&group, &goal, &goal, Solvable);
        }
    }

    #[test]
    fn a_twisted_corner_cannot_be_solved() {
        for cube in [Cube::pocket(), Cube::rubiks()] {
            let goal = cube.colours();
            let group = group_of(goal.len(), &cube.turns());
            check_scrambles(&group, &goal, &goal, Solvable);
            let twist = cycle(goal.len(), &cube.stickers_of([1, 1, 1]));
            check_scrambles(&group, &apply(&goal, &twist), &goal, Unsolvable);
        }
    }

    #[test]
    fn a_flipped_edge_or_two_swapped_edges_cannot_be_solved() {
        let cube = Cube::rubiks();
        let goal = cube.colours();
        let group = group_of(48, &cube.turns());
        let edge = cube.stickers_of([1, 1, 0]);
        let other_edge = cube.stickers_of([1, -1, 0]);

        let one_flipped = apply(&goal, &cycle(48, &edge));
        check_scrambles(&group, &one_flipped, &goal, Unsolvable);
        let two_flipped = apply(&one_flipped, &cycle(48, &other_edge));
        check_scrambles(&group, &two_flipped, &goal, Solvable);

        let mut swapped = goal.clone();
        for (&sticker, &other_sticker) in edge.iter().zip(&other_edge) {
            swapped.swap(sticker.into(), other_sticker.into());
        }
        check_scrambles(&group, &swapped, &goal, Unsolvable);
    }

    #[test]
    fn alike_pieces_lift_the_parity_of_large_groups() {
        let three_cycles: Vec<_> = (2..64).map(|place| cycle(64, &[0, 1, place])).collect();
        // Shifts of odd length are even permutations.
        let cases = [
            (three_cycles, Unsolvable),
            (test_groups::prefix_reversals(64), Solvable),
            (test_groups::torus_shifts(7, 9), Unsolvable),
            (test_groups::torus_shifts(8, 8), Solvable),
        ];
        for (generators, after_one_swap) in cases {
            let places = generators[0].len();
            let group = group_of(places, &generators);
            let swap = cycle(places, &[0, places as u16 - 1]);
            check_scrambles(&group, &swap, &solved(places), after_one_swap);

            for colours in [2, 3, 8, places - 1] {
                let stripes: Vec<_> = (0..places).map(|place| (place % colours) as u16).collect();
                let mut blocks = stripes.clone();
                blocks.sort_unstable();
                check_scrambles(&group, &blocks, &stripes, Solvable);
                check_scrambles(&group, &apply(&blocks, &swap), &blocks, Solvable);
            }
        }
    }

    #[test]
    fn too_many_matchings_give_unknown() {
        // Pieces mix freely on the first 60 places, and the last three only rotate. A swap among
        // those shows only after each matching of the others.
        let mut generators: Vec<_> = (1..60).map(|place| cycle(63, &[0, place])).collect();
        generators.push(cycle(63, &[60, 61, 62]));
        let group = group_of(63, &generators);
        for (colours, expected) in [(1, Unsolvable), (6, Unknown)] {
            let mut goal: Vec<_> = (0..60).map(|place| place % colours).collect();
            goal.extend([60, 61, 62]);
            let mut position = apply(&goal, &cycle(63, &[60, 61]));
            fastrand::Rng::with_seed(5).shuffle(&mut position[..60]);
            assert_eq!(solvability(&group, &position, &goal), expected);
        }
    }
}
