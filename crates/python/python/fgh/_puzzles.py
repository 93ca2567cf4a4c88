"""Sliding tiles and twisty puzzles. Large tables are kept in the cache of the `fgh` command."""

import os
from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._results import Solution


def solve_tiles(
    board: ArrayLike | str, goal: ArrayLike | str | None = None, *, time_limit: float | None = None
) -> Solution[str] | None:
    """Finds the fewest moves for a sliding-tile puzzle, or returns None if it has no solution.

    A board is rows of numbers with 0 for the blank, a flat list if it is square, or a text such as
    "1 2 3/4 0 6/7 5 8". `goal` is a board, "blank-last" (the default), "blank-first" or "spiral".
    The moves are the letters U, D, L and R, for the way that the blank travels.
    """
    found = _native.solve_tiles(_text(board), None if goal is None else _text(goal), time_limit)
    return found and Solution(*found)


def _text(board: ArrayLike | str) -> str:
    if isinstance(board, str):
        return board
    rows = np.asarray(board)
    if rows.ndim not in (1, 2) or rows.dtype.kind not in "iu" or (rows < 0).any():
        raise ValueError("a board is a list of whole numbers from 0, or a list of such rows")
    if not (rows == 0).any():
        raise ValueError("a board needs a 0 for its blank")
    return "/".join(" ".join(map(str, row)) for row in np.atleast_2d(rows).tolist())


class Puzzle:
    """A twisty puzzle: "2x2x2", "3x3x3", or the path of a `.tws` or KPuzzle file.

    `moves` limits the search to those and their powers, as in "R,U". In the "half" `metric` any
    power of a move costs 1, and in "quarter" only the move and its inverse do. `goal` is the path
    of a file with another position to reach. The puzzle keeps its tables between searches.
    """

    def __init__(
        self,
        definition: str | os.PathLike[str],
        moves: str | Iterable[str] | None = None,
        metric: Literal["half", "quarter"] = "half",
        goal: str | os.PathLike[str] | None = None,
    ) -> None:
        if metric not in ("half", "quarter"):
            raise ValueError(f"metric must be 'half' or 'quarter', not {metric!r}")
        if isinstance(moves, str):
            moves = moves.replace(",", " ").split()
        names = None if moves is None else list(moves)
        self._arguments = (os.fspath(definition), names, metric, goal and os.fspath(goal))
        self._native = _native.Puzzle(definition, names, metric == "quarter", goal)

    def __reduce__(self) -> tuple[type["Puzzle"], tuple[Any, ...]]:
        """A pickle holds the arguments, so its files are read again when it is loaded."""
        return Puzzle, self._arguments

    @property
    def moves(self) -> list[str]:
        """The names of the moves that are searched."""
        return self._native.moves()

    def __repr__(self) -> str:
        return f"<fgh.Puzzle {self._arguments[0]!r} with the moves {' '.join(self.moves)}>"

    def solve(
        self, position: str | Iterable[str], *, time_limit: float | None = None
    ) -> Solution[list[str]] | None:
        """Finds the fewest moves, or returns None if the position has no solution.

        A position is a scramble such as "R U R' U2" or, for a built-in cube, its stickers.
        """
        return next(iter(self._solutions(position, False, time_limit)), None)

    def solve_all(
        self, position: str | Iterable[str], *, time_limit: float | None = None
    ) -> list[Solution[list[str]]]:
        """Returns every shortest solution, with moves that commute in one order only."""
        return self._solutions(position, True, time_limit)

    def _solutions(
        self, position: str | Iterable[str], wants_all: bool, time_limit: float | None
    ) -> list[Solution[list[str]]]:
        text = position if isinstance(position, str) else " ".join(position)
        found = self._native.solve(text, wants_all, time_limit)
        return [Solution(len(moves), moves) for moves in found]
