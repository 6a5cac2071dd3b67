"""Times of day are exported as times, with no date, and the scripts read them."""

import runpy
import subprocess

import numpy as np
import pytest

from analyses.fitting import fit_table
from analyses.model.choices import Choices
from analyses.report.exports.downloads import data_csv
from tests.report.exports.test_scripts import RUN_ALL, needs_r, write_downloads
from tests.tables.helpers import read

HOURS, SLEPT = [22.5, 23.25, 23.75, 24.5, 25.5], [8, 7.5, 7.4, 6, 5.5]
BEDTIMES = "bed,slept\n10:30 PM,8\n11:15 PM,7.5\n11:45 PM,7.4\n12:30 AM,6\n1:30 AM,5.5\n"


def fitted(text=BEDTIMES, **options):
    table = read(text, **options)
    return table, fit_table(table, Choices(y="slept", x=("bed",)).spec(table))


def times_in(table, fit):
    return [line.split(",")[1].strip('"') for line in b"".join(data_csv(table, fit)).decode().splitlines()[1:]]


def test_the_small_hours_stay_after_the_evening():
    assert times_in(*fitted()) == ["22:30:00", "23:15:00", "23:45:00", "24:30:00", "25:30:00"]


def test_signs_and_fractions_of_a_second_are_kept():
    times = times_in(*fitted("bed,slept\n-0:30:00,1\n0:10:00.25,2\n1:00:00,4\n", read_as=("bed=time",)))
    assert times == ["'-00:30:00.000000", "00:10:00.250000", "01:00:00.000000"]


def line_by_numpy():
    return np.polyfit((np.array(HOURS) - HOURS[0]) / 24, SLEPT, 1)[::-1].tolist()


def test_the_python_script_counts_from_the_first_time(tmp_path):
    script = write_downloads(tmp_path, *fitted()) / "regression.py"
    assert runpy.run_path(str(script))["coefficients"]["estimate"].tolist() == pytest.approx(line_by_numpy())
    assert "1970" not in script.read_text()


@needs_r
def test_the_r_script_counts_from_the_first_time(tmp_path):
    subprocess.run(["Rscript", "-e", RUN_ALL.strip(), write_downloads(tmp_path, *fitted())], check=True)
    assert np.loadtxt(tmp_path / "figures")[[0, 6]].tolist() == pytest.approx(line_by_numpy())
