//! What is refused in a definition, a goal or a position.

use crate::permutation::Error;

/// Why a text was refused, and on which line if it has lines.
pub type ReadError = file_io::ReadError<Cause>;

/// What is wrong with a definition, a goal, a position or a choice of moves. Slots count from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Cause {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// A limit on the size of a puzzle.
    #[error(transparent)]
    Puzzle(#[from] Error),
    #[error("expected {expected}, but found {found:?}")]
    Unexpected { expected: &'static str, found: String },
    #[error("expected {expected}, but the text ends")]
    EndsEarly { expected: &'static str },
    #[error("expected {expected}, but it is missing")]
    Missing { expected: &'static str },
    #[error("`Illegal` is not supported: it needs moves that are legal only in some positions")]
    Illegal,
    #[error("the JSON is malformed: {message}")]
    Json { message: String },
    /// A value of a KPuzzle file, at a path such as `moves.U.CORNERS`.
    #[error("{path}: {cause}")]
    InValue { path: String, cause: Box<Self> },
    #[error("KPuzzle files need the feature `kpuzzle`")]
    NoJson,
    #[error("the file is longer than {limit} bytes")]
    TooLong { limit: usize },
    #[error("the puzzle has no set named {name:?}")]
    UnknownSet { name: String },
    #[error("set {name:?} comes twice")]
    RepeatedSet { name: String },
    #[error("set {set:?} has {expected} slots, but the row has {found} numbers")]
    RowLength { set: String, found: usize, expected: usize },
    #[error("slot {slot} of set {set:?} has {found:?}, which is no number from {least} to {most}")]
    OutOfRange { set: String, slot: usize, found: String, least: usize, most: usize },
    #[error("slot {slot} of set {set:?} takes the same piece as an earlier slot")]
    NotAPermutation { set: String, slot: usize },
    #[error(
        "slot {slot} of set {set:?} has an orientation modulo {modulus}, which does not divide {orientations}"
    )]
    Modulus { set: String, slot: usize, modulus: u8, orientations: u8 },
    #[error(
        "slot {slot} of set {set:?} differs from an identical piece in whether its orientation matters"
    )]
    MixedModuli { set: String, slot: usize },
    #[error(
        "slot {slot} of set {set:?} has a piece of which the goal has fewer or none; a position with identical pieces needs a goal with the same"
    )]
    SurplusPiece { set: String, slot: usize },
    #[error("slot {slot} of set {set:?} says less about its piece than the goal needs")]
    Vague { set: String, slot: usize },
    #[error("{name:?} cannot be the name of a move: it is empty, or has a space or one of ()[],:#")]
    MoveName { name: String },
    #[error("the puzzle has no move named {name:?}")]
    UnknownMove { name: String },
    /// The `number`-th move of a sequence, from 1.
    #[error(
        "move {number}, {name:?}, is not a move of the puzzle; moves are separated by spaces, and its own are {known}"
    )]
    UnknownInSequence { name: String, number: usize, known: String },
    #[error("a power of move {base:?} would be called {name:?}, which means another move")]
    NameClash { base: String, name: String },
    #[error("there is no move to search: all are rotations, or do nothing")]
    NoMoves,
    #[error("brackets are nested more than {limit} deep")]
    TooDeep { limit: usize },
    #[error("the cube has {expected} stickers, but there are {found} letters")]
    StickerCount { found: usize, expected: usize },
    /// A sticker is named by its face and its number on it, such as `U3`.
    #[error("sticker {sticker} is {letter:?}, which is none of the faces' letters {letters}")]
    StickerLetter { sticker: String, letter: char, letters: String },
    #[error("stickers {stickers} show {letters}, which is no piece of the cube")]
    NoSuchPiece { stickers: String, letters: String },
    #[error("stickers {stickers} show {letters}, and so do stickers {earlier}")]
    RepeatedPiece { stickers: String, letters: String, earlier: String },
    #[error("the letters could be moves or stickers; write stickers without spaces")]
    MovesOrStickers,
    #[error(
        "the cube is held otherwise than its goal; end the scramble with the rotations that turn it back"
    )]
    HeldOtherwise,
}

impl file_io::AtLine for Cause {}
