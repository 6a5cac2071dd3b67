"""The simple slopes of a model's interactions, as the API gives them."""

from datetime import timedelta

from pydantic import BaseModel, Field

from analyses.fitting.dials import Dial, Setting
from analyses.fitting.result import Fit
from analyses.model.expressions.writing import typed_form
from analyses.report.prose.simple_slopes import WordedCrossing, WordedSlope, interactions_in_words


class SimpleSlopeOut(BaseModel):
    of: str = Field(description="The predictor whose effect this is")
    where: dict[str, float | str] = Field(description="The value of each predictor that the effect depends on")
    between: list[float | str] | None = Field(description="For a difference, its two values; null for a slope")
    estimate: float = Field(description="On the fitted scale")
    std_error: float | None
    t: float | None
    p: float | None
    ci_low: float | None
    ci_high: float | None
    sentence: str


def describe_simple_slopes(fit: Fit, confidence: float) -> list[SimpleSlopeOut]:
    crossings = (crossing for each in interactions_in_words(fit, confidence) for crossing in each)
    return [_described(crossing, slope, confidence) for crossing in crossings for slope in crossing.slopes]


def _described(of: WordedCrossing, worded: WordedSlope, confidence: float) -> SimpleSlopeOut:
    crossing, slope = of.crossing, worded.slope
    where = (*slope.where, *((dial, dial.usual) for dial in crossing.held))
    low, high = slope.interval(confidence)
    return SimpleSlopeOut(
        of=typed_form(crossing.line_in or crossing.focus.tree),
        where={typed_form(dial.tree): _value(dial, setting) for dial, setting in where},
        between=None if slope.between is None else [_value(crossing.focus, setting) for setting in slope.between],
        estimate=slope.estimate,
        std_error=slope.std_error,
        t=slope.t,
        p=slope.p,
        ci_low=low,
        ci_high=high,
        sentence=worded.sentence,
    )


def _value(dial: Dial, setting: Setting) -> float | str:
    """A predictor's value, written as `predict/` takes it."""
    variable = dial.variable
    if variable.kind == "date":
        return variable.moment_text(variable.origin_moment + timedelta(days=setting.value))
    return variable.levels[int(setting.value)] if variable.levels else setting.value
