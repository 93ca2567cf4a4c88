//! Pattern databases against a textbook Dijkstra, entry by entry, and as heuristics.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use search_core::check::Counterexample;
use search_core::pdb::{Abstraction, Encoding, Max, Pdb, PdbBuilder, Sum, additive};
use search_core::{
    Cancel, Error, Limits, Prefetch, Problem, Progress, Ranked, Reversible, Searcher, Space,
    StopReason, Successors, from_fn, from_states,
};

pub(crate) const ENCODINGS: [Encoding; 3] = [Encoding::Byte, Encoding::Nibble, Encoding::ModThree];

/// A space given by its arcs, each as tail, head and cost.
#[derive(Clone)]
pub(crate) struct Digraph {
    outgoing: Vec<Vec<(usize, u32)>>,
    incoming: Vec<Vec<(usize, u32)>>,
    has_equal_costs: bool,
}

impl Digraph {
    pub(crate) fn new(size: usize, arcs: impl IntoIterator<Item = (usize, usize, u32)>) -> Self {
        let mut outgoing = vec![Vec::new(); size];
        let mut incoming = vec![Vec::new(); size];
        let mut costs = Vec::new();
        for (tail, head, cost) in arcs {
            outgoing[tail].push((head, cost));
            incoming[head].push((tail, cost));
            costs.push(cost);
        }
        Self { outgoing, incoming, has_equal_costs: costs.iter().all(|&cost| cost == costs[0]) }
    }

    pub(crate) fn undirected(size: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Self {
        Self::new(size, edges.into_iter().flat_map(|(a, b)| [(a, b, 1), (b, a, 1)]))
    }

    fn distances(&self, goals: &[usize]) -> Vec<Option<u32>> {
        let mut distances = vec![None; self.size()];
        let mut open: BinaryHeap<_> = goals.iter().map(|&goal| Reverse((0, goal))).collect();
        while let Some(Reverse((distance, vertex))) = open.pop() {
            if distances[vertex].is_none() {
                distances[vertex] = Some(distance);
                for &(tail, cost) in &self.incoming[vertex] {
                    open.push(Reverse((distance + cost, tail)));
                }
            }
        }
        distances
    }
}

impl Space for Digraph {
    type State = usize;
    type Action = ();
    type Cost = u32;

    fn successors(&self, &tail: &usize, next: &mut impl Successors<Self>) {
        for &(head, cost) in &self.outgoing[tail] {
            next.push((), head, cost);
        }
    }

    fn has_equal_costs(&self) -> bool {
        self.has_equal_costs
    }
}

impl Reversible for Digraph {
    fn predecessors(&self, &head: &usize, previous: &mut impl Successors<Self>) {
        for &(tail, cost) in &self.incoming[head] {
            previous.push((), tail, cost);
        }
    }
}

impl Ranked for Digraph {
    fn size(&self) -> usize {
        self.outgoing.len()
    }

    fn rank(&self, &vertex: &usize) -> usize {
        vertex
    }

    fn unrank(&self, rank: usize) -> usize {
        rank
    }
}

pub(crate) fn stored<A: Ranked + Reversible>(table: &Pdb<A>) -> Vec<u8> {
    let mut bytes = Vec::new();
    table.write("test", &mut bytes).unwrap();
    bytes
}

/// Holds the table against the oracle, and every other way of building it against its bytes.
fn check_table(graph: &Digraph, goals: &[usize], encoding: Encoding) {
    let builder = PdbBuilder::new(graph, goals.iter().copied()).encoding(encoding);
    let table = builder.clone().build(&Limits::new()).unwrap();
    let ceiling = match encoding {
        Encoding::Byte => 255,
        Encoding::Nibble => 15,
        _ => u32::MAX,
    };
    let distances = graph.distances(goals);
    let dearest_move = graph.incoming.iter().flatten().map(|&(_, cost)| cost).max().unwrap_or(0);
    let may_saturate = distances.iter().flatten().any(|&far| far + dearest_move >= ceiling);

    let mut layer_sizes = Vec::new();
    for (vertex, &distance) in distances.iter().enumerate() {
        let found = table.distance(&vertex);
        match distance {
            Some(distance) => assert_eq!(found, Some(distance.min(ceiling)), "{vertex}"),
            None => assert!(found.is_none() || (may_saturate && found == Some(ceiling))),
        }
        if let Some(distance) = distance.filter(|&distance| distance < ceiling) {
            layer_sizes.resize(layer_sizes.len().max(distance as usize + 1), 0);
            layer_sizes[distance as usize] += 1;
        }
    }
    assert_eq!(table.layer_sizes(), layer_sizes);

    let bytes = stored(&table);
    let pulled = builder.clone().without_gaps();
    assert!(stored(&pulled.clone().build(&Limits::new()).unwrap()) == bytes);
    #[cfg(feature = "rayon")]
    for (threads, builder) in [(1, &builder), (3, &builder), (4, &pulled)] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let table = pool.install(|| builder.clone().build(&Limits::new())).unwrap();
        assert!(stored(&table) == bytes, "{threads} threads");
    }
    assert!(stored(&builder.read("test", &bytes[..], &Limits::new()).unwrap()) == bytes);
}

#[test]
fn tables_equal_dijkstra_on_random_graphs() {
    let mut rng = fastrand::Rng::with_seed(13);
    for case in 0..240 {
        // The large ones are scanned, in several tasks.
        let size = if case % 41 == 0 { 70_000 } else { rng.usize(1..400) };
        let count = size * rng.usize(1..8) / 2;
        let ends: Vec<_> = (0..count).map(|_| (rng.usize(..size), rng.usize(..size))).collect();
        let goals: Vec<_> = (0..rng.usize(0..4)).map(|_| rng.usize(..size)).collect();
        let costs = [1..=1, 0..=1, 0..=4, 1..=300, 2..=2, 0..=0][case % 6].clone();
        let graph = Digraph::new(size, ends.iter().map(|&(a, b)| (a, b, rng.u32(costs.clone()))));
        check_table(&graph, &goals, Encoding::Byte);
        check_table(&graph, &goals, Encoding::Nibble);
        if case % 6 < 2 {
            for encoding in ENCODINGS {
                check_table(&Digraph::undirected(size, ends.iter().copied()), &goals, encoding);
            }
        }
    }
}

#[test]
fn a_deep_space_saturates_or_is_kept_modulo_three() {
    for size in [28, 30, 32, 508, 510, 512, 1000] {
        let ring = Digraph::undirected(size + 1, (0..size).map(|x| (x, (x + 1) % size)));
        for encoding in ENCODINGS {
            check_table(&ring, &[3], encoding);
        }
    }
}

#[test]
fn free_moves_to_more_states_than_can_wait_are_all_followed() {
    // The hub comes last, so no scan meets its spokes after they have joined its layer.
    const SPOKES: usize = 40_000;
    let hub = 2 * SPOKES;
    let arcs = (0..SPOKES).flat_map(|spoke| [(spoke, hub, 0), (SPOKES + spoke, spoke, 1)]);
    check_table(&Digraph::new(hub + 1, arcs), &[hub], Encoding::Nibble);
}

#[test]
fn a_ring_of_a_million_expands_each_state_once() {
    const SIZE: usize = 1_000_000;
    let ring = from_states(|&x: &usize| [(x + 1) % SIZE, (x + SIZE - 1) % SIZE]);
    let ring = ring.undirected().with_ranks(SIZE, |&x| x, |x| x);
    let progress = Progress::new();
    let builder = PdbBuilder::new(ring, [0]).encoding(Encoding::ModThree);
    let table = builder.build(&Limits::new().progress(&progress)).unwrap();
    assert_eq!(progress.expanded(), SIZE as u64);
    assert_eq!(table.distance(&600_001), Some(399_999));
}

#[test]
fn ranks_may_pass_32_bits_and_have_gaps() {
    // The system supplies only the pages that these few states touch.
    const STEP: usize = (1 << 29) + 1;
    let ring = from_states(|&x: &usize| [(x + 1) % 10, (x + 9) % 10]).undirected();
    let unrank = |rank: usize| {
        assert!(rank.is_multiple_of(STEP), "no state has this rank");
        rank / STEP
    };
    let ring = ring.with_ranks(9 * STEP + 1, |&x| x * STEP, unrank);
    assert!(ring.size() > 1 << 32);
    let builder = PdbBuilder::new(ring, [9]).encoding(Encoding::ModThree);
    let table = builder.build(&Limits::new()).unwrap();
    let distances: Vec<_> = (0..10).map(|x| table.distance(&x).unwrap()).collect();
    assert_eq!(distances, [1, 2, 3, 4, 5, 4, 3, 2, 1, 0]);
}

#[test]
fn a_distance_too_large_for_its_type_is_no_dead_end() {
    let line = from_fn(|&x: &usize| [((), x.saturating_sub(1), 1i8), ((), (x + 1).min(299), 1)]);
    let builder = PdbBuilder::new(line.undirected().with_ranks(300, |&x| x, |x| x), [0]);
    let table = builder.clone().build(&Limits::new()).unwrap();
    assert_eq!([126, 127, 299].map(|x| table.distance(&x)), [Some(126); 3]);
    let two_bits = builder.encoding(Encoding::ModThree).build(&Limits::new());
    assert!(matches!(two_bits, Err(Error::Overflow)));
}

#[test]
fn modulo_three_refuses_a_single_move_without_an_inverse() {
    let ring = (0..500).flat_map(|x| [(x, (x + 1) % 500, 1), ((x + 1) % 500, x, 1)]);
    let builder = PdbBuilder::new(Digraph::new(500, ring.chain([(3, 250, 1)])), [0]);
    let table = builder.encoding(Encoding::ModThree).build(&Limits::new());
    assert!(matches!(table, Err(Error::UnsuitableSpace { .. })));
}

#[test]
fn modulo_three_takes_one_inverse_for_repeated_moves() {
    let ring = (0..500).flat_map(|x| [(x, (x + 1) % 500, 1), ((x + 1) % 500, x, 1)]);
    let repeats = [(3, 4, 1), (3, 4, 1), (251, 250, 1)];
    check_table(&Digraph::new(500, ring.chain(repeats)), &[0], Encoding::ModThree);
}

#[test]
fn limits_and_bad_ranks_end_a_build() {
    const SIZE: usize = 1 << 17;
    let cube = from_states(|&x: &usize| (0..17).map(move |bit| x ^ (1 << bit))).undirected();
    let builder = PdbBuilder::new(cube.clone().with_ranks(SIZE, |&x| x, |x| x), [0]);
    let cancel = Cancel::new();
    cancel.cancel();
    for (limits, reason) in [
        (Limits::new().nodes(50_000), StopReason::Nodes),
        (Limits::new().memory(builder.bytes()), StopReason::Memory),
        (Limits::new().cancel(&cancel), StopReason::Cancelled),
    ] {
        assert_eq!(builder.clone().build(&limits).unwrap_err().into_stop().unwrap(), reason);
    }
    let enough = Limits::new().memory(builder.bytes_to_build());
    assert_eq!(builder.build(&enough).unwrap().distance(&0b1011), Some(3));

    let too_few = cube.clone().with_ranks(SIZE - 1000, |&x| x, |x| x);
    let result = PdbBuilder::new(too_few, [0]).build(&Limits::new());
    assert!(matches!(result, Err(Error::RankOutOfRange { .. })));
    let vast = PdbBuilder::new(cube.with_ranks(usize::MAX, |&x| x, |x| x), [0]);
    assert!(matches!(vast.build(&Limits::new()), Err(Error::Stopped(StopReason::Memory))));
}

#[test]
fn builds_on_one_budget_share_its_nodes() {
    let ring = Digraph::undirected(100, (0..100).map(|x| (x, (x + 1) % 100)));
    let builder = PdbBuilder::new(&ring, [0]);
    let mut budget = Limits::new().nodes(150).start();
    assert_eq!(builder.clone().build_with(&mut budget).unwrap().distance(&70), Some(30));
    assert!(matches!(builder.build_with(&mut budget), Err(Error::Stopped(StopReason::Nodes))));
}

#[test]
fn the_goals_count_against_the_memory_limit() {
    const SIZE: usize = 50_000;
    let line = Digraph::undirected(SIZE, (1..SIZE).map(|x| (x - 1, x)));
    let builder = PdbBuilder::new(&line, 1..SIZE);
    let goals_alone = Limits::new().memory((SIZE - 1) * size_of::<usize>());
    assert!(matches!(builder.clone().build(&goals_alone), Err(Error::Stopped(StopReason::Memory))));
    let enough = Limits::new().memory(builder.bytes_to_build());
    assert_eq!(builder.build(&enough).unwrap().layer_sizes(), [SIZE as u64 - 1, 1]);
}

/// Four wheels of five digits. Move `m` turns wheel `m / 2` and, below 4, the one after it too; up if `m`
/// is even, and else down.
type Wheels = [u8; 4];

fn turn(mut wheels: Wheels, action: usize) -> Wheels {
    let first = action / 2;
    let last = if action < 4 { first + 1 } else { first };
    for wheel in &mut wheels[first..=last] {
        *wheel = (*wheel + [1, 4][action % 2]) % 5;
    }
    wheels
}

/// The abstraction that sees two neighbouring wheels, from this one on.
#[derive(Clone)]
struct TwoWheels(usize);

impl Space for TwoWheels {
    type State = [u8; 2];
    type Action = usize;
    type Cost = u8;

    fn successors(&self, pair: &[u8; 2], next: &mut impl Successors<Self>) {
        let mut wheels = [0; 4];
        wheels[self.0..][..2].copy_from_slice(pair);
        for action in 0..8 {
            next.push(action, self.project(&turn(wheels, action)), 1);
        }
    }
}

impl Reversible for TwoWheels {
    fn predecessors(&self, pair: &[u8; 2], previous: &mut impl Successors<Self>) {
        self.successors(pair, previous);
    }
}

impl Ranked for TwoWheels {
    fn size(&self) -> usize {
        25
    }

    fn rank(&self, &[a, b]: &[u8; 2]) -> usize {
        usize::from(5 * a + b)
    }

    fn unrank(&self, rank: usize) -> [u8; 2] {
        [rank as u8 / 5, rank as u8 % 5]
    }
}

impl Abstraction<Wheels> for TwoWheels {
    fn project(&self, wheels: &Wheels) -> [u8; 2] {
        [wheels[self.0], wheels[self.0 + 1]]
    }
}

fn lock() -> impl Space<State = Wheels, Action = usize, Cost = u8> + Sync {
    from_fn(|&wheels: &Wheels| (0..8).map(move |action| (action, turn(wheels, action), 1)))
}

/// Checks a heuristic's value at every state, and that every kernel finds shortest solutions with it.
fn check_estimates<H>(heuristic: H, expected: impl Fn(&Wheels) -> u8)
where
    H: Prefetch<Wheels, usize, Cost = u8, Memo: Sync> + Sync,
{
    let from = |start| Problem::new(lock(), start).goal_states([[0; 4]]).with_heuristic(&heuristic);
    let report = from([0; 4]).check_heuristic(&Limits::new()).unwrap();
    assert!(report.is_complete() && report.findings().is_empty(), "{report}");
    for number in 0..625usize {
        let start = [125, 25, 5, 1].map(|unit| (number / unit % 5) as u8);
        assert_eq!(heuristic.evaluate(&start).0, expected(&start));
        if number % 7 == 0 {
            let plain = from(start).idastar().run().unwrap().found().unwrap();
            assert_eq!(Some(plain.cost()), from(start).bfs().run().unwrap().cost());
            assert_eq!(plain.actions().iter().fold(start, |at, &action| turn(at, action)), [0; 4]);
            assert_eq!(from(start).idastar().batched().run().unwrap().path(), Some(plain.path()));
            #[cfg(feature = "rayon")]
            assert_eq!(
                from(start).idastar().batched().parallel().run().unwrap().path(),
                Some(plain.path())
            );
        }
    }
}

fn two_wheels(first: usize) -> PdbBuilder<TwoWheels> {
    PdbBuilder::new(TwoWheels(first), [[0; 2]])
}

fn build(builder: PdbBuilder<TwoWheels>) -> Pdb<TwoWheels> {
    builder.build(&Limits::new()).unwrap()
}

fn entry(table: &Pdb<TwoWheels>, wheels: &Wheels) -> u8 {
    table.distance(&table.abstraction().project(wheels)).unwrap()
}

#[test]
fn the_maximum_of_tables_guides_every_kernel() {
    for encoding in ENCODINGS {
        let tables = [0, 1, 2].map(|first| build(two_wheels(first).encoding(encoding)));
        let [a, b, c] = tables.clone();
        let largest =
            |wheels: &Wheels| entry(&a, wheels).max(entry(&b, wheels)).max(entry(&c, wheels));
        check_estimates(&a, |wheels| entry(&a, wheels));
        check_estimates(Max((&a, Max((&b, &c)))), largest);
        check_estimates(Max(tables.to_vec()), largest);
        check_estimates(Max(tables), largest);

        // Turning every wheel the other way is a symmetry.
        let mirror = |wheels: &Wheels| wheels.map(|digit| (5 - digit) % 5);
        check_estimates(a.through(mirror), |wheels| entry(&a, &mirror(wheels)));
    }
    check_estimates(Max(Vec::<Pdb<TwoWheels>>::new()), |_| 0);
}

#[test]
fn a_sum_is_admissible_only_if_each_move_is_charged_once() {
    // Moves 2 and 3 turn a wheel of each half.
    let tables = additive([two_wheels(0), two_wheels(2)], |&action| action / 4).map(build);
    let [a, b] = tables.clone();
    let total = |wheels: &Wheels| entry(&a, wheels) + entry(&b, wheels);
    assert_eq!(total(&[2, 2, 2, 2]), 4);
    check_estimates(Sum((&a, &b)), total);
    check_estimates(Sum(tables.to_vec()), total);
    check_estimates(Sum(tables), total);

    let listed = additive(vec![two_wheels(0), two_wheels(2)], |&action| action / 4);
    check_estimates(Sum(Vec::from_iter(listed.into_iter().map(build))), total);

    let charged_twice = Sum([two_wheels(0), two_wheels(2)].map(build));
    let problem = Problem::new(lock(), [0; 4]).goal_states([[0; 4]]).with_heuristic(charged_twice);
    let report = problem.check_heuristic(&Limits::new()).unwrap();
    assert!(!report.is_admissible());
    assert!(report.findings().iter().any(|finding| {
        matches!(finding.first, Counterexample::Inconsistent { action: 2 | 3, .. })
    }));
}
