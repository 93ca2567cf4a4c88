//! Whether any sequence of moves turns a position into the goal, decided without searching for one.
//!
//! The stabiliser chain is searched for an element that matches the position with the goal. Where all
//! pieces differ, each level offers at most one choice, and this is plain sifting. Where some look
//! alike, the problem is at least as hard as graph isomorphism, so the backtracking has a step limit.

use std::collections::HashSet;

use super::group::{Group, MAX_PLACES, permuted};
use crate::bits::ones;

/// How many representatives the backtracking may try. Each takes a few passes over the places.
const STEP_LIMIT: u32 = 100_000;

/// The kind of piece on each place.
type Kinds = [u8; MAX_PLACES];

/// Whether a position can reach the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Solvability {
    /// It is proven that some sequence of moves reaches the goal.
    Solvable,
    /// It is proven that no sequence of moves reaches the goal.
    Unsolvable,
    /// Neither is proven. This happens only where some pieces look alike, and there are too many
    /// ways of matching them with the goal's to try them all.
    Unknown,
}

/// Decides whether some element of `group` turns `position` into `goal`. Both list the kind of piece
/// on each place, a number below [`MAX_PLACES`], and they hold the same pieces.
pub(crate) fn solvability(group: &Group, position: &[u8], goal: &[u8]) -> Solvability {
    debug_assert_eq!(position.len(), group.places());
    debug_assert_eq!(goal.len(), group.places());
    backtrack(group, position, goal, STEP_LIMIT)
}

fn backtrack(group: &Group, position: &[u8], goal: &[u8], step_limit: u32) -> Solvability {
    let mut kinds = [0; MAX_PLACES];
    kinds[..position.len()].copy_from_slice(position);
    let mut search = Backtracking { group, goal, steps_left: step_limit, refuted: HashSet::new() };
    search.complete(0, &kinds)
}

/// A depth-first search that brings the goal's kind to one base point after another.
struct Backtracking<'a> {
    group: &'a Group,
    goal: &'a [u8],
    steps_left: u32,
    /// Each base point and position that has failed. Alike pieces lead to the same one in many ways.
    refuted: HashSet<(usize, Kinds)>,
}

impl Backtracking<'_> {
    /// Decides whether `position`, which is right below `base`, can be solved by an element that
    /// leaves those places alone.
    fn complete(&mut self, base: usize, position: &Kinds) -> Solvability {
        let group = self.group;
        debug_assert_eq!(position[..base], self.goal[..base]);
        if position[base..group.places()] == self.goal[base..] {
            return Solvability::Solvable;
        }
        if !self.orbits_hold_the_goals_pieces(base, position) {
            return Solvability::Unsolvable;
        }
        if self.refuted.contains(&(base, *position)) {
            return Solvability::Unsolvable;
        }
        for representative in group.transversal(base) {
            if position[usize::from(representative[base])] != self.goal[base] {
                continue;
            }
            if self.steps_left == 0 {
                return Solvability::Unknown;
            }
            self.steps_left -= 1;
            let next = permuted(position, representative, group.places());
            let verdict = self.complete(base + 1, &next);
            if verdict != Solvability::Unsolvable {
                return verdict;
            }
        }
        self.refuted.insert((base, *position));
        Solvability::Unsolvable
    }

    /// No piece leaves its orbit, so each orbit must have as many of each kind as in the goal. On a
    /// cube, this is what rejects a sticker of the right colour on the wrong cubie: once it is fixed,
    /// the cubie's other stickers are orbits of their own.
    fn orbits_hold_the_goals_pieces(&self, base: usize, position: &Kinds) -> bool {
        // An orbit that passes leaves all zeros for the next.
        let mut surplus = [0_i8; MAX_PLACES];
        for &orbit in self.group.orbits(base) {
            for place in ones(orbit) {
                surplus[usize::from(position[place])] += 1;
                surplus[usize::from(self.goal[place])] -= 1;
            }
            // The surpluses sum to zero, so if any kind is short, one that is here is in excess.
            if ones(orbit).any(|place| surplus[usize::from(position[place])] != 0) {
                return false;
            }
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::Solvability::{Solvable, Unknown, Unsolvable};
    use super::*;
    use crate::permutation::test_groups::{self, Cube, apply, cycle, reachable, solved};

    /// Checks scrambles of `position`, within a hundredth of the usual steps.
    #[track_caller]
    fn check_scrambles(group: &Group, position: &[u8], goal: &[u8], expected: Solvability) {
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
            let group = Group::generated_by(places, &generators);
            let kinds = rng.u8(2..8);
            let mut goal: Vec<u8> = if round % 4 == 0 {
                (0..places as u8).map(|place| 63 - 2 * place).collect()
            } else {
                (0..places).map(|_| 63 - rng.u8(..kinds)).collect()
            };
            rng.shuffle(&mut goal);

            let solvable = reachable(&goal, &generators);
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
            let group = Group::generated_by(goal.len(), &cube.turns());
            check_scrambles(&group, &goal, &goal, Solvable);
            let twist = cycle(goal.len(), &cube.stickers_of([1, 1, 1]));
            check_scrambles(&group, &apply(&goal, &twist), &goal, Unsolvable);
        }
    }

    #[test]
    fn a_flipped_edge_or_two_swapped_edges_cannot_be_solved() {
        let cube = Cube::rubiks();
        let goal = cube.colours();
        let group = Group::generated_by(48, &cube.turns());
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
            let group = Group::generated_by(places, &generators);
            let swap = cycle(places, &[0, places as u8 - 1]);
            check_scrambles(&group, &swap, &solved(places), after_one_swap);

            for colours in [2, 3, 8, places - 1] {
                let stripes: Vec<_> = (0..places).map(|place| (place % colours) as u8).collect();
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
        let group = Group::generated_by(63, &generators);
        for (colours, expected) in [(1, Unsolvable), (6, Unknown)] {
            let mut goal: Vec<_> = (0..60).map(|place| place % colours).collect();
            goal.extend([60, 61, 62]);
            let mut position = apply(&goal, &cycle(63, &[60, 61]));
            fastrand::Rng::with_seed(5).shuffle(&mut position[..60]);
            assert_eq!(solvability(&group, &position, &goal), expected);
        }
    }
}
