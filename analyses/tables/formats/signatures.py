"""What kind of file some bytes are, told by their content."""

import re

from analyses.text.notices import Refusal

FORMAT_NAMES = {
    "workbook": "spreadsheet workbook",
    "flat_ods": "flat ODS workbook",
    "html": "web page",
    "stata": "Stata file",
    "spss": "SPSS file",
    "parquet": "Parquet file",
}
WITH_SHEETS = ("workbook", "flat_ods", "html")

_PACKED = {
    "workbook": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01[\x00\x01]",
    "spss": rb"\$FL[23]",
    "parquet": rb"PAR1[\x00-\x1f]",
}
_UNREADABLE = (
    (rb"\s{0,8}%PDF-", "a PDF", "Copy the table out of it and paste it here, or upload the spreadsheet it came from."),
    (
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\x00|MM\x00\*|....ftyp(?:hei|mif|avif)|BM....\0\0\0\0",
        "an image",
        "Type the numbers into the grid, or upload the file that the picture was made from.",
    ),
    (
        rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd",
        "compressed",
        "Unpack it and upload what is inside.",
    ),
    (
        rb'\s{0,80}(?:\[\s{0,80})?\{\s{0,80}"[^"]{0,200}" ?:|\{\\rtf',
        "JSON or rich text",
        "Save the table as CSV, or paste its cells.",
    ),
)
_SAVE_AGAIN = "Open it in a spreadsheet, and save it as XLSX or CSV."
_OPENING_BYTES = 2**16
_first_tag = re.compile(
    rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype|!--|\?xml|(?:html|head|meta|style|link|body|div|table|svg|workbook)[\s>]|office:)"
).match


def packed_format(data: bytes) -> str | None:
    for signature, what, advice in _UNREADABLE:
        if re.match(signature, data, re.DOTALL):
            raise unsupported(what, advice)
    return next((name for name, signature in _PACKED.items() if re.match(signature, data)), None)


def markup_format(text: bytes) -> str | None:
    """`text` is UTF-8."""
    opening = text[:_OPENING_BYTES].lower()
    if opening.startswith(b"mime-version:") and b"multipart/related" in opening:
        raise unsupported("a web archive (MHTML)", _SAVE_AGAIN)
    if not _first_tag(opening):
        return None
    if b"<office:document" in opening:
        return "flat_ods"
    if b"<workbook" in opening and b"urn:schemas-microsoft-com:office:spreadsheet" in opening:
        raise unsupported("an Excel 2003 XML spreadsheet", _SAVE_AGAIN)
    if b"<svg" in opening[:1000] or (b"<?xml" in opening[:100] and b"<html" not in opening):
        raise unsupported("XML", "Save the table as CSV, or paste its cells.")
    return "html"


def unsupported(what: str, advice: str) -> Refusal:
    return Refusal("unsupported_format", f"This file is {what}, not a table that can be read. {advice}", field="file")
