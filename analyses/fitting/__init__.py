"""Table + ModelSpec -> Fit: fitted by the model's family, checked with statsmodels, and examined."""

from analyses.fitting.families import family_of, fit_table, fitted_rows
from analyses.fitting.selection import kept_by_filters, select_rows

__all__ = ["family_of", "fit_table", "fitted_rows", "kept_by_filters", "select_rows"]
