"""What each parameter of a curve stands for, and the figures that follow from one, such as a half-life."""

import math
from collections.abc import Callable

from analyses.fitting.inference import term_interval
from analyses.fitting.result import Fit, Term
from analyses.report.curves.along_x import along_x
from analyses.report.family import Parameter
from analyses.report.prose.labels import in_prose
from analyses.report.prose.units import fitted_unit

_LN_2 = math.log(2)
_WIDTHS_AT_HALF_HEIGHT = 2 * math.sqrt(2 * _LN_2)
# Each parameter's unit, as that of x, of y or per x; and its meaning.
_PARAMETERS = {
    "exponential": {"a": ("y", "{y} {at_0}"), "k": ("/x", "the rate constant: above 0 for growth")},
    "power": {"a": ("", "{y} {at_1}"), "b": ("", "the exponent: 1% more {x} gives about b% more {y}")},
    "plateau": {
        "c": ("y", "the plateau: where {y} levels off"),
        "a": ("y", "how far {y} is above the plateau {at_0}"),
        "k": ("/x", "the rate constant"),
    },
    "michaelis_menten": {
        "Vmax": ("y", "the most that {y} can reach"),
        "Km": ("x", "{x} at which {y} is half of Vmax"),
    },
    "logistic": {
        "top": ("y", "where {y} levels off"),
        "k": ("/x", "the steepness: the rate of growth while {y} is small"),
        "midpoint": ("x", "{x} at which {y} is half of the top"),
    },
    "logistic4": {
        "bottom": ("y", "the lower level of {y}"),
        "top": ("y", "the upper level of {y}"),
        "EC50": ("x", "{x} at halfway; for a falling curve, the IC50"),
        "hill": ("", "the steepness; below 0 for a falling curve"),
    },
    "gaussian": {
        "height": ("y", "{y} at the peak"),
        "centre": ("x", "{x} at the peak"),
        "width": ("x", "the peak's standard deviation"),
    },
}


def meanings(fit: Fit, confidence: float) -> tuple[Parameter, ...]:
    x = along_x(fit)
    units = {"x": x.unit, "y": fitted_unit(fit.response), "/x": x.unit and f"per {x.unit}"}
    names = {"x": x.name, "y": in_prose(fit.response), "at_0": x.at(0), "at_1": x.at(1), "step": x.step}
    found = []
    for term in fit.terms:
        unit, words = _PARAMETERS[fit.spec.curve][term.name] if fit.spec.curve else ("", "")
        low, high = term_interval(fit, term, confidence) or (None, None)
        found.append(Parameter(term.name, words.format_map(names), term.estimate, low, high, units.get(unit)))

    def following(name: str, words: str, term: Term, rule: Callable[[float], float]) -> None:
        """Adds a figure that follows from a parameter by a rule. An end of its interval past 0 gives no limit."""
        ends = [
            rule(abs(end)) if end * term.estimate > 0 else None for end in term_interval(fit, term, confidence) or ()
        ]
        rule_rises = rule(1) < rule(2)
        if rule_rises != (term.estimate > 0):
            ends.reverse()
        low, high = ends or (None, None)
        found.append(Parameter(name, words.format_map(names), rule(abs(term.estimate)), low, high, x.unit))

    last = fit.terms[-1]
    if fit.spec.curve in ("exponential", "plateau") and last.estimate:
        what = "{y}" if fit.spec.curve == "exponential" else "the gap between {y} and the plateau"
        grows = (last.estimate > 0) == (fit.spec.curve == "exponential")
        name, verb = ("Doubling time", "doubles") if grows else ("Half-life", "halves")
        following(name, f"{{step}} over which {what} {verb}: ln 2 / |k|", last, lambda k: _LN_2 / k)
    if fit.spec.curve == "gaussian":
        words = "the full width at half of the peak's height"
        following("FWHM", words, last, lambda width: _WIDTHS_AT_HALF_HEIGHT * width)
    return tuple(found)
