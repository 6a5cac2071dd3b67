"""The SVG that the server draws from a figure, and the frame that it shares with plotly.js."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest

from analyses.report.charts import chart, chart_names
from tests.report.fits import AWKWARD_NAMES, CLASSROOM_A, CLASSROOM_B, EVERY_KIND, example, fit_of


def scatter_of(columns, **options):
    return chart(fit_of(columns, **options), "scatter", 0.95)


def texts(drawn):
    return [text.text for text in ElementTree.fromstring(drawn.svg).iter("text")]


def dots(drawn, uid="points"):
    """In thousandths of the plot, from its top left."""
    paths = ElementTree.fromstring(drawn.svg).findall(f".//g[@data-layer='{uid}']/svg[@class='dots']/path")
    return np.array([place for path in paths for place in re.findall(r"M(\S+) (\S+?)h", path.get("d"))], float)


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_every_chart_is_well_formed_and_shows_every_row_between_labelled_ticks(kind):
    fit = example(kind)[1]
    for name in chart_names(fit):
        drawn = chart(fit, name, 0.95)
        assert not re.search(r'(d|x|y)="[^"]*(nan|inf)', drawn.svg)
        for axis in (drawn.figure["layout"]["xaxis"], drawn.figure["layout"]["yaxis"]):
            assert 2 <= len(axis["ticktext"]) == len(set(axis["tickvals"])), name
        assert all(0 <= place <= 1000 or place == -99 for place in dots(drawn).ravel()), name


def test_a_point_lies_where_the_tick_labels_say():
    drawn = scatter_of(CLASSROOM_B)
    labels = list(ElementTree.fromstring(drawn.svg).iterfind("text"))
    across = [(float(each.text), 10 * float(each.get("x")[:-1])) for each in labels[:-1] if each.get("y") == "100%"]
    up = [(float(each.text), 10 * float(each.get("y")[:-1])) for each in labels if each.get("x") == "0"]
    x, y = CLASSROOM_B.values()
    expected = np.column_stack([np.interp(x, *zip(*across, strict=True)), np.interp(y, *zip(*up, strict=True))])
    assert dots(drawn) == pytest.approx(expected, abs=0.6)


@pytest.mark.parametrize("name", [*AWKWARD_NAMES, "a<br>b", "&amp; </svg>'"])
def test_a_name_stays_text(name):
    assert name in texts(scatter_of({name: [1, 2, 3], "y": [1, 3, 2]}))


@pytest.mark.parametrize(
    ("x", "labels"),
    [
        ([0.1, 0.2, 0.3], ["0.10", "0.15", "0.20", "0.25", "0.30"]),
        ([-20_000, 0, 20_000], ["−20,000", "−10,000", "0", "10,000", "20,000"]),
        ([1e-9, 2e-9, 4e-9], ["1×10⁻⁹", "2×10⁻⁹", "3×10⁻⁹", "4×10⁻⁹"]),
        ([2001, 2003, 2005], ["2001", "2002", "2003", "2004", "2005"]),
        ([1.7e12, 1.7e12 + 1000, 1.7e12 + 2000], ["1,700,000,000,000", "1,700,000,002,000"]),
        (["2023-11-01", "2023-12-15", "2024-02-01"], ["Nov<br>2023", "Dec", "Jan<br>2024", "Feb"]),
        (["1950-01-01", "1960-01-01", "1990-01-01"], ["1950", "1960", "1970", "1980", "1990"]),
    ],
)
def test_ticks_are_round_and_fit_a_phone(x, labels):
    assert scatter_of({"x": x, "y": [1, 3, 2]}).figure["layout"]["xaxis"]["ticktext"] == labels


@pytest.mark.parametrize("y", [[5, 5, 5], [0, 0, 0], [1e-90, 3e-90, 2e-90], [-1e90, 1e90, 0], [1, 1 + 1e-14, 1]])
def test_flat_or_extreme_values_still_get_a_frame(y):
    for name in ("scatter", "residuals", "qq", "leverage", "order", "scale_location"):
        assert len(texts(chart(fit_of({"x": [1, 2, 3], "y": y}), name, 0.95))) >= 5


def test_bands_and_left_out_rows_leave_the_data_two_fifths_of_the_height():
    x, y = CLASSROOM_A.values()
    drawn = scatter_of({"x": [*x, 600], "y": [*y, 9000]}, exclude=(6,))
    assert (np.ptp(dots(drawn), axis=0) > 400).all()
    assert drawn.key.is_cropped
    assert "Left out (1 off the chart)" in {entry.label for entry in drawn.key.entries}
    assert drawn.key.out_of_sight == "95% prediction band"


def test_a_left_out_row_near_the_data_is_in_view():
    drawn = scatter_of({"x": range(1, 22), "y": [*(x + x % 2 for x in range(1, 21)), 27]}, exclude=(21,))
    assert (abs(dots(drawn, "excluded") - 500) < 500).all()
    assert not drawn.key.is_cropped


def test_a_density_grid_paints_just_the_cells_that_hold_rows():
    drawn = chart(example("large")[1], "scatter", 0.95)
    counts = next(trace["z"] for trace in drawn.figure["data"] if trace["type"] == "heatmap")
    cells = ElementTree.fromstring(drawn.svg).find(".//svg[@class='cells']")
    painted = [
        (len(counts) - 1 - int(row), int(start) + i)
        for path in cells
        for start, row, length in re.findall(r"M(\d+) (\d+)h(\d+)", path.get("d"))
        for i in range(int(length))
    ]
    assert sorted(painted) == [(j, i) for j, row in enumerate(counts) for i, cell in enumerate(row) if cell]
