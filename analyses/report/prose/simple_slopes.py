"""Each interaction in words: the effect of one predictor, where the others have chosen values."""

from dataclasses import dataclass

from analyses.fitting.dials import Dial, Setting
from analyses.fitting.inference import CUSTOMARY_P
from analyses.fitting.result import Fit
from analyses.fitting.simple_slopes import Crossing, SimpleSlope, Where, crossings, p_of_dependence, simple_slopes
from analyses.report.prose.changes import as_sentence, change_in_y, predicted_y, slope_in_words
from analyses.report.prose.labels import plain_name, value_text, x_label
from analyses.text.digits import digits_to_tell_apart, figure, interval_text, p_statement, percent
from analyses.text.wording import listed, shortened

_MOST_IN_BRIEF = 2


@dataclass(frozen=True)
class WordedSlope:
    slope: SimpleSlope
    sentence: str
    figures: str


@dataclass(frozen=True)
class WordedCrossing:
    crossing: Crossing
    heading: str
    slopes: list[WordedSlope]
    condition: str  # what else is held, and where


def interactions_in_words(fit: Fit, confidence: float) -> list[list[WordedCrossing]]:
    return [[_worded(fit, crossing, confidence) for crossing in each] for each in crossings(fit)]


def interactions_in_brief(fit: Fit) -> list[str]:
    """A sentence for each of the first few, with its least and its greatest simple slope."""
    firsts = [each[0] for each in crossings(fit)]
    if len(firsts) > _MOST_IN_BRIEF:
        return [f"With {len(firsts)} interactions, the effect of a predictor in one depends on the others in it."]
    return [_in_brief(fit, crossing) for crossing in firsts]


def setting_text(dial: Dial, setting: Setting) -> str:
    levels = dial.variable.levels
    return shortened(levels[int(setting.value)]) if levels else value_text(dial.variable, setting.value)


def where_text(where: Where, *, with_meanings: bool = False) -> str:
    clauses = []
    for dial, setting in where:
        meaning = f" ({setting.meaning})" if with_meanings and setting.meaning else ""
        clauses.append(f"{plain_name(dial.variable)} is {setting_text(dial, setting)}{meaning}")
    return listed(clauses)


def moderator_names(crossing: Crossing) -> str:
    return listed([plain_name(dial.variable) for dial in crossing.moderators])


def heading(crossing: Crossing) -> str:
    return f"How the effect of {plain_name(crossing.focus.variable)} depends on {moderator_names(crossing)}"


def _worded(fit: Fit, crossing: Crossing, confidence: float) -> WordedCrossing:
    slopes = [
        WordedSlope(
            slope,
            f"Where {where_text(slope.where, with_meanings=True)}, {_effect(fit, crossing, slope)}.",
            _figures(crossing, slope, confidence),
        )
        for slope in simple_slopes(fit, crossing)
    ]
    return WordedCrossing(crossing, heading(crossing), slopes, _condition(fit, crossing))


def _effect(fit: Fit, crossing: Crossing, slope: SimpleSlope) -> str:
    if slope.between is None:
        assert crossing.line_in is not None
        return slope_in_words(fit, crossing.line_in, slope.estimate)
    focus = crossing.focus
    name, (start, end) = plain_name(focus.variable), (setting_text(focus, each) for each in slope.between)
    step = f"being {end} rather than {start}" if focus.variable.levels else f"going from {start} to {end}"
    return f"{name} {step} goes with {change_in_y(fit, slope.estimate)}"


def _figures(crossing: Crossing, slope: SimpleSlope, confidence: float) -> str:
    low, high = slope.interval(confidence)
    digits = digits_to_tell_apart(low, high)
    parts = [f"{crossing.kind.capitalize()} {figure(slope.estimate, digits)}"]
    if slope.p is not None:
        interval = f"{percent(confidence)} interval {interval_text(low, high, digits)}"
        parts += [f"SE {figure(slope.std_error)}", interval, p_statement(slope.p)]
    return "; ".join(parts)


def _condition(fit: Fit, crossing: Crossing) -> str:
    sentences = []
    if crossing.held:
        held = where_text(tuple((dial, dial.usual) for dial in crossing.held), with_meanings=True)
        sentences.append(f"These hold where {held}, since the effect depends on that too.")
    if crossing.kind == "difference" and not crossing.focus.variable.levels:
        sentences.append("It is not a straight line, so each figure is the change across a typical range.")
    if crossing.line_in not in (None, crossing.focus.tree):
        sentences.append(f"Each slope is for an increase of 1 in {x_label(fit, crossing.line_in)}.")
    if fit.response.transform:
        sentences.append(f"The figures in small type are changes in {predicted_y(fit)}.")
    return " ".join(sentences)


def _in_brief(fit: Fit, crossing: Crossing) -> str:
    slopes = simple_slopes(fit, crossing)
    slopes = [slope for slope in slopes if slope.between == slopes[0].between]
    opening = f"the fitted effect of {plain_name(crossing.focus.variable)} depends on {moderator_names(crossing)}"
    if (p := p_of_dependence(fit, crossing)) is not None and CUSTOMARY_P <= p < 1:
        opening += f", though that could be chance ({p_statement(p)})"
    extremes = [pick(slopes, key=lambda slope: slope.estimate) for pick in (min, max)] if slopes else []
    ends = [slope for slope in slopes if any(slope is extreme for extreme in extremes)]
    if crossing.held or len(ends) < 2:
        return as_sentence(opening)
    first, second = (_effect(fit, crossing, slope) for slope in ends)
    if " goes with " in first and " goes with " in second:  # The second is cut to what differs.
        second = f"with {second.rpartition(' goes with ')[2].partition(' in predicted')[0]}"
    places = [where_text(slope.where) for slope in ends]
    return f"{as_sentence(opening)} Where {places[0]}, {first}; where {places[1]}, {second}."
