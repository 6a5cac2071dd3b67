"""The steps that a straight line and every other model have in common."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from analyses.by_hand.precision import Figure, Shown
from analyses.report.derivation.explanations import EXPLANATIONS
from analyses.report.derivation.steps import Line, Step
from analyses.report.derivation.t_curve import t_curve
from analyses.report.derivation.working import Working
from analyses.report.maths import FITTED, letter
from analyses.report.typesetting import Math, added, beside, chained, negative, numeral, related
from analyses.text.digits import count

Terms = Sequence[tuple[Math, Math | None]]  # each coefficient's symbol, and that of what it multiplies
_MOST_TERMS_IN_SUMMARY = 4
_MOST_TERMS_IN_SYMBOLS = 6
_MOST_TERMS_IN_NUMBERS = 12  # the table of the solution has them all
_DOTS = Math("<mi>⋯</mi>", r"\cdots")


def in_role(variable: str, role: str, names: Mapping[str, str]) -> tuple[Math, str]:
    """The legend's line for x or y. A column that is itself called x is not named twice."""
    name = names[variable]
    return letter(variable), role if name == variable else f"{name}, {role}"


def heading(key: str, names: Mapping[str, str]) -> tuple[str, str]:
    """A step's title and its reason."""
    title, why = EXPLANATIONS[key]
    return title.format_map(names), why.format_map(names)


def explained(working: Working, key: str, reached: Sequence[str], names: Mapping[str, str], **extras: Any) -> Step:
    return working.step(key, *heading(key, names), reached, **extras)


def p_step(working: Working, names: Mapping[str, str]) -> Step:
    t, df = working.values["t"], int(working.values["df"])
    return explained(working, "p", ("p",), names, curve=None if t is None else t_curve(t, df))


def why_undefined(values: Mapping[str, Any], y: str, name: str) -> str:
    if values.get("ss_total") == 0 and (name in ("r", "r_squared") or values.get("df") != 0):
        return f"{y} does not vary, so there is nothing to explain and the formula would divide by 0."
    if values.get("df") == 0:
        rows = count(int(values["n"]), "row")
        return f"With only {rows} the fit must be perfect, so no degrees of freedom are left to measure the scatter."
    if values.get("ss_residual") == 0 or values.get("r_squared") == 1:
        return "The fit is perfect, so there is no scatter to compare with and the formula would divide by 0."
    return "A standard error that it needs is 0 or does not exist."


def _in_symbols(terms: Terms, slope_first: bool) -> list[Math]:
    parts = [beside(sign, of) if of else sign for sign, of in terms]
    return parts[::-1] if slope_first else _shortened(parts, _MOST_TERMS_IN_SYMBOLS)


def _shortened(parts: list[Math], most: int) -> list[Math]:
    return parts if len(parts) <= most else [*parts[:2], _DOTS, parts[-1]]


def model_step(
    terms: Terms, legend: Sequence[tuple[Math, str]], names: Mapping[str, str], slope_first: bool, in_words: str = ""
) -> Step:
    link = related("=", added([*_in_symbols(terms, slope_first), letter("ε")]))
    legend = [*legend, (letter("ε"), f"the error: the part of {names['y']} that the model misses")]
    title, why = heading("model", names)
    line = Line(in_words, letter("y"), (link,))
    return Step("model", title, f"<span>{chained(letter('y'), link).display}</span>", why, (line,), tuple(legend))


def equation_step(
    terms: Terms, coefficients: Sequence[Fraction], digits: Sequence[int], names: Mapping[str, str], slope_first: bool
) -> Step:
    """The fitted equation. A term whose coefficient is 0 is dropped, and a coefficient of 1 is not written."""
    shown = [Figure(value).to(each) for value, each in zip(coefficients, digits, strict=True)]
    parts = [term_with(each, of) for each, (_, of) in zip(shown, terms, strict=True) if each.number] or [numeral(0)]
    parts = parts[::-1] if slope_first else parts
    sign, fitted = "=" if all(each.exact for each in shown) else "≈", FITTED
    line = Line(
        "",
        fitted,
        (
            related("=", added(_in_symbols(terms, slope_first))),
            related(sign, added(_shortened(parts, _MOST_TERMS_IN_NUMBERS))),
        ),
    )
    result = chained(fitted, related(sign, added(_shortened(parts, _MOST_TERMS_IN_SUMMARY))))
    title, why = heading("equation", names)
    return Step("equation", title, f"<span>{result.display}</span>", why, (line,), ((fitted, f"fitted {names['y']}"),))


def term_with(coefficient: Shown, of: Math | None) -> Math:
    size = numeral(coefficient.number)
    size = size.magnitude or size
    if of:
        size = of if coefficient.exact and coefficient.number in (1, -1) else beside(size, of)
    return negative(size) if coefficient.number < 0 else size
