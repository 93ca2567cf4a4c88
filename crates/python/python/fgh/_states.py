"""Searches over states of your own."""

from collections.abc import Callable, Iterable
from typing import Any

from . import _native
from ._results import State, StatePath

Successors = Callable[[State], Iterable[tuple[State, float]]]


def astar(
    start: State,
    successors: Successors[State],
    goal: Callable[[State], object] | State,
    heuristic: Callable[[State], float] | None = None,
    *,
    time_limit: float | None = None,
) -> StatePath[State] | None:
    """Finds a cheapest path from `start` to a goal by A*, or returns None if there is none.

    States are hashable. `successors(state)` gives `(state, cost)` pairs, and `goal` is a test or
    the one state to reach. `heuristic(state)` must never exceed the cost that remains; inf marks a
    dead end. The cost is an `int` unless some move's cost is a `float`.
    """
    return _search("astar", start, successors, goal, heuristic, time_limit)


def dijkstra(
    start: State,
    successors: Successors[State],
    goal: Callable[[State], object] | State,
    *,
    time_limit: float | None = None,
) -> StatePath[State] | None:
    """Works like `astar`, with no heuristic."""
    return _search("astar", start, successors, goal, None, time_limit)


def bfs(
    start: State,
    successors: Successors[State],
    goal: Callable[[State], object] | State,
    *,
    time_limit: float | None = None,
) -> StatePath[State] | None:
    """Works like `dijkstra`, but finds the fewest moves. Their number is the path's cost.

    `successors` still gives `(state, cost)` pairs, so that one function serves every search.
    """
    return _search("bfs", start, successors, goal, None, time_limit)


def idastar(
    start: State,
    successors: Successors[State],
    goal: Callable[[State], object] | State,
    heuristic: Callable[[State], float] | None = None,
    *,
    time_limit: float | None = None,
) -> StatePath[State] | None:
    """Works like `astar`, but stores only the present path, of up to 2,000 moves.

    Beyond that it raises `Stopped`. States need no hash, but `==` must give true or false, as for
    lists and not for arrays. Each is expanded once for every path to it, so this suits puzzles, and
    not maps.
    """
    return _search("idastar", start, successors, goal, heuristic, time_limit)


def _search(
    method: str,
    start: State,
    successors: Successors[State],
    goal: Any,
    heuristic: Callable[[State], float] | None,
    time_limit: float | None,
) -> StatePath[State] | None:
    found = _native.search(method, start, successors, goal, heuristic, time_limit)
    return found and StatePath(*found)
