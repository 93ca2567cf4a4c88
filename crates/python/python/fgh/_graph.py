"""Networks: shortest routes, the k shortest, alternatives, distances and matrices."""

from __future__ import annotations

import math
import operator
import os
import sys
from collections.abc import Hashable, Iterable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native, _options, _sources, _stored
from ._distances import Distances
from ._labels import Edges, Ids, Nodes
from ._results import Route, check_max_cost


class Query(NamedTuple):
    source: int
    target: int
    k: int | None
    max_cost: float | None
    max_stretch: float | None
    merge_parallel: bool


class Closed(NamedTuple):
    vertices: list[int]
    edges: list[int]


class EdgeIds(NamedTuple):
    ids: Ids
    edge_count: int
    zones: int


class Routes(Iterator[Route]):
    """Unlike a generator, it does not end after an exception, as if no route were left."""

    def __init__(self, graph: Graph, native: _native.Routes) -> None:
        self._graph = graph
        self._native = native
        self._was_interrupted = False

    def __next__(self) -> Route:
        if self._was_interrupted:
            raise RuntimeError(
                "Ctrl-C may have cost this list a route; ask the graph for a new one"
            )
        try:
            found = self._native.next(self._graph._nodes.labels)
            if found is None:
                raise StopIteration
            return self._graph._route(*found)
        except KeyboardInterrupt:
            self._was_interrupted = True
            raise

    def __repr__(self) -> str:
        return "<iterator of fgh.Route, cheapest first>"


class Graph:
    """A network that does not change. Threads can share one, and it can be pickled.

    Edge `i` leads from `tails[i]` to `heads[i]`, and both ways unless `directed`. A node is any
    hashable label, and `nodes` adds those without an edge. Costs are `int` if all weights are
    integers, and otherwise `float`. Without `weights` each edge costs 1; inf closes an edge.

    A route names its edges by their positions, unless the graph came from a library with names of
    its own. `avoid` and `avoid_edges` take nodes and edges by the same names.
    """

    def __init__(
        self,
        tails: Iterable[Hashable],
        heads: Iterable[Hashable],
        weights: Iterable[float] | None = None,
        directed: bool = True,
        *,
        nodes: Iterable[Hashable] | None = None,
    ) -> None:
        self._build(_sources.from_columns(tails, heads, weights, directed, nodes))

    def _build(self, source: _sources.Source) -> Graph:
        weights = source.checked_weights()
        ends = (source.tails, source.heads)
        is_one_way = bool(source.directed) or source.lists_both_ways
        native = _native.Graph(len(source.nodes.labels), ends, weights, is_one_way, 0)
        decimals = None if weights.dtype.kind == "f" else 0
        return self._set(native, source.nodes, source.edges, bool(source.directed), 0, decimals)

    def _set(
        self,
        native: _native.Graph,
        nodes: Nodes,
        edges: Edges,
        directed: bool,
        zones: int,
        decimals: int | None,
    ) -> Graph:
        """Whole weights are divided by `10**decimals` to give costs. None means float weights."""
        self._native = native
        self._nodes = nodes
        self._edges = edges
        self._directed = directed
        self._zones = zones
        self._decimals = decimals
        return self

    @classmethod
    def from_networkx(
        cls, graph: Any, weight: _sources.NetworkxWeight = "weight", *, default: float | None = None
    ) -> Graph:
        """Copies a NetworkX graph. An edge is its `(u, v)`, or in a multigraph its `(u, v, key)`.

        `weight` is an attribute, None for a cost of 1, or a function of `u`, `v` and the data of
        one edge, even in a multigraph; its None hides the edge. An edge without the attribute costs
        `default`, and is an error if that is not given, unless no edge has any data.
        """
        return cls.__new__(cls)._build(_sources.from_networkx(graph, weight, default))

    @classmethod
    def from_scipy(cls, matrix: Any, directed: bool = True) -> Graph:
        """Copies a sparse matrix. Each stored entry, even a 0, is the edge `(row, column)`."""
        return cls.__new__(cls)._build(_sources.from_scipy(matrix, directed))

    @classmethod
    def from_pandas(
        cls,
        frame: Any,
        source: Hashable = "source",
        target: Hashable = "target",
        weight: Hashable = "weight",
        directed: bool = True,
    ) -> Graph:
        """Copies these columns of a table, or levels of its index. An edge is its row's label.

        With `weight=None`, each edge costs 1.
        """
        columns = _sources.from_pandas(frame, (source, target), weight, directed)
        return cls.__new__(cls)._build(columns)

    @property
    def nodes(self) -> list[Any]:
        """The labels of all nodes."""
        return list(self._nodes.labels)

    def __len__(self) -> int:
        return len(self._nodes.labels)

    def __contains__(self, node: object) -> bool:
        return self._nodes.find(node) is not None

    def __repr__(self) -> str:
        ways = "" if self._directed else ", undirected"
        prepared = ", prepared" if self._native.is_prepared() else ""
        return f"<fgh.Graph of {len(self):,} nodes and {self._edges.total:,} edges{ways}{prepared}>"

    def shortest(
        self,
        source: Hashable,
        target: Hashable,
        *,
        avoid: Any = (),
        avoid_edges: Iterable[Hashable] = (),
        time_limit: float | None = None,
    ) -> Route | None:
        """Returns a shortest route, or None if there is none."""
        query = self._query(source, target, 1, None, None, False)
        return next(self._routes(query, avoid, avoid_edges, False, time_limit), None)

    def paths(
        self,
        source: Hashable,
        target: Hashable,
        k: int | None = None,
        max_cost: float | None = None,
        max_stretch: float | None = None,
        avoid: Any = (),
        *,
        avoid_edges: Iterable[Hashable] = (),
        merge_parallel: bool = True,
        time_limit: float | None = None,
    ) -> Iterator[Route]:
        """Lists the routes that repeat no node, cheapest first, each when it is asked for.

        The list ends after `k`, or before a route that costs more than `max_cost`, or more than
        `max_stretch` times the shortest. Of parallel edges only the cheapest counts, unless
        `merge_parallel` is false. `time_limit` is for all the searching, and not for your own loop.
        """
        query = self._query(source, target, k, max_cost, max_stretch, merge_parallel)
        return self._routes(query, avoid, avoid_edges, False, time_limit)

    def walks(
        self,
        source: Hashable,
        target: Hashable,
        k: int | None = None,
        max_cost: float | None = None,
        max_stretch: float | None = None,
        avoid: Any = (),
        *,
        avoid_edges: Iterable[Hashable] = (),
        merge_parallel: bool = True,
        time_limit: float | None = None,
    ) -> Iterator[Route]:
        """Works like `paths`, but a route may repeat nodes. With a cycle, the list has no end."""
        query = self._query(source, target, k, max_cost, max_stretch, merge_parallel)
        return self._routes(query, avoid, avoid_edges, True, time_limit)

    def alternatives(
        self,
        source: Hashable,
        target: Hashable,
        k: int = 3,
        max_overlap: float = 0.5,
        max_stretch: float = 1.25,
        *,
        avoid: Any = (),
        avoid_edges: Iterable[Hashable] = (),
        time_limit: float | None = None,
    ) -> list[Route]:
        """Returns up to `k` routes that really differ, of which the first is a shortest.

        No two share more than `max_overlap` of the cheaper one's cost. The method is a heuristic,
        so it may miss routes that qualify; but the list is empty only if there is no route.
        """
        query = self._query(source, target, k, None, max_stretch, False)
        closed = self._closed(avoid, avoid_edges)
        found = self._native.alternatives(
            query, closed, max_overlap, self._nodes.labels, time_limit
        )
        return [self._route(*route) for route in found]

    def distances(
        self,
        sources: Any,
        max_cost: float | None = None,
        reverse: bool = False,
        *,
        avoid: Any = (),
        avoid_edges: Iterable[Hashable] = (),
        time_limit: float | None = None,
    ) -> Distances:
        """Returns each node's cost from the nearest of one or several `sources`, up to `max_cost`.

        With `reverse`, the costs are those of going to the sources.
        """
        ends = self._nodes.vertices(sources)
        closed = self._closed(avoid, avoid_edges)
        limit = self._limit(max_cost)
        found = self._native.distances(ends, bool(reverse), closed, limit, time_limit)
        vertices, costs, parents, nearest = found
        if self._decimals:
            costs = costs / 10.0**self._decimals
        return Distances(self._nodes, vertices, costs, parents, nearest)

    def matrix(
        self,
        origins: Any,
        destinations: Any,
        max_cost: float | None = None,
        *,
        time_limit: float | None = None,
    ) -> NDArray[np.float64]:
        """Returns the least costs, a row for each origin, with inf where there is no route.

        It uses every core. On roads, `prepare` makes a large matrix far faster.
        """
        ends = [self._nodes.vertices(origins), self._nodes.vertices(destinations)]
        costs = np.empty((len(ends[0]), len(ends[1])))
        self._native.matrix(ends, self._limit(max_cost), costs, time_limit)
        return costs

    def prepare(self, *, time_limit: float | None = None) -> bool:
        """Makes later routes and matrices faster. On roads it pays from some hundreds of queries.

        Returns false if the network is too densely connected; queries then run as before.
        """
        return self._native.prepare(time_limit)

    def _query(
        self,
        source: Hashable,
        target: Hashable,
        k: int | None,
        max_cost: float | None,
        max_stretch: float | None,
        merge_parallel: bool,
    ) -> Query:
        if k is not None and operator.index(k) < 0:
            raise ValueError(f"k must be at least 0, not {k}")
        return Query(
            self._nodes.vertex(source),
            self._nodes.vertex(target),
            None if k is None else min(k, sys.maxsize),
            self._limit(max_cost),
            max_stretch,
            bool(merge_parallel),
        )

    def _limit(self, max_cost: float | None) -> float | None:
        """Returns a cost in the units of the native graph."""
        if max_cost is None or max_cost == math.inf:
            return None
        check_max_cost(max_cost)
        if self._decimals is None:
            return float(max_cost)
        # The decimal as written counts, so 0.3 includes a route of 0.1 + 0.2 from a file.
        return min(math.floor(Fraction(str(max_cost)) * Fraction(10) ** self._decimals), 2**64 - 1)

    def _closed(self, avoid: Any, avoid_edges: Iterable[Hashable]) -> Closed:
        # The default means no node, even if one is labelled ().
        is_default = avoid is None or (isinstance(avoid, tuple) and not avoid)
        vertices = [] if is_default else self._nodes.vertices(avoid)
        names = () if avoid_edges is None else avoid_edges
        return Closed(vertices, self._edges.numbers(names, self._nodes, self._joining))

    def _joining(self, tail: int, head: int) -> list[int]:
        back = [] if self._directed else self._native.joining(head, tail)
        return self._native.joining(tail, head) + back

    def _routes(
        self,
        query: Query,
        avoid: Any,
        avoid_edges: Iterable[Hashable],
        are_walks: bool,
        time_limit: float | None,
    ) -> Iterator[Route]:
        routes = self._native.routes(query, self._closed(avoid, avoid_edges), are_walks, time_limit)
        return Routes(self, routes)

    def _route(self, cost: float, nodes: list[Any], edges: list[int]) -> Route:
        return Route(cost, nodes, self._edges.of_route(nodes, edges))

    def __getstate__(self) -> _stored.State:
        values = {
            "nodes": (self._nodes.labels, self._nodes.accepts_text),
            "edges": (self._edges.style, self._edges.total, self._edges.labels),
            "directed": self._directed,
            "zones": self._zones,
            "decimals": self._decimals,
            "hierarchy": self._native.write_hierarchy(),
        }
        arcs = dict(zip(("edges", "tails", "heads", "weights"), self._native.arcs()))
        return _stored.pack(values, arcs)

    def __setstate__(self, state: _stored.State) -> None:
        values, arcs = _stored.unpack(state)
        nodes = Nodes(*values["nodes"])
        edges = Edges(*values["edges"])
        zones, decimals = values["zones"], values["decimals"]
        ends = (arcs["tails"], arcs["heads"])
        ids = EdgeIds(arcs["edges"], edges.total, zones)
        native = _native.Graph(len(nodes.labels), ends, arcs["weights"], ids, decimals or 0)
        if values["hierarchy"]:
            native.read_hierarchy(values["hierarchy"])
        self._set(native, nodes, edges, values["directed"], zones, decimals)


def read_graph(path: str | os.PathLike[str], **options: Any) -> Graph:
    """Reads a table of edges, a matrix, or a DIMACS, GraphML, Matrix Market or TNTP file.

    The options are those of the `fgh graph` command: `--weight km` is `weight="km"`, `--undirected`
    is `undirected=True`, and `--no-header` is `header=False`. A list gives an option several times.
    Nodes are `int` if all their names are numbers, and otherwise `str`. Edges count from 0.
    """
    try:
        read = _native.read_graph(path, _options.from_keywords(options))
    except ValueError as error:
        raise ValueError(_options.with_keywords(str(error))) from None
    nodes = Nodes.of_file(read["names"])
    edges = Edges("position", read["edge_count"])
    graph = Graph.__new__(Graph)
    return graph._set(
        read["graph"], nodes, edges, read["is_directed"], read["zones"], read["decimals"]
    )
