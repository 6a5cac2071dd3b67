"""Real `showfit` processes, on loopback, each with a data folder of its own."""

import http.client
import json
import os
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

import pytest

ROOT = Path(__file__).resolve().parents[2]
# .ci/check-installs names an installed command here.
INSTALLED = os.environ.get("TEST_SHOWFIT_COMMAND")
COMMAND = [INSTALLED] if INSTALLED else [sys.executable, str(ROOT / "manage.py")]
FORM = {"Content-Type": "application/x-www-form-urlencoded"}

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="watches processes through /proc")


def environment(folder, settings):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("SHOWFIT_", "DJANGO_"))}
    return inherited | {f"SHOWFIT_{name}": str(value) for name, value in {"DATA_DIR": folder, **settings}.items()}


def showfit(folder, *arguments, **settings):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, env=environment(folder, settings), capture_output=True, text=True, timeout=120)


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(0.05)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def line(slope, rows=8):
    """y = 3 + slope·x, plus residuals (1, −1, −1, 1, …) that are uncorrelated with x. `rows` is a multiple of 4."""
    return "x,y\n" + "".join(f"{x},{3 + slope * x + (1, -1, -1, 1)[x % 4]}\n" for x in range(rows))


def estimates(analysis):
    return [term["estimate"] for term in analysis["terms"]]


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Server:
    def __init__(self, folder, port=None, **settings):
        port = port or free_port()
        self.folder, self.port, self.log = folder, port, folder.with_name(f"{folder.name}-{port}.log")
        with self.log.open("w") as log:
            command = [*COMMAND, "serve", "--port", str(port)]
            env = environment(folder, settings)
            self.process = subprocess.Popen(command, env=env, cwd=folder.parent, stdout=log, stderr=log)

    def __enter__(self):
        try:
            wait_until(lambda: "is ready" in self.log.read_text() or self.process.poll() is not None)
            assert self.process.poll() is None, self.log.read_text()
        except BaseException:
            self.process.kill()
            raise
        return self

    def __exit__(self, *error):
        self.process.terminate()
        self.process.wait(60)

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)

    def request(self, method, path, body=None, headers=None):
        connection = self.connect()
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())
        finally:
            connection.close()

    def get(self, path):
        return self.request("GET", path)

    def call(self, method, path, body=None, token=None):
        """A request with a JSON body."""
        headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})
        return self.request(method, path, body and json.dumps(body), headers)

    def send(self, text):
        return self.request("POST", "/api/analyses/", urlencode({"text": text, "x": "x", "y": "y"}), FORM)

    def create(self, text):
        answer = self.send(text)
        assert answer.status == 201, answer.body
        return answer.json

    def read(self, analysis):
        answer = self.get(f"/api/analyses/{analysis['id']}/")
        assert answer.status == 200, answer.body
        return answer.json

    def children(self):
        return [pid for pid, parent in running_processes().items() if parent == self.process.pid]


def running_processes():
    """Each process's parent, by its id."""
    parents = {}
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            state, parent = (folder / "stat").read_text().rpartition(")")[2].split()[:2]
        except OSError:
            continue
        if state != "Z":
            parents[int(folder.name)] = int(parent)
    return parents
