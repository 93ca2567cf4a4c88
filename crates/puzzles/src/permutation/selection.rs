//! Which pieces to keep in which pattern.
//!
//! Pieces that are neighbours in the goal tend to hinder each other most, so a pattern takes classes in
//! their order. But a class may add little to those already kept: one sticker of a cube's corner determines
//! where the other two are. The moves alone do not say so, and random positions do. Two of them
//! *agree* on a class if its pieces are in the same cells. A class that is worth keeping separates most of
//! the pairs that agree on another.

use super::pattern::ranks_of;
use super::rules::Rules;

/// Enough that hundreds of pairs agree on a class of four pieces among twenty places.
const SAMPLES: usize = 1024;
const ALL_PAIRS: usize = SAMPLES * (SAMPLES - 1) / 2;
/// Every pattern is another look-up at each node, and further ones prune little more.
const MAX_PATTERNS: usize = 4;
/// With fewer pairs that agree on a class, it may be chance that another class separates none of them.
const MIN_PAIRS_TO_JUDGE: usize = 20;
/// The next class in order is taken if it gains at least this share of what the best one would.
const FAIR_SHARE_OF_GAIN: f64 = 0.5;

#[derive(Clone, Debug)]
pub(super) struct Selector {
    /// For each two classes, the pairs of samples that agree on both.
    agreeing: Vec<Vec<usize>>,
}

impl Selector {
    pub(super) fn new(rules: &Rules) -> Self {
        let mut rng = fastrand::Rng::with_seed(0);
        // For each class and sample, the set of its cells.
        let mut occupied = vec![Vec::new(); rules.classes.len()];
        for _ in 0..SAMPLES {
            let cells = rules.locations_after(&rules.group.random_element(&mut rng));
            for (class, sets) in rules.classes.iter().zip(&mut occupied) {
                sets.push(cells[class.pieces.clone()].iter().map(|&cell| 1 << cell).sum::<u64>());
            }
        }

        let mut agreeing = vec![vec![0; occupied.len()]; occupied.len()];
        for a in 0..occupied.len() {
            for b in a..occupied.len() {
                let mut both: Vec<_> = occupied[a].iter().zip(&occupied[b]).collect();
                both.sort_unstable();
                let pairs_within = |equal: &[_]| equal.len() * (equal.len() - 1) / 2;
                agreeing[a][b] = both.chunk_by(PartialEq::eq).map(pairs_within).sum();
                agreeing[b][a] = agreeing[a][b];
            }
        }
        Self { agreeing }
    }

    /// Returns the classes of patterns of at most `max_entries`, which together cover as many as they can.
    pub(super) fn select(&self, rules: &Rules, max_entries: usize) -> Vec<Vec<usize>> {
        let classes = rules.classes.len();
        let fits = |kept: &[usize]| {
            let mut sorted = kept.to_vec();
            sorted.sort_unstable();
            ranks_of(rules, &sorted).is_some_and(|ranks| ranks.size <= max_entries)
        };
        // A class that never leaves its homes needs no pattern, and one that is too large can have none.
        let is_wanted = |&class: &usize| self.agreeing[class][class] < ALL_PAIRS && fits(&[class]);
        let mut uncovered: Vec<_> = (0..classes).filter(is_wanted).collect();

        let mut patterns = Vec::new();
        while patterns.len() < MAX_PATTERNS
            && let Some(&first) = uncovered.first()
        {
            let mut candidates: Vec<_> =
                (first + 1..classes).chain(0..first).filter(is_wanted).collect();
            candidates.sort_by_key(|class| !uncovered.contains(class));
            let mut kept = vec![first];
            loop {
                candidates.retain(|&class| {
                    !self.is_implied(class, &kept) && fits(&[&kept[..], &[class]].concat())
                });
                let Some(class) = self.next_class(&candidates, &kept) else { break };
                kept.push(class);
            }
            uncovered.retain(|&class| !self.is_implied(class, &kept));
            drop_fillers(rules, &mut kept);
            patterns.push(kept);
        }
        patterns
    }

    /// Returns the first of `candidates` that adds a fair share of the most that any would.
    fn next_class(&self, candidates: &[usize], kept: &[usize]) -> Option<usize> {
        let best = candidates.iter().map(|&class| self.gain(class, kept)).reduce(f64::max)?;
        candidates
            .iter()
            .copied()
            .find(|&class| self.gain(class, kept) >= FAIR_SHARE_OF_GAIN * best)
    }

    /// Estimates by what factor `class` multiplies the placements that the `kept` ones can reach.
    fn gain(&self, class: usize, kept: &[usize]) -> f64 {
        let mut least = f64::INFINITY;
        for &other in kept {
            let before = self.agreeing[other][other] + 1;
            let after = self.agreeing[other][class] + 1;
            least = least.min(before as f64 / after as f64);
        }
        least
    }

    /// Returns whether `class` is among the `kept` ones, or seems to follow from one of them.
    fn is_implied(&self, class: usize, kept: &[usize]) -> bool {
        kept.iter().any(|&other| {
            let pairs = self.agreeing[other][other];
            other == class || (pairs >= MIN_PAIRS_TO_JUDGE && self.agreeing[other][class] == pairs)
        })
    }
}

/// Takes the largest class out of each orbit that is kept whole. It fills the cells that the others leave,
/// so the table has the same distances without it, and there are fewer pieces to rank.
fn drop_fillers(rules: &Rules, kept: &mut Vec<usize>) {
    let classes: Vec<_> = (0..rules.classes.len()).collect();
    for orbit in classes.chunk_by(|&a, &b| rules.classes[a].orbit == rules.classes[b].orbit) {
        if orbit.iter().all(|class| kept.contains(class)) {
            let largest = orbit.iter().max_by_key(|&&class| rules.classes[class].pieces.len());
            kept.retain(|class| Some(class) != largest);
        }
    }
}
