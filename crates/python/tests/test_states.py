"""Searches with callbacks, and puzzles."""

import math
import pickle
import random

import fgh
import networkx as nx
import numpy as np
import pytest

SEARCHES = [fgh.astar, fgh.dijkstra, fgh.bfs, fgh.idastar]


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("seed", range(20))
def test_costs_agree_with_networkx(search, seed):
    rng = random.Random(seed)
    graph = nx.gnm_random_graph(9, 16, seed, directed=True)
    for data in graph.edges.values():
        data["weight"] = rng.choice([0, 1, 3, 0.5 if seed % 2 else 7])
    weight = None if search is fgh.bfs else "weight"
    to_goal = nx.shortest_path_length(graph, target=8, weight=weight)
    guided = {}
    if search in (fgh.astar, fgh.idastar):
        # It is admissible, and not consistent.
        shares = [rng.random() + 1e-9 for _ in graph]
        guided["heuristic"] = lambda node: to_goal.get(node, math.inf) * shares[node] * 0.99
    found = search(0, lambda u: [(v, d["weight"]) for v, d in graph[u].items()], 8, **guided)
    assert (found and found.cost) == to_goal.get(0)
    if found:
        assert (found.states[0], found.states[-1]) == (0, 8)
        assert nx.is_path(graph, found.states)
        assert (
            nx.path_weight(graph, found.states, weight) if weight else len(found.states) - 1
        ) == found.cost
        assert seed % 2 or type(found.cost) is int


@pytest.mark.parametrize("search", [fgh.astar, fgh.dijkstra, fgh.bfs])
def test_successors_may_keep_a_visited_set(search):
    seen = {1}

    def successors(n):
        for child in (n + 1, 2 * n):
            if child not in seen:
                seen.add(child)
                yield child, 1

    assert search(1, successors, lambda n: n == 37).cost == 7


class Touchy:
    def __hash__(self):
        return 0

    def __eq__(self, other):
        raise ZeroDivisionError


@pytest.mark.parametrize("search", SEARCHES)
def test_an_exception_in_a_callback_reaches_the_caller(search):
    def step(n):
        return [(n + 1, 1)]

    calls = [
        lambda: search(0, lambda n: [(n + 1, 1 / (5 - n))], -1),
        lambda: search(0, step, lambda n: 1 / (5 - n) < 0),
        lambda: search(Touchy(), lambda _: [(Touchy(), 1)], lambda _: False),
    ]
    if search in (fgh.astar, fgh.idastar):
        calls.append(lambda: search(0, step, 5, lambda n: 0 / (5 - n)))
    for call in calls:
        with pytest.raises(ZeroDivisionError):
            call()


@pytest.mark.parametrize(
    "moves, message",
    [
        ([1], "pairs"),
        ([(1, -1)], "is -1"),
        ([(1, math.nan)], "is nan"),
        ([(1, 2**53 + 1)], "2\\*\\*53"),
    ],
)
def test_bad_moves_are_named(moves, message):
    with pytest.raises(ValueError, match=message):
        fgh.dijkstra(0, lambda _: moves, 1)


def test_idastar_takes_states_without_a_hash():
    assert fgh.idastar([], lambda s: [(s + [0], 1), (s + [1], 1)], [1, 0]).states == [
        [],
        [1],
        [1, 0],
    ]


def test_tiles_replay():
    board = np.array([[8, 6, 7], [2, 5, 4], [3, 0, 1]])
    solution = fgh.solve_tiles(board)
    assert (solution.cost, solution.optimal) == (31, True)
    assert (
        solution == fgh.solve_tiles("8 6 7/2 5 4/3 0 1") == fgh.solve_tiles(board.ravel().tolist())
    )
    blank = (2, 1)
    for move in solution.moves:
        down, right = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}[move]
        after = (blank[0] + down, blank[1] + right)
        board[blank], board[after], blank = board[after], 0, after
    assert board.ravel().tolist() == [1, 2, 3, 4, 5, 6, 7, 8, 0]
    assert fgh.solve_tiles([[2, 1], [3, 0]]) is None
    assert fgh.solve_tiles([[1, 0, 2], [3, 4, 5]], "blank-first").moves == "L"
    with pytest.raises(ValueError):
        fgh.solve_tiles([[1, 1], [2, 0]])


def test_twisty_puzzles(tmp_path):
    assert fgh.Puzzle("3x3x3").solve("R U R' U2") == fgh.Solution(4, ["U2", "R", "U'", "R'"])
    two_faces = fgh.Puzzle("3x3x3", "R,U", "quarter")
    two_faces = pickle.loads(pickle.dumps(two_faces))
    assert two_faces.solve("F") is None
    assert [found.moves for found in two_faces.solve_all(["R2"])] == [["R", "R"], ["R'", "R'"]]
    with pytest.raises(ValueError, match="move 2"):
        two_faces.solve("R Q")
    (tmp_path / "ring.tws").write_text("Set A 3 1\nSolved\nEnd\nMove r\nA\n2 3 1\nEnd\n")
    assert fgh.Puzzle(tmp_path / "ring.tws").solve("r r").moves == ["r"]


def test_tables_go_to_the_cache_of_the_command(tmp_path):
    assert fgh.Puzzle("3x3x3").solve("R U F' D2 L B' R2 U' F D L'").cost == 11
    assert list((tmp_path / "cache").glob("permutation-*.fghpdb"))
