import json
import runpy
import shutil
import subprocess
import sys

import numpy as np
import pytest

from analyses.fitting.inference import term_interval
from analyses.report.exports.downloads import data_csv
from analyses.report.exports.scripts import Recipe, python_script, r_script
from tests.report.fits import CLASSROOM_A, DEGENERATE, EVERY_KIND, ORDINARY, analysed, example

CONFIDENCE = 0.9
needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="running the R scripts needs Rscript on PATH")
# One R process runs every script, since starting R takes longer than any of them.
RUN_ALL = """
for (folder in commandArgs(TRUE)) try({
  setwd(folder)
  made <- new.env()
  capture.output(sys.source("regression.R", made))
  writeLines(sprintf("%.17g", c(t(made$coefficients), unlist(made$model))), "figures")
  writeLines(vapply(rownames(made$coefficients), function(name) toString(utf8ToInt(name)), ""), "labels")
})
"""


def write_downloads(folder, table, fit):
    recipe = Recipe.of(table, fit, CONFIDENCE)
    (folder / "regression.py").write_text(python_script(recipe), encoding="utf-8")
    (folder / "regression.R").write_text(r_script(recipe), encoding="utf-8")
    if fit.model.n > 1000:
        (folder / "data.csv").write_bytes(b"".join(data_csv(table, fit)))
    return folder


def figures_on_the_page(fit):
    model = fit.model
    terms = [(t.estimate, t.std_error, t.t, t.p, *term_interval(fit, t, CONFIDENCE)) for t in fit.terms]
    return [*np.ravel(terms), model.n, model.r_squared, model.adj_r_squared, model.residual_sd, model.f, model.p]


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    return {kind: write_downloads(tmp_path_factory.mktemp("script"), *example(kind)) for kind in EVERY_KIND}


@pytest.fixture(scope="module")
def r_errors(folders):
    return subprocess.run(["Rscript", "-e", RUN_ALL.strip(), *folders.values()], capture_output=True, text=True).stderr


@pytest.mark.parametrize("kind", ORDINARY)
@pytest.mark.filterwarnings("error::DeprecationWarning")
def test_the_python_script_gives_the_figures_on_the_page(kind, folders):
    made, fit = runpy.run_path(str(folders[kind] / "regression.py")), example(kind)[1]
    figures = [*made["coefficients"].to_numpy().ravel(), *made["model"]]
    assert figures == pytest.approx(figures_on_the_page(fit), rel=1e-7, abs=1e-300)
    assert list(made["coefficients"].index) == [term.name for term in fit.terms]


@needs_r
@pytest.mark.parametrize("kind", ORDINARY)
def test_the_r_script_gives_the_figures_on_the_page(kind, folders, r_errors):
    fit = example(kind)[1]
    assert (folders[kind] / "labels").exists(), r_errors
    figures = np.loadtxt(folders[kind] / "figures").tolist()
    assert figures == pytest.approx(figures_on_the_page(fit), rel=1e-7, abs=1e-300)
    labels = [json.loads(f"[{line}]") for line in (folders[kind] / "labels").read_text().splitlines()]
    assert ["".join(map(chr, label)) for label in labels] == [term.name for term in fit.terms]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", DEGENERATE)
def test_the_python_script_gives_the_coefficients_of_an_awkward_fit(kind, folders):
    estimates = runpy.run_path(str(folders[kind] / "regression.py"))["estimate"]
    assert list(estimates) == pytest.approx([term.estimate for term in example(kind)[1].terms])


@needs_r
@pytest.mark.parametrize("kind", DEGENERATE)
def test_the_r_script_gives_the_coefficients_of_an_awkward_fit(kind, folders, r_errors):
    assert (folders[kind] / "figures").exists(), r_errors
    estimates = (folders[kind] / "figures").read_text().split()[:-6:6]
    assert list(map(float, estimates)) == pytest.approx([term.estimate for term in example(kind)[1].terms])


@pytest.mark.parametrize(
    "command", [(sys.executable, "regression.py"), pytest.param(("Rscript", "regression.R"), marks=needs_r)]
)
def test_a_small_script_runs_alone_and_prints_the_worked_example(command, tmp_path):
    write_downloads(tmp_path, *analysed(CLASSROOM_A))
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    for value in ("1.92307692", "74.3846153", "1.87372573", "0.38025410", "0.2598752"):
        assert value in printed


def test_a_script_refuses_the_data_of_another_analysis(tmp_path):
    write_downloads(tmp_path, *example("large category"))
    lines = (tmp_path / "data.csv").read_text().splitlines()
    (tmp_path / "data.csv").write_text("\n".join(lines[:100]))
    with pytest.raises(AssertionError, match="another analysis"):
        runpy.run_path(str(tmp_path / "regression.py"))
