//! The policy by which a store notes every cheapest parent of a state.

use crate::base::{Cost, Error};
use crate::parts::{Arena, NodeId, Offer, Policy};

/// The end of a list of ties.
const END: u32 = u32::MAX;

pub(super) struct Ties<C> {
    /// The first link of each node's list.
    first: Arena<u32>,
    links: Arena<Tie<C>>,
}

/// A link in the list of a node's parents.
struct Tie<C> {
    parent: NodeId,
    /// The cost of the path through that parent. With floats, the node's g may since have fallen too
    /// far.
    g: C,
    next: u32,
}

impl<C> Default for Ties<C> {
    fn default() -> Self {
        Self { first: Arena::default(), links: Arena::default() }
    }
}

impl<C: Cost> Ties<C> {
    pub(super) fn node_count(&self) -> usize {
        self.first.len()
    }

    /// Returns the nodes from which a move gives `node` its `g`, up to rounding. One may come more than once.
    pub(super) fn parents(&self, node: NodeId, g: C) -> impl Iterator<Item = NodeId> {
        let first = self.links.get(self.first[node as usize] as usize);
        let ties = std::iter::successors(first, |tie| self.links.get(tie.next as usize));
        ties.filter(move |tie| tie.g <= g.with_tolerance()).map(|tie| tie.parent)
    }
}

impl<C: Cost> Policy<C> for Ties<C> {
    /// A space that skips moves by their parent would skip exactly the ties.
    const GIVES_PARENTS: bool = false;

    #[inline(always)]
    fn ignores(g: C, known_g: C) -> bool {
        g > known_g.with_tolerance()
    }

    #[inline(always)]
    fn accepts(&mut self, Offer { node, g, parent, known_g, .. }: Offer<C>) -> Result<bool, Error> {
        if Self::ignores(g, known_g) {
            return Ok(false);
        }
        if node as usize == self.first.len() {
            self.first.push(END);
        }
        let first = &mut self.first[node as usize];
        if known_g > g.with_tolerance() {
            *first = END;
        }
        if let Some(parent) = parent {
            if self.links.len() >= END as usize {
                return Err(Error::TooManyStates { states: self.links.len() });
            }
            self.links.push(Tie { parent, g, next: *first });
            *first = self.links.len() as u32 - 1;
        }
        Ok(g < known_g)
    }

    fn clear(&mut self) {
        self.first.clear();
        self.links.clear();
    }

    fn bytes(&self, extra: usize) -> usize {
        self.first.bytes(extra).saturating_add(self.links.bytes(extra))
    }
}
