"""The file comes on standard input. Out goes a line of JSON, then a sheet's text or an Arrow stream of columns."""

import json
import os
import sys
from types import ModuleType
from typing import Any

from .job import Facts, Job, Stop

_REMOTE_FILE_SYSTEMS = ("pyarrow._azurefs", "pyarrow._gcsfs", "pyarrow._hdfs", "pyarrow._s3fs")


class Without:
    """Hides modules that a library imports if it can, since that takes longer than reading most files."""

    def __init__(self, *modules: str) -> None:
        self.modules = modules

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name in self.modules:
            raise ModuleNotFoundError(name)


def main() -> None:
    job = Job(**json.loads(sys.argv[-1]))
    _cap_resources(job)
    try:
        facts, content = _unpack(sys.stdin.buffer.read(), job)
        if len(content) > job.max_output:
            raise MemoryError
    except Stop as stop:
        facts, content = stop.facts, b""
    except MemoryError:
        facts, content = {"problem": "size"}, b""
    except Exception as error:
        facts, content = {"problem": _problem(str(error).lower())}, b""
    sys.stdout.buffer.write(json.dumps(facts).encode() + b"\n")
    sys.stdout.buffer.write(content)
    sys.stdout.buffer.flush()
    os._exit(0)  # Tidying up would only keep the answer waiting.


def _problem(message: str) -> str:
    if "password" in message:
        return "password"
    return "size" if "memory" in message or "alloc" in message else "damaged"


def _cap_resources(job: Job) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (job.seconds, job.seconds))
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_DATA, (job.memory, job.memory))


def _unpack(data: bytes, job: Job) -> tuple[Facts, Any]:
    if job.format == "parquet":
        sys.meta_path.insert(0, Without("pandas", "numpy", *_REMOTE_FILE_SYSTEMS))
        from .parquet import read_parquet

        return read_parquet(data, job)
    if job.format in ("stata", "spss"):
        sys.meta_path.insert(0, Without("pandas"))
        from .statistical import read_statistical

        return read_statistical(data, job)
    if data.startswith(b"PK"):
        _import_zipfile_alone()
    from .workbook import read_workbook

    return read_workbook(data, job)


def _import_zipfile_alone() -> None:
    """Imports zipfile without what it needs only for files on disk and rare packings, a fifth of a small job."""
    unused = {name: ModuleType(name) for name in ("pathlib", "shutil") if name not in sys.modules}
    sys.meta_path.insert(0, Without("bz2", "lzma"))
    sys.modules.update(unused)
    import zipfile  # noqa: F401

    for name in unused:
        del sys.modules[name]
