"""The NetworkX backend "fgh", for `shortest_simple_paths`.

NetworkX caches what a backend converts a graph to, and cannot see a change such as
`G[u][v]["weight"] = 9`. So the conversion here is the graph itself, and each search copies the
weights as they are then.
"""

from collections.abc import Hashable, Iterator
from typing import Any

import networkx as nx

from ._graph import Graph
from ._sources import NetworkxWeight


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
        # With that entry, the next call would warn of a cached graph that may be stale.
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
    try:
        routes = Graph.from_networkx(graph, weight, default=1).paths(source, target)
    except ValueError:
        # A weight is negative or no number, which is for NetworkX to make of what it will.
        yield from nx.shortest_simple_paths(graph, source, target, weight, backend="networkx")
        return
    first = next(routes, None)
    if first is None:
        raise nx.NetworkXNoPath(f"No path between {source} and {target}.")
    yield first.nodes
    yield from (route.nodes for route in routes)
