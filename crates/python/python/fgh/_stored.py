"""The form in which graphs, grids and distances are pickled.

A pickle is stored data, so it must open in every later release. Its state is a version, some plain
values, and arrays as little-endian bytes with a checksum. It names no private class, and none of
NumPy's.
"""

import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

VERSION = 1

State = dict[str, Any]


def pack(values: State, arrays: dict[str, NDArray[Any]]) -> State:
    stored = {}
    for name, array in arrays.items():
        dtype = array.dtype.newbyteorder("<")
        data = array.astype(dtype, copy=False).tobytes()
        stored[name] = (dtype.str, array.shape, data, zlib.crc32(data))
    return {"version": VERSION, "values": values, "arrays": stored}


def unpack(state: State) -> tuple[State, dict[str, NDArray[Any]]]:
    if state["version"] > VERSION:
        raise ValueError(f"the pickle has version {state['version']}, which needs a newer fgh")
    arrays = {}
    for name, (dtype, shape, data, checksum) in state["arrays"].items():
        if zlib.crc32(data) != checksum:
            raise ValueError(f"the pickle is damaged: its {name} fail their checksum")
        # The copy is aligned, and in this machine's byte order.
        native = np.dtype(dtype).newbyteorder("=")
        arrays[name] = np.frombuffer(data, dtype).astype(native).reshape(shape)
    return state["values"], arrays
