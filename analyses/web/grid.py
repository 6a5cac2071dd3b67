"""What passes between the typing grid and the server: tab-separated text with the names on its first line."""

import csv
import io

from analyses.models import Dataset
from analyses.services.loading import text_rows
from analyses.tables.table import ColumnInfo, Table

GRID_ROWS = 500
GRID_COLUMNS = 20


def fits_in_grid(dataset: Dataset, column_count: int) -> bool:
    return dataset.row_count <= GRID_ROWS and column_count <= GRID_COLUMNS


def heading(info: ColumnInfo) -> str:
    """The grid has no row of units, so a column goes in, and comes back, with its unit in its name."""
    return f"{info.name} ({info.unit})" if info.unit else info.name


def grid_text(table: Table) -> str:
    text = io.StringIO()
    header = [heading(column.info) for column in table.columns]
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows([header, *text_rows(table, GRID_ROWS)])
    return text.getvalue()


def reading_fields(text: str) -> dict[str, list[str]]:
    """The grid's first row holds names even when they look like numbers. What did not fit in it comes as it was."""
    from_cells = "\t" in text.partition("\n")[0] and text.count("\n") <= GRID_ROWS + 1
    return {"header_row": ["1"], "separator": ["tab"]} if from_cells else {}
