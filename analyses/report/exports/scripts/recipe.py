"""What a script must say to reproduce a fit, whatever its language."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pyarrow as pa

from analyses.fitting import fitted_rows
from analyses.fitting.result import Fit, Term, Variable
from analyses.report.exports.downloads import used_columns
from analyses.report.exports.spreadsheet import as_text
from analyses.tables.table import Table

EMBEDDED_CELLS = 5000
_LINE_WIDTH = 100
# Beyond these, a fit on the raw columns loses digits that the page shows.
_SAFE_OFFSET = 10**4
_SAFE_SIZE = 10**6
_SAFE_VIF = 1e6

Cell = float | str


@dataclass(frozen=True)
class Recipe:
    fit: Fit
    confidence: float
    columns: dict[str, pa.Array]  # the used rows, in the order of data.csv
    level_cells: dict[tuple[int | None, str | None], Cell]  # (predictor, level) -> the cell that the script will read

    @classmethod
    def of(cls, table: Table, fit: Fit, confidence: float) -> "Recipe":
        rows = fitted_rows(table, fit)
        columns = {name: _scriptable(cells) for name, cells in used_columns(table, fit, rows).items()}
        recipe = cls(fit, confidence, columns, {})
        for position, variable in enumerate(fit.predictors):
            if variable.levels:
                cells = columns[variable.name].take(np.unique(rows.x[position], return_index=True)[1])
                as_read = as_text(cells) if recipe.is_text(variable.name) and not recipe.embeds_data else cells
                for level, cell in zip(variable.levels, as_read.to_pylist(), strict=True):
                    recipe.level_cells[position, level] = cell
        return recipe

    @property
    def embeds_data(self) -> bool:
        return self.fit.model.n * len(self.columns) <= EMBEDDED_CELLS

    def is_text(self, name: str) -> bool:
        return bool(pa.types.is_string(self.columns[name].type))

    def symbol(self, predictor: int | None) -> str:
        """Users' names appear only inside string literals; the script's own variables are x, or x1, x2, …"""
        return "x" if len(self.fit.predictors) == 1 else f"x{(predictor or 0) + 1}"

    def level_cell(self, term: Term) -> Cell:
        return self.level_cells[term.predictor, term.level]

    @property
    def variables(self) -> list[tuple[str, Variable]]:
        predictors = [(self.symbol(position), x) for position, x in enumerate(self.fit.predictors)]
        return [("y", self.fit.response), *predictors]

    @property
    def powers(self) -> list[int]:
        return [0 if term.predictor is None else term.power for term in self.fit.terms]

    @property
    def needs_centring(self) -> bool:
        """Ordinary data gets the plain script that a textbook would print."""
        fit, sums = self.fit, self.fit.sums
        if fit.spec.degree > 1 or any((term.vif or 0) > _SAFE_VIF for term in fit.terms):
            return True
        totals = [(sums.y, sums.yy), *((total, sums.xx[j][j]) for j, total in enumerate(sums.x))]
        return any(_is_awkward(total / sums.total_weight, squares / sums.total_weight) for total, squares in totals)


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
