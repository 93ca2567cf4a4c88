"""Pickles, processes, threads, limits, Ctrl-C, the backend and the docs."""

import copy
import doctest
import itertools
import multiprocessing
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import fgh
import networkx as nx
import numpy as np
import pytest

HERE = Path(__file__).parent
SUPERFLIP = "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2"
TNTP = """<NUMBER OF ZONES> 1
<NUMBER OF NODES> 3
<FIRST THRU NODE> 2
<NUMBER OF LINKS> 3
<END OF METADATA>
~ init_node term_node capacity length free_flow_time ;
2 1 1 0.5 1 ;
1 3 1 0.5 1 ;
2 3 1 2.5 1 ;
"""


def stored_things(folder):
    streets = nx.MultiGraph([("a", "b", {"m": 2.5}), ("a", "b", {"m": 1.5}), ("b", "c", {"m": 1})])
    prepared = fgh.Graph.from_networkx(streets, "m")
    prepared.prepare()
    (folder / "net.tntp").write_text(TNTP)
    zoned = fgh.read_graph(folder / "net.tntp", weight="length")
    return [
        prepared,
        zoned,
        fgh.Grid([[1, 2.5], [np.inf, 0]], 4, step="mean"),
        fgh.Grid.from_walls([[0, 1], [0, 0]]),
        prepared.distances(["a", "c"]),
    ]


def check_stored(prepared, zoned, raster, walls, distances):
    assert distances == {"a": 0, "c": 0, "b": 1}
    assert (distances.nearest("b"), distances.parent("b"), distances.parent("a")) == (
        "c",
        "c",
        None,
    )
    assert prepared.shortest("c", "a") == fgh.Route(
        2.5, ["c", "b", "a"], [("c", "b", 0), ("b", "a", 1)]
    )
    assert repr(prepared) == "<fgh.Graph of 3 nodes and 3 edges, undirected, prepared>"
    assert zoned.distances(2) == {2: 0, 1: 0.5, 3: 2.5}
    assert raster.path((0, 0), (1, 1)) == fgh.Path(3, [(0, 0), (0, 1), (1, 1)])
    assert walls.path((0, 0), (1, 1)).cost == 2


def test_pickles(tmp_path):
    things = stored_things(tmp_path)
    check_stored(*things)
    check_stored(*pickle.loads(pickle.dumps(things)))
    check_stored(*copy.deepcopy(things))
    results = [
        things[0].shortest("a", "c"),
        things[2].path((0, 0), (0, 1)),
    ]
    assert pickle.loads(pickle.dumps(results)) == results
    assert pickle.loads(pickle.dumps(fgh.Stopped("why", 3))).lower_bound == 3


def test_version_1_opens_and_damage_or_a_later_version_is_refused():
    stored = (HERE / "fixtures/pickle-1/things.pickle").read_bytes()
    check_stored(*pickle.loads(stored))
    puzzle = pickle.loads((HERE / "fixtures/pickle-1/puzzle.pickle").read_bytes())
    assert puzzle.solve("R2").moves == ["R", "R"] and puzzle.solve("F") is None
    with pytest.raises(ValueError, match="damaged"):
        pickle.loads(stored.replace(np.float64(2.5).tobytes(), np.float64(2.25).tobytes()))
    with pytest.raises(ValueError, match="version 2"):
        fgh.Grid([[1]]).__setstate__({"version": 2})


def row_of(graph):
    return graph.matrix([0], [2]).tolist()


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_other_processes_have_threads_of_their_own(method):
    graph = fgh.Graph([0, 1], [1, 2])
    assert row_of(graph) == [[2]]
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(row_of, [graph]).get(60) == [[2]]


def lattice(side):
    numbers = np.arange(side * side).reshape(side, side)
    tails = np.concatenate([numbers[:, :-1].ravel(), numbers[:-1].ravel()])
    heads = np.concatenate([numbers[:, 1:].ravel(), numbers[1:].ravel()])
    return fgh.Graph(tails, heads, np.random.default_rng(0).integers(1, 99, len(tails)), False)


@pytest.fixture(scope="module")
def endless_calls():
    graph = lattice(300)
    board = "17 1 20 9 16/2 22 19 14 5/15 21 0 3 24/23 18 13 12 7/10 8 6 4 11"
    return [
        lambda **limit: graph.matrix(range(9000), range(80_000, 89_000), **limit),
        lambda **limit: max(graph.walks(0, 89_999, **limit), key=lambda route: route.cost),
        lambda **limit: fgh.Puzzle("3x3x3").solve(SUPERFLIP, **limit),
        lambda **limit: fgh.solve_tiles(board, "blank-first", **limit),
        lambda **limit: fgh.astar(0, lambda n: [(n + 1, 1)], -1, **limit),
    ]


@pytest.mark.parametrize("index", range(5))
def test_a_time_limit_stops_a_call(endless_calls, index):
    with pytest.raises(fgh.Stopped, match="time limit") as stop:
        endless_calls[index](time_limit=0.2)
    assert stop.value.lower_bound > 0 or index == 0


@pytest.mark.skipif(os.name != "posix", reason="it sends itself a signal")
@pytest.mark.parametrize("index", range(5))
def test_ctrl_c_ends_a_call(endless_calls, index):
    # The timer's thread can run only if the call lets go of the GIL.
    timer = threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT])
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    began = time.monotonic()
    with pytest.raises(KeyboardInterrupt) as caught:
        timer.start()
        endless_calls[index](time_limit=60)
    # A call that was deaf to the signal would raise it too, but only at its time limit.
    assert time.monotonic() - began < 30
    signal.signal(signal.SIGINT, earlier)
    assert caught.value.__context__ is None


def test_a_search_that_moves_to_another_thread_gives_the_same():
    graph = lattice(1000)
    far = graph.distances(0)
    assert len(far) == len(set(far)) == 10**6
    assert far[999_999] == graph.shortest(0, 999_999).cost == graph.matrix(0, 999_999)[0, 0]
    grid = fgh.Grid(np.random.default_rng(0).uniform(1, 9, (1000, 1000)))
    assert grid.path((0, 0), (999, 999)).cost == pytest.approx(grid.distances((0, 0))[-1, -1])
    with pytest.raises(fgh.Stopped):
        graph.distances(0, time_limit=0)


def test_threads_share_a_graph_and_a_grid():
    graph = lattice(60)
    grid = fgh.Grid(np.random.default_rng(0).uniform(1, 9, (60, 60)))

    def ask(number):
        routes = [route.cost for route in graph.paths(number, 3599, k=5)]
        return routes, graph.matrix(number, [7, 99]).tolist(), grid.path((0, number), (59, 59))

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(ask, range(40))) == list(map(ask, range(40)))


def test_routes_do_not_go_on_after_ctrl_c_has_lost_one(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    routes = fgh.Graph([0, 1], [1, 0]).walks(0, 1)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(fgh.Route, "__init__", interrupt)
        next(routes)
    with pytest.raises(RuntimeError, match="Ctrl-C"):
        next(routes)


def test_routes_outlive_their_graph_and_count_only_their_own_time():
    routes = fgh.Graph([0, 1], [1, 0]).walks(0, 1, time_limit=0.5)
    assert next(routes).cost == 1
    time.sleep(0.6)
    assert [route.cost for route in itertools.islice(routes, 2)] == [3, 5]


@pytest.mark.filterwarnings("error")
def test_the_backend_sees_every_change_and_leaves_the_graph_as_it_was():
    graph = nx.cycle_graph(5)

    def first(weight="weight"):
        return next(nx.shortest_simple_paths(graph, 0, 2, weight, backend="fgh"))

    assert first() == [0, 1, 2]
    graph[0][1]["weight"] = 99
    assert first() == [0, 4, 3, 2]
    assert first(lambda u, v, _: None if (u, v) == (4, 3) else 1) == [0, 1, 2]
    assert b"fgh" not in pickle.dumps(graph)
    # For these weights, NetworkX's own code takes over.
    graph[0][1]["weight"] = float("inf")
    assert len(list(nx.shortest_simple_paths(graph, 0, 2, "weight", backend="fgh"))) == 2
    graph[0][1]["weight"] = -0.5
    with pytest.raises(ValueError, match="Contradictory paths"):
        first()


def test_the_backend_passes_the_tests_of_networkx(tmp_path):
    settings = {"NETWORKX_TEST_BACKEND": "fgh", "NETWORKX_FALLBACK_TO_NX": "True"}
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "--pyargs",
        "networkx.algorithms.tests.test_simple_paths",
    ]
    run = subprocess.run(
        command, cwd=tmp_path, env=os.environ | settings, capture_output=True, text=True
    )
    # These pin the order of paths of equal cost.
    assert set(re.findall(r"FAILED \S*::(\w+)", run.stdout)) == {
        "test_shortest_simple_paths",
        "test_shortest_simple_paths_directed_with_weight_function",
    }
    assert re.search(r"\d\d passed", run.stdout), run.stdout


def test_the_examples_of_the_docs_print_what_they_show(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for page in ("README.md", "docs/python.md"):
        text = (HERE.parents[2] / page).read_text().replace("```", "\n")
        runner = doctest.DocTestRunner()
        result = runner.run(doctest.DocTestParser().get_doctest(text, {}, page, page, 0))
        assert result.attempted > 0 and result.failed == 0
    assert doctest.testmod(fgh) == (0, 3)
