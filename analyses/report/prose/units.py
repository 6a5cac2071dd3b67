"""Units beside figures, and those of a fit's variables and slope."""

import re

from analyses.fitting.result import Fit, Variable
from analyses.fitting.units import per, product, unit_inverted_in, unit_of
from analyses.model.scales import log_of_base
from analyses.tables.headings import CURRENCY_SIGNS


def with_unit(number: str, unit: str | None) -> str:
    if unit in CURRENCY_SIGNS:
        return re.sub(r"^−?", lambda sign: sign[0] + unit, number)
    if unit == "day" and number != "1":
        return f"{number} days"
    return number if not unit else f"{number}%" if unit == "%" else f"{number} {unit}"


def fitted_unit(variable: Variable) -> str | None:
    """The unit of the variable as the model sees it."""
    return unit_of(variable.transform or variable.name, [variable])


def slope_unit(fit: Fit) -> str | None:
    """The unit of a straight line's slope, such as `s²/m`, where both of its parts are known."""
    if not fit.is_straight_line:
        return None
    above, below = fitted_unit(fit.response), unit_of(fit.spec.x[0], fit.predictors)
    inverted = unit_inverted_in(fit.spec.x[0], fit.predictors)
    if below and log_of_base(fit.response.transform):  # A logarithm is a pure number.
        return inverted or _reciprocal(below)
    if not above or not below or above == below:
        return None
    return product(above, inverted) if inverted else per(above, below)


def _reciprocal(unit: str) -> str:
    if not unit.isalpha():
        return f"per {unit}"
    return f"{unit}⁻¹" if len(unit) < 4 else f"per {unit.removesuffix('s')}"
