"""Bytes or text in, a Table of typed columns out, with notes on how it was read."""

from analyses.tables.cells.missing_codes import suspected_missing_codes
from analyses.tables.cells.obstacles import why_not_numbers
from analyses.tables.cells.ways import TIME_OF_DAY, WAYS, way_of
from analyses.tables.lookup import find_column, require_settled
from analyses.tables.read import read_table
from analyses.tables.stored import cell_texts, column_from_bytes, column_to_bytes, for_viewer
from analyses.tables.table import Column, ColumnInfo, Kind, Limits, Question, Reading, ReadOptions, Table

__all__ = [
    "TIME_OF_DAY",
    "WAYS",
    "Column",
    "ColumnInfo",
    "Kind",
    "Limits",
    "Question",
    "ReadOptions",
    "Reading",
    "Table",
    "cell_texts",
    "column_from_bytes",
    "column_to_bytes",
    "find_column",
    "for_viewer",
    "read_table",
    "require_settled",
    "suspected_missing_codes",
    "way_of",
    "why_not_numbers",
]
