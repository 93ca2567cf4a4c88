//! Many stacks of nodes in one arena, for the buckets of a queue.
//!
//! A stack is a list of chunks of one cache line. A vector for each would make a tiny search allocate for
//! every f. A link for each node would cost a cache miss a pop, and could not be prefetched.

use super::arena::Arena;
use super::store::NodeId;
use crate::base::prefetch;

const CHUNK_LEN: usize = 12;
const LEN_BITS: u32 = 4;

/// The position of a stack's top chunk, above the number of nodes in that chunk. Lower chunks are full.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Stack(u32);

impl Stack {
    /// No arena has this chunk, and it counts as full, so that a push takes a new one.
    pub(super) const EMPTY: Self = Self(u32::MAX);

    #[inline(always)]
    fn chunk(self) -> usize {
        (self.0 >> LEN_BITS) as usize
    }

    #[inline(always)]
    fn len(self) -> usize {
        (self.0 % (1 << LEN_BITS)) as usize
    }
}

#[derive(Clone, Copy, Debug)]
struct Chunk {
    nodes: [NodeId; CHUNK_LEN],
    /// The estimate of each node, saturated.
    estimates: [u8; CHUNK_LEN],
    below: Stack,
}

#[derive(Clone, Debug)]
pub(super) struct Stacks {
    chunks: Arena<Chunk>,
    /// The chunks that no stack has, and how many they are.
    free: Stack,
    free_count: usize,
}

impl Default for Stacks {
    fn default() -> Self {
        Self { chunks: Arena::default(), free: Stack::EMPTY, free_count: 0 }
    }
}

impl Stacks {
    pub(super) fn clear(&mut self) {
        self.chunks.clear();
        self.free = Stack::EMPTY;
        self.free_count = 0;
    }

    #[inline(always)]
    pub(super) fn push(&mut self, stack: &mut Stack, node: NodeId, h: u8) {
        let mut top = *stack;
        if top.len() >= CHUNK_LEN {
            top = self.empty_chunk_on(top);
        }
        let chunk = &mut self.chunks[top.chunk()];
        chunk.nodes[top.len()] = node;
        chunk.estimates[top.len()] = h;
        *stack = Stack(top.0 + 1);
    }

    #[inline(always)]
    fn empty_chunk_on(&mut self, below: Stack) -> Stack {
        let reused = self.free;
        if let Some(chunk) = self.chunks.get_mut(reused.chunk()) {
            self.free = std::mem::replace(&mut chunk.below, below);
            self.free_count -= 1;
            return reused;
        }
        self.chunks.push(Chunk { nodes: [0; CHUNK_LEN], estimates: [0; CHUNK_LEN], below });
        Stack((self.chunks.len() as u32 - 1) << LEN_BITS)
    }

    /// Returns the top node and its estimate. The stack must not be empty.
    #[inline(always)]
    pub(super) fn pop(&mut self, stack: &mut Stack) -> (NodeId, u8) {
        let rest = Stack(stack.0 - 1);
        let chunk = &mut self.chunks[rest.chunk()];
        let top = (chunk.nodes[rest.len()], chunk.estimates[rest.len()]);
        *stack = rest;
        if rest.len() == 0 {
            *stack = std::mem::replace(&mut chunk.below, self.free);
            self.free = rest;
            self.free_count += 1;
        }
        top
    }

    /// Visits the top `count` nodes or a few more, and starts loading the chunk below those.
    #[inline(always)]
    pub(super) fn peek(&self, mut stack: Stack, count: usize, mut visit: impl FnMut(NodeId)) {
        let mut visited = 0;
        while let Some(chunk) = self.chunks.get(stack.chunk()) {
            if visited >= count {
                return prefetch(chunk);
            }
            chunk.nodes[..stack.len()].iter().rev().for_each(|&node| visit(node));
            visited += stack.len();
            stack = chunk.below;
        }
    }

    /// Puts the least estimates on top, by a stable distribution sort.
    #[cold]
    pub(super) fn sort_by_h(&mut self, stack: &mut Stack) {
        let mut by_h = [Stack::EMPTY; 1 << u8::BITS];
        while *stack != Stack::EMPTY {
            let (node, h) = self.pop(stack);
            self.push(&mut by_h[usize::from(h)], node, h);
        }
        for mut part in by_h.into_iter().rev() {
            while part != Stack::EMPTY {
                let (node, h) = self.pop(&mut part);
                self.push(stack, node, h);
            }
        }
    }

    /// Returns the bytes that it would hold with `extra` more nodes, spread over so many stacks.
    pub(super) fn bytes(&self, extra: usize, stacks: usize) -> usize {
        let chunks = extra.min(stacks) + extra / CHUNK_LEN;
        self.chunks.bytes(chunks.saturating_sub(self.free_count))
    }
}
