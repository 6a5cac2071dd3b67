"""Units beside figures, and those of a fit's variables and slope."""

import re

from analyses.fitting.result import Fit, Variable
from analyses.fitting.units import per, unit_of
from analyses.model.scales import log_of_base
from analyses.tables.headings import CURRENCY_SIGNS

_ONE_OVER = re.compile(r"1/(\w+)|(\w+)(?:⁻¹|\^?[-−]1)")


def with_unit(number: str, unit: str | None) -> str:
    if unit in CURRENCY_SIGNS:
        return re.sub(r"^−?", lambda sign: sign[0] + unit, number)
    return number if not unit else f"{number}%" if unit == "%" else f"{number} {unit}"


def fitted_unit(variable: Variable) -> str | None:
    """The unit of the variable as the model sees it."""
    return unit_of(variable.transform or variable.name, [variable])


def slope_unit(fit: Fit) -> str | None:
    """The unit of a straight line's slope, such as `s²/m`, where both of its parts are known."""
    if not fit.is_straight_line:
        return None
    above, below = fitted_unit(fit.response), unit_of(fit.spec.x[0], fit.predictors)
    if below and log_of_base(fit.response.transform):  # A logarithm is a pure number.
        return _reciprocal(below)
    return per(above, below) if above and below else None


def _reciprocal(unit: str) -> str:
    if found := _ONE_OVER.fullmatch(unit):
        return found[1] or found[2]
    return (
        f"{unit}⁻¹" if unit.isalpha() and len(unit) < 4 else f"per {unit.removesuffix('s') if unit.isalpha() else unit}"
    )
