//! The small algorithms against `petgraph` and brute force.

use graphs::{
    Graph, OrCycle, count_avoiding, count_walks, difference_constraints, spfa, stable_marriage,
    topological_order,
};
use petgraph::algo::{bellman_ford, is_cyclic_directed};
use proptest::collection::vec;
use proptest::prelude::*;

const N: u32 = 6;

type Edges = Vec<(u32, u32, i64)>;

fn edges() -> impl Strategy<Value = Edges> {
    vec((0..N, 0..N, -4..9i64), 0..10)
}

fn theirs(edges: &Edges) -> petgraph::Graph<(), f64> {
    let mut graph = petgraph::Graph::from_edges(
        edges.iter().map(|&(tail, head, weight)| (tail, head, weight as f64)),
    );
    while graph.node_count() <= N as usize {
        graph.add_node(());
    }
    graph
}

fn unweighted(edges: &Edges) -> Graph<u8> {
    Graph::directed(N as usize, edges.iter().map(|&(tail, head, _)| (tail, head, 1))).unwrap()
}

/// Checks that the edges close up, and returns their weight.
fn cycle_weight(edges: &Edges, cycle: &[u32]) -> i64 {
    let edge = |i: usize| edges[cycle[i % cycle.len()] as usize];
    assert!(!cycle.is_empty() && (0..cycle.len()).all(|i| edge(i).1 == edge(i + 1).0));
    (0..cycle.len()).map(|i| edge(i).2).sum()
}

fn lists(members: usize, others: usize) -> impl Strategy<Value = Vec<Vec<usize>>> {
    vec(
        proptest::sample::subsequence(Vec::from_iter(0..others), 0..=others).prop_shuffle(),
        members,
    )
}

proptest! {
    #![proptest_config(crate::seeded(600))]

    #[test]
    fn spfa_agrees_with_bellman_ford(edges in edges()) {
        match (spfa(N as usize, &edges, 0).unwrap(), bellman_ford(&theirs(&edges), 0.into())) {
            (OrCycle::Answer(ours), Ok(paths)) => {
                prop_assert!(ours.iter().zip(paths.distances).all(|(a, b)| a.map_or(f64::INFINITY, |a| a as f64) == b));
            }
            (OrCycle::Cycle(cycle), Err(_)) => prop_assert!(cycle_weight(&edges, &cycle) < 0),
            other => panic!("{other:?}"),
        }
    }

    /// Either answer is its own proof.
    #[test]
    fn constraints_are_met_or_contradict(constraints in edges()) {
        match difference_constraints(N as usize, &constraints).unwrap() {
            OrCycle::Answer(x) => prop_assert!(constraints.iter().all(|&(a, b, c)| x[a as usize] - x[b as usize] <= c)),
            OrCycle::Cycle(cycle) => prop_assert!(cycle_weight(&constraints.iter().map(|&(a, b, c)| (b, a, c)).collect(), &cycle) < 0),
        }
    }

    #[test]
    fn an_order_exists_unless_a_cycle_does(edges in edges()) {
        let ours = topological_order(&unweighted(&edges));
        prop_assert_eq!(matches!(ours, OrCycle::Cycle(_)), is_cyclic_directed(&theirs(&edges)));
        match ours {
            OrCycle::Answer(order) => {
                let places = Vec::from_iter((0..N).map(|vertex| order.iter().position(|&other| other == vertex).unwrap()));
                prop_assert!(order.len() == N as usize && edges.iter().all(|e| places[e.0 as usize] < places[e.1 as usize]));
            }
            OrCycle::Cycle(cycle) => _ = cycle_weight(&edges, &cycle),
        }
    }

    #[test]
    fn no_pair_blocks_a_marriage((men, women) in (0..6usize, 0..6usize).prop_flat_map(|(m, w)| (lists(m, w), lists(w, m)))) {
        let wives = stable_marriage(&men, &women).unwrap();
        let place = |list: &[usize], choice: Option<usize>| list.iter().position(|&other| Some(other) == choice).unwrap_or(99);
        for (man, woman) in (0..men.len()).flat_map(|man| (0..women.len()).map(move |woman| (man, woman))) {
            let husband = wives.iter().position(|&wife| wife == Some(woman));
            let (his, hers) = (place(&men[man], Some(woman)), place(&women[woman], Some(man)));
            prop_assert!(his >= place(&men[man], wives[man]) || hers >= place(&women[woman], husband));
            prop_assert!(wives[man] != Some(woman) || his < 99 && hers < 99 && husband == Some(man));
        }
    }

    #[test]
    fn walks_are_counted_as_step_by_step(edges in edges(), length in 0..900u64, modulus in prop_oneof![1..9u64, u64::MAX - 9..]) {
        let step = |counts: Vec<u128>, _| {
            let into = |head| edges.iter().filter(|e| e.1 == head).map(|e| counts[e.0 as usize]).sum::<u128>();
            (0..N).map(|head| into(head) % u128::from(modulus)).collect()
        };
        let expected = (0..length).fold((0..N).map(|vertex| u128::from(vertex == 0 && modulus > 1)).collect(), step);
        prop_assert!(count_walks(&unweighted(&edges), 0, length, modulus).unwrap().into_iter().map(u128::from).eq(expected));
    }

    #[test]
    fn avoiding_strings_are_counted_as_one_by_one(words in vec("[abd]{0,3}", 0..4), length in 0..6u32) {
        let string = |code: usize| String::from_iter((0..length).map(|i| ['a', 'b', 'c'][code / 3usize.pow(i) % 3]));
        let expected = (0..3usize.pow(length)).map(string).filter(|s| !words.iter().any(|word| s.contains(word))).count();
        prop_assert_eq!(count_avoiding("abca".chars(), words.iter().map(|word| word.chars()), length.into(), 1000).unwrap(), expected as u64);
    }
}
