"""What a script must say to reproduce a fit, whatever its language."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from functools import cached_property

import numpy as np
import pyarrow as pa

from analyses.fitting import fitted_rows
from analyses.fitting.result import Fit, Variable
from analyses.model.expressions.tree import Tree
from analyses.model.terms import Factor
from analyses.report.exports.downloads import clock_texts, used_columns
from analyses.report.exports.spreadsheet import as_text
from analyses.tables.stored import moment_text
from analyses.tables.table import Table

EMBEDDED_CELLS = 5000
_LINE_WIDTH = 100
# Beyond these, a fit on the raw columns loses digits that the page shows.
_SAFE_OFFSET = 10**4
_SAFE_SIZE = 10**6
_SAFE_VIF = 1e6

Cell = float | str


class Errors(Enum):
    """Where the standard errors come from. Each language has a table of what it writes for each."""

    ORDINARY = auto()
    ROBUST = auto()
    KNOWN = auto()


@dataclass(frozen=True)
class Recipe:
    fit: Fit
    confidence: float
    columns: dict[str, pa.Array]  # the used rows, in the order of data.csv
    level_cells: dict[Factor, Cell]  # for each level, the cell that the script will read
    data_file: str = "data.csv"  # where the rows are too many to embed

    @classmethod
    def of(cls, table: Table, fit: Fit, confidence: float) -> "Recipe":
        rows = fitted_rows(table, fit)
        columns = {name: _scriptable(cells) for name, cells in used_columns(table, fit, rows).items()}
        recipe = cls(fit, confidence, columns, {})
        for position, variable in enumerate(fit.predictors):
            if variable.levels:
                cells = columns[variable.name].take(np.unique(rows.x[position], return_index=True)[1])
                as_read = as_text(cells) if recipe.is_text(variable.name) and not recipe.embeds_data else cells
                for level, cell in enumerate(as_read.to_pylist()):
                    recipe.level_cells[Factor(variable.name, level)] = cell
        return recipe

    @property
    def embeds_data(self) -> bool:
        return sum(map(len, self.columns.values())) <= EMBEDDED_CELLS

    @property
    def errors(self) -> Errors:
        if self.fit.spec.errors_are_known:
            return Errors.KNOWN
        return Errors.ROBUST if self.fit.spec.robust else Errors.ORDINARY

    def is_text(self, name: str) -> bool:
        return bool(pa.types.is_string(self.columns[name].type))

    def symbol(self, base: Tree) -> str:
        """The script's variable for one of the model's bases: x, or x1, x2, … Users' names are only ever literals."""
        bases = self.fit.spec.bases
        return "x" if len(bases) == 1 else f"x{bases.index(base) + 1}"

    @property
    def variables(self) -> list[tuple[str, Tree]]:
        return [("y", self.fit.spec.y), *((self.symbol(base), base) for base in self.fit.spec.bases)]

    @cached_property
    def dates(self) -> dict[str, Variable]:
        """The columns that the model counts in days."""
        return {each.name: each for each in (self.fit.response, *self.fit.predictors) if each.kind == "date"}

    @property
    def powers(self) -> list[int]:
        """For each term, its place in a run of powers of one base: 1 if it starts one, and 0 for the intercept."""
        terms, powers = self.fit.terms, []
        for position, term in enumerate(terms):
            power = len(term.factors)
            run = [each.factors for each in terms[max(0, position - power + 1) : position + 1]]
            powers.append(power if run == [term.factors[:1] * k for k in range(1, power + 1)] else min(power, 1))
        return powers

    @property
    def needs_centring(self) -> bool:
        """Whether the raw columns would lose digits. Ordinary data gets the script that a textbook would print."""
        fit, sums = self.fit, self.fit.sums
        if any(term.is_power for term in fit.terms) or any((term.vif or 0) > _SAFE_VIF for term in fit.terms):
            return True
        totals = [(sums.y, sums.yy), *((total, sums.xx[j][j]) for j, total in enumerate(sums.x))]
        return any(_is_awkward(total / sums.total_weight, squares / sums.total_weight) for total, squares in totals)


def origin_as_written(date: Variable) -> str:
    """The moment from which a column is counted, in the form that its cells have in a script."""
    if date.is_time_of_day:
        return clock_texts(pa.array([date.origin_moment]))[0].as_py()
    return moment_text(date.origin_moment)


def _is_awkward(mean: Fraction, mean_square: Fraction) -> bool:
    offset = mean**2 > _SAFE_OFFSET**2 * (mean_square - mean**2)
    return offset or not Fraction(1, _SAFE_SIZE**2) < mean_square < _SAFE_SIZE**2


def _scriptable(cells: pa.Array) -> pa.Array:
    return cells.cast(pa.string()) if pa.types.is_temporal(cells.type) else cells


def wrapped(literals: Iterable[str], indent: str) -> str:
    """A comma-separated list, broken into lines between its items and never inside one."""
    lines = [""]
    for literal in literals:
        if lines[-1] and len(lines[-1]) + len(literal) > _LINE_WIDTH:
            lines.append("")
        lines[-1] += f"{literal}, "
    text = "\n".join(line.rstrip(" ") for line in lines).removesuffix(",")
    return text if len(lines) == 1 else f"\n{textwrap.indent(text, indent * 2)}\n{indent}"


def paragraphs(*blocks: str) -> str:
    return "\n\n".join(block.strip("\n") for block in blocks if block) + "\n"
