"""Clients that stall or hang up harm nobody else, and nothing half sent is saved."""

import http.client
import socket
import sqlite3
import time
from contextlib import ExitStack, closing

import pytest

from tests.operations.servers import FORM, Server, estimates, line

FIRST_ROWS = b"text=x,y%0A1,3%0A2,5%0A3,7"
OPENINGS = {
    "declared": b"Content-Length: 999\r\n\r\n" + FIRST_ROWS,
    "declared large": b"Content-Length: 99999999\r\n\r\n" + FIRST_ROWS,
    "chunked": b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%b\r\n" % (len(FIRST_ROWS), FIRST_ROWS),
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("slow") / "data", WORKERS=1, STALL_SECONDS=600) as started:
        yield started


def begin_upload(server, kind):
    client = socket.create_connection(("127.0.0.1", server.port), timeout=60)
    head = f"POST /api/analyses/ HTTP/1.1\r\nHost: localhost\r\nContent-Type: {FORM['Content-Type']}\r\n"
    client.sendall(head.encode() + OPENINGS[kind])
    return client


def answer_to(client):
    answer = b""
    while b"}}" not in answer and (more := client.recv(4096)):
        answer += more
    return answer


def analyses_saved(server):
    with closing(sqlite3.connect(server.folder / "showfit.sqlite3")) as database:
        return database.execute("SELECT count(*) FROM analyses_analysis").fetchone()[0]


@pytest.mark.parametrize("kind", OPENINGS)
def test_300_stalled_uploads_stop_no_permalink_and_no_other_upload(server, kind):
    analysis = server.create(line(slope=2))
    with ExitStack() as stalled:
        for _ in range(300):
            stalled.enter_context(begin_upload(server, kind))
        assert server.get(f"/a/{analysis['id']}/").status == 200
        assert estimates(server.create(line(slope=5, rows=160_000))) == [3, 5]


@pytest.mark.parametrize("kind", OPENINGS)
def test_a_body_that_was_cut_short_is_not_saved(server, kind):
    before = analyses_saved(server)
    with begin_upload(server, kind) as client:
        client.shutdown(socket.SHUT_WR)
        assert b"cut_short" in answer_to(client)
    assert analyses_saved(server) == before


def test_a_stalled_upload_is_dropped(tmp_path):
    with Server(tmp_path / "data", WORKERS=1, STALL_SECONDS=1) as server, begin_upload(server, "chunked") as client:
        assert b"cut_short" in answer_to(client)


def test_a_query_that_was_not_escaped_is_answered(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as client:
        client.sendall("GET /sums/?n=é HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        assert client.recv(12) in (b"HTTP/1.1 200", b"HTTP/1.1 422")


def test_a_download_that_stalled_is_broken_off_and_does_not_look_whole(tmp_path):
    with Server(tmp_path / "data", WORKERS=1, STALL_SECONDS=1) as server, closing(server.connect()) as client:
        analysis = server.create(line(slope=2, rows=600_000))
        client.request("GET", f"/a/{analysis['id']}/data.csv?columns=all")
        download = client.getresponse()
        time.sleep(8)
        with pytest.raises((http.client.IncompleteRead, ConnectionError)):
            download.read()
