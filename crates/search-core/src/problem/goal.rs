//! Goals: a predicate, a set of states, or none.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// Says which states end a search. Any `Fn(&State) -> bool` is one.
pub trait Goal<State> {
    /// Returns whether `state` is a goal.
    fn is_goal(&self, state: &State) -> bool;

    /// Returns whether it is certain that no state is a goal.
    fn is_empty(&self) -> bool {
        false
    }
}

impl<State, F: Fn(&State) -> bool> Goal<State> for F {
    #[inline(always)]
    fn is_goal(&self, state: &State) -> bool {
        self(state)
    }
}

/// No state is a goal, so a search visits all that it can reach.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct NoGoal;

impl<State> Goal<State> for NoGoal {
    #[inline(always)]
    fn is_goal(&self, _: &State) -> bool {
        false
    }

    fn is_empty(&self) -> bool {
        true
    }
}

/// Goals listed one by one, as bidirectional search needs them.
#[derive(Clone, Debug)]
pub struct GoalSet<State>(Members<State>);

#[derive(Clone, Debug)]
enum Members<State> {
    /// The usual case needs neither an allocation nor a hash.
    One(State),
    Many {
        states: Vec<State>,
        /// The position of each state, under its hash.
        positions: HashTable<usize>,
        hasher: RandomState,
    },
}

impl<State> GoalSet<State> {
    /// Returns the goals in the order given, without repeats.
    pub fn states(&self) -> &[State] {
        match &self.0 {
            Members::One(state) => std::slice::from_ref(state),
            Members::Many { states, .. } => states,
        }
    }
}

impl<State: Eq + Hash> FromIterator<State> for GoalSet<State> {
    fn from_iter<I: IntoIterator<Item = State>>(goals: I) -> Self {
        let mut goals = goals.into_iter().peekable();
        let first = match (goals.next(), goals.peek()) {
            (Some(only), None) => return Self(Members::One(only)),
            (first, _) => first,
        };
        let mut states: Vec<State> = Vec::new();
        let mut positions = HashTable::new();
        let hasher = RandomState::default();
        for goal in first.into_iter().chain(goals) {
            let hash = hasher.hash_one(&goal);
            if positions.find(hash, |&at| states[at] == goal).is_none() {
                positions.insert_unique(hash, states.len(), |&at| hasher.hash_one(&states[at]));
                states.push(goal);
            }
        }
        Self(Members::Many { states, positions, hasher })
    }
}

impl<State: Eq + Hash> Goal<State> for GoalSet<State> {
    #[inline(always)]
    fn is_goal(&self, state: &State) -> bool {
        match &self.0 {
            Members::One(goal) => goal == state,
            Members::Many { states, positions, hasher } => {
                positions.find(hasher.hash_one(state), |&at| states[at] == *state).is_some()
            }
        }
    }
}
