"""Writes a database with every kind of model, and what it answered: python -m tests.stored.make format-N"""

import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode

from analyses.calibration.examples import TWO_ANALYTES
from tests.operations.servers import FORM, Server
from tests.stored.answers import csv_summary, figures_by_step, numbers_in
from tests.stored.homework import make_homework

TRIAL = """Field trial
plot,day,dose,site,yield,plants,block,remark
,,mg,,kg,,,
A,2024-01-11,1,north,2.5,4,1,
B,2024-01-12,2,south,4.25,6,2,late
C,2024-01-15,3,north,7,5,3,
D,2024-01-19,4,south,lost,4,1,
E,2024-01-20,5,north,12.5,8,2,
F,2024-01-23,6,south,11,3,3,
G,2024-01-30,7,north,16.75,7,1,
H,2024-02-02,8,south,-999,5,2,
I,2024-02-05,9,south,19.5,6,3,
J,2024-02-09,10,north,24.25,9,1,
K,2024-02-14,12,south,25,2,2,
L,2024-02-20,15,north,36.5,6,3,
"""
BENT = "dose,yield\n" + "".join(f"{x},{x * x + x * 7 % 11}\n" for x in range(1, 31))
LARGE = "dose,yield\n" + "".join(f"{row % 97},{row % 97 * 2 + row * row % 31}\n" for row in range(21_000))
# The fields, and where to predict.
MODELS = [
    ({"x": "dose"}, ["4.5"]),
    ({"x": "dose", "intercept": "false"}, ["4.5"]),
    ({"x": "dose", "x_transform": "ln"}, ["4.5"]),
    ({"x": "dose", "x_transform": "inverse", "y_transform": "sqrt", "degree": 2}, ["4.5"]),
    ({"x": ["dose", "plants"], "x_transform": "log10", "y_transform": "log10"}, ["4.5", "5"]),
    ({"x": "dose", "weights": "plants"}, ["4.5"]),
    ({"x": "dose", "weights": "1/x^2", "x_transform": "sqrt", "y_transform": "inverse"}, ["4.5"]),
    ({"x": "day", "degree": 2, "filter": "day=2024-01-12..2024-02-14"}, ["2024-01-21"]),
    ({"x": "dose", "filter": ["site=north", "plants=5.."], "exclude": 3, "exclude_reason": "hail"}, ["4.5"]),
    ({"x": ["block", "dose"], "categorical": "block", "intercept": "false"}, ["2", "4.5"]),
    ({"x": ["dose", "site"], "robust": "true", "baseline": "site=south"}, ["4.5", "north"]),
    ({"x": "site"}, ["south"]),
    ({"y": "yield/plants", "x": ["ln(dose + 1)", "site"], "interact": "ln(dose + 1):site"}, ["4.5", "south"]),
    ({"x": ["dose", "dose^2", "plants"], "exclude": ["2-3 (hail)", "9 (rabbits)"]}, ["4.5", "5"]),
    ({"x": "day", "by": "site", "exclude": 3}, ["2024-01-21", "south"]),
    ({"x": "dose", "also_y": "plants", "y_transform": "ln"}, ["4.5", "plants"]),
    ({"x": "dose", "curve": "power", "weights": "1/x", "exclude": 3}, ["4.5"]),
    ({"equation": "a*dose^b + c*plants", "start": "b=1"}, ["4.5", "5"]),
    ({"x": "dose", "degree": 2, "uncertainty": ["yield=sqrt(plants)", "dose=2%"]}, ["4.5"]),
    ({"text": "dose,yield\n1 ± 0.1,2.1(1)\n2 ± 0.2,3.9(1)\n3 ± 0.1,6.2(2)\n4 ± 0.1,7.7(4)\n", "exclude": 2}, ["4.5"]),
    ({"text": BENT}, ["4.5"]),
    ({"text": LARGE}, ["4.5"]),
]


def record(server):
    created, paths = [], []
    for model, at in MODELS:
        fields = urlencode({"text": TRIAL, "y": "yield", "missing": "yield=-999", **model}, doseq=True)
        created.append(server.request("POST", "/api/analyses/", fields, FORM).json)
        path = f"/api/analyses/{created[-1]['id']}/"
        paths += [path, f"{path}predict/?{urlencode({'x': at}, doseq=True)}"]
    for analysis in created[0], created[2]:
        paths += _calibrate(server, analysis)
    paths.append(f"/api/analyses/{created[0]['id']}/additions/?dilution=2")
    paths += _save_a_run(server)
    gone = server.create("x,y\n1,2\n2,4\n3,7\n")
    server.request("DELETE", f"/api/analyses/{gone['id']}/", headers={"Authorization": f"Bearer {gone['edit_token']}"})
    pages = [f"/a/{analysis['id']}/" for analysis in created]
    answers = {analysis["id"]: server.read(analysis) for analysis in created}
    return {
        "tokens": {analysis["id"]: analysis["edit_token"] for analysis in created},
        "deleted": gone["id"],
        "homework": make_homework(server, created[0]),
        "numbers": {path: numbers_in(server.get(path).json) for path in paths},
        "models": {analysis_id: described(answer) for analysis_id, answer in answers.items()},
        "steps": {page: figures_by_step(server.get(page).body) for page in pages},
        "exports": {f"{page}data.csv": csv_summary(server.get(f"{page}data.csv").body) for page in pages},
    }


def described(answer):
    """What a program reads from an analysis besides its numbers."""
    return {
        "specification": answer["specification"],
        "terms": [term["name"] for term in answer["terms"]],
        "verdicts": [check["verdict"] for check in answer["diagnostics"]],
        "remedies": [remedy["fields"] for check in answer["diagnostics"] for remedy in check["remedies"]],
    }


def _calibrate(server, analysis):
    path = f"/api/analyses/{analysis['id']}/"
    headers = {"Authorization": f"Bearer {analysis['edit_token']}", "Content-Type": "application/json"}
    unknowns = [{"name": "well", "signals": [9, 9.5], "dilution": 10}, {"name": "tap", "signals": [20]}]
    batch = server.request("POST", f"{path}batches/", json.dumps({"unknowns": unknowns}), headers).json
    return [f"{path}batches/{batch['id']}/", f"{path}calibration/", f"{path}inverse/?y=12"]


def _save_a_run(server):
    """With its own limit and level, controls, and a standard left out of one analyte."""
    analysis = server.request("POST", "/api/analyses/", urlencode({"text": TWO_ANALYTES}), FORM).json
    headers = {"Authorization": f"Bearer {analysis['edit_token']}", "Content-Type": "application/json"}
    path = f"/api/analyses/{analysis['id']}/run/?limit=5&confidence=0.9&weights=1/x&exclude.Caffeine=5"
    saved = server.request(
        "POST", path, json.dumps({"name": "Tuesday", "analyst": "RK", "date": "4 May"}), headers
    ).json
    first = f"/api/analyses/{saved['url'].split('/')[4]}/"
    return [f"{first}batches/{saved['id']}/", f"{first}calibration/"]


if __name__ == "__main__":
    database = Path(__file__).with_name(f"{sys.argv[1]}.sqlite3")
    if database.exists():
        raise SystemExit(f"{database.name} stands for what users have stored, so it is never remade.")
    with tempfile.TemporaryDirectory() as temporary:
        with Server(Path(temporary, "data")) as server:
            database.with_suffix(".json").write_text(json.dumps(record(server), indent=1) + "\n")
        with closing(sqlite3.connect(server.folder / "showfit.sqlite3")) as connection:
            connection.executescript("PRAGMA journal_mode=DELETE; PRAGMA page_size=512")  # to keep the file small
            connection.execute("VACUUM INTO ?", [str(database)])
