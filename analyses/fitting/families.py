"""Every family, under the name that `ModelSpec.family` gives."""

from analyses.fitting.curves.family import CurveFamily
from analyses.fitting.family import Family
from analyses.fitting.fitted_rows import FittedRows
from analyses.fitting.groups.family import GroupsFamily
from analyses.fitting.least_squares.family import LeastSquaresFamily
from analyses.fitting.result import Fit
from analyses.model.spec import ModelSpec
from analyses.tables.table import Table

_FAMILIES: dict[str, Family] = {"least_squares": LeastSquaresFamily(), "curve": CurveFamily()}


def family_of(spec: ModelSpec) -> Family:
    return GroupsFamily(family_of) if spec.is_grouped else _FAMILIES[spec.family]


def fit_table(table: Table, spec: ModelSpec) -> Fit:
    return family_of(spec).fit(table, spec)


def fitted_rows(table: Table, fit: Fit) -> FittedRows:
    """Every used row beside a stored fit of this table."""
    return family_of(fit.spec).rows(table, fit)
