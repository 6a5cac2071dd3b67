"""What a comparison of two models, and a predictor's overall test, come to in words."""

from analyses.fitting.comparing.change import Change, Relation
from analyses.fitting.comparing.criteria import InformationCriteria
from analyses.fitting.comparing.effects import Effect
from analyses.fitting.inference import CUSTOMARY_P
from analyses.fitting.result import Fit
from analyses.model.expressions.tree import Tree
from analyses.model.terms import effects_of
from analyses.report.prose.apa import apa_p, apa_share, two_places
from analyses.report.prose.labels import on_fitted_scale, x_label
from analyses.text.digits import digits_to_tell_apart, figure, p_statement, share
from analyses.text.wording import listed

Names = tuple[str, str]  # of the first and second model, as they stand inside a sentence
CriteriaPair = tuple[InformationCriteria | None, InformationCriteria | None]
_STRONG_P = 0.001
_CLEAR_GAP = 2  # in AIC or BIC; the customary least that counts
_MOST_NAMED = 6


def effect_label(fit: Fit, members: tuple[Tree, ...]) -> str:
    return " × ".join(x_label(fit, tree) for tree in members)


def block_of(change: Change) -> str | None:
    """The predictors that were added; None unless that is the whole difference between the models."""
    before, after = ({frozenset(each): each for each in effects_of(fit.spec)} for fit in (change.first, change.second))
    added = [members for key, members in after.items() if key not in before]
    effects = list(after)
    terms = sum(term.effect is not None and effects[term.effect] not in before for term in change.second.terms)
    if change.relation is not Relation.NESTED or not before.keys() < after.keys() or terms != change.df:
        return None
    return listed([effect_label(change.second, members) for members in added], _MOST_NAMED)


def change_reading(change: Change, criteria: CriteriaPair, names: Names) -> list[str]:
    first, second = names
    if change.relation is Relation.SAME:
        return [_sentence(f"{first} and {second} are one model written in two ways, so they fit exactly as well.")]
    said = [_gain(change, names), _test(change, names), _criteria(criteria, names)]
    if change.second.model.chi_squared is not None:
        said.append("These figures use the uncertainties only as weights, and take the scatter from the residuals.")
    if change.mixes_baselines:
        said.append("One model passes through the origin, so for ΔR² both are measured about the mean of y.")
    return [_sentence(text) for text in said if text]


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:]


def _gain(change: Change, names: Names) -> str:
    gain, before, after = change.delta_r_squared, change.first.model.r_squared, change.second.model.r_squared
    if gain is None:
        return "There is no variation in y to explain."
    block = block_of(change)
    step = f"adding {block}" if block else f"going from {names[0]} to {names[1]}"
    if not gain:
        return f"{step} leaves R² as it was."
    verb = "raises" if gain > 0 else "lowers"
    if change.mixes_baselines or before is None or after is None:
        return f"{step} {verb} R² by {share(abs(gain), 3)}."
    digits = min(max(3, digits_to_tell_apart(before, after) - 1), 6)
    old, new = share(before, digits), share(after, digits)
    return f"{step} {verb} R² by {share(abs(gain), 3)}" + ("." if old == new else f", from {old} to {new}.")


def _test(change: Change, names: Names) -> str:
    if change.relation is Relation.NOT_LINEAR:
        return "No F test is given, since a curve is not a sum of terms."
    if change.relation is Relation.NOT_NESTED:
        return "Neither model is a special case of the other, so there is no F test."
    if change.f is None or change.p is None:
        return f"{names[1]} leaves too little scatter to test that against."
    if change.p >= CUSTOMARY_P:
        verdict = "Chance alone could well give that much"
    else:
        verdict = f"That is {'far more' if change.p < _STRONG_P else 'more'} than chance alone would be likely to give"
    return f"{verdict}: {_f_statement(change.f, change.df, change.df_residual, change.p, robust=change.is_robust)}."


def _f_statement(f: float, df: int, df_residual: int, p: float, *, robust: bool) -> str:
    return f"{'robust F' if robust else 'F'}({df}, {df_residual}) = {figure(f, 3)}, {p_statement(p)}"


def criteria_gaps(criteria: CriteriaPair) -> dict[str, float]:
    """The second model's AIC and BIC, less the first's. Empty unless both have them."""
    first, second = criteria
    return {"AIC": second.aic - first.aic, "BIC": second.bic - first.bic} if first and second else {}


def _favoured(gap: float, names: Names) -> str | None:
    if abs(gap) < _CLEAR_GAP:
        return None
    return names[1] if gap < 0 else names[0]


def _criteria(criteria: CriteriaPair, names: Names) -> str:
    if not (gaps := criteria_gaps(criteria)):
        return ""
    winners = {name: _favoured(gap, names) for name, gap in gaps.items()}
    sizes = {name: figure(abs(gap), 3) for name, gap in gaps.items()}
    if winners["AIC"] == winners["BIC"]:
        verdict = f"both favour {winners['AIC']}, by" if winners["AIC"] else "hardly tell them apart, differing by only"
        return f"AIC and BIC {verdict} {sizes['AIC']} and {sizes['BIC']}."
    said = (
        f"{name} favours {winner}, by {sizes[name]}" if winner else f"{name} hardly tells them apart"
        for name, winner in winners.items()
    )
    return f"{'; '.join(said)}."


def change_apa(change: Change, names: Names) -> str | None:
    """The step as a paper reports it; None where there is no test."""
    if change.f is None or change.p is None or change.delta_r_squared is None:
        return None
    block = block_of(change)
    subject = f"Adding {block} in {names[1]}" if block else f"Compared with {names[0]}, {names[1]}"
    verb = "significantly improved" if change.p < CUSTOMARY_P else "did not significantly improve"
    test = (
        f"{'robust (HC3) F' if change.is_robust else 'F'}({change.df}, {change.df_residual}) = {two_places(change.f)}"
    )
    figures = f"ΔR² {apa_share(change.delta_r_squared)}, {test}, {apa_p(change.p)}"
    return f"{subject} {verb} the prediction of {on_fitted_scale(change.second.response)}, {figures}."


def category_readings(fit: Fit, effects: list[Effect]) -> list[str]:
    """A sentence for each category, or interaction with one, whose several terms are tested together."""
    y, said = on_fitted_scale(fit.response), []
    for each in effects:
        if each.df == 1 or each.f is None or each.p is None:
            continue
        *others, last = (x_label(fit, tree) for tree in each.members)
        if others:
            claim = f"{listed([*others, last])} interact"
        elif each.df == len(fit.predictor(each.members[0]).levels):
            claim = f"the intercepts of the categories of {last} are not all 0"
        else:
            claim = f"{y} differs between the categories of {last}"
        allowing = ", allowing for the other predictors" if len(fit.spec.x) > len(each.members) else ""
        strength = "strong" if each.p < _STRONG_P else "some" if each.p < CUSTOMARY_P else "no clear"
        test = _f_statement(each.f, each.df, fit.model.df_residual, each.p, robust=fit.spec.robust)
        said.append(f"There is {strength} evidence that {claim}{allowing}: {test}.")
    return said
