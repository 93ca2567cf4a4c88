//! The group that a puzzle's moves generate, held as a stabiliser chain.
//!
//! Level `k` of the chain stands for the elements that fix the points below `k`. Its *base point* is
//! point `k`, and its *transversal* has one such element for each point to which the base point can be
//! taken. Every element of the group is, in exactly one way, a product of one member of each transversal.
//!
//! The chain is built by the Schreier-Sims algorithm, in the form of Donald E. Knuth, "Efficient
//! representation of perm groups", Combinatorica 11(1), 1991, pp. 33-43.

use search_core::{Budget, StopReason};

use super::perm::{self, Perm, product};

/// The chain is given up after so many steps on single points, which take a few seconds.
const MAX_STEPS: u64 = 8_000_000_000;
/// It is also given up once its transversals hold so many points, which is 128 MiB.
const MAX_STORED_POINTS: usize = 64 << 20;

#[derive(Clone, Debug)]
pub(super) struct Group {
    points: usize,
    levels: Vec<Level>,
    steps: u64,
    stored_points: usize,
}

/// The subgroup that fixes every point below a base point.
#[derive(Clone, Debug)]
struct Level {
    generators: Vec<Perm>,
    transversal: Vec<Representative>,
    /// For each point, the index of the representative that takes the base point there.
    by_image: Vec<Option<u16>>,
    /// For each point, the least point of its orbit under the subgroup.
    orbits: Vec<u16>,
}

#[derive(Clone, Debug)]
struct Representative {
    element: Perm,
    inverse: Perm,
}

impl Group {
    /// Returns the group of all products of `generators`, unless it is too large to work out. They permute
    /// `points`, and an element that fixes the first `bases` of those must fix all.
    pub(super) fn generated_by(
        points: usize,
        bases: usize,
        generators: &[Perm],
        budget: &Budget,
    ) -> Result<Option<Self>, StopReason> {
        let levels = (0..bases).map(|base| Level::trivial(base, points)).collect();
        let mut group = Self { points, levels, steps: 0, stored_points: 0 };
        for generator in generators {
            if group.extend(0, generator, budget).is_none() {
                return budget.check().map(|()| None);
            }
        }
        for level in &mut group.levels {
            level.orbits = perm::orbits(points, &level.generators);
        }
        Ok(Some(group))
    }

    pub(super) fn bases(&self) -> usize {
        self.levels.len()
    }

    /// Returns the number of elements, in decimal digits.
    pub(super) fn order(&self) -> String {
        let mut lowest_first = vec![1];
        for level in &self.levels {
            let mut carry = 0;
            for digit in &mut lowest_first {
                carry += *digit * level.transversal.len();
                *digit = carry % 10;
                carry /= 10;
            }
            while carry > 0 {
                lowest_first.push(carry % 10);
                carry /= 10;
            }
        }
        lowest_first.iter().rev().map(usize::to_string).collect()
    }

    /// Draws an element, each with the same chance.
    pub(super) fn random_element(&self, rng: &mut fastrand::Rng) -> Perm {
        let mut element = perm::identity(self.points);
        for Level { transversal, .. } in &self.levels {
            element = product(&transversal[rng.usize(..transversal.len())].element, &element);
        }
        element
    }

    /// Returns, for each point to which `base` can be taken while the points below it are fixed, one
    /// element that does so. The first is the identity.
    pub(super) fn transversal(&self, base: usize) -> impl Iterator<Item = &Perm> {
        self.levels[base].transversal.iter().map(|representative| &representative.element)
    }

    /// Returns the least point of each point's orbit under the elements that fix the points below `base`.
    pub(super) fn orbits(&self, base: usize) -> &[u16] {
        &self.levels[base].orbits
    }

    /// Returns whether the level at `first_base` holds `element`, which fixes the points below it.
    fn sifts(&mut self, first_base: usize, element: &[u16]) -> bool {
        let mut images = element[..self.bases()].to_vec();
        for (base, level) in self.levels.iter().enumerate().skip(first_base) {
            let image = usize::from(images[base]);
            if image == base {
                continue;
            }
            let Some(index) = level.by_image[image] else { return false };
            // Dividing by the representative fixes the base point, which is not looked at again.
            let inverse = &level.transversal[usize::from(index)].inverse;
            for image in &mut images[base + 1..] {
                *image = inverse[usize::from(*image)];
            }
            self.steps += (images.len() - base) as u64;
        }
        true
    }

    /// Enlarges the level at `base`, and those after it, to hold `generator`. Returns `None` at a limit.
    fn extend(&mut self, base: usize, generator: &Perm, budget: &Budget) -> Option<()> {
        self.steps += 2 * self.points as u64;
        budget.check().ok()?;
        if self.steps > MAX_STEPS || self.stored_points > MAX_STORED_POINTS {
            return None;
        }
        if self.sifts(base, generator) {
            return Some(());
        }
        let level = &mut self.levels[base];
        level.generators.push(generator.clone());

        // Each pair of a representative and a generator is multiplied once, when the later arrives.
        let newest = level.generators.len() - 1;
        let mut pairs: Vec<_> = (0..level.transversal.len()).map(|index| (index, newest)).collect();
        while let Some((index, generator)) = pairs.pop() {
            let level = &mut self.levels[base];
            let element = product(&level.transversal[index].element, &level.generators[generator]);
            let image = usize::from(element[base]);
            if let Some(known) = level.by_image[image] {
                // By Schreier's lemma, these quotients generate all that fixes the base point.
                let quotient = product(&element, &level.transversal[usize::from(known)].inverse);
                self.extend(base + 1, &quotient, budget)?;
            } else {
                let index = level.transversal.len();
                level.by_image[image] = Some(index as u16);
                level.transversal.push(Representative::new(element));
                pairs.extend((0..level.generators.len()).map(|generator| (index, generator)));
                self.stored_points += 2 * self.points;
            }
        }
        Some(())
    }
}

impl Level {
    fn trivial(base: usize, points: usize) -> Self {
        let mut by_image = vec![None; points];
        by_image[base] = Some(0);
        let transversal = vec![Representative::new(perm::identity(points))];
        Self { generators: Vec::new(), transversal, by_image, orbits: Vec::new() }
    }
}

impl Representative {
    fn new(element: Perm) -> Self {
        Self { inverse: perm::inverse(&element), element }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::permutation::test_groups::{self, Cube, cycle, group_of, reachable, solved};

    fn order(generators: &[Perm]) -> Option<u128> {
        group_of(generators[0].len(), generators).order().parse().ok()
    }

    #[test]
    fn orders_equal_the_closure_of_random_generators() {
        let mut rng = fastrand::Rng::with_seed(1);
        for round in 0..450 {
            let places = round % 9;
            let generators = test_groups::random_generators(places, &mut rng);
            let elements = reachable(&solved(places), &generators);
            let group = group_of(places, &generators);
            assert_eq!(group.order(), elements.len().to_string(), "{generators:?}");
            assert!(elements.contains(&group.random_element(&mut rng)), "{generators:?}");
        }
    }

    #[test]
    fn known_groups_have_their_orders() {
        // Three faces that meet leave one corner still, and so the cube is not turned as a whole.
        assert_eq!(order(&Cube::pocket().turns()[..3]), Some(3_674_160));
        assert_eq!(order(&Cube::rubiks().turns()), Some(43_252_003_274_489_856_000));

        // The Mathieu group M12 is generated by a reversal and Monge's shuffle.
        let reversal = (0..12).rev().collect();
        let shuffle = vec![11, 9, 7, 5, 3, 1, 0, 2, 4, 6, 8, 10];
        assert_eq!(order(&[reversal, shuffle]), Some(95_040));
    }

    #[test]
    fn the_order_has_any_number_of_digits() {
        assert_eq!(order(&test_groups::prefix_reversals(34)), Some((1..=34).product()));
        let order = group_of(35, &test_groups::prefix_reversals(35)).order();
        assert_eq!(order, "10333147966386144929666651337523200000000");
    }

    #[test]
    fn a_cycle_and_a_swap_generate_every_permutation_of_64_places() {
        let group = group_of(64, &[cycle(64, &solved(64)), cycle(64, &[0, 1])]);
        for base in 0..64 {
            assert_eq!(group.transversal(base).count(), 64 - base);
        }
    }

    #[test]
    fn random_elements_are_uniform() {
        let group = group_of(4, &test_groups::prefix_reversals(4));
        let mut rng = fastrand::Rng::with_seed(2);
        let mut counts = HashMap::new();
        for _ in 0..24_000 {
            *counts.entry(group.random_element(&mut rng)).or_insert(0) += 1;
        }
        assert_eq!(counts.len(), 24);
        // The standard deviation is 31.
        assert!(counts.values().all(|count| (870..1130).contains(count)), "{counts:?}");
    }
}
