"""The user's columns and values, as sentences, charts and exports name them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from analyses.fitting.result import Fit, Term, Variable
from analyses.model.expressions.functions import Grip
from analyses.model.expressions.tree import Tree, to_the_power
from analyses.model.expressions.writing import Piece, held, spelt
from analyses.model.terms import Factor
from analyses.report.prose.units import fitted_unit, with_unit
from analyses.tables.headings import name_and_unit
from analyses.text.digits import digits_to_resolve, figure
from analyses.text.wording import listed, shortened

_SECONDS_A_DAY = 86_400


def predictor_names(fit: Fit) -> str:
    return listed([shortened(predictor.name) for predictor in fit.predictors], 4)


def plain_name(variable: Variable) -> str:
    """The column's name, without any unit that it carries."""
    return shortened(variable.symbol or variable.name)


def shown_name(variable: Variable) -> str:
    """A column's whole name. A y worked out from columns goes without their units, as it does in the equation."""
    name_alone, _ = name_and_unit(variable.name) or ("", "")
    return variable.symbol if variable.symbol not in ("", name_alone) else variable.name


def quantity(variable: Variable) -> str:
    """What the model counts, before any transform: the column, or for a date its days since the origin."""
    name = plain_name(variable)
    return f"{name} in days since {variable.origin_text}" if variable.kind == "date" else name


def _word_or_phrase(text: str) -> Piece:
    """A name of several words gets brackets, lest a root, power or division seem to apply to one of them."""
    return text, Grip.ATOM if re.fullmatch(r"[^\W\d]\w*", text) else Grip.LOOSE


def _labelled(tree: Tree, variables: Sequence[Variable]) -> Piece:
    by_name = {variable.name: variable for variable in variables}
    return spelt(tree, "label", lambda name: _word_or_phrase(quantity(by_name[name])))


def on_fitted_scale(variable: Variable) -> str:
    """The variable as the model sees it, such as `ln(dose)`."""
    return _labelled(variable.transform, [variable])[0] if variable.transform else quantity(variable)


def x_label(fit: Fit, tree: Tree) -> str:
    """Any expression over the predictors, such as `Area/IS`."""
    return _labelled(tree, fit.predictors)[0]


def x_piece(fit: Fit, tree: Tree) -> Piece:
    """The same, to stand within another expression."""
    return _labelled(tree, fit.predictors)


def as_base(fit: Fit, tree: Tree) -> str:
    """An expression over the predictors, with any brackets that it needs before a power."""
    return held(_labelled(tree, fit.predictors), Grip.ATOM)


def in_prose(variable: Variable) -> str:
    """The variable as a sentence names it: on its fitted scale, but without a date's origin."""
    return on_fitted_scale(variable) if variable.transform else plain_name(variable)


def term_label(fit: Fit, term: Term) -> str:
    """A term as it can stand after a multiplication sign."""
    if not term.factors:
        return term.name
    return " × ".join(_factor_label(fit, factor, power) for factor, power in Counter(term.factors).items())


def _factor_label(fit: Fit, factor: Factor, power: int) -> str:
    if factor.level is not None:
        variable = fit.predictor(factor.tree)
        return f"({shortened(variable.name)} is {shortened(variable.levels[factor.level])})"
    piece = _labelled(to_the_power(factor.tree, float(power)), fit.predictors)
    if power > 1 or not isinstance(factor.tree, str):
        return held(piece, Grip.POWER)
    # A name such as "2020" or "cost - tax" would otherwise read as arithmetic.
    misleads = fit.predictor(factor.tree).kind == "date" or re.search(r"^[\d=+−-]|\s[=+−×-]\s|^[^([]*/", piece[0])
    return f"({piece[0]})" if misleads else piece[0]


def axis_title(variable: Variable, name: str | None = None) -> str:
    """The column's name, or a phrase about it, with its unit unless the name already carries that."""
    name, unit = name or shortened(shown_name(variable)), None if variable.kind == "date" else variable.unit
    carried = name_and_unit(name)
    return name if not unit or f"({unit})" in name or (carried and carried[1] == unit) else f"{name} ({unit})"


def fitted_title(y: Variable, word: str) -> str:
    """`Fitted mass (kg)`."""
    title = f"{word} {on_fitted_scale(y)}"
    return axis_title(replace(y, unit=fitted_unit(y)), title)


def value_text(variable: Variable, value: float, digits: int = 4) -> str:
    """A value in original units, with its unit; a date, no more finely than its column's range calls for."""
    if variable.kind != "date":
        return with_unit(figure(value, digits_to_resolve(variable.low, variable.high, digits)), variable.unit)
    moment = variable.origin_moment + timedelta(seconds=round(value * _SECONDS_A_DAY))
    days_suffice = variable.high - variable.low > 10 and not variable.is_time_of_day
    return moment.date().isoformat() if days_suffice else variable.moment_text(moment)


def shape_name(fit: Fit) -> str:
    """What the fit looks like on the main chart."""
    if not fit.has_one_numeric_x:
        return "model"
    return "curve" if fit.spec.is_curved else "line"


def extent(variable: Variable) -> str:
    low, high = value_text(variable, variable.low), value_text(variable, variable.high)
    return f"{shortened(shown_name(variable))}, from {low} to {high}"
