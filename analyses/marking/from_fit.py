"""All that marking reads of a fit."""

from analyses.by_hand.notation import Route
from analyses.fitting.inference import Alternative
from analyses.fitting.prediction import predict
from analyses.fitting.result import Fit, Variable
from analyses.marking.exercise import Exercise
from analyses.report.derivation.working import LINE_DIGITS
from analyses.report.prose.labels import on_fitted_scale
from analyses.text.digits import TYPED_DIGITS, as_typed, digits_to_resolve
from analyses.text.notices import Refusal


def require_textbook_line(fit: Fit) -> None:
    if not fit.is_textbook_line:
        message = (
            "Work can be checked only for a straight line with an intercept, one numeric predictor and no weights. "
            "This analysis is another kind of model: refit it as a plain line, or follow its derivation."
        )
        raise Refusal("not_a_straight_line", message)


def exercise_of(
    fit: Fit,
    at: str | None,
    confidence: float,
    route: Route | None,
    alternative: Alternative = "two-sided",
    null_value: float = 0,
) -> Exercise:
    require_textbook_line(fit)
    try:
        exact_at = predict(fit, [at], confidence).exact_x[0] if at and at.strip() else None
    except Refusal as refusal:
        raise Refusal(refusal.code, refusal.message, field="at") from None
    x, y = fit.predictors[0], fit.response
    return Exercise(
        fit.sums,
        exact_at,
        as_typed(confidence),
        route,
        alternative=alternative,
        null_value=as_typed(null_value),
        names=(on_fitted_scale(x), on_fitted_scale(y)),
        digits_shown=(_digits_of(x), _digits_of(y)),
    )


def sheet_notes(fit: Fit) -> dict[str, object]:
    """What a worksheet has to say of the analysis that it was made from."""
    return {
        "x_column": fit.predictors[0].name,
        "y_is_transformed": bool(fit.response.transform),
        "is_robust": bool(fit.spec.robust),
    }


def _digits_of(variable: Variable) -> int:
    if variable.transform or variable.kind == "date":
        return digits_to_resolve(variable.low, variable.high, LINE_DIGITS)
    return TYPED_DIGITS
