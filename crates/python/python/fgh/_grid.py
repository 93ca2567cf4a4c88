"""Shortest paths over rasters and game maps."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable, Sequence
from typing import Any, Literal, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, _stored
from ._results import Path, check_max_cost

Corners = Literal["never", "one", "always"]
Cell = Sequence[SupportsIndex] | NDArray[np.integer[Any]]
Step = Literal["enter", "mean"]

# How many of the two cells beside a diagonal step must be open.
OPEN_SIDES = {"never": 2, "one": 1, "always": 0}


class Grid:
    """The cost of each cell, by row and column. Threads can share one, and it can be pickled.

    inf, NaN and masked cells are walls, and 0 is free. `moves` is 4 or 8. A diagonal step may cut
    the `corners` of walls "never", past "one" wall, or "always", even between two. A step costs its
    length times the cost of the cell entered, or with `step="mean"` the mean of its two cells.
    """

    def __init__(
        self, costs: ArrayLike, moves: int = 8, corners: Corners = "never", step: Step = "enter"
    ) -> None:
        cells = _two_dimensional(costs, "costs")
        if cells.dtype.kind == "b":
            raise ValueError("costs are true or false; for a mask of walls, use Grid.from_walls")
        if np.ma.is_masked(cells):
            cells = np.ma.filled(cells.astype(np.float64), np.inf)
        # Most rasters have floats of 32 bits, and are spared a copy.
        dtype = np.float32 if cells.dtype == np.float32 else np.float64
        self._build(np.ascontiguousarray(cells, dtype), moves, corners, step)

    @classmethod
    def from_walls(cls, walls: ArrayLike, moves: int = 8, corners: Corners = "never") -> Grid:
        """Makes a grid whose true or masked cells are walls, and whose others cost 1."""
        is_wall = np.ascontiguousarray(np.ma.filled(_two_dimensional(walls, "walls"), True), bool)
        grid = cls.__new__(cls)
        grid._build(is_wall.view(np.uint8), moves, corners, "enter")
        return grid

    def _build(self, cells: NDArray[Any], moves: int, corners: str, step: str) -> None:
        for name, value, allowed in (
            ("moves", moves, (4, 8)),
            ("corners", corners, tuple(OPEN_SIDES)),
            ("step", step, ("enter", "mean")),
        ):
            if value not in allowed:
                raise ValueError(f"{name} must be one of {allowed}, not {value!r}")
        self._shape = (cells.shape[0], cells.shape[1])
        self._rules = {"moves": int(moves), "corners": corners, "step": step}
        open_sides = OPEN_SIDES[corners] if moves == 8 else None
        self._native = _native.Grid(cells, open_sides, step == "mean")

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return self._shape

    def __repr__(self) -> str:
        rules = ", ".join(f"{name}={value!r}" for name, value in self._rules.items())
        return f"<fgh.Grid of {self._shape[0]:,} rows and {self._shape[1]:,} columns, {rules}>"

    def path(self, start: Cell, goal: Cell, *, time_limit: float | None = None) -> Path | None:
        """Returns a shortest path between two cells, each a row and a column, or None.

        It is an error for either to be a wall.
        """
        found = self._native.path(self._cell(start), self._cell(goal), time_limit)
        return found and Path(*found)

    def distances(
        self,
        sources: Cell | Iterable[Cell],
        max_cost: float | None = None,
        *,
        time_limit: float | None = None,
    ) -> NDArray[np.float64]:
        """Returns each cell's cost from the nearest of one or several `sources`.

        Cells that are not reached, or only for more than `max_cost`, have inf.
        """
        cells: list[Any] = list(sources)
        if cells and np.ndim(cells[0]) == 0:
            cells = [cells]
        limit = math.inf if max_cost is None else max_cost
        check_max_cost(limit)
        costs = np.empty(self._shape)
        self._native.distances([self._cell(cell) for cell in cells], limit, costs, time_limit)
        return costs

    def prepare(self, *, time_limit: float | None = None) -> None:
        """Makes later paths several times faster, for the time of some 16 long ones.

        It takes up to 80 bytes a cell, and is not kept in a pickle.
        """
        self._native.prepare(time_limit)

    def _cell(self, cell: Cell) -> tuple[int, int]:
        try:
            row, column = map(operator.index, cell)
        except (TypeError, ValueError):
            raise ValueError(f"a cell is a whole row and column, not {cell!r}") from None
        if not (0 <= row < self._shape[0] and 0 <= column < self._shape[1]):
            raise ValueError(f"cell {(row, column)} is outside the grid of the shape {self._shape}")
        return row, column

    def __getstate__(self) -> _stored.State:
        costs = np.empty(self._shape)
        self._native.costs(costs)
        is_wall = np.isinf(costs)
        # A map of walls alone takes an eighth of the room.
        cells = is_wall.view(np.uint8) if (is_wall | (costs == 1)).all() else costs
        return _stored.pack(self._rules, {"cells": cells})

    def __setstate__(self, state: _stored.State) -> None:
        rules, arrays = _stored.unpack(state)
        self._build(arrays["cells"], **rules)


def _two_dimensional(values: ArrayLike, name: str) -> NDArray[Any]:
    array = np.asanyarray(values)
    if array.ndim != 2:
        raise ValueError(f"{name} must have rows and columns, not the shape {array.shape}")
    if array.dtype.kind not in "biuf":
        raise ValueError(
            f"{name} must be real numbers, not of the type {array.dtype}; try .astype(float)"
        )
    return array
