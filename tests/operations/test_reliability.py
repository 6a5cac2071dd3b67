"""Real servers on SQLite with default settings: a crowd, a crash and a full disk."""

import http.client
import os
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest

from tests.operations.servers import Server, estimates, line, needs_linux, running_processes, wait_until

pytestmark = needs_linux


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("reliability") / "data") as started:
        yield started


def assert_nothing_half_saved(folder):
    with closing(sqlite3.connect(folder / "showfit.sqlite3")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert database.execute("PRAGMA foreign_key_check").fetchall() == []
        tables = ("source", "original", "dataset", "analysis", "result", "ownerkey", "storedcolumn")
        *counts, columns = (database.execute(f"SELECT count(*) FROM analyses_{name}").fetchone()[0] for name in tables)
    assert counts == [columns / 2] * 6


def test_300_analyses_from_50_clients_each_get_their_own_answer(server):
    with ThreadPoolExecutor(50) as clients:
        created = list(clients.map(lambda slope: server.create(line(slope)), range(300)))
        stored = list(clients.map(server.read, created))
    assert [*map(estimates, created)] == [*map(estimates, stored)] == [[3, slope] for slope in range(300)]
    assert "ERROR" not in server.log.read_text()


@pytest.mark.parametrize("rows", [8, 400_000], ids=["in the database", "while arriving"])
def test_a_full_disk_gets_a_clear_message_and_harms_nothing(server, rows):
    import resource

    def limit_file_size(size):
        for pid in server.children():
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    earlier = server.create(line(slope=2))
    limit_file_size(100_000)
    try:
        refusal = server.send(line(slope=3, rows=rows))
        assert server.get(f"/a/{earlier['id']}/").status == 200
    finally:
        limit_file_size(resource.RLIM_INFINITY)
    assert refusal.status == 507
    assert "disk is full" in refusal.json["error"]["message"]
    assert_nothing_half_saved(server.folder)
    assert estimates(server.create(line(slope=3))) == [3, 3]


def test_a_killed_server_leaves_no_worker_and_loses_no_link(tmp_path):
    handed_out = {}

    def create(slope):
        with suppress(OSError, http.client.HTTPException):
            handed_out[slope] = first.create(line(slope))

    with Server(tmp_path / "data") as first, ThreadPoolExecutor(50) as clients:
        workers = set(first.children())
        attempts = clients.map(create, range(300))
        wait_until(lambda: len(handed_out) >= 40)
        os.kill(first.process.pid, signal.SIGKILL)
        wait_until(lambda: not workers & running_processes().keys(), seconds=20)
        list(attempts)
    assert len(workers) >= 2
    assert len(handed_out) < 300

    kept = [first.folder / "secret_key", first.folder / "showfit-static" / "staticfiles.json"]
    written_at = [path.stat().st_mtime_ns for path in kept]
    with Server(first.folder, first.port) as second:
        for slope, analysis in handed_out.items():
            assert estimates(second.read(analysis)) == [3, slope]
            assert second.get(f"/a/{analysis['id']}/").status == 200
    assert_nothing_half_saved(first.folder)
    assert [path.stat().st_mtime_ns for path in kept] == written_at
