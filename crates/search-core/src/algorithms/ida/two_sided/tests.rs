//! Two-sided IDA* against breadth-first search, at every threshold and with full filters. Users cannot
//! choose those, so this test needs private access.

use std::collections::{BTreeSet, HashMap, VecDeque};

use super::plan::PassPlan;
use super::sides::Keys;
use crate::ida::AnyIdaStar;
use crate::internal::ProvenBound;
use crate::{FnHeuristic, Limits, Problem, from_states};

type State = [u8; 6];

const GOAL: State = [0, 1, 2, 3, 4, 5];

fn place(state: &State, piece: u8) -> usize {
    state.iter().position(|&other| other == piece).unwrap()
}

/// Sliding tiles, 3 wide and 2 high.
fn slides(state: &State) -> Vec<State> {
    let blank = place(state, 0);
    let neighbours = (0..6).filter(|&cell| steps_between(cell, blank) == 1);
    let slide = |cell| {
        let mut next = *state;
        next.swap(cell, blank);
        next
    };
    neighbours.map(slide).collect()
}

fn steps_between(a: usize, b: usize) -> usize {
    (a % 3).abs_diff(b % 3) + (a / 3).abs_diff(b / 3)
}

fn manhattan(state: &State, target: &State) -> usize {
    (1..6).map(|tile| steps_between(place(state, tile), place(target, tile))).sum()
}

/// Pancakes.
fn flips(state: &State) -> Vec<State> {
    let flip = |top| {
        let mut next = *state;
        next[..top].reverse();
        next
    };
    (2..=6).map(flip).collect()
}

fn gaps(state: &State, target: &State) -> usize {
    state
        .windows(2)
        .filter(|pair| place(target, pair[0]).abs_diff(place(target, pair[1])) > 1)
        .count()
}

fn distances(moves: fn(&State) -> Vec<State>) -> Vec<(State, usize)> {
    let mut distances = HashMap::from([(GOAL, 0)]);
    let mut open = VecDeque::from([GOAL]);
    while let Some(state) = open.pop_front() {
        for next in moves(&state) {
            if !distances.contains_key(&next) {
                distances.insert(next, distances[&state] + 1);
                open.push_back(next);
            }
        }
    }
    distances.into_iter().collect()
}

/// Returns the key of every node that a search from `origin` to `target` can meet within the bound.
fn keys_from(
    origin: State,
    target: State,
    keys: Keys,
    moves: fn(&State) -> Vec<State>,
    estimate: fn(&State, &State) -> usize,
) -> BTreeSet<i64> {
    let mut found = BTreeSet::new();
    let mut level = BTreeSet::from([origin]);
    for g in 0..=keys.bound {
        let ahead = |state: &State| estimate(state, &target) as u64;
        level.retain(|state| g + ahead(state) <= keys.bound);
        for state in &level {
            found.insert(keys.of(g, ahead(state), estimate(state, &origin) as u64));
        }
        level = level.iter().flat_map(moves).collect();
    }
    found
}

/// Makes the pass at the true distance with every possible threshold.
fn check_every_threshold(
    moves: fn(&State) -> Vec<State>,
    estimate: fn(&State, &State) -> usize,
    states: usize,
) {
    let all = distances(moves);
    assert_eq!(all.len(), states);
    let mut probes_that_cut = 0;
    for (start, distance) in all {
        let problem = Problem::new(from_states(moves), start).goal_states([GOAL]);
        let plain = || {
            problem
                .clone()
                .heuristic(|state| estimate(state, &GOAL))
                .idastar()
                .assume_solvable()
                .with_proven_bound(distance)
        };
        let fresh = plain().checkpoint("").unwrap();
        let expected = plain().advance(&mut fresh.clone(), &mut Limits::new().start()).unwrap();
        assert_eq!(expected.cost(), Some(distance));

        let keys = Keys { bound: distance as u64 };
        // A threshold cuts as the one below it does, unless the fill gains a key there or the probe loses one.
        let mut thresholds = keys_from(GOAL, start, keys, moves, estimate);
        for key in keys_from(start, GOAL, keys, moves, estimate) {
            thresholds.insert(keys.opposite(key - 1));
        }
        thresholds.insert(-1);
        for threshold in thresholds {
            // One word is full after a few dozen states.
            for filter_bytes in [8, 4096] {
                let mut search =
                    plain().two_sided(FnHeuristic::new(|state: &State| estimate(state, &start)));
                let plan = PassPlan {
                    backward_threshold: Some(threshold),
                    filter_bytes,
                    fill_nodes: 0.0,
                    probe_nodes: 0.0,
                };
                search.force_plan(distance, plan);
                // No later pass may make up for this one.
                let budget = &mut Limits::new().cost(distance).start();
                let outcome = search.advance(&mut fresh.clone(), budget).unwrap();
                assert_eq!(outcome.path(), expected.path(), "{start:?} at {threshold}");
                probes_that_cut +=
                    usize::from(outcome.stats().expanded < expected.stats().expanded);
            }
        }
    }
    assert!(probes_that_cut > 0);
}

#[test]
fn every_threshold_of_every_small_sliding_puzzle_keeps_the_first_solution() {
    check_every_threshold(slides, manhattan, 360);
}

#[test]
fn every_threshold_of_every_small_stack_of_pancakes_keeps_the_first_solution() {
    check_every_threshold(flips, gaps, 720);
}
