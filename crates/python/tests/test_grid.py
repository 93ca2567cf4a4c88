"""Grids, against scikit-image and NetworkX."""

import itertools
import math

import fgh
import networkx as nx
import numpy as np
import pytest
from skimage.graph import MCP_Geometric


@pytest.mark.parametrize("moves", [4, 8])
@pytest.mark.parametrize("seed", range(5))
def test_rasters_agree_with_scikit_image(seed, moves):
    rng = np.random.default_rng(seed)
    costs = rng.uniform(0.1, 9, (25, 14)).astype(np.float32).T
    costs[rng.random(costs.shape) < 0.25] = np.inf
    costs[3, 20] = costs[12, 1] = 1
    expected, _ = MCP_Geometric(costs.astype(float), fully_connected=moves == 8).find_costs(
        [(3, 20)]
    )
    grid = fgh.Grid(np.ma.masked_invalid(costs) if seed % 2 else costs, moves, "always", "mean")
    np.testing.assert_allclose(grid.distances((3, 20)), expected)
    np.testing.assert_allclose(
        grid.distances([(3, 20)], 20), np.where(expected <= 20, expected, np.inf)
    )
    path = grid.path((3, 20), (12, 1))
    assert (math.inf if path is None else path.cost) == pytest.approx(expected[12, 1])


@pytest.mark.parametrize("corners, open_sides", [("never", 2), ("one", 1), ("always", 0)])
@pytest.mark.parametrize("seed", range(6))
def test_walls_agree_with_networkx(seed, corners, open_sides):
    walls = np.random.default_rng(seed).random((9, 13)) < 0.3
    cells = [tuple(cell) for cell in np.argwhere(~walls).tolist()]
    graph = nx.Graph()
    graph.add_nodes_from(cells)
    for a, b in itertools.combinations(cells, 2):
        sides = ((a[0], b[1]) in graph) + ((b[0], a[1]) in graph)
        if math.dist(a, b) < 1.5 and sides >= open_sides:
            graph.add_edge(a, b, weight=math.dist(a, b))
    grid = fgh.Grid.from_walls(walls, corners=corners)
    if seed % 2:
        grid.prepare()
    expected = nx.single_source_dijkstra_path_length(graph, cells[0])
    for goal in cells:
        path = grid.path(np.array(cells[0]), goal)
        assert (path and path.cost) == pytest.approx(expected.get(goal))
        if path:
            assert (path.cells[0], path.cells[-1]) == (cells[0], goal)
            assert nx.path_weight(graph, path.cells, "weight") == pytest.approx(path.cost)


def test_a_step_costs_the_cell_that_it_enters():
    grid = fgh.Grid([[5, 0, 2, math.nan]])
    assert grid.distances((0, 0)).tolist() == [[0, 0, 2, math.inf]]


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: fgh.Grid([1, 2]), r"shape \(2,\)"),
        (lambda: fgh.Grid(np.ones((0, 3))), "from 1 to 16384"),
        (lambda: fgh.Grid([[1, -2]]), r"cell \(0, 1\) is -2"),
        (lambda: fgh.Grid([[True]]), "from_walls"),
        (lambda: fgh.Grid([["a"]]), "real numbers"),
        (lambda: fgh.Grid([[1]], moves=6), "moves"),
        (lambda: fgh.Grid([[1, 1]]).path((0, 0), (1, 0)), r"cell \(1, 0\) is outside"),
        (lambda: fgh.Grid([[1, 1]]).path((0, 0), (0, -1)), "outside"),
        (lambda: fgh.Grid([[1, 1]]).path((0, 0), (0, 0.5)), "whole"),
        (lambda: fgh.Grid([[1, math.inf]]).path((0, 0), (0, 1)), r"cell \(0, 1\) is a wall"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
