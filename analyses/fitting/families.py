"""Every family, under the name that `ModelSpec.family` gives."""

from analyses.fitting.curves.family import CurveFamily
from analyses.fitting.family import Family
from analyses.fitting.fitted_rows import FittedRows
from analyses.fitting.groups.family import GroupsFamily
from analyses.fitting.least_squares.family import LeastSquaresFamily
from analyses.fitting.result import Fit
from analyses.fitting.uncertainty.known import with_uncertainties
from analyses.fitting.york.family import YorkFamily
from analyses.model.spec import ModelSpec
from analyses.model.uncertainty_refusals import require_sensible_uncertainties
from analyses.tables.table import Table

_FAMILIES: dict[str, Family] = {
    "least_squares": LeastSquaresFamily(),
    "known_errors": LeastSquaresFamily(),
    "york": YorkFamily(),
    "curve": CurveFamily(),
}


def family_of(spec: ModelSpec) -> Family:
    return GroupsFamily(family_of, fit_table) if spec.is_grouped else _FAMILIES[spec.family]


def fit_table(table: Table, spec: ModelSpec) -> Fit:
    if not spec.uncertainties:
        return family_of(spec).fit(table, spec)
    require_sensible_uncertainties(table, spec)
    fit = family_of(spec).fit(table, spec)
    return fit if spec.is_grouped else with_uncertainties(table, fit)


def fitted_rows(table: Table, fit: Fit) -> FittedRows:
    """Every used row beside a stored fit of this table."""
    return family_of(fit.spec).rows(table, fit)
