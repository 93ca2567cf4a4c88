//! Puzzles from their files, and the built-in cubes.

mod cubes;
mod error;
mod goal;
#[cfg(feature = "kpuzzle")]
mod kpuzzle;
mod notation;
mod picture;
mod positions;
mod text;
mod tws;

#[cfg(not(feature = "kpuzzle"))]
mod kpuzzle {
    use super::{Cause, Definition, Picture};

    pub(super) fn read_definition(_: &[u8]) -> Result<Definition, Cause> {
        Err(Cause::NoJson)
    }

    pub(super) fn read_pattern(_: &[u8], _: &Definition) -> Result<Picture, Cause> {
        Err(Cause::NoJson)
    }
}

use std::collections::HashSet;
use std::io::BufRead;

use file_io::{AtLine, excerpt};

use self::cubes::Cube;
pub use self::error::{Cause, ReadError};
use self::notation::{Notation, Power};
use self::picture::{Picture, Sets};
pub use self::positions::Positions;
use self::text::Text;
use super::arrangement::Arrangement;
use super::rules::{Goal, MAX_MOVES, Rules};
use super::{Error, Position, Puzzle};

/// Which powers of a move cost 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Metric {
    /// All of them, such as a cube's half turns.
    #[default]
    #[doc(alias = "HTM")]
    Half,
    /// Only the move and its inverse.
    #[doc(alias = "QTM")]
    Quarter,
}

/// A puzzle as a `.tws` or KPuzzle file defines it, or a built-in cube; with the moves, the metric and the
/// goal that are chosen for it.
///
/// Make those choices first: a position has a meaning only for the [`puzzle`](Self::puzzle) of the same ones.
///
/// # Examples
///
/// ```
/// use puzzles::permutation::{Definition, Metric, Solver};
/// use search_core::Limits;
///
/// let cube = Definition::built_in("3x3x3").unwrap().with_moves(["R", "U"])?.with_metric(Metric::Quarter);
/// let outcome = Solver::new(&cube.puzzle()?).solve(&cube.position("R U2 R'")?, &Limits::new())?;
/// assert_eq!(outcome.path().unwrap().join(" "), "R U U R'");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias("twsearch", "KPuzzle", "Rubik"))]
pub struct Definition {
    name: String,
    sets: Sets,
    solved: Picture,
    notation: Notation,
    cube: Option<Cube>,
    chosen: Vec<Power>,
    metric: Metric,
    goal_picture: Picture,
    goal: Goal,
    has_own_goal: bool,
}

/// A position as it was read.
enum Given {
    /// What has been done to the solved puzzle.
    Moves(Arrangement),
    Picture(Picture),
}

impl Definition {
    fn new(name: String, sets: Sets, solved: Picture, notation: Notation) -> Result<Self, Cause> {
        let defaults = (0..notation.moves.len()).filter(|&base| notation.moves[base].is_default);
        Ok(Self {
            chosen: defaults.map(|base| Power { base, times: 1 }).collect(),
            metric: Metric::default(),
            goal: solved.as_goal(&sets)?,
            goal_picture: solved.clone(),
            has_own_goal: false,
            cube: None,
            name,
            sets,
            solved,
            notation,
        })
    }

    /// Returns the cube `2x2x2` or `3x3x3`.
    pub fn built_in(name: &str) -> Option<Self> {
        let side = [2, 3]
            .into_iter()
            .find(|side| name.eq_ignore_ascii_case(&format!("{side}x{side}x{side}")))?;
        cubes::definition(side).ok()
    }

    /// Reads a `.tws` file or, with the feature `kpuzzle`, a KPuzzle definition.
    ///
    /// # Errors
    ///
    /// The file is malformed, passes a [limit](Puzzle::from_sets), or has `Illegal` lines.
    pub fn read(source: impl BufRead) -> Result<Self, ReadError> {
        let mut text = Text::new(source);
        text.expect("the definition of a puzzle")?;
        if text.is_json() {
            Ok(kpuzzle::read_definition(&text.rest()?)?)
        } else {
            tws::read_definition(&mut text)
        }
    }

    /// Searches only these moves and their powers, such as `U`, `R` and `F2`. The default is all moves of
    /// a file but its rotations and aliases, and the face turns of a built-in cube.
    ///
    /// # Errors
    ///
    /// [`Cause::UnknownMove`].
    pub fn with_moves(
        self,
        moves: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, ReadError> {
        let power = |name: &str| {
            self.notation.power(name).ok_or_else(|| Cause::UnknownMove { name: excerpt(name) })
        };
        let chosen =
            moves.into_iter().map(|name| power(name.as_ref())).collect::<Result<_, _>>()?;
        Ok(Self { chosen, ..self })
    }

    /// Sets which powers of the moves are searched.
    #[must_use]
    pub fn with_metric(self, metric: Metric) -> Self {
        Self { metric, ..self }
    }

    /// Reads the goal from a file of one position, in any form that [`positions`](Self::positions) reads.
    ///
    /// A set in which it has the pieces of the solved puzzle must be brought into that order. In any other
    /// set it is a mask: each piece of the solved puzzle counts as the goal's piece in the same slot.
    ///
    /// # Errors
    ///
    /// The file is malformed, or does not have exactly one position.
    pub fn with_goal(self, source: impl BufRead) -> Result<Self, ReadError> {
        let mut positions = self.positions(source);
        let (line, given) =
            positions.next_given().ok_or(Cause::EndsEarly { expected: "a position" })??;
        if let Some(second) = positions.next_given() {
            let (line, _) = second?;
            return Err(
                Cause::Unexpected { expected: "one goal", found: "a second".into() }.at(line)
            );
        }
        let goal_picture = match given {
            Given::Moves(step) => self.solved.after(&step, &self.sets.layout),
            Given::Picture(picture) => picture,
        };
        let goal = goal_picture.as_goal(&self.sets).map_err(|cause| cause.at(line))?;
        Ok(Self { goal, goal_picture, has_own_goal: true, ..self })
    }

    /// Returns the name that the file gives, which may be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns each set's name, its number of pieces and its number of orientations.
    pub fn sets(&self) -> impl Iterator<Item = (&str, usize, usize)> {
        let layout = &self.sets.layout;
        let sets = self.sets.names.iter().zip(&layout.sets);
        sets.map(|(name, places)| {
            (name.as_str(), places.len(), layout.orientations[places.start].into())
        })
    }

    /// Returns the puzzle of the chosen moves, metric and goal. Its labels are the pieces' numbers in their
    /// sets, from 0. Of moves that do the same, it has the first.
    ///
    /// # Errors
    ///
    /// There is no move, or there are more than 1,024 with their powers; or a power has the name of
    /// another move.
    pub fn puzzle(&self) -> Result<Puzzle, ReadError> {
        let Self { notation, sets: Sets { layout, .. }, .. } = self;
        let identity = Arrangement::identity(layout);
        let mut known = HashSet::from([identity.clone()]);
        let mut moves = Vec::new();
        for &Power { base, times } in &self.chosen {
            let multiples: Vec<_> = match self.metric {
                Metric::Half => (1..=MAX_MOVES as i64 + 1).collect(),
                Metric::Quarter => vec![1, -1],
            };
            for multiple in multiples {
                let power = Power { base, times: times * multiple };
                let step = notation.arrangement(power, layout);
                if step == identity {
                    break;
                }
                if !known.insert(step.clone()) {
                    continue;
                }
                // A solution must mean the same when it is read back.
                let name = notation.name(power, layout);
                if notation
                    .power(&name)
                    .is_none_or(|read| notation.arrangement(read, layout) != step)
                {
                    return Err(
                        Cause::NameClash { base: notation.moves[base].name.clone(), name }.into()
                    );
                }
                if moves.len() == MAX_MOVES {
                    return Err(Cause::from(Error::TooManyMoves { limit: MAX_MOVES }).into());
                }
                moves.push(Ok((name, step)));
            }
        }
        if moves.is_empty() {
            return Err(Cause::NoMoves.into());
        }
        Ok(Puzzle::from_rules(Rules::new(self.goal.clone(), moves).map_err(Cause::from)?))
    }

    /// Returns the position after a scramble of the solved puzzle, which may use any move of the
    /// definition. A built-in cube may also be given by the letters of its stickers.
    ///
    /// # Errors
    ///
    /// An unknown move, an unmatched bracket, a wrong sticker, or [`Cause::HeldOtherwise`]. A position with no solution is no error.
    pub fn position(&self, text: &str) -> Result<Position, ReadError> {
        Ok(self.position_of(self.read_line(text)?)?)
    }

    /// Reads a file with a [position](Self::position) on each line and `#` comments, a scramble file of
    /// `twsearch`, or a KPuzzle pattern. It continues after a bad position where it can.
    pub fn positions<R: BufRead>(&self, source: R) -> Positions<'_, R> {
        Positions { definition: self, text: Some(Text::new(source)) }
    }
}
