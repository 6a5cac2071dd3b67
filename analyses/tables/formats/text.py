"""Bytes as lines of UTF-8 text."""

import re

import chardet
import numpy as np

from analyses.text.notices import Refusal

_OPENING_BYTES = 4096
# chardet tells code pages apart by their languages. Left among a table's figures, it takes °C for Thai.
_FIGURES_AS_SPACES = bytes.maketrans(b"0123456789.,;-\t\r\n", b" " * 17)
_OTHER_SCRIPTS_SEPARATORS = {"、": b",", "،": b",", "：": b":", "\u3000": b" "}
_IN_USE = chardet.EncodingEra.MODERN_WEB


def decode(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8, and the encoding that it was in. All of it is judged, since its one accent may come last."""
    encoding = encoding or chardet.detect(
        data.translate(_FIGURES_AS_SPACES), encoding_era=_IN_USE, max_bytes=len(data)
    ).get("encoding")
    if encoding is None:
        message = "This file is not text, a workbook, or a Stata, SPSS or Parquet file. Save the table as CSV or XLSX."
        raise Refusal("unsupported_format", message, field="file")
    try:
        return data.decode(known_encoding(encoding)).encode(), encoding
    except ValueError as error:
        message = f"The file is not valid {encoding}. Choose another encoding, or save it again as UTF-8."
        raise Refusal("wrong_encoding", message, field="encoding") from error


def known_encoding(name: str) -> str:
    try:
        b"1234".decode(name, "replace")
    except (LookupError, ValueError) as error:
        message = f"“{name[:40]}” is not a known encoding. Try utf-8, utf-16 or windows-1252."
        raise Refusal("bad_option", message, field="encoding") from error
    return name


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
        if not re.search(rb"[,;\t|]", text[:_OPENING_BYTES]):
            text = _with_plain_separators(text)
    return text if text.endswith(b"\n") else text + b"\n"


def _with_plain_separators(text: bytes) -> bytes:
    """Other scripts' marks as ASCII's. They come inside names too, so must precede numbers, and 、 outnumber ，."""
    opening = text[:_OPENING_BYTES].decode(errors="ignore")
    uses = {mark: len(re.findall(rf"{mark} ?-?\d", opening)) for mark in (*_OTHER_SCRIPTS_SEPARATORS, "，")}
    for mark, plain in _OTHER_SCRIPTS_SEPARATORS.items():
        if uses[mark] > (uses["，"] if plain == b"," else 0):
            text = _replaced(text, mark, plain)
    return _replaced(text, "，", b",")


def _without_returns(text: bytes) -> bytes:
    codes = np.frombuffer(text, np.uint8)
    if not ((codes[:-1] == ord("\r")) & (codes[1:] != ord("\n"))).any():
        return text.translate(None, b"\r")
    return text.replace(b"\r\r\n" if b"\r\r\n" in text[:_OPENING_BYTES] else b"\r\n", b"\n").replace(b"\r", b"\n")


def _replaced(text: bytes, character: str, new: bytes) -> bytes:
    """One byte is found many times faster than three."""
    old = character.encode()
    return text.replace(old, new) if old[0] in text else text
