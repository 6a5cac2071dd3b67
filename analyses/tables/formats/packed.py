"""Workbooks and Stata, SPSS and Parquet files, read by a child process that has caps on its memory and time."""

import json
import os
import subprocess
import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from analyses.tables.arrays import tidied
from analyses.tables.cells.columns import RawColumn, type_columns
from analyses.tables.cells.dates import in_range
from analyses.tables.cells.numerals import finite
from analyses.tables.layout.naming import unique_names
from analyses.tables.remarks import Remarks, check_size, no_rows, too_many_cells
from analyses.tables.table import Column, Limits, ReadOptions
from analyses.text.digits import count
from analyses.text.notices import Refusal

FORMAT_NAMES = {"workbook": "workbook", "stata": "Stata file", "spss": "SPSS file", "parquet": "Parquet file"}
MEMORY_BYTES = 2 * 2**30
SECONDS = 90

_SCRIPT = Path(__file__).with_name("unpack.py")
# Thread pools and pooled allocators reserve memory that would count against the cap.
_LEAN = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "RUST_BACKTRACE": "0",
}


def unpack(data: bytes, kind: str, options: ReadOptions, limits: Limits) -> tuple[dict[str, Any], bytes]:
    sheet, encoding = (option and option[:200] for option in (options.sheet, options.encoding))
    job = asdict(limits) | {
        "format": kind,
        "sheet": sheet,
        "encoding": encoding,
        "memory": MEMORY_BYTES,
        "seconds": SECONDS,
    }
    command = [sys.executable, "-P", str(_SCRIPT), json.dumps(job)]
    try:
        child = subprocess.run(command, input=data, capture_output=True, timeout=2 * SECONDS, env=os.environ | _LEAN)
    except subprocess.TimeoutExpired as error:
        raise too_many_cells(limits) from error
    if child.returncode < 0 or b"memory" in child.stderr.lower():
        raise too_many_cells(limits)
    line, _, content = child.stdout.partition(b"\n")
    facts: dict[str, Any] = json.loads(line) if child.returncode == 0 else {"problem": "damaged"}
    match facts.get("problem"):
        case None:
            return facts, content
        case "sheet":
            sheets = ", ".join(f"“{name}”" for name in facts["sheets"][:30])
            raise Refusal("unknown_sheet", f"There is no sheet “{sheet}”. Choose from {sheets}.", field="sheet")
        case "password":
            raise Refusal("locked_file", "This workbook has a password. Save a copy without one.", field="file")
        case "size" | "shape":
            check_size(limits, rows=facts.get("rows", 0), columns=facts.get("columns", 0))
            raise too_many_cells(limits)
    what = "It is damaged, or is another kind of document or a ZIP archive" if kind == "workbook" else "It is damaged"
    message = f"The file could not be read as a {FORMAT_NAMES[kind]}. {what}. Save the table again, as XLSX or CSV."
    raise Refusal("damaged_file", message, field="file")


def typed_columns(
    facts: dict[str, Any], stream: bytes, options: ReadOptions, remarks: Remarks
) -> tuple[tuple[Column, ...], ReadOptions]:
    table = pa.ipc.open_stream(stream).read_all()
    if not table.num_rows:
        raise no_rows("file")
    if facts["left_out"]:
        remarks.note("nested_columns", f"Left out {count(facts['left_out'], 'column')} of lists or binary data.")
    clean = {pa.string(): tidied, pa.float64(): finite, pa.timestamp("us"): in_range}
    raw = [
        RawColumn(name, clean[column.type](column.combine_chunks()))
        for name, column in zip(unique_names(table.column_names), table.columns, strict=True)
    ]
    return type_columns(raw, replace(options, sheet=None, header_row=None, separator=None), native=False)
