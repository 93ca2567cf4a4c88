//! What each algorithm answers on a small example, ties and effort included. The other modules
//! hold the answers against oracles; here a change of behaviour shows as a readable diff.

use std::fmt::{Debug, Write};

use graphs::{
    Error, Graph, OrCycle, Route, Routes, count_avoiding, count_walks, difference_constraints,
    spfa, stable_marriage, topological_order,
};
use insta::assert_snapshot;
use search_core::{Limits, Outcome};

const DRAWING: &str = "\
Each edge has a letter and a weight. c and d are parallel, and X is a dead end.

   .---------------- h:3 -------------------.
   v                                        |
  (S) -- a:1 --> (A) ===== c:1, d:1 =====> (T)
   |             | ^                        ^
   |         e:1 | | f:1                    |
   |             v |                        |
   '---- b:2 --> (B) -------- g:1 ----------'
                  '-- i:1 --> (X)
";

const VERTEX_NAMES: [char; 5] = ['S', 'A', 'B', 'T', 'X'];
const S: u32 = 0;
const A: u32 = 1;
const B: u32 = 2;
const T: u32 = 3;
const X: u32 = 4;

/// The edges `a` to `i` of the drawing.
const EDGES: [(u32, u32, u32); 9] = [
    (S, A, 1),
    (S, B, 2),
    (A, T, 1),
    (A, T, 1),
    (A, B, 1),
    (B, A, 1),
    (B, T, 1),
    (T, S, 3),
    (B, X, 1),
];

/// Writes a route as `S -a- A -c- T`.
fn spell(route: &Route<'_, u32>) -> String {
    let mut vertices = route.vertices().map(|vertex| VERTEX_NAMES[vertex as usize]);
    let mut text = String::from(vertices.next().unwrap());
    for (edge, head) in route.edges().zip(vertices) {
        write!(text, " -{}- {head}", char::from(b'a' + edge as u8)).unwrap();
    }
    text
}

/// Lists how each call ends, with the expansions so far. Each call has `limits` anew.
fn listing(routes: Result<Routes<'_, u32>, Error>, limits: &Limits, calls: usize) -> String {
    let mut routes = routes.unwrap();
    let mut text = String::from("expanded  cost  route\n");
    for _ in 0..calls {
        let outcome = routes.next_with(&mut limits.start()).unwrap();
        write!(text, "{:8}  ", outcome.stats().expanded).unwrap();
        match outcome {
            Outcome::Found(found) => writeln!(text, "{:4}  {}", found.cost(), spell(found.path())),
            Outcome::Stopped(stop) => {
                writeln!(text, ">={:2}  {}", stop.lower_bound(), stop.reason())
            }
            Outcome::Exhausted(_) => return text + "      there are no more\n",
        }
        .unwrap();
    }
    text
}

fn by_each_method(graph: &Graph<u32>, target: u32, limits: &Limits, calls: usize) -> String {
    let methods = [
        ("walks", graph.walks(S, target)),
        ("walks_by_astar", graph.between(S, target).walks_by_astar(calls)),
        ("paths", graph.paths(S, target)),
        ("paths_by_yen", graph.between(S, target).paths_by_yen()),
    ];
    let mut text = String::from(DRAWING);
    for (name, routes) in methods {
        write!(text, "\n{name}\n{}", listing(routes, limits, calls)).unwrap();
    }
    text
}

#[test]
fn routes_of_a_directed_graph() {
    let graph = Graph::directed(5, EDGES).unwrap();
    assert_snapshot!(by_each_method(&graph, T, &Limits::new(), 14));
}

#[test]
fn routes_when_edges_lead_both_ways() {
    let graph = Graph::undirected(5, EDGES).unwrap();
    assert_snapshot!(by_each_method(&graph, T, &Limits::new(), 12));
}

#[test]
fn routes_back_to_the_source() {
    let graph = Graph::directed(5, EDGES).unwrap();
    assert_snapshot!(by_each_method(&graph, S, &Limits::new(), 4));
}

#[test]
fn routes_on_three_expansions_a_call() {
    let graph = Graph::directed(5, EDGES).unwrap();
    assert_snapshot!(by_each_method(&graph, T, &Limits::new().nodes(3), 7));
}

#[test]
fn routes_up_to_a_cost_of_three() {
    let graph = Graph::directed(5, EDGES).unwrap();
    assert_snapshot!(by_each_method(&graph, T, &Limits::new().cost(3), 5));
}

fn verdict<T: Debug>(result: OrCycle<T>) -> String {
    match result {
        OrCycle::Answer(answer) => format!("{answer:?}"),
        OrCycle::Cycle(edges) => format!("the cycle of edges {edges:?}"),
    }
}

#[test]
fn distances_under_negative_weights() {
    let distances = |last_weight| {
        let edges = [(0, 1, 4), (0, 2, 5), (2, 1, -3), (1, 3, 1), (3, 2, last_weight)];
        verdict(spfa(5, &edges, 0).unwrap())
    };
    assert_snapshot!(distances(2), @"[Some(0), Some(2), Some(5), Some(3), None]");
    assert_snapshot!(distances(1), @"the cycle of edges [2, 3, 4]");
}

#[test]
fn a_schedule_from_difference_constraints() {
    // Task 1 starts at least 2 after task 0, task 2 at least 3 after that, and all within `span`.
    let starts =
        |span| verdict(difference_constraints(3, &[(0, 1, -2), (1, 2, -3), (2, 0, span)]).unwrap());
    assert_snapshot!(starts(6), @"[-5, -3, 0]");
    assert_snapshot!(starts(4), @"the cycle of edges [0, 2, 1]");
}

#[test]
fn an_order_of_vertices() {
    let order = |edges: &[(u32, u32)]| {
        let edges = edges.iter().map(|&(tail, head)| (tail, head, 1));
        verdict(topological_order(&Graph::directed(5, edges).unwrap()))
    };
    assert_snapshot!(order(&[(3, 1), (4, 0), (3, 0), (1, 2)]), @"[3, 4, 1, 0, 2]");
    assert_snapshot!(order(&[(2, 0), (1, 2), (2, 3), (3, 1)]), @"the cycle of edges [2, 3, 1]");
    assert_snapshot!(order(&[(0, 1), (1, 1)]), @"the cycle of edges [1]");
}

/// Both matchings are stable, so only the choice of proposers decides.
#[test]
fn those_who_propose_get_their_first_choice() {
    let left = [[0, 1, 2], [1, 2, 0], [2, 0, 1]];
    let right = [[1, 2, 0], [2, 0, 1], [0, 1, 2]];
    assert_eq!(stable_marriage(&left, &right).unwrap(), [0, 1, 2].map(Some));
    assert_eq!(stable_marriage(&right, &left).unwrap(), [1, 2, 0].map(Some));
}

#[test]
fn counts_of_walks_and_strings() {
    let graph = Graph::directed(5, EDGES).unwrap();
    let mut text = format!("{DRAWING}\nlength: walks from S to {VERTEX_NAMES:?}, modulo 1000\n");
    for length in [0, 1, 2, 3, 4, 5, 1_000_000] {
        writeln!(text, "{length}: {:?}", count_walks(&graph, S, length, 1000).unwrap()).unwrap();
    }
    text += "\nlength: strings of 0 and 1 without 11\n";
    for length in 0..6 {
        let count = count_avoiding("01".chars(), ["11".chars()], length, 1000).unwrap();
        writeln!(text, "{length}: {count}").unwrap();
    }
    assert_snapshot!(text);
}

#[test]
fn every_error_message() {
    let graph = Graph::directed(5, EDGES).unwrap();
    let heavy_loop = Graph::directed(1, [(0, 0, 100u8)]).unwrap();
    let large = Graph::<u8>::directed(2049, []).unwrap();
    let errors = [
        ("an edge to nowhere", Graph::directed(2, [(0, 2, 1)]).err()),
        ("a negative weight", Graph::directed(2, [(0, 1, 1), (1, 0, -1)]).err()),
        ("too many vertices", Graph::<u8>::undirected(usize::MAX, []).err()),
        ("a query to nowhere", graph.paths(S, 9).err()),
        ("a walk too dear for u8", heavy_loop.walks(0, 0).unwrap().find_map(Result::err)),
        ("a distance below i64", spfa(3, &[(0, 1, i64::MIN), (1, 2, -1)], 0).err()),
        ("an unknown receiver", stable_marriage(&[[1]], &[[0]]).err()),
        ("a repeated proposer", stable_marriage(&[[0]], &[[0, 0]]).err()),
        ("counting modulo 0", count_walks(&graph, S, 1, 0).err()),
        ("long walks in a large graph", count_walks(&large, 0, u64::MAX, 7).err()),
    ];
    let lines = errors.map(|(case, error)| format!("{case}\n    {}", error.expect(case)));
    assert_snapshot!(lines.join("\n"));
}
