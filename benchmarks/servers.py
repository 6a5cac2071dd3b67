"""Showfit and its peer as users run them, on loopback, and a plain client."""

import http.client
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from http.cookies import SimpleCookie
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
PEERS = ROOT / "benchmarks" / "peers"
RELEASED_COMMIT = "42bdc00"


@dataclass
class Server:
    port: int
    process: subprocess.Popen[bytes]
    cookies: SimpleCookie = field(default_factory=SimpleCookie)

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def get(self, path: str) -> bytes:
        return self.send("GET", path)[1]

    def send(self, method: str, path: str, body: bytes | None = None, **headers: str) -> tuple[str, bytes]:
        """The final path and its body, after any redirect."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=300)
        headers["Cookie"] = "; ".join(f"{name}={cookie.value}" for name, cookie in self.cookies.items())
        connection.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
        response = connection.getresponse()
        content = response.read()
        connection.close()
        for cookie in response.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        if response.status >= 400:
            raise RuntimeError(f"{method} {path} answered {response.status}: {content[-1500:]!r}")
        return self.send("GET", response.headers["Location"]) if response.status == 302 else (path, content)

    def post(self, path: str, body: bytes) -> tuple[str, bytes]:
        if "csrftoken" not in self.cookies:
            self.get("/")
        content_type = f"multipart/form-data; boundary={_BOUNDARY}"
        return self.send("POST", path, body, Content_Type=content_type, X_CSRFToken=self.cookies["csrftoken"].value)

    def upload(self, body: bytes) -> None:
        """Uploads through the home page, as a new owner each time: one who sends a file again saves nothing."""
        token = secrets.token_hex(16)
        replace(self, cookies=SimpleCookie({"csrftoken": token})).post("/", body)

    def create(self, body: bytes) -> dict[str, Any]:
        return json.loads(self.post("/api/analyses/", body)[1])


_BOUNDARY = secrets.token_hex(16)


def form(**fields: Any) -> bytes:
    """A multipart body, built ahead so that building it is not timed. Bytes go as a file."""
    parts = []
    for name, values in fields.items():
        for value in values if isinstance(values, list) else [values]:
            is_file = isinstance(value, bytes)
            disposition = f'name="{name}"' + ('; filename="data"' if is_file else "")
            parts += [f"--{_BOUNDARY}\r\nContent-Disposition: form-data; {disposition}\r\n\r\n".encode()]
            parts += [value if is_file else str(value).encode(), b"\r\n"]
    return b"".join([*parts, f"--{_BOUNDARY}--\r\n".encode()])


@contextmanager
def showfit(folder: Path, checkout: Path = ROOT) -> Iterator[Server]:
    command = [sys.executable, str(checkout / "manage.py"), "serve", "--port"]
    with _serving(command, "/healthz", SHOWFIT_DATA_DIR=str(folder / secrets.token_hex(4))) as server:
        yield server


@contextmanager
def released_showfit(folder: Path) -> Iterator[Server]:
    archive, checkout = folder / "released.zip", folder / "released"
    subprocess.run(["git", "archive", "--output", archive, RELEASED_COMMIT], cwd=ROOT, check=True)
    shutil.unpack_archive(archive, checkout)
    with showfit(folder, checkout) as server:
        yield server


@contextmanager
def shiny() -> Iterator[Server]:
    with _serving(["Rscript", str(PEERS / "shiny_app.R")], "/") as server:
        yield server


@contextmanager
def _serving(command: list[str], ready_path: str, **environment: str) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*command, str(port)], env=os.environ | environment, **quiet) as process:
        try:
            server = Server(port, process)
            _wait_for(server, ready_path)
            yield server
        finally:
            process.terminate()


def _wait_for(server: Server, path: str) -> None:
    for _ in range(600):
        try:
            server.get(path)
        except OSError:
            time.sleep(0.2)
        else:
            return
    raise RuntimeError(f"{server.process.args!r} did not start")
