"""The user's own names for nodes and edges, and the numbers that the native graph has for them."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from numbers import Integral
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.uint32]
Joining = Callable[[int, int], list[int]]
PLAIN_INTEGER = re.compile("0|-?[1-9][0-9]{0,19}")


class Nodes:
    """The label of each vertex. Those of a file's numbered vertices can also be given as text."""

    def __init__(self, labels: list[Any], accepts_text: bool = False, ascend: bool = False) -> None:
        self.labels = labels
        self.accepts_text = accepts_text
        # Integers that ascend are found by bisection, which saves the time and room of a `dict`.
        self._ascend = ascend

    @classmethod
    def of_file(cls, names: list[str]) -> "Nodes":
        """Makes numbers of the names if all are numbers as Python writes them, so not 007."""
        if all(map(PLAIN_INTEGER.fullmatch, names)):
            return cls(list(map(int, names)), accepts_text=True)
        # Some systems save an accent apart from its letter, but a keyboard types them as one.
        return cls([unicodedata.normalize("NFC", name) for name in names])

    @cached_property
    def by_label(self) -> dict[Hashable, int]:
        return dict(zip(self.labels, range(len(self.labels))))

    def find(self, label: Any) -> int | None:
        if self.accepts_text and isinstance(label, str) and PLAIN_INTEGER.fullmatch(label):
            label = int(label)
        try:
            if not self._ascend:
                return self.by_label.get(label)
            # As a key of a `dict`, an array would be refused.
            hash(label)
            vertex = bisect_left(self.labels, label)
            return vertex if self.labels[vertex : vertex + 1] == [label] else None
        except TypeError:
            return None

    def vertex(self, label: Any) -> int:
        vertex = self.find(label)
        if vertex is None:
            raise self._unknown(label)
        return vertex

    def _unknown(self, label: Any) -> KeyError:
        if self.labels and isinstance(label, str) != isinstance(self.labels[0], str):
            return KeyError(f"{label!r} is no node; they are such as {self.labels[0]!r}")
        return KeyError(label)

    def vertices(self, labels: Any) -> list[int]:
        """Takes one label or several. A label may itself be a tuple, so one is tried first."""
        if self.find(labels) is not None or isinstance(labels, (str, bytes)):
            return [self.vertex(labels)]
        # Among tuples, a tuple that holds none is meant as one label.
        is_tuple_label = (
            isinstance(labels, tuple)
            and any(isinstance(label, tuple) for label in self.labels[:1])
            and any(self.find(part) is None and not isinstance(part, tuple) for part in labels)
        )
        if is_tuple_label or not isinstance(labels, Iterable):
            raise self._unknown(labels)
        return [self.vertex(label) for label in _names(labels, "nodes")]


@dataclass
class Edges:
    """How edges are named: by position, by a label, by their ends, or by those and a key."""

    style: Literal["position", "label", "ends", "key"]
    total: int
    labels: list[Any] | None = None

    @cached_property
    def _by_label(self) -> dict[Hashable, list[int]]:
        edges: dict[Hashable, list[int]] = {}
        for edge, label in enumerate(self.labels or []):
            edges.setdefault(label, []).append(edge)
        return edges

    def of_route(self, nodes: list[Any], edges: list[int]) -> list[Any]:
        if self.style == "position":
            return edges
        if self.labels is None:
            return list(pairwise(nodes))
        own = [self.labels[edge] for edge in edges]
        return own if self.style == "label" else list(zip(nodes, nodes[1:], own))

    def numbers(self, names: Iterable[Any], nodes: Nodes, joining: Joining) -> list[int]:
        """`joining` lists the edges from one vertex to another."""
        numbers: list[int] = []
        for name in _names(names, "edges"):
            if self.style == "position":
                found = (
                    [int(name)]
                    if isinstance(name, Integral) and 0 <= int(name) < self.total
                    else []
                )
            elif self.style == "label":
                found = self._by_label.get(name, [])
                if len(found) > 1:
                    raise ValueError(f"{len(found)} rows have the label {name!r}; reset the index")
            elif isinstance(name, (tuple, list, np.ndarray)) and len(name) in (2, 3):
                found = joining(nodes.vertex(name[0]), nodes.vertex(name[1]))
                if self.labels is not None and len(name) == 3:
                    found = [edge for edge in found if self.labels[edge] == name[2]]
            else:
                raise ValueError(f"give a list of edges, each (u, v) or (u, v, key), not {name!r}")
            if not found:
                raise KeyError(f"{name!r} is no open edge")
            numbers += found
        return numbers


def plain_list(values: Any) -> list[Any]:
    """Arrays and series give plain Python numbers. NumPy's dates are kept from becoming such."""
    if isinstance(values, np.ndarray) and values.dtype.kind in "mM":
        return list(values)
    return list(values.tolist() if hasattr(values, "tolist") else values)


def _names(values: Any, kind: str) -> list[Any]:
    """Refuses a mask, whose False and True would be taken for the names 0 and 1."""
    names = plain_list(values)
    if any(isinstance(name, (bool, np.bool_)) for name in names):
        raise ValueError(f"give the {kind} themselves, not true or false for each")
    return names


def number_nodes(tails: Any, heads: Any, nodes: Any) -> tuple[Nodes, Ids, Ids]:
    """Numbers the `nodes`, and then the other ends of edges."""
    for name, column in (("tails", tails), ("heads", heads)):
        if getattr(column, "ndim", 1) != 1:
            raise ValueError(f"{name} must have one dimension, not the shape {column.shape}")
        if np.ma.is_masked(column):
            raise ValueError(f"{name} has a masked entry, where a node must be")
    if nodes is None and _are_small_integers(tails, heads):
        return _number_integers(np.asarray(tails), np.asarray(heads))

    columns = [plain_list(column) for column in (() if nodes is None else nodes, tails, heads)]
    try:
        labels = list(dict.fromkeys(chain(*columns)))
    except TypeError as error:
        raise ValueError(f"a node's label must be hashable: {error}") from None
    for label in labels:
        # Only NaN and its like differ from themselves, and pandas's NA has no answer at all.
        if label is None or type(label).__name__ == "NAType" or label != label:
            raise ValueError(f"{label!r} is a missing value, and cannot be a node")
    numbered = Nodes(labels)
    vertex = numbered.by_label.__getitem__
    tail_ids, head_ids = (np.fromiter(map(vertex, ends), np.uint32) for ends in columns[1:])
    return numbered, tail_ids, head_ids


def _are_small_integers(*columns: Any) -> bool:
    """Whether an array with an entry for each number up to the greatest is no burden."""
    for column in columns:
        dtype = getattr(column, "dtype", None)
        if not isinstance(dtype, np.dtype) or dtype.kind not in "iu" or len(column) == 0:
            return False
        if column.min() < 0 or column.max() > 8 * len(column) + 1000:
            return False
    return True


def _number_integers(tails: NDArray[Any], heads: NDArray[Any]) -> tuple[Nodes, Ids, Ids]:
    is_node = np.zeros(max(int(tails.max()), int(heads.max())) + 1, bool)
    is_node[tails] = True
    is_node[heads] = True
    nodes = Nodes(np.flatnonzero(is_node).tolist(), ascend=True)
    if is_node.all():
        return nodes, tails.astype(np.uint32), heads.astype(np.uint32)
    vertices = np.cumsum(is_node, dtype=np.uint32) - np.uint32(1)
    return nodes, vertices.take(tails), vertices.take(heads)
