"""The figures in a server's answers. Wording and layout may change between releases; these may not."""

import csv
import io
import math
import re
from decimal import Decimal

_STEP = re.compile(r'<details[^>]* id="step-([^"]+)".*?</details>', re.DOTALL)


def numbers_in(value, place=""):
    """Every number of a JSON answer, by its place."""
    if isinstance(value, dict | list):
        parts = value.items() if isinstance(value, dict) else enumerate(value)
        return {at: number for key, part in parts for at, number in numbers_in(part, f"{place}/{key}").items()}
    return {place: value} if isinstance(value, int | float) else {}


def figures_by_step(page):
    """The distinct numbers printed in each step's formulas, without any separators between their digits."""
    return {
        step[1]: " ".join(sorted({re.sub(r"[\s,]", "", figure) for figure in re.findall(r"<mn>([^<]+)", step[0])}))
        for step in _STEP.finditer(page.decode())
    }


def has_gained_digits(old, new):
    """Whether a printed figure is the old one to more decimal places."""
    places, more_places = (len(figure.partition(".")[2]) for figure in (old, new))
    return more_places > places > 0 and abs(Decimal(new) - Decimal(old)) <= Decimal("0.5").scaleb(-places)


def csv_summary(content):
    """For each column: its length, its first and last cells, and the sum of the sizes of its numbers."""
    names, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig")))
    summary = {}
    for name, column in zip(names, zip(*rows, strict=True), strict=bool(rows)):
        cells = [float(cell) if re.fullmatch(r"-?[0-9.]+(e[-+]?[0-9]+)?", cell) else cell for cell in column]
        total = math.fsum(abs(cell) for cell in cells if isinstance(cell, float))
        summary[name] = [len(cells), cells[0], cells[-1], total]
    return summary
