"""A fit for each group: its test beside R's, its scripts, and the rows and refusals that are its own."""

import re
import runpy
import shutil
import subprocess
from datetime import datetime, timedelta
from functools import cache

import numpy as np
import pytest
from scipy import stats

from analyses.by_hand.notation import Notation, Route
from analyses.fitting import fitted_rows
from analyses.fitting.evidence import Verdict
from analyses.model.uncertainty import Uncertainty
from analyses.report.charts import chart, chart_names
from analyses.report.exports.downloads import data_csv
from analyses.report.families import report_of
from analyses.stored import fit_from_json, fit_to_json
from tests.fitting.helpers import close, estimates, fit_of, fit_to, note_codes, refusal_of, table_of

needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="needs Rscript on PATH")
# The model, and the two that R compares: shared slopes, and separate ones.
MODELS = {
    "line": ({}, "y ~ g + x", "y ~ g * x"),
    "weighted": ({"weights": "w"}, "y ~ g + x, weights = w", "y ~ g * x, weights = w"),
    "origin": ({"intercept": False}, "y ~ 0 + x", "y ~ 0 + x:g"),
    "cubic": ({"degree": 3}, "y ~ g + poly(x, 3)", "y ~ g * poly(x, 3)"),
    "several": ({"x": ("x", "w", "kind")}, "y ~ g + x + w + kind", "y ~ g * (x + w + kind)"),
    "dates": ({"x": ("day",), "degree": 2}, "y ~ g + poly(day, 2)", "y ~ g * poly(day, 2)"),
    "robust": ({"robust": True, "weights": "w"}, "y ~ g + x, weights = w", "y ~ g * x, weights = w"),
    "robust_origin": ({"robust": True, "intercept": False}, "y ~ 0 + x", "y ~ 0 + x + x:last + x:middle"),
    "large": ({"exclude": (5,)}, "y ~ g + x, subset = -5", "y ~ g * x, subset = -5"),
}


def columns_of(rows=60):
    random = np.random.default_rng(rows)
    codes, x = np.arange(rows) % 3, random.uniform(1, 9, rows).round(2)
    return {
        "x": x.tolist(),
        "y": (20 + codes + (2 + codes / 4) * x + random.normal(0, 1 + codes, rows)).round(2).tolist(),
        "g": [("north", "=south", 'é"st')[code] for code in codes],
        "w": random.integers(1, 5, rows).tolist(),
        "kind": random.choice(["a", "b"], rows).tolist(),
        "day": [datetime(2024, 1, 1) + timedelta(days=row + 40 * int(code)) for row, code in enumerate(codes)],
    }


@cache
def example(kind):
    table = table_of(columns_of(2400 if kind == "large" else 60))
    return table, fit_to(table, by="g", **MODELS[kind][0])


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    folders = {kind: tmp_path_factory.mktemp("groups") for kind in MODELS}
    for kind, folder in folders.items():
        table, fit = example(kind)
        (folder / "regression.py").write_text(report_of(fit).python_script(table, 0.9), encoding="utf-8")
        (folder / "regression.R").write_text(report_of(fit).r_script(table, 0.9), encoding="utf-8")
        (folder / "data.csv").write_bytes(b"".join(data_csv(table, fit)))
    return folders


@pytest.fixture(scope="module")
def from_r(folders):
    """For each model: R's own F, then the script's F and estimates."""
    lines = []
    for kind, (_, shared, separate) in MODELS.items():
        columns = columns_of(2400 if kind == "large" else 60)
        columns |= {"g": [f"'{ord(each[0])}'" for each in columns["g"]], "kind": list(map(repr, columns["kind"]))}
        columns["day"] = [day.toordinal() for day in columns["day"]]
        lines += [f"{name} <- c(" + ",\n".join(map(str, values)) + ")" for name, values in columns.items()]
        lines.append("middle <- +(g == g[2]); last <- +(g == g[3])")
        test = f"anova(lm({shared}), lm({separate}))"
        if kind.startswith("robust"):
            test = f"lmtest::waldtest(lm({shared}), lm({separate}), vcov = sandwich::vcovHC)"
        lines.append(f"own <- {test}$F[2]; setwd('{folders[kind]}'); made <- new.env()")
        lines.append("invisible(capture.output(sys.source('regression.R', made)))")
        lines.append("each <- sapply(made$fits, function(fit) fit$coefficients[, 'estimate'])")
        lines.append("cat(sprintf('%.17g', c(own, made$f, each)), '\\n')")
    ran = subprocess.run(["Rscript", "-"], input="\n".join(lines), capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return dict(zip(MODELS, (list(map(float, line.split())) for line in ran.stdout.splitlines()), strict=True))


@needs_r
@pytest.mark.parametrize("kind", MODELS)
def test_the_test_is_rs_and_the_r_script_repeats_it(kind, from_r):
    fit = example(kind)[1]
    assert from_r[kind] == close([fit.equal_slopes.f, fit.equal_slopes.f, *estimates(fit)], 1e-7)
    assert fit.cross_check.digits >= 10


@pytest.mark.parametrize("kind", MODELS)
def test_the_python_script_repeats_every_fit_and_the_test(kind, folders):
    made, fit = runpy.run_path(str(folders[kind] / "regression.py")), example(kind)[1]
    assert (made["f"], made["p"]) == close((fit.equal_slopes.f, fit.equal_slopes.p), 1e-6)
    assert [value for each in made["fits"] for value in each["coefficients"]["estimate"]] == close(estimates(fit), 1e-7)


@pytest.mark.parametrize("kind", MODELS)
def test_it_is_stored_whole_and_has_every_chart_and_step(kind):
    fit = example(kind)[1]
    assert fit_from_json(fit_to_json(fit)) == fit
    for name in chart_names(fit):
        assert not re.search(r'(d|x|y)="[^"]*(nan|inf)', chart(fit, name, 0.95).svg)
    steps = report_of(fit).derivation(route=Route.COVARIANCE, notation=Notation.BETA, confidence=0.95, prediction=None)
    assert [step.key for step in steps.steps[-3:]] == ["separate", "shared", "equal_slopes"]


def test_every_group_counts_days_from_the_same_date():
    assert {group.fit.predictors[0].origin for group in example("dates")[1].groups} == {"2024-01-01"}


def test_large_groups_share_one_charts_worth_of_rows_and_export_them_all():
    table, fit = example("large")
    assert 900 < len(fit.observations.rows) <= 1000
    assert fitted_rows(table, fit).rows.tolist() == [row for row in range(1, 2401) if row != 5]


def test_numbers_make_groups_in_their_own_order_and_a_blank_is_left_out():
    columns = {"x": [1, 2, 3, 1, 2, 3, 4], "y": [1, 3, 2, 5, 9, 11, 0], "g": [10, 10, 10, 9, 9, 9, None]}
    fit = fit_of(columns, by="g")
    assert [(group.name, estimates(group.fit)[1]) for group in fit.groups] == [("9", 3), ("10", 0.5)]
    assert [(each.reason, each.rows) for each in fit.left_out] == [("g has no value", (7,))]


def test_each_of_several_y_uses_all_its_own_rows(tmp_path):
    table = table_of({"x": [1, 2, 3, 4], "y": [1, 3, 2, 5], "z": [2, None, 7, 8]})
    fit = fit_to(table, also_y=("z",))
    assert [group.fit.model.n for group in fit.groups] == [4, 3]
    assert estimates(fit.groups[1].fit) == close(np.polyfit([1, 3, 4], [2, 7, 8], 1)[::-1].tolist(), 1e-11)
    (tmp_path / "script.py").write_text(report_of(fit).python_script(table, 0.95), encoding="utf-8")
    assert runpy.run_path(str(tmp_path / "script.py"))["f"] == close(fit.equal_slopes.f, 1e-9)


def test_a_group_that_cannot_be_fitted_is_named_and_can_be_left_out():
    columns = {"x": [1, 2, 3, 1, 2, 3, 4], "y": [1, 3, 2, 5, 9, 11, 0], "g": list("aaabbbc")}
    refusal = refusal_of(columns, by="g")
    assert "“c”" in refusal.message
    assert "1 complete row" in refusal.message
    assert refusal.options[0].fields == (("filter", ""), ("filter", "g=a"), ("filter", "g=b"))


@pytest.mark.parametrize(("groups", "words"), [(1, "only one group"), (51, "51 different values")])
def test_the_number_of_groups_has_limits(groups, words):
    columns = {"x": range(204), "y": [row % 7 for row in range(204)], "g": [row % groups for row in range(204)]}
    assert words in refusal_of(columns, by="g").message


def test_exact_lines_have_no_test():
    fit = fit_of({"x": [1, 2, 3, 1, 2, 3], "y": [1, 2, 3, 2, 4, 6], "g": list("aaabbb")}, by="g")
    assert fit.equal_slopes.p is None
    assert "no scatter" in " ".join(report_of(fit).reading(0.95))


def test_a_bend_in_one_group_is_found_and_named():
    x = np.tile(np.arange(1.0, 31), 2)
    y = np.where(np.arange(60) < 30, x, x**2 / 10) + np.random.default_rng(1).normal(0, 1, 60)
    check = fit_of({"x": x, "y": y.round(2), "g": ["flat"] * 30 + ["bent"] * 30}, by="g").checks[0]
    assert (check.code, check.verdict) == ("linearity", Verdict.PROBLEM)
    assert check.message.startswith("In bent: ")


def test_unequal_scatter_is_warned_of_unless_errors_are_robust():
    assert "unequal_scatter" in note_codes(example("large")[1])
    assert "unequal_scatter" not in note_codes(fit_to(example("large")[0], by="g", robust=True))
    assert "unequal_scatter" not in note_codes(fit_to(example("large")[0], by="kind"))


@pytest.mark.parametrize(
    "model",
    [
        {"by": "g", "uncertainties": (Uncertainty("y", "w"), Uncertainty("x", 0.2))},
        {"also_y": ("z",), "uncertainties": (Uncertainty("y", "w"), Uncertainty("z", 5.0, is_percent=True))},
    ],
)
def test_with_known_uncertainties_two_slopes_are_compared_by_their_errors(model, tmp_path):
    columns = columns_of()
    table = table_of(
        columns | {"g": columns["kind"], "z": [y + x for x, y in zip(columns["x"], columns["y"], strict=True)]}
    )
    fit = fit_to(table, **model)
    first, second = (group.fit.slopes[0] for group in fit.groups)
    z = (first.estimate - second.estimate) / np.hypot(first.std_error, second.std_error)
    assert (fit.equal_slopes.f, fit.equal_slopes.p) == close((z**2, 2 * stats.norm.sf(abs(z))), 1e-9)
    (tmp_path / "script.py").write_text(report_of(fit).python_script(table, 0.95), encoding="utf-8")
    assert runpy.run_path(str(tmp_path / "script.py"))["f"] == close(z**2, 1e-6)
