//! Interning: each state is stored once, in an arena, and an index finds its number.
//!
//! `indexmap` does the same, but keeps a 64-bit hash and a 64-bit index for each item, and doubles
//! its list. For a state of one word, that is over twice the memory.

use std::borrow::Borrow;
use std::hash::Hash;
use std::marker::PhantomData;
use std::mem::needs_drop;
use std::ops::{Deref, DerefMut};

use super::arena::Arena;
use super::index::{ByHash, Index};
use super::memory::OwnedBytes;
use super::store::NodeId;
use crate::base::{Error, prefetch_at};
use crate::space::Space;

/// The most states that are numbered. That leaves a number's top bit for a flag, and the largest
/// number below it for "no parent".
pub(crate) const MAX_STATES: u32 = (1 << 31) - 1;

/// Distinct states, numbered from zero in the order of their arrival, as a slice of items.
///
/// An item is a state, or a struct that holds one beside what a search knows of it. One cache miss then
/// fetches both.
#[derive(Clone, Debug)]
pub(crate) struct Numbering<State, Item = State, I = ByHash> {
    items: Arena<Item>,
    index: I,
    owned: OwnedBytes,
    state: PhantomData<State>,
}

const MIN_STATES_FOR_BATCHES: usize = 1 << 12;
/// A batch of states that own heap memory overflows the allocator's cache of free blocks, so it pays later.
const MIN_OWNING_STATES_FOR_BATCHES: usize = 1 << 16;

/// A batch is flushed at this many children, so that their lines are still in the cache when they are used.
pub(crate) const MAX_CHILDREN: usize = 160;

/// States that wait for their look-ups, each with its key.
pub(crate) type Batch<T> = Vec<Postponed<T>>;

#[derive(Clone, Debug)]
pub(crate) struct Postponed<T> {
    pub(crate) key: u32,
    /// The number that the look-up will try first.
    likeliest: NodeId,
    pub(crate) child: T,
}

/// The result of [`Numbering::look_up`].
pub(crate) enum Lookup {
    Found(NodeId),
    /// Carries the key, so that [`Numbering::append`] need not compute it again.
    Absent {
        key: u32,
    },
}

impl<State, Item, I: Default> Default for Numbering<State, Item, I> {
    fn default() -> Self {
        Self {
            items: Arena::default(),
            index: I::default(),
            owned: OwnedBytes::default(),
            state: PhantomData,
        }
    }
}

impl<State: PartialEq, Item: Borrow<State>, I> Numbering<State, Item, I> {
    pub(crate) fn swap_index(&mut self, index: &mut I) {
        std::mem::swap(&mut self.index, index);
    }

    /// Forgets every state, and keeps the memory. An index by rank must be reset before its first use.
    pub(crate) fn reset<S: Space<State = State>>(&mut self, space: &S) -> Result<(), Error>
    where
        I: Index<S>,
    {
        self.items.clear();
        self.owned = OwnedBytes::default();
        self.index.reset(space)
    }

    #[inline(always)]
    pub(crate) fn look_up<S: Space<State = State>>(
        &self,
        space: &S,
        state: &State,
    ) -> Result<Lookup, Error>
    where
        I: Index<S>,
    {
        Ok(self.look_up_key(self.index.key(space, state)?, state))
    }

    /// Works like [`look_up`](Self::look_up), given the key that [`postpone`](Self::postpone) found.
    #[inline(always)]
    pub(crate) fn look_up_key<S: Space>(&self, key: u32, state: &State) -> Lookup
    where
        I: Index<S>,
    {
        let found = self.index.find(key, |number| self.state(number) == state);
        found.map_or(Lookup::Absent { key }, Lookup::Found)
    }

    /// Returns whether its look-ups miss the processor's nearest caches, so that batches pay.
    #[inline(always)]
    pub(crate) fn wants_batches<S: Space>(&self) -> bool
    where
        I: Index<S>,
    {
        let least = if needs_drop::<State>() {
            MIN_OWNING_STATES_FOR_BATCHES
        } else {
            MIN_STATES_FOR_BATCHES
        };
        I::IS_SCATTERED && self.items.len() >= least
    }

    /// Adds something that holds a state to a batch, and starts loading the index for that state.
    #[inline(always)]
    pub(crate) fn postpone<S: Space<State = State>, T: Borrow<State>>(
        &self,
        space: &S,
        child: T,
        batch: &mut Batch<T>,
    ) -> Result<(), Error>
    where
        I: Index<S>,
    {
        self.postpone_key::<S, T>(self.index.key(space, child.borrow())?, child, batch);
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn postpone_key<S: Space, T>(&self, key: u32, child: T, batch: &mut Batch<T>)
    where
        I: Index<S>,
    {
        self.index.prefetch(key);
        batch.push(Postponed { key, likeliest: 0, child });
    }

    /// Drops the children of a batch that are certain to change nothing: those for which the first item
    /// tried has an equal state, and `is_useless`. Most children are such duplicates, but which ones cannot
    /// be predicted, so this takes no branch on it.
    #[inline(never)]
    pub(crate) fn drop_duplicates<S: Space, T: Borrow<State> + Clone>(
        &self,
        batch: &mut Batch<T>,
        is_useless: impl Fn(&T, &Item) -> bool,
    ) where
        I: Index<S>,
    {
        if self.items.is_empty() {
            return;
        }
        let children = &mut batch[..];
        for postponed in children.iter_mut() {
            postponed.likeliest = self.index.likeliest(postponed.key);
            self.prefetch(postponed.likeliest);
        }
        let mut kept = 0;
        for position in 0..children.len() {
            let Postponed { likeliest, child, .. } = &children[position];
            let known = &self.items[*likeliest as usize];
            let is_dropped = (known.borrow() == child.borrow()) & is_useless(child, known);
            if needs_drop::<T>() {
                children.swap(kept, position);
            } else {
                children[kept] = children[position].clone();
            }
            kept += usize::from(!is_dropped);
        }
        batch.truncate(kept);
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, number: NodeId) {
        prefetch_at(&self.items, number as usize);
    }

    #[inline(always)]
    pub(crate) fn find<S: Space<State = State>>(&self, space: &S, state: &State) -> Option<NodeId>
    where
        I: Index<S>,
    {
        match self.look_up(space, state) {
            Ok(Lookup::Found(number)) => Some(number),
            _ => None,
        }
    }

    /// Adds an item whose state was found to be absent, and returns its number.
    #[inline(always)]
    pub(crate) fn append<S: Space<State = State>>(
        &mut self,
        space: &S,
        key: u32,
        item: Item,
    ) -> Result<NodeId, Error>
    where
        I: Index<S>,
    {
        let number = self.items.len();
        if number >= MAX_STATES as usize {
            return Err(Error::TooManyStates { states: number + 1 });
        }
        self.index.insert(key, number as NodeId, |earlier| self.items[earlier as usize].borrow());
        self.owned.add(space.heap_bytes(item.borrow()));
        self.items.push(item);
        Ok(number as NodeId)
    }

    /// Returns the number of `state`, which gets the item `new_item()` if it is new.
    #[inline(always)]
    pub(crate) fn number<S: Space<State = State>>(
        &mut self,
        space: &S,
        state: &State,
        new_item: impl FnOnce() -> Item,
    ) -> Result<NodeId, Error>
    where
        I: Index<S>,
    {
        match self.look_up(space, state)? {
            Lookup::Found(number) => Ok(number),
            Lookup::Absent { key } => self.append(space, key, new_item()),
        }
    }

    /// Puts an item with an equal state in place of the one at `number`, and returns the old one. Equal
    /// states may differ in data that depends on the path, such as a time of arrival.
    #[inline(always)]
    pub(crate) fn replace(
        &mut self,
        space: &impl Space<State = State>,
        number: NodeId,
        item: Item,
    ) -> Item {
        self.owned.replace(space.heap_bytes(self.state(number)), space.heap_bytes(item.borrow()));
        std::mem::replace(&mut self.items[number as usize], item)
    }

    #[inline(always)]
    pub(crate) fn state(&self, number: NodeId) -> &State {
        self.items[number as usize].borrow()
    }

    /// Returns the bytes that it would hold with `extra` more states.
    pub(crate) fn bytes<S: Space>(&self, space: &S, extra: usize) -> usize
    where
        I: Index<S>,
    {
        let owned = self.owned.forecast(self.items.len(), extra);
        self.index.bytes(space, extra).saturating_add(self.items.bytes(extra)).saturating_add(owned)
    }
}

impl<State: Hash, Item: Borrow<State>> Numbering<State, Item> {
    #[cfg(feature = "rayon")]
    pub(crate) fn with_hasher(hasher: foldhash::quality::SeedableRandomState) -> Self {
        Self { index: ByHash::with_hasher(hasher), ..Self::default() }
    }

    /// Makes room in the table for so many states in all.
    #[cfg(feature = "rayon")]
    pub(crate) fn reserve(&mut self, states: usize) {
        self.index.reserve(states, |number| self.items[number as usize].borrow());
    }

    /// Forgets the first `count` states, and numbers the rest from zero.
    pub(crate) fn forget_first(&mut self, space: &impl Space<State = State>, count: usize) {
        let forgotten = self.items[..count].iter().map(|item| space.heap_bytes(item.borrow()));
        self.owned.replace(forgotten.sum(), 0);
        self.items.remove_first(count);
        self.index.forget_first(count, |number| self.items[number as usize].borrow());
    }
}

impl<State, Item, I> Deref for Numbering<State, Item, I> {
    type Target = [Item];

    #[inline(always)]
    fn deref(&self) -> &[Item] {
        &self.items
    }
}

/// For what an item holds besides its state. A state changes only through [`Numbering::replace`].
impl<State, Item, I> DerefMut for Numbering<State, Item, I> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Item] {
        &mut self.items
    }
}
