"""Several machines on one PostgreSQL. Each server here has a data folder of its own, as a machine would."""

import os
import secrets
import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import psycopg
import pytest

from tests.operations.servers import Server, estimates, line, showfit

URL = os.environ.get("TEST_DATABASE_URL", "")
pytestmark = [
    pytest.mark.database,
    pytest.mark.skipif(not URL, reason="needs TEST_DATABASE_URL, which .ci/with-postgresql sets"),
]


@pytest.fixture
def new_database():
    names = []

    def create():
        names.append(f"showfit_test_{secrets.token_hex(4)}")
        connection.execute(f"CREATE DATABASE {names[-1]}")
        return urlsplit(URL)._replace(path=names[-1]).geturl()

    with psycopg.connect(URL, autocommit=True) as connection:
        yield create
        for name in names:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def test_two_servers_started_together_share_one_database(tmp_path, new_database):
    settings = {"DATABASE_URL": new_database(), "SECRET_KEY": secrets.token_urlsafe(50), "WORKERS": 1}
    starting = Server(tmp_path / "one", **settings), Server(tmp_path / "two", **settings)
    try:
        with starting[0] as one, starting[1] as two, ThreadPoolExecutor(20) as clients:
            created = list(clients.map(lambda slope: one.create(line(slope)), range(40)))
            assert [estimates(two.read(analysis)) for analysis in created] == [[3, slope] for slope in range(40)]
            path, token = f"/api/analyses/{created[0]['id']}/", created[0]["edit_token"]
            assert two.request("DELETE", path, headers={"Authorization": f"Bearer {token}"}).status == 204
            assert one.get(path).status == 410
    finally:
        starting[1].process.kill()
    assert not list(tmp_path.glob("*/*.sqlite3"))


def test_a_backup_made_while_serving_restores(tmp_path, new_database):
    original, restored = new_database(), new_database()
    with Server(tmp_path / "one", DATABASE_URL=original, WORKERS=1) as server:
        analysis = server.create(line(slope=7))
        backup = showfit(server.folder, "backup", DATABASE_URL=original).stdout.strip()
    subprocess.run(["pg_restore", "--no-owner", "--dbname", restored, backup], check=True)
    with Server(tmp_path / "two", DATABASE_URL=restored, WORKERS=1) as server:
        assert estimates(server.read(analysis)) == [3, 7]
