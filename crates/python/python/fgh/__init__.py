"""Provably shortest routes, grid paths and puzzle solutions.

>>> import fgh
>>> graph = fgh.Graph(["Aix", "Gap", "Aix"], ["Gap", "Nice", "Nice"], [150, 210, 400])
>>> graph.shortest("Aix", "Nice")
Route(cost=360, nodes=['Aix', 'Gap', 'Nice'], edges=[0, 1])

`None` always means that there is proven to be no solution. Every search takes `time_limit` in
seconds, and raises `Stopped` when that ends it. A bad value raises `ValueError`, and an unknown
node `KeyError`.
"""

from ._distances import Distances
from ._graph import Graph, read_graph
from ._grid import Grid
from ._native import VERSION
from ._puzzles import Puzzle, solve_tiles
from ._results import Path, Route, Solution, StatePath, Stopped
from ._states import astar, bfs, dijkstra, idastar

__version__ = VERSION

__all__ = [
    "Distances",
    "Graph",
    "Grid",
    "Path",
    "Puzzle",
    "Route",
    "Solution",
    "StatePath",
    "Stopped",
    "astar",
    "bfs",
    "dijkstra",
    "idastar",
    "read_graph",
    "solve_tiles",
]

# Tracebacks, help and pickles then show the names that users know.
for _name in __all__:
    globals()[_name].__module__ = __name__
