"""The result of `Graph.distances`."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _stored
from ._labels import Ids, Nodes

COLUMNS = ("vertices", "costs", "parents", "nearest")


class Distances(Mapping[Any, float]):
    """The cost of each node that was reached, nearest first. It reads like a `dict`."""

    def __init__(
        self, nodes: Nodes, vertices: Ids, costs: NDArray[Any], parents: Ids, nearest: Ids
    ) -> None:
        self._nodes = nodes
        self._vertices = vertices
        self._costs = costs
        self._parents = parents
        self._nearest = nearest

    @cached_property
    def _rows(self) -> Ids:
        """For each vertex, its row plus one, or 0. The system supplies only the pages in use."""
        rows = np.zeros(len(self._nodes.labels), np.uint32)
        rows[self._vertices] = np.arange(1, len(self) + 1, dtype=np.uint32)
        return rows

    def _row(self, node: Any) -> int:
        row = int(self._rows[self._nodes.vertex(node)])
        if row == 0:
            raise KeyError(node)
        return row - 1

    def __getitem__(self, node: Any) -> float:
        cost: float = self._costs[self._row(node)].item()
        return cost

    def __iter__(self) -> Iterator[Any]:
        return map(self._nodes.labels.__getitem__, self._vertices.tolist())

    def __len__(self) -> int:
        return len(self._vertices)

    def nearest(self, node: Any) -> Any:
        """Returns the source that `node` is nearest to; with `reverse`, the target."""
        return self._nodes.labels[self._nearest[self._row(node)]]

    def parent(self, node: Any) -> Any:
        """Returns the next node on the way from `node` to its nearest source, or None at that."""
        row = self._row(node)
        is_source = self._parents[row] == self._vertices[row]
        return None if is_source else self._nodes.labels[self._parents[row]]

    def to_dict(self) -> dict[Any, float]:
        """Returns a plain `dict`, several times faster than `dict()` does."""
        return dict(zip(self, self._costs.tolist()))

    def to_array(self) -> NDArray[np.float64]:
        """Returns the costs in the order of `Graph.nodes`, with inf for nodes not reached."""
        costs = np.full(len(self._nodes.labels), np.inf)
        costs[self._vertices] = self._costs
        return costs

    def __getstate__(self) -> _stored.State:
        columns = (self._vertices, self._costs, self._parents, self._nearest)
        values = {"nodes": (self._nodes.labels, self._nodes.accepts_text)}
        return _stored.pack(values, dict(zip(COLUMNS, columns)))

    def __setstate__(self, state: _stored.State) -> None:
        values, arrays = _stored.unpack(state)
        self._nodes = Nodes(*values["nodes"])
        self._vertices, self._costs, self._parents, self._nearest = map(arrays.__getitem__, COLUMNS)

    def __repr__(self) -> str:
        shown = 5
        first = ", ".join(f"{node!r}: {self[node]!r}" for node in islice(self, shown))
        more = f", and {len(self) - shown:,} more" if len(self) > shown else ""
        return f"<fgh.Distances {{{first}{more}}}>"
