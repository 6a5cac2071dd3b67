"""Arrow columns of any type, as the three that the reader knows: doubles, timestamps and text."""

import pyarrow as pa

_TICKS_A_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
MOST_SECONDS = 10**12  # past the year 9999, and short of where microseconds overflow


def as_stream(names: list[str], columns: list[pa.Array]) -> pa.Buffer:
    table = pa.table(columns, names=names)
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return sink.getvalue()


def plain(column: pa.Array) -> pa.Array | None:
    """None for lists, blobs and the like. Durations become seconds."""
    kind = column.type
    # A cast would import pyarrow.compute, which is slow, so those that cannot fail are left to `widened`.
    if kind in (pa.float64(), pa.timestamp("us")) or pa.types.is_integer(kind):
        return column
    if pa.types.is_dictionary(kind):
        return plain(column.cast(kind.value_type))
    if pa.types.is_float32(kind) or pa.types.is_decimal(kind):
        # By way of its shortest decimal, a single-precision 3.58 stays 3.58.
        return column.cast(pa.string()).cast(pa.float64())
    if pa.types.is_floating(kind) or pa.types.is_null(kind):
        return column.cast(pa.float64(), safe=False)
    if pa.types.is_date(kind):
        return _on_its_own_clock(column.cast(pa.timestamp("ms")))
    if pa.types.is_timestamp(kind):
        return _on_its_own_clock(column)
    if pa.types.is_duration(kind):
        import pyarrow.compute as pc

        return pc.divide(column.cast(pa.int64()).cast(pa.float64(), safe=False), _TICKS_A_SECOND[kind.unit])
    return _text(column)


def widened(column: pa.Array) -> pa.Array:
    """The rest of `plain`, for the process that has pyarrow.compute at hand."""
    if pa.types.is_integer(column.type):
        return column.cast(pa.float64(), safe=False)
    return column.cast(pa.string()) if pa.types.is_large_string(column.type) else column


def _on_its_own_clock(column: pa.Array) -> pa.Array:
    import pyarrow.compute as pc

    kind = column.type
    if kind.unit != "ns":
        ticks, most = column.cast(pa.int64()), MOST_SECONDS * _TICKS_A_SECOND[kind.unit]
        column = pc.min_element_wise(pc.max_element_wise(ticks, -most, skip_nulls=False), most, skip_nulls=False)
        column = column.cast(kind)
    if kind.tz:
        try:
            column = pc.local_timestamp(column)  # A cast alone would give UTC.
        except pa.ArrowInvalid:  # Arrow needs the system's list of zones; Python brings its own.
            moments = column.cast(pa.timestamp("us", kind.tz), safe=False).to_pylist()
            return pa.array([moment and moment.replace(tzinfo=None) for moment in moments], pa.timestamp("us"))
    return column.cast(pa.timestamp("us"), safe=False)


def _text(column: pa.Array) -> pa.Array | None:
    is_text = pa.types.is_string(column.type) or pa.types.is_large_string(column.type)
    try:
        text = column if is_text else column.cast(pa.string())
        text.validate(full=True)
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        if not is_text:
            return None
        cells = column.cast(pa.large_binary()).to_pylist()
        return pa.array([None if cell is None else cell.decode(errors="replace") for cell in cells], pa.string())
    return text
