"""A real server whose data folder is a small file system of its own, filled to the last byte."""

import os
import random
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.operations import servers
from tests.operations.servers import Server, line, needs_linux

pytestmark = needs_linux
SECRET = "Zebedee"


@pytest.fixture(params=["a database that can shrink", "one that cannot"])
def server(request, tmp_path, monkeypatch):
    folder = tmp_path / "data"
    folder.mkdir()
    mount = ["unshare", "--map-root-user", "--mount", "sh", "-c", 'mount -t tmpfs -o size=100m none "$0" && exec "$@"']
    if subprocess.run([*mount, folder, "true"], capture_output=True).returncode:
        pytest.skip("needs a mount namespace of its own")
    monkeypatch.setattr(servers, "COMMAND", [*mount, str(folder), *servers.COMMAND])
    with Server(folder, WORKERS=1) as started:
        started.folder = Path(f"/proc/{started.process.pid}/root{folder}")
        if request.param == "one that cannot":
            # SQLite would resolve the path to the folder outside the namespace, so this runs inside it.
            script = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript('PRAGMA auto_vacuum=0; VACUUM')"
            inside = ["nsenter", "--preserve-credentials", "--user", "--mount", "--target", str(started.process.pid)]
            subprocess.run([*inside, sys.executable, "-c", script, folder / "showfit.sqlite3"], check=True)
        yield started


def fill(folder):
    with suppress(OSError), (folder / "filler").open("ab", buffering=0) as filler:
        while filler.write(bytes(4096)):
            pass


def test_deleting_makes_room_and_leaves_no_trace(server):
    noise = random.Random(0)
    # More than the space that is set aside, so it cannot be overwritten in one transaction.
    text = "x,y,note\n" + "".join(f"{x},{x % 7},{SECRET}{noise.randbytes(2000).hex()}\n" for x in range(3000))
    kept, large = server.create(line(2)), server.create(text)
    log = server.folder / "showfit.sqlite3-wal"
    servers.wait_until(lambda: not log.stat().st_size)
    assert SECRET.encode() in (server.folder / "showfit.sqlite3").read_bytes()
    fill(server.folder)
    assert server.send(line(3)).json["error"]["code"] == "disk_full"

    def delete(analysis):
        headers = {"Authorization": f"Bearer {analysis['edit_token']}"}
        return server.request("DELETE", f"/api/analyses/{analysis['id']}/", headers=headers).status

    assert delete(large) == 204
    assert not any(SECRET.encode() in path.read_bytes() for path in server.folder.glob("showfit.sqlite3*"))
    assert server.read(kept)["rows"]["used"] == server.create(line(3))["rows"]["used"] == 8
    servers.wait_until(lambda: not log.stat().st_size)
    fill(server.folder)
    assert delete(kept) == 204


@pytest.mark.parametrize("server", ["a database that can shrink"], indirect=True)
def test_an_upload_with_no_room_to_arrive_is_told_why(server):
    fill(server.folder)
    os.truncate(server.folder / "filler", (server.folder / "filler").stat().st_size - 2**20)
    body = f"text={line(slope=2, rows=400_000)}".encode()
    # Small parts wait in the file's buffer, so the disk refuses them again when the file is closed.
    for size in (len(body), 1000):
        parts = (body[start : start + size] for start in range(0, len(body), size))
        answer = server.request("POST", "/api/analyses/", parts, servers.FORM)
        assert (answer.status, answer.json["error"]["code"]) == (507, "disk_full")
