"""The question that a student is working on: its right answers, and every valid way to reach them."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analyses.by_hand import formulas as q
from analyses.by_hand.exact import Sums
from analyses.by_hand.expressions import (
    Constant,
    Expression,
    Op,
    Ref,
    apply,
    rewritten,
    root,
    square,
    t_critical,
    value_or_none,
)
from analyses.by_hand.formulas import QUANTITIES, work_out
from analyses.by_hand.notation import Route
from analyses.by_hand.solution import line_totals
from analyses.fitting.inference import Alternative
from analyses.text.digits import TYPED_DIGITS

# A row for each data row, or just one for a single value; a column for each way of working it out.
Values = NDArray[np.float64]
Cells = NDArray[np.bool_]

STEPS = tuple(name for name, quantity in QUANTITIES.items() if quantity.formulas)
DIVIDED_BY_N_LESS_1 = ("covariance", "variance_x", "variance_y")
SPREADS = (*DIVIDED_BY_N_LESS_1, "sd_x", "sd_y")
NORMAL_DF = 10**9
NULL_VALUE = Ref("null_value")
TWO_SIDED_P = QUANTITIES["p"].formulas[0]
ONE_SIDED_PS = (TWO_SIDED_P / 2, Constant(1) - TWO_SIDED_P / 2)  # with t on the side tested, and on the other
# Printed tables of t have a line for each df up to 30, and then one of these sets.
_TABLE_LINES = ((30, 40, 60, 120, NORMAL_DF), (30, 40, 50, 60, 80, 100, 1000, NORMAL_DF))
# Formulas turned round, for a student who had the first name's value already, as from a calculator.
_TURNED_ROUND: dict[str, tuple[tuple[str, Expression], ...]] = {
    "sxy": (("covariance", q.covariance * (q.n - 1)),),
    "sxx": (("variance_x", q.variance_x * (q.n - 1)), ("sd_x", square(q.sd_x) * (q.n - 1))),
    "syy": (("variance_y", q.variance_y * (q.n - 1)), ("sd_y", square(q.sd_y) * (q.n - 1))),
    "covariance": (("r", q.r * q.sd_x * q.sd_y),),
    "variance_x": (("sd_x", square(q.sd_x)),),
    "variance_y": (("sd_y", square(q.sd_y)),),
    "r": (("slope", q.slope * q.sd_x / q.sd_y), ("r_squared", root(q.r_squared) * q.sxy / root(square(q.sxy)))),
    "ss_residual": (("r_squared", (q.one - q.r_squared) * q.syy), ("ss_regression", q.syy - q.ss_regression)),
}


@dataclass(frozen=True)
class Exercise:
    sums: Sums
    at: Fraction | None = None
    confidence: Fraction = Fraction(95, 100)
    route: Route | None = None  # where known; it settles only whether r or the slope came first
    by_n: bool = False  # the covariance and the variances are divided by n, as some textbooks have it
    alternative: Alternative = "two-sided"
    null_value: Fraction = Fraction(0)  # what the slope is tested against
    names: tuple[str, str] = ("x", "y")
    digits_shown: tuple[int, int] = (TYPED_DIGITS, TYPED_DIGITS)  # of x and y

    @property
    def has_rows(self) -> bool:
        return len(self.sums.rows) == self.sums.n

    @cached_property
    def exact(self) -> dict[str, Any]:
        """The right value of each quantity, leaving out those that need rows or an `at` where there are none."""
        given: dict[str, Any] = {**line_totals(self.sums), "confidence": self.confidence, "null_value": self.null_value}
        if self.at is not None:
            given["at"] = self.at
        values = work_out(given)  # Single values come more quickly from the totals than from the rows.
        for name in (*SPREADS, "t", "p"):
            values[name] = value_or_none(self.in_convention(name, QUANTITIES[name].formulas[0]), values)
        if self.has_rows:
            x, y = [row.x[0] for row in self.sums.rows], [row.y for row in self.sums.rows]
            values = work_out(values | {"x": x, "y": y})
        return values

    @cached_property
    def truth(self) -> dict[str, Values]:
        """The same in doubles, with NaN where a value does not exist."""
        return {name: _doubles(value) for name, value in self.exact.items()}

    @cached_property
    def steps(self) -> list[str]:
        steps = [name for name in STEPS if name in self.exact]
        if self.route not in (None, Route.CORRELATION):
            steps.remove("r")
            steps.insert(steps.index("intercept") + 1, "r")
        return steps

    def right_answers(self, name: str) -> Values:
        lines = self._table_lines() if name == "t_critical" else []
        from_tables = [t_critical(self.confidence, line) for line in lines]
        return np.append(self.truth[name], [from_tables], axis=1) if from_tables else self.truth[name]

    def in_convention(self, name: str, formula: Expression) -> Expression:
        """The formula as it is for this exercise's divisor and test."""
        if self.by_n and name in ("sxy", "sxx", "syy", *DIVIDED_BY_N_LESS_1):
            return rewritten(formula, lambda part: q.n if part == q.n - 1 else None)
        if self.null_value and name == "t":
            return (q.slope - NULL_VALUE) / q.se_slope
        if self.null_value and name == "f" and "t" in formula.inputs:
            return square(q.slope / q.se_slope)
        if self.alternative != "two-sided" and name == "p":
            totals = work_out(line_totals(self.sums), ("mean_x", "mean_y", "sxy", "sxx", "slope"))
            is_above = (totals["slope"] or 0) > self.null_value
            on_the_side_tested, on_the_other = ONE_SIDED_PS
            return on_the_side_tested if is_above == (self.alternative == "greater") else on_the_other
        return formula

    def can_work(self, formula: Expression) -> bool:
        return self.exact.keys() >= set(formula.inputs)

    def formulas(self, name: str) -> list[Expression]:
        """A step's formulas, the steadiest first. A sum over rows that are not kept is its right value."""
        return [
            self.in_convention(name, formula) if self.can_work(formula) else Ref(name)
            for formula in QUANTITIES[name].formulas
        ]

    def other_ways(self, name: str, written: Callable[[str], bool]) -> Iterator[Expression]:
        """Valid ways that no derivation prints."""
        for start, formula in _TURNED_ROUND.get(name, ()):
            if written(start):
                yield self.in_convention(name, formula)
        if name == "t_critical":
            yield from (apply(Op.T_CRITICAL, q.confidence, line) for line in self._table_lines())

    def _table_lines(self) -> list[int]:
        df = self.exact["df"]
        if df < _TABLE_LINES[0][0]:
            return []
        below = {max(line for line in table if line <= df) for table in _TABLE_LINES}
        above = {min(line for line in table if line >= df) for table in _TABLE_LINES}
        return sorted({*below, *above, NORMAL_DF})


def _doubles(value: Any) -> Values:
    cells = value if isinstance(value, list) else [value]
    try:
        return np.array([[math.nan if cell is None else cell.numerator / cell.denominator] for cell in cells])
    except OverflowError:
        return np.full((len(cells), 1), math.nan)
