"""A Stata or SPSS file's columns as they are stored, with the formats and labels that say what they mean."""

import io
from typing import Any

import pyarrow as pa
import pyreadstat

from .columns import as_stream, plain
from .job import Facts, Job

_BYTE_FOR_BYTE = "ISO-8859-1"


def read_statistical(data: bytes, job: Job) -> tuple[Facts, pa.Buffer]:
    # pyreadstat knows encodings by other names than Python's, and gives up at one byte that does not fit.
    if not job.encoding:
        try:
            return _columns(data, job, None)
        except (pyreadstat.ReadstatError, UnicodeError):
            pass
    return _columns(data, job, job.encoding or _declared_encoding(data, job))


def _declared_encoding(data: bytes, job: Job) -> str:
    if job.format == "stata":
        return "utf-8" if data.startswith((b"118", b"119"), len(b"<stata_dta><header><release>")) else "cp1252"
    try:
        return _read(data, job, metadataonly=True)[1].file_encoding or "cp1252"
    except (pyreadstat.ReadstatError, UnicodeError):
        return "utf-8"  # The bad byte is in a name or a label.


def _read(data: bytes, job: Job, **options: Any) -> Any:
    read: Any = pyreadstat.read_dta if job.format == "stata" else pyreadstat.read_sav
    return read(io.BytesIO(data), output_format="dict", disable_datetime_conversion=True, **options)


def _columns(data: bytes, job: Job, encoding: str | None) -> tuple[Facts, pa.Buffer]:
    def text(raw: str) -> str:
        return raw.encode(_BYTE_FOR_BYTE).decode(encoding, "replace") if encoding else raw

    read_in = encoding and _BYTE_FOR_BYTE
    _, about = _read(data, job, metadataonly=True, encoding=read_in)
    job.check_shape(about.number_rows or 0, about.number_columns)
    stored, about = _read(data, job, encoding=read_in)
    columns, facts = [], []
    for name, values in stored.items():
        kind = about.readstat_variable_types[name]
        if kind == "string":
            column = pa.array([value and text(value) for value in values] if encoding else values, pa.string())
        else:
            column = pa.array(values, pa.float64())
        job.check_shape(len(column), len(stored))  # An SPSS file need not say how many rows it has.
        shown_as = about.original_variable_types.get(name) or ""
        is_moment = shown_as.lstrip("%-").startswith(("tc", "tC"))  # Its shortest decimal is another moment.
        columns.append(plain(column.cast(pa.float32())) if kind == "float" and not is_moment else column)
        labels = about.variable_value_labels.get(name, {}).items()
        facts.append(
            {
                "format": shown_as,
                "measure": about.variable_measure.get(name),
                "labels": [(code, text(label)) for code, label in labels if not isinstance(code, str)],
            }
        )
    return {"left_out": 0, "columns": facts}, as_stream(list(map(text, stored)), columns)
