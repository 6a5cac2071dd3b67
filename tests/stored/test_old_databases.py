"""What any release stored opens whole, with the same numbers."""

import json
import shutil
from pathlib import Path
from urllib.parse import urlencode

import pytest

from analyses.fitting import FORMAT_VERSION
from tests.operations.servers import FORM, Server
from tests.stored.make import numbers_in


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_database_of_each_format_opens_with_the_same_numbers(tmp_path, version):
    database = Path(__file__).with_name(f"format-{version}.sqlite3")
    recorded = json.loads(database.with_suffix(".json").read_text())
    (tmp_path / "data").mkdir()
    shutil.copy(database, tmp_path / "data" / "showfit.sqlite3")
    with Server(tmp_path / "data") as server:
        for path, numbers in recorded["numbers"].items():
            now = numbers_in(server.get(path).json)
            assert {place: now.get(place) for place in numbers} == pytest.approx(numbers, rel=1e-12), path
        assert server.get(f"/a/{recorded['deleted']}/").status == 410
        for analysis_id, token in recorded["tokens"].items():
            for page in ("", "data.csv", "left-out.csv", "charts/qq.json", "options/"):
                assert server.get(f"/a/{analysis_id}/{page}").status == 200
            # An unused column from the stored table, and then from the original file.
            for reading in ({}, {"decimal": "point"}):
                fields = urlencode({"from": analysis_id, "y": "dose", "x": "day", **reading})
                refit = server.request("POST", "/api/analyses/", fields, FORM | {"Authorization": f"Bearer {token}"})
                assert refit.json["rows"]["used"] == 9
