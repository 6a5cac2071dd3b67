"""What an earlier release stored can be reopened in the grid, and fits the same."""

import html
import re
import shutil
from urllib.parse import urlencode

import pytest

from tests.operations.servers import FORM, Server
from tests.stored.answers import numbers_in
from tests.stored.test_old_databases import DATABASES, RECORDS

NAME = "format-1-every-model"


def test_every_model_is_the_same_after_reopening_its_data(tmp_path):
    shutil.copy(DATABASES[NAME], tmp_path / "showfit.sqlite3")
    with Server(tmp_path, WORKERS=1) as server:
        *small, _too_large = RECORDS[NAME]["tokens"].items()
        for analysis_id, token in small:
            cookies = f"showfit_owner={token}; csrftoken={'a' * 32}"
            page = server.request("GET", f"/a/{analysis_id}/edit-data/", headers={"Cookie": cookies}).body.decode()
            grid = html.unescape(re.search(r'name="grid"[^>]*>\n(.*?)</textarea>', page, re.DOTALL)[1])
            fields = urlencode({"grid": grid, "editing": analysis_id, "csrfmiddlewaretoken": "a" * 32})
            address = server.request("POST", "/", fields, FORM | {"Cookie": cookies}).headers["Location"]
            before, after = (server.read({"id": each}) for each in (analysis_id, address.split("/")[2]))
            for part in ("equation", "rows", "specification"):
                assert after[part] == before[part], (analysis_id, part)
            # The database was made on another processor, and NumPy's logarithms differ among them in the last bit.
            for now, then in zip(after["terms"], before["terms"], strict=True):
                assert now["name"] == then["name"]
                assert numbers_in(now) == pytest.approx(numbers_in(then), rel=1e-12, abs=0), analysis_id
