"""The NetworkX backend "fgh", for `shortest_simple_paths`.

NetworkX caches what a backend converts a graph to, and cannot see a change such as
`G[u][v]["weight"] = 9`. So the conversion here is the graph itself, and each search copies the
weights as they are then.
"""

from collections.abc import Hashable, Iterator
from typing import Any

import networkx as nx
import numpy as np

from ._graph import Graph
from ._sources import NetworkxWeight, from_networkx


class Backend:
    @staticmethod
    def convert_from_nx(graph: Any, *_: Any, **__: Any) -> Any:
        return graph

    @staticmethod
    def convert_to_nx(result: Any, *_: Any, **__: Any) -> Any:
        return result

    @staticmethod
    def can_run(name: str, args: Any, kwargs: Any) -> bool:
        return name == "shortest_simple_paths"

    @staticmethod
    def shortest_simple_paths(
        G: Any, source: Hashable, target: Hashable, weight: NetworkxWeight = None
    ) -> Iterator[list[Any]]:
        # While the conversion is in its cache, NetworkX warns at each call that it may be stale.
        (getattr(G, "__networkx_cache__", None) or {}).get("backends", {}).pop("fgh", None)
        return _paths(G, source, target, weight)

    @staticmethod
    def on_start_tests(items: list[Any]) -> None:
        """NetworkX calls this before it runs its own tests on the backend."""


def _paths(
    graph: Any, source: Hashable, target: Hashable, weight: NetworkxWeight
) -> Iterator[list[Any]]:
    """Like the original, it reads the graph and raises errors once a path is asked for."""
    for role, node in (("source", source), ("target", target)):
        if node not in graph:
            raise nx.NodeNotFound(f"{role} node {node} not in graph")
    copy = _copy(graph, weight)
    if copy is None:
        yield from nx.shortest_simple_paths(graph, source, target, weight, backend="networkx")
        return
    routes = copy.paths(source, target)
    first = next(routes, None)
    if first is None:
        raise nx.NetworkXNoPath(f"No path between {source} and {target}.")
    yield first.nodes
    yield from (route.nodes for route in routes)


def _copy(graph: Any, weight: NetworkxWeight) -> Graph | None:
    """Returns None if a weight is negative, infinite or no number: NetworkX has its own rules."""
    edges = from_networkx(graph, weight, default=1)
    try:
        weights = edges.checked_weights()
    except ValueError:
        return None
    if np.isinf(weights).any():
        return None
    return Graph.__new__(Graph)._build(edges._replace(weights=weights))
