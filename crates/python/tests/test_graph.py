"""Graphs, against NetworkX and SciPy."""

import ast
import collections
import gzip
import heapq
import itertools
import math
import random
import re
from decimal import Decimal

import fgh
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.sparse import csgraph


def random_network(seed):
    rng = random.Random(seed)
    kind = rng.choice([nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
    labels = rng.choice([list(range(7)), list("abcdefg"), [(i, "x") for i in range(7)]])
    graph = kind()
    graph.add_nodes_from(labels)
    # Quarters add up exactly.
    scale = rng.choice([1, 0.25])
    for _ in range(rng.randint(3, 16)):
        graph.add_edge(rng.choice(labels), rng.choice(labels), km=rng.randint(0, 9) * scale)
    return graph, *rng.sample(labels, 2)


def replay(graph, route):
    assert [edge[:2] for edge in route.edges] == list(itertools.pairwise(route.nodes))
    assert sum(graph.edges[edge]["km"] for edge in route.edges) == route.cost
    assert type(route.cost) in (int, float)


@pytest.mark.parametrize("seed", range(120))
def test_routes_agree_with_networkx(seed):
    graph, s, t = random_network(seed)
    ours = fgh.Graph.from_networkx(graph, "km")
    if seed % 2:
        assert ours.prepare()
    by_edges = list(nx.all_simple_edge_paths(graph, s, t))
    costs = sorted(sum(graph.edges[edge]["km"] for edge in path) for path in by_edges)
    unmerged = list(ours.paths(s, t, merge_parallel=False))
    assert [route.cost for route in unmerged] == costs

    merged = list(ours.paths(s, t))
    distinct = set(map(tuple, nx.all_simple_paths(graph, s, t)))
    assert sorted(tuple(route.nodes) for route in merged) == sorted(distinct)
    for route in [*unmerged, *merged, *ours.walks(s, t, k=20), *ours.alternatives(s, t)]:
        replay(graph, route)
    if not costs:
        assert ours.shortest(s, t) is None
        return
    assert ours.shortest(s, t).cost == costs[0]
    assert list(ours.paths(s, t, max_cost=7.3)) == [r for r in merged if r.cost <= 7.3]

    closed_node, closed_edge = merged[0].nodes[1], merged[0].edges[0]
    around = ours.paths(s, t, avoid=closed_node, merge_parallel=False)
    assert [r.cost for r in around] == [r.cost for r in unmerged if closed_node not in r.nodes]
    around = ours.paths(s, t, avoid_edges=[closed_edge], merge_parallel=False)
    assert [r.cost for r in around] == [r.cost for r in unmerged if closed_edge not in r.edges]


@pytest.mark.parametrize("seed", range(40))
def test_distances_agree_with_networkx(seed):
    graph, s, t = random_network(seed)
    ours = fgh.Graph.from_networkx(graph, "km")
    assert ours.distances(s) == nx.single_source_dijkstra_path_length(graph, s, weight="km")
    backwards = graph.reverse() if graph.is_directed() else graph
    near = ours.distances([s, t], max_cost=6, reverse=True)
    assert near.to_dict() == nx.multi_source_dijkstra_path_length(backwards, {s, t}, 6, "km")
    for node, cost in near.items():
        assert nx.shortest_path_length(graph, node, near.nearest(node), "km") == cost
        assert (
            near.parent(node) is None if node in (s, t) else graph.has_edge(node, near.parent(node))
        )
    assert near.to_array().tolist() == [near.get(node, math.inf) for node in ours.nodes]


@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("form", ["csr", "coo", "lil"])
def test_matrices_agree_with_scipy(directed, form):
    matrix = sparse.random_array((60, 60), density=0.03, rng=1, format="csr")
    matrix.data[::7] = 0
    expected = csgraph.dijkstra(matrix, directed=directed)
    ours = fgh.Graph.from_scipy(matrix.asformat(form), directed)
    np.testing.assert_allclose(ours.matrix(range(60), np.arange(60)), expected)
    ours.prepare()
    np.testing.assert_allclose(ours.matrix([5, 3], range(60)), expected[[5, 3]])
    assert ours.matrix([], [1]).shape == (0, 1) and ours.matrix([1], []).shape == (1, 0)


@pytest.mark.parametrize("dtype", [np.int8, np.uint64, ">i4", np.float32, object])
def test_arrays_of_any_type_and_stride(dtype):
    table = np.array([[10, 20, 1], [20, 40, 2], [10, 40, 9]]).astype(dtype)
    graph = fgh.Graph(table[:, 0], table[:, 1], table[:, 2])
    assert graph.shortest(10, np.int16(40)) == fgh.Route(3, [10, 20, 40], [0, 1])
    assert not any(isinstance(node, np.generic) for node in graph.nodes)
    for unknown in (30, 5, 50, 10.5, "10", None, math.nan):
        with pytest.raises(KeyError, match=str(unknown)):
            graph.shortest(10, unknown)


def test_closed_edges_and_exact_sums():
    ends = ["a", "a", "b"], ["c", "b", "c"]
    for weights in [[math.inf, 1, 1], np.ma.array([0, 1, 1], mask=[1, 0, 0])]:
        assert fgh.Graph(*ends, weights).shortest("a", "c").cost == 2
    assert fgh.Graph(*ends, [2**63, 2**60, 1]).shortest("a", "c").cost == 2**60 + 1
    assert fgh.Graph(*ends, [Decimal("2.5"), 1, 1]).shortest("a", "c").cost == 2
    assert fgh.Graph(*ends, nodes=["z"]).shortest("a", "z") is None
    with pytest.raises(ValueError, match="overflows"):
        fgh.Graph([1, 2], [2, 3], [2**63, 2**63]).shortest(1, 3)


@pytest.mark.parametrize("seed", range(30))
def test_walks_agree_with_a_heap_of_all_walks(seed):
    graph, s, t = random_network(seed)
    for *_, data in graph.edges(data=True):
        data["km"] += 1
    expected, heap, visits = [], [(0, s)], collections.Counter()
    while heap and len(expected) < 12:
        cost, node = heapq.heappop(heap)
        visits[node] += 1
        if node == t:
            expected.append(cost)
        if visits[node] <= 12:
            for _, head, km in graph.edges([node], data="km"):
                heapq.heappush(heap, (cost + km, head))
    walks = fgh.Graph.from_networkx(graph, "km").walks(s, t, 12, merge_parallel=False)
    assert [walk.cost for walk in walks] == expected


def test_alternatives_keep_their_bounds():
    # By a and b; by a and c, which shares 8 of 10; and by d.
    graph = fgh.Graph("sabacsd", "abtctdt", [8, 1, 1, 1, 2, 6, 6])

    def found(**bounds):
        return ["".join(route.nodes) for route in graph.alternatives("s", "t", **bounds)]

    assert found() == ["sabt", "sdt"]
    assert found(max_stretch=1.15) == ["sabt"]
    assert found(max_stretch=1.15, max_overlap=0.9) == ["sabt", "sact"]


def test_labels_that_could_be_mistaken():
    trie = fgh.Graph([(), (1,)], [(1,), (1, 2)])
    assert trie.shortest((), (1, 2)).cost == 2 and len(trie.distances(())) == 3
    assert trie.shortest((), (1, 2), avoid=[()]) is None
    with pytest.raises(KeyError, match=r"\(0, 9\)"):
        trie.distances((0, 9))
    days = np.array(["2020-01-01", "2020-01-02"], "datetime64[ns]")
    assert fgh.Graph(days[:1], days[1:]).shortest(*days).nodes == list(days)


def test_an_undirected_edge_is_avoided_both_ways_under_a_weight_function():
    graph = fgh.Graph.from_networkx(nx.path_graph(3), lambda u, v, _: 1 if u < v else 5)
    assert (graph.shortest(0, 2).cost, graph.shortest(2, 0).cost) == (2, 10)
    assert graph.shortest(2, 0, avoid_edges=[(0, 1)]) is None


def test_a_float_cost_is_within_itself_as_a_limit():
    graph = fgh.Graph(range(40), range(1, 41), np.random.default_rng(0).random(40))
    graph.prepare()
    for target in range(41):
        cost = graph.shortest(0, target).cost
        assert target in graph.distances(0, cost)
        assert graph.matrix(0, target, cost)[0, 0] < math.inf


def test_a_table_names_its_edges_by_its_index():
    frame = pd.DataFrame({"a": ["x", "y"], "b": ["y", "z"], "km": [1.5, 2]}, index=["A1", "B7"])
    graph = fgh.Graph.from_pandas(frame, "a", "b", "km", directed=False)
    assert graph.shortest("z", "x") == fgh.Route(3.5, ["z", "y", "x"], ["B7", "A1"])
    assert graph.shortest("z", "x", avoid_edges=["A1"]) is None
    twice = fgh.Graph.from_pandas(pd.concat([frame, frame]), "a", "b", "km")
    with pytest.raises(ValueError, match="2 rows have the label 'A1'"):
        twice.shortest("x", "z", avoid_edges=["A1"])
    indexed = fgh.Graph.from_pandas(frame.set_index(["a", "b"]), "a", "b", "km")
    assert indexed.shortest("x", "z").edges == [("x", "y"), ("y", "z")]
    with pytest.raises(ValueError, match="no column 'weight'"):
        fgh.Graph.from_pandas(frame, "a", "b")


def test_files(tmp_path):
    path = tmp_path / "roads.csv.gz"
    path.write_bytes(
        gzip.compress("from;to;km;miles\nAix;Gap;0.1;3\nGap;Nice;0.2;4\n".encode("utf-16"))
    )
    with pytest.raises(ValueError, match="give weight='km' or weight='miles'"):
        fgh.read_graph(path)
    graph = fgh.read_graph(path, weight="km", undirected=True)
    assert list(graph.paths("Nice", "Aix", max_cost=0.3)) == [
        fgh.Route(0.3, ["Nice", "Gap", "Aix"], [1, 0])
    ]
    assert graph.distances("Aix") == {"Aix": 0, "Gap": 0.1, "Nice": 0.3}
    assert graph.matrix("Aix", "Nice").tolist() == [[0.3]]
    with pytest.raises(ValueError, match="wieght"):
        fgh.read_graph(path, wieght="km")
    with pytest.raises(FileNotFoundError, match="missing"):
        fgh.read_graph(tmp_path / "missing")

    (tmp_path / "mac.csv").write_bytes("from,to\nBe\u0301ziers,Agde\n".encode())
    assert fgh.read_graph(tmp_path / "mac.csv").shortest("B\u00e9ziers", "Agde").cost == 1
    (tmp_path / "net.gr").write_text("p sp 3 2\na 1 2 5\na 2 3 6\n")
    assert fgh.read_graph(tmp_path / "net.gr").shortest("1", 3) == fgh.Route(11, [1, 2, 3], [0, 1])


@pytest.mark.parametrize(
    "text",
    [
        "from,to,road km,it's miles\na,b,3,2\n",
        "from,to,km\na,b,\nb,c,2\n",
        "from;to;km\na;b;1,500\n",
        "from,to\na,b\nA,c\n",
        "p,q\na,b\n",
    ],
)
def test_the_keywords_of_a_refusal_can_be_pasted(tmp_path, text):
    path = tmp_path / "roads.csv"
    path.write_text(text)
    with pytest.raises(ValueError) as refusal:
        fgh.read_graph(path)
    advice = re.findall(r"""(\w+)=(True|False|'.*?'|".*?")""", str(refusal.value))
    assert advice and "--" not in str(refusal.value)
    for keyword, value in advice:
        assert len(fgh.read_graph(path, **{keyword: ast.literal_eval(value)})) >= 2


LINE = fgh.Graph([1, 2], [2, 3])


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: fgh.Graph([1, 2], [2]), "2 tails, but 1 heads"),
        (lambda: fgh.Graph([1], [2], [1, 2]), r"shape is \(2,\)"),
        (lambda: fgh.Graph(np.zeros((2, 2), int), [1, 2]), "one dimension"),
        (lambda: fgh.Graph(["a"], ["b"], [math.nan]), "from 'a' to 'b' is nan"),
        (lambda: fgh.Graph(["a"], ["b"], [-1]), "is -1"),
        (lambda: fgh.Graph(["a"], ["b"], ["7"]), "is '7'"),
        (lambda: fgh.Graph(["a"], ["b"], [2**70]), "64 bits"),
        (lambda: fgh.Graph([math.nan], [1]), "missing value"),
        (lambda: fgh.Graph([[1]], [1]), "hashable"),
        (lambda: fgh.Graph.from_networkx(nx.path_graph(2), "km"), "from 0 to 1 has no 'km'"),
        (lambda: fgh.Graph.from_networkx(nx.Graph([(0, 1, {"length": 5})])), "only ..length"),
        (
            lambda: fgh.Graph.from_networkx(nx.path_graph(2)).shortest(0, 1, avoid_edges=(0, 1)),
            "list of edges",
        ),
        (lambda: fgh.Graph.from_scipy(np.eye(2)), "dense"),
        (lambda: fgh.Graph.from_scipy(sparse.csr_array((2, 3))), "square"),
        (lambda: LINE.shortest(1, 3, avoid_edges=np.array([False, True])), "edges themselves"),
        (lambda: LINE.distances([True, False, False]), "nodes themselves"),
        (lambda: LINE.paths(1, 3, k=-1), "k must"),
        (lambda: LINE.paths(1, 3, max_cost=math.nan), "max_cost"),
        (lambda: LINE.paths(1, 3, max_stretch=0.5), "stretch"),
        (lambda: LINE.alternatives(1, 3, max_overlap=2), "overlap"),
        (lambda: LINE.shortest(1, 3, time_limit=-1), "time_limit"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
