"""`showfit serve` as an operator meets it. .ci/check-installs runs this file on the installed package too."""

import gzip
import re
import socket
import sqlite3
import stat
import time
from contextlib import closing
from urllib.parse import urlencode

import pytest
from django.conf import settings
from filelock import FileLock

from tests.operations.servers import FORM, Server, estimates, line, showfit, wait_until


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("serving") / "data"
    with Server(folder, MAX_UPLOAD_MB=8, HEAVY_JOBS=1, WORKERS=1) as started:
        yield started


def test_a_first_start_says_where_it_is_and_how_to_make_an_admin(server):
    log = server.log.read_text()
    assert f"http://127.0.0.1:{server.port}/" in log
    assert "createsuperuser" in log
    assert "ERROR" not in log
    assert server.get("/healthz").status == 200


def test_a_first_start_leaves_the_database_empty_and_tuned(server):
    with closing(sqlite3.connect(server.folder / "showfit.sqlite3")) as database:
        assert database.execute("SELECT * FROM analyses_source WHERE name = 'sample.csv'").fetchall() == []
        assert database.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        assert database.execute("PRAGMA page_size").fetchone() == (16384,)


@pytest.mark.parametrize("name", [".", "secret_key", "showfit.sqlite3", "showfit.sqlite3-wal"])
def test_only_its_owner_can_read_the_data(server, name):
    assert stat.S_IMODE((server.folder / name).stat().st_mode) & 0o077 == 0


def test_a_regression_runs_through_to_a_page_with_its_static_files(server):
    analysis = server.create(line(slope=2))
    assert estimates(analysis) == [3, 2]
    page = server.get(f"/a/{analysis['id']}/")
    assert page.status == 200
    links = set(re.findall(r'"(/static/[^"]+)"', page.body.decode()))
    assert any("plotly" in link for link in links)
    assert {server.get(link).status for link in links} == {200}


def test_static_files_are_compressed_and_cached_for_good(server):
    link = re.search(r"/static/vendor/plotly[^\"]+", server.get("/").body.decode())[0]
    answer = server.request("GET", link, headers={"Accept-Encoding": "gzip"})
    assert b"plotly.js" in gzip.decompress(answer.body)[:200]
    assert "immutable" in answer.headers["Cache-Control"]


def test_a_page_fetches_the_shared_scripts_as_one_file(server):
    (link,) = re.findall(r'<script defer src="(/static/js/[^"]+)"', server.get("/").body.decode())
    served = server.get(link).body
    left_out = [
        each.name for each in (settings.SHOWFIT_STATIC_DIR / "js").glob("*.js") if each.read_bytes() not in served
    ]
    assert left_out == ["chart-image.js"]  # It is fetched when a chart is saved.


@pytest.mark.parametrize("path", ["/admin/login/", "/api/docs", "/help/guides/calibration/"])
def test_the_admin_the_api_docs_and_the_help_have_their_static_files(server, path):
    page = server.get(path)
    assert page.status == 200
    links = re.findall(r'"(/static/[^"]+)"', page.body.decode())
    assert {server.get(link).status for link in links} == {200}


def test_a_chunked_body_is_read(server):
    chunks = iter([b"text=x,y%0A1,3%0A", b"2,5%0A3,7"])
    assert estimates(server.request("POST", "/api/analyses/", chunks, FORM).json) == [1, 2]


def thirty_megabytes(pause):
    for _ in range(30):
        time.sleep(pause)
        yield b"1" * 1_000_000


@pytest.mark.parametrize("pause", [0, 0.03], ids=["at once", "slower than the refusal"])
@pytest.mark.parametrize("length", [{"Content-Length": "30000000"}, {}], ids=["declared", "chunked"])
def test_a_client_that_sends_too_much_gets_to_read_the_refusal(server, length, pause):
    answer = server.request("POST", "/api/analyses/", thirty_megabytes(pause), FORM | length)
    assert answer.status == 413
    assert "8 MB" in answer.json["error"]["message"]


def test_a_client_that_asks_first_is_not_told_to_send_too_much(server):
    head = (
        b"POST /api/analyses/ HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: 30000000\r\n\r\n"
    )
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as client:
        client.sendall(head)
        assert client.recv(12) == b"HTTP/1.1 413"


def test_a_body_too_large_is_refused_before_it_is_sent(server):
    assert server.request("POST", "/api/analyses/", headers={"Content-Length": str(10**11), **FORM}).status == 413


def test_a_page_is_compressed_for_a_browser(server):
    answer = server.request("GET", "/", headers={"Accept-Encoding": "gzip"})
    assert b'type="file"' in gzip.decompress(answer.body)


def test_pages_are_served_while_large_uploads_wait_their_turn(server):
    analysis = server.create(line(slope=2))
    body = f"x=x&y=y&text={line(slope=5, rows=200_000)}".encode()
    uploads = [server.connect() for _ in range(6)]
    with FileLock(server.folder / "tmp" / "heavy-0.lock"):
        for upload in uploads:
            upload.request("POST", "/api/analyses/", body, FORM)
        assert server.get(f"/a/{analysis['id']}/").status == 200
        assert estimates(server.create(line(slope=4))) == [3, 4]
        with closing(sqlite3.connect(server.folder / "showfit.sqlite3")) as database:
            assert database.execute("SELECT * FROM analyses_analysis WHERE n = 200000").fetchall() == []
    for upload in uploads:
        with closing(upload):
            assert upload.getresponse().status == 201


def test_deleted_data_leaves_the_disk(server):
    def on_disk():
        return any(b"Zyxwabel" in path.read_bytes() for path in server.folder.glob("showfit.sqlite3*"))

    analysis = server.create("name,x,y\n" + "".join(f"Zyxwabel {n},{n},{n % 7}\n" for n in range(9000)))
    assert on_disk()
    token = {"Authorization": f"Bearer {analysis['edit_token']}"}
    assert server.request("DELETE", f"/api/analyses/{analysis['id']}/", headers=token).status == 204
    wait_until(lambda: not on_disk(), seconds=30)


def test_a_backup_made_while_serving_restores(server, tmp_path):
    analysis = server.create(line(slope=7))
    restored = tmp_path / "restored"
    restored.mkdir()
    backup = restored / "showfit.sqlite3"
    assert showfit(server.folder, "backup", backup).stdout.strip() == str(backup)
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    assert "exists already" in showfit(server.folder, "backup", backup).stderr
    later = server.create(line(slope=8))
    with Server(restored, WORKERS=1) as second:
        assert estimates(second.read(analysis)) == [3, 7]
        assert second.get(f"/api/analyses/{analysis['id']}/data.csv").status == 200
        assert second.get(f"/a/{later['id']}/").status == 404


def test_a_busy_port_stops_the_start_with_a_hint(server):
    result = showfit(server.folder, "serve", "--port", server.port)
    assert result.returncode == 1
    assert "already in use" in result.stderr
    assert "--port" in result.stderr


def test_links_stay_out_of_the_log(server):
    analysis = server.create(line(slope=2))
    server.get(f"/a/{analysis['id']}/own/{analysis['edit_token']}/")
    server.get(f"/a/{analysis['id']}/nothing/")
    assert analysis["id"] not in server.log.read_text()


@pytest.mark.parametrize("charset", ["charset=hex", "charset=ISO-8859-1", "charset*=x''%41"])
def test_fields_are_read_whatever_charset_is_declared(server, charset):
    headers = {"Content-Type": f"{FORM['Content-Type']}; {charset}"}
    answer = server.request("POST", "/api/analyses/?confidence=0.9", urlencode({"text": line(slope=2)}), headers)
    assert estimates(answer.json) == [3, 2]
