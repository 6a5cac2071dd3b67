"""Every model that the first release stored can be looked at, predicted from and applied again."""

import csv
import io
import json
import math
import shutil
from urllib.parse import urlencode

import pytest

from tests.operations.servers import FORM, Server
from tests.stored.test_old_databases import DATABASES, RECORDS

NAME = "format-1-every-model"


def numbers(cells):
    return [float(cell) if cell not in ("", None) else math.nan for cell in cells]


def test_each_gives_its_own_fitted_values_as_predictions(tmp_path):
    shutil.copy(DATABASES[NAME], tmp_path / "showfit.sqlite3")
    with Server(tmp_path, WORKERS=1) as server:
        for analysis_id, token in RECORDS[NAME]["tokens"].items():
            api, owner = f"/api/analyses/{analysis_id}/", {"Authorization": f"Bearer {token}"}
            plain, full = (
                server.request("GET", f"{api}data.csv{query}", headers=owner).body.decode("utf-8-sig")
                for query in ("", "?columns=all")
            )
            before = [
                row.get("fitted (original units)", row.get("fitted")) for row in csv.DictReader(io.StringIO(plain))
            ]
            values = numbers(before)
            if server.read({"id": analysis_id})["specification"]["y_transform"] == "inverse":
                values = [value if value > 0 else math.nan for value in values]  # Nothing is predicted across the pole.
            expected = pytest.approx(values, rel=1e-8, abs=1e-9, nan_ok=True)
            used = [row for row in csv.DictReader(io.StringIO(full)) if row["used"] == "true"]
            assert numbers(row["fitted"] for row in used) == expected, analysis_id
            answer = json.loads(server.request("POST", f"{api}predict/", urlencode({"text": plain}), FORM).body)
            assert numbers(row["estimate"] for row in answer["predictions"]) == expected, analysis_id
            assert server.request("GET", f"/a/{analysis_id}/look/").status == 200
