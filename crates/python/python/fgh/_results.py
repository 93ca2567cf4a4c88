"""What searches return and raise."""

from collections.abc import Hashable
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
        return f"{self.reason}; the cost is at least {self.lower_bound}"


@dataclass(slots=True)
class Route:
    """A way through a `Graph`. `edges[i]` leads from `nodes[i]` to `nodes[i + 1]`."""

    cost: float
    nodes: list[Any]
    edges: list[Hashable]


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
