"""Inputs whose answers were worked out elsewhere, from their bytes through to the fit."""

import csv
import tomllib
from pathlib import Path

import pytest

from analyses.fitting import fit_table
from analyses.model.guess import guess_columns
from analyses.model.spec import ModelSpec
from analyses.tables import read_table
from analyses.text.notices import Refusal
from tests.shared_data import SHARED, needs_shared

CASES = tomllib.loads(Path(__file__).with_name("inputs.toml").read_text(encoding="utf-8"))["case"]
EXPECTED = SHARED / "real" / "expected.tsv"
FILES = list(csv.DictReader(EXPECTED.read_text().splitlines(), delimiter="\t")) if EXPECTED.exists() else []
NIST_ROWS = {"Filip": 82, "Longley": 16, "NoInt1": 11, "NoInt2": 3, "Norris": 36, "Pontius": 40, "Wampler1": 21}


def fitted(data, y=None, x=()):
    table = read_table(data)
    guess = guess_columns(table, y, [x] if isinstance(x, str) else x)
    return table, fit_table(table, ModelSpec(guess.y, guess.x))


@pytest.mark.parametrize("case", [case for case in CASES if "refused" not in case], ids=lambda case: case["name"])
def test_a_typed_or_saved_input_gives_its_line(case):
    table, fit = fitted(case["text"].encode(case.get("encoding", "utf-8")), **case.get("options", {}))
    assert (fit.model.n, table.row_count - fit.model.n) == (case["rows"], case.get("left_out", 0))
    assert [term.estimate for term in fit.terms] == pytest.approx([case["intercept"], case["slope"]], rel=1e-12, abs=0)
    assert all(getattr(fit.model, figure) is None for figure in case.get("undefined", ()))


@pytest.mark.parametrize("case", [case for case in CASES if "refused" in case], ids=lambda case: case["name"])
def test_an_input_with_no_single_answer_is_refused(case):
    with pytest.raises(Refusal, match=case["refused"]):
        fitted(case["text"].encode(), **case.get("options", {}))


@needs_shared
@pytest.mark.parametrize("file", FILES, ids=lambda file: file["file"])
def test_a_published_file_gives_its_line_with_nothing_set(file):
    _, fit = fitted((SHARED / "real" / file["file"]).read_bytes(), file["y"], file["x"])
    assert fit.model.n == int(file["rows"])
    assert fit.terms[1].estimate == pytest.approx(float(file["slope"]), rel=1e-9)
    assert fit.model.r_squared == pytest.approx(float(file["r_squared"]), rel=1e-9)


@needs_shared
@pytest.mark.parametrize(("name", "rows"), NIST_ROWS.items())
def test_a_whole_nist_file_is_read_from_under_its_certificate(name, rows):
    data = (SHARED / "nist" / f"{name}.dat").read_bytes()
    table = read_table(data)
    lines = [line.split() for line in data.decode().splitlines()[60 : 60 + rows]]
    assert [column.values.to_pylist() for column in table.columns] == [
        list(map(float, cells)) for cells in zip(*lines, strict=True)
    ]
    assert guess_columns(table, None, ()).y == "y"


@needs_shared
def test_the_guess_for_the_advertising_data_is_the_textbook_one():
    guess = guess_columns(read_table((SHARED / "real" / "islr_advertising.csv").read_bytes()), None, ())
    assert (guess.x, guess.y, guess.had_choice) == (("TV",), "Sales", True)
    assert dict(guess.correlations) == pytest.approx({"Radio": 0.5762, "Newspaper": 0.2283}, abs=1e-4)
