import html
import json

import numpy as np
import plotly.graph_objects as go
import pytest

from analyses.model.spec import Transform
from analyses.report.charts import CHECK_CHARTS, added_variable_charts, chart, chart_names
from tests.report.fits import AWKWARD_NAMES, CLASSROOM_B, EVERY_KIND, example, fit_of


def traces(fit, name="scatter", confidence=0.95):
    return {trace["uid"]: trace for trace in chart(fit, name, confidence).figure["data"]}


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_every_chart_of_every_fit_is_a_valid_figure_with_a_text_alternative(kind):
    fit = example(kind)[1]
    assert {CHECK_CHARTS[check.code] for check in fit.checks} < set(chart_names(fit))
    for name in chart_names(fit):
        drawn = chart(fit, name, 0.95)
        figure = json.loads(drawn.figure_json)
        go.Layout(figure["layout"])
        for trace in figure["data"]:
            {"scatter": go.Scatter, "heatmap": go.Heatmap}[trace["type"]](
                trace | {"x": trace["x"][:9], "y": trace["y"][:9]}
            )
        assert drawn.name == name
        assert drawn.description.endswith(".")


def test_the_charts_of_the_worked_example():
    fit = fit_of(CLASSROOM_B)
    scatter, residuals = traces(fit), traces(fit, "residuals")["points"]
    assert [scatter["points"][key] for key in ("customdata", "x", "y")] == [[1, 2, 3, 4, 5], *CLASSROOM_B.values()]
    assert scatter["line"]["y"] == pytest.approx([1.3 + 0.9 * x for x in scatter["line"]["x"]], abs=1e-4)
    assert residuals["x"] == [2.2, 3.1, 4, 4.9, 5.8]
    assert residuals["y"] == [-0.2, -0.1, 1, -0.9, 0.2]


@pytest.mark.parametrize(("uid", "new_row"), [("confidence", 0), ("prediction", 1)])
def test_the_bands_are_the_textbook_intervals(uid, new_row):
    band = traces(fit_of(CLASSROOM_B), confidence=0.9)[uid]
    x, y = np.array([pair for pair in zip(band["x"], band["y"], strict=True) if None not in pair]).T
    t_table = 2.353363
    margin = t_table * np.sqrt(1.9 / 3 * (new_row + 1 / 5 + (x - 3) ** 2 / 10))
    assert np.abs(y - (1.3 + 0.9 * x)) == pytest.approx(margin, abs=1e-3)
    assert band["name"] == f"90% {uid} band"


def test_a_transformed_fit_is_drawn_in_the_original_units():
    fit = fit_of({"x": [1, 2, 3, 4], "y": [2, 4, 8, 16]}, y_transform=Transform.LN)
    line = traces(fit)["line"]
    assert line["y"] == pytest.approx([2**x for x in line["x"]], rel=1e-4)
    assert chart(fit, "residuals", 0.95).figure["layout"]["xaxis"]["title"]["text"] == "Fitted ln(y)"
    assert "meta" not in chart(fit, "scatter", 0.95).figure["layout"], "these squares are not the ones made least"


def test_dates_and_timestamps_keep_their_values():
    assert traces(example("days")[1])["points"]["x"][:2] == ["2024-03-01", "2024-03-04"]
    assert traces(example("moments")[1])["points"]["x"][:2] == ["2024-03-01T08:30:15", "2024-03-01T08:46:32"]
    assert traces(example("timestamps")[1])["points"]["x"][:2] == [1_700_000_000_000, 1_700_000_001_000]


def test_an_excluded_row_is_hollow_and_keeps_its_number():
    fit = fit_of({"x": [1, 2, 3, 4], "y": [1, 9, 3, 4]}, exclude=(2,))
    assert traces(fit)["points"]["customdata"] == [1, 3, 4]
    for name, place in (("scatter", (2, 9)), ("residuals", (2, 7))):
        hollow = traces(fit, name)["excluded"]
        assert (hollow["customdata"], hollow["marker"]["symbol"]) == ([2], "circle-open")
        assert (*hollow["x"], *hollow["y"]) == place


def test_a_category_is_drawn_as_groups_with_their_means():
    fit = fit_of({"side": list("LRLR"), "y": [4, 1, 6, 3]})
    assert chart(fit, "scatter", 0.95).figure["layout"]["xaxis"]["ticktext"] == ["L", "R"]
    assert np.round(traces(fit)["points"]["x"]).tolist() == [0, 1, 0, 1]
    assert traces(fit)["means"]["y"] == [5, 2]


def test_an_added_variable_chart_has_the_terms_coefficient_as_its_slope():
    fit = example("several")[1]
    assert added_variable_charts(fit) == ("added_1", "added_2", "added_3", "added_4")
    for name, term in zip(added_variable_charts(fit), fit.terms[1:], strict=True):
        points = traces(fit, name)["points"]
        assert np.polyfit(points["x"], points["y"], 1) == pytest.approx([term.estimate, 0], abs=1e-4)


def test_residual_charts_say_which_kind_they_show_and_when_they_sample():
    assert chart(example("line")[1], "residuals", 0.95).note.startswith("Raw residuals")
    assert chart(example("weighted")[1], "residuals", 0.95).note.startswith("Weighted residuals")
    assert "internally studentized" in chart(example("line")[1], "qq", 0.95).note
    assert "sample" not in chart(example("line")[1], "qq", 0.95).note
    assert "of 3,000 rows" in chart(example("large")[1], "qq", 0.95).note


def test_large_data_is_a_density_layer_that_hides_no_outlier():
    random = np.random.default_rng(1)
    x = random.normal(size=20_000)
    y = x + random.normal(size=20_000)
    y[12_344] = 500
    drawn = traces(fit_of({"x": x, "y": y}))
    assert sum(cell or 0 for row in drawn["density"]["z"] for cell in row) > 19_900
    assert drawn["points"]["y"][drawn["points"]["customdata"].index(12_345)] == 500
    assert drawn["density"]["zmin"] == 1


@pytest.mark.parametrize("rows", [1000, 20_000])
def test_the_two_main_charts_stay_under_100_kb(rows):
    random = np.random.default_rng(2)
    moments = np.datetime64("2020-01-01T00:00:00") + random.integers(0, 10**8, rows)
    fit = fit_of({"at": moments, "y": random.uniform(size=rows) * 1e-9})
    assert sum(len(chart(fit, name, 0.95).figure_json) for name in ("scatter", "residuals")) < 100_000


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_a_name_is_never_markup_or_a_template_field(name):
    figure = chart(fit_of({name: [1, 2, 3], "y": [1, 3, 2]}), "scatter", 0.95).figure
    title, points = figure["layout"]["xaxis"]["title"]["text"], figure["data"][-1]
    assert html.unescape(title) == name
    assert "<" not in title
    assert "&quot;" not in title
    assert points["meta"][0] == title
    assert title not in points["hovertemplate"]
