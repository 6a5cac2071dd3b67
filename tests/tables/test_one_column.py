"""The spaces and commas inside a value do not part a lone column in two."""

from datetime import datetime

import pytest

from tests.tables.helpers import cases, contents, refusal
from tests.web.site import as_file, create

WHOLE = {
    "units": ("5 kg|6 kg|800 g", [5, 6, 0.8]),
    "a currency": ("5 €|6.50 €", [5, 6.5]),
    "factors": ("1.2 million|900 thousand", [1_200_000, 900_000]),
    "uncertainties": ("2.1 ± 0.1|2.4 ± 0.2", [2.1, 2.4]),
    "dates": ("5 Jan 2024|9 Feb 2024", [datetime(2024, 1, 5), datetime(2024, 2, 9)]),
}
SPLIT = {
    "a label": ("23 M|25 F", {"a": [23, 25], "b": ["M", "F"]}),
    "three digits": ("1 250|2 300", {"a": [1, 2], "b": [250, 300]}),
    "a unit on the second": ("1 250 g|2 300 g", {"a": [1, 2], "b": [250, 300]}),
}
SHOWN_TO_BE_ONE = {
    "a whole number among them": ("5,5|6|7,3", [5.5, 6, 7.3]),
    "a zero after the comma": ("5,50|6,05|7,30", [5.5, 6.05, 7.3]),
    "a whole number first": ("6|5,5|7,3", [6, 5.5, 7.3]),
    "thousands": ("1,250|12,300|1,200,000", [1250, 12_300, 1_200_000]),
    "a unit": ("5,5 kg|6 kg", [5.5, 6]),
}
ONE_OR_TWO = {
    "one name": "mass|5,5|6,1|7,3",
    "a name of several words": "net mass (g)|5,5|6,1|7,3",
    "a unit after a comma": "Масса, г|5,5|6,1|7,3",
    "a gap under the name": "mass||5,5|6,1|7,3",
    "a note at the foot": "mass|5,5|6,1|7,3|Waage: 0,1",
}


@cases(SHOWN_TO_BE_ONE)
def test_commas_that_cannot_part_cells_leave_one_column(case):
    lines, values = case
    assert contents(f"mass|{lines}".replace("|", "\n")) == {"mass": values}


@cases(ONE_OR_TWO)
def test_one_name_over_commas_is_asked_about(case):
    text = case.replace("|", "\n")
    one, two = (list(contents(text, **dict(option.fields)).values()) for option in refusal(text).options)
    assert (one, two) == ([[5.5, 6.1, 7.3]], [[5, 6, 7], [5, 1, 3]])


def test_a_leading_zero_is_asked_about_without_a_name_too():
    assert refusal("1,05\n2,40\n3,70").code == "ambiguous_separator"


@pytest.mark.parametrize("top", ["x,y|1,2", "x, y|1,2", "1,2", "Hooke's law|1,2.0", "Hooke's law|1, 2"])
def test_plain_pairs_are_not_asked_about(top):
    assert list(contents(f"{top}|2,4|3,7".replace("|", "\n")).values()) == [[1, 2, 3], [2, 4, 7]]


@pytest.mark.parametrize("above", ["Springs\n2024-03-14\n", "Run\n7\n", "A setting\n" * 40])
def test_lone_values_above_two_names_do_not_make_one_column(above):
    assert contents(f"{above}x,y\n1,2\n2,4\n3,7\n") == {"x": [1, 2, 3], "y": [2, 4, 7]}


@pytest.mark.django_db
def test_a_model_with_one_predictor_settles_a_list_of_new_rows(client):
    made = create(client, text="mass,y\n1,2\n2,4\n3,6\n4,8")
    answer = client.post(f"/api/analyses/{made['id']}/predict/", {"file": as_file("mass\n5,5\n6,1\n")}).json()
    assert [row["estimate"] for row in answer["predictions"]] == pytest.approx([11, 12.2])


@cases(WHOLE)
def test_a_line_that_is_one_value_is_one_cell(case):
    lines, values = case
    assert contents(f"net amount|{lines}".replace("|", "\n")) == {"net amount": values}


@cases(SPLIT)
def test_a_line_that_may_be_two_values_is_split(case):
    lines, columns = case
    assert contents(f"a b|{lines}".replace("|", "\n")) == columns


@pytest.mark.parametrize("top", ["x,y|----", "x, y|----", "x,y|Run A"])
def test_a_line_under_two_names_does_not_make_one_column(top):
    assert contents(f"{top}|10,21|20,39|30|40,82".replace("|", "\n"))["y"][-4:] == [21, 39, None, 82]


@pytest.mark.parametrize("text", ["Sales|10,120|20,135|30,150|40", "age, months|31,21|20,39|40|25,99"])
def test_a_pair_that_may_lack_its_y_does_not_prove_one_column(text):
    assert refusal(text.replace("|", "\n")).code == "ambiguous_separator"


@pytest.mark.parametrize("top", ["Sales", "year, count"])
def test_rising_years_before_the_commas_are_a_column(top):
    table = contents(f"{top}\n2019,120\n2020,135\n2021,150\n2022,171\n")
    assert list(table.values()) == [[2019, 2020, 2021, 2022], [120, 135, 150, 171]]


def test_a_last_year_may_lack_its_figure():
    table = contents("Sales\n2019,120\n2020,135\n2021,150\n2022\n")
    assert list(table.values()) == [[2019, 2020, 2021, 2022], [120, 135, 150, None]]
