//! What a permutation puzzle refuses.

/// Why a puzzle, a position or a pattern is not valid. Places count from 0.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    /// A position needs more bytes than the `N` of [`Puzzle<N>`](super::Puzzle).
    #[error("the goal has more than {limit} places, which is all that a `Puzzle<{bytes}>` holds")]
    TooManyPlaces { limit: usize, bytes: usize },
    #[error("a set may have at most {limit} pieces")]
    SetTooLarge { limit: usize },
    #[error("a piece may have from 1 to {limit} orientations, not {found}")]
    Orientations { found: usize, limit: usize },
    #[error("a puzzle may have at most {places} pieces, with {stickers} orientations in all")]
    PuzzleTooLarge { places: usize, stickers: usize },
    #[error("a puzzle may have at most {limit} moves")]
    TooManyMoves { limit: usize },
    /// A move lists too few or too many sources.
    #[error("move {name:?} lists {found} places, but the goal has {expected}")]
    MoveLength { name: String, found: usize, expected: usize },
    /// A move lists more sources than any puzzle has places.
    #[error("move {name:?} lists more than {limit} places")]
    MoveTooLong { name: String, limit: usize },
    #[error("move {name:?} names place {place}, which is outside 0..{places}")]
    PlaceOutOfRange { name: String, place: usize, places: usize },
    #[error("move {name:?} is no permutation: it names place {place} twice")]
    RepeatedPlace { name: String, place: usize },
    #[error("move {name:?} takes a piece from place {from} to place {to}, in another set")]
    MoveBetweenSets { name: String, from: usize, to: usize },
    #[error("move {name:?} twists place {place} by {twist}, which is outside 0..{orientations}")]
    MoveTwist { name: String, place: usize, twist: u8, orientations: u8 },
    #[error("two moves are named {name:?}")]
    RepeatedName { name: String },
    #[error("the puzzle has no move named {name:?}")]
    UnknownMove { name: String },
    #[error("the position has {found} pieces, but the goal has {expected}")]
    TooFewPieces { found: usize, expected: usize },
    #[error("the position has more pieces than the goal's {expected}")]
    TooManyPieces { expected: usize },
    /// A piece of a position or a pattern is not among the goal's.
    #[error("{piece:?}, at index {index}, is not a piece of the goal")]
    UnknownPiece { piece: String, index: usize },
    #[error("the orientation at index {index} is {twist}, which is outside 0..{orientations}")]
    PieceTwist { index: usize, twist: u8, orientations: u8 },
    /// A position has more pieces of one kind than the goal, and so fewer of another.
    #[error(
        "the position has one {piece:?} too many, at index {index}, and one {missing:?} too few"
    )]
    SurplusPiece { piece: String, index: usize, missing: String },
    /// A pattern's ranks do not fit a `usize`.
    #[error("the pattern has too many placements to number; keep fewer pieces")]
    PatternTooLarge,
    #[error("a pattern needs a puzzle of at most {limit} places")]
    TooLargeForPattern { limit: usize },
}
