"""One sheet, saved in each workbook format."""

import io
import zipfile
from dataclasses import dataclass
from datetime import timedelta
from html import escape

import openpyxl
import pytest
import xlwt

ODS_TYPE = "application/vnd.oasis.opendocument.spreadsheet"


@dataclass
class Formula:
    text: str = "A2*2"


@dataclass
class Days:
    value: float
    format: str = "h:mm"


def saved(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return file.getvalue()


def parts_of(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist()}


def rewritten(data, old, new):
    parts = parts_of(data)
    assert any(old in part for part in parts.values())
    return zipped({name: part.replace(old, new) for name, part in parts.items()})


def _cells(rows):
    return ((r, c, cell) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell is not None)


def xlsx(rows, merges=(), hidden=()):
    """Behind a cover sheet. Merges are (top, left, bottom, right), from 0; hidden rows count from 1."""
    book = openpyxl.Workbook()
    book.active["A1"] = book.active.title = "Cover"
    sheet = book.create_sheet("Data")
    for r, c, cell in _cells(rows):
        made = sheet.cell(r + 1, c + 1, f"={cell.text}" if isinstance(cell, Formula) else getattr(cell, "value", cell))
        made.number_format = cell.format if isinstance(cell, Days) else made.number_format
    for top, left, bottom, right in merges:
        sheet.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
    for row in hidden:
        sheet.row_dimensions[row].hidden = True
    return saved(book.save)


def xls(rows, merges=(), hidden=()):
    book = xlwt.Workbook()
    book.add_sheet("Cover").write(0, 0, "Cover")
    sheet = book.add_sheet("Data")
    for r, c, cell in _cells(rows):
        if isinstance(cell, Days):
            sheet.write(r, c, cell.value, xlwt.easyxf(num_format_str=cell.format))
        else:
            sheet.write(r, c, xlwt.Formula(cell.text) if isinstance(cell, Formula) else cell)
    sheet.merged_ranges.extend((top, bottom, left, right) for top, left, bottom, right in merges)
    for row in hidden:
        sheet.row(row - 1).hidden = True
    return saved(book.save)


def _ods_cell(cell, spans):
    if isinstance(cell, Formula):
        about = f'table:formula="of:={cell.text}"'
    elif isinstance(cell, Days):
        minutes = timedelta(days=abs(cell.value)) // timedelta(minutes=1)
        about = f'office:value-type="time" office:time-value="{"-" * (cell.value < 0)}PT{minutes // 60:02}H{minutes % 60:02}M00S"'  # noqa: E501
    elif isinstance(cell, str):
        about = 'office:value-type="string"'
    else:
        about = "" if cell is None else f'office:value-type="float" office:value="{cell}"'
    text = f"<text:p>{escape(cell)}</text:p>" if isinstance(cell, str) else ""
    return f"<table:table-cell {about}{spans}>{text}</table:table-cell>"


def flat_ods(rows, merges=(), hidden=()):
    spans = {
        (
            top,
            left,
        ): f' table:number-rows-spanned="{bottom - top + 1}" table:number-columns-spanned="{right - left + 1}"'
        for top, left, bottom, right in merges
    }
    body = "".join(
        "<table:table-row"
        + ' table:visibility="filter"' * (r + 1 in hidden)
        + f">{''.join(_ods_cell(cell, spans.get((r, c), '')) for c, cell in enumerate(row))}</table:table-row>\n"
        for r, row in enumerate(rows)
    )
    cover = f'<table:table table:name="Cover"><table:table-row>{_ods_cell("Cover", "")}</table:table-row></table:table>'
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<office:document office:mimetype="{ODS_TYPE}"><office:body>'
        f'<office:spreadsheet>{cover}<table:table table:name="Data">{body}</table:table>'
        "</office:spreadsheet></office:body></office:document>"
    ).encode()


def ods(rows, merges=(), hidden=()):
    content = flat_ods(rows, merges, hidden)
    return zipped({"mimetype": ODS_TYPE, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


every_format = pytest.mark.parametrize("book", [xlsx, xls, ods, flat_ods])
