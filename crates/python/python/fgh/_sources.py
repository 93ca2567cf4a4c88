"""The edges of a graph as arrays, from the containers that users have."""

from collections.abc import Callable
from itertools import chain
from numbers import Integral, Number
from operator import methodcaller
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._labels import Edges, Ids, Nodes, number_nodes, plain_list

Weights = NDArray[np.uint64] | NDArray[np.float64]
NetworkxWeight = str | Callable[[Any, Any, dict[str, Any]], float | None] | None


class Source(NamedTuple):
    nodes: Nodes
    edges: Edges
    tails: Ids
    heads: Ids
    weights: Any
    """One for each edge, not yet checked; or None, if each costs 1."""
    directed: bool
    lists_both_ways: bool = False
    """Whether an undirected edge has a row for each way."""

    def checked_weights(self) -> Weights:
        count = len(self.tails)
        if len(self.heads) != count:
            raise ValueError(f"there are {count} tails, but {len(self.heads)} heads")
        if self.weights is None:
            return np.ones(count, np.uint64)
        if np.ma.is_masked(self.weights):
            weights = np.ma.filled(self.weights.astype(np.float64), np.inf)
        else:
            weights = np.asarray(self.weights)
        if weights.shape != (count,):
            raise ValueError(f"there are {count} edges, but the weights' shape is {weights.shape}")
        # NumPy makes floats of a list of whole numbers if one of them needs all 64 bits.
        is_float_list = weights.dtype.kind == "f" and not hasattr(self.weights, "dtype")
        if weights.dtype.kind not in "biuf" or (is_float_list and (weights >= 2.0**63).any()):
            weights = self._from_objects(plain_list(self.weights))
        # NaN fails this test too.
        is_valid = weights >= 0
        if not is_valid.all():
            edge = int(np.argmin(is_valid))
            raise self._bad_weight(edge, weights[edge].item())
        if weights.dtype.kind == "f":
            return np.ascontiguousarray(weights, np.float64)
        return np.ascontiguousarray(weights, np.uint64)

    def _from_objects(self, weights: list[Any]) -> Weights:
        for edge, weight in enumerate(weights):
            if not isinstance(weight, Number) or isinstance(weight, complex):
                raise self._bad_weight(edge, weight)
            if isinstance(weight, Integral) and not 0 <= int(weight) < 2**64 - 2:
                raise self._bad_weight(edge, weight)
        if all(isinstance(weight, Integral) for weight in weights):
            return np.array(weights, np.uint64)
        return np.array(weights, np.float64)

    def _bad_weight(self, edge: int, weight: Any) -> ValueError:
        tail, head = (self.nodes.labels[ends[edge]] for ends in (self.tails, self.heads))
        return ValueError(
            f"the weight of the edge from {tail!r} to {head!r} is {weight!r}; "
            "it must be a number of 64 bits that is not negative or NaN, or inf to close the edge"
        )


def from_columns(tails: Any, heads: Any, weights: Any, directed: bool, nodes: Any) -> Source:
    numbered, tail_ids, head_ids = number_nodes(tails, heads, nodes)
    if weights is not None and not hasattr(weights, "__len__"):
        weights = list(weights)
    return Source(numbered, Edges("position", len(tail_ids)), tail_ids, head_ids, weights, directed)


def from_pandas(frame: Any, ends: tuple[Any, Any], weight: Any, directed: bool) -> Source:
    def column(name: Any) -> Any:
        if name in frame.columns:
            return frame[name]
        if name is not None and name in frame.index.names:
            return frame.index.get_level_values(name)
        raise ValueError(f"there is no column {name!r}, only {list(frame.columns)}")

    tails, heads = map(column, ends)
    weights = None if weight is None else column(weight).to_numpy()
    source = from_columns(tails, heads, weights, directed, None)
    return source._replace(edges=Edges("label", len(frame), frame.index.tolist()))


def from_scipy(matrix: Any, directed: bool) -> Source:
    if not hasattr(matrix, "tocoo"):
        raise ValueError("a dense matrix does not say whether 0 is an edge; make it a sparse one")
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"the matrix must be square, not of the shape {matrix.shape}")
    # Entries that are stored twice add up, as they do in SciPy.
    rows = matrix.tocsr()
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    entries = rows.tocoo()
    nodes = Nodes(list(range(matrix.shape[0])), ascend=True)
    tails, heads = entries.row.astype(np.uint32), entries.col.astype(np.uint32)
    return Source(nodes, Edges("ends", len(tails)), tails, heads, entries.data, directed)


def from_networkx(graph: Any, weight: NetworkxWeight, default: float | None) -> Source:
    """Walks the adjacency with `map` and `chain`, which is several times faster than `G.edges`."""
    if not hasattr(graph, "adjacency"):
        raise TypeError(f"a NetworkX graph is needed, not a {type(graph).__name__}")
    adjacency = dict(graph.adjacency())
    nodes = Nodes(list(adjacency))
    rows = list(adjacency.values())
    values = methodcaller("values")
    tails = np.repeat(np.arange(len(rows), dtype=np.uint32), list(map(len, rows)))
    heads = np.fromiter(map(nodes.by_label.__getitem__, chain.from_iterable(rows)), np.uint32)
    data = list(chain.from_iterable(map(values, rows)))

    # An undirected edge is listed from both ends. A function may weigh its two ways differently.
    directed = graph.is_directed()
    if not directed and not callable(weight):
        kept = np.flatnonzero(tails <= heads)
        tails, heads, data = tails[kept], heads[kept], [data[index] for index in kept.tolist()]
    edges = Edges("ends", len(tails))
    if graph.is_multigraph():
        counts = np.array(list(map(len, data)), np.intp)
        tails, heads = np.repeat(tails, counts), np.repeat(heads, counts)
        edges = Edges("key", len(tails), list(chain.from_iterable(data)))
        data = list(chain.from_iterable(map(values, data)))

    source = Source(nodes, edges, tails, heads, None, directed)
    if weight is None:
        return source
    if callable(weight):
        ends = zip(tails.tolist(), heads.tolist(), data)
        called = [weight(nodes.labels[tail], nodes.labels[head], own) for tail, head, own in ends]
        # As in NetworkX, None hides an edge.
        shown = [index for index, value in enumerate(called) if value is not None]
        keys = edges.labels and [edges.labels[index] for index in shown]
        edges = Edges(edges.style, len(shown), keys)
        weights = [called[index] for index in shown]
        return Source(nodes, edges, tails[shown], heads[shown], weights, directed, True)

    try:
        weights = [own[weight] for own in data]
    except KeyError:
        if default is not None:
            weights = [own.get(weight, default) for own in data]
        elif weight == "weight" and not any(data):
            return source
        else:
            edge = next(index for index, own in enumerate(data) if weight not in own)
            tail, head = nodes.labels[tails[edge]], nodes.labels[heads[edge]]
            raise ValueError(
                f"the edge from {tail!r} to {head!r} has no {weight!r}, only {list(data[edge])}; "
                "give another weight, weight=None to count edges, or default= for such edges"
            ) from None
    return source._replace(weights=weights)
