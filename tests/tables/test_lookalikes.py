"""Months, times and heights that are written like something else: evidence decides, and without it the user does."""

from datetime import datetime

import pytest

from tests.tables.helpers import cases, read


def column(name, cells, *ways):
    rows = (f"{cell}\t{at * at + 7}" for at, cell in enumerate(cells.split()))
    return read("\n".join([f"{name}\tv", *rows]), read_as=tuple(f"{name}={way}" for way in ways))[name]


def readings(name, cells):
    """The first value by each answer to the column's question."""
    ways = (option.fields[0][1].rpartition("=")[2] for option in column(name, cells).info.question.options)
    answered = {way: column(name, cells, way) for way in ways}
    assert not any(each.info.question for each in answered.values())
    return {way: each.values[0].as_py() for way, each in answered.items()}


SETTLED = {  # the heading, the cells and the last value
    "decimal years": ("year", "2000.04 2001.04 2002.04 2003.04", 2003.04),
    "weighings": ("mass", "2000.01 2000.05 2000.12 2000.02", 2000.02),
    "months of one year, by their heading": ("Month", "2024.01 2024.02 2024.03", datetime(2024, 3, 1)),
    "October without its 0": ("when", "2022.12 2023.01 2023.08 2023.09 2023.1", datetime(2023, 10, 1)),
    "every third month": ("when", "2023.06 2023.09 2023.12 2024.03", datetime(2024, 3, 1)),
    "stopwatch times": ("Time", "8.30 8.45 9.12 9.58 10.21", 10.21),
    "steps of 0.9": ("Time", "1.3 2.2 3.1 4.0", 4),
    "a series that coarsens": ("Time", "0.1 0.2 0.3 0.4 0.5 1 2", 2),
    "half hours": ("Time", "0.5 1 1.5 2 2.5", 2.5),
    "heights in metres": ("Height (m)", "5.11 4.2 6.3", 6.3),
    "a clock's face past noon": ("Time", "11:00 12:00 1:00 2:00", datetime(1970, 1, 1, 14)),
    "a stopwatch under seconds": ("Time (s)", "01:15.42 01:50.10 02:30.15", 150.15),
    "hours under minutes": ("Time (min)", "25:10 52:30 1:55:30", 115.5),
    "minutes under minutes": ("Time (min)", "0:30 1:00 1:30", 1.5),
    "hours under hours": ("Time (h)", "0:30:00 1:00:00 1:30:00", 1.5),
}
ASKED = {  # the heading, the cells and the first value by each answer
    "weighings or months": (
        "mass",
        "1999.12 2000.05 2000.12 2001.02",
        {"number": 1999.12, "date": datetime(1999, 12, 1)},
    ),
    "four decimals": ("mass", "10.2003 10.2011 11.1998 12.2005", {"number": 10.2003, "date": datetime(2003, 10, 1)}),
    "quarters": ("Quarter", "2023.3 2023.4 2024.1 2024.2", {"number": 2023.3, "text": "2023.3"}),
    "quarter hours": ("Time", "8.30 8.45 9.00 9.15", {"number": 8.3, "text": "8.30"}),
    "half minutes in a sheet": ("t (min)", "0.3 1 1.3 2 2.3", {"number": 0.3, "text": "0.3"}),
    "feet and inches": ("Height", "5.10 5.2 6.1 5.11", {"number": 5.1, "text": "5.10"}),
    "uneven steps past noon": (
        "Time",
        "9:15 10:30 12:10 1:20",
        {"time": datetime(1970, 1, 1, 9, 15), "duration": 9.25},
    ),
    "a colon under seconds": ("Time (s)", "2:30 1:15 0:50", {"m:ss": 150}),
    "a log under minutes": ("Time (min)", "6:15 6:45 7:20", {"m:ss": 6.25, "time": datetime(1970, 1, 1, 6, 15)}),
    "minutes that a sheet took for hours": (
        "Time (mm:ss)",
        "02:30:00 01:15:00 00:50:00",
        {"m:ss": 150, "h:mm": 9000, "time": datetime(1970, 1, 1, 2, 30)},
    ),
}


@cases(SETTLED)
def test_evidence_settles_it(case):
    name, cells, last = case
    found = column(name, cells)
    assert found.info.question is None
    assert found.values[-1].as_py() == (last if isinstance(last, datetime) else pytest.approx(last))


@cases(ASKED)
def test_without_evidence_it_is_asked_about(case):
    name, cells, firsts = case
    assert readings(name, cells) == firsts


def test_times_said_to_be_of_the_day_go_on_past_noon():
    assert column("Time", "9:15 10:30 12:10 1:20", "time").values[-1].as_py() == datetime(1970, 1, 1, 13, 20)
