"""Whether a fit can be read backwards: its curve if one signal points to one x, and otherwise a refusal."""

from collections.abc import Callable

from analyses.calibration.monotone import FormulaCurve, MonotoneCurve, PolynomialCurve
from analyses.fitting.result import Fit
from analyses.model.scales import can_restore, poles
from analyses.model.uncertainty import ORDINARY_FIT
from analyses.text.digits import figure
from analyses.text.notices import Option, Refusal

_LINE = Option("Fit a straight line", (("degree", "1"),))
_QUADRATIC = Option("Fit a quadratic", (("degree", "2"),))


def monotone_curve_of(fit: Fit) -> MonotoneCurve:
    x, y = fit.predictors[0], fit.response
    if fit.groups:
        raise _refusal("Calibration needs a single fit. Open one of the groups by itself, from their table.")
    if not fit.has_one_numeric_x:
        raise _refusal(f"Calibration finds one number from {y.name}, so it needs a model with one numeric predictor.")
    for variable, field in ((x, "x_transform"), (y, "y_transform")):
        for pole in poles(variable.transform):
            if variable.low < pole < variable.high:
                sides = f"{variable.name} lies on both sides of {figure(pole)}"
                remove = [Option("Remove the inverse", ((field, ""),))] if getattr(fit.choices, field) else []
                raise _refusal(f"{sides}, where its inverse breaks the curve in two.", *remove)
    if not can_restore(x.transform, x.low, x.high):
        raise _unsolvable(fit)
    return _BY_FAMILY[fit.spec.family](fit)


def _polynomial(fit: Fit) -> MonotoneCurve:
    x, y = fit.predictors[0], fit.response
    if not fit.spec.is_polynomial:
        raise _unsolvable(fit)
    if fit.spec.degree > 2:
        message = f"A polynomial of degree {fit.spec.degree} can give one {y.name} at several values of {x.name}."
        raise _refusal(f"{message} Calibrate on a straight line or a quadratic.", _LINE, _QUADRATIC)
    curve = PolynomialCurve.of(fit, fit.coefficients)
    first, last = map(curve.slope, curve.ends)
    if not first and not last:
        raise _refusal(f"The fitted line is flat, so {y.name} says nothing about {x.name}.")
    if first * last < 0:
        raise _turns_round(fit, curve.in_original_units(-curve.b / (2 * curve.c)))
    return curve


def _formula(fit: Fit) -> MonotoneCurve:
    curve = FormulaCurve.of(fit)
    if curve.turn is not None:
        raise _turns_round(fit, curve.in_original_units(curve.turn))
    if len(set(map(curve.height, curve.ends))) == 1:
        raise _refusal(f"The fitted curve is flat, so {fit.response.name} says nothing about {curve.x.name}.")
    return curve


def _refuse_york(fit: Fit) -> MonotoneCurve:
    raise _refusal(
        f"Calibration takes each standard's {fit.predictors[0].name} as exact, and York's line does not.",
        Option("Fit the ordinary line", ORDINARY_FIT.fields),
    )


_BY_FAMILY: dict[str, Callable[[Fit], MonotoneCurve]] = {
    "least_squares": _polynomial,
    "known_errors": _polynomial,
    "curve": _formula,
    "york": _refuse_york,
}


def _unsolvable(fit: Fit) -> Refusal:
    x = fit.predictors[0].name
    return _refusal(f"This model cannot be solved for {x}. Calibrate on a straight line or a quadratic.")


def _turns_round(fit: Fit, at: float | None) -> Refusal:
    x, y = fit.predictors[0].name, fit.response.name
    message = f"The curve turns round where {x} is {figure(at)}, so one {y} points to two values."
    return _refusal(f"{message} Use the standards on one side of the turn, or a straight line.", _LINE)


def _refusal(message: str, *options: Option) -> Refusal:
    return Refusal("not_invertible", message, options=options)
