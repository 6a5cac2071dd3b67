"""Run as a script, in a process of its own: a small packed file can make these libraries balloon or abort.

The file comes on standard input. Out goes a line of JSON, then a sheet as tab-separated text or typed columns as
an Arrow stream. It imports only what its format needs, and nothing of this project, so that it starts at once.
"""

import csv
import io
import json
import re
import sys
from datetime import timedelta
from itertools import islice
from typing import Any

_ROWS_SEARCHED = 500
_VALUES_IN_A_TABLE = 6
_looks_like_a_value = re.compile(r"\W{0,3}\d[\d .,:/-]*\W{0,2}").fullmatch

Answer = tuple[dict[str, Any], Any]


class Stop(Exception):
    """Carries the JSON line that says why there is no table."""


class Without:
    """pyarrow imports pandas and NumPy if it can, which takes longer than reading most files."""

    def __init__(self, *modules: str) -> None:
        self.modules = modules

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name in self.modules:
            raise ModuleNotFoundError(name)


def main() -> None:
    job = json.loads(sys.argv[1])
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (job["seconds"], job["seconds"]))
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_DATA, (job["memory"], job["memory"]))
    source = io.BytesIO(sys.stdin.buffer.read())
    try:
        facts, content = (_workbook if job["format"] == "workbook" else _typed)(source, job)
        if len(content) > 2 * job["max_bytes"]:
            raise MemoryError
    except Stop as stop:
        facts, content = stop.args[0], b""
    except MemoryError:
        facts, content = {"problem": "size"}, b""
    except Exception as error:
        facts, content = {"problem": "password" if "password" in str(error).lower() else "damaged"}, b""
    sys.stdout.buffer.write(json.dumps(facts).encode() + b"\n")
    sys.stdout.buffer.write(content)


def _check(rows: int, columns: int, job: dict[str, Any]) -> None:
    if rows * columns > job["max_cells"]:
        raise MemoryError


def _workbook(source: io.BytesIO, job: dict[str, Any]) -> Answer:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(source)
    listed = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in listed]
    candidates = [sheet.name for sheet in sorted(listed, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)]
    if wanted := job["sheet"]:
        numbered = {f"{mark}{place}": name for place, name in enumerate(names, 1) for mark in ("", "#")}
        known = numbered | {name.strip().casefold(): name for name in names}
        if wanted.strip().casefold() not in known:
            raise Stop({"problem": "sheet", "sheets": names})
        candidates = [known[wanted.strip().casefold()]]

    best: tuple[float, Any] = (-1, None)
    for name in candidates:
        sheet = book.get_sheet_by_name(name)
        _check(sheet.total_height + 1, sheet.total_width + 1, job)
        if (merit := _merit(sheet)) > best[0]:
            best = merit, sheet
        if merit >= _VALUES_IN_A_TABLE:
            break
    sheet, out = best[1], io.TextIOWrapper(io.BytesIO(), "utf-8", "replace", newline="")
    rows = sheet.to_python(skip_empty_area=False)
    if sheet.total_width:
        csv.writer(out, delimiter="\t", lineterminator="\n").writerows(map(_cell_text, row) for row in rows)
    else:
        out.writelines(f"{_cell_text(cell)}\n" for (cell,) in rows)
    return {"sheet": sheet.name, "sheets": names}, out.detach().getvalue()


def _merit(sheet: Any) -> float:
    """Values side by side make a table. Lone ones, as in a list of contents, count only if no sheet has any."""
    if not sheet.height:
        return 0
    counts = [
        sum(bool(_looks_like_a_value(cell)) if isinstance(cell, str) else 1 for cell in row)
        for row in islice(sheet.iter_rows(), _ROWS_SEARCHED)
    ]
    return sum(count for count in counts if count > 1) + counts.count(1) / (_ROWS_SEARCHED + 1)


def _cell_text(cell: object) -> str:
    if type(cell) is float:
        text = repr(cell)
        # A fourth decimal keeps the workbook's own 1.234 from ever being taken for a thousand and more.
        return text + "0" if text[-4:-3] == "." and "e" not in text else text.removesuffix(".0")
    if isinstance(cell, str):
        return cell.replace("\n", " ").replace("\r", " ")
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(cell.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
    return str(cell)


def _typed(source: io.BytesIO, job: dict[str, Any]) -> Answer:
    sys.meta_path.insert(0, Without("pandas", "numpy") if job["format"] == "parquet" else Without("pandas"))
    import pyarrow as pa

    names, columns = (_parquet if job["format"] == "parquet" else _statistical)(source, job)
    plain = [(name, column) for name, column in zip(names, map(_plain, columns), strict=True) if column is not None]
    table = pa.table([column for _, column in plain], names=[name for name, _ in plain])
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return {"left_out": len(names) - len(plain)}, sink.getvalue()


def _check_shape(rows: int, columns: int, job: dict[str, Any]) -> None:
    if rows > job["max_rows"] or columns > job["max_columns"]:
        raise Stop({"problem": "shape", "rows": rows, "columns": columns})
    _check(rows, columns, job)


def _parquet(source: io.BytesIO, job: dict[str, Any]) -> tuple[list[str], list[Any]]:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(source)
    _check_shape(file.metadata.num_rows, len(file.schema_arrow), job)
    table = file.read(use_threads=False)
    return table.column_names, table.columns


def _statistical(source: io.BytesIO, job: dict[str, Any]) -> tuple[list[str], list[Any]]:
    import pyarrow as pa
    import pyreadstat

    read: Any = pyreadstat.read_dta if job["format"] == "stata" else pyreadstat.read_sav
    _, about = read(source, metadataonly=True, output_format="dict", encoding=job["encoding"])
    _check_shape(about.number_rows or 0, about.number_columns, job)
    source.seek(0)
    data, about = read(source, output_format="dict", encoding=job["encoding"])
    single = {name for name, kind in about.readstat_variable_types.items() if kind == "float"}
    columns = {name: pa.array(values) for name, values in data.items()}
    return list(columns), [
        column.cast(pa.float32()) if name in single and column.type == pa.float64() else column
        for name, column in columns.items()
    ]


def _plain(column: Any) -> Any:
    """As doubles, timestamps or text; None for lists, blobs and the like."""
    import pyarrow as pa

    kind = column.type
    if kind in (pa.float64(), pa.timestamp("us")):
        return column  # A cast would import pyarrow.compute, which is slow.
    if pa.types.is_dictionary(kind):
        return _plain(column.cast(kind.value_type))
    if pa.types.is_float32(kind) or pa.types.is_decimal(kind):
        # By way of its shortest decimal, a single-precision 3.58 stays 3.58.
        return column.cast(pa.string()).cast(pa.float64())
    if pa.types.is_floating(kind) or pa.types.is_integer(kind) or pa.types.is_null(kind):
        return column.cast(pa.float64(), safe=False)
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return column.cast(pa.timestamp("us"), safe=False)
    if pa.types.is_duration(kind):
        import pyarrow.compute as pc

        microseconds = column.cast(pa.duration("us"), safe=False).cast(pa.int64())
        return pc.divide(microseconds.cast(pa.float64(), safe=False), 1e6)
    try:
        text = column.cast(pa.string())
        text.validate(full=True)
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return None
    return text


if __name__ == "__main__":
    main()
