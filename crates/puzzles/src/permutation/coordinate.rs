//! Numbering all that the moves can make of a colouring, by a breadth-first search.
//!
//! Each result is a *coset*: the set of positions that look alike in that colouring. Cosets that a
//! symmetry turns into each other form a symmetry *class*, and only classes get numbers and a table of moves. These
//! are the "sym-coordinates" of Kociemba's two-phase algorithm, for any puzzle.

use search_core::{Budget, StopReason};

use super::colouring::{BLANK, Colouring};
use super::key_table::{Coset, KeyTable};
use super::perm::{self, Perm};

/// A class shares 32 bits with a symmetry.
const MAX_CLASSES: usize = 1 << 24;

#[derive(Debug)]
pub(super) struct Coordinate {
    pub(super) classes: usize,
    /// For each class and move, where the move takes the class's representative. Class 0 is the goal.
    pub(super) moves: Vec<Coset>,
    /// The classes whose representatives some symmetry besides the identity fixes, each with one such.
    pub(super) self_symmetries: Vec<(usize, usize)>,
    pub(super) by_key: KeyTable,
}

impl Coordinate {
    /// `symmetries` are a group that keeps the colouring, with the identity first, and `inverses` gives the
    /// index of each one's inverse.
    ///
    /// # Errors
    ///
    /// The budget's time or memory. [`StopReason::Memory`] also stands for the limit on classes, and for
    /// two cosets with one key.
    pub(super) fn new(
        colouring: &Colouring,
        moves: &[Perm],
        symmetries: &[&Perm],
        inverses: &[usize],
        budget: &Budget,
    ) -> Result<Self, StopReason> {
        let by_key = KeyTable::new()?;
        let coordinate =
            Self { classes: 0, moves: Vec::new(), self_symmetries: Vec::new(), by_key };
        let mut search = Enumeration::new(coordinate, colouring, symmetries, inverses);
        let mut placement = search.home.clone();
        search.number(&placement)?;
        let mut class = 0;
        while class < search.coordinate.classes {
            if class % 64 == 0 {
                budget.check()?;
                // The table of keys is there twice while it grows, and the lists may have room to spare.
                if !budget
                    .fits(2 * (search.coordinate.bytes() + size_of_val(&*search.representatives)))
                {
                    return Err(StopReason::Memory);
                }
            }
            for step in moves {
                for (moved, &sticker) in placement.iter_mut().zip(search.representative(class)) {
                    *moved = step[usize::from(sticker)];
                }
                let coset = search.number(&placement)?;
                search.coordinate.moves.push(coset);
            }
            class += 1;
        }
        search.coordinate.moves.shrink_to_fit();
        Ok(search.coordinate)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.moves) + self.by_key.bytes()
    }

    /// Forecasts [`bytes`](Self::bytes).
    pub(super) fn expected_bytes(cosets: f64, classes: f64, moves: usize) -> f64 {
        classes * (moves * size_of::<Coset>()) as f64 + KeyTable::expected_bytes(cosets)
    }
}

/// The search. It holds a coset as a *placement*: where each coloured sticker lies.
struct Enumeration<'a> {
    coordinate: Coordinate,
    /// The placement of the goal, and the colour of each of its stickers.
    home: Vec<u16>,
    colours: Vec<u16>,
    /// What each of those stickers adds to the key, wherever it lies.
    words: Vec<Vec<u64>>,
    symmetries: &'a [&'a Perm],
    inverses: &'a [usize],
    /// For each symmetry and coloured sticker, the index of the one that the symmetry turns into it.
    preimages: Vec<Vec<usize>>,
    /// The placements of all representatives, one after the other.
    representatives: Vec<u16>,
    /// All blank, except during a comparison.
    canvas: Vec<u16>,
}

impl<'a> Enumeration<'a> {
    fn new(
        coordinate: Coordinate,
        colouring: &Colouring,
        symmetries: &'a [&'a Perm],
        inverses: &'a [usize],
    ) -> Self {
        let stickers = colouring.0.len() as u16;
        let home: Vec<_> = colouring.coloured().map(|sticker| sticker as u16).collect();
        let colours = perm::product(&home, &colouring.0);
        let words_of =
            |&colour: &u16| (0..stickers).map(|sticker| perm::hash(colour, sticker)).collect();
        let preimages_under = |symmetry: &&Perm| {
            let index = |sticker| home.binary_search(&sticker).expect("it keeps the colouring");
            perm::product(&home, &perm::inverse(symmetry)).into_iter().map(index).collect()
        };
        Self {
            coordinate,
            words: colours.iter().map(words_of).collect(),
            preimages: symmetries.iter().map(preimages_under).collect(),
            home,
            colours,
            symmetries,
            inverses,
            representatives: Vec::new(),
            canvas: vec![BLANK; stickers.into()],
        }
    }

    fn representative(&self, class: usize) -> &[u16] {
        &self.representatives[class * self.home.len()..][..self.home.len()]
    }

    fn image(&self, placement: &[u16], symmetry: usize) -> impl Iterator<Item = u16> {
        let relabelled = self.symmetries[symmetry];
        self.preimages[symmetry].iter().map(move |&index| relabelled[usize::from(placement[index])])
    }

    fn key(&self, placement: impl Iterator<Item = u16>) -> u64 {
        let words =
            self.words.iter().zip(placement).map(|(words, sticker)| words[usize::from(sticker)]);
        words.fold(0, u64::wrapping_add)
    }

    /// Returns the coset of a placement, and starts a class with it if it is new.
    fn number(&mut self, placement: &[u16]) -> Result<Coset, StopReason> {
        if let Some(coset) = self.coordinate.by_key.get(self.key(placement.iter().copied())) {
            return self.confirmed(placement, coset);
        }
        let class = self.coordinate.classes;
        if class == MAX_CLASSES {
            return Err(StopReason::Memory);
        }
        self.coordinate.classes += 1;
        self.representatives.extend(placement);
        let keys: Vec<_> =
            (0..self.symmetries.len()).map(|s| self.key(self.image(placement, s))).collect();
        keys.iter().for_each(|&key| self.coordinate.by_key.prefetch(key));
        for (symmetry, &key) in keys.iter().enumerate() {
            let Some(known) = self.coordinate.by_key.get(key) else {
                self.coordinate.by_key.insert(key, Coset::new(class, self.inverses[symmetry]))?;
                continue;
            };
            self.confirmed(&Vec::from_iter(self.image(placement, symmetry)), known)?;
            if key == keys[0] {
                self.coordinate.self_symmetries.push((class, symmetry));
            }
        }
        Ok(Coset::new(class, 0))
    }

    /// Checks that a placement is the coset that its key says. That makes keys exact among the cosets.
    fn confirmed(&mut self, placement: &[u16], coset: Coset) -> Result<Coset, StopReason> {
        let mut canvas = std::mem::take(&mut self.canvas);
        for (&sticker, &colour) in self.representative(coset.class()).iter().zip(&self.colours) {
            canvas[usize::from(sticker)] = colour;
        }
        let mut differences = 0;
        for (sticker, &colour) in self.image(placement, coset.symmetry()).zip(&self.colours) {
            differences |= std::mem::replace(&mut canvas[usize::from(sticker)], BLANK) ^ colour;
        }
        self.canvas = canvas;
        if differences == 0 { Ok(coset) } else { Err(StopReason::Memory) }
    }
}
