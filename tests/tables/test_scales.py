"""A difference of scale or unit within a column is converted or asked about, and never stripped."""

import pytest

from tests.tables.helpers import answers, cases, column_of, read

CONVERTED = {
    "millions among plain numbers": (["900000", "950000", "1.1M"], [900_000, 950_000, 1_100_000], None),
    "thousands among plain numbers": (["850", "920", "1.1k", "1.35K"], [850, 920, 1100, 1350], None),
    "thousands and millions": (["900k", "1.1m", "2.5bn"], [9e5, 1.1e6, 2.5e9], None),
    "b for billion": (["950000000", "1.2b", "990000000"], [9.5e8, 1.2e9, 9.9e8], None),
    "dollars": (["$950K", "$1.2M", "-$0.3M"], [950_000, 1_200_000, -300_000], "$"),
    "German euros": (["950 Tsd. €", "1,2 Mio. €", "1,1 Mrd. €"], [950_000, 1_200_000, 1.1e9], "€"),
    "French euros": (["950 k€", "1,2 M€", "1,5 Md€"], [950_000, 1_200_000, 1.5e9], "€"),
    "Spanish mil": (["950 mil", "1,2 millones"], [950_000, 1_200_000], None),
    "Russian": (["950 тыс.", "1,2 млн"], [950_000, 1_200_000], None),
    "Japanese": (["9500", "1.2万", "3万"], [9500, 12_000, 30_000], None),
    "lakh and crore": (["95 lakh", "1.2 crore"], [9_500_000, 12_000_000], None),
    "one factor throughout": (["5k", "10k"], [5000, 10_000], None),
    "grams and kilograms": (["820 g", "950 g", "1.1 kg"], [820, 950, 1100], "g"),
    "Cyrillic units": (["820 г", "950 г", "1,1 кг"], [820, 950, 1100], "г"),
    "molar": (["0.1 M", "50 mM", "1 M", "500 µM"], [0.1, 0.05, 1, 0.0005], "M"),
    "followers, over a wide range": (["5k", "1.2m", "80m"], [5000, 1.2e6, 8e7], None),
    "k beside kilometres": (["5k", "10 km", "21 km"], [5, 10, 21], "km"),
    "metres, spelt two ways": (["5 m", "10 m", "15 m."], [5, 10, 15], "m"),
    "metres, not millions": (["800 m", "1.5 km", "400 m"], [800, 1500, 400], "m"),
    "minutes and hours": (["30 min", "45 min", "1.5 h", "1 d"], [30, 45, 90, 1440], "min"),
    "German hours": (["30 Minuten", "45 Minuten", "2 Stunden"], [30, 45, 120], "Minuten"),
    "months and years": (["6 months", "18 months", "2 years"], [6, 18, 24], "months"),
    "concentrations": (["500 µg/L", "2 mg/L", "5 mg/L"], [0.5, 2, 5], "mg/L"),
    "areas": (["1 m2", "2 m2", "5000 cm2"], [1, 2, 0.5], "m2"),
    "temperatures": (["20 °C", "212 °F", "273.15 K", "-5 °C"], [20, 100, 0, -5], "°C"),
    "resistors": (["470 Ω", "4.7 kΩ", "1 MΩ", "10 Ω"], [470, 4700, 1e6, 10], "Ω"),
    "prefixes alone": (["100n", "4.7u", "1.5m"], [1e-7, 4.7e-6, 1.5e-3], None),
    "pence": (["£1.10", "85p", "£2"], [1.1, 0.85, 2], "£"),
    "a currency by sign and by code": (["€5", "6 EUR", "€7"], [5, 6, 7], "€"),
    "zero needs no unit": (["0", "500 mg", "1 g", "250 mg"], [0, 500, 1000, 250], "mg"),
    "a unit on the first row": (["5 kg", "6", "7.5"], [5, 6, 7.5], "kg"),
    "a percent sign on the first row": (["52%", "58", "4"], [52, 58, 4], "%"),
    "a unit left off once": (["5 kg", "6", "7 kg"], [5, 6, 7], "kg"),
    "molar throughout": (["0.1M", "0.5M"], [0.1, 0.5], "M"),
    "any one word": (["1 apple", "2 apples", "5 apples"], [1, 2, 5], "apples"),
    "marks out of ten": (["7 / 10", "8 / 10"], [7, 8], "/ 10"),
    "a statistical flag": (["6.1", "6.3 b", "6.6"], [6.1, 6.3, 6.6], None),
}
ASKED = {  # with readings that must be among the answers
    "hundreds among millions": (["900", "1.1M", "1.2M"], [[900, 1.1e6, 1.2e6], [9e5, 1.1e6, 1.2e6]]),
    "fractions among percentages": (["0.85", "79%", "66%"], [[85, 79, 66], [0.85, 79, 66]]),
    "fractions beside small percentages": (["5%", "10%", "0.9"], [[5, 10, 90]]),
    "grams among kilograms": (["820", "1.1 kg", "1.3 kg"], [[0.82, 1.1, 1.3], [820, 1.1, 1.3], [820, None, None]]),
    "races or followers": (["5k", "800m", "10k"], [[5, 0.8, 10], [5000, 8e8, 10_000]]),
    "races in capitals": (["400M", "800M", "5K"], [[400, 800, 5000], [4e8, 8e8, 5000]]),
    "minutes among hours": (["7", "8", "30 min"], [[7, 8, 0.5]]),
    "two currencies": (["$1", "€2", "$3"], [[1, None, 3], [None, 2, None], [1, 2, 3]]),
    "mass and volume": (["5 kg", "2 L", "7 kg"], [[5, None, 7]]),
    "marks out of ten and twenty": (["7 / 10", "15 / 20", "8 / 10"], [[7, None, 8]]),
    "points in prices": (["950 €", "1.250 €", "2.400 €"], [[950, 1250, 2400], [950, 1.25, 2.4]]),
    "points in plain numbers": (["12", "950", "1.250", "2.400"], [[12, 950, 1250, 2400]]),
    "a comma among points": (["1.4", "1,592", "1.75"], [[1.4, 1.592, 1.75], [1.4, 1592, 1.75]]),
    "a point among commas": (["1,4", "1.592", "1,75"], [[1.4, 1.592, 1.75]]),
    "nanoseconds": ([f"170000000000000000{n}" for n in (1, 4, 9)], [[0, 3, 8]]),
}


@cases(CONVERTED)
@pytest.mark.parametrize("copies", [1, 40])
def test_what_is_certain_is_converted(case, copies):
    cells, expected, unit = case
    column = column_of([*cells, *cells[1:] * (copies - 1)])
    assert (column.values.to_pylist()[: len(cells)], column.info.question) == (expected, None)
    assert column.info.unit == unit or copies > 1


@cases(ASKED)
def test_what_is_not_certain_is_asked_and_each_answer_settles_it(case):
    cells, wanted = case
    readings = answers(cells)
    assert [reading for reading in wanted if reading not in readings] == []


def under(heading, cells, **options):
    return read(f"x,{heading}\n" + "".join(f"{x},{cell}\n" for x, cell in enumerate(cells)), **options)[heading]


@pytest.mark.parametrize(
    ("heading", "cells", "expected"),
    [
        ("mass (kg)", ["820 g", "950 g", "1300 g"], [0.82, 0.95, 1.3]),
        ("Volume (ML)", ["5 ml", "10 ml", "25 ml"], [5, 10, 25]),
        ("Volume (ML)", ["500 ml", "750 ml", "1 l"], [500, 750, 1000]),
        ("Followers (K)", ["5k", "12k", "40k"], [5, 12, 40]),
        ("Followers (thousands)", ["5k", "12k", "40k"], [5, 12, 40]),
        ("Distance (miles)", ["5k", "12k", "40k"], [5000, 12_000, 40_000]),
    ],
)
def test_cells_come_in_the_unit_of_their_heading(heading, cells, expected):
    column = under(heading, cells)
    assert (column.values.to_pylist(), column.info.question) == (expected, None)


@pytest.mark.parametrize("heading", ["Distance (km)", "R (kΩ)"])
def test_a_factor_that_may_be_short_for_the_headings_unit_is_asked_about(heading):
    cells = ["5k", "10k", "21k"]
    assert under(heading, cells).info.question.code == "mixed_scales"
    for answer, expected in (("written", [5, 10, 21]), ("factors", [5000, 10_000, 21_000])):
        column = under(heading, cells, read_as=(f"{heading}={answer}",))
        assert (column.values.to_pylist(), column.info.question) == (expected, None)


def test_the_heading_gives_the_unit_of_plain_numbers():
    column = read("x,mass (g)\n1,820\n2,1.1 kg\n3,1.3 kg\n")["mass (g)"]
    assert (column.values.to_pylist(), column.info.question) == ([820, 1100, 1300], None)


@pytest.mark.parametrize("cells", [["1.234", "2.345", "-999"], ["0.5", "1.250", "950"], ["1", "2.125", "10"]])
def test_ordinary_decimals_are_not_asked_about(cells):
    column = column_of(cells)
    assert (column.values.to_pylist(), column.info.question) == (list(map(float, cells)), None)


@pytest.mark.parametrize(
    ("cells", "codes"),
    [
        (["1700000000.123456789", "1700000000.223456789", "1700000000.423456781"], ["lost_digits"]),
        (["0.1234567890123456789", "0.9876543210987654321", "0.5"], []),
        (["1700000000000001", "1700000000000002", "1700000000000005"], []),
    ],
)
def test_lost_digits_are_mentioned_only_where_they_matter(cells, codes):
    info = column_of(cells).info
    assert ([note.code for note in info.notes], info.question) == (codes, None)


def test_plain_ages_beside_months_may_be_years():
    assert [6, 18, 9, 24, 36] in answers(["6 months", "18 months", "9 months", "2", "3"])
    assert column_of(["3 months", "6", "9", "12"]).values.to_pylist() == [3, 6, 9, 12]


def test_a_race_of_5k_is_in_kilometres():
    assert column_of(["5k", "800m", "10k"], read_as=("v=units",)).info.unit == "km"


def test_bil_is_a_thousand_mil():
    assert column_of(["900 mil", "1.1 bil", "750 mil"]).values.to_pylist() == [9e8, 1.1e9, 7.5e8]
