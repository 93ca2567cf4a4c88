"""Times the Python package and its peers in one process, and checks that their answers agree.

Usage: RAYON_NUM_THREADS=1 python bench.py DATA_FOLDER [NAME ...]

Each row is a line of JSON, which `src/bench/rows/python.rs` prints. A peer gets its input in the
form that it works on, and fgh's times include turning its results into Python's lists and arrays.
"""

import gzip
import heapq
import json
import math
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import count
from pathlib import Path
from typing import Any

import fgh
import networkx as nx
import numpy as np
import pyastar2d
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph
from skimage.graph import route_through_array

DATA = Path(sys.argv[1])
# As in the Rust rows: an odd number of runs, and fewer the longer they are.
MAX_SECONDS = 10
MIN_RUNS = 3
MIN_SECONDS = 1
MAX_RUNS = 15

Work = Callable[[], Any]
Cell = tuple[int, int]


def measure_in_turns(*contestants: Work) -> tuple[list[Any], list[list[float]]]:
    """Returns each one's result, from a first run that warms the caches, and then its times."""
    results = [work() for work in contestants]
    times: list[list[float]] = [[] for _ in contestants]
    for runs in range(1, MAX_RUNS + 1):
        for work, own in zip(contestants, times):
            began = time.perf_counter()
            work()
            own.append(time.perf_counter() - began)
        seconds = max(map(sum, times))
        if runs % 2 and (seconds > MAX_SECONDS or (runs >= MIN_RUNS and seconds > MIN_SECONDS)):
            break
    return results, times


def row(work: str, times: list[float], **target: Any) -> None:
    print(json.dumps({"work": work, "times": times, **target}), flush=True)


def race(work: str, faster: float, ours: Work, theirs: Work, cost: Any = np.asarray) -> None:
    """`cost` turns either one's result into the numbers that must agree."""
    (found, expected), (times, baseline) = measure_in_turns(ours, theirs)
    # pyastar2d adds floats of 32 bits, and so may take a path that is longer by their rounding.
    np.testing.assert_allclose(cost(found), cost(expected), rtol=1e-6, err_msg=work)
    row(work, times, faster=faster, baseline=baseline)


@cache
def roads(name: str) -> sparse.csr_array:
    """Reads a DIMACS file without fgh. Of parallel edges it keeps the cheapest."""
    path = DATA / "graphs" / name
    with gzip.open(path, "rt") if name.endswith(".gz") else open(path) as file:
        lines = [line for line in file if line.startswith("a")]
    arcs = np.loadtxt(lines, np.int32, usecols=(1, 2, 3))
    arcs = arcs[np.argsort(arcs[:, 2], kind="stable")]
    _, cheapest = np.unique(arcs[:, :2], axis=0, return_index=True)
    tails, heads, weights = arcs[cheapest].T
    return sparse.csr_array((weights, (tails - 1, heads - 1)))


def queries(name: str) -> list[tuple[int, int]]:
    lines = (DATA / "graphs" / f"{name}.expected.jsonl").read_text().splitlines()
    return [(query["from"] - 1, query["to"] - 1) for query in map(json.loads, lines)]


def new_york() -> sparse.csr_array:
    return roads("USA-road-d.NY.gr.gz")


def simple_paths() -> None:
    graph = fgh.Graph.from_scipy(roads("rome99.gr"))
    matrix = roads("rome99.gr").astype(float)
    pairs = queries("rome99")

    def ours(k: int) -> list[list[float]]:
        return [[route.cost for route in graph.paths(*pair, k)] for pair in pairs]

    def theirs(k: int) -> list[Any]:
        return [csgraph.yen(matrix, *pair, k, return_predecessors=True)[0] for pair in pairs]

    for k in (10, 100):
        race(f"{k} simple paths in Rome", 100, partial(ours, k), partial(theirs, k))


def building() -> None:
    edges = new_york().tocoo()
    network = nx.from_scipy_sparse_array(edges, create_using=nx.DiGraph)
    source, target = queries("USA-road-d.NY")[0]
    expected = csgraph.dijkstra(new_york(), indices=source)[target]

    def ready(build: Callable[[], fgh.Graph]) -> fgh.Graph:
        # The first look-up of a label may build an index, which is part of the work.
        graph = build()
        assert source in graph
        return graph

    for name, max_d, build in (
        ("arrays", 1, lambda: fgh.Graph(edges.row, edges.col, edges.data)),
        ("NetworkX", 6, lambda: fgh.Graph.from_networkx(network)),
    ):
        (graph,), (times,) = measure_in_turns(partial(ready, build))
        assert graph.shortest(source, target).cost == expected
        row(f"New York from {name}", times, max_d=max_d)


def distances() -> None:
    matrix = new_york().astype(float)
    sources = [source for source, _ in queries("USA-road-d.NY")]
    depots = np.random.default_rng(1).choice(matrix.shape[0], 200, replace=False)

    def from_each(graph: fgh.Graph) -> list[Any]:
        return [graph.distances(source).to_array() for source in sources]

    def from_nearest(graph: fgh.Graph) -> Any:
        return graph.distances(depots).to_array()

    for weights, dtype in (("whole", int), ("float", float)):
        graph = fgh.Graph.from_scipy(matrix.astype(dtype))
        race(
            f"Distances from ten vertices, {weights}",
            1.3,
            partial(from_each, graph),
            lambda: csgraph.dijkstra(matrix, indices=sources),
        )
        race(
            f"The nearest of 200, {weights}",
            1.3,
            partial(from_nearest, graph),
            lambda: csgraph.dijkstra(matrix, True, depots, True, min_only=True)[0],
        )


def cost_matrix() -> None:
    size = 1000
    sampled = 20
    graph = fgh.Graph.from_scipy(new_york())
    assert graph.prepare()
    matrix = new_york().astype(float)
    origins, destinations = np.random.default_rng(1).choice(len(graph), (2, size))
    (found, expected), (times, baseline) = measure_in_turns(
        lambda: graph.matrix(origins, destinations),
        lambda: csgraph.dijkstra(matrix, indices=origins[:sampled])[:, destinations],
    )
    np.testing.assert_array_equal(found[:sampled], expected)
    whole = [seconds * size / sampled for seconds in baseline]
    row("1,000 by 1,000, prepared; SciPy from 20 rows", times, faster=100, baseline=whole)

    def from_nothing() -> Any:
        fresh = fgh.Graph.from_scipy(new_york())
        fresh.prepare()
        return fresh.matrix(origins, destinations)

    _, (times,) = measure_in_turns(from_nothing)
    row("The same with building and preparing", times, faster=1, baseline=whole)


def entered_cost(costs: NDArray[Any], cells: Any) -> float:
    rows, columns = np.asarray(cells)[1:].T
    return float(costs[rows, columns].sum(dtype=float))


def game_map() -> None:
    """Twenty evenly spaced queries on Berlin, 4-way, which is pyastar2d's only exact rule."""
    lines = (DATA / "grids/Berlin_0_1024.map").read_text().split()[7:]
    walls = np.array([list(line) for line in lines]) != "."
    costs = np.where(walls, np.inf, 1).astype(np.float32)
    scenario = np.loadtxt(
        DATA / "grids/Berlin_0_1024.map.scen", int, skiprows=1, usecols=(5, 4, 7, 6)
    )
    pairs = scenario[:: len(scenario) // 20][1:].reshape(-1, 2, 2).tolist()
    grid = fgh.Grid.from_walls(walls, 4)

    def theirs() -> list[Any]:
        return [pyastar2d.astar_path(costs, *pair) for pair in pairs]

    def lengths(paths: list[Any]) -> list[float]:
        return [entered_cost(costs, cells) for cells in paths]

    def on(grids: Callable[[], fgh.Grid]) -> list[Any]:
        paths = [grids().path(*pair) for pair in pairs]
        return [path and path.cells for path in paths]

    race("A game map", 20, partial(on, lambda: grid), theirs, lengths)
    afresh = partial(fgh.Grid.from_walls, walls, 4)
    race("The same, building the grid each time", 2, partial(on, afresh), theirs, lengths)


def raster() -> None:
    """Rolling hills with noise, on which the estimate is of no use."""
    side = 1500
    y, x = np.mgrid[:side, :side]
    hills = np.sin(x / 97) * np.cos(y / 71) + np.sin(x / 23 + y / 31) / 2
    # pyastar2d needs costs of at least 1.
    costs = 1 + 2.5 * (hills + 1.5) + 2 * np.random.default_rng(1).random((side, side))
    race_on_raster("A noisy raster", costs)


def race_on_raster(name: str, costs: NDArray[np.float64]) -> None:
    """From corner to corner. The times include building the grid."""
    narrow = costs.astype(np.float32)
    ends = ((0, 0), (costs.shape[0] - 1, costs.shape[1] - 1))

    def path(grid: fgh.Grid) -> fgh.Path:
        found = grid.path(*ends)
        assert found
        return found

    race(
        f"{name}, against scikit-image",
        6,
        lambda: path(fgh.Grid(costs, step="mean")).cost,
        lambda: route_through_array(costs, *ends)[1],  # type: ignore[no-untyped-call]
    )
    race(
        f"{name}, 4-way, against pyastar2d",
        1,
        lambda: path(fgh.Grid(narrow, 4)).cells,
        lambda: pyastar2d.astar_path(narrow, *ends),
        partial(entered_cost, narrow),
    )


def elevation_model() -> None:
    """Fractal relief, of the size of a survey's tile. Average slope doubles a cell's cost."""
    shape = (1376, 1612)
    frequency = np.hypot(np.fft.fftfreq(shape[0])[:, None], np.fft.rfftfreq(shape[1]))
    noise = np.fft.rfft2(np.random.default_rng(1).normal(size=shape))
    relief = np.fft.irfft2(noise / (frequency + 0.002) ** 2)
    slope = np.hypot(*np.gradient(relief))
    race_on_raster("An elevation model", 1 + slope / slope.mean())


def heapq_astar(start: Any, successors: Any, goal: Any, heuristic: Any) -> list[Any]:
    """The loop that a user would write, with the same order of ties as fgh: the deeper first."""
    reached = {start: (0, None)}
    order = count()
    heap = [(heuristic(start), 0, next(order), start)]
    while True:
        _, negated, _, state = heapq.heappop(heap)
        if -negated > reached[state][0]:
            continue
        if state == goal:
            break
        for child, step in successors(state):
            cost = step - negated
            known = reached.get(child)
            if known is None or cost < known[0]:
                reached[child] = (cost, state)
                heapq.heappush(heap, (cost + heuristic(child), -cost, next(order), child))
    states = [state]
    while (state := reached[state][1]) is not None:
        states.append(state)
    return [reached[goal][0], states[::-1]]


def callbacks() -> None:
    side = 400
    terrain = np.random.default_rng(1).integers(1, 10, (side, side)).tolist()
    corner = (side - 1, side - 1)

    def steps(cell: Cell) -> Iterator[tuple[Cell, int]]:
        r, c = cell
        for y, x in ((r + 1, c), (r, c + 1), (r - 1, c), (r, c - 1)):
            if 0 <= y < side and 0 <= x < side:
                yield (y, x), terrain[y][x]

    def to_corner(cell: Cell) -> int:
        return 2 * side - 2 - cell[0] - cell[1]

    places = [divmod(place, 3) for place in range(9)]
    apart = [[abs(a - c) + abs(b - d) for c, d in places] for a, b in places]
    neighbours = [[place for place in range(9) if own[place] == 1] for own in apart]

    def slides(board: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], int]]:
        blank = board.index(0)
        for place in neighbours[blank]:
            after = list(board)
            after[blank], after[place] = after[place], 0
            yield tuple(after), 1

    def manhattan(board: tuple[int, ...]) -> int:
        return sum([apart[place][tile] for place, tile in enumerate(board) if tile])

    def ours(*problem: Any) -> list[Any]:
        found = fgh.astar(*problem)
        return [found.cost, found.states] if found else [math.inf]

    for name, *problem in (
        ("a weighted grid", (0, 0), steps, corner, to_corner),
        ("the 8-puzzle", (8, 0, 6, 5, 4, 7, 2, 3, 1), slides, tuple(range(9)), manhattan),
    ):
        contestants = (partial(ours, *problem), partial(heapq_astar, *problem))
        race(f"A* with callbacks on {name}", 1.5, *contestants, lambda found: found[0])


GROUPS = (
    simple_paths,
    building,
    distances,
    cost_matrix,
    game_map,
    raster,
    elevation_model,
    callbacks,
)

if __name__ == "__main__":
    for group in GROUPS:
        if group.__name__ in sys.argv[2:] or not sys.argv[2:]:
            group()
