//! The links of a hierarchy, laid out for searching: by rank, so that the few high vertices which every
//! query visits lie together in the cache.

use std::ops::Range;

use search_core::parts::memory::vec_bytes;
use search_core::{Cost, prefetch};

use super::Weight;
use super::skeleton::{Direction, MAX_LINKS, NO_VIA, Rank, Skeleton, SkeletonLink, SkeletonRow};
use crate::model::graph::Graph;
use crate::model::ids::{ArcId, Vertex};
use crate::model::subgraph::Subgraph;

/// A link's position among all.
pub(super) type LinkId = u32;

/// What a search reads of a link. Without packing, a quarter of it would be padding.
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
    /// The links of its via vertex to its own two ends.
    Shortcut { to_lower: LinkId, to_higher: LinkId },
}

/// A [`Meaning`] in two words, of which the first has its top bit set for a shortcut.
#[derive(Clone, Copy)]
struct PackedMeaning([u32; 2]);

impl PackedMeaning {
    const SHORTCUT: u32 = 1 << 31;

    fn new(meaning: &Meaning) -> Self {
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

/// Where each kind of link of one rank begins, and where they end; see [`SkeletonRow`].
#[derive(Clone, Copy)]
struct Row {
    up_only: LinkId,
    two_way: LinkId,
    down_only: LinkId,
    end: LinkId,
}

impl Row {
    #[inline(always)]
    fn leading(self, direction: Direction) -> Range<LinkId> {
        match direction {
            Direction::Up => self.up_only..self.down_only,
            Direction::Down => self.two_way..self.end,
        }
    }

    /// Returns the links that lead in the one direction given, or for `None` in both.
    fn serving(self, one_way: Option<Direction>) -> Range<LinkId> {
        match one_way {
            Some(direction) => self.leading(direction),
            None => self.two_way..self.down_only,
        }
    }
}

pub(super) struct Links {
    rank_of: Vec<Rank>,
    /// By rank.
    rows: Vec<Row>,
    /// By [`LinkId`]. The meanings are apart since only the links of a found path need theirs.
    links: Vec<Link>,
    meanings: Vec<PackedMeaning>,
    has_zero_weight: bool,
}

impl Links {
    /// Weighs the links of `skeleton` by `graph`, or returns `None` if the two do not fit. Nothing in a
    /// skeleton is trusted: each link of the result is a real walk, of exactly its weight.
    pub(super) fn assemble<W: Cost>(skeleton: &Skeleton, graph: &Graph<W>) -> Option<Self> {
        let link_count: usize = skeleton.rows.iter().map(|row| row.link_count()).sum();
        if skeleton.rows.len() != graph.vertex_count()
            || skeleton.links.len() != link_count
            || link_count.max(graph.arc_count()) > MAX_LINKS
        {
            return None;
        }
        let mut assembled = Self {
            rank_of: invert_order(&skeleton.rows)?,
            rows: Vec::with_capacity(skeleton.rows.len()),
            links: Vec::with_capacity(link_count),
            meanings: Vec::with_capacity(link_count),
            has_zero_weight: false,
        };
        // Rank by rank, so that the halves of a shortcut are weighed before it.
        for counts in &skeleton.rows {
            assembled.push_row(*counts, skeleton, graph)?;
        }
        Some(assembled)
    }

    fn push_row<W: Cost>(
        &mut self,
        counts: SkeletonRow,
        skeleton: &Skeleton,
        graph: &Graph<W>,
    ) -> Option<()> {
        let lower = self.rows.len() as Rank;
        let up_only = self.links.len() as LinkId;
        let two_way = up_only + counts.up_only;
        let down_only = two_way + counts.two_way;
        let end = down_only + counts.down_only;
        for id in up_only..end {
            let one_way = if id < two_way {
                Some(Direction::Up)
            } else if id >= down_only {
                Some(Direction::Down)
            } else {
                None
            };
            let SkeletonLink { higher, via } = skeleton.links[id as usize];
            if higher <= lower || higher as usize >= skeleton.rows.len() {
                return None;
            }
            let (meaning, weight) = if via == NO_VIA {
                weigh_arcs(graph, counts.vertex, skeleton.rows[higher as usize].vertex, one_way)?
            } else {
                self.weigh_shortcut(lower, via, higher, one_way)?
            };
            self.has_zero_weight |= weight == 0;
            self.links.push(Link { weight, higher });
            self.meanings.push(PackedMeaning::new(&meaning));
        }
        self.rows.push(Row { up_only, two_way, down_only, end });
        Some(())
    }

    fn weigh_shortcut(
        &self,
        lower: Rank,
        via: Rank,
        higher: Rank,
        one_way: Option<Direction>,
    ) -> Option<(Meaning, Weight)> {
        // Only the ranks below `lower` have their rows yet.
        let row = self.rows.get(via as usize)?;
        // To go up from the lower end is to go down to the via vertex first.
        let to_lower = self.find(row.serving(one_way.map(Direction::opposite)), lower)?;
        let to_higher = self.find(row.serving(one_way), higher)?;
        let weight = self.links[to_lower as usize].weight;
        let weight = weight.plus(self.links[to_higher as usize].weight).ok()?;
        Some((Meaning::Shortcut { to_lower, to_higher }, weight))
    }

    #[inline]
    fn find(&self, ids: Range<LinkId>, higher: Rank) -> Option<LinkId> {
        let position = self.slice(ids.clone()).iter().position(|link| link.higher == higher)?;
        Some(ids.start + position as LinkId)
    }

    #[inline(always)]
    fn slice(&self, ids: Range<LinkId>) -> &[Link] {
        &self.links[ids.start as usize..ids.end as usize]
    }

    /// Returns the skeleton that it was assembled from.
    pub(super) fn skeleton(&self) -> Skeleton {
        let mut rows = Vec::from_iter(self.rows.iter().map(|row| SkeletonRow {
            vertex: 0,
            up_only: row.two_way - row.up_only,
            two_way: row.down_only - row.two_way,
            down_only: row.end - row.down_only,
        }));
        for (&rank, vertex) in self.rank_of.iter().zip(0..) {
            rows[rank as usize].vertex = vertex;
        }
        let mut links = Vec::with_capacity(self.links.len());
        for (link, meaning) in self.links.iter().zip(&self.meanings) {
            let via = match meaning.unpack() {
                Meaning::Arcs { .. } => NO_VIA,
                Meaning::Shortcut { to_lower, .. } => {
                    self.rows.partition_point(|row| row.end <= to_lower) as Rank
                }
            };
            links.push(SkeletonLink { higher: link.higher, via });
        }
        Skeleton { rows, links }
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
        self.find(self.rows[lower as usize].leading(direction), higher)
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
        self.has_zero_weight
    }

    pub(super) fn bytes(&self) -> usize {
        vec_bytes(&self.rank_of, 0)
            + vec_bytes(&self.rows, 0)
            + vec_bytes(&self.links, 0)
            + vec_bytes(&self.meanings, 0)
    }

    /// Returns the bytes that [`assemble`](Self::assemble) allocates.
    pub(super) fn bytes_for(skeleton: &Skeleton) -> usize {
        skeleton.rows.len() * (size_of::<Rank>() + size_of::<Row>())
            + skeleton.links.len() * (size_of::<Link>() + size_of::<PackedMeaning>())
    }
}

/// Returns the rank of each vertex, or `None` unless each has exactly one.
fn invert_order(rows: &[SkeletonRow]) -> Option<Vec<Rank>> {
    const UNRANKED: Rank = Rank::MAX;
    let mut rank_of = vec![UNRANKED; rows.len()];
    for (row, rank) in rows.iter().zip(0..) {
        let slot = rank_of.get_mut(row.vertex as usize)?;
        if *slot != UNRANKED {
            return None;
        }
        *slot = rank;
    }
    Some(rank_of)
}

/// Weighs a link that is no shortcut, by the lightest of the parallel arcs between its ends.
fn weigh_arcs<W: Cost>(
    graph: &Graph<W>,
    lower: Vertex,
    higher: Vertex,
    one_way: Option<Direction>,
) -> Option<(Meaning, Weight)> {
    let lightest = |direction| match direction {
        Direction::Up => Subgraph::all_of(graph).lightest_arc(lower, higher),
        Direction::Down => Subgraph::all_of(graph).lightest_arc(higher, lower),
    };
    let up = lightest(one_way.unwrap_or(Direction::Up))?;
    let down = lightest(one_way.unwrap_or(Direction::Down))?;
    let weight = graph.arc(up).weight;
    if graph.arc(down).weight != weight {
        return None;
    }
    Some((Meaning::Arcs { up, down }, weight.key()))
}
