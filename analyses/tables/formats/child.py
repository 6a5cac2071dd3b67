"""Runs `unpacking` in a child process, under caps on its memory and time, and words what went wrong."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from analyses.tables.formats.room import HEAVY_CELLS, Room, declared_cells
from analyses.tables.formats.signatures import FORMAT_NAMES, unsupported
from analyses.tables.formats.unpacking.job import Facts, Job
from analyses.tables.remarks import check_size, too_many_cells
from analyses.tables.table import Limits
from analyses.text.notices import Refusal

MEMORY_BYTES = 2 * 2**30
SECONDS = 90
# What a file may take before it has asked for room.
_LIGHT_MEMORY_BYTES = 256 * 2**20
_LIGHT_SECONDS = 3
_LIGHT_OUTPUT_BYTES = 8 * 2**20

_CALAMINE_BYTES_A_CELL = 32
# The child is handed its path, since working that out again would take longer than reading a small sheet. It ends
# too soon to gain by collecting garbage.
_START = "import gc, sys; gc.disable(); sys.path[:] = sys.argv[1:-1]; from unpacking.main import main; main()"
# Thread pools and pooled allocators reserve memory that would count against the cap.
_LEAN = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "RUST_BACKTRACE": "0",
}


@contextmanager
def unpacked(data: bytes, kind: str, limits: Limits, room: Room, **asked: Any) -> Iterator[tuple[Facts, bytes]]:
    """The facts and the content, with room held for as long as they are worked on.

    A file that looks small is tried under small caps. Only if it passes them does it wait for room and start again.
    """
    job = Job(kind, limits.max_rows, limits.max_columns, limits.max_cells, 2 * limits.max_bytes, MEMORY_BYTES, SECONDS)
    job = job._replace(**asked)
    cells = declared_cells(data, kind)
    if cells < HEAVY_CELLS:
        facts, content = _run(data, _light(job))
        if facts.get("problem") != "size" or facts.get("cells", 0) > limits.max_cells:
            yield _accepted(facts, job, limits), content
            return
    with room(max(cells, HEAVY_CELLS)):
        facts, content = _run(data, job)
        yield _accepted(facts, job, limits), content


def _light(job: Job) -> Job:
    return job._replace(
        max_cells=min(job.max_cells, HEAVY_CELLS),
        max_output=min(job.max_output, _LIGHT_OUTPUT_BYTES),
        memory=min(job.memory, _LIGHT_MEMORY_BYTES),
        seconds=min(job.seconds, _LIGHT_SECONDS),
    )


def _run(data: bytes, job: Job) -> tuple[Facts, bytes]:
    path = [*filter(None, sys.path), str(Path(__file__).parent)]
    command = [sys.executable, "-S", "-c", _START, *path, json.dumps(job._asdict())]
    try:
        child = subprocess.run(
            command, input=data, capture_output=True, timeout=2 * job.seconds, env=os.environ | _LEAN
        )
    except subprocess.TimeoutExpired:
        return {"problem": "size"}, b""
    if child.returncode == 0:
        line, _, content = child.stdout.partition(b"\n")
        return json.loads(line), content
    # calamine asks at once for the whole rectangle out to a sheet's furthest cell, which tells how large that is.
    if wanted := re.search(rb"memory allocation of (\d+) bytes failed", child.stderr):
        return {"problem": "size", "cells": int(wanted[1]) // _CALAMINE_BYTES_A_CELL}, b""
    return {"problem": "size" if child.returncode < 0 or b"memory" in child.stderr.lower() else "damaged"}, b""


def _accepted(facts: Facts, job: Job, limits: Limits) -> Facts:
    match facts.get("problem"):
        case None:
            return facts
        case "sheet":
            sheets = ", ".join(f"“{name}”" for name in facts["sheets"][:30])
            raise Refusal("unknown_sheet", f"There is no sheet “{job.sheet}”. Choose from {sheets}.", field="sheet")
        case "password":
            raise Refusal("locked_file", "This workbook has a password. Save a copy without one.", field="file")
        case "no_table":
            raise unsupported("a web page without any table", "Open it, copy the numbers and paste them here.")
        case "size" | "shape":
            check_size(limits, rows=facts.get("rows", 0), columns=facts.get("columns", 0))
            raise too_many_cells(limits)
    other = ", or is another kind of document or a ZIP archive" if job.format == "workbook" else ""
    message = f"The file could not be read as a {FORMAT_NAMES[job.format]}. It is damaged{other}."
    raise Refusal("damaged_file", f"{message} Save the table again, as XLSX or CSV.", field="file")
