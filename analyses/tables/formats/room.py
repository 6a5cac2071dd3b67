"""How much work a file is. The reader asks its caller for room before it does much."""

import io
import zipfile
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from analyses.tables.formats.signatures import WITH_SHEETS

HEAVY_CELLS = 250_000
BYTES_A_CELL = 8
_TYPED_BYTES_A_CELL = 2
_XML_BYTES_A_CELL = 40

Room = Callable[[int], AbstractContextManager[None]]  # given a number of cells, it waits until they may be unfolded


def any_room(cells: int) -> AbstractContextManager[None]:
    return nullcontext()


def cells_in(size: int) -> int:
    """About how many cells so many bytes hold, unless they are packed."""
    return size // BYTES_A_CELL


def declared_cells(data: bytes, kind: str) -> int:
    """About how many cells a packed file holds, by its own account. It may unfold to many more."""
    if kind not in WITH_SHEETS:
        return len(data) // _TYPED_BYTES_A_CELL
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist() if data.startswith(b"PK") else []
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OverflowError):
        parts = []
    return max(cells_in(len(data)), sum(part.file_size for part in parts) // _XML_BYTES_A_CELL)
