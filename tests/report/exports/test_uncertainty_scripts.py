import runpy
import subprocess

import numpy as np
import pytest

from analyses.fitting import fit_table
from analyses.fitting.inference import term_interval
from analyses.model.choices import Choices
from analyses.options import edited_choices, grouped
from analyses.report.exports.downloads import data_csv
from analyses.report.families import report_of
from analyses.tables import read_table
from tests.fitting.lab import PEARSON, as_csv
from tests.report.exports.test_scripts import CONFIDENCE, RUN_ALL, needs_r

IN_CELLS = "x,y,z\n" + "".join(
    f"{row % 50} ± 0.2,{row % 50 + row * row % 7 + 1} ± {1 + row % 3},{'0.1' * (row % 2)}\n" for row in range(1800)
)
MODELS = {
    "a column": (as_csv(PEARSON), "x=x y=y uncertainty=y=sy"),
    "a constant, in a quadratic": (as_csv(PEARSON), "x=x y=y degree=2 uncertainty=y=0.3"),
    "repeats": (as_csv(PEARSON), "x=x y=mean(y,sx,sy)^2 uncertainty=mean(y,sx,sy)=sd(y,sx,sy)/sqrt(3)"),
    "York": (as_csv(PEARSON), "x=x y=y uncertainty=y=sy uncertainty=x=sx"),
    "York with a shared error": (as_csv(PEARSON), "x=x y=ln(y+x) uncertainty=y=2% uncertainty=x=sx intercept=false"),
    "cells, from the file": (IN_CELLS, "x=x y=y"),
    "a bar that is only drawn": (IN_CELLS, "x=x y=y degree=2 uncertainty=x=z"),
    "a curve": (as_csv(PEARSON), "x=x y=y curve=exponential uncertainty=y=sy"),
}


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    found = {}
    for kind, (text, asked) in MODELS.items():
        table, folder = read_table(text), tmp_path_factory.mktemp("script")
        fields = grouped(field.split("=", 1) for field in asked.split())
        fit = fit_table(table, edited_choices(Choices(), fields, [each.info for each in table.columns]).spec(table))
        (folder / "regression.py").write_text(report_of(fit).python_script(table, CONFIDENCE), encoding="utf-8")
        (folder / "regression.R").write_text(report_of(fit).r_script(table, CONFIDENCE), encoding="utf-8")
        (folder / "data.csv").write_bytes(b"".join(data_csv(table, fit)))
        terms = [
            (t.estimate, t.std_error, t.t, t.p, *term_interval(fit, t, CONFIDENCE), t.std_error_scaled)
            for t in fit.terms
        ]
        figures = [
            *np.ravel(terms),
            fit.model.n,
            fit.model.chi_squared,
            fit.model.df_residual,
            fit.checks[0].p,
            fit.model.residual_sd,
        ]
        found[kind] = folder, pytest.approx(figures, rel=1e-3 if "curve" in kind else 1e-7, abs=1e-100)
    return found


@pytest.mark.parametrize("kind", MODELS)
def test_the_python_script_gives_the_figures_on_the_page(kind, written):
    folder, expected = written[kind]
    made = runpy.run_path(str(folder / "regression.py"))
    assert [*made["coefficients"].to_numpy().ravel(), *made["model"]] == expected


@needs_r
def test_the_r_scripts_give_the_figures_on_the_page(written):
    ran = subprocess.run(
        ["Rscript", "-e", RUN_ALL.strip(), *(each[0] for each in written.values())], capture_output=True, text=True
    )
    for kind, (folder, expected) in written.items():
        assert (folder / "figures").exists(), f"{kind}: {ran.stderr}"
        assert np.loadtxt(folder / "figures").tolist() == expected, kind
