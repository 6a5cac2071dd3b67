"""The units of expressions and of slopes, from the units of the columns."""

import re
from collections.abc import Sequence

from analyses.fitting.result import Fit, Variable
from analyses.model.expressions.tree import Call, Tree
from analyses.text.digits import superscript

_CURRENCY_SIGNS = ("$", "€", "£", "¥", "₹")


def with_unit(number: str, unit: str | None) -> str:
    if unit in _CURRENCY_SIGNS:
        return re.sub(r"^−?", lambda sign: sign[0] + unit, number)
    return number if not unit else f"{number}%" if unit == "%" else f"{number} {unit}"


def unit_of(tree: Tree, variables: Sequence[Variable]) -> str | None:
    """None where there is none or it cannot be known, as after adding a constant to degrees Celsius."""
    if isinstance(tree, str):
        variable = next(each for each in variables if each.name == tree)
        return "day" if variable.kind == "date" else variable.unit
    if not isinstance(tree, Call):
        return None
    units = [unit_of(argument, variables) for argument in tree.arguments]
    match tree.function, tree.arguments, units:
        case "^", (_, float(power)), [str(unit), _] if power.is_integer():
            return f"{_grouped(unit)}{superscript(int(power))}"
        case "inverse", _, [str(unit)]:
            return f"{_grouped(unit)}⁻¹"
        case "sqrt", _, [str(unit)]:
            return f"√{_grouped(unit)}"
        case "*", _, [str(first), str(second)]:
            return f"{_grouped(first)}·{_grouped(second)}"
        case "/", _, [str(above), str(below)]:
            return per(above, below)
        case "+" | "-" | "mean" | "abs" | "negative", _, _ if len(set(units)) == 1:
            return units[0]
    return None


def fitted_unit(variable: Variable) -> str | None:
    """The unit of the variable as the model sees it."""
    return unit_of(variable.transform or variable.name, [variable])


def slope_unit(fit: Fit) -> str | None:
    """The unit of a straight line's slope, such as `s²/m`, where both of its parts are known."""
    if not fit.has_one_numeric_x or len(fit.slopes) != 1 or not fit.slopes[0].factors:
        return None
    above, below = fitted_unit(fit.response), unit_of(fit.spec.x[0], fit.predictors)
    return per(above, below) if above and below else None


def per(above: str, below: str) -> str | None:
    if above == below:
        return None
    if below.endswith("⁻¹") and below[:-2].isalpha():
        return f"{above}·{below[:-2]}"
    if len(below) > 3 and below.isalpha() and below.islower():
        return f"{above} per {below.removesuffix('s')}"
    return f"{f'({above})' if '/' in above else above}/{f'({below})' if re.search('[/· ]', below) else below}"


def _grouped(unit: str) -> str:
    return unit if re.fullmatch(r"°?[^\W\d²³]+|[%$€£]", unit) else f"({unit})"
