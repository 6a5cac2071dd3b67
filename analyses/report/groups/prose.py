"""The groups in words, and as a table."""

from dataclasses import dataclass

from analyses.fitting.evidence import Verdict
from analyses.fitting.groups.fit import only_levels
from analyses.fitting.inference import is_significant, term_interval
from analyses.fitting.result import EqualSlopes, Fit, Group, Term
from analyses.model.expressions.writing import ANY_COLUMNS, typed_among
from analyses.model.grouping import group_in_words, one_y
from analyses.report.prose.apa import apa_p
from analyses.report.prose.labels import shape_name
from analyses.report.prose.units import slope_unit, with_unit
from analyses.report.prose.vocabulary import coefficient_writer
from analyses.text.digits import count, digits_to_tell_apart, figure, interval_text, p_statement, share
from analyses.text.notices import Option
from analyses.text.wording import listed, shortened

NAME_LENGTH = 40
_MOST_SLOPES_READ = 4
_MOST_TERMS_IN_TABLE = 4


@dataclass(frozen=True)
class GroupsTable:
    headings: list[str]
    rows: list[tuple[str, list[tuple[str, str]], Option]]  # a name, cells under headings, and a way to open it


def name_of_group(fit: Fit, group: Group) -> str:
    return shortened(group_in_words(fit.spec, group.name), NAME_LENGTH)


def has_one_slope(fit: Fit) -> bool:
    own = fit.groups[0].fit
    return bool(fit.equal_slopes and fit.equal_slopes.of == "slopes") and len(own.slopes) == 1 and own.has_one_numeric_x


def what_is_compared(fit: Fit) -> str:
    """What the test of the groups compares, as a plural noun."""
    if has_one_slope(fit):
        return "slopes"
    if fit.equal_slopes and fit.equal_slopes.of == "curves":
        return "curves"
    return "curves' shapes" if fit.groups[0].fit.has_one_numeric_x else "predictors' effects"


def _statistic(test: EqualSlopes) -> str:
    assert test.f is not None and test.p is not None
    if test.df_residual is None:
        return f"χ²({test.df}) = {figure(test.f * test.df)}, {p_statement(test.p)}"
    return f"F({test.df}, {test.df_residual}) = {figure(test.f)}, {p_statement(test.p)}"


def reading(fit: Fit, confidence: float) -> tuple[str, ...]:
    each = f"Each {shortened(fit.spec.by)}" if fit.spec.by else "Each column"
    first = f"{each} has its own {shape_name(fit.groups[0].fit)}, {len(fit.groups)} in all."
    return tuple(filter(None, (_slopes(fit) if has_one_slope(fit) else first, *_verdict(fit, confidence))))


def _slopes(fit: Fit) -> str:
    ordered = sorted(fit.groups, key=lambda group: group.fit.slopes[0].estimate)
    digits = digits_to_tell_apart(*(group.fit.slopes[0].estimate for group in (ordered[0], ordered[-1])))

    def of(group: Group) -> str:
        slope = with_unit(figure(group.fit.slopes[0].estimate, digits), slope_unit(group.fit))
        return f"{slope} for {name_of_group(fit, group)}"

    if len(ordered) <= _MOST_SLOPES_READ:
        return f"The slope is {listed(list(map(of, fit.groups)))}."
    return f"The {len(ordered)} slopes run from {of(ordered[0])} to {of(ordered[-1])}."


def _verdict(fit: Fit, confidence: float) -> tuple[str, ...]:
    test, things = fit.equal_slopes, what_is_compared(fit)
    assert test
    if test.p is None:
        return (test.why_none,)
    if is_significant(test.p, confidence):
        verdict = f"The {things} differ by more than chance would usually make them ({_statistic(test)})."
    else:
        verdict = f"Chance alone could make the {things} differ this much ({_statistic(test)}), "
        verdict += "which does not prove them equal."
    is_doubted = any(check.verdict is Verdict.PROBLEM for check in fit.checks)
    return (
        verdict,
        "That takes the columns as independent measurements, though they share rows." if fit.spec.also_y else "",
        "A check of the assumptions finds a problem, so do not rely on that yet." if is_doubted else "",
    )


def apa_sentence(fit: Fit, confidence: float) -> str:
    test, own = fit.equal_slopes, fit.groups[0].fit
    assert test
    each = f"{len(fit.groups)} levels of {shortened(fit.spec.by)}" if fit.spec.by else count(len(fit.groups), "outcome")
    of_y = f" of {shortened(fit.response.name)}" if fit.spec.by else ""
    xs = listed([shortened(each.name) for each in own.predictors], 4)
    start = f"A regression{of_y} on {xs} was fitted separately for each of {each} (N = {fit.model.n:,})."
    if has_one_slope(fit):
        start += f" {_slopes(fit).replace(' is ', ' was ', 1).replace(' run ', ' ran ', 1)}"
    if test.f is None or test.p is None:
        return start
    verb = "differed significantly" if is_significant(test.p, confidence) else "did not differ significantly"
    statistic = f"F({test.df}, {test.df_residual}) = {test.f:.2f}"
    if test.df_residual is None:
        statistic = f"χ²({test.df}) = {test.f * test.df:.2f}"
    return f"{start} The {what_is_compared(fit)} {verb}, {statistic}, {apa_p(test.p)}."


def table_of(fit: Fit, confidence: float, level: str) -> GroupsTable:
    """A row for each group. `level` is the confidence as a percentage."""
    rows = []
    for group in fit.groups:
        own = group.fit
        cells = [("n", f"{own.model.n:,}")]
        if has_one_slope(fit):
            cells += [("Intercept" if term.is_intercept else "Slope", _with_error(own, term)) for term in own.terms]
            low, high = term_interval(own, own.slopes[0], confidence) or (None, None)
            interval = interval_text(low, high, digits_to_tell_apart(low, high))
            cells.append((f"{level} interval of slope", interval or "—"))
        elif len(own.terms) <= _MOST_TERMS_IN_TABLE:
            cells += [(shortened(term.name, NAME_LENGTH), _with_error(own, term)) for term in own.terms]
        cells += [("R²", share(own.model.r_squared)), ("Residual SD", figure(own.model.residual_sd))]
        rows.append((group.name, cells, _by_itself(fit, group)))
    return GroupsTable([heading for heading, _ in rows[0][1]], rows)


def _with_error(fit: Fit, term: Term) -> str:
    written = coefficient_writer(fit.spec)
    if not term.std_error:
        return written(term.estimate)
    digits = digits_to_tell_apart(term.estimate - term.std_error, term.estimate + term.std_error)
    return f"{written(term.estimate, digits)} ± {written(term.std_error)}"


def _by_itself(fit: Fit, group: Group) -> Option:
    if fit.spec.by:
        return Option("Open", (("by", ""), *only_levels(fit.spec, [group.name])))
    return Option("Open", (("also_y", ""), ("y", typed_among(ANY_COLUMNS, one_y(fit.spec, group.name).y))))


def other_models(fit: Fit) -> list[Option]:
    """The simpler models that the test may point to."""
    by, own = fit.spec.by, fit.groups[0].fit
    if by is None:
        return []
    options = [Option(f"One {shape_name(own)} for all rows", (("by", ""),))]
    if own.exact and own.spec.intercept and not fit.spec.weights_shorthand:
        x = (("x", typed_among(ANY_COLUMNS, tree)) for tree in (*fit.spec.x, by))
        categories = (("categorical", name) for name in (*fit.spec.categorical, by))
        label = f"Parallel {shape_name(own)}s" if own.has_one_numeric_x else f"The same effects in each {shortened(by)}"
        options.insert(0, Option(label, (("by", ""), *x, *categories)))
    return options


def separate_fits(fit: Fit) -> list[Option]:
    """The way from one number and one category to a fit for each of its levels."""
    categories = [each.name for each in fit.predictors if each.levels]
    if len(categories) != 1 or len(fit.predictors) != 2:
        return []
    return [
        Option(
            f"Fit each {shortened(categories[0], NAME_LENGTH)} by itself, and compare the slopes",
            (("by", categories[0]),),
        )
    ]
