//! The abstraction that follows two colourings at once, and stores only one of symmetric states.
//!
//! A state is turned by a symmetry until its *outer* coset is the representative of its class. Its rank is
//! then that class and the number of its *inner* coset. All entries of one class lie together, so a build
//! reads and writes a few short runs of the table at a time.

use std::collections::HashMap;

use search_core::{Budget, Space, StopReason, Successors, prefetch};

use super::colouring::{Colouring, Keys};
use super::coordinate::Coordinate;
use super::key_table::Coset;
use super::perm::{self, Perm};
use super::stickers::Stickers;
use super::symmetry::Symmetries;

pub(super) const MAX_INNER_COSETS: usize = 1 << u16::BITS;

/// Returns how many entries could be built in the time that numbering so many outer and inner cosets takes.
pub(super) fn cost_of_numbering([outer, inner]: [f64; 2], symmetries: usize, moves: usize) -> f64 {
    const ENTRIES_PER_KEY: f64 = 5.0;
    ENTRIES_PER_KEY * ((outer / symmetries as f64 + inner) * moves as f64 + outer + inner)
}

/// What determines a [`Cosets`], before its cosets are numbered.
#[derive(Clone, Debug)]
pub(super) struct Colourings {
    pub(super) outer: Colouring,
    pub(super) inner: Colouring,
    /// A group of symmetries that keep both colourings, with the identity first.
    pub(super) symmetries: Vec<u8>,
}

impl Colourings {
    /// Returns a text that lists all that the table depends on. Stored tables are found by this name, so
    /// its form may never change; nor may the order in which cosets are numbered.
    pub(super) fn name(&self, stickers: &Stickers, symmetries: &Symmetries) -> String {
        let mut name = String::from("permutation cosets");
        let mut add = |title: &str, numbers: &[u16]| {
            name += title;
            name.extend(numbers.iter().map(|number| format!(" {number}")));
        };
        add("; outer", &self.outer.0);
        add("; inner", &self.inner.0);
        stickers.moves.iter().for_each(|step| add("; move", step));
        self.symmetries.iter().for_each(|&number| add("; symmetry", &symmetries.get(number).moves));
        name
    }
}

/// A position as a table sees it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct View {
    class: u32,
    inner: u16,
    /// The symmetry whose image of the position has the class's representative and that inner coset.
    frame: u8,
}

/// A space over ranks. An action is the index of a move of the stickers.
#[derive(Debug)]
pub(super) struct Cosets {
    outer: Coordinate,
    inner: Coordinate,
    moves: usize,
    /// The tables of moves have a column for each move, and then for each inverse that is no move.
    columns: usize,
    inverse_columns: Vec<usize>,
    /// For each inner coset and column, the next inner coset.
    inner_moves: Vec<u16>,
    /// For each of the table's symmetries and each inner coset, its image.
    inner_images: Vec<u16>,
    /// For each frame and move, the move that it becomes.
    moves_in_frame: Vec<u16>,
    /// For each of the table's symmetries and each frame, the frame that is both.
    next_frames: Vec<[u8; 256]>,
    /// For each class, an index into `stabilisers`: the symmetries besides the identity that fix it.
    stabiliser_of: Vec<u16>,
    stabilisers: Vec<Vec<usize>>,
}

impl Cosets {
    /// # Errors
    ///
    /// Those of [`Coordinate::new`], or [`StopReason::Memory`] for too many inner cosets.
    pub(super) fn new(
        colourings: &Colourings,
        stickers: &Stickers,
        symmetries: &Symmetries,
        budget: &Budget,
    ) -> Result<Self, StopReason> {
        let (columns, inverse_columns) = with_inverses(&stickers.moves);
        let own = &colourings.symmetries;
        let relabellings: Vec<_> =
            own.iter().map(|&number| &symmetries.get(number).stickers).collect();
        let inverse_of = |&number: &u8| {
            let inverse = own.iter().position(|&other| symmetries.product(number, other) == 0);
            inverse.expect("the symmetries are a group")
        };
        let inverses: Vec<_> = own.iter().map(inverse_of).collect();
        let outer = Coordinate::new(&colourings.outer, &columns, &relabellings, &inverses, budget)?;
        let inner = Coordinate::new(&colourings.inner, &columns, &relabellings[..1], &[0], budget)?;
        if inner.classes > MAX_INNER_COSETS {
            return Err(StopReason::Memory);
        }

        let inner_moves: Vec<_> = inner.moves.iter().map(|coset| coset.class() as u16).collect();
        let mut inner_images = Vec::new();
        for &number in own {
            // The image of a coset's neighbour is the image's neighbour by the image of the move.
            let mut images = vec![None; inner.classes];
            images[0] = Some(0);
            let mut reached = vec![0];
            while let Some(coset) = reached.pop() {
                let image = images[coset].map_or(0, usize::from);
                for (step, &turned) in symmetries.get(number).moves.iter().enumerate() {
                    let next = usize::from(inner_moves[coset * columns.len() + step]);
                    if images[next].is_none() {
                        images[next] =
                            Some(inner_moves[image * columns.len() + usize::from(turned)]);
                        reached.push(next);
                    }
                }
            }
            inner_images.extend(images.into_iter().flatten());
        }

        let frames_after = |&number: &u8| {
            let mut frames = [0; 256];
            for frame in symmetries.numbers() {
                frames[usize::from(frame)] = symmetries.product(frame, number);
            }
            frames
        };
        let (stabiliser_of, stabilisers) = stabilisers(&outer);
        Ok(Self {
            outer,
            inner,
            moves: stickers.moves.len(),
            columns: columns.len(),
            inverse_columns,
            inner_moves,
            inner_images,
            moves_in_frame: symmetries
                .all
                .iter()
                .flat_map(|symmetry| symmetry.moves.clone())
                .collect(),
            next_frames: own.iter().map(frames_after).collect(),
            stabiliser_of,
            stabilisers,
        })
    }

    pub(super) fn bytes(&self) -> usize {
        let lists = [&self.inner_moves, &self.inner_images, &self.stabiliser_of];
        let lists: usize = lists.iter().map(|list| size_of_val(list.as_slice())).sum();
        self.outer.bytes() + self.inner.bytes() + lists
    }

    #[inline(always)]
    pub(super) fn prefetch_keys(&self, [outer, inner]: [u64; 2]) {
        self.outer.by_key.prefetch(outer);
        self.inner.by_key.prefetch(inner);
    }

    /// Returns the outer and the inner coset with these keys; or `None` if no moves can make them.
    #[inline(always)]
    pub(super) fn find(&self, [outer, inner]: [u64; 2]) -> Option<(Coset, u16)> {
        Some((self.outer.by_key.get(outer)?, self.inner.by_key.get(inner)?.class() as u16))
    }

    pub(super) fn size(&self) -> usize {
        self.outer.classes * self.inner.classes
    }

    #[inline(always)]
    pub(super) fn lists(&self) -> Lists<'_> {
        Lists {
            inner_cosets: self.inner.classes,
            moves: self.moves,
            columns: self.columns,
            outer_moves: &self.outer.moves,
            inner_moves: &self.inner_moves,
            inner_images: &self.inner_images,
            moves_in_frame: &self.moves_in_frame,
            next_frames: &self.next_frames,
        }
    }

    #[inline(always)]
    pub(super) fn push_successors<S: OverRanks>(&self, rank: usize, next: &mut impl Successors<S>) {
        let lists = self.lists();
        let (outer, inner) = lists.rows(rank);
        for (action, (&outer, &inner)) in outer.iter().zip(inner).enumerate().take(self.moves) {
            next.push(
                action,
                lists.rank(outer.class(), lists.inner_image(outer.symmetry(), inner)),
                1,
            );
            if next.has_enough() {
                break;
            }
        }
    }

    /// A class that a symmetry fixes has several ranks for one state. All of them are listed, so that a
    /// build gives them the same distance.
    #[inline(always)]
    pub(super) fn push_predecessors<S: OverRanks>(
        &self,
        rank: usize,
        previous: &mut impl Successors<S>,
    ) {
        let lists = self.lists();
        let stabiliser_of = self.stabiliser_of.as_slice();
        let (outer, inner) = lists.rows(rank);
        for (action, &column) in self.inverse_columns.iter().enumerate() {
            let class = outer[column].class();
            let inner = lists.inner_image(outer[column].symmetry(), inner[column]);
            previous.push(action, lists.rank(class, inner), 1);
            if stabiliser_of[class] != 0 {
                for &symmetry in &self.stabilisers[usize::from(stabiliser_of[class])] {
                    previous.push(action, lists.rank(class, lists.inner_image(symmetry, inner)), 1);
                }
            }
        }
    }
}

pub(super) trait OverRanks: Space<State = usize, Action = usize, Cost = u32> {}
impl<S: Space<State = usize, Action = usize, Cost = u32>> OverRanks for S {}

/// The lists of a [`Cosets`], borrowed before a loop. The compiler keeps these in registers, where it would
/// load the owner's fields again after every write.
#[derive(Clone, Copy)]
pub(super) struct Lists<'a> {
    inner_cosets: usize,
    moves: usize,
    columns: usize,
    outer_moves: &'a [Coset],
    inner_moves: &'a [u16],
    inner_images: &'a [u16],
    moves_in_frame: &'a [u16],
    next_frames: &'a [[u8; 256]],
}

impl<'a> Lists<'a> {
    /// Returns the view of a position whose image under `frame` has these cosets.
    #[inline(always)]
    pub(super) fn view(self, outer: Coset, inner: u16, frame: u8) -> View {
        View {
            class: outer.class() as u32,
            inner: self.inner_image(outer.symmetry(), inner),
            frame: self.next_frames[outer.symmetry()][usize::from(frame)],
        }
    }

    #[inline(always)]
    pub(super) fn view_after(self, view: View, action: usize) -> View {
        let column =
            usize::from(self.moves_in_frame[usize::from(view.frame) * self.moves + action]);
        let outer = self.outer_moves[view.class as usize * self.columns + column];
        let inner = self.inner_moves[usize::from(view.inner) * self.columns + column];
        self.view(outer, inner, view.frame)
    }

    /// Prefetches what [`view_after`](Self::view_after) will read.
    #[inline(always)]
    pub(super) fn prefetch_moves(self, view: View) {
        let row = &self.outer_moves[view.class as usize * self.columns..][..self.moves];
        row.first().into_iter().chain(row.last()).for_each(prefetch);
        prefetch(&self.inner_moves[usize::from(view.inner) * self.columns]);
    }

    #[inline(always)]
    pub(super) fn rank_of(self, view: View) -> usize {
        self.rank(view.class as usize, view.inner)
    }

    #[inline(always)]
    fn rank(self, class: usize, inner: u16) -> usize {
        class * self.inner_cosets + usize::from(inner)
    }

    #[inline(always)]
    fn inner_image(self, symmetry: usize, inner: u16) -> u16 {
        self.inner_images[symmetry * self.inner_cosets + usize::from(inner)]
    }

    /// Returns where each column leads from the outer and the inner coset of a rank.
    #[inline(always)]
    fn rows(self, rank: usize) -> (&'a [Coset], &'a [u16]) {
        let outer = &self.outer_moves[rank / self.inner_cosets * self.columns..][..self.columns];
        let inner = &self.inner_moves[rank % self.inner_cosets * self.columns..][..self.columns];
        (outer, inner)
    }
}

/// Reads positions for a table in one frame.
#[derive(Debug)]
pub(super) struct FrameKeys([Keys; 2]);

impl FrameKeys {
    pub(super) fn new(colourings: &Colourings, stickers: &Stickers, symmetry: &Perm) -> Self {
        Self([&colourings.outer, &colourings.inner].map(|half| Keys::new(stickers, half, symmetry)))
    }

    #[inline(always)]
    pub(super) fn of(&self, locations: &[u16]) -> [u64; 2] {
        [self.0[0].key(locations), self.0[1].key(locations)]
    }

    #[inline(always)]
    pub(super) fn of_each<const K: usize>(&self, positions: [&[u16]; K]) -> [[u64; 2]; K] {
        let (outer, inner) = (self.0[0].keys(positions), self.0[1].keys(positions));
        std::array::from_fn(|index| [outer[index], inner[index]])
    }

    pub(super) fn bytes(&self) -> usize {
        self.0.iter().map(Keys::bytes).sum()
    }
}

/// Returns the moves followed by their missing inverses, and the index of each move's inverse.
pub(super) fn with_inverses(moves: &[Perm]) -> (Vec<Perm>, Vec<usize>) {
    let mut columns = moves.to_vec();
    let mut index_of: HashMap<_, _> = moves.iter().cloned().zip(0..).collect();
    let mut inverse_columns = Vec::new();
    for step in moves {
        inverse_columns.push(*index_of.entry(perm::inverse(step)).or_insert_with_key(|inverse| {
            columns.push(inverse.clone());
            columns.len() - 1
        }));
    }
    (columns, inverse_columns)
}

fn stabilisers(outer: &Coordinate) -> (Vec<u16>, Vec<Vec<usize>>) {
    let mut stabiliser_of = vec![0; outer.classes];
    let mut stabilisers = vec![Vec::new()];
    for of_class in outer.self_symmetries.chunk_by(|(a, _), (b, _)| a == b) {
        let (class, _) = of_class[0];
        let stabiliser: Vec<_> = of_class.iter().map(|&(_, symmetry)| symmetry).collect();
        let known = stabilisers.iter().position(|known| *known == stabiliser);
        stabiliser_of[class] = known.unwrap_or(stabilisers.len()) as u16;
        if known.is_none() {
            stabilisers.push(stabiliser);
        }
    }
    (stabiliser_of, stabilisers)
}
