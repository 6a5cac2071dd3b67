"""Table + ModelSpec -> Fit: worked by hand, fitted again with statsmodels, and examined."""

from analyses.fitting.least_squares.fit import fit_table, fitted_rows
from analyses.fitting.selection import kept_by_filters, select_rows

__all__ = ["fit_table", "fitted_rows", "kept_by_filters", "select_rows"]
