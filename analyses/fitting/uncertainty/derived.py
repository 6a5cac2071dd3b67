"""A quantity worked from a fit's coefficients, such as g = 4π²/slope, with its uncertainty by the delta method."""

import math
import re
from dataclasses import dataclass

import numpy as np

from analyses.by_hand.expressions import t_critical
from analyses.fitting.comparing.wald import on_basis
from analyses.fitting.result import Fit
from analyses.model.expressions.calculus import derivative
from analyses.model.expressions.parsing import MAX_LENGTH, is_bare_name, parse
from analyses.model.expressions.tree import Tree, names_in
from analyses.model.expressions.values import floats_of
from analyses.text.digits import number_text
from analyses.text.notices import Refusal
from analyses.text.numerals import PLAIN_NUMBER
from analyses.text.wording import listed, shortened

FIELD = "quantity"
_NAMED = re.compile(r"\s*([^=`]{1,40}?)\s*=(.*)", re.DOTALL)
_MEASURED = re.compile(rf"`[^`]*`|\(\s*(-?{PLAIN_NUMBER})\s*(?:±|\+/-)\s*({PLAIN_NUMBER})\s*\)")
_NEARLY_STRAIGHT = 0.1  # of the uncertainty: how far a move of one standard error may depart from first order


@dataclass(frozen=True)
class Input:
    """A coefficient, or a measured constant, that the formula uses."""

    name: str
    value: float
    std_error: float | None
    sensitivity: float  # the formula's derivative by it
    position: int | None = None  # among the terms


@dataclass(frozen=True)
class Derived:
    name: str
    tree: Tree
    inputs: tuple[Input, ...]
    estimate: float
    std_error: float | None
    std_error_scaled: float | None  # as in Term
    ci_low: float | None
    ci_high: float | None
    remarks: tuple[str, ...]


def coefficient_names(fit: Fit) -> dict[str, int]:
    """What a formula may call each coefficient, the usual name first.

    A lone slope does not go by its column's name, which would be taken for that column's value.
    """
    names: dict[str, int] = {}
    for position, term in enumerate(fit.terms):
        if term.is_intercept:
            own = ["intercept"]
        else:
            own = ["slope", "gradient"] if term.factors and len(fit.slopes) == 1 else [term.name]
        names |= dict.fromkeys(own, position)
    return names


def usual_names(fit: Fit) -> list[str]:
    """One name for each coefficient, as it is typed."""
    first = {position: name for name, position in reversed(coefficient_names(fit).items())}
    return [name if is_bare_name(name) else "`" + name.replace("`", "``") + "`" for _, name in sorted(first.items())]


def derive_quantity(fit: Fit, text: str, confidence: float) -> Derived:
    """Works out a formula, perhaps after `name =`. A constant may have an uncertainty, in brackets: (0.5 ± 0.01)."""
    if fit.groups:
        message = "A quantity is worked from a single fit. Open one of the groups by itself, from their table."
        raise Refusal("needs_one_group", message, field=FIELD)
    named = _NAMED.fullmatch(text[: 2 * MAX_LENGTH])
    name, formula = (named[1], named[2].strip()) if named else ("", text.strip())
    tree, constants = _tree_of(fit, formula)
    positions = coefficient_names(fit)
    used = {each: positions[each] for each in names_in(tree) if each not in constants}
    if not used:
        raise Refusal("bad_option", f"Use a coefficient in the formula: {listed(usual_names(fit), 8)}.", field=FIELD)
    known = {each: (fit.terms[at].estimate, fit.terms[at].std_error) for each, at in used.items()} | constants
    values = {each: np.float64(value) for each, (value, _) in known.items()}
    estimate = float(floats_of(tree, values))
    if not math.isfinite(estimate):
        message = (
            f"“{shortened(formula)}” has no value for this fit, as after dividing by 0 or taking a negative's root."
        )
        raise Refusal("no_value", message, field=FIELD)
    inputs = tuple(
        Input(each, *known[each], float(floats_of(derivative(tree, each), values)), used.get(each)) for each in known
    )
    of_fit = _error_from_fit(fit, inputs)
    if of_fit is None:
        remark = "No uncertainty can be worked out for it from this fit."
        return Derived(name, tree, inputs, estimate, None, None, None, None, (remark,))
    of_constants = math.hypot(*(each.sensitivity * (each.std_error or 0) for each in inputs if each.position is None))
    error, model = math.hypot(of_fit, of_constants), fit.model
    is_scalable = model.chi_squared is not None and model.residual_sd is not None
    scaled = math.hypot(of_fit * (model.residual_sd or 0), of_constants) if is_scalable else None
    # Welch and Satterthwaite's degrees of freedom, where a constant's uncertainty is known and the fit's estimated.
    df = model.df_errors / share if of_fit and (share := (of_fit / error) ** 4) else math.inf
    margin = t_critical(confidence, df) * error
    if not math.isfinite(abs(estimate) + margin):
        raise Refusal("out_of_range", "Its uncertainty is too large to be worked out.", field=FIELD)
    remarks = _caution(tree, inputs, estimate, error)
    return Derived(name, tree, inputs, estimate, error, scaled, estimate - margin, estimate + margin, remarks)


def _tree_of(fit: Fit, formula: str) -> tuple[Tree, dict[str, tuple[float, float | None]]]:
    """The formula's tree and its measured constants. Each becomes a name, so one written twice is one measurement."""
    constants: dict[str, tuple[float, float | None]] = {}
    names = coefficient_names(fit)

    def as_name(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        name = f"({number_text(float(found[1]))} ± {number_text(float(found[2]))})"
        constants[name] = float(found[1]), float(found[2])
        return f"`{name}`"

    def resolve(typed: str) -> str:
        if typed in names or typed in constants:
            return typed
        if len(alike := [name for name in names if name.casefold() == typed.casefold()]) == 1:
            return alike[0]
        advice = f"Use {listed(usual_names(fit), 8)}, and numbers."
        if typed[0].isdigit():
            advice = "Put * between a number and a name, as in 4*pi^2."
        message = f"There is no coefficient “{shortened(typed)}”. {advice}"
        raise Refusal("unknown_coefficient", message, field=FIELD)

    return parse(_MEASURED.sub(as_name, formula[: 2 * MAX_LENGTH]), FIELD, resolve), constants


def _error_from_fit(fit: Fit, inputs: tuple[Input, ...]) -> float | None:
    if not all(math.isfinite(each.sensitivity) for each in inputs):
        return None
    gradient = [sum(each.sensitivity for each in inputs if each.position == at) for at in range(len(fit.terms))]
    root = fit.basis.covariance_root if fit.exact else fit.iteration and fit.iteration.covariance_root
    if not root:
        return None
    with np.errstate(all="ignore"):
        return math.hypot(*((on_basis(fit, gradient) if fit.exact else np.array(gradient)) @ np.array(root)))


def _caution(tree: Tree, inputs: tuple[Input, ...], estimate: float, error: float) -> tuple[str, ...]:
    """Warns where the formula bends within an input's uncertainty, since first order then fails."""
    values = {each.name: np.float64(each.value) for each in inputs}
    for each in inputs:
        moves = np.array([-1, 1]) * (each.std_error or 0)
        change = floats_of(tree, values | {each.name: each.value + moves}) - estimate
        allowed = _NEARLY_STRAIGHT * max(error, abs(each.sensitivity * moves[1])) + 8 * math.ulp(estimate)
        if not (np.abs(change - each.sensitivity * moves) <= allowed).all():
            return (
                f"The formula bends within the uncertainty of {shortened(each.name)}, so this ± is only a rough guide.",
            )
    return ()
