"""The unit of an expression, from the units of its columns."""

import re
from collections.abc import Sequence

from analyses.fitting.result import Variable
from analyses.model.expressions.tree import Call, Tree
from analyses.tables.headings import CURRENCY_SIGNS
from analyses.text.digits import superscript

# A typed power may belong to the last letter alone, as in ms⁻¹ for a speed, so only that of a lone letter is undone.
_ONE_OVER = re.compile(r"1/(\w+)|([^\W\d])(?:⁻¹|\^?[-−]1)")


def unit_of(tree: Tree, variables: Sequence[Variable]) -> str | None:
    """None where there is none or it cannot be known, as after multiplying by a constant."""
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
        case "/", (float(), _), [_, "K"]:  # 1000/T. Over another unit a constant may convert it, as 60/t does.
            return "K⁻¹"
        case ("+", (_, 273.15 | 273.0), ["°C", _]) | ("+", (273.15 | 273.0, _), [_, "°C"]):
            return "K"
        case "+" | "-" | "mean" | "sd" | "abs" | "negative", _, _ if len(set(units)) == 1:
            return units[0]
    return None


def unit_inverted_in(tree: Tree, variables: Sequence[Variable]) -> str | None:
    """The unit that this expression's is 1 over, such as K for 1/T. None where that is not certain."""
    if isinstance(tree, Call) and (tree.function == "inverse" or (tree.function == "^" and tree.arguments[1] == -1)):
        return unit_of(tree.arguments[0], variables)
    found = _ONE_OVER.fullmatch(unit_of(tree, variables) or "")
    return (found[1] or found[2]) if found else None


def product(first: str, second: str) -> str:
    return "·".join(f"({unit})" if "/" in unit or " per " in unit else unit for unit in (first, second))


def per(above: str, below: str) -> str | None:
    if above == below:
        return None
    if len(below) > 3 and below.isalpha() and below.islower():
        return f"{above} per {below.removesuffix('s')}"
    return f"{f'({above})' if '/' in above else above}/{f'({below})' if re.search('[/· ⁻−-]', below) else below}"


def _grouped(unit: str) -> str:
    return unit if unit in CURRENCY_SIGNS or re.fullmatch(r"°?[^\W\d²³]+|%", unit) else f"({unit})"
