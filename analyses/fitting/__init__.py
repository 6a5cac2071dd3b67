"""Table + ModelSpec -> Fit: worked by hand, fitted again with statsmodels, and examined."""

from analyses.fitting.fit import fit_table, fitted_rows
from analyses.fitting.selection import kept_by_filters, select_rows
from analyses.fitting.stored import FORMAT_VERSION, fit_from_json, fit_to_json

__all__ = [
    "FORMAT_VERSION",
    "fit_from_json",
    "fit_table",
    "fit_to_json",
    "fitted_rows",
    "kept_by_filters",
    "select_rows",
]
