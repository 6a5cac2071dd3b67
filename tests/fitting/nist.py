"""NIST's Statistical Reference Datasets for linear regression, and their certified values."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from analyses.fitting import fit_table
from analyses.model.choices import Choices
from analyses.tables import read_table

NAMES = ("Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley", *(f"Wampler{k}" for k in range(1, 6)))
CERTIFIED_DIGITS = 15


@dataclass(frozen=True)
class Reference:
    text: str  # the data as CSV, with the digits as published
    x: tuple[str, ...]
    degree: int
    intercept: bool
    certified: dict[str, list[Fraction]]

    def fit(self):
        table = read_table(self.text)
        return fit_table(table, Choices("y", self.x, self.degree, intercept=self.intercept).spec(table))

    def correct_digits(self, **figures):
        """The fewest among the figures of each kind."""
        return {
            kind: min(_correct_digits(*pair) for pair in zip(figures[kind], certified, strict=True))
            for kind, certified in self.certified.items()
        }

    def correct_digits_of(self, fit):
        return self.correct_digits(
            coefficients=[term.estimate for term in fit.terms],
            std_errors=[term.std_error for term in fit.terms],
            residual_sd=[fit.model.residual_sd],
            r_squared=[fit.model.r_squared],
        )


def load(folder: Path, name: str) -> Reference:
    head, _, body = (folder / f"{name}.dat").read_text().rpartition("Data:")
    header, *rows = (line.split() for line in body.strip().splitlines() if line.strip())
    parameters = re.findall(r"^\s+B(\d+)\s+(\S+)\s+(\S+)\s*$", head, re.MULTILINE)
    return Reference(
        text="\n".join(",".join(row) for row in (header, *rows)),
        x=tuple(header[1:]),
        degree=int(parameters[-1][0]) if len(header) == 2 else 1,
        intercept=parameters[0][0] == "0",
        certified={
            "coefficients": [Fraction(estimate) for _, estimate, _ in parameters],
            "std_errors": [Fraction(error) for _, _, error in parameters],
            "residual_sd": [Fraction(re.search(r"Residual\s+Standard Deviation\s+(\S+)", head)[1])],
            "r_squared": [Fraction(re.search(r"R-Squared\s+(\S+)", head)[1])],
        },
    )


def _correct_digits(value, certified):
    """NIST's log relative error: of the absolute error where the certified value is 0."""
    if value is None:
        return 0
    error = abs(Fraction(value) - certified) / (abs(certified) or 1)
    return min(CERTIFIED_DIGITS, max(0, -math.log10(error))) if error else CERTIFIED_DIGITS
