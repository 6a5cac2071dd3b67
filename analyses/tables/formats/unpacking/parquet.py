"""A Parquet file's columns."""

import json

import pyarrow as pa
from pyarrow.parquet import ParquetFile

from .columns import as_stream, plain
from .job import Facts, Job


def read_parquet(data: bytes, job: Job) -> tuple[Facts, pa.Buffer]:
    # In nanoseconds, the timestamps that Spark writes would wrap round outside 1677 to 2262.
    file = ParquetFile(pa.BufferReader(data), coerce_int96_timestamp_unit="us")
    job.check_shape(file.metadata.num_rows, len(file.schema_arrow))
    table = file.read(use_threads=False)
    columns = zip(table.schema, map(plain, table.columns), strict=True)
    kept = [(field, column) for field, column in columns if column is not None]
    facts = {"left_out": table.num_columns - len(kept), "columns": [_about(field) for field, _ in kept]}
    return facts, as_stream([field.name for field, _ in kept], [column for _, column in kept])


def _about(field: pa.Field) -> Facts:
    if pa.types.is_duration(field.type):
        return {"format": "seconds"}
    metadata = field.metadata or {}
    if metadata.get(b"ARROW:extension:name") == b"pandas.period":
        return {"format": f"period[{json.loads(metadata[b'ARROW:extension:metadata'])['freq']}]"}
    return {}
