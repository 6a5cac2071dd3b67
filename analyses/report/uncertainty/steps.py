"""The steps that known uncertainties add to any family's derivation: the weights before, and χ² and errors after."""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from analyses.by_hand.exact import FIRST_ROWS, LAST_ROWS
from analyses.by_hand.expressions import Expression, Ref, root, square, t_critical, value_or_none
from analyses.by_hand.formulas import one
from analyses.by_hand.notation import Notation
from analyses.fitting.prediction import Prediction
from analyses.fitting.result import Fit
from analyses.model.expressions.functions import Grip
from analyses.model.expressions.tree import Tree
from analyses.model.expressions.writing import spelt
from analyses.model.uncertainty import Uncertainty, sensitivities
from analyses.report.derivation.common import heading
from analyses.report.derivation.steps import Line, Step
from analyses.report.derivation.tables import RowLabels
from analyses.report.derivation.working import Working
from analyses.report.maths import letter
from analyses.report.typesetting import Math, lowered, numeral, raised
from analyses.text.digits import as_typed, figure_in_full, p_statement, rounded
from analyses.text.wording import listed, shortened

SIGMA = Math("<mi>σ</mi>", r"\sigma")
CHI_SQUARED = raised(Math("<mi>χ</mi>", r"\chi"), numeral(2))
_MOST_ROWS = 20
_DIGITS = 13  # so that 0.018000000000000002 is 0.018
SYMBOLS = {
    "sigma_x": lowered(SIGMA, letter("x")),
    "sigma_y": lowered(SIGMA, letter("y")),
    "chi_squared": CHI_SQUARED,
    "reduced": Math("<msubsup><mi>χ</mi><mi>red</mi><mn>2</mn></msubsup>", r"\chi^{2}_{\mathrm{red}}"),
    "coefficients": letter("m"),
    "scaled": letter("SE", "scaled"),
    "term_t": letter("z", "j"),
    "t_critical": raised(letter("z"), Math("<mo>∗</mo>", "*")),
}
_WORDS = {
    "sigma_x": "the row's uncertainty in x",
    "sigma_y": "the row's uncertainty in y",
    "weight": "the weight",
    "chi_squared": "sum of the squared misses, each measured in its own error bars",
    "n": "number of rows",
    "coefficients": "number of coefficients",
    "df": "degrees of freedom",
    "reduced": "reduced χ²",
    "coefficient": "a coefficient",
    "inverse_diagonal": "a term's entry on the diagonal of the inverse matrix",
    "std_error": "standard error of a coefficient",
    "scaled": "standard error, scaled to the scatter",
    "term_t": "z statistic of a coefficient",
    "t_critical": "critical value of the normal distribution",
    "term_ci_low": "lower end of a coefficient's interval",
    "term_ci_high": "upper end of a coefficient's interval",
    "prediction": "the prediction",
    "se_mean": "its standard error, from the coefficients' covariance",
    "se_prediction": "the same, with the uncertainty of one new measurement",
    **{
        f"{interval}_{end}": f"{side} end"
        for interval in ("ci", "pi")
        for end, side in (("low", "lower"), ("high", "upper"))
    },
}


def number(value: float) -> Fraction:
    """A short decimal where the double is only rounding away from one, so that it is shown as exact."""
    short = rounded(value, _DIGITS)
    return Fraction(short if len(short.as_tuple().digits) < _DIGITS - 2 else value)


def listed_rows(fit: Fit) -> tuple[list[int], RowLabels]:
    """The positions, among the observations, of the rows that a table shows."""
    rows = fit.observations.rows
    shown = list(range(len(rows)))
    shown = shown if fit.model.n <= _MOST_ROWS else [*shown[:FIRST_ROWS], *shown[-LAST_ROWS:]]
    return shown, RowLabels("Row", tuple(str(rows[at]) for at in shown), fit.model.n - len(shown), FIRST_ROWS)


def working_of(
    values: Mapping[str, Any],
    formulas: Mapping[str, Expression],
    notation: Notation,
    rows: RowLabels,
    more: Mapping[str, tuple[Math, str]] | None = None,
) -> Working:
    """`more` has the symbol and the words of any quantity that is not among the usual ones."""
    values, more = dict(values), more or {}
    for name, formula in formulas.items():
        values[name] = value_or_none(formula, values)
    words = _WORDS | {name: each[1] for name, each in more.items()}
    symbols = SYMBOLS | {name: each[0] for name, each in more.items()}
    reason = "There are only as many rows as coefficients, so no degree of freedom is left."
    return Working(values, formulas, lambda name: words.get(name, name), notation, lambda _: reason, rows, symbols)


def sigmas(fit: Fit, tree: Tree, shown: Sequence[int]) -> list[Fraction]:
    assert fit.error_bars
    sizes = fit.error_bars.in_rows(tree, [fit.observations.rows[at] for at in shown])
    return list(map(number, np.nan_to_num(sizes).tolist()))


def label_of(tree: Tree) -> str:
    return shortened(
        spelt(tree, "label", lambda name: (name, Grip.ATOM if name.isidentifier() else Grip.LOOSE))[0], 120
    )


def how_it_passes(fit: Fit, tree: Tree) -> str:
    """Where a tree's uncertainty comes from, in a sentence or two."""
    reaching = sensitivities(tree, fit.spec.uncertainties)
    given = f"The uncertainty of {listed([f'{label_of(each.of)} is {_size(each)}' for each in reaching], 5)}."
    if [each.of for each in reaching] == [tree]:
        return given
    if len(reaching) > 1:
        return f"{given} Each is multiplied by the derivative of {label_of(tree)}, and the products add in squares."
    return f"{given} That of {label_of(tree)} is this times the size of its derivative, {label_of(*reaching.values())}."


def _size(uncertainty: Uncertainty) -> str:
    if uncertainty.size is None:
        return "given in its cells"
    size = figure_in_full(uncertainty.size) if isinstance(uncertainty.size, float) else label_of(uncertainty.size)
    return f"{size}% of its value" if uncertainty.is_percent else size


def weights_step(fit: Fit, notation: Notation) -> Step:
    shown, rows = listed_rows(fit)
    working = working_of(
        {"sigma_y": sigmas(fit, fit.spec.y, shown)}, {"weight": one / square(Ref("sigma_y"))}, notation, rows
    )
    why = (
        "A miss matters more where the error bar is short. Dividing each miss by its σ puts them all on one scale, "
        "and once it is squared, that is a weight of 1/σ²."
    )
    return working.step(
        "weights", "From uncertainties to weights", why, ["weight"], note=how_it_passes(fit, fit.spec.y)
    )


def known_inference(
    fit: Fit, notation: Notation, confidence: float, names: Mapping[str, str], prediction: Prediction | None
) -> Iterator[Step]:
    """Everything after the fit itself. Standard errors are worked out here only where the fit is exact."""
    model, terms = fit.model, fit.terms
    values: dict[str, Any] = {
        "chi_squared": fit.solution.ss_residual if fit.exact else as_typed(model.ss_residual),
        "n": Fraction(model.n),
        "coefficients": Fraction(len(terms)),
        "coefficient": list(fit.coefficients),
        "std_error": [as_typed(term.std_error or 0) for term in terms],
        "t_critical": as_typed(t_critical(confidence, math.inf)),
    }
    error, reach = Ref("std_error"), Ref("t_critical")
    formulas: dict[str, Expression] = {"df": Ref("n") - Ref("coefficients"), "reduced": Ref("chi_squared") / Ref("df")}
    if fit.exact:
        values["inverse_diagonal"], formulas["std_error"] = (
            list(fit.solution.inverse_diagonal),
            root(Ref("inverse_diagonal")),
        )
    formulas |= {"scaled": error * root(Ref("reduced")), "term_t": Ref("coefficient") / error}
    formulas |= {"term_ci_low": Ref("coefficient") - reach * error, "term_ci_high": Ref("coefficient") + reach * error}
    intervals = []
    if prediction and prediction.se_mean is not None and prediction.se_prediction is not None:
        values |= {"prediction": prediction.fitted, "se_mean": as_typed(prediction.se_mean)}
        values["se_prediction"] = as_typed(prediction.se_prediction)
        intervals = [("mean_interval", "ci", "se_mean"), ("new_interval", "pi", "se_prediction")]
    for _, interval, spread in intervals:
        margin = reach * Ref(spread)
        formulas |= {f"{interval}_low": Ref("prediction") - margin, f"{interval}_high": Ref("prediction") + margin}
    rows = RowLabels("Term", tuple(shortened(term.name, 32) for term in terms), same_units=False)
    working = working_of(values, formulas, notation, rows)

    why = (
        "If the error bars are right, each adds about 1 to χ², less 1 for each coefficient. So χ²/df should be near 1."
    )
    yield working.step(
        "reduced", "χ² against its degrees of freedom", why, ["df", "reduced"], note=fit.checks[0].message
    )
    if fit.exact:
        why = "The uncertainties are taken as known, so the scatter plays no part: the weights alone fix these."
        yield working.step("known_errors", "Standard errors", why, ["std_error"])
    why = "If the error bars are right only relative to one another, the scatter sets their size, as in R's lm."
    yield working.step("scaled_errors", "The same, scaled to the scatter", why, ["scaled"])
    why = "z counts how many standard errors a coefficient is from 0. With known uncertainties it is normal, not t."
    ps = "; ".join(f"for {shortened(term.name, 32)}, {p_statement(term.p or 0)}" for term in terms[:6])
    yield working.step("z", "z and two-sided p", why, ["term_t"], note=f"From the normal distribution: {ps}.")
    why = f"The middle {names['level']} of the normal distribution lies within this distance of 0."
    critical = Line(
        "",
        working.symbol("t_critical"),
        (working.worked("t_critical", reach, {"t_critical": working.figure("t_critical")})[-1],),
    )
    yield Step("critical", "Critical value of z", working.headline(["t_critical"]), why, (critical,))
    for key, interval in (("term_intervals", "term_ci"), *(each[:2] for each in intervals)):
        yield working.step(key, *heading(key, names), [f"{interval}_low", f"{interval}_high"])
