"""How a fit was worked out, step by step.

To add a step to the line, define its quantity in `by_hand/formulas.py`, give it a symbol in `report/maths.py`, list it
in `line.py` and explain it in `explanations.py`. A step brings in any quantity that no earlier step gave.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from analyses.by_hand.exact import ALL_ROWS_UP_TO, Sums
from analyses.by_hand.formulas import QUANTITIES, work_out
from analyses.by_hand.notation import Notation, Route
from analyses.by_hand.solution import line_totals
from analyses.fitting.prediction import Prediction
from analyses.fitting.result import Fit
from analyses.report.derivation.common import why_undefined
from analyses.report.derivation.from_summary import equation_digits
from analyses.report.derivation.line import line_steps, route_formulas
from analyses.report.derivation.model import ModelSteps, prediction_values
from analyses.report.derivation.robust import RobustSteps
from analyses.report.derivation.steps import Derivation, Step
from analyses.report.derivation.tables import shown_rows
from analyses.report.derivation.working import LINE_DIGITS, Working
from analyses.report.prose.equations import digits_needed
from analyses.report.prose.labels import on_fitted_scale, predictor_names, quantity, x_label
from analyses.text.digits import as_typed, figure, percent

_PER_ROW = [name for name, each in QUANTITIES.items() if each.per_row]


def derive(
    fit: Fit, *, route: Route, notation: Notation, confidence: float, prediction: Prediction | None
) -> Derivation:
    names = names_of(fit, confidence)
    given: dict[str, Any] = {"confidence": as_typed(confidence)}

    def model_steps() -> ModelSteps:
        kind = RobustSteps if fit.spec.robust else ModelSteps
        return kind(fit, notation, names, given | (prediction_values(fit, prediction) if prediction else {}))

    if _has_a_lines_steps(fit):
        at = {"at": prediction.exact_x[0]} if prediction else {}
        steps = derive_line(fit.sums, route, notation, names, given | at, digits_needed(fit))
        if fit.spec.robust or fit.spec.is_curved or fit.predictors[0].kind == "date":
            steps = model_steps().within_a_line(steps)
    else:
        model = model_steps()
        steps = [*model.fitting(), *model.inference()]
    return Derivation([finished(step, fit, prediction) for step in steps])


def _has_a_lines_steps(fit: Fit) -> bool:
    return fit.is_textbook_line or (_has_one_calculated_x(fit) and fit.sums.intercept and not fit.sums.weighted)


def _has_one_calculated_x(fit: Fit) -> bool:
    """Whether its only x is worked out from several columns, as Area/IS is."""
    return len(fit.spec.x) == 1 and len(fit.predictors) > 1


def names_of(fit: Fit, confidence: float) -> dict[str, str]:
    """What the explanations' {x}, {y} and {level} stand for."""
    if _has_one_calculated_x(fit):
        x = x_label(fit, fit.spec.x[0])
    else:
        x = on_fitted_scale(fit.predictors[0]) if fit.has_one_numeric_x else predictor_names(fit)
    return {"x": x, "y": on_fitted_scale(fit.response), "level": percent(confidence)}


def derive_line(
    sums: Sums,
    route: Route,
    notation: Notation,
    names: Mapping[str, str],
    given: Mapping[str, Any],
    digits: Sequence[int] | None = None,
) -> list[Step]:
    """A straight line's steps. Totals come from the exact sums of every row, and cells from the rows that are shown."""
    rows, labels = shown_rows(sums)
    values = work_out({**given, **line_totals(sums)})
    values = work_out(values | {"x": [row.x[0] for row in rows], "y": [row.y for row in rows]}, _PER_ROW)
    working = Working(
        values,
        route_formulas(route, values),
        lambda name: QUANTITIES[name].in_words(names["x"], names["y"]),
        notation,
        partial(why_undefined, values, names["y"]),
        labels,
    )
    return list(line_steps(working, route, names, digits or [equation_digits(values)] * 2))


def finished(step: Step, fit: Fit, prediction: Prediction | None) -> Step:
    """A step without squares too many to draw, and with any prediction also given in y's own units."""
    if step.draws_squares and fit.sums.n > ALL_ROWS_UP_TO:
        return replace(step, draws_squares=False)
    if prediction is None or not fit.response.transform:
        return step
    original = {
        "prediction": (prediction.estimate,),
        "mean_interval": (prediction.ci_low, prediction.ci_high),
        "new_interval": (prediction.pi_low, prediction.pi_high),
    }.get(step.key, (None,))
    if None in original:
        return step
    text = " to ".join(figure(value, LINE_DIGITS) for value in original)
    return replace(step, note=f"{step.note} Undoing the transform, {quantity(fit.response)} is about {text}.".strip())
