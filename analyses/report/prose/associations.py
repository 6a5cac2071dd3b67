"""The first sentence of a reading: what goes with what. It speaks of predictions, so it holds however poor the fit."""

from collections import Counter

import numpy as np

from analyses.fitting.arrays import Floats
from analyses.fitting.inference import CUSTOMARY_P, DEFAULT_CONFIDENCE
from analyses.fitting.prediction import curve
from analyses.fitting.result import Fit, Term, Variable
from analyses.model.expressions.tree import names_in
from analyses.model.scales import poles, transformed
from analyses.report.prose.changes import as_sentence, change_in_y, predicted_y, slope_in_words
from analyses.report.prose.labels import (
    plain_name,
    predictor_names,
    term_label,
    value_text,
)
from analyses.report.prose.simple_slopes import interactions_in_brief
from analyses.text.digits import figure, p_statement, p_value
from analyses.text.wording import listed, shortened

_MOST_PREDICTORS_READ = 12
_MOST_LEVELS_READ = 4


def association(fit: Fit) -> str:
    if fit.has_one_numeric_x and len(fit.slopes) > 1:
        return _course_of_curve(fit)
    if len(fit.spec.x) > 1:
        return _each_predictor(fit)
    sentence = _highest_and_lowest(fit) if fit.predictors[0].levels else _slope(fit, fit.terms[-1])
    return as_sentence(sentence)


def _slope(fit: Fit, term: Term) -> str:
    return slope_in_words(fit, term.factors[0].tree, term.estimate)


def _highest_and_lowest(fit: Fit) -> str:
    x, y = fit.predictors[0], fit.response
    terms = list(zip(fit.terms, fit.solution.coefficients, strict=True))
    means = {level: sum(b * term.at({x.name: at}) for term, b in terms) for at, level in enumerate(x.levels)}
    highest, lowest = max(means, key=means.__getitem__), min(means, key=means.__getitem__)
    if means[highest] == means[lowest]:
        return f"{predicted_y(fit)} is the same for every value of {shortened(x.name)}"
    top, bottom = (
        figure(means[level]) if y.transform else value_text(y, float(means[level])) for level in (highest, lowest)
    )
    return (
        f"{predicted_y(fit)} is highest where {shortened(x.name)} is {shortened(highest)} ({top}) "
        f"and lowest where it is {shortened(lowest)} ({bottom})"
    )


def _each_predictor(fit: Fit) -> str:
    """A sentence for each predictor that can be read alone, which rules out one that shares a term with another."""
    terms_of: dict[tuple[str, ...], list[Term]] = {}
    for term in fit.slopes:
        terms_of.setdefault(names_in(*(factor.tree for factor in term.factors)), []).append(term)
    uses = Counter(name for names in terms_of for name in names)
    alone = [terms for names, terms in terms_of.items() if all(uses[name] == 1 for name in names)]
    faint = [terms[0] for terms in alone if len(terms) == 1 and _is_a_faint_slope(terms[0])]
    faint = faint if len(faint) > 1 else []
    clauses = [clause for terms in alone if terms[0] not in faint and (clause := _on_its_own(fit, terms))]
    if faint:
        names = listed([term_label(fit, term) for term in faint], _MOST_PREDICTORS_READ)
        least = p_value(min(term.p or 1 for term in faint))
        clauses.append(f"there is no clear link with {names} (the least p is {least})")
    crossed = " ".join(interactions_in_brief(fit))
    if not clauses:
        names = predictor_names(fit)
        return crossed or f"How {predicted_y(fit)} changes with {names} cannot be read from any one coefficient."
    first, *others = clauses[:_MOST_PREDICTORS_READ]
    sentences = [f"With the other predictors held fixed, {first}.", *map(as_sentence, others)]
    if len(clauses) > len(sentences):
        sentences.append(f"The table gives the other {len(clauses) - len(sentences)}.")
    return " ".join([crossed, *sentences]).strip()


def _is_a_faint_slope(term: Term) -> bool:
    return len(term.factors) == 1 and not term.has_level and term.p is not None and term.p >= CUSTOMARY_P


def _on_its_own(fit: Fit, terms: list[Term]) -> str | None:
    """What the terms of one predictor say."""
    names = names_in(*(factor.tree for factor in terms[0].factors))
    x = fit.predictor(names[0])
    if any(len(set(term.factors)) > 1 for term in terms):
        return None
    if x.levels:
        return _contrasts(fit, x, terms)
    if len(terms) == 1:
        p = terms[0].p
        doubt = f", though that could be chance ({p_statement(p)})" if p is not None and CUSTOMARY_P <= p < 1 else ""
        return _slope(fit, terms[0]) + doubt
    if len(names) > 1 or any(poles(factor.tree) for term in terms for factor in term.factors):
        return None
    grid = np.linspace(x.low, x.high, 200)
    bases = {factor.tree: transformed(factor.tree, grid) for term in terms for factor in term.factors}
    heights = np.sum([term.estimate * term.at(bases) for term in terms], axis=0)
    return _course(x, predicted_y(fit), grid, heights)


def _contrasts(fit: Fit, x: Variable, terms: list[Term]) -> str:
    """Each level against the baseline; of many levels, the highest against the lowest."""
    heights = dict.fromkeys(x.levels, 0.0) | {x.levels[term.factors[0].level or 0]: term.estimate for term in terms}
    baseline, *levels = x.levels
    if len(x.levels) > _MOST_LEVELS_READ:
        baseline, levels = min(heights, key=heights.__getitem__), [max(heights, key=heights.__getitem__)]
    first, *others = ((shortened(level), change_in_y(fit, heights[level] - heights[baseline])) for level in levels)
    clause = f"{shortened(x.name)} being {first[0]} rather than {shortened(baseline)} goes with {first[1]}"
    clause += "".join(f"; {level}, with {change.partition(' in predicted')[0]}" for level, change in others)
    return clause + (f", the widest gap among its {len(x.levels)} levels" if len(x.levels) > _MOST_LEVELS_READ else "")


def _course_of_curve(fit: Fit) -> str:
    x, y = fit.predictors[0], fit.response
    name, predicted = plain_name(x), f"predicted {plain_name(y)}"
    if not any(term.estimate for term in fit.slopes):
        return f"The {predicted} is the same at every value of {name}."
    drawn = curve(fit, DEFAULT_CONFIDENCE)
    # An inverse can jump across a pole, which is neither a rise nor a fall.
    has_pole = any(map(poles, (*fit.spec.bases, y.transform)))
    if has_pole or not (course := _course(x, predicted, drawn.x, drawn.y)):
        return f"The slope of {predicted} changes with {name}, so read it from the curve and not from one coefficient."
    return as_sentence(course)


def _course(x: Variable, predicted: str, grid: Floats, heights: Floats) -> str | None:
    """Where a curve rises and falls across the range of x."""
    name, steps = plain_name(x), np.diff(heights)
    if not np.isfinite(steps).all() or not steps.any():
        return None
    moving = np.flatnonzero(steps)
    rising = steps[moving] > 0
    turns = moving[1:][rising[1:] != rising[:-1]]
    first, then = ("rises", "falls") if rising[0] else ("falls", "rises")
    if len(turns) == 0:
        course = f"{first} throughout"
    elif len(turns) == 1:
        course = f"{first} until {name} is about {value_text(x, grid[turns[0]], 2)}, then {then}"
    else:
        course = f"{first} at first and changes direction {'twice' if len(turns) == 2 else f'{len(turns)} times'}"
    return f"as {name} goes from {value_text(x, x.low)} to {value_text(x, x.high)}, {predicted} {course}"
