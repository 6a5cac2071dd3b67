"""The user's columns and values, as sentences, charts and exports name them."""

import re
from datetime import timedelta

from analyses.fitting.result import Fit, Term, Variable
from analyses.model.spec import Transform
from analyses.tables.typed import moment_text
from analyses.text.digits import digits_to_resolve, figure, superscript
from analyses.text.wording import listed, shortened

_SECONDS_A_DAY = 86_400
_CURRENCY_SIGNS = ("$", "€", "£", "¥", "₹")


def predictor_names(fit: Fit) -> str:
    return listed([shortened(predictor.name) for predictor in fit.predictors], 4)


def quantity(variable: Variable) -> str:
    """What the model counts, before any transform: the column, or for a date its days since the origin."""
    name = shortened(variable.name)
    return f"{name} in days since {variable.origin_text}" if variable.kind == "date" else name


def _bracketed(text: str) -> str:
    """Brackets keep a root, power or division from seeming to apply to one word of a name."""
    return text if re.fullmatch(r"[^\W\d]\w*", text) else f"({text})"


def on_fitted_scale(variable: Variable) -> str:
    text = quantity(variable)
    match variable.transform:
        case Transform.LN:
            return f"ln({text})"
        case Transform.LOG10:
            return f"log₁₀({text})"
        case Transform.SQRT:
            return f"√{_bracketed(text)}"
        case Transform.INVERSE:
            return f"1/{_bracketed(text)}"
    return text


def in_prose(variable: Variable) -> str:
    """A date's origin matters only where its value is a number, as in an equation."""
    return on_fitted_scale(variable) if variable.transform else shortened(variable.name)


def term_label(fit: Fit, term: Term) -> str:
    """A term as it can stand after a multiplication sign."""
    if term.predictor is None:
        return term.name
    variable = fit.predictors[term.predictor]
    if term.level is not None:
        return f"({shortened(variable.name)} is {shortened(term.level)})"
    text = on_fitted_scale(variable)
    if term.power > 1:
        return _bracketed(text) + superscript(term.power)
    # A name such as "2020" or "cost - tax" would otherwise read as arithmetic.
    misleads = variable.kind == "date" or re.search(r"^[\d=+−-]|\s[=+−×-]\s", text)
    return f"({text})" if variable.transform is Transform.INVERSE or (misleads and not variable.transform) else text


def axis_title(variable: Variable, name: str | None = None) -> str:
    """The column's name, or a phrase about it, with its unit unless the name already carries that."""
    name, unit = name or shortened(variable.name), variable.unit
    return name if not unit or f"({unit})" in name or f"[{unit}]" in name else f"{name} ({unit})"


def fitted_title(y: Variable, word: str) -> str:
    """`Fitted mass (kg)`; a transformed value has no unit."""
    title = f"{word} {on_fitted_scale(y)}"
    return title if y.transform else axis_title(y, title)


def with_unit(number: str, unit: str | None) -> str:
    if unit in _CURRENCY_SIGNS:
        return re.sub(r"^−?", lambda sign: sign[0] + unit, number)
    return number if not unit else f"{number}%" if unit == "%" else f"{number} {unit}"


def value_text(variable: Variable, value: float, digits: int = 4) -> str:
    """A value in original units, with its unit; a date, no more finely than its column's range calls for."""
    if variable.kind != "date":
        return with_unit(figure(value, digits_to_resolve(variable.low, variable.high, digits)), variable.unit)
    moment = variable.origin_moment + timedelta(seconds=round(value * _SECONDS_A_DAY))
    return moment.date().isoformat() if variable.high - variable.low > 10 else moment_text(moment)


def shape_name(fit: Fit) -> str:
    """What the fit looks like on the main chart."""
    if not fit.has_one_numeric_x:
        return "model"
    return "curve" if fit.spec.is_curved else "line"
