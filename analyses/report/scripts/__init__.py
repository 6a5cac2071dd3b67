"""Scripts that reproduce a fit outside Showfit."""

from analyses.report.scripts.python import python_script
from analyses.report.scripts.r import r_script
from analyses.report.scripts.recipe import Recipe

__all__ = ["Recipe", "python_script", "r_script"]
