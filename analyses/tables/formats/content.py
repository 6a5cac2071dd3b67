"""What kind of file some bytes are, told by their content, and their text if they are text."""

import re
from typing import Any

import chardet
import numpy as np

from analyses.text.notices import Refusal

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
        rb"(?i:(?:\xef\xbb\xbf)?\s{0,80}<(?:!doctype|html|table|\?xml|svg))",
        "a web page or XML",
        "Open it, copy the table and paste it here; or save it from a spreadsheet as XLSX or CSV.",
    ),
    (
        rb'\s{0,80}(?:\[\s{0,80})?\{\s{0,80}"[^"]{0,200}" ?:|\{\\rtf',
        "JSON or rich text",
        "Save the table as CSV, or paste its cells.",
    ),
)
_ENOUGH_ASCII = 4096
# Among digits, a Western file's ° and µ score best as Thai letters.
_CANDIDATES: dict[str, Any] = {
    "encoding_era": chardet.EncodingEra.MODERN_WEB,
    "exclude_encodings": ["cp874", "tis-620"],
}


def packed_format(data: bytes) -> str | None:
    for signature, what, advice in _UNREADABLE:
        if re.match(signature, data, re.DOTALL):
            raise Refusal(
                "unsupported_format", f"This file is {what}, not a table that can be read. {advice}", field="file"
            )
    return next((name for name, signature in _PACKED.items() if re.match(signature, data)), None)


def decode(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8, and the encoding that it was in."""
    encoding = encoding or chardet.detect(data, max_bytes=_reach(data), **_CANDIDATES)["encoding"]
    if encoding is None:
        message = "This file is not text, a workbook, or a Stata, SPSS or Parquet file. Save the table as CSV or XLSX."
        raise Refusal("unsupported_format", message, field="file")
    try:
        return data if encoding == "ascii" and data.isascii() else data.decode(encoding).encode(), encoding
    except LookupError as error:
        message = f"“{encoding[:40]}” is not a known encoding. Try utf-8, utf-16 or windows-1252."
        raise Refusal("bad_option", message, field="encoding") from error
    except ValueError as error:
        message = f"The file is not valid {encoding}. Choose another encoding, or save it again as UTF-8."
        raise Refusal("wrong_encoding", message, field="encoding") from error


def _reach(data: bytes) -> int:
    """To just past the last byte beyond ASCII: chardet's own 200 KB could miss it, and plain digits only mislead it."""
    if data.isascii():
        return _ENOUGH_ASCII
    backwards = (np.frombuffer(data, np.uint8) > 127)[::-1]
    return max(len(data) - int(backwards.argmax()) + 8, 24)


def plain_lines(text: bytes) -> bytes:
    """One kind of line end, after the last line too, and none of the marks that editors and loggers leave."""
    text = text.removeprefix("\ufeff".encode())
    if b"\r" in text:
        text = _without_returns(text)
    for control in b"\0\x0c\x1a":
        if control in text:
            text = text.replace(bytes([control]), b"")
    if not text.isascii():
        for invisible in "\ufeff\u200b\u200e\u200f":
            text = _replaced(text, invisible, b"")
        text = _replaced(text, "│", b"|")
        if not re.search(rb"[,;\t|]", text[:_ENOUGH_ASCII]):
            text = text.replace("，".encode(), b",")
    return text if text.endswith(b"\n") else text + b"\n"


def _without_returns(text: bytes) -> bytes:
    codes = np.frombuffer(text, np.uint8)
    if not ((codes[:-1] == ord("\r")) & (codes[1:] != ord("\n"))).any():
        return text.translate(None, b"\r")
    return text.replace(b"\r\r\n" if b"\r\r\n" in text[:_ENOUGH_ASCII] else b"\r\n", b"\n").replace(b"\r", b"\n")


def _replaced(text: bytes, character: str, new: bytes) -> bytes:
    """One byte is found many times faster than three."""
    old = character.encode()
    return text.replace(old, new) if old[0] in text else text
