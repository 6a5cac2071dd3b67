"""The steps of a straight line, in a textbook's order."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from analyses.by_hand.expressions import Apply, Expression, Ref, rewritten
from analyses.by_hand.formulas import QUANTITIES, formula_for
from analyses.by_hand.notation import Route
from analyses.report.derivation.common import equation_step, explained, heading, in_role, model_step, p_step
from analyses.report.derivation.steps import Step
from analyses.report.derivation.working import Working
from analyses.report.maths import letter, symbol

# Each step of the line, and the quantities that it arrives at.
_STEPS = {
    "means": ("mean_x", "mean_y"),
    "deviations": ("dev_x", "dev_y"),
    "products": ("sxy",),
    "covariance": ("covariance",),
    "variance": ("sxx", "variance_x"),
    "slope": ("slope",),
    "intercept": ("intercept",),
    "equation": ("slope", "intercept"),
    "prediction": ("prediction", "at"),
    "residuals": ("fitted", "residuals"),
    "rss": ("ss_residual",),
    "se": ("se_slope",),
    "t": ("t", "df"),
    "p": ("p",),
    "squares": ("ss_regression", "ss_total"),
    "r_squared": ("r_squared",),
    "adjusted": ("adj_r_squared",),
    "spreads": ("sd_x", "sd_y"),
    "correlation": ("r",),
    "residual_sd": ("residual_sd",),
    "f": ("f",),
    "critical": ("t_critical",),
    "slope_interval": ("slope_ci_low", "slope_ci_high"),
    "se_intercept": ("se_intercept",),
    "mean_interval": ("ci_low", "ci_high"),
    "new_interval": ("pi_low", "pi_high"),
}
_LEFT_OUT = {Route.DEVIATIONS: ("spreads",), Route.SUMS: ("spreads", "deviations")}
_BEHIND_R = ["covariance", "products", "variance"]
_MEANINGS = (
    "the intercept: predicted {y} where {x} is 0",
    "the slope: how much predicted {y} changes when {x} goes up by 1",
)
_ON_THE_LINE = ("prediction", "fitted")
_SHORTCUT = "This shortcut gives the same total from the raw sums, without working out any deviation."
_RAW_SUMS = ("sum_xy", "sum_x2", "sum_y2")


def route_formulas(route: Route, values: Mapping[str, Any]) -> dict[str, Expression]:
    formulas = {name: formula_for(name, route) for name in values if QUANTITIES[name].formulas}
    if route is Route.CORRELATION and values["r"] is None:
        formulas["slope"] = formula_for("slope", Route.COVARIANCE)
    return formulas


def line_steps(working: Working, route: Route, names: Mapping[str, str], digits: Sequence[int]) -> Iterator[Step]:
    """A line's steps, as far as the values reach. `digits` are those of the intercept and the slope."""
    signs = [symbol(name, working.notation) for name in ("intercept", "slope")]
    terms = [(signs[0], None), (signs[1], letter("x"))]
    meanings = [each.format_map(names) for each in _MEANINGS]
    legend = [in_role("y", "the response", names), in_role("x", "the predictor", names)]
    legend += zip(signs, meanings, strict=True)
    slope_first = working.notation.slope_first
    if slope_first:
        turned = {name: _turned(working.formulas[name]) for name in _ON_THE_LINE if name in working.formulas}
        working.formulas = {**working.formulas, **turned}
    right_side = "slope × {x} + intercept" if slope_first else "intercept + slope × {x}"
    yield model_step(terms, legend, names, slope_first, f"{names['y']} = {right_side.format_map(names)} + error")
    if "x" in working.values:
        yield from _data_steps(working, route, names)
    for key in _order(route, working):
        reached = [name for name in _STEPS[key] if name in working.values]
        if key == "equation" and len(reached) == 2:
            coefficients = [working.values["intercept"], working.values["slope"]]
            yield equation_step(terms, coefficients, digits, names, slope_first)
        elif _STEPS[key][0] in reached and (working.formulas.keys() - working.written).intersection(reached):
            yield _step(working, key, reached, route, names)


def _turned(addition: Expression) -> Expression:
    """mx + c for c + mx."""
    assert isinstance(addition, Apply)
    return replace(addition, operands=addition.operands[::-1])


def _order(route: Route, working: Working) -> list[str]:
    keys = [key for key in _STEPS if "x" not in working.values or key not in _LEFT_OUT.get(route, ())]
    if route is not Route.CORRELATION:
        return keys
    # r comes before the slope. Where it was given, the sums behind it can wait until they are needed.
    moved, before = (["spreads", "correlation"], "slope") if "r" in working.formulas else (_BEHIND_R, "residuals")
    keys = [key for key in keys if key not in moved]
    return [*keys[: keys.index(before)], *moved, *keys[keys.index(before) :]]


def _data_steps(working: Working, route: Route, names: Mapping[str, str]) -> Iterator[Step]:
    table = working.table(("x", "y"), {"x": "sum_x", "y": "sum_y"})
    yield explained(working, "data", ("n", "sum_x", "sum_y"), names, table=table)
    if route is Route.SUMS:
        yield explained(working, "raw_sums", _RAW_SUMS, names)


def _step(working: Working, key: str, reached: Sequence[str], route: Route, names: Mapping[str, str]) -> Step:
    if key == "p":
        return p_step(working, names)
    if key == "se":  # Textbooks write n − 2 here, and name it in the next step.
        spelt_out = rewritten(working.formulas["se_slope"], {Ref("df"): working.formulas["df"]}.get)
        working.formulas = {**working.formulas, "se_slope": spelt_out}
    step = explained(working, key, reached[::-1] if key == "prediction" else reached, names)
    if key == "products" and route is Route.SUMS:
        return replace(step, note=_SHORTCUT)
    if key == "rss":
        return replace(step, draws_squares="x" in working.values)
    return _slope_step(step, working, route, names) if key == "slope" else step


def _slope_step(step: Step, working: Working, route: Route, names: Mapping[str, str]) -> Step:
    """The step with what its route calls for: its own reason, or a second line to show that another route agrees."""
    if route is Route.CORRELATION:
        if working.values["r"] is None:
            return replace(step, note="Since r does not exist, the slope comes from the covariance instead.")
        return replace(step, why=heading("slope_from_r", names)[1])
    if "variance_x" not in working.values:
        return step
    other = formula_for("slope", Route.COVARIANCE if route is Route.DEVIATIONS else Route.DEVIATIONS)
    cancelled = "n" if route is Route.SUMS else "n − 1"
    return replace(step, lines=(*step.lines, working.line("slope", other, f"the same, since {cancelled} cancels")))
