"""Scripts that reproduce a fit outside Showfit."""

from analyses.report.exports.scripts.python import python_script
from analyses.report.exports.scripts.r import r_script
from analyses.report.exports.scripts.recipe import Recipe

__all__ = ["Recipe", "python_script", "r_script"]
