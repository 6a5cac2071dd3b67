"""Whole-column operations that the rest of the reader shares."""

import re
from collections.abc import Callable
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_PROBE = 10_000
_FEW_CELLS = 200
_SHORT_CELL = 32


def flags(array: pa.Array) -> np.ndarray:
    """Booleans for NumPy, with null as False."""
    return (array.fill_null(False) if array.null_count else array).to_numpy(zero_copy_only=False)


def places(mask: np.ndarray) -> np.ndarray:
    """Where it is true, which in a clean table is everywhere."""
    return np.arange(len(mask), dtype=np.int32) if mask.all() else np.flatnonzero(mask)


def blanked(array: pa.Array, where: np.ndarray) -> pa.Array:
    return pc.if_else(pa.array(where), pa.scalar(None, array.type), array) if where.any() else array


def kept(array: pa.Array, keep: np.ndarray) -> pa.Array:
    """The cells that a mask keeps; without a copy, where only the end is cut off."""
    size = np.count_nonzero(keep)
    if size == len(array):
        return array
    return array[:size] if keep[:size].all() else array.filter(keep)


def tidied(cells: pa.Array) -> pa.Array:
    """Without outer spaces, and null where that leaves nothing."""
    # As signed bytes, spaces and everything beyond ASCII sort first. Most columns have neither.
    if raw_bytes(cells)[1].view(np.int8).min(initial=127) <= ord(" "):
        cells = pc.utf8_trim_whitespace(cells)
    offsets = raw_bytes(cells)[0]
    return blanked(cells, offsets[1:] == offsets[:-1])


def raw_bytes(cells: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """Where each cell starts, and the bytes of all the cells, for tests that must cost next to nothing."""
    _, offsets, content = cells.buffers()
    starts = np.frombuffer(offsets, np.int32, len(cells) + 1, 4 * cells.offset)
    return starts, np.frombuffer(content or b"", np.uint8, starts[-1])


def first_bytes(cells: pa.Array) -> np.ndarray:
    """0 for a null cell."""
    starts, content = raw_bytes(cells)
    first = content.take(starts[:-1], mode="clip") if len(content) else np.zeros(len(cells), np.uint8)
    return first * flags(cells.is_valid()) if cells.null_count else first


def translated(cells: pa.Array, old: bytes, new: bytes) -> pa.Array:
    """With ASCII characters swapped one for one."""
    validity, offsets, _ = cells.buffers()
    content = raw_bytes(cells)[1].tobytes().translate(bytes.maketrans(old, new))
    return pa.Array.from_buffers(
        cells.type, len(cells), [validity, offsets, pa.py_buffer(content)], offset=cells.offset
    )


def shapes_of(cells: pa.Array) -> pa.Array:
    """With every digit as 1. A long column has few shapes, so a costly pattern need be tried on those alone."""
    return translated(cells, b"023456789", b"1" * 9)


def repeats(cells: pa.Array) -> bool:
    """Whether a long column has so many equal cells that working on the different ones pays."""
    return len(cells) >= _PROBE and len(cells[:_PROBE].unique()) <= 0.95 * _PROBE


def matches_by_distinct(cells: pa.Array, pattern: str) -> np.ndarray:
    """Try a costly pattern, once for each different cell where cells repeat."""
    if not repeats(cells):
        return matches(cells, pattern)
    encoded = cells.dictionary_encode()
    return flags(pa.array(matches(encoded.dictionary, pattern)).take(encoded.indices))


def matches(cells: pa.Array, pattern: str) -> np.ndarray:
    """Which cells the pattern is found in."""
    if cells.null_count == len(cells):
        return np.zeros(len(cells), bool)
    # Arrow compiles its pattern at every call, which is most of the time that a wide, short table takes.
    if len(cells) - cells.null_count <= _FEW_CELLS and cells.type == pa.string() and (search := _compiled(pattern)):
        texts = cells.drop_null().to_pylist() if cells.null_count else cells.to_pylist()
        together = "".join(texts)
        if together.isascii() and together.isprintable() and max(map(len, texts)) <= _SHORT_CELL:
            found = flags(cells.is_valid()).copy() if cells.null_count else np.ones(len(cells), bool)
            found[found] = [search(text) is not None for text in texts]
            return found
    return flags(pc.match_substring_regex(cells, pattern))


@lru_cache(maxsize=256)
def _compiled(pattern: str) -> Callable[[str], object] | None:
    """On short, printable ASCII, `re` agrees with RE2 and cannot backtrack far. None for a pattern only RE2 takes."""
    try:
        return None if re.search(r"\[:[a-z]+:\]", pattern) else re.compile(pattern).search
    except re.error:
        return None


def rewritten(cells: pa.Array, where: np.ndarray, function: Callable[[pa.Array], pa.Array]) -> pa.Array:
    """Apply a costly function only to the cells that need it."""
    if not where.any():
        return cells
    mask = pa.array(where)
    return pc.replace_with_mask(cells, mask, function(cells.filter(mask)))


def joined(*parts: pa.Array | str, separator: str = "") -> pa.Array:
    return pc.binary_join_element_wise(*parts, separator)


def spread(cells: pa.Array, size: int) -> list[str]:
    """Some filled cells from all along a column."""
    filled = cells.drop_null() if cells.null_count else cells
    return (filled.take(_scattered(size, len(filled))) if len(filled) > size else filled).to_pylist()


@lru_cache(maxsize=16)
def _scattered(count: int, length: int) -> pa.Array:
    """Places by steps of the golden ratio, which never fall in with a pattern that repeats every few rows."""
    return pa.array((np.arange(count) * 0.6180339887 % 1 * length).astype(np.int64))
