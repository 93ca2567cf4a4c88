//! A move as a user writes it down, and the check that it permutes the places.

use std::fmt::Display;

use super::arrangement::Arrangement;
use super::error::Error;
use super::sets::{Layout, MAX_PLACES};

/// A named permutation of a puzzle's places, which count from 0. It is checked by
/// [`Puzzle::new`](super::Puzzle::new).
///
/// # Examples
///
/// These are the same move, which takes `abcd` to `cabd`:
///
/// ```
/// use puzzles::permutation::{Move, Puzzle};
///
/// let listed = Move::new("listed", [2, 0, 1, 3]);
/// let cycled = Move::cycles("cycled", [[0, 1, 2]]);
/// let fourfold = cycled.repeated("fourfold", 4);
///
/// let puzzle = Puzzle::<4>::new("abcd".chars(), [listed, cycled, fourfold])?;
/// for name in ["listed", "cycled", "fourfold"] {
///     assert_eq!(puzzle.pieces(&puzzle.play(&puzzle.goal(), [name])?).concat(), "cabd");
/// }
/// # Ok::<(), puzzles::permutation::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Move {
    pub(super) name: String,
    notation: Notation,
    /// What is done to the permutation of the notation, in order.
    changes: Vec<Change>,
}

#[derive(Clone, Debug)]
enum Notation {
    Sources(Vec<usize>),
    Cycles(Vec<Vec<usize>>),
}

#[derive(Clone, Debug)]
enum Change {
    Repeat(usize),
    Invert,
    Twist(Vec<(usize, u8)>),
}

impl Move {
    /// Makes the move after which place `i` holds what place `sources[i]` held. So `sources` is what
    /// the move makes of the list 0, 1, 2 and so on.
    pub fn new(name: impl Display, sources: impl IntoIterator<Item = usize>) -> Self {
        // One too many is enough to refuse a list, which may have no end.
        let notation = Notation::Sources(sources.into_iter().take(MAX_PLACES + 1).collect());
        Self { name: name.to_string(), notation, changes: Vec::new() }
    }

    /// Makes the move that takes the piece on each place of a cycle to the next, and that on the last to
    /// the first. The cycles may share no place, and other places keep their pieces.
    pub fn cycles(
        name: impl Display,
        cycles: impl IntoIterator<Item = impl AsRef<[usize]>>,
    ) -> Self {
        let cycles = cycles.into_iter().map(|cycle| cycle.as_ref().to_vec()).collect();
        Self { name: name.to_string(), notation: Notation::Cycles(cycles), changes: Vec::new() }
    }

    /// Makes the move also twist pieces. Each pair is a place, and what is added to the orientation of
    /// the piece that the move leaves there. [`PieceSet`](super::PieceSet) has an example.
    #[must_use]
    #[doc(alias("orientation", "flip"))]
    pub fn twisting(mut self, twists: impl IntoIterator<Item = (usize, u8)>) -> Self {
        self.changes.push(Change::Twist(twists.into_iter().take(MAX_PLACES + 1).collect()));
        self
    }

    /// Returns one move that does what this does `times` in a row, such as a half turn.
    #[must_use]
    #[doc(alias = "power")]
    pub fn repeated(&self, name: impl Display, times: usize) -> Self {
        self.changed(name, Change::Repeat(times))
    }

    /// Returns the move that undoes this one.
    #[must_use]
    #[doc(alias("undo", "prime"))]
    pub fn inverse(&self, name: impl Display) -> Self {
        self.changed(name, Change::Invert)
    }

    fn changed(&self, name: impl Display, change: Change) -> Self {
        let mut changed = Self { name: name.to_string(), ..self.clone() };
        changed.changes.push(change);
        changed
    }

    /// Returns what the move makes of the identity.
    pub(super) fn arrangement(&self, layout: &Layout) -> Result<Arrangement, Error> {
        let mut result = self.permutation(layout)?;
        for change in &self.changes {
            match change {
                Change::Repeat(times) => result = result.power(*times as u64, layout),
                Change::Invert => result = result.inverse(layout),
                Change::Twist(twists) => {
                    self.check_distinct(twists.iter().map(|(place, _)| place), layout.places())?;
                    for &(place, twist) in twists {
                        let orientations = layout.orientations[place];
                        if twist >= orientations {
                            let name = self.name.clone();
                            return Err(Error::MoveTwist { name, place, twist, orientations });
                        }
                        result.twists[place] = (result.twists[place] + twist) % orientations;
                    }
                }
            }
        }
        Ok(result)
    }

    fn permutation(&self, layout: &Layout) -> Result<Arrangement, Error> {
        let places = layout.places();
        let mut sources: Vec<_> = (0..places).collect();
        match &self.notation {
            Notation::Sources(listed) => {
                if listed.len() > MAX_PLACES {
                    return Err(Error::MoveTooLong { name: self.name.clone(), limit: MAX_PLACES });
                }
                if listed.len() != places {
                    let name = self.name.clone();
                    return Err(Error::MoveLength { name, found: listed.len(), expected: places });
                }
                self.check_distinct(listed, places)?;
                sources.clone_from(listed);
            }
            Notation::Cycles(cycles) => {
                self.check_distinct(cycles.iter().flatten(), places)?;
                for cycle in cycles {
                    for (index, &place) in cycle.iter().enumerate() {
                        sources[cycle[(index + 1) % cycle.len()]] = place;
                    }
                }
            }
        }
        for (place, &source) in sources.iter().enumerate() {
            if layout.set_of[place] != layout.set_of[source] {
                return Err(Error::MoveBetweenSets {
                    name: self.name.clone(),
                    from: source,
                    to: place,
                });
            }
        }
        let pieces = sources.into_iter().map(|source| source as u16).collect();
        Ok(Arrangement { pieces, twists: vec![0; places] })
    }

    fn check_distinct<'a>(
        &self,
        listed: impl IntoIterator<Item = &'a usize>,
        places: usize,
    ) -> Result<(), Error> {
        let mut is_listed = vec![false; places];
        for &place in listed {
            if place >= places {
                return Err(Error::PlaceOutOfRange { name: self.name.clone(), place, places });
            }
            if is_listed[place] {
                return Err(Error::RepeatedPlace { name: self.name.clone(), place });
            }
            is_listed[place] = true;
        }
        Ok(())
    }
}
