//! The paths to the nodes on the batched kernel's stack.
//!
//! That kernel works on many branches at once, so no call stack holds "the" path. Each state is
//! appended here with a link to its parent instead, and finished branches are collected now and then.

use crate::space::path::{ancestors, root_first};

/// A position in a [`PathArena`]. [`PathArena::compact`] changes them.
pub(super) type EntryId = u32;

/// How many finished entries may pile up. Few enough to stay in the cache.
const MAX_GARBAGE: usize = 8192;

/// Trees of states, each after its parent. A start of the search is its own parent.
pub(super) struct PathArena<State> {
    entries: Vec<Entry<State>>,
    /// The length at which the next compaction is due.
    compact_at: usize,
    /// Scratch space for compactions.
    new_ids: Vec<EntryId>,
}

struct Entry<State> {
    state: State,
    parent: EntryId,
}

impl<State: Clone> PathArena<State> {
    /// Begins with one path, whose states are numbered by their depths.
    pub(super) fn new(path: impl Iterator<Item = State>) -> Self {
        let mut entries = Vec::new();
        for (depth, state) in path.enumerate() {
            entries.push(Entry { state, parent: depth.saturating_sub(1) as EntryId });
        }
        Self { entries, compact_at: MAX_GARBAGE, new_ids: Vec::new() }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, state: State, parent: EntryId) -> EntryId {
        debug_assert!((parent as usize) < self.entries.len(), "a parent comes before its child");
        self.entries.push(Entry { state, parent });
        self.entries.len() as EntryId - 1
    }

    /// Adds a state below `parent`, or else as a start.
    pub(super) fn push_below(&mut self, state: State, parent: Option<EntryId>) -> EntryId {
        let id = self.entries.len() as EntryId;
        self.entries.push(Entry { state, parent: parent.unwrap_or(id) });
        id
    }

    /// Adds a path from a start, and returns its last entry.
    pub(super) fn push_path(&mut self, states: Vec<State>) -> Option<EntryId> {
        let mut last = None;
        for state in states {
            last = Some(self.push_below(state, last));
        }
        last
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    /// Takes back the last `count` entries.
    #[inline(always)]
    pub(super) fn retract(&mut self, count: usize) {
        self.entries.truncate(self.entries.len() - count);
    }

    #[inline(always)]
    pub(super) fn state(&self, id: EntryId) -> &State {
        &self.entries[id as usize].state
    }

    #[inline(always)]
    pub(super) fn parent(&self, id: EntryId) -> Option<EntryId> {
        let parent = self.entries[id as usize].parent;
        if parent == id { None } else { Some(parent) }
    }

    /// Returns the states from this entry back to the start.
    pub(super) fn states_back_from(&self, id: EntryId) -> impl Iterator<Item = &State> {
        ancestors(id, |id| self.parent(id)).map(|id| self.state(id))
    }

    pub(super) fn path_to(&self, id: EntryId) -> Vec<State> {
        root_first(self.states_back_from(id).cloned())
    }

    #[inline(always)]
    pub(super) fn needs_compaction(&self) -> bool {
        self.entries.len() >= self.compact_at
    }

    /// Drops the entries that lead to none of `live`, and updates those: a mark-compact collection.
    #[cold]
    pub(super) fn compact(&mut self, live: Vec<&mut EntryId>) {
        const GARBAGE: EntryId = EntryId::MAX;
        const MARKED: EntryId = 0;

        let Self { entries, new_ids, .. } = self;
        new_ids.clear();
        new_ids.resize(entries.len(), GARBAGE);
        for id in &live {
            // The climb ends at an entry that is marked already; at the latest, at the start.
            let mut id = **id as usize;
            while new_ids[id] == GARBAGE {
                new_ids[id] = MARKED;
                id = entries[id].parent as usize;
            }
        }

        let mut kept = 0;
        for id in 0..entries.len() {
            if new_ids[id] != GARBAGE {
                new_ids[id] = kept as EntryId;
                entries.swap(kept, id);
                // The parent came earlier, so it has its new number by now.
                entries[kept].parent = new_ids[entries[kept].parent as usize];
                kept += 1;
            }
        }
        entries.truncate(kept);
        for id in live {
            *id = new_ids[*id as usize];
        }
        // Waiting until the arena has doubled makes the amortised cost of an entry constant.
        self.compact_at = 2 * kept + MAX_GARBAGE;
    }
}
