"""What searches return and raise."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

State = TypeVar("State")
Moves = TypeVar("Moves", str, list[str])


class Stopped(Exception):
    """A limit ended a search before it had an answer. No solution costs less than `lower_bound`."""

    def __init__(self, reason: str, lower_bound: float) -> None:
        super().__init__(reason, lower_bound)
        self.reason = reason
        self.lower_bound = lower_bound

    def __str__(self) -> str:
        bound = f"; the cost is at least {self.lower_bound}" if self.lower_bound else ""
        return self.reason + bound


@dataclass(slots=True)
class Route:
    """A way through a `Graph`. `edges[i]` leads from `nodes[i]` to `nodes[i + 1]`."""

    cost: float
    nodes: list[Any]
    edges: list[Any]


@dataclass(slots=True)
class Path:
    """A shortest way over a `Grid`: the row and column of every cell, from start to goal."""

    cost: float
    cells: list[tuple[int, int]]


@dataclass
class StatePath(Generic[State]):
    """A cheapest way through your own states, from the start to a goal."""

    cost: float
    states: list[State]


@dataclass
class Solution(Generic[Moves]):
    """The moves that solve a puzzle. `cost` counts them, and `optimal` says that none are fewer."""

    cost: int
    moves: Moves
    optimal: bool = True


def check_max_cost(max_cost: float) -> None:
    # NaN fails this test too.
    if isinstance(max_cost, str) or not max_cost >= 0:
        raise ValueError(f"max_cost must be a number of at least 0, not {max_cost!r}")
