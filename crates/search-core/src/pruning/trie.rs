//! A trie of words, completed by failure links so that each letter of a text is one look-up.
//!
//! Aho and Corasick, "Efficient String Matching: An Aid to Bibliographic Search", Communications of
//! the ACM, 1975. The `aho-corasick` crate matches bytes from one start state; move pruning needs a
//! start for each anchor, and the table itself to store.

use std::collections::VecDeque;

use crate::base::Error;

/// An edge that the trie does not have.
const ABSENT: u32 = u32::MAX;

/// A trie over the letters `0..letters`. Its first states are roots: one for plain words, and one
/// for each anchor in move pruning.
#[derive(Clone, Debug)]
pub(super) struct Trie {
    roots: usize,
    letters: usize,
    states: usize,
    /// A row for each state, with the next state for each letter.
    next: Vec<u32>,
}

/// The state to fall back to when a state has no edge for a letter.
pub(super) struct FailureLink {
    pub(super) state: usize,
    /// The longest proper suffix of the state's word that is in the trie too.
    pub(super) suffix: usize,
}

impl Trie {
    pub(super) fn new(roots: usize, letters: usize) -> Self {
        Self { roots, letters, states: roots, next: vec![ABSENT; roots * letters] }
    }

    pub(super) fn states(&self) -> usize {
        self.states
    }

    /// Returns the state after `letter`. Every edge exists once the trie is [completed](Self::complete).
    pub(super) fn next(&self, state: usize, letter: usize) -> usize {
        self.next[self.edge(state, letter)] as usize
    }

    fn edge(&self, state: usize, letter: usize) -> usize {
        debug_assert!(letter < self.letters);
        state * self.letters + letter
    }

    /// Adds a word below `root`, and returns the state at its end.
    pub(super) fn insert(
        &mut self,
        root: usize,
        word: impl IntoIterator<Item = usize>,
    ) -> Result<usize, Error> {
        let mut state = root;
        for letter in word {
            let edge = self.edge(state, letter);
            if self.next[edge] == ABSENT {
                self.next[edge] = self.add_state()?;
            }
            state = self.next[edge] as usize;
        }
        Ok(state)
    }

    fn add_state(&mut self) -> Result<u32, Error> {
        if self.next.len() + self.letters >= ABSENT as usize {
            return Err(Error::TooManyStates { states: self.states + 1 });
        }
        let state = self.states as u32;
        self.states += 1;
        self.next.resize(self.states * self.letters, ABSENT);
        Ok(state)
    }

    /// Fills each absent edge with that of the state's failure link. A root has no link:
    /// `root_after(root, letter)` gives the root to continue from once that letter is dropped.
    ///
    /// Returns the link of every other state, shallow states first.
    pub(super) fn complete(
        &mut self,
        root_after: impl Fn(usize, usize) -> usize,
    ) -> Vec<FailureLink> {
        // Breadth first, since a state's suffix is shorter, and its row must be complete already.
        let mut queue: VecDeque<_> = (0..self.roots).map(|root| (root, None)).collect();
        let mut links = Vec::new();
        while let Some((state, suffix)) = queue.pop_front() {
            if let Some(suffix) = suffix {
                links.push(FailureLink { state, suffix });
            }
            for letter in 0..self.letters {
                let fallback = match suffix {
                    Some(suffix) => self.next(suffix, letter),
                    None => root_after(state, letter),
                };
                let edge = self.edge(state, letter);
                if self.next[edge] == ABSENT {
                    self.next[edge] = fallback as u32;
                } else {
                    queue.push_back((self.next[edge] as usize, Some(fallback)));
                }
            }
        }
        links
    }
}
