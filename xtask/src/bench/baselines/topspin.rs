//! TopSpin: a ring of tokens, in which a move reverses some neighbours.
//!
//! Turning the whole ring is free, so it is read from token 0. That token then needs no place, and
//! token `t` is at home in place `t - 1`.

use pathfinding::prelude::idastar;
use puzzles::Permutations;
use search_core::{Ranked, Reversible, Space, Successors};

pub(crate) const TOKENS: usize = 12;
pub(crate) const TURNING: usize = 4;
pub(crate) const PLACES: usize = TOKENS - 1;
/// The pattern keeps the tokens from 1 up to this one.
pub(crate) const KEPT: usize = 8;

/// Returns, for each move, the place from which each of the `tokens - 1` places takes its token.
pub(crate) fn moves(tokens: usize, turning: usize) -> Vec<Vec<usize>> {
    let mut moves = Vec::new();
    for first in 0..tokens {
        let mut ring: Vec<usize> = (0..tokens).collect();
        ring.rotate_left(first);
        ring[..turning].reverse();
        let front = ring.iter().position(|&token| token == 0).expect("no token leaves the ring");
        ring.rotate_left(front);
        moves.push(ring[1..].iter().map(|token| token - 1).collect());
    }
    moves
}

/// The place of each kept token.
pub(crate) type Places = [u8; KEPT];

/// TopSpin in which only the kept tokens are distinguished: 6,652,800 states.
pub(crate) struct Pattern {
    /// For each move, the place to which the token in each place goes.
    destinations: [[u8; PLACES]; TOKENS],
    ranks: Permutations,
}

impl Pattern {
    pub(crate) const GOAL: Places = [0, 1, 2, 3, 4, 5, 6, 7];

    pub(crate) fn new() -> Self {
        let mut destinations = [[0; PLACES]; TOKENS];
        for (destinations, sources) in destinations.iter_mut().zip(moves(TOKENS, TURNING)) {
            for (place, source) in sources.into_iter().enumerate() {
                destinations[source] = place as u8;
            }
        }
        let ranks = Permutations::new(PLACES, KEPT).expect("the count fits 64 bits");
        Self { destinations, ranks }
    }

    #[inline(always)]
    fn neighbours(&self, places: Places) -> impl Iterator<Item = Places> {
        self.destinations.iter().map(move |to| places.map(|place| to[usize::from(place)]))
    }

    /// Returns the distances by rank, with `u8::MAX` for none, from one plain scan for each layer.
    pub(crate) fn scan_layers(&self) -> Vec<u8> {
        let mut table = vec![u8::MAX; self.size()];
        table[self.rank(&Self::GOAL)] = 0;
        let mut depth = 0;
        while table.contains(&depth) {
            for rank in 0..table.len() {
                if table[rank] == depth {
                    for neighbour in self.neighbours(self.unrank(rank)) {
                        let entry = &mut table[self.rank(&neighbour)];
                        *entry = (*entry).min(depth + 1);
                    }
                }
            }
            depth += 1;
        }
        table
    }
}

impl Space for Pattern {
    type State = Places;
    type Action = ();
    type Cost = u8;

    #[inline(always)]
    fn successors(&self, &places: &Places, next: &mut impl Successors<Self>) {
        for neighbour in self.neighbours(places) {
            next.push((), neighbour, 1);
        }
    }
}

/// Reversing the same tokens again undoes a move.
impl Reversible for Pattern {
    #[inline(always)]
    fn predecessors(&self, places: &Places, previous: &mut impl Successors<Self>) {
        self.successors(places, previous);
    }
}

impl Ranked for Pattern {
    fn size(&self) -> usize {
        self.ranks.count() as usize
    }

    #[inline(always)]
    fn rank(&self, places: &Places) -> usize {
        self.ranks.rank(places).expect("no two tokens share a place") as usize
    }

    #[inline(always)]
    fn unrank(&self, rank: usize) -> Places {
        let mut places = Places::default();
        self.ranks.unrank(rank as u64, &mut places).expect("the rank is below the size");
        places
    }
}

/// `pathfinding`'s IDA* with the pattern's table. A state is the place of every token, and nothing allocates.
pub(crate) struct Baseline {
    pattern: Pattern,
    table: Vec<u8>,
}

impl Baseline {
    pub(crate) fn new() -> Self {
        let pattern = Pattern::new();
        Self { table: pattern.scan_layers(), pattern }
    }

    /// Ranks as `Permutations` does, but with no checks and no counting of bits: nibble `p` of
    /// `free_below` holds the number of free places below `p`.
    #[inline(always)]
    fn estimate(&self, places: &[u8; PLACES]) -> u32 {
        let mut free_below = 0xfedc_ba98_7654_3210u64;
        let mut rank = 0;
        for (token, &place) in places[..KEPT].iter().enumerate() {
            rank = rank * (PLACES - token) + (free_below >> (4 * place)) as usize % 16;
            free_below -= 0x1111_1111_1111_1110 << (4 * place);
        }
        self.table[rank].into()
    }

    /// Returns the fewest moves, given the token on each place.
    pub(crate) fn solve(&self, ring: &[usize]) -> Option<u32> {
        let mut start = [0; PLACES];
        for (place, &token) in ring.iter().enumerate() {
            start[token - 1] = place as u8;
        }
        let goal = std::array::from_fn(|place| place as u8);
        let successors = |&places: &[u8; PLACES]| {
            self.pattern
                .destinations
                .iter()
                .map(move |to| (places.map(|place| to[usize::from(place)]), 1))
        };
        let (_, length) =
            idastar(&start, successors, |places| self.estimate(places), |places| *places == goal)?;
        Some(length)
    }
}
