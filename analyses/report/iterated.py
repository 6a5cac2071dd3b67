"""What the reports share of the families that are fitted by steps."""

from typing import ClassVar

from analyses.report.exports.scripts import python, r
from analyses.report.exports.scripts.recipe import Recipe, paragraphs
from analyses.report.family import Report
from analyses.tables.table import Table

UNMOVED = "one more step, taken by statsmodels, leaves the answer unchanged"


class IteratedReport(Report):
    """Its scripts fit with an optimiser, and end at the coefficients."""

    script_subject: ClassVar[str]  # completes "Reproduces …"

    def python_script(self, table: Table, confidence: float) -> str:
        recipe = Recipe.of(table, self.fit, confidence)
        return paragraphs(self.python_head(recipe), python.data(recipe), self.python_steps(recipe))

    def r_script(self, table: Table, confidence: float) -> str:
        recipe = Recipe.of(table, self.fit, confidence)
        return paragraphs(r.HEAD, r.data(recipe), self.r_steps(recipe))

    def python_head(self, recipe: Recipe) -> str:
        return paragraphs(
            f'"""Reproduces {self.script_subject}. Needs: pip install pandas scipy"""',
            "" if recipe.embeds_data else "from pathlib import Path",
            "import numpy as np\nimport pandas as pd\nfrom scipy import optimize, stats",
        )
