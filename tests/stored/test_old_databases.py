"""What any release stored opens whole, with the same numbers."""

import json
import re
import runpy
import shutil
from pathlib import Path
from urllib.parse import urlencode

import pytest

from tests.operations.servers import FORM, Server
from tests.stored.answers import csv_summary, figures_by_step, has_gained_digits, numbers_in
from tests.stored.homework import homework_answers
from tests.stored.make import described

DATABASES = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.sqlite3"))}
RECORDS = {name: json.loads(path.with_suffix(".json").read_text()) for name, path in DATABASES.items()}
every_database = pytest.mark.parametrize("name", DATABASES)
those_with_every_model = pytest.mark.parametrize("name", [name for name in RECORDS if "steps" in RECORDS[name]])


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    """Gives the server of a database, started when it is first asked for."""
    running = {}

    def server_of(name):
        if name not in running:
            folder = tmp_path_factory.mktemp(name)
            shutil.copy(DATABASES[name], folder / "showfit.sqlite3")
            running[name] = Server(folder, WORKERS=1).__enter__()
        return running[name]

    yield server_of
    for server in running.values():
        server.__exit__()


@every_database
def test_figures_predictions_and_batches_are_the_same(servers, name):
    for path, numbers in RECORDS[name]["numbers"].items():
        now = numbers_in(servers(name).get(path).json)
        assert {place: now.get(place) for place in numbers} == pytest.approx(numbers, rel=1e-12), path


@every_database
def test_every_page_opens_and_a_deleted_one_says_so(servers, name):
    assert servers(name).get(f"/a/{RECORDS[name]['deleted']}/").status == 410
    for analysis_id in RECORDS[name]["tokens"]:
        for page in ("", "data.csv", "left-out.csv", "regression.R", "charts/qq.json", "options/"):
            assert servers(name).get(f"/a/{analysis_id}/{page}").status == 200


@pytest.mark.parametrize(("name", "rows"), [("format-1", 9), ("format-1-every-model", 12)])
@pytest.mark.parametrize("reading", [{}, {"decimal": "point"}], ids=["from the columns", "from the original"])
def test_the_owner_can_fit_a_column_that_was_not_used(servers, name, rows, reading):
    for analysis_id, token in list(RECORDS[name]["tokens"].items())[:4]:
        fields = urlencode({"from": analysis_id, "y": "dose", "x": "day", **reading})
        refit = servers(name).request("POST", "/api/analyses/", fields, FORM | {"Authorization": f"Bearer {token}"})
        assert refit.json["rows"]["used"] == rows


@those_with_every_model
def test_specifications_terms_and_remedies_are_the_same(servers, name):
    for analysis_id, before in RECORDS[name]["models"].items():
        now = described(servers(name).read({"id": analysis_id}))
        now["specification"] = {field: now["specification"][field] for field in before["specification"]}
        assert now == before


@those_with_every_model
def test_every_step_still_prints_its_figures(servers, name):
    for page, steps in RECORDS[name]["steps"].items():
        now = figures_by_step(servers(name).get(page).body)
        asked = RECORDS[name]["models"][page.split("/")[2]]["specification"]
        for step, figures in steps.items():
            lost = set(figures.split()) - set(now[step].split())
            if asked.get("curve") or asked.get("equation"):  # Its lines gain digits until they give their results.
                lost = {old for old in lost if not any(has_gained_digits(old, new) for new in now[step].split())}
            assert not lost, (page, step)


@those_with_every_model
def test_the_csv_has_the_same_rows(servers, name):
    for path, columns in RECORDS[name]["exports"].items():
        now = csv_summary(servers(name).get(path).body)
        for column, summary in columns.items():
            expected = [part if isinstance(part, str) else pytest.approx(part, rel=1e-9) for part in summary]
            assert now[column] == expected, (path, column)


@those_with_every_model
def test_the_python_script_gives_the_stored_estimates(servers, name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for analysis_id, model in RECORDS[name]["models"].items():
        for download in ("regression.py", "data.csv"):
            (tmp_path / download).write_bytes(servers(name).get(f"/a/{analysis_id}/{download}").body)
        numbers = RECORDS[name]["numbers"][f"/api/analyses/{analysis_id}/"]
        stored = [numbers[f"/terms/{place}/estimate"] for place in range(len(model["terms"]))]
        runpy.run_path(str(tmp_path / "regression.py"))
        printed = list(map(float, re.findall(r"-?\d+\.?\d*(?:e[-+]\d+)?", capsys.readouterr().out)))
        assert [estimate for estimate in stored if pytest.approx(estimate, rel=1e-7) not in printed] == []


def test_a_format_1_model_has_statsmodels_criteria_and_can_be_compared_with_a_new_one(servers, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    server, record = servers("format-1-every-model"), RECORDS["format-1-every-model"]
    for analysis_id in record["models"]:
        for download in ("regression.py", "data.csv"):
            (tmp_path / download).write_bytes(server.get(f"/a/{analysis_id}/{download}").body)
        made, old = runpy.run_path(str(tmp_path / "regression.py")), server.read({"id": analysis_id})
        assert old["model"]["aic"] == pytest.approx(made["fit"].aic + 2, rel=1e-9)
        assert sum(effect["df"] for effect in old["effects"]) == old["model"]["df_model"]
    plain = next(iter(record["models"]))
    fields = urlencode({"from": plain, "y": "yield", "x": "dose", "degree": 2, "missing": "yield=-999"})
    new = server.request("POST", "/api/analyses/", fields, FORM).json
    change = server.get(f"/api/analyses/{plain}/compare/?with={new['id']}").json
    assert change["f"] == pytest.approx(new["terms"][2]["t"] ** 2) and change["cross_check"]["agrees"]
    assert server.get(f"/compare/?{urlencode({'m': list(record['models'])[6:11]}, doseq=True)}").status == 200


@pytest.mark.parametrize("name", [name for name in RECORDS if "homework" in RECORDS[name]])
def test_a_homework_keeps_its_students_numbers_and_marks(servers, name):
    keys = RECORDS[name]["homework"]["keys"]
    assert homework_answers(servers(name), keys) == RECORDS[name]["homework"]["answers"]
    page = f"/h/{keys['id']}/"
    for link in (f"teach/{keys['teacher']}/", f"me/{keys['students'][0]}/"):
        entry = servers(name).get(page + link).headers
        cookies = "; ".join(cookie.partition(";")[0] for cookie in entry.get_all("Set-Cookie"))
        assert b"Rivera" in servers(name).request("GET", entry["Location"], headers={"Cookie": cookies}).body
