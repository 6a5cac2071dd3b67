"""The curves and weights that the calibration page offers, and the request fields that ask for them."""

from collections.abc import Iterable

from analyses.fitting.result import Fit
from analyses.model.expressions.tree import Tree, call, to_the_power
from analyses.model.expressions.writing import ANY_COLUMNS, typed_among
from analyses.model.spec import peeled
from analyses.text.notices import Option, Refusal
from analyses.text.wording import shortened

AS_FITTED, UNWEIGHTED = "fitted", "none"
CURVES = {
    "line": Option("Straight line", (("degree", "1"), ("intercept", "true"))),
    "origin": Option("Line through the origin", (("degree", "1"), ("intercept", "false"))),
    "quadratic": Option("Quadratic", (("degree", "2"), ("intercept", "true"))),
    "logistic4": Option("Four-parameter logistic", (("curve", "logistic4"),)),
}
WEIGHTS = {UNWEIGHTED: "Unweighted", "1/x": "1/x", "1/x^2": "1/x²", "1/y": "1/y", "1/y^2": "1/y²"}
_BY_POWERS: dict[tuple[int, ...], str] = {(0, 1): "line", (1,): "origin", (0, 1, 2): "quadratic"}
_POWERS_OF_Y = {"1/y": 1.0, "1/y^2": 2.0}


def curve_of(fit: Fit) -> str:
    if fit.spec.curve in CURVES:
        return str(fit.spec.curve)
    powers = tuple(len(term.factors) for term in fit.terms)
    return _BY_POWERS.get(powers, AS_FITTED) if fit.spec.is_polynomial else AS_FITTED


def weights_of(fit: Fit) -> str:
    if fit.spec.weights is None:
        return UNWEIGHTED
    by_signal = {_by_signal(key, peeled(fit.spec.y)[1]): key for key in _POWERS_OF_Y}
    return fit.spec.weights_shorthand or by_signal.get(fit.spec.weights, AS_FITTED)


def _by_signal(weights: str, y: Tree) -> Tree:
    return call("inverse", to_the_power(y, _POWERS_OF_Y[weights]))


def curves_offered(chosen: str) -> dict[str, str]:
    labels = {key: option.label for key, option in CURVES.items()}
    return labels | {AS_FITTED: "As fitted"} if chosen == AS_FITTED else labels


def weights_offered(fit: Fit | None) -> dict[str, str]:
    if fit is None or weights_of(fit) != AS_FITTED:
        return WEIGHTS
    return WEIGHTS | {AS_FITTED: shortened(fit.spec.weights_name or "", 30)}


def curve_fields(curve: str) -> dict[str, list[str]]:
    _require_among(curve, CURVES, "curve")
    return {name: [value] for name, value in CURVES[curve].fields}


def weights_fields(weights: str, y: Tree, *, is_uncertain: bool) -> dict[str, list[str]]:
    """The fields that ask for these weights. For no weights, those from y's uncertainty are turned off too."""
    _require_among(weights, WEIGHTS, "weights")
    if weights == UNWEIGHTED and is_uncertain:
        return {"weights": [""], "weight_by_uncertainty": ["false"]}
    if weights in _POWERS_OF_Y:
        return {"weights": [typed_among(ANY_COLUMNS, _by_signal(weights, peeled(y)[1]))]}
    return {"weights": ["" if weights == UNWEIGHTED else weights]}


def needs_blanks_out(weights: str) -> bool:
    """Whether the weights are 1/x or 1/x², which do not exist at 0."""
    return weights.startswith("1/x")


def changes_to(fit: Fit, *, curve: str, weights: str, leave_out: set[int], put_back: set[int]) -> dict[str, list[str]]:
    """The fields that refit the standards as asked; none if they are fitted so already."""
    changes = {} if curve in ("", curve_of(fit)) else curve_fields(curve)
    excluded = (set(fit.spec.exclude) | leave_out) - put_back
    if weights not in ("", weights_of(fit)):
        changes |= weights_fields(weights, fit.spec.y, is_uncertain=fit.spec.is_uncertain(fit.spec.y))
        if needs_blanks_out(weights):
            excluded |= {row for row, x in zip(fit.observations.rows, fit.observations.x[0], strict=True) if not x}
        elif needs_blanks_out(weights_of(fit)):
            excluded -= {point.row for point in fit.excluded if not point.x[0]}
    if excluded != set(fit.spec.exclude):
        changes["exclude"] = ["", *map(str, sorted(excluded))]
    return changes


def _require_among(given: str, choices: Iterable[str], field: str) -> None:
    if given not in choices:
        raise Refusal("bad_option", f"“{field}” is one of {', '.join(choices)}, not “{shortened(given)}”.", field=field)
