import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from ._graph import Closed, EdgeIds, Query

_Ids = NDArray[np.uint32]
_Weights = NDArray[np.uint64] | NDArray[np.float64]
_Route = tuple[float, list[Any], list[int]]
_Cell = tuple[int, int]
_Path = str | os.PathLike[str]

VERSION: str

class Graph:
    def __new__(
        cls,
        vertices: int,
        ends: Sequence[_Ids],
        weights: _Weights,
        shape: bool | EdgeIds,
        decimals: int,
    ) -> Graph: ...
    def routes(
        self, query: Query, closed: Closed, are_walks: bool, time_limit: float | None, /
    ) -> Routes: ...
    def alternatives(
        self,
        query: Query,
        closed: Closed,
        max_overlap: float,
        labels: list[Any],
        time_limit: float | None,
        /,
    ) -> list[_Route]: ...
    def distances(
        self,
        ends: list[int],
        reverse: bool,
        closed: Closed,
        max_cost: float | None,
        time_limit: float | None,
        /,
    ) -> tuple[_Ids, _Weights, _Ids, _Ids]: ...
    def matrix(
        self,
        ends: Sequence[list[int]],
        max_cost: float | None,
        costs: NDArray[np.float64],
        time_limit: float | None,
        /,
    ) -> None: ...
    def prepare(self, time_limit: float | None) -> bool: ...
    def is_prepared(self) -> bool: ...
    def write_hierarchy(self) -> bytes: ...
    def read_hierarchy(self, bytes: bytes) -> None: ...
    def joining(self, tail: int, head: int) -> list[int]: ...
    def arcs(self) -> tuple[_Ids, _Ids, _Ids, _Weights]: ...

class Routes:
    def next(self, labels: list[Any]) -> _Route | None: ...

class Grid:
    def __new__(
        cls,
        cells: NDArray[np.uint8 | np.float32 | np.float64],
        open_sides: int | None,
        is_mean: bool,
    ) -> Grid: ...
    def path(
        self, start: _Cell, goal: _Cell, time_limit: float | None
    ) -> tuple[float, list[_Cell]] | None: ...
    def distances(
        self,
        sources: list[_Cell],
        max_cost: float,
        costs: NDArray[np.float64],
        time_limit: float | None,
    ) -> None: ...
    def prepare(self, time_limit: float | None) -> None: ...
    def costs(self, costs: NDArray[np.float64]) -> None: ...

class Puzzle:
    def __new__(
        cls, source: _Path, moves: list[str] | None, is_quarter: bool, goal: _Path | None
    ) -> Puzzle: ...
    def moves(self) -> list[str]: ...
    def solve(
        self, position: str, wants_all: bool, time_limit: float | None
    ) -> list[list[str]]: ...

class _FromFile(TypedDict):
    graph: Graph
    names: list[str]
    edge_count: int
    is_directed: bool
    zones: int
    decimals: int

def read_graph(path: _Path, options: list[tuple[str, str]]) -> _FromFile: ...
def search(
    method: str,
    start: Any,
    successors: Callable[[Any], Iterable[tuple[Any, float]]],
    goal: Any,
    heuristic: Callable[[Any], float] | None,
    time_limit: float | None,
) -> tuple[float, list[Any]] | None: ...
def solve_tiles(
    board: str, goal: str | None, time_limit: float | None
) -> tuple[int, str] | None: ...
