"""The spaces inside a value do not part a lone column in two."""

from datetime import datetime

from tests.tables.helpers import cases, contents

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


@cases(WHOLE)
def test_a_line_that_is_one_value_is_one_cell(case):
    lines, values = case
    assert contents(f"net amount|{lines}".replace("|", "\n")) == {"net amount": values}


@cases(SPLIT)
def test_a_line_that_may_be_two_values_is_split(case):
    lines, columns = case
    assert contents(f"a b|{lines}".replace("|", "\n")) == columns
