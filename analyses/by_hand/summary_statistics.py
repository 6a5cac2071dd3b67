"""What follows from summary statistics alone, as exam questions give them."""

from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction
from itertools import combinations
from typing import Any

from analyses.by_hand import formulas as line
from analyses.by_hand.expressions import Expression, square, value_or_none
from analyses.by_hand.notation import Route
from analyses.text.digits import figure, share
from analyses.text.notices import Refusal

# The figures that each route starts from.
STARTS = {
    Route.SUMS: ("n", "sum_x", "sum_y", "sum_xy", "sum_x2", "sum_y2"),
    Route.DEVIATIONS: ("n", "mean_x", "mean_y", "sxy", "sxx", "syy"),
    Route.CORRELATION: ("n", "mean_x", "mean_y", "sd_x", "sd_y", "r"),
}
# Where a refusal appears: one about the spread of x, and one about the correlation.
_FIELDS_TO_BLAME = {
    Route.SUMS: ("sum_x2", "sum_xy"),
    Route.DEVIATIONS: ("sxx", "sxy"),
    Route.CORRELATION: ("sd_x", "r"),
}
_MOST_ROWS = 10**15
_BACK_FROM_SPREADS: dict[str, Expression] = {
    "variance_x": square(line.sd_x),
    "variance_y": square(line.sd_y),
    "covariance": line.r * line.sd_x * line.sd_y,
    "sxx": (line.n - 1) * square(line.sd_x),
    "syy": (line.n - 1) * square(line.sd_y),
    "sxy": (line.n - 1) * line.covariance,
}


def formulas_from(given: Collection[str], route: Route) -> dict[str, Expression]:
    """A formula for each quantity that the given ones determine, in an order in which they can be worked."""
    known, formulas = {"k", *given}, {}
    for name in (*_BACK_FROM_SPREADS, *line.QUANTITIES):
        if name in known or not line.QUANTITIES[name].formulas:
            continue
        choices = [line.formula_for(name, route), *line.QUANTITIES[name].formulas]
        if route is Route.CORRELATION and name in _BACK_FROM_SPREADS:
            choices = [_BACK_FROM_SPREADS[name]]
        if formula := next((choice for choice in choices if known.issuperset(choice.inputs)), None):
            known.add(name)
            formulas[name] = formula
    if "se_slope" not in known:  # Without a standard error there is no interval to use it in.
        formulas.pop("t_critical", None)
    return formulas


def from_summary(given: Mapping[str, Fraction], route: Route) -> tuple[dict[str, Any], dict[str, Expression]]:
    """Every value that the figures determine, and the formula for each. Refuses figures that no data could have."""
    _refuse_first(_impossible_figures(given))
    values: dict[str, Any] = {"k": 1, **given}
    formulas = formulas_from(given, route)
    for name, formula in formulas.items():
        values[name] = value_or_none(formula, values)
    _refuse_first(_impossible_together(values, route))
    return values, formulas


def still_needed(name: str, given: Collection[str], route: Route) -> tuple[str, ...]:
    """The fewest further figures that would determine a quantity."""
    blank = [each for each in (*STARTS[route], "at") if each not in given]
    choices = (more for size in range(len(blank) + 1) for more in combinations(blank, size))
    return next(more for more in choices if name in (*given, *more, *formulas_from([*given, *more], route)))


def _refuse_first(faults: Iterator[tuple[str, str]]) -> None:
    if fault := next(faults, None):
        field, reason = fault
        raise Refusal("impossible_figures", reason, field=field)


def _impossible_figures(given: Mapping[str, Fraction]) -> Iterator[tuple[str, str]]:
    n = given.get("n", Fraction(2))
    if n.denominator != 1 or not 2 <= n <= _MOST_ROWS:
        yield "n", "n counts the points, so it must be a whole number from 2 to 10¹⁵."
    for name, sign in {"sum_x2": "Σx²", "sum_y2": "Σy²", "sxx": "Sxx", "syy": "Syy"}.items():
        if given.get(name, 0) < 0:
            yield name, f"{sign} is a sum of squares, so it cannot be negative."
    for name in ("sd_x", "sd_y"):
        if given.get(name, 0) < 0:
            yield name, "A standard deviation cannot be negative."
    if not -1 <= given.get("r", 0) <= 1:
        yield "r", "A correlation always lies from −1 to 1."
    if given.get("sd_y") == 0:
        yield (
            "sd_y",
            "A standard deviation of 0 means that y never varies. The line is then flat, and r does not exist.",
        )


def _impossible_together(values: Mapping[str, Any], route: Route) -> Iterator[tuple[str, str]]:
    spread_field, field = _FIELDS_TO_BLAME[route]
    for axis in "xy":
        if (spread := values.get(f"s{axis * 2}", 0)) < 0:
            least = figure(values[f"sum_{axis}2"] - spread, 8)
            reason = f"Σ{axis}² cannot be less than (Σ{axis})²/n, which is {least}: S{axis * 2} would be negative."
            yield f"sum_{axis}2", f"{reason} Check these three figures."
    if 0 in (values.get("sxx"), values.get("sd_x")):
        yield spread_field, "This means that every x is the same, so no line can be fitted."
    rounding = "Check the figures, and give more digits if they were rounded."
    if values.get("syy") == 0 and values.get("sxy"):
        yield field, f"Syy is 0, so y never varies and Sxy must be 0 too. {rounding}"
    r = values.get("r")
    if r is not None and abs(r) > 1:
        size = f"of {figure(r, 8)}" if abs(r) > Fraction("1.000001") else "just beyond ±1"
        yield field, f"These figures give a correlation {size}, but it must lie from −1 to 1. {rounding}"
    if r is not None and values.get("n") == 2 and abs(r) != 1:
        yield field, f"Two points always lie on a line, so r must be 1 or −1. Here it is {share(r)}. {rounding}"
