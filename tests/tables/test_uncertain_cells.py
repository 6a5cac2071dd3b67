import pytest

from analyses.tables import cell_texts, column_from_bytes, column_to_bytes, for_viewer, read_table
from tests.tables.helpers import column_of


def read(column):
    margins = [None] * len(column.values) if column.uncertainties is None else column.uncertainties.to_pylist()
    return list(zip(column.values.to_pylist(), margins, strict=True))


@pytest.mark.parametrize(
    ("cell", "value", "margin"),
    [
        *((cell, 2.1, 0.1) for cell in ("2.1 ± 0.1", "2.1±0.1", "2.1 +/- 0.1", "2.1+/-0.1", "2.1 +- .1", "2.1(1)")),
        *((cell, 2.1, 0.1) for cell in ("2.1±0.1 kg", "2.1 kg ± 0.1 kg", "(2.1 ± 0.1) kg", "2.1 (±0.1)", "2.1(0.1)")),
        *((cell, 2.1, 0.1) for cell in ("2,1 ± 0,1", "2,1(1)", "2.1\u00a0±\u00a00.1", "2.1% ± 0.1%", "2.1(1) kg")),
        *((cell, 2100, 150) for cell in ("2.10(15)e3", "(2.1 ± 0.15)×10³", "(2.10+/-0.15)e+03", "2.1e3 ± 1.5e2")),
        ("−2.1 ± 0.1", -2.1, 0.1),
        ("2(1)", 2, 1),
        ("12.3(12)", 12.3, 1.2),
        ("40 ± 5%", 40, 2),
        ("0.0021 +/- 3.2e-05", 0.0021, 3.2e-5),
        ("12 ± 0,5", 12, 0.5),
    ],
)
def test_a_cell_gives_its_value_and_its_uncertainty(cell, value, margin):
    assert read(column_of([cell, cell])) == [(value, margin)] * 2


@pytest.mark.parametrize("cell", ["2.1 ± 0.1e3", "2.1 ± 0.1 × 10^3", "2.1 kg ± 10 g", "2.1(1)", "2.1 ± -0.1", "2.1 ±"])
def test_a_doubtful_cell_among_plain_ones_stays_unread(cell):
    assert read(column_of(["1", cell, "3", "4"])) == [(1, None), (None, None), (3, None), (4, None)]


def test_an_uncertainty_is_converted_with_its_value():
    assert read(column_of(["2.1 ± 0.1 kg", "900 ± 20 g", "3 ± 0.2 kg"])) == [(2.1, 0.1), (0.9, 0.02), (3, 0.2)]


def test_under_a_heading_in_percent_the_margin_is_in_percent_too():
    assert read(read_table("x,Yield (%)\n1,40 ± 5%\n2,50 ± 4%\n")["Yield (%)"]) == [(40, 5), (50, 4)]


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("sign", [" ± ", "±", " +/- "])
@pytest.mark.parametrize(
    ("between", "mark"), [(",", "."), (", ", "."), ("\t", "."), (";", ","), (" ", "."), ("   ", ".")]
)
def test_any_layout_keeps_a_cell_whole(between, mark, sign, header):
    rows = [("1.5", "0.2", "2.1", "0.1"), ("2.5", "0.2", "3.9", "0.1"), ("3.5", "0.3", "6.2", "0.2")]
    lines = [f"{a}{sign}{b}|{c}{sign}{d}".replace(".", mark) for a, b, c, d in rows]
    x, y = read_table("\n".join(["L|T"] * header + lines).replace("|", between)).columns
    assert (read(x), read(y)) == ([(1.5, 0.2), (2.5, 0.2), (3.5, 0.3)], [(2.1, 0.1), (3.9, 0.1), (6.2, 0.2)])


def test_uncertainties_are_stored_shared_and_written_back():
    column = column_of(["2.1 ± 0.1", "3.9", "broken", "6 ± 0.00001", "7.25 ± 0.5"])
    expected = [(2.1, 0.1), (3.9, None), (None, None), (6, 1e-5), (7.25, 0.5)]
    assert read(for_viewer(column_from_bytes(column.info, column_to_bytes(column)))) == expected
    assert read(column_of(cell_texts(column, range(5)))) == expected
