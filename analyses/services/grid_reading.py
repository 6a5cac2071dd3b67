"""Reading the grid's cells as a file, and finding each of them again in the table."""

from collections.abc import Sequence
from itertools import accumulate

from analyses.options import Fields, merged
from analyses.services.data import Upload, from_upload
from analyses.services.grid import TYPED_DATA, Cells, as_lines
from analyses.services.matching import equal_pairs, with_changed_in_place


class GridReading:
    """The cells written out as text and read. That text becomes the dataset's original, to be read again like any."""

    def __init__(self, cells: Cells, fields: Fields, separator: str, units: Sequence[str] = ()) -> None:
        self.cells, self.separator = cells, separator
        self.fields = merged(fields, {"header_row": ["1"], "separator": [separator]})
        head = [cells.names, units] if units else [cells.names]
        lines = as_lines([*head, *cells.rows], "," if separator == "comma" else "\t")
        self.line_numbers = list(accumulate((line.count("\n") for line in lines), initial=1))[len(head) : -1]
        self.upload = Upload(TYPED_DATA, "".join(lines))
        self.data = from_upload(self.upload, self.fields)
        table = self.data.table
        filled = [line for line, row in zip(self.line_numbers, cells.rows, strict=True) if any(row)]
        lines_read = filled[: table.row_count] if table.lines is None else table.lines.tolist()
        read = {line: row for row, line in enumerate(lines_read)}
        # From the grid's rows and columns to the table's.
        self.rows = {row: read[line] for row, line in enumerate(self.line_numbers) if line in read}
        named = [place for place, name in enumerate(cells.names) if name]
        before, after = [cells.names[place] for place in named], [column.info.name for column in table.columns]
        pairs = with_changed_in_place(equal_pairs(before, after, {}), len(before), len(after))
        self.columns = {named[old]: table.columns[new] for old, new in pairs.items()}

    def again(self, changes: Fields, cells: Cells | None = None, units: Sequence[str] = ()) -> "GridReading":
        return GridReading(cells or self.cells, merged(self.fields, changes), self.separator, units)
