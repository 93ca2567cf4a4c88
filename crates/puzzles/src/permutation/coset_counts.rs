//! How many cosets a colouring has, without numbering them.

use super::colouring::{Colouring, Keys};
use super::perm::{self, Perm, Shuffler};
use super::stickers::Stickers;

/// So many equal pairs among random cosets give their number to within about a tenth.
const WANTED_COLLISIONS: usize = 100;

/// Returns an upper bound on a colouring's cosets: the arrangements of its pieces in their orbits, in
/// every orientation that shows and that the moves can give them.
pub(super) fn most_cosets(stickers: &Stickers, colouring: &Colouring) -> f64 {
    let mut looks: Vec<_> = colouring
        .coloured()
        .take_while(|&sticker| sticker < stickers.pieces())
        .map(|piece| {
            let mut colours: Vec<_> = perm::product(&stickers.of_piece[piece], &colouring.0);
            colours.sort_unstable();
            colours.dedup();
            (stickers.orbit_of[piece], colours, piece)
        })
        .collect();
    looks.sort_unstable();

    let mut count = 1.0;
    for in_orbit in looks.chunk_by(|a, b| a.0 == b.0) {
        let (orbit, _, piece) = in_orbit[0];
        let mut free = stickers.orbit_of.iter().filter(|&&other| other == orbit).count();
        let twists = stickers.reachable_twists[piece];
        for alike in in_orbit.chunk_by(|a, b| a.1 == b.1) {
            for (nth, (_, colours, _)) in (1..).zip(alike) {
                count *= (free * colours.len().min(twists)) as f64 / f64::from(nth);
                free -= 1;
            }
        }
    }
    count
}

/// Random elements of the group, as locations, which are drawn as they are needed.
pub(super) struct Sampler<'a> {
    stickers: &'a Stickers,
    shuffler: Shuffler,
    locations: Vec<Perm>,
}

impl<'a> Sampler<'a> {
    pub(super) fn new(stickers: &'a Stickers) -> Self {
        let shuffler = Shuffler::new(stickers.len(), &stickers.moves, 0);
        Self { stickers, shuffler, locations: Vec::new() }
    }

    pub(super) fn sample(&mut self, index: usize) -> &[u16] {
        while self.locations.len() <= index {
            self.locations.push(self.shuffler.draw()[..self.stickers.pieces()].to_vec());
        }
        &self.locations[index]
    }

    /// Estimates the cosets from how often two random ones are equal, unless they are more than `limit`.
    pub(super) fn count_cosets(&mut self, colouring: &Colouring, limit: f64) -> Option<f64> {
        let keys = Keys::new(self.stickers, colouring, &perm::identity(self.stickers.len()));
        let mut drawn = Vec::new();
        loop {
            let count = (2 * drawn.len()).max(256);
            drawn.extend((drawn.len()..count).map(|index| keys.key(self.sample(index))));
            drawn.sort_unstable();
            let pairs_among = |count: usize| count * (count - 1) / 2;
            let collisions: usize =
                drawn.chunk_by(PartialEq::eq).map(|equal| pairs_among(equal.len())).sum();
            let cosets = pairs_among(count) as f64 / collisions as f64;
            if collisions >= WANTED_COLLISIONS {
                return Some(cosets).filter(|&cosets| cosets <= limit);
            }
            // Even a few more collisions would leave too many.
            if pairs_among(count) as f64 / (collisions + 3) as f64 > limit {
                return None;
            }
        }
    }
}
