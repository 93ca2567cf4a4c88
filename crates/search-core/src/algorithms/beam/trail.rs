//! How each node of each layer was reached, in about two bytes a node.

use crate::base::Error;
use crate::parts::memory::vec_bytes;
use crate::space::{Space, list_moves};

/// Two numbers of 32 bits, at seven bits a byte.
const MAX_LINK_BYTES: usize = 10;

/// How a node was reached from the layer before.
#[derive(Clone, Copy)]
pub(super) struct Link {
    /// The parent's index in its layer. In the first layer, the index of the start.
    pub(super) parent: u32,
    /// The index of the move among the parent's successors.
    pub(super) ordinal: u32,
}

/// The links of every layer, in LEB128. Each parent is written as its difference from the one before,
/// modulo 2^32. A lean beam's layer is in the order of its parents, so the differences are small.
#[derive(Default)]
pub(super) struct Trail {
    bytes: Vec<u8>,
    layer_offsets: Vec<usize>,
    last_parent: u32,
}

impl Trail {
    pub(super) fn layers(&self) -> usize {
        self.layer_offsets.len()
    }

    pub(super) fn begin_layer(&mut self) {
        self.layer_offsets.push(self.bytes.len());
        self.last_parent = 0;
    }

    #[inline(always)]
    pub(super) fn push(&mut self, link: Link) {
        for number in [link.parent.wrapping_sub(self.last_parent), link.ordinal] {
            leb128::write::unsigned(&mut self.bytes, number.into()).expect("a vector takes all");
        }
        self.last_parent = link.parent;
    }

    /// Returns the most bytes that it would hold with one more layer of `nodes`.
    pub(super) fn bytes(&self, nodes: usize) -> usize {
        vec_bytes(&self.bytes, nodes.saturating_mul(MAX_LINK_BYTES))
            + vec_bytes(&self.layer_offsets, nodes.min(1))
    }

    /// Decodes a layer up to one node. This runs once for each layer of the solution.
    fn link(&self, layer: usize, node: u32) -> Link {
        let mut bytes = &self.bytes[self.layer_offsets[layer]..];
        let mut read = || leb128::read::unsigned(&mut bytes).expect("written by `push`") as u32;
        let mut link = Link { parent: 0, ordinal: 0 };
        for _ in 0..=node {
            link.parent = link.parent.wrapping_add(read());
            link.ordinal = read();
        }
        link
    }

    /// Returns the states from a start to this node of the layer at `depth`.
    pub(super) fn replay<S: Space>(
        &self,
        space: &S,
        starts: &[S::State],
        depth: usize,
        mut node: u32,
    ) -> Result<Vec<S::State>, Error> {
        let mut ordinals = Vec::new();
        for layer in (1..=depth).rev() {
            let link = self.link(layer, node);
            ordinals.push(link.ordinal);
            node = link.parent;
        }
        let mut states = vec![starts[self.link(0, node).parent as usize].clone()];
        for (depth, ordinal) in ordinals.into_iter().rev().enumerate() {
            // A space may list other moves for another parent, so it gets the same parent as in the
            // search.
            let parent = states[..depth].last();
            let step = list_moves(space, &states[depth], parent)?.into_iter().nth(ordinal as usize);
            let (_, child, _) = step.ok_or(Error::BrokenPath { step: depth + 1 })?;
            states.push(child);
        }
        Ok(states)
    }
}
