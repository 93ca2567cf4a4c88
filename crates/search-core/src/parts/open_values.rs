//! The values of the states that a [ranked store](super::RankedStore) has yet to expand.
//!
//! A state that is rebuilt from its rank lacks any data outside `Eq`. That data matters only until the
//! state is expanded, since a solution is replayed from its start. So only open states and starts are kept,
//! which are few enough to stay in the cache.

// These types are in public signatures, so they are `pub`, but they cannot be named outside.
#![allow(unreachable_pub)]

use hashbrown::HashMap;

use super::memory::vec_bytes;
use super::store::NodeId;
use crate::space::Space;

/// Where a store keeps the values of states, each in a numbered place. `()` keeps none, for states that
/// are nothing but their ranks.
pub trait Values<State>: Default {
    /// Forgets every value, and returns how many places there were.
    fn clear(&mut self) -> u32 {
        0
    }

    /// Keeps the value of an open node, and returns its place. That is `old_place` if it was open already.
    #[inline(always)]
    fn open(
        &mut self,
        _node: NodeId,
        _state: State,
        _old_place: Option<u32>,
        _is_start: bool,
    ) -> u32 {
        0
    }

    /// Notes that the node in this place is about to be expanded. Its value is kept until the next one is.
    #[inline(always)]
    fn close(&mut self, _node: NodeId, _place: u32) {}

    /// Returns the value of the node that was closed last.
    #[inline(always)]
    fn current(&self, _node: NodeId) -> Option<&State> {
        None
    }

    #[inline(always)]
    fn at(&self, _place: u32) -> Option<&State> {
        None
    }

    fn start(&self, _node: NodeId) -> Option<&State> {
        None
    }

    /// Returns the bytes that it would hold with `extra` more values.
    fn bytes(&self, _space: &impl Space<State = State>, _extra: usize) -> usize {
        0
    }
}

impl<State> Values<State> for () {}

#[derive(Clone, Debug)]
pub struct OpenValues<State> {
    places: Vec<State>,
    free_places: Vec<u32>,
    /// The node that was closed last, and its place.
    current: Option<(NodeId, u32)>,
    starts: HashMap<NodeId, State>,
}

impl<State> Default for OpenValues<State> {
    fn default() -> Self {
        Self { places: Vec::new(), free_places: Vec::new(), current: None, starts: HashMap::new() }
    }
}

impl<State: Clone> Values<State> for OpenValues<State> {
    fn clear(&mut self) -> u32 {
        self.free_places.clear();
        self.current = None;
        self.starts.clear();
        self.places.drain(..).len() as u32
    }

    #[inline(always)]
    fn open(&mut self, node: NodeId, state: State, old_place: Option<u32>, is_start: bool) -> u32 {
        if is_start {
            self.starts.insert(node, state.clone());
        }
        let Some(place) = old_place.or_else(|| self.free_places.pop()) else {
            self.places.push(state);
            return self.places.len() as u32 - 1;
        };
        self.places[place as usize] = state;
        place
    }

    #[inline(always)]
    fn close(&mut self, node: NodeId, place: u32) {
        if let Some((_, last_place)) = self.current.replace((node, place)) {
            self.free_places.push(last_place);
        }
    }

    #[inline(always)]
    fn current(&self, node: NodeId) -> Option<&State> {
        let (_, place) = self.current.filter(|&(current, _)| current == node)?;
        Some(&self.places[place as usize])
    }

    #[inline(always)]
    fn at(&self, place: u32) -> Option<&State> {
        self.places.get(place as usize)
    }

    fn start(&self, node: NodeId) -> Option<&State> {
        self.starts.get(&node)
    }

    fn bytes(&self, space: &impl Space<State = State>, extra: usize) -> usize {
        // The last value's size stands for all, which saves counting at each change.
        let owned_by_each = self.places.last().map_or(0, |state| space.heap_bytes(state));
        let owned = owned_by_each * (self.places.len() + self.starts.len() + extra);
        let lists = vec_bytes(&self.places, extra) + vec_bytes(&self.free_places, extra);
        lists + self.starts.allocation_size() + owned
    }
}
