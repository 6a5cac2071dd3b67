"""A workbook's sheets. calamine gives their cells; what it leaves out is read from the file by each format's module."""

import io
from collections.abc import Iterable
from typing import Any, Protocol

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from .job import Job
from .sheet import Marks, Rows


class Book(Protocol):
    names: list[str]
    visible_first: list[str]

    def top(self, name: str) -> Iterable[list[Any]]:
        """The sheet's rows one at a time, for a look at the first."""

    def rows(self, name: str) -> Rows: ...

    def marks(self, name: str, timed: list[int]) -> Marks:
        """With the stored numbers of the `timed` columns."""


class CalamineBook:
    def __init__(self, data: bytes, job: Job) -> None:
        self._data, self._job = data, job
        self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        self._loaded: CalamineSheet | None = None
        listed = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.names = [sheet.name for sheet in listed]
        self.visible_first = [s.name for s in sorted(listed, key=lambda s: s.visible != SheetVisibleEnum.Visible)]
        self._parts: Any = None
        if data.startswith(b"PK"):
            from zipfile import ZipFile

            self._parts = ZipFile(io.BytesIO(data))
        self._is_ods = self._parts is not None and "content.xml" in self._parts.namelist()

    def _sheet(self, name: str) -> CalamineSheet:
        if self._loaded is None or self._loaded.name != name:
            self._loaded = None  # Two large sheets are never held at once.
            self._loaded = self._book.get_sheet_by_name(name, load_merged_cells=not self._is_ods)
            self._job.check_cells((self._loaded.total_height + 1) * (self._loaded.total_width + 1))
        return self._loaded

    def top(self, name: str) -> Iterable[list[Any]]:
        sheet = self._sheet(name)
        return sheet.iter_rows() if sheet.height else ()

    def rows(self, name: str) -> Rows:
        rows: Rows = self._sheet(name).to_python(skip_empty_area=False)
        if self._is_ods:
            from .ods import read_durations

            read_durations(rows)
        return rows

    def marks(self, name: str, timed: list[int]) -> Marks:
        try:
            marks = self._search(name, timed)
        except MemoryError:
            raise
        except Exception:  # The cells have been read, and are not lost to an oddity elsewhere in the file.
            marks = Marks(searched=False)
        if not self._is_ods:
            marks.merges = self._sheet(name).merged_cell_ranges
        return marks

    def _search(self, name: str, timed: list[int]) -> Marks:
        place = self._book.sheet_names.index(name)
        if self._is_ods:
            from .ods import ods_marks

            return ods_marks(self._parts, place, self._sheet(name).total_height + 1)
        if self._parts is None:
            from .xls import xls_marks

            return xls_marks(self._data, place, timed)
        from .xlsx import xlsx_marks

        return xlsx_marks(self._parts, place, timed)
