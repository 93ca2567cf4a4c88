//! From a skeleton to the links that are searched: ranks for vertices, and a weight and a meaning for each link.

use search_core::Cost;

use super::skeleton::{NO_VIA, Skeleton, SkeletonLink, SkeletonRow};
use crate::hierarchy::length::{Length, Weight};
use crate::hierarchy::links::{Direction, Link, LinkId, Links, Meaning, PackedMeaning, Row};
use crate::model::graph::Graph;
use crate::model::ids::Vertex;
use crate::model::subgraph::Subgraph;

pub(super) fn assemble<W: Cost>(skeleton: &Skeleton, graph: &Graph<W>) -> Links {
    // By level, and within one by number. Every link leads to a higher level, so that order is as valid as
    // the one of contraction; and it keeps near vertices near in memory.
    let mut order = Vec::from_iter(0..skeleton.rows.len() as Vertex);
    order.sort_unstable_by_key(|&vertex| (skeleton.rows[vertex as usize].level, vertex));
    let mut rank_of = vec![0; order.len()];
    for (&vertex, rank) in order.iter().zip(0..) {
        rank_of[vertex as usize] = rank;
    }

    let mut links = Links {
        rank_of,
        rows: Vec::with_capacity(order.len()),
        links: Vec::with_capacity(skeleton.links.len()),
        meanings: Vec::with_capacity(skeleton.links.len()),
    };
    // Rank by rank, so that the halves of a shortcut are weighed before it.
    for vertex in order {
        push_row(&mut links, vertex, skeleton, graph);
    }
    debug_assert!(links.are_sound(graph));
    links
}

/// Returns the bytes that [`assemble`] allocates.
pub(super) fn bytes_for(skeleton: &Skeleton) -> usize {
    let order_bytes = skeleton.rows.len() * size_of::<Vertex>();
    order_bytes + Links::bytes_for(skeleton.rows.len(), skeleton.links.len())
}

fn push_row<W: Cost>(links: &mut Links, vertex: Vertex, skeleton: &Skeleton, graph: &Graph<W>) {
    let SkeletonRow { first_link, up_only, two_way, down_only, .. } =
        skeleton.rows[vertex as usize];
    let start = links.links.len() as LinkId;
    let row = Row {
        up_only: start,
        two_way: start + LinkId::from(up_only),
        down_only: start + LinkId::from(up_only + two_way),
        end: start + LinkId::from(up_only + two_way + down_only),
    };
    for (id, &link) in (row.up_only..row.end).zip(&skeleton.links[first_link as usize..]) {
        // The first way in which it leads. A link that leads both ways is its own mirror image.
        let direction = if id < row.down_only { Direction::Up } else { Direction::Down };
        let is_two_way = (row.two_way..row.down_only).contains(&id);
        let weighed = if link.via == NO_VIA {
            weigh_arcs(graph, vertex, link.higher, direction, is_two_way)
        } else {
            weigh_shortcut::<W>(links, vertex, link, direction)
        };
        let (meaning, weight) =
            weighed.expect("a link's arcs or halves were there when it was made");
        links.links.push(Link { weight, higher: links.rank(link.higher) });
        links.meanings.push(PackedMeaning::new(&meaning));
    }
    links.rows.push(row);
}

/// Weighs a link that is no shortcut, by the lightest of the parallel arcs between its ends.
fn weigh_arcs<W: Cost>(
    graph: &Graph<W>,
    lower: Vertex,
    higher: Vertex,
    direction: Direction,
    is_two_way: bool,
) -> Option<(Meaning, Weight)> {
    let lightest = |direction| match direction {
        Direction::Up => Subgraph::all_of(graph).lightest_arc(lower, higher),
        Direction::Down => Subgraph::all_of(graph).lightest_arc(higher, lower),
    };
    let up = lightest(direction)?;
    let down = if is_two_way { lightest(Direction::Down)? } else { up };
    Some((Meaning::Arcs { up, down }, graph.arc(up).weight.key()))
}

fn weigh_shortcut<W: Cost>(
    links: &Links,
    lower: Vertex,
    link: SkeletonLink,
    direction: Direction,
) -> Option<(Meaning, Weight)> {
    let via = links.rank(link.via);
    // Taken from its lower end, a shortcut first goes down to the via vertex.
    let to_lower = links.between(via, links.rank(lower), direction.opposite())?;
    let to_higher = links.between(via, links.rank(link.higher), direction)?;
    let first = Length::<W>::new(links.links[to_lower as usize].weight);
    let weight = first.and(links.links[to_higher as usize].weight).0;
    Some((Meaning::Shortcut { to_lower, to_higher }, weight))
}
