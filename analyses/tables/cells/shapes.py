"""A million cells have a few shapes, such as ($1,111.11). Only those are parsed; the digits are cut out in bulk."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analyses.tables.arrays import matches, raw_bytes, shapes_of
from analyses.text.numerals import plain_character

LONGEST_VALUE = 80

_ASCII = bytes(range(128))
_USUAL_SHAPES = 500
_CELLS_FOR_ANOTHER_SHAPE = 50


def plain_characters(cells: pa.Array) -> pa.Array:
    """With any script's digits, and the signs that go with them, as ASCII has them."""
    starts, content = raw_bytes(cells)
    for character in set(content[starts[0] :].tobytes().translate(None, _ASCII).decode(errors="ignore")):
        if (plain := plain_character(character)) != character:
            cells = pc.replace_substring(cells, character, plain)
    return cells


class Shapes:
    """`texts` are the different shapes, and `index` gives each cell's. The first is empty, for unparsed cells."""

    def __init__(self, cells: pa.Array, shapes: pa.Array | None = None) -> None:
        self.cells = cells
        self.starts, self.content = raw_bytes(cells)
        encoded = (shapes_of(cells) if shapes is None else shapes).dictionary_encode()
        index = encoded.indices.fill_null(-1) if cells.null_count else encoded.indices
        self.index: np.ndarray = index.to_numpy() + 1
        distinct = encoded.dictionary
        if len(distinct) > (room := _USUAL_SHAPES + len(cells) // _CELLS_FOR_ANOTHER_SHAPE):
            # So many are prose, or codes. Numbers come first, then the commonest of the rest.
            merit = np.bincount(self.index)[1:] + len(cells) * matches(distinct, r"^[-+]?[\d.,]+(?:[eE][-+]?\d+)?$")
            chosen = np.argsort(-merit, kind="stable")[: max(room, np.count_nonzero(merit > len(cells)))]
            places = np.zeros(len(distinct) + 1, np.int32)
            places[chosen + 1] = np.arange(1, len(chosen) + 1)
            self.index, distinct = places[self.index], distinct.take(chosen)
        self.texts: list[str] = ["", *distinct.to_pylist()]

    def per_cell(self, per_shape: Sequence[Any], dtype: Any) -> np.ndarray:
        return np.array(per_shape, dtype)[self.index]

    def cut(self, starts: np.ndarray, stops: np.ndarray, wanted: np.ndarray) -> pa.Array:
        """Each cell between two of its bytes; null where it is not wanted."""
        offsets = np.full(2 * len(starts) + 1, self.starts[-1], np.int32)
        offsets[:-1:2], offsets[1::2] = self.starts[:-1] + starts, self.starts[:-1] + stops
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(self.content)]
        pieces = pa.Array.from_buffers(pa.string(), 2 * len(starts), buffers)
        return pieces.take(pa.array(np.arange(0, len(pieces), 2, dtype=np.int32), mask=~wanted))

    def weighed(self, weights: Sequence[np.ndarray | None], fields: int) -> np.ndarray:
        """A row for each field and a column for each cell. A shape's weights say what each digit adds to each field."""
        result = np.zeros((fields, len(self.index)))
        order = np.argsort(self.index.astype(np.min_scalar_type(len(self.texts))), kind="stable")
        ends = np.cumsum(np.bincount(self.index, minlength=len(self.texts))).tolist()
        for text, matrix, start, end in zip(self.texts, weights, [0, *ends], ends, strict=False):
            if matrix is not None:
                places = np.flatnonzero(np.frombuffer(text.encode(), np.uint8) == ord("1"))
                for first in range(start, end, 8192):
                    block = slice(first, min(first + 8192, end))
                    rows = block if end - start == len(order) else order[block]
                    digits = self.content.take(self.starts[:-1][rows] + places[:, None]) - np.uint8(ord("0"))
                    result[:, rows] = np.einsum("fd,dr->fr", matrix, digits.astype(float))  # @ would wake threads
        return result
