"""A workbook that calamine refuses, without the flaws that need not cost the rest of its cells."""

import io
import re
from zipfile import ZipFile

from .job import Job
from .ods import unfolded_cells
from .sheet import LAST_DATE

_ODS_PARTS = {"mimetype": b"application/vnd.oasis.opendocument.spreadsheet"}
_ODS_DEFAULTS = {"META-INF/manifest.xml": b"<manifest/>"}
_REPLACEMENT = "\ufffd".encode()
_STRAY_AMPERSAND = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos|#0*[1-9]\d{0,4}|#x0*[1-9a-fA-F][0-9a-fA-F]{0,4});)")
_XLSX_CELL = re.compile(rb"(<(?:\w+:)?c)((?:\s[^>/]*)?)(>(?:<(?:\w+:)?f\b[^<]*(?:</(?:\w+:)?f>)?)?<(?:\w+:)?v>)([^<]+)")
_ODS_NUMBER = re.compile(rb'<table:table-cell\s[^>]*?office:value="([^"]*)"[^>]*>')


def packaged(flat_ods: bytes) -> bytes:
    """Flat ODS is the parts of an ODS in one XML document."""
    return _zipped(_ODS_PARTS | _ODS_DEFAULTS | {"content.xml": flat_ods})


def mended(data: bytes, job: Job) -> bytes:
    if not data.startswith(b"PK"):
        from .xls import without_impossible_times

        return without_impossible_times(data)
    archive = ZipFile(io.BytesIO(data))
    parts = {name: _well_formed(archive.read(name)) for name in archive.namelist() if name.endswith((".xml", ".rels"))}
    if "content.xml" in parts:
        job.check_cells(unfolded_cells(parts["content.xml"]))  # calamine does not say that this is why.
        content = _ODS_NUMBER.sub(_ods_cell, parts["content.xml"])
        return _zipped(_ODS_PARTS | _ODS_DEFAULTS | parts | {"content.xml": content})
    shared = b"".join(part for name, part in parts.items() if name.lower().endswith("sharedstrings.xml"))
    strings = len(re.findall(rb"<(?:\w+:)?si[\s>/]", shared))
    return _zipped({name: _XLSX_CELL.sub(lambda cell: _xlsx_cell(cell, strings), part) for name, part in parts.items()})


def _zipped(parts: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return buffer.getvalue()


def _well_formed(xml: bytes) -> bytes:
    return _STRAY_AMPERSAND.sub(b"&amp;", xml.decode(errors="replace").encode())


def _xlsx_cell(cell: re.Match[bytes], strings: int) -> bytes:
    """A value that is not what its cell says becomes text, which a fit names as unread."""
    start, attributes, between, value = cell.groups()
    kind = b"".join(re.findall(rb'\st="([^"]*)"', attributes)) or b"n"
    if kind == b"n" and _is_number(value):
        if abs(float(value)) > LAST_DATE:
            attributes = re.sub(rb'\ss="\d+"', b"", attributes)
    elif kind == b"s" and not (value.isdigit() and int(value) < strings):
        attributes, value = attributes.replace(b't="s"', b't="str"'), _REPLACEMENT
    elif kind not in (b"s", b"e", b"d") and not (kind == b"b" and value in (b"0", b"1")):
        attributes = re.sub(rb'\st="[^"]*"', b"", attributes) + b' t="str"'
    return start + attributes + between + value


def _ods_cell(cell: re.Match[bytes]) -> bytes:
    if _is_number(cell[1]):
        return cell[0]
    text = b'office:value-type="string" office:string-value="%b"' % cell[1]
    return re.sub(rb'\soffice:value-type="[^"]*"', b"", cell[0]).replace(b'office:value="%b"' % cell[1], text)


def _is_number(text: bytes) -> bool:
    return bool(re.fullmatch(rb"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?", text))
