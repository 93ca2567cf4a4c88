//! The puzzle as the spaces that the solver searches and that move pruning learns from.

use search_core::{Anchored, Space, Successors};

use super::perm::{self, Perm};
use super::stickers::Stickers;

/// A state of the search, for a puzzle of up to `N` pieces. Its last move is not made until something needs
/// its locations, since most children are pruned without them.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Node<const N: usize> {
    /// The locations before the last move.
    before: [u16; N],
    last_move: u16,
}

impl<const N: usize> Node<N> {
    #[inline(always)]
    pub(super) fn last_move(&self) -> usize {
        self.last_move.into()
    }
}

/// The tables that move locations.
#[derive(Debug)]
pub(super) struct Mover {
    pieces: usize,
    /// The moves, and then the identity, which is the last move of a start.
    moves: Vec<Perm>,
    colours: Vec<u16>,
    /// For each sticker, its piece and where `untwisted` has the row of its orientation.
    parts: Vec<(u16, u32)>,
    /// For each orientation and piece, the piece's sticker of the opposite orientation.
    untwisted: Vec<u16>,
}

impl Mover {
    pub(super) fn new(stickers: &Stickers, moves: impl Iterator<Item = Perm>) -> Self {
        let pieces = stickers.pieces();
        let most_orientations = stickers.of_piece.iter().map(Vec::len).max().unwrap_or(0);
        let mut untwisted = Vec::new();
        for twist in 0..most_orientations {
            let opposite = |own: &Vec<u16>| own[(own.len() - twist % own.len()) % own.len()];
            untwisted.extend(stickers.of_piece.iter().map(opposite));
        }
        let rows = stickers.twist_of.iter().map(|&twist| u32::from(twist) * pieces as u32);
        Self {
            pieces,
            moves: moves.chain([perm::identity(stickers.len())]).collect(),
            colours: stickers.colours.clone(),
            parts: stickers.piece_of.iter().copied().zip(rows).collect(),
            untwisted,
        }
    }

    pub(super) fn move_count(&self) -> usize {
        self.moves.len() - 1
    }

    pub(super) fn start<const N: usize>(&self, locations: &[u16]) -> Node<N> {
        let mut before = [0; N];
        before[..self.pieces].copy_from_slice(locations);
        Node { before, last_move: self.move_count() as u16 }
    }

    #[inline(always)]
    fn moved<const N: usize>(&self, node: &Node<N>) -> impl Iterator<Item = u16> {
        let images = self.moves[node.last_move()].as_slice();
        node.before[..self.pieces].iter().map(|&sticker| images[usize::from(sticker)])
    }

    #[inline(always)]
    pub(super) fn write_locations<const N: usize>(&self, node: &Node<N>, locations: &mut [u16; N]) {
        for (location, moved) in locations.iter_mut().zip(self.moved(node)) {
            *location = moved;
        }
    }

    /// Where piece `p` lies on place `q`, the inverse has piece `q` on place `p`, twisted the other way.
    #[inline(always)]
    pub(super) fn write_inverse<const N: usize>(&self, node: &Node<N>, inverse: &mut [u16; N]) {
        for (piece, sticker) in self.moved(node).enumerate() {
            let (place, row) = self.parts[usize::from(sticker)];
            inverse[usize::from(place)] = self.untwisted[row as usize + piece];
        }
    }

    #[inline(always)]
    pub(super) fn is_solved<const N: usize>(&self, node: &Node<N>) -> bool {
        self.moved(node)
            .zip(&self.colours)
            .all(|(sticker, &colour)| self.colours[usize::from(sticker)] == colour)
    }
}

/// The space of the search. An action is the index of a move of the stickers.
#[derive(Clone, Copy)]
pub(super) struct Searched<'a, const N: usize>(pub(super) &'a Mover);

impl<const N: usize> Space for Searched<'_, N> {
    type State = Node<N>;
    type Action = usize;
    type Cost = u32;

    #[inline(always)]
    fn successors(&self, node: &Node<N>, next: &mut impl Successors<Self>) {
        let mut before = [0; N];
        self.0.write_locations(node, &mut before);
        for action in 0..self.0.move_count() {
            next.push(action, Node { before, last_move: action as u16 }, 1);
        }
    }
}

/// The same moves on plain locations, in which move pruning can see that two strings do the same.
pub(super) struct Plain<'a>(pub(super) &'a Mover);

impl Space for Plain<'_> {
    type State = Vec<u16>;
    type Action = usize;
    type Cost = u32;

    fn successors(&self, locations: &Vec<u16>, next: &mut impl Successors<Self>) {
        for action in 0..self.0.move_count() {
            next.push(action, perm::product(locations, &self.0.moves[action]), 1);
        }
    }

    fn heap_bytes(&self, locations: &Vec<u16>) -> usize {
        size_of_val(locations.as_slice())
    }
}

/// Every move is always legal, so one anchor serves.
macro_rules! anchored_once {
    ($representative:expr) => {
        fn anchors(&self) -> usize {
            1
        }

        fn anchor(&self, _: &Self::State) -> usize {
            0
        }

        fn representative(&self, _: usize) -> Self::State {
            $representative(self.0, perm::identity(self.0.pieces))
        }

        #[inline(always)]
        fn letters(&self) -> usize {
            self.0.move_count()
        }

        #[inline(always)]
        fn letter(&self, &action: &usize) -> usize {
            action
        }
    };
}

impl<const N: usize> Anchored for Searched<'_, N> {
    anchored_once!(|mover: &Mover, solved: Perm| mover.start(&solved));
}

impl Anchored for Plain<'_> {
    anchored_once!(|_, solved| solved);
}
