"""Writes the database of the present stored format, with what it answered: python -m tests.stored.make"""

import json
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode

from analyses.fitting import FORMAT_VERSION
from tests.operations.servers import FORM, Server

DATA = """Field trial
plot,day,dose,site,yield,remark
,,mg,,kg,
A,2024-01-11,1,north,2.5,
B,2024-01-12,2,south,4.25,late
C,2024-01-15,3,north,7,
D,2024-01-19,4,south,lost,
E,2024-01-20,5,north,12.5,
F,2024-01-23,6,south,11,
G,2024-01-30,7,north,16.75,
H,2024-02-02,8,south,-999,
I,2024-02-05,9,south,19.5,
"""
MODELS = [
    ({"x": "dose"}, ["4.5"]),
    ({"x": "day", "exclude": 2, "exclude_reason": "late", "filter": "dose=..7"}, ["2024-01-21"]),
    ({"x": ["dose", "site"], "robust": "true", "baseline": "site=south"}, ["4.5", "north"]),
    ({"x": "dose", "degree": 2, "weights": "1/x", "y_transform": "ln"}, ["4.5"]),
]


def record(server):
    created, paths = [], []
    for model, at in MODELS:
        fields = urlencode({"text": DATA, "y": "yield", "missing": "yield=-999", **model}, doseq=True)
        created.append(server.request("POST", "/api/analyses/", fields, FORM).json)
        path = f"/api/analyses/{created[-1]['id']}/"
        paths += [path, f"{path}predict/?{urlencode({'x': at}, doseq=True)}"]
    headers = {"Authorization": f"Bearer {created[0]['edit_token']}", "Content-Type": "application/json"}
    unknowns = json.dumps({"unknowns": [{"name": "well", "signals": [9, 9.5], "dilution": 10}]})
    batch = server.request("POST", f"{paths[0]}batches/", unknowns, headers).json
    paths.append(f"{paths[0]}batches/{batch['id']}/")
    gone = server.create("x,y\n1,2\n2,4\n3,7\n")
    server.request("DELETE", f"/api/analyses/{gone['id']}/", headers={"Authorization": f"Bearer {gone['edit_token']}"})
    return {
        "tokens": {analysis["id"]: analysis["edit_token"] for analysis in created},
        "deleted": gone["id"],
        "numbers": {path: numbers_in(server.get(path).json) for path in paths},
    }


def numbers_in(value, place=""):
    """Every number of a JSON answer, by its place. Wording may change between releases; these may not."""
    if isinstance(value, dict | list):
        parts = value.items() if isinstance(value, dict) else enumerate(value)
        return {at: number for key, part in parts for at, number in numbers_in(part, f"{place}/{key}").items()}
    return {place: value} if isinstance(value, int | float) else {}


if __name__ == "__main__":
    database = Path(__file__).with_name(f"format-{FORMAT_VERSION}.sqlite3")
    if database.exists():
        raise SystemExit(f"{database.name} stands for what users have stored, so it is never remade.")
    with tempfile.TemporaryDirectory() as temporary:
        with Server(Path(temporary, "data")) as server:
            database.with_suffix(".json").write_text(json.dumps(record(server), indent=1) + "\n")
        with closing(sqlite3.connect(server.folder / "showfit.sqlite3")) as connection:
            connection.executescript("PRAGMA journal_mode=DELETE; PRAGMA page_size=512")  # to keep the file small
            connection.execute("VACUUM INTO ?", [str(database)])
