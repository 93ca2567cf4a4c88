//! The links of a hierarchy, laid out for searching: by rank, so that the few high vertices which every
//! query visits lie together in the cache.

use std::ops::Range;

use search_core::{Cost, prefetch};

use super::length::Weight;
use crate::model::graph::Graph;
use crate::model::ids::{ArcId, Vertex};

/// A vertex's place in the order, from 0 for the least important.
pub(super) type Rank = u32;

/// The most links, and arcs of the graph, that a hierarchy can number. The top bit of an id
/// distinguishes the two.
pub(super) const MAX_LINKS: usize = i32::MAX as usize;

/// Which way a link is taken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    /// From the vertex that owns it to the higher one.
    Up,
    /// From the higher vertex to the one that owns it.
    Down,
}

impl Direction {
    pub(super) fn opposite(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
        }
    }
}

/// A link's position among all.
pub(super) type LinkId = u32;

/// What a search reads of a link. It is packed, or a quarter of it would be padding.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub(super) struct Link {
    pub(super) weight: Weight,
    pub(super) higher: Rank,
}

/// What a link stands for.
pub(super) enum Meaning {
    /// The arcs that it is when taken up and down. If it leads one way only, both are that way's.
    Arcs { up: ArcId, down: ArcId },
    /// The links of its via vertex to its own two ends. If it leads both ways, so do they.
    Shortcut { to_lower: LinkId, to_higher: LinkId },
}

/// A [`Meaning`] in two words, of which the first has its top bit set for a shortcut.
#[derive(Clone, Copy)]
pub(super) struct PackedMeaning(pub(super) [u32; 2]);

impl PackedMeaning {
    const SHORTCUT: u32 = 1 << 31;

    pub(super) fn new(meaning: &Meaning) -> Self {
        match *meaning {
            Meaning::Arcs { up, down } => Self([up, down]),
            Meaning::Shortcut { to_lower, to_higher } => {
                Self([to_lower | Self::SHORTCUT, to_higher])
            }
        }
    }

    #[inline(always)]
    fn unpack(self) -> Meaning {
        let Self([first, second]) = self;
        if first & Self::SHORTCUT == 0 {
            Meaning::Arcs { up: first, down: second }
        } else {
            Meaning::Shortcut { to_lower: first & !Self::SHORTCUT, to_higher: second }
        }
    }
}

/// Where each kind of link of one rank begins, and where they end. In this order, those that lead up are
/// together, and so are those that lead down. Most roads lead both ways.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub(super) up_only: LinkId,
    pub(super) two_way: LinkId,
    pub(super) down_only: LinkId,
    pub(super) end: LinkId,
}

impl Row {
    #[inline(always)]
    fn leading(self, direction: Direction) -> Range<LinkId> {
        match direction {
            Direction::Up => self.up_only..self.down_only,
            Direction::Down => self.two_way..self.end,
        }
    }
}

pub(super) struct Links {
    /// By vertex.
    pub(super) rank_of: Vec<Rank>,
    /// By rank.
    pub(super) rows: Vec<Row>,
    /// By [`LinkId`]. The meanings are apart since only the links of a found path need theirs.
    pub(super) links: Vec<Link>,
    pub(super) meanings: Vec<PackedMeaning>,
}

impl Links {
    /// Returns whether every number is in range, every link leads to a higher rank, and every shortcut is made
    /// of links of a lower one. Then no search can panic or fail to end, whatever a file has held. That the
    /// weights and ends are *right* rests on the file's checksum alone.
    pub(super) fn are_sound<W: Cost>(&self, graph: &Graph<W>) -> bool {
        let vertices = graph.vertex_count();
        if self.rank_of.len() != vertices
            || self.rank_of.iter().any(|&rank| rank as usize >= vertices)
        {
            return false;
        }
        let mut start = 0;
        for (rank, row) in self.rows.iter().enumerate() {
            let bounds = [start, row.up_only, row.two_way, row.down_only, row.end];
            if !bounds.is_sorted() || row.end as usize > self.links.len() {
                return false;
            }
            let mut is_sound = true;
            for id in start..row.end {
                is_sound &=
                    (rank + 1..vertices).contains(&(self.links[id as usize].higher as usize));
                is_sound &= match self.meaning(id) {
                    Meaning::Arcs { up, down } => (up.max(down) as usize) < graph.arc_count(),
                    Meaning::Shortcut { to_lower, to_higher } => to_lower.max(to_higher) < start,
                };
            }
            if !is_sound {
                return false;
            }
            start = row.end;
        }
        true
    }

    #[inline(always)]
    fn slice(&self, ids: Range<LinkId>) -> &[Link] {
        &self.links[ids.start as usize..ids.end as usize]
    }

    pub(super) fn vertex_count(&self) -> usize {
        self.rows.len()
    }

    #[inline(always)]
    pub(super) fn rank(&self, vertex: Vertex) -> Rank {
        self.rank_of[vertex as usize]
    }

    /// Returns the links of `rank` that can be taken in this direction.
    #[inline(always)]
    pub(super) fn leading(&self, rank: Rank, direction: Direction) -> &[Link] {
        self.slice(self.rows[rank as usize].leading(direction))
    }

    /// Returns the link between two ranks that can be taken in this direction.
    pub(super) fn between(
        &self,
        lower: Rank,
        higher: Rank,
        direction: Direction,
    ) -> Option<LinkId> {
        let ids = self.rows[lower as usize].leading(direction);
        let position = self.slice(ids.clone()).iter().position(|link| link.higher == higher)?;
        Some(ids.start + position as LinkId)
    }

    #[inline(always)]
    pub(super) fn meaning(&self, link: LinkId) -> Meaning {
        self.meanings[link as usize].unpack()
    }

    /// Starts to load the meanings of a shortcut's halves, which lie side by side, into the cache.
    #[inline(always)]
    pub(super) fn prefetch_halves(&self, link: LinkId) {
        let PackedMeaning([first, _]) = self.meanings[link as usize];
        // For an arc this is out of range, so the one test serves both.
        if let Some(half) = self.meanings.get((first ^ PackedMeaning::SHORTCUT) as usize) {
            prefetch(half);
        }
    }

    /// Starts to load the links of `rank` into the cache.
    #[inline(always)]
    pub(super) fn prefetch_row(&self, rank: Rank) {
        if let Some(first) = self.links.get(self.rows[rank as usize].up_only as usize) {
            prefetch(first);
        }
    }

    pub(super) fn has_zero_weight(&self) -> bool {
        self.links.iter().any(|link| link.weight == 0)
    }

    pub(super) fn bytes(&self) -> usize {
        Self::bytes_for(self.rows.len(), self.links.len())
    }

    pub(super) fn bytes_for(vertices: usize, links: usize) -> usize {
        vertices * (size_of::<Rank>() + size_of::<Row>())
            + links * (size_of::<Link>() + size_of::<PackedMeaning>())
    }
}
