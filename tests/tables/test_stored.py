import csv
import io

import pyarrow as pa

from analyses.tables import cell_texts, column_from_bytes, column_to_bytes, for_viewer
from tests.tables.helpers import read

TEXT = (
    'when;who;mass\n14.03.2024;"a\t""b""";1.234,5\n15.03.2024 10:30;NA;secret\n16.03.2024;;1,250\n17.03.2024;c;1e-20\n'
)


def test_a_stored_column_comes_back_the_same():
    for column in read(TEXT).columns:
        assert column_from_bytes(column.info, column_to_bytes(column)) == column


def test_the_stored_format_is_an_arrow_stream():
    stored = pa.ipc.open_stream(column_to_bytes(read(TEXT)["mass"])).read_all()
    assert stored.to_pydict() == {"values": [1234.5, None, 1.25, 1e-20], "unread": [None, "secret", None, None]}


def test_a_viewer_gets_the_values_and_which_cells_were_unread_but_not_their_text():
    column = read(TEXT)["mass"]
    shared = for_viewer(column)
    assert (shared.values, shared.unread.to_pylist()) == (column.values, [None, "", None, None])
    assert b"secret" not in b"".join(buffer.to_pybytes() for buffer in shared.unread.buffers())


def test_cells_sent_through_the_grid_read_back_the_same():
    table = read(TEXT)
    grid = io.StringIO()
    cells = ([column.info.name, *cell_texts(column, range(4))] for column in table.columns)
    csv.writer(grid, delimiter="\t").writerows(zip(*cells, strict=True))
    assert read(grid.getvalue()).columns == table.columns
