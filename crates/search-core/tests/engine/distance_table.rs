//! Distance tables against Bellman-Ford, on graphs shaped to make the build change its method.

use std::cell::Cell;

use fastrand::Rng;
use search_core::internal::build_by_dijkstra;
use search_core::{
    Cancel, Cost, DistanceTable, Error, Lex, Limits, Progress, Ranked, Reversible, Space,
    StopReason, Successors,
};

/// Only one of its two directions may be used, and only reached ranks may be unranked.
struct OneWay<C> {
    moves: Vec<Vec<(usize, C)>>,
    is_backward: bool,
    is_reached: Vec<Cell<bool>>,
    expansions: Cell<usize>,
}

impl<C: Cost> OneWay<C> {
    fn new(states: usize, edges: &[(usize, usize, C)], is_backward: bool) -> Self {
        let mut moves = vec![Vec::new(); states];
        for &(from, to, cost) in edges {
            moves[from].push((to, cost));
        }
        let is_reached = vec![Cell::new(false); states];
        Self { moves, is_backward, is_reached, expansions: Cell::new(0) }
    }

    fn push_moves(&self, state: usize, next: &mut impl Successors<Self>) {
        self.expansions.set(self.expansions.get() + 1);
        for &(to, cost) in &self.moves[state] {
            next.push((), to, cost);
        }
    }
}

impl<C: Cost> Space for OneWay<C> {
    type State = usize;
    type Action = ();
    type Cost = C;

    fn successors(&self, &state: &usize, next: &mut impl Successors<Self>) {
        assert!(!self.is_backward);
        self.push_moves(state, next);
    }
}

impl<C: Cost> Reversible for OneWay<C> {
    fn predecessors(&self, &state: &usize, previous: &mut impl Successors<Self>) {
        assert!(self.is_backward);
        self.push_moves(state, previous);
    }
}

impl<C: Cost> Ranked for OneWay<C> {
    fn size(&self) -> usize {
        self.moves.len()
    }

    fn rank(&self, &state: &usize) -> usize {
        if let Some(is_reached) = self.is_reached.get(state) {
            is_reached.set(true);
        }
        state
    }

    fn unrank(&self, rank: usize) -> usize {
        assert!(self.is_reached[rank].get());
        rank
    }
}

/// Returns the size, edges and sources of a graph whose runs of thin levels alternate with wide ones.
/// Its ranks are shuffled, and have gaps.
fn levels(rng: &mut Rng, max_cost: u64) -> (usize, Vec<(usize, usize, u64)>, Vec<usize>) {
    let states = rng.usize(1..5000);
    let mut ranks: Vec<usize> = (0..states).collect();
    rng.shuffle(&mut ranks);
    let min_cost = [0, 1, max_cost][rng.usize(..3)].min(max_cost);
    let wide_odds = [2, 10, 40][rng.usize(..3)];
    let used = &ranks[..states - states / 8];
    let max_sources = [1, 2, 1000][rng.usize(..3)];
    let mut level = 0..rng.usize(1..=max_sources).min(used.len());
    let sources = used[level.clone()].to_vec();
    let mut edges = Vec::new();
    while level.end < used.len() {
        let max_width = if rng.u32(..wide_odds) == 0 { states / 4 + 1 } else { 2 };
        let next = level.end..(level.end + rng.usize(1..=max_width)).min(used.len());
        for to in next.clone() {
            for _ in 0..rng.usize(1..=2) {
                edges.push((
                    used[rng.usize(level.clone())],
                    used[to],
                    rng.u64(min_cost..=max_cost),
                ));
            }
            edges.push((used[to], used[rng.usize(..=to)], rng.u64(min_cost..=max_cost)));
        }
        level = next;
    }
    (states, edges, sources)
}

/// Returns `None` if some move from a reached state overflows.
fn bellman_ford<C: Cost>(
    states: usize,
    edges: &[(usize, usize, C)],
    sources: &[usize],
) -> Option<Vec<C>> {
    let mut distances = vec![C::INFINITE; states];
    for &source in sources {
        distances[source] = C::ZERO;
    }
    loop {
        let mut has_changed = false;
        let mut has_overflowed = false;
        for &(from, to, cost) in edges {
            if distances[from] == C::INFINITE {
                continue;
            }
            match distances[from].plus(cost) {
                Ok(distance) if distance < distances[to] => {
                    distances[to] = distance;
                    has_changed = true;
                }
                Ok(_) => {}
                Err(_) => has_overflowed = true,
            }
        }
        if !has_changed {
            return if has_overflowed { None } else { Some(distances) };
        }
    }
}

fn check_against_bellman_ford<C: Cost>(max_costs: &[u64], convert: impl Fn(u64) -> C) {
    let mut rng = Rng::with_seed(7);
    let limits = Limits::new();
    for &max_cost in max_costs.iter().cycle().take(100) {
        let (states, edges, sources) = levels(&mut rng, max_cost);
        let edges: Vec<_> = edges.iter().map(|&(from, to, c)| (from, to, convert(c))).collect();
        let expected = bellman_ford(states, &edges, &sources);
        let spaces =
            [true, true, false].map(|is_backward| OneWay::new(states, &edges, is_backward));
        let tables = [
            DistanceTable::build(&spaces[0], sources.clone(), &limits),
            build_by_dijkstra(&spaces[1], sources.clone(), &limits),
            DistanceTable::from_sources(&spaces[2], sources, &limits),
        ];
        for (table, space) in tables.into_iter().zip(&spaces) {
            let Some(expected) = &expected else {
                assert!(matches!(table, Err(Error::Overflow)));
                continue;
            };
            assert_eq!(table.unwrap().as_slice(), expected);
            let reached = expected.iter().filter(|&&distance| distance < C::INFINITE).count();
            assert_eq!(space.expansions.get(), reached);
        }
    }
}

#[test]
fn whole_costs_match_bellman_ford() {
    check_against_bellman_ford(&[0, 1, 2, 9], |cost| cost as u8);
    check_against_bellman_ford(&[1, 3, 100], |cost| cost as i16);
    check_against_bellman_ford(&[1, 2, 1000, 1 << 40], |cost| cost);
}

#[test]
fn other_costs_match_bellman_ford() {
    check_against_bellman_ford(&[1, 1000], |cost| cost as f64 / 7.0);
    check_against_bellman_ford(&[1, 20], |cost| Lex(cost / 4, cost % 4));
}

const STAR: usize = 50_000;

/// A hub and its spokes, which are too many for the queue, and then one more edge.
fn star(last: (usize, usize, i8)) -> OneWay<i8> {
    let mut edges: Vec<_> = (1..STAR).map(|spoke| (0, spoke, 1)).collect();
    edges.push(last);
    OneWay::new(STAR, &edges, true)
}

#[test]
fn faults_are_found_in_the_queue_and_in_a_scan() {
    for from in [0, STAR / 2] {
        let error =
            |to, cost| DistanceTable::build(star((from, to, cost)), [0], &Limits::new()).err();
        assert!(matches!(error(0, -1), Some(Error::NegativeCost)));
        assert!(matches!(error(0, i8::MAX), Some(Error::Overflow)));
        assert!(matches!(error(STAR, 1), Some(Error::RankOutOfRange { rank: STAR, size: STAR })));
    }
    let outside = DistanceTable::build(star((0, 0, 1)), [STAR], &Limits::new());
    assert!(matches!(outside, Err(Error::RankOutOfRange { .. })));
}

#[test]
fn limits_hold_in_a_scan() {
    let stop = |limits: Limits| {
        let error = DistanceTable::build(star((0, 0, 1)), [0], &limits).err()?;
        Some(error.into_stop().unwrap())
    };
    assert_eq!(stop(Limits::new().nodes(STAR as u64 - 1)), Some(StopReason::Nodes));
    assert_eq!(stop(Limits::new().cost(0)), Some(StopReason::Cost));
    assert_eq!(stop(Limits::new().memory(STAR)), Some(StopReason::Memory));
    let cancel = Cancel::new();
    cancel.cancel();
    assert_eq!(stop(Limits::new().cancel(&cancel)), Some(StopReason::Cancelled));

    let progress = Progress::new();
    let just_enough = Limits::new().nodes(STAR as u64).cost(1).memory(6 * STAR);
    assert_eq!(stop(just_enough.progress(&progress)), None);
    assert_eq!(progress.expanded(), STAR as u64);
}

#[test]
fn a_refilled_queue_counts_against_the_memory_limit() {
    let edges: Vec<_> = (1..STAR).map(|spoke| (0, spoke, spoke as u32)).collect();
    let space = OneWay::new(STAR, &edges, true);
    let result = DistanceTable::build(&space, [0], &Limits::new().memory(10 * STAR));
    assert!(matches!(result, Err(Error::Stopped(StopReason::Memory))));
    assert!(space.expansions.get() > 1, "the scans fit, and only the refill does not");
}

#[test]
fn a_table_is_loaded_from_valid_distances_only() {
    let space = OneWay::<f32>::new(3, &[(0, 1, 2.5)], true);
    let built = DistanceTable::build(&space, [0], &Limits::new()).unwrap();
    let load = |distances: &[f32]| DistanceTable::from_distances(&space, distances.to_vec());
    let loaded = load(built.as_slice()).unwrap();
    assert_eq!([0, 1, 2].map(|state| loaded.distance(&state)), [Some(0.0), Some(2.5), None]);

    let short = load(&[0.0, 1.0]).err().unwrap();
    assert_eq!(short.to_string(), "the table has 2 distances, but the space has 3 ranks");
    assert!(matches!(load(&[0.0, -1.0, 1.0]), Err(Error::NegativeCost)));
    assert!(matches!(load(&[0.0, 1.0, f32::NAN]), Err(Error::NanCost)));
}
