"""Units beside figures, and those of a fit's variables and slope."""

import re

from analyses.fitting.result import Fit, Variable
from analyses.fitting.units import per, unit_of
from analyses.tables.headings import CURRENCY_SIGNS


def with_unit(number: str, unit: str | None) -> str:
    if unit in CURRENCY_SIGNS:
        return re.sub(r"^−?", lambda sign: sign[0] + unit, number)
    return number if not unit else f"{number}%" if unit == "%" else f"{number} {unit}"


def fitted_unit(variable: Variable) -> str | None:
    """The unit of the variable as the model sees it."""
    return unit_of(variable.transform or variable.name, [variable])


def slope_unit(fit: Fit) -> str | None:
    """The unit of a straight line's slope, such as `s²/m`, where both of its parts are known."""
    if not fit.has_one_numeric_x or len(fit.slopes) != 1 or not fit.slopes[0].factors:
        return None
    above, below = fitted_unit(fit.response), unit_of(fit.spec.x[0], fit.predictors)
    return per(above, below) if above and below else None
