"""Groups on one chart."""

from xml.etree import ElementTree

from analyses.report.charts.colouring import in_group
from analyses.report.charts.figures import Axis, Chart, Plot


def chart_of(names):
    plot = Plot(Axis("x"), Axis("y"))
    layers = [plot.line("", [0, 1], [0, 1]), plot.points([1, 2], [0, 1], [0, 1]), plot.excluded([3], [1], [0])]
    traces = [trace for position, name in enumerate(names) for trace in in_group(layers, position, name)]
    return Chart("scatter", "", "", plot.figure(traces))


def test_each_group_has_one_entry_in_the_key_with_its_name_as_text():
    names = ["<b>a</b>", "%{y} & co", "c"]
    drawn = chart_of(names)
    assert [entry.label for entry in drawn.key.entries] == names
    assert len(ElementTree.fromstring(drawn.svg).findall(".//g[@data-layer]")) == 9


def test_no_two_groups_look_alike_and_neighbours_differ_in_shape():
    drawn = chart_of([str(number) for number in range(50)])
    markers = [trace["marker"] for trace in drawn.figure["data"] if trace["uid"].startswith("points")]
    assert len({(marker["color"], marker["symbol"]) for marker in markers}) == 50
    assert len({marker["symbol"] for marker in markers[:8]}) == 8
    assert len({entry.swatch for entry in drawn.key.entries}) == 50
