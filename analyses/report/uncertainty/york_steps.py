"""How York's line was found: the sum that it makes smallest, and the steps that settled on it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from analyses.by_hand.expressions import Ref, root, square, total
from analyses.by_hand.formulas import one
from analyses.by_hand.notation import Notation
from analyses.by_hand.precision import Figure
from analyses.fitting.prediction import Prediction
from analyses.fitting.result import Fit
from analyses.model.uncertainty import sensitivities
from analyses.report.derivation.common import equation_step, explained, model_step
from analyses.report.derivation.steps import Step
from analyses.report.derivation.tables import RowLabels, WorkedColumn, working_table
from analyses.report.derivation.working import Working
from analyses.report.maths import coefficient_symbol, letter, symbol
from analyses.report.prose.equations import digits_needed
from analyses.report.typesetting import Math
from analyses.report.uncertainty.steps import CHI_SQUARED, how_it_passes, listed_rows, number, sigmas, working_of
from analyses.text.digits import as_typed, count

_DIGITS_OF_A_STEP = 10
_MORE = {
    "miss": (letter("e"), "the row's miss, up or down"),
    "part": (letter("q"), "the row's part of χ²"),
    "shared": (letter("c"), "the covariance of the row's x and y, which use the same measurement"),
    "adjusted_mean": (
        Math('<mover accent="true"><mi>X</mi><mo stretchy="false">¯</mo></mover>', r"\bar{X}"),
        "weighted mean of X, where X = x + w e (slope × σx² − c) is the row's likeliest true x",
    ),
    "adjusted_spread": (letter("S", "XX"), "Σw(X − X̄)², the weighted spread of the rows' likeliest true x"),
    "total_weight": (symbol("total_weight", Notation.BETA), "sum of the weights"),
}


def york_steps(fit: Fit, notation: Notation, names: Mapping[str, str], prediction: Prediction | None) -> Iterator[Step]:
    signs = [coefficient_symbol(notation, place, numbered=False) for place in (0, 1)]
    terms = list(zip(signs, (None, letter("x")), strict=True))[-len(fit.terms) :]
    legend = [(letter("y"), f"{names['y']}, the response"), (letter("x"), names["x"])]
    why = (
        f"We suppose that the true values of {names['x']} and {names['y']} lie on a straight line, and that each was "
        "measured with an error of about its error bar. York's line is the one that makes these measurements likeliest."
    )
    yield replace(model_step(terms, legend, names, slope_first=False), why=why)
    working = _rows(fit, notation, prediction)
    passing = " ".join(how_it_passes(fit, tree) for tree in (*fit.spec.x, fit.spec.y))
    table = working.table(["x", "sigma_x", "y", "sigma_y"], {})
    why = "Each row is one point, with an error bar across and another up."
    yield Step("data", "The data and its uncertainties", count(fit.model.n, "row"), why, table=table, note=passing)
    yield _iteration(fit, [sign for sign, _ in terms])
    yield equation_step(terms, fit.coefficients, digits_needed(fit), names, slope_first=False)
    if prediction:
        yield explained(working, "prediction", ["prediction"], names)
    why = (
        "An error in x moves a point off the line by the slope times as much, so it adds to the error in y, in "
        "squares. These are the weights at the final slope."
    )
    yield working.step("york_weights", "The weights", why, ["weight"])
    why = "This is the sum that York's line makes as small as it can be."
    step = working.step("rss", "χ², the sum that is minimised", why, ["miss", "part"])
    yield replace(step, result_html=working.headline(["chi_squared"]), lines=(*step.lines, working.line("chi_squared")))
    why = "They are those of a weighted line through the points, once each is moved to its likeliest true x."
    yield working.step("york_errors", "Standard errors", why, ["se_slope", "se_intercept"][: len(terms)])


def _rows(fit: Fit, notation: Notation, prediction: Prediction | None) -> Working:
    spec, seen, iteration = fit.spec, fit.observations, fit.iteration
    assert iteration and iteration.covariance_root and seen.weights
    shown, labels = listed_rows(fit)
    x = fit.observed(spec.x[0])
    y = np.add(seen.fitted, seen.residuals)
    across, up = sigmas(fit, spec.x[0], shown), sigmas(fit, spec.y, shown)
    slope, errors = fit.coefficients[-1], iteration.covariance_root
    values = {
        "x": [number(x[at]) for at in shown],
        "y": [number(y[at]) for at in shown],
        "sigma_x": across,
        "sigma_y": up,
        "slope": slope,
        "intercept": fit.coefficients[0],
        "total_weight": as_typed(iteration.mean_weight) * fit.model.n,
        "adjusted_spread": 1 / as_typed(errors[-1][-1]) ** 2,
        "adjusted_mean": -as_typed(errors[0][-1]) / as_typed(errors[-1][-1]),
    }
    b = Ref("slope")
    variance = square(Ref("sigma_y")) + square(b) * square(Ref("sigma_x"))
    in_x, in_y = (sensitivities(tree, spec.uncertainties).keys() for tree in (spec.x[0], spec.y))
    if in_x & in_y and slope:
        weights = (as_typed(seen.weights[at]) for at in shown)
        rows = zip(across, up, weights, strict=True)
        values["shared"] = [number(float((sy**2 + slope**2 * sx**2 - 1 / w) / slope / 2)) for sx, sy, w in rows]
        variance -= b * Ref("shared") * 2
    miss = Ref("y") - Ref("intercept") if spec.intercept else Ref("y")
    formulas = {
        "weight": one / variance,
        "miss": miss - b * Ref("x"),
        "part": Ref("weight") * square(Ref("miss")),
        "chi_squared": total(Ref("part")),
        "se_slope": root(one / Ref("adjusted_spread")),
        "se_intercept": root(one / Ref("total_weight") + square(Ref("adjusted_mean")) / Ref("adjusted_spread")),
    }
    if prediction:
        values["at"] = prediction.exact_x[0]
        formulas["prediction"] = Ref("intercept") + b * Ref("at") if spec.intercept else b * Ref("at")
    words = {name: (symbol(name, notation), text) for name, text in _NAMED.items()}
    working = working_of(values, formulas, notation, labels, _MORE | words)
    if labels.skipped:
        working.values = {**working.values, "chi_squared": as_typed(fit.model.ss_residual)}
    return working


_NAMED = {
    "at": "the chosen x",
    "slope": "the slope",
    "intercept": "the intercept",
    "se_slope": "standard error of the slope",
    "se_intercept": "standard error of the intercept",
}


def _iteration(fit: Fit, signs: list[Math]) -> Step:
    assert fit.iteration
    steps = fit.iteration.steps
    columns = zip(*((*step.values, step.sum_of_squares) for step in steps), strict=True)
    worked = [
        WorkedColumn(sign, [Figure(as_typed(value)).to(_DIGITS_OF_A_STEP) for value in column])
        for sign, column in zip([*signs, CHI_SQUARED], columns, strict=True)
    ]
    table = working_table(RowLabels("Step", tuple(str(step.number) for step in steps)), worked)
    why = (
        "The weights depend on the slope, and the slope on the weights, so no formula gives it at once. Start from a "
        "slope, work out the weights, find a better slope with them, and repeat until it stops changing. Lines in "
        "120 other directions are tried too, in case one of them leads to a smaller χ²."
    )
    return Step(
        "york_iteration", "York's iteration", f"settled after {count(steps[-1].number, 'step')}", why, table=table
    )
