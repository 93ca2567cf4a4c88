//! The group that a puzzle's moves generate, held as a stabiliser chain.
//!
//! Level `k` of the chain stands for the elements that leave the places below `k` alone. Its *base
//! point* is place `k`, and its *transversal* has one such element for each place whose piece can
//! be brought there. Every element of the group is, in exactly one way, a member of the first
//! transversal followed by one of the second, and so on.
//!
//! The chain is built by the Schreier-Sims algorithm, in the form of Donald E. Knuth, "Efficient
//! representation of perm groups", Combinatorica 11(1), 1991, pp. 33-43.

use std::array;

/// A set of places fits one word.
pub(crate) const MAX_PLACES: usize = u64::BITS as usize;

/// A permutation as a list of sources: after it, place `i` holds what place `sources[i]` held.
/// Places beyond the puzzle's are their own sources.
pub(crate) type Sources = [u8; MAX_PLACES];

/// A group of permutations of at most [`MAX_PLACES`] places.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    /// The stabiliser chain, with a level for each place.
    levels: Vec<Level>,
}

/// The subgroup that leaves alone every place below a base point.
#[derive(Clone, Debug)]
struct Level {
    generators: Vec<Sources>,
    /// Indexed by the place that the representative brings to the base point.
    transversal: Vec<Option<Representative>>,
    /// The subgroup's orbits on the places from the base point on, each as a set of bits.
    orbits: Vec<u64>,
}

#[derive(Clone, Copy, Debug)]
struct Representative {
    element: Sources,
    inverse: Sources,
}

impl Group {
    /// Returns the group of all sequences of `generators`, which are permutations of `places`.
    pub(crate) fn generated_by(places: usize, generators: &[Vec<u8>]) -> Self {
        debug_assert!(places <= MAX_PLACES);
        let levels = (0..places).map(|base| Level::trivial(base, places)).collect();
        let mut group = Self { levels };
        for generator in generators {
            group.extend(0, &padded(generator));
        }
        for (base, level) in group.levels.iter_mut().enumerate() {
            level.orbits = find_orbits(base, places, &level.generators);
        }
        group
    }

    /// Returns the number of places.
    pub(crate) fn places(&self) -> usize {
        self.levels.len()
    }

    /// Returns the number of elements, or `None` if it overflows.
    pub(crate) fn order(&self) -> Option<u128> {
        let mut sizes = (0..self.places()).map(|base| self.transversal(base).count() as u128);
        sizes.try_fold(1, u128::checked_mul)
    }

    /// Draws an element, each with the same chance.
    pub(crate) fn random_element(&self, rng: &mut fastrand::Rng) -> Vec<u8> {
        let mut element = identity();
        for base in 0..self.places() {
            let transversal: Vec<_> = self.transversal(base).collect();
            let representative = transversal[rng.usize(..transversal.len())];
            element = permuted(&element, representative, self.places());
        }
        element[..self.places()].to_vec()
    }

    /// Returns, for each place that can be brought to `base` while the places below it are left
    /// alone, one element that does so.
    pub(crate) fn transversal(&self, base: usize) -> impl Iterator<Item = &Sources> {
        self.levels[base].transversal.iter().flatten().map(|representative| &representative.element)
    }

    /// Returns the orbits, on the places from `base` on, of the elements that leave the places
    /// below it alone. Each is a set of bits.
    pub(crate) fn orbits(&self, base: usize) -> &[u64] {
        &self.levels[base].orbits
    }

    /// Returns whether the level at `first_base` holds `element`, which fixes the places below it.
    fn sifts(&self, first_base: usize, mut element: Sources) -> bool {
        for (base, level) in self.levels.iter().enumerate().skip(first_base) {
            let source = usize::from(element[base]);
            if source == base {
                continue;
            }
            let Some(representative) = &level.transversal[source] else { return false };
            // Dividing by the representative fixes the base point, which is not looked at again.
            for source in &mut element[base + 1..self.places()] {
                *source = representative.inverse[usize::from(*source) % MAX_PLACES];
            }
        }
        true
    }

    /// Enlarges the level at `base`, and those after it, to hold `generator`.
    fn extend(&mut self, base: usize, generator: &Sources) {
        debug_assert_eq!(generator[..base], identity()[..base]);
        if self.sifts(base, *generator) {
            return;
        }
        let places = self.places();
        self.levels[base].generators.push(*generator);

        // Each pair of a generator and a representative is multiplied once, when the later arrives.
        let mut products: Vec<_> =
            self.transversal(base).map(|element| permuted(generator, element, places)).collect();
        while let Some(product) = products.pop() {
            let level = &mut self.levels[base];
            let source = usize::from(product[base]);
            if let Some(representative) = &level.transversal[source] {
                // By Schreier's lemma, these quotients generate all that fixes the base point.
                let quotient = permuted(&representative.inverse, &product, places);
                self.extend(base + 1, &quotient);
            } else {
                level.transversal[source] = Some(Representative::new(product));
                for generator in &level.generators {
                    products.push(permuted(generator, &product, places));
                }
            }
        }
    }
}

impl Level {
    fn trivial(base: usize, places: usize) -> Self {
        let mut transversal = vec![None; places];
        transversal[base] = Some(Representative::new(identity()));
        Self { generators: Vec::new(), transversal, orbits: Vec::new() }
    }
}

impl Representative {
    fn new(element: Sources) -> Self {
        Self { element, inverse: inverse(&element) }
    }
}

fn identity() -> Sources {
    array::from_fn(|place| place as u8)
}

/// Extends a permutation to [`MAX_PLACES`], and leaves the spare places alone.
pub(crate) fn padded(permutation: &[u8]) -> Sources {
    let mut padded = identity();
    padded[..permutation.len()].copy_from_slice(permutation);
    padded
}

pub(crate) fn inverse(permutation: &Sources) -> Sources {
    let mut inverse = [0; MAX_PLACES];
    for (place, &entry) in (0..).zip(permutation) {
        inverse[usize::from(entry)] = place;
    }
    inverse
}

/// Returns `contents` after `sources` has moved its first `places` entries. If `contents` is itself
/// a permutation, that is the product: first `contents`, then `sources`.
pub(crate) fn permuted(
    contents: &[u8; MAX_PLACES],
    sources: &Sources,
    places: usize,
) -> [u8; MAX_PLACES] {
    let mut result = *contents;
    for (entry, &source) in result[..places].iter_mut().zip(sources) {
        // The remainder changes nothing, but spares a bounds check.
        *entry = contents[usize::from(source) % MAX_PLACES];
    }
    result
}

/// Returns the orbits of `generators` on the places from `base` on.
fn find_orbits(base: usize, places: usize, generators: &[Sources]) -> Vec<u64> {
    let mut orbits = Vec::new();
    let mut seen = 0_u64;
    for start in base..places {
        if seen & (1 << start) != 0 {
            continue;
        }
        let mut orbit = 0_u64;
        let mut open = 1_u64 << start;
        while open != 0 {
            let place = open.trailing_zeros() as usize;
            orbit |= 1 << place;
            for generator in generators {
                open |= 1 << generator[place];
            }
            open &= !orbit;
        }
        seen |= orbit;
        orbits.push(orbit);
    }
    orbits
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::permutation::test_groups::{self, Cube, cycle, reachable, solved};

    fn order(generators: &[Vec<u8>]) -> Option<u128> {
        Group::generated_by(generators[0].len(), generators).order()
    }

    #[test]
    fn orders_equal_the_closure_of_random_generators() {
        let mut rng = fastrand::Rng::with_seed(1);
        for round in 0..450 {
            let places = round % 9;
            let generators = test_groups::random_generators(places, &mut rng);
            let elements = reachable(&solved(places), &generators);
            let group = Group::generated_by(places, &generators);
            assert_eq!(group.order(), Some(elements.len() as u128), "{generators:?}");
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
    fn the_order_overflows_from_35_factorial() {
        assert_eq!(order(&test_groups::prefix_reversals(34)), Some((1..=34).product()));
        assert_eq!(order(&test_groups::prefix_reversals(35)), None);
    }

    #[test]
    fn a_cycle_and_a_swap_generate_every_permutation_of_64_places() {
        let group = Group::generated_by(64, &[cycle(64, &solved(64)), cycle(64, &[0, 1])]);
        for base in 0..64 {
            assert_eq!(group.transversal(base).count(), 64 - base);
        }
    }

    #[test]
    fn random_elements_are_uniform() {
        let group = Group::generated_by(4, &test_groups::prefix_reversals(4));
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
